//! The destination of `print` and `println`: a writer, plus the conversion of Java's UTF-16 strings
//! to its encoding.

use std::io::{self, Write};

use crate::java::text::{Str, surrogate};
use crate::language::diagnostic::io_error_text;
use crate::runtime::encoder::{Charset, Encoder};
use crate::runtime::value::{Error, Fault};

pub struct Output {
    writer: Box<dyn Write>,
    held: PendingSurrogate,
    /// `None` for UTF-8, which needs no conversion.
    encoder: Option<Encoder>,
}

impl Output {
    pub fn new(writer: impl Write + 'static) -> Self {
        Self { writer: Box::new(writer), held: PendingSurrogate::default(), encoder: None }
    }

    pub fn set_charset(&mut self, charset: Charset) {
        self.encoder = (charset != Charset::UTF_8).then(|| Encoder::new(charset));
    }

    #[inline]
    pub fn print(&mut self, text: &Str, ends_line: bool) -> io::Result<()> {
        let is_plain = self.held.is_empty() && self.encoder.is_none();
        if !is_plain || !text.is_ascii() && surrogate::may_occur_in(text) {
            let text = self.held.export(text, ends_line);
            return self.write(&if ends_line { text + "\n" } else { text });
        }
        self.writer.write_all(text.as_bytes())?;
        if ends_line { self.writer.write_all(b"\n") } else { Ok(()) }
    }

    /// Writes text that has no escaped surrogates in it.
    #[cold]
    pub fn write(&mut self, text: &str) -> io::Result<()> {
        let Some(encoder) = &mut self.encoder else {
            return self.writer.write_all(text.as_bytes());
        };
        let mut bytes = Vec::new();
        encoder.encode(text, &mut bytes)?;
        self.writer.write_all(&bytes)
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Writes what is held back at the end of a run: half of a surrogate pair, and the escape
    /// sequence that ends ISO-2022-JP text.
    pub fn finish(&mut self) -> io::Result<()> {
        if !self.held.is_empty() {
            let half = self.held.export("", true);
            self.write(&half)?;
        }
        let mut ending = Vec::new();
        self.encoder.iter_mut().for_each(|encoder| encoder.finish(&mut ending));
        self.writer.write_all(&ending)
    }
}

/// A high surrogate at the end of printed text. It is held back until the next print shows whether
/// the low surrogate follows, as it does in `'🎉'.each{ print it }`.
#[derive(Default)]
pub struct PendingSurrogate(Option<u16>);

impl PendingSurrogate {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Returns the held surrogate followed by `text`, as valid Unicode in which an unpaired
    /// surrogate is `?`. A high surrogate at the end is held back, unless `is_last`.
    pub fn export(&mut self, text: &str, is_last: bool) -> String {
        if self.is_empty() && !surrogate::may_occur_in(text) {
            return text.to_owned();
        }
        let mut units: Vec<u16> = self.0.take().into_iter().chain(surrogate::units(text)).collect();
        self.0 = units.pop_if(|unit| !is_last && (0xD800..0xDC00).contains(unit));
        char::decode_utf16(units).map(|it| it.unwrap_or('?')).collect()
    }
}

#[cold]
pub fn output_error(error: io::Error) -> Error {
    let fault =
        if error.kind() == io::ErrorKind::BrokenPipe { Fault::OutputClosed } else { Fault::Io };
    Error::of(fault, format!("cannot write the output: {}", io_error_text(&error)))
}
