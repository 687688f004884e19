//! The methods of strings.

use std::ops::Range;

use memchr::memchr_iter;

use super::collection::{bad_range, size};
use super::{Body, Builtin, Call, Example, Receiver};
use crate::java::regex::Flags;
use crate::java::text::Str;
use crate::language::types::{Param, Type};
use crate::runtime::json;
use crate::runtime::ops::access::from_start;
use crate::runtime::value::display::abbreviate;
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Result, Runtime, Sequence, Value, fail};

pub(super) const ROWS: &[Builtin] = &[
    Builtin {
        on: Receiver::String,
        name: "size",
        aliases: &["length"],
        params: &[],
        returns: Type::Int,
        doc: "Gives the number of characters, counted in UTF-16 units.",
        example: Example { code: "'rope'.size()", shows: "4" },
        body: Body::Value(|_, call| Ok(size(call.receiver::<&Str>()?.size()))),
    },
    Builtin {
        on: Receiver::String,
        name: "substring",
        aliases: &[],
        params: &[Param::required("start", Type::Int), Param::optional("end", Type::Int)],
        returns: Type::String,
        doc: "Gives the characters from `start` to just before `end`; a negative index counts from the end.",
        example: Example { code: "'bridge'.substring(1, -1)", shows: "ridg" },
        body: Body::Value(substring),
    },
    Builtin {
        on: Receiver::String,
        name: "toUpperCase",
        aliases: &[],
        params: &[Param::optional("count", Type::Int)],
        returns: Type::String,
        doc: "Makes capitals of the first `count` characters, or of all.",
        example: Example { code: "'rope'.toUpperCase(1)", shows: "Rope" },
        body: Body::Value(|_, call| change_case(call, str::to_uppercase)),
    },
    Builtin {
        on: Receiver::String,
        name: "toLowerCase",
        aliases: &[],
        params: &[Param::optional("count", Type::Int)],
        returns: Type::String,
        doc: "Makes small letters of the first `count` characters, or of all.",
        example: Example { code: "'ROPE'.toLowerCase()", shows: "rope" },
        body: Body::Value(|_, call| change_case(call, str::to_lowercase)),
    },
    Builtin {
        on: Receiver::String,
        name: "lines",
        aliases: &[],
        params: &[],
        returns: Type::Iterator,
        doc: "Splits the text at each newline.",
        example: Example { code: "'a\\nb\\n'.lines()", shows: "['a', 'b']" },
        body: Body::Source(lines),
    },
    Builtin {
        on: Receiver::String,
        name: "split",
        aliases: &[],
        params: &[
            Param::optional("regex", Type::String),
            Param::optional("modifiers", Type::String),
        ],
        returns: Type::Iterator,
        doc: "Splits the text at each match of `regex`, under the flags `i`, `m` and `s` in `modifiers`.",
        example: Example { code: "'a, b,c'.split(/, */)", shows: "['a', 'b', 'c']" },
        body: Body::Source(split),
    },
    Builtin {
        on: Receiver::String,
        name: "asNum",
        aliases: &[],
        params: &[Param::optional("base", Type::Int)],
        returns: Type::Long,
        doc: "Reads the text as a whole number without a sign, in `base` or else in decimal.",
        example: Example { code: "'ff'.asNum(16)", shows: "255" },
        body: Body::Value(as_num),
    },
    Builtin {
        on: Receiver::String,
        name: "fromJson",
        aliases: &[],
        params: &[],
        returns: Type::Any,
        doc: "Reads the text as JSON.",
        example: Example { code: "'{\"a\": [1, 2.50]}'.fromJson()", shows: "[a:[1, 2.50]]" },
        body: Body::Value(|_, call| json::read(call.receiver::<&Str>()?)),
    },
];

fn substring(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text: &Str = call.receiver()?;
    let (start, end): (i32, i32) = (call.arg(0)?, call.optional(1).unwrap_or(text.size() as i32));
    // An end that counts back past the start of the text is taken as no end at all.
    match (from_start(start, text.size()), from_start(end, text.size()).unwrap_or(text.size())) {
        (Some(start), end) if start <= end && end <= text.size() => {
            Ok(text.substring(start..end).into())
        }
        _ => Err(bad_range(start, end, call.receiver, text.size())),
    }
}

fn change_case(call: Call, change: fn(&str) -> String) -> Result<Value> {
    let text: &Str = call.receiver()?;
    Ok(match call.optional(0).and_then(|count| from_start(count, text.size())) {
        Some(count) if count < text.size() => {
            (change(&text.substring(0..count)) + &text.substring(count..text.size())).into()
        }
        _ => change(text).into(),
    })
}

fn lines(_: &mut dyn Runtime, call: Call) -> Result<Sequence> {
    let text: &Str = call.receiver()?;
    let lines = text.strip_suffix('\n').unwrap_or(text).split('\n');
    check_size::<Value>(lines.clone().count())?;
    Ok(lines.map(Value::from).collect::<Vec<_>>().into())
}

fn split(runtime: &mut dyn Runtime, call: Call) -> Result<Sequence> {
    let text: &Str = call.receiver()?;
    let pattern = match call.optional::<&Str>(0) {
        None => return Ok(vec![call.receiver.clone()].into()),
        Some(regex) if regex.is_empty() => return Sequence::over(call.receiver),
        Some(regex) => runtime.pattern(regex, flags(call.optional(1).map_or("", Str::as_str))?)?,
    };
    let (mut fields, mut start): (Vec<Value>, usize) = (Vec::with_capacity(16), 0);
    let mut cut_at = |separator: Range<usize>| {
        // An empty match at the edge of a field would only add an empty one.
        if !separator.is_empty() || (separator.start != start && separator.start != text.len()) {
            fields.push(text.slice(start..separator.start).into());
            start = separator.end;
        }
        check_size::<Value>(fields.len() + 1)
    };
    if let Some(separator) = pattern.as_byte() {
        memchr_iter(separator, text.as_bytes()).try_for_each(|at| cut_at(at..at + 1))?;
    } else {
        let mut previous = None;
        while let Some(found) = pattern.find(text, previous)? {
            cut_at(found.clone())?;
            previous = Some(found);
        }
    }
    fields.push(text.slice(start..text.len()).into());
    Ok(fields.into())
}

fn flags(letters: &str) -> Result<Flags> {
    match letters.chars().find(|letter| !"ims".contains(*letter)) {
        Some(letter) => fail!("`split` takes the flags i, m and s, not `{letter}`"),
        None => Ok(Flags::from_letters(letters)),
    }
}

fn as_num(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text: &Str = call.receiver()?;
    let base = super::number::radix(call.optional(0).unwrap_or(10))?;
    match u64::from_str_radix(text, base) {
        Ok(number) => Ok((number as i64).into()),
        Err(_) => fail!("'{}' is not an unsigned 64-bit number in base {base}", abbreviate(text)),
    }
}
