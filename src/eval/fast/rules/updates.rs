//! `n++`, `total += x`, `text += x` and `list <<= x` change a value in place.
//!
//! A number is replaced in place only by another of the same type, which needs no cast. The operand
//! is evaluated before the place is read, which is valid if the operand cannot change the place.
//! Otherwise the node reads the place first, as the general evaluator does.
//!
//! Gain: 39% on `programs/objects`.

use super::appends::{append_text, is_same};
use crate::eval::fast::numbers::{Operator, forget_numbers, with_operator};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::{
    Direct, EVALUATED, INDEXED, IntConstant, NAMED, Path, Selector, Shape, Term, Variable, locate,
    look, with_path,
};
use crate::eval::nodes::assign::Update;
use crate::language::ir::UpdateForm;
use crate::runtime::ops::cells;
use crate::runtime::value::Result;

/// The largest right operand, in expressions, of an update such as `p.x += dx` that is evaluated
/// speculatively. If the fast path then fails, the slow path evaluates the operand a second time.
const LARGEST_REPEATED: usize = 16;

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Update(update) = &expr.kind else { return None };
    let (plain, operand) = (lowerer.update(update, expr.span), &update.operand);
    if let Place::Variable(id) = update.place {
        let variable = Variable::new(lowerer.storage(id));
        if lowerer.facts.may_assign(operand, id) {
            return Some(Operand::of(UpdateChanging { variable, plain }));
        }
        return Some(with_operator!(update.op, [Add, Subtract], |operator| {
            let general = UpdateVariable { variable, operator, plain };
            match (IntConstant::of(lowerer, operand), Direct::of(lowerer, operand)) {
                (Some(operand), _) => Operand::of(Increment { operand, general }),
                _ if update.op == BinaryOp::ShiftLeft || operand.ty == Type::String => {
                    Operand::of(general)
                }
                (_, Some(operand)) => Operand::of(Increment { operand, general }),
                _ => Operand::of(general),
            }
        }));
    }
    let selector = Selector::for_write(lowerer, &update.place, &update.place_type);
    let is_repeatable =
        lowerer.facts.effects(operand).are_none() && !operand.is_larger_than(LARGEST_REPEATED);
    let general = UpdateMember { selector, is_repeatable, plain };
    let is_map = *lowerer.facts.type_of(update.place.target()?) == Type::Map;
    let is_in_place = is_repeatable && !general.selector.needs_evaluation;
    let step = IntConstant::of(lowerer, operand).map(|it| it.0).filter(|_| !is_map);
    let shape = general.selector.shape();
    Some(with_path!(lowerer, update.place.target()?, |path| {
        let in_order = UpdateInOrder { path, general };
        if !is_in_place || in_order.path.is_opaque() {
            return Some(Operand::of(in_order));
        }
        with_operator!(update.op, [Add, Subtract], |operator| {
            let general = UpdateInPlace { operator, in_order };
            match (step, shape) {
                (Some(step), NAMED) => Operand::of(StepMember::<_, _, NAMED> { step, general }),
                (Some(step), INDEXED) => Operand::of(StepMember::<_, _, INDEXED> { step, general }),
                _ => Operand::of(general),
            }
        })
    }))
}

/// Applies the operator to the number in `place`, and returns the value of the expression: the old
/// number for `n++`, and otherwise the new one. Returns `None`, having changed nothing, unless the
/// result is a number of the same type.
#[inline(always)]
fn update_number(
    operator: impl Operator,
    plain: &Update,
    place: &mut Value,
    operand: &Value,
) -> Option<Value> {
    let new = ManuallyDrop::new(operator.apply(place, operand)?);
    let new = new.copy_if_scalar().filter(|new| new.has_the_kind_of(place))?;
    let old = ManuallyDrop::new(mem::replace(place, new));
    if plain.form == UpdateForm::Postfix { old.copy_if_scalar() } else { place.copy_if_scalar() }
}

