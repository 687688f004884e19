//! Reading and writing JSON and CSV.

use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::csv::{self, Formulas, Rows, Writer};
use crate::runtime::input::Reader;
use crate::runtime::json::{self, Style};
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{List, Result, Runtime, Sequence, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Reads the text as JSON.
    fn String.fromJson() -> Any = Value(|_, call| json::read(call.receiver()?)), pure;
    example "'{\"a\": [1, 2.50]}'.fromJson()" => "[a:[1, 2.50]]";

    /// Writes the value as JSON in ASCII; with an `indent`, in UTF-8 and over lines, as `jq` does.
    fn Any.toJson(indent?: Int) -> String = Value(to_json), pure, extended;
    example "[a: [1, 'b']].toJson()" => "{\"a\":[1,\"b\"]}";

    /// Reads the text as CSV: a list of maps from the header's names to strings, or of lists if `header` is false.
    fn String.fromCsv(header?: Any, separator?: String) -> List = Value(from_csv), pure, added;
    example "'a;b\\n1;2'.fromCsv()" => "[[a:'1', b:'2']]";

    /// Writes maps, under a header, or lists as CSV; text such as `=A1` gets a `'` before it, unless `formulas` is true.
    fn Iterable.toCsv(separator?: String, formulas?: Boolean) -> String = Sink(to_csv), added;
    example "[[a: 1, b: 'x,y']].toCsv().lines()" => "['a,b', '1,\"x,y\"']";
};

fn to_json(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let indent = match call.optional::<i32>(0) {
        Some(indent @ ..0) => fail!("the indent of `toJson` cannot be negative, as {indent} is"),
        indent => indent.map(|indent| indent as usize),
    };
    Ok(json::write(call.receiver, Style { indent, spellings: None })?.into())
}

fn from_csv(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (text, header): (&Str, Value) = (call.receiver()?, call.value(0));
    let Some(has_header) = header.as_boolean().or(header.is_null().then_some(true)) else {
        fail!(
            "the `header` of `fromCsv` is true or false; for a separator, write `fromCsv(separator: ';')`"
        );
    };
    let separator = call.optional::<&Str>(1).map(|it| csv::separator(it)).transpose()?;
    let text = text.strip_prefix('\u{FEFF}').map_or_else(|| text.clone(), Str::from);
    let (reader, wait, list) = (&mut Reader::of_text(text), &mut || Ok(()), List::default());
    let mut rows = Rows::open(reader, wait, separator, has_header)?;
    while let Some(row) = rows.next(reader, wait)? {
        list.push(row)?;
    }
    Ok(list.into())
}

fn to_csv(runtime: &mut dyn Runtime, mut rows: Sequence, call: Call) -> Result<Value> {
    let separator = call.optional::<&Str>(0).map_or(Ok(b','), |it| csv::separator(it))?;
    let formulas = if call.value(1).is_truthy() { Formulas::Any } else { Formulas::None };
    let (mut writer, mut text) = (Writer::new(separator), String::new());
    while let Some(row) = rows.next(runtime)? {
        let header = writer.header_for(runtime, &row, formulas)?;
        for line in header.into_iter().chain([writer.row(runtime, &row, formulas)?]) {
            check_size::<u8>(text.len() + line.len())?;
            text.extend([&line, "\n"]);
        }
    }
    Ok(text.into())
}
