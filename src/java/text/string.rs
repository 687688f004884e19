//! `Str`, the reference-counted string type. It is stored as UTF-8, and indexed by UTF-16 code unit
//! as in Java.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::fmt;
use std::ops::{Deref, Range};
use std::rc::Rc;

use compact_str::CompactString;

use super::fingerprint::Fingerprint;
use super::index::UnitIndex;
use super::origin::Origin;
use super::surrogate;

/// Text of up to this size is stored inline with its reference count, in a single allocation.
const INLINE_BYTES: usize = size_of::<CompactString>();

/// An immutable, reference-counted string, one pointer wide.
#[derive(Clone)]
pub struct Str(Rc<Contents>);

struct Contents {
    text: CompactString,
    /// The length in UTF-16 units.
    size: u32,
    /// Set only on a cell. Strings made from a cell do not inherit it.
    origin: Option<Origin>,
    index: UnitIndex,
    /// The cached hash of the text. `Fingerprint::default()` means that it has not been computed
    /// yet.
    fingerprint: Cell<Fingerprint>,
}

// With the two counts of its `Rc`, a string fills one 64-byte allocation.
const _: () = assert!(size_of::<Contents>() <= 48);

thread_local! {
    /// A cache of the one-character ASCII strings, so that scripts that process text character by
    /// character do not allocate for each.
    static ASCII_CHARACTERS: [OnceCell<Str>; 128] = const { [const { OnceCell::new() }; 128] };
}

impl Str {
    #[inline]
    fn new(text: CompactString) -> Self {
        if text.is_ascii() { Self::of_size(text.len(), text) } else { Self::beyond_ascii(text) }
    }

    fn beyond_ascii(mut text: CompactString) -> Self {
        if surrogate::may_occur_in(&text) {
            text = surrogate::from_units(surrogate::units(&text)).into();
        }
        Self::of_size(surrogate::count_units(&text), text)
    }

    #[inline]
    fn of_size(size: usize, text: CompactString) -> Self {
        Self::with_origin(size, text, None)
    }

    #[inline]
    fn with_origin(size: usize, text: CompactString, origin: Option<Origin>) -> Self {
        let (index, fingerprint) = Default::default();
        Self(Rc::new(Contents { text, size: size as u32, origin, index, fingerprint }))
    }

    /// A string that is marked as a cell of a table. The mark does not affect `==` or hashing.
    #[inline]
    pub fn cell(text: &str, origin: Origin) -> Self {
        if text.is_ascii() {
            return Self::with_origin(text.len(), text.into(), Some(origin));
        }
        let mut cell = Self::beyond_ascii(text.into());
        if let Some(contents) = Rc::get_mut(&mut cell.0) {
            contents.origin = Some(origin);
        }
        cell
    }

    /// The part in a range of bytes, as a cell.
    #[inline]
    pub fn slice_cell(&self, bytes: Range<usize>, origin: Origin) -> Self {
        let part = &self[bytes];
        if self.is_ascii() {
            Self::with_origin(part.len(), part.into(), Some(origin))
        } else {
            Self::cell(part, origin)
        }
    }

    /// Where the string was read, if it is a cell.
    #[inline]
    pub fn origin(&self) -> Option<Origin> {
        self.0.origin
    }

    /// The substring in a range of bytes. A slice of an ASCII string is known to be ASCII, which
    /// saves a scan.
    #[inline]
    pub fn slice(&self, bytes: Range<usize>) -> Self {
        let whole = self.as_str();
        let part = &whole[bytes];
        match part.as_bytes() {
            &[byte] => Self::from_unit(byte.into()),
            _ if whole.len() == self.size() => Self::of_size(part.len(), part.into()),
            _ => part.into(),
        }
    }

    /// The string that consists of one UTF-16 code unit. ASCII characters come from a cache.
    #[inline(always)]
    pub fn from_unit(unit: u16) -> Self {
        let known = ASCII_CHARACTERS.try_with(|cache| cache.get(usize::from(unit))?.get().cloned());
        known.ok().flatten().unwrap_or_else(|| Self::from_new_unit(unit))
    }

