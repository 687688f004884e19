//! `n++`, `total += x` and `list <<= x` skip the general operator and the cast.
//!
//! Always valid: a number is stored at once only if it has the type of the old one, or if the place
//! has no type.
//!
//! Gain: GAIN.

use std::mem::{self, ManuallyDrop};

use crate::eval::fast::context::Lowerer;
use crate::eval::fast::numbers::{Fixed, Operator, Trapping, forget_numbers};
use crate::eval::fast::places::{QuickPlace, Step, WithStep, with_step};
use crate::eval::fast::terms::{Local, Term, with_term};
use crate::eval::frame::Storage;
use crate::eval::machine::{Flow, Frame, Node};
use crate::eval::nodes::assign::Update;
use crate::eval::nodes::place::{Address, Place};
use crate::eval::operand::Operand;
use crate::language::ir::{self, Expr, ExprKind, UpdateForm};
use crate::language::source::Span;
use crate::language::syntax::operator::BinaryOp;
use crate::runtime::value::limits::check_size;
use crate::runtime::value::{Result, Value};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Update(update) = &expr.kind else { return None };
    let updater = Updater { update, span: expr.span };
    // Only the two commonest operators are worth code of their own.
    match update.op {
        op if lowerer.environment.traps_overflow => updater.with(lowerer, Trapping(op)),
        BinaryOp::Add => updater.with(lowerer, Fixed::<0>),
        BinaryOp::Subtract => updater.with(lowerer, Fixed::<1>),
        op => updater.with(lowerer, op),
    }
}

#[derive(Clone, Copy)]
struct Updater<'a> {
    update: &'a ir::Update,
    span: Span,
}

impl Updater<'_> {
    fn with(self, lowerer: &mut Lowerer, operator: impl Operator) -> Option<Operand> {
        let ir::Place::Variable(variable) = self.update.place else {
            return with_step(lowerer, &self.update.place, (self, operator));
        };
        Some(match lowerer.storage(variable) {
            Storage::Slot(slot) => {
                let general = self.node(lowerer, Local(slot), operator);
                with_term!(lowerer, &self.update.operand, [int, local], |operand| {
                    Operand::of(UpdateLocal { operand, general })
                }, else Operand::of(general))
            }
            storage => Operand::of(self.node(lowerer, storage, operator)),
        })
    }

    fn node<P, O>(self, lowerer: &mut Lowerer, place: P, operator: O) -> QuickUpdate<P, O> {
        let is_untyped = self.update.place_type.is_any();
        QuickUpdate { place, operator, is_untyped, plain: lowerer.update(self.update, self.span) }
    }
}

impl<O: Operator> WithStep for (Updater<'_>, O) {
    type Output = Operand;

    fn make(self, lowerer: &mut Lowerer, _: &Expr, step: impl Step) -> Operand {
        Operand::of(self.0.node(lowerer, step, self.1))
    }
}

struct QuickUpdate<P, O> {
    place: P,
    operator: O,
    is_untyped: bool,
    plain: Update,
}

impl<P: QuickPlace, O: Operator> Node for QuickUpdate<P, O> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let Update { place: plain, operand, form, .. } = &self.plain;
        let address = self.place.locate(plain, frame)?;
        let Some(old) = self.place.get(frame, &address) else {
            return self.read_plainly(frame, address);
        };
        let operand = operand.eval(frame)?;
        let new = self.operator.apply(&old, &operand);
        let Some(new) = new.filter(|new| self.is_untyped || new.has_the_kind_of(&old)) else {
            return self.finish(frame, address, old, operand);
        };
        let result = if *form == UpdateForm::Postfix { old.clone() } else { new.clone() };
        forget_numbers([old, operand]);
        match self.place.set(frame, &address, new) {
            None => Ok(result),
            Some(new) => self.store(frame, address, new).map(|()| result),
        }
    }
}

