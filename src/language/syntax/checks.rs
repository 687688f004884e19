//! Syntax rules that are checked after parsing, because an explicit check gives a better error
//! message than a stricter grammar would.
//!
//! The grammar's actions call each check on one node as it is built. None needs name resolution.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::ast::*;
use super::error::{Problem, SyntaxError};
use super::naming::{is_class_name, is_class_path};
use crate::language::source::Span;

type Checked = Result<(), SyntaxError>;

fn require(condition: bool, problem: Problem, span: Span) -> Checked {
    if condition { Ok(()) } else { Err(problem.at(span)) }
}

// Declarations

pub fn import(import: &Import) -> Checked {
    let names_a_class = import.path.iter().any(|part| is_class_name(&part.name));
    require(names_a_class, Problem::ImportWithoutClass, import.span)?;
    match &import.alias {
        _ if import.is_static => {
            require(import.path.len() > 1, Problem::ImportWithoutMember, import.span)
        }
        Some(alias) => class_path(std::slice::from_ref(alias)),
        None => Ok(()),
    }
}

pub fn class_path(path: &[Ident]) -> Checked {
    if is_class_path(path.iter().map(|part| &*part.name)) {
        return Ok(());
    }
    Err(Problem::NotAClass(dotted(path).into()).at(path_span(path)))
}

pub fn class_member(member: &Stmt) -> Checked {
    use StmtKind::{Class, Destructure, Function, Variables};
    let declares = matches!(member.kind, Variables(_) | Destructure(_) | Function(_) | Class(_));
    require(declares || member.is_error(), Problem::StatementInClass, member.span)
}

pub fn constant_type(ty: Option<&TypeExpr>, span: Span) -> Checked {
    use TypeKeyword::*;
    let is_simple = matches!(
        ty,
        Some(TypeExpr {
            base: BaseType::Keyword(Boolean | Byte | Int | Long | Double | Decimal | String),
            dimensions: 0,
            ..
        })
    );
    require(is_simple, Problem::NotAConstantType, span)
}

pub fn variables(variables: &Variables, head: Span) -> Checked {
    require(!variables.modifiers.is_static, Problem::StaticVariable, head)?;
    let problem = match variables.ty {
        _ if variables.modifiers.is_const => Problem::ConstantWithoutValue,
        None => Problem::VarWithoutValue,
        Some(_) => return Ok(()),
    };
    variables.names.iter().try_for_each(|(name, value)| {
        require(value.is_some(), problem(name.name.clone()), name.span)
    })
}

/// Checks that each `var` in a destructuring declaration has an item to infer its type from. In
/// `def (var a, b) = [1, 2]` that is the `1`, so the value must be a list literal.
pub fn destructure(Destructure { names, value }: &Destructure) -> Checked {
    let written_items = match value {
        Some(Expr { kind: ExprKind::List(items), .. }) => items.len(),
        _ => 0,
    };
    names.iter().skip(written_items).try_for_each(|(ty, name)| {
        require(ty.is_some(), Problem::VarWithoutItem(name.name.clone()), name.span)
    })
}

// Statements

pub fn nothing_after_return(statements: &[Stmt]) -> Checked {
    let mut from_return = statements.iter().skip_while(|statement| {
        !matches!(statement.kind, StmtKind::Expr(Expr { kind: ExprKind::Return(_), .. }))
    });
    let next = from_return.nth(1).filter(|next| !next.is_error());
    next.map_or(Ok(()), |next| Err(Problem::AfterReturn.at(next.span)))
}

/// Rejects a postfix `if` on a block. Without this, `if (a) {b} if (c) {d}` on one line would
/// silently parse as a single statement.
pub fn no_guard_on_block(statement: &Expr) -> Checked {
    let ExprKind::Guarded { body, condition, .. } = &statement.kind else { return Ok(()) };
    let is_block = matches!(body.kind, ExprKind::Closure { params: None, .. });
    require(!is_block, Problem::GuardedBlock, condition.span)
}

// Expressions

pub fn assignment_target(target: &Expr) -> Checked {
    match &target.kind {
        ExprKind::Parenthesized(targets) => targets.iter().try_for_each(assignment_target),
        ExprKind::Capture(_) => Err(Problem::CaptureAssigned.at(target.span)),
        _ => require(is_place(target), Problem::NotAssignable, target.span),
    }
}

