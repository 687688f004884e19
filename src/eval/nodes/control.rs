//! Blocks, branches, loops and jumps.

use super::assign::Definition;
use super::compare::{Condition, IntRelation};
use super::eval_by_exec;
use crate::eval::frame::{Flow, Frame, Reason, Unwind};
use crate::eval::node::{Node, Operand};
use crate::language::ir::LoopId;
use crate::language::source::Span;
use crate::runtime::value::Value;

pub struct Block {
    pub statements: Box<[Box<dyn Node>]>,
    pub last: Operand,
}

impl Block {
    #[inline(always)]
    fn lead_up(&self, frame: &mut Frame) -> Flow<&Operand> {
        self.statements.iter().try_for_each(|statement| statement.exec(frame))?;
        Ok(&self.last)
    }
}

/// Implements each way of evaluating a node by handing it on to the operand that `$choose` gives.
macro_rules! by_chosen_operand {
    ($choose:ident) => {
        by_chosen_operand!($choose: eval -> Value, exec -> (), test -> bool, int -> i32, double -> f64);
    };
    ($choose:ident: $($method:ident -> $result:ty),*) => {$(
        fn $method(&self, frame: &mut Frame) -> Flow<$result> {
            self.$choose(frame)?.$method(frame)
        }
    )*};
}

impl Node for Block {
    by_chosen_operand!(lead_up);
}

/// A statement of a body that may be left early by a branch, with no unwinding.
pub enum Statement<Exit> {
    Do(Box<dyn Node>),
    ExitIf(Condition, Exit),
}

/// Runs the statements up to the first exit that is taken, and gives that.
#[inline(always)]
fn run_to_exit<'a, Exit>(
    statements: &'a [Statement<Exit>],
    frame: &mut Frame,
) -> Flow<Option<&'a Exit>> {
    for statement in statements {
        match statement {
            Statement::Do(node) => node.exec(frame)?,
            Statement::ExitIf(condition, exit) if condition.test(frame)? => return Ok(Some(exit)),
            Statement::ExitIf(..) => {}
        }
    }
    Ok(None)
}

/// The body of a function, whose exits are the results of `return`s.
pub struct Exits {
    pub statements: Box<[Statement<Operand>]>,
    pub last: Operand,
}

impl Exits {
    #[inline(always)]
    fn exit(&self, frame: &mut Frame) -> Flow<&Operand> {
        Ok(run_to_exit(&self.statements, frame)?.unwrap_or(&self.last))
    }
}

impl Node for Exits {
    by_chosen_operand!(exit);
}

pub struct If {
    pub condition: Condition,
    pub then: Operand,
    pub otherwise: Operand,
}

/// Each branch has a call of its own, so that neither waits for the condition to be worked out.
macro_rules! by_branch {
    ($($method:ident -> $result:ty),*) => {$(
        fn $method(&self, frame: &mut Frame) -> Flow<$result> {
            if self.condition.test(frame)? {
                self.then.$method(frame)
            } else {
                self.otherwise.$method(frame)
            }
        }
    )*};
}

impl Node for If {
    by_branch!(eval -> Value, exec -> (), test -> bool, int -> i32, double -> f64);
}

/// An `if` with `else if`s, or a `switch`.
pub struct IfChain {
    pub arms: Box<[(Condition, Operand)]>,
    pub otherwise: Operand,
}

impl IfChain {
    #[inline(always)]
    fn branch(&self, frame: &mut Frame) -> Flow<&Operand> {
        for (condition, result) in &self.arms {
            if condition.test(frame)? {
                return Ok(result);
            }
        }
        Ok(&self.otherwise)
    }
}

impl Node for IfChain {
    by_chosen_operand!(branch);
}

/// The body of a loop of any kind.
pub struct LoopBody {
    pub id: LoopId,
    pub code: LoopCode,
    pub span: Span,
}

