//! The warning about `errors / total` in a one-liner, where both sides are counts.
//!
//! In awk that is a fraction. Here counts are longs, so the division drops the fraction and a ratio
//! below 1 silently becomes 0.

use foldhash::HashMap;

use super::warning::Warning;
use crate::analysis::Resolver;
use crate::language::diagnostic::Diagnostic;
use crate::language::ir::{Expr, ExprKind, Literal, Place, VariableId};
use crate::language::syntax::operator::BinaryOp;

impl Resolver<'_> {
    /// `code` is every expression of a one-liner.
    pub fn divisions_of_counts(&self, code: &[&Expr]) -> Vec<Diagnostic> {
        let counters = Counters::of(code, |variable| self.undeclared.contains(variable));
        let is_ratio = |expr: &&&Expr| match &expr.kind {
            // A literal divisor, as in `n / 10`, may well be meant to drop the fraction.
            ExprKind::Binary(BinaryOp::Divide, left, right) => {
                right.as_literal().is_none()
                    && [left, right].iter().all(|it| counters.is_whole(it))
                    && expr.contains(&|it| counters.is_count(it))
            }
            _ => false,
        };
        let warning =
            |it: &&Expr| Warning::DivisionOfCounts.into_diagnostic().at(self.source(), it.span);
        code.iter().filter(is_ratio).map(warning).collect()
    }
}

/// For each undeclared variable, whether it or its entries change only by `++`, `+= 1` or the like.
struct Counters(HashMap<VariableId, bool>);

impl Counters {
    fn of(code: &[&Expr], is_undeclared: impl Fn(VariableId) -> bool) -> Self {
        let mut counters = HashMap::default();
        for expr in code {
            let (place, is_counting) = match &expr.kind {
                ExprKind::Assign(place, _) => (place, false),
                ExprKind::Update(update) => (&update.place, is_whole_literal(&update.operand)),
                _ => continue,
            };
            if let Some(variable) = root(place).filter(|&it| is_undeclared(it)) {
                *counters.entry(variable).or_insert(true) &= is_counting;
            }
        }
        Self(counters)
    }

    fn is_count(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::Read(place) if root(place).and_then(|it| self.0.get(&it)) == Some(&true))
    }

    /// Whether the expression is certainly whole. A cast such as `as long` does not qualify, since
    /// that is how a script asks for whole-number division.
    fn is_whole(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Binary(_, left, right) => self.is_whole(left) && self.is_whole(right),
            ExprKind::CallBuiltin(..) => expr.ty.numeric().is_some_and(|it| it.is_whole()),
            _ => is_whole_literal(expr) || self.is_count(expr),
        }
    }
}

fn is_whole_literal(expr: &Expr) -> bool {
    matches!(expr.as_literal(), Some(Literal::Int(_) | Literal::Long(_)))
}

/// The `counts` of `counts[a][b]`.
fn root(place: &Place) -> Option<VariableId> {
    match place {
        Place::Variable(variable) => Some(*variable),
        Place::Member(access) => root(access.target.place_read()?),
        Place::Field(..) => None,
    }
}
