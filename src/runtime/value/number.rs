//! A view of a value as a number, and Java's conversions between the numeric types.

use std::borrow::Cow;
use std::rc::Rc;

use num_traits::ToPrimitive;

use super::{Repr, Result, Value, fail};
use crate::java::number::{Decimal, format_double};
use crate::language::types::Numeric;

#[derive(Clone, Copy)]
pub enum Number<'a> {
    Byte(u8),
    Int(i32),
    Long(i64),
    Double(f64),
    Decimal(&'a Decimal),
}

/// What happens when an int or long result does not fit its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Overflow {
    #[default]
    Fail,
    /// It wraps around, as in Java. `--wrap` asks for this.
    Wrap,
}

impl Overflow {
    pub fn wrapping_if(wraps: bool) -> Self {
        if wraps { Self::Wrap } else { Self::Fail }
    }
}

impl Value {
    #[inline]
    pub fn as_number(&self) -> Option<Number<'_>> {
        match self.repr() {
            Repr::Byte(number) => Some(Number::Byte(*number as u8)),
            Repr::Int(number) => Some(Number::Int(*number as i32)),
            Repr::Long(number) | Repr::DataLong(number) => Some(Number::Long(*number)),
            Repr::Double(bits) => Some(Number::Double(f64::from_bits(*bits))),
            Repr::Decimal(number) => Some(Number::Decimal(number)),
            _ => None,
        }
    }

    /// The Decimal, to be changed in place, if no other value refers to it.
    #[inline]
    pub fn as_unshared_decimal(&mut self) -> Option<&mut Decimal> {
        if let Repr::Decimal(number) = &mut *self.0 { Rc::get_mut(number) } else { None }
    }

    /// The value of a byte, an int or a long.
    #[inline(always)]
    pub fn as_whole(&self) -> Option<i64> {
        match *self.repr() {
            Repr::Byte(number)
            | Repr::Int(number)
            | Repr::Long(number)
            | Repr::DataLong(number) => Some(number),
            _ => None,
        }
    }

    /// The value of a byte, an int, a long, or a Decimal that equals a long.
    #[inline(always)]
    pub fn as_exact_long(&self) -> Option<i64> {
        match self.repr() {
            Repr::Decimal(number) => number.to_exact_long(),
            _ => self.as_whole(),
        }
    }
}

impl<'a> Number<'a> {
    #[inline]
    pub fn numeric(self) -> Numeric {
        match self {
            Self::Byte(_) => Numeric::Byte,
            Self::Int(_) => Numeric::Int,
            Self::Long(_) => Numeric::Long,
            Self::Double(_) => Numeric::Double,
            Self::Decimal(_) => Numeric::Decimal,
        }
    }

    /// Converts like Java's `(int)` cast: a double saturates, and the other types keep their low
    /// bits.
    #[inline]
    pub fn to_int(self) -> i32 {
        match self {
            Self::Double(number) => number as i32,
            _ => self.to_long() as i32,
        }
    }

    #[inline]
    pub fn to_long(self) -> i64 {
        match self {
            Self::Byte(number) => number.into(),
            Self::Int(number) => number.into(),
            Self::Long(number) => number,
            Self::Double(number) => number as i64,
            Self::Decimal(number) => number.to_long(),
        }
    }

    /// Truncates towards zero. Returns `None` if the result does not fit in a long.
    #[inline]
    pub fn checked_long(self) -> Option<i64> {
        match self {
            Self::Double(number) => number.to_i64(),
            Self::Decimal(number) => number.checked_long(),
            _ => Some(self.to_long()),
        }
    }

    #[inline]
    pub fn to_double(self) -> f64 {
        match self {
            Self::Double(number) => number,
            Self::Decimal(number) => number.to_double(),
            _ => self.to_long() as f64,
        }
    }

    pub fn to_decimal(self) -> Result<Cow<'a, Decimal>> {
        match self {
            Self::Decimal(number) => Ok(Cow::Borrowed(number)),
            Self::Double(number) => match Decimal::from_double(number) {
                Some(decimal) => Ok(Cow::Owned(decimal)),
                None => fail!("{} cannot be a Decimal", format_double(number)),
            },
            _ => Ok(Cow::Owned(self.to_long().into())),
        }
    }

    #[inline]
    pub fn convert(self, to: Numeric) -> Result<Value> {
        Ok(match to {
            Numeric::Byte => (self.to_int() as u8).into(),
            Numeric::Int => self.to_int().into(),
            Numeric::Long => self.to_long().into(),
            Numeric::Double => self.to_double().into(),
            Numeric::Decimal => self.to_decimal()?.into_owned().into(),
        })
    }
}
