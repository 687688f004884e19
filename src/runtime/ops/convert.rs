//! Casts, and conversions with `as`.

use std::sync::Arc;

use super::{cells, overflow};
use crate::java::number::{Decimal, parse_double};
use crate::java::text::{Str, surrogate};
use crate::language::types::{Conversion, Numeric, Type};
use crate::runtime::value::display::{describe, to_text};
use crate::runtime::value::limits::Depth;
use crate::runtime::value::{
    Array, Error, Instance, Map, Number, Overflow, Result, Runtime, Sequence, Value, View, fail,
};

/// The implicit cast with which an assignment, an argument or a `return` gives a value its declared
/// type.
#[inline]
pub fn cast(runtime: &mut dyn Runtime, value: Value, to: &Type) -> Result<Value> {
    if value.fits(to) {
        return Ok(value);
    }
    convert(runtime, Conversion::Implied, value, to)
}

pub fn convert(
    runtime: &mut dyn Runtime,
    how: Conversion,
    value: Value,
    to: &Type,
) -> Result<Value> {
    if value.fits(to) {
        return Ok(value);
    }
    if let Some(cell) = value.as_data_cell() {
        if *to == Type::String {
            return Ok(value.to_plain());
        }
        if to.is_numeric()
            && let Some(number) = cells::converted(cell, how, to)?
        {
            return convert(runtime, how, number, to);
        }
    }
    if to.is_numeric() || *to == Type::Boolean {
        return to_scalar(how, &value, to, runtime.overflow());
    }
    let is_as = how == Conversion::As;
    Ok(match (value.view(), to) {
        (View::Null, _) if *to != Type::Function => value,
        (View::Array(array), Type::String) if **array.element_type() == Type::Byte => decode(array),
        (_, Type::String) if is_as => to_text(runtime, &value)?.into(),
        (View::String(text), Type::Array(element)) if **element == Type::Byte => {
            encode(text, element)
        }
        (View::List(_) | View::Array(_), Type::Array(element)) => {
            let items = Sequence::over(&value)?.collect(runtime)?;
            to_array(runtime, how, items, element)?
        }
        (View::Array(array), Type::List) if is_as || !array.element_type().is_primitive() => {
            array.iter().collect::<Vec<_>>().into()
        }
        (View::String(_) | View::Map(_), Type::List) if is_as => {
            Sequence::over(&value)?.collect(runtime)?.into()
        }
        (View::List(pairs), Type::Map) if is_as => {
            let map = Map::default();
            pairs.to_vec().iter().try_for_each(|pair| insert_pair(&map, pair))?;
            map.into()
        }
        (View::Instance(instance), Type::Map) if is_as => {
            fields_to_map(instance, Depth::default())?
        }
        (View::Map(fields), Type::Instance(class)) => runtime.construct(class.id, fields)?,
        _ => return Err(inconvertible(&value, to)),
    })
}

/// Converts to a boolean or a number. It runs no script code, so constant folding can use it.
pub fn to_scalar(how: Conversion, value: &Value, to: &Type, overflow: Overflow) -> Result<Value> {
    match (value.as_number(), value.as_string(), to.numeric()) {
        _ if *to == Type::Boolean => Ok(value.is_truthy().into()),
        (Some(number), _, Some(numeric)) => {
            let may_truncate = how == Conversion::Cast || overflow == Overflow::Wrap;
            if !may_truncate && !whole_part_fits(number, numeric) {
                return Err(overflow::of_conversion(value, numeric));
            }
            number.convert(numeric)
        }
        (_, Some(text), Some(numeric)) => {
            let number = match how {
                Conversion::As => parse(text, numeric)?,
                Conversion::Cast | Conversion::Implied => character_code(text, numeric)?,
            };
            number.ok_or_else(|| unreadable(how, value, to))
        }
        _ if value.is_null() && *to == Type::Decimal && how != Conversion::As => Ok(Value::NULL),
        _ => Err(inconvertible(value, to)),
    }
}

/// Whether the number's whole part is in range for `to`. A conversion to byte always truncates, so
/// it never fails.
fn whole_part_fits(number: Number, to: Numeric) -> bool {
    match to {
        Numeric::Int => number.checked_long().is_some_and(|whole| i32::try_from(whole).is_ok()),
        Numeric::Long => number.checked_long().is_some(),
        Numeric::Byte | Numeric::Double | Numeric::Decimal => true,
    }
}

