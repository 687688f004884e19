//! Static types, and the typing rules shared by the resolver and the runtime.
//!
//! Start with [`Type`]. `operators.rs` gives the result types of operators, `conversion.rs` says
//! which casts are possible, and `signature.rs` matches arguments to parameters.

mod conversion;
mod operators;
mod signature;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use self::conversion::Conversion;
pub use self::operators::{Numeric, binary_result, relation_is_defined, unary_is_defined};
pub use self::signature::{ArgumentError, Param, Params, Presence, Signature};
use crate::java::time::{TemporalFamily, TemporalKind};

/// The static type of a variable or expression.
///
/// An expression of a primitive type always evaluates to exactly that type. An expression of any
/// other type may also be null.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// `def` or `Object`: dynamically typed.
    Any,
    Boolean,
    Byte,
    Int,
    Long,
    Double,
    Decimal,
    /// Any of the five numeric types. It occurs only in the signatures of built-ins.
    Number,
    String,
    List,
    /// The lazy result of `map`, `filter` and similar methods. It is collected into a list when
    /// stored.
    Iterator,
    Map,
    Function,
    Temporal(TemporalKind),
    TemporalFamily(TemporalFamily),
    Array(Arc<Type>),
    Instance(Arc<ClassName>),
}

impl Type {
    pub fn array_of(element: Self) -> Self {
        Self::Array(Arc::new(element))
    }

    pub fn is_any(&self) -> bool {
        *self == Self::Any
    }

    /// Whether this is a primitive type, whose values are never null.
    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Boolean | Self::Byte | Self::Int | Self::Long | Self::Double)
    }

    pub fn is_numeric(&self) -> bool {
        self.numeric().is_some() || *self == Self::Number
    }

    pub fn numeric(&self) -> Option<Numeric> {
        match self {
            Self::Byte => Some(Numeric::Byte),
            Self::Int => Some(Numeric::Int),
            Self::Long => Some(Numeric::Long),
            Self::Double => Some(Numeric::Double),
            Self::Decimal => Some(Numeric::Decimal),
            _ => None,
        }
    }

    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::Array(element) => Some(element),
            _ => None,
        }
    }

    pub fn class(&self) -> Option<&Arc<ClassName>> {
        match self {
            Self::Instance(class) => Some(class),
            _ => None,
        }
    }

    /// The type of an expression that yields this type or null. A primitive widens to `Any`.
    pub fn or_null(&self) -> Self {
        if self.is_primitive() { Self::Any } else { self.clone() }
    }

    /// The type after being stored in a variable: an iterator becomes a list, and others are
    /// unchanged.
    pub fn stored(&self) -> Self {
        if *self == Self::Iterator { Self::List } else { self.clone() }
    }

    /// Whether every value of this type is also a value of `other`, without any conversion.
    pub fn is_subtype_of(&self, other: &Self) -> bool {
        match (self, other) {
            (_, Self::Any) | (Self::Iterator, Self::List) => true,
            (_, Self::Number) => self.is_primitive() && self.is_numeric(),
            (Self::Temporal(kind), Self::TemporalFamily(family)) => kind.is_in(*family),
            (Self::Instance(class), Self::Instance(ancestor)) => class.descends_from(ancestor),
            (Self::Array(element), Self::Array(other)) if !element.is_primitive() => {
                element.is_subtype_of(other)
            }
            _ => self == other,
        }
    }

    /// The narrowest common type of two types, used for the branches of a `switch`: the wider of
    /// two numeric types, the nearest common superclass, or else `Any`.
    pub fn common(&self, other: &Self) -> Self {
        if let (Some(left), Some(right)) = (self.numeric(), other.numeric()) {
            return left.max(right).into();
        }
        match (self, other) {
            _ if self == other => self.stored(),
            (Self::Instance(left), Self::Instance(right)) => left
                .lineage()
                .find(|ancestor| right.descends_from(ancestor))
                .map_or(Self::Any, |ancestor| Self::Instance(Arc::clone(ancestor))),
            _ => Self::Any,
        }
    }

    /// The fully qualified name, as returned by `className()`.
    pub fn full_name(&self) -> String {
        match self {
            Self::Instance(class) => class.full_name.clone(),
            Self::Array(element) => element.full_name() + "[]",
            _ => self.to_string(),
        }
    }

    /// The type's name after "a" or "an", for messages.
    pub fn with_article(&self) -> String {
        let name = self.to_string();
        let is_vowel = name.starts_with(|first| "AEIOUaeiou".contains(first));
        format!("{} {name}", if is_vowel { "an" } else { "a" })
    }
}

impl fmt::Display for Type {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Any => "Object",
            Self::Boolean => "boolean",
            Self::Byte => "byte",
            Self::Int => "int",
            Self::Long => "long",
            Self::Double => "double",
            Self::Decimal => "Decimal",
            Self::Number => "Number",
            Self::String => "String",
            Self::List => "List",
            Self::Iterator => "Iterator",
            Self::Map => "Map",
            Self::Function => "Function",
            Self::Temporal(kind) => kind.name(),
            Self::TemporalFamily(family) => family.name(),
            Self::Array(element) => return write!(formatter, "{element}[]"),
            Self::Instance(class) => &class.name,
        })
    }
}

/// The index of a class among all the classes that an engine has compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(pub usize);

/// A class's identity, names and parent. This is all that type checking needs, so a [`Type`] does
/// not depend on the class's members.
#[derive(Debug)]
pub struct ClassName {
    pub id: ClassId,
    /// The name qualified by its package and outer classes, such as `shop.Order.Line`.
    pub name: String,
    /// The name that `className()` returns. For a class declared in a script, the script counts as
    /// an outer class.
    pub full_name: String,
    /// The superclass. It is set after construction, because other code may refer to this class
    /// before its `extends` clause is resolved.
    pub parent: OnceLock<Arc<ClassName>>,
}

impl ClassName {
    /// Iterates over this class and then its superclasses, nearest first.
    pub fn lineage(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |class| class.parent.get())
    }

    #[inline]
    pub fn descends_from(self: &Arc<Self>, ancestor: &Self) -> bool {
        self.lineage().any(|class| class.id == ancestor.id)
    }
}

/// Drops the chain of superclasses in a loop, so that a deep hierarchy cannot overflow the stack.
impl Drop for ClassName {
    fn drop(&mut self) {
        let mut next = self.parent.take();
        while let Some(mut ancestor) = next.and_then(Arc::into_inner) {
            next = ancestor.parent.take();
        }
    }
}

impl PartialEq for ClassName {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}
