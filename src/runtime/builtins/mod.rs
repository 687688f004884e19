//! The table of built-in functions and methods.
//!
//! Each is declared once, as a row beside its code. Dispatch, the static checks, "did you mean",
//! completion and the reference page all read the same rows.

mod advice;
mod call;
mod collection;
#[cfg(feature = "cli")]
pub mod docs;
mod global;
mod lazy;
mod number;
mod object;
mod reduce;
mod sort;
mod string;
#[cfg(test)]
mod tests;
mod time;

pub use self::advice::{function_hint, method_hint, name_hint};
pub use self::call::Call;
use crate::java::time::TemporalKind;
use crate::language::ir::BuiltinId;
use crate::language::types::{Param, Type};
use crate::runtime::value::{Result, Runtime, Sequence, Value, View};

/// Where rows share a name, the first that accepts the receiver wins, so the specific come first.
static TABLES: &[&[Builtin]] = &[
    global::ROWS,
    collection::ROWS,
    string::ROWS,
    number::ROWS,
    lazy::ROWS,
    reduce::ROWS,
    sort::ROWS,
    object::ROWS,
];

#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only :doc reads the documentation"))]
pub struct Builtin {
    pub on: Receiver,
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    pub params: &'static [Param],
    /// `Number` stands for the receiver's own numeric type.
    pub returns: Type,
    /// One sentence.
    pub doc: &'static str,
    pub example: Example,
    pub body: Body,
}

/// A script, and what `println` shows for its value.
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "only :doc shows it"))]
pub struct Example {
    pub code: &'static str,
    pub shows: &'static str,
}

/// The code of a built-in, in one of the four roles that it can have in a chain of calls.
#[derive(Clone, Copy)]
pub enum Body {
    /// From a value to a value.
    Value(ValueBody),
    /// Starts a lazy chain.
    Source(fn(&mut dyn Runtime, Call) -> Result<Sequence>),
    /// Continues one, from the receiver's items.
    Stage(fn(Sequence, Call) -> Result<Sequence>),
    /// Ends one.
    Sink(fn(&mut dyn Runtime, Sequence, Call) -> Result<Value>),
}

pub type ValueBody = fn(&mut dyn Runtime, Call) -> Result<Value>;

/// What a built-in is called on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    /// Nothing: it is a global function.
    Global,
    /// The name of a date type, as in `LocalDate.now()`.
    Static(TemporalKind),
    Temporal(TemporalKind),
    List,
    Map,
    Array,
    String,
    Byte,
    /// An int or a byte.
    Int,
    /// A long, an int or a byte.
    Whole,
    Number,
    /// Whatever `for` can loop over.
    Iterable,
    Any,
}

impl Receiver {
    /// Whether the method is one that values of this type have.
    pub fn accepts_type(self, ty: &Type) -> bool {
        match (self, ty) {
            (Self::Any, _)
            | (Self::List | Self::Iterable, Type::List)
            | (Self::Map | Self::Iterable, Type::Map)
            | (Self::Array | Self::Iterable, Type::Array(_))
            | (Self::String | Self::Iterable, Type::String)
            | (Self::Iterable, Type::Iterator)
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
            View::Array(_) => matches!(self, Self::Array | Self::Iterable | Self::Any),
            View::Instance(_) => self == Self::Any,
            _ => self.accepts_type(&value.ty()),
        }
    }
}

impl Builtin {
    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.aliases.iter().copied())
    }

    fn is_named(&self, name: &str) -> bool {
        self.name == name || self.aliases.contains(&name)
    }
}

pub fn all() -> impl Iterator<Item = &'static Builtin> {
    TABLES.iter().chain(time::TABLES).flat_map(|table| *table)
}

pub fn get(id: BuiltinId) -> &'static Builtin {
    all().nth(id.0).expect("an id comes only from `function`")
}

/// A global function, or a static method of a date type.
pub fn function(on: Receiver, name: &str) -> Option<BuiltinId> {
    all().position(|builtin| builtin.on == on && builtin.is_named(name)).map(BuiltinId)
}

/// The methods of this name, on whatever receivers, in the order in which to try them.
pub fn methods_named(name: &str) -> impl Iterator<Item = &'static Builtin> {
    all().filter(move |builtin| {
        builtin.is_named(name) && !matches!(builtin.on, Receiver::Global | Receiver::Static(_))
    })
}

pub fn methods_of(ty: &Type) -> impl Iterator<Item = &'static Builtin> {
    all().filter(move |builtin| builtin.on.accepts_type(ty))
}

/// The static methods of a date type.
pub fn statics_of(ty: &Type) -> impl Iterator<Item = &'static Builtin> {
    all().filter(
        move |builtin| matches!(ty, Type::Temporal(kind) if builtin.on == Receiver::Static(*kind)),
    )
}

pub fn method(ty: &Type, name: &str) -> Option<&'static Builtin> {
    methods_named(name).find(|builtin| builtin.on.accepts_type(ty))
}
