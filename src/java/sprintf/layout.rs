//! Applies a specifier's width and flags: padding, signs, leading zeros and thousands separators.

use super::specifier::Specifier;
use crate::java::text::surrogate;

/// Appends `text` to `out`, padded with spaces to the specifier's width in UTF-16 code units.
pub fn pad(out: &mut String, text: &str, specifier: &Specifier) {
    let Some(width) = specifier.width else { return out.push_str(text) };
    let length =
        if text.is_ascii() { text.len() } else { surrogate::units(text).take(width).count() };
    let blanks = width.saturating_sub(length);
    if specifier.has_flag('-') {
        out.push_str(text);
        push_spaces(out, blanks);
    } else {
        push_spaces(out, blanks);
        out.push_str(text);
    }
}

/// Copies spaces in runs, which is several times faster than pushing them one at a time.
#[inline]
fn push_spaces(out: &mut String, count: usize) {
    const RUN: &str = "                                ";
    let end = out.len() + count;
    while out.len() < end {
        out.push_str(RUN);
    }
    out.truncate(end);
}

/// The prefix and suffix that show a number's sign. The `(` flag puts a negative number in
/// parentheses.
pub fn sign(is_negative: bool, specifier: &Specifier) -> (&'static str, &'static str) {
    match is_negative {
        true if specifier.has_flag('(') => ("(", ")"),
        true => ("-", ""),
        false if specifier.has_flag('+') => ("+", ""),
        false if specifier.has_flag(' ') => (" ", ""),
        false => ("", ""),
    }
}

/// Assembles a number from its sign, a prefix such as `0x` and its digits, adding the zero padding
/// and thousands separators that the flags ask for.
pub fn number(is_negative: bool, prefix: &str, magnitude: &str, specifier: &Specifier) -> String {
    let (before, after) = sign(is_negative, specifier);
    let magnitude = if specifier.has_flag(',') { &group_thousands(magnitude) } else { magnitude };
    let length = before.len() + prefix.len() + magnitude.len() + after.len();
    let width = specifier.width.filter(|_| specifier.has_flag('0')).unwrap_or(0);
    [before, prefix, &"0".repeat(width.saturating_sub(length)), magnitude, after].concat()
}

fn group_thousands(magnitude: &str) -> String {
    let whole_digits = magnitude.bytes().take_while(u8::is_ascii_digit).count();
    let mut grouped = String::new();
    for (index, character) in magnitude.char_indices() {
        if (1..whole_digits).contains(&index) && (whole_digits - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(character);
    }
    grouped
}
