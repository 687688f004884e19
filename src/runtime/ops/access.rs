//! Reading and writing `target[key]` and `target.key`.

use super::convert::cast;
use crate::java::text::Str;
use crate::language::diagnostic::{PAIRS_AS_MAP, did_you_mean};
use crate::language::ir::{AccessStyle, Class, Container, Member};
use crate::language::types::Type;
use crate::runtime::value::display::{abbreviate, describe};
use crate::runtime::value::{
    Error, Fault, Instance, List, Map, Number, Result, Runtime, Value, View, fail,
};

/// The hint for indexing an empty List with a key. A nested assignment has probably just created
/// that List.
const MADE_AS_LIST: &str = "assigning to `m[a][b]` makes a missing `m[a]` a List; \
    for a Map, write `m[a].(b) = …`, or first set `m[a] = [:]`";

/// Reads an element, entry or field. It never returns a method, which is the evaluator's job.
pub fn get(target: &Value, key: &Value, style: AccessStyle) -> Result<Value> {
    match (target.view(), style) {
        (View::Map(map), _) => Ok(map.get(non_null(key)?)?.unwrap_or_default()),
        (View::List(list), AccessStyle::Square) => {
            Ok(list.get(position(key, target, list.len())?).unwrap_or_default())
        }
        (View::String(text), AccessStyle::Square) => {
            let unit = text.unit(position(key, target, text.size())?);
            Ok(Str::from_unit(unit.ok_or_else(|| out_of_range(key, target, text.size()))?).into())
        }
        (View::Array(array), AccessStyle::Square) => {
            let element = array.get(position(key, target, array.len())?);
            element.ok_or_else(|| out_of_range(key, target, array.len()))
        }
        (View::Instance(instance), _) => match member(instance.class(), key)? {
            Member::Field(index) => Ok(instance.get(*index)),
            Member::Constant(literal) => Ok(literal.into()),
            Member::Method(_) => fail!("{} is a method, not a field", name_of(key)),
        },
        _ => Err(no_such_member(target, key, style)),
    }
}

pub fn set(
    runtime: &mut dyn Runtime,
    target: &Value,
    key: &Value,
    style: AccessStyle,
    value: Value,
) -> Result<()> {
    match (target.view(), style) {
        (View::Map(map), _) => map.insert(non_null(key)?.clone(), value),
        (View::List(list), AccessStyle::Square) => {
            list.set(position(key, target, list.len())?, value)
        }
        (View::Array(array), AccessStyle::Square) => {
            let index = position(key, target, array.len())?;
            let element = cast(runtime, value, array.element_type())?;
            array
                .replace(index, element)
                .map_or(Ok(()), |_| Err(out_of_range(key, target, array.len())))
        }
        (View::Instance(instance), _) => {
            let index = assignable_field(instance.class(), key)?;
            instance.set(index, cast(runtime, value, instance.class().fields[index].ty())?);
            Ok(())
        }
        (View::String(_), AccessStyle::Square) => Err(Error::new("a String cannot be changed")
            .with_hints(["build a new one with `substring`, or use `text as List`".to_owned()])),
        _ => Err(no_such_member(target, key, style)),
    }
}

/// Stores an empty container in a place that holds null, and returns it. An array's null element is
/// left as it is.
pub fn create(
    runtime: &mut dyn Runtime,
    target: &Value,
    key: &Value,
    style: AccessStyle,
    container: Container,
) -> Result<Value> {
    match target.view() {
        View::Array(_) => Ok(Value::NULL),
        View::Instance(instance) => {
            create_field(runtime, instance, assignable_field(instance.class(), key)?, container)
        }
        _ => {
            let created = empty(runtime, container)?;
            set(runtime, target, key, style, created.clone()).map(|()| created)
        }
    }
}

/// Stores a default value in a null field, and returns it: a new instance if the field has a class
/// type, and otherwise an empty container.
pub fn create_field(
    runtime: &mut dyn Runtime,
    instance: &Instance,
    index: usize,
    container: Container,
) -> Result<Value> {
    let field = &instance.class().fields[index];
    let container = match field.ty() {
        Type::Instance(class) => Container::Instance(class.id),
        Type::Map => Container::Map,
        Type::List => Container::List,
        Type::Any => container,
        _ => return Err(Error::of(Fault::Null, format!("the field `{}` is null", field.name))),
    };
    let created = empty(runtime, container)
        .map_err(|error| error.in_context(&format!("`{}` is null", field.name)))?;
    instance.set(index, created.clone());
    Ok(created)
}

