//! Iteration for `for … in` loops and fused method chains. Lists and ranges are iterated directly,
//! without the cost of a general lazy `Sequence`.

use super::prelude::*;
use super::rules::constructors::shared_constant;
use super::terms::{element, list_item};
use crate::eval::nodes::call::CallBuiltin;
use crate::runtime::value::Sequence;

/// An arithmetic progression of ints or longs.
pub struct Count {
    next: i64,
    step: i64,
    /// The value of `next` once every number has been taken.
    end: i64,
}

impl Count {
    /// Creates a count from `next` up or down to `limit`, exclusive. Returns `None` if the step is
    /// zero, or if stepping past the last number would overflow.
    fn new(next: i64, limit: i64, step: i64) -> Option<Self> {
        let end = match step.unsigned_abs() {
            0 => return None,
            _ if (next < limit) != (step > 0) => next,
            1 => limit,
            size => next.checked_add(
                i64::try_from(next.abs_diff(limit).div_ceil(size)).ok()?.checked_mul(step)?,
            )?,
        };
        Some(Self { next, step, end })
    }

    #[inline(always)]
    fn take(&mut self) -> Option<i64> {
        Some(self.next).filter(|&number| number != self.end).inspect(|_| self.next += self.step)
    }
}

#[repr(u8)]
pub enum Items {
    /// A list and the index of its next item. The list is not copied, so items that the loop adds
    /// are visited too.
    List(List, i64),
    Ints(Count),
    Other(OtherItems),
}

/// The less common kinds of iterator. They are split from `Items` to keep that enum at three
/// variants, so that a `match` on it compiles to comparisons instead of a jump table.
pub enum OtherItems {
    Longs(Count),
    /// A string or an array, and the index of its next character or element.
    Indexed(Value, i64),
    Sequence(Sequence, Span),
}

impl Items {
    /// Passes each item to `visit`, until that returns false. It is faster than a loop over `next`,
    /// but `visit` is compiled three times.
    #[inline(always)]
    pub fn visit(
        self,
        frame: &mut Frame,
        visit: impl Fn(&mut Frame, Value) -> Flow<bool>,
    ) -> Flow<()> {
        match self {
            Self::List(list, mut index) => {
                while let Some(item) = list_item(&list, index)
                    && visit(frame, item)?
                {
                    index += 1;
                }
            }
            Self::Ints(Count { mut next, step, end }) => {
                while next != end && visit(frame, (next as i32).into())? {
                    next += step;
                }
            }
            Self::Other(mut items) => {
                while let Some(item) = items.next(frame)?
                    && visit(frame, item)?
                {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn next(&mut self, frame: &mut Frame) -> Flow<Option<Value>> {
        match self {
            Self::List(list, index) => {
                *index += 1;
                Ok(list_item(list, *index - 1))
            }
            Self::Ints(count) => Ok(count.take().map(|number| (number as i32).into())),
            Self::Other(other) => other.next(frame),
        }
    }
}

impl OtherItems {
    #[inline(always)]
    fn next(&mut self, frame: &mut Frame) -> Flow<Option<Value>> {
        match self {
            Self::Longs(count) => Ok(count.take().map(Value::from)),
            Self::Indexed(owner, index) => {
                *index += 1;
                Ok(next_element(owner, *index - 1))
            }
            Self::Sequence(items, span) => frame.attempt(*span, |frame| items.next(frame)),
        }
    }
}

#[inline(never)]
fn next_element(owner: &Value, index: i64) -> Option<Value> {
    element(owner, index)
}

pub enum Source {
    /// `range(from, to)` or `range(from, to, step)`.
    Range(CallBuiltin),
    /// An expression whose value may be a lazy sequence, such as `xs.map{ … }`.
    Lazy(Operand),
    Other(Operand),
}

impl Source {
    pub fn of(lowerer: &mut Lowerer, expr: &Expr) -> Self {
        match &expr.kind {
            ExprKind::CallBuiltin(id, args)
                if let builtin = builtins::get(*id)
                    && builtin.quick == Some(Quick::Range)
                    && args.names.is_empty()
                    && matches!(args.values.len(), 2 | 3) =>
            {
                let site = lowerer.site(&args.values, &[], expr.span);
                Self::Range(CallBuiltin { builtin, site })
            }
            _ if expr.may_be_lazy() => Self::Lazy(lowerer.expr(expr)),
            _ => Self::Other(
                shared_constant(expr).map_or_else(|| lowerer.expr(expr), Operand::constant),
            ),
        }
    }

    pub fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        match self {
            Self::Range(call) => call.lazy(frame),
            Self::Lazy(source) | Self::Other(source) => source.lazy(frame),
        }
    }

    /// Evaluates the expression to iterate over, and returns an iterator whose errors point at
    /// `span`. If `is_walked` returns false for the value, that value is returned as `Err` instead.
    #[inline(always)]
    pub fn open(
        &self,
        frame: &mut Frame,
        span: Span,
        is_walked: impl Fn(&Value) -> bool,
    ) -> Flow<Result<Items, Value>> {
        let source = match self {
            Self::Range(call) => return open_range(call, frame, span).map(Ok),
            Self::Lazy(source) => match source.lazy(frame)? {
                Outcome::Value(value) => value,
                lazy => return open_other(lazy, frame, span).map(Ok),
            },
            Self::Other(source) => source.eval(frame)?,
        };
        Ok(if !is_walked(&source) {
            Err(source)
        } else if let Some(list) = source.as_list() {
            Ok(Items::List(list.clone(), 0))
        } else if let Some(end) = source.as_int() {
            Ok(Items::Ints(Count { next: 0, step: 1, end: end.max(0).into() }))
        } else {
            Ok(open_other(Outcome::Value(source), frame, span)?)
        })
    }
}

#[inline(never)]
fn open_range(call: &CallBuiltin, frame: &mut Frame, span: Span) -> Flow<Items> {
    let bounds = &call.site.values;
    let (from, to) = (bounds[0].eval(frame)?, bounds[1].eval(frame)?);
    let step = bounds.get(2).map_or(Ok(1.into()), |step| step.eval(frame))?;
    if let (Some(first), Some(limit), Some(step)) =
        (from.as_int_or_long(), to.as_int_or_long(), step.as_int())
        && let Some(count) = Count::new(first, limit, step.into())
    {
        if from.as_long().is_some() {
            return Ok(Items::Other(OtherItems::Longs(count)));
        } else if i32::try_from(count.end).is_ok() {
            return Ok(Items::Ints(count));
        }
    }
    let arguments = &mut call.site.with([from, to, step].into_iter().collect());
    let items = frame.attempt(call.site.span, |frame| {
        frame.call_builtin(call.builtin, Outcome::Value(Value::NULL), arguments)
    })?;
    open_other(items, frame, span)
}

#[inline(never)]
fn open_other(source: Outcome, frame: &mut Frame, span: Span) -> Flow<Items> {
    Ok(Items::Other(match source {
        Outcome::Value(value) if value.as_string().is_some() || value.as_array().is_some() => {
            OtherItems::Indexed(value, 0)
        }
        other => OtherItems::Sequence(frame.attempt(span, |_| other.into_sequence())?, span),
    }))
}
