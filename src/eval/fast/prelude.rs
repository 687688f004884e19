//! The names that most fast paths use.

pub use std::hint::cold_path;
pub use std::mem::{self, ManuallyDrop};
pub use std::ops::Range;
pub use std::rc::Rc;

pub use super::context::Lowerer;
pub(super) use super::numbers::{Apply, with_operator};
pub use super::usage::{Run, Usage, attempt};
pub use crate::analysis::constant;
pub use crate::eval::arguments::Arguments;
pub use crate::eval::frame::Storage;
pub use crate::eval::function::FunctionCode;
pub use crate::eval::machine::{Flow, Frame, Node, Routine};
pub use crate::eval::nodes::place::{self, Address};
pub use crate::eval::operand::Operand;
pub use crate::eval::options::FastPath;
pub use crate::java::text::Str;
pub use crate::language::ir::{
    self, AccessStyle, Args, Callee, Class, Expr, ExprKind, FunctionId, Home, Literal, MethodCall,
    Pattern, Place, Program, VariableId,
};
pub use crate::language::source::Span;
pub use crate::language::syntax::operator::{BinaryOp, Relation};
pub use crate::language::types::{ClassId, Param, Params, Type};
pub use crate::runtime::builtins::{self, Builtin, Quick};
pub use crate::runtime::ops::interval::Interval;
pub use crate::runtime::ops::primitive::forget_numbers;
pub use crate::runtime::ops::type_check::{TypeCheck, coerce};
pub use crate::runtime::ops::{binary, compare, elements, primitive};
pub use crate::runtime::value::{
    ConstantKey, Function, Instance, List, Map, Outcome, Result, Runtime, Value,
};

/// Marks a closure `#[inline(always)]`. A node whose closures are all inlined makes no calls on its
/// fast path, and so need not save registers.
macro_rules! inlined {
    ($closure:expr) => {{
        #[inline(always)]
        $closure
    }};
}
pub(super) use inlined;
