//! Faster nodes for blocks, `if`, `&&`, `||` and `!`, which make fewer virtual calls and create no
//! unused values. A `return` becomes an ordinary branch instead of an unwind, which is valid where
//! it is nested only in blocks and `if`s within its function.
//!
//! Gain: 19% on `programs/patterns`.

use std::slice;

use crate::analysis::facts::BodyParts;
use crate::eval::fast::condition::Test;
use crate::eval::fast::prelude::*;
use crate::eval::fast::statements::{Exits, fork};
use crate::eval::fast::steps::Link;
use crate::language::ir::ExprKind::{And, Not, Or};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let exits = &Exits { jump: &|_, _| None, result: Some(&|lowerer, it| lowerer.expr(it)) };
    node(lowerer, expr, exits).or_else(|| {
        Some(Operand::of(fork(lowerer, expr, expr)([Link::exit(true), Link::exit(false)])))
    })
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
        _ => node(lowerer, expr, &Exits { jump: &jump, result: Some(&result) })
            .unwrap_or_else(|| lowerer.expr(expr)),
    })
}

/// Lowers a block or an `if`, and returns `None` for any other expression.
fn node(lowerer: &mut Lowerer, expr: &Expr, exits: &Exits<Operand>) -> Option<Operand> {
    let result = exits.result?;
    Some(match &expr.kind {
        ExprKind::Block(it) if let ([], [only]) = (&it.implicit[..], &it.statements[..]) => {
            result(lowerer, only)
        }
        ExprKind::Block(it) => block(lowerer, (&it.implicit, &it.statements), exits),
        ExprKind::If(arms, otherwise)
            if let [(test, then)] = &arms[..]
                && !matches!(test.kind, And(..) | Or(..) | Not(_)) =>
        {
            let (test, then) = (Test::new(lowerer, test, test), result(lowerer, then));
            let otherwise = result(lowerer, otherwise);
            match test.has_local {
                true => Operand::of(If::<true> { test, then, otherwise }),
                false => Operand::of(If::<false> { test, then, otherwise }),
            }
        }
        ExprKind::If(..) => block(lowerer, (&[], slice::from_ref(expr)), exits),
        _ => return None,
    })
}

fn block(lowerer: &mut Lowerer, parts: BodyParts, exits: &Exits<Operand>) -> Operand {
    let mut first = exits.block(lowerer, parts)(Link::exit(Operand::NULL));
    // Evaluating a block collects a lazy result, such as that of `list.map{ … }`, into a list. So a
    // block that may end in one cannot be replaced by its last expression.
    if let Link::Exit(only) = &mut first
        && let Some(only) =
            Rc::get_mut(only).filter(|_| !parts.1.last().is_some_and(Expr::may_be_lazy))
    {
        return mem::take(only);
    }
    Operand::of(first)
}

/// A block.
impl Run for Link<Operand> {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        FastPath::Blocks.note_hit();
        U::of(self.follow(frame)?, frame)
    }
}

/// A condition with `&&`, `||` or `!`.
impl Node for Link<bool> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.test(frame).map(Value::from)
    }

    #[inline(never)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.follow(frame).copied()
    }
}

/// An `if` or a `? :` with one test. If that compares a local (`HAS_LOCAL`), the comparison is made
/// inline and followed by a tail call, so it needs no native stack frame.
struct If<const HAS_LOCAL: bool> {
    test: Test,
    then: Operand,
    otherwise: Operand,
}

impl<const HAS_LOCAL: bool> Run for If<HAS_LOCAL> {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        if !HAS_LOCAL {
            let truth = self.test.by_node(frame)?;
            return self.branch(frame, truth);
        }
        match self.test.on_local(frame) {
            Some(truth) => self.branch(frame, truth),
            None => self.run_test(frame),
        }
    }
}

impl<const HAS_LOCAL: bool> If<HAS_LOCAL> {
    #[inline(never)]
    fn run_test<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let truth = self.test.node.test(frame)?;
        self.branch(frame, truth)
    }

    /// Each branch has its own virtual call, instead of one call on the selected operand. Each call
    /// then always has the same target, which the CPU predicts well.
    #[inline(always)]
    fn branch<U: Usage>(&self, frame: &mut Frame, truth: bool) -> Flow<U> {
        if truth { U::of(&self.then, frame) } else { U::of(&self.otherwise, frame) }
    }
}
