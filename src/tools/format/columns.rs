//! Preserves the author's vertical alignment on consecutive lines:
//!
//! ```text
//! def width  = 80    // In characters
//! def height = 24    // In lines
//! ```
//!
//! The main layout reduces all padding to one space. This pass finds the tokens that were aligned
//! in the original, and adds the minimum padding to align them again.

use std::collections::HashMap;
use std::ops::Range;

use super::printer::WIDTH;
use super::words::Words;
use crate::language::source::{Location, Source, Span};
use crate::language::syntax::token::Kind;

/// Lines of this many bytes or more are never aligned.
const LONGEST_LINE: usize = 8 * WIDTH;

/// The kinds of token that can be aligned. A token is aligned only with others of its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Alignable {
    Assignment,
    Arrow,
    Condition,
    Brace,
    Comment,
}

/// The position of an alignable token, in either the original or the formatted text.
#[derive(Clone, Copy)]
struct Placement {
    marker: Alignable,
    offset: usize,
    line: usize,
    column: usize,
    line_width: usize,
    spaces_before: usize,
}

/// Returns the formatted text, padded so that the tokens aligned in `original` are aligned again.
pub fn restore(original: &Words, formatted: &Words) -> String {
    let pairs = places(original).into_iter().zip(places(formatted));
    let mut pairs: Vec<(Placement, Placement)> =
        pairs.filter_map(|(old, new)| old.zip(new)).collect();
    // Process columns from left to right, because padding shifts everything after it on the line.
    pairs.sort_by_key(|(old, _)| (old.column, old.marker, old.line));
    let columns = pairs.chunk_by(|(old, new), (old_below, new_below)| {
        (old.column, old.marker) == (old_below.column, old_below.marker)
            && (old.line + 1, new.line + 1) == (old_below.line, new_below.line)
    });

    let mut added_to_line: HashMap<usize, usize> = HashMap::new();
    let mut paddings: Vec<(usize, usize)> = Vec::new();
    for column in columns.filter(|column| column.iter().any(|(old, _)| old.spaces_before > 1)) {
        let added = |place: &Placement| added_to_line.get(&place.line).copied().unwrap_or(0);
        let places = column.iter().map(|(_, new)| new);
        let target = places.clone().map(|it| it.column + added(it)).max().unwrap_or(0);
        let padding = |place: &Placement| target - place.column - added(place);
        let fits = |it: &Placement| padding(it) == 0 || it.line_width + target - it.column <= WIDTH;
        if places.clone().all(|it| it.marker == Alignable::Comment || fits(it)) {
            let padded: Vec<(&Placement, usize)> = places.map(|it| (it, padding(it))).collect();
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

/// Lists every alignable token in the text. The entry is `None` if the token cannot be padded,
/// because it starts its line or has no space before it. Keeping those entries makes the lists for
/// the original and formatted texts correspond.
fn places(words: &Words) -> Vec<Option<Placement>> {
    let source = Source::new("", words.text);
    let place = |(marker, span): (Alignable, Span)| {
        let offset = span.start();
        let line = short_line_around(offset, words.text)?;
        let code = words.text[line.start..offset].trim_end_matches([' ', '\t']);
        let spaces_before = offset - line.start - code.len();
        (spaces_before > 0 && !code.is_empty()).then(|| {
            let (at, line_width) = (Location::new(&source, span), words.text[line].chars().count());
            Placement {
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
    in_code
        .chain(words.comments.iter().map(|&span| (Alignable::Comment, span)))
        .map(place)
        .collect()
}

/// The byte range of the line that contains `offset`. Returns `None` for a very long line, since
/// scanning it once per token would take quadratic time.
fn short_line_around(offset: usize, text: &str) -> Option<Range<usize>> {
    let is_in_line = |byte: &u8| !matches!(byte, b'\n' | b'\r');
    let before = text[..offset].bytes().rev().take(LONGEST_LINE).take_while(is_in_line).count();
    let after = text[offset..].bytes().take(LONGEST_LINE).take_while(is_in_line).count();
    (before + after < LONGEST_LINE).then_some(offset - before..offset + after)
}

fn marker(kind: Kind) -> Option<Alignable> {
    Some(match kind {
        Kind::Equals | Kind::Update(_) => Alignable::Assignment,
        Kind::Arrow => Alignable::Arrow,
        Kind::PostfixIf | Kind::Unless | Kind::And | Kind::Or => Alignable::Condition,
        Kind::OpenBrace => Alignable::Brace,
        _ => return None,
    })
}
