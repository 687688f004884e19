//! Faster nodes for blocks, `if`, `&&`, `||` and `!`, which make fewer virtual calls and create no
//! unused values. A `return` becomes an ordinary branch instead of an unwind, which is valid where
//! it is nested only in blocks and `if`s within its function.
//!
//! Gain: 16% on `programs/patterns`.

use crate::eval::fast::arguments::with_array;
use crate::eval::fast::condition::{Condition, Form, GENERAL, LOCAL, NODE};
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::{Choose, Chosen, Exits, Statements};

/// Lowers the expression that gives a block or a branch its value.
type Lower = fn(&mut Lowerer, &Expr) -> Operand;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let value: Lower = |lowerer, expr| lowerer.expr(expr);
    match &expr.kind {
        ExprKind::Block(it) => {
            Some(block(lowerer, it, &Exits { jump: &|_, _| None, result: Some(&value) }))
        }
        ExprKind::If(arms, otherwise) => Some(choice(lowerer, arms, otherwise, value)),
        _ => Some(Operand::of(Condition::of(lowerer, expr))),
    }
}

/// Lowers an expression in tail position, whose value is its function's result. A `return x` there
/// can simply evaluate to `x`, with no unwinding.
pub fn result(lowerer: &mut Lowerer, expr: &Expr) -> Operand {
    if !lowerer.facts.effects(expr).returns {
        return lowerer.expr(expr);
    }
    let jump = |lowerer: &mut Lowerer, statement: &Expr| {
        matches!(statement.kind, ExprKind::Return(_)).then(|| result(lowerer, statement))
    };
    lowerer.traced(expr, |lowerer| match &expr.kind {
        ExprKind::Return(value) => result(lowerer, value),
        ExprKind::If(arms, otherwise) => choice(lowerer, arms, otherwise, result),
        ExprKind::Block(it) => block(lowerer, it, &Exits { jump: &jump, result: Some(&result) }),
        _ => lowerer.expr(expr),
    })
}

fn block(lowerer: &mut Lowerer, block: &ir::Block, exits: &Exits<Operand>) -> Operand {
    if let ([], [only], Some(result)) = (&block.implicit[..], &block.statements[..], exits.result) {
        return result(lowerer, only);
    }
    // Evaluating a block collects a lazy result, such as that of `list.map{ … }`, into a list. So a
    // block that may end in one cannot be replaced by its last expression.
    let may_be_lazy = block.statements.last().is_some_and(Expr::may_be_lazy);
    let mut statements = Statements::of(lowerer, (&block.implicit, &block.statements), exits);
    let result = statements.exit.take().unwrap_or(Operand::NULL);
    match statements.into_nodes() {
        Ok(nodes) if nodes.is_empty() && !may_be_lazy => result,
        Ok(nodes) => {
            with_array!(nodes, [1], |nodes| Operand::of(Chosen(Straight { nodes, result })))
        }
        Err(statements) => Operand::of(Chosen(Block { statements, result })),
    }
}

struct Block {
    statements: Statements<Operand>,
    result: Operand,
}

impl Choose for Block {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        FastPath::Blocks.note_hit();
        Ok(self.statements.run(frame)?.unwrap_or(&self.result))
    }
}

/// A block with no branches, which needs to save fewer registers than a `Block`.
struct Straight<A> {
    nodes: A,
    result: Operand,
}

impl<A: AsRef<[Box<dyn Node>]> + 'static> Choose for Straight<A> {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        self.nodes.as_ref().iter().try_for_each(|node| node.exec(frame))?;
        Ok(&self.result)
    }
}

fn choice(
    lowerer: &mut Lowerer,
    arms: &[(Expr, Expr)],
    otherwise: &Expr,
    branch: Lower,
) -> Operand {
    let arm = |(test, then): &(Expr, Expr)| (Condition::of(lowerer, test), branch(lowerer, then));
    let arms: Vec<_> = arms.iter().map(arm).collect();
    let otherwise = branch(lowerer, otherwise);
    match <[_; 1]>::try_from(arms) {
        Ok([(condition, then)]) => match condition.form() {
            NODE => Operand::of(If::<NODE> { condition, then, otherwise }),
            LOCAL => Operand::of(If::<LOCAL> { condition, then, otherwise }),
            _ => Operand::of(If::<GENERAL> { condition, then, otherwise }),
        },
        Err(arms) => Operand::of(Chosen(IfChain { arms: arms.into(), otherwise })),
    }
}

struct If<const FORM: Form> {
    condition: Condition,
    then: Operand,
    otherwise: Operand,
}

/// Each branch has its own virtual call, instead of one call on the selected operand. Each call
/// then always has the same target, which the CPU predicts well.
impl<const FORM: Form> Node for If<FORM> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if self.holds(frame)? { self.then.eval(frame) } else { self.otherwise.eval(frame) }
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        if self.holds(frame)? { self.then.exec(frame) } else { self.otherwise.exec(frame) }
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        if self.holds(frame)? { self.then.test(frame) } else { self.otherwise.test(frame) }
    }
}

impl<const FORM: Form> If<FORM> {
    #[inline(always)]
    fn holds(&self, frame: &mut Frame) -> Flow<bool> {
        self.condition.test_as::<FORM>(frame)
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
