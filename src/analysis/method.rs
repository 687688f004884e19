//! The code of methods, both those that a class declares and those that it is given.

use std::rc::Rc;

use super::class::ClassDeclaration;
use super::{Body, Resolver, Role};
use crate::language::ir::{self, Callee, Class, Expr, ExprKind, FunctionId, FunctionKind};
use crate::language::source::Span;
use crate::language::syntax::ast;
use crate::language::types::{ClassId, Type};

impl Resolver<'_> {
    /// Makes `this` the first parameter of the current function.
    pub(super) fn declare_this(&mut self, class: &Class) {
        let variable = self.hidden_variable("this", class.ty());
        let function = &mut self.program.functions[self.context.body.function.0];
        function.params.push(ir::Param { variable, default: None });
        self.context.this = Some(variable);
    }

    pub(super) fn methods(&mut self, class: &ClassDeclaration) -> Vec<(usize, FunctionId)> {
        let layout = Rc::clone(self.environment.class(class.id));
        let own = (0..layout.methods.len())
            .filter(|&position| layout.methods[position].owner == class.id);
        own.map(|position| {
            (
                position,
                self.in_context(class.context(), |this| this.method(class, &layout, position)),
            )
        })
        .collect()
    }

    fn method(&mut self, class: &ClassDeclaration, layout: &Class, position: usize) -> FunctionId {
        let method = &layout.methods[position];
        let name = format!("{}.{}", layout.ty(), method.name);
        let function =
            self.add_function(&name, FunctionKind::Outermost, Rc::clone(&method.signature));
        let syntax = class.syntax.methods().find(|it| *it.name.name == *method.name);
        let forwards_to = layout.methods.iter().position(|it| it.forwarder == Some(position));
        self.in_body(Body::new(function, layout.ty()), |this| {
            if !method.is_static {
                this.declare_this(layout);
            }
            match (syntax, forwards_to) {
                (Some(syntax), Some(target)) => this.forwarder_body(function, syntax, target),
                (Some(syntax), None) => {
                    this.function_body(function, Some(&syntax.params), &syntax.body);
                }
                (None, _) => this.json_reader_body(function, layout.ty(), class.syntax.name.span),
            }
        });
        function
    }

    /// Has the parameters and defaults of a method, and passes them all to the one in `target`.
    fn forwarder_body(&mut self, function: FunctionId, syntax: &ast::Function, target: usize) {
        let (signature, span) = (Rc::clone(&self.program[function].signature), syntax.name.span);
        self.context.body.returns = signature.returns.clone();
        self.program.functions[function.0].body = self.scoped(span, |this| {
            for (syntax, param) in syntax.params.iter().zip(&signature.params) {
                this.declare_param(function, syntax, &param.ty);
            }
            let params: Vec<_> =
                this.program[function].params.iter().map(|it| it.variable).collect();
            let args = params.into_iter().map(|variable| this.read(variable, span)).collect();
            let call = ExprKind::CallKnown { callee: Callee::Virtual(target), args, absent: 0 };
            vec![Expr::new(call, signature.returns.clone(), span)]
        });
    }

    fn json_reader_body(&mut self, function: FunctionId, class: Type, span: Span) {
        let variable = self.hidden_variable("json", Type::String);
        let text = Box::new(self.read(variable, span));
        let function = &mut self.program.functions[function.0];
        function.params.push(ir::Param { variable, default: None });
        function.body = Expr::new(ExprKind::FromJson(text), class, span);
    }

    /// The forwarder that a call with so many arguments must go through, if there is need of one.
    pub(super) fn forwarder_for(
        &self,
        id: ClassId,
        position: usize,
        given: usize,
    ) -> Option<usize> {
        let class = self.environment.class(id);
        let method = &class.methods[position];
        let overrides = |heir: ClassId| {
            let methods = &self.environment.class(heir).methods;
            methods.get(position).is_some_and(|it| it.owner != method.owner)
        };
        // A class from a file or from the prompt can gain subclasses later.
        let may_gain_heirs = self.role == Role::Prompt || !self.environment.loaded.is_empty();
        method.forwarder.filter(|_| {
            given < method.signature.params.len()
                && (may_gain_heirs || self.family_of(id).any(overrides))
        })
    }
}
