//! JSON values as records. They are read from one line or many, and written one to a line.
//!
//! An edit in place keeps the file's layout instead: an unchanged value and the text between the
//! values are copied, and a changed value is indented as it was.

use std::mem;

use super::format::{Format, Source};
use crate::java::text::Str;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::json::{self, Stream, Style};
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{RecordUses, Result, Runtime, Value};

pub struct Json {
    stream: Stream,
    /// Whether each value is written back, as under `-p`.
    is_printed: bool,
    /// Set while a file is edited in place under `-p`.
    layout: Option<Layout>,
}

/// The surroundings of the latest value in a file that is edited in place.
#[derive(Default)]
struct Layout {
    /// The text before the value that is dropped if the value is: its indentation, or the comma
    /// that separates it from the previous item.
    before: String,
    /// The spaces after the value, if it ends its line.
    rest_of_line: Option<Str>,
    /// The value as it was read, in compact form, to tell whether the script changed it.
    compact: String,
    /// Under `--items`, whether an item of the current array has been written.
    needs_comma: bool,
    /// Whether the output ends in a number or a word, which another must not touch.
    ends_in_word: bool,
}

impl Json {
    pub fn new(reads_items: bool, is_printed: bool) -> Self {
        Self { stream: Stream::new(reads_items), is_printed, layout: None }
    }

    fn written(&self, record: &Value, indent: usize) -> Result<String> {
        json::write(record, Style { indent: Some(indent), spellings: Some(&self.stream.spellings) })
    }

    /// Copies the text before the latest value that stays whether or not the value does, and
    /// notes the rest. `record` is `None` at the end of the file.
    fn keep_layout(
        &mut self,
        record: Option<&Value>,
        reader: &mut Reader,
        wait: BeforeWaiting,
    ) -> Result<()> {
        let is_item = self.stream.reads_items;
        let rest_of_line =
            if record.is_some() && !is_item { reader.finish_line(wait)? } else { None };
        let compact = record.map_or(Ok(String::new()), |record| self.written(record, 0))?;
        let Some(layout) = &mut self.layout else { return Ok(()) };
        let gap = self.stream.gap.as_str();
        let starts_array = gap.contains('[');
        let (kept, before) = gap.split_at(match is_item {
            _ if record.is_none() || starts_array => gap.len(),
            true => 0,
            false => gap.rfind(['\n', '\r']).map_or(0, |newline| newline + 1),
        });
        layout.needs_comma &= !starts_array;
        layout.ends_in_word &= kept.is_empty();
        (layout.before, layout.rest_of_line, layout.compact) =
            (before.into(), rest_of_line, compact);
        reader.write_back(kept, false)
    }

    fn write_in_place(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let (compact, original) = (self.written(record, 0)?, self.stream.text.as_str());
        let text = match self.layout.as_ref().is_some_and(|layout| layout.compact == compact) {
            true => original.to_owned(),
            false if original.contains(['\n', '\r']) => {
                reindent(&self.written(record, 1)?, original)?
            }
            false => compact,
        };
        let Some(layout) = &mut self.layout else { return Ok(()) };
        let is_first_item = self.stream.reads_items && !mem::replace(&mut layout.needs_comma, true);
        let is_word = |it: char| it.is_ascii_alphanumeric() || it == '-';
        let before = match layout.before.as_str() {
            _ if is_first_item => "",
            "" if layout.ends_in_word && text.starts_with(is_word) => " ",
            before => before,
        };
        layout.ends_in_word = text.ends_with(is_word) && layout.rest_of_line.is_none();
        runtime.print(&before.into(), false)?;
        runtime.print(&text.into(), false)?;
        layout.rest_of_line.as_ref().map_or(Ok(()), |spaces| runtime.print(spaces, true))
    }
}

impl Format for Json {
    fn gives_text(&self) -> bool {
        false
    }

    fn prepare(&mut self, uses: RecordUses) {
        self.stream.wanted_keys = (!uses.is_whole).then(|| uses.names_read.into());
    }

    fn begin_file(&mut self, reader: &mut Reader, _: BeforeWaiting) -> Result<()> {
        self.layout = (reader.is_edited() && self.is_printed).then(Layout::default);
        Ok(())
    }

    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        let record = self.stream.read(reader, wait)?;
        if reader.is_edited() {
            self.keep_layout(record.as_ref(), reader, wait)?;
        }
        Ok(record)
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        match self.layout {
            Some(_) => self.write_in_place(runtime, record),
            None => runtime.print(&self.written(record, 0)?.into(), true),
        }
    }

    fn source(&self) -> Source<'_> {
        Source::Json { spellings: &self.stream.spellings, is_item: self.stream.reads_items }
    }
}

/// Gives `json`, which has one space for each level, the indentation and newlines of `original`.
fn reindent(json: &str, original: &str) -> Result<String> {
    fn indentation(line: Option<&str>) -> &str {
        let line = line.unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }
    let newline = ["\r\n", "\n", "\r"].into_iter().find(|it| original.contains(it)).unwrap_or("\n");
    let mut lines = original.split(newline).skip(1).filter(|line| !line.trim().is_empty());
    let (second, last) = (lines.next(), lines.last());
    // The last line holds the closing bracket, so it is indented as the value itself is.
    let margin = indentation(last.filter(|line| line.trim().len() == 1));
    let unit = indentation(second).strip_prefix(margin).unwrap_or("  ");
    let mut text = String::new();
    for (index, line) in json.lines().enumerate() {
        let depth = indentation(Some(line)).len();
        check_size::<u8>(text.len() + margin.len() + unit.len() * depth)?;
        if index > 0 {
            text.extend([newline, margin, &unit.repeat(depth)]);
        }
        text += &line[depth..];
    }
    Ok(text)
}
