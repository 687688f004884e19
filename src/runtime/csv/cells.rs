//! Splitting the lines of a CSV or TSV file into rows of cells.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr;

use super::dialect::{Dialect, is_blank};
use super::guess;
use crate::java::text::{Origin, Str};
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Error, Result};

/// An unclosed quote makes one row of the rest of the file, which is refused at this size.
const MAX_ROW_BYTES: usize = 64 << 20;

/// A row as it is written in the file. No string is made of a cell until it is asked for.
#[derive(Clone)]
pub struct RawRow {
    /// Text that contains the row. Usually this is the reader's whole buffer.
    block: Str,
    /// Where the row is in `block`, without its final newline.
    whole: Range<usize>,
    cells: Vec<RawCell>,
}

#[derive(Clone)]
struct RawCell {
    /// Where the cell is in the block, with its quotes.
    bytes: Range<usize>,
    quoting: Quoting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quoting {
    /// Any quotes are part of the text, as in `5" disk` and `"Big" Joe`.
    None,
    /// The text is all that is between the first byte and the last.
    Simple,
    /// There are doubled quotes inside, or spaces after the closing quote.
    Escaped,
}

impl RawRow {
    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn as_written(&self) -> &str {
        &self.block[self.whole.clone()]
    }

    /// A cell with its quotes.
    #[inline]
    pub fn cell_as_written(&self, position: usize) -> Option<&str> {
        Some(&self.block[self.cells.get(position)?.bytes.clone()])
    }

    /// A cell without its quotes.
    #[inline]
    pub fn text(&self, position: usize) -> Option<Cow<'_, str>> {
        let written = self.cell_as_written(position)?;
        Some(match self.cells[position].quoting {
            Quoting::None => written.into(),
            Quoting::Simple => written[1..written.len() - 1].into(),
            Quoting::Escaped => {
                let (inside, spaces) = written[1..].rsplit_once('"')?;
                (inside.replace("\"\"", "\"") + spaces).into()
            }
        })
    }

    pub fn texts(&self) -> impl DoubleEndedIterator<Item = Cow<'_, str>> + ExactSizeIterator {
        (0..self.len()).map(|position| self.text(position).unwrap_or_default())
    }

    /// A cell as the script sees it.
    #[inline]
    pub fn cell(&self, position: usize, origin: Origin) -> Option<Str> {
        match self.cells.get(position)? {
            RawCell { bytes, quoting: Quoting::None } => {
                Some(self.block.slice_cell(bytes.clone(), origin))
            }
            _ => Some(Str::cell(&self.text(position)?, origin)),
        }
    }

    /// A row that is only `""` is not blank, since that is how one empty cell is written.
    #[inline]
    fn is_blank(&self) -> bool {
        self.texts().all(|text| is_blank(&text))
            && !matches!(self.cells[..], [RawCell { quoting: Quoting::Simple, .. }])
    }

    #[inline]
    fn push(&mut self, bytes: Range<usize>, quoting: Quoting) -> Result<()> {
        if self.cells.len() == self.cells.capacity() {
            check_size::<RawCell>(self.cells.len() + 1)?;
        }
        self.cells.push(RawCell { bytes, quoting });
        Ok(())
    }
}

pub struct Splitter {
    /// `None` until the first row has decided it.
    dialect: Option<Dialect>,
    /// Whether the dialect comes from the first rows, and not from the user or a `sep=` line.
    pub is_guessed: bool,
    has_header: bool,
    /// The latest row.
    pub row: RawRow,
    /// In a file that is edited in place, the blank rows and the `sep=` line that were passed
    /// over, with their newlines. The caller takes them, to write them back.
    pub skipped: String,
}

impl Splitter {
    pub fn new(dialect: Option<Dialect>, has_header: bool) -> Self {
        let row = RawRow { block: "".into(), whole: 0..0, cells: Vec::new() };
        Self { dialect, is_guessed: false, has_header, row, skipped: String::new() }
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect.unwrap_or(Dialect::CSV)
    }

