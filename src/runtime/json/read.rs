//! Parsing JSON: one value from a string, or one after another from a file as it arrives.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::fast::FixedState;

use super::spellings::Spellings;
use crate::java::number::Decimal;
use crate::java::text::{Str, surrogate};
use crate::runtime::input::{BeforeWaiting, Reader};
use crate::runtime::value::display::abbreviate;
use crate::runtime::value::limits::{Depth, check_size};
use crate::runtime::value::{Error, Map, Result, Value};

/// Parses a whole string, for `fromJson()`. Blank text gives null.
pub fn read(text: &Str) -> Result<Value> {
    let (reader, wait) = (&mut Reader::of_text(text.clone()), &mut || Ok(()));
    let mut parser = Parser { reader, wait, offset: 0, stream: None };
    if parser.peek()?.is_none() {
        return Ok(Value::NULL);
    }
    let value = parser.value(Depth::default())?;
    match parser.peek()? {
        None => Ok(value),
        Some(_) => Err(parser.expected("the end of the text")),
    }
}

const RECENT_KEYS: usize = 256;
const FORM_FEED: u8 = 0x0C;

/// Reads values one after another, as `--json` does.
///
/// Unlike `fromJson()`, it accepts only RFC 8259, makes every whole number a long, and lets the
/// last of a repeated key stand.
pub struct Stream {
    /// Whether the values are the items of top-level arrays, as under `--items`.
    pub reads_items: bool,
    is_in_array: bool,
    /// A direct-mapped cache of keys. Records mostly repeat their keys, so each is allocated once.
    recent_keys: [Option<Str>; RECENT_KEYS],
    /// The source text of the numbers in the record that was read last, so that unchanged ones can
    /// be written back as they were.
    pub spellings: Spellings,
    /// If the script reads only these keys of a record, the others are checked but not built.
    pub wanted_keys: Option<Rc<[Str]>>,
    /// Under `--in-place`, the source text of the record that was read last.
    pub text: String,
    /// Under `--in-place`, the separators before the record that was read last, or before the end
    /// of the file.
    pub gap: String,
}

impl Stream {
    pub fn new(reads_items: bool) -> Self {
        Self {
            reads_items,
            is_in_array: false,
            recent_keys: [const { None }; RECENT_KEYS],
            spellings: Spellings::default(),
            wanted_keys: None,
            text: String::new(),
            gap: String::new(),
        }
    }

    pub fn read(&mut self, reader: &mut Reader, wait: BeforeWaiting) -> Result<Option<Value>> {
        self.spellings.clear();
        let (wanted, reads_items) = (self.wanted_keys.clone(), self.reads_items);
        let mut is_in_array = self.is_in_array;
        let mut parser = Parser { reader, wait, offset: 0, stream: Some(self) };
        let has_value = match reads_items {
            true => parser.move_to_item(&mut is_in_array)?,
            false => parser.peek()?.is_some(),
        };
        let (gap, mut value) = (parser.take_parsed(), None);
        if has_value {
            parser.reader.start_record();
            value = Some(match parser.peek()? {
                Some(b'{') => parser.map(Depth::default().deeper()?, wanted.as_deref())?,
                _ => parser.value(Depth::default())?,
            });
        }
        (self.text, self.gap, self.is_in_array) = (parser.take_parsed(), gap, is_in_array);
        Ok(value)
    }
}

struct Parser<'a> {
    reader: &'a mut Reader,
    wait: BeforeWaiting<'a>,
    /// How much of the reader's unread text has been parsed.
    offset: usize,
    stream: Option<&'a mut Stream>,
}

