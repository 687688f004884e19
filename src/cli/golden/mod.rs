//! `--test` and `--bless`: runs scripts, and compares what they print with their `.out` files.
//!
//! `discovery` finds the cases, `case` builds each one's command, `process` runs it as a child
//! process, and `verdict` compares or records its output. Start at [`TestOptions::run`].

mod case;
mod discovery;
mod process;
mod verdict;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use self::case::Case;
pub use self::case::Conditions;
use self::verdict::Verdict;
use super::{signals, streams};
use crate::{Error, ErrorKind};

#[derive(clap::Args)]
#[group(id = "golden", multiple = true, conflicts_with_all = [
    "code", "-n", "-p", "interactive", "-V", "globals", "-P", "-k", "dumps", "check", "sandbox", "args",
])]
pub struct TestOptions {
    /// Run tests: compare output with each NAME.out
    #[arg(long)]
    test: bool,

    /// Like --test, but update the .out files with the actual output
    #[arg(long, hide_short_help = true)]
    bless: bool,
}

impl TestOptions {
    pub fn is_wanted(&self) -> bool {
        self.test || self.bless
    }

    /// Runs the cases that `paths` name, searching any directories among them.
    pub fn run(&self, paths: &[PathBuf], conditions: &Conditions) -> Result<ExitCode, Error> {
        signals::defer();
        let cases = discovery::cases(paths, self.bless)?;
        let judge = |case: &Case| {
            let start = Instant::now();
            let verdict = Verdict::of(case, conditions, self.bless);
            (verdict.unwrap_or_else(Verdict::Failed), start.elapsed())
        };
        let mut failed = 0;
        let shown = run_in_parallel(&cases, judge, |case, (verdict, time)| {
            failed += usize::from(matches!(verdict, Verdict::Failed(_)));
            show(case, &verdict, time)
        });
        signals::end_if_caught();
        match shown {
            // A reader such as `head` has left, and the tests that did not run have not passed.
            Err(error) if error.kind() == ErrorKind::OutputClosed => return Ok(ExitCode::FAILURE),
            shown => shown?,
        }
        if cases.is_empty() {
            streams::remark(
                "There are no tests. To make one of a script: jactl --bless NAME.jactl",
            );
        }
        streams::print(format!("{} passed, {failed} failed\n", cases.len() - failed))?;
        Ok(if failed > 0 || cases.is_empty() { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }
}

fn show(case: &Case, verdict: &Verdict, time: Duration) -> Result<(), Error> {
    let (word, details, remarks) = match verdict {
        Verdict::Passed { remarks } => ("ok", "", &**remarks),
        Verdict::Recorded { remarks } => ("wrote", "", &**remarks),
        Verdict::Failed(reason) => ("FAIL", &**reason, ""),
    };
    let details: String = details.lines().map(|line| format!("      {line}\n")).collect();
    streams::print(format!("{word:5} {} ({} ms)\n{details}", case.name(), time.as_millis()))?;
    if !remarks.is_empty() {
        streams::remark(remarks.trim_end());
    }
    Ok(())
}

/// Runs `work` on the cases with one thread per core, and reports the results in the cases' order.
fn run_in_parallel<T: Send>(
    cases: &[Case],
    work: impl Fn(&Case) -> T + Sync,
    mut report: impl FnMut(&Case, T) -> Result<(), Error>,
) -> Result<(), Error> {
    let (senders, results): (Vec<_>, Vec<_>) = cases.iter().map(|_| mpsc::channel()).unzip();
    let queue = Mutex::new(cases.iter().zip(senders));
    // After a signal the remaining cases are dropped, which ends the wait for their results.
    let next = || queue.lock().ok()?.find(|_| !signals::is_caught());
    // A worker stops when its result cannot be sent, which means that reporting has failed.
    let worker = || while next().is_some_and(|(case, sender)| sender.send(work(case)).is_ok()) {};
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get).min(cases.len()) {
            let started = thread::Builder::new().spawn_scoped(scope, worker);
            started.map_err(|error| Error::new(format!("cannot start a thread: {error}")))?;
        }
        let mut results = cases.iter().zip(results.into_iter().flatten());
        results.try_for_each(|(case, result)| report(case, result))
    })
}
