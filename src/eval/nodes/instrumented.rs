//! A node that runs a probe around another node, for the debugger and the profiler.

use crate::eval::machine::{Flow, Frame, Node};
use crate::runtime::value::{Outcome, Value};

/// Code that runs before and after a node, however that node is evaluated.
pub trait Probe {
    fn around<T>(&self, frame: &mut Frame, run: impl FnOnce(&mut Frame) -> Flow<T>) -> Flow<T>;
}

pub struct Instrumented<P> {
    pub probe: P,
    pub node: Box<dyn Node>,
}

impl<P: Probe> Node for Instrumented<P> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.probe.around(frame, |frame| self.node.eval(frame))
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.probe.around(frame, |frame| self.node.exec(frame))
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.probe.around(frame, |frame| self.node.test(frame))
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        self.probe.around(frame, |frame| self.node.lazy(frame))
    }
}
