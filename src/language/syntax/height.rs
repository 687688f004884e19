//! Limits the depth of the syntax tree, so that walking or dropping it cannot overflow the stack.
//!
//! A limit on bracket nesting is not enough, because `- - -a` and `a.b.c` nest without brackets.
//! Checking the finished tree is too late, because a syntax error drops a partial tree. So each
//! node's height is computed from its children's as the node is built.

use super::ast::*;
use super::error::{Problem, SyntaxError};
use crate::language::source::Span;

const MAX_HEIGHT: u32 = 2_500;

/// The height of a new node with these children, or an error at `span` if it exceeds the limit.
pub fn above(children: &impl Height, span: Span) -> Result<u32, SyntaxError> {
    match children.height() {
        MAX_HEIGHT.. => Err(Problem::TooManyLevels { limit: MAX_HEIGHT }.at(span)),
        height => Ok(height + 1),
    }
}

pub trait Height {
    /// The height of the tallest expression or statement in `self`, or 0 if it contains none.
    fn height(&self) -> u32;
}

macro_rules! tallest {
    ($($part:expr),+) => { 0$(.max($part.height()))+ };
}

impl Height for Expr {
    fn height(&self) -> u32 {
        self.height
    }
}

impl Height for Stmt {
    fn height(&self) -> u32 {
        self.height
    }
}

impl Height for ExprKind {
    fn height(&self) -> u32 {
        use ExprKind::*;
        match self {
            Error | Literal(_) | Name(_) | Capture(_) | Break(_) | Continue(_) => 0,
            Template(parts) => parts.height(),
            Regex(regex) => regex.pattern.height(),
            Substitution { regex, replacement } => tallest!(regex.pattern, replacement),
            List(items) | Parenthesized(items) | NewArray { sizes: items, .. } => items.height(),
            Map(entries) => entries.height(),
            Closure { params, body } => tallest!(params, body),
            Do(block) => block.height(),
            Switch(switch) => tallest!(switch.subject, switch.cases, switch.default),
            Eval { script, variables } => tallest!(script, variables),
            New { args, .. } => args.height(),
            Call { callee, args } => tallest!(callee, args),
            Unary(_, operand) | Not(operand) | IsNotNull(operand) => operand.height,
            Cast(_, value) | As(value, _) | InstanceOf { value, .. } => value.height,
            Step { target, .. } => target.height,
            Chain { first, rest } => tallest!(first, rest),
            Access { target, key, .. } => tallest!(target, key),
            Match { subject, pattern, .. } => tallest!(subject, pattern),
            Conditional { condition, then, otherwise } => tallest!(condition, then, otherwise),
            Guarded { body, condition, .. } => tallest!(body, condition),
            Assign { target, value, .. } => tallest!(target, value),
            Print { value, .. } | Die(value) | Return(value) => value.height(),
        }
    }
}

impl Height for StmtKind {
    fn height(&self) -> u32 {
        match self {
            Self::Expr(expr) => expr.height,
            Self::Block(block) | Self::Begin(block) | Self::End(block) => block.height(),
            Self::Variables(variables) => variables.height(),
            Self::Destructure(destructure) => destructure.height(),
            Self::Function(function) => function.height(),
            Self::Class(class) => class.height(),
            Self::If { arms, otherwise } => tallest!(arms, otherwise),
            Self::Loop(looped) => tallest!(looped.header, looped.body),
        }
    }
}

impl Height for LoopHeader {
    fn height(&self) -> u32 {
        match self {
            Self::While(condition) | Self::Until(condition) => condition.height(),
            Self::For { init, condition, updates } => tallest!(init, condition, updates),
            Self::ForIn { pattern, items, .. } => tallest!(pattern, items),
        }
    }
}

impl Height for Pattern {
    fn height(&self) -> u32 {
        use PatternKind::*;
        1 + match &self.kind {
            Any | Rest(_) | Type(_) | Binding { .. } => 0,
            Value(value) => value.height,
            List(items) | Constructor { fields: FieldPatterns::Positional(items), .. } => {
                items.height()
            }
            Map { entries, .. } => entries.height(),
            Constructor { fields: FieldPatterns::Named(fields), .. } => fields.height(),
        }
    }
}

impl Height for TemplatePart {
    fn height(&self) -> u32 {
        match self {
            Self::Text(_) => 0,
            Self::Variable(variable) => variable.height,
            Self::Block(block) => block.height(),
        }
    }
}

impl Height for Args {
    fn height(&self) -> u32 {
        match self {
            Self::Positional(values) => values.height(),
            Self::Named(values) => values.height(),
        }
    }
}

/// Implements [`Height`] for structs, given the fields of each that can contain nodes.
macro_rules! height_of_fields {
    ($($node:ty { $($field:ident),* })+) => {$(
        impl Height for $node {
            fn height(&self) -> u32 {
                0$(.max(self.$field.height()))*
            }
        }
    )+};
}

height_of_fields! {
    Block { statements }
    Variables { names }
    Destructure { value }
    Function { params, body }
    Param { default }
    Class { members }
    Link { operand }
    Case { alternatives, result }
    Ident {}
    Span {}
}

impl<T: Height> Height for Vec<T> {
    fn height(&self) -> u32 {
        self.iter().map(T::height).max().unwrap_or(0)
    }
}

impl<T: Height> Height for Option<T> {
    fn height(&self) -> u32 {
        self.as_ref().map_or(0, T::height)
    }
}

impl<T: Height> Height for Box<T> {
    fn height(&self) -> u32 {
        T::height(self)
    }
}

impl<A: Height, B: Height> Height for (A, B) {
    fn height(&self) -> u32 {
        tallest!(self.0, self.1)
    }
}