    /// Moves to the next row that is not blank. Returns false at the end of the file.
    pub fn next_row(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<bool> {
        (reader.needs_exact_line_ends, reader.longest_line) = (true, MAX_ROW_BYTES);
        while let Some((block, line)) = reader.find_line(wait)? {
            (self.row.block, self.row.whole) = (block.clone(), line);
            self.row.cells.clear();
            check_row_size(self.row.whole.len(), reader)?;
            if self.dialect.is_some() || self.choose_dialect(reader, wait)? {
                self.split(reader, wait)?;
            }
            if !self.row.is_blank() {
                return Ok(true);
            }
            if reader.is_edited() {
                self.skipped.extend([self.row.as_written(), reader.line_end()]);
            }
        }
        Ok(false)
    }

    /// Looks at a line before the first row. Returns whether that line is the first row.
    #[cold]
    fn choose_dialect(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<bool> {
        let line = self.row.as_written();
        // Excel reads a first line such as `sep=;` as naming the separator.
        if let Some(named) = line.strip_prefix("sep=").and_then(|it| Dialect::separated_by(it).ok())
        {
            self.dialect = Some(named);
        } else if !is_blank(line) {
            if self.has_header {
                guess::refuse_notes(line, reader, wait)?;
            }
            self.dialect = Some(Dialect::csv(guess::separator(line, reader, wait)?));
            self.is_guessed = true;
        }
        Ok(self.is_guessed)
    }

    #[inline]
    fn split(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        let Dialect { separator, has_quotes } = self.dialect();
        let (block, Range { start, end }) = (self.row.block.clone(), self.row.whole.clone());
        let (bytes, mut cell_start) = (block.as_bytes(), start);
        loop {
            if has_quotes && cell_start < end && bytes[cell_start] == b'"' {
                return self.split_with_quotes(cell_start, reader, wait);
            }
            let cell_end =
                cell_start + length_before(separator, &bytes[cell_start..], end - cell_start);
            self.row.push(cell_start..cell_end, Quoting::None)?;
            if cell_end == end {
                return Ok(());
            }
            cell_start = cell_end + 1;
        }
    }

    /// Splits the rest of the row, from a cell that starts with a quote.
    fn split_with_quotes(
        &mut self,
        mut start: usize,
        reader: &mut Reader,
        wait: BeforeWaiting,
    ) -> Result<()> {
        let separator = self.dialect().separator;
        while start <= self.row.whole.end {
            let (mut quotes_end, mut quoting) = (start, Quoting::None);
            // A doubled quote is read as the end of one quoted part and the start of the next.
            while self.rest(quotes_end).starts_with(b"\"") {
                quoting = if quotes_end == start { Quoting::Simple } else { Quoting::Escaped };
                quotes_end += 1;
                while memchr(b'"', self.rest(quotes_end)).is_none() {
                    let moved_by = self.row.whole.start;
                    (start, quotes_end) = (start - moved_by, self.row.whole.len());
                    self.add_line(reader, wait)?;
                }
                quotes_end += memchr(b'"', self.rest(quotes_end)).unwrap_or(0) + 1;
            }
            let rest = self.rest(quotes_end);
            let tail = &rest[..memchr(separator, rest).unwrap_or(rest.len())];
            let end = quotes_end + tail.len();
            let quoted = &self.row.block[start..quotes_end];
            let has_lines = || quoted.contains(['\n', '\r']);
            if tail.iter().any(|&byte| byte != b' ') {
                if has_lines() {
                    // The quote that seemed to close this cell opens another, some rows below.
                    return Err(self.unclosed_quote(reader));
                }
                quoting = Quoting::None;
            } else if self.may_be_tsv() && has_lines() && quoted.contains('\t') {
                return Err(ambiguous_quote(reader));
            } else if !tail.is_empty() && quoting != Quoting::None {
                quoting = Quoting::Escaped;
            }
            self.row.push(start..end, quoting)?;
            start = end + 1;
        }
        Ok(())
    }

    fn rest(&self, offset: usize) -> &[u8] {
        &self.row.block.as_bytes()[offset..self.row.whole.end]
    }

    /// Extends a row whose line ended inside quotes. The row moves to the start of its own block.
    fn add_line(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<()> {
        let newline = reader.line_end();
        let line = reader.continue_record(wait)?.ok_or_else(|| self.unclosed_quote(reader))?;
        check_row_size(self.row.whole.len() + line.len(), reader)?;
        let RawRow { block, whole, cells } = &mut self.row;
        if whole.len() < block.len() {
            *block = block.slice(whole.clone());
            for RawCell { bytes, .. } in cells {
                *bytes = bytes.start - whole.start..bytes.end - whole.start;
            }
        }
        block.append(newline);
        block.append(&line);
        *whole = 0..block.len();
        Ok(())
    }

    /// Whether the file has tabs and nobody has said that its quotes are special.
    fn may_be_tsv(&self) -> bool {
        self.is_guessed && self.dialect().separator == b'\t'
    }

    fn unclosed_quote(&self, reader: &Reader) -> Error {
        let hint = match self.may_be_tsv() && reader.is_file() {
            true => "if quotes are ordinary text in this file, use --tsv",
            false => r#"a quote inside a cell is doubled, as in "5"" disk""#,
        };
        Error::new(format!("the row on line {} has a quote that is never closed", reader.line()))
            .with_hints([hint.into()])
    }
}

/// How many bytes come before the first `separator`, up to `limit`. It tests eight at once, which
/// for a typical cell is faster than setting up a vector search.
#[inline]
fn length_before(separator: u8, bytes: &[u8], limit: usize) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let mut length = 0;
    while length < limit
        && let Some(word) = bytes[length..].first_chunk()
    {
        // The lowest bit that is set here is the top bit of the first byte that matches.
        let difference = u64::from_le_bytes(*word) ^ (ONES * u64::from(separator));
        let matches = difference.wrapping_sub(ONES) & !difference & (ONES << 7);
        if matches != 0 {
            return limit.min(length + matches.trailing_zeros() as usize / 8);
        }
        length += 8;
    }
    (length..limit).find(|&at| bytes[at] == separator).unwrap_or(limit)
}

#[inline]
fn check_row_size(bytes: usize, reader: &Reader) -> Result<()> {
    if bytes <= MAX_ROW_BYTES {
        return check_size::<u8>(bytes);
    }
    let (line, limit) = (reader.line(), MAX_ROW_BYTES >> 20);
    let message = format!("the row on line {line} is over the limit of {limit} MiB");
    Err(Error::new(message).with_hints(["it may have a quote that is never closed".into()]))
}

fn ambiguous_quote(reader: &Reader) -> Error {
    let hint = match reader.is_file() {
        true => r"if quotes are ordinary text, use --tsv; if they quote cells, add -F '\t'",
        false => r"if the quotes do enclose one cell, use `fromCsv(separator: '\t')`",
    };
    let line = reader.line();
    Error::new(format!("a quote on line {line} may enclose one cell, or be text in several rows"))
        .with_hints([hint.into()])
}
