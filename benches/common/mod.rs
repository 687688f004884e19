//! The options, inputs and measurements shared by the benchmarks that time whole processes.

mod cost;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use tempfile::NamedTempFile;

pub use self::cost::Sample;

#[derive(clap::Args)]
pub struct Plan {
    /// Run only the benchmarks whose names contain one of these
    names: Vec<String>,
    /// How many turns each program gets
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: u32,
    /// Passed by `cargo bench`, but not by `cargo test --all-targets`, which should time nothing.
    #[arg(long, hide = true)]
    bench: bool,
}

impl Plan {
    pub fn includes(&self, name: &str) -> bool {
        self.names.is_empty() || self.names.iter().any(|part| name.contains(part))
    }

    /// Runs `timing` if this is a real benchmark run, and reports any failure.
    pub fn carry_out(&self, timing: impl FnOnce() -> io::Result<()>) -> ExitCode {
        match self.bench.then(timing) {
            Some(Err(error)) => {
                eprintln!("error: {error}");
                ExitCode::FAILURE
            }
            _ => ExitCode::SUCCESS,
        }
    }
}

/// Returns a temporary file that `write` has filled.
pub fn generated(
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let file = NamedTempFile::new()?;
    let mut writer = BufWriter::new(file.reopen()?);
    write(&mut writer)?;
    writer.flush()?;
    Ok(file)
}
