//! Splitting a record into `fields`, no further than the script looks.

use std::ops::Range;

use memchr::memchr_iter;

use crate::java::regex::Pattern;
use crate::java::text::{CellKind, Origin, Str};
use crate::runtime::value::limits::check_whole;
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
    /// The result of the latest [`Self::replace`], and where its fields are. They are remembered
    /// because a new field may be empty or contain the separator, so splitting again would fail.
    edited: Option<(Str, Vec<Range<usize>>)>,
}

impl Fields {
    pub fn new(separator: Separator) -> Self {
        Self { separator, wanted: FieldSet::ALL, list: List::default(), edited: None }
    }

    pub fn list(&self) -> List {
        self.list.clone()
    }

    /// Splits the part of `block` that is the record, which starts on this line of its file.
    #[inline]
    pub fn split(&mut self, block: &Str, record: Range<usize>, line: u64) -> Result<()> {
        let (list, wanted, text) = (&mut self.list, self.wanted, &block[record.clone()]);
        let origin = Origin::new(CellKind::Field, line);
        let cut = |field: Range<usize>| {
            block.slice_cell(record.start + field.start..record.start + field.end, origin)
        };
        match &self.separator {
            Separator::WhiteSpace if block.is_ascii() || text.is_ascii() => {
                store(list, wanted, cut, ascii_words(text.as_bytes()).map(Ok))
            }
            Separator::WhiteSpace => store(list, wanted, cut, words(text).map(Ok)),
            Separator::Byte(byte) => store(list, wanted, cut, between_bytes(*byte, text)),
            Separator::Pattern(pattern) => {
                let text = block.slice(record.clone());
                store(list, wanted, cut, between(matches(pattern, &text), text.len()))
            }
        }
    }

    /// Gives `line` with `text` in place of the field at `index`, and with every separator kept.
    /// Fields past the end are added with the line's last separator.
    pub fn replace(&mut self, line: &Str, index: i64, text: &str) -> Result<Str> {
        let mut places = match self.edited.take() {
            Some((edited, places)) if edited.is_same(line) => places,
            _ => self.places(line)?,
        };
        let index = if index < 0 { index + places.len() as i64 } else { index };
        let Ok(index) = usize::try_from(index) else { return Ok(line.clone()) };

        let separator = match (&places[..], &self.separator) {
            ([.., before, last], _) => &line[before.end..last.start],
            (_, Separator::Byte(byte)) => &char::from(*byte).to_string(),
            _ => " ",
        };
        let missing = (index + 1).saturating_sub(places.len().max(1));
        check_whole::<u8>(line.len() + text.len() + missing.saturating_mul(separator.len()))?;
        let (mut edited, end) = (line.to_string(), places.last().map_or(0, |last| last.end));
        edited.insert_str(end, &separator.repeat(missing));
        let added = (usize::from(!places.is_empty())..=missing).map(|n| end + n * separator.len());
        places.extend(added.map(|start| start..start));

        let old = places[index].clone();
        edited.replace_range(old.clone(), text);
        let moved = |offset: usize| offset + text.len() - old.len();
        places[index].end = moved(old.end);
        for later in &mut places[index + 1..] {
            *later = moved(later.start)..moved(later.end);
        }
        let (length, edited) = (edited.len(), Str::from(edited));
        // Two halves of a surrogate pair may have joined, which would move the later fields.
        self.edited = (edited.len() == length).then(|| (edited.clone(), places));
        Ok(edited)
    }

    /// Where each field of a line is.
    fn places(&self, line: &Str) -> Result<Vec<Range<usize>>> {
        match &self.separator {
            Separator::WhiteSpace => Ok(words(line).collect()),
            Separator::Byte(byte) => between_bytes(*byte, line).collect(),
            Separator::Pattern(pattern) => between(matches(pattern, line), line.len()).collect(),
        }
    }
}

#[inline]
fn store(
    list: &mut List,
    wanted: FieldSet,
    cut: impl Fn(Range<usize>) -> Str,
    mut places: impl Iterator<Item = Result<Range<usize>>>,
) -> Result<()> {
    if wanted == FieldSet::ALL {
        *list = Vec::with_capacity(list.len().min(64)).into();
        return places.try_for_each(|place| list.push(cut(place?).into()));
    }
    // The script cannot get hold of the list itself, so one list serves for every record.
    for position in 0..(i64::BITS - wanted.0.leading_zeros()) as usize {
        let place = places.next().transpose()?;
        if wanted.0 >> position & 1 == 1
            && let Some(first) = list.replace(position as i64, Value::from(place.map(&cut)))
        {
            list.set(position, first)?;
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
    let is_space = |byte: u8| byte == b' ' || (b'\t'..=b'\r').contains(&byte);
    let mut at = 0;
    std::iter::from_fn(move || {
        while is_space(*bytes.get(at)?) {
            at += 1;
        }
        let start = at;
        loop {
            at += printable_prefix(&bytes[at..]);
            match bytes.get(at) {
                Some(&byte) if !is_space(byte) => at += 1,
                _ => return Some(start..at),
            }
        }
    })
}

/// How many of these ASCII bytes come before a space or a control character. It tests eight at once,
/// and leaves any last few to its caller.
#[inline]
fn printable_prefix(mut bytes: &[u8]) -> usize {
    const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);
    let mut length = 0;
    while let Some((eight, rest)) = bytes.split_first_chunk() {
        // The sum carries into a byte's top bit just if that byte is above a space.
        let unprintable = !(u64::from_le_bytes(*eight) + EACH_BYTE * 0x5F) & (EACH_BYTE * 0x80);
        if unprintable != 0 {
            return length + unprintable.trailing_zeros() as usize / 8;
        }
        (bytes, length) = (rest, length + 8);
    }
    length
}

#[inline]
fn between_bytes(separator: u8, text: &str) -> impl Iterator<Item = Result<Range<usize>>> {
    between(memchr_iter(separator, text.as_bytes()).map(|at| Ok(at..at + 1)), text.len())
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(300))]

        #[test]
        fn ascii_is_split_as_any_text_is(text in "([!-~]{0,20}[ \\t\\x00-\\x1F\\x7F]{0,2}){0,6}") {
            prop_assert!(ascii_words(text.as_bytes()).eq(words(&text)));
        }
    }
}
