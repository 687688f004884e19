//! Hints for syntax errors. These heuristics recognise common mistakes, mostly habits from other
//! languages, from the tokens around the error, and show how to write it in Jactl.

use super::context::ErrorContext;
use crate::language::source::Span;
use crate::language::syntax::token::{Kind, Token};

type Advice = Option<&'static str>;

pub const NO_CONSTRUCTORS: &str =
    "there are no constructors: `new Point(1, 2)` fills the fields that have no default";

pub fn near(error: Span, text: &str, tokens: &[Token]) -> Advice {
    let context = ErrorContext::around(error, text, tokens);
    [context.word(-1), context.word(0), context.first_word()]
        .into_iter()
        .find_map(foreign_keyword_hint)
        .or_else(|| foreign_words(&context))
        .or_else(|| foreign_operators(&context))
        .or_else(|| misread_tokens(&context))
        .or_else(|| misplaced_tokens(&context))
        .or_else(|| foreign_calls(&context))
}

/// The hint for a loop with several variables, as in `for ((a, b) in pairs)` or
/// `for (k, v in map)`. It shows the list pattern to use instead, with the user's own names.
pub fn for_several_loop_variables(error: Span, text: &str, tokens: &[Token]) -> Option<String> {
    let written = ErrorContext::around(error, text, tokens).loop_variables()?;
    let names = written.strip_prefix("def ").unwrap_or(written);
    let names = names.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(names);
    let pattern = names.replace('(', "[").replace(')', "]");
    (names.contains(',') && !written.starts_with('['))
        .then(|| format!("to destructure each item, use square brackets: `for ([{pattern}] in …)`"))
}

/// The hint for a tuple such as `(a, b)` that looks like closure parameters or like arguments to
/// `println`. `closer` is the span of its `)`.
pub fn for_tuple(closer: Span, text: &str, tokens: &[Token]) -> Advice {
    let context = ErrorContext::around(closer, text, tokens);
    if context.word(1) == "->" {
        return Some(CLOSURE);
    }
    (context.follows("print") || context.follows("println"))
        .then_some("`print` and `println` take one value, so interpolate: `println \"$a $b\"`")
}

/// The hint for a keyword from another language, such as `elif` or `try`. In Jactl these are
/// ordinary names and may parse, so the resolver also uses this for unknown names.
pub fn foreign_keyword_hint(word: &str) -> Option<&'static str> {
    Some(match word {
        "elif" | "elsif" | "elseif" => "write `else if`",
        "try" | "catch" | "except" | "finally" => {
            "there are no exceptions to catch; `eval(code, vars)` leaves errors in `vars.'$error'`"
        }
        "throw" | "raise" => "to stop with an error, write `die 'message'`",
        "del" | "delete" => "use `map.remove(key)` or `list.remove(index)`",
        "typeof" | "isinstance" => "test a type with `x instanceof List`, or use `x.className()`",
        _ => return None,
    })
}

/// Hints for words such as `let` and `function`. They are keywords in other languages but plausible
/// names in Jactl, so they count only right next to a syntax error.
fn foreign_words(context: &ErrorContext) -> Advice {
    Some(match (context.word(-1), context.word(0)) {
        ("function" | "func" | "fun" | "fn", _) | (_, "void") => {
            "a function starts with `def` or its type: `def twice(x) { x * 2 }`"
        }
        ("let" | "val" | "local" | "my", _) => "declare a variable with `def`, `var` or a type",
        ("float" | "bool" | "char" | "string" | "short", _)
        | (_, "float" | "bool" | "char" | "string" | "short") => {
            "the simple types are boolean, byte, int, long, double, Decimal and String"
        }
        ("public" | "private" | "protected", _) => "everything is public, so leave the word out",
        ("assert", _) => "`assert` is a function: `assert(total == 42, 'message')`",
        ("lambda", _) => CLOSURE,
        ("case", _) | (_, "case" | ":") if context.is_in_switch() => {
            "a case is a pattern, an arrow and a result: `1, 2 -> 'few'` or `default -> 'many'`"
        }
        ("enum" | "struct", _) | (_, "interface" | "implements") => {
            "the only kind of type to declare is `class`, which may have one `extends`"
        }
        (_, "is") => "compare with `==`, and test a type with `instanceof`",
        (_, "not") if context.word(1) == "in" => "write `!in`",
        ("}", "while") if context.follows("do") => "write `do { … } until (condition)`",
        (_, "for") if context.enclosing() == Some(Kind::OpenSquare) => {
            "build one list from another with methods: `xs.filter{ it > 0 }.map{ it * 2 }`"
        }
        _ => return None,
    })
}

const CLOSURE: &str = "a closure has its parameters inside the braces: `{ x, y -> x + y }`";
const CONDITIONAL: &str = "to choose between values, write `c ? a : b`";
const FOR_IN: &str = "write `for (x in items) { … }` or `for (int i = 0; i < n; i++) { … }`";

