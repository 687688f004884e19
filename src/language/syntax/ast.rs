//! The syntax tree: a script as it was written, before any name has a meaning.
//!
//! Parentheses, `a if b`, `a += b` and the like stay as they are, for the analysis to translate.
//! Spellings of one thing, such as `and` and `&&`, share a node, and its spans tell them apart.
//! So do `a[b, c]` and `a[b][c]`, and the keys of `[a: 1]` and `['a': 1]`.

use std::rc::Rc;

use super::operator::{BinaryOp, Relation, UnaryOp};
use crate::language::source::Span;

pub type Name = Rc<str>;

#[derive(Clone, Debug)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// A path such as `shop.Order.Line`, as text.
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
    /// Every name of the dotted path, without a final `*`.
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
    /// Whether nothing could be made of this statement.
    pub fn is_error(&self) -> bool {
        matches!(self.kind, StmtKind::Expr(Expr { kind: ExprKind::Error, .. }))
    }
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    /// A block, or the empty statement.
    Block(Block),
    Variables(Variables),
    /// `def (a, int b) = value`
    Destructure(Destructure),
    Function(Box<Function>),
    Class(Box<Class>),
    /// An `if` and all its `else if`s, side by side so that a long chain is not deep.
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

/// `int a = 1, b`
#[derive(Debug)]
pub struct Variables {
    pub modifiers: Modifiers,
    /// `None` for `var`, and for `const` or `final` without a type.
    pub ty: Option<TypeExpr>,
    pub names: Vec<(Ident, Option<Expr>)>,
}

#[derive(Debug)]
pub struct Destructure {
    /// Each name with its own type, or else the statement's. `None` is `var`.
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
    /// `None` for `var`. A parameter without a type has the type `def`.
    pub ty: Option<TypeExpr>,
    pub name: Ident,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Class {
    pub name: Ident,
    pub parent: Option<Vec<Ident>>,
    /// Declarations of fields, methods and classes.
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

/// A condition that is left out, as in `while ()`, is true.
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
    /// `for (pattern in items)`, or with `:` if every item must match.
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
    /// The number of `[]` after it.
    pub dimensions: usize,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum BaseType {
    Keyword(TypeKeyword),
    /// `a.b.Outer.Inner`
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
    /// An operand that is missing, as after `words.`, or text that could not be parsed.
    Error,
    Literal(Literal),
    /// A double-quoted string.
    Template(Vec<TemplatePart>),
    /// `/pattern/flags`: a match after `=~` or with flags, and otherwise a string.
    Regex(Box<Regex>),
    /// `s/pattern/replacement/flags`
    Substitution {
        regex: Box<Regex>,
        replacement: Vec<TemplatePart>,
    },
    /// A name, `this`, `super`, or `_` (which only the REPL defines).
    Name(Name),
    /// `$1`
    Capture(usize),
    List(Vec<Expr>),
    /// A key that is a bare name or keyword is a string literal here.
    Map(Vec<(Expr, Expr)>),
    /// `(a)`, or `(a, b)` as the target of an assignment.
    Parenthesized(Vec<Expr>),
    /// `params` is `None` without a `->`, when the closure takes `it`.
    Closure {
        params: Option<Vec<Param>>,
        body: Block,
    },
    /// `do { … }`, and a block as the result of a `switch` case.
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
    /// `new int[2][3][]`, where `ty` is the whole array's type.
    NewArray {
        ty: TypeExpr,
        sizes: Vec<Expr>,
    },

    /// `a.b`, `a?.b`, `a[b]` or `a?[b]`. A name after a dot is a string literal here.
    Access {
        target: Box<Expr>,
        key: Box<Expr>,
        style: AccessStyle,
        null_safe: bool,
    },
    /// A call, with any trailing closures among its arguments.
    Call {
        callee: Box<Expr>,
        args: Args,
    },

    Unary(UnaryOp, Box<Expr>),
    /// `!a` or `not a`
    Not(Box<Expr>),
    /// `??a`
    IsNotNull(Box<Expr>),
    /// `++` or `--`, whose `op` is `Add` or `Subtract`.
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
    /// Operators applied from left to right, side by side so that a long sum is not deep.
    /// `a * b + c` is one chain, and `a + b * c` has another as its second operand.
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
    /// `body if condition` or `body unless condition`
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
    /// An optional `-`, digits, a point and digits.
    Decimal(Rc<str>),
    String(Rc<str>),
}

#[derive(Debug)]
pub enum TemplatePart {
    Text(String),
    /// `$name` or `$1`
    Variable(Expr),
    /// `${ … }`
    Block(Block),
}

#[derive(Debug)]
pub struct Regex {
    pub pattern: Vec<TemplatePart>,
    /// Letters out of `gsimrn`.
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
    /// `?:`
    Default,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssignOp {
    Plain,
    /// `?=`
    UnlessNull,
    Compound(BinaryOp),
}

// Patterns

#[derive(Debug)]
pub struct Switch {
    /// `None` switches on `it`.
    pub subject: Option<Expr>,
    pub cases: Vec<Case>,
    /// The word `default` and its result.
    pub default: Option<(Span, Expr)>,
}

#[derive(Debug)]
pub struct Case {
    /// Each pattern with its `if` guard.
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
    /// `_`
    Any,
    /// `*` or `*name`, directly inside a list pattern.
    Rest(Option<Ident>),
    /// A literal, a cast literal, a string, a regex, `$name`, or `${ … }` as a `Do`.
    Value(Expr),
    /// A type keyword, an array type, or a class: a path whose last name starts with a capital.
    Type(TypeExpr),
    /// `name` or `Type name`. `var name` has no type.
    Binding {
        ty: Option<TypeExpr>,
        name: Ident,
    },
    List(Vec<Pattern>),
    /// `is_open` if a `*` allows other keys.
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
