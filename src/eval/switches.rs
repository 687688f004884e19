//! What whoever compiles a script can tell the evaluator, none of which changes what it does.

use std::collections::BTreeMap;

/// Which fast paths may be used. Tests run scripts with and without them and compare the results.
#[derive(Default)]
pub struct Switches {
    pub are_all_off: bool,
    /// The names of single fast paths that are off, so that the gain of each can be measured.
    pub off: Vec<String>,
    /// Whether the next script is the last that the engine will compile.
    pub is_last_script: bool,
    /// At how many places each one has been chosen.
    pub uses: BTreeMap<&'static str, usize>,
}

/// What the scripts that are compiled after one may have to do with it.
#[derive(Clone, Copy, PartialEq)]
pub enum Sequel {
    /// There are none, as for the script of a command line.
    None,
    /// They see the same globals, through which they may reach it, and it them.
    SharesGlobals,
    /// They are given its result too, as with `jactl -g`.
    GetsResult,
}
