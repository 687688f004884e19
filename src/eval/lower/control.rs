//! Blocks, branches, loops and `return`.

use super::{Lowerer, sequence};
use crate::eval::node::{Node, Operand, Slot};
use crate::eval::nodes::assign::Declare;
use crate::eval::nodes::compare::IntRelation;
use crate::eval::nodes::control::{self, CatchReturn, Counter, Exits, If, IfChain, LoopBody, Step};
use crate::ir::{Block, Expr, ExprKind, ForEach, Literal, Loop, LoopId, Place, VariableId};
use crate::source::Span;
use crate::syntax::operator::BinaryOp;
use crate::value::Value;

impl Lowerer<'_> {
    pub(super) fn block(&mut self, block: &Block) -> Operand {
        self.with_own_slots(|this| {
            let mut statements = this.implicit_variables(block);
            let Some((last, leading)) = block.statements.split_last() else {
                return Operand::constant(Value::NULL);
            };
            statements.extend(leading.iter().filter_map(|statement| this.statement(statement)));
            sequence(statements, this.expr(last))
        })
    }

    fn implicit_variables(&mut self, block: &Block) -> Vec<Box<dyn Node>> {
        let declare = |&variable: &VariableId| -> Box<dyn Node> {
            let value = Operand::constant(&Literal::blank(&self.program[variable].ty));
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
        if let [(Expr { kind: ExprKind::Not(test), .. }, body)] = arms {
            let (condition, unless) = (self.condition(test), branch(self, body));
            return Operand::of(If { condition, then: branch(self, otherwise), otherwise: unless });
        }
        let arms: Vec<_> =
            arms.iter().map(|(test, body)| (self.condition(test), branch(self, body))).collect();
        let otherwise = branch(self, otherwise);
        match <[_; 1]>::try_from(arms) {
            Ok([(condition, then)]) => Operand::of(If { condition, then, otherwise }),
            Err(arms) => Operand::of(IfChain { arms: arms.into(), otherwise }),
        }
    }

    fn loop_body(&mut self, id: LoopId, body: &Expr, span: Span) -> LoopBody {
        let statements = self.with_own_slots(|this| match &body.unwrapped().kind {
            ExprKind::Block(block) => {
                let mut statements = this.implicit_variables(block);
                statements.extend(
                    block.statements.iter().filter_map(|statement| this.statement(statement)),
                );
                statements
            }
            _ => this.statement(body.unwrapped()).into_iter().collect(),
        });
        LoopBody { id, statements: statements.into(), span }
    }

    /// Rule: a `for` keeps its counter to itself. Valid if it compares a local with a limit and
    /// adds an amount to that local, and its body assigns to none of the three.
    fn counter(&mut self, it: &Loop) -> Option<Counter> {
        let (ExprKind::Relation(relation, counter, limit), ExprKind::Update(update)) =
            (&it.condition.kind, &it.update.as_ref()?.unwrapped().kind)
        else {
            return None;
        };
        let (Slot(slot), variable) = (self.slot(counter)?, counter.as_variable()?);
        let is_fixed = |expr: &Expr| match expr.as_variable() {
            Some(other) => other != variable && !self.may_assign(&it.body, other),
            None => expr.as_literal().is_some(),
        };
        let is_counted = matches!(update.place, Place::Variable(updated) if updated == variable)
            && matches!(update.op, BinaryOp::Add | BinaryOp::Subtract)
            && is_fixed(limit)
            && is_fixed(&update.operand)
            && !self.may_assign(&it.body, variable);
        let relation = IntRelation::new(*relation).filter(|_| is_counted)?;
        let counts_down = update.op == BinaryOp::Subtract;
        Some(Counter {
            slot,
            relation,
            limit: self.expr(limit),
            amount: self.expr(&update.operand),
            counts_down,
        })
    }

    pub(super) fn conditional_loop(&mut self, it: &Loop, span: Span) -> Operand {
        Operand::of(control::Loop {
            condition: self.condition(&it.condition),
            starts_with_body: it.starts_with_body,
            body: self.loop_body(it.id, &it.body, span),
            update: it.update.as_ref().and_then(|update| self.statement(update)),
            counter: self.fast(|this| this.counter(it)),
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
                (self.condition(&arms[0].0), &arms[0].1)
            }
            ExprKind::And(test, exit) if ends_in_return(exit) => (self.condition(test), &**exit),
            ExprKind::Or(test, exit) if ends_in_return(exit) => (self.negated(test), &**exit),
            _ => return self.statement(statement).map(Step::Do),
        };
        Some(Step::ReturnIf(condition, self.result(exit)))
    }
}

fn ends_in_return(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Return(_) => true,
        ExprKind::Block(block) => block.statements.last().is_some_and(ends_in_return),
        _ => false,
    }
}
