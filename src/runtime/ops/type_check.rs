//! A cheap run-time check that a value has the declared type of a parameter or a field.

use super::primitive;
use crate::language::ir::Literal;
use crate::language::types::{ClassName, Type};
use crate::runtime::value::{List, Map, Value};

#[derive(Clone)]
pub struct TypeCheck {
    /// An example value of the type. Any value with the same tag has the type too, so the usual
    /// check is one comparison of tags. It is `Value::ABSENT` for a type that has no such example.
    sample: Value,
    ty: Type,
}

impl TypeCheck {
    pub fn new(ty: &Type) -> Self {
        let sample = match ty {
            Type::List => List::default().into(),
            Type::Map => Map::default().into(),
            _ if ty.is_primitive() => (&Literal::blank(ty)).into(),
            _ => Value::ABSENT,
        };
        Self { sample, ty: ty.clone() }
    }

    /// Whether the value can be stored as this type just as it is.
    #[inline(always)]
    pub fn accepts(&self, value: &Value) -> bool {
        match &self.ty {
            // An absent sample stands for no type.
            _ if value.has_the_kind_of(&self.sample) => !value.is_absent(),
            Type::Instance(class) => {
                is_exactly(value, class) || value.is_instance_of(class) || value.is_null()
            }
            Type::Array(element) => value.is_array_of(element),
            ty => value.fits(ty),
        }
    }

    /// Returns whether the value can be stored as this type, after widening it in place if it is a
    /// narrower number. False means that the general cast is needed, which may fail.
    #[inline(always)]
    pub fn coerce(&self, value: &mut Value) -> bool {
        value.has_the_kind_of(&self.sample)
            || matches!(&self.ty, Type::Instance(class) if is_exactly(value, class))
            || coerce(value, &self.ty)
    }
}

#[inline(always)]
fn is_exactly(value: &Value, class: &ClassName) -> bool {
    value.as_instance().is_some_and(|it| it.class().id() == class.id)
}

/// Returns whether the value can be stored as `ty`, after widening it in place if it is a narrower
/// number. Unlike [`TypeCheck::coerce`], this needs nothing prepared at compile time.
#[inline(never)]
pub fn coerce(value: &mut Value, ty: &Type) -> bool {
    let widened = match ty {
        _ if ty.is_any() || value.fits(ty) || value.is_absent() => return true,
        Type::Long => value.as_int().map(|number| i64::from(number).into()),
        Type::Double => primitive::as_real(value).map(Value::from),
        Type::Instance(_) => return value.is_null(),
        _ => None,
    };
    widened.map(|widened| *value = widened).is_some()
}
