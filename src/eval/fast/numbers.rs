//! Helpers for nodes that work on ints, longs and doubles.

use crate::runtime::value::Value;

/// Evaluates `$body` with `$apply` bound to a closure that is `primitive::$function` for `$op`.
/// Each listed operator has its own closure, so a node that holds it has code for that one alone.
macro_rules! with_operator {
    ($function:ident, $op:expr, [$($fixed:ident),*], |$apply:ident| $body:expr) => {
        match $op {
            $(BinaryOp::$fixed => {
                let $apply = inlined!(|a: &_, b: &_| primitive::$function(BinaryOp::$fixed, a, b));
                $body
            })*
            op => {
                let $apply = inlined!(move |a: &_, b: &_| primitive::$function(op, a, b));
                $body
            }
        }
    };
}
pub(super) use with_operator;

/// A closure from [`with_operator`].
pub trait Apply: Fn(&Value, &Value) -> Option<Value> + Copy + 'static {}

impl<F: Fn(&Value, &Value) -> Option<Value> + Copy + 'static> Apply for F {}
