//! Calls of functions and closures evaluate their arguments straight into the slots where the
//! callee's frame will start. They skip the general matching of arguments to parameters if the
//! number and types are already right. Always valid.
//!
//! Gain: 48% on `programs/closures`.

use super::callbacks;
use crate::analysis::facts::by_parameter;
use crate::eval::fast::arguments::{Argument, DynamicCall, fill, in_slots, resume, with_array};
use crate::eval::fast::builtin_calls::{self, needs_no_matching};
use crate::eval::fast::prelude::*;
use crate::eval::nodes::call::{CallBuiltin, method, null_receiver};
use crate::eval::operand::{NonLocal, ReadGlobal};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    match &expr.kind {
        ExprKind::Closure(function) => Some(closure(lowerer, *function)),
        ExprKind::CallKnown { callee, args, absent } => {
            let args = args.iter().map(Some).chain((0..*absent).map(|_| None));
            let (args, base) = in_slots(lowerer, args, Argument::of);
            Some(checked_call(lowerer, callee, args, base, expr.span))
        }
        ExprKind::Call(callee, args) => Some(call_of_value(lowerer, callee, args, expr.span)),
        ExprKind::CallBuiltin(id, args) if needs_no_matching(lowerer, builtins::get(*id), args) => {
            let site = lowerer.site(&args.values, &[], expr.span);
            Some(Operand::of(BuiltinCall(CallBuiltin { builtin: builtins::get(*id), site })))
        }
        _ => None,
    }
}

fn closure(lowerer: &mut Lowerer, function: FunctionId) -> Operand {
    if !lowerer.substitutes.closures.contains_key(&function) {
        let depth = mem::take(&mut lowerer.substitutes.callback_depth);
        let code = callbacks::code(&Rc::new(lowerer.routine(function)));
        lowerer.substitutes.callback_depth = depth;
        lowerer.substitutes.closures.insert(function, code);
    }
    lowerer.closure(function, Rc::clone(&lowerer.substitutes.closures[&function]))
}

/// Builds a call whose arguments were matched to the parameters at compile time. `args` has one for
/// each parameter (`Value::ABSENT` if omitted), to be evaluated into the slots from `base` on.
pub fn checked_call(
    lowerer: &Lowerer,
    callee: &Callee,
    args: Vec<Argument>,
    base: usize,
    span: Span,
) -> Operand {
    match *callee {
        Callee::Virtual(position) => known_call(args, base, span, move |frame| {
            Some(method(frame, frame.slots[base].as_instance()?.class().id(), position))
        }),
        Callee::Method(class, position) => {
            known_call(args, base, span, move |frame| Some(method(frame, class, position)))
        }
        Callee::Function(name)
            if let Some(&(_, index)) = lowerer.substitutes.static_functions.get(&name) =>
        {
            known_call(args, base, span, move |frame| {
                Some(Rc::clone(&frame.interpreter.functions[index]))
            })
        }
        Callee::Function(name) => {
            let is_checked = lowerer.facts.function_in(name).is_some();
            let call =
                DynamicCall { base, count: args.len(), names: Box::default(), is_checked, span };
            value_call(lowerer.storage(name).into(), args, call)
        }
    }
}

fn known_call(
    args: Vec<Argument>,
    base: usize,
    span: Span,
    find: impl Fn(&Frame) -> Option<Rc<Routine>> + 'static,
) -> Operand {
    with_array!(args, [1, 2], |args| Operand::of(KnownCall { find, args, base, span }))
}

fn call_of_value(lowerer: &mut Lowerer, callee: &Expr, args: &Args, span: Span) -> Operand {
    // The resolver does not check calls that have named arguments or call a closure variable. If
    // the callee is known anyway, match the arguments now instead of at run time.
    if let Some(name) = callee.as_variable()
        && let Some(function) = lowerer.facts.function_in(name)
        && let params = &lowerer.program[function].signature.params
        && let Some(args) = by_parameter(args, params)
        && args.iter().zip(params).all(|(arg, param)| !lowerer.facts.needs_cast(*arg, param))
    {
        let (args, base) = in_slots(lowerer, args, Argument::of);
        return checked_call(lowerer, &Callee::Function(name), args, base, span);
    }
    let (callee, names) = (lowerer.expr(callee), args.names[..].into());
    let (args, base) = in_slots(lowerer, args.values.iter().map(Some), Argument::of);
    let call = DynamicCall { base, count: args.len(), names, is_checked: false, span };
    value_call(callee, args, call)
}

fn value_call(callee: Operand, args: Vec<Argument>, call: DynamicCall) -> Operand {
    with_array!(args, [1, 2], |args| match callee {
        Operand::NonLocal(NonLocal::Captured(index)) => Operand::of(Captured { index, args, call }),
        Operand::NonLocal(NonLocal::Global(index)) => {
            Operand::of(ValueCall { callee: ReadGlobal(index), args, call })
        }
        callee => Operand::of(ValueCall { callee, args, call }),
    })
}

struct KnownCall<A, F> {
    /// Finds the callee, once the arguments are in their slots. Returns `None` if the call is
    /// virtual and its receiver is null.
    find: F,
    args: A,
    base: usize,
    span: Span,
}

impl<A: AsRef<[Argument]>, F: Fn(&Frame) -> Option<Rc<Routine>>> Node for KnownCall<A, F> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        FastPath::Calls.note_hit();
        fill(self.args.as_ref(), self.base, frame)?;
        let Some(routine) = (self.find)(frame) else {
            return Err(frame.raise(null_receiver(), self.span));
        };
        (frame.enter_at(self.base, &routine, &[], |_| ()))
            .or_else(|unwind| resume(frame, &routine, unwind, self.span))
    }
}

struct ValueCall<C, A> {
    callee: C,
    args: A,
    call: DynamicCall,
}

impl<C: Node, A: AsRef<[Argument]>> Node for ValueCall<C, A> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        let callee = self.callee.eval(frame)?;
        fill(self.args.as_ref(), self.call.base, frame)?;
        self.call.call_value(frame, &callee)
    }
}

/// A call of a captured function. A frame's captures never change, so it is borrowed and not cloned.
struct Captured<A> {
    index: usize,
    args: A,
    call: DynamicCall,
}

impl<A: AsRef<[Argument]>> Node for Captured<A> {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        fill(self.args.as_ref(), self.call.base, frame)?;
        self.call.call_value(frame, &frame.captures[self.index])
    }
}

/// A call of a global built-in function.
struct BuiltinCall(CallBuiltin);

impl Node for BuiltinCall {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        self.lazy(frame).and_then(|outcome| self.0.site.finish(frame, outcome))
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        builtin_calls::call(frame, &self.0.site, self.0.builtin, Outcome::Value(Value::NULL), None)
    }
}