fn parse(text: &str, to: Numeric) -> Result<Option<Value>> {
    Ok(match to {
        Numeric::Byte => text.parse::<i32>().ok().map(|number| (number as u8).into()),
        Numeric::Int => text.parse::<i32>().ok().map(Value::from),
        Numeric::Long => text.parse::<i64>().ok().map(Value::from),
        Numeric::Double => parse_double(text).map(Value::from),
        Numeric::Decimal => Decimal::parse(text).map(Value::from),
    })
}

fn character_code(text: &Str, to: Numeric) -> Result<Option<Value>> {
    let unit = text.unit(0).filter(|_| text.size() == 1);
    unit.map(|unit| Number::Int(unit.into()).convert(to)).transpose()
}

#[cold]
fn inconvertible(value: &Value, to: &Type) -> Error {
    let hint = match (value.view(), to) {
        (View::Null, _) | (View::List(_), Type::String) => None,
        _ if Conversion::As.is_possible(&value.ty(), to) => {
            Some(format!("convert it with `as {to}`"))
        }
        _ => None,
    };
    let message = format!("cannot convert {} to {}", describe(value), to.with_article());
    Error::about(&[value], message).with_hints(hint)
}

#[cold]
fn unreadable(how: Conversion, text: &Value, to: &Type) -> Error {
    let (text_shown, target) = (describe(text), to.with_article());
    let digits = text.as_string().map_or("", |text| text.trim_start_matches(['+', '-']));
    let hint = match how {
        Conversion::Cast | Conversion::Implied => Some(format!(
            "to read a number, use `as {to}`; without it only one character converts, to its code"
        )),
        Conversion::As if digits.trim() != digits => {
            Some("remove the spaces first: `text =~ s/^\\s+|\\s+$//gr`".to_owned())
        }
        Conversion::As if digits.contains(['.', 'e', 'E']) && Decimal::parse(digits).is_some() => {
            Some(format!("only digits make {target}; `as Decimal as {to}` drops a fraction"))
        }
        Conversion::As if text.as_string().is_some_and(|text| text.parse::<i64>().is_ok()) => {
            Some(format!("it does not fit in {target}; use `as long`"))
        }
        Conversion::As if text.as_string().is_some_and(|text| Decimal::parse(text).is_some()) => {
            Some(format!("it does not fit in {target}; `as Decimal` takes any number"))
        }
        Conversion::As => None,
    };
    Error::new(format!("cannot read {text_shown} as {target}")).with_hints(hint)
}

fn encode(text: &str, byte_type: &Arc<Type>) -> Value {
    let text = surrogate::export(text);
    let array = Array::new(byte_type, text.len());
    for (index, byte) in text.bytes().enumerate() {
        array.replace(index, byte.into());
    }
    array.into()
}

fn decode(bytes: &Array) -> Value {
    let bytes: Vec<u8> = bytes.iter().filter_map(|it| it.as_byte()).collect();
    (*surrogate::import(&String::from_utf8_lossy(&bytes))).into()
}

pub fn to_array(
    runtime: &mut dyn Runtime,
    how: Conversion,
    items: Vec<Value>,
    element: &Arc<Type>,
) -> Result<Value> {
    // Even under `as`, a plain string among the items converts to its character code, and is not
    // parsed.
    let how = if element.is_numeric() && how == Conversion::As { Conversion::Implied } else { how };
    let array = Array::new(element, items.len());
    for (index, item) in items.into_iter().enumerate() {
        array.replace(index, convert(runtime, how, item, element)?);
    }
    Ok(array.into())
}

/// Adds a `[key, value]` to a map.
pub fn insert_pair(map: &Map, pair: &Value) -> Result<()> {
    let (len, key, value) = match pair.view() {
        View::List(list) => (list.len(), list.get(0), list.get(1)),
        View::Array(array) => (array.len(), array.get(0), array.get(1)),
        _ => fail!("an entry of a Map is a [key, value] pair, not {}", describe(pair)),
    };
    match (len, key, value) {
        (2, Some(key), Some(value)) => map.insert_while_new(key, value),
        _ => fail!("an entry of a Map is a [key, value] pair, not a list of size {len}"),
    }
}

/// Converts an instance to a map of its fields. Nested instances become maps too.
fn fields_to_map(instance: &Instance, depth: Depth) -> Result<Value> {
    let map = Map::default();
    for (name, field) in instance.entries() {
        let field = match field.as_instance() {
            Some(inner) => fields_to_map(inner, depth.deeper()?)?,
            None => field,
        };
        map.insert_while_new(name.clone().into(), field)?;
    }
    Ok(map.into())
}
