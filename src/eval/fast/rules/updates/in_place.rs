//! Applies an update to the value in a place, whether that is a variable or a member.

use crate::eval::fast::numbers::Operator;
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::appends::append_text;
use crate::eval::nodes::assign::Update;
use crate::language::ir::UpdateForm;
use crate::runtime::ops::cells;

/// Applies the operator to the number in `place`, and returns the value of the expression: the old
/// number for `n++`, and otherwise the new one. Returns `None`, having changed nothing, unless the
/// result is a number of the same type.
#[inline(always)]
pub fn update_number(
    operator: impl Operator,
    plain: &Update,
    place: &mut Value,
    operand: &Value,
) -> Option<Value> {
    let new = ManuallyDrop::new(operator.apply(place, operand)?);
    let new = new.copy_if_scalar().filter(|new| new.has_the_kind_of(place))?;
    let old = ManuallyDrop::new(mem::replace(place, new));
    if plain.form == UpdateForm::Postfix { old.copy_if_scalar() } else { place.copy_if_scalar() }
}

/// Does `total += x` in place, where `total` is untyped and `x` is input data such as a CSV cell or
/// a `--json` number. Returns the new total, or `None` if this does not apply.
#[inline(always)]
pub fn add_data(plain: &Update, place: &mut Value, operand: &Value) -> Option<Value> {
    let is_total = plain.op == BinaryOp::Add && plain.place_type.is_any();
    is_total.then(|| cells::add_in_place(place, operand))?.map(|()| place.clone())
}

/// The first step of `+=`, `<<=` or `-=` on a string, list or map, done while `place` is borrowed.
/// A string is appended to here, but a collection is left for `finish_growth` to modify. Returns
/// the string or collection, or `None` if the update cannot be done in place.
#[inline(always)]
pub fn begin_growth(plain: &Update, place: &mut Value, operand: &Value) -> Option<Value> {
    let is_collection = place.as_list().is_some() || place.as_map().is_some();
    let can_grow = match plain.op {
        _ if plain.form != UpdateForm::Compound => false,
        BinaryOp::Add if !is_collection => append_text(place, operand.as_string()?).is_some(),
        BinaryOp::Add => true,
        BinaryOp::ShiftLeft => place.as_list().is_some(),
        op => op == BinaryOp::Subtract && place.as_map().is_some(),
    };
    can_grow.then(|| place.clone())
}

/// Completes an update that `begin_growth` accepted, by modifying the list or map `grown`. This
/// must wait until its place is no longer borrowed. A string has been appended to already.
#[inline(always)]
pub fn finish_growth(
    frame: &mut Frame,
    plain: &Update,
    grown: Value,
    operand: Value,
) -> Flow<Value> {
    frame.attempt(plain.place.span, |frame| match grown.as_list() {
        Some(list) if plain.op == BinaryOp::ShiftLeft => list.push(operand).map(|()| grown),
        _ if grown.as_string().is_some() => Ok(grown),
        _ => binary::apply_in_place(frame, plain.op, &grown, &operand),
    })
}

/// Computes a numeric update. Returns the number to store and the value of the expression, which is
/// the old number for `n++`. Returns `None` for other operands, or if the result needs a cast.
#[inline(never)]
pub fn new_number(plain: &Update, old: &Value, operand: &Value) -> Option<(Value, Value)> {
    let new = plain
        .op
        .apply(old, operand)
        .filter(|new| plain.place_type.is_any() || new.has_the_kind_of(old))?;
    let result = if plain.form == UpdateForm::Postfix { old.clone() } else { new.clone() };
    Some((new, result))
}
