//! Blocks, branches, loops and `return`.

use super::{Lowerer, sequence};
use crate::eval::node::{Node, Operand};
use crate::eval::nodes::assign::Declare;
use crate::eval::nodes::control::{self, CatchReturn, Exits, If, IfChain, LoopBody, Step};
use crate::eval::nodes::logic::Not;
use crate::ir::{Block, Expr, ExprKind, ForEach, Literal, Loop, LoopId, VariableId};
use crate::source::Span;
use crate::value::Value;

impl Lowerer<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Operand {
        self.with_own_slots(|this| {
            let mut statements = this.implicit_variables(block);
            let Some((last, leading)) = block.statements.split_last() else {
                return Operand::Constant(Value::NULL);
            };
            statements.extend(leading.iter().filter_map(|statement| this.statement(statement)));
            sequence(statements, this.expr(last))
        })
    }

    fn implicit_variables(&mut self, block: &Block) -> Vec<Box<dyn Node>> {
        let declare = |&variable: &VariableId| -> Box<dyn Node> {
            let value = Operand::Constant((&Literal::blank(&self.program[variable].ty)).into());
            Box::new(Declare { variable: self.allocate(variable), value })
        };
        block.implicit.iter().map(declare).collect()
    }

    /// Gives nothing for a statement that does nothing.
    fn statement(&mut self, statement: &Expr) -> Option<Box<dyn Node>> {
        match self.expr(statement) {
            Operand::Node(node) => Some(node),
            _ => None,
        }
    }

    pub(super) fn choice(
        &mut self,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        branch: fn(&mut Self, &Expr) -> Operand,
    ) -> Operand {
        let arms: Vec<_> =
            arms.iter().map(|(test, body)| (self.expr(test).boxed(), branch(self, body))).collect();
        let otherwise = branch(self, otherwise);
        match <[_; 1]>::try_from(arms) {
            Ok([(condition, then)]) => Operand::of(If { condition, then, otherwise }),
            Err(arms) => Operand::of(IfChain { arms: arms.into(), otherwise }),
        }
    }

    fn loop_body(&mut self, id: LoopId, body: &Expr, span: Span) -> LoopBody {
        LoopBody { id, code: self.expr(body).boxed(), span }
    }

    pub(super) fn conditional_loop(&mut self, it: &Loop, span: Span) -> Operand {
        Operand::of(control::Loop {
            condition: self.expr(&it.condition).boxed(),
            starts_with_body: it.starts_with_body,
            body: self.loop_body(it.id, &it.body, span),
            update: it.update.as_ref().and_then(|update| self.statement(update)),
        })
    }

    pub(super) fn for_each(&mut self, it: &ForEach, span: Span) -> Operand {
        let items = self.expr(&it.items);
        self.with_own_slots(|this| {
            let variable = this.allocate(it.variable);
            Operand::of(control::ForEach {
                variable,
                items,
                body: this.loop_body(it.id, &it.body, span),
            })
        })
    }

    pub(super) fn embedded(&mut self, body: &Expr) -> Operand {
        let may_return = body.contains(&|expr| matches!(expr.kind, ExprKind::Return(_)));
        let body = self.expr(body);
        if may_return { Operand::of(CatchReturn(body)) } else { body }
    }

    /// Lowers an expression whose value is that of its function.
    pub(super) fn result(&mut self, expr: &Expr) -> Operand {
        self.fast(|this| this.return_as_branch(expr)).unwrap_or_else(|| self.expr(expr))
    }

    /// Rule: a `return` needs no unwinding where nothing would run after it anyway, nor where all
    /// that would is the rest of such a block, which becomes the other branch.
    fn return_as_branch(&mut self, expr: &Expr) -> Option<Operand> {
        match &expr.kind {
            ExprKind::Return(value) => Some(self.result(value)),
            ExprKind::If(arms, otherwise) => Some(self.choice(arms, otherwise, Self::result)),
            ExprKind::Block(block) => {
                let (last, leading) = block.statements.split_last()?;
                Some(self.with_own_slots(|this| {
                    let mut steps: Vec<Step> =
                        this.implicit_variables(block).into_iter().map(Step::Do).collect();
                    steps.extend(leading.iter().filter_map(|statement| this.step(statement)));
                    let last = this.result(last);
                    if steps.is_empty() {
                        last
                    } else {
                        Operand::of(Exits { steps: steps.into(), last })
                    }
                }))
            }
            _ => None,
        }
    }

    fn step(&mut self, statement: &Expr) -> Option<Step> {
        let (condition, exit) = match &statement.kind {
            ExprKind::If(arms, otherwise)
                if otherwise.is_null()
                    && matches!(&arms[..], [(_, exit)] if ends_in_return(exit)) =>
            {
                (self.expr(&arms[0].0), &arms[0].1)
            }
            ExprKind::And(test, exit) if ends_in_return(exit) => (self.expr(test), &**exit),
            ExprKind::Or(test, exit) if ends_in_return(exit) => {
                (Operand::of(Not(self.expr(test))), &**exit)
            }
            _ => return self.statement(statement).map(Step::Do),
        };
        Some(Step::ReturnIf(condition.boxed(), self.result(exit)))
    }
}

fn ends_in_return(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Return(_) => true,
        ExprKind::Block(block) => block.statements.last().is_some_and(ends_in_return),
        _ => false,
    }
}
