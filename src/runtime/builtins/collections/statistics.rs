//! `median` and `percentile`.

use super::lazy::map;
use super::reduce::numbers;
use super::stable_sort::sort_by_keys;
use crate::java::number::Decimal;
use crate::language::syntax::operator::BinaryOp::{Add, Divide, Multiply, Subtract};
use crate::runtime::builtins::call::Call;
use crate::runtime::builtins::row::Builtin;
use crate::runtime::ops::arithmetic;
use crate::runtime::value::display::describe;
use crate::runtime::value::{Number, Overflow, Result, Runtime, Sequence, Value, fail};

pub const ROWS: &[Builtin] = rows! {
    /// Returns the middle item in sorted order, or the mean of the middle two, or null if there are
    /// no items. With `closure`, it uses that closure's results instead of the items.
    fn Iterable.median(closure?: Function) -> Any =
        Sink(|runtime, items, call| interpolate(runtime, map(items, call)?, &50.into())),
        added, pure, only_calls, flow(Flow::Visits);
    example "[4, 1, 3, 2].median()" => "2.5";

    /// Returns the `p`th percentile, for `p` from 0 to 100, or null if there are no items. It
    /// interpolates linearly between the two nearest items, as NumPy does by default.
    fn Iterable.percentile(p: Number) -> Any = Sink(percentile), added, pure;
    example "[10, 20, 30, 40].percentile(90)" => "37";
};

fn percentile(runtime: &mut dyn Runtime, items: Sequence, call: Call) -> Result<Value> {
    let percent = call.arg::<Number>(0)?.to_decimal()?;
    if percent.is_negative() || percent.compare(&100.into()).is_gt() {
        fail!("a percentile must be from 0 to 100, not {}", describe(&call.value(0)));
    }
    interpolate(runtime, items, &percent)
}

fn interpolate(runtime: &mut dyn Runtime, items: Sequence, percent: &Decimal) -> Result<Value> {
    let items = numbers(items, "used in a median or a percentile").collect(runtime)?;
    let sorted = sort_by_keys(&items)?;
    let Some(last) = items.len().checked_sub(1) else { return Ok(Value::NULL) };

    // The position is counted in hundredths of an item, which keeps the arithmetic exact.
    let (position, hundred) = (percent.multiply(&(last as i64).into())?, Decimal::from(100));
    let (index, hundredths) = (position.to_long() as usize / 100, position.remainder(&hundred)?);
    let below = &items[sorted[index] as usize];
    if hundredths.is_zero() {
        return Ok(below.clone());
    }
    let above = &items[sorted[index + 1] as usize];
    if let (Some(below), Some(above)) = (below.as_double(), above.as_double()) {
        let step = if below == above { 0.0 } else { above - below };
        return Ok((below + step * hundredths.to_double() / 100.0).into());
    }
    let apply = |op, a: &Value, b: &Value| arithmetic::apply(op, a, b, Overflow::Fail);
    // Starting from a Decimal means that the gap between two longs cannot overflow.
    let gap = apply(Subtract, &apply(Add, &Decimal::from(0).into(), above)?, below)?;
    let offset = apply(Divide, &apply(Multiply, &gap, &hundredths.into())?, &hundred.into())?;
    apply(Add, below, &offset)
}
