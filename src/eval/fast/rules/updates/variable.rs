//! Updates of a variable, such as `i++` and `text += word`.

use super::in_place::{add_data, begin_growth, finish_growth, new_number, update_number};
use crate::eval::fast::numbers::{Operator, forget_numbers, with_operator};
use crate::eval::fast::prelude::*;
use crate::eval::fast::rules::appends::{append_text, is_same};
use crate::eval::fast::terms::{Direct, IntConstant, Path, Term, Variable};
use crate::eval::nodes::assign::Update;

pub fn node(lowerer: &Lowerer, id: VariableId, operand: &Expr, plain: Update) -> Operand {
    let variable = Variable::new(lowerer.storage(id));
    if lowerer.facts.may_assign(operand, id) {
        return Operand::of(UpdateChanging { variable, plain });
    }
    let is_append = plain.op == BinaryOp::ShiftLeft || operand.ty == Type::String;
    with_operator!(plain.op, [Add, Subtract], |operator| {
        let general = UpdateVariable { variable, operator, plain };
        match (IntConstant::of(lowerer, operand), Direct::of(lowerer, operand)) {
            (Some(operand), _) => Operand::of(Increment { operand, general }),
            (_, Some(operand)) if !is_append => Operand::of(Increment { operand, general }),
            _ => Operand::of(general),
        }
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
            inlined!(|place| update_number(self.operator, &self.plain, place, operand)),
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
            if let Some(()) = variable.change(frame, inlined!(|it| append_text(it, tail))) =>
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
        inlined!(|place| begin_growth(plain, place, &operand)
            .or_else(|| add_data(plain, place, &operand))),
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
