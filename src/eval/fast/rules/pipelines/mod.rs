//! Loop fusion. A method chain such as `list.filter{ … }.map{ … }.sum()`, called a pipeline here,
//! runs as one loop that takes each item through every stage. So does `list.each{ … }`.
//!
//! Valid if the closures can run in the current frame, and if at run time the chain's first
//! receiver (its source) is a value that the built-in methods iterate over. Any other receiver,
//! such as an instance with its own `map`, gets the ordinary method calls.
//!
//! Gain: 12% on `programs/numeric`.

mod closure;
mod run;

use self::closure::Closure;
use self::run::{End, Pipeline, Stage};
use super::callbacks::in_frame_closure;
use super::methods::MethodSite;
use crate::eval::fast::builtin_calls::needs_no_matching;
use crate::eval::fast::items;
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{Direct, Term};
use crate::eval::members::MethodName;

/// One method call in a chain such as `xs.filter{ … }.sum()`, and the built-in that it should run.
struct ChainCall<'e> {
    call: &'e MethodCall,
    span: Span,
    builtin: &'static Builtin,
    role: Quick,
}

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let mut links = vec![ChainCall::of(lowerer, expr)?];
    // Collect the calls from last to first. The loop numbers items before any stage has filtered
    // them, so `mapWithIndex` can only be the first stage.
    while let Some(last) = links.last().filter(|it| it.role != Quick::MapWithIndex)
        && let Some(stage) = ChainCall::of(lowerer, &last.call.receiver).filter(ChainCall::is_stage)
    {
        links.push(stage);
    }
    // Leave out leading calls that have no closure. The first fused call is what checks that the
    // receiver is iterated over, and one such as `size` is also defined without iteration.
    while in_frame_closure(lowerer, links.last()?.call).is_none() {
        links.pop();
    }
    links.reverse();
    let mut limits = links.iter().filter(|it| it.role == Quick::Limit).map(|it| it.call);
    let limit = match (limits.next(), limits.next()) {
        (Some(call), None) => Some(Direct::of(lowerer, &call.args.values[0])?),
        (None, _) => None,
        _ => return None,
    };
    let source = items::source(lowerer, &links[0].call.receiver);
    let sites: Box<[_]> =
        links.iter().map(|it| MethodSite::of(lowerer, it.call, it.span)).collect();
    let (mut stages, mut end) = (Vec::new(), End::List);
    for (link, site) in links.iter().zip(&sites) {
        let stage;
        (stage, end) = link.parts(Closure::of(site))?;
        stages.extend(stage);
    }
    let (first, stages) = (links[0].builtin, stages.into());
    let ranges = sites.iter().filter_map(|site| Some(site.callback.as_ref()?.0.slots.clone()));
    let slots = ranges.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
    Some(Operand::of(Pipeline { source, limit, first, sites, stages, end, slots, span: expr.span }))
}

impl<'e> ChainCall<'e> {
    /// Returns `None` unless the expression is a method call that can be fused into a single loop.
    fn of(lowerer: &Lowerer, expr: &'e Expr) -> Option<Self> {
        let ExprKind::CallMethod(call) = &expr.kind else { return None };
        let builtin = MethodName::new(&call.name).builtin_for_chain()?;
        let (role, has_closure) = (builtin.quick?, in_frame_closure(lowerer, call).is_some());
        let is_usable = match (role, &call.args.values[..]) {
            (Quick::First | Quick::Last, _) => false,
            (Quick::Sum | Quick::Min | Quick::Max | Quick::Size, []) => true,
            // The fused loop evaluates the initial value of `reduce` after it has started
            // iterating, which is out of order, so that value must have no side effects.
            (Quick::Reduce, [initial, _]) => {
                has_closure && lowerer.facts.effects(initial).are_none()
            }
            // The fused loop reads the count of `limit(n)` before it evaluates the receiver, so the
            // receiver must not assign to `n`.
            (Quick::Limit, [count]) => {
                count.as_variable().is_none_or(|it| !lowerer.facts.may_assign(&call.receiver, it))
            }
            (_, args) => has_closure && args.len() == 1,
        };
        let link = Self { call, span: expr.span, builtin, role };
        (is_usable && needs_no_matching(lowerer, builtin, &call.args)).then_some(link)
    }

    fn is_stage(&self) -> bool {
        matches!(self.role, Quick::Map | Quick::MapWithIndex | Quick::Filter | Quick::Limit)
    }

    /// Translates this call into the per-item stage that it adds to the fused loop, if any, and the
    /// way the loop produces its result if this call is the last of the chain.
    fn parts(&self, closure: Option<Closure>) -> Option<(Option<Stage>, End)> {
        let keeping = |truth, closure| Some(Stage::Filter(closure, truth));
        Some(match self.role {
            Quick::Map | Quick::Collect => (closure.map(Stage::Map), End::List),
            Quick::MapWithIndex => (Some(Stage::MapWithIndex(closure?)), End::List),
            Quick::Filter => (keeping(true, closure?), End::List),
            Quick::Limit => (Some(Stage::Limit), End::List),
            Quick::Sum => (closure.map(Stage::Map), End::Sum(self.builtin)),
            Quick::Size => (None, End::Count { is_long: true }),
            Quick::Count => (keeping(true, closure?), End::Count { is_long: false }),
            Quick::Find => (keeping(true, closure?), End::First),
            Quick::Search { stops_at, answer } => {
                (keeping(stops_at, closure?), End::Any { answer })
            }
            Quick::Each => (None, End::Each(closure?)),
            Quick::Reduce => (None, End::Reduce(closure?)),
            other => (None, End::Extreme(other.wanted_order()?, closure)),
        })
    }
}