/// Does `total += x` in place, where `total` is untyped and `x` is input data such as a CSV cell or
/// a `--json` number. Returns the new total, or `None` if this does not apply.
#[inline(always)]
fn add_data(plain: &Update, place: &mut Value, operand: &Value) -> Option<Value> {
    let is_total = plain.op == BinaryOp::Add && plain.place_type.is_any();
    is_total.then(|| cells::add_in_place(place, operand))?.map(|()| place.clone())
}

/// The first step of `+=`, `<<=` or `-=` on a string, list or map, done while `place` is borrowed.
/// A string is appended to here, but a collection is left for `finish_growth` to modify. Returns
/// the string or collection, or `None` if the update cannot be done in place.
#[inline(always)]
fn begin_growth(plain: &Update, place: &mut Value, operand: &Value) -> Option<Value> {
    let is_collection = place.as_list().is_some() || place.as_map().is_some();
    let can_grow = match plain.op {
        _ if plain.form != UpdateForm::Compound => false,
        BinaryOp::Add if !is_collection => append_text(place, operand.as_string()?).is_some(),
        BinaryOp::Add => true,
        BinaryOp::ShiftLeft => place.as_list().is_some(),
        op => op == BinaryOp::Subtract && place.as_map().is_some(),
    };
    can_grow.then(|| place.clone())
}

/// Completes an update that `begin_growth` accepted, by modifying the list or map `grown`. This
/// must wait until its place is no longer borrowed. A string has been appended to already.
#[inline(always)]
fn finish_growth(frame: &mut Frame, plain: &Update, grown: Value, operand: Value) -> Flow<Value> {
    frame.attempt(plain.place.span, |frame| match grown.as_list() {
        Some(list) if plain.op == BinaryOp::ShiftLeft => list.push(operand).map(|()| grown),
        _ if grown.as_string().is_some() => Ok(grown),
        _ => binary::apply_in_place(frame, plain.op, &grown, &operand),
    })
}

/// An update of a variable by a constant or another variable, such as `i++` or `i += step`. It runs
/// entirely inline for numbers, and otherwise uses `general`.
struct Increment<T, O> {
    operand: T,
    general: UpdateVariable<O>,
}

impl<T: Term, O: Operator> Increment<T, O> {
    #[inline(always)]
    fn update(&self, frame: &mut Frame) -> Option<Value> {
        let operand = ManuallyDrop::new(self.operand.peek(frame, Value::copy_if_scalar)?);
        self.general.update_number(frame, &operand)
    }
}

impl<T: Term, O: Operator> Node for Increment<T, O> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.update(frame).map_or_else(|| self.general.eval(frame), Ok)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.update(frame).map(mem::forget).map_or_else(|| self.general.exec(frame), Ok)
    }
}

/// An update of a variable that its operand is proven not to assign to.
struct UpdateVariable<O> {
    variable: Variable,
    operator: O,
    plain: Update,
}

impl<O: Operator> UpdateVariable<O> {
    #[inline(always)]
    fn update_number(&self, frame: &mut Frame, operand: &Value) -> Option<Value> {
        self.variable.change(
            frame,
            #[inline(always)]
            |place| update_number(self.operator, &self.plain, place, operand),
        )
    }

    /// Runs the update. `result_of` converts the expression's value to what the caller wants: the
    /// value itself for `eval`, or nothing for `exec`. `other` is the slow path, for when the
    /// variable cannot be updated as a number in place.
    #[inline(always)]
    fn update<T>(
        &self,
        frame: &mut Frame,
        result_of: fn(Value) -> T,
        other: fn(&mut Frame, &Variable, &Update, Value) -> Flow<T>,
    ) -> Flow<T> {
        let Self { variable, plain, .. } = self;
        let operand = plain.operand.eval(frame)?;
        if operand.is_scalar()
            && let Some(result) = self.update_number(frame, &operand)
        {
            FastPath::Updates.note_hit();
            forget_numbers([operand]);
            return Ok(result_of(result));
        }
        other(frame, variable, plain, operand)
    }
}

impl<O: Operator> Node for UpdateVariable<O> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.update(frame, |number| number, update_other)
    }

    #[inline(never)]
    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        self.update(frame, Value::discard, append)
    }
}

