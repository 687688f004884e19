//! Guesses from the tokens around an error what the writer meant, and gives the Jactl way.

use super::scene::Scene;
use crate::language::source::Span;
use crate::language::syntax::token::{Kind, Token};

type Advice = Option<&'static str>;

pub const NO_CONSTRUCTORS: &str =
    "there are no constructors: `new Point(1, 2)` fills the fields that have no default";

pub fn near(error: Span, text: &str, tokens: &[Token]) -> Advice {
    let scene = Scene::around(error, text, tokens);
    [scene.word(-1), scene.word(0), scene.first_word()]
        .into_iter()
        .find_map(foreign_keyword_hint)
        .or_else(|| foreign_words(&scene))
        .or_else(|| foreign_operators(&scene))
        .or_else(|| misread_tokens(&scene))
        .or_else(|| misplaced_tokens(&scene))
        .or_else(|| foreign_calls(&scene))
}

/// For `for ((a, b) in pairs)` and `for (k, v in map)`, with the writer's own names.
pub fn for_several_loop_variables(error: Span, text: &str, tokens: &[Token]) -> Option<String> {
    let written = Scene::around(error, text, tokens).loop_variables()?;
    let names = written.strip_prefix("def ").unwrap_or(written);
    let names = names.strip_prefix('(').and_then(|it| it.strip_suffix(')')).unwrap_or(names);
    let pattern = names.replace('(', "[").replace(')', "]");
    (names.contains(',') && !written.starts_with('['))
        .then(|| format!("to take each item apart, use square brackets: `for ([{pattern}] in …)`"))
}

/// For several values in parentheses, given the closing one.
pub fn for_tuple(closer: Span, text: &str, tokens: &[Token]) -> Advice {
    let scene = Scene::around(closer, text, tokens);
    if scene.word(1) == "->" {
        return Some(CLOSURE);
    }
    (scene.follows("print") || scene.follows("println"))
        .then_some("`print` and `println` take one value, so interpolate: `println \"$a $b\"`")
}

/// For a keyword of another language. Here it is only a name, so it may get past the parser.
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

/// Words that start a construct in other languages, but are likely names in other places.
fn foreign_words(scene: &Scene) -> Advice {
    Some(match (scene.word(-1), scene.word(0)) {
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
const CONDITIONAL: &str = "to choose between values, write `c ? a : b`";
const FOR_IN: &str = "write `for (x in items) { … }` or `for (int i = 0; i < n; i++) { … }`";

fn foreign_operators(scene: &Scene) -> Advice {
    let is_after_number = scene.kind(-1) == Some(Kind::Number) && scene.is_joined(0);
    Some(match (scene.word(-1), scene.word(0)) {
        (".", ".") => "`range(1, 4)` gives 1 to 3, and `subList` or `substring` slices",
        ("*", "*" | "*=") => "for a power, write `x.pow(2)`",
        ("*", ".") => "to take a field of every item, write `items.map{ it.name }`",
        ("=", ">") if scene.enclosing() == Some(Kind::OpenSquare) => "a map is `[key: value]`",
        ("=", ">") => CLOSURE,
        ("<", ">") => "write `!=`",
        ("&&" | "||" | "??" | "?:", "=") | (_, "??") => {
            "for a value in place of null, write `x ?: fallback`"
        }
        (word, "<") if word.starts_with(char::is_uppercase) => {
            "types take no parameters, so leave out the `<…>`"
        }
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
        (_, "else") if scene.follows("if") => CONDITIONAL,
        (_, "if") if scene.precedes("else") && scene.word(1) != "(" => CONDITIONAL,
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

fn foreign_calls(scene: &Scene) -> Advice {
    let is_argument = matches!(scene.kind(0), Some(Kind::OpenQuote(_) | Kind::Number | Kind::Name));
    let is_after_lone_name = scene.kind(-1) == Some(Kind::Name)
        && (scene.earlier_words().count() == 1 || scene.word(-2) == "{");
    Some(match () {
        () if scene.is_constructor(-2) || scene.is_constructor(-3) => NO_CONSTRUCTORS,
        () if scene.has_type_before("(") => "a type is not a function; convert with `'3' as int`",
        () if scene.has_type_before(".") => {
            "this type has no static methods; convert with `as`, and format with `sprintf`"
        }
        () if is_after_lone_name && is_argument && scene.word(1) != "=" => {
            "the arguments of a call go in parentheses: `greet('you')`"
        }
        () => return None,
    })
}
