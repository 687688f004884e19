//! What every node of the walked tree can do.

use super::frame::{Flow, Frame, Storage};
use crate::runtime::value::{Outcome, Value};

/// Only `eval` is required. A node overrides the others where it can do their job with less.
pub trait Node {
    fn eval(&self, frame: &mut Frame) -> Flow<Value>;

    /// Runs the node for its effects alone.
    #[inline]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.eval(frame).map(Value::discard)
    }

    /// Whether the node's value is true.
    #[inline]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.eval(frame).map(Value::into_truth)
    }

    /// The value of a node whose static type is `int`.
    #[inline]
    fn int(&self, frame: &mut Frame) -> Flow<i32> {
        self.eval(frame).map(|value| value.consume(Value::as_int).unwrap_or_default())
    }

    /// The value of a node whose static type is `double`.
    #[inline]
    fn double(&self, frame: &mut Frame) -> Flow<f64> {
        self.eval(frame).map(|value| value.consume(Value::as_double).unwrap_or_default())
    }

    /// The value, left lazy if it is, for the next method of a chain or for a `for` loop.
    #[inline]
    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        self.eval(frame).map(Outcome::Value)
    }

    /// The value, if it is an int that can be had with no call and no effect. A node that is
    /// generic over its operands tries this first, on a path so short that it saves no registers.
    #[inline(always)]
    fn ready_int(&self, _: &Frame) -> Option<i32> {
        None
    }
}

/// A child of a node. The simplest kinds are held in place, which saves a call to reach them.
///
/// There are two levels of three kinds each, with tags of their own, because a choice among more
/// compiles to a jump through a table, which costs nearly as much as the call would.
#[repr(u8)]
pub enum Operand {
    Node(Box<dyn Node>),
    Slot(usize),
    Outside(Outside),
}

/// A value that lies ready, but not in the frame's own slots.
#[repr(u8)]
pub enum Outside {
    Constant(Value),
    Global(usize),
    Captured(usize),
}

impl Operand {
    pub fn of(node: impl Node + 'static) -> Self {
        Self::Node(Box::new(node))
    }

    pub fn constant(value: impl Into<Value>) -> Self {
        Self::Outside(Outside::Constant(value.into()))
    }

    pub fn as_constant(&self) -> Option<&Value> {
        if let Self::Outside(Outside::Constant(value)) = self { Some(value) } else { None }
    }

    pub fn boxed(self) -> Box<dyn Node> {
        match self {
            Self::Node(node) => node,
            simple => Box::new(simple),
        }
    }

    /// The value where it lies, or else the node that computes it.
    #[inline(always)]
    pub fn peek<'a, 'f>(&'a self, frame: &'f Frame) -> Result<&'f Value, &'a dyn Node>
    where
        'a: 'f,
    {
        match self {
            Self::Node(node) => Err(&**node),
            Self::Slot(slot) => Ok(frame.slot(*slot)),
            Self::Outside(Outside::Constant(value)) => Ok(value),
            Self::Outside(Outside::Global(index)) => Ok(&frame.interpreter.globals[*index]),
            Self::Outside(Outside::Captured(index)) => Ok(frame.capture(*index)),
        }
    }

    /// Looks at the value, without counting a reference to one that lies in a variable.
    #[inline(always)]
    pub fn inspect<T>(&self, frame: &mut Frame, look: impl FnOnce(&Value) -> T) -> Flow<T> {
        match self.peek(frame) {
            Ok(value) => Ok(look(value)),
            Err(node) => Ok(node.eval(frame)?.consume(look)),
        }
    }
}

impl From<Storage> for Operand {
    fn from(storage: Storage) -> Self {
        match storage {
            Storage::Slot(slot) => Self::Slot(slot),
            Storage::Global(index) => Self::Outside(Outside::Global(index)),
            Storage::Captured(index) => Self::Outside(Outside::Captured(index)),
            Storage::SlotCell(_) | Storage::CapturedCell(_) => Self::of(storage),
        }
    }
}

/// Implements each way of evaluating an operand: on the value in place, or by asking its node.
macro_rules! in_place_or_by_node {
    ($($method:ident -> $result:ty: |$value:ident| $in_place:expr;)*) => {$(
        #[inline(always)]
        fn $method(&self, frame: &mut Frame) -> Flow<$result> {
            match self.peek(frame) {
                Ok($value) => Ok($in_place),
                Err(node) => node.$method(frame),
            }
        }
    )*};
}

impl Node for Operand {
    in_place_or_by_node! {
        eval -> Value: |value| value.clone();
        exec -> (): |_value| ();
        test -> bool: |value| value.is_truthy();
        int -> i32: |value| value.as_int().unwrap_or_default();
        double -> f64: |value| value.as_double().unwrap_or_default();
        lazy -> Outcome: |value| Outcome::Value(value.clone());
    }
}

impl Node for Storage {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(frame.read(*self))
    }
}

/// A local variable, as a type of its own for nodes that are generic over their operands.
#[derive(Clone, Copy)]
pub struct Slot(pub usize);

impl Node for Slot {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(frame.slot(self.0).clone())
    }

    #[inline(always)]
    fn int(&self, frame: &mut Frame) -> Flow<i32> {
        Ok(frame.slot(self.0).as_int().unwrap_or_default())
    }

    #[inline(always)]
    fn double(&self, frame: &mut Frame) -> Flow<f64> {
        Ok(frame.slot(self.0).as_double().unwrap_or_default())
    }

    #[inline(always)]
    fn ready_int(&self, frame: &Frame) -> Option<i32> {
        frame.slot(self.0).as_int()
    }
}

/// A variable in the interpreter's table, likewise.
#[derive(Clone, Copy)]
pub struct Global(pub usize);

/// An int constant, likewise.
impl Node for i32 {
    #[inline(always)]
    fn eval(&self, _: &mut Frame) -> Flow<Value> {
        Ok((*self).into())
    }

    #[inline(always)]
    fn ready_int(&self, _: &Frame) -> Option<i32> {
        Some(*self)
    }
}

/// `local + 1` or `local - 1`, likewise.
pub struct SlotOffset {
    pub slot: Slot,
    pub offset: i32,
    pub plain: Box<dyn Node>,
}

impl Node for SlotOffset {
    #[inline(always)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.ready_int(frame).map_or_else(|| self.plain.eval(frame), |number| Ok(number.into()))
    }

    #[inline(always)]
    fn ready_int(&self, frame: &Frame) -> Option<i32> {
        Some(self.slot.ready_int(frame)?.wrapping_add(self.offset))
    }
}