/// An update of a variable that its operand may assign to, as a call in `total += next()` may. The
/// variable is changed in place only if it turns out to hold what it held before.
struct UpdateChanging {
    variable: Variable,
    plain: Update,
}

impl Node for UpdateChanging {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Self { variable, plain } = self;
        let (old, operand) = (variable.read(frame), plain.operand.eval(frame)?);
        let is_unchanged = |now: &mut Value| is_same(now, &old).then_some(());
        if variable.settled(frame).change(frame, is_unchanged).is_none() {
            return update_changed(frame, variable, plain, old, operand);
        }
        drop(old);
        match variable.change(frame, |place| update_number(plain.op, plain, place, &operand)) {
            Some(result) => Ok(result),
            None => update_other(frame, variable, plain, operand),
        }
    }
}

/// `list <<= item` and `text += tail` as statements, which need no copy of the result.
#[inline(never)]
fn append(frame: &mut Frame, variable: &Variable, plain: &Update, operand: Value) -> Flow<()> {
    match (plain.op, operand.as_plain_string()) {
        (BinaryOp::ShiftLeft, _)
            if let Some(list) = variable.change(frame, |it| it.as_list().cloned()) =>
        {
            list.push(operand).map_err(|error| frame.raise(error, plain.place.span))
        }
        (BinaryOp::Add, Some(tail))
            if variable
                .change(
                    frame,
                    #[inline(always)]
                    |it| append_text(it, tail),
                )
                .is_some() =>
        {
            Ok(())
        }
        _ => update_other(frame, variable, plain, operand).map(drop),
    }
}

/// The slow path of updating a variable, for when it holds no number or the number's type changes.
/// It still extends a string, list or map in place if it can.
#[inline(never)]
fn update_other(
    frame: &mut Frame,
    variable: &Variable,
    plain: &Update,
    operand: Value,
) -> Flow<Value> {
    let changed = variable.settled(frame).change(
        frame,
        #[inline(always)]
        |place| begin_growth(plain, place, &operand).or_else(|| add_data(plain, place, &operand)),
    );
    match changed {
        Some(total) if total.as_number().is_some() => Ok(total),
        Some(grown) => finish_growth(frame, plain, grown, operand),
        None => update_changed(frame, variable, plain, variable.read(frame), operand),
    }
}

/// Computes `old op operand` and assigns it to the variable. It does not work in place, so it is
/// right even if evaluating the operand has assigned something else to the variable.
#[inline(never)]
fn update_changed(
    frame: &mut Frame,
    variable: &Variable,
    plain: &Update,
    old: Value,
    operand: Value,
) -> Flow<Value> {
    let Some((new, result)) = new_number(plain, &old, &operand) else {
        let nowhere = Address { target: Value::NULL, key: Value::NULL };
        return frame.attempt(plain.place.span, |frame| plain.finish(frame, nowhere, old, operand));
    };
    frame.write(variable.storage, new);
    Ok(result)
}

/// Computes a numeric update. Returns the number to store and the value of the expression, which is
/// the old number for `n++`. Returns `None` for other operands, or if the result needs a cast.
#[inline(never)]
fn new_number(plain: &Update, old: &Value, operand: &Value) -> Option<(Value, Value)> {
    let new = plain
        .op
        .apply(old, operand)
        .filter(|new| plain.place_type.is_any() || new.has_the_kind_of(old))?;
    let result = if plain.form == UpdateForm::Postfix { old.clone() } else { new.clone() };
    Some((new, result))
}

/// A statement such as `this.size++` or `counts[i] -= 2`. It runs entirely inline for a number in
/// an instance, a list or an array, and otherwise uses `general`.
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
        let UpdateInOrder { path, general } = &self.general.in_order;
        let step = ManuallyDrop::new(self.step.into());
        look!(path, frame, |target| general.selector.change_inline::<SHAPE, _>(
            frame,
            target,
            #[inline(always)]
            |place| update_number(self.general.operator, &general.plain, place, &step)
        ))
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
        let result = look!(path, frame, |target| selector.change(
            frame,
            target,
            None,
            #[inline(always)]
            |place| update_number(self.operator, plain, place, &operand),
        ))?;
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
