//! Reads a field or an element by borrowing its container. In `grid[y][x]` and `job.next.cost`, the
//! intermediate containers are borrowed too, so no reference count changes for them.
//!
//! Always valid: borrowing has no side effects, so if it fails the read can be evaluated normally.
//!
//! Gain: 52% on `programs/search`.

use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::*;
use crate::eval::machine::Unwind;
use crate::eval::nodes::assign::{ReadOrCreate, read_or_create};
use crate::language::ir::Container;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let place = expr.place_read()?;
    let creates = if let ExprKind::ReadOrCreate(_, it) = expr.kind { Some(it) } else { None };
    if let &Place::Variable(variable) = place {
        // The `a` of `a.b = 1` is created if it is null, unless `a` can never be assigned.
        let (container, owner) = (creates?, Direct::of(lowerer, expr)?);
        if !lowerer.facts.may_change(variable) {
            return Some(lowerer.storage(variable).into());
        }
        let is_filled = |it: &&Value| !it.is_null() && it.as_cell().is_none();
        let plain = Operand::of(ReadOrCreate { place: lowerer.place(place, expr.span), container });
        return Some(attempt(move |frame| owner.get(frame).filter(is_filled).cloned(), plain));
    }
    let selector = Selector::for_read(lowerer, place);
    let (target, shape) = (place.target()?, selector.shape);
    let general = InOrder { selector, plain: lowerer.place(place, expr.span), creates };
    if creates.is_some() || (shape == EVALUATED && may_change_target(lowerer, place)) {
        return Some(Operand::of(general));
    }
    Some(with_container!(
        lowerer,
        target,
        |owner| match (shape, Lookup { owner, general }) {
            (INDEXED, read) => Operand::of(InPlace::<_, INDEXED>(read)),
            (SCALED, read) => Operand::of(InPlace::<_, SCALED>(read)),
            (NAMED, read) => Operand::of(InPlace::<_, NAMED>(read)),
            (HASHED, read) => Operand::of(read),
            (_, read) => Operand::of(KeyFirst(read)),
        },
        Operand::of(general)
    ))
}

/// Whether evaluating the key of `target[key]` may change which container `target` refers to.
fn may_change_target(lowerer: &Lowerer, place: &Place) -> bool {
    let Place::Member(access) = place else { return false };
    match access.target.as_variable() {
        Some(variable) => lowerer.facts.may_assign(&access.key, variable),
        None => !lowerer.facts.effects(&access.key).are_none(),
    }
}

/// A read such as `xs[i]` or `p.x`, which first tries inline code.
struct InPlace<P, const SHAPE: Shape>(Lookup<P>);

impl<P: Term, const SHAPE: Shape> Node for InPlace<P, SHAPE> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let found = self.peek(frame, inlined!(|member| Some(member.clone())));
        found.inspect(|_| FastPath::Reads.note_hit()).map_or_else(|| self.0.eval(frame), Ok)
    }

    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        match self.peek(frame, Value::copy_if_scalar) {
            Some(member) if let Some(truth) = member.as_boolean() => Ok(truth),
            Some(member) if member.is_null() => Ok(false),
            _ => self.0.test(frame),
        }
    }
}

impl<P: Term, const SHAPE: Shape> InPlace<P, SHAPE> {
    #[inline(always)]
    fn peek(&self, frame: &Frame, copy: impl FnOnce(&Value) -> Option<Value>) -> Option<Value> {
        let Lookup { owner, general } = &self.0;
        owner.look(frame, inlined!(|owner| general.selector.peek::<SHAPE>(frame, owner, copy)))
    }
}

/// A read such as `counts[word]`, whose container and key can be borrowed without evaluating any node.
struct Lookup<P> {
    owner: P,
    general: InOrder,
}

impl<P: Term> Node for Lookup<P> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let found =
            self.owner.look(frame, inlined!(|it| self.general.selector.get(frame, it, None)));
        found.map_or_else(|| self.general.eval(frame), Ok)
    }

    #[inline(never)]
    fn test(&self, frame: &mut Frame) -> Flow<bool> {
        self.eval(frame).map(Value::into_truth)
    }
}

/// A read such as `text[f(i)]`, whose key needs evaluating but cannot change the container. The
/// container is borrowed after that, which saves cloning it.
struct KeyFirst<P>(Lookup<P>);

impl<P: Term> Node for KeyFirst<P> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Lookup { owner, general } = &self.0;
        let key = general.plain.key.eval(frame).map_err(|it| general.first_error(frame, it))?;
        let found = owner.look(frame, inlined!(|it| general.selector.get(frame, it, Some(&key))));
        found.map_or_else(|| general.read_with_key(frame, key), Ok)
    }
}

/// A read that evaluates the container and then the key, as is needed when either may have side
/// effects. It is also the fallback of the other reads.
struct InOrder {
    selector: Selector,
    plain: place::Place,
    /// The container to make if the member is null, for the `a.b` of `a.b.c = 1`.
    creates: Option<Container>,
}

impl Node for InOrder {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let at = self.plain.locate(frame)?;
        self.read(frame, at)
    }
}

impl InOrder {
    /// The key has failed, but if the container fails too then that error comes first.
    #[cold]
    fn first_error(&self, frame: &mut Frame, unwind: Unwind) -> Unwind {
        let reason = frame.catch(unwind);
        self.plain.target.eval(frame).err().unwrap_or_else(|| frame.unwind(reason))
    }

    #[inline(never)]
    fn read_with_key(&self, frame: &mut Frame, key: Value) -> Flow<Value> {
        let target = self.plain.target.eval(frame)?;
        self.read(frame, Address { target, key })
    }

    #[inline(always)]
    fn read(&self, frame: &mut Frame, at: Address) -> Flow<Value> {
        match (self.selector.get(frame, &at.target, Some(&at.key)), self.creates) {
            (Some(member), creates) if creates.is_none() || !member.is_null() => Ok(member),
            (_, Some(container)) => read_or_create(frame, &self.plain, at, container),
            (_, None) => self.plain.read(frame, at),
        }
    }
}