pub enum LoopCode {
    One(Box<dyn Node>),
    Many(Box<[Statement<LoopExit>]>),
}

impl From<Vec<Statement<LoopExit>>> for LoopCode {
    fn from(statements: Vec<Statement<LoopExit>>) -> Self {
        match <[_; 1]>::try_from(statements) {
            Ok([Statement::Do(only)]) => Self::One(only),
            Ok(exit) => Self::Many(exit.into()),
            Err(all) => Self::Many(all.into()),
        }
    }
}

#[derive(PartialEq)]
pub enum LoopExit {
    Break,
    Continue,
}

impl LoopBody {
    /// Takes one turn, and tells whether the loop goes on.
    #[inline(always)]
    pub fn turn(&self, frame: &mut Frame) -> Flow<bool> {
        frame.attempt(self.span, |frame| frame.interpreter.budget.step())?;
        let goes_on = match &self.code {
            LoopCode::One(only) => only.exec(frame).map(|()| true),
            LoopCode::Many(all) => {
                run_to_exit(all, frame).map(|exit| exit != Some(&LoopExit::Break))
            }
        };
        goes_on.or_else(|unwind| self.after_jump(frame, unwind))
    }

    #[inline(never)]
    fn after_jump(&self, frame: &mut Frame, unwind: Unwind) -> Flow<bool> {
        match frame.catch(unwind) {
            Reason::Continue(id) if id == self.id => Ok(true),
            Reason::Break(id) if id == self.id => Ok(false),
            other => Err(frame.unwind(other)),
        }
    }
}

pub struct Loop {
    pub condition: Condition,
    pub starts_with_body: bool,
    pub body: LoopBody,
    pub update: Option<Box<dyn Node>>,
    pub counter: Option<Counter>,
}

/// `for (; i < limit; i += amount)`, where the body changes none of the three.
pub struct Counter {
    pub slot: usize,
    pub relation: IntRelation,
    pub limit: Operand,
    pub amount: Operand,
    pub counts_down: bool,
}

impl Counter {
    /// The first value, the limit and the step, if they all turn out to be ints.
    fn ints(&self, frame: &Frame) -> Option<(i32, i32, i32)> {
        let (limit, amount) =
            (self.limit.peek(frame).ok()?.as_int()?, self.amount.peek(frame).ok()?.as_int()?);
        Some((
            frame.slot(self.slot).as_int()?,
            limit,
            if self.counts_down { amount.wrapping_neg() } else { amount },
        ))
    }
}

impl Node for Loop {
    eval_by_exec!();

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        if let Some(counter @ &Counter { slot, relation, .. }) = self.counter.as_ref()
            && let Some((mut count, limit, step)) = counter.ints(frame)
        {
            let counts = relation.to(limit);
            while counts.contains(count) && self.body.turn(frame)? {
                count = count.wrapping_add(step);
                frame.slot_mut(slot).overwrite(count.into());
            }
            return Ok(());
        }
        if self.starts_with_body && !self.body.turn(frame)? {
            return Ok(());
        }
        while self.condition.test(frame)? && self.body.turn(frame)? {
            if let Some(update) = &self.update {
                update.exec(frame)?;
            }
        }
        Ok(())
    }
}

pub struct ForEach {
    pub variable: Definition,
    pub items: Operand,
    pub body: LoopBody,
}

impl Node for ForEach {
    eval_by_exec!();

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let (items, span) = (self.items.lazy(frame)?, self.body.span);
        let mut items = frame.attempt(span, |_| items.into_sequence())?;
        while let Some(item) = frame.attempt(span, |frame| items.next(frame))? {
            self.variable.define(frame, item);
            if !self.body.turn(frame)? {
                break;
            }
        }
        Ok(())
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

/// `${ … }` with a `return` in it, which ends only this.
pub struct CatchReturn(pub Operand);

impl Node for CatchReturn {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.eval(frame).or_else(|unwind| frame.catch_return(unwind))
    }
}
