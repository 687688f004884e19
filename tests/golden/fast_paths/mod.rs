//! Generated programs must do exactly the same with the fast paths on and off.
//!
//! Each seed is a test. `SEEDS=10000 cargo test --test golden fast_paths` tries more of them.

mod expressions;
mod program;

use std::env;
use std::process::Command;

use libtest_mimic::{Failed, Trial};

use crate::outcome::{JACTL, NO_FAST_PATHS, Outcome, compare};

const DEFAULT_SEEDS: u64 = 60;

pub fn trials() -> Vec<Trial> {
    let seeds = env::var("SEEDS").ok().and_then(|count| count.parse().ok());
    let trial = |seed| Trial::test(format!("fast_paths/seed_{seed}"), move || check(seed));
    (0..seeds.unwrap_or(DEFAULT_SEEDS)).map(trial).collect()
}

fn check(seed: u64) -> Result<(), Failed> {
    let program = program::generate(seed);
    // With no script named, it is read from stdin.
    let fast = Outcome::of(&mut Command::new(JACTL), program.as_bytes())?;
    let plain = Outcome::of(Command::new(JACTL).arg(NO_FAST_PATHS), program.as_bytes())?;
    // Two runs that stopped early at the same error would agree, and prove little.
    if !plain.status.success() {
        return Err(format!("{program}\nThis program should not fail:\n{}", plain.stderr).into());
    }
    compare(&plain.transcript(), &fast.transcript())
        .map_err(|diff| format!("{program}\nThe fast paths change its output:\n{diff}").into())
}
