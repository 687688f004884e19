//! Writing JSON.

use std::fmt::Write;
use std::iter::repeat_n;

use super::spellings::Spellings;
use crate::java::text::surrogate;
use crate::runtime::value::display::{append_scalar, describe};
use crate::runtime::value::limits::{Depth, reserve_text};
use crate::runtime::value::{Result, Value, View, fail};

/// How JSON is laid out. The default is one line of ASCII, as plain `toJson()` writes.
#[derive(Clone, Copy, Default)]
pub struct Style<'a> {
    /// If set, the output is UTF-8 as from `jq`, with this many spaces for each level, or on one
    /// line for 0. Dates and number keys are then written as strings, and not refused.
    pub indent: Option<usize>,
    pub spellings: Option<&'a Spellings>,
}

impl Style<'_> {
    /// One line of UTF-8.
    pub const ONE_LINE: Self = Self { indent: Some(0), spellings: None };
}

pub fn write(value: &Value, style: Style) -> Result<String> {
    let mut writer = Writer { out: String::with_capacity(128), style, margin: 0 };
    writer.value(value, Depth::default())?;
    Ok(writer.out)
}

struct Writer<'a> {
    out: String,
    style: Style<'a>,
    margin: usize,
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, depth: Depth) -> Result<()> {
        match value.view() {
            View::String(text) => self.string(text)?,
            View::List(list) => self.items(list.items().iter().cloned(), depth.deeper()?)?,
            View::Array(array) => self.items(array.iter(), depth.deeper()?)?,
            View::Map(map) => self.entries(map.entries(), depth.deeper()?)?,
            View::Instance(instance) => {
                let fields = instance.entries().map(|(name, field)| (name.clone().into(), field));
                self.entries(fields, depth.deeper()?)?;
            }
            View::Decimal(number)
                if let Some(spelling) = self.style.spellings.and_then(|it| it.of(number)) =>
            {
                self.out.push_str(spelling);
            }
            View::Double(number) if number.is_finite() => append_scalar(&mut self.out, value),
            View::Temporal(date) if self.style.indent.is_some() => {
                self.string(&date.to_string())?
            }
            View::Double(_) | View::Function(_) | View::Temporal(_) => {
                fail!("JSON has no form for {}", describe(value))
            }
            _ => append_scalar(&mut self.out, value),
        }
        reserve_text(&mut self.out, 0)
    }

    fn items(&mut self, items: impl Iterator<Item = Value>, depth: Depth) -> Result<()> {
        self.between(['[', ']'], items, |this, item| this.value(&item, depth))
    }

    fn entries(&mut self, all: impl Iterator<Item = (Value, Value)>, depth: Depth) -> Result<()> {
        self.between(['{', '}'], all, |this, (key, value)| {
            let is_printable = key.as_number().is_some() || key.as_temporal().is_some();
            match key.as_string() {
                Some(name) => this.string(name)?,
                None if is_printable && this.style.indent.is_some() => {
                    this.out.push('"');
                    append_scalar(&mut this.out, &key);
                    this.out.push('"');
                }
                None => fail!("a key in JSON must be a String, not {}", describe(&key)),
            }
            this.out.push_str(if this.margin > 0 { ": " } else { ":" });
            this.value(&value, depth)
        })
    }

    /// Writes each part, with commas between them and brackets around them all.
    fn between<Part>(
        &mut self,
        [open, close]: [char; 2],
        parts: impl Iterator<Item = Part>,
        write_part: impl Fn(&mut Self, Part) -> Result<()>,
    ) -> Result<()> {
        let (outer_margin, mut is_empty) = (self.margin, true);
        self.out.push(open);
        self.margin += self.style.indent.unwrap_or(0);
        for part in parts {
            self.out.push_str(if is_empty { "" } else { "," });
            self.start_line(self.margin)?;
            write_part(self, part)?;
            is_empty = false;
        }
        if !is_empty {
            self.start_line(outer_margin)?;
        }
        self.margin = outer_margin;
        self.out.push(close);
        Ok(())
    }

    fn start_line(&mut self, margin: usize) -> Result<()> {
        if self.margin > 0 {
            reserve_text(&mut self.out, margin)?;
            self.out.push('\n');
            self.out.extend(repeat_n(' ', margin));
        }
        Ok(())
    }

    fn string(&mut self, mut text: &str) -> Result<()> {
        let is_utf8 = self.style.indent.is_some();
        let needs_escape = |character| match character {
            '"' | '\\' | ..' ' | '\u{7F}' => true,
            ' '..='~' => false,
            // A lone surrogate cannot be encoded in UTF-8, so it is always escaped.
            _ => !is_utf8 || u32::from(character) >= surrogate::FIRST_STAND_IN,
        };
        self.out.push('"');
        // Most strings need no escape, and a test of bytes shows that faster than one of characters.
        let is_plain =
            text.bytes().all(|byte| matches!(byte, b' ' | b'!' | b'#'..=b'[' | b']'..=b'~'));
        while !is_plain && let Some((at, character)) = text.match_indices(needs_escape).next() {
            reserve_text(&mut self.out, at)?;
            self.out.push_str(&text[..at]);
            surrogate::units(character).for_each(|unit| self.escape(unit));
            text = &text[at + character.len()..];
        }
        reserve_text(&mut self.out, text.len())?;
        self.out.push_str(text);
        self.out.push('"');
        Ok(())
    }

    fn escape(&mut self, unit: u16) {
        // Writing to a `String` cannot fail.
        let _ = match u8::try_from(unit) {
            Ok(b'"') => self.out.write_str("\\\""),
            Ok(b'\\') => self.out.write_str("\\\\"),
            Ok(0x08) => self.out.write_str("\\b"),
            Ok(0x0C) => self.out.write_str("\\f"),
            Ok(b'\n') => self.out.write_str("\\n"),
            Ok(b'\r') => self.out.write_str("\\r"),
            Ok(b'\t') => self.out.write_str("\\t"),
            _ if self.style.indent.is_some() => write!(self.out, "\\u{unit:04x}"),
            _ => write!(self.out, "\\u{unit:04X}"),
        };
    }
}
