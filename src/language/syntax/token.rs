//! The token kinds, with the logos patterns that recognise them.

use logos::Logos;

use super::ast::{AssignOp, InfixOp, TypeKeyword};
use super::operator::{BinaryOp, Relation};
use crate::language::source::Span;

/// The reserved words, which cannot be used as variable names.
#[rustfmt::skip]
pub const KEYWORDS: &[&str] = &[
    "BEGIN", "Decimal", "END", "List", "Map", "Object", "String", "and", "as", "boolean", "break",
    "byte", "class", "const", "continue", "def", "default", "die", "do", "double", "else", "eval",
    "extends", "false", "final", "for", "if", "implements", "import", "in", "instanceof", "int",
    "interface", "long", "new", "not", "null", "or", "package", "print", "println", "return",
    "sealed", "static", "switch", "true", "unless", "until", "var", "void", "while",
];

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

/// The kind of a token. Operators with the same role in the grammar share a variant.
#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip "[ \t]+")]
#[logos(subpattern digits = "[0-9](_*[0-9])*")]
#[rustfmt::skip]
pub enum Kind {
    #[regex("\r\n?|\n")] LineEnd,
    /// A comment. The pattern matches only its opening, and the lexer scans for the end.
    #[token("//")] #[token("/*")] Comment,

    /// An identifier. The pattern matches only ASCII, and the lexer extends it over Unicode
    /// letters.
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*", priority = 1)] Name,
    #[token("_")] Underscore,
    /// `$name`. The pattern matches only the `$`, and the lexer adds the name.
    #[token("$")] DollarName,
    #[regex(r"\$[0-9]+")] Capture,
    #[regex(r"(?&digits)(L|(\.(?&digits))?D?)")]
    #[regex("0[xX]([0-9a-fA-F](_*[0-9a-fA-F])*L?)?")]
    #[regex("0[bB]([01](_*[01])*L?)?")]
    Number,

    #[token("'", |_| Quote::Single(Lines::One))]
    #[token("'''", |_| Quote::Single(Lines::Many))]
    #[token("\"", |_| Quote::Double(Lines::One))]
    #[token("\"\"\"", |_| Quote::Double(Lines::Many))]
    #[token("s/", |_| Quote::Substitution)]
    OpenQuote(Quote),
    Text(Quote),
    /// The middle `/` of `s/pattern/replacement/`.
    Replacement,
    /// The closing delimiter of a string or regex. For a regex it includes the flags.
    CloseQuote(Quote),

    #[token("(")] OpenParen,
    #[token("[")] OpenSquare,
    #[token("?[")] OpenSafeSquare,
    #[token("{")] OpenBrace,
    #[token("${")] OpenDollarBrace,
    #[token(")")] CloseParen,
    #[token("]")] CloseSquare,
    #[token("}")] CloseBrace,

    #[token(",")] Comma,
    #[token(";")] Semicolon,
    #[token(":")] Colon,
    #[token(".")] Dot,
    #[token("?.")] SafeDot,
    #[token("->")] Arrow,
    #[token("=")] Equals,
    #[token("?")] Question,
    #[token("?:")] Elvis,
    #[token("??")] IsNotNull,
    #[token("!")] Bang,
    #[token("~")] Tilde,
    #[token("||")] DoublePipe,
    #[token("&&")] DoubleAmpersand,
    #[token("|")] Pipe,
    #[token("^")] Caret,
    #[token("&")] Ampersand,
    #[token("+")] Plus,
    #[token("-")] Minus,
    #[token("*")] Star,

    #[token("?=", |_| AssignOp::UnlessNull)]
    #[token("+=", |_| AssignOp::Compound(BinaryOp::Add))]
    #[token("-=", |_| AssignOp::Compound(BinaryOp::Subtract))]
    #[token("*=", |_| AssignOp::Compound(BinaryOp::Multiply))]
    #[token("/=", |_| AssignOp::Compound(BinaryOp::Divide))]
    #[token("%=", |_| AssignOp::Compound(BinaryOp::Modulo))]
    #[token("%%=", |_| AssignOp::Compound(BinaryOp::Remainder))]
    #[token("&=", |_| AssignOp::Compound(BinaryOp::BitAnd))]
    #[token("|=", |_| AssignOp::Compound(BinaryOp::BitOr))]
    #[token("^=", |_| AssignOp::Compound(BinaryOp::BitXor))]
    #[token("<<=", |_| AssignOp::Compound(BinaryOp::ShiftLeft))]
    #[token(">>=", |_| AssignOp::Compound(BinaryOp::ShiftRight))]
    #[token(">>>=", |_| AssignOp::Compound(BinaryOp::ShiftRightUnsigned))]
    Update(AssignOp),

    #[token("==", |_| InfixOp::Relation(Relation::Equal))]
    #[token("!=", |_| InfixOp::Relation(Relation::NotEqual))]
    #[token("===", |_| InfixOp::Relation(Relation::Identical))]
    #[token("!==", |_| InfixOp::Relation(Relation::NotIdentical))]
    #[token("<=>", |_| InfixOp::Binary(BinaryOp::Compare))]
    Equality(InfixOp),

    #[token("<", |_| InfixOp::Relation(Relation::Less))]
    #[token("<=", |_| InfixOp::Relation(Relation::LessOrEqual))]
    #[token(">", |_| InfixOp::Relation(Relation::Greater))]
    #[token(">=", |_| InfixOp::Relation(Relation::GreaterOrEqual))]
    Comparison(InfixOp),

