//! The integer conversions `%d`, `%o` and `%x`.

use super::specifier::{Radix, Specifier};
use super::{Argument, layout};

/// Formats a byte, int or long. Returns `None` for an argument of any other type.
pub fn format(argument: Argument<'_>, radix: Radix, specifier: &Specifier) -> Option<String> {
    // `%o` and `%x` show the two's complement bits, so the digits of -1 depend on the type's width.
    let (value, bits): (i64, u64) = match argument {
        Argument::Byte(byte) => (byte.into(), byte.into()),
        Argument::Int(int) => (int.into(), int.cast_unsigned().into()),
        Argument::Long(long) => (long, long.cast_unsigned()),
        _ => return None,
    };
    let (is_negative, prefix, magnitude) = match radix {
        Radix::Decimal => (value < 0, "", value.unsigned_abs().to_string()),
        Radix::Octal => (false, "0", format!("{bits:o}")),
        Radix::Hexadecimal => (false, "0x", format!("{bits:x}")),
    };
    let prefix = if specifier.has_flag('#') { prefix } else { "" };
    Some(layout::number(is_negative, prefix, &magnitude, specifier))
}
