//! Decoding the bytes of a file or pipe as they arrive.

use std::io::{self, Read};

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};

use crate::runtime::encoder::is_unicode;

pub(super) const BLOCK_SIZE: usize = 32 << 10;

/// How bytes become text.
#[derive(Clone, Copy)]
pub struct Decoding {
    pub encoding: &'static Encoding,
    /// Whether invalid bytes become U+FFFD. Otherwise they are an error.
    pub is_lossy: bool,
}

impl Default for Decoding {
    fn default() -> Self {
        Self { encoding: UTF_8, is_lossy: false }
    }
}

/// A source of bytes, decoded one read at a time.
pub(super) struct Blocks {
    bytes: Box<dyn Read>,
    decoder: Decoder,
    is_lossy: bool,
    /// Whether invalid bytes follow the latest block. The text before them is still delivered.
    pub has_failed: bool,
}

impl Blocks {
    pub fn new(bytes: Box<dyn Read>, Decoding { encoding, is_lossy }: Decoding) -> Self {
        let decoder = match is_unicode(encoding) {
            true => encoding.new_decoder(),
            false => encoding.new_decoder_without_bom_handling(),
        };
        Self { bytes, decoder, is_lossy, has_failed: false }
    }

    /// The encoding in use, which a byte order mark may have changed.
    pub fn encoding(&self) -> &'static Encoding {
        self.decoder.encoding()
    }

    /// Reads once into `buffer`. Returns the bytes, which are empty at the end, and their text.
    pub fn read<'a>(&mut self, buffer: &'a mut [u8]) -> io::Result<(&'a [u8], String)> {
        let count = self.bytes.read(buffer)?;
        let (bytes, decoder, is_last) = (&buffer[..count], &mut self.decoder, count == 0);
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(count).unwrap_or(0));
        if self.is_lossy {
            let _ = decoder.decode_to_string(bytes, &mut text, is_last);
        } else {
            let (result, _) =
                decoder.decode_to_string_without_replacement(bytes, &mut text, is_last);
            self.has_failed = result != DecoderResult::InputEmpty;
        }
        Ok((bytes, text))
    }
}
