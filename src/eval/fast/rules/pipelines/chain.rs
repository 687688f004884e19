//! The source and the stages of a pipeline, and the loop that takes each item through them.

use std::ops::ControlFlow;

use crate::eval::fast::callbacks::{Closure, Takes, copy_items};
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::rules::in_frame::{self, InFrame, literal_closure};
use crate::eval::fast::slots::{self, one_deeper};
use crate::eval::function::function_value;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::call::{CallSite, Message};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, MethodCall};
use crate::runtime::builtins::Quick;
use crate::runtime::value::{Function, List, Outcome, Runtime, Sequence, Value};

/// A method of the chain, with its closure.
pub struct Link {
    closure: Closure<InFrame>,
    /// The closure as a value.
    function: Function,
    pub plain: Message,
}

impl Link {
    pub fn of(lowerer: &mut Lowerer, call: &MethodCall, expr: &Expr) -> Option<Self> {
        let (_, leading) = call.args.values.split_last()?;
        let mut values = lowerer.exprs(leading).into_vec();
        let closure = in_frame::closure(lowerer, literal_closure(call)?)?;
        let function = function_value(closure.clone(), Box::default()).as_function()?.clone();
        values.push(Operand::constant(function.clone()));
        let site = CallSite { values: values.into(), names: Box::default(), span: expr.span };
        Some(Self { closure, function, plain: Message::new(call, site) })
    }

    /// The closure's variables are cleared once, after the loop.
    pub fn clear(&self, frame: &mut Frame) {
        slots::clear(frame, &self.closure.quarters.slots);
    }

    #[inline(always)]
    pub fn test(&self, frame: &mut Frame, item: Value) -> Flow<bool> {
        self.call(frame, item, |body, frame| body.test(frame), Value::into_truth)
    }

    /// Gives the closure an item: whole, or taken apart as by `{ x, y -> … }`.
    #[inline(always)]
    pub fn call<T>(
        &self,
        frame: &mut Frame,
        item: Value,
        run: impl FnOnce(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl FnOnce(Value) -> T,
    ) -> Flow<T> {
        let (base, takes) = (self.closure.quarters.slots.start, self.closure.takes);
        if takes == Takes::Whole {
            frame.slots[base].overwrite(item);
        } else if let Some(list) = takes.items_of(&item) {
            copy_items(list, &mut frame.slots[base..]);
        } else {
            return self.call_in_full(frame, item).map(returned);
        }
        self.run_body(frame, run, returned)
    }

    #[inline(always)]
    pub fn call_with_pair(&self, frame: &mut Frame, first: Value, second: Value) -> Flow<Value> {
        if self.closure.takes != Takes::Items(2) {
            return self.call_in_full(frame, List::pair(first, second).into());
        }
        let base = self.closure.quarters.slots.start;
        frame.slots[base].overwrite(first);
        frame.slots[base + 1].overwrite(second);
        self.run_body(frame, |body, frame| body.eval(frame), |it| it)
    }

    #[inline(never)]
    fn call_in_full(&self, frame: &mut Frame, item: Value) -> Flow<Value> {
        frame.attempt(self.plain.site.span, |frame| frame.call_with_one(&self.function, item))
    }

    /// Runs the closure, once its parameters have their values.
    #[inline(always)]
    fn run_body<T>(
        &self,
        frame: &mut Frame,
        run: impl FnOnce(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl FnOnce(Value) -> T,
    ) -> Flow<T> {
        let (routine, span) = (&self.closure.routine, self.plain.site.span);
        frame.attempt(span, |frame| frame.interpreter.budget.step())?;
        one_deeper(frame, |frame| run(&*routine.body, frame))
            .or_else(|unwind| slots::resume(frame, routine, unwind, span).map(returned))
    }
}

pub struct Stage {
    pub role: Quick,
    pub link: Link,
}

pub struct Chain {
    pub source: Operand,
    pub stages: Box<[Stage]>,
}

pub enum Source {
    Items(Sequence),
    /// It has none, as an instance or null has not, and the plain definition has made this of it.
    Other(Outcome),
}

impl Chain {
    pub fn open(&self, frame: &mut Frame) -> Flow<Source> {
        Ok(match self.source.lazy(frame)? {
            Outcome::Lazy(items) => Source::Items(items),
            Outcome::Value(value) if let Ok(items) = Sequence::over(&value) => Source::Items(items),
            other => Source::Other(self.send_plainly(frame, other)?),
        })
    }

    pub fn clear(&self, frame: &mut Frame) {
        self.stages.iter().for_each(|stage| stage.link.clear(frame));
    }

    pub fn send_plainly(&self, frame: &mut Frame, source: Outcome) -> Flow<Outcome> {
        self.stages
            .iter()
            .try_fold(source, |items, stage| stage.link.plain.send_lazily(frame, items))
    }

    /// Hands `end` each item that comes through all the stages, until it has seen enough.
    #[inline(always)]
    pub fn run(
        &self,
        frame: &mut Frame,
        mut items: Sequence,
        last: &CallSite,
        mut end: impl FnMut(&mut Frame, Value) -> Flow<ControlFlow<()>>,
    ) -> Flow<()> {
        let mut index: i32 = -1;
        'items: while let Some(mut item) = frame.attempt(last.span, |frame| items.next(frame))? {
            for Stage { role, link } in &self.stages {
                match role {
                    Quick::Filter if link.test(frame, item.clone())? => {}
                    Quick::Filter => continue 'items,
                    Quick::MapWithIndex => {
                        index = index.wrapping_add(1);
                        item = link.call_with_pair(frame, item, index.into())?;
                    }
                    _ => item = link.call(frame, item, |body, frame| body.eval(frame), |it| it)?,
                }
            }
            if end(frame, item)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
