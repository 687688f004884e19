//! The commonest built-ins, such as `size()`, `abs()`, `add(x)` and `[a, b].max()`, are computed
//! in the node, with no call.
//!
//! Always valid: each fast path handles only the receiver types on which its name must mean the
//! built-in, and leaves any other receiver to an ordinary method call.
//!
//! Gain: 13% on `programs/parser`.

use std::cmp::Ordering;

use super::methods::MethodSite;
use crate::eval::fast::arguments::{fill, in_slots, with_array};
use crate::eval::fast::builtin_calls::{call_in_full, needs_no_matching};
use crate::eval::fast::prelude::*;
use crate::eval::fast::unary;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::CallMethod(call) => method(lowerer, call, expr),
        ExprKind::CallBuiltin(id, args) if args.names.is_empty() && args.values.len() > 1 => {
            let builtin = builtins::get(*id);
            let (wanted, span) = (builtin.quick?.wanted_order()?, expr.span);
            let fallback = move |frame: &mut Frame, items: Vec<Value>| {
                let arguments =
                    &mut Arguments { values: items.into(), names: &[], site: Some(span) };
                let none = Outcome::Value(Value::NULL);
                frame.attempt(span, |frame| {
                    frame.call_builtin(builtin, none, arguments)?.into_value(frame)
                })
            };
            Some(extreme(lowerer, &args.values, wanted, Box::new(fallback)))
        }
        _ => None,
    }
}

fn method(lowerer: &mut Lowerer, call: &MethodCall, expr: &Expr) -> Option<Operand> {
    let builtin = builtins::methods_named(&call.name).find(|it| it.quick.is_some())?;
    let (quick, may_be_lazy) = (builtin.quick?, call.receiver.may_be_lazy());
    if !needs_no_matching(lowerer, builtin, &call.args) {
        return None;
    }
    Some(match (quick, &call.receiver.kind) {
        (Quick::Abs, _) => without_argument(lowerer, call, expr, primitive::abs),
        (Quick::Sqrt, _) => without_argument(lowerer, call, expr, primitive::sqrt),
        // The remaining methods behave differently on a lazy sequence such as `xs.map{ … }`: its
        // `size` is a long, and `first` stops it early.
        _ if may_be_lazy => return None,
        (Quick::Size, _) if is_size(call) => without_argument(lowerer, call, expr, size),
        (Quick::Size, _) => without_argument(lowerer, call, expr, |it| {
            size(it).filter(|_| it.as_string().is_some())
        }),
        (Quick::First, _) => without_argument(lowerer, call, expr, |it| it.as_list()?.get(0)),
        (Quick::Last, _) => without_argument(lowerer, call, expr, |it| elements::get(it, -1)),
        (Quick::Add, _) => with_argument(lowerer, call, expr, builtin, add),
        (Quick::Remove, _) => with_argument(lowerer, call, expr, builtin, remove),
        (Quick::Get, _) => with_argument(lowerer, call, expr, builtin, get),
        (_, ExprKind::List(items)) if items.len() > 1 && call.args.values.is_empty() => {
            let (wanted, site) = (quick.wanted_order()?, MethodSite::of(lowerer, call, expr.span));
            let fallback = move |frame: &mut Frame, items: Vec<_>| site.send(frame, items.into());
            extreme(lowerer, items, wanted, Box::new(fallback))
        }
        _ => return None,
    })
}

/// Whether the call is `size()` with no arguments, which [`elements::size`] computes. It is false for
/// `length()`, which only strings have.
pub fn is_size(call: &MethodCall) -> bool {
    let builtin = builtins::method(&Type::List, &call.name);
    builtin.is_some_and(|it| it.quick == Some(Quick::Size)) && call.args.values.is_empty()
}

#[inline(always)]
fn size(receiver: &Value) -> Option<Value> {
    elements::size(receiver).inspect(|_| FastPath::Intrinsics.note_hit())
}

#[inline(always)]
fn add(receiver: &Value, item: &Value) -> Option<Value> {
    receiver.as_list()?.push(item.clone()).ok().map(|()| receiver.clone())
}

#[inline(always)]
fn remove(receiver: &Value, index: &Value) -> Option<Value> {
    receiver.as_list()?.remove(index.as_int()?.try_into().ok()?).ok()?
}

#[inline(always)]
fn get(receiver: &Value, key: &Value) -> Option<Value> {
    receiver.as_map()?.get(key).ok().map(Value::from)
}

fn without_argument(
    lowerer: &mut Lowerer,
    call: &MethodCall,
    expr: &Expr,
    quick: impl Fn(&Value) -> Option<Value> + Copy + 'static,
) -> Operand {
    let site = MethodSite::of(lowerer, call, expr.span);
    unary::node(lowerer, &call.receiver, quick, move |frame, it| site.send(frame, it))
}

fn with_argument(
    lowerer: &mut Lowerer,
    call: &MethodCall,
    expr: &Expr,
    builtin: &'static Builtin,
    quick: impl Fn(&Value, &Value) -> Option<Value> + 'static,
) -> Operand {
    let is_for_lists = builtin.on.accepts_type(&Type::List);
    let sample = if is_for_lists { List::default().into() } else { Map::default().into() };
    let (receiver, site) = (lowerer.expr(&call.receiver), MethodSite::of(lowerer, call, expr.span));
    Operand::of(WithArgument { receiver, sample, builtin, quick, site })
}

struct WithArgument<F> {
    receiver: Operand,
    /// An empty list or map, whichever `builtin` is a method of. The fast path applies if the
    /// receiver has the same tag.
    sample: Value,
    builtin: &'static Builtin,
    quick: F,
    site: MethodSite,
}

impl<F: Fn(&Value, &Value) -> Option<Value>> Node for WithArgument<F> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (receiver, site) = (self.receiver.eval(frame)?, &self.site.plain.site);
        if !receiver.has_the_kind_of(&self.sample) {
            return self.site.send(frame, receiver);
        }
        let argument = site.values[0].eval(frame)?;
        if let Some(result) = (self.quick)(&receiver, &argument) {
            return Ok(result);
        }
        frame.attempt(site.span, |frame| {
            call_in_full(frame, site, self.builtin, Outcome::Value(receiver), &[argument])?
                .into_value(frame)
        })
    }
}

type Fallback = Box<dyn Fn(&mut Frame, Vec<Value>) -> Flow<Value>>;

fn extreme(lowerer: &mut Lowerer, items: &[Expr], wanted: Ordering, fallback: Fallback) -> Operand {
    let (items, base) = in_slots(lowerer, items, |lowerer, it| lowerer.expr(it));
    with_array!(items, [2], |items| Operand::of(Extreme { items, base, wanted, fallback }))
}

/// `min(a, b)` or `[a, b, c].max()`, which makes no list if the items are numbers.
struct Extreme<A> {
    items: A,
    /// The first of the consecutive temporary slots that `items` are evaluated into.
    base: usize,
    wanted: Ordering,
    fallback: Fallback,
}

impl<A: AsRef<[Operand]>> Node for Extreme<A> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        fill(self.items.as_ref(), self.base, frame)?;
        let items = &mut frame.slots[self.base..][..self.items.as_ref().len()];
        let best = items.split_first().and_then(|(first, others)| {
            others.iter().try_fold(first, |best, item| {
                Some(if primitive::order(item, best)? == self.wanted { item } else { best })
            })
        });
        if let Some(best) = best.and_then(Value::copy_if_scalar) {
            return Ok(best);
        }
        let items = items.iter_mut().map(Value::take).collect();
        (self.fallback)(frame, items)
    }
}
