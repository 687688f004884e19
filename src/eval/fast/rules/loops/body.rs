//! The body of any loop, and the general loop, which evaluates its condition on every iteration.

use std::ptr;

use crate::analysis::facts::BodyParts;
use crate::eval::fast::condition::Condition;
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::{Exits, Statements};
use crate::eval::nodes::control::catch_jump;
use crate::language::ir::LoopId;

pub struct LoopBody {
    id: LoopId,
    code: BodyCode,
    pub span: Span,
}

enum BodyCode {
    One(Box<dyn Node>),
    /// A list of statements. Running it returns `false` for a `break` and `true` for a `continue`.
    Many(Statements<bool>),
}

impl LoopBody {
    pub fn of(lowerer: &mut Lowerer, id: LoopId, parts: BodyParts, span: Span) -> Self {
        // `turn` treats the end of the body as a `continue`, so a `break` there must unwind.
        let is_last = |statement| parts.1.last().is_some_and(|last| ptr::eq(last, statement));
        let jump = |_: &mut Lowerer, statement: &Expr| match statement.kind {
            ExprKind::Break(target) if target == id && !is_last(ptr::from_ref(statement)) => {
                Some(false)
            }
            ExprKind::Continue(target) if target == id => Some(true),
            _ => None,
        };
        let statements = Statements::of(lowerer, parts, &Exits { jump: &jump, result: None });
        let code = match statements.len() {
            1 => statements
                .into_nodes()
                .map_or_else(BodyCode::Many, |mut it| BodyCode::One(it.remove(0))),
            _ => BodyCode::Many(statements),
        };
        Self { id, code, span }
    }

    pub fn as_one_node(&self) -> Option<&dyn Node> {
        if let BodyCode::One(only) = &self.code { Some(&**only) } else { None }
    }

    /// Runs the body once, and returns whether the loop continues.
    #[inline(always)]
    pub fn turn(&self, frame: &mut Frame) -> Flow<bool> {
        match &self.code {
            BodyCode::One(only) => self.turn_of(&**only, frame),
            BodyCode::Many(all) => {
                frame.attempt(self.span, |frame| frame.interpreter.budget.step())?;
                match all.run(frame) {
                    Ok(None) => Ok(true),
                    Ok(Some(&continues)) => Ok(continues),
                    Err(unwind) => catch_jump(frame, self.id, unwind),
                }
            }
        }
    }

    /// Like `turn`, given the result of `as_one_node`.
    #[inline(always)]
    pub fn turn_of(&self, only: &dyn Node, frame: &mut Frame) -> Flow<bool> {
        frame.attempt(self.span, |frame| frame.interpreter.budget.step())?;
        only.exec(frame).map(|()| true).or_else(|unwind| catch_jump(frame, self.id, unwind))
    }
}

pub struct Loop {
    condition: Condition,
    starts_with_body: bool,
    pub body: LoopBody,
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
        Self {
            condition: Condition::of(lowerer, &it.condition),
            starts_with_body: it.starts_with_body,
            body: LoopBody::of(lowerer, it.id, body, span),
            update: update.map_or(Operand::NULL, |update| lowerer.expr(update)),
        }
    }
}

impl Node for Loop {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let mut skips_test = self.starts_with_body;
        while (mem::take(&mut skips_test) || self.condition.test(frame)?)
            && self.body.turn(frame)?
        {
            self.update.exec(frame)?;
        }
        Ok(())
    }
}
