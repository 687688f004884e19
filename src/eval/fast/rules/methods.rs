//! `receiver.name(…)` finds its method in a table, and looks up no name.
//!
//! The node knows in advance which built-in each common kind of value has, and remembers the
//! method of each class that it meets. Always valid.
//!
//! Gain: 48% on `objects`.

use std::rc::Rc;

use crate::eval::fast::builtin_calls::{self, takes_as_they_are};
use crate::eval::fast::context::Lowerer;
use crate::eval::fast::member_cache::MemberCache;
use crate::eval::fast::slots;
use crate::eval::machine::{Flow, Frame, Node, Routine};
use crate::eval::nodes::call::{CallSite, Message, method};
use crate::eval::operand::Operand;
use crate::language::ir::{Expr, ExprKind};
use crate::language::types::Type;
use crate::runtime::builtins::{self, Body, Builtin};
use crate::runtime::value::{Outcome, Value};

/// The kinds of receiver that have a column in the table.
const KINDS: [Type; 6] = [Type::List, Type::String, Type::Map, Type::Int, Type::Long, Type::Double];

#[inline(always)]
fn kind(receiver: &Value) -> Option<usize> {
    (receiver.as_list().map(|_| 0))
        .or(receiver.as_string().map(|_| 1))
        .or(receiver.as_map().map(|_| 2))
        .or(receiver.as_int().map(|_| 3))
        .or(receiver.as_long().map(|_| 4))
        .or(receiver.as_double().map(|_| 5))
}

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallMethod(call) = &expr.kind else { return None };
    if !call.args.names.is_empty() {
        return None;
    }
    let receiver = lowerer.expr(&call.receiver);
    let (values, base) = lowerer.scoped(|lowerer| {
        lowerer.take_slot();
        slots::arguments(lowerer, &call.args.values)
    });
    let site = CallSite { values: values.into(), names: Box::default(), span: expr.span };
    let plain = Message::new(call, site);
    let suits = |builtin: &&Builtin| takes_as_they_are(lowerer, builtin, &call.args);
    // A map's own function wins over one of our additions.
    let builtin_for = |ty: Type| {
        builtins::method(&ty, &call.name)
            .filter(|it| suits(it) && !(ty == Type::Map && it.is_added()))
    };
    Some(Operand::of(CallMethod {
        receiver,
        may_be_lazy: call.receiver.may_be_lazy(),
        by_kind: KINDS.map(builtin_for),
        for_chain: plain.name.builtin_for_chain().filter(suits),
        by_class: MemberCache::of_method(&call.name),
        base,
        plain,
    }))
}

struct CallMethod {
    receiver: Operand,
    may_be_lazy: bool,
    by_kind: [Option<&'static Builtin>; KINDS.len()],
    for_chain: Option<&'static Builtin>,
    by_class: MemberCache,
    /// The slot for the first argument. The one before it is for the receiver.
    base: usize,
    plain: Message,
}

impl Node for CallMethod {
    #[inline(never)]
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if self.may_be_lazy {
            return self.eval_chain(frame);
        }
        let receiver = self.receiver.eval(frame)?;
        self.send(frame, receiver)
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let receiver = self.receiver.lazy(frame)?;
        self.send_lazily(frame, receiver)
    }
}

impl CallMethod {
    #[inline(never)]
    fn eval_chain(&self, frame: &mut Frame) -> Flow<Value> {
        match self.receiver.lazy(frame)? {
            Outcome::Value(receiver) => self.send(frame, receiver),
            chain => self.send_and_finish(frame, chain),
        }
    }

    #[inline(always)]
    fn send(&self, frame: &mut Frame, receiver: Value) -> Flow<Value> {
        match receiver.as_instance() {
            Some(_) => self.send_to_instance(frame, receiver),
            None => self.send_to_builtin(frame, receiver),
        }
    }

    #[inline(never)]
    fn send_to_builtin(&self, frame: &mut Frame, receiver: Value) -> Flow<Value> {
        match kind(&receiver).and_then(|kind| self.by_kind[kind]) {
            Some(builtin) if let Body::Value(body) = builtin.body => {
                builtin_calls::call_eager(frame, &self.plain.site, builtin, body, receiver)
            }
            _ => self.send_and_finish(frame, Outcome::Value(receiver)),
        }
    }

    #[inline(never)]
    fn send_to_instance(&self, frame: &mut Frame, this: Value) -> Flow<Value> {
        let Some(routine) = self.declared_method(frame, &this) else {
            return self.plain.send(frame, Outcome::Value(this));
        };
        let site = &self.plain.site;
        slots::fill(&site.values, self.base, frame)?;
        if !slots::suit(&routine, frame, self.base, site.values.len()) {
            return self.call_in_full(frame, &routine, this);
        }
        (frame.enter_at(self.base - 1, &routine, &[], |slots| slots[0].overwrite(this)))
            .or_else(|unwind| slots::resume(frame, &routine, unwind, site.span))
    }

    #[inline(always)]
    fn declared_method(&self, frame: &Frame, this: &Value) -> Option<Rc<Routine>> {
        let class = this.as_instance()?.class();
        Some(method(frame, class.id(), self.by_class.position(class)?))
    }

    #[inline(never)]
    fn call_in_full(&self, frame: &mut Frame, routine: &Routine, this: Value) -> Flow<Value> {
        let site = &self.plain.site;
        let arguments = &mut slots::take(frame, self.base, site.values.len(), site.span);
        frame.attempt(site.span, |frame| frame.call_method(routine, this, arguments))
    }

    #[inline(never)]
    fn send_and_finish(&self, frame: &mut Frame, receiver: Outcome) -> Flow<Value> {
        self.send_lazily(frame, receiver).and_then(|outcome| self.plain.site.finish(frame, outcome))
    }

    #[inline]
    fn send_lazily(&self, frame: &mut Frame, receiver: Outcome) -> Flow<Outcome> {
        let builtin = match &receiver {
            Outcome::Lazy(_) => self.for_chain,
            Outcome::Value(value) => kind(value).and_then(|kind| self.by_kind[kind]),
        };
        match (builtin, receiver) {
            (Some(builtin), receiver) => {
                builtin_calls::call(frame, &self.plain.site, builtin, receiver)
            }
            (None, Outcome::Value(this)) if self.declared_method(frame, &this).is_some() => {
                self.send_to_instance(frame, this).map(Outcome::Value)
            }
            (None, receiver) => self.plain.send_lazily(frame, receiver),
        }
    }
}
