//! `[a, b, c].min()` and `.max()`, on a literal list of any length, make no list if the items are
//! whole numbers. Always valid.
//!
//! Gain: 36% on `distance`.

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::slots;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::call::Message;
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Quick};
use crate::runtime::value::{Outcome, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallMethod(call) = &expr.kind else { return None };
    let (ExprKind::List(items), []) = (&call.receiver.kind, &call.args.values[..]) else {
        return None;
    };
    let is_max = match builtins::method(&Type::List, &call.name)?.quick? {
        Quick::Min => false,
        Quick::Max => true,
        _ => return None,
    };
    let (items, base) = slots::arguments(lowerer, items);
    let plain = Message::new(call, lowerer.site(&[], &[], expr.span));
    Some(Operand::of(Extreme { items: items.into(), base, is_max, plain }))
}

struct Extreme {
    items: Box<[Operand]>,
    /// The first of the slots in which the items wait.
    base: usize,
    is_max: bool,
    plain: Message,
}

impl Extreme {
    /// The first of the least or greatest, if there is one and all are ints or longs.
    #[inline]
    fn among(&self, items: &[Value]) -> Option<Value> {
        let (mut best, others) = items.split_first()?;
        let mut record = best.as_int_or_long()?;
        for item in others {
            let number = item.as_int_or_long()?;
            if if self.is_max { number > record } else { number < record } {
                (best, record) = (item, number);
            }
        }
        Some(best.clone())
    }
}

impl Node for Extreme {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        slots::fill(&self.items, self.base, frame)?;
        let items = &mut frame.slots[self.base..][..self.items.len()];
        if let Some(best) = self.among(items) {
            return Ok(best);
        }
        let list: Vec<Value> = items.iter_mut().map(Value::take).collect();
        self.plain.send(frame, Outcome::Value(list.into()))
    }
}
