//! Guesses from the tokens around an error what the writer meant, and gives the Jactl way.

use crate::source::Span;
use crate::syntax::token::{Kind, Token};

type Advice = Option<&'static str>;

pub fn near(error: Span, text: &str, tokens: &[Token]) -> Advice {
    let index = tokens.partition_point(|token| token.span.start() < error.start());
    let scene = Scene { text, tokens, index };
    foreign_words(&scene)
        .or_else(|| foreign_operators(&scene))
        .or_else(|| misread_tokens(&scene))
        .or_else(|| misplaced_tokens(&scene))
}

/// The tokens around an error. Offsets count from the one at fault.
struct Scene<'a> {
    text: &'a str,
    tokens: &'a [Token],
    index: usize,
}

impl<'a> Scene<'a> {
    fn token(&self, offset: isize) -> Option<Token> {
        self.tokens.get(self.index.checked_add_signed(offset)?).copied()
    }

    fn kind(&self, offset: isize) -> Option<Kind> {
        self.token(offset).map(|token| token.kind)
    }

    fn word(&self, offset: isize) -> &'a str {
        self.token(offset).map_or("", |token| token.text(self.text))
    }

    /// Whether there is no space between this token and the one before it.
    fn is_joined(&self, offset: isize) -> bool {
        let pair = self.token(offset - 1).zip(self.token(offset));
        pair.is_some_and(|(before, token)| before.span.end() == token.span.start())
    }

    fn is_keyword(&self, offset: isize) -> bool {
        self.token(offset).is_some_and(|token| token.is_keyword(self.text))
    }

    fn is_type(&self, offset: isize) -> bool {
        matches!(self.kind(offset), Some(Kind::Type(_) | Kind::Def | Kind::Var))
    }

    /// The tokens before the fault, nearest first, without what is in closed brackets.
    fn earlier(&self) -> impl Iterator<Item = Token> {
        let mut depth = 0_usize;
        self.tokens[..self.index].iter().rev().copied().filter(move |token| {
            if token.kind.opens_bracket() {
                depth = depth.saturating_sub(1);
            }
            let is_outside = depth == 0;
            depth += usize::from(token.kind.closes_bracket());
            is_outside
        })
    }

    /// The opener of the innermost bracket that is open at the fault.
    fn enclosing(&self) -> Option<Kind> {
        let mut is_closed = false;
        self.earlier().map(|token| token.kind).find(|kind| {
            let was_closed = std::mem::replace(&mut is_closed, kind.closes_bracket());
            kind.opens_bracket() && !was_closed
        })
    }

    fn is_in_switch(&self) -> bool {
        self.enclosing() == Some(Kind::OpenCases)
    }

    /// Whether `word` comes earlier in the statement.
    fn follows(&self, word: &str) -> bool {
        self.earlier()
            .take_while(|token| !matches!(token.kind, Kind::Separator | Kind::Semicolon))
            .any(|token| token.text(self.text) == word)
    }

    fn is_after_operator(&self) -> bool {
        self.word(-1).ends_with(['=', '?', ':', '&', '|', '+', '-'])
    }

    fn is_after_class_cast(&self) -> bool {
        let before_closer = self.earlier().nth(1).map(|opener| opener.kind);
        self.kind(-2) == Some(Kind::Name) && before_closer == Some(Kind::OpenCast)
    }
}

/// Keywords of other languages, which are only names here.
fn foreign_words(scene: &Scene) -> Advice {
    Some(match (scene.word(-1), scene.word(0)) {
        ("elif" | "elsif" | "elseif", _) | (_, "elif" | "elsif" | "elseif") => "write `else if`",
        ("try" | "except" | "catch", _) | (_, "except" | "catch" | "finally") => {
            "there are no exceptions to catch; `eval(code, vars)` leaves errors in `vars.'$error'`"
        }
        ("throw" | "raise", _) => "to stop with an error, write `die 'message'`",
        ("assert", _) => "write `condition or die 'message'`",
        ("function" | "func" | "fun" | "fn", _) | (_, "void") => {
            "a function starts with `def` or its type: `def twice(x) { x * 2 }`"
        }
        ("let" | "val" | "local" | "my", _) => "declare a variable with `def`, `var` or a type",
        ("float" | "bool" | "char" | "string" | "short", _)
        | (_, "float" | "bool" | "char" | "string" | "short") => {
            "the simple types are boolean, byte, int, long, double, Decimal and String"
        }
        ("public" | "private" | "protected", _) => "everything is public, so leave the word out",
        ("lambda", _) => CLOSURE,
        ("case", _) | (_, "case" | ":") if scene.is_in_switch() => {
            "a case is a pattern, an arrow and a result: `1, 2 -> 'few'` or `default -> 'many'`"
        }
        ("enum" | "struct", _) | (_, "interface" | "implements") => {
            "the only kind of type to declare is `class`, which may have one `extends`"
        }
        (_, "is") => "compare with `==`, and test a type with `instanceof`",
        (_, "not") if scene.word(1) == "in" => "write `!in`",
        ("}", "while") if scene.follows("do") => "write `do { … } until (condition)`",
        (_, "for") if scene.enclosing() == Some(Kind::OpenSquare) => {
            "build one list from another with methods: `xs.filter{ it > 0 }.map{ it * 2 }`"
        }
        _ => return None,
    })
}