pub fn empty(runtime: &mut dyn Runtime, container: Container) -> Result<Value> {
    match container {
        Container::List => Ok(List::default().into()),
        Container::Map => Ok(Map::default().into()),
        Container::Instance(class) => runtime.construct(class, &Map::default()),
    }
}

#[inline]
pub fn non_null(key: &Value) -> Result<&Value> {
    if key.is_null() {
        Err(Error::of(Fault::Null, "the key of a Map cannot be null"))
    } else {
        Ok(key)
    }
}

/// Converts an index to an offset from the start. The offset may be past the end.
#[inline]
fn position(index: &Value, target: &Value, len: usize) -> Result<usize> {
    let Some(number) = index.as_number() else { return position_of_other(index, target, len) };
    let offset = match (number, target.view()) {
        // As a list index, and nowhere else, a byte is signed, so `(byte)-1` is the last item.
        (Number::Byte(byte), View::List(_)) => (byte as i8).into(),
        _ => number
            .checked_long()
            .map_or(i32::MAX, |index| index.clamp(i32::MIN.into(), i32::MAX.into()) as i32),
    };
    from_start(offset, len).ok_or_else(|| out_of_range(index, target, len))
}

/// As [`position`], for an index that is not a number. Only a cell that spells one is allowed.
#[inline(never)]
fn position_of_other(index: &Value, target: &Value, len: usize) -> Result<usize> {
    let error = match index.as_data_cell().map(|cell| cell.to_number()) {
        Some(Ok(number)) => return position(&number, target, len),
        Some(Err(error)) => {
            error.in_context(&format!("the index of {}", target.ty().with_article()))
        }
        None => {
            let (target, shown) = (target.ty().with_article(), describe(index));
            Error::about(&[index], format!("an index of {target} is a number, not {shown}"))
        }
    };
    let is_likely_made = len == 0 && matches!(target.view(), View::List(_));
    let made = is_likely_made.then(|| MADE_AS_LIST.to_owned());
    Err(error.with_hints(made.or_else(|| pairs_hint(target))))
}

/// The hint for looking up a key in a list of pairs, such as the result of a map's `filter`.
fn pairs_hint(target: &Value) -> Option<String> {
    let is_pair = target.as_list()?.get(0)?.as_list()?.len() == 2;
    is_pair.then(|| PAIRS_AS_MAP.to_owned())
}

/// A negative index counts from the end. Returns `None` if that is before the start.
#[inline]
pub fn from_start(index: i32, len: usize) -> Option<usize> {
    usize::try_from(index).ok().or_else(|| len.checked_add_signed(index as isize))
}

#[cold]
pub fn out_of_range(index: &Value, target: &Value, len: usize) -> Error {
    let index = index.cell_to_number().unwrap_or_default();
    let index = index.as_number().and_then(Number::checked_long).unwrap_or(i64::MAX);
    Error::new(format!(
        "index {index} is out of range for {} of size {len}",
        target.ty().with_article()
    ))
}

fn member<'a>(class: &'a Class, key: &Value) -> Result<&'a Member> {
    let name = key.as_string().map_or("", Str::as_str);
    class.member(name).ok_or_else(|| {
        Error::about(&[key], format!("{} has no field {}", class.ty().with_article(), name_of(key)))
            .with_hints(did_you_mean(name, class.member_names()))
    })
}

fn assignable_field(class: &Class, key: &Value) -> Result<usize> {
    match member(class, key)? {
        Member::Field(index) if !class.fields[*index].is_final => Ok(*index),
        Member::Field(_) => fail!("cannot assign to {}, which is final", name_of(key)),
        Member::Constant(_) => fail!("cannot assign to {}, which is a constant", name_of(key)),
        Member::Method(_) => fail!("cannot assign to {}, which is a method", name_of(key)),
    }
}

fn name_of(key: &Value) -> String {
    key.as_string().map_or_else(
        || format!("named by {}", describe(key)),
        |name| format!("`{}`", abbreviate(name)),
    )
}

#[cold]
pub fn no_such_member(target: &Value, key: &Value, style: AccessStyle) -> Error {
    let (message, safe_form) = match style {
        AccessStyle::Dot => (format!("{} has no field {}", describe(target), name_of(key)), "?."),
        AccessStyle::Square => {
            (format!("cannot index {} with {}", describe(target), describe(key)), "?[")
        }
    };
    let hint =
        target.is_null().then(|| format!("`{safe_form}` gives null where its left side is null"));
    Error::about(&[target], message).with_hints(hint.or_else(|| pairs_hint(target)))
}
