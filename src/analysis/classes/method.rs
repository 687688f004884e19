//! Resolves method bodies, both declared and compiler-generated (`fromJson` and the forwarders that
//! fill in default arguments).

use std::collections::BTreeMap;
use std::rc::Rc;

use super::ClassDeclaration;
use crate::analysis::{BodyContext, Resolver, Role};
use crate::language::ir::{Callee, Class, Expr, ExprKind, FunctionId, FunctionKind, Member};
use crate::language::source::Span;
use crate::language::syntax::ast;
use crate::language::types::{ClassId, Type};

/// The source of a method's body.
enum Origin<'a> {
    Declared(&'a ast::Function),
    /// A generated stub that evaluates this method's default arguments, then makes a virtual call
    /// to the method at the given index.
    Forwarder(&'a ast::Function, usize),
    JsonReader,
}

impl Resolver<'_> {
    /// Declares `this` as the first parameter of the current function.
    pub fn declare_this(&mut self, class: &Class) {
        self.context.this = Some(self.hidden_param("this", class.ty()));
    }

    pub fn methods(&mut self, class: &ClassDeclaration) -> Vec<(usize, FunctionId)> {
        let layout = Rc::clone(self.environment.class(class.id));
        let own_position = |name: &str| match layout.member(name)? {
            &Member::Method(it) if layout.methods[it].owner == class.id => Some(it),
            _ => None,
        };
        let mut origins = BTreeMap::new();
        origins.extend(own_position(Class::FROM_JSON).map(|it| (it, Origin::JsonReader)));
        for syntax in class.syntax.methods() {
            let Some(position) = own_position(&syntax.name.name) else { continue };
            origins.insert(position, Origin::Declared(syntax));
            let forwarder = layout.methods[position].forwarder;
            origins.extend(forwarder.map(|it| (it, Origin::Forwarder(syntax, position))));
        }
        let code = |(position, origin)| {
            (position, self.in_context(class.context(), |it| it.method(class, position, origin)))
        };
        origins.into_iter().map(code).collect()
    }

    fn method(&mut self, class: &ClassDeclaration, position: usize, origin: Origin) -> FunctionId {
        let layout = Rc::clone(self.environment.class(class.id));
        let method = &layout.methods[position];
        let name = format!("{}.{}", layout.ty(), method.name);
        let function =
            self.add_function(&name, FunctionKind::Outermost, Rc::clone(&method.signature));
        self.in_body(BodyContext::new(function, layout.ty()), |this| {
            if !method.is_static {
                this.declare_this(&layout);
            }
            match origin {
                Origin::Declared(syntax) => {
                    this.function_body(function, Some(&syntax.params), &syntax.body);
                }
                Origin::Forwarder(syntax, target) => this.forwarder_body(function, syntax, target),
                Origin::JsonReader => {
                    this.json_reader_body(function, layout.ty(), class.syntax.name.span);
                }
            }
        });
        function
    }

    /// Builds the body of a forwarder: a stub with the parameters and defaults of `syntax`, which
    /// passes all its arguments to a virtual call of method `target`.
    fn forwarder_body(&mut self, function: FunctionId, syntax: &ast::Function, target: usize) {
        let (returns, span) = (self.program[function].signature.returns.clone(), syntax.name.span);
        self.context.body.returns = returns.clone();
        self.program[function].body = self.scoped(span, |this| {
            this.declare_params(&syntax.params);
            let params: Vec<_> =
                this.program[function].params.iter().map(|it| it.variable).collect();
            let args = params.into_iter().map(|variable| this.read(variable, span)).collect();
            let call = ExprKind::CallKnown { callee: Callee::Virtual(target), args, absent: 0 };
            vec![Expr::new(call, returns, span)]
        });
    }

    fn json_reader_body(&mut self, function: FunctionId, class: Type, span: Span) {
        let json = self.hidden_param("json", Type::String);
        let text = Box::new(self.read(json, span));
        self.program[function].body = Expr::new(ExprKind::FromJson(text), class, span);
    }

    /// The forwarder that a call with `given` arguments must use, if any. Default arguments come
    /// from the receiver's static type, so one is needed when a call omits arguments and the method
    /// may be overridden.
    pub fn forwarder_for(&self, id: ClassId, position: usize, given: usize) -> Option<usize> {
        let class = self.environment.class(id);
        let method = &class.methods[position];
        let overrides = |subclass: ClassId| {
            let methods = &self.environment.class(subclass).methods;
            methods.get(position).is_some_and(|it| it.owner != method.owner)
        };
        // In the REPL, or once class files are loaded, subclasses may be declared later.
        let may_gain_subclasses = self.role == Role::Prompt || !self.environment.loaded.is_empty();
        method.forwarder.filter(|_| {
            given < method.signature.params.len()
                && (may_gain_subclasses || self.with_subclasses(id).any(overrides))
        })
    }
}