fn foreign_operators(context: &ErrorContext) -> Advice {
    let is_after_number = context.kind(-1) == Some(Kind::Number) && context.is_joined(0);
    Some(match (context.word(-1), context.word(0)) {
        (".", ".") => "`range(1, 4)` gives 1 to 3, and `subList` or `substring` slices",
        ("*", "*" | "*=") => "for a power, write `x.pow(2)`",
        ("*", ".") => "to take a field of every item, write `items.map{ it.name }`",
        ("=", ">") if context.enclosing() == Some(Kind::OpenSquare) => "a map is `[key: value]`",
        ("=", ">") => CLOSURE,
        ("<", ">") => "write `!=`",
        ("&&" | "||" | "??" | "?:", "=") | (_, "??") => {
            "for a value in place of null, write `x ?: fallback`"
        }
        (word, "<") if word.starts_with(char::is_uppercase) => {
            "types take no parameters, so leave out the `<…>`"
        }
        (_, "->") if !context.is_in_switch() => CLOSURE,
        (_, "|" | "||" | "or") if context.is_in_switch() => "put commas between a case's patterns",
        (_, word) if is_after_number && word.starts_with(['e', 'E']) => {
            "numbers have no exponent; write out the digits, or use `10.pow(9)`"
        }
        (_, "l" | "L" | "d" | "f" | "F" | "G" | "n") if is_after_number => {
            "a number can end in `L` for a long, which has no fraction, or `D` for a double"
        }
        (_, ".") if context.kind(1) == Some(Kind::Number) => "put a digit before the point: `0.5`",
        (".", _) if context.kind(-2) == Some(Kind::Number) => "put a digit after the point: `1.0`",
        ("f", "\"" | "'") if context.is_joined(0) => {
            "double quotes interpolate: `\"sum: ${a + b}\"`"
        }
        ("for", _) => FOR_IN,
        ("if" | "while" | "until" | "switch", _) if context.kind(-1) != Some(Kind::PostfixIf) => {
            "put parentheses around the condition, and braces around a block: `if (a) { … }`"
        }
        (")" | "else", ":") if context.enclosing() != Some(Kind::OpenSquare) => {
            "a block goes in braces: `{ … }`"
        }
        _ => return None,
    })
}

/// Hints for text that Jactl tokenizes in a surprising way, such as `s/2` or `(N) * 2`.
fn misread_tokens(context: &ErrorContext) -> Advice {
    let is_after_index = context.word(-1) == "]";
    Some(match (context.word(-2), context.word(-1), context.word(0)) {
        (_, _, "s/") => "`s/` always starts a substitution; to divide `s`, write `s / 2`",
        _ if context.is_after_class_cast() => {
            "a capitalised name in parentheses is read as a cast, so leave the parentheses out"
        }
        (_, _, ":") if is_after_index && context.follows("?[") => {
            "`?[` is a null-safe index; for a conditional, write `c ? [1] : [2]`"
        }
        (_, _, ":") if context.enclosing() == Some(Kind::OpenSquare) => {
            "a computed key goes in parentheses; to take a slice, use `subList` or `substring`"
        }
        ("print" | "println" | "die" | "return", "(", ")") => {
            "this is not a function, so leave out the empty parentheses"
        }
        (_, _, "print" | "println" | "die" | "return" | "break" | "continue" | "not")
            if context.is_after_operator() =>
        {
            "this cannot be an operand; put it after `and` or `or`, or in parentheses"
        }
        (_, _, word)
            if context.kind(0) == Some(Kind::OpenMap)
                || word == ";" && context.enclosing() == Some(Kind::OpenMap) =>
        {
            "braces that start with a name and a colon are a map, unless a loop comes next"
        }
        _ if context.kind(0) == Some(Kind::DollarName) => {
            "`$name` is only for strings and patterns, so leave out the `$`"
        }
        _ => return None,
    })
}

fn misplaced_tokens(context: &ErrorContext) -> Advice {
    Some(match (context.word(-1), context.word(0)) {
        (",", ")" | "]" | "}" | "->") => "remove the comma after the last item",
        (";", "else") => "remove the `;` before `else`",
        (_, "else") if context.follows("if") => CONDITIONAL,
        (_, "if") if context.precedes("else") && context.word(1) != "(" => CONDITIONAL,
        (_, "unless" | "if")
            if context.follows("unless") || context.kind(0) == Some(Kind::PostfixIf) =>
        {
            "one condition can follow a statement, and none can follow a declaration"
        }
        (_, "unless") => "`unless` comes after its statement: `return unless ready`",
        (_, "and" | "or") => "only `&&` and `||` can be used here, unless you add parentheses",
        _ if context.enclosing() == Some(Kind::OpenForIn) && !context.follows("in") => FOR_IN,
        (_, word) if context.is_type(-1) && (context.is_keyword(0) || word == "_") => {
            "this word is reserved, so pick another name"
        }
        (")" | "else", _) if context.is_type(0) && context.kind(1) == Some(Kind::Name) => {
            "a declaration cannot be a whole body, so put it in braces"
        }
        _ if context.word(-2) == "new" => "write `new Point()` or `new int[3]`",
        _ => return None,
    })
}

fn foreign_calls(context: &ErrorContext) -> Advice {
    let is_argument =
        matches!(context.kind(0), Some(Kind::OpenQuote(_) | Kind::Number | Kind::Name));
    let is_after_lone_name = context.kind(-1) == Some(Kind::Name)
        && (context.earlier_words().count() == 1 || context.word(-2) == "{");
    Some(match () {
        () if context.is_constructor(-2) || context.is_constructor(-3) => NO_CONSTRUCTORS,
        () if context.has_type_before("(") => "a type is not a function; convert with `'3' as int`",
        () if context.has_type_before(".") => {
            "this type has no static methods; convert with `as`, and format with `sprintf`"
        }
        () if is_after_lone_name && is_argument && context.word(1) != "=" => {
            "the arguments of a call go in parentheses: `greet('you')`"
        }
        () => return None,
    })
}
