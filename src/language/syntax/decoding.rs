//! Turns the bytes of a script's file into text.

use std::io;

use super::highlight::{TokenClass, classify};

/// Decodes UTF-8, or UTF-16 with a byte order mark.
///
/// Invalid bytes are harmless in a comment. Anywhere else they are an error, because a string or
/// a regex with U+FFFD in their place would silently give a wrong result.
pub fn decode_script(bytes: &[u8]) -> io::Result<String> {
    let (text, encoding, has_invalid_bytes) = encoding_rs::UTF_8.decode(bytes);
    let tokens = if has_invalid_bytes { classify(&text) } else { Vec::new() };
    for (span, _) in tokens.into_iter().filter(|(_, class)| *class != TokenClass::Comment) {
        if let Some(offset) = text[span.range()].find(char::REPLACEMENT_CHARACTER) {
            let line = text[..span.start() + offset].matches('\n').count() + 1;
            let message =
                format!("line {line} is not valid {}: save the script as UTF-8", encoding.name());
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
    }
    Ok(text.into_owned())
}
