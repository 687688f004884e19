//! Handing a built-in its arguments as they are, without the general matching.
//!
//! That is valid if they are few, given by position, and as many as it takes, and if they turn out
//! to have its types.

use super::context::Lowerer;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::call::CallSite;
use crate::language::ir::Args;
use crate::language::types::Params;
use crate::runtime::builtins::{Builtin, Call, ValueBody};
use crate::runtime::value::{Outcome, Result, Value};

const MOST_ARGUMENTS: usize = 2;

pub fn takes_as_they_are(lowerer: &Lowerer, builtin: &Builtin, args: &Args) -> bool {
    let (params, count) = (Params(builtin.params), args.values.len());
    args.names.is_empty()
        && (params.minimum()..=builtin.params.len().min(MOST_ARGUMENTS)).contains(&count)
        && !params.is_variadic()
        && !(count == 1 && params.spreads_a_list())
        && !(lowerer.environment.is_portable && builtin.portability_error(count).is_some())
}

/// Calls a built-in in which nothing is lazy. Unlike an `Outcome`, its result fits in registers.
#[inline(always)]
pub fn call_eager(
    frame: &mut Frame,
    site: &CallSite,
    builtin: &Builtin,
    body: ValueBody,
    receiver: Value,
) -> Flow<Value> {
    with_arguments(
        frame,
        site,
        #[inline(always)]
        |frame, args| match have_types(builtin, args) {
            true => body(frame, Call { receiver: &receiver, args, site: Some(site.span) }),
            false => {
                in_full(frame, site, builtin, Outcome::Value(receiver), args)?.into_value(frame)
            }
        },
    )
}

/// Calls any built-in.
#[inline(never)]
pub fn call(
    frame: &mut Frame,
    site: &CallSite,
    builtin: &Builtin,
    receiver: Outcome,
) -> Flow<Outcome> {
    with_arguments(frame, site, |frame, args| match have_types(builtin, args) {
        true => frame.run_builtin(builtin, receiver, args, Some(site.span)),
        false => in_full(frame, site, builtin, receiver, args),
    })
}

#[inline(always)]
fn with_arguments<T>(
    frame: &mut Frame,
    site: &CallSite,
    call: impl FnOnce(&mut Frame, &[Value]) -> Result<T>,
) -> Flow<T> {
    let result = match &*site.values {
        [] => call(frame, &[]),
        [only] => {
            let args = [only.eval(frame)?];
            call(frame, &args)
        }
        [first, second, ..] => {
            let args: [Value; MOST_ARGUMENTS] = [first.eval(frame)?, second.eval(frame)?];
            call(frame, &args)
        }
    };
    result.map_err(|error| frame.raise(error, site.span))
}

#[inline(always)]
fn have_types(builtin: &Builtin, args: &[Value]) -> bool {
    args.iter().zip(builtin.params).all(|(arg, param)| arg.fits(&param.ty))
}

#[cold]
fn in_full(
    frame: &mut Frame,
    site: &CallSite,
    builtin: &Builtin,
    receiver: Outcome,
    args: &[Value],
) -> Result<Outcome> {
    frame.call_builtin(builtin, receiver, &mut site.with(args.iter().cloned().collect()))
}