    #[inline(never)]
    fn from_new_unit(unit: u16) -> Self {
        let text = Self::from(surrogate::from_units([unit]));
        ASCII_CHARACTERS.with(|cache| cache.get(usize::from(unit)).map(|it| it.set(text.clone())));
        text
    }

    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0.text
    }

    /// Whether the text is all ASCII, in constant time: any other character has more UTF-8 bytes
    /// than UTF-16 code units.
    #[inline]
    pub fn is_ascii(&self) -> bool {
        self.size() == self.0.text.len()
    }

    /// The length in UTF-16 code units.
    #[inline]
    pub fn size(&self) -> usize {
        self.0.size as usize
    }

    #[inline(always)]
    pub fn unit(&self, position: usize) -> Option<u16> {
        let bytes = self.as_bytes();
        if bytes.len() == self.size() {
            bytes.get(position).map(|&byte| byte.into())
        } else {
            self.0.index.unit(self, self.size(), position)
        }
    }

    /// The substring in a range of UTF-16 code units, which must be within bounds.
    pub fn substring(&self, range: Range<usize>) -> Self {
        if self.is_ascii() {
            return self.slice(range);
        }
        let [start, end] =
            [range.start, range.end].map(|at| self.0.index.locate(self, self.size(), at));
        if start.is_second_half || end.is_second_half {
            let units = surrogate::units(&self[start.byte..]).skip(start.is_second_half.into());
            surrogate::from_units(units.take(range.len())).into()
        } else {
            Self::of_size(range.len(), self[start.byte..end.byte].into())
        }
    }

    pub fn concat(&self, tail: &str) -> Self {
        let mut text = CompactString::with_capacity(self.len() + tail.len());
        text.push_str(self);
        let added = surrogate::push_joining(&mut text, tail);
        Self::of_size(self.size() + added, text)
    }

    pub fn repeated(&self, times: usize) -> Self {
        match times {
            1 => self.clone(),
            // A short run of one character, such as padding, is built with a single copy.
            ..=INLINE_BYTES if let &[byte] = self.as_bytes() => {
                let run = CompactString::from_utf8(&[byte; INLINE_BYTES][..times]);
                Self::of_size(times, run.expect("a character of one byte is ASCII"))
            }
            _ => self.as_str().repeat(times).into(),
        }
    }

    /// Appends `tail`, in place if this is the only reference to the string. That makes a loop of
    /// appends linear instead of quadratic.
    #[inline]
    pub fn append(&mut self, tail: &str) {
        self.append_known(tail, false);
    }

    /// Like `append`, but need not scan a `tail` that is known to be ASCII.
    #[inline(always)]
    pub fn append_known(&mut self, tail: &str, is_known_ascii: bool) {
        let Some(Contents { text, size, origin, index, fingerprint }) = Rc::get_mut(&mut self.0)
        else {
            *self = self.concat(tail);
            return;
        };
        if is_known_ascii {
            text.push_str(tail);
            *size += tail.len() as u32;
        } else {
            *size += surrogate::push_joining(text, tail) as u32;
        }
        *origin = None;
        index.grow(text);
        fingerprint.take();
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
        self.0.fingerprint.set(Fingerprint::of_text(self, self.is_ascii()));
    }

    /// The string's reference count.
    #[inline]
    pub fn reference_count(&self) -> usize {
        Rc::strong_count(&self.0)
    }

    /// Whether both refer to the same allocation (pointer equality).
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
        // Most unequal strings differ in their first byte, and checking that avoids a call to
        // `memcmp`.
        let starts_alike = || self.bytes().next() == other.bytes().next();
        self.is_same(other)
            || (self.size() == other.size() && starts_alike() && self.as_str() == other.as_str())
    }
}

impl Eq for Str {}

impl Ord for Str {
    fn cmp(&self, other: &Self) -> Ordering {
        // Single characters are compared often, and `memcmp` is slow to start.
        if let ([a], [b]) = (self.as_bytes(), other.as_bytes()) {
            return a.cmp(b);
        }
        // UTF-8 byte order agrees with UTF-16 order unless both differing characters are non-ASCII.
        if self.is_ascii() || other.is_ascii() {
            return self.as_str().cmp(other.as_str());
        }
        let common = self.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
        let common = self.floor_char_boundary(common);
        surrogate::units(&self[common..]).cmp(surrogate::units(&other[common..]))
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
    use proptest::prelude::*;

    use super::*;
    use crate::java::text::CellKind;

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn a_string_behaves_as_its_units_do(
            pieces in prop::collection::vec(
                (prop::sample::select(&[97, 98, 0xE9, 0xFB01, 0xD83D, 0xDE00, 0xDBFF, 0xDFFF]), any::<[u8; 2]>()),
                0..100,
            ),
        ) {
            let (mut text, mut units) = (Str::from(""), Vec::new());
            for (unit, ends) in pieces {
                text.append(&Str::from_unit(unit));
                units.push(unit);
                let [a, b] = ends.map(|end| usize::from(end) % (units.len() + 1));
                let range = a.min(b)..a.max(b);
                let part = text.substring(range.clone());
                prop_assert_eq!(text.unit(a), units.get(a).copied());
                prop_assert_eq!(part.cmp(&text), units[range.clone()].cmp(&units));
                prop_assert_eq!(part, Str::from(surrogate::from_units(units[range].to_vec())));
            }
        }
    }

    #[test]
    fn sizes_count_utf16_units() {
        assert_eq!(["", "abc", "é", "😀"].map(|text| Str::from(text).size()), [0, 3, 1, 2]);
    }

    #[test]
    fn a_repeated_string_has_the_right_text_and_size_whether_inline_or_not() {
        for text in ["", "-", "ab", "é"] {
            for times in [0, 1, 2, INLINE_BYTES, INLINE_BYTES + 1] {
                assert_eq!(Str::from(text).repeated(times), Str::from(text.repeat(times)));
            }
        }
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
    fn a_cell_equals_its_text_and_passes_its_mark_to_no_other_string() {
        let origin = Origin::new(CellKind::Csv, 2);
        for text in ["", "7", "12", "é"] {
            let mut cell = Str::from(text).slice_cell(0..text.len(), origin);
            assert_eq!((cell.origin(), &cell), (Some(origin), &Str::from(text)));
            assert_eq!(Str::from(text).origin(), None);
            assert_eq!(cell.slice(0..text.len()).origin(), None);
            cell.append("0");
            assert_eq!(cell.origin(), None);
        }
    }

    #[test]
    fn order_is_that_of_utf16() {
        assert!(Str::from("😀") < Str::from("ﬁ"));
    }
}
