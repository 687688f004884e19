//! Runs one case's process to its end, or until it has taken too long or printed too much.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::cli::signals;

/// How soon a case is killed after `--test` itself gets a signal.
const SIGNAL_POLL: Duration = Duration::from_millis(20);
/// How many bytes a case may write to each stream. Without a limit, an endless printing loop would
/// fill memory.
const MAX_OUTPUT: u64 = 64 << 20;
/// The line in a `.out` file that separates standard output from standard error.
pub const STDERR_HEADING: &str = "--- stderr";

/// The output and exit status of a finished process.
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub status: ExitStatus,
}

impl Outcome {
    /// Runs the command to completion. If the process has to be killed, the error's message says
    /// why.
    pub fn of(mut command: Command, timeout: Option<Duration>) -> io::Result<Self> {
        let (start, timeout) = (Instant::now(), timeout.unwrap_or(Duration::MAX));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (sender, endings) = mpsc::channel();
        let stdout = collect(child.stdout.take(), sender.clone());
        let stderr = collect(child.stderr.take(), sender);
        let reason = loop {
            let time_left = timeout.saturating_sub(start.elapsed());
            match endings.recv_timeout(time_left.min(SIGNAL_POLL)) {
                Ok(size) if size <= MAX_OUTPUT => {}
                Ok(_) => break format!("printed more than the limit of {} MiB", MAX_OUTPUT >> 20),
                Err(RecvTimeoutError::Timeout) if signals::is_caught() => {
                    break "interrupted".into();
                }
                Err(RecvTimeoutError::Timeout) if time_left > SIGNAL_POLL => {}
                Err(RecvTimeoutError::Timeout) => {
                    break format!("stopped at the time limit of {} s", timeout.as_secs_f64());
                }
                Err(RecvTimeoutError::Disconnected) => {
                    let status = child.wait()?;
                    return Ok(Self { stdout: text(stdout?)?, stderr: text(stderr?)?, status });
                }
            }
        };
        child.kill()?;
        child.wait()?;
        Err(io::Error::other(reason))
    }

    /// Fails if a signal or a limit on the whole process cut the run short. Its output then depends
    /// on timing, so it must not pass or be recorded.
    pub fn check_ran_to_its_end(&self, has_memory_limit: bool) -> Result<(), String> {
        let is_limit = |message: &&str| {
            message.starts_with("the script passed its")
                || has_memory_limit && message.contains("the limit for one value")
        };
        let mut errors = self.stderr.lines().filter_map(|line| line.strip_prefix("error: "));
        match (self.status.code(), errors.find(is_limit)) {
            (None, _) => Err(format!("ended by {}", self.status)),
            (Some(1), Some(message)) => Err(message.to_owned()),
            _ => Ok(()),
        }
    }

    /// The text of a `.out` file: standard output, then standard error if there was any, then the
    /// exit status if it was not 0.
    pub fn transcript(&self) -> String {
        let mut transcript = self.stdout.clone();
        if !self.stderr.is_empty() {
            transcript += &format!("{STDERR_HEADING}\n{}", self.stderr);
        }
        match self.status.code() {
            Some(0) | None => transcript,
            Some(code) => transcript + &format!("--- exit status {code}\n"),
        }
    }
}

type Collector = JoinHandle<io::Result<Vec<u8>>>;

/// Reads a pipe on a new thread, which sends the number of bytes to `done` at the end.
fn collect(pipe: Option<impl Read + Send + 'static>, done: Sender<u64>) -> io::Result<Collector> {
    let pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        let size = pipe.take(MAX_OUTPUT + 1).read_to_end(&mut bytes)?;
        done.send(size as u64).map_err(io::Error::other)?;
        Ok(bytes)
    })
}

fn text(collector: Collector) -> io::Result<String> {
    let bytes = collector.join().map_err(|_| io::ErrorKind::Interrupted)??;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
