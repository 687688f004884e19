//! Runs a fused method chain: one loop passes each item through the stages, such as `map` and
//! `filter`, and then to the final operation, such as `sum`.

use std::cmp::Ordering;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ptr;

use super::closure::Closure;
use crate::eval::fast::arguments::clear;
use crate::eval::fast::items::Items;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::methods::MethodSite;
use crate::eval::fast::terms::Direct;
use crate::runtime::builtins::Body;
use crate::runtime::value::limits::{check_size, check_whole};

#[repr(u8)]
pub enum Stage {
    Map(Closure),
    /// Keeps the items for which the closure has this truth value.
    Filter(Closure, bool),
    MapWithIndex(Closure),
    Limit,
}

pub enum End {
    List,
    Each(Closure),
    Reduce(Closure),
    /// Adds up the items. Ints, longs and doubles are added inline, and anything else by calling
    /// the `sum` built-in that is held here.
    Sum(&'static Builtin),
    /// `min` or `max`, by the items themselves or by a key.
    Extreme(Ordering, Option<Closure>),
    Count {
        is_long: bool,
    },
    First,
    /// Stops at the first item that passes every stage. The result is `answer` if there is such an
    /// item, and `!answer` if not.
    Any {
        answer: bool,
    },
}

pub struct Pipeline {
    pub source: Operand,
    /// The `n` of the chain's `limit(n)` call, if it has one.
    pub limit: Option<Direct>,
    /// The built-in that the chain's first call is expected to run: `filter`, in
    /// `xs.filter{ … }.sum()`. The fused loop is used only if the method of that name on `xs` turns
    /// out to be this built-in.
    pub first: &'static Builtin,
    /// The chain's method calls in order, to be made one by one when the fused loop cannot be used.
    pub sites: Box<[MethodSite]>,
    pub stages: Box<[Stage]>,
    pub end: End,
    /// The slots that the closures use, which are cleared after the loop.
    pub slots: Range<usize>,
    pub span: Span,
}

/// The input of the fused loop: an iterator over the chain's first receiver, and how many items its
/// `limit` stage may let through.
type Walk = (Items, i32);

impl Node for Pipeline {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let is_walked = |source: &Value| {
            self.sites[0].builtin_for(source).is_some_and(|it| ptr::eq(it, self.first))
        };
        let has_room = frame.interpreter.budget.check_depth(frame.depth + 1).is_ok();
        let limit = self.limit.as_ref().map_or(Some(i32::MAX), |it| it.get(frame)?.as_int());
        let source = self.source.lazy(frame)?;
        if let Some(limit @ 0..) = limit
            && has_room
            && !matches!(&source, Outcome::Value(value) if !is_walked(value))
        {
            let items = Items::of(frame, source, self.span)?;
            return self.run(frame, (items, limit));
        }
        self.send(frame, source).and_then(|it| self.last().plain.site.finish(frame, it))
    }

    /// If the chain ends in a lazy method such as `map`, the caller wants a lazy sequence, which
    /// the fused loop cannot produce. The ordinary method calls are made instead.
    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let last = self.last().plain.name.builtin_for_chain();
        if !last.is_some_and(|it| matches!(it.body, Body::Stage(_))) {
            return self.eval(frame).map(Outcome::Value);
        }
        let source = self.source.lazy(frame)?;
        self.send(frame, source)
    }
}

impl Pipeline {
    fn last(&self) -> &MethodSite {
        &self.sites[self.sites.len() - 1]
    }

    #[inline(never)]
    fn send(&self, frame: &mut Frame, source: Outcome) -> Flow<Outcome> {
        self.sites.iter().try_fold(source, |receiver, site| site.send_lazily(frame, receiver))
    }

