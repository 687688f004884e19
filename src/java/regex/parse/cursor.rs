//! A cursor over the characters of a pattern, which hides `\Q...\E` quoting and `(?x)` comments
//! from the parser.

use std::borrow::Cow;

use crate::java::regex::classes::LineEnds;

/// Rewrites the text between `\Q` and `\E` as `\xNN` escapes, so that the parser needs no quoting
/// mode.
pub fn expand_quotes(pattern: &str) -> Cow<'_, str> {
    if !pattern.contains(r"\Q") {
        return pattern.into();
    }
    let mut expanded = String::new();
    let mut rest = pattern;
    while let Some((before, escaped)) = rest.split_once('\\') {
        expanded.push_str(before);
        let mut characters = escaped.chars();
        let letter = characters.next();
        rest = characters.as_str();
        if letter == Some('Q') {
            let quoted;
            (quoted, rest) = rest.split_once(r"\E").unwrap_or((rest, ""));
            quoted.chars().for_each(|character| push_escaped(&mut expanded, character));
        } else {
            expanded.push('\\');
            expanded.extend(letter);
        }
    }
    (expanded + rest).into()
}

fn push_escaped(pattern: &mut String, character: char) {
    if character.is_ascii() {
        pattern.push_str(&format!(r"\x{:02X}", u32::from(character)));
    } else {
        pattern.push(character);
    }
}

#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    rest: &'a str,
    /// Whether whitespace and `#` comments are skipped, as the `(?x)` flag requires.
    pub skips_comments: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(pattern: &'a str) -> Self {
        Self { rest: pattern, skips_comments: false }
    }

    pub fn peek(&mut self) -> Option<char> {
        while self.skips_comments {
            self.rest = self.rest.trim_start_matches([' ', '\t', '\n', '\x0B', '\x0C', '\r']);
            let Some(comment) = self.rest.strip_prefix('#') else { break };
            self.rest = comment.trim_start_matches(|next| !LineEnds::All.contain(next));
        }
        self.rest.chars().next()
    }

    pub fn take(&mut self) -> Option<char> {
        self.peek()?;
        self.take_verbatim()
    }

    /// Consumes the next character without skipping whitespace or comments first.
    pub fn take_verbatim(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let next = characters.next();
        self.rest = characters.as_str();
        next
    }

    /// Whether the remaining pattern starts with `text`. Does not skip whitespace or comments.
    pub fn is_at(&self, text: &str) -> bool {
        self.rest.starts_with(text)
    }

    /// Consumes the next character if it is `expected`, and returns whether it did.
    pub fn eat(&mut self, expected: char) -> bool {
        self.take_if(|next| next == expected).is_some()
    }

    pub fn take_if(&mut self, test: impl Fn(char) -> bool) -> Option<char> {
        self.peek().filter(|&next| test(next))?;
        self.take_verbatim()
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> String {
        std::iter::from_fn(|| self.take_if(&test)).collect()
    }

    pub fn digit(&mut self, radix: u32) -> Option<u32> {
        self.take_if(|next| next.is_digit(radix))?.to_digit(radix)
    }

    /// Consumes one or more digits as a number, which saturates at `u32::MAX`.
    pub fn number(&mut self, radix: u32) -> Option<u32> {
        let digits = std::iter::from_fn(|| self.digit(radix));
        digits.reduce(|number, digit| number.saturating_mul(radix).saturating_add(digit))
    }

    /// Runs `read` speculatively: the cursor advances only if it returns `Some`.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }
}
