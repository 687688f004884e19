//! Writing JSON.

use std::fmt::Write;

use crate::java::text::surrogate;
use crate::runtime::value::display::{append_scalar, describe};
use crate::runtime::value::limits::{Depth, check_size};
use crate::runtime::value::{Result, Value, View, fail};

pub fn write(value: &Value) -> Result<String> {
    let mut out = String::new();
    write_value(&mut out, value, Depth::default())?;
    Ok(out)
}

fn write_value(out: &mut String, value: &Value, depth: Depth) -> Result<()> {
    match value.view() {
        View::String(text) => write_string(out, text),
        View::List(list) => write_items(out, list.items().iter().cloned(), depth.deeper()?)?,
        View::Array(array) => write_items(out, array.iter(), depth.deeper()?)?,
        View::Map(map) => write_entries(out, map.entries(), depth.deeper()?)?,
        View::Instance(instance) => {
            let fields = instance.entries().map(|(name, field)| (name.clone().into(), field));
            write_entries(out, fields, depth.deeper()?)?;
        }
        View::Double(number) if !number.is_finite() => {
            fail!("JSON has no form for {}", describe(value))
        }
        View::Function(_) | View::Temporal(_) => fail!("JSON has no form for {}", describe(value)),
        _ => append_scalar(out, value),
    }
    check_size::<u8>(out.len())
}

fn write_items(out: &mut String, items: impl Iterator<Item = Value>, depth: Depth) -> Result<()> {
    out.push('[');
    for (index, item) in items.enumerate() {
        out.push_str(if index > 0 { "," } else { "" });
        write_value(out, &item, depth)?;
    }
    out.push(']');
    Ok(())
}

fn write_entries(
    out: &mut String,
    entries: impl Iterator<Item = (Value, Value)>,
    depth: Depth,
) -> Result<()> {
    out.push('{');
    for (index, (key, value)) in entries.enumerate() {
        let Some(name) = key.as_string() else {
            fail!("a key in JSON must be a String, not {}", describe(&key));
        };
        out.push_str(if index > 0 { "," } else { "" });
        write_string(out, name);
        out.push(':');
        write_value(out, &value, depth)?;
    }
    out.push('}');
    Ok(())
}

fn write_string(out: &mut String, text: &str) {
    out.push('"');
    for unit in surrogate::units(text) {
        match u8::try_from(unit) {
            Ok(b'"') => out.push_str("\\\""),
            Ok(b'\\') => out.push_str("\\\\"),
            Ok(0x08) => out.push_str("\\b"),
            Ok(0x0C) => out.push_str("\\f"),
            Ok(b'\n') => out.push_str("\\n"),
            Ok(b'\r') => out.push_str("\\r"),
            Ok(b'\t') => out.push_str("\\t"),
            Ok(printable @ b' '..=b'~') => out.push(printable.into()),
            // Writing to a `String` cannot fail.
            _ => write!(out, "\\u{unit:04X}").unwrap_or_default(),
        }
    }
    out.push('"');
}
