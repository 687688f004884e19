//! Which parts of a record a filter looks at, as far as its text shows.

use crate::java::text::Str;
use crate::language::ir::{Expr, ExprKind, Literal, Place, Program, VariableId};
use crate::runtime::builtins::{Builtin, methods_named};
use crate::runtime::records::FieldSet;

/// The positions in `fields[0] + fields[2]`, or all if the list is used in any other way.
pub(super) fn fields_read(program: &Program, code: &[&Expr], fields: VariableId) -> FieldSet {
    let uses = Uses::of(fields, program, code);
    let position = |key: &&Literal| if let Literal::Int(index) = key { *index } else { -1 };
    if uses.mentions > uses.keys_read.len() {
        return FieldSet::ALL;
    }
    FieldSet::of(uses.keys_read.iter().map(position))
}

/// Whether the script does more with a record than read its entries by name, as in `it.price`.
pub(super) fn is_used_whole(program: &Program, code: &[&Expr], it: VariableId) -> bool {
    let uses = Uses::of(it, program, code);
    // If there is no such entry, `it.size` is a method of the whole record.
    let is_entry = |key: &&&Literal| matches!(key, Literal::String(name) if methods_named(name).all(Builtin::is_added));
    uses.mentions > uses.keys_read.iter().filter(is_entry).count()
}

/// The names in `it.price` and `it['unit price']`, less those that the script also assigns.
pub(super) fn columns_read(program: &Program, code: &[&Expr], it: VariableId) -> Vec<Str> {
    let uses = Uses::of(it, program, code);
    let mut names: Vec<Str> = (uses.keys_read.iter())
        .filter(|key| !uses.keys_assigned.contains(key))
        .filter_map(|key| if let Literal::String(name) = key { Some(name.clone()) } else { None })
        .collect();
    names.sort();
    names.dedup();
    names
}

/// What a script does with one variable.
#[derive(Default)]
struct Uses<'a> {
    mentions: usize,
    keys_read: Vec<&'a Literal>,
    keys_assigned: Vec<&'a Literal>,
}

impl<'a> Uses<'a> {
    /// `code` is the script's own statements, which are not yet among the program's functions.
    fn of(variable: VariableId, program: &'a Program, code: &[&'a Expr]) -> Self {
        let functions = program.functions.iter().flat_map(|function| {
            function.params.iter().filter_map(|it| it.default.as_ref()).chain([&function.body])
        });
        let mut uses = Self::default();
        for expr in code.iter().copied().chain(functions).flat_map(Expr::descendants) {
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
}

fn names(expr: &Expr, variable: VariableId) -> bool {
    matches!(place_of(expr), Some(Place::Variable(it)) if *it == variable)
}

/// The place that an expression reads or changes.
fn place_of(expr: &Expr) -> Option<&Place> {
    match &expr.kind {
        ExprKind::Read(place) | ExprKind::ReadOrCreate(place, _) | ExprKind::Assign(place, _) => {
            Some(place)
        }
        ExprKind::Update(update) => Some(&update.place),
        _ => None,
    }
}
