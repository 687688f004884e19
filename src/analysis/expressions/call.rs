//! Resolves function calls, method calls and `new`.

use std::rc::Rc;

use super::access::Qualifier;
use super::arguments::{ArgumentMatching, in_parameter_order};
use crate::analysis::build::{after, error_node};
use crate::analysis::names::Meaning;
use crate::analysis::names::additions::may_call_entry;
use crate::analysis::{Problem, Referent, Resolver};
use crate::java::text::Str;
use crate::language::ir::{
    AccessStyle, Args, BuiltinId, Callee, Expr, ExprKind, Member, MethodCall,
};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, ExprKind as Syntax, Ident};
use crate::language::types::{ClassId, Conversion, Param, Signature, Type};
use crate::runtime::builtins::{self, Quoting};

/// A call target whose signature is known at compile time: a function or method declared in the
/// script.
struct StaticCallee {
    callee: Callee,
    name: String,
    signature: Rc<Signature>,
}

impl Resolver<'_> {
    pub fn call(&mut self, callee: &ast::Expr, args: &ast::Args) -> Expr {
        match &callee.kind {
            Syntax::Name(name) if !matches!(&**name, "this" | "super") => {
                let meaning = self.meaning(name, callee.span, true);
                self.call_meaning(meaning, name, args, callee.span)
            }
            Syntax::Access { target, key, style: AccessStyle::Dot, null_safe } => {
                let (target, key) = (self.qualifier(target), self.key(key, AccessStyle::Dot));
                let span = key.span;
                self.note_member(&target, &key);
                match (target, key.as_text().cloned()) {
                    (Qualifier::Value(receiver), Some(name))
                        if let Some(meaning) = self.date_static(&receiver.ty, &name) =>
                    {
                        after(vec![receiver], self.call_meaning(meaning, &name, args, span))
                    }
                    (Qualifier::Value(receiver), Some(name)) => {
                        self.method_call(receiver, name, args, *null_safe, span)
                    }
                    (Qualifier::Class(class), Some(name)) => {
                        let meaning = self.class_member(&class, &name, span);
                        self.call_meaning(meaning, &name, args, span)
                    }
                    (Qualifier::Super(this), Some(name)) => self.super_call(this, name, args, span),
                    (target, None) => {
                        let function = self.qualified(target, key, AccessStyle::Dot, *null_safe);
                        self.call_value(function, args)
                    }
                }
            }
            _ => {
                let function = self.expr(callee);
                self.call_value(function, args)
            }
        }
    }

    fn call_value(&mut self, function: Expr, args: &ast::Args) -> Expr {
        let args = self.args(args);
        self.call_with(function, args)
    }

    fn call_with(&mut self, function: Expr, args: Args) -> Expr {
        let span = function.span;
        if !matches!(function.ty, Type::Any | Type::Function) {
            return self.fail(Problem::NotCallable(function.ty.stored()), span);
        }
        Expr::new(ExprKind::Call(Box::new(function), args), Type::Any, span)
    }

    fn call_meaning(&mut self, meaning: Meaning, name: &str, args: &ast::Args, span: Span) -> Expr {
        let known = match meaning {
            Meaning::Builtin(id) => return self.builtin_call(id, args, span),
            Meaning::OwnMember => {
                let this = self.receiver_keyword("this", span);
                return self.method_call(this, name.into(), args, false, span);
            }
            Meaning::Class(class) => {
                self.args(args);
                return self.fail(Problem::MissingNew(class), span);
            }
            Meaning::StaticMethod(class, position) => {
                Some(self.known_method(Callee::Method(class, position), class, position))
            }
            Meaning::Variable(binding)
                if let Some(closure) = binding.closure
                    && !self.program[binding.variable].is_reassigned =>
            {
                let (function, args) = (self.value_of(meaning, name, span), self.args(args));
                let args = in_parameter_order(args, &self.program[closure].signature.params);
                return self.call_with(function, args);
            }
            Meaning::Variable(binding) => {
                self.program[binding.variable].function.map(|function| StaticCallee {
                    callee: Callee::Function(binding.variable),
                    name: name.to_owned(),
                    signature: Rc::clone(&self.program[function].signature),
                })
            }
            Meaning::Constant(_) | Meaning::EvalVariable(_) | Meaning::Nothing => None,
        };
        let function = self.value_of(meaning, name, span);
        match known {
            Some(known) => self.known_call(known, None, args, span, |_, args| {
                ExprKind::Call(Box::new(function), args)
            }),
            None => self.call_value(function, args),
        }
    }

    fn known_method(&self, callee: Callee, class: ClassId, position: usize) -> StaticCallee {
        let method = &self.environment.class(class).methods[position];
        StaticCallee {
            callee,
            name: method.name.to_string(),
            signature: Rc::clone(&method.signature),
        }
    }

    /// Builds a call whose signature is known at compile time. If the arguments can only be matched
    /// at run time (named or spread), `later` builds a dynamic call instead.
    fn known_call(
        &mut self,
        known: StaticCallee,
        receiver: Option<Expr>,
        args: &ast::Args,
        span: Span,
        later: impl FnOnce(Option<Expr>, Args) -> ExprKind,
    ) -> Expr {
        let (syntax, args, Signature { params, returns }) =
            (args, self.args(args), &*known.signature);
        self.note_named_args(syntax, || Referent::Argument(Some(Rc::clone(&known.signature))));
        let kind = match self.check_call(&known.name, params, &args, span) {
            None => return error_node(span),
            Some(ArgumentMatching::Later) => later(receiver, in_parameter_order(args, params)),
            Some(ArgumentMatching::InOrder) => {
                let absent = params.len() - args.values.len();
                let cast = args
                    .values
                    .into_iter()
                    .zip(params)
                    .map(|(arg, param)| self.cast(arg, &param.ty));
                ExprKind::CallKnown {
                    callee: known.callee,
                    args: receiver.into_iter().chain(cast).collect(),
                    absent,
                }
            }
        };
        Expr::new(kind, returns.clone(), span)
    }

    fn builtin_call(&mut self, id: BuiltinId, args: &ast::Args, span: Span) -> Expr {
        let builtin = builtins::get(id);
        let rewritten = builtin.quoting.and_then(|quoting| match quoting {
            Quoting::Assertion => self.assertion(args, span),
            Quoting::Show => self.show(args, span),
        });
        if let Some(rewritten) = rewritten {
            self.check_portable(builtin, 1, span);
            return rewritten;
        }
        let args = self.args(args);
        self.check_builtin_call(builtin.name, builtin, &args, span);
        let args = in_parameter_order(args, builtin.params);
        Expr::new(ExprKind::CallBuiltin(id, args), builtin.returns.clone(), span)
    }

    /// Looks up the non-static method `name` of `ty`, and returns its class and method index.
    pub fn instance_method(&self, ty: &Type, name: &str) -> Option<(ClassId, usize)> {
        let class = self.environment.class_of(ty)?;
        let &Member::Method(position) = class.member(name)? else { return None };
        (!class.methods[position].is_static).then_some((class.id(), position))
    }

    fn super_call(&mut self, this: Expr, name: Str, args: &ast::Args, span: Span) -> Expr {
        let Some((class, position)) = self.instance_method(&this.ty, &name) else {
            return self.method_call(this, name, args, false, span);
        };
        self.exact_call(Callee::Method(class, position), (class, position), this, args, span)
    }

    /// Builds a call of the method at a given index in a class, with no lookup by name at run time.
    /// Used for `super` calls and forwarders.
    fn exact_call(
        &mut self,
        callee: Callee,
        (class, position): (ClassId, usize),
        this: Expr,
        args: &ast::Args,
        span: Span,
    ) -> Expr {
        let known = self.known_method(callee, class, position);
        self.known_call(known, Some(this), args, span, |this, args| {
            let this = Box::new(this.unwrap_or(Expr::null(span)));
            let method =
                Expr::new(ExprKind::BoundMethod(this, class, position), Type::Function, span);
            ExprKind::Call(Box::new(method), args)
        })
    }

    fn method_call(
        &mut self,
        receiver: Expr,
        name: Str,
        args: &ast::Args,
        null_safe: bool,
        span: Span,
    ) -> Expr {
        let by_name = |receiver: Option<Expr>, args: Args| {
            let (receiver, name) = (receiver.unwrap_or(Expr::null(span)), name.clone());
            ExprKind::CallMethod(Box::new(MethodCall { receiver, name, args, null_safe }))
        };
        match (self.declared_member(&receiver.ty, &name), self.instance_method(&receiver.ty, &name))
        {
            (_, Some((class, position))) if !null_safe => {
                let given = match args {
                    ast::Args::Positional(values) => values.len(),
                    ast::Args::Named(pairs) => pairs.len(),
                };
                if let Some(position) = self.forwarder_for(class, position, given) {
                    let callee = Callee::Virtual(position);
                    return self.exact_call(callee, (class, position), receiver, args, span);
                }
                let known = self.known_method(Callee::Virtual(position), class, position);
                return self.known_call(known, Some(receiver), args, span, by_name);
            }
            (Some(Member::Field(_) | Member::Constant(_)), _) if !null_safe => {
                let key = Expr::text(name, span);
                let function = self.member(receiver, key, AccessStyle::Dot, false);
                return self.call_value(function, args);
            }
            _ => {}
        }
        let (syntax, args) = (args, self.args(args));
        self.lint_method(&receiver, &name, syntax, &args, span);
        let ty = self.method_type(&receiver, &name, &args, span);
        let ty = if null_safe { ty.or_null() } else { ty };
        let builtin = builtins::method(&receiver.ty, &name).filter(|_| !receiver.ty.is_any());
        let args = in_parameter_order(args, builtin.map_or(&[], |builtin| builtin.params));
        if receiver.ty.class().is_none() || ty.is_any() {
            return Expr::new(by_name(Some(receiver), args), ty, span);
        }
        // A subclass can replace a built-in method with one of another return type, so convert the
        // result.
        let call = Expr::new(by_name(Some(receiver), args), Type::Any, span);
        self.convert(Conversion::As, call, ty, span)
    }

    /// Type-checks a dynamically dispatched method call as far as the receiver's static type
    /// allows, and returns its result type.
    fn method_type(&mut self, target: &Expr, name: &str, args: &Args, span: Span) -> Type {
        let receiver = &target.ty;
        if let (Some(class), Some(member)) =
            (receiver.class(), self.declared_member(receiver, name))
        {
            let &Member::Method(position) = member else { return Type::Any };
            let signature =
                Rc::clone(&self.environment.class(class.id).methods[position].signature);
            self.check_call(name, &signature.params, args, span);
            return Type::Any;
        }
        if receiver.is_any() {
            return Type::Any;
        }
        let Some(builtin) = builtins::method(receiver, name) else {
            // Not an error for a map, which may hold a closure under that key.
            if *receiver != Type::Map {
                self.report(self.no_member(receiver, "method", name), span);
            }
            return Type::Any;
        };
        if builtin.is_added() && may_call_entry(target, name) {
            return Type::Any;
        }
        self.check_builtin_call(name, builtin, args, span);
        if builtin.returns == Type::Number { receiver.clone() } else { builtin.returns.clone() }
    }

    /// Resolves `new Class(…)`. Positional arguments set the required fields, and named arguments
    /// can set any field.
    pub fn construction(&mut self, path: &[Ident], syntax: &ast::Args, span: Span) -> Expr {
        let (ty, args) = (self.class_at(path), self.args(syntax));
        let Some(ty) = ty else { return error_node(span) };
        self.note_named_args(syntax, || Referent::Member((&ty).into()));
        args.names.iter().for_each(|name| self.infer_field_type(&ty, name));
        let Some(class) = self.environment.class_of(&ty).cloned() else {
            return self.fail(Problem::BuiltInClass(ty), span);
        };
        let fields: Vec<usize> = match args.names.as_slice() {
            [] => class.required_fields().collect(),
            _ => (0..class.fields.len()).collect(),
        };
        let all = class.field_params();
        let params: Vec<Param> = fields.iter().map(|&index| all[index].clone()).collect();
        let Some(positions) = self.match_args(&format!("new {ty}"), &params, &args, span) else {
            return error_node(span);
        };
        let given = positions.into_iter().zip(args.values);
        let given =
            given.map(|(at, value)| (fields[at], self.cast(value, &params[at].ty))).collect();
        Expr::new(ExprKind::New(class.id(), given), ty, span)
    }
}
