//! Resolves field initialisers, and infers the types of `var` fields from them.

use std::rc::Rc;

use super::{ClassDeclaration, FieldSyntax};
use crate::analysis::{BodyContext, Context, Resolver};
use crate::language::ir::{
    ConstantDefault, Expr, ExprKind, FunctionId, FunctionKind, Literal, Member,
};
use crate::language::types::{ClassId, Signature, Type};

/// The limit on a chain of `var` fields whose types each depend on the next. It bounds the
/// resolver's recursion, and a field beyond it stays dynamically typed.
const DEEPEST_INFERENCE: usize = 16;

/// The state of type inference for a `var` field.
pub enum Inference {
    Waiting(ClassDeclaration),
    Started,
    /// The field was used before its type could be inferred, as in a cycle, so it stays dynamically
    /// typed.
    Abandoned,
    Done(FunctionId),
}

impl Resolver<'_> {
    pub fn await_inference(&mut self, class: &ClassDeclaration, index: usize) {
        self.inferences.insert((class.id, index), Inference::Waiting(class.clone()));
    }

    /// Fixes the type of the field `name`, by resolving its initialiser now if it is a `var`. Must
    /// be called before relying on a field's type.
    pub fn infer_field_type(&mut self, owner: &Type, name: &str) {
        let Some(&Member::Field(index)) = self.declared_member(owner, name) else { return };
        let Some(class) = owner.class() else { return };
        let key = (self.environment.class(class.id).fields[index].owner, index);
        let Some(inference) = self.inferences.get(&key) else { return };
        match inference {
            Inference::Waiting(class) if self.context.inference_depth < DEEPEST_INFERENCE => {
                let class = class.clone();
                if let Some(field) = class.fields().find(|field| *field.name.name == *name) {
                    self.initialiser(&class, index, &field);
                }
            }
            Inference::Done(_) => {}
            _ => {
                self.inferences.insert(key, Inference::Abandoned);
            }
        }
    }

    pub fn initialisers(&mut self, class: &ClassDeclaration) -> Vec<(usize, FunctionId)> {
        let initialiser = |field: FieldSyntax| {
            let layout = self.environment.class(class.id);
            let &Member::Field(index) = layout.member(&field.name.name)? else { return None };
            let function = self.initialiser(class, index, &field)?;
            if let Some(constant) = constant_default(self.program[function].body.unwrapped()) {
                self.environment.class(class.id).fields[index]
                    .constant_default
                    .get_or_init(|| constant);
            }
            Some((index, function))
        };
        class.fields().filter_map(initialiser).collect()
    }

    fn initialiser(
        &mut self,
        class: &ClassDeclaration,
        index: usize,
        field: &FieldSyntax,
    ) -> Option<FunctionId> {
        let key = (class.id, index);
        match self.inferences.get_mut(&key) {
            Some(Inference::Done(function)) => return Some(*function),
            Some(state @ Inference::Waiting(_)) => *state = Inference::Started,
            _ => {}
        }
        let inference_depth = self.context.inference_depth + 1;
        let context = Context { initialising: Some(index), inference_depth, ..class.context() };
        let function = self.in_context(context, |this| this.default_of(class.id, index, field))?;
        if field.ty.is_none()
            && let Some(Inference::Started) = self.inferences.insert(key, Inference::Done(function))
        {
            let field = &self.environment.class(class.id).fields[index];
            field.known_type.get_or_init(|| result_type(&self.program[function].body));
        }
        Some(function)
    }

    fn default_of(&mut self, id: ClassId, index: usize, field: &FieldSyntax) -> Option<FunctionId> {
        let value = field.default?;
        let class = Rc::clone(self.environment.class(id));
        let ty = class.fields[index].ty().clone();
        let signature = Rc::new(Signature { params: Vec::new(), returns: ty.clone() });
        let function =
            self.add_function(&format!("new {}", class.ty()), FunctionKind::Outermost, signature);
        let body = self.in_body(BodyContext::new(function, ty.clone()), |this| {
            this.declare_this(&class);
            this.scoped(value.span, |this| {
                let (mut code, mut value) = (Vec::new(), this.expr(value));
                if let Some(position) = field.position {
                    value = this.unpack(value, position + 1, &mut code).swap_remove(position);
                }
                code.push(this.assigned(value, &ty));
                code
            })
        });
        self.program[function].body = body;
        Some(function)
    }
}

/// The type of a field initialiser. One that contains a `return` could yield any type.
fn result_type(default: &Expr) -> Type {
    let is_return = |expr: &Expr| matches!(expr.kind, ExprKind::Return(_));
    if default.contains(&is_return) { Type::Any } else { default.ty.clone() }
}

/// The value of a field's initialiser, if it needs no code to compute.
fn constant_default(initialiser: &Expr) -> Option<ConstantDefault> {
    Some(match &initialiser.kind {
        ExprKind::Literal(literal) => ConstantDefault::Literal(literal.clone()),
        ExprKind::Convert(_, value) if value.is_null() && initialiser.ty.class().is_some() => {
            ConstantDefault::Literal(Literal::Null)
        }
        ExprKind::List(items) if items.is_empty() => ConstantDefault::EmptyList,
        ExprKind::Map(entries) if entries.is_empty() => ConstantDefault::EmptyMap,
        _ => return None,
    })
}
