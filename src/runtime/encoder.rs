//! Writing text in the encoding that `--encoding` names.

use std::io;

use encoding_rs::{EncoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// An encoding, and whether new text in it starts with a byte order mark.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Charset {
    pub encoding: &'static Encoding,
    pub has_mark: bool,
}

impl Charset {
    pub const UTF_8: Self = Self::unmarked(UTF_8);

    pub const fn unmarked(encoding: &'static Encoding) -> Self {
        Self { encoding, has_mark: false }
    }

    /// Parses a label of the WHATWG Encoding Standard.
    pub fn for_label(label: &str) -> Result<Self, &'static str> {
        let label = label.trim().to_ascii_lowercase();
        // The standard maps these to Windows-1252, which would print bytes that are not ASCII.
        if ["ascii", "us-ascii", "ansi_x3.4-1968"].contains(&&*label) {
            return Err("ASCII needs no --encoding, as it is valid UTF-8; for bytes above 127, \
                        name latin1");
        }
        let encoding = Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or("expected a label such as latin1, windows-1251, shift_jis or utf-16")?;
        // Unless the label states the byte order, a reader needs the mark to tell.
        let has_mark = is_utf16(encoding) && !["utf-16le", "utf-16be"].contains(&&*label);
        Ok(Self { encoding, has_mark })
    }

    /// The charset in which to add to a file that starts with `head`. A byte order mark in the
    /// file overrides a Unicode encoding, as it does when the file is read.
    pub fn continuing(self, head: &[u8]) -> Self {
        match Encoding::for_bom(head) {
            Some((marked, _)) if is_unicode(self.encoding) => Self::unmarked(marked),
            _ => Self { has_mark: self.has_mark && head.is_empty(), ..self },
        }
    }

    /// Encodes the whole text of a file.
    pub fn encode(self, text: &str) -> io::Result<Vec<u8>> {
        let (mut encoder, mut bytes) = (Encoder::new(self), Vec::new());
        encoder.encode(text, &mut bytes)?;
        encoder.finish(&mut bytes);
        Ok(bytes)
    }
}

/// Whether the encoding is UTF-8 or UTF-16, between which a byte order mark chooses. In any other
/// encoding the bytes of a mark are ordinary letters.
pub fn is_unicode(encoding: &'static Encoding) -> bool {
    encoding.output_encoding() == UTF_8
}

fn is_utf16(encoding: &'static Encoding) -> bool {
    encoding == UTF_16LE || encoding == UTF_16BE
}

/// Encodes one stream piece by piece. It must last as long as the stream, because ISO-2022-JP
/// carries its current character set from one piece to the next.
pub struct Encoder {
    /// `has_mark` is cleared once the mark has been written.
    charset: Charset,
    state: encoding_rs::Encoder,
}

impl Encoder {
    pub fn new(charset: Charset) -> Self {
        Self { charset, state: charset.encoding.new_encoder() }
    }

    /// Appends to `out`. A character that the encoding lacks is an error, since any substitute
    /// would change the text.
    pub fn encode(&mut self, text: &str, out: &mut Vec<u8>) -> io::Result<()> {
        let encoding = self.charset.encoding;
        if encoding == UTF_8 {
            out.extend_from_slice(text.as_bytes());
        } else if is_utf16(encoding) {
            // `encoding_rs` reads UTF-16, but does not write it.
            let to_bytes = if encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            let mark = std::mem::take(&mut self.charset.has_mark).then_some(0xFEFF);
            out.extend(mark.into_iter().chain(text.encode_utf16()).flat_map(to_bytes));
        } else {
            let start = out.len();
            if let EncoderResult::Unmappable(character) = self.advance(text, out, false) {
                out.truncate(start);
                let (name, code) = (encoding.name(), u32::from(character));
                return Err(io::Error::other(format!("{name} has no character U+{code:04X}")));
            }
        }
        Ok(())
    }

    /// Appends the bytes that return the stream to its initial state. Only ISO-2022-JP has any.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        if self.state.has_pending_state() {
            let _ = self.advance("", out, true);
            *self = Self::new(self.charset);
        }
    }

    fn advance(&mut self, text: &str, out: &mut Vec<u8>, is_last: bool) -> EncoderResult {
        let (start, state) = (out.len(), &mut self.state);
        let room = state.max_buffer_length_from_utf8_without_replacement(text.len());
        out.resize(start + room.unwrap_or_default(), 0);
        let (result, _, written) =
            state.encode_from_utf8_without_replacement(text, &mut out[start..], is_last);
        out.truncate(start + written);
        result
    }
}
