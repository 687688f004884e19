//! Differential testing: generated programs must behave identically with the fast paths on and off.
//!
//! Each seed is a test. `SEEDS=10000 cargo test --test golden fast_paths` tries more seeds.

mod expressions;
mod program;
mod shapes;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};

use crate::outcome::{JACTL, NO_FAST_PATHS, Outcome, compare, root};

const DEFAULT_SEEDS: u64 = 60;

pub fn trials() -> Vec<Trial> {
    let seeds = env::var("SEEDS").ok().and_then(|count| count.parse().ok());
    let trial = |seed| Trial::test(format!("fast_paths/seed_{seed}"), move || check(seed));
    let coverage = [
        Trial::test("fast_paths/each_is_taken", || check_coverage(&[])),
        Trial::test("fast_paths/each_is_taken_with_wrap", || check_coverage(&["--wrap"])),
        Trial::test("fast_paths/each_is_used_by_the_benchmark_it_cites", check_citations),
    ];
    (0..seeds.unwrap_or(DEFAULT_SEEDS)).map(trial).chain(coverage).collect()
}

fn check(seed: u64) -> Result<(), Failed> {
    let program = program::generate(seed);
    let plain = agreed_outcome(&program, &["--wrap"])?;
    // Two runs that stopped early at the same error would agree, and prove little.
    if !plain.status.success() {
        return Err(format!("{program}\nThis program should not fail:\n{}", plain.stderr).into());
    }
    // At the REPL each statement is compiled on its own, and the variables are globals.
    agreed_outcome(&program, &["--wrap", "-i"])?;
    // Without wrapping, most programs overflow. Both runs must show the same place and values.
    agreed_outcome(&program, &["-E"]).map(drop)
}

fn agreed_outcome(program: &str, options: &[&str]) -> Result<Outcome, Failed> {
    // With no script named, `jactl` reads the program from stdin.
    let run = |command: &mut Command| Outcome::of(command.args(options), program.as_bytes());
    let fast = run(&mut Command::new(JACTL))?;
    let plain = run(Command::new(JACTL).arg(NO_FAST_PATHS))?;
    compare(&plain.transcript(), &fast.transcript()).map_err(|diff| {
        format!("{program}\nWith {options:?}, fast paths change its output:\n{diff}")
    })?;
    Ok(plain)
}

/// Every pass must apply to some program, and every rule must take its quick branch in one.
fn check_coverage(options: &[&str]) -> Result<(), Failed> {
    // Only a debug build records quick branches.
    let needs_hit =
        |source: &PathBuf| cfg!(debug_assertions) && source.iter().any(|it| it == "rules");
    let mut missing = sources()?;
    for program in (0..DEFAULT_SEEDS).map(program::generate) {
        let (used, hit) = usage(options, &program)?;
        missing
            .retain(|(name, source)| !if needs_hit(source) { &hit } else { &used }.contains(name));
        if missing.is_empty() {
            return Ok(());
        }
    }
    Err(format!("no generated program takes {missing:?}").into())
}

fn check_citations() -> Result<(), Failed> {
    for (name, source) in sources()? {
        let text = fs::read_to_string(source)?;
        let gain = text.lines().find(|line| line.starts_with("//! Gain: "));
        let cited =
            gain.and_then(|it| it.split('`').nth(1)).ok_or(format!("{name} has no gain"))?;
        let benchmark = fs::read_to_string(root().join(format!("benches/{cited}.jactl")))?;
        // The benchmark only has to be compiled, so it exits at once.
        if !usage(&[], &format!("exit(0)\n{benchmark}"))?.0.contains(&name) {
            return Err(format!("{name} cites {cited}, which does not use it").into());
        }
    }
    Ok(())
}

/// The name of each fast path, and the file that describes it.
fn sources() -> Result<Vec<(String, PathBuf)>, Failed> {
    let mut sources = Vec::new();
    for folder in ["src/analysis/passes", "src/eval/fast/rules"] {
        for entry in fs::read_dir(root().join(folder))? {
            let path = entry?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
            let source = if path.is_dir() { path.join("mod.rs") } else { path };
            sources.extend((name != "mod").then_some((name, source)));
        }
    }
    Ok(sources)
}

/// The fast paths that a program uses anywhere, and those that take their quick branch as it runs.
fn usage(options: &[&str], program: &str) -> Result<(BTreeSet<String>, BTreeSet<String>), Failed> {
    let mut command = Command::new(JACTL);
    let listing = Outcome::of(command.args(options).arg("--list-fast-paths"), program.as_bytes())?;
    let (mut used, mut hit) = (BTreeSet::new(), BTreeSet::new());
    for (name, counts) in listing.stderr.lines().filter_map(|line| line.split_once(' ')) {
        used.extend((counts != "0").then(|| name.to_owned()));
        hit.extend(counts.ends_with(" hit").then(|| name.to_owned()));
    }
    Ok((used, hit))
}
