//! The state that the fast paths keep while a program is lowered.

use std::cell::RefCell;
use std::mem;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use crate::eval::function::FunctionCode;
use crate::eval::lower;
use crate::eval::options::{FastPath, Options};
use crate::java::text::Str;
use crate::language::ir::{Access, Expr, ExprKind, FunctionId, Literal, Place, VariableId};
use crate::runtime::value::{NamedKey, Value};

pub type Lowerer<'a> = lower::Lowerer<'a, FastPaths>;

#[derive(Default)]
pub struct FastPaths {
    pub(super) options: Options,
    pub(super) is_debugged: bool,
    /// The functions that capture nothing and so are created once, at load time. Maps the variable
    /// that names each to its id and its index in `Interpreter::functions`.
    pub(super) static_functions: HashMap<VariableId, (FunctionId, usize)>,
    /// The lowered code of each closure. It is cached because inlining may lower the expression
    /// that creates a closure several times.
    pub(super) closures: HashMap<FunctionId, Rc<FunctionCode>>,
    /// How deeply nested the callbacks are that are being lowered to run in the current frame. A
    /// callback is a closure passed to a built-in, as in `list.map{ … }`.
    pub(super) callback_depth: usize,
    pub(super) inlining: Inlining,
    /// The inline caches of each `target.name`, keyed by the access and whether it is a write. An
    /// access may be lowered to both a fast node and its fallback. They must share one cache,
    /// because only the fallback fills it.
    pub(super) named_keys: RefCell<HashMap<(*const Access, bool), Rc<NamedKey>>>,
    strings: RefCell<HashMap<String, Str>>,
}

/// The bookkeeping that limits how much code inlining adds. Sizes are numbers of expressions.
#[derive(Default)]
pub(super) struct Inlining {
    /// The functions whose bodies are being inlined at the moment, outermost first.
    pub open: Vec<FunctionId>,
    /// The function that is being inlined as a callback, if any. It is the first in `open`.
    pub callback: Option<FunctionId>,
    pub total_size: usize,
    /// The value of `total_size` when inlining of the first function in `open` began. The growth
    /// since then is what nested inlining has added to that one call.
    pub size_at_start: usize,
    /// The verdict on each function examined so far: its size and whether it is recursive, or
    /// `None` if it can never be inlined.
    pub candidates: HashMap<FunctionId, Option<(usize, bool)>>,
}

impl Inlining {
    /// Whether the parameters of the function being lowered may share slots with the caller's
    /// variables, as those of an inlined call may.
    pub fn may_share_slots(&self) -> bool {
        self.open.last().is_some_and(|&it| Some(it) != self.callback)
    }
}

impl FastPaths {
    pub(super) fn is_on(&self, path: FastPath) -> bool {
        !self.options.disabled.contains(&path) && (!self.is_debugged || path.suits_debugger())
    }

    /// Whether `expr` gives a static function its value.
    pub(super) fn declares_static(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Declare(name, _) | ExprKind::Assign(Place::Variable(name), _)
            if self.static_functions.contains_key(name))
    }

    pub(super) fn count_sites(&mut self, path: FastPath, count: usize) {
        self.options.sites[path as usize] += count;
    }

    /// Converts a literal to a value. Strings are interned, so equal ones usually compare by
    /// address.
    pub(super) fn constant(&self, literal: &Literal) -> Value {
        let Literal::String(text) = literal else { return literal.into() };
        self.intern(text).into()
    }

    pub(super) fn intern(&self, text: &Str) -> Str {
        self.strings.borrow_mut().entry(text.to_string()).or_insert_with(|| text.clone()).clone()
    }
}

/// Runs `lower`, which lowers a function body so that it uses slots of its caller's frame.
///
/// Also returns the range of slots that may still hold references after the body has run. The
/// caller must clear them: a leftover reference to a string would force the next append to copy it.
pub fn lower_in_frame<T>(
    lowerer: &mut Lowerer,
    lower: impl FnOnce(&mut Lowerer) -> T,
) -> (T, Range<usize>) {
    let outer = mem::take(&mut lowerer.layout.slots_to_clear);
    let lowered = lowerer.scoped(lower);
    let end = mem::replace(&mut lowerer.layout.slots_to_clear, outer);
    (lowered, lowerer.layout.first_free..end)
}
