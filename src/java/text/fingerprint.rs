//! Hashes for map keys. A whole number of up to 48 bits, or an ASCII string of up to eight
//! characters, is encoded in its fingerprint without loss. A lookup such as `counts['north']` then
//! compares two integers and never reads the text. That saves 11% of the instructions of
//! `benches/programs/words.jactl`.

use std::hash::BuildHasher;

/// The high bit of a byte, which is set in every byte that encodes a character. In the lowest byte
/// it distinguishes an exact fingerprint (set) from an ordinary hash (clear).
const MARK: u8 = 0x80;
const FOUR_MARKS: u32 = u32::from_le_bytes([MARK; 4]);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// A fingerprint that no key has: it is exact, but its second byte is neither that of a string
    /// nor that of a number.
    pub const OF_NOTHING: Self = Self(2 << 8 | MARK as u64);

    pub fn of_text(text: &str, is_ascii: bool) -> Self {
        let (bytes, len) = (text.as_bytes(), text.len());
        let one_at = |at: usize| u64::from(bytes[at] | MARK) << (8 * at);
        let four = |chunk: &[u8; 4]| u64::from(u32::from_le_bytes(*chunk) | FOUR_MARKS);
        // Pack the bytes with overlapping loads, which covers every length without a loop.
        match (len, bytes.first_chunk().zip(bytes.last_chunk())) {
            (1..=3, _) if is_ascii => Self(one_at(0) | one_at(len / 2) | one_at(len - 1)),
            (..=8, Some((first, last))) if is_ascii => {
                Self(four(first) | four(last) << (8 * (len - 4)))
            }
            _ => Self::of_hash(foldhash::fast::FixedState::default().hash_one(bytes)),
        }
    }

    /// Exact if the number fits in 48 bits. The second byte is then 1, which cannot collide with a
    /// string, whose bytes are each zero or have the high bit set.
    #[inline(always)]
    pub fn of_whole(number: i64) -> Self {
        if number << 16 >> 16 == number {
            Self((number << 16) as u64 | 1 << 8 | u64::from(MARK))
        } else {
            Self::of_hash(Self(number as u64).spread())
        }
    }

    #[inline(always)]
    pub fn of_hash(hash: u64) -> Self {
        Self(hash & !u64::from(MARK))
    }

    /// Whether the fingerprint encodes its key without loss, so that equal fingerprints imply equal
    /// keys.
    #[inline(always)]
    pub fn is_exact(self) -> bool {
        self.0 & u64::from(MARK) != 0
    }

    /// Reduces the fingerprint to 32 bits, which are not evenly distributed.
    #[inline(always)]
    pub fn folded(self) -> u32 {
        (self.0 ^ self.0 >> 32) as u32
    }

    /// Mixes the bits for use in a hash table. A fingerprint that just packs a short string or a
    /// number is not evenly distributed.
    #[inline(always)]
    pub fn spread(self) -> u64 {
        let product = u128::from(self.0) * 0x9E37_79B9_7F4A_7C15;
        (product >> 64) as u64 ^ product as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_ascii_texts_have_fingerprints_of_their_own() {
        let texts = ["a", "a\0", "\0", "aa", "aaa", "aba", "aaaa", "aaaaa", "aabaa", "aaaaaaaa"];
        let prints = texts.map(|text| Fingerprint::of_text(text, true));
        for (index, print) in prints.iter().enumerate() {
            assert!(print.is_exact() && !prints[..index].contains(print), "{:?}", texts[index]);
        }
    }

    #[test]
    fn a_whole_number_has_a_fingerprint_that_no_text_has() {
        let prints = [0, 1, -1, 1 << 32, -1 << 47, 0x8080].map(Fingerprint::of_whole);
        let texts = ["\0", "\0\x01", "\0\x01\0\0"].map(|text| Fingerprint::of_text(text, true));
        for (index, print) in prints.iter().enumerate() {
            assert!(print.is_exact() && !prints[..index].contains(print) && !texts.contains(print));
        }
    }

    #[test]
    fn other_keys_have_only_a_hash() {
        assert!(!Fingerprint::of_whole(1 << 47).is_exact());
        for text in ["", "é", "nine long"] {
            assert!(!Fingerprint::of_text(text, text.is_ascii()).is_exact());
        }
    }
}
