//! The methods of strings that Jactl on the JVM also has.

use std::ops::Range;

use memchr::memchr_iter;

use crate::java::regex::Flags;
use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::numbers::basic::radix;
use crate::runtime::builtins::row::Pitfall::{NotCalled, RegexAsSeparator};
use crate::runtime::builtins::row::{Builtin, Quick};
use crate::runtime::builtins::sizes::{bad_range, size};
use crate::runtime::ops::access::from_start;
use crate::runtime::value::display::abbreviate;
use crate::runtime::value::limits::{check_size, count_work};
use crate::runtime::value::{Result, Runtime, Sequence, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the number of characters, counted in UTF-16 units.
    fn String.size() -> Int =
        Value(|_, call| Ok(size(call.receiver::<&Str>()?.size()))),
        pure, alias(&["length"]), quick(Quick::Size), warns(&[NotCalled]);
    example "'rope'.size()" => "4";

    /// Returns the characters from `start` up to but not including `end`. A negative index counts
    /// from the end.
    fn String.substring(start: Int, end?: Int) -> String = Value(substring), pure;
    example "'bridge'.substring(1, -1)" => "ridg";

    /// Converts the first `count` characters, or all of them, to upper case.
    fn String.toUpperCase(count?: Int) -> String =
        Value(|_, call| change_case(call, str::to_uppercase)), pure;
    example "'rope'.toUpperCase(1)" => "Rope";

    /// Converts the first `count` characters, or all of them, to lower case.
    fn String.toLowerCase(count?: Int) -> String =
        Value(|_, call| change_case(call, str::to_lowercase)), pure;
    example "'ROPE'.toLowerCase()" => "rope";

    /// Splits the text at each newline.
    fn String.lines() -> Iterator = Source(lines), pure, flow(Flow::Texts);
    example "'a\\nb\\n'.lines()" => "['a', 'b']";

    /// Splits the text at each match of `regex`. `modifiers` may hold the flags `i`, `m` and `s`.
    fn String.split(regex?: String, modifiers?: String) -> Iterator =
        Source(split), pure, warns(&[RegexAsSeparator]), flow(Flow::Texts);
    example "'a, b,c'.split(/, */)" => "['a', 'b', 'c']";

    /// Parses the text as an unsigned whole number in `base`, which defaults to 10.
    fn String.asNum(base?: Int) -> Long = Value(as_num), pure;
    example "'ff'.asNum(16)" => "255";
};

fn substring(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text: &Str = call.receiver()?;
    let (start, end): (i32, i32) = (call.arg(0)?, call.optional(1).unwrap_or(text.size() as i32));
    // As on the JVM, a negative `end` that falls before the start of the text means the end of the
    // text.
    match (from_start(start, text.size()), from_start(end, text.size()).unwrap_or(text.size())) {
        (Some(start), end) if start <= end && end <= text.size() => {
            Ok(text.substring(start..end).into())
        }
        _ => Err(bad_range(start, end, call.receiver, text.size())),
    }
}

fn change_case(call: Call, change: fn(&str) -> String) -> Result<Value> {
    let text: &Str = call.receiver()?;
    count_work(text.len())?;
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
        // Skip an empty match at either end of a field, since it would only add an empty field.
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
    let base = radix(call.optional(0).unwrap_or(10))?;
    match u64::from_str_radix(text, base) {
        Ok(number) => Ok((number as i64).into()),
        Err(_) => fail!("'{}' is not an unsigned 64-bit number in base {base}", abbreviate(text)),
    }
}
