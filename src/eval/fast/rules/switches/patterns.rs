//! Matches a pattern such as `['add', a, b]` against a borrowed list, and writes its variables
//! straight into their slots.
//!
//! That is valid if the pattern has only literals, types, variables, instances and lists without a
//! `*`, so that no script code runs while the list is borrowed.

use crate::eval::fast::prelude::*;

/// A pattern that runs no code. Its variables are indexes into the frame's slots from some base on.
#[repr(u8)]
pub enum Simple {
    Text(Str),
    Equal(Value),
    Type(Type, Option<usize>),
    /// A list of this length.
    List(usize, Parts),
    Instance(Type, Parts),
}

/// The patterns of a list's items or an instance's fields, other than `_`, with their positions.
#[derive(Default)]
pub struct Parts {
    tests: Vec<(usize, Simple)>,
    /// The position and the slot of each pattern that is only a variable, and so matches any value.
    variables: Vec<(usize, usize)>,
}

impl Simple {
    pub fn of(lowerer: &Lowerer, pattern: &Pattern, base: usize) -> Option<Self> {
        let parts = |all: Vec<(usize, &Pattern)>| {
            let mut parts = Parts::default();
            for (position, part) in all {
                match Self::of(lowerer, part, base)? {
                    Self::Type(Type::Any, slot) => {
                        parts.variables.extend(slot.map(|it| (position, it)))
                    }
                    test => parts.tests.push((position, test)),
                }
            }
            Some(parts)
        };
        Some(match pattern {
            Pattern::Equal(value) if let Some(text) = value.as_text() => {
                Self::Text(lowerer.substitutes.intern(text))
            }
            Pattern::Equal(value) => Self::Equal(value.as_literal()?.into()),
            Pattern::Type(ty, None) => Self::Type(ty.clone(), None),
            Pattern::Type(ty, Some(name)) if let Storage::Slot(slot) = lowerer.storage(*name) => {
                Self::Type(ty.clone(), Some(slot.checked_sub(base)?))
            }
            Pattern::List(items) => {
                Self::List(items.len(), parts(items.iter().enumerate().collect())?)
            }
            Pattern::Instance(ty, fields) => Self::Instance(
                ty.clone(),
                parts(fields.iter().map(|(at, it)| (*at, it)).collect())?,
            ),
            _ => return None,
        })
    }

    /// Like `matches`, for a list whose items the caller has borrowed.
    #[inline(always)]
    pub fn matches_list(&self, list: &Value, items: &[Value], slots: &mut [Value]) -> bool {
        match self {
            Self::List(len, parts) => items.len() == *len && parts.match_all(items, slots),
            _ => self.matches_in_full(list, slots),
        }
    }

    #[inline(always)]
    pub fn matches(&self, value: &Value, slots: &mut [Value]) -> bool {
        match (self, value.as_string()) {
            (Self::Text(text), Some(actual)) => actual == text,
            _ => self.matches_in_full(value, slots),
        }
    }

    #[inline(never)]
    fn matches_in_full(&self, value: &Value, slots: &mut [Value]) -> bool {
        match self {
            Self::Text(text) => compare::matches(value, &text.clone().into()),
            Self::Equal(expected) => compare::matches(value, expected),
            Self::Type(ty, slot) if ty.is_any() || value.is_a(ty) => {
                slot.inspect(|&slot| slots[slot].overwrite(value.declared_as(ty)));
                true
            }
            Self::List(..) if let Some(list) = value.as_list() => {
                self.matches_list(value, &list.items(), slots)
            }
            Self::List(len, _) if let Some(array) = value.as_array() => {
                array.len() == *len
                    && self.matches_in_full(&Vec::from_iter(array.iter()).into(), slots)
            }
            Self::Instance(ty, parts) if let Some(instance) = value.as_instance() => {
                value.is_a(ty) && parts.match_all(&instance.fields(), slots)
            }
            Self::Type(..) | Self::List(..) | Self::Instance(..) => false,
        }
    }
}

impl Parts {
    #[inline(always)]
    fn match_all(&self, values: &[Value], slots: &mut [Value]) -> bool {
        for (position, test) in &self.tests {
            if !test.matches(&values[*position], slots) {
                return false;
            }
        }
        for &(position, slot) in &self.variables {
            slots[slot].overwrite(values[position].clone());
        }
        true
    }
}
