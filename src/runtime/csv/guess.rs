//! What the first lines of a CSV file reveal: its separator, and notes or a title above its header.
//!
//! Lines are read ahead only when the first row leaves doubt, so that a pipe is not waited on.

use std::cmp::Reverse;

use super::dialect::is_blank;
use crate::java::number::Decimal;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::{Error, Result};

/// In order of preference.
const SEPARATORS: [u8; 4] = *b",;\t|";
/// How many rows after the first decide between separators.
const SAMPLE_ROWS: usize = 5;
/// A quote that stays open for more lines than this ends the sample.
const LONGEST_SAMPLE_ROW: usize = 100;

/// How often each of [`SEPARATORS`] occurs in a row, outside quotes.
#[derive(Default)]
struct Counts {
    all: [usize; 4],
    /// Those that a space follows, as in `Price, net`, which are more likely punctuation.
    spaced: [usize; 4],
    is_in_quotes: bool,
}

impl Counts {
    /// Counts the row that starts with `line`. Any further lines are peeked at from `offset`.
    fn of_row(
        line: &str,
        reader: &mut Reader,
        offset: &mut usize,
        wait: BeforeWaiting,
    ) -> Result<Self> {
        let mut counts = Self::default();
        counts.add(line.as_bytes());
        for _ in 0..LONGEST_SAMPLE_ROW {
            if !counts.is_in_quotes {
                break;
            }
            counts.add(reader.peek_line(offset, wait)?.as_deref().unwrap_or("").as_bytes());
        }
        Ok(counts)
    }

    /// Counts the next row from `offset` that is not blank.
    fn of_next_row(
        reader: &mut Reader,
        offset: &mut usize,
        wait: BeforeWaiting,
    ) -> Result<Option<Self>> {
        while let Some(line) = reader.peek_line(offset, wait)? {
            if !is_blank(&line) {
                return Self::of_row(&line, reader, offset, wait).map(Some);
            }
        }
        Ok(None)
    }

    fn add(&mut self, line: &[u8]) {
        // A quote opens only at the start of a cell, or as the second of a doubled pair.
        let mut may_open = true;
        for (at, &byte) in line.iter().enumerate() {
            let separator = SEPARATORS.iter().position(|it| *it == byte && !self.is_in_quotes);
            if let Some(index) = separator {
                self.all[index] += 1;
                self.spaced[index] += usize::from(line.get(at + 1) == Some(&b' '));
            }
            let is_quote = byte == b'"' && (self.is_in_quotes || may_open);
            self.is_in_quotes ^= is_quote;
            may_open = is_quote || separator.is_some();
        }
    }
}

/// The separator of the file whose first line has just been read. If that row has several, the
/// one wins that gives most of the next rows the same number of cells.
pub fn separator(line: &str, reader: &mut Reader, wait: BeforeWaiting) -> Result<u8> {
    let offset = &mut 0;
    let first = Counts::of_row(line, reader, offset, wait)?;
    let candidates = (0..SEPARATORS.len()).filter(|&index| first.all[index] > 0);
    let mut sample = Vec::new();
    for _ in 0..if candidates.clone().count() > 1 { SAMPLE_ROWS } else { 0 } {
        sample.extend(Counts::of_next_row(reader, offset, wait)?);
    }
    let best = candidates.max_by_key(|&index| {
        let agreeing = sample.iter().filter(|row| row.all[index] == first.all[index]).count();
        (agreeing, first.all[index], Reverse(first.spaced[index]), Reverse(index))
    });
    Ok(SEPARATORS[best.unwrap_or(0)])
}

/// Fails if `line`, which would be the header, is a comment such as `# notes`. A single such line
/// above a row with a number in it is a header, as in `# of items,price`.
pub fn refuse_notes(line: &str, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
    if !(line == "#" || line.starts_with("# ") || line.starts_with("##")) {
        return Ok(());
    }
    let (offset, mut last_note) = (&mut 0, reader.line());
    for number in reader.line() + 1.. {
        let Some(line) = reader.peek_line(offset, wait)? else { break };
        let mut cells = line.split(SEPARATORS.map(char::from));
        if line.starts_with('#') {
            last_note = number;
        } else if last_note == reader.line() && cells.any(is_number) {
            break;
        } else if !is_blank(&line) {
            let message = format!("line {} looks like a comment, and not a header", reader.line());
            return Err(above_header(message, last_note, reader));
        }
    }
    Ok(())
}

/// Fails if `row`, which `used` does not split, starts a table with another separator. The lines
/// before it are then a title. Otherwise returns whether it has another separator at all.
pub fn refuse_title(row: &str, used: u8, reader: &mut Reader, wait: BeforeWaiting) -> Result<bool> {
    let mut counts = Counts::default();
    counts.add(row.as_bytes());
    let mut others =
        (0..SEPARATORS.len()).filter(|&it| SEPARATORS[it] != used && counts.all[it] > 0);
    if others.clone().next().is_none() {
        return Ok(false);
    }
    let next = Counts::of_next_row(reader, &mut 0, wait)?.unwrap_or_default();
    let Some(index) = others.find(|&it| next.all[it] == counts.all[it]) else { return Ok(true) };
    let (line, separator) = (reader.line(), SEPARATORS[index].escape_ascii());
    let message =
        format!("a table separated by `{separator}` seems to start on line {line}, below a title");
    Err(above_header(message, line - 1, reader))
}

/// Whether a cell is a number, which suggests that its row is data and not a header.
pub fn is_number(cell: &str) -> bool {
    Decimal::parse(cell.trim_matches([' ', '"'])).is_some()
}

/// The hint for a file whose header comes after this many lines.
pub fn skip_hint(lines: u64, reader: &Reader) -> String {
    match reader.is_file() {
        true => format!("pass over the lines above the header with --skip {lines}"),
        false => format!("the header seems to be below line {lines}: remove the lines above it"),
    }
}

fn above_header(message: String, lines: u64, reader: &Reader) -> Error {
    let option = if reader.is_file() { "-F" } else { "`separator:`" };
    let otherwise = format!("if the first row is the header, name the separator with {option}");
    Error::new(message).with_hints([skip_hint(lines, reader), otherwise])
}
