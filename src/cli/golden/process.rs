//! Runs one case's process to its end, or until it has taken too long or printed too much.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// How much a case may write to each stream. A loop that prints for ever would fill the memory.
const MAX_OUTPUT: u64 = 64 << 20;
/// The line of a transcript above what went to standard error.
pub const STDERR_HEADING: &str = "--- stderr";

/// All that a user sees of a finished command.
pub struct Outcome {
    pub stdout: String,
    pub stderr: String,
    pub status: ExitStatus,
}

impl Outcome {
    /// Fails if the process had to be stopped, with the reason as the error's message.
    pub fn of(mut command: Command, timeout: Option<Duration>) -> io::Result<Self> {
        let (start, timeout) = (Instant::now(), timeout.unwrap_or(Duration::MAX));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (sender, endings) = mpsc::channel();
        let stdout = collect(child.stdout.take(), sender.clone());
        let stderr = collect(child.stderr.take(), sender);
        let objection = loop {
            match endings.recv_timeout(timeout.saturating_sub(start.elapsed())) {
                Ok(size) if size <= MAX_OUTPUT => {}
                Ok(_) => break format!("printed more than the limit of {} MiB", MAX_OUTPUT >> 20),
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
        Err(io::Error::other(objection))
    }

    /// Standard output, then standard error and the exit status, unless they are empty and 0.
    pub fn transcript(&self) -> String {
        let mut transcript = self.stdout.clone();
        if !self.stderr.is_empty() {
            transcript += &format!("{STDERR_HEADING}\n{}", self.stderr);
        }
        match self.status.code() {
            Some(0) => transcript,
            Some(code) => transcript + &format!("--- exit status {code}\n"),
            None => transcript + &format!("--- {}\n", self.status),
        }
    }
}

type Collector = JoinHandle<io::Result<Vec<u8>>>;

/// Reads a pipe on a thread of its own, which sends the size when it is done.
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
