//! Resolves functions and closures: their signatures, parameters and bodies.

use std::rc::Rc;
use std::sync::Arc;

use super::ValueUse;
use crate::analysis::names::scope::{Binding, Symbol, it_at};
use crate::analysis::{BodyContext, Mutability, Resolver};
use crate::language::diagnostic::CLOSURE_NAME;
use crate::language::ir::{
    self, DeclarationId, Expr, ExprKind, Function, FunctionId, FunctionKind, VariableId,
};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, TypeExpr};
use crate::language::types::{Param, Presence, Signature, Type};

impl Resolver<'_> {
    pub fn signature(
        &mut self,
        params: &[ast::Param],
        returns: Option<&TypeExpr>,
    ) -> Rc<Signature> {
        let params = params.iter().map(|param| self.param(param)).collect();
        Rc::new(Signature { params, returns: returns.map_or(Type::Any, |ty| self.ty(ty)) })
    }

    fn param(&mut self, param: &ast::Param) -> Param {
        let ty = match (&param.ty, &param.default) {
            (Some(ty), _) => self.ty(ty),
            // The signature is needed before names in the default can be resolved, so a `var`
            // parameter's type is inferred only from a literal.
            (None, Some(value @ ast::Expr { kind: ast::ExprKind::Literal(_), .. })) => {
                self.expr(value).ty
            }
            (None, _) => Type::Any,
        };
        let presence =
            if param.default.is_some() { Presence::Optional } else { Presence::Required };
        Param { name: param.name.name.to_string().into(), ty, presence }
    }

    /// Allocates a function with an empty body. Its parameters and body are filled in later.
    pub fn add_function(
        &mut self,
        name: &str,
        kind: FunctionKind,
        signature: Rc<Signature>,
    ) -> FunctionId {
        self.program.functions.push(Function {
            name: name.into(),
            declaration: DeclarationId::unique(),
            parent: (kind != FunctionKind::Outermost).then_some(self.context.body.function),
            kind,
            source: Arc::clone(self.source()),
            signature,
            params: Vec::new(),
            body: Expr::null(Span::default()),
            outer_variables: Vec::new(),
        });
        FunctionId(self.program.functions.len() - 1)
    }

    /// Declares a named function before its block is resolved, so that any statement in the block
    /// can call it. `statement` is the index of its declaration.
    pub fn predeclare(
        &mut self,
        syntax: &ast::Function,
        statement: usize,
    ) -> (VariableId, FunctionId) {
        let signature = self.signature(&syntax.params, Some(&syntax.returns));
        let binding = self.bind(&syntax.name.name, Type::Function, Mutability::Function);
        let variable = binding.variable;
        let function = self.add_function(&syntax.name.name, FunctionKind::Named, signature);
        // The REPL can redefine a function, so calls to it must not be bound statically.
        if !self.is_at_prompt() {
            self.program[variable].function = Some(function);
        }
        self.define(
            &syntax.name,
            Symbol::Variable(Binding { statement: Some(statement), ..binding }),
        );
        (variable, function)
    }

    pub fn closure(&mut self, params: Option<&[ast::Param]>, body: &ast::Block) -> Expr {
        let signature = match params {
            Some(params) => self.signature(params, None),
            None => Rc::new(Signature {
                params: vec![Param::optional("it", Type::Any)],
                returns: Type::Any,
            }),
        };
        let function = self.add_function(CLOSURE_NAME, FunctionKind::Closure, signature);
        self.function_body(function, params, body)
    }

    /// Resolves the parameters and body of function `id`, and returns the expression that creates
    /// its closure. If `params` is `None`, the function takes the implicit parameter `it`.
    pub fn function_body(
        &mut self,
        id: FunctionId,
        params: Option<&[ast::Param]>,
        body: &ast::Block,
    ) -> Expr {
        let signature = Rc::clone(&self.program[id].signature);
        let code = self.in_body(BodyContext::new(id, signature.returns.clone()), |this| {
            this.scoped(body.span, |this| {
                match params {
                    Some(params) => this.declare_params(params),
                    None => {
                        let it = this.declare(&it_at(body.span), Type::Any, Mutability::Mutable);
                        this.add_param(it, None);
                    }
                }
                this.statements(&body.statements, ValueUse::Result(&signature.returns), body.span)
            })
        });
        self.program[id].body = code;
        Expr::new(ExprKind::Closure(id), Type::Function, body.span)
    }

    /// Declares the current function's parameters, taking their types from its signature.
    pub fn declare_params(&mut self, syntax: &[ast::Param]) {
        let signature = Rc::clone(&self.program[self.context.body.function].signature);
        for (syntax, param) in syntax.iter().zip(&signature.params) {
            self.declare_param(syntax, &param.ty);
        }
    }

    fn declare_param(&mut self, syntax: &ast::Param, ty: &Type) {
        self.reserve(&syntax.name);
        let default = syntax.default.as_ref().map(|value| {
            self.scoped(value.span, |this| match ty.class() {
                Some(_) => {
                    let value = this.expr(value);
                    vec![this.assigned(value, ty)]
                }
                None => vec![this.expr_as(value, ty)],
            })
        });
        let variable = self.declare(&syntax.name, ty.clone(), Mutability::Mutable);
        self.note_parameter(self.context.body.function);
        self.add_param(variable, default);
    }

    /// Adds a compiler-generated parameter, such as `this`, to the current function.
    pub fn hidden_param(&mut self, name: &str, ty: Type) -> VariableId {
        let variable = self.hidden_variable(name, ty);
        self.add_param(variable, None);
        variable
    }

    fn add_param(&mut self, variable: VariableId, default: Option<Expr>) {
        self.program[self.context.body.function].params.push(ir::Param { variable, default });
    }
}
