//! Golden tests, which run the real executable and compare its output with the expected text.
//!
//! `scripts.rs` runs the test scripts, `docs.rs` the manual's examples, and `fast_paths/` generated
//! programs. `outcome.rs` and `formatting.rs` are their shared helpers.

mod arithmetic;
mod docs;
mod fast_paths;
mod formatting;
mod outcome;
mod scripts;

use std::io;
use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> io::Result<ExitCode> {
    let trials = [scripts::trials()?, docs::trials()?, fast_paths::trials(), arithmetic::trials()];
    let trials = trials.into_iter().flatten().collect();
    Ok(libtest_mimic::run(&Arguments::from_args(), trials).exit_code())
}
