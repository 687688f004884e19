//! Equality, order and membership.

use std::cmp::Ordering;

use super::arithmetic;
use super::cells::{self, Comparison, Purpose};
use crate::language::syntax::operator::Relation;
use crate::language::types::Type;
use crate::runtime::value::display::describe;
use crate::runtime::value::limits::{Depth, count_work};
use crate::runtime::value::{Instance, List, Map, Result, Value, View, fail, is_same_key};

pub type Meaning = fn(Relation, &Value, &Value) -> Result<bool>;

/// Chooses the comparison function for operands of these static types.
pub fn meaning(left: &Type, right: &Type) -> Meaning {
    let is_bare = |ty: &Type| ty.is_primitive() && ty.is_numeric();
    let are_doubles = is_bare(left) && is_bare(right) && left.common(right) == Type::Double;
    if are_doubles { relate_doubles } else { relate }
}

/// Compares operands declared as doubles. Unlike untyped doubles they follow IEEE 754: NaN equals
/// nothing, and 0.0 equals -0.0.
fn relate_doubles(relation: Relation, left: &Value, right: &Value) -> Result<bool> {
    let double = |value: &Value| value.as_number().map(|number| number.to_double());
    Ok(on_numbers(relation, double(left), double(right)) == Some(true))
}

pub fn relate(relation: Relation, left: &Value, right: &Value) -> Result<bool> {
    Ok(match relation {
        Relation::Equal => equal(left, right)?,
        Relation::NotEqual => !equal(left, right)?,
        Relation::Identical => identical(left, right)?,
        Relation::NotIdentical => !identical(left, right)?,
        Relation::Less => partial_order(left, right)?.is_some_and(Ordering::is_lt),
        Relation::LessOrEqual => partial_order(left, right)?.is_some_and(Ordering::is_le),
        Relation::Greater => partial_order(left, right)?.is_some_and(Ordering::is_gt),
        Relation::GreaterOrEqual => partial_order(left, right)?.is_some_and(Ordering::is_ge),
        Relation::In => contains(right, left)?,
        Relation::NotIn => !contains(right, left)?,
    })
}

/// Applies a relation to unboxed numbers. Returns `None` for `in` and `!in`.
#[inline(always)]
pub fn on_numbers<T: PartialOrd>(relation: Relation, a: T, b: T) -> Option<bool> {
    Some(match relation {
        Relation::Equal | Relation::Identical => a == b,
        Relation::NotEqual | Relation::NotIdentical => a != b,
        Relation::Less => a < b,
        Relation::LessOrEqual => a <= b,
        Relation::Greater => a > b,
        Relation::GreaterOrEqual => a >= b,
        Relation::In | Relation::NotIn => return None,
    })
}

/// `==`, which compares containers by content, and numbers by value whatever their types.
#[inline]
pub fn equal(left: &Value, right: &Value) -> Result<bool> {
    equal_at(left, right, Depth::default())
}

#[inline]
fn equal_at(left: &Value, right: &Value, depth: Depth) -> Result<bool> {
    if let (Some(left), Some(right)) = (left.as_int_or_long(), right.as_int_or_long()) {
        Ok(left == right)
    } else if let (Some(left), Some(right)) = (left.as_string(), right.as_string()) {
        Ok(left == right)
    } else if left.is_null() || right.is_null() {
        Ok(left.is_null() && right.is_null())
    } else {
        equal_others(left, right, depth)
    }
}

fn equal_others(left: &Value, right: &Value, depth: Depth) -> Result<bool> {
    if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
        return Ok(arithmetic::order(left, right).is_eq());
    }
    match (left.view(), right.view()) {
        _ if left.is_same_object(right) => Ok(true),
        (View::Boolean(left), View::Boolean(right)) => Ok(left == right),
        (View::Temporal(left), View::Temporal(right)) => Ok(left == right),
        (View::List(left), View::List(right)) => equal_items(&left.items(), &right.items(), depth),
        (View::Array(array), View::List(_) | View::Array(_)) => {
            equal_others(right, &array.iter().collect::<Vec<_>>().into(), depth.deeper()?)
        }
        (View::List(_), View::Array(_)) => equal_others(right, left, depth),
        (View::Map(left), View::Map(right)) => equal_maps(left, right, depth),
        (View::Instance(left), View::Instance(right)) => Ok(left.class().id()
            == right.class().id()
            && all_equal(left.fields().iter().zip(&*right.fields()), depth)?),
        (View::Instance(instance), View::Map(map)) | (View::Map(map), View::Instance(instance)) => {
            has_fields_of(instance, map, depth)
        }
        _ => cells::equals_number(left, right),
    }
}

fn equal_items(left: &[Value], right: &[Value], depth: Depth) -> Result<bool> {
    Ok(left.len() == right.len() && all_equal(left.iter().zip(right), depth)?)
}

