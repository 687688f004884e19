//! Behaviour of the fast paths that scripts cannot test, because they also run with them all off.

use crate::common::jactl;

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
