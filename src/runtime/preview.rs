//! Short previews of values, for error messages and the debugger.
//!
//! Unlike `value::display`, a preview shows types (`3L`), runs no script code, cannot fail, and takes time
//! in proportion to its own length, however large or cyclic the value is.

use std::fmt::Write;

use crate::language::diagnostic::CLOSURE_NAME;
use crate::language::syntax::is_identifier;
use crate::runtime::value::display::append_scalar;
use crate::runtime::value::{Value, View};

/// A string near the end of a preview still gets this many bytes, so that it can be recognised.
const SHORTEST_STRING: usize = 12;

/// The value on one line, much as a script would write it, in about `length` bytes.
pub fn preview(value: &Value, length: usize) -> String {
    let mut preview = Preview { text: String::new(), length, open: Vec::new() };
    preview.value(value);
    preview.text
}

struct Preview {
    text: String,
    length: usize,
    /// The addresses of the containers that are being written, to detect cycles.
    open: Vec<Option<usize>>,
}

impl Preview {
    fn value(&mut self, value: &Value) {
        match value.view() {
            View::String(text) => self.string(text),
            View::Long(_) => self.scalar(value, "L"),
            View::Double(number) if number.is_finite() => self.scalar(value, "D"),
            View::Byte(_) => self.scalar(value, " as byte"),
            View::Decimal(number) => {
                let digits = number.to_string();
                self.shortened(&digits, |_| None);
                self.text += if digits.contains('.') { "" } else { " as Decimal" };
            }
            View::Temporal(_) => self.scalar(value, &format!(" ({})", value.ty())),
            View::Function(function) => match function.code().name() {
                CLOSURE_NAME => self.text += "<closure>",
                name => _ = write!(self.text, "<function {name}>"),
            },
            _ if value.address().is_some() && self.open.contains(&value.address()) => {
                self.text += "<CIRCULAR_REF>";
            }
            View::Map(map) if map.is_empty() => self.text += "[:]",
            View::List(_) | View::Map(_) => self.container(value, ['[', ']']),
            View::Array(_) => {
                self.container(value, ['[', ']']);
                _ = write!(self.text, " as {}", value.ty());
            }
            View::Instance(_) => {
                _ = write!(self.text, "{}", value.ty());
                self.container(value, ['(', ')']);
            }
            _ => self.scalar(value, ""),
        }
    }

    fn scalar(&mut self, value: &Value, suffix: &str) {
        append_scalar(&mut self.text, value);
        self.text += suffix;
    }

    fn string(&mut self, text: &str) {
        self.text.push('\'');
        self.shortened(text, |character| match character {
            '\n' => Some("\\n"),
            '\r' => Some("\\r"),
            '\t' => Some("\\t"),
            '\'' => Some("\\'"),
            '\\' => Some("\\\\"),
            _ => None,
        });
        self.text.push('\'');
    }

    fn shortened(&mut self, text: &str, escape: fn(char) -> Option<&'static str>) {
        let room = self.length.saturating_sub(self.text.len()).max(SHORTEST_STRING);
        let shown = &text[..text.floor_char_boundary(room)];
        for character in shown.chars() {
            match escape(character) {
                Some(escaped) => self.text += escaped,
                None => self.text.push(character),
            }
        }
        self.text += if shown.len() < text.len() { "..." } else { "" };
    }

    fn container(&mut self, value: &Value, [opening, closing]: [char; 2]) {
        let Some((count, children)) = children(value, 0) else { return };
        self.open.push(value.address());
        self.text.push(opening);
        for (index, (key, child)) in children.enumerate() {
            self.text += if index > 0 { ", " } else { "" };
            if self.text.len() >= self.length {
                _ = write!(self.text, "... {} more", count - index);
                break;
            }
            if let Some(key) = key {
                self.key(&key);
            }
            self.value(&child);
        }
        self.text.push(closing);
        self.open.pop();
    }

    fn key(&mut self, key: &Value) {
        match key.view() {
            View::String(name) if name.len() < self.length && is_identifier(name) => {
                self.text += name;
            }
            View::String(text) => self.string(text),
            _ => {
                self.text.push('(');
                self.value(key);
                self.text.push(')');
            }
        }
        self.text.push(':');
    }
}

/// Each item of a container, with its key or field name if it has one.
pub type Children<'a> = Box<dyn Iterator<Item = (Option<Value>, Value)> + 'a>;

/// How many items a container has, and those from position `start` on.
pub fn children(value: &Value, start: usize) -> Option<(usize, Children<'_>)> {
    Some(match value.view() {
        View::List(list) => {
            (list.len(), Box::new((start..list.len()).map_while(|at| Some((None, list.get(at)?)))))
        }
        View::Array(array) => {
            let items = (start..array.len()).map_while(|at| Some((None, array.get(at)?)));
            (array.len(), Box::new(items))
        }
        View::Map(map) => {
            (map.len(), Box::new(map.entries().skip(start).map(|(key, it)| (Some(key), it))))
        }
        View::Instance(instance) => {
            let fields = instance.entries().map(|(name, it)| (Some(name.clone().into()), it));
            (instance.class().fields.len(), Box::new(fields.skip(start)))
        }
        _ => return None,
    })
}
