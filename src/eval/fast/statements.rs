//! Lowers statements and conditions to linked steps.
//!
//! Code is lowered in source order, which is the order in which variables get their slots. A step
//! needs its successors first, so each statement is lowered to a [`Draft`], and those are linked
//! from last to first.

use super::condition::Test;
use super::prelude::*;
use super::steps::{Link, Next, Statement, Store};
use super::terms::Variable;
use crate::analysis::facts::{BodyParts, parts_of};

/// Lowered statements. Given the step that follows them, this returns their first.
pub type Draft<Exit> = Box<dyn FnOnce(Link<Exit>) -> Link<Exit>>;

/// A lowered condition. Given the steps for true and for false, this returns its first test.
pub type Fork<Exit> = Box<dyn FnOnce([Link<Exit>; 2]) -> Link<Exit>>;

/// The callbacks that lower the ways of leaving a list of statements.
pub struct Exits<'a, Exit> {
    /// Lowers a statement to an exit if it is a `break`, `continue` or `return` that leaves the
    /// list. Returns `None` for any other statement.
    pub jump: Lower<'a, Option<Exit>>,
    /// Lowers the last statement to the exit that gives the list's value. `None` if the value is
    /// unused.
    pub result: Option<Lower<'a, Exit>>,
}

type Lower<'a, T> = &'a dyn Fn(&mut Lowerer, &Expr) -> T;

/// Lowers a condition, whose time the profiler attributes to the line of `statement`.
pub fn fork<E: Default + 'static>(lowerer: &mut Lowerer, statement: &Expr, expr: &Expr) -> Fork<E> {
    let mut fork = |part| fork(lowerer, statement, part);
    match &expr.kind {
        ExprKind::Not(operand) => {
            let operand = fork(operand);
            Box::new(|[yes, no]| operand([no, yes]))
        }
        ExprKind::And(left, right) => {
            let (left, right) = (fork(left), fork(right));
            Box::new(|[yes, no]| left([right([yes, no.share()]), no]))
        }
        ExprKind::Or(left, right) => {
            let (left, right) = (fork(left), fork(right));
            Box::new(|[yes, no]| left([yes.share(), right([yes, no])]))
        }
        _ => {
            let test = Test::new(lowerer, statement, expr);
            Box::new(|links| Link::Test(Rc::new((test, links.map(Next)))))
        }
    }
}

impl<Exit: Default + 'static> Exits<'_, Exit> {
    pub fn block(&self, lowerer: &mut Lowerer, (implicit, statements): BodyParts) -> Draft<Exit> {
        lowerer.scoped(|lowerer| {
            let bound = statements.first().map_or(Vec::new(), bound_before_use);
            let mut drafts: Vec<_> = blanks(lowerer, implicit, &bound).map(run).collect();
            if let Some((last, leading)) = statements.split_last() {
                let no_result = Self { result: None, ..*self };
                drafts.extend(leading.iter().map(|it| no_result.statement(lowerer, it)));
                drafts.push(self.statement(lowerer, last));
            }
            Box::new(|next| drafts.into_iter().rfold(next, |next, draft| draft(next)))
        })
    }

    fn statement(&self, lowerer: &mut Lowerer, statement: &Expr) -> Draft<Exit> {
        let traced = |lowerer: &mut Lowerer, value| lowerer.traced(statement, |it| it.expr(value));
        let store = |value: Operand, variable| -> Draft<Exit> {
            let store = Store { variable, value: value.boxed() };
            Box::new(|next| Link::statement(Statement::Store(store), next))
        };
        match &statement.kind {
            ExprKind::If(arms, otherwise) => {
                let arm = |(test, then): &(Expr, Expr)| {
                    (fork(lowerer, statement, test), self.block(lowerer, parts_of(then)))
                };
                let arms: Vec<_> = arms.iter().map(arm).collect();
                let otherwise = self.block(lowerer, parts_of(otherwise));
                Box::new(|next| {
                    let link =
                        |no, (test, then): (Fork<_>, Draft<_>)| test([then(next.share()), no]);
                    arms.into_iter().rfold(otherwise(next.share()), link)
                })
            }
            _ if let Some(way_out) = (self.result.map(|result| result(lowerer, statement)))
                .or_else(|| (self.jump)(lowerer, statement)) =>
            {
                Box::new(|_| Link::exit(way_out))
            }
            // `test and action` and `test or action`, as statements, are `if`s with no `else`.
            ExprKind::And(test, action) | ExprKind::Or(test, action) => {
                let test = fork(lowerer, statement, test);
                let action = self.block(lowerer, parts_of(action));
                match statement.kind {
                    ExprKind::And(..) => Box::new(|next| test([action(next.share()), next])),
                    _ => Box::new(|next| test([next.share(), action(next)])),
                }
            }
            _ if lowerer.substitutes.declares_static(statement) => Box::new(|next| next),
            ExprKind::Declare(name, value) if let Some(storage) = alias(lowerer, *name, value) => {
                lowerer.layout.variables.insert(*name, storage);
                Box::new(|next| next)
            }
            ExprKind::Declare(name, value) => {
                store(traced(lowerer, value), Variable::declare(lowerer, *name))
            }
            ExprKind::Assign(Place::Variable(name), value) => {
                store(traced(lowerer, value), Variable::new(lowerer.storage(*name)))
            }
            _ => match lowerer.expr(statement) {
                Operand::Node(node) => run(node),
                _ => Box::new(|next| next),
            },
        }
    }
}

fn run<Exit: Default + 'static>(node: Box<dyn Node>) -> Draft<Exit> {
    Box::new(|next| Link::statement(Statement::Run(node), next))
}

/// Allocates slots for variables that have no declaration, and returns the nodes that initialise
/// them to zero, false or null. An unshared variable needs no such node if it is unused, or if it
/// is in `bound`, the variables that a pattern sets before anything can read them.
pub fn blanks(
    lowerer: &mut Lowerer,
    variables: &[VariableId],
    bound: &[VariableId],
) -> std::vec::IntoIter<Box<dyn Node>> {
    let mut nodes = Vec::new();
    for &variable in variables {
        let is_unread = bound.contains(&variable) || lowerer.program[variable].is_unused;
        if is_unread && lowerer.facts.captures.sharing(variable).is_none() {
            lowerer.allocate(variable);
        } else {
            nodes.push(lowerer.blank(variable));
        }
    }
    nodes.into_iter()
}

/// The variables that `statement` binds, if it is an `if` whose only condition is a pattern match.
/// The resolver generates such an `if` for the body of `for ([key, value] in map)`.
fn bound_before_use(statement: &Expr) -> Vec<VariableId> {
    match &statement.kind {
        ExprKind::If(arms, _)
            if let [(Expr { kind: ExprKind::Matches(_, pattern), .. }, _)] = &arms[..] =>
        {
            pattern.variables()
        }
        _ => Vec::new(),
    }
}

/// Copy propagation: after `def x = y`, where neither ever changes, `x` can use the slot of `y`.
fn alias(lowerer: &Lowerer, name: VariableId, value: &Expr) -> Option<Storage> {
    let original = lowerer.facts.without_redundant_cast(value).as_variable()?;
    let are_constant = !lowerer.facts.may_change(name) && !lowerer.facts.may_change(original);
    let is_local = matches!(lowerer.program[name].home, Home::Local(_) | Home::TopLevel);
    Some(lowerer.storage(original))
        .filter(|it| are_constant && is_local && matches!(it, Storage::Slot(_)))
}
