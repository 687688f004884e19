//! Resolves reads of `a.b` and `a[b]`, where `a` is a value, a class or `super`.

use crate::analysis::build::{after, error_node};
use crate::analysis::names::Meaning;
use crate::analysis::{Problem, Resolver};
use crate::language::diagnostic::PAIRS_AS_MAP;
use crate::language::ir::{Access, AccessStyle, Expr, ExprKind, Member, Place};
use crate::language::syntax::ast::{self, ExprKind as Syntax, Ident};
use crate::language::syntax::is_class_name;
use crate::language::types::{Conversion, Type};
use crate::runtime::builtins;

/// The resolved left side of `a.b` or `a[b]`.
pub enum Qualifier {
    Value(Expr),
    Class(Type),
    /// `super`, represented as `this` with the static type of the superclass.
    Super(Expr),
}

/// If the expression is just a dotted path such as `a.b.c`, returns its names.
fn dotted_path(expr: &ast::Expr) -> Option<Vec<Ident>> {
    match &expr.kind {
        Syntax::Name(name) => Some(vec![Ident { name: name.clone(), span: expr.span }]),
        Syntax::Access { target, key, style: AccessStyle::Dot, .. } => {
            let Syntax::Literal(ast::Literal::String(name)) = &key.kind else { return None };
            let mut path = dotted_path(target)?;
            path.push(Ident { name: name.clone(), span: key.span });
            Some(path)
        }
        _ => None,
    }
}

