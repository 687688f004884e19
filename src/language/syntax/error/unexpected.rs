//! Turns a LALRPOP parse error into a readable "expected …, found …" message.

use lalrpop_util::ParseError;

use super::{GrammarError, Problem, SyntaxError};
use crate::language::source::Span;
use crate::language::syntax::token::{Kind, Token};

/// Summarises a set of expected terminals as one construct, such as "an expression". Each row is (a
/// terminal that must be in the set, one that must not, the description), and the first match wins.
const CONSTRUCTS: &[(&str, Option<&str>, &str)] = &[
    ("while", Some("if"), "a loop"),
    ("while", None, "a statement"),
    ("!", None, "an expression"),
    ("eval", None, "a key"),
    ("_", None, "a pattern"),
    ("number", Some("name"), "a literal"),
    ("number", None, "the name of a field or method"),
    ("separator", None, "the end of the statement"),
    ("in", Some("as"), "`in` or `:`"),
    ("type name", Some("type keyword"), "a name"),
    ("type name", Some("def"), "a class or an array to create"),
    ("type name", Some("var"), "a type"),
];

/// The terminals to list by name when no row of `CONSTRUCTS` matches, with their descriptions.
const TERMINALS: &[(&str, &str)] = &[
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

/// Terminals that are listed only if none of `TERMINALS` is expected. Most of them can follow any
/// expression, so they rarely point to the fix.
const LESSER_TERMINALS: &[(&str, &str)] =
    &[("(", "`(`"), ("[", "`[`"), ("{", "`{`"), ("{cases", "`{`"), ("until", "`until`")];

pub fn explain(grammar_error: GrammarError, text: &str, tokens: &[Token]) -> SyntaxError {
    let (index, expected) = match grammar_error {
        ParseError::User { error } => return error,
        ParseError::UnrecognizedToken { token: (index, ..), expected } => (index, expected),
        ParseError::UnrecognizedEof { expected, .. } => (tokens.len(), expected),
        ParseError::InvalidToken { location: index }
        | ParseError::ExtraToken { token: (index, ..) } => (index, Vec::new()),
    };
    let expected = Expected(expected);
    let before = tokens[..index].last().map(|token| token.span).unwrap_or_default();
    match tokens.get(index) {
        _ if expected.is_only_assignment() => Problem::Tuple.at(before),
        Some(&found) => unexpected(found, &expected, text).at(found.span),
        None => {
            let end = Span::new(before.end(), before.end());
            Problem::EndsEarly { expected: expected.describe().into() }.at(end)
        }
    }
}

fn unexpected(found: Token, expected: &Expected, text: &str) -> Problem {
    let starts_statement = expected.allows("while");
    match found.kind {
        _ if starts_statement && !expected.allows("if") => Problem::LabelWithoutLoop,
        Kind::Package if starts_statement => Problem::MisplacedPackage,
        Kind::Import if starts_statement => Problem::MisplacedImport,
        Kind::Class if starts_statement => Problem::MisplacedClass,
        Kind::Begin | Kind::End if starts_statement => Problem::MisplacedBeginOrEnd,
        _ => Problem::Unexpected {
            expected: expected.describe().into(),
            found: describe(found, text).into(),
        },
    }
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

/// The terminals that the parser would have accepted, quoted as LALRPOP reports them.
struct Expected(Vec<String>);

impl Expected {
    fn allows(&self, terminal: &str) -> bool {
        self.0.iter().any(|quoted| quoted.trim_matches('"') == terminal)
    }

    /// Whether only assignment operators are expected, which happens only after a tuple `(a, b)`.
    fn is_only_assignment(&self) -> bool {
        self.0.len() == 2 && self.allows("=") && self.allows("?= += -= etc")
    }

    fn describe(&self) -> String {
        let construct = CONSTRUCTS.iter().find(|(allowed, forbidden, _)| {
            self.allows(allowed) && !forbidden.is_some_and(|terminal| self.allows(terminal))
        });
        construct
            .map(|&(.., wording)| wording.to_owned())
            .or_else(|| self.one_of(TERMINALS))
            .or_else(|| self.one_of(LESSER_TERMINALS))
            .unwrap_or_else(|| "something else".to_owned())
    }

    fn one_of(&self, terminals: &[(&str, &str)]) -> Option<String> {
        let allowed = terminals.iter().filter(|(terminal, _)| self.allows(terminal));
        let wordings: Vec<&str> = allowed.map(|&(_, wording)| wording).collect();
        Some(match wordings.split_last()? {
            (&only, []) => only.to_owned(),
            (last, others) => format!("{} or {last}", others.join(", ")),
        })
    }
}
