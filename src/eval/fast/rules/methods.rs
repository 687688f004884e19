//! `receiver.name(…)` finds its method without looking up the name.
//!
//! The node knows in advance which built-in each common kind of value has, and keeps an inline
//! cache of the method of each class that it meets. Always valid.
//!
//! Gain: 4% on `programs/strings`.

use super::callbacks::{self, Callback};
use crate::eval::fast::arguments::{DynamicCall, fill, in_slots};
use crate::eval::fast::builtin_calls::{self, needs_no_matching};
use crate::eval::fast::prelude::*;
use crate::eval::function::function_value;
use crate::eval::nodes::call::{CallSite, Message, method};
use crate::runtime::builtins::Body;
use crate::runtime::value::{MemberCache, MemberKind};

pub fn rule(lowerer: &mut Lowerer, expr: &Expr) -> Option<Operand> {
    let ExprKind::CallMethod(call) = &expr.kind else { return None };
    let receiver = lowerer.expr(&call.receiver);
    Some(node(lowerer, receiver, call, expr.span))
}

pub fn node(lowerer: &mut Lowerer, receiver: Operand, call: &MethodCall, span: Span) -> Operand {
    let site = MethodSite::of(lowerer, call, span);
    Operand::of(CallMethod { receiver, may_be_lazy: call.receiver.may_be_lazy(), site })
}

struct CallMethod {
    receiver: Operand,
    may_be_lazy: bool,
    site: MethodSite,
}

impl Node for CallMethod {
    fn eval(&self, frame: &mut Frame) -> Flow<Value> {
        if self.may_be_lazy {
            return self.eval_chain(frame);
        }
        let receiver = self.receiver.eval(frame)?;
        self.site.send(frame, receiver)
    }

    fn lazy(&self, frame: &mut Frame) -> Flow<Outcome> {
        let receiver = self.receiver.lazy(frame)?;
        self.site.send_lazily(frame, receiver)
    }
}

impl CallMethod {
    #[inline(never)]
    fn eval_chain(&self, frame: &mut Frame) -> Flow<Value> {
        match self.receiver.lazy(frame)? {
            Outcome::Value(receiver) => self.site.send(frame, receiver),
            chain => (self.site.send_lazily(frame, chain))
                .and_then(|outcome| self.site.plain.site.finish(frame, outcome)),
        }
    }
}

/// The receiver types for which a call site looks up its built-in method at compile time. The order
/// matches the indexes that `kind` returns.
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

/// A method call site without its receiver: the `.name(arguments)`, with the caches that find the
/// method quickly.
pub struct MethodSite {
    pub plain: Message,
    /// If the last argument is a closure literal or a small function, a version of it that runs in
    /// the caller's frame, and a function value for that version. Only built-ins get it. Any other
    /// callee might keep the function, and so gets the ordinary one among the arguments of `plain`.
    pub callback: Option<(Callback, Value)>,
    by_kind: [Option<&'static Builtin>; KINDS.len()],
    /// The built-ins of this name that can take this call's arguments as they are, without the
    /// general matching of arguments to parameters.
    suited: Box<[&'static Builtin]>,
    by_class: MemberCache,
    key: ConstantKey,
    call: DynamicCall,
}

impl MethodSite {
    pub fn of(lowerer: &mut Lowerer, call: &MethodCall, span: Span) -> Self {
        let (values, base) = lowerer.scoped(|lowerer| {
            lowerer.take_slot();
            in_slots(lowerer, &call.args.values, |lowerer, it| lowerer.expr(it))
        });
        let callback = callbacks::in_frame_closure(lowerer, call).map(|closure| {
            let callback = callbacks::in_frame(lowerer, call, closure);
            (callback.clone(), function_value(callback, Box::default()))
        });
        let (count, names) = (values.len(), Box::from(&call.args.names[..]));
        let site = CallSite { values: values.into(), names: Box::clone(&names), span };
        let suits = |builtin: &&Builtin| needs_no_matching(lowerer, builtin, &call.args);
        // A function stored in a map hides a built-in that Jactl 2.9.2 lacks (`is_added`), so for
        // maps such a built-in cannot be chosen in advance.
        let builtin_for = |ty: Type| {
            builtins::method(&ty, &call.name)
                .filter(|it| suits(it) && !(ty == Type::Map && it.is_added()))
        };
        Self {
            plain: Message::new(call, site),
            callback,
            by_kind: KINDS.map(builtin_for),
            suited: builtins::methods_named(&call.name).filter(suits).collect(),
            by_class: MemberCache::new(&call.name, MemberKind::InstanceMethod),
            key: ConstantKey::new(&call.name),
            call: DynamicCall { base, count, names, is_checked: false, span },
        }
    }

    /// The built-in method that this call runs on `receiver`. Returns `None` if there is none, or
    /// if the call needs the general matching of arguments to parameters.
    #[inline(always)]
    pub fn builtin_for(&self, receiver: &Value) -> Option<&'static Builtin> {
        kind(receiver)
            .and_then(|kind| self.by_kind[kind])
            .or_else(|| self.search_builtin(Some(receiver)))
    }

    /// The slow path of `builtin_for`, which searches the built-ins of this name. `receiver` is
    /// `None` if the receiver is a lazy sequence, such as the result of `xs.map{ … }`.
    #[inline(never)]
    fn search_builtin(&self, receiver: Option<&Value>) -> Option<&'static Builtin> {
        let name = &self.plain.name;
        let builtin =
            receiver.map_or_else(|| name.builtin_for_chain(), |it| name.builtin_for(it))?;
        self.suited.iter().copied().find(|suited| std::ptr::eq(*suited, builtin))
    }

