//! A chain such as `list.filter{ … }.map{ … }.sum()` is one loop, which takes each item through
//! every stage. So is `list.each{ … }`.
//!
//! Valid if the closures run in this frame and their parameters have no types, and if the chain ends
//! in `each`, `reduce`, `sum`, a search such as `anyMatch`, or a list.
//!
//! Gain: 25% on `pipeline`.

mod chain;
mod ends;

use self::chain::{Chain, Link, Stage};
use self::ends::{Collect, Each, End, Reduce, Search, Sum};
use super::in_frame::literal_closure;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::has_effects;
use crate::eval::members::MethodName;
use crate::eval::nodes::call::Message;
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, MethodCall};
use crate::runtime::builtins::Quick;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let (call, last) = role_of(lowerer, expr)?;
    let mut source = if is_stage(last) { expr } else { &call.receiver };
    let mut stages = Vec::new();
    while let Some((call, role)) = role_of(lowerer, source).filter(|it| is_stage(it.1)) {
        stages.push((role, call, source));
        source = &call.receiver;
        // The loop counts only the items of its source, so this can only be the first stage.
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
        Quick::Each => Each(Link::of(lowerer, call, expr)?).after(chain),
        Quick::Reduce => Reduce(Link::of(lowerer, call, expr)?).after(chain),
        Quick::Search { stops_at, answer } => {
            Search { link: Link::of(lowerer, call, expr)?, stops_at, answer }.after(chain)
        }
        Quick::Sum => Sum(Message::new(call, lowerer.site(&[], &[], expr.span))).after(chain),
        _ => Operand::of(Collect(chain)),
    })
}

fn is_stage(role: Quick) -> bool {
    matches!(role, Quick::Map | Quick::MapWithIndex | Quick::Filter)
}

/// The call and its role, if it can be a part of such a loop.
fn role_of<'e>(lowerer: &Lowerer, expr: &'e Expr) -> Option<(&'e MethodCall, Quick)> {
    let ExprKind::CallMethod(call) = &expr.kind else { return None };
    let role = MethodName::new(&call.name).builtin_for_chain()?.quick?;
    match (role, call.args.values.len()) {
        (Quick::Each | Quick::Search { .. }, 1) => {}
        (_, 1) if is_stage(role) => {}
        // The initial value is evaluated after the walk has begun, so it must not change the source.
        (Quick::Reduce, 2) if !has_effects(&call.args.values[0]) => {}
        (Quick::Sum, 0) => return Some((call, role)),
        _ => return None,
    }
    let closure = literal_closure(call).filter(|it| lowerer.substitutes.in_frame.contains(it))?;
    let params = &lowerer.program[closure].signature.params;
    params.iter().all(|param| param.ty.is_any()).then_some((call, role))
}
