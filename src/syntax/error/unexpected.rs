//! Puts into plain words what the grammar wanted, and what it found.

use lalrpop_util::ParseError;

use super::{Problem, Rejection, SyntaxError};
use crate::source::Span;
use crate::syntax::token::{Kind, Token};

/// The terminals worth naming, in the order in which they are listed.
const NAMED_TERMINALS: &[(&str, &str)] = &[
    ("name", "a name"),
    ("type keyword", "a type"),
    ("->", "`->`"),
    (",", "`,`"),
    (";", "`;`"),
    (":", "`:`"),
    (")", "`)`"),
    ("]", "`]`"),
    ("}", "`}`"),
];

/// Terminals that are named only if no other is, since most can also continue an expression.
const LESSER_TERMINALS: &[(&str, &str)] =
    &[("(", "`(`"), ("[", "`[`"), ("{", "`{`"), ("=", "`=`"), ("until", "`until`")];

pub fn explain(rejection: Rejection, text: &str, tokens: &[Token]) -> SyntaxError {
    match rejection {
        ParseError::User { error } => error,
        ParseError::UnrecognizedToken { token: (index, ..), expected } => {
            unexpected(tokens[index], &Expected(expected), text)
        }
        ParseError::UnrecognizedEof { expected, .. } => {
            let end = tokens.last().map_or(0, |last| last.span.end());
            let expected = Expected(expected).describe().into();
            Problem::EndsEarly { expected }.at(Span::new(end, end))
        }
        ParseError::InvalidToken { location: index }
        | ParseError::ExtraToken { token: (index, ..) } => {
            unexpected(tokens[index], &Expected(Vec::new()), text)
        }
    }
}

fn unexpected(found: Token, expected: &Expected, text: &str) -> SyntaxError {
    let starts_statement = expected.allows("while") && expected.allows("do");
    let problem = match found.kind {
        Kind::Package if starts_statement => Problem::MisplacedPackage,
        Kind::Import if starts_statement => Problem::MisplacedImport,
        Kind::Class if starts_statement => Problem::MisplacedClass,
        Kind::Begin | Kind::End if starts_statement => Problem::MisplacedBeginOrEnd,
        _ => Problem::Unexpected {
            expected: expected.describe().into(),
            found: describe(found, text).into(),
        },
    };
    problem.at(found.span)
}

fn describe(token: Token, text: &str) -> String {
    match token.kind {
        Kind::Separator => "the end of the statement".into(),
        Kind::OpenQuote(quote) if quote.is_regex() => "a regex".into(),
        Kind::OpenQuote(_) => "a string".into(),
        Kind::OpenCast => "a cast".into(),
        Kind::OpenMap => "a map".into(),
        Kind::OpenParameters => "a closure with parameters".into(),
        _ => format!("`{}`", token.text(text)),
    }
}

/// The terminals that the grammar could have taken, each in quotes.
struct Expected(Vec<String>);

impl Expected {
    fn allows(&self, terminal: &str) -> bool {
        self.0.iter().any(|quoted| quoted.trim_matches('"') == terminal)
    }

    /// Each construct is told by a terminal that the ones after it cannot start with.
    fn describe(&self) -> String {
        let allows = |terminal| self.allows(terminal);
        let construct = match () {
            _ if allows("while") && !allows("do") => "a loop",
            _ if allows("while") => "a statement",
            _ if allows("not") || allows("!") => "an expression",
            _ if allows("eval") => "a key",
            _ if allows("_") => "a pattern",
            _ if allows("number") && allows("name") => "the name of a field or method",
            _ if allows("number") => "a literal",
            _ if allows("separator") => "the end of the statement",
            _ if allows("in") && !allows("as") => "`in` or `:`",
            _ if allows("type name") && !allows("type keyword") => "the name of a class",
            _ if allows("type name") && !allows("var") => "a type",
            _ => return self.listed(),
        };
        construct.to_owned()
    }

    fn listed(&self) -> String {
        let allowed = |table: &[(&str, &'static str)]| -> Vec<&str> {
            let rows = table.iter().filter(|(terminal, _)| self.allows(terminal));
            rows.map(|&(_, wording)| wording).collect()
        };
        let lists = [allowed(NAMED_TERMINALS), allowed(LESSER_TERMINALS)];
        match lists.iter().find_map(|list| list.split_last()) {
            Some((only, [])) => (*only).to_owned(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
            None => "something else".to_owned(),
        }
    }
}
