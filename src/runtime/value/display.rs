//! Converts values to text, for printing and for error messages.

use std::fmt::Write;

use foldhash::HashSet;

use super::limits::{Depth, count_work, reserve_text};
use super::{Instance, Result, Runtime, Value, View};
use crate::java::number::format_double;
use crate::java::text::Str;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// The notation of `println`: `[k:'v']`. With a nonzero indent, each entry of a map has its own
    /// line.
    Script { indent: usize },
    /// The notation of Java's `toString`, used for a script's final value and for `%s`: `{k=v}`.
    Java,
}

impl Notation {
    pub const PLAIN: Self = Self::Script { indent: 0 };
}

/// Returns the text that `println` would print for the value.
pub fn to_text(runtime: &mut dyn Runtime, value: &Value) -> Result<Str> {
    match value.as_string() {
        Some(text) => Ok(text.clone()),
        None if let Some(number) = value.as_int_or_long() => {
            Ok(itoa::Buffer::new().format(number).into())
        }
        None => Ok(to_text_in(runtime, value, Notation::PLAIN)?.into()),
    }
}

pub fn to_text_in(runtime: &mut dyn Runtime, value: &Value, notation: Notation) -> Result<String> {
    let mut out = String::new();
    Printer::new(runtime, &mut out, notation).whole(value)?;
    Ok(out)
}

/// The context in which a value is printed, which decides its quotes and brackets.
#[derive(Clone, Copy)]
pub enum Shown {
    Alone,
    AsItem,
    AsKey,
}

/// Returns the start of a value's text without building the rest, which for linked data can be
/// huge. Once the text is longer than `bytes`, the remaining items are omitted and the returned
/// flag is true.
pub fn beginning(
    runtime: &mut dyn Runtime,
    value: &Value,
    how: Shown,
    bytes: usize,
) -> Result<(String, bool)> {
    let mut out = String::new();
    let mut printer = Printer { enough: bytes, ..Printer::new(runtime, &mut out, Notation::PLAIN) };
    match how {
        Shown::Alone => printer.whole(value),
        Shown::AsItem => printer.item(value, Nesting::default()),
        Shown::AsKey => printer.key(value, Nesting::default()),
    }?;
    let is_cut = printer.is_cut;
    Ok((out, is_cut))
}

/// Appends the text that `println` would show.
#[inline(always)]
pub fn append(runtime: &mut dyn Runtime, out: &mut String, value: &Value) -> Result<()> {
    if let Some(number) = value.as_int_or_long() {
        out.push_str(itoa::Buffer::new().format(number));
    } else if let Some(text) = value.as_string().map(Str::as_str) {
        reserve_text(out, text.len())?;
        out.push_str(text);
    } else {
        append_other(runtime, out, value)?;
    }
    Ok(())
}

#[inline(never)]
fn append_other(runtime: &mut dyn Runtime, out: &mut String, value: &Value) -> Result<()> {
    Printer::new(runtime, out, Notation::PLAIN).whole(value)
}

/// Appends the text of a value that is not a collection or an instance, and so needs no script
/// code.
pub fn append_scalar(out: &mut String, value: &Value) {
    // Writing to a `String` cannot fail.
    let _ = match value.view() {
        View::Null => out.write_str("null"),
        View::Boolean(truth) => write!(out, "{truth}"),
        View::Byte(number) => out.write_str(itoa::Buffer::new().format(number)),
        View::Int(number) => out.write_str(itoa::Buffer::new().format(number)),
        View::Long(number) => out.write_str(itoa::Buffer::new().format(number)),
        View::Double(number) => out.write_str(&format_double(number)),
        View::Decimal(number) => write!(out, "{number}"),
        View::String(text) => out.write_str(text),
        View::Temporal(temporal) => write!(out, "{temporal}"),
        View::Function(function) => {
            write!(
                out,
                "Function@{}",
                Str::from(function.code().name()).fingerprint().spread() >> 32
            )
        }
        View::List(_) | View::Map(_) | View::Array(_) | View::Instance(_) => Ok(()),
    };
}

/// Describes a value briefly, for an error message: `the int 3`, `the String 'abc'`, `a List`.
pub fn describe(value: &Value) -> String {
    match value.view() {
        View::Null => "null".into(),
        View::String(text) => format!("the String '{}'", abbreviate(text)),
        _ if value.is_container() => value.ty().with_article(),
        _ => {
            let mut text = String::new();
            append_scalar(&mut text, value);
            format!("the {} {}", value.ty(), abbreviate(&text))
        }
    }
}

/// Shortens a user's text to a length that an error message can quote.
pub fn abbreviate(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

struct Printer<'a> {
    runtime: &'a mut dyn Runtime,
    out: &'a mut String,
    notation: Notation,
    open: OpenContainers,
    /// The length of text after which further items are left out.
    enough: usize,
    is_cut: bool,
}

/// The addresses of the containers that are being printed, which is how a circular reference is
/// detected. The outermost is kept apart, so that printing a flat list allocates no hash set.
#[derive(Default)]
struct OpenContainers {
    outermost: Option<usize>,
    inner: HashSet<usize>,
}

impl OpenContainers {
    /// Marks a container as being printed. Returns false if it already was, which means a cycle.
    fn enter(&mut self, address: usize) -> bool {
        match self.outermost {
            Some(outermost) => address != outermost && self.inner.insert(address),
            None => self.outermost.replace(address).is_none(),
        }
    }

    fn leave(&mut self, address: usize) {
        if self.outermost.take_if(|it| *it == address).is_none() {
            self.inner.remove(&address);
        }
    }
}

