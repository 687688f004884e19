//! Represents lone UTF-16 surrogates, which a Java string can contain and a Rust `str` cannot.
//!
//! Internally, each of the 2,048 surrogates is stored as a placeholder (a "stand-in") from the last
//! 2,048 code points, which are for private use. All text can therefore be a `str`, and works with
//! regexes and formatting. A real character from that range is stored as the stand-ins of its two
//! surrogates, so the encoding is lossless.

use std::borrow::Cow;

use compact_str::CompactString;

const FIRST_SURROGATE: u32 = 0xD800;
/// The code point that stands in for the first surrogate, U+D800. The others follow in order.
pub const FIRST_STAND_IN: u32 = 0x10_F800;
/// The first byte of the UTF-8 encoding of every surrogate's stand-in.
const LEAD_BYTE: u8 = 0xF4;

/// A fast, conservative test for surrogate stand-ins: if it returns false, `text` has none.
#[inline]
pub fn may_occur_in(text: &str) -> bool {
    memchr::memchr(LEAD_BYTE, text.as_bytes()).is_some()
}

/// Iterates over the UTF-16 code units of `text`, turning stand-ins back into surrogates.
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

/// The number of UTF-16 code units in a character. A surrogate's stand-in counts as one.
pub fn width(character: char) -> usize {
    if u32::from(character) < FIRST_STAND_IN { character.len_utf16() } else { 1 }
}

/// The length of `text` in UTF-16 code units. Equivalent to `units(text).count()`, but faster.
pub fn count_units(text: &str) -> usize {
    if may_occur_in(text) {
        return text.chars().map(width).sum();
    }
    // A character that takes four bytes in UTF-8 takes two code units in UTF-16.
    text.chars().count() + text.bytes().filter(|&byte| byte >= 0xF0).count()
}

/// Builds a string from UTF-16 code units, encoding lone surrogates as stand-ins.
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

/// Builds a string from one code point, which may be a surrogate. Returns `None` above U+10FFFF.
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

/// Appends `tail` to `text`, and returns the length of `tail` in code units. If `text` ends in a
/// high surrogate and `tail` starts with a low one, the two are joined into one character.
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

/// Converts external text to the internal encoding, by escaping any real characters in the range
/// reserved for stand-ins.
pub fn import(text: &str) -> Cow<'_, str> {
    if may_occur_in(text) { from_units(text.encode_utf16()).into() } else { text.into() }
}

/// Converts internal text for output. A lone surrogate becomes `?`, as it does in Java.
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
