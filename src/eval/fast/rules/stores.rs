//! Assigns to a variable, a field or an element in place.
//!
//! Always valid: the value is evaluated first, and nothing runs between finding the place and
//! storing to it.
//!
//! Gain: 14% on `programs/objects`.

use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{
    Direct, EVALUATED, INDEXED, NAMED, Path, SCALED, Selector, Shape, locate, with_path,
};
use crate::eval::nodes::assign::Assign;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Assign(place, value) = &expr.kind else { return None };
    if let Place::Variable(variable) = place {
        let variable = lowerer.storage(*variable);
        return Some(Operand::of(StoreVariable { variable, value: lowerer.expr(value) }));
    }
    let (target, ty) = (place.target()?, lowerer.facts.type_of(value));
    let selector = Selector::for_write(lowerer, place, ty);
    let may_be_scalar =
        (ty.is_primitive() || ty.is_any()) && *lowerer.facts.type_of(target) != Type::Map;
    let scalar = Direct::of(lowerer, value).filter(|_| may_be_scalar);
    let plain = lowerer.assign(place, value, expr.span);
    Some(with_path!(lowerer, target, |path| {
        let scalar = scalar.filter(|_| !path.is_opaque());
        match selector.shape() {
            _ if selector.needs_evaluation => {
                Operand::of(Store::<_, EVALUATED> { path, selector, plain })
            }
            INDEXED => Store::<_, INDEXED> { path, selector, plain }.with_scalar(scalar),
            NAMED => Store::<_, NAMED> { path, selector, plain }.with_scalar(scalar),
            _ => Operand::of(Store::<_, SCALED> { path, selector, plain }),
        }
    }))
}

struct StoreVariable {
    variable: Storage,
    value: Operand,
}

impl Node for StoreVariable {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.value.eval(frame)?;
        frame.write(self.variable, value.clone());
        Ok(value)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.value.eval(frame)?;
        frame.write(self.variable, value);
        Ok(())
    }
}

/// An assignment such as `flags[i] = true` or `p.x = x`. It runs entirely inline if the new value
/// is a number or a boolean of the same type as the old one, and otherwise uses `general`.
struct StoreScalar<P, const SHAPE: Shape> {
    value: Direct,
    general: Store<P, SHAPE>,
}

impl<P: Path, const SHAPE: Shape> Node for StoreScalar<P, SHAPE> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.general.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let Store { path, selector, .. } = &self.general;
        let Some(scalar) = self.value.get_likely_constant(frame) else {
            return self.general.exec(frame);
        };
        let stored =
            path.look(frame, inlined!(|it| selector.put_scalar::<SHAPE>(frame, it, scalar)));
        stored.map_or_else(|| self.general.exec(frame), Ok)
    }
}

struct Store<P, const SHAPE: Shape> {
    path: P,
    selector: Selector,
    plain: Assign,
}

impl<P: Path, const SHAPE: Shape> Node for Store<P, SHAPE> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let value = self.plain.value.eval(frame)?;
        self.store(frame, value.clone()).map(|()| value)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let value = self.plain.value.eval(frame)?;
        self.store(frame, value)
    }
}

impl<P: Path, const SHAPE: Shape> Store<P, SHAPE> {
    fn with_scalar(self, value: Option<Direct>) -> Operand {
        match value {
            Some(value) => Operand::of(StoreScalar { value, general: self }),
            None => Operand::of(self),
        }
    }

    #[inline(always)]
    fn store(&self, frame: &mut Frame, value: Value) -> Flow<()> {
        if SHAPE == EVALUATED {
            return self.store_in_order(frame, value);
        }
        // Every path below moves the value out with `take`, so `ManuallyDrop` leaks nothing. It
        // only saves the code that would drop the null left behind.
        let mut value = ManuallyDrop::new(value);
        let put = self.path.look(
            frame,
            inlined!(|it| Some(self.selector.put::<SHAPE>(frame, it, None, value.take()))),
        );
        let unstored = put.unwrap_or_else(|| Some(value.take()));
        let Some(unstored) = unstored else {
            FastPath::Stores.note_hit();
            return Ok(());
        };
        self.store_in_order(frame, unstored)
    }

    #[inline(never)]
    fn store_in_order(&self, frame: &mut Frame, value: Value) -> Flow<()> {
        let at = locate(&self.path, &self.plain.place, frame)?;
        let unstored = self.selector.put::<EVALUATED>(frame, &at.target, Some(&at.key), value);
        unstored.map_or(Ok(()), |value| self.plain.store(frame, at, value))
    }
}
