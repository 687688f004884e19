//! One test for each script under `tests/scripts` and `scripts`.
//!
//! `NAME.jactl` runs in its own folder, with `NAME.txt` as its stdin if there is one. With the fast
//! paths on and off, it must give the transcript in `NAME.out`, which `BLESS=1` rewrites.
//!
//! A line `// options: …` in the script gives words to put before its name on the command line,
//! and `// arguments: …` words to put after. A folder named `packages` holds files for scripts to
//! load, not tests.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use libtest_mimic::{Failed, Trial};

use crate::outcome::{JACTL, NO_FAST_PATHS, Outcome, compare, root};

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
            let golden = Golden { name: name.clone(), script: path };
            trials.push(Trial::test(name, move || golden.check()));
        }
    }
    Ok(())
}

struct Golden {
    name: String,
    script: PathBuf,
}

impl Golden {
    fn check(&self) -> Result<(), Failed> {
        let actual = self.run(&[])?;
        let record = self.script.with_extension("out");
        if env::var_os("BLESS").is_some_and(|value| value == "1") {
            fs::write(&record, &actual)?;
        }
        let bless = format!("BLESS=1 cargo test --test golden -- --exact {}", self.name);
        let expected = fs::read_to_string(&record).map_err(|error| {
            format!("cannot read {}: {error}\nTo record it, run: {bless}", record.display())
        })?;
        compare(&expected, &actual)
            .map_err(|diff| format!("{diff}\nIf the new output is right, run: {bless}"))?;
        compare(&expected, &self.run(&[NO_FAST_PATHS])?)
            .map_err(|diff| format!("{NO_FAST_PATHS} changes the output:\n{diff}").into())
    }

    fn run(&self, switches: &[&str]) -> io::Result<String> {
        let text = String::from_utf8_lossy(&fs::read(&self.script)?).into_owned();
        let words = |heading: &str| {
            let line = text.lines().find_map(|line| line.strip_prefix(heading));
            line.unwrap_or_default().split_whitespace()
        };
        let mut command = Command::new(JACTL);
        command.current_dir(self.script.parent().unwrap_or(root()));
        command.args(switches).args(words("// options:"));
        command.args(self.script.file_name()).args(words("// arguments:"));

        let input = self.script.with_extension("txt");
        let input = if input.exists() { fs::read(input)? } else { Vec::new() };
        Ok(Outcome::of(&mut command, &input)?.transcript())
    }
}