    #[token("<<", |_| InfixOp::Binary(BinaryOp::ShiftLeft))]
    #[token(">>", |_| InfixOp::Binary(BinaryOp::ShiftRight))]
    #[token(">>>", |_| InfixOp::Binary(BinaryOp::ShiftRightUnsigned))]
    Shift(InfixOp),

    #[token("/", |_| InfixOp::Binary(BinaryOp::Divide))]
    #[token("%", |_| InfixOp::Binary(BinaryOp::Modulo))]
    #[token("%%", |_| InfixOp::Binary(BinaryOp::Remainder))]
    Division(InfixOp),

    #[token("++", |_| BinaryOp::Add)]
    #[token("--", |_| BinaryOp::Subtract)]
    Step(BinaryOp),

    #[token("=~")] Matches,
    #[token("!~")] NotMatches,
    NotIn,
    NotInstanceOf,

    #[token("Object", |_| TypeKeyword::Object)]
    #[token("boolean", |_| TypeKeyword::Boolean)]
    #[token("byte", |_| TypeKeyword::Byte)]
    #[token("int", |_| TypeKeyword::Int)]
    #[token("long", |_| TypeKeyword::Long)]
    #[token("double", |_| TypeKeyword::Double)]
    #[token("Decimal", |_| TypeKeyword::Decimal)]
    #[token("String", |_| TypeKeyword::String)]
    #[token("List", |_| TypeKeyword::List)]
    #[token("Map", |_| TypeKeyword::Map)]
    Type(TypeKeyword),

    #[token("and")] And,
    #[token("as")] As,
    #[token("BEGIN")] Begin,
    #[token("break")] Break,
    #[token("class")] Class,
    #[token("const")] Const,
    #[token("continue")] Continue,
    #[token("def")] Def,
    #[token("default")] Default,
    #[token("die")] Die,
    #[token("do")] Do,
    #[token("else")] Else,
    #[token("END")] End,
    #[token("eval")] Eval,
    #[token("extends")] Extends,
    #[token("false")] False,
    #[token("final")] Final,
    #[token("for")] For,
    #[token("if")] If,
    #[token("import")] Import,
    #[token("in")] In,
    #[token("instanceof")] InstanceOf,
    #[token("new")] New,
    #[token("not")] Not,
    #[token("null")] Null,
    #[token("or")] Or,
    #[token("package")] Package,
    #[token("print")] Print,
    #[token("println")] Println,
    #[token("return")] Return,
    #[token("static")] Static,
    #[token("switch")] Switch,
    #[token("true")] True,
    #[token("unless")] Unless,
    #[token("until")] Until,
    #[token("var")] Var,
    #[token("while")] While,
    /// A word that is reserved but not used by the language.
    #[regex("implements|interface|sealed|void")] Reserved,

    // The remaining kinds are synthesised by `disambiguate` or by error recovery. The last section
    // of `grammar/jactl.lalrpop` explains each.
    Separator,
    EmptyStatement,
    PostfixIf,
    Sign,
    TypeName,
    OpenCast,
    OpenForIn,
    OpenMap,
    OpenParameters,
    OpenCases,
    Error,
}

/// The delimiter of a string or regex.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quote {
    Single(Lines),
    Double(Lines),
    /// A `/regex/`, or the replacement half of a substitution.
    Slash,
    /// The pattern half of a substitution, which starts with `s/`.
    Substitution,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lines {
    One,
    Many,
}

impl Kind {
    pub fn opens_bracket(self) -> bool {
        self.closer().is_some()
    }

    /// The matching closing bracket, or `None` if this is not an opening bracket.
    pub fn closer(self) -> Option<Self> {
        use Kind::*;
        match self {
            OpenParen | OpenCast | OpenForIn => Some(CloseParen),
            OpenSquare | OpenSafeSquare => Some(CloseSquare),
            OpenBrace | OpenDollarBrace | OpenMap | OpenParameters | OpenCases => Some(CloseBrace),
            _ => None,
        }
    }

    /// Whether this is an opening brace that contains statements or `switch` cases, and not a map.
    pub fn opens_statements(self) -> bool {
        self.closer() == Some(Self::CloseBrace) && self != Self::OpenMap
    }

    pub fn ends_statement(self) -> bool {
        matches!(self, Self::Separator | Self::Semicolon)
    }

    pub fn closes_bracket(self) -> bool {
        matches!(self, Self::CloseParen | Self::CloseSquare | Self::CloseBrace)
    }
}

impl Quote {
    pub fn closer(self) -> &'static str {
        match self {
            Self::Single(Lines::One) => "'",
            Self::Single(Lines::Many) => "'''",
            Self::Double(Lines::One) => "\"",
            Self::Double(Lines::Many) => "\"\"\"",
            Self::Slash | Self::Substitution => "/",
        }
    }

    pub fn is_regex(self) -> bool {
        matches!(self, Self::Slash | Self::Substitution)
    }

    pub fn is_one_line(self) -> bool {
        matches!(self, Self::Single(Lines::One) | Self::Double(Lines::One))
    }
}

impl Token {
    pub fn text(self, script: &str) -> &str {
        &script[self.span.range()]
    }

    pub fn is_keyword(self, script: &str) -> bool {
        !matches!(self.kind, Kind::Name | Kind::Text(_)) && KEYWORDS.contains(&self.text(script))
    }
}
