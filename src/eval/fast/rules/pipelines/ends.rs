//! What becomes of the items that come through a pipeline's stages.

use std::ops::ControlFlow::{self, Break, Continue};

use super::chain::{Chain, Link, Source};
use crate::eval::fast::numbers::{ADD, Operator};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::call::Message;
use crate::eval::operand::Operand;
use crate::runtime::value::limits::{check_size, check_whole};
use crate::runtime::value::{List, Outcome, Value};

/// A chain that ends in one of its stages.
pub struct Collect(pub Chain);

impl Node for Collect {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let last = &self.0.stages[self.0.stages.len() - 1].link.plain.site;
        let items = match self.0.open(frame)? {
            Source::Items(items) => items,
            Source::Other(outcome) => return last.finish(frame, outcome),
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
        self.0.clear(frame);
        frame.attempt(last.span, |_| check_size::<Value>(list.len()))?;
        Ok(list.into())
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let source = self.0.source.lazy(frame)?;
        self.0.send_plainly(frame, source)
    }
}

/// The last method of a chain, which folds the items into one result.
pub trait End: Sized + 'static {
    fn plain(&self) -> &Message;

    /// Its closure, if it takes one.
    fn link(&self) -> Option<&Link>;

    /// The result if there are no items.
    fn initial(&self, frame: &mut Frame) -> Flow<Value>;

    fn take(&self, frame: &mut Frame, result: &mut Value, item: Value) -> Flow<ControlFlow<()>>;

    fn after(self, chain: Chain) -> Operand {
        Operand::of(Pipeline { chain, end: self })
    }
}

struct Pipeline<E> {
    chain: Chain,
    end: E,
}

impl<E: End> Node for Pipeline<E> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let items = match self.chain.open(frame)? {
            Source::Items(items) => items,
            Source::Other(outcome) => return self.end.plain().send(frame, outcome),
        };
        let mut result = self.end.initial(frame)?;
        self.chain.run(
            frame,
            items,
            &self.end.plain().site,
            #[inline(always)]
            |frame, item| self.end.take(frame, &mut result, item),
        )?;
        self.chain.clear(frame);
        self.end.link().inspect(|link| link.clear(frame));
        Ok(result)
    }
}

pub struct Each(pub Link);

impl End for Each {
    fn plain(&self) -> &Message {
        &self.0.plain
    }

    fn link(&self) -> Option<&Link> {
        Some(&self.0)
    }

    fn initial(&self, _: &mut Frame) -> Flow<Value> {
        Ok(Value::NULL)
    }

    #[inline(always)]
    fn take(&self, frame: &mut Frame, _: &mut Value, item: Value) -> Flow<ControlFlow<()>> {
        self.0.call(frame, item, |body, frame| body.exec(frame), drop).map(Continue)
    }
}

pub struct Reduce(pub Link);

impl End for Reduce {
    fn plain(&self) -> &Message {
        &self.0.plain
    }

    fn link(&self) -> Option<&Link> {
        Some(&self.0)
    }

    fn initial(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.plain.site.values[0].eval(frame)
    }

    #[inline(always)]
    fn take(&self, frame: &mut Frame, result: &mut Value, item: Value) -> Flow<ControlFlow<()>> {
        *result = self.0.call_with_pair(frame, result.take(), item)?;
        Ok(Continue(()))
    }
}

/// It gives `answer` at the first item whose test gives `stops_at`.
pub struct Search {
    pub link: Link,
    pub stops_at: bool,
    pub answer: bool,
}

impl End for Search {
    fn plain(&self) -> &Message {
        &self.link.plain
    }

    fn link(&self) -> Option<&Link> {
        Some(&self.link)
    }

    fn initial(&self, _: &mut Frame) -> Flow<Value> {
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

pub struct Sum(pub Message);

impl End for Sum {
    fn plain(&self) -> &Message {
        &self.0
    }

    fn link(&self) -> Option<&Link> {
        None
    }

    fn initial(&self, _: &mut Frame) -> Flow<Value> {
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