impl Parser<'_> {
    #[inline]
    fn rest(&self) -> &[u8] {
        &self.reader.unread()[self.offset..]
    }

    #[inline]
    fn rest_text(&self) -> &str {
        &self.reader.unread_text()[self.offset..]
    }

    /// Consumes the parsed text, so that the reader can drop it from its buffer.
    fn release(&mut self) {
        self.reader.skip(std::mem::take(&mut self.offset));
    }

    /// Releases what has been parsed, and returns it if the file is being edited in place.
    fn take_parsed(&mut self) -> String {
        let kept = if self.reader.is_edited() { self.offset } else { 0 };
        let text = self.reader.unread_text()[..kept].to_owned();
        self.release();
        text
    }

    /// Moves past brackets and commas to the next item of a top-level array. Returns false at the
    /// end of the text.
    fn move_to_item(&mut self, is_in_array: &mut bool) -> Result<bool> {
        loop {
            let bracket = match (self.peek()?, *is_in_array) {
                (None, false) => return Ok(false),
                (Some(byte @ b'['), false) | (Some(byte @ (b',' | b']')), true) => byte,
                (_, true) => return Err(self.expected("`,` or `]`")),
                (_, false) => {
                    let hint = "--items reads the items of an array; leave it out for other values";
                    return Err(self.expected("`[`").with_hints([hint.into()]));
                }
            };
            (self.offset, *is_in_array) = (self.offset + 1, bracket != b']');
            if *is_in_array && (self.peek()? != Some(b']') || bracket == b',') {
                return Ok(true);
            }
        }
    }

    /// Reads more input. Returns false at the end of the text.
    #[cold]
    fn read_more(&mut self) -> Result<bool> {
        if self.stream.is_none() {
            return Ok(false);
        }
        if !self.reader.is_edited() {
            self.release();
        }
        self.reader.fill(self.wait)
    }

    /// The next byte after any white space.
    #[inline]
    fn peek(&mut self) -> Result<Option<u8>> {
        loop {
            match self.reader.unread().get(self.offset).copied() {
                Some(b' ' | b'\n' | b'\r' | b'\t') => self.offset += 1,
                Some(FORM_FEED) if self.stream.is_none() => self.offset += 1,
                None if self.read_more()? => {}
                next => return Ok(next),
            }
        }
    }

    fn value(&mut self, depth: Depth) -> Result<Value> {
        match self.peek()? {
            Some(b'"') => {
                let quoted = self.measure_string()?;
                Ok(self.string(quoted)?.into())
            }
            Some(b'-' | b'0'..=b'9') => self.number(),
            Some(b'[') => self.list(depth.deeper()?),
            Some(b'{') => self.map(depth.deeper()?, None),
            Some(b't') => self.word(b"true", true.into()),
            Some(b'f') => self.word(b"false", false.into()),
            Some(b'n') => self.word(b"null", Value::NULL),
            _ => Err(self.expected("a value")),
        }
    }

    fn word(&mut self, word: &[u8], meaning: Value) -> Result<Value> {
        while !self.rest().starts_with(word) {
            if !word.starts_with(self.rest()) || !self.read_more()? {
                return Err(self.expected("a value"));
            }
        }
        // Two values of a stream need no space between them, but `nulltrue` is one bad word.
        if self.stream.is_some()
            && self.rest().get(word.len()).is_some_and(u8::is_ascii_alphanumeric)
        {
            return Err(self.expected("a value"));
        }
        self.offset += word.len();
        Ok(meaning)
    }

    /// Calls `read_part` for each comma-separated part between the opening bracket, which must be
    /// the next byte, and `close`.
    #[inline]
    fn each_part(
        &mut self,
        close: u8,
        mut read_part: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.offset += 1;
        if self.peek()? != Some(close) {
            loop {
                read_part(self)?;
                match self.peek()? {
                    Some(b',') => self.offset += 1,
                    Some(next) if next == close => break,
                    _ => return Err(self.expected(&format!("`,` or `{}`", char::from(close)))),
                }
            }
        }
        self.offset += 1;
        Ok(())
    }

    fn list(&mut self, depth: Depth) -> Result<Value> {
        let mut items = Vec::new();
        self.each_part(b']', |this| {
            check_size::<Value>(items.len() + 1)?;
            this.value(depth).map(|item| items.push(item))
        })?;
        Ok(items.into())
    }

    /// Parses an object. If `wanted` is given, the other keys are validated but left out.
    fn map(&mut self, depth: Depth, wanted: Option<&[Str]>) -> Result<Value> {
        let map = Map::default();
        self.each_part(b'}', |this| {
            let key = this.key(&map)?;
            this.colon()?;
            match wanted.zip(key.as_string()) {
                Some((wanted, name)) if !wanted.contains(name) => this.pass_over(depth),
                _ => map.insert_while_new(key, this.value(depth)?),
            }
        })?;
        Ok(map.into())
    }

    /// Validates the next value without building any string, list or map.
    fn pass_over(&mut self, depth: Depth) -> Result<()> {
        match self.peek()? {
            Some(b'"') => self.pass_over_string(),
            Some(b'[') => {
                depth.deeper().and_then(|depth| self.each_part(b']', |it| it.pass_over(depth)))
            }
            Some(b'{') => self.each_part(b'}', |this| {
                this.start_of_key()?;
                this.pass_over_string()?;
                this.colon()?;
                this.pass_over(depth.deeper()?)
            }),
            _ => self.value(depth).map(drop),
        }
    }

    fn pass_over_string(&mut self) -> Result<()> {
        let quoted = self.measure_string()?;
        if quoted.has_escapes {
            return self.string(quoted).map(drop);
        }
        self.offset += quoted.length;
        Ok(())
    }

    #[inline]
    fn colon(&mut self) -> Result<()> {
        if self.peek()? != Some(b':') {
            return Err(self.expected("`:`"));
        }
        self.offset += 1;
        Ok(())
    }

    #[inline]
    fn start_of_key(&mut self) -> Result<()> {
        match self.peek()? {
            Some(b'"') => Ok(()),
            _ => Err(self.expected("a key in double quotes")),
        }
    }

    fn key(&mut self, map: &Map) -> Result<Value> {
        self.start_of_key()?;
        let quoted = self.measure_string()?;
        let (start, end) = (self.offset, self.offset + quoted.length);
        if let (Some(stream), false) = (&mut self.stream, quoted.has_escapes) {
            let text = &self.reader.unread()[start + 1..end - 1];
            let hash = FixedState::default().hash_one(text) as usize % RECENT_KEYS;
            self.offset = end;
            return Ok(match &mut stream.recent_keys[hash] {
                Some(key) if key.as_bytes() == text => key.clone().into(),
                other => other.insert(self.reader.slice(start + 1..end - 1)).clone().into(),
            });
        }
        let key = self.string(quoted)?.into();
        if self.stream.is_none() && map.get(&key)?.is_some() {
            let key = abbreviate(&self.reader.unread_text()[start..end]);
            return Err(self.invalid(start, &format!("the key {key} is there twice")));
        }
        Ok(key)
    }

    fn number(&mut self) -> Result<Value> {
        let is_part = |byte: &&u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        let mut length = 0;
        loop {
            length += self.rest()[length..].iter().take_while(is_part).count();
            if length < self.rest().len() || !self.read_more()? {
                break;
            }
        }
        let digits = &self.reader.unread_text()[self.offset..][..length];
        if self.stream.is_some() && !has_standard_digits(digits.as_bytes()) {
            return Err(self.expected("a number"));
        }
        let number = match (digits.parse::<i64>(), &self.stream) {
            (Ok(whole), None) => i32::try_from(whole).map_or_else(|_| whole.into(), Value::from),
            (Ok(whole), Some(_)) if digits != "-0" => Value::data_long(whole),
            _ => Decimal::parse(digits).ok_or_else(|| self.expected("a number"))?.into(),
        };
        if let Some(stream) = &mut self.stream {
            stream.spellings.note(&number, digits);
        }
        self.offset += length;
        Ok(number)
    }

    /// Finds the end of the string that starts at the current offset, reading more input as needed.
    #[inline]
    fn measure_string(&mut self) -> Result<Quoted> {
        let (mut length, mut has_escapes) = (1, false);
        loop {
            let rest = self.rest();
            let Some(stop) = rest.get(length..).and_then(find_stop) else {
                length = length.max(rest.len());
                if self.read_more()? { continue } else { break }
            };
            length += stop + 1;
            match rest[length - 1] {
                b'"' => return Ok(Quoted { length, has_escapes }),
                b'\\' => (length, has_escapes) = (length + 1, true),
                _ if self.stream.is_none() => {}
                b'\n' | b'\r' => break,
                control => {
                    let reason = format!("U+{control:04X} must be escaped inside a string");
                    return Err(self.invalid(self.offset + length - 1, &reason));
                }
            }
        }
        Err(self.invalid(self.offset, "this string has no closing quote"))
    }

    #[inline]
    fn string(&mut self, quoted: Quoted) -> Result<Str> {
        let inside = self.offset + 1..self.offset + quoted.length - 1;
        let text = match quoted.has_escapes {
            true => self.unescape(inside.end)?.as_str().into(),
            false => self.reader.slice(inside.clone()),
        };
        self.offset = inside.end + 1;
        Ok(text)
    }

    /// Decodes the escapes of the string that starts at the current offset and closes at `end`.
    fn unescape(&mut self, end: usize) -> Result<String> {
        let mut text = String::new();
        self.offset += 1;
        loop {
            let rest = &self.reader.unread_text()[self.offset..end];
            let Some((plain, _)) = rest.split_once('\\') else { return Ok(text + rest) };
            text.push_str(plain);
            self.offset += plain.len() + 1;
            self.escape(&mut text)?;
        }
    }

    fn escape(&mut self, text: &mut String) -> Result<()> {
        let character = match self.rest().first() {
            Some(b'u') => return self.unicode_escape(text),
            Some(&byte @ (b'"' | b'\\' | b'/')) => byte.into(),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            _ if self.stream.is_some() => {
                self.offset -= 1;
                let hint = r"a backslash in a JSON string is written `\\`";
                return Err(self.expected("a valid escape").with_hints([hint.into()]));
            }
            _ => {
                text.push('\\');
                return Ok(());
            }
        };
        text.push(character);
        self.offset += 1;
        Ok(())
    }

    fn unicode_escape(&mut self, text: &mut String) -> Result<()> {
        self.offset += 1;
        let digits = self.rest_text().get(..4).filter(|digits| !digits.starts_with('+'));
        let unit = digits.and_then(|digits| u16::from_str_radix(digits, 16).ok());
        let unit = unit.ok_or_else(|| self.expected("four hex digits"))?;
        text.push_str(&surrogate::from_units([unit]));
        self.offset += 4;
        Ok(())
    }

    #[cold]
    fn expected(&self, what: &str) -> Error {
        let next = self.rest_text().chars().take_while(|it| !"\r\n".contains(*it)).take(12);
        let found = match self.rest() {
            [] => "the text ends".to_owned(),
            _ => format!("found `{}`", next.collect::<String>()),
        };
        self.invalid(self.offset, &format!("expected {what}, but {found}"))
    }

    #[cold]
    fn invalid(&self, offset: usize, reason: &str) -> Error {
        let before = self.reader.progress_at(offset);
        let (line, column) = (before.lines + 1, before.characters + 1);
        Error::new(format!("invalid JSON at line {line}, column {column}: {reason}"))
    }
}

