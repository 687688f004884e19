//! The global functions that Jactl on the JVM also has.

use std::time::Duration;

use smallvec::SmallVec;

use crate::java::number::Decimal;
use crate::java::sprintf::{self, Argument, FormatError, Untyped};
use crate::java::text::Str;
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::{Builtin, Need};
use crate::runtime::value::display::{Notation, to_text_in};
use crate::runtime::value::{
    Content, Error, Fault, List, Result, Runtime, Sequence, Value, View, fail,
};

pub const ROWS: &[Builtin] = rows! {
    /// Reads the next line of input without its newline, or returns null at the end of the input.
    fn Global.nextLine() -> String =
        Value(|runtime, _| Ok(runtime.read_line()?.into())), needs(Need::Input);
    example "nextLine() ?: 'no more'" => "no more";

    /// Calls `closure` repeatedly, and yields its results until one is null.
    fn Global.stream(closure: Function) -> Iterator = Source(stream), pure, only_calls,
        flow(Flow::Maps);
    example "def n = 0; stream{ n++ if n < 3 }" => "[0, 1, 2]";

    /// Formats the arguments as Java's `String.format` does.
    fn Global.sprintf(format: String, args: Rest) -> String = Value(sprintf);
    example "sprintf('%-4s|%6.2f', 'pi', 3.14159)" => "pi  |  3.14";

    /// Waits for `timeMs` milliseconds, then returns `data`.
    fn Global.sleep(timeMs: Long, data?: Any) -> Any = Value(sleep), needs(Need::Clock);
    example "sleep(1, 'awake')" => "awake";

    /// Returns the milliseconds since the start of 1970, UTC.
    fn Global.timestamp() -> Long = Value(timestamp), needs(Need::Clock);
    example "timestamp() > 0" => "true";

    /// Returns the nanoseconds since an arbitrary moment, for measuring elapsed time.
    fn Global.nanoTime() -> Long = Value(nano_time), needs(Need::Clock);
    example "nanoTime() <= nanoTime()" => "true";

    /// Returns a random number that is at least 0 and less than `bound`. It is not
    /// cryptographically secure.
    fn Global.random(bound: Long) -> Long = Value(random), needs(Need::Random);
    example "random(6) in [0, 1, 2, 3, 4, 5]" => "true";

    /// Returns a random UUID. It is not cryptographically secure.
    fn Global.uuid() -> String = Value(uuid), needs(Need::Random);
    example "uuid().size()" => "36";

    /// Runs `commit` and gives its value; nothing is saved, so `recover` never runs.
    fn Global.checkpoint(commit?: Function, recover?: Function) -> Any =
        Value(checkpoint), pure, only_calls;
    example "checkpoint{ 'done' }{ 'restored' }" => "done";
};

fn stream(_: &mut dyn Runtime, call: Call) -> Result<Sequence> {
    let source = call.callback(0)?;
    Ok(Sequence::from_fn(move |runtime| {
        match source.call_bare(runtime) {
            // An error caused by null ends the stream, so `stream{ nextLine() as int }` stops at
            // the end of the input.
            Err(error) if error.fault() == Fault::Null => Ok(None),
            item => Ok(Some(item?).filter(|item| !item.is_null())),
        }
    }))
}

fn sprintf(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    let template: &Str = call.arg(0)?;
    let Some(list) = call.optional::<&List>(1) else {
        return Ok(sprintf::format(template, &[])?.into());
    };
    // The formatter takes only scalars and strings, so other values are converted to text first.
    let mut shown: Vec<(String, String)> = Vec::new();
    for value in (0..list.len()).filter_map(|index| list.get(index)) {
        if simple_argument(&value).is_none() {
            shown.push((to_text_in(runtime, &value, Notation::Java)?, value.ty().to_string()));
        }
    }
    let mut others = shown.iter().map(|(text, type_name)| Argument::Other { text, type_name });
    let (values, mut arguments) = (list.items(), SmallVec::<[Argument; 8]>::new());
    arguments.extend(values.iter().filter_map(|it| simple_argument(it).or_else(|| others.next())));
    Ok(sprintf::format(template, &arguments).map_err(with_fraction_hint)?.into())
}

/// A whole number under `%f` is often a quotient that has already lost its fraction.
#[cold]
fn with_fraction_hint(error: FormatError) -> Error {
    let is_whole =
        matches!(&error, FormatError::WrongType { found, .. } if found == "int" || found == "long");
    let hint = "multiply by `1.0`, before any `/`, which drops the fraction of whole numbers";
    Error::from(error).with_hints(is_whole.then(|| hint.to_owned()))
}

fn simple_argument(value: &Value) -> Option<Argument<'_>> {
    if value.is_data() { Some(Argument::Untyped(value)) } else { typed_argument(value) }
}

impl Untyped for Value {
    fn plain(&self) -> Argument<'_> {
        typed_argument(self).unwrap_or(Argument::Null)
    }

    fn number(&self) -> std::result::Result<Decimal, String> {
        let Some(cell) = self.as_data_cell() else {
            return Ok(self.as_whole().unwrap_or_default().into());
        };
        match cell.content() {
            Content::Whole(number) => Ok(number.into()),
            Content::Decimal(number) => Ok(number),
            _ => Err(cell.describe()),
        }
    }
}

fn typed_argument(value: &Value) -> Option<Argument<'_>> {
    Some(match value.view() {
        View::Null => Argument::Null,
        View::Boolean(truth) => Argument::Boolean(truth),
        View::Byte(number) => Argument::Byte(number),
        View::Int(number) => Argument::Int(number),
        View::Long(number) => Argument::Long(number),
        View::Double(number) => Argument::Double(number),
        View::Decimal(number) => Argument::Decimal(number),
        View::String(text) => Argument::Text(text),
        _ => return None,
    })
}

fn sleep(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    if let Ok(milliseconds @ 1..) = u64::try_from(call.arg::<i64>(0)?) {
        runtime.sleep(Duration::from_millis(milliseconds))?;
    }
    Ok(call.value(1))
}

fn timestamp(runtime: &mut dyn Runtime, _: Call) -> Result<Value> {
    Ok((runtime.host().now().as_millis() as i64).into())
}

fn nano_time(runtime: &mut dyn Runtime, _: Call) -> Result<Value> {
    Ok((1 + runtime.host().elapsed().as_nanos() as i64).into())
}

fn random(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    match call.arg::<i64>(0)? {
        bound @ 1.. => Ok(fastrand::Rng::with_seed(runtime.host().random()).i64(0..bound).into()),
        bound => fail!("the bound of `random` must be above 0, not {bound}"),
    }
}

fn uuid(runtime: &mut dyn Runtime, _: Call) -> Result<Value> {
    const MARKS: u128 = 0x4 << 76 | 0b10 << 62;
    const MARKS_MASK: u128 = 0xF << 76 | 0b11 << 62;
    let bits = u128::from(runtime.host().random()) << 64 | u128::from(runtime.host().random());
    let hex = format!("{:032x}", bits & !MARKS_MASK | MARKS);
    Ok([&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-").into())
}

fn checkpoint(runtime: &mut dyn Runtime, call: Call) -> Result<Value> {
    call.optional(0).map_or(Ok(Value::NULL), |commit| runtime.call_with_none(commit))
}
