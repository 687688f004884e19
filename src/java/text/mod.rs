//! `Str`, the shared string, which is stored as UTF-8 and indexed by UTF-16 unit as in Java.

mod fingerprint;
pub mod surrogate;

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Deref, Range};
use std::rc::Rc;

use compact_str::CompactString;

pub use self::fingerprint::Fingerprint;

/// The text of a script's file: UTF-8, or UTF-16 with a byte-order mark. Invalid bytes become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// An immutable string, one word wide.
#[derive(Clone)]
pub struct Str(Rc<Contents>);

struct Contents {
    text: CompactString,
    /// ASCII text is indexed by byte and never needs `units`.
    is_ascii: bool,
    /// The default until first asked for.
    fingerprint: Cell<Fingerprint>,
    /// Built when first indexed. Boxed so that the many strings without it stay small.
    units: OnceCell<Box<Units>>,
}

struct Units(Vec<u16>);

thread_local! {
    /// Grids and parsers handle single characters by the million; these are made once.
    static ASCII_CHARACTERS: [OnceCell<Str>; 128] = const { [const { OnceCell::new() }; 128] };
}

impl Str {
    fn new(mut text: CompactString) -> Self {
        let is_ascii = text.is_ascii();
        if !is_ascii && surrogate::may_occur_in(&text) {
            text = surrogate::from_units(surrogate::units(&text)).into();
        }
        Self::known(text, is_ascii)
    }

    #[inline]
    fn known(text: CompactString, is_ascii: bool) -> Self {
        Self(Rc::new(Contents {
            text,
            is_ascii,
            fingerprint: Cell::default(),
            units: OnceCell::new(),
        }))
    }

    /// The part in a range of bytes. That of ASCII text need not be scanned again.
    #[inline]
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let part = &self.as_str()[bytes];
        if self.0.is_ascii && part.len() != 1 {
            Self::known(part.into(), true)
        } else {
            part.into()
        }
    }

    /// The string of one UTF-16 unit.
    pub fn from_unit(unit: u16) -> Self {
        let make = || Self::from(surrogate::from_units([unit]));
        if unit < 128 {
            ASCII_CHARACTERS.with(|cache| cache[usize::from(unit)].get_or_init(make).clone())
        } else {
            make()
        }
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// Known without a scan.
    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.0.is_ascii
    }

    /// The length in UTF-16 units.
    #[inline]
    pub fn size(&self) -> usize {
        if self.0.is_ascii { self.len() } else { self.units().len() }
    }

    #[inline]
    pub fn unit(&self, index: usize) -> Option<u16> {
        if self.0.is_ascii {
            self.as_bytes().get(index).map(|&byte| byte.into())
        } else {
            self.units().get(index).copied()
        }
    }

    /// The units in `range`, which must lie within the string.
    pub fn substring(&self, range: Range<usize>) -> Self {
        if self.0.is_ascii {
            self.slice(range)
        } else {
            surrogate::from_units(self.units()[range].iter().copied()).into()
        }
    }

    fn units(&self) -> &[u16] {
        &self.0.units.get_or_init(|| Box::new(Units(surrogate::units(self).collect()))).0
    }

    pub fn concat(&self, tail: &str) -> Self {
        let mut text = CompactString::with_capacity(self.len() + tail.len());
        text.push_str(self);
        text.push_str(tail);
        Self::new(text)
    }

    /// Appends in place if nothing else holds this string, so that a loop of appends is linear.
    pub fn append(&mut self, tail: &str) {
        let Some(contents) = Rc::get_mut(&mut self.0) else {
            *self = self.concat(tail);
            return;
        };
        surrogate::push_joining(&mut contents.text, tail);
        contents.is_ascii &= tail.is_ascii();
        contents.fingerprint.take();
        if let Some(units) = contents.units.get_mut() {
            units.0.extend(surrogate::units(tail));
        }
    }

    #[inline]
    pub fn fingerprint(&self) -> Fingerprint {
        if self.0.fingerprint.get() == Fingerprint::default() {
            self.take_fingerprint();
        }
        self.0.fingerprint.get()
    }

    #[inline(never)]
    fn take_fingerprint(&self) {
        self.0.fingerprint.set(Fingerprint::of_text(self, self.0.is_ascii));
    }

    /// How many references there are to this very string.
    #[inline]
    pub fn holders(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    /// Whether the two are one string, and not merely equal.
    #[inline]
    pub fn is_same(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl From<&str> for Str {
    fn from(text: &str) -> Self {
        match text.as_bytes() {
            &[byte] => Self::from_unit(byte.into()),
            _ => Self::new(text.into()),
        }
    }
}

impl From<String> for Str {
    fn from(text: String) -> Self {
        Self::new(text.into())
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.is_same(other) || self.as_str() == other.as_str()
    }
}

impl Eq for Str {}

impl Ord for Str {
    fn cmp(&self, other: &Self) -> Ordering {
        // The orders of UTF-8 and UTF-16 differ only between two characters beyond ASCII.
        if self.0.is_ascii || other.0.is_ascii {
            self.as_str().cmp(other.as_str())
        } else {
            surrogate::units(self).cmp(surrogate::units(other))
        }
    }
}

impl PartialOrd for Str {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_count_utf16_units() {
        assert_eq!(["", "abc", "é", "😀"].map(|text| Str::from(text).size()), [0, 3, 1, 2]);
    }

    #[test]
    fn halves_of_a_pair_join_again() {
        let face = Str::from("😀");
        let (mut high, low) = (face.substring(0..1), face.substring(1..2));
        assert_eq!(high.concat(&low), face);
        high.append(&low);
        assert_eq!(high, face);
    }

    #[test]
    fn appending_keeps_the_index_and_the_hash_current() {
        let mut text = Str::from("€a");
        assert_eq!(text.size(), 2);
        text.fingerprint();
        text.append("b");
        assert_eq!(text.unit(2), Some(98));
        assert_eq!(text.fingerprint(), Str::from("€ab").fingerprint());
    }

    #[test]
    fn order_is_that_of_utf16() {
        assert!(Str::from("😀") < Str::from("ﬁ"));
    }
}
