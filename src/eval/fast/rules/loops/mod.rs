//! Loops that run their bodies' statements directly. `break` and `continue` are then ordinary
//! branches instead of unwinds, which is valid where they are nested only in blocks and `if`s
//! within their loop. `counting` further specialises loops such as `for (…; i < n; i++)`.
//!
//! Gain: 8% on `programs/numeric`.

mod body;
mod counting;

use self::body::{Loop, LoopBody};
use crate::analysis::facts::parts_of;
use crate::eval::fast::items::{self, Items};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::Variable;
use crate::runtime::ops::cells;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Loop(it) => Some(counting::node(lowerer, it, expr.span).unwrap_or_else(|| {
            Operand::of(Loop::of(lowerer, it, parts_of(&it.body), it.update.as_ref(), expr.span))
        })),
        ExprKind::ForEach(it) => Some(lowerer.scoped(|lowerer| {
            let source = items::source(lowerer, &it.items);
            let variable = Variable::declare(lowerer, it.variable);
            let body = LoopBody::of(lowerer, it.id, parts_of(&it.body), expr.span);
            Operand::of(ForEach { source, variable, body })
        })),
        _ => None,
    }
}

struct ForEach {
    source: Operand,
    variable: Variable,
    body: LoopBody,
}

impl Node for ForEach {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let Self { source, variable, body } = self;
        let source = source.lazy(frame)?;
        if let Outcome::Value(source) = &source {
            frame.attempt(body.span, |_| cells::check_loop_source(source))?;
        }
        Items::of(frame, source, body.span)?.visit(
            frame,
            inlined!(|frame, item| {
                variable.set(frame, item);
                body.turn(frame, None)
            }),
        )
    }
}