    fn run(&self, frame: &mut Frame, items: Walk) -> Flow<Value> {
        let span = self.span;
        let result = match &self.end {
            End::List => {
                let push = inlined!(|frame: &mut Frame, list: &mut Vec<_>, item| {
                    if list.len() == list.capacity() {
                        frame.attempt(span, |_| check_whole::<Value>(list.len() + 1))?;
                    }
                    list.push(item);
                    Ok(Continue(()))
                });
                let list = match &*self.stages {
                    [Stage::Map(only)] => self.each(frame, items.0, only, Vec::new(), push)?,
                    _ => self.fold(frame, items, Vec::new(), push)?,
                };
                frame.attempt(span, |_| check_size::<Value>(list.len()))?;
                list.into()
            }
            End::Each(action) if self.stages.is_empty() => {
                self.each(frame, items.0, action, Value::NULL, |_, _, ()| Ok(Continue(())))?
            }
            End::Each(action) => self.fold(frame, items, Value::NULL, |frame, _, item| {
                action.call(frame, item).map(Continue)
            })?,
            End::Reduce(combine) => {
                let initial = match &self.last().plain.site.values[..] {
                    [initial, _] => Some(initial.eval(frame)?),
                    _ => None,
                };
                let result = self.fold(frame, items, initial, |frame, result, item| {
                    *result = Some(match result.take() {
                        Some(so_far) => combine.eval_pair(frame, so_far, item)?,
                        None => item,
                    });
                    Ok(Continue(()))
                });
                result?.into()
            }
            End::Sum(builtin) => self.fold(frame, items, Value::from(0), |frame, sum, item| {
                match primitive::apply(BinaryOp::Add, sum, &item) {
                    Some(next) => forget_numbers([mem::replace(sum, next), item]),
                    None => *sum = add_by_builtin(frame, builtin, [sum.take(), item], span)?,
                }
                Ok(Continue(()))
            })?,
            End::Extreme(wanted, key_of) => self.extreme(frame, items, *wanted, key_of.as_ref())?,
            End::Count { is_long } => {
                let count = self.fold(frame, items, 0_i64, |_, count, _| {
                    *count += 1;
                    Ok(Continue(()))
                })?;
                i32::try_from(count).ok().filter(|_| !is_long).map_or(count.into(), Value::from)
            }
            End::First | End::Any { .. } => {
                let first = self.fold(frame, items, None, |_, first, item| {
                    *first = Some(item);
                    Ok(Break(()))
                })?;
                match self.end {
                    End::Any { answer } => (first.is_some() == answer).into(),
                    _ => first.into(),
                }
            }
        };
        clear(frame, &self.slots);
        Ok(result)
    }

    /// Like `fold`, but faster, for the commonest chains, which have just one closure.
    #[inline(never)]
    fn each<S, U: Usage>(
        &self,
        frame: &mut Frame,
        items: Items,
        closure: &Closure,
        mut state: S,
        take: impl Fn(&mut Frame, &mut S, U) -> Flow<ControlFlow<()>>,
    ) -> Flow<S> {
        let visit = inlined!(|frame: &mut Frame, item| {
            frame.attempt(self.span, |frame| frame.interpreter.budget.step())?;
            let result = closure.call(frame, item)?;
            Ok(take(frame, &mut state, result)?.is_continue())
        });
        frame.depth += 1;
        let visited = items.visit(frame, visit);
        frame.depth -= 1;
        visited.map(|()| state)
    }

    #[inline(never)]
    fn extreme(
        &self,
        frame: &mut Frame,
        items: Walk,
        wanted: Ordering,
        key_of: Option<&Closure>,
    ) -> Flow<Value> {
        let best =
            self.fold(frame, items, None, |frame, best: &mut Option<(Value, Value)>, item| {
                let (key, item) = match key_of {
                    Some(key_of) => (key_of.call(frame, item.clone())?, item),
                    None => (item, Value::NULL),
                };
                let order = match best {
                    Some((record, _)) if let Some(order) = primitive::order(&key, record) => {
                        Some(order)
                    }
                    _ if key.is_blank_cell() => None,
                    Some((record, _)) => {
                        frame.attempt(self.span, |_| compare::partial_order(&key, record))?
                    }
                    None => Some(wanted),
                };
                if order == Some(wanted) {
                    *best = Some((key, item));
                }
                Ok(Continue(()))
            })?;
        Ok(best.map(|(key, item)| if key_of.is_some() { item } else { key }).into())
    }

    /// The fused loop. Runs each item through the stages, and passes those that survive to `take`,
    /// which accumulates into `state` and can end the loop with `Break`. Returns the final state.
    #[inline(never)]
    fn fold<S>(
        &self,
        frame: &mut Frame,
        (mut items, mut room): Walk,
        mut state: S,
        take: impl Fn(&mut Frame, &mut S, Value) -> Flow<ControlFlow<()>>,
    ) -> Flow<S> {
        FastPath::Pipelines.note_hit();
        let (span, mut index) = (self.span, -1_i32);
        let mut walk = |frame: &mut Frame| {
            'items: while room > 0
                && let Some(mut item) = items.next(frame)?
            {
                frame.attempt(span, |frame| frame.interpreter.budget.step())?;
                for stage in &self.stages {
                    match stage {
                        Stage::Map(closure) => item = closure.call(frame, item)?,
                        Stage::Filter(closure, kept)
                            if closure.call::<bool>(frame, item.clone())? == *kept => {}
                        Stage::Filter(..) => continue 'items,
                        Stage::Limit => room -= 1,
                        Stage::MapWithIndex(closure) => {
                            index = index.wrapping_add(1);
                            item = closure.eval_pair(frame, item, index.into())?;
                        }
                    }
                }
                if take(frame, &mut state, item)?.is_break() {
                    break;
                }
            }
            Ok(())
        };
        frame.depth += 1;
        let walked: Flow<()> = walk(frame);
        frame.depth -= 1;
        walked.map(|()| state)
    }
}

#[inline(never)]
fn add_by_builtin(frame: &mut Frame, sum: &Builtin, [a, b]: [Value; 2], span: Span) -> Flow<Value> {
    let pair = Outcome::Value(List::pair(a, b).into());
    frame.attempt(span, |frame| frame.run_builtin(sum, pair, &[], Some(span))?.into_value(frame))
}
