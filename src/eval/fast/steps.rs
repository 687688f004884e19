//! Runs the statements of a block or a loop body, each of which points to the one that follows it.
//!
//! A test points to two, so `if`, `&&`, `||`, `!`, `break`, `continue` and `return` need no nodes
//! and no unwinding. Links only lead forwards: a loop is a node of its own, as is each expression.

use std::slice;

use super::condition::Test;
use super::prelude::*;
use super::terms::Variable;

/// A pointer to the next step: a statement, a test, or a way out. An `Exit` says how control leaves:
/// for a loop body, whether the loop continues; for a block, the operand that gives its value.
///
/// There are only three kinds, because a `match` on more compiles to a jump table, which is slower.
pub enum Link<Exit: Default> {
    Statement(Rc<(Statement, Next<Exit>)>),
    /// A test, and the steps for when it passes and when it fails.
    Test(Rc<(Test, [Next<Exit>; 2])>),
    Exit(Rc<Exit>),
}

pub enum Statement {
    Run(Box<dyn Node>),
    Store(Store),
}

impl<Exit: Default> Link<Exit> {
    pub fn statement(statement: Statement, next: Self) -> Self {
        Self::Statement(Rc::new((statement, Next(next))))
    }

    pub fn exit(exit: Exit) -> Self {
        Self::Exit(Rc::new(exit))
    }

    pub fn share(&self) -> Self {
        match self {
            Self::Statement(step) => Self::Statement(Rc::clone(step)),
            Self::Test(step) => Self::Test(Rc::clone(step)),
            Self::Exit(exit) => Self::Exit(Rc::clone(exit)),
        }
    }

    /// Runs the steps from this one on, and returns the exit that they reach.
    #[inline(always)]
    pub fn follow(&self, frame: &mut Frame) -> Flow<&Exit> {
        let mut link = self;
        loop {
            let next = match link {
                Self::Statement(step) => match &**step {
                    (Statement::Run(node), next) => node.exec(frame).map(|()| next)?,
                    (Statement::Store(store), next) => store.run::<()>(frame).map(|()| next)?,
                },
                Self::Test(step) => match &**step {
                    (test, both) if !test.has_local => choose(test.by_node(frame)?, both),
                    (test, both) if let Some(truth) = test.on_local(frame) => choose(truth, both),
                    (test, both) => choose(test.node.test(frame)?, both),
                },
                Self::Exit(exit) => return Ok(exit),
            };
            link = &next.0;
        }
    }
}

#[inline(always)]
fn choose<T>(truth: bool, [yes, no]: &[T; 2]) -> &T {
    if truth {
        // This path is not really rare. The hint stops the compiler from using a conditional move,
        // after which the CPU could not predict the next step.
        cold_path();
        return yes;
    }
    no
}

/// A link from one step to another.
pub struct Next<Exit: Default>(pub Link<Exit>);

impl<Exit: Default> Next<Exit> {
    /// Moves the link out, unless it is an exit, which has no successors to free.
    fn detach(&mut self) -> Option<Link<Exit>> {
        let leads_on = !matches!(self.0, Link::Exit(_));
        leads_on.then(|| mem::replace(&mut self.0, Link::exit(Exit::default())))
    }
}

/// Frees the steps in a loop, so that a long script cannot overflow the stack.
impl<Exit: Default> Drop for Next<Exit> {
    fn drop(&mut self) {
        let mut links = Vec::from_iter(self.detach());
        while let Some(mut link) = links.pop() {
            let successors = match &mut link {
                Link::Statement(step) => Rc::get_mut(step).map(|it| slice::from_mut(&mut it.1)),
                Link::Test(step) => Rc::get_mut(step).map(|it| &mut it.1[..]),
                Link::Exit(_) => None,
            };
            links.extend(successors.into_iter().flatten().filter_map(Self::detach));
        }
    }
}

/// `x = …` or `def x = …`.
pub struct Store {
    pub variable: Variable,
    pub value: Box<dyn Node>,
}

impl Run for Store {
    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let value = self.value.eval(frame)?;
        let result = U::from_borrowed(&value);
        self.variable.set(frame, value);
        Ok(result)
    }
}
