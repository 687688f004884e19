//! Indexes that are computed without a node: `3`, `i`, `i - 1`, `n - 1 - i` and `y * width + x`.

use super::direct::Direct;
use super::term::{IntConstant, Path};
use crate::eval::fast::numbers::as_likely_int;
use crate::eval::fast::prelude::*;
use crate::language::syntax::operator::BinaryOp::{Add, Multiply, Subtract};

/// The bound on the magnitude of each summand of an index. Below it, the sum cannot overflow an int
/// in any order of addition. Larger values take the slow path, which detects overflow.
const LARGEST_PART: i64 = 1 << 29;

/// An index expression in the form `±base * factor ± addend + offset`, where `offset` is a constant
/// and the others are usually variables. Every part but `offset` is optional.
pub struct Index {
    is_constant: bool,
    base: Direct,
    scaling: Option<Box<Scaling>>,
    offset: i64,
}

struct Scaling {
    sign: i64,
    factor: Option<Direct>,
    addend: Option<(i64, Direct)>,
}

/// One non-constant summand of an index, `±x` or `±x * y`: the sign (1 or -1), `x`, and any `y`.
type Part = (i64, Direct, Option<Direct>);

impl Index {
    /// A sentinel for a key that is not an index. It is out of range for every list, so lookups
    /// miss.
    pub const NONE: Self = Self {
        is_constant: true,
        base: Direct::constant(Value::NULL),
        scaling: None,
        offset: i64::MAX,
    };

    pub fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        let (mut parts, mut constants) = (Vec::new(), Vec::new());
        split_sum(lowerer, expr, 1, &mut parts, &mut constants)?;
        if constants.iter().map(|it| it.abs()).sum::<i64>() >= LARGEST_PART {
            return None;
        }
        let offset = constants.iter().sum();
        parts.sort_by_key(|(sign, _, factor)| (factor.is_some(), *sign));
        let Some((sign, base, factor)) = parts.pop() else {
            return Some(Self { offset, ..Self::NONE });
        };
        let addend = match parts.pop() {
            None => None,
            Some((sign, addend, None)) if parts.is_empty() => Some((sign, addend)),
            Some(_) => return None,
        };
        let is_scaled = sign < 0 || factor.is_some() || addend.is_some();
        let scaling = is_scaled.then(|| Box::new(Scaling { sign, factor, addend }));
        Some(Self { is_constant: false, base, scaling, offset })
    }

    pub fn is_scaled(&self) -> bool {
        self.scaling.is_some()
    }

    /// Computes the index, or returns `None` if a variable in it is not a usable integer. An
    /// overflow gives an index far out of range. Pass `may_be_scaled` as false only if `is_scaled`
    /// is false: it compiles out the multiplication.
    #[inline(always)]
    pub fn get(&self, frame: &Frame, may_be_scaled: bool) -> Option<i64> {
        if self.is_constant {
            return Some(self.offset);
        }
        let mut sum = as_likely_int(self.base.get(frame)?)?;
        if may_be_scaled && let Some(scaling) = &self.scaling {
            sum = scaling.apply(frame, sum)?;
        }
        Some(sum.wrapping_add(self.offset))
    }
}

impl Scaling {
    #[inline(always)]
    fn apply(&self, frame: &Frame, mut base: i64) -> Option<i64> {
        let small = |part: i64| (-LARGEST_PART..LARGEST_PART).contains(&part).then_some(part);
        if let Some(factor) = &self.factor {
            base = base.checked_mul(factor.whole_number(frame)?)?;
        }
        let product = small(base)? * self.sign;
        let Some((sign, addend)) = &self.addend else { return Some(product) };
        Some(product + small(addend.whole_number(frame)?)? * sign)
    }
}

fn split_sum(
    lowerer: &Lowerer,
    expr: &Expr,
    sign: i64,
    parts: &mut Vec<Part>,
    constants: &mut Vec<i64>,
) -> Option<()> {
    let direct = |operand| Direct::of(lowerer, operand);
    match &expr.kind {
        _ if let Some(IntConstant(number)) = IntConstant::of(lowerer, expr) => {
            constants.push(sign * i64::from(number));
        }
        ExprKind::Binary(op @ (Add | Subtract), left, right) => {
            split_sum(lowerer, left, sign, parts, constants)?;
            split_sum(lowerer, right, if *op == Add { sign } else { -sign }, parts, constants)?;
        }
        ExprKind::Binary(Multiply, left, right) => {
            parts.push((sign, direct(left)?, Some(direct(right)?)))
        }
        _ => parts.push((sign, direct(expr)?, None)),
    }
    Some(())
}
