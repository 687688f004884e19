//! Behaviour of the fast paths that scripts cannot test, because they also run with them all off.

use crate::common::{Run, jactl};

#[test]
fn an_unknown_fast_path_is_refused() {
    jactl(&["--without-fast-path=loop", "-e", "1"], "").complains(1, "", &["loops, memo"]);
}

#[test]
fn a_memoised_recursion_reports_an_error_in_its_last_call() {
    let script = "long paths(int x, int y) {
        die 'the last corner' if x == 30 && y == 0
        x == 0 || y == 0 ? 1 : paths(x - 1, y) + paths(x, y - 1)
    }
    paths(30, 30)";
    jactl(&["--timeout=60", "-e", script], "").complains(1, "", &["the last corner", "in `paths`"]);
}

#[test]
fn redefining_a_function_at_the_repl_affects_the_callers_that_inlined_it() {
    let entries = "def f(x) { x + 1 }; def g(x) { f(x) * 2 }\ng(1)\ndef f(x) { x + 10 }\ng(1)\n";
    jactl(&["-i"], entries).prints("4\n22\n");
}

#[test]
fn appending_to_a_field_or_an_entry_takes_linear_time() {
    let script = "class Log { def items = [] }
    def log = new Log(), totals = [text: '', queue: 100000.map{ it }]
    for (i in 100000) {
        log.items = log.items + [i] + [i]
        totals.text = totals.text + 'abcdefghij' * 10
        totals.queue = totals.queue.skip(1)
    }
    [log.items.size(), totals.text.size(), totals.queue.size()]";
    jactl(&["--timeout=60", "-e", script], "").prints("[200000, 10000000, 0]\n");
}

#[test]
fn a_very_long_list_of_statements_runs_and_is_freed() {
    // At the REPL, an entry's code is freed as soon as it has run.
    let entry = format!("n = 0; {}n\n", "if (n >= 0) n++; ".repeat(50_000));
    jactl(&["-i"], &entry).prints("50000\n");
}

#[test]
fn nested_calls_of_a_method_with_many_overrides_do_not_multiply_the_code() {
    let classes: String = (0..8).map(|n| format!("class C{n} {{ def f(a) {{ a }} }}\n")).collect();
    let script = classes + "def o = [new C1()][0]; o.f(o.f(o.f(o.f(o.f(1)))))";
    let run = jactl(&["--list-fast-paths", "-e", &script], "");
    let sites = run.stderr.lines().find_map(|line| line.strip_prefix("inlining "));
    assert_eq!(sites.and_then(|it| it.split(' ').next()), Some("1"), "{run:?}");
}

/// Checks that REPL entries give the same output and errors with the fast paths off.
fn agrees_at_the_repl(entries: &str) -> Run {
    let plain = jactl(&["-i", "-E", "--no-fast-paths"], entries);
    let fast = jactl(&["-i", "-E"], entries);
    assert_eq!((&fast.stdout, &fast.stderr), (&plain.stdout, &plain.stderr));
    fast
}

#[test]
fn a_function_inlined_from_an_earlier_entry_can_be_redefined() {
    let entries = "def f(x) { x + 1 }\ndef g(x) { f(x) * 2 }\ng(1)\n\
        def f(String s, n = 2) { s * n }\ndef h() { f('a') }\nh()\ndef f(x) { 7 }\n[g(1), h()]\n";
    agrees_at_the_repl(entries).prints("4\naa\n[14, 7]\n");
}

#[test]
fn a_method_inlined_from_an_earlier_entry_can_be_overridden() {
    let entries = "class A { def f() { 1 } }\ndef call(A a) { a.f() }\n\
        class B extends A { def f() { super.f() + 1 } }\n[call(new A()), call(new B())]\n";
    agrees_at_the_repl(entries).prints("[1, 2]\n");
}

#[test]
fn an_inlined_function_keeps_the_global_that_it_was_declared_with() {
    let entries = "int n = 1\ndef f() { n }\nString n = 'new'\n[f(), n]\n";
    agrees_at_the_repl(entries).prints("1\nnew\n[1, 'new']\n");
}

#[test]
fn an_error_in_a_function_inlined_from_an_earlier_entry_points_at_that_entry() {
    let run = agrees_at_the_repl("def f(x) { def y = x - 1; 6 / y }\ndef n = 1\nf(n)\n");
    assert!(run.stderr.contains("entry-1:1") && run.stderr.contains("y = 0"), "{run:?}");
}

#[test]
fn an_entry_that_fails_keeps_what_it_did_to_the_globals() {
    let run = agrees_at_the_repl("def n = 0\nwhile (true) { n++; 1 / (3 - n) }\nn\n");
    assert_eq!(run.stdout, "0\n3\n");
    assert!(run.stderr.contains("n = 3"), "{run:?}");
}

#[test]
fn a_loop_sees_a_function_of_an_earlier_entry_change_its_counter() {
    let entries = "def i = 0, turns = 0\ndef skip = [{ i += 2 }]; 0\n\
        while (i < 9) { skip[0](); turns++; i++ }; turns\n";
    agrees_at_the_repl(entries).prints("0\n0\n3\n");
}
