//! The evaluator's core types. They share a file because they refer to each other.
//!
//! A function's code is a [`Routine`], whose body is a tree of [`Node`]s. Each call has a
//! [`Frame`], which holds its variables and a reference to the [`Interpreter`].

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
use crate::language::ir::{Class, DeclarationId, LoopId, SharedVec};
use crate::language::source::Source;
use crate::language::types::Signature;
use crate::runtime::budget::Budget;
use crate::runtime::input::Input;
use crate::runtime::records::Records;
use crate::runtime::value::limits::Depth;
use crate::runtime::value::{Error, Fields, Outcome, Value};

/// An expression or statement that is ready to run.
///
/// Only `eval` is required. The other methods say how the value will be used, and a node overrides
/// them where that saves work: `if (a < b)` need not create a boolean value.
pub trait Node {
    fn eval(&self, frame: &mut Frame) -> Flow<Value>;

    /// Runs the node only for its side effects.
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.eval(frame).map(drop)
    }

    /// Whether the node's value is true.
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.eval(frame).map(Value::into_truth)
    }

    /// Evaluates the node for the next method of a chain, or for a `for` loop. The result of
    /// `list.map{ … }` stays lazy here, whereas `eval` collects it into a list.
    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        self.eval(frame).map(Outcome::Value)
    }
}

/// The result of a node, or `Unwind` if control leaves it early.
pub type Flow<T> = Result<T, Unwind>;

/// Signals that control is leaving a node early. The [`Reason`] is stored in the interpreter, so
/// that this type is zero-sized and a `Flow<Value>` fits in two registers.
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
    pub(super) declaration: DeclarationId,
    pub(super) source: Arc<Source>,
    pub(super) signature: Rc<Signature>,
    pub(super) body: Box<dyn Node>,
    /// How many slots a call needs. The parameters come first, after `this` in a method.
    pub(super) frame_size: u32,
    /// How many of the leading slots may hold references, and so must be cleared after a call.
    pub(super) slots_to_clear: u32,
    /// The number of parameters, if they are all untyped.
    pub(super) untyped_arity: Option<usize>,
    /// Whether the function refers to its own name. If so, each call passes it its own function
    /// value in the slot after the parameters.
    pub(super) needs_itself: bool,
    /// The table of the routine's variables and where they are stored. It is present only if error
    /// messages show values or a debugger is attached.
    pub(super) scopes: Option<Rc<Scopes>>,
}

/// One call of a routine.
///
/// Its variables are numbered slots in a window on the value stack. A callee's frame is the next
/// window, so a call allocates nothing.
pub struct Frame<'a> {
    pub interpreter: &'a mut Interpreter,
    /// The value stack from this call's first slot on: its own `size` slots, and then the unused
    /// ones that its callees' frames will take.
    pub(super) slots: &'a mut [Value],
    /// The variables that the closure captured when it was created.
    pub(super) captures: &'a [Value],
    /// How many of `slots` belong to this call.
    pub(super) size: u32,
    /// The call depth.
    pub(super) depth: u32,
}

/// The code of a class. Members are found by position, and inherited ones are included.
pub struct ClassCode {
    pub layout: Rc<Class>,
    pub methods: SharedVec<Rc<Routine>>,
    /// The zero or null that each field of a new instance starts with. It is built on first use,
    /// since most classes in a deep hierarchy are never instantiated.
    pub blank: OnceCell<Fields>,
    /// For each field that has a default, its position and the routine that computes the default,
    /// in field order.
    pub initialisers: SharedVec<(usize, Rc<Routine>)>,
}

/// The debugger's user interface. It is called when a script stops, and an error ends the script.
pub type FrontEnd = Box<dyn FnMut(&mut Interpreter, Stop) -> Result<Resume, Error>>;

/// The state that persists between runs.
pub struct Interpreter {
    pub environment: Environment,
    pub globals: Vec<Value>,
    pub input: Input,
    pub records: Records,
    /// Whether `print` or `println` has been used in this run.
    pub has_printed: bool,
    pub budget: Budget,
    pub options: Options,
    /// The profiler's record of source lines. If it is present, scripts are compiled for profiling.
    pub trace: Option<Trace>,
    pub debug: DebugState,
    pub on_stop: Option<FrontEnd>,

    /// The code of the functions that capture nothing. Call nodes refer to it by index instead of
    /// by `Rc`, so that a recursive function is not a reference cycle.
    pub(super) functions: Vec<Rc<Routine>>,
    pub(super) classes: Vec<Rc<ClassCode>>,
    pub(super) evals: EvalCache<Rc<Routine>>,
    pub(super) reason: Reason,
    /// The nesting depth of the current conversion from maps to instances.
    pub(super) construction_depth: Depth,
    pub(super) segments: Segments,
    pub(super) patterns: regex::Cache,
    /// A buffer that is reused for building strings.
    pub(super) scratch: String,
}