/// Whether a number has no leading zero, and has digits on both sides of any decimal point.
#[inline]
fn has_standard_digits(number: &[u8]) -> bool {
    let unsigned = number.strip_prefix(b"-").unwrap_or(number);
    let (whole, rest) =
        unsigned.split_at(unsigned.iter().take_while(|it| it.is_ascii_digit()).count());
    matches!(whole, [_] | [b'1'..=b'9', ..])
        && matches!(rest, [] | [b'.', b'0'..=b'9', ..] | [b'e' | b'E', ..])
}

/// Finds the next quote, backslash or control character. It tests eight bytes at once, which on
/// short strings is faster than setting up a vector search.
#[inline]
fn find_stop(bytes: &[u8]) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // Sets the top bit of the first byte that is below `limit`, and of none before it.
    let below =
        |word: u64, limit: u8| word.wrapping_sub(ONES * u64::from(limit)) & !word & (ONES << 7);
    let equal = |word: u64, byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
    let (words, tail) = bytes.as_chunks();
    for (index, word) in words.iter().copied().map(u64::from_le_bytes).enumerate() {
        let stops = below(word, b' ') | equal(word, b'"') | equal(word, b'\\');
        if stops != 0 {
            return Some(index * 8 + stops.trailing_zeros() as usize / 8);
        }
    }
    Some(words.len() * 8 + tail.iter().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '))?)
}

/// The extent of a string literal in the JSON text.
#[derive(Clone, Copy)]
struct Quoted {
    /// The length in bytes, including both quotes.
    length: usize,
    has_escapes: bool,
}
