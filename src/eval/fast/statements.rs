//! Runs of statements, of which the simplest need no node of their own.

use super::condition::Condition;
use super::context::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::assign::Declare;
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, Place, VariableId};
use crate::runtime::value::Value;

pub enum Statement<Exit> {
    Run(Box<dyn Node>),
    /// `x = …` or `def x = …`, for a variable in a slot.
    Store(usize, Box<dyn Node>),
    /// `return … if …` or `break if …`, which here is a branch and needs no unwinding.
    ExitIf(Condition, Exit),
}

/// Lowers the statements of a block. `exit` is asked first about each.
pub fn lower<Exit>(
    lowerer: &mut Lowerer,
    implicit: &[VariableId],
    statements: &[Expr],
    exit: impl Fn(&mut Lowerer, &Guarded) -> Option<Statement<Exit>>,
) -> Box<[Statement<Exit>]> {
    let mut lowered: Vec<_> =
        implicit.iter().map(|&it| Statement::Run(lowerer.blank(it))).collect();
    for statement in statements {
        let early = Guarded::of(statement).and_then(|guarded| exit(lowerer, &guarded));
        lowered.extend(early.or_else(|| ordinary(lowerer, statement)));
    }
    lowered.into()
}

/// Gives nothing for a statement that does nothing.
fn ordinary<Exit>(lowerer: &mut Lowerer, statement: &Expr) -> Option<Statement<Exit>> {
    let (value, variable) = match &statement.kind {
        // A static function is made when the program is loaded.
        ExprKind::Declare(it, value) if !lowerer.substitutes.static_functions.contains_key(it) => {
            (lowerer.traced(statement, |it| it.expr(value)), lowerer.allocate(*it))
        }
        ExprKind::Assign(Place::Variable(it), value)
            if let variable @ Storage::Slot(_) = lowerer.storage(*it) =>
        {
            (lowerer.traced(statement, |it| it.expr(value)), variable)
        }
        _ => {
            let Operand::Node(node) = lowerer.expr(statement) else { return None };
            return Some(Statement::Run(node));
        }
    };
    Some(match (variable, value) {
        (Storage::Slot(slot), Operand::Node(value)) => Statement::Store(slot, value),
        (variable, value) => Statement::Run(Box::new(Declare { variable, value })),
    })
}

/// Runs the statements up to the first exit that is taken, and gives that.
#[inline(always)]
pub fn run<'a, Exit>(
    statements: &'a [Statement<Exit>],
    frame: &mut Frame,
) -> Flow<Option<&'a Exit>> {
    for statement in statements {
        match statement {
            Statement::Run(node) => node.exec(frame)?,
            Statement::Store(slot, value) => {
                let value = value.eval(frame)?;
                frame.slots[*slot].overwrite(value);
            }
            Statement::ExitIf(condition, exit) if condition.test(frame)? => return Ok(Some(exit)),
            Statement::ExitIf(..) => {}
        }
    }
    Ok(None)
}

/// `action if test`, `test and action` or `test or action`.
pub struct Guarded<'a> {
    statement: &'a Expr,
    test: &'a Expr,
    acts_if_true: bool,
    pub action: &'a Expr,
}

impl<'a> Guarded<'a> {
    fn of(statement: &'a Expr) -> Option<Self> {
        let (test, acts_if_true, action) = match &statement.kind {
            ExprKind::If(arms, otherwise)
                if let [(test, action)] = &arms[..]
                    && otherwise.is_null() =>
            {
                (test, true, action)
            }
            ExprKind::And(test, action) => (&**test, true, &**action),
            ExprKind::Or(test, action) => (&**test, false, &**action),
            _ => return None,
        };
        Some(Self { statement, test, acts_if_true, action })
    }

    /// The condition under which it acts.
    pub fn condition(&self, lowerer: &mut Lowerer) -> Condition {
        let condition = Condition::in_statement(lowerer, self.statement, self.test);
        if self.acts_if_true { condition } else { condition.negated() }
    }
}

/// A node that does some work and then ends as one of its operands, as a block does with its last.
pub trait Choose: 'static {
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand>;
}

/// Hands on to the chosen operand the way in which the value is wanted.
pub struct Chosen<C>(pub C);

impl<C: Choose> Node for Chosen<C> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.choose(frame)?.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.0.choose(frame)?.exec(frame)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.0.choose(frame)?.test(frame)
    }
}

/// A block whose value is that of its last statement, or of an earlier exit.
pub struct Block {
    statements: Box<[Statement<Operand>]>,
    last: Operand,
}

impl Block {
    pub fn of(statements: Box<[Statement<Operand>]>, last: Operand) -> Operand {
        if statements.is_empty() { last } else { Operand::of(Chosen(Self { statements, last })) }
    }
}

impl Choose for Block {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        Ok(run(&self.statements, frame)?.unwrap_or(&self.last))
    }
}
