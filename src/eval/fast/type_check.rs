//! A quick test of whether a value suits a declared type, for parameters and fields.

use super::numbers::as_real;
use super::prelude::*;

#[derive(Clone)]
pub struct TypeCheck {
    /// Every value with the same tag as this one suits the type, which makes the usual test a
    /// single comparison.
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

    /// Converts the value to the type if that cannot fail, and returns whether it now suits it.
    #[inline(always)]
    pub fn coerce(&self, value: &mut Value) -> bool {
        value.has_the_kind_of(&self.sample) || coerce(value, &self.ty)
    }
}

/// As [`TypeCheck::coerce`], for a type that is only known at run time.
#[inline(never)]
pub fn coerce(value: &mut Value, ty: &Type) -> bool {
    let widened = match ty {
        _ if ty.is_any() || value.fits(ty) || value.is_absent() => return true,
        Type::Long => value.as_int().map(|number| i64::from(number).into()),
        Type::Double => as_real(value).map(Value::from),
        Type::Instance(_) => return value.is_null(),
        _ => None,
    };
    widened.map(|widened| *value = widened).is_some()
}