fn all_equal<'a>(
    pairs: impl Iterator<Item = (&'a Value, &'a Value)>,
    depth: Depth,
) -> Result<bool> {
    let depth = depth.deeper()?;
    for (left, right) in pairs {
        count_work(weight(left))?;
        if !equal_at(left, right, depth)? {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The cost of comparing a value, for `count_work`. It does not include a container's items.
#[inline(always)]
fn weight(value: &Value) -> usize {
    const BYTES_AT_A_TIME: usize = 32;
    1 + value.as_string().map_or(0, |text| text.len() / BYTES_AT_A_TIME)
}

fn equal_maps(left: &Map, right: &Map, depth: Depth) -> Result<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    let depth = depth.deeper()?;
    for (key, value) in left.entries() {
        count_work(weight(&value))?;
        match right.get(&key)? {
            Some(other) if equal_at(&value, &other, depth)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// An instance equals a map of its fields. The map may omit fields that are null.
fn has_fields_of(instance: &Instance, map: &Map, depth: Depth) -> Result<bool> {
    let depth = depth.into_items(map.len())?;
    let mut keys_used = 0;
    for (name, value) in instance.entries() {
        let entry = map.get(&name.clone().into())?;
        keys_used += usize::from(entry.is_some());
        if !equal_at(&value, &entry.unwrap_or_default(), depth)? {
            return Ok(false);
        }
    }
    Ok(keys_used == map.len())
}

/// `===`, which compares containers by identity and other values as `==` does.
fn identical(left: &Value, right: &Value) -> Result<bool> {
    if left.address().is_some() { Ok(left.is_same_object(right)) } else { equal(left, right) }
}

/// Whether `subject` matches a value in a pattern. Values match as keys do, with two exceptions:
/// an array may stand for a list, and only an int or a long matches numbers of other types.
#[inline]
pub fn matches(subject: &Value, expected: &Value) -> bool {
    if let Some(number) = expected.as_whole().filter(|_| expected.as_byte().is_none()) {
        return matches_whole(subject, number);
    }
    match (subject.as_array(), expected.as_list()) {
        (Some(array), Some(_)) => is_same_key(&array.iter().collect::<Vec<_>>().into(), expected),
        _ if matches!(expected.view(), View::Byte(_) | View::Decimal(_)) => {
            subject.to_literal() == expected.to_literal()
        }
        _ => is_same_key(subject, expected),
    }
}

/// Whether `subject` matches an int or a long in a pattern.
#[inline(always)]
pub fn matches_whole(subject: &Value, number: i64) -> bool {
    subject.as_whole_key() == Some(number) && subject.as_byte().is_none()
}

/// The order that `<`, `min` and `max` use. It is `None` for a blank cell against a number.
#[inline]
pub fn partial_order(left: &Value, right: &Value) -> Result<Option<Ordering>> {
    if !cells::has_cell(left, right) {
        return order(left, right).map(Some);
    }
    match cells::compare(left, right, Purpose::Test)? {
        Comparison::Ordered(ordering) => Ok(Some(ordering)),
        Comparison::Unordered => Ok(None),
        Comparison::AsText => order_plain(left, right, Depth::default()).map(Some),
    }
}

/// `<=>`. Null comes before everything.
#[inline]
pub fn order(left: &Value, right: &Value) -> Result<Ordering> {
    order_at(left, right, Depth::default())
}

#[inline]
fn order_at(left: &Value, right: &Value, depth: Depth) -> Result<Ordering> {
    match (left.as_int_or_long(), right.as_int_or_long()) {
        (Some(left), Some(right)) => Ok(left.cmp(&right)),
        _ => order_others(left, right, depth),
    }
}

fn order_others(left: &Value, right: &Value, depth: Depth) -> Result<Ordering> {
    if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
        return Ok(arithmetic::order(left, right));
    }
    if cells::has_cell(left, right)
        && let Comparison::Ordered(ordering) = cells::compare(left, right, Purpose::Sort)?
    {
        return Ok(ordering);
    }
    order_plain(left, right, depth)
}

/// Orders two values that are not both numbers, taking any cell as text.
#[inline]
fn order_plain(left: &Value, right: &Value, depth: Depth) -> Result<Ordering> {
    let ordering = match (left.view(), right.view()) {
        (View::Null, _) | (_, View::Null) => Some(right.is_null().cmp(&left.is_null())),
        (View::Boolean(left), View::Boolean(right)) => Some(left.cmp(&right)),
        (View::String(left), View::String(right)) => Some(left.cmp(right)),
        (View::Temporal(left), View::Temporal(right)) => left.compare(right),
        (View::List(left), View::List(right)) => Some(order_lists(left, right, depth.deeper()?)?),
        _ => None,
    };
    match ordering {
        Some(ordering) => Ok(ordering),
        None => fail!("cannot compare {} with {}", describe(left), describe(right)),
    }
}

fn order_lists(left: &List, right: &List, depth: Depth) -> Result<Ordering> {
    for (left, right) in left.items().iter().zip(&*right.items()) {
        count_work(weight(left))?;
        match order_at(left, right, depth)? {
            Ordering::Equal => {}
            decided => return Ok(decided),
        }
    }
    Ok(left.len().cmp(&right.len()))
}

/// The position of the first of `items` that equals `wanted`.
#[inline]
pub fn position_in(items: &[Value], wanted: &Value) -> Result<Option<usize>> {
    let (number, text) = (wanted.as_int_or_long(), wanted.as_string());
    for (position, item) in items.iter().enumerate() {
        count_work(1)?;
        let is_equal = match (item.as_int_or_long().zip(number), item.as_string().zip(text)) {
            (Some((a, b)), _) => a == b,
            (_, Some((a, b))) => a == b,
            _ => equal(item, wanted)?,
        };
        if is_equal {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

/// `item in collection`
fn contains(collection: &Value, item: &Value) -> Result<bool> {
    match (collection.view(), item.view()) {
        (View::Map(map), _) => Ok(map.get(item)?.is_some()),
        (View::List(list), _) => Ok(position_in(&list.items(), item)?.is_some()),
        (View::String(text), View::String(part)) => {
            count_work(weight(collection))?;
            Ok(text.contains(part.as_str()))
        }
        (View::String(_), _) => fail!("only a String can be `in` a String, not {}", describe(item)),
        _ => fail!("`in` looks in a List, Map or String, not in {}", describe(collection)),
    }
}
