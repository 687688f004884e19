//! A field or an element is read where it lies. In `grid[y][x]` and `job.next.cost` not even a
//! reference to what is in between is counted.
//!
//! Always valid: to look has no effect, so if it finds nothing the read can start again.
//!
//! Gain: 14% on `nbody`.

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::may_change;
use crate::eval::fast::places::{Step, WithStep, with_step};
use crate::eval::fast::terms::{Term, with_term};
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::assign::ReadOrCreate;
use crate::eval::nodes::place::Place;
use crate::eval::operand::Operand;
use crate::language::ir::{self, Container, Expr, ExprKind};
use crate::runtime::value::Value;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Read(place) => with_step(lowerer, place, Reader { expr, place, creates: None }),
        // It started with a container, and still has it.
        &ExprKind::ReadOrCreate(ir::Place::Variable(it), _) if !may_change(lowerer, it) => {
            Some(lowerer.storage(it).into())
        }
        &ExprKind::ReadOrCreate(ref place, container) => {
            with_step(lowerer, place, Reader { expr, place, creates: Some(container) })
        }
        _ => None,
    }
}

struct Reader<'a> {
    expr: &'a Expr,
    place: &'a ir::Place,
    creates: Option<Container>,
}

impl WithStep for Reader<'_> {
    type Output = Operand;

    fn make(self, lowerer: &mut Lowerer, target: &Expr, step: impl Step) -> Operand {
        let place = lowerer.place(self.place, self.expr.span);
        if let Some(container) = self.creates {
            return Operand::of(Creating { step, plain: ReadOrCreate { place, container } });
        }
        let read = Read { step, plain: place };
        with_term!(lowerer, target, [local, outside, part, row], |target| {
            Operand::of(InPlace { target, read })
        }, else Operand::of(read))
    }
}

struct InPlace<T, S> {
    target: T,
    read: Read<S>,
}

impl<T: Term, S: Step> InPlace<T, S> {
    #[inline(always)]
    fn look<R>(&self, frame: &Frame, look: impl FnOnce(&Value) -> Option<R>) -> Option<R> {
        self.target.look(
            frame,
            #[inline(always)]
            |target| self.read.step.look(frame, target, look),
        )
    }
}

impl<T: Term, S: Step> Node for InPlace<T, S> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.look(
            frame,
            #[inline(always)]
            |it| Some(it.clone()),
        )
        .map_or_else(|| self.read.with_ready_target(frame), Ok)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.look(frame, Value::as_boolean).map_or_else(|| self.read.test(frame), Ok)
    }
}

/// The same, once its operands have been evaluated.
struct Read<S> {
    step: S,
    plain: Place,
}

impl<S: Step> Read<S> {
    /// For an entry or a character, which take a call to find but need no copy of their operands.
    #[inline(never)]
    fn with_ready_target(&self, frame: &mut Frame) -> Flow<Value> {
        let (Ok(target), Ok(key)) = (self.plain.target.peek(frame), self.plain.key.peek(frame))
        else {
            return self.eval(frame);
        };
        self.step.get(frame, target, key).map_or_else(|| self.eval(frame), Ok)
    }
}

impl<S: Step> Node for Read<S> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.step.locate(&self.plain, frame)?;
        self.step
            .get(frame, &address.target, &address.key)
            .map_or_else(|| self.plain.read(frame, address), Ok)
    }

    #[inline(never)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.eval(frame).map(Value::into_truth)
    }
}

/// The `a.b` of `a.b.c = 1`.
struct Creating<S> {
    step: S,
    plain: ReadOrCreate,
}

impl<S: Step> Node for Creating<S> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.step.locate(&self.plain.place, frame)?;
        let found =
            self.step.get(frame, &address.target, &address.key).filter(|value| !value.is_null());
        found.map_or_else(|| self.plain.read(frame, address), Ok)
    }
}
