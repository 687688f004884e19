//! `--profile`: a sampling profiler. A second thread records the script's call stack every
//! millisecond, and the report shows which lines and functions took the time.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Write;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{replacement, streams};
use crate::eval::{Line, LineId, Trace};
use crate::language::diagnostic::{CLOSURE_NAME, io_error_text};
use crate::language::source::Location;
use crate::{Engine, Error};

const SAMPLING_INTERVAL: Duration = Duration::from_millis(1);
const MOST_ROWS: usize = 10;
const WIDEST_SOURCE: usize = 72;

#[derive(clap::Args)]
pub struct ProfileOptions {
    /// Show the slowest lines and functions; =FILE also writes folded stacks for a flame graph
    #[arg(long, value_name = "FILE", num_args = 0..=1, require_equals = true)]
    #[arg(hide_short_help = true, conflicts_with_all = ["interactive", "check"])]
    pub profile: Option<Option<PathBuf>>,
}

impl ProfileOptions {
    /// Fails if the profile would overwrite a script, or one of the files that the run reads.
    pub fn check_destination<'a>(
        &self,
        mut read: impl Iterator<Item = &'a Path>,
    ) -> Result<(), Error> {
        let Some(Some(path)) = &self.profile else { return Ok(()) };
        let is_profile =
            |other: &Path| other.is_file() && same_file::is_same_file(path, other).unwrap_or(false);
        let is_script = path.extension().is_some_and(|extension| extension == "jactl");
        if path.is_file()
            && (is_script || read.any(is_profile) || is_profile(Path::new("/dev/stdin")))
        {
            let message = format!(
                "--profile would overwrite {}, which is a script or an input",
                path.display()
            );
            return Err(Error::new(message)
                .with_hints(["name a new file, as in --profile=stacks.txt".into()]));
        }
        Ok(())
    }
}

/// The number of samples of each call stack. A stack lists its lines from the outermost call
/// inwards.
type Samples = HashMap<Vec<LineId>, u64>;

pub struct Profiler {
    folded_stacks: Option<PathBuf>,
    start: Instant,
    stop_signal: Sender<()>,
    sampler: JoinHandle<Samples>,
}

impl Profiler {
    /// Starts the profiler if `--profile` was given. Only scripts that are compiled afterwards are
    /// profiled.
    pub fn start(options: &ProfileOptions, engine: &mut Engine) -> Result<Option<Self>, Error> {
        let Some(folded_stacks) = options.profile.clone() else { return Ok(None) };
        let current_lines = Arc::clone(&engine.trace().get_or_insert_default().current_lines);
        let (stop_signal, receiver) = mpsc::channel();
        let sample = move || {
            let mut samples = Samples::new();
            while receiver.recv_timeout(SAMPLING_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                *samples.entry(current_lines.sample()).or_default() += 1;
            }
            samples
        };
        let sampler = thread::Builder::new()
            .spawn(sample)
            .map_err(|it| failure("start the profiler", &it))?;
        Ok(Some(Self { folded_stacks, start: Instant::now(), stop_signal, sampler }))
    }

    pub fn report(self, engine: &mut Engine) -> Result<(), Error> {
        drop(self.stop_signal);
        let (time, samples) = (self.start.elapsed(), self.sampler.join().unwrap_or_default());
        let trace = engine.trace().take().unwrap_or_default();
        streams::remark(summary(&samples, &trace, time).trim_end());
        let Some(path) = &self.folded_stacks else { return Ok(()) };
        replacement::write(path, folded(&samples, &trace).as_bytes())
            .map_err(|error| failure(&format!("write {}", path.display()), &error))
    }
}

fn failure(task: &str, error: &io::Error) -> Error {
    Error::new(format!("cannot {task}: {}", io_error_text(error)))
}

fn summary(samples: &Samples, trace: &Trace, time: Duration) -> String {
    let count: u64 = samples.values().sum();
    let mut text = format!("profile: {:.2} s, {count} samples\n", time.as_secs_f64());
    if samples.keys().all(Vec::is_empty) {
        return text + "the script ended too soon to be sampled";
    }
    let by_line = |line: &Line| (place(&line.location), source_text(&line.location));
    let by_function =
        |line: &Line| (place(&line.function_location), function_name(line).to_owned());
    for (heading, rows) in
        [("line", tally(samples, trace, by_line)), ("function", tally(samples, trace, by_function))]
    {
        let width = rows.iter().map(|(key, _)| key.0.chars().count()).max().unwrap_or(0);
        let percent = |part: u64| 100.0 * part as f64 / count as f64;
        text += &format!("\n  self   total  {heading}\n");
        for ((place, what), SampleCounts { own, total }) in rows {
            let (own, total) = (percent(own), percent(total));
            // Writing to a `String` cannot fail.
            let _ = writeln!(text, "{own:5.1}%  {total:5.1}%  {place:width$}  {what}");
        }
    }
    text
}

/// The sample counts of a line or function: `own` is its self time, and `total` includes the
/// functions that it calls.
#[derive(Default)]
struct SampleCounts {
    own: u64,
    total: u64,
}

/// Groups the sampled lines by `key`, and returns the groups with the most samples.
fn tally(
    samples: &Samples,
    trace: &Trace,
    key: impl Fn(&Line) -> (String, String),
) -> Vec<((String, String), SampleCounts)> {
    let seen: HashSet<LineId> = samples.keys().flatten().copied().collect();
    let keys: HashMap<LineId, _> = seen.into_iter().map(|id| (id, key(trace.get(id)))).collect();
    let mut shares = BTreeMap::<_, SampleCounts>::new();
    for (stack, count) in samples {
        // A recursive function appears in one stack many times, but must count once.
        for key in stack.iter().map(|id| &keys[id]).collect::<HashSet<_>>() {
            let share = shares.entry(key).or_default();
            share.total += count;
            share.own += if stack.last().map(|id| &keys[id]) == Some(key) { *count } else { 0 };
        }
    }
    let mut rows: Vec<_> = shares.into_iter().map(|(key, share)| (key.clone(), share)).collect();
    rows.sort_by_key(|(_, share)| std::cmp::Reverse((share.own, share.total)));
    rows.truncate(MOST_ROWS);
    rows
}

/// Formats the samples as folded stacks for a flame graph: one line per stack, with its frames
/// joined by `;` and then its count.
fn folded(samples: &Samples, trace: &Trace) -> String {
    let frame = |&id: &LineId| {
        let line = trace.get(id);
        format!("{} ({})", function_name(line), place(&line.location)).replace([';', '\n'], " ")
    };
    let mut counts = BTreeMap::<String, u64>::new();
    for (stack, count) in samples.iter().filter(|(stack, _)| !stack.is_empty()) {
        *counts.entry(stack.iter().map(frame).collect::<Vec<_>>().join(";")).or_default() += count;
    }
    counts.iter().map(|(stack, count)| format!("{stack} {count}\n")).collect()
}

fn function_name(line: &Line) -> &str {
    if line.function == CLOSURE_NAME { "closure" } else { &line.function }
}

fn place(location: &Location) -> String {
    format!("{}:{}", location.source.name, location.line())
}

fn source_text(location: &Location) -> String {
    let line = location.source.text[location.line_range()].trim();
    let shown = line.chars().map(|it| if it.is_control() { ' ' } else { it });
    let cut = line.chars().nth(WIDEST_SOURCE).map(|_| '…');
    shown.take(WIDEST_SOURCE).chain(cut).collect()
}
