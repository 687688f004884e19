//! Reading JSON into an instance, more strictly than a cast would: `1.5` is no int, nor `1` a
//! boolean.

use super::read;
use crate::language::ir::Member;
use crate::language::types::{ClassId, Conversion, Numeric, Type};
use crate::runtime::ops::convert::to_array;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Map, Number, Result, Runtime, Value, View, fail};

pub fn read_as(runtime: &mut dyn Runtime, text: &str, ty: &Type) -> Result<Value> {
    conform(runtime, read(&text.into())?, ty)
}

fn conform(runtime: &mut dyn Runtime, value: Value, ty: &Type) -> Result<Value> {
    if let (Some(number), Some(numeric)) = (value.as_number(), ty.numeric())
        && fits(number, numeric)
    {
        return number.convert(numeric);
    }
    match (value.view(), ty) {
        (View::Null, _) if !ty.is_primitive() => Ok(value),
        (View::Map(fields), Type::Instance(class)) => instance(runtime, fields, class.id),
        (View::List(items), Type::Array(element)) => {
            let items = items.to_vec().into_iter().map(|item| conform(runtime, item, element));
            let items = items.collect::<Result<_>>()?;
            to_array(runtime, Conversion::Cast, items, element)
        }
        _ if value.is_a(ty) => Ok(value),
        _ => fail!("the JSON has {} where {} belongs", describe(&value), ty.with_article()),
    }
}

fn fits(number: Number, numeric: Numeric) -> bool {
    match (number, numeric) {
        (Number::Int(number), Numeric::Byte) => (-128..=255).contains(&number),
        _ => number.numeric() <= numeric || numeric == Numeric::Double,
    }
}

fn instance(runtime: &mut dyn Runtime, fields: &Map, id: ClassId) -> Result<Value> {
    let class = runtime.class(id);
    for (key, value) in fields.entries() {
        if let Some(Member::Field(index)) = key.as_string().and_then(|name| class.member(name)) {
            let field = &class.fields[*index];
            let conformed = conform(runtime, value, field.ty()).map_err(|error| {
                error.in_context(&format!("`{}` of `{}`", field.name, class.ty()))
            })?;
            fields.insert_while_new(key, conformed)?;
        }
    }
    runtime.construct(id, fields)
}
