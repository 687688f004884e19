//! Static types, and the typing rules that the resolver and the run time share.

mod conversion;
mod operators;
mod signature;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub use self::conversion::Conversion;
pub use self::operators::{Numeric, binary_result, relation_is_defined, unary_is_defined};
pub use self::signature::{ArgumentError, Param, Params, Presence, Signature};
use crate::java::time::{TemporalFamily, TemporalKind};

/// What is known of a value before the script runs.
///
/// An expression of a primitive type always gives exactly that type. Any other may be null.
#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    /// `def` or `Object`
    Any,
    Boolean,
    Byte,
    Int,
    Long,
    Double,
    Decimal,
    /// Any of the five numeric types. Only built-ins are declared with it.
    Number,
    String,
    List,
    /// The lazy result of `map`, `filter` and the like, which becomes a list when it is kept.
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

    /// Whether a value of this type can never be null.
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

    /// The type of an expression that gives either this type or null.
    pub fn or_null(&self) -> Self {
        if self.is_primitive() { Self::Any } else { self.clone() }
    }

    /// The type that a value has once it is kept in a variable.
    pub fn stored(&self) -> Self {
        if *self == Self::Iterator { Self::List } else { self.clone() }
    }

    /// Whether every value of this type is also one of `other`, with nothing to convert.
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

    /// The nearest type that can hold a value of either type, as the branches of a `switch` need.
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

    /// What `className()` gives.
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

/// The position of a class among all that an engine has compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(pub usize);

/// The identity of a class: all that a type needs to know of it.
#[derive(Debug)]
pub struct ClassName {
    pub id: ClassId,
    /// With its package and outer classes, as in `shop.Order.Line`.
    pub name: String,
    /// As `className()` gives it, in which a script's file counts as a class around its own.
    pub full_name: String,
    /// Set once the parent has been found, which may be after others have named this class.
    pub parent: OnceLock<Arc<ClassName>>,
}

impl ClassName {
    /// This class and then its ancestors.
    pub fn lineage(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |class| class.parent.get())
    }

    #[inline]
    pub fn descends_from(self: &Arc<Self>, ancestor: &Self) -> bool {
        self.lineage().any(|class| class.id == ancestor.id)
    }
}

/// Frees a long line of ancestors one by one, and not by recursion.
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
