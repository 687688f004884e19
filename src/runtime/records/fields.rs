//! Splitting a record into `fields`, no further than the script looks.

use std::ops::Range;

use memchr::memchr_iter;

use crate::java::regex::Pattern;
use crate::java::text::Str;
use crate::runtime::value::{List, Result, Value};

pub enum Separator {
    /// Any run of it, as for `words()`.
    WhiteSpace,
    Byte(u8),
    Pattern(Box<Pattern>),
}

/// The positions in `fields` that a script can look at, as bits. For `fields[0] + fields[2]` it is
/// `0b101`, and the line need not be split any further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FieldSet(pub i64);

impl FieldSet {
    /// The script uses the list itself, as in `fields.size()`.
    pub const ALL: Self = Self(-1);

    pub fn of(positions: impl IntoIterator<Item = i32>) -> Self {
        let add = |bits: i64, position: i32| {
            (0..63).contains(&position).then(|| bits | 1_i64 << position)
        };
        positions.into_iter().try_fold(0, add).map_or(Self::ALL, Self)
    }
}

pub struct Fields {
    separator: Separator,
    pub wanted: FieldSet,
    list: List,
}

impl Fields {
    pub fn new(separator: Separator) -> Self {
        Self { separator, wanted: FieldSet::ALL, list: List::default() }
    }

    pub fn list(&self) -> List {
        self.list.clone()
    }

    #[inline]
    pub fn split(&mut self, text: &Str) -> Result<()> {
        let (list, wanted) = (&mut self.list, self.wanted);
        match &self.separator {
            Separator::WhiteSpace if text.is_ascii() => {
                store(list, wanted, text, ascii_words(text.as_bytes()).map(Ok))
            }
            Separator::WhiteSpace => store(list, wanted, text, words(text).map(Ok)),
            Separator::Byte(byte) => {
                let separators = memchr_iter(*byte, text.as_bytes()).map(|at| Ok(at..at + 1));
                store(list, wanted, text, between(separators, text.len()))
            }
            Separator::Pattern(pattern) => {
                store(list, wanted, text, between(matches(pattern, text), text.len()))
            }
        }
    }
}

#[inline]
fn store(
    list: &mut List,
    wanted: FieldSet,
    text: &Str,
    mut places: impl Iterator<Item = Result<Range<usize>>>,
) -> Result<()> {
    if wanted == FieldSet::ALL {
        *list = Vec::with_capacity(list.len().min(64)).into();
        return places.try_for_each(|place| list.push(text.slice(place?).into()));
    }
    // The script cannot get hold of the list itself, so one list serves for every record.
    for position in 0..i64::BITS - wanted.0.leading_zeros() {
        let place = places.next().transpose()?;
        if wanted.0 >> position & 1 == 1 {
            list.set(position as usize, Value::from(place.map(|place| text.slice(place))))?;
        }
    }
    Ok(())
}

fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.split_whitespace().map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    })
}

/// The same as `words`, with no characters to decode.
#[inline]
fn ascii_words(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let is_space = |byte: &u8| *byte <= b' ' && matches!(byte, b' ' | b'\t'..=b'\r');
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + bytes[end..].iter().position(|byte| !is_space(byte))?;
        end = bytes[start..].iter().position(is_space).map_or(bytes.len(), |length| start + length);
        Some(start..end)
    })
}

fn matches(pattern: &Pattern, text: &Str) -> impl Iterator<Item = Result<Range<usize>>> {
    let mut previous = None;
    std::iter::from_fn(move || {
        let found = pattern.find(text, previous.take()).transpose()?;
        previous = found.as_ref().ok().cloned();
        Some(found.map_err(Into::into))
    })
}

/// The pieces between the separators of a text, as `split` gives them.
#[inline]
fn between(
    mut separators: impl Iterator<Item = Result<Range<usize>>>,
    length: usize,
) -> impl Iterator<Item = Result<Range<usize>>> {
    let mut next_start = Some(0);
    std::iter::from_fn(move || {
        let start = next_start.take()?;
        // An empty match at the edge of a field would only add an empty one.
        let is_at_edge = |it: &Range<usize>| it.is_empty() && [start, length].contains(&it.start);
        Some(match separators.find(|it| !it.as_ref().is_ok_and(is_at_edge)) {
            Some(separator) => separator.map(|separator| {
                next_start = Some(separator.end);
                start..separator.start
            }),
            None => Ok(start..length),
        })
    })
}
