//! Updates of a field, an element or an entry, such as `p.x += dx` and `counts[word]++`.

use super::in_place::{add_data, begin_growth, finish_growth, new_number, update_number};
use crate::eval::fast::numbers::{Operator, forget_numbers, with_operator};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{
    EVALUATED, INDEXED, IntConstant, NAMED, Path, Selector, Shape, locate, with_path,
};
use crate::eval::nodes::assign::Update;
use crate::runtime::value::Result;

/// The largest right operand, in expressions, of an update such as `p.x += dx` that is evaluated
/// speculatively. If the fast path then fails, the slow path evaluates the operand a second time.
const LARGEST_REPEATED: usize = 16;

pub fn node(lowerer: &Lowerer, target: &Expr, update: &ir::Update, plain: Update) -> Operand {
    let (facts, operand) = (lowerer.facts, &update.operand);
    let selector = Selector::for_write(lowerer, &update.place, &update.place_type);
    let is_repeatable =
        facts.effects(operand).are_none() && !operand.is_larger_than(LARGEST_REPEATED);
    let (is_in_place, shape) = (is_repeatable && !selector.needs_evaluation, selector.shape());
    let step = IntConstant::of(lowerer, operand).filter(|_| *facts.type_of(target) != Type::Map);
    with_path!(lowerer, target, |path| {
        let in_order =
            UpdateInOrder { path, general: UpdateMember { selector, is_repeatable, plain } };
        if !is_in_place || in_order.path.is_opaque() {
            return Operand::of(in_order);
        }
        with_operator!(update.op, [Add, Subtract], |operator| {
            let general = UpdateInPlace { operator, in_order };
            match (step.map(|it| it.0), shape) {
                (Some(step), NAMED) => Operand::of(StepMember::<_, _, NAMED> { step, general }),
                (Some(step), INDEXED) => Operand::of(StepMember::<_, _, INDEXED> { step, general }),
                _ => Operand::of(general),
            }
        })
    })
}

/// An update by an int literal, such as `this.size++` or `counts[i] -= 2`. It runs entirely inline
/// for a number that needs no hashing to find, and otherwise uses `general`.
struct StepMember<P, O, const SHAPE: Shape> {
    step: i32,
    general: UpdateInPlace<P, O>,
}

impl<P: Path, O: Operator, const SHAPE: Shape> Node for StepMember<P, O, SHAPE> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.update(frame).map_or_else(|| self.general.eval(frame), Ok)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.update(frame).map(mem::forget).map_or_else(|| self.general.exec(frame), Ok)
    }
}

impl<P: Path, O: Operator, const SHAPE: Shape> StepMember<P, O, SHAPE> {
    #[inline(always)]
    fn update(&self, frame: &Frame) -> Option<Value> {
        let UpdateInPlace { operator, in_order: UpdateInOrder { path, general } } = &self.general;
        let step = ManuallyDrop::new(self.step.into());
        path.look(
            frame,
            inlined!(|target| {
                let change =
                    inlined!(|it: &mut Value| update_number(*operator, &general.plain, it, &step));
                general.selector.change_inline::<SHAPE, _>(frame, target, change)
            }),
        )
    }
}

/// An update such as `p.x += dx` or `counts[word]++`, whose container and key can be borrowed without
/// evaluating any node. It changes a number in place, and otherwise falls back on `in_order`.
struct UpdateInPlace<P, O> {
    operator: O,
    in_order: UpdateInOrder<P>,
}

impl<P: Path, O: Operator> Node for UpdateInPlace<P, O> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.update(frame).map_or_else(|| self.in_order.eval(frame), Ok)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.update(frame).map(mem::forget).map_or_else(|| self.in_order.exec(frame), Ok)
    }
}

impl<P: Path, O: Operator> UpdateInPlace<P, O> {
    #[inline(always)]
    fn update(&self, frame: &mut Frame) -> Option<Value> {
        let UpdateInOrder { path, general: UpdateMember { selector, plain, .. } } = &self.in_order;
        // The operand is evaluated early here. If it fails, the update starts again in the proper
        // order, since an error in reading the place must be the one reported.
        let operand = plain.operand.eval(frame).map_err(|unwind| frame.catch(unwind)).ok()?;
        let result = path.look(
            frame,
            inlined!(|target| selector.change(
                frame,
                target,
                None,
                inlined!(|place| update_number(self.operator, plain, place, &operand)),
            )),
        )?;
        forget_numbers([operand]);
        Some(result)
    }
}

struct UpdateInOrder<P> {
    path: P,
    general: UpdateMember,
}

impl<P: Path> Node for UpdateInOrder<P> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let at = locate(&self.path, &self.general.plain.place, frame)?;
        self.general.update(frame, at)
    }
}

struct UpdateMember {
    selector: Selector,
    /// Whether the right operand is small and has no side effects, so that it can be evaluated
    /// early, and again if the fast path fails.
    is_repeatable: bool,
    plain: Update,
}

impl UpdateMember {
    #[inline(never)]
    fn update(&self, frame: &mut Frame, at: Address) -> Flow<Value> {
        let Self { selector, plain, .. } = self;
        if self.is_repeatable
            && let Ok(operand) = plain.operand.eval(frame).map_err(|unwind| frame.catch(unwind))
        {
            let changed = selector.change(frame, &at.target, Some(&at.key), |place| {
                update_number(plain.op, plain, place, &operand)
                    .or_else(|| begin_growth(plain, place, &operand))
                    // Only for a map's entry: adding input data may change the total's type, and a
                    // field or an array element may have a declared type that forbids that.
                    .or_else(|| at.target.as_map().and_then(|_| add_data(plain, place, &operand)))
            });
            match changed {
                Some(number) if number.as_number().is_some() => return Ok(number),
                Some(grown) => return finish_growth(frame, plain, grown, operand),
                None => {}
            }
        }
        let old = match selector.get(frame, &at.target, Some(&at.key)) {
            Some(old) => old,
            None => frame.attempt(plain.place.span, |frame| plain.place.get(frame, &at))?,
        };
        let operand = plain.operand.eval(frame)?;
        frame.attempt(plain.place.span, |frame| self.finish(frame, at, old, operand))
    }

    #[inline(always)]
    fn finish(
        &self,
        frame: &mut Frame,
        at: Address,
        mut old: Value,
        operand: Value,
    ) -> Result<Value> {
        let Self { selector, plain, .. } = self;
        if old.is_null() {
            old = binary::start(plain.op, &operand, plain.is_in_filter);
        }
        let Some((new, result)) = new_number(plain, &old, &operand) else {
            return plain.finish(frame, at, old, operand);
        };
        match selector.put::<EVALUATED>(frame, &at.target, Some(&at.key), new) {
            Some(unstored) => plain.place.set(frame, &at, unstored).map(|()| result),
            None => Ok(result),
        }
    }
}
