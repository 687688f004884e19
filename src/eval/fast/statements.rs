//! Runs of statements, of which the simplest need no node of their own.

use std::slice;

use super::condition::Condition;
use super::context::Lowerer;
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::assign::Declare;
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, Place, VariableId};
use crate::runtime::value::Value;

/// A longer chain of `else if`s gets a node, since here each would be inside the one before.
const MOST_ARMS: usize = 4;

/// An `Exit` is what leaves the whole run early: a `return`, a `break` or a `continue`.
#[repr(u8)]
enum Statement<Exit> {
    Run(Box<dyn Node>),
    /// `x = …` or `def x = …`, for a variable in a slot.
    Store(usize, Box<dyn Node>),
    If(Box<If<Exit>>),
}

struct If<Exit> {
    condition: Condition,
    then: Branch<Exit>,
    otherwise: Branch<Exit>,
}

/// Statements, and the exit that is taken after them, which needs no unwinding.
pub struct Branch<Exit> {
    statements: Box<[Statement<Exit>]>,
    exit: Option<Exit>,
}

/// Lowers a jump, if it is one that leaves the run of statements.
pub type ExitOf<'a, Exit> = &'a dyn Fn(&mut Lowerer, &Expr) -> Option<Exit>;

impl<Exit> Branch<Exit> {
    /// Lowers a statement whose value is not wanted, such as the body of a loop.
    pub fn of(lowerer: &mut Lowerer, body: &Expr, exit_of: ExitOf<Exit>) -> Self {
        let body = body.unwrapped();
        // The parts of `def (x, y) = pair` stay one node, by which a profiler knows their line.
        let stands_alone = |part: &Expr| part.statement.is_some() || body.statement.is_none();
        let (implicit, statements) = match &body.kind {
            ExprKind::Block(block) if block.statements.iter().all(stands_alone) => {
                (&block.implicit[..], &block.statements[..])
            }
            _ => (&[][..], slice::from_ref(body)),
        };
        lowerer.scoped(|lowerer| Self::in_scope(lowerer, implicit, statements, exit_of))
    }

    /// Lowers the statements of a block. The variables that they declare keep their slots.
    pub fn in_scope(
        lowerer: &mut Lowerer,
        implicit: &[VariableId],
        statements: &[Expr],
        exit_of: ExitOf<Exit>,
    ) -> Self {
        let blanks = implicit.iter().map(|&variable| Statement::Run(lowerer.blank(variable)));
        let (mut lowered, mut exit): (Vec<_>, _) = (blanks.collect(), None);
        for (position, statement) in statements.iter().enumerate() {
            exit =
                (position + 1 == statements.len()).then(|| exit_of(lowerer, statement)).flatten();
            if exit.is_none() {
                lowered.extend(Statement::of(lowerer, statement, exit_of));
            }
        }
        Self { statements: lowered.into(), exit }
    }

    fn only(statement: Option<Statement<Exit>>) -> Self {
        Self { statements: statement.into_iter().collect(), exit: None }
    }

    /// Its node, if that is all there is to it.
    pub fn into_node(self) -> Result<Box<dyn Node>, Self> {
        match (<[_; 1]>::try_from(self.statements.into_vec()), self.exit) {
            (Ok([Statement::Run(only)]), None) => Ok(only),
            (all, exit) => Err(Self { statements: all.map_or_else(Into::into, Into::into), exit }),
        }
    }

    /// Runs the statements up to the first exit that is taken, and gives that.
    #[inline(always)]
    pub fn run(&self, frame: &mut Frame) -> Flow<Option<&Exit>> {
        for statement in &self.statements {
            match statement {
                Statement::Run(node) => node.exec(frame)?,
                Statement::Store(slot, value) => {
                    let value = value.eval(frame)?;
                    frame.slots[*slot].overwrite(value);
                }
                Statement::If(it) => {
                    let branch = if it.condition.test(frame)? { &it.then } else { &it.otherwise };
                    let exit = match &*branch.statements {
                        [] => branch.exit.as_ref(),
                        [Statement::Run(only)] => {
                            only.exec(frame).map(|()| branch.exit.as_ref())?
                        }
                        _ => branch.run_inner(frame)?,
                    };
                    if exit.is_some() {
                        return Ok(exit);
                    }
                }
            }
        }
        Ok(self.exit.as_ref())
    }

