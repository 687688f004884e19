//! Matches arguments to parameters at run time, for calls that the resolver could not check.

use smallvec::SmallVec;

use super::machine::Routine;
use crate::java::text::Str;
use crate::language::diagnostic::{CLOSURE_NAME, mention};
use crate::language::source::Span;
use crate::language::types::{ArgumentError, Param, Params, Presence};
use crate::runtime::ops::convert::cast;
use crate::runtime::value::{Error, Result, Runtime, Value};

pub type Values = SmallVec<[Value; 3]>;

/// The arguments of a call, as they were written.
pub struct Arguments<'a> {
    pub values: Values,
    /// The name of each value, as in `f(x: 1, y: 2)`. Empty if the arguments are positional.
    pub names: &'a [Str],
    /// The span of the call, or `None` if a built-in makes the call.
    pub site: Option<Span>,
}

impl Arguments<'_> {
    pub fn positional(values: Values) -> Self {
        Self { values, names: &[], site: None }
    }

    /// Puts the values in parameter order and casts them to the parameters' types. An omitted
    /// argument becomes `Value::ABSENT`, or is left off the end.
    #[inline]
    pub fn bind(&mut self, runtime: &mut dyn Runtime, callee: &str, to: &[Param]) -> Result<()> {
        if self.names.is_empty() && already_fit(to, &self.values) {
            return Ok(());
        }
        self.rearrange(runtime, callee, to)
    }

    #[inline]
    pub fn bind_to_routine(&mut self, runtime: &mut dyn Runtime, routine: &Routine) -> Result<()> {
        if self.names.is_empty() && routine.untyped_arity == Some(self.values.len()) {
            return Ok(());
        }
        self.bind(runtime, &routine.name, &routine.signature.params)
    }

    /// Moves the values into the parameters' slots. An omitted one stays absent until its default
    /// is computed.
    pub fn move_into(&mut self, slots: &mut [Value]) {
        let mut values = self.values.iter_mut().map(Value::take);
        slots.fill_with(|| values.next().unwrap_or(Value::ABSENT));
    }

    fn rearrange(&mut self, runtime: &mut dyn Runtime, callee: &str, to: &[Param]) -> Result<()> {
        let ordered = if self.names.is_empty() { self.by_position(to) } else { self.by_name(to) };
        ordered.map_err(|error| misfit(callee, &error, self.values.len()))?;
        for (param, value) in to.iter().zip(&mut self.values) {
            if !value.is_absent() {
                *value = cast_argument(runtime, callee, param, value.take())?;
            }
        }
        Ok(())
    }

    fn by_position(&mut self, params: &[Param]) -> std::result::Result<(), ArgumentError> {
        let values = &mut self.values;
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

    fn by_name(&mut self, params: &[Param]) -> std::result::Result<(), ArgumentError> {
        let positions = Params(params).match_names(self.names)?;
        let blank = Values::from_elem(Value::ABSENT, params.len());
        for (position, value) in
            positions.into_iter().zip(std::mem::replace(&mut self.values, blank))
        {
            self.values[position] = value;
        }
        Ok(())
    }
}

pub fn cast_argument(
    runtime: &mut dyn Runtime,
    callee: &str,
    param: &Param,
    value: Value,
) -> Result<Value> {
    let context =
        |error: Error| error.in_context(&format!("`{}` of {}", param.name, mention(callee)));
    cast(runtime, value, &param.ty).map_err(context)
}

/// Whether the positional arguments can be passed as they are: each has its parameter's type, no
/// required one is missing, and none must be spread or gathered into a list.
#[inline]
fn already_fit(params: &[Param], values: &[Value]) -> bool {
    let Some((given, left_out)) = params.split_at_checked(values.len()) else { return false };
    let fits = |(param, value): (&Param, &Value)| {
        param.presence != Presence::Variadic && value.fits(&param.ty)
    };
    left_out.iter().all(|param| param.presence != Presence::Required)
        && given.iter().zip(values).all(fits)
        && !is_list_to_spread(params, values)
}

/// Whether the only argument is a list to spread over the parameters. `f([1, 2])` means `f(1, 2)`,
/// unless `f` has exactly one parameter or requires exactly one.
fn is_list_to_spread(params: &[Param], values: &[Value]) -> bool {
    matches!(values, [only] if only.as_list().is_some() && Params(params).spreads_a_list())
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
