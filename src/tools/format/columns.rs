//! Keeps what the author has lined up on neighbouring lines.
//!
//! ```text
//! def width  = 80    // In characters
//! def height = 24    // In lines
//! ```
//!
//! The layout leaves one space everywhere. Here the padding comes back, as little as is needed.

use std::collections::HashMap;
use std::ops::Range;

use super::printer::WIDTH;
use super::words::Words;
use crate::language::source::{Location, Source, Span};
use crate::language::syntax::token::Kind;

/// In bytes. A longer line belongs to no column.
const LONGEST_LINE: usize = 8 * WIDTH;

/// The things that people line up, each only with its like.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Marker {
    Assignment,
    Arrow,
    Condition,
    Brace,
    Comment,
}

/// Where a marker stands in one text.
#[derive(Clone, Copy)]
struct Place {
    marker: Marker,
    offset: usize,
    line: usize,
    column: usize,
    line_width: usize,
    spaces_before: usize,
}

/// The formatted text, with the columns that the original has.
pub fn restore(original: &Words, formatted: &Words) -> String {
    let pairs = places(original).into_iter().zip(places(formatted));
    let mut pairs: Vec<(Place, Place)> = pairs.filter_map(|(old, new)| old.zip(new)).collect();
    // From left to right, since padding moves whatever comes later on its line.
    pairs.sort_by_key(|(old, _)| (old.column, old.marker, old.line));
    let columns = pairs.chunk_by(|(old, new), (old_below, new_below)| {
        (old.column, old.marker) == (old_below.column, old_below.marker)
            && (old.line + 1, new.line + 1) == (old_below.line, new_below.line)
    });

    let mut added_to_line: HashMap<usize, usize> = HashMap::new();
    let mut paddings: Vec<(usize, usize)> = Vec::new();
    for column in columns.filter(|column| column.iter().any(|(old, _)| old.spaces_before > 1)) {
        let added = |place: &Place| added_to_line.get(&place.line).copied().unwrap_or(0);
        let places = column.iter().map(|(_, new)| new);
        let target = places.clone().map(|it| it.column + added(it)).max().unwrap_or(0);
        let padding = |place: &Place| target - place.column - added(place);
        let fits = |it: &Place| padding(it) == 0 || it.line_width + target - it.column <= WIDTH;
        if places.clone().all(|it| it.marker == Marker::Comment || fits(it)) {
            let padded: Vec<(&Place, usize)> = places.map(|it| (it, padding(it))).collect();
            for (place, spaces) in padded {
                *added_to_line.entry(place.line).or_default() += spaces;
                paddings.push((place.offset, spaces));
            }
        }
    }
    with_paddings(formatted.text, paddings)
}

fn with_paddings(text: &str, mut paddings: Vec<(usize, usize)>) -> String {
    paddings.sort_unstable();
    let (mut padded, mut copied) = (String::new(), 0);
    for (offset, spaces) in paddings {
        padded += &text[copied..offset];
        padded += &" ".repeat(spaces);
        copied = offset;
    }
    padded + &text[copied..]
}

/// Every marker of a text, with its place if it has code and a space before it on its line.
fn places(words: &Words) -> Vec<Option<Place>> {
    let source = Source::new("", words.text);
    let place = |(marker, span): (Marker, Span)| {
        let offset = span.start();
        let line = short_line_around(offset, words.text)?;
        let code = words.text[line.start..offset].trim_end_matches([' ', '\t']);
        let spaces_before = offset - line.start - code.len();
        (spaces_before > 0 && !code.is_empty()).then(|| {
            let (at, line_width) = (Location::new(&source, span), words.text[line].chars().count());
            Place {
                marker,
                offset,
                line: at.line(),
                column: at.column(),
                line_width,
                spaces_before,
            }
        })
    };
    let in_code = words.words.iter().filter_map(|word| Some((marker(word.kind)?, word.span)));
    in_code.chain(words.comments.iter().map(|&span| (Marker::Comment, span))).map(place).collect()
}

/// The bytes of a line, unless it is so long that to measure it at every marker would be slow.
fn short_line_around(offset: usize, text: &str) -> Option<Range<usize>> {
    let is_in_line = |byte: &u8| !matches!(byte, b'\n' | b'\r');
    let before = text[..offset].bytes().rev().take(LONGEST_LINE).take_while(is_in_line).count();
    let after = text[offset..].bytes().take(LONGEST_LINE).take_while(is_in_line).count();
    (before + after < LONGEST_LINE).then_some(offset - before..offset + after)
}

fn marker(kind: Kind) -> Option<Marker> {
    Some(match kind {
        Kind::Equals | Kind::Update(_) => Marker::Assignment,
        Kind::Arrow => Marker::Arrow,
        Kind::PostfixIf | Kind::Unless | Kind::And | Kind::Or => Marker::Condition,
        Kind::OpenBrace => Marker::Brace,
        _ => return None,
    })
}
