//! Tests of operator precedence, and of the tree that each construct parses to.

use super::assert_trees;
use crate::language::syntax::ast::{ExprKind, StmtKind};
use crate::language::syntax::parser::parse;

#[test]
fn each_level_binds_tighter_than_the_last() {
    assert_trees(&[
        ("a if b or c and not d = e", "(a if (b Or (c And (! (d = e)))))"),
        ("a ?: b || c && d | e ^ f & g", "(a Default (b Or (c And (d | (e ^ (f & g))))))"),
        ("a & b == c < d << e + f * -g", "(a & (b == (c < (d << (e + (f * (- g)))))))"),
    ]);
}

#[test]
fn operators_from_left_to_right_make_one_chain() {
    assert_trees(&[
        ("a * b - c - d < e", "(a * b - c - d < e)"),
        ("a =~ b !~ c", "((a =~ b) ! =~ c)"),
    ]);
}

#[test]
fn assignments_and_conditionals_nest_to_the_right() {
    assert_trees(&[
        ("a = b ?= c", "(a = (b UnlessNull c))"),
        ("((a, b), c.d) = e", "(((a, b), (. c 'd')) = e)"),
        ("a ? b : c ? d : e ?: f", "(? a b (? c d (e Default f)))"),
        ("a ?: b ? c : d", "(? (a Default b) c d)"),
    ]);
}

#[test]
fn a_prefix_sign_takes_only_its_operand() {
    assert_trees(&[("24 / -n * 3", "(24 / (- n) * 3)")]);
}

#[test]
fn some_prefixes_bind_before_a_postfix_step() {
    assert_trees(&[
        ("~!a++", "((~ (! a)) ++)"),
        ("(int)a--", "((cast Int a) --)"),
        ("-a++", "(- (a ++))"),
        ("++3++", "(++ (3 ++))"),
    ]);
}

#[test]
fn tighter_operators_carry_on_after_a_type() {
    assert_trees(&[
        ("1 + a as int * 2 + 3", "(((1 + a) as Int) * 2 + 3)"),
        ("a as String.size()", "(call (. (a as String) 'size') [])"),
        ("a !instanceof B.C[]", "(a is not B.C[])"),
    ]);
}

#[test]
fn commands_take_a_whole_expression() {
    assert_trees(&[
        ("println (1 + 2) * 3", "(println (((1 + 2)) * 3))"),
        ("print a or die", "((print a) Or (die))"),
        ("return unless a", "((return) unless a)"),
        ("break outer; continue", "(break outer); (continue)"),
    ]);
}

#[test]
fn trailing_closures_join_the_call_before_them() {
    assert_trees(&[
        ("f(1){a}{b}", "(call f [1, (closure {a}), (closure {b})])"),
        ("new A(){a}", "(new A [(closure {a})])"),
        ("(f(1)){a}", "(call ((call f [1])) [(closure {a})])"),
        ("f(n: 1){a}", "(call (call f named [n 1]) [(closure {a})])"),
    ]);
}

#[test]
fn brackets_index_or_size_an_array() {
    assert_trees(&[
        ("a?[1, 2]", "([] (?[] a 1) 2)"),
        ("new int[2][3][].size", "(. (new Int[][][] [2, 3]) 'size')"),
    ]);
}

#[test]
fn an_else_belongs_to_the_nearest_if() {
    assert_trees(&[
        ("if (a) if (b) c else d", "(if [a (if [b c] d)])"),
        ("if (a) while (b) if (c) d else e", "(if [a (while b (if [c d] e))])"),
        ("if (a) b else if (c) d else e", "(if [a b, c d] e)"),
    ]);
}

#[test]
fn loops_may_lack_a_condition_or_a_body() {
    assert_trees(&[("while ();", "(while {})"), ("l: do { a } until (b)", "(l until b {a})")]);
}

#[test]
fn declarations_keep_modifiers_and_types() {
    assert_trees(&[
        ("const A = 1, B = 2", "(let const [A 1, B 2])"),
        ("final var a = 1", "(let final [a 1])"),
        ("static A f(b, C[] c, var d = 1) {}", "(fn static A f [Def b, C[] c, d 1] {})"),
        ("def (int a, var b) = [1, 2]", "(unpack [Int a, b] [1, 2])"),
        ("BEGIN { a }; END { b }", "(BEGIN {a}); (END {b})"),
        ("import static a.B.c as d", "(import static a.B.c d)"),
        (
            "class A { int i; def (j) = k; def f() {}; class B {} }",
            "(class A [(let Int [i]), (unpack [Def j] k), (fn Def f [] {}), (class B [])])",
        ),
    ]);
}

#[test]
fn patterns_have_their_own_rules() {
    for (pattern, tree) in [
        ("-1, \"a\", (byte)2, /b/r", "-1 | 'a' | (cast Byte 2) | (regex ['b'] r)"),
        ("$a, ${ b }, A.c", "a | (do {b}) | (. A 'c')"),
        ("a if b, var c, int[] d", "(bind a) b | (bind c) | (bind Int[] d)"),
        ("a.B, List", "(type a.B) | (type List)"),
        ("[_, *, *rest]", "[_, *, *rest]"),
        ("[*, a: 1, \"b\": _], [:]", "(map ['a' 1, 'b' _] *) | (map [])"),
        ("A(1, b), A(c: _)", "(A [1, (bind b)]) | (A [c _])"),
        ("1 if a, 1", "1 a | 1"),
    ] {
        assert_trees(&[(
            &format!("switch {{ {pattern} -> x }}"),
            &format!("(switch [{tree} -> x])"),
        )]);
    }
}

#[test]
#[rustfmt::skip]
fn a_statement_spans_its_text_and_no_more() {
    for statement in [
        "- 1", "'a'", "\"$a\"", "s/a/b/g", "$1", "(a)", "[a]", "{:}", "{ a }", "{ a -> b }",
        "do {}", "eval(a)", "new A()", "new int[1][]", "switch {}", "a.b", "a[1, 2]", "f(){}",
        "~a++", "(int)a", "a as B[]", "a + b + c", "a ? b : c", "(a, b) = c", "not a", "a if b",
        "return", "break a", "const A = 1", "int a, b", "def (a, b)", "final def f() {}",
        "class A {}", "END {}", "if (a) b else if (c) d", "a: for (;;) b", "do {} until (a)",
    ] {
        let text = format!("first\n  {statement}  // last\n");
        let span = parse(&text).script.body.statements[1].span;
        assert_eq!(&text[span.range()], statement);
    }
}

#[test]
fn operators_keep_their_own_spans() {
    let text = "a += b <=> c";
    let script = parse(text).script;
    let StmtKind::Expr(assignment) = &script.body.statements[0].kind else { panic!() };
    let ExprKind::Assign { op_span, value, .. } = &assignment.kind else { panic!() };
    let ExprKind::Chain { rest, .. } = &value.kind else { panic!() };
    assert_eq!((&text[op_span.range()], &text[rest[0].op_span.range()]), ("+=", "<=>"));
}
