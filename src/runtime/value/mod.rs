//! The values that scripts compute with.
//!
//! - This file defines the 16-byte [`Value`]. Start reading here.
//! - `list`, `map`, `array`, `instance` and `function` are its containers. `items`, `key_set`,
//!   `hash_index` and `key` are the storage behind the first two, and `member_cache` finds the
//!   members of an instance by name.
//! - `number` and `data_cell` view a value as a number, and `display` as text.
//! - `counting`, `release` and `cycles` manage memory, and `limits` bounds it.
//! - `sequence` is the lazy iterator that chains of methods pass along.
//! - `runtime` is the trait through which this code calls back into the evaluator.

mod array;
mod columns;
mod counting;
mod cycles;
mod data_cell;
pub mod display;
mod error;
mod function;
mod hash_index;
mod instance;
mod items;
mod key;
mod key_set;
pub mod limits;
mod list;
mod map;
mod member_cache;
mod number;
pub mod prefetch;
mod regex_state;
mod release;
mod runtime;
mod sequence;

use std::mem::ManuallyDrop;
use std::rc::Rc;
use std::sync::Arc;

pub use self::array::Array;
pub use self::columns::{Columns, RecordUses};
pub use self::cycles::collect_cycles;
pub use self::data_cell::{Content, DataCell, is_formatted_number, plain_whole};
pub(crate) use self::error::fail;
pub use self::error::{Error, Fault, Result};
pub use self::function::{Code, Function, SharedCell};
pub use self::instance::{Fields, Instance};
pub use self::key::is_same_key;
pub use self::list::List;
pub use self::map::{ConstantKey, Map};
pub use self::member_cache::{MemberCache, MemberKind, NamedKey};
pub use self::number::{Number, Overflow};
pub use self::regex_state::RegexState;
pub use self::runtime::{Callback, RecordLoop, Runtime};
pub use self::sequence::{Ints, Outcome, Sequence};
use crate::java::number::Decimal;
use crate::java::text::Str;
use crate::java::time::Temporal;
use crate::language::ir::Literal;
use crate::language::types::{ClassName, Type};

/// Any Jactl value. Look inside it with [`Value::view`] or an `as_…` method.
pub struct Value(
    /// `ManuallyDrop`, because `counting.rs` has a faster `Drop` than the derived one.
    ManuallyDrop<Repr>,
);

const _: () = assert!(size_of::<Value>() == 16);

/// Every payload is one 64-bit integer or thin pointer, even where less would do, because rustc
/// then passes a value in two registers. With `Int(i32)` and `Double(f64)` it goes through memory.
/// Null has one too, always zero, so that all the plain kinds are copied by the same code.
enum Repr {
    Null(i64),
    /// The sentinel for an argument that the caller omitted, until its default replaces it.
    Absent(i64),
    Boolean(i64),
    Byte(i64),
    Int(i64),
    Long(i64),
    /// A long that came from data. `data_cell.rs` explains how it differs.
    DataLong(i64),
    Double(u64),
    Decimal(Rc<Decimal>),
    String(Str),
    Temporal(Rc<Temporal>),
    RegexState(RegexState),
    List(List),
    Map(Map),
    Array(Array),
    Instance(Instance),
    Function(Function),
    Cell(SharedCell),
}

