//! Resolves type conversions, both explicit (casts and `as`) and implicit.

use super::low_bits::keeps_only_low_bits;
use crate::analysis::build::is_error_node;
use crate::analysis::{Problem, Resolver};
use crate::language::ir::{Expr, ExprKind};
use crate::language::source::Span;
use crate::language::syntax::ast;
use crate::language::types::{Conversion, Type};

impl Resolver<'_> {
    /// Implicitly converts `value` to the declared type `to`, if it is not of that type already.
    pub fn cast(&mut self, value: Expr, to: &Type) -> Expr {
        let span = value.span;
        self.cast_at(value, to, span)
    }

    pub fn cast_at(&mut self, value: Expr, to: &Type, span: Span) -> Expr {
        if value.ty.is_subtype_of(to) {
            value
        } else {
            self.convert(Conversion::Implied, value, to.clone(), span)
        }
    }

    /// Resolves `(Type)value` or `value as Type`. The result has exactly that static type, even for
    /// an upcast that does nothing at run time.
    pub fn explicit(
        &mut self,
        how: Conversion,
        value: &ast::Expr,
        ty: &ast::TypeExpr,
        span: Span,
    ) -> Expr {
        let (value, to) = (self.operand(value), self.ty(ty));
        let truncates = how == Conversion::Cast && keeps_only_low_bits(&to);
        let value = if truncates { self.allow_wrapping(value) } else { value };
        if value.ty == to { value } else { self.downcast_or_convert(how, value, to, span) }
    }

    /// The implicit conversion for an assignment. Unlike an argument or a return value, it allows a
    /// downcast that is checked at run time, unless the value is a `new` of the wrong class.
    pub fn assigned(&mut self, value: Expr, to: &Type) -> Expr {
        if value.ty.is_subtype_of(to) || matches!(value.kind, ExprKind::New(..)) {
            return self.cast(value, to);
        }
        let span = value.span;
        self.downcast_or_convert(Conversion::Implied, value, to.clone(), span)
    }

    fn downcast_or_convert(&mut self, how: Conversion, value: Expr, to: Type, span: Span) -> Expr {
        if value.ty.class().is_some() && to.class().is_some() && to.is_subtype_of(&value.ty) {
            Expr::new(ExprKind::Convert(how, Box::new(value)), to, span)
        } else {
            self.convert(how, value, to, span)
        }
    }

    pub fn convert(&mut self, how: Conversion, value: Expr, to: Type, span: Span) -> Expr {
        if !how.is_possible(&value.ty, &to) {
            return self.fail(Problem::CannotConvert { from: value.ty.stored(), to }, span);
        }
        match value.as_text() {
            Some(text) if how != Conversion::As && to.is_numeric() && text.size() != 1 => {
                self.fail(Problem::NotOneCharacter(to), span)
            }
            _ if is_error_node(&value) => value,
            _ => self.fold(Expr::new(ExprKind::Convert(how, Box::new(value)), to, span)),
        }
    }
}
