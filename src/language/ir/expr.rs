//! The kinds of resolved expression. Statements are expressions too.

use std::rc::Rc;

use super::{BuiltinId, Expr, FunctionId, VariableId};
use crate::java::number::Decimal;
use crate::java::regex;
use crate::java::text::Str;
pub use crate::language::syntax::ast::AccessStyle;
use crate::language::syntax::operator::{BinaryOp, Relation, UnaryOp};
use crate::language::types::{ClassId, Conversion, Type};

#[derive(Debug)]
pub enum ExprKind {
    /// A placeholder for code that has a compile error. A program that contains one is never run.
    Invalid,
    Literal(Literal),
    /// The text of each part, joined.
    Template(Vec<Expr>),
    List(Vec<Expr>),
    Map(Vec<(Expr, Expr)>),
    /// An array of the expression's type, with sizes for its first dimensions.
    NewArray(Vec<Expr>),
    /// A new instance, with values for some fields by position. The other fields get their
    /// defaults.
    New(ClassId, Vec<(usize, Expr)>),
    /// An instance of the expression's type, read from JSON text.
    FromJson(Box<Expr>),
    Closure(FunctionId),
    /// A global function or a static method of a date type, as a value.
    Builtin(BuiltinId),
    /// A constant or static method of a class or date type, looked up by name at run time.
    StaticMember(Type, Box<Expr>),
    /// `super.name` as a value: the method of this class, even if the receiver overrides it.
    BoundMethod(Box<Expr>, ClassId, usize),

