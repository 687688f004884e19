//! Calls.

use super::Lowerer;
use crate::builtins;
use crate::eval::members::MemberName;
use crate::eval::node::Operand;
use crate::eval::nodes::call::{self, CallBuiltin, CallKnown, CallMethod, CallSite, CallValue};
use crate::ir::{Args, BuiltinId, Callee, Expr, MethodCall};
use crate::source::Span;
use crate::text::Str;
use crate::value::Value;

impl Lowerer<'_> {
    /// Sets a slot aside for each argument, and for `absent` more that the call leaves out.
    fn site(&mut self, values: &[Expr], names: &[Str], absent: usize, span: Span) -> CallSite {
        self.with_own_slots(|this| {
            let base = this.frame.top;
            let values =
                values.iter().map(Some).chain(std::iter::repeat_n(None, absent)).map(|value| {
                    let operand =
                        value.map_or(Operand::Constant(Value::ABSENT), |value| this.expr(value));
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

    pub(super) fn call_known(
        &mut self,
        callee: &Callee,
        args: &[Expr],
        absent: usize,
        span: Span,
    ) -> Operand {
        let site = self.site(args, &[], absent, span);
        match *callee {
            Callee::Virtual(slot) => Operand::of(CallKnown { target: call::Virtual(slot), site }),
            Callee::Method(class, slot) => {
                Operand::of(CallKnown { target: call::Method(class, slot), site })
            }
            Callee::Function(variable) => match self.plan.static_position(variable, self.program) {
                Some(position) => Operand::of(CallKnown { target: call::Function(position), site }),
                None => Operand::of(CallValue { callee: self.variable(variable), site }),
            },
        }
    }

    pub(super) fn call_builtin(&mut self, id: BuiltinId, args: &Args, span: Span) -> Operand {
        Operand::of(CallBuiltin {
            builtin: builtins::get(id),
            site: self.site(&args.values, &args.names, 0, span),
        })
    }

    pub(super) fn call_method(&mut self, call: &MethodCall, span: Span) -> Operand {
        let receiver = self.expr(&call.receiver);
        let site = self.with_own_slots(|this| {
            this.take_slot();
            this.site(&call.args.values, &call.args.names, 0, span)
        });
        Operand::of(CallMethod {
            receiver,
            name: MemberName::new(&call.name),
            null_safe: call.null_safe,
            site,
        })
    }
}
