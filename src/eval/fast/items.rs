//! Iteration for `for … in` loops and fused method chains. Lists, strings and ranges are iterated
//! directly, without the cost of a general lazy `Sequence`.

use super::prelude::*;
use crate::runtime::value::{Ints, Sequence};

#[repr(u8)]
pub enum Items {
    /// A list and the index of its next item. The list is not copied, so items that the loop adds
    /// are visited too.
    List(List, i64),
    Ints(Ints),
    /// A string or an array, and the index of its next character or element.
    Indexed(Value, i64),
    Sequence(Sequence, Span),
}

/// Lowers the expression that a loop or a chain iterates over. A list of literals, such as
/// `[1, 2, 3]`, is built only once, since the script gets only its items.
pub fn source(lowerer: &mut Lowerer, expr: &Expr) -> Operand {
    let is_literal = |item: &Expr| item.as_literal().is_some();
    let is_shared = matches!(&expr.kind, ExprKind::List(items) if items.iter().all(is_literal));
    let list = is_shared.then(|| constant(expr)).flatten();
    list.map_or_else(|| lowerer.expr(expr), Operand::constant)
}

impl Items {
    /// Starts an iteration, whose errors point at `span`.
    #[inline(always)]
    pub fn of(frame: &mut Frame, source: Outcome, span: Span) -> Flow<Self> {
        Ok(match source {
            Outcome::Value(ref it) if let Some(list) = it.as_list() => Self::List(list.clone(), 0),
            Outcome::Value(ref it) if let Some(end) = it.as_int() => Self::Ints(Ints::below(end)),
            Outcome::Value(it) if it.as_string().is_some() || it.as_array().is_some() => {
                Self::Indexed(it, 0)
            }
            other => {
                let sequence = frame.attempt(span, |_| other.into_sequence())?;
                sequence.as_ints().map_or(Self::Sequence(sequence, span), Self::Ints)
            }
        })
    }

    /// Passes each item to `visit`, until that returns false. It is faster than a loop over `next`,
    /// but `visit` is compiled three times.
    #[inline(always)]
    pub fn visit(
        mut self,
        frame: &mut Frame,
        mut visit: impl FnMut(&mut Frame, Value) -> Flow<bool>,
    ) -> Flow<()> {
        match self {
            Self::List(list, mut index) => {
                while let Some(item) = elements::list_item(&list, index)
                    && visit(frame, item)?
                {
                    index += 1;
                }
            }
            Self::Ints(mut ints) => {
                while let Some(number) = ints.next()
                    && visit(frame, number.into())?
                {}
            }
            _ => {
                while let Some(item) = self.next(frame)?
                    && visit(frame, item)?
                {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    pub fn next(&mut self, frame: &mut Frame) -> Flow<Option<Value>> {
        let take = |index: &mut i64| mem::replace(index, *index + 1);
        match self {
            Self::List(list, index) => Ok(elements::list_item(list, take(index))),
            Self::Ints(ints) => Ok(ints.next().map(Value::from)),
            Self::Indexed(owner, index) => Ok(element(owner, take(index))),
            Self::Sequence(items, span) => frame.attempt(*span, |frame| items.next(frame)),
        }
    }
}

#[inline(never)]
fn element(owner: &Value, index: i64) -> Option<Value> {
    elements::get(owner, index)
}
