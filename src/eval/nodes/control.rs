//! Blocks, branches, loops and jumps.

use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node, Reason, Unwind};
use crate::eval::operand::Operand;
use crate::language::ir::LoopId;
use crate::language::source::Span;
use crate::runtime::ops::cells;
use crate::runtime::value::{Outcome, Value};

/// Runs statements in order, and evaluates to the value of the last.
pub struct Block {
    statements: Box<[Box<dyn Node>]>,
    last: Operand,
}

impl Block {
    pub fn of(statements: Vec<Box<dyn Node>>, last: Operand) -> Operand {
        if statements.is_empty() {
            return last;
        }
        Operand::of(Self { statements: statements.into(), last })
    }
}

impl Node for Block {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.statements.iter().try_for_each(|statement| statement.exec(frame))?;
        self.last.eval(frame)
    }
}

/// An `if` with any `else if`s, or a `? :` expression.
pub struct If {
    /// The condition and the result of each branch.
    pub arms: Box<[(Operand, Operand)]>,
    pub otherwise: Operand,
}

impl Node for If {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        for (condition, result) in &self.arms {
            if condition.test(frame)? {
                return result.eval(frame);
            }
        }
        self.otherwise.eval(frame)
    }
}

pub struct LoopBody {
    pub id: LoopId,
    pub code: Operand,
    pub span: Span,
}

impl LoopBody {
    /// Runs the body once, and returns whether the loop continues.
    fn turn(&self, frame: &mut Frame) -> Flow<bool> {
        frame.attempt(self.span, |frame| frame.interpreter.budget.step())?;
        self.code.exec(frame).map(|()| true).or_else(|unwind| catch_jump(frame, self.id, unwind))
    }
}

/// Catches a `break` or `continue` that targets this loop, and returns whether the loop continues.
#[inline(never)]
pub fn catch_jump(frame: &mut Frame, id: LoopId, unwind: Unwind) -> Flow<bool> {
    match frame.catch(unwind) {
        Reason::Continue(target) if target == id => Ok(true),
        Reason::Break(target) if target == id => Ok(false),
        other => Err(frame.unwind(other)),
    }
}

/// `while`, `do … until`, or `for (;;)`.
pub struct Loop {
    pub condition: Operand,
    pub starts_with_body: bool,
    pub body: LoopBody,
    pub update: Operand,
}

impl Node for Loop {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if !self.starts_with_body || self.body.turn(frame)? {
            while self.condition.test(frame)? && self.body.turn(frame)? {
                self.update.exec(frame)?;
            }
        }
        Ok(Value::NULL)
    }
}

/// `for (variable in items)`
pub struct ForEach {
    pub variable: Storage,
    pub items: Operand,
    pub body: LoopBody,
}

impl Node for ForEach {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (items, span) = (self.items.lazy(frame)?, self.body.span);
        if let Outcome::Value(source) = &items {
            frame.attempt(span, |_| cells::check_loop_source(source))?;
        }
        let mut items = frame.attempt(span, |_| items.into_sequence())?;
        while let Some(item) = frame.attempt(span, |frame| items.next(frame))? {
            frame.define(self.variable, item);
            if !self.body.turn(frame)? {
                break;
            }
        }
        Ok(Value::NULL)
    }
}

pub enum Jump {
    Break(LoopId),
    Continue(LoopId),
    Return(Operand),
}

impl Node for Jump {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let reason = match self {
            Self::Break(id) => Reason::Break(*id),
            Self::Continue(id) => Reason::Continue(*id),
            Self::Return(value) => Reason::Return(value.eval(frame)?),
        };
        Err(frame.unwind(reason))
    }
}

/// A `${ … }` in a string that contains a `return`. The `return` gives the value of the `${ … }`,
/// and does not leave the enclosing function.
pub struct CatchReturn(pub Operand);

impl Node for CatchReturn {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame).or_else(|unwind| frame.catch_return(unwind))
    }
}
