//! Decides which functions may be inlined where, so that the code cannot grow without bound.

use super::prelude::*;
use crate::analysis::facts::Prediction;
use crate::analysis::passes::functions::LARGEST_INLINED;

/// The largest body of a recursive function that is inlined, in expressions. Such a function is
/// inlined only into itself, one level deep, so it can be larger than others.
const LARGEST_RECURSIVE: usize = 256;
/// The most expressions that nested inlining may add inside the body of one inlined call.
const ROOM_IN_ONE_CALL: usize = 256;
/// The most expressions that inlining may add to a whole program.
const ROOM_IN_A_PROGRAM: usize = 50_000;

/// Decides whether to inline function `id` at the current call site, and if so counts its size
/// towards the limits on code growth.
pub fn admit(lowerer: &mut Lowerer, id: FunctionId) -> bool {
    if !lowerer.substitutes.inlining.candidates.contains_key(&id) {
        let candidate = examine(lowerer, id);
        lowerer.substitutes.inlining.candidates.insert(id, candidate);
    }
    let (budget, is_itself) = (&lowerer.substitutes.inlining, lowerer.layout.owner == Some(id));
    let Some((size, is_recursive)) = budget.candidates[&id] else { return false };
    let total = budget.total_size + size;
    let fits = match budget.open[..] {
        _ if is_recursive || is_itself => is_itself && budget.open.is_empty(),
        [] => true,
        _ => !budget.open.contains(&id) && total <= budget.size_at_start + ROOM_IN_ONE_CALL,
    };
    if !fits || !has_variables(lowerer, id) || total > ROOM_IN_A_PROGRAM {
        return false;
    }
    let budget = &mut lowerer.substitutes.inlining;
    budget.total_size = total;
    if budget.open.is_empty() {
        budget.size_at_start = total;
    }
    true
}

/// Whether function `id`, which a built-in is to call, can be inlined here as if it were a closure.
pub fn suits_callback(lowerer: &Lowerer, id: FunctionId) -> bool {
    lowerer.substitutes.is_on(FastPath::Inlining)
        && lowerer.substitutes.inlining.open.is_empty()
        && lowerer.layout.owner != Some(id)
        && matches!(examine(lowerer, id), Some((_, false)))
        && has_variables(lowerer, id)
}

/// Runs `lower`, which lowers function `id` as a callback, within the limits on nested inlining.
pub fn as_callback<T>(
    lowerer: &mut Lowerer,
    id: FunctionId,
    lower: impl FnOnce(&mut Lowerer) -> T,
) -> T {
    let budget = &mut lowerer.substitutes.inlining;
    (budget.open, budget.callback, budget.size_at_start) = (vec![id], Some(id), budget.total_size);
    let lowered = lower(lowerer);
    let budget = &mut lowerer.substitutes.inlining;
    (budget.open, budget.callback) = (Vec::new(), None);
    lowered
}

/// Whether every outer variable that function `id` uses can be reached from the current frame.
fn has_variables(lowerer: &Lowerer, id: FunctionId) -> bool {
    let captures = &lowerer.facts.captures;
    let mut needed = captures.by(id).iter().copied().chain(captures.own_name(id));
    needed.all(|it| lowerer.layout.variables.contains_key(&it))
}

/// Returns a function's size in expressions and whether it is recursive, or `None` if it can never
/// be inlined, whatever the call site.
fn examine(lowerer: &Lowerer, id: FunctionId) -> Option<(usize, bool)> {
    let body =
        Some(&lowerer.program[id].body).filter(|it| !it.is_larger_than(LARGEST_RECURSIVE))?;
    let is_recursive =
        body.contains(&|it| Prediction::all(lowerer.facts, it).iter().any(|it| it.function == id));
    let size = body.descendants().count();
    let can_be_inlined = (is_recursive || size <= LARGEST_INLINED)
        && !lowerer.program[id].code().any(|code| code.contains(&|it| matches!(it.kind, ExprKind::Closure(_))))
        // A memoised function must really be called, or its cache would be bypassed.
        && lowerer.facts.memo_key(id).is_none();
    can_be_inlined.then_some((size, is_recursive))
}
