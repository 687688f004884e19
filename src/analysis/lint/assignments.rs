//! Warnings about assignments that look like a familiar idiom but behave differently in Jactl.

use foldhash::{HashMap, HashSet};

use super::warning::Warning;
use crate::analysis::Resolver;
use crate::language::ir::{AccessStyle, Expr, ExprKind, Place, VariableId};
use crate::language::source::Span;
use crate::language::syntax::operator::Relation;

impl Resolver<'_> {
    /// Checks `place ?= value` for `memo[k] ?= f(k)` and `groups[k] ?= []`. The operator tests the
    /// value for null, not the place, so both overwrite the entry every time.
    pub fn lint_conditional_assignment(&mut self, place: &Place, value: &Expr, span: Span) {
        let is_entry =
            matches!(place, Place::Member(access) if access.style == AccessStyle::Square);
        let is_call =
            |it: &Expr| matches!(it.kind, ExprKind::Call(..) | ExprKind::CallKnown { .. });
        let is_never_null = match value.kind {
            ExprKind::List(_) | ExprKind::Map(_) | ExprKind::Literal(_) => !value.is_null(),
            _ => false,
        };
        if is_entry && (is_never_null || value.contains(&is_call)) {
            self.warn(Warning::ConditionalAssignmentAsCache, span);
        }
    }

    /// Finds `lo = x if x < lo` where `lo` starts as null and has no other assignment. No value is
    /// less than null, so `lo` never changes. This needs the whole program, so it runs last.
    pub fn lint_null_minimums(&mut self) {
        if !self.lint_state.orders_untyped_variable {
            return;
        }
        let mut starts_null: HashSet<VariableId> = HashSet::default();
        let mut writes: HashMap<VariableId, usize> = HashMap::default();
        let mut minimums = Vec::new();
        for function in &self.program.functions {
            for expr in function.code().flat_map(Expr::descendants) {
                if let ExprKind::Declare(variable, value) = &expr.kind
                    && value.is_null()
                {
                    starts_null.insert(*variable);
                } else if let Some(variable) = written_variable(expr) {
                    *writes.entry(variable).or_default() += 1;
                }
                minimums.extend(Minimum::of(expr).map(|minimum| (minimum, &function.source)));
            }
        }
        for (Minimum { variable, test }, source) in minimums {
            if starts_null.contains(&variable) && writes.get(&variable) == Some(&1) {
                let warning = Warning::MinimumFromNull(self.program[variable].name.to_string());
                self.diagnostics.push(warning.into_diagnostic().at(source, test));
            }
        }
    }
}

/// An assignment that happens only if a value is less than the variable's current one.
struct Minimum {
    variable: VariableId,
    test: Span,
}

impl Minimum {
    fn of(expr: &Expr) -> Option<Self> {
        match &expr.kind {
            ExprKind::And(test, then) => Self::guarding(test, then),
            ExprKind::If(arms, _) => {
                arms.first().and_then(|(test, then)| Self::guarding(test, then))
            }
            // `lo = x < lo ? x : lo`
            ExprKind::Assign(Place::Variable(variable), value)
                if let ExprKind::If(arms, otherwise) = &value.unwrapped().kind
                    && let [(test, _)] = &arms[..]
                    && otherwise.as_variable() == Some(*variable) =>
            {
                Self::guarding(test, expr)
            }
            _ => None,
        }
    }

    fn guarding(test: &Expr, code: &Expr) -> Option<Self> {
        let variable = match &test.unwrapped().kind {
            ExprKind::Relation(Relation::Less | Relation::LessOrEqual, _, larger)
            | ExprKind::Relation(Relation::Greater | Relation::GreaterOrEqual, larger, _) => {
                larger.as_variable()?
            }
            _ => return None,
        };
        let assigns = code.contains(&|it| written_variable(it) == Some(variable));
        assigns.then_some(Self { variable, test: test.span })
    }
}

fn written_variable(expr: &Expr) -> Option<VariableId> {
    let place = match &expr.kind {
        ExprKind::Assign(place, _) | ExprKind::ReadOrCreate(place, _) => place,
        ExprKind::Update(update) => &update.place,
        _ => return None,
    };
    if let Place::Variable(variable) = place { Some(*variable) } else { None }
}
