//! A chain such as `list.filter{ … }.map{ … }.sum()` is one loop, which takes each item through
//! every stage. So is `list.each{ … }`.
//!
//! Valid if the closures run in this frame and their parameters have no types, and if the chain ends
//! in `each`, `reduce`, `sum`, a search such as `anyMatch`, or a list.
//!
//! Gain: 24% on `pipeline`.

use std::ops::ControlFlow::{self, Break, Continue};

use super::in_frame::{self, InFrame, literal_closure};
use crate::eval::fast::callbacks::{Closure, Takes, copy_items};
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::numbers::{ADD, Operator};
use crate::eval::fast::slots::{self, one_deeper};
use crate::eval::function::function_value;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::members::MethodName;
use crate::eval::nodes::call::{CallSite, Message};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, MethodCall};
use crate::runtime::builtins::Quick;
use crate::runtime::value::limits::{check_size, check_whole};
use crate::runtime::value::{Function, List, Outcome, Runtime, Sequence, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let (call, last) = link(lowerer, expr)?;
    let mut source = if is_stage(last) { expr } else { &call.receiver };
    let mut stages = Vec::new();
    while let Some((call, role)) = link(lowerer, source).filter(|it| is_stage(it.1)) {
        stages.push((role, call, source));
        source = &call.receiver;
        // Only the items of the source are counted.
        if role == Quick::MapWithIndex {
            break;
        }
    }
    if last == Quick::Sum && stages.is_empty() {
        return None;
    }
    let source = lowerer.expr(source);
    let stage = |(role, call, expr)| Some(Stage { role, link: Link::of(lowerer, call, expr)? });
    let chain =
        Chain { source, stages: stages.into_iter().rev().map(stage).collect::<Option<_>>()? };
    Some(match last {
        Quick::Each => chain.ending_in(Each(Link::of(lowerer, call, expr)?)),
        Quick::Reduce => chain.ending_in(Reduce(Link::of(lowerer, call, expr)?)),
        Quick::Search { stops_at, answer } => {
            chain.ending_in(Search { link: Link::of(lowerer, call, expr)?, stops_at, answer })
        }
        Quick::Sum => chain.ending_in(Sum(Message::new(call, lowerer.site(&[], &[], expr.span)))),
        _ => Operand::of(Collect(chain)),
    })
}

fn is_stage(role: Quick) -> bool {
    matches!(role, Quick::Map | Quick::MapWithIndex | Quick::Filter)
}

/// The call and its role, if it can be a part of such a loop.
fn link<'e>(lowerer: &Lowerer, expr: &'e Expr) -> Option<(&'e MethodCall, Quick)> {
    let ExprKind::CallMethod(call) = &expr.kind else { return None };
    let role = MethodName::new(&call.name).builtin_for_chain()?.quick?;
    match (role, call.args.values.len()) {
        (Quick::Each | Quick::Search { .. }, 1) => {}
        (_, 1) if is_stage(role) => {}
        (Quick::Reduce, 2) => {}
        (Quick::Sum, 0) if !lowerer.environment.traps_overflow => return Some((call, role)),
        _ => return None,
    }
    let closure = literal_closure(call).filter(|it| lowerer.substitutes.in_frame.contains(it))?;
    let params = &lowerer.program[closure].signature.params;
    params.iter().all(|param| param.ty.is_any()).then_some((call, role))
}

/// A method of the chain, with its closure.
struct Link {
    closure: Closure<InFrame>,
    /// The closure as a value.
    function: Function,
    plain: Message,
}

impl Link {
    fn of(lowerer: &mut Lowerer, call: &MethodCall, expr: &Expr) -> Option<Self> {
        let (_, leading) = call.args.values.split_last()?;
        let mut values = lowerer.exprs(leading).into_vec();
        let closure = in_frame::closure(lowerer, literal_closure(call)?)?;
        let function = function_value(closure.clone(), Box::default()).as_function()?.clone();
        values.push(Operand::constant(function.clone()));
        let site = CallSite { values: values.into(), names: Box::default(), span: expr.span };
        Some(Self { closure, function, plain: Message::new(call, site) })
    }

    #[inline(always)]
    fn test(&self, frame: &mut Frame, item: Value) -> Flow<bool> {
        self.call(frame, item, |body, frame| body.test(frame), Value::into_truth)
    }

    /// Gives the closure an item: whole, or taken apart as by `{ x, y -> … }`.
    #[inline(always)]
    fn call<T>(
        &self,
        frame: &mut Frame,
        item: Value,
        run: impl FnOnce(&dyn Node, &mut Frame) -> Flow<T>,
        returned: impl FnOnce(Value) -> T,
    ) -> Flow<T> {
        let Closure { quarters: InFrame { base }, takes, .. } = self.closure;
        if takes == Takes::Whole {
            frame.slots[base].overwrite(item);
        } else if let Some(list) = takes.items_of(&item) {
            copy_items(list, &mut frame.slots[base..]);
        } else {
            return self.call_in_full(frame, item).map(returned);
        }
        self.run(frame, run, returned)
    }

    #[inline(always)]
    fn call_with_pair(&self, frame: &mut Frame, first: Value, second: Value) -> Flow<Value> {
        let Closure { quarters: InFrame { base }, takes: Takes::Items(2), .. } = self.closure
        else {
            return self.call_in_full(frame, List::pair(first, second).into());
        };
        frame.slots[base].overwrite(first);
        frame.slots[base + 1].overwrite(second);
        self.run(frame, |body, frame| body.eval(frame), |it| it)
    }

