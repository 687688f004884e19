//! Runs the real executable on scripts, and compares what it prints with what is written down.

mod outcome;
mod scripts;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    libtest_mimic::run(&Arguments::from_args(), scripts::trials()).exit_code()
}
