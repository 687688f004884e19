//! Where `print` and `println` write.

use std::io::{self, Write};

use crate::java::text::{Str, surrogate};
use crate::language::diagnostic::plain_words;
use crate::runtime::value::{Error, Fault};

pub struct Output {
    writer: Box<dyn Write>,
    held: HeldHalf,
}

impl Output {
    pub fn new(writer: impl Write + 'static) -> Self {
        Self { writer: Box::new(writer), held: HeldHalf::default() }
    }

    #[inline]
    pub fn print(&mut self, text: &Str, ends_line: bool) -> io::Result<()> {
        if self.held.is_empty() && (text.is_ascii() || !surrogate::may_occur_in(text)) {
            self.writer.write_all(text.as_bytes())?;
        } else {
            self.print_halves(text, ends_line)?;
        }
        if ends_line { self.writer.write_all(b"\n") } else { Ok(()) }
    }

    #[cold]
    fn print_halves(&mut self, text: &str, is_last: bool) -> io::Result<()> {
        self.writer.write_all(self.held.export(text, is_last).as_bytes())
    }

    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Gives up waiting for the second half of a pair, since the run is over.
    pub fn finish(&mut self) -> io::Result<()> {
        if self.held.is_empty() { Ok(()) } else { self.print_halves("", true) }
    }
}

/// The first half of a surrogate pair, held back until the next print shows whether the second
/// follows, as it does in `'🎉'.each{ print it }`.
#[derive(Default)]
pub struct HeldHalf(Option<u16>);

impl HeldHalf {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// What can be written now of the half and then `text`. A half on its own becomes `?`.
    pub fn export(&mut self, text: &str, is_last: bool) -> String {
        let mut units: Vec<u16> = self.0.take().into_iter().chain(surrogate::units(text)).collect();
        self.0 = units.pop_if(|unit| !is_last && (0xD800..0xDC00).contains(unit));
        char::decode_utf16(units).map(|it| it.unwrap_or('?')).collect()
    }
}

#[cold]
pub fn output_error(error: io::Error) -> Error {
    let fault =
        if error.kind() == io::ErrorKind::BrokenPipe { Fault::OutputClosed } else { Fault::Io };
    Error::of(fault, format!("cannot write the output: {}", plain_words(&error)))
}