/// Checks the left side of `x =~ s/a/b/`. It must be assignable, because the result is stored in
/// it, unless the flag `r` returns the result instead. `!~` is not allowed.
pub fn substitution_subject(subject: &Expr, pattern: &Expr, negated: bool) -> Checked {
    let ExprKind::Substitution { regex, .. } = &pattern.kind else { return Ok(()) };
    require(!negated, Problem::NegatedSubstitution, pattern.span)?;
    let can_store = regex.flags.contains('r') || is_place(subject);
    require(can_store, Problem::SubstitutionWithoutTarget, subject.span)
}

fn is_place(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Name(_) | ExprKind::Access { .. })
}

pub fn map_key(key: &Expr) -> Checked {
    use ExprKind::{List, Map, Name, Parenthesized, Regex, Template};
    let is_key = string_literal(key).is_some()
        || matches!(key.kind, Name(_) | Template(_) | Regex(_))
        || matches!(key.kind, Parenthesized(_) | List(_) | Map(_));
    require(is_key, Problem::NotAKey, key.span)
}

pub fn distinct_keys<T>(entries: &[(Expr, T)], problem: fn(Name) -> Problem) -> Checked {
    let keys = entries.iter().filter_map(|(key, _)| Some((string_literal(key)?, key.span)));
    distinct(keys, |key| problem(Name::clone(key)))
}

fn string_literal(expr: &Expr) -> Option<&Name> {
    match &expr.kind {
        ExprKind::Literal(Literal::String(text)) => Some(text),
        _ => None,
    }
}

fn distinct<K: Hash + Eq>(
    items: impl Iterator<Item = (K, Span)>,
    problem: impl Fn(K) -> Problem,
) -> Checked {
    let mut seen = HashMap::new();
    for (item, span) in items {
        if let Some(&first) = seen.get(&item) {
            return Err(problem(item).at(span).first_seen_at(first));
        }
        seen.insert(item, span);
    }
    Ok(())
}

// Patterns

/// Rejects a `switch` with two cases for the same literal. Patterns with a guard are exempt,
/// because the guard may fail.
pub fn distinct_case_literals(cases: &[Case]) -> Checked {
    let alternatives = cases.iter().flat_map(|case| &case.alternatives);
    let patterns = alternatives.filter(|(_, guard)| guard.is_none()).map(|(pattern, _)| pattern);
    let constants = patterns.filter_map(|pattern| Some((Constant::of(pattern)?, pattern.span)));
    distinct(constants, |_| Problem::RepeatedCase)
}

/// A pattern made only of literals, in a hashable form for detecting duplicate cases.
#[derive(Hash, PartialEq, Eq)]
enum Constant<'a> {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    DoubleBits(u64),
    Decimal(&'a str),
    String(&'a str),
    List(Vec<Self>),
    Map(BTreeMap<&'a str, Self>),
}

impl<'a> Constant<'a> {
    fn of(pattern: &'a Pattern) -> Option<Self> {
        match &pattern.kind {
            PatternKind::Value(Expr { kind: ExprKind::Literal(literal), .. }) => {
                Some(Self::of_literal(literal))
            }
            PatternKind::List(items) => {
                items.iter().map(Self::of).collect::<Option<_>>().map(Self::List)
            }
            PatternKind::Map { entries, is_open: false } => {
                let entry = |(key, value): &'a _| Some((&**string_literal(key)?, Self::of(value)?));
                entries.iter().map(entry).collect::<Option<_>>().map(Self::Map)
            }
            _ => None,
        }
    }

    fn of_literal(literal: &'a Literal) -> Self {
        match literal {
            Literal::Null => Self::Null,
            Literal::Boolean(value) => Self::Boolean(*value),
            Literal::Int(value) => Self::Int(*value),
            Literal::Long(value) => Self::Long(*value),
            Literal::Double(value) => Self::DoubleBits(value.to_bits()),
            Literal::Decimal(digits) => Self::Decimal(digits),
            Literal::String(text) => Self::String(text),
        }
    }
}
