//! Half surrogate pairs, which a Jactl string may hold and a Rust string may not.
//!
//! Inside the interpreter each of the 2,048 surrogates has a stand-in among the last 2,048 code
//! points, which are for private use. So all text is `str`, for regexes and formatting alike. A
//! real character of that range is kept as the stand-ins of its two halves, and nothing is lost.

use std::borrow::Cow;

use compact_str::CompactString;

const FIRST_SURROGATE: u32 = 0xD800;
/// The stand-in for the first surrogate. The others follow in order.
pub const FIRST_STAND_IN: u32 = 0x10_F800;
/// The first byte of every stand-in in UTF-8.
const LEAD_BYTE: u8 = 0xF4;

/// A quick test that rules out stand-ins for nearly all text.
#[inline]
pub fn may_occur_in(text: &str) -> bool {
    memchr::memchr(LEAD_BYTE, text.as_bytes()).is_some()
}

/// The UTF-16 units of the interpreter's text.
pub fn units(text: &str) -> impl Iterator<Item = u16> {
    text.chars().flat_map(|character| {
        let mut pair = [0; 2];
        let count = match u32::from(character).checked_sub(FIRST_STAND_IN) {
            Some(offset) => {
                pair[0] = (FIRST_SURROGATE + offset) as u16;
                1
            }
            None => character.encode_utf16(&mut pair).len(),
        };
        pair.into_iter().take(count)
    })
}

/// How many units a character has.
pub fn width(character: char) -> usize {
    if u32::from(character) < FIRST_STAND_IN { character.len_utf16() } else { 1 }
}

/// The same as `units(text).count()`, but quicker.
pub fn count_units(text: &str) -> usize {
    if may_occur_in(text) {
        return text.chars().map(width).sum();
    }
    // A character of four bytes has two units.
    text.chars().count() + text.bytes().filter(|&byte| byte >= 0xF0).count()
}

/// The interpreter's text for any sequence of UTF-16 units.
pub fn from_units(units: impl IntoIterator<Item = u16>) -> String {
    let mut text = String::new();
    for decoded in char::decode_utf16(units) {
        match decoded {
            Ok(character) if u32::from(character) < FIRST_STAND_IN => text.push(character),
            Ok(reserved) => text.extend(reserved.encode_utf16(&mut [0; 2]).iter().map(stand_in)),
            Err(half) => text.push(stand_in(&half.unpaired_surrogate())),
        }
    }
    text
}

/// The interpreter's text for a code point, which may be a surrogate.
pub fn from_code_point(code_point: u32) -> Option<String> {
    match char::from_u32(code_point) {
        Some(character) => Some(from_units(character.encode_utf16(&mut [0; 2]).iter().copied())),
        None => u16::try_from(code_point).ok().map(|half| from_units([half])),
    }
}

fn stand_in(surrogate: &u16) -> char {
    char::from_u32(FIRST_STAND_IN + u32::from(*surrogate) - FIRST_SURROGATE)
        .unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Appends `tail`, making one character of two halves that meet, and gives its number of units.
#[inline]
pub fn push_joining(text: &mut CompactString, tail: &str) -> usize {
    if tail.is_ascii() {
        text.push_str(tail);
        tail.len()
    } else {
        push_beyond_ascii(text, tail)
    }
}

#[inline(never)]
fn push_beyond_ascii(text: &mut CompactString, tail: &str) -> usize {
    if may_occur_in(tail) {
        let last = text.pop().map(String::from).unwrap_or_default();
        text.push_str(&from_units(units(&last).chain(units(tail))));
    } else {
        text.push_str(tail);
    }
    count_units(tail)
}

/// Text from outside, in the interpreter's form.
pub fn import(text: &str) -> Cow<'_, str> {
    if may_occur_in(text) { from_units(text.encode_utf16()).into() } else { text.into() }
}

/// The interpreter's text for the outside, where half a pair shows as `?`.
pub fn export(text: &str) -> Cow<'_, str> {
    if may_occur_in(text) {
        char::decode_utf16(units(text)).map(|decoded| decoded.unwrap_or('?')).collect()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_a_pair_prints_as_a_question_mark() {
        assert_eq!(export(&from_units([0x61, 0xD83D])), "a?");
    }

    #[test]
    fn characters_among_the_stand_ins_survive() {
        let inside = import("a\u{10FFFD}");
        assert_eq!(units(&inside).count(), 3);
        assert_eq!(export(&inside), "a\u{10FFFD}");
    }
}
