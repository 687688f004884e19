//! Extracts the words, paragraphs, regex matches or numbers from a string.

use std::str::FromStr;

use crate::java::regex::{Flags, Groups};
use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::value::display::abbreviate;
use crate::runtime::value::limits::count_work;
use crate::runtime::value::{Error, List, Result, Runtime, Value};

pub const ROWS: &[Builtin] = rows! {
    /// Splits the text at white space, and returns no empty words.
    fn String.words() -> List = Value(words), added, pure, flow(Flow::Texts);
    example "' slip  knot '.words()" => "['slip', 'knot']";

    /// Splits the text at blank lines. Each paragraph is one string with no final newline.
    fn String.paragraphs() -> List = Value(paragraphs), added, pure, flow(Flow::Texts);
    example "'1\\n2\\n\\n3\\n'.paragraphs().map{ it.ints() }" => "[[1, 2], [3]]";

    /// Returns each match of `regex`: its text, or the list of its groups if the regex has any.
    fn String.findAll(regex: String) -> List = Value(find_all), added, pure;
    example "'a=1 b=2'.findAll(/(\\w)=(\\d)/)" => "[['a', '1'], ['b', '2']]";

    /// Returns every whole number in the text; a `-` is a sign unless it follows a digit or a
    /// letter.
    fn String.ints() -> List =
        Value(|_, call| numbers::<i32>(call, "an int", "use `longs()`")), added, pure,
        flow(Flow::Numbers);
    example "'x=-3, y=2-4'.ints()" => "[-3, 2, 4]";

    /// Returns the same numbers as `ints`, but as longs.
    fn String.longs() -> List =
        Value(|_, call| numbers::<i64>(call, "a long", AS_DECIMALS)), added, pure,
        flow(Flow::Numbers);
    example "'seeds: 7 4000000000'.longs()" => "[7, 4000000000]";
};

const AS_DECIMALS: &str = r"use `findAll(/-?\d+/).map{ it as Decimal }`";

fn words(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (text, words): (&Str, List) = (call.receiver()?, List::default());
    count_work(text.len())?;
    text.split_whitespace().try_for_each(|word| words.push(word.into()))?;
    Ok(words.into())
}

fn paragraphs(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (text, paragraphs): (&Str, List) = (call.receiver()?, List::default());
    count_work(text.len())?;
    let (mut start, mut end) = (0, 0);
    for line in text.split_inclusive('\n').chain([""]) {
        if line.trim_start().is_empty() {
            if start < end {
                paragraphs.push(text[start..end].trim_end_matches(['\r', '\n']).into())?;
            }
            start = end + line.len();
        }
        end += line.len();
    }
    Ok(paragraphs.into())
}

fn find_all(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (text, matches): (&Str, List) = (call.receiver()?, List::default());
    let pattern = runtime.pattern(call.arg::<&Str>(0)?, Flags::default())?;
    count_work(text.len())?;
    let mut groups = Groups::default();
    while pattern.captures(text, groups.get(0), &mut groups)? {
        let group = |index| Value::from(groups.get(index).map(|bytes| text.slice(bytes)));
        matches.push(match groups.count() {
            1 => group(0),
            count => (1..count).map(group).collect::<Vec<_>>().into(),
        })?;
    }
    Ok(matches.into())
}

fn numbers<T: FromStr + Into<Value>>(call: Call, kind: &str, hint: &str) -> Result<Value> {
    let (text, numbers): (&Str, List) = (call.receiver()?, List::default());
    count_work(text.len())?;
    let next = |from: usize, is_digit: bool| {
        (from..text.len()).find(|&at| text.as_bytes()[at].is_ascii_digit() == is_digit)
    };
    let mut end = 0;
    while let Some(start) = next(end, true) {
        end = next(start, false).unwrap_or(text.len());
        let before_minus = text[..start].strip_suffix('-');
        let has_sign = before_minus.is_some_and(|it| !it.ends_with(char::is_alphanumeric));
        let digits = &text[start - usize::from(has_sign)..end];
        let number = digits.parse::<T>().map_err(|_| {
            let message = format!("{} is too large for {kind}", abbreviate(digits));
            Error::new(message).with_hints([hint.to_owned()])
        })?;
        numbers.push(number.into())?;
    }
    Ok(numbers.into())
}
