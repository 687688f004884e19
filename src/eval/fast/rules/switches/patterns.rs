//! Matches a pattern such as `['add', a, b]` against a borrowed list, and writes its variables
//! straight into their slots.
//!
//! That is valid if the pattern has only literals, types, instances and lists without a `*`, so
//! that no script code runs while the list is borrowed.

use crate::eval::fast::prelude::*;
use crate::eval::nodes::pattern;

#[repr(u8)]
pub enum Matcher {
    /// The commonest pattern, which is matched by inline code.
    List(ListPattern),
    Simple(Simple),
    Plain(Box<pattern::Pattern>),
}

impl Matcher {
    pub fn of(lowerer: &mut Lowerer, pattern: &Pattern) -> Self {
        match (pattern, Simple::of(lowerer, pattern)) {
            (Pattern::List(items), _) if let Some(list) = ListPattern::of(lowerer, items) => {
                Self::List(list)
            }
            (_, Some(simple)) => Self::Simple(simple),
            (_, None) => Self::Plain(Box::new(lowerer.pattern(pattern))),
        }
    }

    /// Matches the value in a slot of the frame.
    #[inline(always)]
    pub fn matches_slot(&self, frame: &mut Frame, slot: usize) -> Flow<bool> {
        if let Self::List(pattern) = self
            && let Some(list) = frame.slots[slot].as_list().cloned()
        {
            return Ok(pattern.matches(&list.items(), frame.slots));
        }
        self.matches(frame, frame.slots[slot].clone())
    }

    #[inline(never)]
    pub fn matches(&self, frame: &mut Frame, subject: Value) -> Flow<bool> {
        match self {
            Self::List(pattern) => Ok(pattern.matches_value(&subject, frame.slots)),
            Self::Simple(pattern) => Ok(pattern.matches(&subject, frame.slots)),
            Self::Plain(pattern) => pattern.matches(frame, &subject),
        }
    }
}

pub struct ListPattern {
    len: usize,
    items: Subpatterns,
}

impl ListPattern {
    fn of(lowerer: &Lowerer, items: &[Pattern]) -> Option<Self> {
        Some(Self { len: items.len(), items: subpatterns(lowerer, items.iter().enumerate())? })
    }

    #[inline(always)]
    fn matches(&self, items: &[Value], slots: &mut [Value]) -> bool {
        items.len() == self.len && match_parts(&self.items, items, slots)
    }

    #[inline(always)]
    fn matches_value(&self, value: &Value, slots: &mut [Value]) -> bool {
        match (value.as_list(), value.as_array()) {
            (Some(list), _) => self.matches(&list.items(), slots),
            (_, Some(array)) => self.matches_array(array, slots),
            _ => false,
        }
    }

    #[inline(never)]
    fn matches_array(&self, array: &Array, slots: &mut [Value]) -> bool {
        array.len() == self.len && self.matches(&array.iter().collect::<Vec<_>>(), slots)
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
    List(ListPattern),
    Instance(Type, Subpatterns),
}

/// The position and the pattern of each item or field that is not `_`.
type Subpatterns = Box<[(usize, Simple)]>;

fn subpatterns<'p>(
    lowerer: &Lowerer,
    parts: impl Iterator<Item = (usize, &'p Pattern)>,
) -> Option<Subpatterns> {
    let tested = parts.filter(|(_, part)| !matches!(part, Pattern::Type(Type::Any, None)));
    tested.map(|(index, part)| Some((index, Simple::of(lowerer, part)?))).collect()
}

impl Simple {
    fn of(lowerer: &Lowerer, pattern: &Pattern) -> Option<Self> {
        let slot = |name: &VariableId| match lowerer.storage(*name) {
            Storage::Slot(slot) => Some(slot),
            _ => None,
        };
        Some(Self::Other(Box::new(match pattern {
            Pattern::Type(Type::Any, Some(name)) => return slot(name).map(Self::Bind),
            Pattern::Equal(value) if let Some(text) = value.as_text() => {
                return Some(Self::Text(lowerer.substitutes.intern(text)));
            }
            Pattern::Equal(value) => Other::Equal(value.as_literal()?.into()),
            Pattern::Type(ty, None) => Other::Type(ty.clone(), None),
            Pattern::Type(ty, Some(name)) => Other::Type(ty.clone(), Some(slot(name)?)),
            Pattern::List(items) => Other::List(ListPattern::of(lowerer, items)?),
            Pattern::Instance(ty, fields) => Other::Instance(
                ty.clone(),
                subpatterns(lowerer, fields.iter().map(|(index, it)| (*index, it)))?,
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
    #[inline(never)]
    fn matches(&self, value: &Value, slots: &mut [Value]) -> bool {
        match self {
            Self::Equal(expected) => compare::matches(value, expected),
            Self::List(pattern) => pattern.matches_value(value, slots),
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
