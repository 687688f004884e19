//! The state that the fast paths keep while a program is lowered.

use std::cell::{OnceCell, RefCell};
use std::mem;
use std::ops::Range;
use std::rc::{Rc, Weak};

use foldhash::HashMap;

use super::caches::NamedKey;
use crate::eval::function::FunctionCode;
use crate::eval::lower;
use crate::eval::options::{FastPath, Options};
use crate::java::text::Str;
use crate::language::ir::{Access, FunctionId, Literal, VariableId};
use crate::language::types::ClassId;
use crate::runtime::value::Value;

pub type Lowerer<'a> = lower::Lowerer<'a, FastPaths>;

#[derive(Default)]
pub struct FastPaths {
    pub(super) options: Options,
    pub(super) is_debugged: bool,
    /// The functions that capture nothing, with their positions in the interpreter's table.
    pub(super) static_functions: HashMap<VariableId, (FunctionId, usize)>,
    /// The function that this program stores in each global, which later code may replace.
    pub(super) global_functions: HashMap<usize, FunctionId>,
    /// The code of each method, by the class that declares it and its position there.
    pub(super) methods: HashMap<(ClassId, usize), FunctionId>,
    /// The class and position of the method of each name, unless several classes declare one.
    pub(super) methods_by_name: HashMap<String, Option<(ClassId, usize)>>,
    /// The code of each closure, since the expression that makes one may be lowered several times.
    pub(super) closures: HashMap<FunctionId, Rc<FunctionCode>>,
    /// How a guard recognises a function's code. It is filled in once the function is lowered.
    pub(super) identities: HashMap<FunctionId, Rc<OnceCell<Weak<FunctionCode>>>>,
    /// How many callbacks are being lowered into the current frame, one inside another.
    pub(super) callback_depth: usize,
    pub(super) inlining: Inlining,
    /// The caches of each `target.name`, for reading and for writing. Every node for one access
    /// shares them, since only the slower nodes fill them.
    pub(super) named_keys: RefCell<HashMap<(*const Access, bool), Rc<NamedKey>>>,
    strings: RefCell<HashMap<String, Str>>,
}

/// What limits the growth of code by inlining. Sizes count expressions.
#[derive(Default)]
pub(super) struct Inlining {
    /// The functions that are being inlined now, from the outside in.
    pub open: Vec<FunctionId>,
    pub total_size: usize,
    /// `total_size` when the outermost open function began.
    pub size_at_start: usize,
    /// The size of each function examined so far and whether it is recursive, if it can be inlined.
    pub candidates: HashMap<FunctionId, Option<(usize, bool)>>,
}

impl FastPaths {
    pub(super) fn is_on(&self, path: FastPath) -> bool {
        !self.options.disabled.contains(&path) && (!self.is_debugged || path.suits_debugger())
    }

    pub(super) fn count_sites(&mut self, path: FastPath, count: usize) {
        self.options.sites[path as usize] += count;
    }

    /// The value of a literal. Equal strings become one object, and so compare by address.
    pub(super) fn constant(&self, literal: &Literal) -> Value {
        let Literal::String(text) = literal else { return literal.into() };
        self.intern(text).into()
    }

    pub(super) fn intern(&self, text: &Str) -> Str {
        self.strings.borrow_mut().entry(text.to_string()).or_insert_with(|| text.clone()).clone()
    }
}

/// Lowers a function into its caller's frame.
///
/// Also returns the slots that may hold references afterwards, which the caller must clear. A
/// string that stayed in one of them could not be extended in place.
pub fn lower_in_frame<T>(
    lowerer: &mut Lowerer,
    lower: impl FnOnce(&mut Lowerer) -> T,
) -> (T, Range<usize>) {
    let outer = mem::take(&mut lowerer.layout.slots_to_clear);
    let lowered = lowerer.scoped(lower);
    let end = mem::replace(&mut lowerer.layout.slots_to_clear, outer);
    (lowered, lowerer.layout.first_free..end)
}
