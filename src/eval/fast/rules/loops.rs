//! A loop runs the statements of its body by itself. `continue` and `break` are then branches and
//! need no unwinding, which is valid where only blocks and `if`s lie between them and their loop.
//!
//! Gain: 26% on `skips`.

use crate::eval::fast::condition::Condition;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::statements::Branch;
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::control::catch_jump;
use crate::eval::operand::Operand;
use crate::language::ir::{self, Expr, ExprKind, LoopId};
use crate::language::source::Span;
use crate::runtime::value::{Outcome, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Loop(it) => Some(Operand::of(Loop::of(lowerer, it, expr.span))),
        ExprKind::ForEach(it) => Some(lowerer.scoped(|lowerer| {
            let (items, variable) = (lowerer.expr(&it.items), lowerer.allocate(it.variable));
            Operand::of(ForEach {
                variable,
                items,
                body: Body::of(lowerer, it.id, &it.body, expr.span),
            })
        })),
        _ => None,
    }
}

pub struct Body {
    id: LoopId,
    code: Code,
    span: Span,
}

enum Code {
    One(Box<dyn Node>),
    /// An exit tells whether the loop goes on.
    Many(Branch<bool>),
}

impl Body {
    pub fn of(lowerer: &mut Lowerer, id: LoopId, body: &Expr, span: Span) -> Self {
        let jump = |_: &mut Lowerer, statement: &Expr| match statement.kind {
            ExprKind::Break(target) if target == id => Some(false),
            ExprKind::Continue(target) if target == id => Some(true),
            _ => None,
        };
        let code = Branch::of(lowerer, body, &jump).into_node().map_or_else(Code::Many, Code::One);
        Self { id, code, span }
    }

    /// Takes one turn, and tells whether the loop goes on.
    #[inline(always)]
    pub fn turn(&self, frame: &mut Frame) -> Flow<bool> {
        frame.attempt(self.span, |frame| frame.interpreter.budget.step())?;
        let goes_on = match &self.code {
            Code::One(only) => only.exec(frame).map(|()| true),
            Code::Many(all) => all.run(frame).map(|exit| exit != Some(&false)),
        };
        goes_on.or_else(|unwind| catch_jump(frame, self.id, unwind))
    }

    /// Takes a turn with each of the items in the variable.
    #[inline]
    pub fn for_each(&self, frame: &mut Frame, variable: Storage, items: Outcome) -> Flow<Value> {
        let mut items = frame.attempt(self.span, |_| items.into_sequence())?;
        while let Some(item) = frame.attempt(self.span, |frame| items.next(frame))? {
            frame.define(variable, item);
            if !self.turn(frame)? {
                break;
            }
        }
        Ok(Value::NULL)
    }
}

pub struct Loop {
    condition: Condition,
    starts_with_body: bool,
    pub body: Body,
    pub update: Operand,
}

impl Loop {
    pub fn of(lowerer: &mut Lowerer, it: &ir::Loop, span: Span) -> Self {
        Self {
            condition: Condition::of(lowerer, &it.condition),
            starts_with_body: it.starts_with_body,
            body: Body::of(lowerer, it.id, &it.body, span),
            update: it.update.as_ref().map_or(Operand::NULL, |update| lowerer.expr(update)),
        }
    }
}

impl Node for Loop {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        if !self.starts_with_body || self.body.turn(frame)? {
            while self.condition.test(frame)? && self.body.turn(frame)? {
                self.update.exec(frame)?;
            }
        }
        Ok(())
    }
}

struct ForEach {
    variable: Storage,
    items: Operand,
    body: Body,
}

impl Node for ForEach {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let items = self.items.lazy(frame)?;
        self.body.for_each(frame, self.variable, items)
    }
}
