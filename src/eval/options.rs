//! What the caller of the compiler can tell the evaluator. None of it changes what a script does.

use std::fmt;
use std::str::FromStr;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Default)]
pub struct Options {
    /// Tests turn all the fast paths off and compare the results. Benchmarks turn one off.
    pub disabled: Vec<FastPath>,
    /// Whether the next script is the last that the engine will compile.
    pub is_last_script: bool,
    /// In how many places each fast path has been used, in the order of [`FastPath::ALL`].
    pub sites: [usize; FastPath::ALL.len()],
}

/// Whether scripts compiled later can reach this one. If they cannot, more optimisations are safe.
#[derive(Clone, Copy, PartialEq)]
pub enum LaterScripts {
    /// There are none, as for the script of a command line.
    None,
    /// They see the same globals, through which they may get hold of its functions.
    ShareGlobals,
    /// They also receive its result, as with `jactl -g`.
    ReceiveResult,
}

macro_rules! fast_paths {
    ($($name:ident),*) => {
        /// An optimisation that can be turned off: a module of `fast::passes` or `fast::rules`.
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
    /// Whether it works within one expression. Every statement and call then still runs, and every
    /// variable stays where the debugger can read and assign it.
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

    /// Records that a node took its quick branch, so that tests can tell that they cover it. This
    /// does nothing in an optimised build.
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
