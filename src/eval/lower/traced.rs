//! Under a profiler, wraps the code of each line in a node that records the current line.
//!
//! Only a script that is compiled for profiling has these nodes, so other scripts pay nothing.

use std::sync::Arc;

use super::lowerer::{Lowerer, Substitutes};
use crate::eval::machine::{Flow, Frame};
use crate::eval::nodes::instrumented::{Instrumented, Probe};
use crate::eval::operand::Operand;
use crate::eval::trace::{CurrentLines, LineId};
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::{Location, Span};

impl<S: Substitutes> Lowerer<'_, S> {
    /// Runs `lower`, which lowers all or part of `expr`. When profiling, if `expr` is a statement
    /// or a call, the result is wrapped in a node that records its line as the current one, unless
    /// an enclosing node already records that line.
    pub fn traced(&mut self, expr: &Expr, lower: impl FnOnce(&mut Self) -> Operand) -> Operand {
        let Some(probe) = self.new_line(expr) else { return lower(self) };
        let outer = self.traced_line.replace(probe.line);
        let lowered = lower(self);
        self.traced_line = outer;
        match lowered {
            Operand::Node(node) => Operand::of(Instrumented { probe, node }),
            simple => simple,
        }
    }

    fn new_line(&mut self, expr: &Expr) -> Option<LineProbe> {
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
        (self.traced_line != Some(line))
            .then(|| LineProbe { current_lines: Arc::clone(&trace.current_lines), line })
    }
}

/// Records a line as the current one while a node runs.
struct LineProbe {
    current_lines: Arc<CurrentLines>,
    line: LineId,
}

impl Probe for LineProbe {
    #[inline]
    fn around<T>(&self, frame: &mut Frame, run: impl FnOnce(&mut Frame) -> Flow<T>) -> Flow<T> {
        self.current_lines.with_line(self.line, frame.depth, || run(frame))
    }
}
