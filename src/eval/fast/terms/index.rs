//! Indexes that are computed without a node: `3`, `i`, `i - 1`, `n - i` and `y * width + x`.

use super::direct::Direct;
use super::term::{IntConstant, Term};
use crate::eval::fast::prelude::*;
use crate::language::syntax::operator::BinaryOp::{Add, Multiply, Subtract};

/// The bound on the magnitude of each summand of an index. Below it, the sum cannot overflow an int
/// in any order of addition. Larger values take the slow path, which detects overflow.
const LARGEST_PART: i64 = 1 << 29;

/// An index in the form `base * factor ± addend + offset`, where `offset` is a constant and the
/// others are usually variables. Every part but `offset` is optional.
pub struct Index {
    base: Option<Direct>,
    factor: Option<Direct>,
    /// The addend and its sign, which is 1 or -1.
    addend: Option<(Direct, i64)>,
    offset: i64,
}

impl Index {
    /// Stands for a key that is not an index. It is out of range for every list, so lookups miss.
    pub const NONE: Self = Self { base: None, factor: None, addend: None, offset: i64::MAX };

    pub fn of(lowerer: &Lowerer, expr: &Expr) -> Option<Self> {
        let (mut index, mut constants) = (Self { offset: 0, ..Self::NONE }, 0);
        let mut summands = vec![(expr, 1)];
        while let Some((summand, sign)) = summands.pop() {
            match &summand.kind {
                _ if let Some(IntConstant(number)) = IntConstant::of(lowerer, summand) => {
                    index.offset += sign * i64::from(number);
                    constants += i64::from(number).abs();
                }
                ExprKind::Binary(op @ (Add | Subtract), left, right) => {
                    summands
                        .extend([(&**right, if *op == Add { sign } else { -sign }), (left, sign)]);
                }
                ExprKind::Binary(Multiply, left, right) if sign > 0 && index.factor.is_none() => {
                    index.factor = Some(Direct::of(lowerer, right)?);
                    let earlier = index.base.replace(Direct::of(lowerer, left)?);
                    earlier.map_or(Some(()), |it| index.add(it, 1))?;
                }
                _ => index.add(Direct::of(lowerer, summand)?, sign)?,
            }
        }
        if index.addend.is_some() {
            index.base.get_or_insert(Direct::constant(0.into()));
        }
        (constants < LARGEST_PART).then_some(index)
    }

    /// Adds a variable to the sum, or returns `None` if there is no room for it.
    fn add(&mut self, variable: Direct, sign: i64) -> Option<()> {
        let has_room = match self.base {
            None if sign > 0 => self.base.replace(variable).is_none(),
            _ => self.addend.replace((variable, sign)).is_none(),
        };
        has_room.then_some(())
    }

    pub fn is_scaled(&self) -> bool {
        self.factor.is_some() || self.addend.is_some()
    }

    /// Computes the index, or returns `None` if a variable in it is not a usable integer. An
    /// overflow gives an index far out of range. Pass `may_be_scaled` as false only if `is_scaled`
    /// is false: it compiles out the factor and the addend.
    #[inline(always)]
    pub fn get(&self, frame: &Frame, may_be_scaled: bool) -> Option<i64> {
        let offset = self.offset;
        let Some(base) = &self.base else { return Some(offset) };
        let small = |part: i64| (-LARGEST_PART..LARGEST_PART).contains(&part).then_some(part);
        let mut sum = base.whole_number(frame)?;
        if may_be_scaled && let Some(factor) = &self.factor {
            sum = small(sum.checked_mul(factor.whole_number(frame)?)?)?;
        }
        if may_be_scaled && let Some((addend, sign)) = &self.addend {
            sum = small(sum)? + small(addend.whole_number(frame)?)? * sign;
        }
        Some(sum.wrapping_add(offset))
    }
}
