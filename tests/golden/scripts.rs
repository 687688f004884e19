//! One test for each script under `tests/scripts` and `scripts`, which `jactl --test` must pass with
//! the fast paths on and off. `BLESS=1` rewrites its `.out` files first.
//!
//! A folder named `packages` holds files for scripts to load, not tests.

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

/// Names each test for its path below the first folder, as in `language/maps/insertion_order`.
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

/// `--test` passes on any standard error that the `.out` file leaves out. Here there may be none.
fn test(script: &Path, options: &[&str]) -> Result<(), String> {
    let outcome = Outcome::of(Command::new(JACTL).arg("--test").args(options).arg(script), b"");
    let outcome = outcome.map_err(|error| error.to_string())?;
    let has_passed = outcome.status.success() && outcome.stderr.is_empty();
    if has_passed { Ok(()) } else { Err(outcome.printed()) }
}

fn bless(script: &Path) -> io::Result<()> {
    let bless = || Outcome::of(Command::new(JACTL).arg("--bless").arg(script), b"");
    if !bless()?.stderr.is_empty() {
        // This heading asks for standard error to be recorded too.
        fs::write(script.with_extension("out"), "--- stderr\n")?;
        bless()?;
    }
    Ok(())
}
