//! JSON values as records: read from one line or many, and written one to a line.

use super::format::Format;
use crate::java::text::Str;
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::json::{self, Stream, Style};
use crate::runtime::value::{Result, Runtime, Value};

#[derive(Default)]
pub struct Json(Stream);

impl Format for Json {
    fn gives_text(&self) -> bool {
        false
    }

    fn expect_names(&mut self, names: Vec<Str>, is_whole: bool) {
        self.0.wanted_keys = (!is_whole).then(|| names.into());
    }

    fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        let record = self.0.read(reader, wait)?;
        // A pipe is not waited on for a line end that nothing needs.
        if reader.is_edited() {
            reader.finish_line(wait)?;
        }
        Ok(record)
    }

    fn write(&mut self, runtime: &mut dyn Runtime, record: &Value) -> Result<()> {
        let style = Style { indent: Some(0), spellings: Some(&self.0.spellings) };
        runtime.print(&json::write(record, style)?.into(), true)
    }
}
