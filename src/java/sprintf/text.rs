//! The non-numeric conversions `%s`, `%c` and `%h`.

use std::borrow::Cow;

use super::{Argument, FormatError};
use crate::java::text::surrogate;

/// Truncates `text` to `length` UTF-16 code units, if a length is given.
pub fn truncate(text: Cow<'_, str>, length: Option<usize>) -> Cow<'_, str> {
    match length {
        Some(length) if length < text.len() => {
            surrogate::from_units(surrogate::units(&text).take(length)).into()
        }
        _ => text,
    }
}

/// Implements `%c`: returns the character whose code point is the argument, or `None` if the
/// argument is not a byte or int.
pub fn character(argument: Argument<'_>) -> Result<Option<String>, FormatError> {
    let code = match argument {
        Argument::Byte(byte) => byte.into(),
        Argument::Int(int) => int,
        _ => return Ok(None),
    };
    surrogate::from_code_point(code.cast_unsigned())
        .map(Some)
        .ok_or(FormatError::NoSuchCharacter(code))
}

/// Implements `%h`: returns Java's `hashCode()` in hexadecimal, or `None` for a type whose hash
/// code Java does not specify.
pub fn hash(argument: Argument<'_>) -> Option<String> {
    let fold = |bits: u64| (bits ^ (bits >> 32)) as u32;
    let hash = match argument {
        Argument::Untyped(value) => return hash(value.plain()),
        Argument::Boolean(true) => 1231,
        Argument::Boolean(false) => 1237,
        Argument::Byte(byte) => byte.into(),
        Argument::Int(int) => int.cast_unsigned(),
        Argument::Long(long) => fold(long.cast_unsigned()),
        Argument::Double(double) if double.is_nan() => fold(f64::NAN.to_bits()),
        Argument::Double(double) => fold(double.to_bits()),
        Argument::Text(text) => surrogate::units(text)
            .fold(0_u32, |hash, unit| hash.wrapping_mul(31).wrapping_add(unit.into())),
        Argument::Null | Argument::Decimal(_) | Argument::Other { .. } => return None,
    };
    Some(format!("{hash:x}"))
}
