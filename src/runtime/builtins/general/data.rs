//! Reading and writing JSON and CSV, and drawing tables and charts.

use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::csv::{Dialect, Rows, Writer};
use crate::runtime::input::Reader;
use crate::runtime::json::{self, Style};
use crate::runtime::table::{self, Table};
use crate::runtime::value::{List, Map, RecordUses, Result, Runtime, Sequence, Value, fail};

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

    /// Writes lists, or maps under a header of all their keys, as CSV. Text such as `=A1` gets a `'` before it, unless it was read from CSV or `formulas` is true.
    fn Iterable.toCsv(separator?: String, formulas?: Boolean) -> String = Sink(to_csv), added;
    example "[[a: 1, b: 'x,y']].toCsv().lines()" => "['a,b', '1,\"x,y\"']";

    /// Lays out the entries as aligned columns. If every value is a map, its keys become the header.
    fn Map.toTable() -> String = Value(map_to_table), added;
    example "[tea: 12, bread: 7].toTable().lines()" => "['tea    12', 'bread   7']";

    /// Lays out lists, or maps under a header of all their keys, as aligned columns with numbers to the right.
    fn Iterable.toTable() -> String = Sink(to_table), added;
    example "[[item: 'tea', n: 12]].toTable().lines()" => "['item   n', 'tea   12']";

    /// Draws a map of numbers, or `[label, number]` pairs, as a bar chart that is `width`, or 80, columns wide.
    fn Iterable.chart(width?: Int) -> String = Sink(chart), added;
    example "[a: 4, b: 2].chart(8).lines()" => "['a ████ 4', 'b ██   2']";
};

fn to_json(_: &mut dyn Runtime, call: Call) -> Result<Value> {
    let indent = match call.optional::<i32>(0) {
        Some(indent @ ..0) => fail!("the indent of `toJson` cannot be negative, as {indent} is"),
        indent => indent.map(|indent| indent as usize),
    };
    Ok(json::write(call.receiver, Style { indent, spellings: None })?.into())
}

fn from_csv(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (text, header): (&Str, Value) = (call.receiver()?, call.value(0));
    let Some(has_header) = header.as_boolean().or(header.is_null().then_some(true)) else {
        fail!(
            "the `header` of `fromCsv` is true or false; for a separator, write `fromCsv(separator: ';')`"
        );
    };
    let dialect = call.optional::<&Str>(1).map(|it| Dialect::separated_by(it)).transpose()?;
    let text = text.strip_prefix('\u{FEFF}').map_or_else(|| text.clone(), Str::from);
    let (reader, wait, list) = (&mut Reader::of_text(text), &mut || Ok(()), List::default());
    let mut rows = Rows::open(reader, wait, dialect, has_header)?;
    let uses =
        RecordUses { case_sensitive: runtime.case_sensitive_keys(), ..RecordUses::default() };
    rows.set_columns("the text", &uses)?;
    while let Some(row) = rows.next(reader, wait)? {
        list.push(row)?;
    }
    Ok(list.into())
}

fn to_csv(runtime: &mut dyn Runtime, rows: Sequence, call: Call) -> Result<Value> {
    let dialect =
        call.optional::<&Str>(0).map_or(Ok(Dialect::CSV), |it| Dialect::separated_by(it))?;
    let allows_formulas = call.value(1).as_boolean().unwrap_or_else(|| runtime.allows_formulas());
    let rows = rows.collect(runtime)?;
    Ok(Writer::new(dialect, allows_formulas).write_all(runtime, &rows)?.into())
}

fn map_to_table(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    Ok(Table::of_map(runtime, call.receiver::<&Map>()?)?.draw()?.into())
}

fn to_table(runtime: &mut dyn Runtime, mut rows: Sequence, _: Call) -> Result<Value> {
    let mut table = Table::default();
    while let Some(row) = rows.next(runtime)? {
        table.push(runtime, &row)?;
    }
    Ok(table.draw()?.into())
}

fn chart(runtime: &mut dyn Runtime, pairs: Sequence, call: Call) -> Result<Value> {
    match call.optional::<i32>(0).unwrap_or(80) {
        width @ ..1 => fail!("the width of a chart must be above 0, not {width}"),
        width => Ok(table::chart(runtime, pairs, width as usize)?.into()),
    }
}
