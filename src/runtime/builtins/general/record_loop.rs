//! The steps of the loop over records, as rows that no script can name.

use crate::language::types::{Param, Type};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::receiver::Receiver;
use crate::runtime::builtins::row::{Body, Builtin, Need};
use crate::runtime::value::{List, Result, Runtime, Sequence, Value};

/// In the order of [`ROWS`].
#[derive(Clone, Copy)]
pub enum LoopStep {
    Records,
    Fields,
    Write,
    End,
}

const USES: &[Param] = &[
    Param::required("isWhole", Type::Boolean),
    Param::required("fields", Type::Long),
    Param::required("columns", Type::List),
];
const RECORD: &[Param] = &[Param::required("record", Type::Any)];

pub const ROWS: &[Builtin] = &[
    step("records", USES, Type::Iterator, Body::Source(records)),
    step("fields", &[], Type::List, Body::Value(|runtime, _| Ok(runtime.fields().into()))),
    step("writeRecord", RECORD, Type::Any, Body::Value(write_record)),
    step(
        "endRecords",
        &[],
        Type::Boolean,
        Body::Value(|runtime, _| Ok(runtime.end_records().into())),
    ),
];

const fn step(name: &'static str, params: &'static [Param], returns: Type, body: Body) -> Builtin {
    Builtin::new(Receiver::Global, name, params, returns, "", body).needs(Need::Input)
}

fn records(runtime: &mut dyn Runtime, call: Call) -> Result<Sequence> {
    let (fields, columns): (i64, &List) = (call.arg(1)?, call.arg(2)?);
    let columns = columns.to_vec().into_iter().filter_map(Value::into_string).collect();
    runtime.begin_records(call.value(0).is_truthy(), fields, columns);
    Ok(Sequence::from_fn(|runtime| runtime.read_record()))
}

fn write_record(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    runtime.write_record(&call.value(0)).map(|()| Value::NULL)
}
