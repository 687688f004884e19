//! `[R: [1, 0], L: [-1, 0]][key]` and `['no', 'yes'][i]` build only the chosen value, and no table.
//!
//! Valid if the table is made of literals, so that building the other values could have no effect.
//!
//! Gain: 55% on `shapes/lookups`.

use crate::eval::fast::prelude::*;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Read(place @ Place::Member(access)) = &expr.kind else { return None };
    let (positions, values): (Value, Vec<&Expr>) = match &access.target.kind {
        _ if access.style != AccessStyle::Square => return None,
        ExprKind::List(items) => (
            Vec::from_iter((0..items.len() as i32).map(Value::from)).into(),
            items.iter().collect(),
        ),
        ExprKind::Map(entries) => {
            let positions = Map::default();
            for (position, (key, _)) in (0..).zip(entries) {
                positions.insert_while_new(constant(key)?, Value::from(position)).ok()?;
            }
            (positions.into(), entries.iter().map(|(_, value)| value).collect())
        }
        _ => return None,
    };
    constant(&access.target)?;
    let values = values.into_iter().map(|value| lowerer.expr(value)).collect();
    Some(Operand::of(Choice { positions, values, plain: lowerer.place(place, expr.span) }))
}

struct Choice {
    /// The list or map literal, with each value replaced by its index in `values`.
    positions: Value,
    values: Box<[Operand]>,
    plain: place::Place,
}

impl Node for Choice {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let key = self.plain.key.eval(frame)?;
        let position = match self.positions.as_map() {
            Some(positions) => positions.get(&key).ok().flatten(),
            None => key.as_int_or_long().and_then(|index| elements::get(&self.positions, index)),
        };
        let Some(position) = position.and_then(|it| it.as_int()) else {
            let target = self.plain.target.eval(frame)?;
            return self.plain.read(frame, Address { target, key });
        };
        FastPath::Choices.note_hit();
        self.values[position as usize].eval(frame)
    }
}
