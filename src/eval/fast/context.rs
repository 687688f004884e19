//! What the fast paths know about the program that is being lowered.

use foldhash::{HashMap, HashSet};

use super::known_methods::KnownMethods;
use crate::eval::lower;
use crate::eval::switches::Switches;
use crate::java::text::Str;
use crate::language::ir::{Callee, Expr, FunctionId, VariableId};
use crate::language::types::{ClassId, Type};

pub type Lowerer<'a> = lower::Lowerer<'a, FastPaths>;

/// The rules that a debugged script uses. Each works within one expression, so every statement and
/// call still runs, and every variable stays where the debugger can read and assign it.
#[rustfmt::skip]
const RULES_WHEN_DEBUGGED: &[&str] = &[
    "arithmetic", "bare_stores", "choices", "closures", "comparisons", "conversions", "extremes",
    "instances", "intrinsics", "known_calls", "methods", "reads", "records", "stores", "updates",
];

#[derive(Default)]
pub struct FastPaths {
    pub(super) switches: Switches,
    pub(super) is_debugged: bool,
    /// The globals from this position on are this program's own, and no other code can name them.
    pub(super) first_own_global: usize,
    /// The closures that run in the frame where they are written.
    pub(super) in_frame: HashSet<FunctionId>,
    /// The named functions that capture nothing, with their positions in the interpreter's table.
    pub(super) static_functions: HashMap<VariableId, (FunctionId, usize)>,
    /// Expressions such as the `s + x` of `s = s + x`, with the variable that is not read again.
    pub(super) last_uses: HashMap<*const Expr, VariableId>,
    /// The types of the values with which untyped variables are declared, which spare casts.
    pub(super) first_types: HashMap<VariableId, Type>,
    /// The position of each class among those of the program.
    pub(super) class_bodies: HashMap<ClassId, usize>,
    pub(super) known_methods: KnownMethods,
    pub(super) copies: Copies,
    strings: HashMap<String, Str>,
}

/// The bodies of functions that are copied into their callers. Sizes are in expressions.
#[derive(Default)]
pub(super) struct Copies {
    /// Those that are being copied now, from the outside in.
    pub open: Vec<FunctionId>,
    /// The size of all the copies so far, and what it was when the outermost open one had begun.
    pub total: usize,
    pub total_before_inner: usize,
    /// Each function that has been looked at, unless it can never be copied.
    pub candidates: HashMap<FunctionId, Option<Candidate>>,
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub size: usize,
    pub calls_itself: bool,
}

impl FastPaths {
    pub(super) fn is_on(&self, name: &str) -> bool {
        let is_off = self.switches.are_all_off || self.switches.off.iter().any(|off| off == name);
        !is_off && (!self.is_debugged || RULES_WHEN_DEBUGGED.contains(&name))
    }

    pub(super) fn count_uses(&mut self, name: &'static str, count: usize) {
        *self.switches.uses.entry(name).or_default() += count;
    }

    /// The function that is called, and its position in the table, if it captures nothing.
    pub(super) fn static_function(&self, callee: &Callee) -> Option<(FunctionId, usize)> {
        let Callee::Function(variable) = callee else { return None };
        self.static_functions.get(variable).copied()
    }

    /// One string for all the equal literals of a program, which then compare by address.
    pub(super) fn intern(&mut self, text: &Str) -> Str {
        self.strings.entry(text.to_string()).or_insert_with(|| text.clone()).clone()
    }
}
