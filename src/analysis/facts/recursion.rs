//! Finds the recursive functions whose results can be cached by their arguments.

use super::Facts;
use crate::language::ir::{Callee, Expr, ExprKind, FunctionId};
use crate::runtime::memo::LONGEST_MEMO_KEY;

impl Facts<'_> {
    /// If the function can be memoised, returns the positions of the parameters that make up the cache
    /// key: those that its recursive calls do not just pass on unchanged.
    pub fn memo_key(&self, id: FunctionId) -> Option<Box<[usize]>> {
        let (program, function) = (self.program, &self.program[id]);
        // Mutual recursion is excluded because only direct self-calls are examined below. A call
        // through another function could change a parameter that is not in the key.
        if !function.signature.returns.is_primitive()
            || !self.is_pure(id)
            || self.is_mutually_recursive(id)
        {
            return None;
        }
        let calls: Vec<&[Expr]> = self.calls_of(id, &function.body).collect();
        let is_loop_of_calls = |it: &Expr| {
            matches!(it.kind, ExprKind::Loop(_) | ExprKind::ForEach(_))
                && self.calls_of(id, it).next().is_some()
        };
        // Memoising only helps if one call can make several more. Otherwise no call is repeated.
        let branches =
            calls.len() > 1 || (calls.len() == 1 && function.body.contains(&is_loop_of_calls));
        let is_passed_on = |position: usize| {
            let param = function.params[position].variable;
            let is_param = |it: &Expr| it.as_variable() == Some(param);
            !program[param].is_reassigned
                && calls.iter().all(|it| it.get(position).is_some_and(is_param))
        };
        let varying: Box<[usize]> =
            (0..function.params.len()).filter(|&it| !is_passed_on(it)).collect();
        let is_valid = branches
            && function.params.iter().all(|param| param.default.is_none())
            && varying.len() <= LONGEST_MEMO_KEY
            && varying.iter().all(|&it| program[function.params[it].variable].ty.is_primitive());
        is_valid.then_some(varying)
    }

    /// The arguments of each call of the function within `code`.
    fn calls_of<'e>(&self, id: FunctionId, code: &'e Expr) -> impl Iterator<Item = &'e [Expr]> {
        code.descendants().filter_map(move |it| match &it.kind {
            ExprKind::CallKnown { callee: Callee::Function(name), args, .. } => {
                (self.function_in(*name) == Some(id)).then_some(args.as_slice())
            }
            _ => None,
        })
    }
}
