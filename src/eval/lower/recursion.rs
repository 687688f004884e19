//! Which recursive functions may remember their results.

use foldhash::HashSet;

use super::Lowerer;
use crate::eval::memo::LONGEST_KEY;
use crate::language::ir::{Expr, ExprKind, FunctionId};

impl Lowerer<'_> {
    /// Rule: a function that branches into calls of itself remembers their results. Valid if it and
    /// all that it calls change nothing but their own locals, so that equal arguments give equal
    /// results, and if the result and the parameters that vary are declared primitive, so that
    /// their bits are all there is to them. Gives the positions of those parameters.
    pub(super) fn memo_key(&self, id: FunctionId) -> Option<Box<[usize]>> {
        let function = &self.program[id];
        if !function.signature.returns.is_primitive() || !self.branches(id) {
            return None;
        }
        let calls: Vec<&[Expr]> = self.calls_of(id, &function.body).collect();
        let is_steady = |position: usize| {
            let param = function.params[position].variable;
            let is_param = |it: &Expr| it.as_variable() == Some(param);
            !self.program[param].is_reassigned
                && calls.iter().all(|args| args.get(position).is_some_and(is_param))
        };
        let varying: Box<[usize]> =
            (0..function.params.len()).filter(|&position| !is_steady(position)).collect();
        let is_valid = varying.len() <= LONGEST_KEY
            && varying
                .iter()
                .all(|&it| self.program[function.params[it].variable].ty.is_primitive())
            && self.is_self_contained(id);
        is_valid.then_some(varying)
    }

    /// Whether one call of the function may make several more. If not, no call is ever repeated.
    fn branches(&self, id: FunctionId) -> bool {
        let body = &self.program[id].body;
        let is_loop_of_calls = |it: &Expr| {
            matches!(it.kind, ExprKind::Loop(_) | ExprKind::ForEach(_))
                && self.calls_of(id, it).next().is_some()
        };
        self.calls_of(id, body).nth(1).is_some() || body.contains(&is_loop_of_calls)
    }

    /// Whether the function and its helpers have only local effects, and no helper calls it back.
    fn is_self_contained(&self, id: FunctionId) -> bool {
        let (mut pending, mut seen) = (vec![id], HashSet::default());
        while let Some(caller) = pending.pop() {
            if !self.has_only_local_effects(caller) {
                return false;
            }
            for (callee, _) in self.static_calls(&self.program[caller].body) {
                match callee == id {
                    true if caller != id => return false,
                    false if seen.insert(callee) => pending.push(callee),
                    _ => {}
                }
            }
        }
        true
    }

    /// The arguments of each call of this function within `code`.
    fn calls_of<'e>(&self, id: FunctionId, code: &'e Expr) -> impl Iterator<Item = &'e [Expr]> {
        self.static_calls(code).filter(move |(callee, _)| *callee == id).map(|(_, args)| args)
    }

    fn static_calls<'e>(&self, code: &'e Expr) -> impl Iterator<Item = (FunctionId, &'e [Expr])> {
        code.descendants().filter_map(|it| match &it.kind {
            ExprKind::CallKnown { callee, args, .. } => {
                Some((self.static_function(callee)?, args.as_slice()))
            }
            _ => None,
        })
    }
}
