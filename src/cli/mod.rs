//! The command line.

use std::io::{self, BufWriter};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use crate::{Engine, Error, Input, Mode, text};

#[derive(Parser)]
struct Args {
    /// Run CODE instead of a script file
    #[arg(short = 'e', value_name = "CODE", allow_hyphen_values = true)]
    code: Option<String>,
    script: Option<PathBuf>,
}

/// Does what the command line asks.
pub fn main() -> ExitCode {
    match run(Args::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn run(args: Args) -> Result<(), Error> {
    let (name, code) = match (args.code, args.script) {
        (None, Some(path)) => {
            let bytes = std::fs::read(&path).map_err(|error| Error::new(error.to_string()))?;
            (path.display().to_string(), text::decode(&bytes))
        }
        (code, _) => ("-e".to_owned(), code.unwrap_or_default()),
    };
    let mut engine = Engine::new();
    engine.set_input(Input::new().then("standard input", io::stdin()));
    engine.set_output(BufWriter::new(io::stdout()));
    let script = engine.compile_as(Mode::Command, &name, &code)?;
    let result = engine.run(&script).map(drop);
    std::mem::forget(engine);
    result
}
