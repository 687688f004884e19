//! The formats whose records are strings: lines, paragraphs, and NUL-terminated text.

use super::format::Format;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::display::to_text;
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Result, Runtime, Value};

/// Plain lines, for `--to` to wrap. Without `--to`, the loop reads lines by itself, which is faster.
pub struct Lines;

impl Format for Lines {
    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        Ok(reader.read_line(wait)?.map(Value::from))
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let text = to_text(runtime, record)?;
        runtime.print(&text, true)
    }
}

/// `--paragraphs`: a record is the lines up to a blank line, joined by LF.
#[derive(Default)]
pub struct Paragraphs {
    /// The newline to write between the lines of the latest paragraph.
    line_end: &'static str,
    /// The text to write after the latest paragraph: normally a newline and a blank line.
    ending: String,
}

impl Format for Paragraphs {
    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        let mut paragraph = loop {
            match reader.read_line(wait)? {
                Some(line) if line.trim().is_empty() => reader.write_back(&line, true)?,
                Some(line) => break line.to_string(),
                None => return Ok(None),
            }
        };
        let (line_end, mut ending) = (reader.usual_line_end(), reader.line_end().to_owned());
        while let Some(line) = reader.continue_record(wait)? {
            if line.trim().is_empty() {
                ending.extend([&line, reader.line_end()]);
                break;
            }
            check_size::<u8>(paragraph.len() + line.len())?;
            paragraph.extend(["\n", &line]);
            reader.line_end().clone_into(&mut ending);
        }
        *self = match reader.is_edited() {
            true => Self { line_end, ending },
            false => Self { line_end: "\n", ending: "\n\n".into() },
        };
        Ok(Some(paragraph.into()))
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let text = to_text(runtime, record)?.replace('\n', self.line_end) + &self.ending;
        runtime.print(&text.into(), false)
    }
}

/// `-0`: a record is the text up to a NUL, as `find -print0` writes it.
#[derive(Default)]
pub struct NulTerminated {
    /// The text to write after the latest record: a NUL, unless an edited file ended without one.
    ending: &'static str,
}

impl Format for NulTerminated {
    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        let Some((text, has_nul)) = reader.read_to_nul(wait)? else { return Ok(None) };
        self.ending = if has_nul || !reader.is_edited() { "\0" } else { "" };
        Ok(Some(text.into()))
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let text = to_text(runtime, record)?.concat(self.ending);
        runtime.print(&text, false)
    }
}
