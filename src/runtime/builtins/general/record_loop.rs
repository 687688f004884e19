//! The built-ins that drive the loop over records under `-n`. Only the code that the analysis
//! generates can call them.

use crate::java::text::Str;
use crate::language::ir::AccessStyle;
use crate::language::types::{Param, Type};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::receiver::Receiver;
use crate::runtime::builtins::row::{Body, Builtin, Manual, Need};
use crate::runtime::ops::access;
use crate::runtime::value::display::to_text;
use crate::runtime::value::{List, RecordUses, Result, Runtime, Sequence, Value};

/// Names one of the [`ROWS`], which are in the same order.
#[derive(Clone, Copy)]
pub enum LoopStep {
    Records,
    Fields,
    ReplaceField,
    Write,
    End,
}

const USES: &[Param] = &[
    Param::required("isWhole", Type::Boolean),
    Param::required("fields", Type::Long),
    Param::required("namesRead", Type::List),
    Param::required("required", Type::List),
    Param::required("requiredOfStoredRows", Type::List),
    Param::required("caseSensitive", Type::List),
];
const FIELD: &[Param] = &[
    Param::required("record", Type::Any),
    Param::required("fields", Type::Any),
    Param::required("index", Type::Any),
];
const RECORD: &[Param] = &[Param::required("record", Type::Any)];

pub const ROWS: &[Builtin] = &[
    step("records", USES, Type::Iterator, Body::Source(records)),
    step("fields", &[], Type::List, Body::Value(|runtime, _| Ok(runtime.fields().into()))),
    step("replaceField", FIELD, Type::Any, Body::Value(replace_field)),
    step("writeRecord", RECORD, Type::Any, Body::Value(write_record)),
    step(
        "endRecords",
        &[],
        Type::Boolean,
        Body::Value(|runtime, _| Ok(runtime.end_records()?.into())),
    ),
];

const fn step(name: &'static str, params: &'static [Param], returns: Type, body: Body) -> Builtin {
    let manual = Manual { text: "", example: "", shows: "" };
    Builtin::new(Receiver::Global, name, params, returns, manual, body).needs(Need::Input)
}

fn records(runtime: &mut dyn Runtime, call: Call) -> Result<Sequence> {
    let names = |index| -> Result<Vec<Str>> {
        Ok(call.arg::<&List>(index)?.to_vec().into_iter().filter_map(Value::into_string).collect())
    };
    runtime.begin_records(RecordUses {
        is_whole: call.value(0).is_truthy(),
        fields: call.arg(1)?,
        names_read: names(2)?,
        required: names(3)?,
        required_of_stored_rows: names(4)?,
        case_sensitive: names(5)?,
    });
    Ok(Sequence::from_fn(|runtime| runtime.read_record()))
}

/// Copies `fields[index]` into the record. Before and after the loop there is no record to change.
fn replace_field(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let (record, index) = (call.value(0), call.value(2).cell_to_number()?);
    let (Some(line), Some(position)) = (record.as_string(), index.as_number()) else {
        return Ok(record);
    };
    let field = access::get(&call.value(1), &index, AccessStyle::Square)?;
    let text = if field.is_null() { Str::from("") } else { to_text(runtime, &field)? };
    runtime.replace_field(line, position.to_long(), &text).map(Value::from)
}

fn write_record(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    runtime.write_record(&call.value(0)).map(|()| Value::NULL)
}
