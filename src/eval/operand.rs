//! Operands: the children of nodes.

use super::frame::Storage;
use super::machine::{Flow, Frame, Node};
use crate::runtime::value::{Outcome, Value};

/// A child of a node. A variable or a constant is stored inline instead of as a node, which saves a
/// virtual call.
///
/// The five kinds are split between this enum and `NonLocal`, because a `match` on more than three
/// variants compiles to a jump table, which costs nearly as much as the virtual call.
#[repr(u8)]
pub enum Operand {
    Node(Box<dyn Node>),
    Slot(usize),
    NonLocal(NonLocal),
}

/// A value that needs no evaluation and is not in the frame's own slots.
#[repr(u8)]
pub enum NonLocal {
    Constant(Value),
    Global(usize),
    Captured(usize),
}

impl NonLocal {
    #[inline(always)]
    pub fn get<'a>(&'a self, frame: &'a Frame) -> &'a Value {
        match self {
            Self::Constant(value) => value,
            Self::Global(index) => &frame.interpreter.globals[*index],
            Self::Captured(index) => &frame.captures[*index],
        }
    }
}

impl Operand {
    pub const NULL: Self = Self::NonLocal(NonLocal::Constant(Value::NULL));

    pub fn of(node: impl Node + 'static) -> Self {
        Self::Node(Box::new(node))
    }

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::NonLocal(NonLocal::Constant(value.into()))
    }

    pub fn boxed(self) -> Box<dyn Node> {
        match self {
            Self::Node(node) => node,
            Self::Slot(slot) => Box::new(ReadSlot(slot)),
            Self::NonLocal(NonLocal::Constant(value)) => Box::new(value),
            Self::NonLocal(NonLocal::Global(index)) => Box::new(ReadGlobal(index)),
            simple => Box::new(simple),
        }
    }

    #[inline]
    pub fn eval_all(operands: &[Self], frame: &mut Frame) -> Flow<Vec<Value>> {
        let mut values = Vec::with_capacity(operands.len());
        for operand in operands {
            values.push(operand.eval(frame)?);
        }
        Ok(values)
    }

    /// Evaluates an operand that has no side effects ahead of its turn. An error is discarded, since
    /// one in an earlier operand would have to be reported first.
    #[inline(always)]
    pub fn try_eval(&self, frame: &mut Frame) -> Option<Value> {
        self.eval(frame).map_err(|unwind| frame.catch(unwind)).ok()
    }

    /// Borrows the value if it needs no evaluation, and otherwise returns the node that computes
    /// it.
    #[inline(always)]
    fn peek<'a: 'f, 'f>(&'a self, frame: &'f Frame) -> Result<&'f Value, &'a dyn Node> {
        match self {
            Self::Node(node) => Err(&**node),
            Self::Slot(slot) => Ok(&frame.slots[*slot]),
            Self::NonLocal(non_local) => Ok(non_local.get(frame)),
        }
    }

    /// Passes the value to a closure by reference, so that a variable is not cloned.
    #[inline(always)]
    pub fn inspect<T>(&self, frame: &mut Frame, look: impl FnOnce(&Value) -> T) -> Flow<T> {
        match self.peek(frame) {
            Ok(value) => Ok(look(value)),
            Err(node) => Ok(look(&node.eval(frame)?)),
        }
    }
}

impl Default for Operand {
    fn default() -> Self {
        Self::NULL
    }
}

impl Node for Operand {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        match self.peek(frame) {
            Ok(value) => Ok(value.clone()),
            Err(node) => node.eval(frame),
        }
    }

    #[inline(always)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        if let Self::Node(node) = self { node.exec(frame) } else { Ok(()) }
    }

    #[inline(always)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        match self.peek(frame) {
            Ok(value) => Ok(value.is_truthy()),
            Err(node) => node.test(frame),
        }
    }

    #[inline(always)]
    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        match self.peek(frame) {
            Ok(value) => Ok(Outcome::Value(value.clone())),
            Err(node) => node.lazy(frame),
        }
    }
}

struct ReadSlot(usize);

impl Node for ReadSlot {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(frame.slots[self.0].clone())
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        Ok(frame.slots[self.0].is_truthy())
    }
}

pub struct ReadGlobal(pub usize);

impl Node for ReadGlobal {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(frame.interpreter.globals[self.0].clone())
    }
}

impl Node for Value {
    fn eval(&self, _: &mut Frame) -> Flow<Value> {
        Ok(self.clone())
    }

    fn test(&self, _: &mut Frame) -> Flow<bool> {
        Ok(self.is_truthy())
    }
}

impl From<Storage> for Operand {
    fn from(storage: Storage) -> Self {
        match storage {
            Storage::Slot(slot) => Self::Slot(slot),
            Storage::Global(index) => Self::NonLocal(NonLocal::Global(index)),
            Storage::Captured(index) => Self::NonLocal(NonLocal::Captured(index)),
            Storage::SlotCell(_) | Storage::LazyCell(_) | Storage::CapturedCell(_) => {
                Self::of(storage)
            }
        }
    }
}

impl Node for Storage {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(frame.read(*self))
    }
}
