//! Detects patterns that can never match, either because of the subject's type or because an
//! earlier case covers them.

use foldhash::HashMap;

use crate::java::text::Str;
use crate::language::ir::{Literal, Pattern, VariableId};
use crate::language::types::Type;

/// If no value of type `subject` can match `pattern`, returns the two incompatible types. For an
/// array, these may be the types of an element and its pattern.
pub fn mismatch(subject: &Type, pattern: &Pattern) -> Option<(Type, Type)> {
    let ty = pattern.ty();
    match (subject, pattern) {
        (Type::Array(element), Pattern::List(items)) => {
            items.iter().find_map(|item| mismatch(element, item))
        }
        _ if subject.is_subtype_of(&ty) || ty.is_subtype_of(subject) => None,
        _ => Some((subject.clone(), ty)),
    }
}

/// The patterns of a `switch` seen so far, for detecting unreachable cases.
pub struct Coverage {
    subject: Type,
    outlines: Vec<StaticPattern>,
}

/// A pattern reduced to what is known at compile time, for testing whether it covers another.
#[derive(Clone, PartialEq)]
enum StaticPattern {
    Type(Type, Option<VariableId>),
    Literal(Literal),
    /// A test for equality with a variable, such as the second `a` in `[a, a]`.
    Repeat(VariableId),
    /// A value of this type that is known only at run time.
    Unknown(Type),
    List(Vec<StaticPattern>),
    Rest,
    Map(Vec<(Str, StaticPattern)>, bool),
    Instance(Type, Vec<(usize, StaticPattern)>),
}

impl Coverage {
    pub fn new(subject: Type) -> Self {
        Self { subject, outlines: Vec::new() }
    }

    /// Whether the cases so far match every value, which makes a `default` unreachable.
    pub fn takes_anything(&self) -> bool {
        let is_total =
            |ty: &Type| ty.is_any() || (ty.class().is_some() && self.subject.is_subtype_of(ty));
        self.outlines
            .iter()
            .any(|outline| matches!(outline, StaticPattern::Type(ty, _) if is_total(ty)))
    }

    /// Records a pattern. Returns false if it is unreachable, because earlier cases cover it.
    pub fn admit(&mut self, pattern: &Pattern, is_guarded: bool) -> bool {
        let outline = StaticPattern::of(pattern);
        let is_covered = self.outlines.iter().any(|earlier| match earlier {
            StaticPattern::Type(ty, _) if *ty == self.subject => true,
            _ => !is_guarded && earlier.covers(&outline, &mut HashMap::default()),
        });
        // Literals are not recorded, which keeps a large `switch` linear. The parser already
        // rejects duplicates.
        if !is_guarded && !matches!(outline, StaticPattern::Literal(_)) {
            self.outlines.push(outline);
        }
        !is_covered
    }
}

impl StaticPattern {
    fn of(pattern: &Pattern) -> Self {
        match pattern {
            Pattern::Type(ty, variable) => Self::Type(ty.clone(), *variable),
            Pattern::Equal(value) => match (value.as_literal(), value.as_variable()) {
                (Some(literal), _) => Self::Literal(literal.clone()),
                (_, Some(variable)) => Self::Repeat(variable),
                _ => Self::Unknown(value.ty.clone()),
            },
            Pattern::WholeExcept(..) | Pattern::Text(..) => Self::Unknown(pattern.ty()),
            Pattern::List(items) => Self::List(items.iter().map(Self::of).collect()),
            Pattern::Rest(_) => Self::Rest,
            Pattern::Map { entries, is_open } => Self::Map(Self::of_parts(entries), *is_open),
            Pattern::Instance(ty, fields) => Self::Instance(ty.clone(), Self::of_parts(fields)),
        }
    }

    fn of_parts<K: Clone>(parts: &[(K, Pattern)]) -> Vec<(K, Self)> {
        parts.iter().map(|(key, pattern)| (key.clone(), Self::of(pattern))).collect()
    }

    fn ty(&self) -> Type {
        match self {
            Self::Type(ty, _) | Self::Unknown(ty) | Self::Instance(ty, _) => ty.clone(),
            Self::Literal(literal) => literal.ty(),
            Self::List(_) => Type::List,
            Self::Map(..) => Type::Map,
            Self::Repeat(_) | Self::Rest => Type::Any,
        }
    }

    /// Whether this pattern matches every value that `later` does. `bound` maps this pattern's
    /// variables to the parts of `later` that they matched.
    fn covers<'a>(&self, later: &'a Self, bound: &mut HashMap<VariableId, &'a Self>) -> bool {
        match (self, later) {
            (Self::Type(ty, variable), _) => {
                bound.extend(variable.map(|variable| (variable, later)));
                later.ty().is_subtype_of(ty)
            }
            (Self::Literal(_), _) => self == later,
            (Self::Repeat(variable), _) => {
                bound.get(variable).is_some_and(|first| match (first, later) {
                    (Self::Type(_, Some(first)), Self::Repeat(again)) => first == again,
                    _ => matches!(later, Self::Literal(_)) && *first == later,
                })
            }
            (Self::List(items), Self::List(later)) => {
                !later.contains(&Self::Rest) && covers_items(items, later, bound)
            }
            (Self::Map(entries, is_open), Self::Map(later, false)) => {
                (*is_open || entries.len() == later.len()) && covers_parts(entries, later, bound)
            }
            (Self::Instance(ty, fields), Self::Instance(later_ty, later)) => {
                later_ty.is_subtype_of(ty)
                    && fields.len() == later.len()
                    && covers_parts(fields, later, bound)
            }
            _ => false,
        }
    }
}

fn covers_items<'a>(
    items: &[StaticPattern],
    later: &'a [StaticPattern],
    bound: &mut HashMap<VariableId, &'a StaticPattern>,
) -> bool {
    let (head, tail) = match items.iter().position(|item| *item == StaticPattern::Rest) {
        Some(rest) if later.len() + 1 >= items.len() => (&items[..rest], &items[rest + 1..]),
        None if later.len() == items.len() => (items, &[][..]),
        _ => return false,
    };
    let mut pairs =
        head.iter().zip(later).chain(tail.iter().zip(&later[later.len() - tail.len()..]));
    pairs.all(|(item, later)| item.covers(later, bound))
}

fn covers_parts<'a, K: PartialEq>(
    parts: &[(K, StaticPattern)],
    later: &'a [(K, StaticPattern)],
    bound: &mut HashMap<VariableId, &'a StaticPattern>,
) -> bool {
    parts.iter().all(|(key, part)| {
        later.iter().any(|(other, later)| key == other && part.covers(later, bound))
    })
}
