//! The original bytes of lines that would change if they were decoded and encoded again.
//!
//! Shift_JIS, Big5 and the other multi-byte legacy encodings spell some characters in two ways, and
//! can decode some that they cannot encode. An edit in place must not alter the lines that the
//! script left alone, so such a line is written from the bytes that are remembered here.

use std::collections::VecDeque;

use encoding_rs::{Decoder, Encoding, ISO_2022_JP};
use foldhash::HashMap;

use crate::runtime::encoder::is_unicode;

pub(super) struct OriginalBytes {
    /// The bytes that have arrived, from the reader's position on.
    unread: VecDeque<u8>,
    /// Follows the reader one byte at a time, to find how many bytes each line took.
    decoder: Decoder,
    /// Holds only the lines that do not survive the round trip, which are few.
    by_line: HashMap<String, Vec<u8>>,
}

impl OriginalBytes {
    /// `None` for an encoding in which all text survives the round trip.
    pub fn for_encoding(encoding: &'static Encoding) -> Option<Self> {
        (!is_unicode(encoding) && !encoding.is_single_byte()).then(|| Self {
            unread: VecDeque::new(),
            decoder: encoding.new_decoder_without_bom_handling(),
            by_line: HashMap::default(),
        })
    }

    pub fn add_unread(&mut self, bytes: &[u8]) {
        self.unread.extend(bytes);
    }

    /// Moves past text that the reader has consumed.
    pub fn consume(&mut self, text: &str) {
        for (line, terminator) in lines(text) {
            let bytes = self.take(line.len());
            self.take(terminator.len());
            if self.decoder.encoding().encode(line).0 == bytes {
                self.by_line.remove(line);
            } else {
                self.by_line.insert(line.to_owned(), bytes);
            }
        }
    }

    pub fn of(&self, line: &str) -> Option<&[u8]> {
        self.by_line.get(line).map(Vec::as_slice)
    }

    /// Removes the bytes that decode to the next `length` bytes of UTF-8.
    fn take(&mut self, length: usize) -> Vec<u8> {
        let (mut bytes, mut decoded) = (Vec::new(), 0);
        while decoded < length
            && let Some(byte) = self.unread.pop_front()
        {
            bytes.push(byte);
            decoded += self.decoder.decode_to_utf8(&[byte], &mut [0; 16], false).2;
        }
        // In ISO-2022-JP, the escape sequence that returns to ASCII belongs to the text before it.
        let is_stateful = self.decoder.encoding() == ISO_2022_JP;
        if is_stateful && !bytes.is_empty() && self.unread.iter().take(2).eq(b"\x1B(") {
            let escape: Vec<u8> = self.unread.drain(..self.unread.len().min(3)).collect();
            let _ = self.decoder.decode_to_utf8(&escape, &mut [0; 16], false);
            bytes.extend(escape);
        }
        bytes
    }
}

/// Splits text at each character that can end a record, into pairs of a line and its terminator.
pub(super) fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    const TERMINATORS: [char; 3] = ['\n', '\r', '\0'];
    let split = text.split_inclusive(TERMINATORS);
    split.map(|line| line.split_at(line.trim_end_matches(TERMINATORS).len()))
}
