//! `--watch`: runs the command again whenever a file that it uses changes.
//!
//! Each run is a child process with the same arguments, so it starts clean and can be stopped at
//! any point. The child logs the files that it uses (`access_log`), `changes` watches those files,
//! and `stdin` gives every run the same standard input. The loop is in [`run`].

pub mod access_log;
mod changes;
mod stdin;

use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{env, io, thread};

use self::access_log::AccessLog;
use self::changes::Changes;
use self::stdin::ReplayedInput;
use super::{signals, streams};
use crate::Error;
use crate::language::diagnostic::io_error_text;

/// How often a run is checked for having ended, which bounds the error in the time shown.
const RUNNING_POLL: Duration = Duration::from_millis(2);
/// How often an idle watcher checks for Ctrl-C.
const IDLE_POLL: Duration = Duration::from_millis(100);
/// How long a run gets to flush its output before it is killed.
const GRACE: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub struct WatchOptions {
    /// Run again whenever a script or input changes
    #[arg(long, conflicts_with_all = [
        "interactive", "in_place", "bless", "is_wanted", "serves_editor", "debug", "serves_debugger",
    ])]
    watch: bool,

    /// Be one run of --watch, and log the files that are used to FILE
    #[arg(long, hide = true, value_name = "FILE")]
    pub access_log: Option<PathBuf>,
}

impl WatchOptions {
    pub fn is_wanted(&self) -> bool {
        self.watch && self.access_log.is_none()
    }
}

/// Watches until a signal arrives. `files` are those on the command line; under `--test` they may
/// be directories.
pub fn run(files: &[&Path], is_test: bool) -> Result<(), Error> {
    signals::defer();
    let cannot_watch =
        |error: io::Error| Error::new(format!("cannot watch: {}", io_error_text(&error)));
    let (mut changes, input) = (Changes::new().map_err(cannot_watch)?, ReplayedInput::new());
    for path in files.iter().copied().chain(input.file().filter(|_| !is_test)) {
        let added = if is_test { changes.add_tests(path) } else { changes.add_file(path) };
        added.map_err(|error| {
            Error::new(format!("cannot watch {}: {}", path.display(), io_error_text(&error)))
        })?;
    }
    while let Some(changed) = run_until_change(&mut changes, &input).map_err(cannot_watch)? {
        let name = changed.file_name().unwrap_or_default().display();
        streams::remark(&format!("\n[watch] {name} changed"));
    }
    Ok(())
}

/// Starts a run, and returns the next file to change, or `None` after a signal.
fn run_until_change(changes: &mut Changes, input: &ReplayedInput) -> io::Result<Option<PathBuf>> {
    let mut log = AccessLog::create()?;
    let mut command = Command::new(env::current_exe()?);
    command.arg("--access-log").arg(log.path()).args(env::args_os().skip(1));
    let mut run =
        Run { start: Instant::now(), child: input.spawn(&mut command)?, has_ended: false };
    while !signals::is_caught() {
        if !run.has_ended
            && let Some(status) = run.child.try_wait()?
        {
            run.report(Some(status));
        }
        let patience = if run.has_ended { IDLE_POLL } else { RUNNING_POLL };
        if let Some(changed) = changes.wait(&mut log, patience)? {
            return Ok(Some(changed));
        }
    }
    Ok(None)
}

/// One run of the command. Dropping it stops the process if that is still going.
struct Run {
    start: Instant,
    child: Child,
    has_ended: bool,
}

impl Run {
    /// Shows the run's time and how it ended. There is no status if the watcher stopped it.
    fn report(&mut self, status: Option<ExitStatus>) {
        self.has_ended = true;
        let ending = match status.map(|it| it.code()) {
            Some(Some(0)) => "finished in".into(),
            Some(Some(code)) => format!("failed with exit status {code} in"),
            Some(None) | None => "stopped after".into(),
        };
        streams::remark(&format!("[watch] {ending} {:.3} s", self.start.elapsed().as_secs_f64()));
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if self.has_ended {
            return;
        }
        // SIGTERM lets a script flush its output, and lets `--test` stop its own children.
        #[cfg(unix)]
        {
            use nix::sys::signal::{Signal, kill};
            let _ = kill(nix::unistd::Pid::from_raw(self.child.id() as i32), Signal::SIGTERM);
        }
        let asked = Instant::now();
        while cfg!(unix) && asked.elapsed() < GRACE && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(RUNNING_POLL);
        }
        let _ = self.child.kill().and_then(|()| self.child.wait());
        self.report(None);
    }
}