    #[inline(never)]
    fn call_in_full(&self, frame: &mut Frame, item: Value) -> Flow<Value> {
        frame.attempt(self.plain.site.span, |frame| frame.call_with_one(&self.function, item))
    }

    /// Runs the closure, once its parameters have their values.
    #[inline(always)]
    fn run<T>(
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

struct Stage {
    role: Quick,
    link: Link,
}

struct Chain {
    source: Operand,
    stages: Box<[Stage]>,
}

impl Chain {
    fn ending_in(self, end: impl End) -> Operand {
        Operand::of(Pipeline { chain: self, end })
    }

    /// The items of the source. If it has none, as an instance or null has not, this gives what
    /// the plain definition makes of the stages.
    fn start(&self, frame: &mut Frame) -> Flow<Result<Sequence, Outcome>> {
        Ok(match self.source.lazy(frame)? {
            Outcome::Lazy(items) => Ok(items),
            Outcome::Value(value) if let Ok(items) = Sequence::over(&value) => Ok(items),
            other => Err(self.send_plainly(frame, other)?),
        })
    }

    fn send_plainly(&self, frame: &mut Frame, source: Outcome) -> Flow<Outcome> {
        self.stages
            .iter()
            .try_fold(source, |items, stage| stage.link.plain.send_lazily(frame, items))
    }

    /// Hands `end` each item that comes through all the stages, until it has seen enough.
    #[inline(always)]
    fn run(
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

/// A chain that ends in one of its stages.
struct Collect(Chain);

impl Node for Collect {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let last = &self.0.stages[self.0.stages.len() - 1].link.plain.site;
        let items = match self.0.start(frame)? {
            Ok(items) => items,
            Err(outcome) => return last.finish(frame, outcome),
        };
        let mut list = Vec::new();
        self.0.run(
            frame,
            items,
            last,
            #[inline(always)]
            |frame, item| {
                if list.len() == list.capacity() {
                    frame.attempt(last.span, |_| check_whole::<Value>(list.len() + 1))?;
                }
                list.push(item);
                Ok(Continue(()))
            },
        )?;
        frame.attempt(last.span, |_| check_size::<Value>(list.len()))?;
        Ok(list.into())
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let source = self.0.source.lazy(frame)?;
        self.0.send_plainly(frame, source)
    }
}

/// The last method of a chain, which folds the items into one result.
trait End: 'static {
    fn plain(&self) -> &Message;

    /// The result if there are no items.
    fn start(&self, frame: &mut Frame) -> Flow<Value>;

    fn take(&self, frame: &mut Frame, result: &mut Value, item: Value) -> Flow<ControlFlow<()>>;
}

struct Pipeline<E> {
    chain: Chain,
    end: E,
}

impl<E: End> Node for Pipeline<E> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let items = match self.chain.start(frame)? {
            Ok(items) => items,
            Err(outcome) => return self.end.plain().send(frame, outcome),
        };
        let mut result = self.end.start(frame)?;
        self.chain.run(
            frame,
            items,
            &self.end.plain().site,
            #[inline(always)]
            |frame, item| self.end.take(frame, &mut result, item),
        )?;
        Ok(result)
    }
}

struct Each(Link);

impl End for Each {
    fn plain(&self) -> &Message {
        &self.0.plain
    }

    fn start(&self, _: &mut Frame) -> Flow<Value> {
        Ok(Value::NULL)
    }

    #[inline(always)]
    fn take(&self, frame: &mut Frame, _: &mut Value, item: Value) -> Flow<ControlFlow<()>> {
        self.0.call(frame, item, |body, frame| body.exec(frame), drop).map(Continue)
    }
}

struct Reduce(Link);

impl End for Reduce {
    fn plain(&self) -> &Message {
        &self.0.plain
    }

    fn start(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.plain.site.values[0].eval(frame)
    }

    #[inline(always)]
    fn take(&self, frame: &mut Frame, result: &mut Value, item: Value) -> Flow<ControlFlow<()>> {
        *result = self.0.call_with_pair(frame, result.take(), item)?;
        Ok(Continue(()))
    }
}

/// It gives `answer` at the first item whose test gives `stops_at`.
struct Search {
    link: Link,
    stops_at: bool,
    answer: bool,
}

impl End for Search {
    fn plain(&self) -> &Message {
        &self.link.plain
    }

    fn start(&self, _: &mut Frame) -> Flow<Value> {
        Ok((!self.answer).into())
    }

    #[inline(always)]
    fn take(&self, frame: &mut Frame, result: &mut Value, item: Value) -> Flow<ControlFlow<()>> {
        if self.link.test(frame, item)? != self.stops_at {
            return Ok(Continue(()));
        }
        *result = self.answer.into();
        Ok(Break(()))
    }
}

struct Sum(Message);

impl End for Sum {
    fn plain(&self) -> &Message {
        &self.0
    }

    fn start(&self, _: &mut Frame) -> Flow<Value> {
        Ok(0.into())
    }

    #[inline(always)]
    fn take(&self, frame: &mut Frame, sum: &mut Value, item: Value) -> Flow<ControlFlow<()>> {
        *sum = match ADD.apply(sum, &item) {
            Some(sum) => sum,
            // The built-in adds the other kinds of number, and refuses what is none.
            None => self.0.send(frame, Outcome::Value(List::pair(sum.take(), item).into()))?,
        };
        Ok(Continue(()))
    }
}
