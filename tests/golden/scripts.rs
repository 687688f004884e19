//! One test per script under `tests/scripts` and `scripts`. Each must pass `jactl --test` with the
//! fast paths both on and off. `BLESS=1` rewrites the `.out` files first.
//!
//! A directory named `packages` holds files for scripts to load, and is not searched for tests.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use libtest_mimic::{Failed, Trial};

use crate::formatting;
use crate::outcome::{JACTL, NO_FAST_PATHS, Outcome, root};

pub fn trials() -> io::Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for (folder, prefix) in [("tests/scripts", ""), ("scripts", "examples/")] {
        collect(&root().join(folder), prefix, &mut trials)?;
    }
    trials.sort_by(|a, b| a.name().cmp(b.name()));
    Ok(trials)
}

/// Adds a test for each script under `folder`, named by its relative path, such as
/// `language/maps/insertion_order`.
fn collect(folder: &Path, prefix: &str, trials: &mut Vec<Trial>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_stem().unwrap_or_default().display());
        if path.is_dir() && !path.ends_with("packages") {
            collect(&path, &format!("{name}/"), trials)?;
        } else if path.extension().is_some_and(|extension| extension == "jactl") {
            trials.push(Trial::test(name.clone(), move || check(&name, &path)));
        }
    }
    Ok(())
}

fn check(name: &str, script: &Path) -> Result<(), Failed> {
    if env::var_os("BLESS").is_some_and(|value| value == "1") {
        bless(script)?;
    }
    if script.starts_with(root().join("scripts")) {
        formatting::check_is_formatted(&fs::read_to_string(script)?)?;
    } else {
        formatting::check_can_be_formatted(script)?;
    }
    let bless = format!("BLESS=1 cargo test --test golden -- --exact {name}");
    test(script, &[]).map_err(|report| format!("{report}\nTo record the output, run: {bless}"))?;
    test(script, &[NO_FAST_PATHS])
        .map_err(|report| format!("{NO_FAST_PATHS} changes the output:\n{report}").into())
}

/// Runs `jactl --test` on a script. This is stricter than `--test` alone, which ignores stderr that
/// the `.out` file does not record: here any such output is a failure.
fn test(script: &Path, options: &[&str]) -> Result<(), String> {
    let outcome = Outcome::of(Command::new(JACTL).arg("--test").args(options).arg(script), b"");
    let outcome = outcome.map_err(|error| error.to_string())?;
    let has_passed = outcome.status.success() && outcome.stderr.is_empty();
    if has_passed { Ok(()) } else { Err(outcome.printed()) }
}

fn bless(script: &Path) -> io::Result<()> {
    let bless = || Outcome::of(Command::new(JACTL).arg("--bless").arg(script), b"");
    if !bless()?.stderr.is_empty() {
        // `--bless` records stderr only if the `.out` file already has this heading.
        fs::write(script.with_extension("out"), "--- stderr\n")?;
        bless()?;
    }
    Ok(())
}
