//! The closure in `list.map{ it * factor }` runs in the frame where it is written. It captures
//! nothing, and to call it makes no frame.
//!
//! Valid if it can only be given to a built-in that calls it and keeps nothing. So no class may
//! have a member of that name, now or later, and no map's own function may win the call.
//!
//! Gain: 38% on `pipeline`.

use std::mem;
use std::rc::Rc;

use foldhash::HashSet;
use smallvec::smallvec;

use super::closures::{Takes, copy_items};
use crate::analysis::Environment;
use crate::eval::arguments::Arguments;
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::slots::one_deeper;
use crate::eval::function::{Callable, call_back, function_value};
use crate::eval::machine::{Frame, Routine};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind, FunctionId, Home, MethodCall, Program};
use crate::language::types::Type;
use crate::runtime::builtins;
use crate::runtime::value::{Function, List, Outcome, Result, Value};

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
    Some(Operand::constant(InFrame::of(lowerer, function)?.into_value()))
}

#[derive(Clone)]
pub struct InFrame {
    pub routine: Rc<Routine>,
    /// The slot of its first parameter.
    pub base: usize,
    pub takes: Takes,
}

impl InFrame {
    pub fn of(lowerer: &mut Lowerer, function: FunctionId) -> Option<Self> {
        lowerer.substitutes.in_frame.contains(&function).then(|| {
            let base = lowerer.layout.first_free;
            let routine = lowerer.scoped(|lowerer| {
                let slots = lowerer.program[function].params.iter().map(|_| lowerer.take_slot());
                let slots = slots.collect();
                lowerer.routine_on(function, slots)
            });
            Self { base, takes: Takes::of(&routine), routine: Rc::new(routine) }
        })
    }

    pub fn into_value(self) -> Value {
        function_value(self, Box::default())
    }

    #[inline(always)]
    fn run(&self, frame: &mut Frame) -> Result<Value> {
        frame.interpreter.budget.step()?;
        one_deeper(frame, |frame| self.routine.body.eval(frame))
            .or_else(|unwind| frame.stop_at(&self.routine, unwind))
    }

    #[inline(never)]
    fn call_with_items(
        &self,
        frame: &mut Frame,
        function: &Function,
        only: Value,
    ) -> Result<Value> {
        let Some(list) = self.takes.items_of(&only) else {
            return call_back(self, frame, function, smallvec![only]);
        };
        copy_items(list, &mut frame.slots[self.base..]);
        self.run(frame)
    }
}

impl Callable for InFrame {
    fn name(&self) -> &str {
        &self.routine.name
    }

    fn call(&self, frame: &mut Frame, _: &Function, arguments: &mut Arguments) -> Result<Outcome> {
        let params = &self.routine.signature.params;
        arguments.bind(frame, &self.routine.name, params)?;
        arguments.move_into(&mut frame.slots[self.base..][..params.len()]);
        self.run(frame).map(Outcome::Value)
    }

    fn call_with_one(&self, frame: &mut Frame, function: &Function, only: Value) -> Result<Value> {
        if self.takes != Takes::Whole {
            return self.call_with_items(frame, function, only);
        }
        frame.slots[self.base].overwrite(only);
        self.run(frame)
    }

    fn call_with_pair(
        &self,
        frame: &mut Frame,
        function: &Function,
        first: Value,
        second: Value,
    ) -> Result<Value> {
        if self.takes != Takes::Items(2) {
            return self.call_with_one(frame, function, List::pair(first, second).into());
        }
        frame.slots[self.base].overwrite(first);
        frame.slots[self.base + 1].overwrite(second);
        self.run(frame)
    }
}
