//! Converts number tokens and string text to their values.

use super::ast::Literal;
use super::error::Problem;
use super::token::Quote;
use crate::java::text::surrogate;

/// Parses a number token. `is_negative` is set if a preceding `-` is part of the literal.
pub fn number(lexeme: &str, is_negative: bool) -> Result<Literal, Problem> {
    let plain = lexeme.replace('_', "");
    let (radix, digits) = match plain.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (16, digits),
        Some(("0b" | "0B", digits)) => (2, digits),
        _ => (10, plain.as_str()),
    };
    let sign = if is_negative { "-" } else { "" };
    if digits.is_empty() {
        Err(Problem::MissingDigits(lexeme.into()))
    } else if let (10, Some(digits)) = (radix, digits.strip_suffix('D')) {
        let double = format!("{sign}{digits}").parse();
        double.map(Literal::Double).map_err(|_| Problem::MissingDigits(lexeme.into()))
    } else if digits.contains('.') {
        Ok(Literal::Decimal(format!("{sign}{digits}").into()))
    } else {
        integer(digits, radix, is_negative)
    }
}

/// Parses an int, or a long if it ends in `L`. Hexadecimal and binary literals may set the sign
/// bit, so `0xffffffff` is -1.
fn integer(digits: &str, radix: u32, is_negative: bool) -> Result<Literal, Problem> {
    let is_long = digits.ends_with('L');
    let spare_bits = if is_long { 0 } else { 32 } + u32::from(radix == 10);
    let magnitude = u64::from_str_radix(digits.trim_end_matches('L'), radix)
        .ok()
        .filter(|magnitude| magnitude.leading_zeros() >= spare_bits)
        .ok_or(if is_long { Problem::LongTooLarge } else { Problem::IntTooLarge })?;
    let bits = if is_negative { magnitude.wrapping_neg() } else { magnitude };
    Ok(if is_long { Literal::Long(bits as i64) } else { Literal::Int(bits as i32) })
}

/// Decodes the backslash escapes in a run of literal text from a string or regex.
pub fn unescape(written: &str, quote: Quote) -> String {
    let mut text = String::with_capacity(written.len());
    let mut characters = written.chars();
    while let Some(character) = characters.next() {
        match if character == '\\' { characters.next() } else { None } {
            None => text.push(character),
            // In a regex, escapes other than `\/` are left for the regex engine to interpret.
            Some(escaped) if quote.is_regex() && escaped != '/' => text.extend(['\\', escaped]),
            Some('t') => text.push('\t'),
            Some('b') => text.push('\u{8}'),
            Some('n') => text.push('\n'),
            Some('r') => text.push('\r'),
            Some('f') => text.push('\u{c}'),
            Some(escaped) => text.push(escaped),
        }
    }
    surrogate::import(&text).into_owned()
}
