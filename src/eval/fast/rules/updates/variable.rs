//! Updates of a variable, such as `i++` and `text += word`.

use super::in_place::{self, new_number, update_number};
use crate::eval::fast::prelude::*;
use crate::eval::fast::terms::*;
use crate::eval::nodes::assign::Update;

pub fn node(lowerer: &Lowerer, id: VariableId, operand: &Expr, plain: Update) -> Operand {
    let (variable, op, form) = (Variable::new(lowerer.storage(id)), plain.op, plain.form);
    let general = General { variable, plain };
    if lowerer.facts.may_assign(operand, id) {
        return Operand::of(general);
    }
    with_operator!(apply, op, [Add, Subtract], |apply| {
        let general = Operand::of(OperandFirst { apply, general });
        if op == BinaryOp::ShiftLeft || operand.ty == Type::String {
            return general;
        }
        // An update by a constant or another variable, such as `i += step`, runs entirely inline.
        with_term!(
            lowerer,
            operand,
            [IntConstant, Direct],
            |term| {
                let update = inlined!(move |frame: &mut Frame| {
                    let operand = ManuallyDrop::new(term.look(frame, Value::copy_if_scalar)?);
                    variable.change(frame, inlined!(|it| update_number(apply, form, it, &operand)))
                });
                attempt(update, general)
            },
            general
        )
    })
}

/// An update of a variable that its operand is proven not to assign to.
struct OperandFirst<F> {
    apply: F,
    general: General,
}

impl<F: Apply> Run for OperandFirst<F> {
    const IS_STATEMENT: bool = true;

    #[inline(always)]
    fn run<U: Usage>(&self, frame: &mut Frame) -> Flow<U> {
        let General { variable, plain } = &self.general;
        let operand = plain.operand.eval(frame)?;
        if operand.is_scalar()
            && let change =
                inlined!(|it: &mut _| update_number(self.apply, plain.form, it, &operand))
            && let Some(result) = variable.change(frame, change)
        {
            FastPath::Updates.note_hit();
            forget_numbers([operand]);
            return Ok(result);
        }
        match plain.op {
            BinaryOp::Add => self.general.append(frame, operand),
            BinaryOp::ShiftLeft => self.general.push(frame, operand),
            _ => self.general.update(frame, operand).map(U::from_value),
        }
    }
}

/// An update of a variable that its operand may assign to, as a call in `total += next()` may. Its
/// methods are also the slow paths of `OperandFirst`.
struct General {
    variable: Variable,
    plain: Update,
}

impl Node for General {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let (old, operand) = (frame.read(self.variable.storage), self.plain.operand.eval(frame)?);
        let is_unchanged = |now: &mut Value| now.is_identical(&old).then_some(());
        // A scalar gains nothing from an update in place.
        let are_scalars = old.is_scalar() && operand.is_scalar();
        if are_scalars || self.variable.settled(frame).change(frame, is_unchanged).is_none() {
            return self.replace(frame, old, operand);
        }
        drop(old);
        self.update(frame, operand)
    }
}

impl General {
    /// Like `update`, with a shortcut for `text += tail`.
    #[inline(never)]
    fn append<U: Usage>(&self, frame: &mut Frame, operand: Value) -> Flow<U> {
        let append = inlined!(|it: &mut Value| {
            it.try_append(operand.as_string()?).map(|()| U::from_borrowed(it))
        });
        let appended = self.variable.change(frame, append);
        appended.map_or_else(|| self.update(frame, operand).map(U::from_value), Ok)
    }

    /// Like `update`, with a shortcut for `list <<= item`.
    #[inline(never)]
    fn push<U: Usage>(&self, frame: &mut Frame, operand: Value) -> Flow<U> {
        let Some(list) = self.variable.change(frame, |it| it.as_list().cloned()) else {
            return self.update(frame, operand).map(U::from_value);
        };
        frame.attempt(self.plain.place.span, |_| list.push(operand))?;
        Ok(U::from_value(list.into()))
    }

    /// Updates the variable's current value, in place if it can.
    #[inline(never)]
    fn update(&self, frame: &mut Frame, operand: Value) -> Flow<Value> {
        let Self { variable, plain } = self;
        let begin =
            inlined!(|it: &mut _| in_place::begin(plain, plain.place_type.is_any(), it, &operand));
        match variable.settled(frame).change(frame, begin) {
            Some(begun) => in_place::finish(frame, plain, begun, operand),
            None => self.replace(frame, frame.read(variable.storage), operand),
        }
    }

    /// Computes `old op operand` and assigns it to the variable. It does not work in place, so it is
    /// right even if evaluating the operand has assigned something else to the variable.
    #[inline(never)]
    fn replace(&self, frame: &mut Frame, old: Value, operand: Value) -> Flow<Value> {
        let Self { variable, plain } = self;
        let Some((new, result)) = new_number(plain, &old, &operand) else {
            let nowhere = Address { target: Value::NULL, key: Value::NULL };
            return frame
                .attempt(plain.place.span, |frame| plain.finish(frame, nowhere, old, operand));
        };
        variable.set(frame, new);
        Ok(result)
    }
}
