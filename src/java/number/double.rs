//! Parsing and printing of doubles, as Java's `Double.parseDouble` and `Double.toString` do them.

use std::ops::Range;

use num_bigint::BigUint;

/// The magnitudes that print without an exponent.
const PLAIN: Range<f64> = 1e-3..1e7;
/// How many digits of a hexadecimal literal are kept: well over the 53 bits of a double.
const SIGNIFICANT_HEX_DIGITS: usize = 20;
/// Binary exponents are clamped to this magnitude, to bound the work. At this exponent any
/// significand that we keep already overflows to infinity or underflows to zero.
const MAX_BINARY_EXPONENT: u64 = 1200;

/// Formats a double with the shortest digits that parse back to it, always with a decimal point:
/// `1.0`, `9.0E-4`.
///
/// This uses `zmij` because it breaks a tie between two shortest forms as Java does, towards the
/// even digit. `std` takes the larger.
pub fn format_double(double: f64) -> String {
    if double.is_nan() {
        return "NaN".into();
    }
    let sign = if double < 0.0 { "-" } else { "" };
    if double.is_infinite() {
        return format!("{sign}Infinity");
    }
    let mut buffer = zmij::Buffer::new();
    if double == 0.0 || PLAIN.contains(&double.abs()) {
        return buffer.format_finite(double).into();
    }
    let shortest = buffer.format_finite(double.abs());
    let (mantissa, exponent) = shortest.split_once('e').unwrap_or((shortest, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    let digits = digits.trim_start_matches('0');
    let places = exponent.parse().unwrap_or(0) - fraction.len() as i32;
    match digits.trim_end_matches('0').split_at(1) {
        // Java prints at least two significant digits, and the second is not always 0: the smallest
        // double is 4.9E-324, not 5.0E-324.
        (_, "") => format!("{double:.1E}"),
        (first, rest) => format!("{sign}{first}.{rest}E{}", places + digits.len() as i32 - 1),
    }
}

/// Parses a double by Java's rules, which accept `1.5`, ` 2e3f `, `0x1.8p1`, `NaN` and `-Infinity`,
/// but not Rust's `inf`.
pub fn parse_double(text: &str) -> Option<f64> {
    let (is_negative, unsigned) = split_sign(text.trim_matches(|character| character <= ' '));
    let number = unsigned.strip_suffix(['d', 'D', 'f', 'F']).unwrap_or(unsigned);
    let magnitude = match number.as_bytes() {
        [b'0', b'x' | b'X', ..] => parse_hexadecimal(&number[2..])?,
        [b'0'..=b'9' | b'.', ..] => number.parse().ok()?,
        _ if unsigned == "NaN" => return Some(f64::NAN),
        _ if unsigned == "Infinity" => f64::INFINITY,
        _ => return None,
    };
    Some(if is_negative { -magnitude } else { magnitude })
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

/// Parses the part of a hexadecimal float after `0x`. The value is rewritten in decimal, so that
/// `str::parse` does the rounding.
fn parse_hexadecimal(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole, fraction].concat();
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }
    let digits = digits.trim_start_matches('0');
    let (kept, dropped) = digits.split_at(digits.len().min(SIGNIFICANT_HEX_DIGITS));
    // A sticky digit records whether any dropped digit was non-zero, so that a value just above a
    // tie still rounds up.
    let last = u8::from(dropped.bytes().any(|digit| digit != b'0'));
    let significand = BigUint::parse_bytes(format!("{kept}{last}").as_bytes(), 16)?;

    let shift = 4 * (dropped.len() as i64 - fraction.len() as i64 - 1);
    let exponent = parse_exponent(exponent)?.saturating_add(shift);
    let power = exponent.unsigned_abs().min(MAX_BINARY_EXPONENT) as u32;
    let decimal = if exponent < 0 {
        format!("{}e-{power}", significand * BigUint::from(5_u8).pow(power))
    } else {
        (significand << power).to_string()
    };
    decimal.parse().ok()
}

fn parse_exponent(text: &str) -> Option<i64> {
    let (is_negative, digits) = split_sign(text);
    let is_number = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let magnitude = is_number.then(|| digits.parse().unwrap_or(i64::MAX))?;
    Some(if is_negative { -magnitude } else { magnitude })
}
