//! Gives every run the same standard input, so that `cat input | jactl --watch day9.jactl` works.

use std::fs::{self, File};
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

pub enum ReplayedInput {
    /// Each run reads what the user types.
    Terminal,
    /// The file of `< input.txt`, which each run opens again.
    File(PathBuf),
    /// All that has been read from the pipe so far.
    Pipe(Arc<Mutex<Vec<u8>>>),
}

impl ReplayedInput {
    pub fn new() -> Self {
        match fs::canonicalize("/dev/stdin") {
            _ if io::stdin().is_terminal() => Self::Terminal,
            Ok(path) if path.is_file() && !path.starts_with("/dev/fd") => Self::File(path),
            _ => Self::Pipe(Arc::default()),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        match self {
            Self::Terminal => command.spawn(),
            // The file may be missing for a moment, and its return starts another run.
            Self::File(path) => {
                command.stdin(File::open(path).map_or(Stdio::null(), Stdio::from)).spawn()
            }
            Self::Pipe(recorded) => {
                let mut child = command.stdin(Stdio::piped()).spawn()?;
                let (recorded, pipe) = (Arc::clone(recorded), child.stdin.take());
                thread::Builder::new().spawn(move || pipe.map(|pipe| feed(&recorded, pipe)))?;
                Ok(child)
            }
        }
    }
}

/// Replays the recorded input, and then reads on only as fast as the run does, since the pipe may
/// never end. It fails, harmlessly, when the run ends first.
fn feed(recorded: &Mutex<Vec<u8>>, mut pipe: ChildStdin) -> io::Result<()> {
    let recorded = || recorded.lock().unwrap_or_else(PoisonError::into_inner);
    let mut sent = 0;
    loop {
        if recorded().len() == sent {
            let mut stdin = io::stdin().lock();
            // An earlier run's thread may have read more while this one waited for the lock.
            if recorded().len() == sent {
                let bytes = stdin.fill_buf()?;
                let count = bytes.len();
                recorded().extend_from_slice(bytes);
                stdin.consume(count);
            }
        }
        let unsent = recorded()[sent..].to_vec();
        if unsent.is_empty() {
            return Ok(());
        }
        pipe.write_all(&unsent)?;
        sent += unsent.len();
    }
}
