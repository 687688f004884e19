//! The `%a` conversion, which writes a double in hexadecimal: 3.0 is `0x1.8p1`.

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const FRACTION_DIGITS: usize = FRACTION_BITS as usize / 4;
const EXPONENT_BIAS: i64 = 1023;

/// Formats the absolute value of `double`, without the `0x` prefix. With no precision, it uses as
/// few digits as are exact.
pub fn magnitude(double: f64, precision: Option<usize>) -> String {
    let places = precision.map_or(1, |precision| precision.max(1));
    let (mut significand, mut exponent) = decompose(double);
    if precision.is_some() && places < FRACTION_DIGITS && significand != 0 {
        (significand, exponent) = round(significand, exponent, places);
    }
    let digits = format!("{significand:0width$x}", width = FRACTION_DIGITS + 1);
    let (whole, fraction) = digits.split_at(1);
    let fraction = fraction.trim_end_matches('0');
    let zeros = "0".repeat(places.saturating_sub(fraction.len()));
    format!("{whole}.{fraction}{zeros}p{exponent}")
}

/// Splits a double into its significand, as a fixed-point number with 52 fraction bits, and its
/// unbiased exponent.
fn decompose(double: f64) -> (u64, i64) {
    let bits = double.abs().to_bits();
    let one = 1 << FRACTION_BITS;
    match (bits >> FRACTION_BITS).cast_signed() {
        0 if bits == 0 => (0, 0),
        0 => (bits, 1 - EXPONENT_BIAS),
        biased => (one + bits % one, biased - EXPONENT_BIAS),
    }
}

/// Rounds a significand to `places` hexadecimal digits, ties to even. The result is normalized to
/// have a leading 1, even if the double was subnormal.
fn round(significand: u64, exponent: i64, places: usize) -> (u64, i64) {
    let shift = FRACTION_BITS - significand.ilog2();
    let unit = 1_u64 << (4 * (FRACTION_DIGITS - places));
    let normal = significand << shift;
    let is_odd = normal / unit % 2;
    let rounded = (normal + unit / 2 - 1 + is_odd) / unit * unit;
    let carry = rounded.ilog2() - FRACTION_BITS;
    (rounded >> carry, exponent - i64::from(shift) + i64::from(carry))
}