const CLOSURE: &str = "a closure has its parameters inside the braces: `{ x, y -> x + y }`";
const FOR_IN: &str = "write `for (x in items) { … }` or `for (int i = 0; i < n; i++) { … }`";

fn foreign_operators(scene: &Scene) -> Advice {
    let is_after_number = scene.kind(-1) == Some(Kind::Number) && scene.is_joined(0);
    Some(match (scene.word(-1), scene.word(0)) {
        (".", ".") => "there are no ranges; `3.map{ it + 1 }` gives 1 to 3, and `subList` slices",
        ("*", "*" | "*=") => "for a power, write `x.pow(2)`",
        ("=", ">") => CLOSURE,
        ("<", ">") => "write `!=`",
        ("&&" | "||" | "??" | "?:", "=") | (_, "??") => {
            "for a value in place of null, write `x ?: fallback`"
        }
        ("List" | "Map", "<") => "types take no parameters, so leave out the `<…>`",
        (_, "->") if !scene.is_in_switch() => CLOSURE,
        (_, "|" | "||" | "or") if scene.is_in_switch() => "put commas between a case's patterns",
        (_, word) if is_after_number && word.starts_with(['e', 'E']) => {
            "numbers have no exponent; write out the digits, or use `10.pow(9)`"
        }
        (_, "l" | "L" | "d" | "f" | "F" | "G" | "n") if is_after_number => {
            "a number can end in `L` for a long, which has no fraction, or `D` for a double"
        }
        (_, ".") if scene.kind(1) == Some(Kind::Number) => "put a digit before the point: `0.5`",
        (".", _) if scene.kind(-2) == Some(Kind::Number) => "put a digit after the point: `1.0`",
        ("f", "\"" | "'") if scene.is_joined(0) => "double quotes interpolate: `\"sum: ${a + b}\"`",
        ("for", _) => FOR_IN,
        ("if" | "while" | "until" | "switch", _) if scene.kind(-1) != Some(Kind::PostfixIf) => {
            "put parentheses around the condition, and braces around a block: `if (a) { … }`"
        }
        (")" | "else", ":") if scene.enclosing() != Some(Kind::OpenSquare) => {
            "a block goes in braces: `{ … }`"
        }
        _ => return None,
    })
}

/// Text that Jactl reads in a way that may surprise.
fn misread_tokens(scene: &Scene) -> Advice {
    let is_after_index = scene.word(-1) == "]";
    Some(match (scene.word(-2), scene.word(-1), scene.word(0)) {
        (_, _, "s/") => "`s/` always starts a substitution; to divide `s`, write `s / 2`",
        _ if scene.is_after_class_cast() => {
            "a capitalised name in parentheses is read as a cast, so leave the parentheses out"
        }
        (_, _, ":") if is_after_index && scene.follows("?[") => {
            "`?[` is a null-safe index; for a conditional, write `c ? [1] : [2]`"
        }
        (_, _, ":") if scene.enclosing() == Some(Kind::OpenSquare) => {
            "a computed key goes in parentheses; to take a slice, use `subList` or `substring`"
        }
        ("print" | "println" | "die" | "return", "(", ")") => {
            "this is not a function, so leave out the empty parentheses"
        }
        (_, _, "print" | "println" | "die" | "return" | "break" | "continue" | "not")
            if scene.is_after_operator() =>
        {
            "this cannot be an operand; put it after `and` or `or`, or in parentheses"
        }
        (_, _, word)
            if scene.kind(0) == Some(Kind::OpenMap)
                || word == ";" && scene.enclosing() == Some(Kind::OpenMap) =>
        {
            "braces that start with a name and a colon are a map, unless a loop comes next"
        }
        _ if scene.kind(0) == Some(Kind::DollarName) => {
            "`$name` is only for strings and patterns, so leave out the `$`"
        }
        _ => return None,
    })
}

fn misplaced_tokens(scene: &Scene) -> Advice {
    Some(match (scene.word(-1), scene.word(0)) {
        (",", ")" | "]" | "}" | "->") => "remove the comma after the last item",
        (";", "else") => "remove the `;` before `else`",
        (_, "else") if scene.follows("if") => "to choose between values, write `c ? a : b`",
        (_, "unless" | "if")
            if scene.follows("unless") || scene.kind(0) == Some(Kind::PostfixIf) =>
        {
            "one condition can follow a statement, and none can follow a declaration"
        }
        (_, "unless") => "`unless` comes after its statement: `return unless ready`",
        (_, "and" | "or") => "only `&&` and `||` can be used here, unless you add parentheses",
        _ if scene.enclosing() == Some(Kind::OpenForIn) && !scene.follows("in") => FOR_IN,
        (_, word) if scene.is_type(-1) && (scene.is_keyword(0) || word == "_") => {
            "this word is reserved, so pick another name"
        }
        (")" | "else", _) if scene.is_type(0) && scene.kind(1) == Some(Kind::Name) => {
            "a declaration cannot be a whole body, so put it in braces"
        }
        _ if scene.word(-2) == "new" => "write `new Point()` or `new int[3]`",
        _ => return None,
    })
}
