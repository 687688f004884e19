//! Proves types for untyped expressions, such as that of `p.x` after `def p = new Point(1, 2)`.

use std::ptr;

use super::Facts;
use crate::language::ir::{
    Access, AccessStyle, Expr, ExprKind, Field, ForEach, Member, MethodCall, Place, VariableId,
};
use crate::language::types::{Conversion, Type, binary_result};
use crate::runtime::builtins::{self, Quick};

impl<'p> Facts<'p> {
    /// Whether casting `expr` to `ty` is proven to change nothing.
    pub fn always_fits(&self, expr: &Expr, ty: &Type) -> bool {
        let own = self.type_of(expr);
        // Even a cast to a supertype can do something: it collects a lazy sequence into a list, and
        // a cast to `Function` or `Decimal` rejects null.
        let may_act = *own == Type::Iterator || matches!(ty, Type::Function | Type::Decimal);
        let is_null_instance = expr.is_null() && ty.class().is_some();
        ty.is_any() || is_null_instance || (own.is_subtype_of(ty) && !may_act)
    }

    /// If `expr` is an implicit cast that is proven to change nothing, returns its operand.
    /// Otherwise returns `expr` itself.
    pub fn without_redundant_cast<'e>(&self, expr: &'e Expr) -> &'e Expr {
        match &expr.kind {
            ExprKind::Convert(Conversion::Implied, value) if self.always_fits(value, &expr.ty) => {
                value
            }
            _ => expr,
        }
    }

    /// The field that `target.name` denotes, and its position, if the target's class is proven.
    pub fn field_of(&self, access: &Access) -> Option<(usize, &Field)> {
        let class = self.environment.class(self.type_of(&access.target).class()?.id);
        let &Member::Field(index) = class.member(access.key.as_text()?)? else { return None };
        Some((index, &class.fields[index]))
    }

    pub(super) fn note_type(&mut self, expr: &Expr) {
        if expr.ty.is_any()
            && let Some(ty) = self.prove_type(expr).filter(|ty| !ty.is_any())
        {
            self.types.insert(ptr::from_ref(expr), ty);
        }
    }

    pub(super) fn note_first_value(&mut self, variable: VariableId, value: &'p Expr) {
        self.note_variable_type(variable, self.type_of(value).stored());
        if let Some(literal) = value.as_literal().filter(|_| !self.may_change(variable)) {
            self.literals.insert(variable, literal);
        }
    }

    pub(super) fn note_item_type(&mut self, each: &ForEach) {
        let ty = match self.type_of(&each.items) {
            ty @ (Type::Int | Type::String) => ty.clone(),
            Type::Map => Type::List,
            Type::Array(element) => (**element).clone(),
            _ => return,
        };
        self.note_variable_type(each.variable, ty);
    }

    fn note_variable_type(&mut self, variable: VariableId, ty: Type) {
        if self.program[variable].ty.is_any() && !ty.is_any() && !self.may_change(variable) {
            self.variable_types.insert(variable, ty);
        }
    }

    fn prove_type(&self, expr: &Expr) -> Option<Type> {
        let number = |it| Some(self.type_of(it)).filter(|ty| ty.is_primitive() && ty.is_numeric());
        match &expr.kind {
            ExprKind::Read(Place::Variable(variable))
            | ExprKind::ReadOrCreate(Place::Variable(variable), _) => {
                Some(self.variable_type(*variable).clone())
            }
            ExprKind::Read(Place::Member(access))
            | ExprKind::ReadOrCreate(Place::Member(access), _)
                if !access.null_safe =>
            {
                self.member_type(access)
            }
            ExprKind::Binary(op, left, right) | ExprKind::Wrapping(op, left, right) => {
                binary_result(*op, number(left)?, number(right)?)
            }
            ExprKind::Unary(_, operand) => number(operand).cloned(),
            ExprKind::CallMethod(call) if !call.null_safe => self.result_type(call),
            _ => None,
        }
    }

    fn member_type(&self, access: &Access) -> Option<Type> {
        match (self.type_of(&access.target), access.style) {
            (Type::Array(element), AccessStyle::Square) => Some((**element).clone()),
            (Type::String, AccessStyle::Square) => Some(Type::String),
            _ => self.field_of(access).map(|(_, field)| field.ty().clone()),
        }
    }

    /// The result type of a method call, if it is proven to run a built-in. An instance or a map
    /// may have its own function of the same name, whose result is unknown.
    fn result_type(&self, call: &MethodCall) -> Option<Type> {
        let receiver = self.type_of(&call.receiver);
        if matches!(receiver, Type::Any | Type::Instance(_)) {
            return None;
        }
        let builtin = builtins::method(receiver, &call.name)?;
        if *receiver == Type::Double && matches!(builtin.quick, Some(Quick::Abs | Quick::Sqrt)) {
            return Some(Type::Double);
        }
        let may_be_entry = *receiver == Type::Map && builtin.is_added();
        (!may_be_entry && builtin.returns != Type::Number).then(|| builtin.returns.clone())
    }
}
