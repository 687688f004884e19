//! The typing rules of operators: which operand types each accepts, and its result type.

use super::Type;
use crate::language::syntax::operator::{BinaryOp, Relation, UnaryOp};

/// The numeric types, from narrowest to widest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Numeric {
    Byte,
    Int,
    Long,
    Double,
    Decimal,
}

impl Numeric {
    pub fn is_whole(self) -> bool {
        self <= Self::Long
    }

    /// Numeric promotion: the type in which `op` is computed, which is the wider operand's, or the
    /// left operand's for a shift. Returns `None` for a bitwise operator on a non-integer.
    #[inline]
    pub fn promote(op: BinaryOp, left: Self, right: Self) -> Option<Self> {
        if op.is_bitwise() && !(left.is_whole() && right.is_whole()) {
            return None;
        }
        Some(if op.is_shift() { left } else { left.max(right) })
    }
}

impl From<Numeric> for Type {
    fn from(numeric: Numeric) -> Self {
        match numeric {
            Numeric::Byte => Self::Byte,
            Numeric::Int => Self::Int,
            Numeric::Long => Self::Long,
            Numeric::Double => Self::Double,
            Numeric::Decimal => Self::Decimal,
        }
    }
}

/// The type of `left op right`, or `None` if no values of these types can be combined.
pub fn binary_result(op: BinaryOp, left: &Type, right: &Type) -> Option<Type> {
    use BinaryOp::{Add, Compare, Multiply, ShiftLeft, Subtract};

    let (left, right) = (left.stored(), right.stored());
    match (op, &left, &right) {
        (Compare, Type::List, Type::List) => Some(Type::Int),
        (Compare, ..) => are_ordered(&left, &right).then_some(Type::Int),
        (Add | Subtract | ShiftLeft, Type::Any, _) => Some(Type::Any),
        (Add, Type::String, _) => Some(Type::String),
        (Multiply, Type::String, count) if count.is_any() || count.is_numeric() => Some(left),
        (Add | ShiftLeft, Type::List, _) => Some(Type::List),
        (Add | Subtract, Type::Map, Type::Map | Type::Any) | (Subtract, Type::Map, Type::List) => {
            Some(Type::Map)
        }
        _ => numeric_result(op, &left, &right),
    }
}

fn numeric_result(op: BinaryOp, left: &Type, right: &Type) -> Option<Type> {
    // Check a dynamically typed operand as `byte`, which every operator accepts, so that only an
    // operation that is certain to fail is rejected.
    let at_best = |ty: &Type| if ty.is_any() { Some(Numeric::Byte) } else { ty.numeric() };
    let result = Numeric::promote(op, at_best(left)?, at_best(right)?)?;
    let is_known = !left.is_any() && (op.is_shift() || !right.is_any());
    Some(if is_known { result.into() } else { Type::Any })
}

pub fn relation_is_defined(relation: Relation, left: &Type, right: &Type) -> bool {
    match relation {
        Relation::Equal | Relation::NotEqual | Relation::Identical | Relation::NotIdentical => true,
        Relation::In | Relation::NotIn => {
            matches!(right.stored(), Type::Any | Type::String | Type::List | Type::Map)
        }
        Relation::Less | Relation::LessOrEqual | Relation::Greater | Relation::GreaterOrEqual => {
            are_ordered(left, right)
        }
    }
}

fn are_ordered(left: &Type, right: &Type) -> bool {
    match (left, right) {
        (Type::Any, _) | (_, Type::Any) => true,
        (Type::Boolean | Type::String | Type::Temporal(_), _) => left == right,
        _ => left.is_numeric() && right.is_numeric(),
    }
}

/// Whether a unary operator accepts this operand type. If so, the result has the same type.
pub fn unary_is_defined(op: UnaryOp, operand: &Type) -> bool {
    operand.is_any() || operand.numeric().is_some_and(|ty| op != UnaryOp::BitNot || ty.is_whole())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arithmetic_takes_the_wider_type_and_a_shift_the_left() {
        assert_eq!(binary_result(BinaryOp::Add, &Type::Int, &Type::Long), Some(Type::Long));
        assert_eq!(binary_result(BinaryOp::ShiftLeft, &Type::Int, &Type::Long), Some(Type::Int));
    }

    #[test]
    fn bit_operators_refuse_fractions() {
        assert_eq!(binary_result(BinaryOp::BitAnd, &Type::Any, &Type::Double), None);
    }
}
