//! Resolves the patterns of `switch` and `for`, and declares the variables that they bind.
//!
//! Start with `switch.rs`, which desugars a `switch` into `if`s. This file resolves each pattern,
//! and `coverage.rs` finds the cases that can never match.

mod coverage;
mod rivals;
mod switch;

use std::rc::Rc;

use self::coverage::mismatch;
use super::build::error_node;
use super::names::Meaning;
use super::names::scope::Symbol;
use super::{Mutability, Problem, Referent, Resolver, Shape, fold};
use crate::java::text::Str;
use crate::language::diagnostic::did_you_mean;
use crate::language::ir::{Expr, ExprKind, Literal, Member, Pattern, VariableId};
use crate::language::source::Span;
use crate::language::syntax::ast::{
    self, BaseType, FieldPatterns, Ident, Name, PatternKind, TypeExpr,
};
use crate::language::types::{Conversion, Type};

/// The variables bound by one `switch` case. Its alternative patterns share them.
#[derive(Default)]
pub struct Bindings {
    declared: Vec<(Name, VariableId)>,
    /// The variables already bound by the current alternative. A repeated name, as in `[a, a]`,
    /// tests for equality with the first.
    bound: Vec<VariableId>,
}

impl Resolver<'_> {
    /// Resolves a `for` loop's pattern to a boolean expression that matches it against the variable
    /// `it`.
    pub fn loop_pattern(&mut self, it: VariableId, syntax: &ast::Pattern) -> Expr {
        let pattern = self.top_level_pattern(it, syntax, &mut Bindings::default());
        self.test_of(it, pattern, syntax.span)
    }

    fn test_of(&mut self, it: VariableId, pattern: Pattern, span: Span) -> Expr {
        Expr::new(ExprKind::Matches(Box::new(self.read(it, span)), pattern), Type::Boolean, span)
    }

    /// Resolves a top-level pattern (one alternative of a case), and reports an error if the type
    /// of the subject `it` can never match it.
    pub fn top_level_pattern(
        &mut self,
        it: VariableId,
        syntax: &ast::Pattern,
        bindings: &mut Bindings,
    ) -> Pattern {
        bindings.bound.clear();
        let pattern = self.pattern(syntax, bindings);
        let subject = self.program[it].ty.clone();
        if let Some((subject, pattern)) = mismatch(&subject, &pattern) {
            self.report(Problem::NeverMatches { subject, pattern }, syntax.span);
        }
        pattern
    }

    fn pattern(&mut self, syntax: &ast::Pattern, bindings: &mut Bindings) -> Pattern {
        match &syntax.kind {
            PatternKind::Any => Pattern::Type(Type::Any, None),
            PatternKind::Rest(None) => Pattern::Rest(None),
            PatternKind::Rest(Some(name)) => {
                let variable = self.bound_variable(name, None, bindings);
                // Another alternative gave this name a type, but `*name` performs no type test, so
                // reject it.
                if !self.program[variable].ty.is_any() {
                    self.report(Problem::AlreadyDeclared(name.name.clone()), name.span);
                }
                Pattern::Rest(Some(variable))
            }
            PatternKind::Value(value) => self.value_pattern(value),
            PatternKind::Type(ty) => match self.constant_at(ty) {
                Some(literal) => Pattern::Equal(Box::new(Expr::literal(literal, syntax.span))),
                None => Pattern::Type(self.ty(ty), None),
            },
            PatternKind::Binding { ty, name } => self.binding(ty.as_ref(), name, bindings),
            PatternKind::List(items) => {
                Pattern::List(items.iter().map(|item| self.pattern(item, bindings)).collect())
            }
            PatternKind::Map { entries, is_open } => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| (self.pattern_key(key), self.pattern(value, bindings)));
                Pattern::Map { entries: entries.collect(), is_open: *is_open }
            }
            PatternKind::Constructor { class, fields } => self
                .constructor_pattern(class, fields, bindings, syntax.span)
                .unwrap_or_else(|| Pattern::Equal(Box::new(error_node(syntax.span)))),
        }
    }

    fn value_pattern(&mut self, value: &ast::Expr) -> Pattern {
        match &value.kind {
            ast::ExprKind::Regex(regex) if !regex.flags.is_empty() => {
                let text = self.hidden_variable("(text)", Type::String);
                self.make_implicit(text);
                let subject = self.read(text, value.span);
                Pattern::Text(text, Box::new(self.regex_match(subject, regex, value.span)))
            }
            _ => Pattern::Equal(Box::new(self.expr(value))),
        }
    }

    fn pattern_key(&mut self, key: &ast::Expr) -> Str {
        match self.constant(Some(&Type::String), key) {
            Literal::String(text) => text,
            _ => "".into(),
        }
    }

    /// If a name in a pattern refers to a constant, returns its value. Otherwise the name is a
    /// binding.
    pub fn constant_named(&mut self, name: &Ident) -> Option<Literal> {
        // Ignore lookup errors, such as for an inaccessible field, since the binding will shadow
        // the name.
        let meaning = self.quietly(|this| this.find_meaning(&name.name, name.span, true));
        if let Some(Meaning::Constant(literal)) = meaning { Some(literal) } else { None }
    }

    /// If a pattern that parsed as a type, such as `MAX` or `Limits.MAX`, names a constant, returns
    /// its value.
    fn constant_at(&mut self, ty: &TypeExpr) -> Option<Literal> {
        let (BaseType::Class(path), 0) = (&ty.base, ty.dimensions) else { return None };
        match path.split_last()? {
            (name, []) => self.constant_named(name),
            (name, class) => {
                let class = self.find_class_at(class)?;
                self.note(&name.name, name.span, |_| Referent::StaticMember(class.clone()));
                let Meaning::Constant(literal) = self.in_class_type(&class, &name.name)? else {
                    return None;
                };
                Some(literal)
            }
        }
    }

    fn binding(&mut self, ty: Option<&TypeExpr>, name: &Ident, bindings: &mut Bindings) -> Pattern {
        let earlier = bindings.declared.iter().find(|(declared, _)| *declared == name.name);
        let value = match (ty, earlier) {
            (None, Some((_, variable))) if bindings.bound.contains(variable) => {
                self.note_local(name);
                Some(self.read(*variable, name.span))
            }
            (None, None) => {
                self.constant_named(name).map(|literal| Expr::literal(literal, name.span))
            }
            _ => None,
        };
        match value {
            Some(value) => Pattern::Equal(Box::new(value)),
            None => {
                let variable = self.bound_variable(name, ty, bindings);
                Pattern::Type(self.program[variable].ty.clone(), Some(variable))
            }
        }
    }

    /// Returns the variable for a binding, declaring it on its first occurrence in the case. Only
    /// that first occurrence may have a type.
    fn bound_variable(
        &mut self,
        name: &Ident,
        ty: Option<&TypeExpr>,
        bindings: &mut Bindings,
    ) -> VariableId {
        let variable = match bindings.declared.iter().find(|(declared, _)| *declared == name.name) {
            Some(&(_, variable)) => {
                self.note_local(name);
                if ty.is_some() || bindings.bound.contains(&variable) {
                    self.report(Problem::AlreadyDeclared(name.name.clone()), name.span);
                }
                variable
            }
            None => {
                self.check_not_shadowing(name);
                let ty = ty.map_or(Type::Any, |ty| self.ty(ty));
                let variable = self.declare_implicit(name, ty);
                bindings.declared.push((name.name.clone(), variable));
                variable
            }
        };
        bindings.bound.push(variable);
        variable
    }

    /// Reports a pattern variable that shadows an existing variable, since the author probably
    /// meant to match against that variable's value.
    pub fn check_not_shadowing(&mut self, name: &Ident) {
        if let Some((_, Symbol::Variable(binding))) = self.find_symbol(&name.name)
            && binding.mutability != Mutability::Function
            && &*name.name != "it"
        {
            self.report(Problem::Shadows(name.name.clone()), name.span);
        }
    }

    fn constructor_pattern(
        &mut self,
        path: &[Ident],
        fields: &FieldPatterns,
        bindings: &mut Bindings,
        span: Span,
    ) -> Option<Pattern> {
        let ty = self.class_at(path)?;
        if let FieldPatterns::Named(pairs) = fields {
            for (field, _) in pairs {
                self.infer_field_type(&ty, &field.name);
                self.note(&field.name, field.span, |_| Referent::Member(Shape::from(&ty)));
            }
        }
        let positions = self
            .field_positions(&ty, fields, span)
            .map_err(|(problem, span)| self.report(problem, span))
            .ok();
        let syntax: Vec<&ast::Pattern> = match fields {
            FieldPatterns::Positional(patterns) => patterns.iter().collect(),
            FieldPatterns::Named(pairs) => pairs.iter().map(|(_, pattern)| pattern).collect(),
        };
        let patterns: Vec<Pattern> =
            syntax.iter().map(|pattern| self.pattern(pattern, bindings)).collect();
        let class = Rc::clone(self.environment.class_of(&ty)?);
        let fields =
            positions?.into_iter().zip(patterns).zip(syntax).map(|((index, pattern), syntax)| {
                (index, self.field_pattern(pattern, class.fields[index].ty(), syntax.span))
            });
        Some(Pattern::Instance(ty, fields.collect()))
    }

    /// Checks a pattern against its field's declared type. A number literal is converted to that
    /// type if its value is preserved.
    fn field_pattern(&mut self, pattern: Pattern, field: &Type, span: Span) -> Pattern {
        let is_possible = |from: &Type, to: &Type| Conversion::As.is_possible(from, to);
        if !is_possible(field, &pattern.ty()) && !is_possible(&pattern.ty(), field) {
            self.report(
                Problem::NeverMatches { subject: field.clone(), pattern: pattern.ty() },
                span,
            );
        }
        match &pattern {
            Pattern::Equal(value)
                if let Some(same) =
                    value.as_literal().and_then(|it| fold::same_number_as(it, field)) =>
            {
                Pattern::Equal(Box::new(Expr::literal(same, span)))
            }
            _ => pattern,
        }
    }

    fn field_positions(
        &self,
        ty: &Type,
        fields: &FieldPatterns,
        span: Span,
    ) -> Result<Vec<usize>, (Problem, Span)> {
        let class = self.environment.class_of(ty);
        let class = class.ok_or_else(|| (Problem::BuiltInClass(ty.clone()), span))?;
        let position_of = |Ident { name, span }: &Ident| match class.member(name) {
            Some(Member::Field(index)) => Ok(*index),
            _ => {
                let hint = self.hint(|| did_you_mean(name, class.member_names()));
                let (ty, name) = (ty.clone(), name.to_string());
                Err((Problem::NoMember { ty, what: "field", name, hint }, *span))
            }
        };
        match fields {
            FieldPatterns::Named(pairs) => {
                pairs.iter().map(|(name, _)| position_of(name)).collect()
            }
            FieldPatterns::Positional(patterns) => {
                let positions: Vec<usize> = class.required_fields().collect();
                let (class, required) = (ty.clone(), positions.len());
                if patterns.len() != required {
                    return Err((Problem::FieldPatternCount { class, required }, span));
                }
                Ok(positions)
            }
        }
    }
}
