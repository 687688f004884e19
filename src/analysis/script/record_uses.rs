//! Finds which parts of a record a filter uses, so that the reader can skip building the others.

use std::collections::BTreeSet;

use crate::java::text::Str;
use crate::language::ir::{Expr, ExprKind, Literal, Place, VariableId};
use crate::runtime::records::FieldSet;

/// How a script uses one variable, which is `it` or `fields`.
#[derive(Default)]
pub struct Uses<'a> {
    mentions: usize,
    keys_read: Vec<&'a Literal>,
    keys_assigned: Vec<&'a Literal>,
}

impl<'a> Uses<'a> {
    /// `code` is every expression of the script.
    pub fn of(variable: VariableId, code: &[&'a Expr]) -> Self {
        let mut uses = Self::default();
        for &expr in code {
            let keys = match expr.kind {
                ExprKind::Read(_) => &mut uses.keys_read,
                _ => &mut uses.keys_assigned,
            };
            match place_of(expr) {
                Some(Place::Member(access)) if names(&access.target, variable) => {
                    keys.extend(access.key.as_literal());
                }
                _ => uses.mentions += usize::from(names(expr, variable)),
            }
        }
        uses
    }

    /// The constant indexes that the script reads, as in `fields[0] + fields[2]`. It is all
    /// positions if the list is used in any other way.
    pub fn positions_read(&self) -> FieldSet {
        if self.mentions > self.keys_read.len() {
            return FieldSet::ALL;
        }
        let position = |key: &&Literal| if let Literal::Int(index) = key { *index } else { -1 };
        FieldSet::of(self.keys_read.iter().map(position))
    }

    /// Whether the script does more with a record than read its entries by name, as in `it.price`.
    pub fn is_whole(&self) -> bool {
        self.mentions > texts(&self.keys_read).count()
    }

    /// The constant keys that the script reads, as in `it.price` or `it['unit price']`, and does
    /// not assign.
    pub fn names_read(&self) -> Vec<Str> {
        let [read, assigned] =
            [&self.keys_read, &self.keys_assigned].map(|keys| BTreeSet::from_iter(texts(keys)));
        read.difference(&assigned).copied().cloned().collect()
    }
}

fn texts<'a>(keys: &[&'a Literal]) -> impl Iterator<Item = &'a Str> {
    keys.iter().filter_map(|key| if let Literal::String(text) = key { Some(text) } else { None })
}

pub fn names(expr: &Expr, variable: VariableId) -> bool {
    matches!(place_of(expr), Some(Place::Variable(it)) if *it == variable)
}

/// The place that an expression reads or changes.
pub fn place_of(expr: &Expr) -> Option<&Place> {
    match &expr.kind {
        ExprKind::Read(place) | ExprKind::ReadOrCreate(place, _) | ExprKind::Assign(place, _) => {
            Some(place)
        }
        ExprKind::Update(update) => Some(&update.place),
        _ => None,
    }
}
