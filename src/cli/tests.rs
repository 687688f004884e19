//! Injects a failure at each step of replacing files and their backups, and checks what is left.

use std::fs;
use std::process::ExitCode;

use clap::Parser;

use super::options::Options;
use super::replacement::STEPS_UNTIL_FAILURE;
use super::run::run_script;
use super::setup::configured_engine;
use super::status;

const OLD_BACKUP: &str = "an earlier backup\n";

/// A command that turns some files to upper case.
#[derive(Debug)]
struct Scenario {
    /// For each file, the number of lines before the first that changes, and the number after it.
    line_counts: Vec<(usize, usize)>,
    uses_write_file: bool,
    has_backups: bool,
}

impl Scenario {
    fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        // The largest size overflows the write buffer.
        let mut size = || [0, 1, 20, 800][random.usize(..4)];
        let line_counts = (0..=seed % 2).map(|_| (size(), size())).collect();
        Self { line_counts, uses_write_file: seed % 3 == 2, has_backups: seed % 3 == 1 }
    }

    /// Makes the step after `steps` fail. Returns false if the command has no such step.
    fn check(&self, steps: u32) -> bool {
        let directory = tempfile::tempdir().unwrap();
        let mut files = Vec::new();
        for (number, (before, after)) in self.line_counts.iter().enumerate() {
            let path = directory.path().join(number.to_string()).display().to_string();
            let line = "1234567890".repeat(10) + "\n";
            let old = format!("{}a\n{}", line.repeat(*before), line.repeat(*after));
            fs::write(&path, &old).unwrap();
            fs::write(format!("{path}.bak"), OLD_BACKUP).unwrap();
            files.push((path, old));
        }

        STEPS_UNTIL_FAILURE.set(Some(steps));
        let status = self.run(files.iter().map(|(path, _)| &**path));
        let has_failed = STEPS_UNTIL_FAILURE.take().is_none();

        let (context, mut are_all_new) = (format!("{self:?}, step {steps}"), true);
        for (path, old) in &files {
            let [now, backup] =
                ["", ".bak"].map(|it| fs::read_to_string(path.clone() + it).unwrap());
            assert!(now == *old || now == old.to_uppercase(), "a mixed file: {context}");
            assert!(backup == *old || backup == OLD_BACKUP, "a mixed backup: {context}");
            assert!(now == *old || backup == *old || !self.has_backups, "no original: {context}");
            are_all_new &= now != *old;
        }
        assert_eq!(fs::read_dir(&directory).unwrap().count(), 2 * files.len(), "{context}");
        assert_eq!(
            (status == ExitCode::SUCCESS, are_all_new),
            (!has_failed, !has_failed),
            "{context}"
        );
        has_failed
    }

    fn run<'a>(&self, paths: impl Iterator<Item = &'a str>) -> ExitCode {
        let write = "args.each{ writeFile(it, readFile(it).toUpperCase()) }; exit(0)";
        let words = match self {
            Self { uses_write_file: true, .. } => ["-e", write, "--"],
            Self { has_backups: true, .. } => ["--in-place=.bak", "-pe", "s/a/A/"],
            _ => ["--in-place", "-pe", "s/a/A/"],
        };
        let mut options = Options::parse_from(["jactl"].into_iter().chain(words).chain(paths));
        let outcome = run_script(&mut configured_engine(&options).unwrap(), &mut options);
        status::conclude(outcome.map(|()| ExitCode::SUCCESS), false)
    }
}

#[test]
fn a_failure_at_any_step_leaves_each_file_wholly_old_or_wholly_new() {
    for seed in 0..12 {
        let scenario = Scenario::random(seed);
        let steps = (0..).take_while(|&steps| scenario.check(steps)).count();
        assert!(steps >= 6, "{scenario:?} has only {steps} steps");
    }
}
