//! Matches a pattern such as `['add', a, b]` against a borrowed list, and writes its variables
//! straight into their slots.
//!
//! That is valid if the pattern has only literals, types, instances and lists without a `*`, so
//! that no script code runs while the list is borrowed.

use crate::eval::fast::prelude::*;
use crate::eval::nodes::pattern;

pub enum Matcher {
    Simple(Simple),
    Plain(Box<pattern::Pattern>),
}

impl Matcher {
    pub fn of(lowerer: &mut Lowerer, pattern: &Pattern) -> Self {
        Simple::of(lowerer, pattern)
            .map_or_else(|| Self::Plain(Box::new(lowerer.pattern(pattern))), Self::Simple)
    }

    #[inline(always)]
    pub fn matches(&self, frame: &mut Frame, subject: &Value) -> Flow<bool> {
        match self {
            Self::Simple(pattern) => Ok(pattern.matches(subject, frame.slots)),
            Self::Plain(pattern) => pattern.matches(frame, subject),
        }
    }
}

#[repr(u8)]
pub enum Simple {
    /// A variable name, which matches any value and stores it in this slot.
    Bind(usize),
    Text(Str),
    Other(Box<Other>),
}

/// The less common patterns. They are split from `Simple` to keep that enum at three variants, so
/// that a `match` on it compiles to comparisons instead of a jump table.
pub enum Other {
    Equal(Value),
    Type(Type, Option<usize>),
    /// A list pattern: the required length, and the index and pattern of each item that is not `_`.
    List(usize, Subpatterns),
    Instance(Type, Subpatterns),
}

type Subpatterns = Box<[(usize, Simple)]>;

impl Simple {
    fn of(lowerer: &Lowerer, pattern: &Pattern) -> Option<Self> {
        let slot = |name: &VariableId| match lowerer.storage(*name) {
            Storage::Slot(slot) => Some(slot),
            _ => None,
        };
        let parts = |parts: &mut dyn Iterator<Item = (usize, &Pattern)>| {
            let tested = parts.filter(|(_, part)| !matches!(part, Pattern::Type(Type::Any, None)));
            tested
                .map(|(index, part)| Some((index, Self::of(lowerer, part)?)))
                .collect::<Option<_>>()
        };
        Some(Self::Other(Box::new(match pattern {
            Pattern::Type(Type::Any, Some(name)) => return slot(name).map(Self::Bind),
            Pattern::Equal(value) if let Some(text) = value.as_text() => {
                return Some(Self::Text(lowerer.substitutes.intern(text)));
            }
            Pattern::Equal(value) => Other::Equal(value.as_literal()?.into()),
            Pattern::Type(ty, None) => Other::Type(ty.clone(), None),
            Pattern::Type(ty, Some(name)) => Other::Type(ty.clone(), Some(slot(name)?)),
            Pattern::List(items) => Other::List(items.len(), parts(&mut items.iter().enumerate())?),
            Pattern::Instance(ty, fields) => Other::Instance(
                ty.clone(),
                parts(&mut fields.iter().map(|(index, it)| (*index, it)))?,
            ),
            Pattern::WholeExcept(..)
            | Pattern::Text(..)
            | Pattern::Rest(_)
            | Pattern::Map { .. } => return None,
        })))
    }

    #[inline(always)]
    fn matches(&self, value: &Value, slots: &mut [Value]) -> bool {
        match self {
            Self::Bind(slot) => {
                slots[*slot].overwrite(value.clone());
                true
            }
            Self::Text(text) if let Some(actual) = value.as_string() => actual == text,
            Self::Text(text) => value.is_data() && compare::matches(value, &text.clone().into()),
            Self::Other(other) => other.matches(value, slots),
        }
    }
}

impl Other {
    fn matches(&self, value: &Value, slots: &mut [Value]) -> bool {
        match self {
            Self::List(len, parts) if let Some(list) = value.as_list() => {
                let items = list.items();
                items.len() == *len && match_parts(parts, &items, slots)
            }
            _ => self.matches_otherwise(value, slots),
        }
    }

    #[inline(never)]
    fn matches_otherwise(&self, value: &Value, slots: &mut [Value]) -> bool {
        match self {
            Self::Equal(expected) => compare::matches(value, expected),
            Self::List(len, parts) => (value.as_array().filter(|array| array.len() == *len))
                .is_some_and(|array| match_parts(parts, &array.iter().collect::<Vec<_>>(), slots)),
            Self::Type(ty, slot) if ty.is_any() || value.is_a(ty) => {
                slot.inspect(|&slot| slots[slot].overwrite(value.declared_as(ty)));
                true
            }
            Self::Instance(ty, parts) if let Some(instance) = value.as_instance() => {
                value.is_a(ty) && match_parts(parts, &instance.fields(), slots)
            }
            Self::Type(..) | Self::Instance(..) => false,
        }
    }
}

#[inline(always)]
fn match_parts(parts: &Subpatterns, values: &[Value], slots: &mut [Value]) -> bool {
    for (index, pattern) in parts {
        if !pattern.matches(&values[*index], slots) {
            return false;
        }
    }
    true
}