    #[inline(never)]
    fn run_inner(&self, frame: &mut Frame) -> Flow<Option<&Exit>> {
        self.run(frame)
    }
}

impl<Exit> Statement<Exit> {
    /// Gives nothing for a statement that does nothing.
    fn of(lowerer: &mut Lowerer, statement: &Expr, exit_of: ExitOf<Exit>) -> Option<Self> {
        let (value, variable) = match &statement.kind {
            ExprKind::If(arms, otherwise) if arms.len() <= MOST_ARMS => {
                return Self::choice(lowerer, statement, arms, otherwise, exit_of);
            }
            // `test and action`, or `test or action`.
            ExprKind::And(test, action) | ExprKind::Or(test, action) => {
                let test = Condition::in_statement(lowerer, statement, test);
                let is_or = matches!(statement.kind, ExprKind::Or(..));
                let condition = if is_or { test.negated() } else { test };
                let then = Branch::of(lowerer, action, exit_of);
                return Some(Self::If(Box::new(If {
                    condition,
                    then,
                    otherwise: Branch::only(None),
                })));
            }
            // A static function is made when the program is loaded.
            ExprKind::Declare(it, value)
                if !lowerer.substitutes.static_functions.contains_key(it) =>
            {
                (lowerer.traced(statement, |it| it.expr(value)), lowerer.allocate(*it))
            }
            ExprKind::Assign(Place::Variable(it), value)
                if let variable @ Storage::Slot(_) = lowerer.storage(*it) =>
            {
                (lowerer.traced(statement, |it| it.expr(value)), variable)
            }
            _ => {
                let Operand::Node(node) = lowerer.expr(statement) else { return None };
                return Some(Self::Run(node));
            }
        };
        Some(match (variable, value) {
            (Storage::Slot(slot), Operand::Slot(from)) => {
                Self::Run(Box::new(CopySlot { from, slot }))
            }
            (Storage::Slot(slot), value) => Self::Store(slot, value.boxed()),
            (variable, value) => Self::Run(Box::new(Declare { variable, value })),
        })
    }

    fn choice(
        lowerer: &mut Lowerer,
        statement: &Expr,
        arms: &[(Expr, Expr)],
        otherwise: &Expr,
        exit_of: ExitOf<Exit>,
    ) -> Option<Self> {
        let ((test, then), others) = arms.split_first()?;
        let condition = Condition::in_statement(lowerer, statement, test);
        let then = Branch::of(lowerer, then, exit_of);
        let otherwise = match others {
            [] => Branch::of(lowerer, otherwise, exit_of),
            _ => Branch::only(Self::choice(lowerer, statement, others, otherwise, exit_of)),
        };
        Some(Self::If(Box::new(If { condition, then, otherwise })))
    }
}

/// `x = y`, between two locals.
pub struct CopySlot {
    pub from: usize,
    pub slot: usize,
}

impl Node for CopySlot {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.exec(frame).map(|()| frame.slots[self.slot].clone())
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = frame.slots[self.from].clone();
        frame.slots[self.slot].overwrite(value);
        Ok(())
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
    leading: Branch<Operand>,
    last: Operand,
}

impl Block {
    pub fn of(leading: Branch<Operand>, last: Operand) -> Operand {
        if leading.statements.is_empty() && leading.exit.is_none() {
            return last;
        }
        match leading.into_node() {
            Ok(first) => Operand::of(Chosen(Then { first, last })),
            Err(leading) => Operand::of(Chosen(Self { leading, last })),
        }
    }
}

impl Choose for Block {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        Ok(self.leading.run(frame)?.unwrap_or(&self.last))
    }
}

/// A block of two statements, which needs no loop.
struct Then {
    first: Box<dyn Node>,
    last: Operand,
}

impl Choose for Then {
    #[inline(always)]
    fn choose(&self, frame: &mut Frame) -> Flow<&Operand> {
        self.first.exec(frame).map(|()| &self.last)
    }
}
