//! The types that the evaluator is built on. They refer to each other, so they stand together.
//!
//! A function's code is a [`Routine`], whose body is a tree of [`Node`]s. Each call of it has a
//! [`Frame`], which holds its variables and leads to the one [`Interpreter`].

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use super::debug::scopes::Scopes;
use super::debug::state::{DebugState, Resume, Stop};
use super::eval_cache::EvalCache;
use super::options::Options;
use super::stack::Segments;
use super::trace::Trace;
use crate::analysis::Environment;
use crate::java::regex;
use crate::java::text::Str;
use crate::language::ir::{Class, LoopId, SharedVec};
use crate::language::source::Source;
use crate::language::types::Signature;
use crate::runtime::budget::Budget;
use crate::runtime::input::Input;
use crate::runtime::records::Records;
use crate::runtime::value::limits::Depth;
use crate::runtime::value::{Error, Fields, Outcome, Value};

/// An expression or statement that is ready to run.
///
/// Only `eval` is required. The other methods say how its value will be used, and a node
/// overrides them where that saves work: `if (a < b)` need not make a boolean value.
pub trait Node {
    fn eval(&self, frame: &mut Frame) -> Flow<Value>;

    /// Runs the node for its effects alone.
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.eval(frame).map(drop)
    }

    /// Whether the node's value is true.
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.eval(frame).map(Value::into_truth)
    }

    /// The value for the next method of a chain, or for a `for` loop. Only here does the result of
    /// `list.map{ … }` stay lazy: `eval` makes it a list.
    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        self.eval(frame).map(Outcome::Value)
    }
}

/// What a node gives, unless control leaves it early.
pub type Flow<T> = Result<T, Unwind>;

/// Says that control is leaving a node early. The [`Reason`] is kept in the interpreter, so that
/// this has no size and a `Flow<Value>` still fits in two registers.
pub struct Unwind(pub(super) ());

#[derive(Default)]
pub enum Reason {
    #[default]
    None,
    Error(Error),
    Break(LoopId),
    Continue(LoopId),
    Return(Value),
}

/// The code of a script, function, method or closure.
pub struct Routine {
    pub(super) name: Str,
    pub(super) source: Arc<Source>,
    pub(super) signature: Rc<Signature>,
    pub(super) body: Box<dyn Node>,
    /// How many slots a call needs. The parameters come first, after `this` in a method.
    pub(super) frame_size: u32,
    /// How many of those, from the first, may still own something when a call returns.
    pub(super) slots_to_clear: u32,
    /// How many parameters it has, if none of them has a type.
    pub(super) untyped_arity: Option<usize>,
    /// Whether the slot after the parameters is for the function itself, which it calls.
    pub(super) needs_itself: bool,
    /// Where its variables are, if errors show values or a debugger is attached.
    pub(super) scopes: Option<Rc<Scopes>>,
}

/// One call of a routine.
///
/// Its variables are numbered slots: a window on one long stack of values. The frame of a callee
/// is the next window, so a call allocates nothing.
pub struct Frame<'a> {
    pub interpreter: &'a mut Interpreter,
    /// This call's slots, and then the free ones.
    pub(super) slots: &'a mut [Value],
    /// What the function took from the enclosing ones when it was made.
    pub(super) captures: &'a [Value],
    /// How many of the slots are this call's.
    pub(super) size: u32,
    /// How many calls deep it is.
    pub(super) depth: u32,
}

/// The code of a class. Members are found by position, and inherited ones are included.
pub struct ClassCode {
    pub layout: Rc<Class>,
    pub methods: SharedVec<Rc<Routine>>,
    /// Made for the first instance, since most classes in a long line of them have none.
    pub blank: OnceCell<Fields>,
    /// The code of the fields' defaults, in the order of the fields.
    pub initialisers: SharedVec<(usize, Rc<Routine>)>,
}

/// The debugger's user interface. It is called when a script stops, and an error ends the script.
pub type FrontEnd = Box<dyn FnMut(&mut Interpreter, Stop) -> Result<Resume, Error>>;

/// All that lasts from one run to the next.
pub struct Interpreter {
    pub environment: Environment,
    pub globals: Vec<Value>,
    pub input: Input,
    pub records: Records,
    /// Whether `print` or `println` has been used in this run.
    pub has_printed: bool,
    pub budget: Budget,
    pub options: Options,
    /// While there is one, scripts are compiled for profiling.
    pub trace: Option<Trace>,
    pub debug: DebugState,
    pub on_stop: Option<FrontEnd>,

    /// Nodes refer to this code by its position, so that recursion makes no cycle of `Rc`s.
    pub(super) functions: Vec<Rc<Routine>>,
    pub(super) classes: Vec<Rc<ClassCode>>,
    pub(super) evals: EvalCache<Rc<Routine>>,
    pub(super) reason: Reason,
    /// How many maps, one inside another, are being made into instances.
    pub(super) construction_depth: Depth,
    pub(super) segments: Segments,
    pub(super) patterns: regex::Cache,
    /// Reused for building text.
    pub(super) scratch: String,
}
