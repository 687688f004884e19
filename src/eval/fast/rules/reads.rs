//! A field or an element is read where it lies. In `grid[y][x]` and `job.next.cost` not even a
//! reference to what is in between is counted.
//!
//! Always valid: to look has no effect, so if it finds nothing the read can start again. A key
//! that must be computed goes first, which is valid if it cannot change the target.
//!
//! Gain: 14% on `nbody`.

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::effects::{has_effects, may_assign, may_change};
use crate::eval::fast::places::{QuickPlace, Step, WithStep, element, with_step};
use crate::eval::fast::terms::{self, Term, with_term};
use crate::eval::machine::{Flow, Frame, Node, Unwind};
use crate::eval::nodes::assign::ReadOrCreate;
use crate::eval::nodes::place::{Address, Place};
use crate::eval::operand::Operand;
use crate::language::ir::{self, AccessStyle, Container, Expr, ExprKind};
use crate::language::source::Span;
use crate::runtime::value::Value;

/// In expressions. To look through each of many nested keys would take quadratic time.
const LARGEST_KEY: usize = 32;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Read(place) => key_first(lowerer, place, expr.span)
            .or_else(|| with_step(lowerer, place, Reader { expr, place, creates: None })),
        // It started with a container, and still has it.
        &ExprKind::ReadOrCreate(ir::Place::Variable(it), _) if !may_change(lowerer, it) => {
            Some(lowerer.storage(it).into())
        }
        &ExprKind::ReadOrCreate(ref place @ ir::Place::Variable(it), container) => {
            let plain = ReadOrCreate { place: lowerer.place(place, expr.span), container };
            Some(Operand::of(Creating { step: lowerer.storage(it), plain }))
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

    #[inline(never)]
    fn fetch(&self, frame: &mut Frame) -> Flow<Value> {
        let fetched = self.target.look(
            frame,
            #[inline(always)]
            |target| self.read.step.fetch(frame, target),
        );
        fetched.map_or_else(|| self.read.eval(frame), Ok)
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
        .map_or_else(|| self.fetch(frame), Ok)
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

/// `target[key]`, if the key has to be computed and that cannot change the target.
fn key_first(lowerer: &mut Lowerer, place: &ir::Place, span: Span) -> Option<Operand> {
    let ir::Place::Member(access) = place else { return None };
    let (target, key) = (&access.target, &access.key);
    let is_steady = |it| !may_assign(lowerer, key, it);
    let is_valid = access.style == AccessStyle::Square
        && terms::index(lowerer, key).is_none()
        && !key.is_larger_than(LARGEST_KEY)
        && target.as_variable().map_or_else(|| !has_effects(key), is_steady);
    is_valid.then(|| {
        with_term!(lowerer, target, [local, outside, part, row], |target| {
            Some(Operand::of(KeyFirst { target, plain: lowerer.place(place, span) }))
        }, else None)
    })?
}

struct KeyFirst<T> {
    target: T,
    plain: Place,
}

impl<T: Term> Node for KeyFirst<T> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let key = self.plain.key.eval(frame).map_err(|it| first_error(&self.plain, frame, it))?;
        let found = self.target.look(
            frame,
            #[inline(always)]
            |target| element(target, &key),
        );
        let Some(found) = found else { return read_at(&self.plain, frame, key) };
        key.discard();
        Ok(found)
    }
}

#[inline(never)]
fn read_at(place: &Place, frame: &mut Frame, key: Value) -> Flow<Value> {
    let target = place.target.eval(frame)?;
    let found = element(&target, &key);
    found.map_or_else(|| place.read(frame, Address { target, key }), Ok)
}

/// The key has failed, but the target may have an error of its own, which comes first.
#[cold]
fn first_error(place: &Place, frame: &mut Frame, of_key: Unwind) -> Unwind {
    let reason = frame.catch(of_key);
    place.target.eval(frame).err().unwrap_or_else(|| frame.unwind(reason))
}

/// The `a` or the `a.b` of `a.b.c = 1`.
struct Creating<S> {
    step: S,
    plain: ReadOrCreate,
}

impl<S: QuickPlace> Node for Creating<S> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let address = self.step.locate(&self.plain.place, frame)?;
        let found =
            self.step.get(frame, &address.target, &address.key).filter(|value| !value.is_null());
        found.map_or_else(|| self.plain.read(frame, address), Ok)
    }
}
