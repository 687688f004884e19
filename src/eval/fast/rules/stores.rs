//! Assigns to a variable, a field or an element in place.
//!
//! Always valid: the value is evaluated first, and nothing runs between finding the place and
//! storing to it. A key is evaluated before its container only if it has no side effects.
//!
//! Gain: 15% on `programs/objects`.

use crate::eval::fast::prelude::*;
use crate::eval::fast::steps::Store;
use crate::eval::fast::terms::*;
use crate::eval::nodes::assign::Assign;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Assign(place, value) = &expr.kind else { return None };
    if let Place::Variable(variable) = place {
        let variable = Variable::new(lowerer.storage(*variable));
        return Some(Operand::of(Store { variable, value: lowerer.expr(value).boxed() }));
    }
    let selector = Selector::for_write(lowerer, place, lowerer.facts.type_of(value));
    let (target, shape) = (place.target()?, selector.shape);
    let general = InOrder { selector, plain: lowerer.assign(place, value, expr.span) };
    let has_effects = |key: &Expr| !lowerer.facts.effects(key).are_none();
    if shape == EVALUATED && matches!(place, Place::Member(it) if has_effects(&it.key)) {
        return Some(Operand::of(general));
    }
    let is_unboxed = lowerer.facts.type_of(target).element().is_some_and(Type::is_primitive);
    let shape = if is_unboxed && shape == INDEXED { UNBOXED } else { shape };
    Some(with_container!(
        lowerer,
        target,
        |owner| with_term!(lowerer, value, [ScalarConstant, Direct], |value| match shape {
            UNBOXED => Operand::of(InPlace::<_, _, UNBOXED> { value, owner, general }),
            INDEXED => Operand::of(InPlace::<_, _, INDEXED> { value, owner, general }),
            SCALED => Operand::of(InPlace::<_, _, SCALED> { value, owner, general }),
            NAMED => Operand::of(InPlace::<_, _, NAMED> { value, owner, general }),
            _ => Operand::of(InPlace::<_, _, HASHED> { value: Opaque, owner, general }),
        }),
        Operand::of(general)
    ))
}

/// An assignment such as `flags[i] = true` or `p.x = x + 1`, whose container can be borrowed and
/// whose key has no side effects. It tries inline code first, and then a full lookup.
struct InPlace<V, P, const SHAPE: Shape> {
    value: V,
    owner: P,
    general: InOrder,
}

impl<V: Term, P: Term, const SHAPE: Shape> Node for InPlace<V, P, SHAPE> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.general.plain.value.eval(frame)?;
        self.general.store_in(&self.owner, frame, value.clone()).map(|()| value)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let Self { value, owner, general } = self;
        let mut value = match value.look(frame, |it| it.as_cell().is_none().then(|| it.clone())) {
            Some(value) => value,
            None if V::IS_OPAQUE => general.plain.value.eval(frame)?,
            None => return general.run(frame),
        };
        let swap = inlined!(|it: &_| general.selector.swap::<SHAPE>(frame, it, &mut value));
        if SHAPE == HASHED || owner.look(frame, swap).is_none() {
            return general.store_in(owner, frame, value);
        }
        FastPath::Stores.note_hit();
        value.discard();
        Ok(())
    }
}

/// An assignment that evaluates its container and key. It is also the fallback of `InPlace`.
struct InOrder {
    selector: Selector,
    plain: Assign,
}

impl Run for InOrder {
    #[inline(never)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let value = self.plain.value.eval(frame)?;
        let result = U::from_borrowed(&value);
        self.store(frame, value).map(|()| result)
    }
}

impl InOrder {
    #[inline(never)]
    fn store_in(&self, owner: &impl Term, frame: &mut Frame, value: Value) -> Flow<()> {
        let key = match self.selector.shape {
            EVALUATED if let Some(key) = self.plain.place.key.try_eval(frame) => Some(key),
            // The full store evaluates the key again, and reports its error in the right order.
            EVALUATED => return self.store(frame, value),
            _ => None,
        };
        // Every path below moves the value out with `take`, so `ManuallyDrop` leaks nothing. It
        // only saves the code that would drop the null left behind.
        let mut value = ManuallyDrop::new(value);
        let put = inlined!(|it: &_| Some(self.selector.put(frame, it, key.as_ref(), value.take())));
        let unstored = owner.look(frame, put).unwrap_or_else(|| Some(value.take()));
        unstored.map_or(Ok(()), |value| self.store(frame, value))
    }

    #[inline(never)]
    fn store(&self, frame: &mut Frame, value: Value) -> Flow<()> {
        let at = self.plain.place.locate(frame)?;
        let unstored = self.selector.put(frame, &at.target, Some(&at.key), value);
        unstored.map_or(Ok(()), |value| self.plain.store(frame, at, value))
    }
}
