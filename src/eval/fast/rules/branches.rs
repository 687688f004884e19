//! `if`, `&&`, `||` and `!` deal in bare truths, and make no boolean value. Always valid.
//!
//! Gain: 17% on `fib`.

use crate::eval::fast::condition::Condition;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::statements::{Choose, Chosen};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind};
use crate::runtime::value::Value;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::If(arms, otherwise) => {
            Some(choice(lowerer, arms, otherwise, |it, then| it.expr(then)))
        }
        ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Not(_) => Some(logical(lowerer, expr)),
        _ => None,
    }
}

/// An `if`, whose branches are lowered by `branch`.
pub fn choice(
    lowerer: &mut Lowerer,
    arms: &[(Expr, Expr)],
    otherwise: &Expr,
    branch: fn(&mut Lowerer, &Expr) -> Operand,
) -> Operand {
    let arm = |(test, then): &(Expr, Expr)| (Condition::of(lowerer, test), branch(lowerer, then));
    let arms: Vec<_> = arms.iter().map(arm).collect();
    let otherwise = branch(lowerer, otherwise);
    match <[_; 1]>::try_from(arms) {
        Ok([(condition, then)]) => Operand::of(If { condition, then, otherwise }),
        Err(arms) => Operand::of(Chosen(IfChain { arms: arms.into(), otherwise })),
    }
}

struct If {
    condition: Condition,
    then: Operand,
    otherwise: Operand,
}

/// Each branch has a call of its own, so that neither waits for the condition to be worked out.
impl Node for If {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if self.condition.test(frame)? { self.then.eval(frame) } else { self.otherwise.eval(frame) }
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        if self.condition.test(frame)? { self.then.exec(frame) } else { self.otherwise.exec(frame) }
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        if self.condition.test(frame)? { self.then.test(frame) } else { self.otherwise.test(frame) }
    }
}

struct IfChain {
    arms: Box<[(Condition, Operand)]>,
    otherwise: Operand,
}

impl Choose for IfChain {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        for (condition, then) in &self.arms {
            if condition.test(frame)? {
                return Ok(then);
            }
        }
        Ok(&self.otherwise)
    }
}

/// A whole run of `&&`, or of `||`, as one node. A `!` is a run of one.
fn logical(lowerer: &mut Lowerer, expr: &Expr) -> Operand {
    let decisive = matches!(expr.kind, ExprKind::Or(..));
    let (mut first, mut others) = (expr, Vec::new());
    while let (ExprKind::And(left, right), false) | (ExprKind::Or(left, right), true) =
        (&first.kind, decisive)
    {
        others.push(&**right);
        first = left;
    }
    let operands = [first].into_iter().chain(others.into_iter().rev());
    let operands: Vec<_> = operands.map(|it| Condition::of(lowerer, it)).collect();
    // The loop over two operands is unrolled.
    match <[_; 2]>::try_from(operands) {
        Ok(operands) => Operand::of(Logical { operands, decisive }),
        Err(operands) => Operand::of(Logical { operands, decisive }),
    }
}

/// It stops at the first operand whose truth is `decisive`.
struct Logical<C> {
    operands: C,
    decisive: bool,
}

impl<C: AsRef<[Condition]>> Node for Logical<C> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        for operand in self.operands.as_ref() {
            if operand.test(frame)? == self.decisive {
                return Ok(self.decisive);
            }
        }
        Ok(!self.decisive)
    }
}
