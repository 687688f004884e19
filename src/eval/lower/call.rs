//! Calls.

use super::Lowerer;
use crate::eval::members::MemberName;
use crate::eval::node::Operand;
use crate::eval::nodes::call::{
    self, CallBuiltin, CallKnown, CallMethod, CallSite, CallValue, Message, Target,
};
use crate::eval::nodes::intrinsic::{self, Each, OfTwo, Simple};
use crate::java::text::Str;
use crate::language::ir::{Args, BuiltinId, Callee, Expr, ExprKind, FunctionId, MethodCall};
use crate::language::source::Span;
use crate::runtime::builtins;
use crate::runtime::value::Value;

impl Lowerer<'_> {
    /// Sets a slot aside for each argument, and for `absent` more that the call leaves out.
    fn site(&mut self, values: &[Expr], names: &[Str], absent: usize, span: Span) -> CallSite {
        self.with_own_slots(|this| {
            let base = this.frame.top;
            let values =
                values.iter().map(Some).chain(std::iter::repeat_n(None, absent)).map(|value| {
                    let operand =
                        value.map_or(Operand::constant(Value::ABSENT), |value| this.expr(value));
                    this.take_slot();
                    operand
                });
            CallSite { values: values.collect(), names: names.into(), base, span }
        })
    }

    pub(super) fn call_value(&mut self, callee: &Expr, args: &Args, span: Span) -> Operand {
        Operand::of(CallValue {
            callee: self.expr(callee),
            site: self.site(&args.values, &args.names, 0, span),
        })
    }

    /// The function that is called, if it is one that captures nothing.
    pub(super) fn static_function(&self, callee: &Callee) -> Option<FunctionId> {
        let &Callee::Function(variable) = callee else { return None };
        self.plan.static_position(variable, self.program)?;
        self.program[variable].function
    }

    pub(super) fn call_known(
        &mut self,
        callee: &Callee,
        args: &[Expr],
        absent: usize,
        span: Span,
    ) -> Operand {
        if let Some(call) = self.fast(|this| this.inlined_call(callee, args, absent, span)) {
            return call;
        }
        match *callee {
            Callee::Virtual(slot) => self.call_target(call::Virtual(slot), args, absent, span),
            Callee::Method(class, slot) => {
                self.call_target(call::Method(class, slot), args, absent, span)
            }
            Callee::Function(variable) => match self.plan.static_position(variable, self.program) {
                Some(position) => self.call_target(call::Function(position), args, absent, span),
                None => {
                    let site = self.site(args, &[], absent, span);
                    Operand::of(CallValue { callee: self.variable(variable), site })
                }
            },
        }
    }

    /// Rule: the one argument of `f(n - 1)` is compiled into the call. Always valid.
    fn call_target(
        &mut self,
        target: impl Target + 'static,
        args: &[Expr],
        absent: usize,
        span: Span,
    ) -> Operand {
        if let ([only], 0) = (args, absent)
            && let Some(only) = self.fast(|this| this.slot_offset(only))
        {
            let base = self.with_own_slots(Self::take_slot);
            return Operand::of(CallKnown { target, args: only, base, span });
        }
        let CallSite { values, base, .. } = self.site(args, &[], absent, span);
        Operand::of(CallKnown { target, args: values, base, span })
    }

    pub(super) fn call_builtin(&mut self, id: BuiltinId, args: &Args, span: Span) -> Operand {
        Operand::of(CallBuiltin {
            builtin: builtins::get(id),
            site: self.site(&args.values, &args.names, 0, span),
        })
    }

    pub(super) fn call_method(&mut self, call: &MethodCall, span: Span) -> Operand {
        self.fast(|this| this.intrinsic(call, span))
            .unwrap_or_else(|| Operand::of(self.plain_call(call, span)))
    }

    fn plain_call(&mut self, call: &MethodCall, span: Span) -> CallMethod {
        CallMethod { receiver: self.expr(&call.receiver), message: self.message(call, span) }
    }

    fn message(&mut self, call: &MethodCall, span: Span) -> Message {
        let site = self.with_own_slots(|this| {
            this.take_slot();
            this.site(&call.args.values, &call.args.names, 0, span)
        });
        Message { name: MemberName::new(&call.name), null_safe: call.null_safe, site }
    }

    /// Rule: the hottest methods have nodes of their own. Each says below when it is valid.
    fn intrinsic(&mut self, call: &MethodCall, span: Span) -> Option<Operand> {
        // The size of a lazy chain is a long, which the list that it becomes would not know.
        let may_be_lazy = matches!(
            call.receiver.kind,
            ExprKind::Block(_) | ExprKind::CallMethod(_) | ExprKind::CallBuiltin(..)
        );
        Some(match (&*call.name, call.args.values.as_slice(), &call.receiver.kind) {
            ("size", [], _) if !may_be_lazy => {
                Operand::of(Simple { quick: intrinsic::size, plain: self.plain_call(call, span) })
            }
            ("abs", [], _) => {
                Operand::of(Simple { quick: intrinsic::abs, plain: self.plain_call(call, span) })
            }
            ("sqrt", [], _) => {
                Operand::of(Simple { quick: intrinsic::sqrt, plain: self.plain_call(call, span) })
            }
            ("min" | "max", [], ExprKind::List(items))
                if let [first, second] = items.as_slice() =>
            {
                let (pair, is_max) = ([self.expr(first), self.expr(second)], &*call.name == "max");
                Operand::of(OfTwo { pair, is_max, plain: self.message(call, span) })
            }
            ("each", [Expr { kind: ExprKind::Closure(function), .. }], _) if matches!(&self.program[*function].signature.params[..], [only] if only.ty.is_any()) => {
                Operand::of(Each(self.plain_call(call, span)))
            }
            _ => return None,
        })
    }
}