impl<P: QuickPlace, O> QuickUpdate<P, O> {
    #[cold]
    fn read_plainly(&self, frame: &mut Frame, address: Address) -> Flow<Value> {
        let place = &self.plain.place;
        let old = frame.attempt(place.span, |frame| place.get(frame, &address))?;
        let operand = self.plain.operand.eval(frame)?;
        self.finish(frame, address, old, operand)
    }

    #[cold]
    fn store(&self, frame: &mut Frame, address: Address, value: Value) -> Flow<()> {
        frame.attempt(self.plain.place.span, |frame| self.plain.place.set(frame, &address, value))
    }

    #[inline(always)]
    fn finish(
        &self,
        frame: &mut Frame,
        address: Address,
        old: Value,
        operand: Value,
    ) -> Flow<Value> {
        frame.attempt(self.plain.place.span, |frame| self.extend(frame, address, old, operand))
    }

    /// Adds an item to a list, or text to a string.
    #[inline(never)]
    fn extend(&self, frame: &mut Frame, at: Address, old: Value, operand: Value) -> Result<Value> {
        let new = match (self.plain.op, old.as_list(), old.as_string(), operand.as_string()) {
            (BinaryOp::ShiftLeft, Some(list), ..) => list.push(operand).map(|()| old.clone())?,
            (BinaryOp::Add, _, Some(text), Some(tail)) => {
                check_size::<u8>(text.len() + tail.len())?;
                let mut text = text.clone();
                // The place lets go of the string first, so that it can grow where it is.
                drop(old);
                self.place.set(frame, &at, Value::NULL);
                text.append(tail);
                text.into()
            }
            _ => return self.plain.finish(frame, at, old, operand),
        };
        if let Some(new) = self.place.set(frame, &at, new.clone()) {
            self.plain.place.set(frame, &at, new)?;
        }
        Ok(new)
    }
}

/// `i++` or `i += step` as a statement, which makes no call.
struct UpdateLocal<T, O> {
    operand: T,
    general: QuickUpdate<Local, O>,
}

impl<T: Term, O: Operator> Node for UpdateLocal<T, O> {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.general.eval(frame)
    }

    fn exec(&self, frame: &mut Frame) -> Flow<()> {
        let QuickUpdate { place, operator, .. } = self.general;
        let operand = self.operand.look(frame, Value::copy_if_scalar).map(ManuallyDrop::new);
        if let (Some(operand), Some(old)) = (operand, frame.slots.get_mut(place.0))
            && let Some(new) = operator.apply(old, &operand).map(ManuallyDrop::new)
            && new.has_the_kind_of(old)
        {
            mem::forget(mem::replace(old, ManuallyDrop::into_inner(new)));
            return Ok(());
        }
        self.in_general(frame)
    }
}

impl<T, O: Operator> UpdateLocal<T, O> {
    #[inline(never)]
    fn in_general(&self, frame: &mut Frame) -> Flow<()> {
        self.general.exec(frame)
    }
}

const NOWHERE: Address = Address { target: Value::NULL, key: Value::NULL };

impl QuickPlace for Local {
    #[inline(always)]
    fn locate(&self, _: &Place, _: &mut Frame) -> Flow<Address> {
        Ok(NOWHERE)
    }

    #[inline(always)]
    fn get(&self, frame: &Frame, _: &Address) -> Option<Value> {
        Some(frame.slots[self.0].clone())
    }

    #[inline(always)]
    fn set(&self, frame: &mut Frame, _: &Address, value: Value) -> Option<Value> {
        frame.slots[self.0].overwrite(value);
        None
    }
}

impl QuickPlace for Storage {
    #[inline(always)]
    fn locate(&self, _: &Place, _: &mut Frame) -> Flow<Address> {
        Ok(NOWHERE)
    }

    #[inline(always)]
    fn get(&self, frame: &Frame, _: &Address) -> Option<Value> {
        Some(frame.read(*self))
    }

    #[inline(always)]
    fn set(&self, frame: &mut Frame, _: &Address, value: Value) -> Option<Value> {
        frame.write(*self, value);
        None
    }
}
