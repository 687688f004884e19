//! Looks for performance cliffs: pairs of scripts that do nearly the same work at different costs.
//!
//! Each line of `pairs.txt` is `name | declarations | locals | statement`, and `«one¦other»` marks
//! what differs between its two scripts. The statement runs in a loop, inside a function.
//! Cachegrind counts the instructions, so `valgrind` must be installed.

use std::io;
use std::process::{Command, ExitCode};

use clap::Parser;

const PAIRS: &str = include_str!("pairs.txt");
const TURNS: u32 = 30_000;

/// Counts the instructions of one turn of each script, and prints the ratio within each pair.
#[derive(Parser)]
struct Options {
    /// Run only the pairs whose names contain one of these
    names: Vec<String>,
    /// Passed by `cargo bench`, but not by `cargo test --all-targets`, which should count nothing.
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> ExitCode {
    let options = Options::parse();
    if let Some(Err(error)) = options.bench.then(|| compare(&options.names)) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}

fn compare(names: &[String]) -> io::Result<()> {
    let mut ratios = Vec::new();
    for (name, code) in PAIRS.lines().filter_map(|line| line.split_once(" |")) {
        if names.is_empty() || names.iter().any(|part| name.contains(part)) {
            let (one, other) = (per_turn(&choose(code, 0))?, per_turn(&choose(code, 1))?);
            println!("{name:26}{one:7.0}{other:7.0}{:6.2}", other / one);
            ratios.push(other / one);
        }
    }
    let worst = ratios.iter().copied().reduce(f64::max);
    let worst = worst.ok_or_else(|| io::Error::other("no pair has such a name"))?;
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    println!("geometric mean {mean:.2}, worst {worst:.2}");
    Ok(())
}

/// Replaces each `«one¦other»` by one of its sides.
fn choose(code: &str, side: usize) -> String {
    let parts = code.split(['«', '»']);
    parts.map(|part| part.split('¦').nth(side).unwrap_or(part)).collect()
}

fn per_turn(code: &str) -> io::Result<f64> {
    let [declarations, locals, statement] = code.splitn(3, '|').collect::<Vec<_>>()[..] else {
        return Err(io::Error::other(format!("a pair needs four parts: {code}")));
    };
    let script = |turns| {
        format!(
            "{declarations}\ndef run(n, a, b) {{\n{locals}\ndef t = 0\n\
             for (def i = 0; i < n; i++) {{ {statement} }}\nt\n}}\nrun({turns}, 3, 4)"
        )
    };
    Ok((instructions(&script(TURNS))? - instructions(&script(0))?) / f64::from(TURNS))
}

fn instructions(script: &str) -> io::Result<f64> {
    let counts = tempfile::NamedTempFile::new()?;
    let output = Command::new("valgrind")
        .args(["--quiet", "--tool=cachegrind", "--cache-sim=no"])
        .arg(format!("--cachegrind-out-file={}", counts.path().display()))
        .args([env!("CARGO_BIN_EXE_jactl"), "-e", script])
        .output()?;
    let counts = std::fs::read_to_string(counts.path())?;
    let total = counts.lines().find_map(|line| line.strip_prefix("summary: ")?.parse().ok());
    total.filter(|_| output.status.success()).ok_or_else(|| {
        io::Error::other(format!("{script}\n{}", String::from_utf8_lossy(&output.stderr)))
    })
}
