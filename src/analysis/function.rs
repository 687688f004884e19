//! Functions and closures: their signatures, parameters and bodies.

use std::rc::Rc;
use std::sync::Arc;

use super::scope::{Binding, Symbol, it_at};
use super::stmt::Want;
use super::{Body, Mutability, Resolver};
use crate::language::diagnostic::CLOSURE_NAME;
use crate::language::ir::{self, Expr, ExprKind, Function, FunctionId, FunctionKind, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{self, TypeExpr};
use crate::language::types::{Param, Presence, Signature, Type};

impl Resolver<'_> {
    pub(super) fn signature(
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
            // Callers need the type of a `var` before any name in its default has a meaning.
            (None, Some(value @ ast::Expr { kind: ast::ExprKind::Literal(_), .. })) => {
                self.expr(value).ty
            }
            (None, _) => Type::Any,
        };
        let presence =
            if param.default.is_some() { Presence::Optional } else { Presence::Required };
        Param { name: param.name.name.to_string().into(), ty, presence }
    }

    /// Gives a function its id. Its parameters and body follow.
    pub(super) fn add_function(
        &mut self,
        name: &str,
        kind: FunctionKind,
        signature: Rc<Signature>,
    ) -> FunctionId {
        self.program.functions.push(Function {
            name: name.into(),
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

    /// Declares a named function ahead of its block's statements, so that all of them can call it.
    pub(super) fn announce(
        &mut self,
        syntax: &ast::Function,
        statement: usize,
    ) -> (VariableId, FunctionId) {
        let signature = self.signature(&syntax.params, Some(&syntax.returns));
        let binding = self.bind(&syntax.name.name, Type::Function, Mutability::Function);
        let variable = binding.variable;
        let function = self.add_function(&syntax.name.name, FunctionKind::Named, signature);
        // At the prompt a function can be defined again, so its callers may assume nothing of it.
        if !self.is_at_prompt() {
            self.program.variables[variable.0].function = Some(function);
        }
        self.define(
            &syntax.name,
            Symbol::Variable(Binding { statement: Some(statement), ..binding }),
        );
        (variable, function)
    }

    pub(super) fn closure(&mut self, params: Option<&[ast::Param]>, body: &ast::Block) -> Expr {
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

    /// Fills a function in, and gives the expression that makes it. Without `params` it takes `it`.
    pub(super) fn function_body(
        &mut self,
        id: FunctionId,
        params: Option<&[ast::Param]>,
        body: &ast::Block,
    ) -> Expr {
        let signature = Rc::clone(&self.program[id].signature);
        let code = self.in_body(Body::new(id, signature.returns.clone()), |this| {
            this.scoped(body.span, |this| {
                match params {
                    Some(params) => {
                        params.iter().zip(&signature.params).for_each(|(syntax, param)| {
                            this.declare_param(id, syntax, &param.ty);
                        })
                    }
                    None => {
                        let variable =
                            this.declare(&it_at(body.span), Type::Any, Mutability::Mutable);
                        this.program.functions[id.0]
                            .params
                            .push(ir::Param { variable, default: None });
                    }
                }
                this.statements(&body.statements, Want::Result(&signature.returns), body.span)
            })
        });
        self.program.functions[id.0].body = code;
        Expr::new(ExprKind::Closure(id), Type::Function, body.span)
    }

    pub(super) fn declare_param(&mut self, function: FunctionId, syntax: &ast::Param, ty: &Type) {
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
        self.note_parameter(function);
        self.program.functions[function.0].params.push(ir::Param { variable, default });
    }
}
