//! Finds the column names that a one-liner spells out, so that each CSV header can be checked.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use super::record_uses::place_of;
use crate::java::text::Str;
use crate::language::ir::{Expr, ExprKind, Place, VariableId};
use crate::language::syntax::operator::BinaryOp;

/// A literal key in `row.price`, `row['unit price']` or `row.remove('price')`.
struct Mention<'a> {
    /// The variable that holds the row, if it is in one.
    row: Option<VariableId>,
    name: &'a Str,
    offset: usize,
    /// Whether it creates the key if the row lacks it.
    is_assignment: bool,
}

pub struct ColumnNames<'a> {
    record: VariableId,
    mentions: Vec<Mention<'a>>,
    /// The names to which the script gives a default with `?:`.
    defaulted: BTreeSet<&'a str>,
    /// Whether the script passes `it` on, so that an assignment to another variable may reach it.
    is_aliased: bool,
    /// The offset after which the record may have other keys than the header, as it does after
    /// `it = other` or `it[name] = value`.
    reshaped_at: usize,
}

impl<'a> ColumnNames<'a> {
    /// `record` is the variable `it`, and `code` is every expression of the script.
    pub fn of(record: VariableId, code: &[&'a Expr]) -> Self {
        let mentions: Vec<Mention> = code.iter().copied().filter_map(mention).collect();
        let defaulted = code.iter().filter_map(|expr| match &expr.kind {
            ExprKind::Default(value, _) | ExprKind::NullSafe(value) => Some(value),
            _ => None,
        });
        let defaulted = defaulted.flat_map(|value| sources_of_null(value)).filter_map(mention);
        let defaulted = defaulted.map(|it| it.name.as_str()).collect();
        let is_aliased = code.iter().any(|expr| passes_on(expr, record));
        let reshapings = code.iter().filter(|expr| may_add_keys(expr, record));
        let ends = reshapings.filter_map(|it| it.descendants().map(|it| it.span.end()).max());
        let reshaped_at = ends.min().unwrap_or(usize::MAX);
        Self { record, mentions, defaulted, is_aliased, reshaped_at }
    }

    /// The names that every header must have, because the script reads them from `it`.
    pub fn required(&self) -> Vec<Str> {
        let is_on_record = |it: &&Mention| it.row == Some(self.record);
        self.needed(
            |it| is_on_record(it) && it.offset < self.reshaped_at,
            |it| is_on_record(it) || self.is_aliased,
        )
    }

    /// The names that the script reads from other values, which may turn out to be rows.
    pub fn required_of_stored_rows(&self) -> Vec<Str> {
        self.needed(|it| it.row != Some(self.record), |_| true)
    }

    /// The names of the mentions that pass `is_wanted`, less those that have a default or that are
    /// assigned by a mention that passes `may_assign`.
    fn needed(
        &self,
        is_wanted: impl Fn(&&Mention) -> bool,
        may_assign: impl Fn(&&Mention) -> bool,
    ) -> Vec<Str> {
        let assigned = self.mentions.iter().filter(|it| it.is_assignment && may_assign(it));
        let mut optional = self.defaulted.clone();
        optional.extend(assigned.map(|it| it.name.as_str()));
        let names = self.mentions.iter().filter(is_wanted).map(|it| it.name.as_str());
        BTreeSet::from_iter(names).difference(&optional).copied().map(Str::from).collect()
    }
}

/// The keys that the code spells in two ways on one map, as in `it.price = it.Price * 2`.
pub fn case_sensitive_keys<'a>(
    code: impl Iterator<Item = &'a Expr>,
) -> impl Iterator<Item = &'a Str> {
    let mut first_spellings = BTreeMap::new();
    let is_respelt = move |it: &Mention<'a>| {
        let key = (it.row.map(|row| row.0), it.name.to_lowercase());
        *first_spellings.entry(key).or_insert(it.name) != it.name
    };
    code.filter_map(mention).filter(is_respelt).map(|it| it.name)
}

fn mention(expr: &Expr) -> Option<Mention<'_>> {
    let (row, key, is_assignment) = match (&expr.kind, place_of(expr)) {
        (ExprKind::CallMethod(call), _) if matches!(call.name.as_str(), "remove" | "put") => {
            (&call.receiver, call.args.values.first()?, call.name.as_str() == "put")
        }
        (kind, Some(Place::Member(access))) => {
            let is_assignment = match kind {
                ExprKind::Read(_) => false,
                // `it.prize *= 2` makes sense only for a column that exists.
                ExprKind::Update(it) => matches!(it.op, BinaryOp::Add | BinaryOp::ShiftLeft),
                _ => true,
            };
            (&access.target, &access.key, is_assignment)
        }
        _ => return None,
    };
    let (name, offset) = (key.as_text()?, key.span.start());
    Some(Mention { row: variable_of(row), name, offset, is_assignment })
}

/// The parts of `value` whose null `value ?: default` is meant to replace. Keys and arguments are
/// left out: in `prices[it.item] ?: 0` the default is for the price, and not for the column.
fn sources_of_null(value: &Expr) -> impl Iterator<Item = &Expr> {
    let mut pending = vec![value];
    iter::from_fn(move || {
        let expr = pending.pop()?;
        match (&expr.kind, place_of(expr)) {
            (ExprKind::CallMethod(call), _) => pending.push(&call.receiver),
            (_, Some(Place::Member(access))) => pending.push(&access.target),
            _ => pending.extend(expr.children()),
        }
        Some(expr)
    })
}

/// Whether the expression stores the whole record, or passes it to code of the script.
fn passes_on(expr: &Expr, record: VariableId) -> bool {
    let is_record = |it: &Expr| variable_of(it) == Some(record);
    match &expr.kind {
        ExprKind::Read(_)
        | ExprKind::ReadOrCreate(..)
        | ExprKind::Print { .. }
        | ExprKind::CallBuiltin(..) => false,
        ExprKind::Assign(_, value) => is_record(value),
        ExprKind::Update(update) => is_record(&update.operand),
        ExprKind::CallMethod(call) => call.args.values.iter().any(is_record),
        _ => expr.children().into_iter().any(is_record),
    }
}

/// Whether the expression may give the record keys that the script does not spell out.
fn may_add_keys(expr: &Expr, record: VariableId) -> bool {
    match (&expr.kind, place_of(expr)) {
        (ExprKind::Assign(..) | ExprKind::Update(_), Some(Place::Variable(it))) => *it == record,
        (ExprKind::Assign(..) | ExprKind::Update(_), Some(Place::Member(access))) => {
            variable_of(&access.target) == Some(record) && access.key.as_literal().is_none()
        }
        (ExprKind::CallMethod(call), _) if variable_of(&call.receiver) == Some(record) => {
            call.name.starts_with("put") && mention(expr).is_none()
        }
        _ => false,
    }
}

fn variable_of(expr: &Expr) -> Option<VariableId> {
    match (&expr.kind, place_of(expr)?) {
        (ExprKind::Read(_) | ExprKind::ReadOrCreate(..), Place::Variable(it)) => Some(*it),
        _ => None,
    }
}
