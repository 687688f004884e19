//! A map such as `[id: n, name: text]` shares its keys with all that are made at that place, so
//! that none is stored, hashed or looked for. Valid if the keys are literal strings that all differ.
//!
//! Equal string literals are also made one string, so that they compare by address. Always valid.
//!
//! Gain: 8% on `closures`.

use crate::eval::fast::context::Lowerer;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, Literal};
use crate::runtime::value::{Map, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let entries = match &expr.kind {
        ExprKind::Literal(Literal::String(text)) => {
            return Some(Operand::constant(lowerer.substitutes.intern(text)));
        }
        ExprKind::Map(entries) if !entries.is_empty() => entries,
        _ => return None,
    };
    let keys = Map::with_capacity(entries.len());
    for (key, _) in entries {
        let Literal::String(key) = key.as_literal()? else { return None };
        keys.insert_while_new(lowerer.substitutes.intern(key).into(), Value::NULL).ok()?;
    }
    (keys.len() == entries.len()).then(|| {
        let values = entries.iter().map(|(_, value)| lowerer.expr(value)).collect();
        Operand::of(NewRecord { keys, values })
    })
}

struct NewRecord {
    keys: Map,
    values: Box<[Operand]>,
}

impl Node for NewRecord {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        Ok(self.keys.with_values(Operand::eval_all(&self.values, frame)?).into())
    }
}