impl Resolver<'_> {
    pub fn qualifier(&mut self, expr: &ast::Expr) -> Qualifier {
        match &expr.kind {
            Syntax::Name(name) if &**name == "super" => {
                Qualifier::Super(self.receiver_keyword(name, expr.span))
            }
            _ => match self.class_named_by(expr) {
                Some(class) => Qualifier::Class(class),
                None => Qualifier::Value(self.expr(expr)),
            },
        }
    }

    /// If the expression names a class, as `Order` or `shop.Order.Line` may, returns that class.
    pub fn class_named_by(&mut self, expr: &ast::Expr) -> Option<Type> {
        let path = dotted_path(expr)
            .filter(|path| path.last().is_some_and(|it| is_class_name(&it.name)))?;
        let class = match self.find_meaning(&path[0].name, path[0].span, false) {
            None | Some(Meaning::Class(_)) => self.find_class_at(&path)?,
            Some(_) => return None,
        };
        // Evaluate the class's constants now, in case this is in a constant of an earlier class.
        if let Some(class) = class.class() {
            self.evaluate_constants(class.id);
        }
        Some(class)
    }

    pub fn access(
        &mut self,
        target: &ast::Expr,
        key: &ast::Expr,
        style: AccessStyle,
        null_safe: bool,
    ) -> Expr {
        let (target, key) = (self.qualifier(target), self.key(key, style));
        self.qualified(target, key, style, null_safe)
    }

    /// Resolves the key of an access. After a dot, a non-null key is converted to a string, so
    /// `m.1` reads `m['1']`.
    pub fn key(&mut self, key: &ast::Expr, style: AccessStyle) -> Expr {
        let key = self.expr(key);
        if style == AccessStyle::Square || key.ty == Type::String {
            return key;
        }
        let span = key.span;
        self.fold(Expr::new(ExprKind::Convert(Conversion::As, Box::new(key)), Type::String, span))
    }

    pub fn qualified(
        &mut self,
        target: Qualifier,
        key: Expr,
        style: AccessStyle,
        null_safe: bool,
    ) -> Expr {
        let span = key.span;
        self.note_member(&target, &key);
        match (target, key.as_text().cloned(), style) {
            (Qualifier::Value(target), Some(name), AccessStyle::Dot)
                if let Some(meaning) = self.date_static(&target.ty, &name) =>
            {
                after(vec![target], self.value_of(meaning, &name, span))
            }
            (Qualifier::Value(target), ..) => self.member(target, key, style, null_safe),
            (Qualifier::Class(class), _, AccessStyle::Square) => {
                self.fail(Problem::ClassAsValue(class), span)
            }
            (Qualifier::Class(class), Some(name), _) => {
                let meaning = self.class_member(&class, &name, span);
                self.value_of(meaning, &name, span)
            }
            (Qualifier::Class(class), None, _) => {
                Expr::new(ExprKind::StaticMember(class, Box::new(key)), Type::Any, span)
            }
            (Qualifier::Super(this), Some(name), AccessStyle::Dot) => {
                match self.instance_method(&this.ty, &name) {
                    Some((class, position)) => Expr::new(
                        ExprKind::BoundMethod(Box::new(this), class, position),
                        Type::Function,
                        span,
                    ),
                    None => self.member(this, key, style, false),
                }
            }
            (Qualifier::Super(_), ..) => self.fail(Problem::ComputedSuper, span),
        }
    }

    pub fn member(&mut self, target: Expr, key: Expr, style: AccessStyle, null_safe: bool) -> Expr {
        let span = key.span;
        match self.member_place(target, key, style, null_safe) {
            Some((place, ty)) => {
                Expr::new(ExprKind::Read(place), if null_safe { ty.or_null() } else { ty }, span)
            }
            None => error_node(span),
        }
    }

    /// Resolves `target.key` or `target[key]` to a place and its static type. Returns `None` after
    /// reporting an error.
    pub fn member_place(
        &mut self,
        target: Expr,
        key: Expr,
        style: AccessStyle,
        null_safe: bool,
    ) -> Option<(Place, Type)> {
        let owner = target.ty.stored();
        let name = key.as_text().cloned();
        if let Some(name) = &name {
            self.infer_field_type(&owner, name);
        }
        if let (Some(name), false) = (&name, null_safe)
            && let Some((index, ty)) = self.field(&owner, name)
        {
            return Some((Place::Field(Box::new(target), index), ty));
        }
        match self.member_type(&owner, name.as_deref(), &key.ty, style) {
            Ok(ty) => Some((Place::Member(Box::new(Access { target, key, style, null_safe })), ty)),
            Err(problem) => {
                self.report(problem, key.span);
                if target.ty == Type::Iterator
                    && let Some(hints) = self.hints_at(key.span)
                {
                    hints.push(PAIRS_AS_MAP.into());
                }
                None
            }
        }
    }

    pub fn field(&self, owner: &Type, name: &str) -> Option<(usize, Type)> {
        let class = self.environment.class_of(owner)?;
        let &Member::Field(index) = class.member(name)? else { return None };
        Some((index, class.fields[index].ty().clone()))
    }

    pub fn declared_member(&self, owner: &Type, name: &str) -> Option<&Member> {
        self.environment.class_of(owner)?.member(name)
    }

    fn member_type(
        &self,
        owner: &Type,
        name: Option<&str>,
        key: &Type,
        style: AccessStyle,
    ) -> Result<Type, Problem> {
        let bad_index = || Problem::BadIndex { target: owner.clone(), index: key.stored() };
        match (owner, name, style) {
            (Type::Any | Type::Map, ..) => Ok(Type::Any),
            (Type::Instance(_), Some(name), _) | (_, Some(name), AccessStyle::Dot) => {
                match self.declared_member(owner, name) {
                    Some(Member::Field(_)) => {
                        Ok(self.field(owner, name).map_or(Type::Any, |it| it.1))
                    }
                    Some(Member::Constant(literal)) => Ok(literal.ty()),
                    Some(Member::Method(_)) => Ok(Type::Function),
                    None if builtins::method(owner, name).is_some_and(|it| !it.is_added()) => {
                        Ok(Type::Function)
                    }
                    None => Err(self.no_member(owner, "field", name)),
                }
            }
            (Type::Instance(_), None, _) if !matches!(key, Type::Any | Type::String) => {
                Err(bad_index())
            }
            (Type::Instance(_), None, _) | (_, None, AccessStyle::Dot) => Ok(Type::Any),
            (Type::List | Type::String | Type::Array(_), ..)
                if !key.is_any() && !key.is_numeric() =>
            {
                Err(bad_index())
            }
            (Type::List, ..) => Ok(Type::Any),
            (Type::String, ..) => Ok(Type::String),
            (Type::Array(element), ..) => Ok(Type::clone(element)),
            _ => Err(Problem::NotIndexable(owner.clone())),
        }
    }

    pub fn no_member(&self, owner: &Type, what: &'static str, name: &str) -> Problem {
        let declared =
            owner.class().into_iter().flat_map(|it| self.environment.class(it.id).member_names());
        let hint = self.hint(|| builtins::method_hint(owner, name, declared));
        Problem::NoMember { ty: owner.clone(), what, name: name.to_owned(), hint }
    }
}
