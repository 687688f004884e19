//! Calls a built-in without the general matching of arguments to parameters.
//!
//! That is valid if the call has at most two arguments, all positional, and at run time they have
//! the types that the built-in declares.

use super::prelude::*;
use crate::eval::nodes::call::CallSite;
use crate::runtime::builtins::{Call, ValueBody};

const MOST_ARGUMENTS: usize = 2;

pub fn needs_no_matching(lowerer: &Lowerer, builtin: &Builtin, args: &Args) -> bool {
    let (params, count) = (Params(builtin.params), args.values.len());
    let may_be_list = |it| {
        let ty = lowerer.facts.type_of(it);
        !ty.is_primitive() && !matches!(ty, Type::Function | Type::String)
    };
    args.names.is_empty()
        && (params.minimum()..=builtin.params.len().min(MOST_ARGUMENTS)).contains(&count)
        && !params.is_variadic()
        && !(count == 1 && params.spreads_a_list() && may_be_list(&args.values[0]))
        && !(lowerer.environment.is_portable && builtin.portability_error(count).is_some())
}

/// Evaluates the arguments and calls a built-in that neither takes nor returns a lazy sequence. Its
/// result is a `Value`, which fits in registers, whereas the `Outcome` of `call` does not.
#[inline(always)]
pub fn call_eager(
    frame: &mut Frame,
    site: &CallSite,
    builtin: &Builtin,
    body: ValueBody,
    this: Value,
) -> Flow<Value> {
    let call = inlined!(|frame: &mut Frame, args: &[Value]| match have_types(builtin, args) {
        true => body(frame, Call { receiver: &this, args, site: Some(site.span) }),
        false => call_in_full(frame, site, builtin, Outcome::Value(this), args)?.into_value(frame),
    });
    with_arguments(frame, site, None, call)
}

/// Evaluates the arguments and calls a built-in of any kind. If `callback` is given, it is passed
/// as the last argument, whose own expression is then not evaluated.
#[inline(never)]
pub fn call(
    frame: &mut Frame,
    site: &CallSite,
    builtin: &Builtin,
    receiver: Outcome,
    callback: Option<&Value>,
) -> Flow<Outcome> {
    with_arguments(frame, site, callback, |frame, args| match have_types(builtin, args) {
        true => frame.run_builtin(builtin, receiver, args, Some(site.span)),
        false => call_in_full(frame, site, builtin, receiver, args),
    })
}

#[inline(always)]
fn with_arguments<T>(
    frame: &mut Frame,
    site: &CallSite,
    callback: Option<&Value>,
    call: impl FnOnce(&mut Frame, &[Value]) -> Result<T>,
) -> Flow<T> {
    let result = match &*site.values {
        [] => call(frame, &[]),
        [only] => {
            let args = [callback.cloned().map_or_else(|| only.eval(frame), Ok)?];
            call(frame, &args)
        }
        [first, second, ..] => {
            let args: [Value; MOST_ARGUMENTS] =
                [first.eval(frame)?, callback.cloned().map_or_else(|| second.eval(frame), Ok)?];
            call(frame, &args)
        }
    };
    result.map_err(|error| frame.raise(error, site.span))
}

#[inline(always)]
fn have_types(builtin: &Builtin, args: &[Value]) -> bool {
    args.iter().zip(builtin.params).all(|(arg, param)| param.ty.is_any() || arg.fits(&param.ty))
}

#[cold]
pub fn call_in_full(
    frame: &mut Frame,
    site: &CallSite,
    builtin: &Builtin,
    receiver: Outcome,
    args: &[Value],
) -> Result<Outcome> {
    frame.call_builtin(builtin, receiver, &mut site.with(args.iter().cloned().collect()))
}