/// A borrowed view of a value, for pattern matching. Creating one may cost a jump table, so hot
/// code uses the `as_…` methods instead.
#[derive(Clone, Copy)]
pub enum View<'a> {
    Null,
    Boolean(bool),
    Byte(u8),
    Int(i32),
    Long(i64),
    Double(f64),
    Decimal(&'a Decimal),
    String(&'a Str),
    Temporal(&'a Temporal),
    List(&'a List),
    Map(&'a Map),
    Array(&'a Array),
    Instance(&'a Instance),
    Function(&'a Function),
}

impl Value {
    pub const NULL: Self = Self::new(Repr::Null(0));
    pub const ABSENT: Self = Self::new(Repr::Absent(0));

    #[inline(always)]
    const fn new(repr: Repr) -> Self {
        Self(ManuallyDrop::new(repr))
    }

    #[inline(always)]
    fn repr(&self) -> &Repr {
        &self.0
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        match self.repr() {
            // The last three are internal to the evaluator, and a script never sees them.
            Repr::Null(_) | Repr::Absent(_) | Repr::RegexState(_) | Repr::Cell(_) => View::Null,
            Repr::Boolean(bit) => View::Boolean(*bit != 0),
            Repr::Byte(number) => View::Byte(*number as u8),
            Repr::Int(number) => View::Int(*number as i32),
            Repr::Long(number) | Repr::DataLong(number) => View::Long(*number),
            Repr::Double(bits) => View::Double(f64::from_bits(*bits)),
            Repr::Decimal(number) => View::Decimal(number),
            Repr::String(text) => View::String(text),
            Repr::Temporal(temporal) => View::Temporal(temporal),
            Repr::List(list) => View::List(list),
            Repr::Map(map) => View::Map(map),
            Repr::Array(array) => View::Array(array),
            Repr::Instance(instance) => View::Instance(instance),
            Repr::Function(function) => View::Function(function),
        }
    }

    #[inline(always)]
    pub fn is_null(&self) -> bool {
        matches!(*self.repr(), Repr::Null(_) | Repr::Absent(_))
    }

    #[inline(always)]
    pub fn is_absent(&self) -> bool {
        matches!(*self.repr(), Repr::Absent(_))
    }

    /// Whether the value can hold other values.
    #[inline(always)]
    fn is_container(&self) -> bool {
        use Repr::*;
        matches!(*self.repr(), List(_) | Map(_) | Array(_) | Instance(_) | Function(_) | Cell(_))
    }

    #[inline(always)]
    pub fn as_boolean(&self) -> Option<bool> {
        if let Repr::Boolean(bit) = *self.repr() { Some(bit != 0) } else { None }
    }

    #[inline(always)]
    pub fn as_byte(&self) -> Option<u8> {
        if let Repr::Byte(number) = *self.repr() { Some(number as u8) } else { None }
    }

    #[inline(always)]
    pub fn as_int(&self) -> Option<i32> {
        if let Repr::Int(number) = *self.repr() { Some(number as i32) } else { None }
    }

    #[inline(always)]
    pub fn as_long(&self) -> Option<i64> {
        if let Repr::Long(number) = *self.repr() { Some(number) } else { None }
    }

    /// Returns the value of an int or a long.
    #[inline(always)]
    pub fn as_int_or_long(&self) -> Option<i64> {
        if let Repr::Int(number) | Repr::Long(number) = *self.repr() { Some(number) } else { None }
    }

    #[inline(always)]
    pub fn as_double(&self) -> Option<f64> {
        if let Repr::Double(bits) = *self.repr() { Some(f64::from_bits(bits)) } else { None }
    }

    /// Returns the raw bits of a primitive value, which identify it within its type, or 0 for any
    /// other.
    #[inline(always)]
    pub fn primitive_bits(&self) -> u64 {
        match *self.repr() {
            Repr::Boolean(bits)
            | Repr::Byte(bits)
            | Repr::Int(bits)
            | Repr::Long(bits)
            | Repr::DataLong(bits) => bits as u64,
            Repr::Double(bits) => bits,
            _ => 0,
        }
    }

    pub fn as_temporal(&self) -> Option<&Temporal> {
        if let Repr::Temporal(temporal) = self.repr() { Some(temporal) } else { None }
    }

    /// Takes the string out of the value, so that the caller can append to it in place.
    #[inline]
    pub fn into_string(self) -> Option<Str> {
        self.as_string().cloned()
    }

    /// Appends to the value if it is a string. The append is in place if nothing else refers to the
    /// string.
    #[inline]
    pub fn append_text(&mut self, tail: &str) {
        if let Repr::String(text) = &mut *self.0 {
            text.append(tail);
        }
    }

    /// Appends to the value like `append_text`. Returns `None`, having changed nothing, if it is no
    /// ordinary string or the result would exceed the size limit.
    #[inline(always)]
    pub fn try_append(&mut self, tail: &Str) -> Option<()> {
        let Repr::String(text) = &mut *self.0 else { return None };
        let (is_ascii, tail) = (tail.is_ascii(), tail.as_str());
        let size = text.origin().is_none().then(|| text.len() + tail.len())?;
        limits::check_size::<u8>(size).ok().map(|()| text.append_known(tail, is_ascii))
    }

    /// Whether the two values are the same heap object, or scalars of the same type and bits.
    #[inline(always)]
    pub fn is_identical(&self, other: &Self) -> bool {
        match (self.as_string(), other.as_string()) {
            _ if self.is_scalar() => {
                self.has_the_kind_of(other) && self.primitive_bits() == other.primitive_bits()
            }
            (Some(a), Some(b)) => a.is_same(b),
            _ => self.is_same_object(other),
        }
    }

    #[inline(always)]
    pub fn is_truthy(&self) -> bool {
        match *self.repr() {
            Repr::Boolean(bit) => bit != 0,
            Repr::Null(_) => false,
            _ => self.has_content(),
        }
    }

    #[inline(always)]
    pub fn into_truth(self) -> bool {
        self.is_truthy()
    }

    fn has_content(&self) -> bool {
        match self.view() {
            View::Null => false,
            View::Boolean(truth) => truth,
            View::Byte(number) => number != 0,
            View::Int(number) => number != 0,
            View::Long(number) => number != 0,
            View::Double(number) => number != 0.0,
            View::Decimal(number) => !number.is_zero(),
            View::String(text) => !text.is_empty(),
            View::List(list) => !list.is_empty(),
            View::Map(map) => !map.is_empty(),
            View::Array(array) => array.element_type().is_primitive() || !array.is_empty(),
            View::Temporal(_) | View::Instance(_) | View::Function(_) => true,
        }
    }

    /// Returns the run-time type of the value. The type of null is `Any`.
    pub fn ty(&self) -> Type {
        match self.view() {
            View::Null => Type::Any,
            View::Boolean(_) => Type::Boolean,
            View::Byte(_) => Type::Byte,
            View::Int(_) => Type::Int,
            View::Long(_) => Type::Long,
            View::Double(_) => Type::Double,
            View::Decimal(_) => Type::Decimal,
            View::String(_) => Type::String,
            View::Temporal(temporal) => Type::Temporal(temporal.kind()),
            View::List(_) => Type::List,
            View::Map(_) => Type::Map,
            View::Array(array) => Type::Array(Arc::clone(array.element_type())),
            View::Instance(instance) => instance.class().ty(),
            View::Function(_) => Type::Function,
        }
    }

    /// Implements `instanceof`. Null is an instance of nothing.
    #[inline]
    pub fn is_a(&self, ty: &Type) -> bool {
        match ty {
            Type::Any => !self.is_null(),
            Type::Boolean => self.as_boolean().is_some(),
            Type::Int => self.as_int().is_some(),
            Type::Long => matches!(self.repr(), Repr::Long(_) | Repr::DataLong(_)),
            Type::Double => self.as_double().is_some(),
            Type::Number => self.as_number().is_some(),
            Type::String => self.as_string().is_some(),
            Type::List => self.as_list().is_some(),
            Type::Map => self.as_map().is_some(),
            Type::Function => self.as_function().is_some(),
            Type::Instance(class) => self.is_instance_of(class),
            Type::Array(element) if self.is_array_of(element) => true,
            _ => !self.is_null() && self.ty().is_subtype_of(ty),
        }
    }

    #[inline(always)]
    pub fn is_instance_of(&self, class: &ClassName) -> bool {
        self.as_instance().is_some_and(|it| it.class().name.descends_from(class))
    }

    /// Whether the value is an array whose element type is exactly `element`.
    #[inline(always)]
    pub fn is_array_of(&self, element: &Type) -> bool {
        matches!(self.as_array(), Some(array) if array.is_of(element))
    }

    /// The value as a literal, if it is simple enough to be one.
    pub fn to_literal(&self) -> Option<Literal> {
        Some(match self.view() {
            View::Null => Literal::Null,
            View::Boolean(truth) => Literal::Boolean(truth),
            View::Byte(number) => Literal::Byte(number),
            View::Int(number) => Literal::Int(number),
            View::Long(number) => Literal::Long(number),
            View::Double(number) => Literal::Double(number),
            View::Decimal(number) => Literal::Decimal(Rc::new(number.clone())),
            View::String(text) => Literal::String(text.clone()),
            _ => return None,
        })
    }
}

impl Default for Value {
    #[inline(always)]
    fn default() -> Self {
        Self::NULL
    }
}

/// Implements `From<T> for Value` for each listed type.
macro_rules! into_value {
    ($($from:ty => |$it:ident| $repr:expr;)*) => {$(
        impl From<$from> for Value {
            #[inline(always)]
            fn from($it: $from) -> Self {
                Self::new($repr)
            }
        }
    )*};
}

into_value! {
    bool => |truth| Repr::Boolean(truth.into());
    u8 => |number| Repr::Byte(number.into());
    i32 => |number| Repr::Int(number.into());
    i64 => |number| Repr::Long(number);
    f64 => |number| Repr::Double(number.to_bits());
    Decimal => |number| Repr::Decimal(Rc::new(number));
    &str => |text| Repr::String(text.into());
    String => |text| Repr::String(text.into());
    Temporal => |temporal| Repr::Temporal(Rc::new(temporal));
    Vec<Value> => |items| Repr::List(items.into());
}

/// For each type that is a variant's whole payload, implements `From` and an accessor with the
/// given name.
macro_rules! held_by_value {
    ($($variant:ident($held:ty) => $accessor:ident;)*) => {$(
        into_value! { $held => |held| Repr::$variant(held); }

        impl Value {
            #[inline(always)]
            pub fn $accessor(&self) -> Option<&$held> {
                if let Repr::$variant(held) = self.repr() { Some(held) } else { None }
            }
        }
    )*};
}

held_by_value! {
    String(Str) => as_string;
    List(List) => as_list;
    Map(Map) => as_map;
    Array(Array) => as_array;
    Instance(Instance) => as_instance;
    Function(Function) => as_function;
    Cell(SharedCell) => as_cell;
    RegexState(RegexState) => as_regex_state;
}

impl From<&Literal> for Value {
    fn from(literal: &Literal) -> Self {
        match literal {
            Literal::Null => Self::NULL,
            Literal::Boolean(truth) => (*truth).into(),
            Literal::Byte(number) => (*number).into(),
            Literal::Int(number) => (*number).into(),
            Literal::Long(number) => (*number).into(),
            Literal::Double(number) => (*number).into(),
            Literal::Decimal(number) => Self::new(Repr::Decimal(Rc::clone(number))),
            Literal::String(text) => text.clone().into(),
        }
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline]
    fn from(option: Option<T>) -> Self {
        option.map_or(Self::NULL, Into::into)
    }
}
