//! Tests of syntax error messages and hints, and of detecting incomplete input for the REPL.

use super::{assert_errors, diagnostic};
use crate::language::syntax::parser::parse;

#[track_caller]
fn assert_hints(cases: &[(&str, &str)]) {
    for &(text, hint) in cases {
        let diagnostic = diagnostic(text);
        assert!(diagnostic.hints.concat().contains(hint), "{text:?} gave {diagnostic:?}");
    }
}

#[test]
fn the_grammar_says_what_it_expected() {
    assert_errors(&[
        ("a + * b", "unexpected token `*`: expected an expression", "*"),
        ("a 'b'", "expected the end of the statement, found a string", "'"),
        ("f(a b)", "unexpected token `b`: expected `,`, `:` or `)`", "b"),
        ("a.[b]", "expected the name of a field or method", "["),
        ("switch { (int) -> 1 }", "expected a literal", "->"),
        ("switch { ! -> 1 }", "expected a pattern", "!"),
        ("a as 1", "expected a type", "1"),
        ("def f() { x -> x }", "expected `{`, found a closure with parameters", "{"),
        ("a +\n", "expected an expression, but the script ends", ""),
    ]);
}

#[test]
fn broken_tokens_are_named() {
    assert_errors(&[
        ("a @ b", "unexpected character `@`", "@"),
        ("a\u{a0}b", "invisible character U+00A0", "\u{a0}"),
        ("\"5 $\"", "must be followed by a name", "$"),
        ("/a/ix", "unknown regex flag `x`", "x"),
        ("a /*/", "comment is never closed", "/*"),
        ("'''a", "string is never closed with `'''`", "'''"),
        ("a)", "unmatched `)`", ")"),
    ]);
}

#[test]
fn an_unclosed_bracket_points_at_its_opener() {
    for (text, message, opener) in [
        ("f([a)", "expected `]`, found `)`", "["),
        ("f({ a, b\n", "before a closing `}`", "{"),
        ("\"${ (1 +\n2) }\"", "unterminated string", "\""),
    ] {
        let diagnostic = diagnostic(text);
        assert!(diagnostic.message.contains(message), "{diagnostic:?}");
        assert_eq!(&text[diagnostic.related.unwrap().0.range()], opener);
    }
}

#[test]
fn declarations_are_checked() {
    assert_errors(&[
        ("a; package p", "must be the first", "package"),
        ("a; import b.C", "imports must come before", "import b.C"),
        ("{ class A {} }", "at the top level", "class"),
        ("if (a) END {}", "at the top level", "END"),
        ("import math", "does not name a class", "import math"),
        ("import static A", "needs a member", "import static A"),
        ("import a.B as c", "cannot be the name of a class", "c"),
        ("new a.b()", "cannot be the name of a class", "a.b"),
        ("class A { f() }", "only fields, methods and classes", "f()"),
        ("static final int a", "only one of", "static final"),
        ("final a = 1", "expected a type", "final"),
        ("static int a", "cannot be static", "static int"),
        ("const List a = []", "a constant must be", "List"),
        ("const a = 1, b", "`b` needs a value", "b"),
        ("def f(var a) {}", "`var a` needs a value", "a"),
        ("def (a, var b) = [1]", "`var b` needs a list item", "b"),
        ("var f() {}", "cannot be declared with", "var"),
        ("def _ = 1", "expected a name", "_"),
    ]);
}

#[test]
fn statements_and_expressions_are_checked() {
    assert_errors(&[
        ("{ return; a; b }", "follows a `return`", "a"),
        ("if (a) {b} if (c) {d}", "cannot follow a block", "(c) {d}"),
        ("here: println 1", "only a loop", "println"),
        ("(a, f()) = b", "can be assigned to", "f()"),
        ("$1 = a", "capture variable", "$1"),
        ("a++ --", "cannot follow one another", "--"),
        ("a !~ s/b/c/", "with `!~`", "s/b/c/"),
        ("f() =~ s/b/c/", "cannot store", "f()"),
        ("[1: a]", "must be in parentheses", "1"),
        ("[a: 1, 'a': 2]", "`a` is given twice", "'a'"),
        ("f(a: 1, a: 2)", "`a` is given twice", "a"),
        ("f(a: 1, (b): 2)", "only a plain name", "(b)"),
        ("new int[]", "needs a size", "]"),
        ("new int[1][][2]", "cannot follow an empty", "2"),
    ]);
}