    #[inline(always)]
    pub fn send(&self, frame: &mut Frame, receiver: Value) -> Flow<Value> {
        match receiver.as_instance() {
            Some(_) => self.send_to_instance(frame, receiver),
            None => self.send_to_builtin(frame, receiver),
        }
    }

    #[inline(never)]
    pub fn send_lazily(&self, frame: &mut Frame, receiver: Outcome) -> Flow<Outcome> {
        let is_own = |it: &Instance| self.by_class.position(it.class()).is_some();
        let builtin = match receiver {
            Outcome::Value(this) if this.as_instance().is_some_and(is_own) => {
                return self.send_to_instance(frame, this).map(Outcome::Value);
            }
            Outcome::Value(ref value) => self.builtin_for(value),
            Outcome::Lazy(_) => self.search_builtin(None),
        };
        match builtin {
            Some(builtin) => self.call_builtin(frame, builtin, receiver),
            None => self.plain.send_lazily(frame, receiver),
        }
    }

    #[inline(always)]
    fn call_builtin(&self, frame: &mut Frame, builtin: &Builtin, this: Outcome) -> Flow<Outcome> {
        let callback = self.callback.as_ref().map(|(_, value)| value);
        builtin_calls::call(frame, &self.plain.site, builtin, this, callback)
    }

    #[inline(never)]
    fn send_to_builtin(&self, frame: &mut Frame, receiver: Value) -> Flow<Value> {
        match self.builtin_for(&receiver) {
            Some(builtin) if let (Body::Value(body), None) = (builtin.body, &self.callback) => {
                builtin_calls::call_eager(frame, &self.plain.site, builtin, body, receiver)
            }
            Some(builtin) => (self.call_builtin(frame, builtin, Outcome::Value(receiver)))
                .and_then(|outcome| self.plain.site.finish(frame, outcome)),
            None => self.send_to_other(frame, receiver),
        }
    }

    #[inline(never)]
    fn send_to_instance(&self, frame: &mut Frame, this: Value) -> Flow<Value> {
        let class = this.as_instance().map(|instance| instance.class());
        let Some((class, position)) =
            class.and_then(|it| Some((it.id(), self.by_class.position(it)?)))
        else {
            return self.send_to_other(frame, this);
        };
        FastPath::Methods.note_hit();
        fill(&self.plain.site.values, self.call.base, frame)?;
        let routine = method(frame, class, position);
        self.call.call_method(frame, &routine, this)
    }

    /// Calls the method when neither a class's method nor a built-in was found. A function stored
    /// in a map under the method's name is called here. Anything else goes to the general
    /// evaluator.
    #[inline(never)]
    fn send_to_other(&self, frame: &mut Frame, receiver: Value) -> Flow<Value> {
        let Some(map) = receiver.as_map().filter(|_| self.plain.name.builtins.is_empty()) else {
            return self.plain.send(frame, Outcome::Value(receiver));
        };
        fill(&self.plain.site.values, self.call.base, frame)?;
        if let Some(function) = map.get_and_remember(&self.key) {
            return self.call.call_value(frame, &function);
        }
        let (this, arguments) = (Outcome::Value(receiver), &mut self.call.take(frame));
        frame.attempt(self.call.span, |frame| {
            frame.call_member(this, &self.plain.name, arguments)?.into_value(frame)
        })
    }
}
