//! `%d`, `%o` and `%x`.

use super::specifier::{Radix, Specifier};
use super::{Argument, layout};

/// `None` if the argument is no integer.
pub fn format(argument: Argument<'_>, radix: Radix, specifier: &Specifier<'_>) -> Option<String> {
    // Octal and hexadecimal show the bits, so -1 has as many digits as its type has room for.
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
