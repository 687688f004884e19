//! `[R: [1, 0], L: [-1, 0]][key]` makes only the value that is chosen, and no map.
//!
//! Valid if the keys and values are all made of literals, so that to make the others could have no
//! effect.
//!
//! Gain: 19% on `rope1`.

use crate::analysis::constant;
use crate::eval::fast::context::Lowerer;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::place::{Address, Place};
use crate::eval::operand::Operand;
use crate::language::ir::{self, AccessStyle, Expr, ExprKind};
use crate::runtime::value::{Map, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Read(place @ ir::Place::Member(access)) = &expr.kind else { return None };
    let (ExprKind::Map(entries), AccessStyle::Square) = (&access.target.kind, access.style) else {
        return None;
    };
    constant(&access.target)?;
    let positions = Map::default();
    for (position, (key, _)) in (0..).zip(entries) {
        positions.insert_while_new(constant(key)?, Value::from(position)).ok()?;
    }
    let values = entries.iter().map(|(_, value)| lowerer.expr(value)).collect();
    Some(Operand::of(Choice { positions, values, plain: lowerer.place(place, expr.span) }))
}

struct Choice {
    /// From each key to the position of its value.
    positions: Map,
    values: Box<[Operand]>,
    plain: Place,
}

impl Node for Choice {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let key = self.plain.key.eval(frame)?;
        match self.positions.get(&key).ok().flatten().and_then(|it| it.as_int()) {
            Some(position) => self.values[position as usize].eval(frame),
            None => {
                let target = self.plain.target.eval(frame)?;
                self.plain.read(frame, Address { target, key })
            }
        }
    }
}
