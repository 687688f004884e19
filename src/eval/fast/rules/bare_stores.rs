//! `flags[i] = true`, in an array that is declared to be of a primitive type, makes no call at all.
//!
//! Valid if the array, the index and the value all lie ready, so that none needs evaluating.
//!
//! Gain: 28% on `sieve`.

use super::stores;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::places::Position;
use crate::eval::fast::terms::{self, Lying, Term, with_term};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{AccessStyle, Expr, ExprKind, Place};
use crate::runtime::value::Value;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Assign(Place::Member(access), value) = &expr.kind else { return None };
    if access.style != AccessStyle::Square || !access.target.ty.element()?.is_primitive() {
        return None;
    }
    let (array, value) = (&access.target, terms::lying(lowerer, value)?);
    match terms::local(lowerer, &access.key) {
        Some(index) => node(lowerer, expr, array, index, value),
        None => {
            let index = usize::try_from(terms::int(lowerer, &access.key)?).ok()?;
            node(lowerer, expr, array, index, value)
        }
    }
}

fn node(
    lowerer: &mut Lowerer,
    expr: &Expr,
    array: &Expr,
    index: impl Position,
    value: Lying,
) -> Option<Operand> {
    with_term!(lowerer, array, [local, outside, row], |array| {
        let general = stores::rule(lowerer, expr)?.boxed();
        Some(Operand::of(BareStore { array, index, value, general }))
    }, else None)
}

struct BareStore<A, P> {
    array: A,
    index: P,
    value: Lying,
    general: Box<dyn Node>,
}

impl<A: Term, P: Position> Node for BareStore<A, P> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.general.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let stored = self.array.look(
            frame,
            #[inline(always)]
            |array| {
                let (array, index) = (array.as_array()?, self.index.position(frame)?);
                array.set_bare(index, self.value.get(frame)?).then_some(())
            },
        );
        stored.map_or_else(|| self.general.exec(frame), Ok)
    }
}
