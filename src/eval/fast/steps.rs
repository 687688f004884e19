//! Runs the statements of a block or a loop body, each of which points to the one that follows it.
//!
//! A test points to two, so `if`, `&&`, `||`, `!`, `break`, `continue` and `return` need no nodes
//! and no unwinding. Links only lead forwards: a loop is a node of its own, as is each expression.

use super::condition::Test;
use super::prelude::*;
use super::terms::Variable;

/// A statement, with its successors. An `Exit` says how control leaves the statements: for a loop
/// body, whether the loop continues; for a block, the operand that gives its value.
#[repr(u8)]
pub enum Step<Exit: Default> {
    Run(Box<dyn Node>, Link<Exit>),
    Store(Store, Link<Exit>),
    /// A test, and the steps for when it passes and when it fails.
    Test(Box<dyn Node>, [Link<Exit>; 2]),
    /// The same, for a comparison that is made inline if its operands are whole numbers.
    Compare(Test, [Link<Exit>; 2]),
    Exit(Exit),
}

/// A pointer to a step, such as the first of a block, a loop body or a condition.
pub struct Link<Exit: Default>(pub Rc<Step<Exit>>);

impl<Exit: Default> Link<Exit> {
    pub fn to(step: Step<Exit>) -> Self {
        Self(Rc::new(step))
    }

    pub fn exit(exit: Exit) -> Self {
        Self::to(Step::Exit(exit))
    }

    pub fn share(&self) -> Self {
        Self(Rc::clone(&self.0))
    }

    /// Runs the steps from this one on, and returns the exit that they reach.
    #[inline(always)]
    pub fn follow(&self, frame: &mut Frame) -> Flow<&Exit> {
        let mut link = self;
        loop {
            link = match &*link.0 {
                Step::Run(node, next) => node.exec(frame).map(|()| next)?,
                Step::Store(store, next) => store.run::<()>(frame).map(|()| next)?,
                Step::Test(node, both) => choose(node.test(frame)?, both),
                Step::Compare(test, both) => match test.on_local(frame) {
                    Some(truth) => choose(truth, both),
                    None => choose(test.by_node(frame)?, both),
                },
                Step::Exit(exit) => return Ok(exit),
            };
        }
    }

    /// Moves the step out, if nothing else points to it and it has successors.
    fn take_step(&mut self) -> Option<Step<Exit>> {
        let step = Rc::get_mut(&mut self.0).filter(|it| !matches!(it, Step::Exit(_)))?;
        Some(mem::replace(step, Step::Exit(Exit::default())))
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

/// Frees the steps in a loop, so that a long script cannot overflow the stack.
impl<Exit: Default> Drop for Link<Exit> {
    fn drop(&mut self) {
        let mut steps = Vec::from_iter(self.take_step());
        while let Some(step) = steps.pop() {
            match step {
                Step::Run(_, mut next) | Step::Store(_, mut next) => steps.extend(next.take_step()),
                Step::Test(_, both) | Step::Compare(_, both) => {
                    steps.extend(both.into_iter().filter_map(|mut it| it.take_step()))
                }
                Step::Exit(_) => {}
            }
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
