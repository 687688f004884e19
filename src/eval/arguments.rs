//! Matching arguments to parameters as the script runs, for calls that the resolver could not see.

use smallvec::SmallVec;

use crate::java::text::Str;
use crate::language::diagnostic::{CLOSURE_NAME, mention};
use crate::language::types::{ArgumentError, Param, Params, Presence};
use crate::runtime::ops::convert::cast;
use crate::runtime::value::{Error, Result, Runtime, Value};

pub type Values = SmallVec<[Value; 3]>;

/// Whether the values already suit the parameters, one for one, so that there is nothing to do.
#[inline]
pub fn already_fit(params: &[Param], values: &[Value]) -> bool {
    let (given, left_out) = params.split_at(values.len().min(params.len()));
    let fits = |(param, value): (&Param, &Value)| {
        param.presence != Presence::Variadic && (param.ty.is_any() || value.is_a(&param.ty))
    };
    values.len() == given.len()
        && left_out.iter().all(|param| param.presence != Presence::Required)
        && given.iter().zip(values).all(fits)
        && !is_list_to_spread(params, values)
}

fn is_list_to_spread(params: &[Param], values: &[Value]) -> bool {
    matches!(values, [only] if only.as_list().is_some() && Params(params).spreads_a_list())
}

/// Puts the values in the order of the parameters, with their types. Those left out are absent,
/// or missing from the end. `names` has a name for each value, or is empty.
#[inline]
pub fn bind(
    runtime: &mut dyn Runtime,
    callee: &str,
    params: &[Param],
    values: &mut Values,
    names: &[Str],
) -> Result<()> {
    if names.is_empty() && already_fit(params, values) {
        return Ok(());
    }
    rearrange(runtime, callee, params, values, names)
}

fn rearrange(
    runtime: &mut dyn Runtime,
    callee: &str,
    params: &[Param],
    values: &mut Values,
    names: &[Str],
) -> Result<()> {
    let ordered =
        if names.is_empty() { by_position(params, values) } else { by_name(params, values, names) };
    ordered.map_err(|error| misfit(callee, &error, values.len()))?;
    for (param, value) in params.iter().zip(values) {
        if !value.is_absent() {
            let context = |error: Error| {
                error.in_context(&format!("`{}` of {}", param.name, mention(callee)))
            };
            *value = cast(runtime, value.take(), &param.ty).map_err(context)?;
        }
    }
    Ok(())
}

#[cold]
fn misfit(callee: &str, error: &ArgumentError, given: usize) -> Error {
    let hint = match error {
        ArgumentError::Missing(_) if callee == CLOSURE_NAME && given == 1 => Some(
            "if `each` or `map` calls it, it gets only the item; `mapWithIndex` adds the index"
                .into(),
        ),
        _ => error.hint(),
    };
    Error::new(format!("{} {error}", mention(callee))).with_hints(hint)
}

fn by_position(params: &[Param], values: &mut Values) -> std::result::Result<(), ArgumentError> {
    if is_list_to_spread(params, values)
        && let Some(list) = values.pop().as_ref().and_then(Value::as_list)
    {
        values.extend(list.items().iter().cloned());
    }
    Params(params).check_count(values.len())?;
    if Params(params).is_variadic() && values.len() >= params.len() {
        let rest: Vec<Value> = values.drain(params.len() - 1..).collect();
        values.push(rest.into());
    }
    Ok(())
}

fn by_name(
    params: &[Param],
    values: &mut Values,
    names: &[Str],
) -> std::result::Result<(), ArgumentError> {
    let positions = Params(params).match_names(names)?;
    let given = std::mem::replace(values, Values::from_elem(Value::ABSENT, params.len()));
    for (position, value) in positions.into_iter().zip(given) {
        values[position] = value;
    }
    Ok(())
}
