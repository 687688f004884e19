//! Generated programs must do exactly the same with the fast paths on and off.
//!
//! Each seed is a test. `SEEDS=10000 cargo test --test golden fast_paths` tries more of them.

mod expressions;
mod program;
mod shapes;

use std::collections::BTreeMap;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};

use crate::outcome::{JACTL, NO_FAST_PATHS, Outcome, compare, root};

const DEFAULT_SEEDS: u64 = 60;

pub fn trials() -> Vec<Trial> {
    let seeds = env::var("SEEDS").ok().and_then(|count| count.parse().ok());
    let trial = |seed| Trial::test(format!("fast_paths/seed_{seed}"), move || check(seed));
    let reach = Trial::test("fast_paths/the_programs_reach_every_one", check_reach);
    (0..seeds.unwrap_or(DEFAULT_SEEDS)).map(trial).chain([reach]).collect()
}

fn check(seed: u64) -> Result<(), Failed> {
    let program = program::generate(seed);
    let plain = agreed_outcome(&program, &["--wrap"])?;
    // Two runs that stopped early at the same error would agree, and prove little.
    if !plain.status.success() {
        return Err(format!("{program}\nThis program should not fail:\n{}", plain.stderr).into());
    }
    // Without wrapping most stop at an overflow, and must show the same place and the same values.
    agreed_outcome(&program, &["-E"]).map(drop)
}

fn agreed_outcome(program: &str, options: &[&str]) -> Result<Outcome, Failed> {
    // With no script named, it is read from stdin.
    let run = |command: &mut Command| Outcome::of(command.args(options), program.as_bytes());
    let fast = run(&mut Command::new(JACTL))?;
    let plain = run(Command::new(JACTL).arg(NO_FAST_PATHS))?;
    compare(&plain.transcript(), &fast.transcript()).map_err(|diff| {
        format!("{program}\nWith {options:?}, fast paths change its output:\n{diff}")
    })?;
    Ok(plain)
}

fn check_reach() -> Result<(), Failed> {
    let mut uses = BTreeMap::<String, u64>::new();
    for program in (0..DEFAULT_SEEDS / 4).map(program::generate) {
        let listed = Outcome::of(
            Command::new(JACTL).args(["--wrap", "--no-warnings", "--list-fast-paths"]),
            program.as_bytes(),
        )?;
        for (name, count) in listed.stderr.lines().filter_map(|line| line.split_once(' ')) {
            *uses.entry(name.to_owned()).or_default() += count.parse::<u64>()?;
        }
    }
    let folder = fs::read_dir(root().join("src/eval/fast/rules"))?;
    let names = folder.filter_map(|file| Some(file.ok()?.path().file_stem()?.to_str()?.to_owned()));
    let unreached: Vec<_> =
        names.filter(|name| name != "mod" && uses.get(name).is_none_or(|&it| it == 0)).collect();
    match unreached.is_empty() {
        true => Ok(()),
        false => Err(format!("no generated program reaches {unreached:?}").into()),
    }
}
