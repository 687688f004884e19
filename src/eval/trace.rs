//! The current line of each active call, in a form that a profiler thread can sample.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::HashMap;

use crate::language::source::Location;

/// The greatest call depth that the profiler records separately. Deeper calls share the last entry,
/// so that the innermost call is always shown.
const DEEPEST: usize = 256;

/// The lines of the scripts that have been compiled for profiling.
#[derive(Default)]
pub struct Trace {
    pub current_lines: Arc<CurrentLines>,
    lines: Vec<Line>,
    /// The id of each entry of `lines`, keyed by file name, line number and the offset at which the
    /// enclosing function starts.
    ids: HashMap<(String, usize, usize), LineId>,
}

/// The part of a source line that belongs to one function. `list.map{ it * 2 }` has two such parts.
pub struct Line {
    pub location: Location,
    pub function: String,
    pub function_location: Location,
}

/// Identifies a profiled line: its index in `Trace::lines` plus one, so that 0 can mean no line.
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

/// The `LineId` that each active call is running, indexed by call depth, or 0 for none. The entries
/// are atomic so that the profiler's thread can sample them.
pub struct CurrentLines([AtomicU32; DEEPEST + 1]);

impl Default for CurrentLines {
    fn default() -> Self {
        Self([const { AtomicU32::new(0) }; _])
    }
}

impl CurrentLines {
    #[inline]
    pub(super) fn with_line<T>(&self, line: LineId, depth: u32, work: impl FnOnce() -> T) -> T {
        let shown = &self.0[(depth as usize).min(DEEPEST)];
        let outer = shown.load(Relaxed);
        shown.store(line.0, Relaxed);
        let result = work();
        shown.store(outer, Relaxed);
        result
    }

    /// Takes a sample: the current line of each active call, outermost first. The script keeps
    /// running meanwhile, so a sample may mix two moments a fraction of a microsecond apart.
    pub fn sample(&self) -> Vec<LineId> {
        self.0.iter().map(|line| line.load(Relaxed)).filter(|&id| id != 0).map(LineId).collect()
    }
}
