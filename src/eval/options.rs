//! The options that control the evaluator's optimisations. None of them changes what a script does.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Default)]
pub struct Options {
    /// The fast paths that are turned off. Tests turn them all off and compare the results, and
    /// benchmarks turn one off to measure it.
    pub disabled: Vec<FastPath>,
    /// Whether the next script is the last that the engine will compile.
    pub is_last_script: bool,
    /// In how many places each fast path has been used, in the order of [`FastPath::ALL`].
    pub sites: [usize; FastPath::ALL.len()],
}

macro_rules! fast_paths {
    ($($name:ident),*) => {
        /// An optimisation that can be turned off: a module of `analysis::passes` or `fast::rules`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum FastPath { $($name),* }

        impl FastPath {
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }
    };
}

#[rustfmt::skip]
fast_paths!(
    Functions, Globals, Regexes,
    Appends, Arithmetic, Blocks, Callbacks, Calls, Choices, Comparisons, Constructors, Conversions,
    Inlining, Intrinsics, Loops, Memo, Methods, Pipelines, Reads, Stores, Switches, Updates
);

static HITS: [AtomicBool; FastPath::ALL.len()] = [const { AtomicBool::new(false) }; _];

impl FastPath {
    /// Whether this fast path stays on in a debugged script. It must optimise only within one
    /// expression, so that every statement and call still runs, and every variable stays where the
    /// debugger can read and assign it.
    pub(super) fn suits_debugger(self) -> bool {
        use FastPath::*;
        matches!(
            self,
            Arithmetic
                | Calls
                | Choices
                | Comparisons
                | Constructors
                | Conversions
                | Intrinsics
                | Methods
                | Reads
                | Stores
                | Updates
        )
    }

    /// Records that a node's optimised branch ran, and not just its fallback, so that tests can
    /// check that they cover this fast path. It does nothing in a release build.
    #[inline(always)]
    pub(super) fn note_hit(self) {
        if cfg!(debug_assertions) {
            HITS[self as usize].store(true, Relaxed);
        }
    }

    pub fn was_hit(self) -> bool {
        HITS[self as usize].load(Relaxed)
    }
}

impl fmt::Display for FastPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for FastPath {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let names = || Self::ALL.iter().map(Self::to_string);
        let position = names().position(|known| known == name);
        let unknown = || format!("the fast paths are {}", names().collect::<Vec<_>>().join(", "));
        position.map(|position| Self::ALL[position]).ok_or_else(unknown)
    }
}
