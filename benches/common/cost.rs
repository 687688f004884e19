//! The CPU time and peak memory of one run of a program, as the operating system reports them.

use std::process::Command;
use std::time::Duration;
use std::{fmt, io};

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Sample {
    /// User and system time, over all threads.
    pub cpu: Duration,
    /// Linux starts a child's peak at its parent's, so this is never below the few MiB used here.
    pub peak_bytes: u64,
}

impl Sample {
    pub const WORST: Self = Self { cpu: Duration::MAX, peak_bytes: u64::MAX };

    /// Runs a command, which must succeed.
    pub fn of(command: &mut Command) -> io::Result<Self> {
        let ended = command.spawn()?.wait4()?;
        if !ended.status.success() {
            return Err(io::Error::other(ended.status.to_string()));
        }
        Ok(Self { cpu: ended.rusage.utime + ended.rusage.stime, peak_bytes: ended.rusage.maxrss })
    }

    pub fn best(self, other: Self) -> Self {
        Self { cpu: self.cpu.min(other.cpu), peak_bytes: self.peak_bytes.min(other.peak_bytes) }
    }
}

/// Two columns of a table: milliseconds and mebibytes.
impl fmt::Display for Sample {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mebibytes = self.peak_bytes as f64 / f64::from(1 << 20);
        write!(formatter, "{:10.1}{mebibytes:7.1}", self.cpu.as_secs_f64() * 1000.0)
    }
}
