//! Positions in the input, for error messages.

use std::fmt;

use memchr::{memchr2_iter, memrchr2};

/// The name of standard input, on the command line and for `fileName()`.
pub const STANDARD_INPUT: &str = "-";

/// A line of a file. It displays as "line 3 of a.txt".
#[derive(Clone, Copy)]
pub struct Position<'a> {
    pub file: &'a str,
    pub line: u64,
}

impl fmt::Display for Position<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "line {} of {}", self.line, mention_file(self.file))
    }
}

/// A file's name for a message, in which `-` becomes "standard input".
pub fn mention_file(name: &str) -> &str {
    if name == STANDARD_INPUT { "standard input" } else { name }
}

/// A point in a text, as the number of whole lines before it and of characters on its own line.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub lines: u64,
    pub characters: usize,
}

impl Progress {
    pub fn after(self, text: &str) -> Self {
        let bytes = text.as_bytes();
        let Some(last) = memrchr2(b'\n', b'\r', bytes) else {
            return Self { characters: self.characters + text.chars().count(), ..self };
        };
        let ends =
            memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let characters = text[last + 1..].chars().count();
        Self { lines: self.lines + ends.count() as u64, characters }
    }
}
