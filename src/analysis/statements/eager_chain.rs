//! When the stages of a chain in the header of a `for` loop run.
//!
//! In `for (k in m.filter{…}.map{…})`, Jactl runs every stage but the last before the loop starts,
//! so the body may remove keys from `m`. That holds here if the chain starts from a list, a map or
//! an array. Any other source, such as a `stream`, may be endless and stays lazy.

use std::mem;

use crate::analysis::Resolver;
use crate::language::ir::{Expr, ExprKind};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Body, Builtin};

impl Resolver<'_> {
    /// Rewrites the items of a `for` loop. `setup` gets the code that must run before the loop.
    pub fn run_leading_stages_first(&mut self, items: &mut Expr, setup: &mut Vec<Expr>) {
        let ExprKind::CallMethod(last) = &mut items.kind else { return };
        let leading = &mut last.receiver;
        if !is_stage(leading) {
            return;
        }
        let source = source_of(leading);
        if is_lazy(source) {
            return;
        }
        let span = source.span;
        let kept = self.temporary(mem::replace(source, Expr::null(span)), setup);
        *source = self.read(kept, span);
        let chain = mem::replace(leading, Expr::null(span));
        let (ty, span) = (chain.ty.clone(), chain.span);
        *leading = Expr::new(ExprKind::EagerChain(kept, Box::new(chain)), ty, span);
    }
}

/// The receiver of the first stage of a chain.
fn source_of(chain: &mut Expr) -> &mut Expr {
    match (is_stage(chain), chain) {
        (true, Expr { kind: ExprKind::CallMethod(call), .. }) => source_of(&mut call.receiver),
        (_, source) => source,
    }
}

/// Our own additions, such as `permutations`, are left out: they are documented to be lazy.
fn is_stage(expr: &Expr) -> bool {
    may_call(expr, |builtin| matches!(builtin.body, Body::Stage(_)) && !builtin.is_added())
}

fn is_lazy(expr: &Expr) -> bool {
    expr.ty == Type::Iterator || may_call(expr, |builtin| builtin.returns == Type::Iterator)
}

fn may_call(expr: &Expr, test: impl Fn(&Builtin) -> bool) -> bool {
    let ExprKind::CallMethod(call) = &expr.kind else { return false };
    builtins::methods_named(&call.name).any(test)
}
