//! The body of any loop, and the general loop, which evaluates its condition on every iteration.

use crate::analysis::facts::BodyParts;
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::{Exits, fork};
use crate::eval::fast::steps::{Link, Next, Statement};
use crate::eval::nodes::control::catch_jump;
use crate::language::ir::LoopId;

pub struct LoopBody {
    id: LoopId,
    /// The exit is false for a `break`, and true for a `continue` or the end of the body.
    steps: Link<bool>,
    pub span: Span,
}

impl LoopBody {
    pub fn of(lowerer: &mut Lowerer, id: LoopId, parts: BodyParts, span: Span) -> Self {
        let jump = |_: &mut Lowerer, statement: &Expr| match statement.kind {
            ExprKind::Break(target) if target == id => Some(false),
            ExprKind::Continue(target) if target == id => Some(true),
            _ => None,
        };
        let steps = Exits { jump: &jump, result: None }.block(lowerer, parts)(Link::exit(true));
        Self { id, steps, span }
    }

    pub fn as_one_node(&self) -> Option<&dyn Node> {
        let Link::Statement(first) = &self.steps else { return None };
        let (Statement::Run(only), Next(Link::Exit(goes_on))) = &**first else { return None };
        goes_on.then_some(&**only)
    }

    /// Runs the body once, and returns whether the loop continues. `only` is `None`, or the result
    /// of `as_one_node`.
    #[inline(always)]
    pub fn turn(&self, frame: &mut Frame, only: Option<&dyn Node>) -> Flow<bool> {
        let goes_on = match only {
            Some(only) => only.exec(frame).map(|()| true),
            None => self.steps.follow(frame).copied(),
        };
        Ok(goes_on.or_else(|unwind| catch_jump(frame, self.id, unwind))?
            && frame.attempt(self.span, |frame| frame.interpreter.budget.step()).map(|()| true)?)
    }
}

pub struct Loop {
    pub body: LoopBody,
    /// The loop's condition, which leads on to the steps of `body`.
    tested: LoopBody,
    starts_with_body: bool,
    pub update: Operand,
}

impl Loop {
    pub fn of(
        lowerer: &mut Lowerer,
        it: &ir::Loop,
        body: BodyParts,
        update: Option<&Expr>,
        span: Span,
    ) -> Self {
        let condition = fork(lowerer, &it.condition, &it.condition);
        let body = LoopBody::of(lowerer, it.id, body, span);
        let steps = condition([body.steps.share(), Link::exit(false)]);
        let update = update.map_or(Operand::NULL, |update| lowerer.expr(update));
        let tested = LoopBody { steps, ..body };
        Self { body, tested, starts_with_body: it.starts_with_body, update }
    }
}

impl Node for Loop {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let mut next = if self.starts_with_body { &self.body } else { &self.tested };
        while next.turn(frame, None)? {
            self.update.exec(frame)?;
            next = &self.tested;
        }
        Ok(())
    }
}
