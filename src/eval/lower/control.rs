//! Blocks, branches, loops and `return`.

use super::{Lowerer, sequence};
use crate::eval::node::{Node, Operand, Slot};
use crate::eval::nodes::assign::Declare;
use crate::eval::nodes::compare::{Condition, IntRelation};
use crate::eval::nodes::control::{
    self, CatchReturn, Counter, Exits, If, IfChain, LoopBody, LoopExit, Statement,
};
use crate::language::ir::{
    Block, Expr, ExprKind, ForEach, Literal, Loop, LoopId, Place, VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::Value;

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
        let arms: Vec<_> =
            arms.iter().map(|(test, body)| (self.condition(test), branch(self, body))).collect();
        let otherwise = branch(self, otherwise);
        match <[_; 1]>::try_from(arms) {
            Ok([(condition, then)]) => Operand::of(If { condition, then, otherwise }),
            Err(arms) => Operand::of(IfChain { arms: arms.into(), otherwise }),
        }
    }

    fn loop_body(&mut self, id: LoopId, body: &Expr, span: Span) -> LoopBody {
        let body = body.unwrapped();
        let statements: Vec<_> = self.with_own_slots(|this| {
            let (implicit, statements) = match &body.kind {
                ExprKind::Block(block) => (this.implicit_variables(block), &block.statements[..]),
                _ => (Vec::new(), std::slice::from_ref(body)),
            };
            let lowered = statements.iter().filter_map(|statement| {
                this.fast(|this| this.jump_as_branch(id, statement))
                    .or_else(|| this.statement(statement).map(Statement::Do))
            });
            implicit.into_iter().map(Statement::Do).chain(lowered).collect()
        });
        LoopBody { id, code: statements.into(), span }
    }

    /// Rule: `continue if …` and `break if …` need no unwinding. Valid directly in their own loop.
    fn jump_as_branch(&mut self, id: LoopId, statement: &Expr) -> Option<Statement<LoopExit>> {
        let guarded = Guarded::of(statement)?;
        let exit = match guarded.action.unwrapped().kind {
            ExprKind::Break(target) if target == id => LoopExit::Break,
            ExprKind::Continue(target) if target == id => LoopExit::Continue,
            _ => return None,
        };
        Some(Statement::ExitIf(self.guard(&guarded), exit))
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
                    let implicit = this.implicit_variables(block).into_iter().map(Statement::Do);
                    let statements: Box<[_]> =
                        implicit.chain(leading.iter().filter_map(|it| this.leading(it))).collect();
                    let last = this.result(last);
                    if statements.is_empty() {
                        last
                    } else {
                        Operand::of(Exits { statements, last })
                    }
                }))
            }
            _ => None,
        }
    }

    /// A statement before the last of a block that gives its function's result.
    fn leading(&mut self, statement: &Expr) -> Option<Statement<Operand>> {
        match Guarded::of(statement).filter(|it| ends_in_return(it.action)) {
            Some(exit) => Some(Statement::ExitIf(self.guard(&exit), self.result(exit.action))),
            None => self.statement(statement).map(Statement::Do),
        }
    }

    fn guard(&mut self, guarded: &Guarded) -> Condition {
        let condition = self.condition(guarded.test);
        if guarded.acts_if_true { condition } else { condition.negated() }
    }
}

/// `action if test`, `test and action` or `test or action`.
struct Guarded<'a> {
    test: &'a Expr,
    acts_if_true: bool,
    action: &'a Expr,
}

impl<'a> Guarded<'a> {
    fn of(statement: &'a Expr) -> Option<Self> {
        let (test, acts_if_true, action) = match &statement.kind {
            ExprKind::If(arms, otherwise)
                if let [(test, action)] = &arms[..]
                    && otherwise.is_null() =>
            {
                (test, true, action)
            }
            ExprKind::And(test, action) => (&**test, true, &**action),
            ExprKind::Or(test, action) => (&**test, false, &**action),
            _ => return None,
        };
        Some(Self { test, acts_if_true, action })
    }
}

fn ends_in_return(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Return(_) => true,
        ExprKind::Block(block) => block.statements.last().is_some_and(ends_in_return),
        _ => false,
    }
}
