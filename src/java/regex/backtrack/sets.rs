//! Sets of characters and of bytes, laid out for fast membership tests.

use std::array;
use std::ops::{BitAnd, BitOr, Range};

use regex_syntax::hir::ClassUnicode;

use crate::java::regex::classes;

pub type ByteTable = [bool; 256];

/// A character class, with a lookup table as the fast path for its ASCII members.
pub struct CharSet {
    ascii: ByteTable,
    class: ClassUnicode,
    pub first_bytes: FirstBytes,
}

impl CharSet {
    pub fn new(class: ClassUnicode) -> Self {
        let (mut ascii, mut first_bytes) = ([false; 256], FirstBytes::NONE);
        for member in class.iter().flat_map(|range| range.start()..=range.end().min('\x7F')) {
            ascii[member as usize] = true;
            first_bytes = first_bytes | FirstBytes::of(member as u8);
        }
        if !class.is_ascii() {
            first_bytes = first_bytes | FirstBytes::BEYOND_ASCII;
        }
        Self { ascii, class, first_bytes }
    }

    /// If the character at byte `at` is in the set, returns the position after it.
    #[inline]
    pub fn step(&self, text: &str, at: usize) -> Option<usize> {
        match *text.as_bytes().get(at)? {
            byte if self.ascii[usize::from(byte)] => Some(at + 1),
            byte if byte.is_ascii() => None,
            _ => self.step_beyond_ascii(text, at),
        }
    }

    #[inline(never)]
    fn step_beyond_ascii(&self, text: &str, at: usize) -> Option<usize> {
        let next = text.get(at..)?.chars().next()?;
        classes::contains(&self.class, next).then(|| at + next.len_utf8())
    }

    /// Skips up to `most` consecutive members from the start of `within`, and returns the position
    /// after them.
    #[inline]
    pub fn skip(&self, text: &str, within: Range<usize>, mut most: usize) -> usize {
        let mut at = within.start;
        loop {
            let rest = &text.as_bytes()[at..within.end.min(at.saturating_add(most))];
            let Some(length) = self.first_non_member(rest) else {
                return at + rest.len();
            };
            match self.step(text, at + length) {
                Some(next) => (at, most) = (next, most - length - 1),
                None => return at + length,
            }
        }
    }

    /// The index of the first byte that is not an ASCII member of the set.
    #[inline(always)]
    fn first_non_member(&self, bytes: &[u8]) -> Option<usize> {
        let is_out = |&byte: &u8| !self.ascii[usize::from(byte)];
        // Scan in chunks of eight, because the compiler unrolls only a loop of known length.
        let (eights, rest) = bytes.as_chunks::<8>();
        (eights.iter().enumerate())
            .find_map(|(index, eight)| Some(8 * index + eight.iter().position(is_out)?))
            .or_else(|| Some(8 * eights.len() + rest.iter().position(is_out)?))
    }
}

/// A bitset of the bytes with which a match can begin. It never contains a UTF-8 continuation byte,
/// so a position that passes the test is on a character boundary.
#[derive(Clone, Copy, PartialEq)]
pub struct FirstBytes([u64; 4]);

impl FirstBytes {
    /// The sentinel for the end of the text. This byte never occurs in UTF-8.
    const END_BYTE: u8 = 0xFF;

    pub const NONE: Self = Self([0; 4]);
    pub const ANY: Self = Self([!0, !0, 0, !0]);
    pub const END: Self = Self::of(Self::END_BYTE);
    pub const BEYOND_ASCII: Self = Self([0, 0, 0, !0 >> 1]);

    pub const fn of(byte: u8) -> Self {
        let mut words = [0; 4];
        words[byte as usize / 64] = 1 << (byte % 64);
        Self(words)
    }

    #[inline]
    fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte / 64)] >> (byte % 64) & 1 == 1
    }

    #[inline]
    pub fn allow(&self, text: &str, at: usize) -> bool {
        self.contains(text.as_bytes().get(at).copied().unwrap_or(Self::END_BYTE))
    }

    pub fn to_table(self) -> ByteTable {
        array::from_fn(|byte| self.contains(byte as u8))
    }
}

impl BitOr for FirstBytes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for FirstBytes {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}
