//! Writing text in an encoding other than UTF-8.

use std::borrow::Cow;
use std::io::{self, Write};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// A character that the encoding lacks is an error, since any stand-in would change the text.
pub fn encode<'a>(text: &'a str, encoding: &'static Encoding) -> io::Result<Cow<'a, [u8]>> {
    // `encoding_rs` reads UTF-16, but does not write it.
    if encoding == UTF_16LE || encoding == UTF_16BE {
        let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
        return Ok(text.encode_utf16().flat_map(to_bytes).collect());
    }
    let (bytes, _, has_unknown) = encoding.encode(text);
    if !has_unknown {
        return Ok(bytes);
    }
    let is_unknown = |character: &char| encoding.encode(&character.to_string()).2;
    let code = text.chars().find(is_unknown).map_or(0, u32::from);
    Err(io::Error::other(format!("{} has no character U+{code:04X}", encoding.name())))
}

/// A stream to which each write is whole characters of UTF-8.
pub struct Encoder<W> {
    pub stream: W,
    pub encoding: &'static Encoding,
}

impl<W: Write> Write for Encoder<W> {
    fn write(&mut self, utf8: &[u8]) -> io::Result<usize> {
        self.stream.write_all(&encode(&String::from_utf8_lossy(utf8), self.encoding)?)?;
        Ok(utf8.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
