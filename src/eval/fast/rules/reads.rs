//! Reads a field or an element by borrowing its container. In `grid[y][x]` and `job.next.cost`, the
//! intermediate containers are borrowed too, so no reference count changes for them.
//!
//! Always valid: borrowing has no side effects, so if it fails the read can be evaluated normally.
//!
//! Gain: 55% on `programs/search`.

use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{INDEXED, NAMED, Path, SCALED, Selector, Shape, locate, with_path};
use crate::eval::machine::Unwind;
use crate::eval::nodes::assign::read_or_create;
use crate::language::ir::Container;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let place = expr.place_read()?;
    let creates = if let ExprKind::ReadOrCreate(_, it) = expr.kind { Some(it) } else { None };
    let Some(target) = place.target() else {
        // The `a` of `a.b = 1` is created if it is null. If `a` can never be assigned, that cannot
        // happen, so an ordinary read of the variable is enough.
        let &Place::Variable(variable) = place else { return None };
        let is_filled = creates.is_some() && !lowerer.facts.may_change(variable);
        return is_filled.then(|| lowerer.storage(variable).into());
    };
    let selector = Selector::for_read(lowerer, place);
    let needs_evaluation = selector.needs_evaluation;
    let is_in_order = creates.is_some() || (needs_evaluation && may_change_target(lowerer, place));
    let is_map = *lowerer.facts.type_of(target) == Type::Map;
    let access = MemberRead { selector, plain: lowerer.place(place, expr.span), creates };
    Some(with_path!(lowerer, target, |path| {
        let read = ReadInOrder { path, access };
        match read.access.selector.shape() {
            _ if is_in_order || read.path.is_opaque() => Operand::of(read),
            _ if needs_evaluation => Operand::of(ReadKeyFirst(read)),
            INDEXED if is_map => Operand::of(ReadEntry(read)),
            INDEXED => Operand::of(ReadInPlace::<_, INDEXED>(read)),
            SCALED => Operand::of(ReadInPlace::<_, SCALED>(read)),
            _ => Operand::of(ReadInPlace::<_, NAMED>(read)),
        }
    }))
}

/// Whether evaluating the key of `target[key]` may change which container `target` refers to.
fn may_change_target(lowerer: &Lowerer, place: &Place) -> bool {
    let Place::Member(access) = place else { return false };
    match access.target.as_variable() {
        Some(variable) => lowerer.facts.may_assign(&access.key, variable),
        None => !lowerer.facts.effects(&access.key).are_none(),
    }
}

/// A read such as `text[f(i)]`, whose key needs evaluating but cannot change the container. The
/// container is borrowed after that, which saves cloning it.
struct ReadKeyFirst<P>(ReadInOrder<P>);

impl<P: Path> Node for ReadKeyFirst<P> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let ReadInOrder { path, access } = &self.0;
        let key = access.plain.key.eval(frame).map_err(|it| access.first_error(frame, it))?;
        let found =
            path.look(frame, inlined!(|target| access.selector.get(frame, target, Some(&key))));
        found.map_or_else(|| access.read_at(frame, key), Ok)
    }
}

/// A read such as `counts[word]` from what is proven to be a map, which inline code cannot do.
struct ReadEntry<P>(ReadInOrder<P>);

impl<P: Path> Node for ReadEntry<P> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.0.search(frame)
    }
}

/// A read such as `xs[i]` or `p.x`, whose container and key can be borrowed without evaluating any
/// node. It tries inline code first, then a full lookup, and finally ordinary evaluation.
struct ReadInPlace<P, const SHAPE: Shape>(ReadInOrder<P>);

impl<P: Path, const SHAPE: Shape> Node for ReadInPlace<P, SHAPE> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let found = self.peek(frame, inlined!(|member| Some(member.clone())));
        found.inspect(|_| FastPath::Reads.note_hit()).map_or_else(|| self.0.search(frame), Ok)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        match self.peek(frame, Value::copy_if_scalar) {
            Some(member) if let Some(truth) = member.as_boolean() => Ok(truth),
            Some(member) if member.is_null() => Ok(false),
            _ => self.0.test_value(frame),
        }
    }
}

impl<P: Path, const SHAPE: Shape> ReadInPlace<P, SHAPE> {
    #[inline(always)]
    fn peek(&self, frame: &Frame, copy: impl FnOnce(&Value) -> Option<Value>) -> Option<Value> {
        self.0.path.look(
            frame,
            inlined!(|target| self.0.access.selector.peek::<SHAPE>(frame, target, copy)),
        )
    }
}

impl<P: Path> ReadInOrder<P> {
    #[inline(never)]
    fn search(&self, frame: &mut Frame) -> Flow<Value> {
        let found =
            self.path.look(frame, inlined!(|target| self.access.selector.get(frame, target, None)));
        found.map_or_else(|| self.eval(frame), Ok)
    }

    #[inline(never)]
    fn test_value(&self, frame: &mut Frame) -> Flow<bool> {
        self.search(frame).map(Value::into_truth)
    }
}

/// A read of a field or an element that evaluates the container and then the key, as is needed when
/// either may have side effects. It is also the fallback of `ReadInPlace`.
struct ReadInOrder<P> {
    path: P,
    access: MemberRead,
}

impl<P: Path> Node for ReadInOrder<P> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let MemberRead { selector, plain, creates } = &self.access;
        let at = locate(&self.path, plain, frame)?;
        match selector.get(frame, &at.target, Some(&at.key)) {
            Some(member) if !member.is_null() || creates.is_none() => Ok(member),
            _ => self.access.read_plainly(frame, at),
        }
    }
}

struct MemberRead {
    selector: Selector,
    plain: place::Place,
    /// The container to make if the member is null, for the `a.b` of `a.b.c = 1`.
    creates: Option<Container>,
}

impl MemberRead {
    /// The key has failed, but if the container fails too then that error comes first.
    #[cold]
    fn first_error(&self, frame: &mut Frame, unwind: Unwind) -> Unwind {
        let reason = frame.catch(unwind);
        self.plain.target.eval(frame).err().unwrap_or_else(|| frame.unwind(reason))
    }

    #[inline(never)]
    fn read_at(&self, frame: &mut Frame, key: Value) -> Flow<Value> {
        let at = Address { target: self.plain.target.eval(frame)?, key };
        let found = self.selector.get(frame, &at.target, Some(&at.key));
        found.map_or_else(|| self.plain.read(frame, at), Ok)
    }

    #[inline(never)]
    fn read_plainly(&self, frame: &mut Frame, at: Address) -> Flow<Value> {
        match self.creates {
            Some(container) => read_or_create(frame, &self.plain, at, container),
            None => self.plain.read(frame, at),
        }
    }
}
