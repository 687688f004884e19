//! The `Content-Length` framing of JSON messages, which the language server and the debug adapter
//! share.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

/// Writes one message to standard output.
pub fn write_body(message: &Value) -> io::Result<()> {
    let (body, mut output) = (message.to_string(), io::stdout().lock());
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush())
}

/// Reads the body of one message. Unlike `lsp_server`'s reader, this recovers from a broken header,
/// and does not allocate whatever length a header claims. Without a length the body is empty.
pub fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = 0;
    loop {
        let line = input.split(b'\n').next()?.ok()?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        match line.rsplit_once("content-length:") {
            Some((_, digits)) => length = digits.trim().parse().unwrap_or(0),
            None if line.trim().is_empty() => break,
            None => {}
        }
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    Some(body)
}
