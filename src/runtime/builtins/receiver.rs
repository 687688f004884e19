//! The kinds of value that a built-in can be called on.

use crate::java::time::TemporalKind;
use crate::language::types::Type;
use crate::runtime::value::{Value, View};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// No receiver: the built-in is a global function.
    Global,
    /// The name of a date type, as in `LocalDate.now()`.
    Static(TemporalKind),
    Temporal(TemporalKind),
    List,
    Map,
    Array,
    String,
    /// A List, an array or a String.
    Indexed,
    Byte,
    /// An int or a byte.
    Int,
    /// A long, an int or a byte.
    Whole,
    Number,
    /// Anything that `for` can loop over.
    Iterable,
    Function,
    Any,
}

impl Receiver {
    /// Whether values of type `ty` have the methods declared for this receiver.
    pub fn accepts_type(self, ty: &Type) -> bool {
        match (self, ty) {
            (Self::Any, _)
            | (Self::List | Self::Indexed | Self::Iterable, Type::List)
            | (Self::Map | Self::Iterable, Type::Map)
            | (Self::Array | Self::Indexed | Self::Iterable, Type::Array(_))
            | (Self::String | Self::Indexed | Self::Iterable, Type::String)
            | (Self::Iterable, Type::Iterator)
            | (Self::Function, Type::Function)
            | (Self::Byte | Self::Int | Self::Whole, Type::Byte)
            | (Self::Int | Self::Whole, Type::Int)
            | (Self::Whole, Type::Long) => true,
            (Self::Number | Self::Iterable, _) => ty.is_numeric(),
            (Self::Temporal(kind), Type::Temporal(other)) => kind == *other,
            _ => false,
        }
    }

    #[inline]
    pub fn accepts(self, value: &Value) -> bool {
        match value.view() {
            View::Null => false,
            View::List(_) => self.accepts_type(&Type::List),
            View::Map(_) => self.accepts_type(&Type::Map),
            View::String(_) => self.accepts_type(&Type::String),
            View::Int(_) => self.accepts_type(&Type::Int),
            View::Array(_) => {
                matches!(self, Self::Array | Self::Indexed | Self::Iterable | Self::Any)
            }
            View::Instance(_) => self == Self::Any,
            _ => self.accepts_type(&value.ty()),
        }
    }
}
