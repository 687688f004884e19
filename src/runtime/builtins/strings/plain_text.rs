//! Searching, replacing and padding, with arguments that are plain text and never a regex.

use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::collections::search::count;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::builtins::sizes::size;
use crate::runtime::value::limits::{check_whole, count_work};
use crate::runtime::value::{Result, Runtime, Sequence, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the text without white space at either end.
    fn String.trim() -> String = Value(trim), added, pure;
    example "' reef knot '.trim().size()" => "9";

    /// Returns whether the string begins with `text`.
    fn String.startsWith(text: String) -> Boolean =
        Value(|_, call| test(call, |whole, part| whole.starts_with(part))), added, pure;
    example "'bowline'.startsWith('bow')" => "true";

    /// Returns whether the string ends with `text`.
    fn String.endsWith(text: String) -> Boolean =
        Value(|_, call| test(call, |whole, part| whole.ends_with(part))), added, pure;
    example "'moves.txt'.endsWith('.txt')" => "true";

    /// Returns whether `text` is somewhere in the string.
    fn String.contains(text: String) -> Boolean = Value(contains), added, pure;
    example "'1+2'.contains('+')" => "true";

    /// Returns the index of the first `text` that starts at or after `from`, or -1.
    fn String.indexOf(text: String, from?: Int) -> Int = Value(index_of), added, pure;
    example "'banana'.indexOf('an', 2)" => "3";

    /// Returns the index of the last `text`, or -1.
    fn String.lastIndexOf(text: String) -> Int = Value(last_index_of), added, pure;
    example "'a.tar.gz'.lastIndexOf('.')" => "5";

    /// Counts the non-overlapping occurrences of a string. If `item` is a closure, counts the
    /// characters for which it is true.
    fn String.count(item: Any) -> Int = Value(occurrences), added, pure, only_calls;
    example "'banana'.count('an')" => "2";

    /// Replaces every occurrence of `text` with `with`. Both are plain text, so `$1` has no special
    /// meaning.
    fn String.replace(text: String, with: String) -> String = Value(replace), added, pure;
    example "'1.2.3'.replace('.', '-')" => "1-2-3";

    /// Pads the start of the string to `width`, with spaces or with `pad`. A longer string is
    /// unchanged.
    fn String.padLeft(width: Int, pad?: String) -> String =
        Value(|_, call| Ok((padding(call)? + call.receiver::<&Str>()?).into())), added, pure;
    example "'7'.padLeft(3, '0')" => "007";

    /// Pads the end of the string to `width`, with spaces or with `pad`. A longer string is
    /// unchanged.
    fn String.padRight(width: Int, pad?: String) -> String =
        Value(|_, call| Ok(call.receiver::<&Str>()?.concat(&padding(call)?).into())), added, pure;
    example "'rope'.padRight(7, '.')" => "rope...";
};

fn trim(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let text: &Str = call.receiver()?;
    let trimmed = text.trim();
    Ok(if trimmed.len() == text.len() { call.receiver.to_plain() } else { trimmed.into() })
}

#[inline]
fn test(call: Call, holds: impl Fn(&str, &str) -> bool) -> Result<Value> {
    Ok(holds(call.receiver::<&Str>()?, call.arg::<&Str>(0)?).into())
}

fn contains(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    count_work(call.receiver::<&Str>()?.len())?;
    test(call, |whole, part| whole.contains(part))
}

fn index_of(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (whole, part): (&Str, &Str) = (call.receiver()?, call.arg(0)?);
    let from = usize::try_from(call.optional::<i32>(1).unwrap_or(0)).unwrap_or(0).min(whole.size());
    let found = match whole.is_ascii() {
        true if let &[byte] = part.as_bytes() => {
            memchr::memchr(byte, &whole.as_bytes()[from..]).map(|offset| from + offset)
        }
        true => whole[from..].find(part.as_str()).map(|offset| from + offset),
        false => first_start(whole, part, from..=whole.size())?,
    };
    count_work(found.unwrap_or(whole.size()) - from)?;
    Ok(found.map_or((-1).into(), size))
}

fn last_index_of(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (whole, part): (&Str, &Str) = (call.receiver()?, call.arg(0)?);
    let found = match whole.is_ascii() {
        true => whole.rfind(part.as_str()),
        false => first_start(whole, part, (0..=whole.size()).rev())?,
    };
    count_work(whole.size() - found.unwrap_or(0))?;
    Ok(found.map_or((-1).into(), size))
}

/// Returns the first of the indexes `starts` at which `part` occurs in `whole`. Indexes count
/// UTF-16 units.
fn first_start(
    whole: &Str,
    part: &Str,
    starts: impl Iterator<Item = usize>,
) -> Result<Option<usize>> {
    for start in starts {
        match (0..part.size()).find(|&at| whole.unit(start + at) != part.unit(at)) {
            Some(0) => {}
            Some(matched) => count_work(matched)?,
            None => return Ok(Some(start)),
        }
    }
    Ok(None)
}

fn occurrences(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let whole: &Str = call.receiver()?;
    match call.optional::<&Str>(0) {
        Some(part) => count_work(whole.len()).map(|()| size(whole.matches(part.as_str()).count())),
        None => count(runtime, Sequence::over(call.receiver)?, call),
    }
}

fn replace(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (whole, old, new): (&Str, &Str, &Str) = (call.receiver()?, call.arg(0)?, call.arg(1)?);
    let growth = match new.len().saturating_sub(old.len()) {
        0 => 0,
        each => each.saturating_mul(whole.matches(old.as_str()).count()),
    };
    check_whole::<u8>(whole.len().saturating_add(growth))?;
    Ok(whole.replace(old.as_str(), new).into())
}

/// Returns the padding that brings the receiver to the requested width: the pad, repeated and
/// truncated to fit.
fn padding(call: Call) -> Result<String> {
    let text: &Str = call.receiver()?;
    let missing = usize::try_from(call.arg::<i32>(0)?).unwrap_or(0).saturating_sub(text.size());
    let pad = call.optional::<&Str>(1).cloned().unwrap_or_else(|| Str::from(" "));
    let Some(repeats) = missing.checked_div(pad.size()) else { fail!("the pad cannot be empty") };
    check_whole::<u8>(text.len().saturating_add(repeats.saturating_mul(pad.len())))?;
    Ok(pad.repeat(repeats) + &pad.substring(0..missing % pad.size()))
}
