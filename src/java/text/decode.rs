//! Bytes as people save them, turned into UTF-8.

use std::io::{self, Read};

/// The text of a whole file. Bytes that encode nothing become U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    let mut utf8 = Vec::with_capacity(bytes.len());
    let mut decoder = Decoder::new(bytes);
    // Reading from a slice cannot fail.
    while decoder.read_into(&mut utf8).unwrap_or(false) {}
    String::from_utf8(utf8).unwrap_or_else(|bad| String::from_utf8_lossy(bad.as_bytes()).into())
}

const CHUNK_SIZE: usize = 32 * 1024;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Utf8,
    Utf16 { is_big_endian: bool },
}

const MARKS: [(&[u8], Encoding); 3] = [
    (b"\xEF\xBB\xBF", Encoding::Utf8),
    (b"\xFF\xFE", Encoding::Utf16 { is_big_endian: false }),
    (b"\xFE\xFF", Encoding::Utf16 { is_big_endian: true }),
];

/// Reads UTF-8, or UTF-16 that starts with a byte-order mark, and drops the mark.
///
/// It never waits for more bytes than it must, so a line typed at a terminal arrives at once.
pub struct Decoder<R> {
    reader: R,
    /// Unknown while the bytes so far could be the start of a mark.
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
}

impl<R: Read> Decoder<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, encoding: None, undecoded: Vec::new() }
    }

    /// Reads once and appends what that gave. Gives false at the end of the bytes.
    pub fn read_into(&mut self, utf8: &mut Vec<u8>) -> io::Result<bool> {
        if self.encoding == Some(Encoding::Utf8) {
            return read_chunk(&mut self.reader, utf8);
        }
        let has_more = read_chunk(&mut self.reader, &mut self.undecoded)?;
        if self.encoding.is_none() {
            self.detect_encoding(has_more);
        }
        match self.encoding {
            Some(Encoding::Utf8) => utf8.append(&mut self.undecoded),
            Some(Encoding::Utf16 { is_big_endian }) => {
                self.transcode(is_big_endian, has_more, utf8)
            }
            None => {}
        }
        Ok(has_more)
    }

    fn detect_encoding(&mut self, has_more: bool) {
        if let Some((mark, encoding)) =
            MARKS.iter().find(|(mark, _)| self.undecoded.starts_with(mark))
        {
            self.undecoded.drain(..mark.len());
            self.encoding = Some(*encoding);
        } else if !has_more || !MARKS.iter().any(|(mark, _)| mark.starts_with(&self.undecoded)) {
            self.encoding = Some(Encoding::Utf8);
        }
    }

    fn transcode(&mut self, is_big_endian: bool, has_more: bool, utf8: &mut Vec<u8>) {
        let to_unit = if is_big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let mut units: Vec<u16> =
            self.undecoded.as_chunks().0.iter().copied().map(to_unit).collect();
        if has_more && matches!(units.last(), Some(0xD800..0xDC00)) {
            units.pop();
        }
        self.undecoded.drain(..2 * units.len());
        if !has_more && self.undecoded.pop().is_some() {
            units.push(char::REPLACEMENT_CHARACTER as u16);
        }
        utf8.extend(String::from_utf16_lossy(&units).bytes());
    }
}

fn read_chunk(reader: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<bool> {
    let start = bytes.len();
    bytes.resize(start + CHUNK_SIZE, 0);
    let count = reader.read(&mut bytes[start..]);
    bytes.truncate(start + *count.as_ref().unwrap_or(&0));
    match count {
        Err(error) if error.kind() == io::ErrorKind::Interrupted => Ok(true),
        count => Ok(count? > 0),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_picks_the_encoding_and_is_dropped() {
        assert_eq!(decode(b"\xEF\xBB\xBFa"), "a");
        assert_eq!(decode(b"\xFF\xFEa\0\xE9\0"), "aé");
        assert_eq!(decode(b"\xFE\xFF\0a"), "a");
    }

    #[test]
    fn bad_bytes_become_the_replacement_character() {
        assert_eq!(decode(b"a\xFFb"), "a\u{FFFD}b");
        assert_eq!(decode(b"\xFF\xFEa\0b"), "a\u{FFFD}");
    }

    #[test]
    fn a_pair_that_is_split_between_reads_stays_whole() {
        let mut decoder = Decoder::new(b"\xFF".chain(&b"\xFE\x3D\xD8"[..]).chain(&b"\x00\xDE"[..]));
        let mut utf8 = Vec::new();
        while decoder.read_into(&mut utf8).unwrap() {}
        assert_eq!(utf8, "😀".as_bytes());
    }
}