/// How deeply the value being printed is nested, and how it is indented.
#[derive(Clone, Copy, Default)]
struct Nesting {
    depth: Depth,
    margin: usize,
    /// Whether the value is inside a list, where maps are printed on one line even with an indent.
    is_in_list: bool,
}

impl<'a> Printer<'a> {
    fn new(runtime: &'a mut dyn Runtime, out: &'a mut String, notation: Notation) -> Self {
        Self {
            runtime,
            out,
            notation,
            open: OpenContainers::default(),
            enough: usize::MAX,
            is_cut: false,
        }
    }

    fn whole(&mut self, value: &Value) -> Result<()> {
        self.value(value, Nesting::default())
    }

    fn value(&mut self, value: &Value, at: Nesting) -> Result<()> {
        match (value.view(), value.address()) {
            (View::Decimal(number), _) if self.notation == Notation::Java => {
                self.out.push_str(&number.scientific());
            }
            (View::String(text), _) => {
                reserve_text(self.out, text.len())?;
                count_work(text.len())?;
                self.out.push_str(text);
            }
            (View::Function(_), _) | (_, None) => append_scalar(self.out, value),
            (_, Some(address)) if self.open.enter(address) => {
                self.runtime.step()?;
                self.container(value, Nesting { depth: at.depth.deeper()?, ..at })?;
                self.open.leave(address);
            }
            (_, Some(_)) => self.out.push_str("<CIRCULAR_REF>"),
        }
        reserve_text(self.out, 0)
    }

    fn container(&mut self, value: &Value, at: Nesting) -> Result<()> {
        match value.view() {
            View::List(list) => self.items((0..).map_while(|index| list.get(index)), at),
            View::Array(array) => {
                // Java prints a list's bytes as signed, but has no notation for arrays, so these
                // stay unsigned.
                let widen = |item: Value| match item.view() {
                    View::Byte(byte) => i32::from(byte).into(),
                    _ => item,
                };
                self.items(array.iter().map(widen), at)
            }
            View::Map(map) => self.entries(map.entries(), at),
            View::Instance(instance) => self.instance(instance, at),
            _ => Ok(()),
        }
    }

    fn instance(&mut self, instance: &Instance, at: Nesting) -> Result<()> {
        match self.runtime.call_to_string(instance)? {
            Some(text) => self.value(&text, at),
            None => {
                let notation = self.notation;
                if notation == Notation::Java {
                    self.notation = Notation::PLAIN;
                }
                self.entries(instance.entries().map(|(name, it)| (name.clone().into(), it)), at)?;
                self.notation = notation;
                Ok(())
            }
        }
    }

    /// Prints an element of a list or map. Unlike a top-level string, a string here gets quotes.
    fn item(&mut self, item: &Value, at: Nesting) -> Result<()> {
        match (item.view(), self.notation) {
            (View::String(_), Notation::Script { .. }) => self.between("'", item, "'", at),
            (View::Byte(byte), Notation::Java) => self.value(&i32::from(byte as i8).into(), at),
            _ => self.value(item, at),
        }
    }

    fn between(&mut self, before: &str, value: &Value, after: &str, at: Nesting) -> Result<()> {
        self.out.push_str(before);
        self.value(value, at)?;
        self.out.push_str(after);
        Ok(())
    }

    fn items(&mut self, items: impl Iterator<Item = Value>, at: Nesting) -> Result<()> {
        self.out.push('[');
        for (index, item) in items.enumerate() {
            if !self.separate(index) {
                break;
            }
            self.item(&item, Nesting { is_in_list: true, ..at })?;
        }
        self.out.push(']');
        Ok(())
    }

    fn entries(&mut self, all: impl Iterator<Item = (Value, Value)>, at: Nesting) -> Result<()> {
        let (open, divider, if_empty, close, indent) = match self.notation {
            Notation::Java => ('{', '=', "", '}', 0),
            Notation::Script { indent } => {
                ('[', ':', ":", ']', if at.is_in_list { 0 } else { indent })
            }
        };
        let inside = Nesting { margin: at.margin + indent, ..at };
        let mut is_empty = true;
        self.out.push(open);
        for (index, (key, value)) in all.enumerate() {
            is_empty = false;
            if !self.separate(index) {
                break;
            }
            self.new_line_if(indent > 0, inside.margin)?;
            self.key(&key, Nesting { is_in_list: true, ..at })?;
            self.out.push(divider);
            self.item(&value, inside)?;
        }
        self.out.push_str(if is_empty { if_empty } else { "" });
        self.new_line_if(indent > 0, at.margin)?;
        self.out.push(close);
        Ok(())
    }

    fn key(&mut self, key: &Value, at: Nesting) -> Result<()> {
        match key.view() {
            _ if self.notation == Notation::Java => self.item(key, at),
            View::String(text) if !is_bare_key(text) => self.item(key, at),
            View::String(_) | View::Null => self.value(key, at),
            _ => self.between("(", key, ")", at),
        }
    }

    /// Writes the comma before an item. Returns false if the text is long enough and the item
    /// should be omitted.
    fn separate(&mut self, index: usize) -> bool {
        self.is_cut |= self.out.len() > self.enough;
        self.out.push_str(if index > 0 { ", " } else { "" });
        !self.is_cut
    }

    fn new_line_if(&mut self, is_wanted: bool, margin: usize) -> Result<()> {
        if is_wanted {
            reserve_text(self.out, margin)?;
            self.out.push('\n');
            self.out.extend(std::iter::repeat_n(' ', margin));
        }
        Ok(())
    }
}

fn is_bare_key(key: &str) -> bool {
    key.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && key.chars().all(|character| character.is_alphanumeric() || character == '_')
}
