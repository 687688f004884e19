//! The abstract syntax tree: a script as it was written, before name resolution.
//!
//! Nothing is desugared here. Parentheses, `a if b` and `a += b` have their own nodes, which the
//! analysis translates. Alternative spellings share a node, and can be told apart only by their
//! spans: `and` and `&&`, `a[b, c]` and `a[b][c]`, and the keys of `[a: 1]` and `['a': 1]`.

use std::rc::Rc;

use super::operator::{BinaryOp, Relation, UnaryOp};
use crate::language::source::Span;

pub type Name = Rc<str>;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// Joins the names of a path with dots, as in `shop.Order.Line`.
pub fn dotted(path: &[Ident]) -> String {
    path.iter().map(|part| &*part.name).collect::<Vec<_>>().join(".")
}

pub fn path_span(path: &[Ident]) -> Span {
    path.iter().map(|part| part.span).reduce(Span::to).unwrap_or_default()
}

#[derive(Debug)]
pub struct Script {
    pub package: Option<Vec<Ident>>,
    pub imports: Vec<Import>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Import {
    pub is_static: bool,
    /// The names of the dotted path, excluding a final `*`.
    pub path: Vec<Ident>,
    pub is_wildcard: bool,
    pub alias: Option<Ident>,
    pub span: Span,
}

// Statements

#[derive(Debug)]
pub struct Block {
    pub statements: Vec<Stmt>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
    pub(super) height: u32,
}

impl Stmt {
    /// Whether this is the placeholder for a statement that failed to parse.
    pub fn is_error(&self) -> bool {
        matches!(self.kind, StmtKind::Expr(Expr { kind: ExprKind::Error, .. }))
    }
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    /// A block. The empty statement `;` is represented as an empty block.
    Block(Block),
    Variables(Variables),
    /// A destructuring declaration: `def (a, int b) = value`.
    Destructure(Destructure),
    Function(Box<Function>),
    Class(Box<Class>),
    /// An `if` with its `else if`s, as (condition, body) pairs. The list is flat so that a long
    /// chain does not make the tree deep.
    If {
        arms: Vec<(Expr, Stmt)>,
        otherwise: Option<Box<Stmt>>,
    },
    Loop(Box<Loop>),
    Begin(Block),
    End(Block),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub is_static: bool,
    pub is_final: bool,
    pub is_const: bool,
}

/// A declaration of one or more variables, such as `int a = 1, b`.
#[derive(Debug)]
pub struct Variables {
    pub modifiers: Modifiers,
    /// `None` if the type is inferred: for `var`, or `const` without a type.
    pub ty: Option<TypeExpr>,
    pub names: Vec<(Ident, Option<Expr>)>,
}

#[derive(Debug)]
pub struct Destructure {
    /// Each variable with its type, which is `def` if none is written and `None` for `var`.
    pub names: Vec<(Option<TypeExpr>, Ident)>,
    pub value: Option<Expr>,
}

#[derive(Debug)]
pub struct Function {
    pub modifiers: Modifiers,
    pub returns: TypeExpr,
    pub name: Ident,
    pub params: Vec<Param>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Param {
    /// `None` for `var`. A parameter written without a type gets the type `def`.
    pub ty: Option<TypeExpr>,
    pub name: Ident,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Class {
    pub name: Ident,
    pub parent: Option<Vec<Ident>>,
    /// The declarations of the class's fields, methods and inner classes.
    pub members: Vec<Stmt>,
    pub span: Span,
}

impl Class {
    pub fn methods(&self) -> impl Iterator<Item = &Function> {
        self.members.iter().filter_map(|member| match &member.kind {
            StmtKind::Function(method) => Some(&**method),
            _ => None,
        })
    }
}

#[derive(Debug)]
pub struct Loop {
    pub label: Option<Ident>,
    pub header: LoopHeader,
    pub body: Stmt,
}

/// The part of a loop that controls its iteration. A condition of `None`, as in `while ()`, counts
/// as true.
#[derive(Debug)]
pub enum LoopHeader {
    While(Option<Expr>),
    /// `do { … } until (condition)`
    Until(Option<Expr>),
    For {
        init: Vec<Stmt>,
        condition: Option<Expr>,
        updates: Vec<Stmt>,
    },
    /// `for (pattern in items)`, which skips items that do not match the pattern, or
    /// `for (pattern : items)`, for which a mismatch is an error (`must_match`).
    ForIn {
        pattern: Pattern,
        must_match: bool,
        items: Expr,
    },
}

// Types

#[derive(Clone, Debug)]
pub struct TypeExpr {
    pub base: BaseType,
    /// The number of array dimensions: 2 for `int[][]`.
    pub dimensions: usize,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum BaseType {
    Keyword(TypeKeyword),
    /// A class name, possibly qualified: `a.b.Outer.Inner`.
    Class(Vec<Ident>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKeyword {
    Def,
    Object,
    Boolean,
    Byte,
    Int,
    Long,
    Double,
    Decimal,
    String,
    List,
    Map,
}

// Expressions

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub(super) height: u32,
}

#[derive(Debug)]
pub enum ExprKind {
    /// A placeholder left by error recovery, for a missing operand (as after `words.`) or for text
    /// that could not be parsed.
    Error,
    Literal(Literal),
    /// A double-quoted string, which may contain interpolations.
    Template(Vec<TemplatePart>),
    /// `/pattern/flags`. It is a regex match if it follows `=~` or has flags, and otherwise a
    /// string.
    Regex(Box<Regex>),
    /// `s/pattern/replacement/flags`
    Substitution {
        regex: Box<Regex>,
        replacement: Vec<TemplatePart>,
    },
    /// An identifier, including `this`, `super`, and `_` (which only the REPL defines).
    Name(Name),
    /// A regex capture variable, such as `$1`.
    Capture(usize),
    List(Vec<Expr>),
    /// A map literal. The parser has already turned a bare name or keyword key into a string
    /// literal.
    Map(Vec<(Expr, Expr)>),
    /// `(a)`, or a tuple `(a, b)`, which is valid only as the target of an assignment.
    Parenthesized(Vec<Expr>),
    /// A closure. `params` is `None` if it has no `->`, in which case its parameter is `it`.
    Closure {
        params: Option<Vec<Param>>,
        body: Block,
    },
    /// A block used as an expression: `do { … }`, or a block as the result of a `switch` case.
    Do(Block),
    Switch(Box<Switch>),
    Eval {
        script: Box<Expr>,
        variables: Option<Box<Expr>>,
    },
    New {
        class: Vec<Ident>,
        args: Args,
    },
    /// `new int[2][3][]`. `ty` is the type of the whole array, here `int[][][]`.
    NewArray {
        ty: TypeExpr,
        sizes: Vec<Expr>,
    },

    /// A field or index access: `a.b`, `a?.b`, `a[b]` or `a?[b]`. A name after a dot is stored as a
    /// string literal in `key`.
    Access {
        target: Box<Expr>,
        key: Box<Expr>,
        style: AccessStyle,
        null_safe: bool,
    },
    /// A call. Trailing closures, as in `f(1){ … }`, are included in `args`.
    Call {
        callee: Box<Expr>,
        args: Args,
    },

    Unary(UnaryOp, Box<Expr>),
    /// `!a` or `not a`
    Not(Box<Expr>),
    /// `??a`
    IsNotNull(Box<Expr>),
    /// An increment or decrement: `op` is `Add` for `++` and `Subtract` for `--`.
    Step {
        op: BinaryOp,
        is_prefix: bool,
        target: Box<Expr>,
    },
    Cast(TypeExpr, Box<Expr>),
    As(Box<Expr>, TypeExpr),
    InstanceOf {
        value: Box<Expr>,
        ty: TypeExpr,
        negated: bool,
    },
    /// A sequence of binary operators applied from left to right. The list is flat so that a long
    /// sum does not make the tree deep. `a * b + c` is one chain, while `a + b * c` has a nested
    /// chain as its second operand.
    Chain {
        first: Box<Expr>,
        rest: Vec<Link>,
    },
    /// `subject =~ pattern` or `subject !~ pattern`
    Match {
        subject: Box<Expr>,
        pattern: Box<Expr>,
        negated: bool,
    },
    Conditional {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    /// A postfix condition: `body if condition` or `body unless condition`.
    Guarded {
        body: Box<Expr>,
        condition: Box<Expr>,
        is_unless: bool,
    },
    Assign {
        target: Box<Expr>,
        op: AssignOp,
        op_span: Span,
        value: Box<Expr>,
    },

    Print {
        value: Option<Box<Expr>>,
        newline: bool,
    },
    Die(Option<Box<Expr>>),
    Return(Option<Box<Expr>>),
    Break(Option<Ident>),
    Continue(Option<Ident>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Int(i32),
    Long(i64),
    Double(f64),
    /// A Decimal, kept as text: an optional `-`, digits, a point and more digits.
    Decimal(Rc<str>),
    String(Rc<str>),
}

#[derive(Debug)]
pub enum TemplatePart {
    Text(String),
    /// An interpolated variable: `$name` or `$1`.
    Variable(Expr),
    /// An interpolated block: `${ … }`.
    Block(Block),
}

#[derive(Debug)]
pub struct Regex {
    pub pattern: Vec<TemplatePart>,
    /// The modifier letters after the closing `/`, each one of `gsimrn`.
    pub flags: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessStyle {
    Dot,
    Square,
}

#[derive(Debug)]
pub enum Args {
    Positional(Vec<Expr>),
    Named(Vec<(Ident, Expr)>),
}

/// One operator of an [`ExprKind::Chain`], with its right operand.
#[derive(Debug)]
pub struct Link {
    pub op: InfixOp,
    pub op_span: Span,
    pub operand: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InfixOp {
    Binary(BinaryOp),
    Relation(Relation),
    /// `&&` or `and`
    And,
    /// `||` or `or`
    Or,
    /// The Elvis operator, `?:`.
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    Plain,
    /// `?=`, which assigns only if the right side is not null.
    UnlessNull,
    Compound(BinaryOp),
}

// Patterns

#[derive(Debug)]
pub struct Switch {
    /// The value to match. `None` for `switch { … }`, which matches `it`.
    pub subject: Option<Expr>,
    pub cases: Vec<Case>,
    /// The `default` case, as the span of its keyword and its result.
    pub default: Option<(Span, Expr)>,
}

#[derive(Debug)]
pub struct Case {
    /// The case's comma-separated patterns, each with its optional `if` guard.
    pub alternatives: Vec<(Pattern, Option<Expr>)>,
    pub result: Expr,
}

#[derive(Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum PatternKind {
    /// The wildcard `_`.
    Any,
    /// `*` or `*name` in a list pattern, which matches any number of items.
    Rest(Option<Ident>),
    /// A value to compare with: a literal, a cast literal, a string, a regex, `$name`, or `${ … }`
    /// (stored as a `Do`).
    Value(Expr),
    /// A type test: a built-in type, an array type, or a class (a path whose last name is
    /// capitalised).
    Type(TypeExpr),
    /// Binds a new variable: `name` or `Type name`. `ty` is `None` for a bare name and for
    /// `var name`.
    Binding {
        ty: Option<TypeExpr>,
        name: Ident,
    },
    List(Vec<Pattern>),
    /// A map pattern. `is_open` is set if it has a `*`, which allows the map to have other keys.
    Map {
        entries: Vec<(Expr, Pattern)>,
        is_open: bool,
    },
    Constructor {
        class: Vec<Ident>,
        fields: FieldPatterns,
    },
}

#[derive(Debug)]
pub enum FieldPatterns {
    Positional(Vec<Pattern>),
    Named(Vec<(Ident, Pattern)>),
}