#[test]
fn patterns_are_checked() {
    assert_errors(&[
        ("switch { [1, 'a'] -> 1; [1, \"a\"] -> 2 }", "already has a case", "[1, \"a\"]"),
        ("switch { default -> 1; default -> 2 }", "already has a `default`", "default"),
        ("switch { \"$a\" -> 1 }", "must be plain text", "\"$a\""),
        ("switch { [\"$a\": 1] -> 1 }", "must be plain text", "\"$a\""),
        ("switch { [a: 1, a: 2] -> 1 }", "given twice", "a"),
        ("switch { [a: 1, *b] -> 1 }", "needs a key", "*b"),
        ("switch { A(1, b: 2) -> 1 }", "needs a key", "1"),
        ("switch { A(*) -> 1 }", "cannot stand for the fields", "*"),
    ]);
}

#[test]
fn traps_of_the_syntax_get_hints() {
    assert_hints(&[
        ("println((N) * 2)", "read as a cast"),
        ("println(N)", "read as a cast"),
        ("a = s/2", "`s / 2`"),
        ("c ?[1] : [2]", "null-safe index"),
        ("println()", "not a function"),
        ("a ?: die 'b'", "cannot be an operand"),
        ("if (a) b; else c", "remove the `;`"),
        ("[a, b,]", "remove the comma"),
        ("{ a: b; c }", "are a map"),
        ("def a = b or c", "`&&` and `||`"),
        ("def a = b if c", "none can follow a declaration"),
        ("unless (a) b", "comes after its statement"),
        ("if (a) int b = 1", "put it in braces"),
        ("def in = 1", "reserved"),
        ("$a + 1", "leave out the `$`"),
        ("new A", "`new Point()`"),
    ]);
}

#[test]
fn habits_from_other_languages_get_hints() {
    assert_hints(&[
        ("for (i in 1..3) a", "range(1, 4)"),
        ("for ((a, b) in pairs) a", "for ([a, b] in"),
        ("for (def (a, b) : pairs) a", "for ([a, b] in"),
        ("for (k, v in m) k", "for ([k, v] in"),
        ("a = 1e9", "no exponent"),
        ("a = 1.5f", "`D` for a double"),
        ("a = .5", "`0.5`"),
        ("a = 1. * 2", "`1.0`"),
        ("2 ** 8", "pow"),
        ("# it's a comment", "`//`"),
        ("println “hi”", "straight quotes"),
        ("f\"{a}\"", "interpolate"),
        ("if (a) { b } elif (c) { d }", "`else if`"),
        ("try { a } catch (e) { b }", "no exceptions"),
        ("throw new A()", "`die"),
        ("xs.map(x => x)", "inside the braces"),
        ("xs.map((x, y) => x)", "inside the braces"),
        ("xs.map(x -> x)", "inside the braces"),
        ("f = lambda x: x", "inside the braces"),
        ("for x in xs:\n  a", "`for (x in items)"),
        ("for (let x of xs) a", "`for (x in items)"),
        ("for (int i = 0, i < 3, i++) a", "i < n; i++"),
        ("if a > b:\n  c", "parentheses around the condition"),
        ("def f(x):\n  x", "goes in braces"),
        ("function f() {}", "starts with `def`"),
        ("void f() {}", "starts with `def`"),
        ("let a = 1", "`def`, `var`"),
        ("float a = 1", "double"),
        ("List<String> a", "no parameters"),
        ("do { a } while (b)", "until"),
        ("switch (a) { case 1: b }", "an arrow"),
        ("switch (a) { case b -> c }", "an arrow"),
        ("switch (a) { 1 | 2 -> b }", "commas"),
        ("a ?? b", "`x ?: fallback`"),
        ("a not in b", "`!in`"),
        ("a if b else c", "`c ? a : b`"),
        ("a[1:2]", "subList"),
        ("[x for x in xs]", "map"),
        ("a = (1, 2)", "square brackets"),
    ]);
}

#[test]
fn text_that_stops_too_soon_is_incomplete() {
    for text in
        ["f(", "[a,\n", "{ a, b\n", "a +", "a +\nb +\n", "if (a)", "'''a", "\"\"\"${", "/a", "/* a"]
    {
        assert!(parse(text).is_incomplete, "{text:?}");
    }
}

#[test]
fn text_that_no_further_line_can_fix_is_not_incomplete() {
    for text in ["'a", "f(\"${ (", "a b", "a)", "f(]", "f(#", "(1, 2)", "var a"] {
        assert!(!parse(text).is_incomplete, "{text:?}");
    }
}
