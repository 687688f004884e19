//! The bytes of a file or pipe, made into text as they arrive.

use std::io::{self, Read};
use std::rc::Rc;

use encoding_rs::{Decoder, Encoding, UTF_8};

use super::position::Position;
use crate::runtime::value::Result;

const BLOCK_SIZE: usize = 32 << 10;

/// How bytes become text.
#[derive(Clone)]
pub struct Decoding {
    pub encoding: &'static Encoding,
    /// Hears where bytes that the encoding does not allow became U+FFFD, and may refuse them.
    pub on_invalid: Option<Rc<OnInvalid>>,
}

pub type OnInvalid = dyn Fn(Position) -> Result<()>;

impl Default for Decoding {
    fn default() -> Self {
        Self { encoding: UTF_8, on_invalid: None }
    }
}

/// Whether it is UTF-8 or UTF-16, between which a byte-order mark chooses. In any other encoding
/// the bytes of a mark are ordinary letters.
pub fn is_unicode(encoding: &'static Encoding) -> bool {
    encoding.output_encoding() == UTF_8
}

pub(super) struct Blocks {
    bytes: Box<dyn Read>,
    decoder: Decoder,
}

/// What one read gave.
pub(super) struct Block {
    pub text: String,
    pub has_invalid: bool,
    pub is_last: bool,
}

impl Blocks {
    pub fn new(bytes: Box<dyn Read>, encoding: &'static Encoding) -> Self {
        let decoder = match is_unicode(encoding) {
            true => encoding.new_decoder(),
            false => encoding.new_decoder_without_bom_handling(),
        };
        Self { bytes, decoder }
    }

    pub fn read(&mut self) -> io::Result<Block> {
        let mut bytes = [0; BLOCK_SIZE];
        let count = self.bytes.read(&mut bytes)?;
        let room = self.decoder.max_utf8_buffer_length(count).unwrap_or_default();
        let (mut text, is_last) = (String::with_capacity(room), count == 0);
        let (_, _, has_invalid) =
            self.decoder.decode_to_string(&bytes[..count], &mut text, is_last);
        Ok(Block { text, has_invalid, is_last })
    }
}
