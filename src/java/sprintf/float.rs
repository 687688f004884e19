//! The floating-point conversions `%f`, `%e` and `%g`.
//!
//! As in Java, a double is first converted to its shortest decimal digits, which are then rounded
//! half up. So `%.2f` of 1.005 is `1.01`, although the exact value of that double is below 1.005.

use super::specifier::{Specifier, Style};
use super::{Argument, hex_float, layout};
use crate::java::number::Decimal;

const DEFAULT_PRECISION: usize = 6;
/// `%g` uses exponent notation for magnitudes below ten to this power.
const SMALLEST_FIXED_EXPONENT: i64 = -4;

/// Formats a double or Decimal. Returns `None` if the argument's type does not suit `style`.
pub fn format(argument: Argument<'_>, style: Style, specifier: &Specifier) -> Option<String> {
    let (is_negative, digits) = match argument {
        Argument::Double(double) if double.is_nan() => return Some("NaN".into()),
        Argument::Double(double) if double.is_infinite() => {
            let (before, after) = layout::sign(double < 0.0, specifier);
            return Some([before, "Infinity", after].concat());
        }
        Argument::Double(double) if style == Style::Hexadecimal => {
            let magnitude = hex_float::magnitude(double, specifier.precision);
            return Some(layout::number(double.is_sign_negative(), "0x", &magnitude, specifier));
        }
        Argument::Double(double) => {
            (double.is_sign_negative(), Digits::of(&Decimal::from_double(double)?))
        }
        Argument::Decimal(decimal) => (decimal.is_negative(), Digits::of(decimal)),
        _ => return None,
    };
    let precision = specifier.precision.unwrap_or(DEFAULT_PRECISION) as i64;
    let keeps_point = specifier.has_flag('#');
    let magnitude = match style {
        Style::Fixed => digits.fixed(precision, keeps_point),
        Style::Scientific => digits.scientific(precision, keeps_point),
        Style::General => digits.general(precision.max(1)),
        Style::Hexadecimal => return None,
    };
    Some(layout::number(is_negative, "", &magnitude, specifier))
}

/// Room for a sign, a point and the digits of a `u64`.
pub type ShortBuffer = [u8; 22];

/// The fast path of a `%f` with no flags, for a number whose digits fit in 64 bits.
pub fn short_fixed<'a>(
    argument: Argument<'_>,
    specifier: &Specifier,
    buffer: &'a mut ShortBuffer,
) -> Option<&'a str> {
    let (is_negative, (unscaled, scale)) = match argument {
        Argument::Decimal(decimal) => (decimal.is_negative(), decimal.short_magnitude()?),
        Argument::Double(it) => {
            (it.is_sign_negative(), Decimal::from_double(it)?.short_magnitude()?)
        }
        _ => return None,
    };
    let places = Some(specifier.precision.unwrap_or(DEFAULT_PRECISION)).filter(|it| *it < 20)?;
    let shift = places as i32 - scale;
    let factor = 10_u64.checked_pow(shift.unsigned_abs())?;
    let mut rest = match shift {
        0.. => unscaled.checked_mul(factor)?,
        _ => unscaled.checked_add(factor / 2)? / factor,
    };
    let mut start = buffer.len();
    let mut prepend = |byte: u8| {
        start -= 1;
        buffer[start] = byte;
    };
    for written in 0.. {
        if written > places && rest == 0 {
            break;
        } else if written == places && places > 0 {
            prepend(b'.');
        }
        prepend(b'0' + (rest % 10) as u8);
        rest /= 10;
    }
    if is_negative {
        prepend(b'-');
    }
    str::from_utf8(&buffer[start..]).ok()
}

/// An unsigned decimal number as ASCII digits. The first digit has the place value `10^exponent`.
struct Digits {
    digits: Vec<u8>,
    exponent: i64,
}

impl Digits {
    fn of(decimal: &Decimal) -> Self {
        let digits = decimal.digits().into_bytes();
        let exponent = digits.len() as i64 - 1 - i64::from(decimal.scale());
        Self { digits, exponent: if decimal.is_zero() { 0 } else { exponent } }
    }

    fn fixed(self, places: i64, keeps_point: bool) -> String {
        let rounded = self.round_at(-places);
        let whole = (0..=rounded.exponent.max(0)).rev().map(|power| rounded.digit(power));
        let point = (places > 0 || keeps_point).then_some('.');
        whole.chain(point).chain((1..=places).map(|place| rounded.digit(-place))).collect()
    }

    fn scientific(self, places: i64, keeps_point: bool) -> String {
        let Self { digits, exponent } = self.round_to(places + 1);
        let mantissa = Self { digits, exponent: 0 }.fixed(places, keeps_point);
        format!("{mantissa}e{exponent:+03}")
    }

    fn general(self, significant: i64) -> String {
        let rounded = self.round_to(significant);
        if (SMALLEST_FIXED_EXPONENT..significant).contains(&rounded.exponent) {
            let places = significant - 1 - rounded.exponent;
            rounded.fixed(places, false)
        } else {
            rounded.scientific(significant - 1, false)
        }
    }

    /// The digit with the place value `10^power`, or `'0'` outside the stored digits.
    fn digit(&self, power: i64) -> char {
        let index = usize::try_from(self.exponent - power).ok();
        index.and_then(|index| self.digits.get(index)).map_or('0', |&digit| digit.into())
    }

    fn round_to(self, significant: i64) -> Self {
        let last_power = self.exponent + 1 - significant;
        self.round_at(last_power)
    }

    /// Rounds half up to a multiple of `10^power`.
    fn round_at(mut self, power: i64) -> Self {
        let rounds_up = self.digit(power - 1) >= '5';
        self.digits.truncate(usize::try_from(self.exponent + 1 - power).unwrap_or(0));
        if rounds_up {
            while self.digits.pop_if(|digit| *digit == b'9').is_some() {}
            match self.digits.last_mut() {
                Some(last) => *last += 1,
                None => return Self { digits: vec![b'1'], exponent: self.exponent + 1 },
            }
        }
        self
    }
}
