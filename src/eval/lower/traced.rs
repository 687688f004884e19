//! Under a profiler, wraps the code of each line in a node that records the current line.
//!
//! Only a script that is compiled for profiling has these nodes, so other scripts pay nothing.

use std::sync::Arc;

use super::lowerer::{Lowerer, Substitutes};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::operand::Operand;
use crate::eval::trace::{LineId, Whereabouts};
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::{Location, Span};
use crate::runtime::value::{Outcome, Value};

impl<S: Substitutes> Lowerer<'_, S> {
    /// Runs `lower`, which lowers all or part of `expr`. When profiling, if `expr` is a statement
    /// or a call, the result is wrapped in a node that records its line as the current one, unless
    /// an enclosing node already records that line.
    pub fn traced(&mut self, expr: &Expr, lower: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let Some((line, whereabouts)) = self.new_line(expr) else { return lower(self) };
        let outer = self.traced_line.replace(line);
        let lowered = lower(self);
        self.traced_line = outer;
        match lowered {
            Operand::Node(node) => Operand::of(Traced { whereabouts, line, node }),
            simple => simple,
        }
    }

    fn new_line(&mut self, expr: &Expr) -> Option<(LineId, Arc<Whereabouts>)> {
        use ExprKind::{Call, CallBuiltin, CallKnown, CallMethod};

        let trace = self.trace.as_mut()?;
        let is_call =
            matches!(expr.kind, Call(..) | CallBuiltin(..) | CallKnown { .. } | CallMethod(_));
        let span = is_call.then_some(expr.span).or(expr.statement)?;
        if span == Span::default() {
            return None;
        }
        let function = &self.program[self.function];
        let at = |span| Location::new(&function.source, span);
        let line = trace.line(at(span), &function.name, at(function.body.span));
        (self.traced_line != Some(line)).then(|| (line, Arc::clone(&trace.whereabouts)))
    }
}

/// Records a line as the current one while the inner node runs.
struct Traced {
    whereabouts: Arc<Whereabouts>,
    line: LineId,
    node: Box<dyn Node>,
}

impl Traced {
    #[inline]
    fn around<T>(&self, frame: &mut Frame, run: impl FnOnce(&dyn Node, &mut Frame) -> T) -> T {
        self.whereabouts.showing(self.line, frame.depth, || run(&*self.node, frame))
    }
}

impl Node for Traced {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.around(frame, |node, frame| node.eval(frame))
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.around(frame, |node, frame| node.exec(frame))
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.around(frame, |node, frame| node.test(frame))
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        self.around(frame, |node, frame| node.lazy(frame))
    }
}
