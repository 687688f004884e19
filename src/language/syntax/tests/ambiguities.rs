//! Tests of how the `disambiguate` pass resolves each of the language's ambiguities.

use super::{assert_errors, assert_trees};

#[test]
fn a_line_ends_a_statement_if_another_can_start() {
    assert_trees(&[
        ("a\n- b", "a; (- b)"),
        ("a\n[b]\n(c)\n++d", "a; [b]; (c); (++ d)"),
        ("println\n-1", "(println); -1"),
        ("a\nif (b) c", "a; (if [b c])"),
        ("a -\nb\n* c", "(a - (b * c))"),
        ("a\n\n.b\nand c", "((. a 'b') And c)"),
        ("a\n? b\n: c", "(? a b c)"),
    ]);
}

#[test]
fn line_ends_count_only_in_code() {
    assert_trees(&[
        ("[a\n- b]", "[(a - b)]"),
        ("{k\n: a\n- b}", "(map ['k' (a - b)])"),
        ("({ a\n- b })", "((closure {a; (- b)}))"),
        ("(switch { 1 -> a\n- b })", "((switch [1 -> (a - b)]))"),
    ]);
}

#[test]
fn a_closure_on_the_next_line_continues_only_a_call() {
    assert_trees(&[
        ("f(1)\n{ a }", "(call f [1, (closure {a})])"),
        ("def f()\n{ a }", "(fn Def f [] {a})"),
        ("f\n{ a }", "f; {a}"),
        ("f(n: 1)\n{ a }", "(call f named [n 1]); {a}"),
        ("eval(x)\n{ a }", "(eval x); {a}"),
        ("do {} until (x)\n{ a }", "(until x {}); {a}"),
    ]);
}

#[test]
fn headers_carry_on_over_a_line_end() {
    assert_trees(&[
        ("class A extends b.B\n{}", "(class A b.B [])"),
        ("new A\n(1)", "(new A [1])"),
        ("switch (a)\n{}", "(switch a [])"),
        ("if (a)\nb\nelse\nc", "(if [a b] c)"),
    ]);
    assert_errors(&[("outer\n: while (a) b", "expected a statement", ":")]);
}

#[test]
fn a_type_before_a_name_declares_it() {
    assert_trees(&[
        ("a.b.C.D[][] x", "(let a.b.C.D[][] [x])"),
        ("Box\nb = x", "(let Box [b x])"),
        ("{ a, int\nb -> b }", "(closure [Def a, Int b] {b})"),
        ("x as Box\nb", "(x as Box); b"),
        ("HEX[i]\nb", "([] HEX i); b"),
        ("def (T, D) = x", "(unpack [Def T, Def D] x)"),
    ]);
}

#[test]
fn a_slash_divides_only_after_an_operand() {
    assert_trees(&[
        ("a++ /b/ g", "((a ++) / b / g)"),
        ("a /= b", "(a Compound(Divide) b)"),
        ("a if (b) / c", "(a if ((b) / c))"),
        ("if (a) /b/r", "(if [a (regex ['b'] r)])"),
        ("a\n/b/", "a; (regex ['b'])"),
        ("f(/=/)", "(call f [(regex ['='])])"),
        ("s / 2 + xs/2", "(s / 2 + (xs / 2))"),
    ]);
}

#[test]
fn parentheses_that_hold_a_type_are_a_cast() {
    assert_trees(&[
        ("(N) - 1", "(cast N -1)"),
        ("(a.B[]) x", "(cast a.B[] x)"),
        ("(String)/a/", "(cast String (regex ['a']))"),
        ("(n) - 1", "((n) - 1)"),
        ("(p1.X) - 1", "(((. p1 'X')) - 1)"),
        ("f(N) - 1", "((call f [N]) - 1)"),
    ]);
}

#[test]
fn braces_are_a_map_a_block_or_a_closure() {
    assert_trees(&[
        ("[{a: 1}, {(k): 1}, {:}]", "[(map ['a' 1]), (map [(k) 1]), (map [])]"),
        ("{ a ? b : c }", "{(? a b c)}"),
        ("{ outer: while (a) b }", "{(outer while a b)}"),
        ("{ -> a }", "(closure [] {a})"),
        ("{ a, b = { c -> c } -> a }", "(closure [Def a, Def b (closure [Def c] {c})] {a})"),
        ("{ a }()", "(call (closure {a}) [])"),
        ("switch { 1 -> { a } }", "(switch [1 -> (do {a})])"),
    ]);
}

#[test]
fn a_semicolon_gives_a_for_header_three_parts() {
    assert_trees(&[
        ("for (t = 5 in l; t; ) a", "(for [(t = (5 in l))] t [] a)"),
        ("for (int i, j = 1;; i++, j--);", "(for [(let Int [i, j 1])] [(i ++), (j --)] {})"),
        ("for (t in l) a", "(for (bind t) in l a)"),
        ("for (int: l) a", "(for (type Int) : l a)"),
        ("for (Box b in l) a", "(for (bind Box b) in l a)"),
    ]);
}

#[test]
fn keywords_are_names_as_fields_and_keys() {
    assert_trees(&[
        ("m.if?.null", "(?. (. m 'if') 'null')"),
        ("[class: 1, true: 2]", "(map ['class' 1, 'true' 2])"),
        ("{final: 1}", "(map ['final' 1])"),
        ("f(for: 1)", "(call f named [for 1])"),
        ("[c ? true : b]", "[(? c true b)]"),
    ]);
}

#[test]
fn a_sign_belongs_to_the_number_after_it() {
    assert_trees(&[
        ("- 6.abs", "(. -6 'abs')"),
        ("-n.abs", "(- (. n 'abs'))"),
        ("a -6", "(a - 6)"),
        ("- -6", "(- -6)"),
    ]);
}

#[test]
fn cases_and_packages_need_no_separator() {
    assert_trees(&[
        ("switch { 1 -> a 2 -> b default -> c }", "(switch [1 -> a, 2 -> b] c)"),
        ("switch {\n1\n-> a\n-1 -> b\n[_] -> c }", "(switch [1 -> a, -1 -> b, [_] -> c])"),
        ("package p.q class X {}", "(package p.q); (class X [])"),
        ("import a.*\nb", "(import a *); b"),
    ]);
}
