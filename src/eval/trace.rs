//! Where a running script is, in a form that a profiler on another thread can sample.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use crate::language::source::Location;

/// Calls that are deeper than this share its place, so the innermost is always shown.
const DEEPEST: usize = 256;

/// The lines of the scripts that have been compiled for profiling.
#[derive(Default)]
pub struct Trace {
    pub whereabouts: Arc<Whereabouts>,
    lines: Vec<Line>,
    /// By the file's name, the number of the line, and where in the file the function starts.
    ids: HashMap<(String, usize, usize), LineId>,
}

/// As much of a line as belongs to one function. That of `list.map{ it * 2 }` has two such parts.
pub struct Line {
    pub location: Location,
    pub function: String,
    pub function_location: Location,
}

/// Counted from 1, so that 0 can mean none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct LineId(u32);

impl Trace {
    pub(super) fn line(&mut self, location: Location, function: &str, start: Location) -> LineId {
        let key = (location.source.name.clone(), location.line(), start.span.start());
        *self.ids.entry(key).or_insert_with(|| {
            self.lines.push(Line { location, function: function.into(), function_location: start });
            LineId(self.lines.len() as u32)
        })
    }

    pub fn get(&self, id: LineId) -> &Line {
        &self.lines[id.0 as usize - 1]
    }
}

/// The line that each call is at, by its depth.
pub struct Whereabouts([AtomicU32; DEEPEST + 1]);

impl Default for Whereabouts {
    fn default() -> Self {
        Self([const { AtomicU32::new(0) }; _])
    }
}

impl Whereabouts {
    #[inline]
    pub(super) fn showing<T>(&self, line: LineId, depth: u32, work: impl FnOnce() -> T) -> T {
        let shown = &self.0[(depth as usize).min(DEEPEST)];
        let outer = shown.load(Relaxed);
        shown.store(line.0, Relaxed);
        let result = work();
        shown.store(outer, Relaxed);
        result
    }

    /// The lines from the outermost call inwards. The script does not wait, so a sample may mix
    /// two moments, but they are a fraction of a microsecond apart.
    pub fn sample(&self) -> Vec<LineId> {
        self.0.iter().map(|line| line.load(Relaxed)).filter(|&id| id != 0).map(LineId).collect()
    }
}
