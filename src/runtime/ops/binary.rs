//! Binary operators on values of any type. Strings and collections are handled here, and numbers in
//! `arithmetic.rs`.

use super::{arithmetic, cells, compare};
use crate::java::text::Str;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::display::{describe, to_text};
use crate::runtime::value::limits::{check_size, check_whole};
use crate::runtime::value::{Error, List, Map, Number, Result, Runtime, Value, View, fail};

/// Computes `left op right` without changing either operand.
pub fn apply(
    runtime: &mut dyn Runtime,
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Result<Value> {
    match (op, left.view()) {
        (BinaryOp::Compare, _) => Ok((compare::order(left, right)? as i32).into()),
        (BinaryOp::Add, View::String(text)) if cells::plus_joins(left, right)? => {
            concat(text, &to_text(runtime, right)?)
        }
        (BinaryOp::Multiply, View::String(text)) if !left.is_data() => {
            repeat(text, &right.cell_to_number()?)
        }
        (BinaryOp::Add | BinaryOp::ShiftLeft, View::List(list)) => {
            check_whole::<Value>(list.len())?;
            let mut items = Vec::with_capacity(list.len() + 1);
            items.extend_from_slice(&list.items());
            let copy = List::from(items);
            add_to_list(op, &copy, right).map(|()| copy.into())
        }
        (BinaryOp::Add | BinaryOp::Subtract, View::Map(map)) => {
            check_whole::<Value>(map.len())?;
            let copy = map.copy();
            change_map(op, &copy, right).map(|()| copy.into())
        }
        _ => arithmetic::apply(op, left, right, runtime.overflow()),
    }
}

/// Like `apply`, but if nothing else refers to `left`, as with the `a + b` of `a + b + c`, it is
/// extended in place instead of being copied.
pub fn apply_to_own(
    runtime: &mut dyn Runtime,
    op: BinaryOp,
    left: Value,
    right: &Value,
) -> Result<Value> {
    if op != BinaryOp::Compare && left.as_number().is_some() {
        return arithmetic::apply(op, &left, right, runtime.overflow());
    }
    match left.view() {
        View::String(text) if op == BinaryOp::Add && !left.is_data() => {
            if left.reference_count() != 1 {
                return concat(text, &to_text(runtime, right)?);
            }
            let (mut text, tail) = (text.clone(), to_text(runtime, right)?);
            check_size::<u8>(text.len() + tail.len())?;
            drop(left);
            text.append(&tail);
            Ok(text.into())
        }
        // A shortcut to the same case of `apply`, for operands that need no conversion.
        View::String(text) if op == BinaryOp::Multiply && !left.is_data() && !right.is_data() => {
            repeat(text, right)
        }
        _ if left.reference_count() != 1 => apply(runtime, op, &left, right),
        View::List(list) if list.is_read_only() => apply(runtime, op, &left, right),
        _ => apply_in_place(runtime, op, &left, right),
    }
}

/// The value that an update of a null field or entry starts from, so that `counts[word] += 1` needs
/// no first value.
///
/// Jactl starts from `''` or the int 0. One-liners and operands from data get the start that suits
/// the operator instead, since a list by key or a product is what they mean.
pub fn start(op: BinaryOp, operand: &Value, is_in_filter: bool) -> Value {
    match (op, operand.view()) {
        (BinaryOp::Add, View::String(_)) if !operand.is_data() => "".into(),
        _ if !is_in_filter && !operand.is_data() => 0.into(),
        (BinaryOp::ShiftLeft, _) | (BinaryOp::Add, View::List(_)) => List::default().into(),
        (BinaryOp::Add, View::Map(_)) => Map::default().into(),
        (BinaryOp::Multiply, _) => 1_i64.into(),
        _ => 0_i64.into(),
    }
}

/// Computes `left op= right`. A list or map is changed in place, so other references to it see the
/// change.
pub fn apply_in_place(
    runtime: &mut dyn Runtime,
    op: BinaryOp,
    left: &Value,
    right: &Value,
) -> Result<Value> {
    match (op, left.view()) {
        (BinaryOp::Add | BinaryOp::ShiftLeft, View::List(list)) => add_to_list(op, list, right)?,
        (BinaryOp::Add | BinaryOp::Subtract, View::Map(map)) => change_map(op, map, right)?,
        _ => return apply(runtime, op, left, right),
    }
    Ok(left.clone())
}

/// Computes `left + 'text'`. When the right side is a string literal, the left side may be any
/// non-null value, such as a number.
pub fn add_text(runtime: &mut dyn Runtime, left: &Value, text: &Str) -> Result<Value> {
    match left.view() {
        View::Null => Err(Error::about(
            &[left],
            format!("cannot add {} to null", describe(&text.clone().into())),
        )),
        View::List(_) => apply(runtime, BinaryOp::Add, left, &text.clone().into()),
        _ => concat(&to_text(runtime, left)?, text),
    }
}

fn concat(left: &Str, right: &str) -> Result<Value> {
    check_whole::<u8>(left.len() + right.len())?;
    Ok(left.concat(right).into())
}

fn repeat(text: &Str, count: &Value) -> Result<Value> {
    let Some(Ok(times)) = count.as_number().and_then(Number::checked_long).map(usize::try_from)
    else {
        let message =
            format!("a String can be repeated 0 or more times, not by {}", describe(count));
        return Err(Error::about(&[count], message));
    };
    check_whole::<u8>(text.len().saturating_mul(times))?;
    Ok(text.repeated(times).into())
}

/// `+` appends the items of another list, or else one item. `<<` always appends one item.
fn add_to_list(op: BinaryOp, list: &List, addition: &Value) -> Result<()> {
    match addition.as_list() {
        Some(items) if op == BinaryOp::Add => list.extend(items),
        _ => list.push(addition.clone()),
    }
}

fn change_map(op: BinaryOp, map: &Map, operand: &Value) -> Result<()> {
    let keys: Vec<Value> = match (op, operand.view()) {
        (BinaryOp::Add, View::Map(entries)) => return map.extend(entries),
        (BinaryOp::Add, _) => fail!("only a Map can be added to a Map, not {}", describe(operand)),
        (_, View::Map(entries)) => entries.entries().map(|(key, _)| key).collect(),
        (_, View::List(keys)) => keys.to_vec(),
        _ => fail!("a Map or a List of keys can be taken from a Map, not {}", describe(operand)),
    };
    keys.iter().try_for_each(|key| map.remove(key).map(drop))
}
