//! Tests of error recovery: the parser continues, keeps what it can, and reports each mistake once.

use super::sketch;
use crate::language::source::{Source, Span};
use crate::language::syntax::parser::parse;

/// For each (script, lines, tree), asserts which lines have errors and what tree is recovered. An
/// error node is written `?!`.
#[track_caller]
fn assert_recovers(cases: &[(&str, &[usize], &str)]) {
    for &(text, expected_lines, tree) in cases {
        let (parsed, source) = (parse(text), Source::new("test", text));
        let errors = parsed.errors.into_iter().map(|error| error.into_diagnostic(&source));
        let lines: Vec<usize> = errors.map(|error| error.location.unwrap().line()).collect();
        assert_eq!((&*lines, &*sketch::of(&parsed.script)), (expected_lines, tree), "for {text:?}");
    }
}

#[test]
fn a_missing_operand_leaves_the_rest_of_its_statement() {
    assert_recovers(&[
        ("a\nwords.", &[2], "a; (. words ?!)"),
        ("def b = * 2\nb", &[1], "(let Def [b (?! * 2)]); b"),
        ("f(1, )\ng(, 2)", &[1, 2], "(call f [1, ?!]); (call g [?!, 2])"),
        ("xs.map{ it. }", &[1], "(call (. xs 'map') [(closure {(. it ?!)})])"),
        ("\"${a.}\"", &[1], "(template [{(. a ?!)}])"),
        ("f(1,); g(2,)", &[1, 1], "(call f [1, ?!]); (call g [2, ?!])"),
    ]);
}

#[test]
fn an_unfinished_line_does_not_swallow_the_next() {
    assert_recovers(&[
        ("words.\ndef n = 1", &[1], "(. words ?!); (let Def [n 1])"),
        ("def a =\nif (b) c", &[1], "(let Def [a ?!]); (if [b c])"),
        ("a = 1 +\n  2 3\nb", &[2], "?!; b"),
    ]);
}

#[test]
fn nonsense_costs_its_brackets_or_its_statement() {
    assert_recovers(&[
        ("if (a b) { c }", &[1], "(if [?! {c}])"),
        ("def f() {\n  a b\n  c\n}\nd e", &[2, 5], "(fn Def f [] {?!; c}); ?!"),
        ("class A {\n  int 3\n  int b\n}", &[2], "(class A [?!, (let Int [b])])"),
        ("switch {\n  1 2 -> a\n  3 -> b\n}", &[2], "(switch [3 -> b])"),
        ("1 = 2\n[a: 1, a: 2]\nc", &[1, 2], "?!; [?!]; c"),
        ("return\na\nb", &[2], "(return); ?!; b"),
    ]);
}

#[test]
fn a_broken_token_costs_no_more_than_its_line() {
    assert_recovers(&[
        ("# it's\na", &[1], "?!; a"),
        ("def a = 'b\nc", &[1], "(let Def [a ?!]); c"),
        ("f(\"a)\nb", &[1], "(call f [?!]); b"),
        ("a = /b\nc", &[1], "(a = ?!); c"),
        ("\"$\"\n/a/x\nb", &[1, 2], "(template ['$']); (regex ['a'] x); b"),
        ("a\n/* b\nc", &[2], "a; ?!"),
    ]);
}

#[test]
fn indentation_shows_where_a_bracket_should_close() {
    assert_recovers(&[
        ("f(1,\ndef b = 2", &[1], "(call f [1, ?!]); (let Def [b 2])"),
        ("f(g(1\nb", &[1], "(call f [(call g [1])]); b"),
        ("def f() {\n  g(1\n  b\n}", &[4], "(fn Def f [] {(call g [1]); b})"),
        ("def f() {\n  if (a) {\n    b\n  c\n}\nd", &[2], "(fn Def f [] {(if [a {b}]); c}); d"),
        (
            "def f() {\n  xs.map{ it.",
            &[2],
            "(fn Def f [] {(call (. xs 'map') [(closure {(. it ?!)})])})",
        ),
    ]);
}

#[test]
fn what_an_unclosed_call_swallows_is_not_reported_too() {
    assert_recovers(&[("{\n  f(a,\n    b c\n}\nd", &[4], "{(call f [?!])}; d")]);
}

#[test]
fn a_closer_too_many_is_skipped() {
    assert_recovers(&[
        ("def a = )\nb", &[1], "(let Def [a ?!]); b"),
        ("{\n  a = ]\n  b\n}\n}\nc", &[2, 5], "{(a = ?!); b}; ?!; c"),
    ]);
}

#[test]
fn comments_are_kept_in_order() {
    let text = "a // one\n/* two */ b c";
    let comments: Vec<&str> = parse(text).comments.iter().map(|it| &text[it.range()]).collect();
    assert_eq!(comments, ["// one", "/* two */"]);
}

#[test]
fn patches_suppress_errors_on_their_lines_and_about_names_that_they_skip() {
    let text = "def lost = 1 2\nlost\nother\nlast.";
    let is_suppressed = |name: &str| {
        let start = text.rfind(name).unwrap();
        parse(text).patches.may_have_caused(Span::new(start, start + name.len()), text)
    };
    assert!(is_suppressed("lost") && is_suppressed("last") && !is_suppressed("other"));
}

#[test]
fn a_text_that_is_no_script_gets_a_limited_number_of_errors() {
    assert_eq!(parse(&"a b\n".repeat(300)).errors.len(), 200);
}
