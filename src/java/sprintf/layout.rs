//! Applies a specifier's width and flags: padding, signs, leading zeros and thousands separators.

use std::iter::repeat_n;

use super::specifier::Specifier;
use crate::java::text::surrogate;

/// Appends `text` to `out`, padded with spaces to the specifier's width in UTF-16 code units.
pub fn pad(out: &mut String, text: &str, specifier: &Specifier<'_>) {
    let Some(width) = specifier.width else { return out.push_str(text) };
    let length =
        if text.is_ascii() { text.len() } else { surrogate::units(text).take(width).count() };
    let blanks = width.saturating_sub(length);
    let (before, after) = if specifier.has_flag('-') { (0, blanks) } else { (blanks, 0) };
    out.extend(repeat_n(' ', before));
    out.push_str(text);
    out.extend(repeat_n(' ', after));
}

/// The prefix and suffix that show a number's sign. The `(` flag puts a negative number in
/// parentheses.
pub fn sign(is_negative: bool, specifier: &Specifier<'_>) -> (&'static str, &'static str) {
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
pub fn number(
    is_negative: bool,
    prefix: &str,
    magnitude: &str,
    specifier: &Specifier<'_>,
) -> String {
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
