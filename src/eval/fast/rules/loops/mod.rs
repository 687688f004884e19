//! Loops that run their bodies' statements directly. `break` and `continue` are then ordinary
//! branches instead of unwinds, which is valid where they are nested only in blocks and `if`s
//! within their loop. `counting` further specialises loops such as `for (…; i < n; i++)`.
//!
//! Gain: 8% on `programs/numeric`.

mod body;
mod counting;

use self::body::{Loop, LoopBody};
use crate::eval::fast::items::{Count, Items, Source};
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::parts_of;
use crate::eval::fast::terms::{Variable, list_item};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Loop(it) => Some(counting::node(lowerer, it, expr.span).unwrap_or_else(|| {
            Operand::of(Loop::of(lowerer, it, parts_of(&it.body), it.update.as_ref(), expr.span))
        })),
        ExprKind::ForEach(it) => Some(lowerer.scoped(|lowerer| {
            let source = Source::of(lowerer, &it.items);
            let variable = Variable::new(lowerer.allocate(it.variable));
            let body = LoopBody::of(lowerer, it.id, parts_of(&it.body), expr.span);
            Operand::of(ForEach { source, variable, body })
        })),
        _ => None,
    }
}

struct ForEach {
    source: Source,
    variable: Variable,
    body: LoopBody,
}

impl Node for ForEach {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| Value::NULL)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let Ok(items) = self.source.open(frame, self.body.span, |_| true)? else {
            return Ok(());
        };
        // The two commonest kinds get loops of their own, which do not test the kind for each item.
        match items {
            Items::Ints(Count { mut next, step, end, .. }) => {
                while next != end && self.turn(frame, (next as i32).into())? {
                    next += step;
                }
            }
            Items::List(list, mut index) => {
                while let Some(item) = list_item(&list, index)
                    && self.turn(frame, item)?
                {
                    index += 1;
                }
            }
            Items::Other(mut items) => {
                while let Some(item) = items.next(frame)?
                    && self.turn(frame, item)?
                {}
            }
        }
        Ok(())
    }
}

impl ForEach {
    #[inline(always)]
    fn turn(&self, frame: &mut Frame, item: Value) -> Flow<bool> {
        self.variable.define(frame, item);
        self.body.turn(frame)
    }
}
