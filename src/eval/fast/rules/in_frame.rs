//! The closure in `list.map{ it * factor }` runs in the frame where it is written. It captures
//! nothing, and to call it makes no frame.
//!
//! Valid if it can only be given to a built-in that calls it and keeps nothing. So no class may
//! have a member of that name, now or later, and no map's own function may win the call.
//!
//! Gain: 38% on `pipeline`.

use std::mem;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use crate::analysis::Environment;
use crate::eval::fast::callbacks::{Closure, Quarters};
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::slots;
use crate::eval::function::function_value;
use crate::eval::machine::{Frame, Routine};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home, MethodCall, Program};
use crate::language::types::Type;
use crate::runtime::builtins;
use crate::runtime::value::{Function, Result, Value};

/// Finds such closures, and gives their variables to the functions in whose frames they run.
pub fn prepare(program: &mut Program, environment: &Environment) -> HashSet<FunctionId> {
    let found: HashSet<FunctionId> = (program.expressions())
        .filter_map(|expr| {
            let ExprKind::CallMethod(call) = &expr.kind else { return None };
            let closure = literal_closure(call).filter(|_| only_calls(call))?;
            (!environment.is_declared_in_a_class(&call.name)).then_some(closure)
        })
        .collect();

    let owner_of = |id| program.enclosing(id).find(|it| !found.contains(it)).unwrap_or(id);
    let owners: Vec<FunctionId> = program.function_ids().map(owner_of).collect();
    for variable in &mut program.variables {
        if let Home::Local(function) = &mut variable.home {
            *function = owners[function.0];
        }
    }
    for (id, owner) in owners.iter().enumerate() {
        let function = &mut program.functions[id];
        function.parent = function.parent.map(|parent| owners[parent.0]);
        let outer_variables = mem::take(&mut function.outer_variables);
        program.functions[owner.0].outer_variables.extend(outer_variables);
    }
    found
}

pub fn literal_closure(call: &MethodCall) -> Option<FunctionId> {
    let ExprKind::Closure(function) = call.args.values.last()?.kind else { return None };
    call.args.names.is_empty().then_some(function)
}

fn only_calls(call: &MethodCall) -> bool {
    let may_be_map = matches!(call.receiver.ty, Type::Any | Type::Map);
    let beats_entries = builtins::method(&Type::Map, &call.name).is_some_and(|it| !it.is_added());
    let mut rows = builtins::methods_named(&call.name).peekable();
    rows.peek().is_some() && rows.all(|row| !row.may_keep_closure) && (beats_entries || !may_be_map)
}

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::Closure(function) = expr.kind else { return None };
    Some(Operand::constant(function_value(closure(lowerer, function)?, Box::default())))
}

/// Gives `None` for a closure that needs a frame of its own.
pub fn closure(lowerer: &mut Lowerer, function: FunctionId) -> Option<Closure<InFrame>> {
    lowerer.substitutes.in_frame.contains(&function).then(|| {
        let (routine, slots) = lowerer.self_clearing(|lowerer| {
            let slots = lowerer.program[function].params.iter().map(|_| lowerer.take_slot());
            let slots = slots.collect();
            lowerer.routine_on(function, slots)
        });
        Closure::new(Rc::new(routine), InFrame { slots })
    })
}

#[derive(Clone)]
pub struct InFrame {
    /// From that of the first parameter to the last that must be cleared.
    pub slots: Range<usize>,
}

impl Quarters for InFrame {
    #[inline(always)]
    fn enter(
        &self,
        frame: &mut Frame,
        routine: &Routine,
        _: &Function,
        fill: impl FnOnce(&mut [Value]),
    ) -> Result<Value> {
        frame.interpreter.budget.step()?;
        fill(&mut frame.slots[self.slots.start..]);
        let result = slots::one_deeper(frame, |frame| routine.body.eval(frame))
            .or_else(|unwind| frame.stop_at(routine, unwind));
        slots::clear(frame, &self.slots);
        result
    }
}
