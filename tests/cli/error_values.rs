//! The values that an error shows for the variables on its line.

use crate::common::jactl;

/// The values under the error, which must be the same with the fast paths on and off.
#[track_caller]
fn values_with(options: &[&str], script: &str, input: &str) -> Vec<String> {
    let [optimised, plain] = [&[][..], &["--no-fast-paths"]].map(|extra| {
        let run = jactl(&[options, extra, &["-E", "-e", script]].concat(), input);
        assert_eq!(run.status, Some(1), "{run:?}");
        let values = run.stderr.lines().filter_map(|line| line.split_once("= where: "));
        values.map(|(_, value)| value.to_owned()).collect::<Vec<_>>()
    });
    assert_eq!(optimised, plain, "{script}");
    plain
}

#[track_caller]
fn values(script: &str) -> Vec<String> {
    values_with(&[], script, "")
}

#[test]
fn a_log_gets_no_values() {
    let run = jactl(&["-e", "def token = 'hunter' + 2, zero = 0\ntoken.size() / zero"], "");
    assert!(run.stderr.contains("zero") && !run.stderr.contains("hunter2"), "{run:?}");
}

#[test]
fn a_value_shows_its_type_where_that_is_not_plain() {
    let script = "class P { int x }
        def a = 3L, b = 2D, c = 1.50, d = 4 as Decimal, e = (byte)5, f = new int[2], g = new P(1)
        def h = [a: 'it\\'s\\n', 'b c': null, (1L): [:]]
        [a, b, c, d, e, f, g, h].size() / 0.0.abs()";
    let expected = [
        "a = 3L",
        "b = 2.0D",
        "c = 1.50",
        "d = 4 as Decimal",
        "e = 5 as byte",
        "f = [0, 0] as int[]",
        "g = P(x:1)",
        r"h = [a:'it\'s\n', 'b c':null, (1L):[:]]",
    ];
    assert_eq!(values(script), expected);
}

#[test]
fn huge_and_cyclic_values_are_shortened_and_run_no_code() {
    let script = "class Loud { String toString() { println 'ran'; while (true) {} } }
        def wide = 100000.map{ it }, text = 'x' * 1000000, loop = [], loud = new Loud()
        def vast = 60.reduce(0){ inner, i -> [inner, inner] }
        loop <<= loop
        die 0 + [wide, text, loop, loud, vast].size()";
    let shown = values(script);
    assert!(shown[0].starts_with("wide = [0, 1, ") && shown[0].ends_with(" more]"), "{shown:?}");
    assert!(shown[1].ends_with("xx...'") && shown[1].len() < 100, "{shown:?}");
    assert_eq!(shown[2..4], ["loop = [<CIRCULAR_REF>]", "loud = Loud()"]);
    assert!(shown[4].len() < 300, "{shown:?}");
}

#[test]
fn only_the_variables_of_the_failing_line_and_call_are_shown() {
    let script = "def other = 1\ndef f(n, unused) {\n  10 / n\n}\nf(other - 1, 2)";
    assert_eq!(values(script), ["n = 0"]);
}

#[test]
fn a_variable_without_a_value_yet_or_any_more_is_left_out() {
    assert_eq!(
        values("def z = 0; { def old = 5; z *= old }; def a = 1 / z; def b = a; b"),
        ["z = 0"]
    );
    let switch = "def z = 0\nswitch ([z, 7]) { [a] -> a; [b, c] -> c / b; [d, *] -> d }";
    assert_eq!(values(switch), ["z = 0", "c = 7", "b = 0"]);
}

#[test]
fn inlined_functions_and_closures_show_their_own_values() {
    assert_eq!(values("def f(a, b) { a / b }\nfor (i in 3) f(6, 1 - i)"), ["a = 6", "b = 0"]);
    let recursion = "def f(n, s) { n < 0 ? s : f(n - 1, s + 6 / n) }\nf(3, 0)";
    assert_eq!(values(recursion), ["n = 0", "s = 11"]);
    for call in ["map", "filter", "each", "flatMap", "sort{ a, b -> 0 }.groupBy"] {
        let script =
            format!("def f(k) {{\n['ab', ''].{call}{{ def n = it.size(); k / n }} }}\nf(4)");
        assert_eq!(values(&script), ["it = ''", "k = 4", "n = 0"], "{call}");
    }
}

#[test]
fn loop_counters_and_shared_variables_are_current() {
    assert_eq!(values("def t = 0\nfor (int i = 3; i > -9; i--) t += 6 / i"), ["i = 0", "t = 11"]);
    assert_eq!(values("def t = 0\nfor (i in range(-2, 2)) t += 2 / i"), ["t = -3", "i = 0"]);
    let shared = "def f() { def n = 2; def down = { --n }\n[down, down].each{ it() }\n1 / n }\nf()";
    assert_eq!(values(shared), ["n = 0"]);
}

#[test]
fn a_value_that_is_extended_in_place_is_shown_as_it_was_before_the_failing_statement() {
    for (start, update, shown) in [
        ("''", "s = s + 'a' + 2 / n", "s = 'a1a2'"),
        ("''", "s += 2 / n", "s = '12'"),
        ("[]", "s = s + [n] + [2 / n]", "s = [2, 1, 1, 2]"),
    ] {
        let script = format!("def s = {start}\nfor (n in [2, 1, 0]) {update}");
        assert_eq!(values(&script), [shown, "n = 0"]);
    }
}

#[test]
fn a_caught_error_leaves_no_values_behind() {
    assert_eq!(values("def f(m) { m.a.b }\ndef z = f([:]) ?: 0\n1 / z"), ["z = 0"]);
}

#[test]
fn captures_and_this_are_shown() {
    assert_eq!(
        values_with(&["-n"], "/(.)=(.)/r and $2 as int", "a=b\n"),
        ["it = 'a=b'", "$2 = 'b'"]
    );
    let method = "class P { int x; def f() { 1 / x } }\nnew P(0).f()";
    assert_eq!(values(method), ["this = P(x:0)"]);
}

#[test]
fn a_record_that_was_only_partly_read_is_left_out() {
    assert_eq!(
        values_with(&["--csv", "-n"], "def z = 0; it.a.size() / z", "a,b\n1,2\n"),
        ["z = 0"]
    );
}

#[test]
fn what_a_closure_on_the_line_reads_from_outside_is_shown() {
    let script = "def f(k, z) {\n  [1].map{ x -> x * k }.sum() / z\n}\nf(2, 0)";
    assert_eq!(values(script), ["k = 2", "z = 0"]);
}

#[test]
fn a_variable_that_only_a_nested_closure_reads_is_shown() {
    let script = "def f(k) {\n  return { z ->\n [1].map{ x -> x * k }.sum() / z\n}\n}\nf(2)(0)";
    assert_eq!(values(script), ["k = 2", "z = 0"]);
}