    Read(Place),
    /// Reads a place, first putting an empty container there if it holds null.
    ReadOrCreate(Place, Container),
    /// Declares a variable. It is a direct child of a block, and its scope runs to the end of that
    /// block.
    Declare(VariableId, Box<Expr>),
    /// Evaluates the value, then finds the place.
    Assign(Place, Box<Expr>),
    Update(Box<Update>),

    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// As `Binary`, but whole numbers wrap around, because a cast or a mask keeps only the low bits.
    Wrapping(BinaryOp, Box<Expr>, Box<Expr>),
    /// `x + 'text'`. With a literal on the right, the left operand may be anything but null.
    AddText(Box<Expr>, Str),
    Relation(Relation, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `a ?: b`
    Default(Box<Expr>, Box<Expr>),
    /// Evaluates to null if the operand fails with a null error.
    NullSafe(Box<Expr>),
    /// Converts the operand to the expression's type.
    Convert(Conversion, Box<Expr>),
    InstanceOf(Box<Expr>, Type),

    RegexMatch(Box<Regex>),
    /// Evaluates to the text with the first match, or every match, replaced.
    Substitute(Box<Regex>, Vec<(Expr, regex::Provenance)>),
    /// A group, such as `$1`, of the match that is saved in the variable.
    Group(VariableId, usize),
    /// Tests a value against a pattern, and binds the pattern's variables.
    Matches(Box<Expr>, Pattern),

    Block(Block),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    ForEach(Box<ForEach>),
    Break(LoopId),
    Continue(LoopId),
    Return(Box<Expr>),
    /// `${ … }`. A `return` inside it exits only the braces.
    Embedded(Box<Expr>),

    /// A call of any value, whose arguments are matched to parameters at run time.
    Call(Box<Expr>, Args),
    /// A call of a known function. `args` have the types of its first parameters, and `absent` more
    /// parameters take their defaults.
    CallKnown {
        callee: Callee,
        args: Vec<Expr>,
        absent: usize,
    },
    /// A global function or a static method of a date type.
    CallBuiltin(BuiltinId, Args),
    CallMethod(Box<MethodCall>),
    /// A lazy chain that is evaluated eagerly if its source variable holds a list, a map or an
    /// array.
    EagerChain(VariableId, Box<Expr>),

    Print {
        value: Box<Expr>,
        newline: bool,
    },
    Die(Box<Expr>),
    Eval {
        script: Box<Expr>,
        variables: Box<Expr>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Byte(u8),
    Int(i32),
    Long(i64),
    Double(f64),
    Decimal(Rc<Decimal>),
    String(Str),
}

impl Literal {
    pub fn ty(&self) -> Type {
        match self {
            Self::Null => Type::Any,
            Self::Boolean(_) => Type::Boolean,
            Self::Byte(_) => Type::Byte,
            Self::Int(_) => Type::Int,
            Self::Long(_) => Type::Long,
            Self::Double(_) => Type::Double,
            Self::Decimal(_) => Type::Decimal,
            Self::String(_) => Type::String,
        }
    }

    /// Zero or false for a primitive type, and null for the rest.
    pub fn blank(ty: &Type) -> Self {
        match ty {
            Type::Boolean => Self::Boolean(false),
            Type::Byte => Self::Byte(0),
            Type::Int => Self::Int(0),
            Type::Long => Self::Long(0),
            Type::Double => Self::Double(0.0),
            _ => Self::Null,
        }
    }
}

/// Somewhere that a value can be read or stored.
#[derive(Debug)]
pub enum Place {
    Variable(VariableId),
    /// A field, by position, of an instance whose class is known.
    Field(Box<Expr>, usize),
    /// `target[key]` or `target.key`, whose meaning depends on the target's run-time type.
    Member(Box<Access>),
}

impl Place {
    /// The `a` of `a.b` or `a[b]`.
    pub fn target(&self) -> Option<&Expr> {
        match self {
            Self::Variable(_) => None,
            Self::Field(target, _) => Some(target),
            Self::Member(access) => Some(&access.target),
        }
    }
}

#[derive(Debug)]
pub struct Access {
    pub target: Expr,
    pub key: Expr,
    pub style: AccessStyle,
    pub null_safe: bool,
}

/// The container that an assignment creates if one is missing: a map before `.key`, a list before
/// `[index]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    List,
    Map,
    /// An instance, if the place has a class as its declared type.
    Instance(ClassId),
}

/// A compound assignment, an increment or a decrement.
#[derive(Debug)]
pub struct Update {
    pub place: Place,
    /// The place's declared type, to which the result is cast before it is stored.
    pub place_type: Type,
    pub op: BinaryOp,
    pub operand: Expr,
    pub form: UpdateForm,
    /// Whether it is part of a one-liner, where a null entry has different starting values.
    pub is_in_filter: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateForm {
    Compound,
    /// `++x`, which takes only numbers.
    Prefix,
    /// `x++`, which takes only numbers and evaluates to the old value.
    Postfix,
}

#[derive(Debug)]
pub struct Regex {
    pub subject: Expr,
    pub pattern: Expr,
    pub flags: regex::Flags,
    pub is_global: bool,
    /// The `n` flag, which converts groups that look like numbers to numbers.
    pub numeric_groups: bool,
    /// The variable that saves the match, for `$1` and for the next turn of a `/g` loop.
    pub state: VariableId,
}

#[derive(Debug)]
pub struct Block {
    /// Variables with no declaration of their own, which start blank on each entry to the block.
    pub implicit: Vec<VariableId>,
    pub statements: Vec<Expr>,
}

/// Evaluates to the result of the first case that has a matching alternative.
#[derive(Debug)]
pub struct Switch {
    /// The `it` of the `switch`, which is declared just before.
    pub subject: VariableId,
    pub cases: Vec<Case>,
    pub otherwise: Expr,
}

impl Switch {
    pub fn results(&self) -> impl Iterator<Item = &Expr> {
        self.cases.iter().map(|case| &case.result).chain([&self.otherwise])
    }
}

#[derive(Debug)]
pub struct Case {
    /// The variables that its patterns and regexes set. They start blank for each alternative, so
    /// that one which fails part of the way leaves nothing behind.
    pub variables: Vec<VariableId>,
    pub alternatives: Vec<Alternative>,
    pub result: Expr,
}

/// One pattern of a case. There are two in `0, [] if quiet -> …`.
#[derive(Debug)]
pub struct Alternative {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoopId(pub u32);

/// A `Break` or `Continue` with this id appears only in the body.
#[derive(Debug)]
pub struct Loop {
    pub id: LoopId,
    pub condition: Expr,
    /// Whether the body runs once before the condition is first tested.
    pub starts_with_body: bool,
    pub body: Expr,
    /// Runs after the body, and after a `continue`.
    pub update: Option<Expr>,
}

#[derive(Debug)]
pub struct ForEach {
    pub id: LoopId,
    /// A new variable for each item.
    pub variable: VariableId,
    pub items: Expr,
    pub body: Expr,
}

#[derive(Debug, Default)]
pub struct Args {
    pub values: Vec<Expr>,
    /// The name of each value. Empty if the arguments are positional.
    pub names: Vec<Str>,
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    /// The named function that this variable holds.
    Function(VariableId),
    /// The method in this position of the first argument's own class.
    Virtual(usize),
    /// The method in this position of this class: a static one, or one called through `super`.
    Method(ClassId, usize),
}

/// A method call that is dispatched on the receiver's run-time type.
#[derive(Debug)]
pub struct MethodCall {
    pub receiver: Expr,
    pub name: Str,
    pub args: Args,
    pub null_safe: bool,
}

#[derive(Debug)]
pub enum Pattern {
    /// Matches any value of the type, and binds it to the variable. `_` has the type `Any`.
    Type(Type, Option<VariableId>),
    /// A value of the same type and content. An int or a long also matches an equal int, long or
    /// Decimal.
    Equal(Box<Expr>),
    /// An int, long or Decimal equal to the number, unless it is exactly one of the literals, which
    /// the `switch` has elsewhere.
    WholeExcept(i64, Vec<Literal>),
    /// Matches a string that passes the test. The test reads the string from the variable.
    Text(VariableId, Box<Expr>),
    /// Matches items in order. Only the first `Rest` matches several items. A later one matches a
    /// single list.
    List(Vec<Pattern>),
    /// Matches any number of items, and binds them to the variable as a list.
    Rest(Option<VariableId>),
    Map {
        entries: Vec<(Str, Pattern)>,
        is_open: bool,
    },
    /// An instance of the type, with patterns for some fields, by position.
    Instance(Type, Vec<(usize, Pattern)>),
}

impl Pattern {
    /// The type of the values that it matches.
    pub fn ty(&self) -> Type {
        match self {
            Self::Type(ty, _) | Self::Instance(ty, _) => ty.clone(),
            Self::Equal(value) => value.ty.stored(),
            Self::WholeExcept(..) => Type::Number,
            Self::Text(..) => Type::String,
            Self::List(_) => Type::List,
            Self::Map { .. } => Type::Map,
            Self::Rest(_) => Type::Any,
        }
    }
}
