//! Expands `assert` like a macro, so that its failure message can show the condition's source text
//! and operands.

use crate::analysis::Resolver;
use crate::analysis::build::{after, if_else, implied_call};
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, InfixOp};
use crate::language::types::Type;
use crate::runtime::builtins;

impl Resolver<'_> {
    /// Rewrites `assert(a == b, message)` as `if (!(a == b)) fail('a == b', message, [a,
    /// b])`, evaluating `a` and `b` only once. Returns `None` unless the arguments are a condition
    /// and an optional message.
    pub fn assertion(&mut self, args: &ast::Args, span: Span) -> Option<Expr> {
        let (condition, message) = condition_and_message(args)?;
        let (mut statements, mut sides) = (Vec::new(), Vec::new());
        let test = match &condition.kind {
            Syntax::Chain { first, rest }
                if let [before @ .., link] = &rest[..]
                    && matches!(link.op, InfixOp::Relation(_)) =>
            {
                for side in [self.chain(first, before), self.expr(&link.operand)] {
                    sides.push(self.temporary(side, &mut statements));
                }
                let [left, right] = [0, 1].map(|side| self.read(sides[side], link.op_span));
                self.infix(link.op, left, right, link.op_span)
            }
            _ => self.condition(condition),
        };
        let source = Expr::text(&self.source().text[condition.span.range()], span);
        let sides = sides.into_iter().map(|side| self.read(side, span)).collect();
        let values = vec![
            source,
            message.map_or(Expr::null(span), |message| self.expr(message)),
            Expr::new(ExprKind::List(sides), Type::List, span),
        ];
        let failure = implied_call(builtins::FAILED_ASSERTION, values, condition.span);
        Some(after(statements, if_else(test, Expr::null(span), failure, span)))
    }
}

fn condition_and_message(args: &ast::Args) -> Option<(&ast::Expr, Option<&ast::Expr>)> {
    match args {
        ast::Args::Positional(values) if values.len() <= 2 => {
            Some((values.first()?, values.get(1)))
        }
        ast::Args::Positional(_) => None,
        ast::Args::Named(pairs) => {
            let named = |name: &str| pairs.iter().find(|it| *it.0.name == *name).map(|it| &it.1);
            let (condition, message) = (named("condition")?, named("message"));
            (pairs.len() == 1 + usize::from(message.is_some())).then_some((condition, message))
        }
    }
}
