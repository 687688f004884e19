//! Applies an update to the value in a place, whether that is a variable or a member.

use crate::eval::fast::prelude::*;
use crate::eval::nodes::assign::Update;
use crate::language::ir::UpdateForm;
use crate::runtime::ops::cells;

/// Applies an operator to the number in `place`, and returns the value of the expression: the old
/// number for `n++`, and otherwise the new one. Returns `None`, having changed nothing, unless the
/// result is a number of the same type.
#[inline(always)]
pub fn update_number<U: Usage>(
    apply: impl Apply,
    form: UpdateForm,
    place: &mut Value,
    operand: &Value,
) -> Option<U> {
    let new = ManuallyDrop::new(apply(place, operand)?);
    let new = new.copy_if_scalar().filter(|new| new.has_the_kind_of(place))?;
    let old = ManuallyDrop::new(mem::replace(place, new));
    Some(U::from_borrowed(if form == UpdateForm::Postfix { &old } else { place }))
}

/// The part of an update that is done while `place` is borrowed. A number or a string is changed
/// here, but a list or a map is left for `finish`. Returns the value to pass to that, or `None` if
/// the update cannot be done in place. `is_untyped` allows a total to change its type, as it may when
/// `operand` is input data such as a CSV cell.
#[inline(always)]
pub fn begin(
    plain: &Update,
    is_untyped: bool,
    place: &mut Value,
    operand: &Value,
) -> Option<Value> {
    let op = plain.op;
    let is_done = match op {
        _ if place.as_list().is_some() || place.as_map().is_some() => {
            let own =
                if place.as_list().is_some() { BinaryOp::ShiftLeft } else { BinaryOp::Subtract };
            plain.form == UpdateForm::Compound && (op == BinaryOp::Add || op == own)
        }
        _ if let Some(result) =
            update_number(move |a, b| primitive::apply(op, a, b), plain.form, place, operand) =>
        {
            return Some(result);
        }
        BinaryOp::Add => {
            operand.as_string().and_then(|tail| place.try_append(tail)).is_some()
                || (is_untyped && cells::add_in_place(place, operand).is_some())
        }
        _ => false,
    };
    is_done.then(|| place.clone())
}

/// Completes an update that `begin` accepted, by modifying a list or a map now that its place is no
/// longer borrowed. The place still holds it, so nothing is stored.
#[inline(always)]
pub fn finish(frame: &mut Frame, plain: &Update, begun: Value, operand: Value) -> Flow<Value> {
    frame.attempt(plain.place.span, |frame| match (begun.as_list(), begun.as_map()) {
        (None, None) => Ok(begun),
        (Some(list), _) if plain.op == BinaryOp::ShiftLeft => list.push(operand).map(|()| begun),
        _ => binary::apply_in_place(frame, plain.op, &begun, &operand),
    })
}

/// Computes a numeric update. Returns the number to store and the value of the expression, which is
/// the old number for `n++`. Returns `None` for other operands, or if the result needs a cast.
#[inline(never)]
pub fn new_number(plain: &Update, old: &Value, operand: &Value) -> Option<(Value, Value)> {
    let new = primitive::apply(plain.op, old, operand)
        .filter(|new| plain.place_type.is_any() || new.has_the_kind_of(old))?;
    let result = if plain.form == UpdateForm::Postfix { old.clone() } else { new.clone() };
    Some((new, result))
}
