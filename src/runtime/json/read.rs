//! Parsing JSON.

use crate::java::number::Decimal;
use crate::java::text::surrogate;
use crate::runtime::value::display::abbreviate;
use crate::runtime::value::limits::Depth;
use crate::runtime::value::{Error, Map, Result, Value};

/// Text with nothing in it reads as null.
pub fn read(text: &str) -> Result<Value> {
    let mut reader = Reader { text, position: 0 };
    if reader.peek().is_none() {
        return Ok(Value::NULL);
    }
    let value = reader.value(Depth::default())?;
    match reader.peek() {
        None => Ok(value),
        Some(_) => Err(reader.expected("the end of the text")),
    }
}

struct Reader<'a> {
    text: &'a str,
    position: usize,
}

impl<'a> Reader<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.position..]
    }

    /// The next byte after any white space.
    fn peek(&mut self) -> Option<u8> {
        self.position = self.text.len() - self.rest().trim_ascii_start().len();
        self.rest().bytes().next()
    }

    fn skip(&mut self, token: &str) -> bool {
        let is_next = self.peek().is_some() && self.rest().starts_with(token);
        self.position += if is_next { token.len() } else { 0 };
        is_next
    }

    fn value(&mut self, depth: Depth) -> Result<Value> {
        match self.peek() {
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.number(),
            _ if self.skip("[") => self.list(depth.deeper()?),
            _ if self.skip("{") => self.map(depth.deeper()?),
            _ if self.skip("true") => Ok(true.into()),
            _ if self.skip("false") => Ok(false.into()),
            _ if self.skip("null") => Ok(Value::NULL),
            _ => Err(self.expected("a value")),
        }
    }

    /// Whether another item comes before `close`, when `count` have been read.
    fn has_more(&mut self, close: &str, count: usize) -> Result<bool> {
        if self.skip(close) {
            Ok(false)
        } else if count == 0 || self.skip(",") {
            Ok(true)
        } else {
            Err(self.expected(&format!("`,` or `{close}`")))
        }
    }

    fn list(&mut self, depth: Depth) -> Result<Value> {
        let mut items = Vec::new();
        while self.has_more("]", items.len())? {
            items.push(self.value(depth)?);
        }
        Ok(items.into())
    }

    fn map(&mut self, depth: Depth) -> Result<Value> {
        let map = Map::default();
        while self.has_more("}", map.len())? {
            if self.peek() != Some(b'"') {
                return Err(self.expected("a key in double quotes"));
            }
            let start = self.position;
            let key = self.string()?;
            if map.get(&key)?.is_some() {
                let key = abbreviate(&self.text[start..self.position]);
                return Err(self.invalid(start, &format!("the key {key} is there twice")));
            }
            if !self.skip(":") {
                return Err(self.expected("`:`"));
            }
            map.insert_while_new(key, self.value(depth)?)?;
        }
        Ok(map.into())
    }

    fn number(&mut self) -> Result<Value> {
        let is_part = |byte: &u8| matches!(byte, b'0'..=b'9' | b'-' | b'+' | b'.' | b'e' | b'E');
        let digits = &self.rest()[..self.rest().bytes().take_while(is_part).count()];
        let number = match digits.parse::<i64>() {
            Ok(whole) => i32::try_from(whole).map_or_else(|_| whole.into(), Value::from),
            Err(_) => Decimal::parse(digits).ok_or_else(|| self.expected("a number"))?.into(),
        };
        self.position += digits.len();
        Ok(number)
    }

    fn string(&mut self) -> Result<Value> {
        let start = self.position;
        let mut text = String::new();
        self.position += 1;
        while let Some(stop) = memchr::memchr2(b'"', b'\\', self.rest().as_bytes()) {
            let (plain, rest) = self.rest().split_at(stop);
            text.push_str(plain);
            self.position += stop + 1;
            if rest.starts_with('"') {
                return Ok(text.as_str().into());
            }
            self.escape(&mut text)?;
        }
        Err(self.invalid(start, "this string has no closing quote"))
    }

    fn escape(&mut self, text: &mut String) -> Result<()> {
        let character = match self.rest().bytes().next() {
            Some(b'u') => return self.unicode_escape(text),
            Some(byte @ (b'"' | b'\\' | b'/')) => byte.into(),
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'n') => '\n',
            Some(b'r') => '\r',
            Some(b't') => '\t',
            _ => {
                text.push('\\');
                return Ok(());
            }
        };
        text.push(character);
        self.position += 1;
        Ok(())
    }

    fn unicode_escape(&mut self, text: &mut String) -> Result<()> {
        self.position += 1;
        let digits = self.rest().get(..4).filter(|digits| !digits.starts_with('+'));
        let unit = digits.and_then(|digits| u16::from_str_radix(digits, 16).ok());
        text.push_str(&surrogate::from_units([
            unit.ok_or_else(|| self.expected("four hex digits"))?
        ]));
        self.position += 4;
        Ok(())
    }

    fn expected(&self, what: &str) -> Error {
        let found = match self.rest() {
            "" => "the text ends".to_owned(),
            rest => format!("found `{}`", rest.chars().take(12).collect::<String>()),
        };
        self.invalid(self.position, &format!("expected {what}, but {found}"))
    }

    fn invalid(&self, position: usize, reason: &str) -> Error {
        let character = 1 + self.text[..position].chars().count();
        Error::new(format!("invalid JSON at character {character}: {reason}"))
    }
}
