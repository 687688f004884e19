//! The methods that every value has.

use super::{Body, Builtin, Call, Example, Receiver};
use crate::language::types::{Param, Type};
use crate::runtime::json;
use crate::runtime::value::display::{Notation, to_text_in};
use crate::runtime::value::{Result, Runtime, Value};

pub(super) const ROWS: &[Builtin] = &[
    Builtin {
        on: Receiver::Any,
        name: "toString",
        aliases: &[],
        params: &[Param::optional("indent", Type::Int)],
        returns: Type::String,
        doc: "Gives the text that `println` shows; with an `indent`, each entry of a map has its own line.",
        example: Example { code: "[a: 'b'].toString()", shows: "[a:'b']" },
        body: Body::Value(to_string),
    },
    Builtin {
        on: Receiver::Any,
        name: "toJson",
        aliases: &[],
        params: &[],
        returns: Type::String,
        doc: "Writes the value as JSON.",
        example: Example { code: "[a: [1, 'b']].toJson()", shows: "{\"a\":[1,\"b\"]}" },
        body: Body::Value(|_, call| Ok(json::write(call.receiver)?.into())),
    },
    Builtin {
        on: Receiver::Any,
        name: "className",
        aliases: &[],
        params: &[],
        returns: Type::String,
        doc: "Gives the name of the value's type.",
        example: Example { code: "1.5.className()", shows: "Decimal" },
        body: Body::Value(|_, call| Ok(call.receiver.ty().full_name().into())),
    },
];

fn to_string(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let indent = usize::try_from(call.optional::<i32>(0).unwrap_or(0)).unwrap_or(0);
    Ok(to_text_in(runtime, call.receiver, Notation::Script { indent })?.into())
}
