//! Runs a benchmark, checks its output, and measures its CPU time and memory.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::Path;
use std::time::{Duration, Instant};

use crate::benchmarks::Benchmark;
use crate::common::{Sample, generated};
use crate::interpreter::Interpreter;

/// A single sample of about a millisecond is mostly noise, so a short benchmark repeats for this long.
const SHORT_TURN: Duration = Duration::from_millis(150);

/// The best samples of one benchmark.
pub struct Row {
    pub benchmark: &'static Benchmark,
    pub ours: Sample,
    pub peers: Vec<Sample>,
}

impl Row {
    /// `jactl`'s time divided by a peer's.
    pub fn ratio(&self, peer: usize) -> f64 {
        self.ours.cpu.div_duration_f64(self.peers[peer].cpu)
    }
}

/// The first of `interpreters` must be `jactl`.
pub fn row(
    benchmark: &'static Benchmark,
    interpreters: &[Interpreter],
    runs: u32,
) -> io::Result<Row> {
    let input = generated(|file| benchmark.input.write(file))?;
    let mut samples = vec![Sample::WORST; interpreters.len()];
    for _ in 0..runs {
        for (interpreter, best) in interpreters.iter().zip(&mut samples) {
            let sample = take_turn(benchmark, interpreter, input.path()).map_err(|error| {
                io::Error::other(format!("{} on {}: {error}", interpreter.name, benchmark.name))
            })?;
            *best = best.best(sample);
        }
    }
    Ok(Row { benchmark, ours: samples.remove(0), peers: samples })
}

fn take_turn(benchmark: &Benchmark, interpreter: &Interpreter, input: &Path) -> io::Result<Sample> {
    let start = Instant::now();
    let mut best = run(benchmark, interpreter, input)?;
    while benchmark.is_short && start.elapsed() < SHORT_TURN {
        best = best.best(run(benchmark, interpreter, input)?);
    }
    Ok(best)
}

fn run(benchmark: &Benchmark, interpreter: &Interpreter, input: &Path) -> io::Result<Sample> {
    let mut output = tempfile::tempfile()?;
    let mut command = interpreter.command(benchmark);
    let sample = Sample::of(command.stdin(File::open(input)?).stdout(output.try_clone()?))?;

    output.rewind()?;
    let printed = io::read_to_string(output)?;
    let expected = fs::read_to_string(benchmark.suite.file(benchmark.name, "out"))?;
    if !printed.lines().eq(expected.lines()) {
        return Err(io::Error::other(format!("printed {printed:?}, not {expected:?}")));
    }
    Ok(sample)
}
