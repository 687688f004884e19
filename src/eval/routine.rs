//! The code of functions, in each of the forms that a function value can have.

use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;

use super::node::Node;
use crate::java::text::Str;
use crate::language::source::Source;
use crate::language::types::{Params, Signature};
use crate::runtime::builtins::Builtin;
use crate::runtime::value::{Code, Function, Result, Value};

/// A script's function, method or closure, lowered.
pub struct Routine {
    pub(super) name: Str,
    pub(super) source: Arc<Source>,
    pub(super) signature: Rc<Signature>,
    pub(super) body: Box<dyn Node>,
    pub(super) frame_size: u32,
    /// Whether the slot after the parameters is for the function itself, which it calls.
    pub(super) needs_itself: bool,
    pub(super) shape: Shape,
}

/// What the signature says about calls, worked out once.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub minimum: usize,
    pub arity: usize,
    pub spreads_a_list: bool,
    pub is_untyped: bool,
    /// One or two, if a built-in can hand it an item, or the halves of a pair, just as they are.
    pub callback_arity: Option<usize>,
}

impl Shape {
    pub fn of(signature: &Signature) -> Self {
        let params = Params(&signature.params);
        let (arity, spreads_a_list) = (signature.params.len(), params.spreads_a_list());
        let is_untyped = signature.params.iter().all(|param| param.ty.is_any());
        let suits_built_ins = is_untyped && arity == 1 + usize::from(spreads_a_list);
        let callback_arity = suits_built_ins.then_some(arity);
        Self { minimum: params.minimum(), arity, spreads_a_list, is_untyped, callback_arity }
    }

    /// Whether so many positional arguments go to the parameters one for one.
    #[inline(always)]
    pub fn takes_in_order(self, count: usize) -> bool {
        (self.minimum..=self.arity).contains(&count) && !(count == 1 && self.spreads_a_list)
    }
}

/// A named function that captures nothing, and so exists only once.
pub(super) struct StaticFunction {
    pub routine: Rc<Routine>,
    pub value: Function,
}

type HostCode = Box<dyn Fn(&[Value]) -> Result<Value>>;

pub(super) enum Callable {
    Script(Rc<Routine>),
    /// Its one capture is the receiver.
    Method(Rc<Routine>),
    /// A closure that runs in the frame where it is written, with its parameters from this slot
    /// on. It is only ever given to a built-in that calls it from that frame and keeps nothing.
    InFrame(Routine, usize),
    /// Its one capture, if it is a method, is the receiver.
    Builtin(&'static Builtin),
    Host(String, HostCode),
}

impl Callable {
    pub fn into_function(self, captures: impl Into<Box<[Value]>>) -> Function {
        Function::new(Rc::new(self), captures.into())
    }

    #[inline(always)]
    pub fn of(function: &Function) -> &Self {
        let code: &dyn Any = function.code();
        code.downcast_ref().expect("nothing else implements `Code`")
    }
}

impl Code for Callable {
    fn name(&self) -> &str {
        match self {
            Self::Script(routine) | Self::Method(routine) => &routine.name,
            Self::InFrame(routine, _) => &routine.name,
            Self::Builtin(builtin) => builtin.name,
            Self::Host(name, _) => name,
        }
    }
}

/// A function of the program that embeds the engine, as a value.
pub fn host_function(name: &str, code: impl Fn(&[Value]) -> Result<Value> + 'static) -> Value {
    Callable::Host(name.to_owned(), Box::new(code)).into_function([]).into()
}
