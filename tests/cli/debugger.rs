//! The debugger's commands, driven through a pipe. The tests that need a terminal are in
//! `terminal.rs`.

use crate::common::{Folder, Run, jactl};

pub const SCRIPT: &str = "\
const LIMIT = 3
def total = 0
def add(n) {
  def doubled = n * 2
  total += doubled
  doubled
}
for (i in LIMIT) {
  add(i + 1)
}
println total
";

fn debug(script: &str, entries: &str) -> Run {
    Folder::with(&[("a.jactl", script)]).run(&["-i", "--debug", "a.jactl"], entries)
}

/// The output without the lines that describe each stop.
#[track_caller]
fn answers(script: &str, entries: &str) -> String {
    let run = debug(script, entries);
    let is_answer = |line: &&str| {
        !["Stopped", "Breakpoint", "a.jactl:", "  "].iter().any(|it| line.starts_with(it))
    };
    run.stdout.lines().filter(is_answer).collect::<Vec<_>>().join("|")
}

/// The number of the line at each stop.
#[track_caller]
fn stops(script: &str, entries: &str) -> Vec<usize> {
    let number = |line: &str| line.strip_prefix("a.jactl:")?.split(' ').next()?.parse().ok();
    debug(script, entries).stdout.lines().filter_map(number).collect()
}

#[test]
fn a_stop_shows_its_place_its_line_and_the_values_there() {
    debug(SCRIPT, ":break 5\n:continue\n:delete\n:continue\n").prints(
        "Stopped. Type :help for help.\na.jactl:2\n    2 | def total = 0\n\
         Breakpoint 1 at a.jactl:5\nBreakpoint 1\na.jactl:5 in `add`\n    5 |   total += doubled\n      \
         = total = 0, doubled = 2\n12\n",
    );
}

#[test]
fn step_enters_calls_and_next_does_not() {
    assert_eq!(stops(SCRIPT, &":s\n".repeat(6)), [2, 8, 9, 4, 5, 6, 9]);
    assert_eq!(stops(SCRIPT, &":n\n".repeat(5)), [2, 8, 9, 9, 9, 11]);
}

#[test]
fn a_step_visits_loop_conditions_else_ifs_and_cases() {
    let script = "def n = 0\nwhile (n < 1) {\n  n++\n}\nif (n == 0) {\n  1\n} else if (n == 1) {\n  \
                  switch (n) {\n    0 -> 'a'\n    1 -> 'b'\n  }\n}";
    assert_eq!(stops(script, &":n\n".repeat(7)), [1, 2, 3, 2, 5, 7, 8, 10]);
}

#[test]
fn finish_stops_in_the_caller_with_the_result() {
    assert_eq!(stops(SCRIPT, ":b 4\n:c\n:finish\n"), [2, 4, 9]);
    assert_eq!(answers(SCRIPT, ":b 4\n:c\n:finish\ni\n"), "Returned 2|0");
    assert_eq!(answers("def f() {\n  return 3L\n}\nf() + 1", ":s\n:f\n:c\n"), "Returned 3L|4");
}

#[test]
fn a_breakpoint_moves_to_the_next_line_with_code() {
    assert_eq!(stops(SCRIPT, ":b 10\n:c\n"), [2, 11]);
    debug(SCRIPT, ":b 12\n:b x\n:b b.jactl:1\n:delete 9\n").complains_of(&[
        "after line 12",
        "is written",
        "`b.jactl`",
        "no breakpoint 9",
    ]);
}

#[test]
fn a_condition_can_use_the_variables_of_a_loop_or_closure_on_its_line() {
    assert_eq!(answers(SCRIPT, ":b 5 if n == LIMIT\n:c\ntotal\n:c\n"), "6|12");
    assert_eq!(answers("0\n5.each{ it * 2 }", ":b 2 if it == 3\n:c\nit\n:c\n"), "3");
    assert_eq!(answers("0\nfor (x in 5) x * 2", ":b 2 if x == 3\n:c\nx\n:c\n"), "3");
}

#[test]
fn a_faulty_condition_is_refused_or_stops_the_script() {
    debug(SCRIPT, ":b 5 if nope\n").complains_of(&["unknown name `nope`"]);
    debug(SCRIPT, ":b 5 if 1 / (n - 1)\n:c\n").complains_of(&["division by zero"]);
    assert_eq!(stops(SCRIPT, ":b 5 if 1 / (n - 1)\n:c\n"), [2, 5]);
}

#[test]
fn an_assignment_changes_the_script_in_any_call() {
    assert_eq!(
        answers(SCRIPT, ":b 5\n:c\ndoubled = 100\ntotal = 1000\n:delete\n:c\n"),
        "100|1000|1110"
    );
    let script =
        "def outer(a) {\n  def inner = { b ->\n    a + b\n  }\n  inner(1) + a\n}\nprintln outer(2)";
    assert_eq!(answers(script, ":b 3\n:c\n:up\na = 10\n:down\na\n:c\n"), "10|10|21");
    assert_eq!(answers("int n = 1\nprintln n", ":n\nn = 2.7\n:c\n"), "2|2");
}

#[test]
fn a_failed_expression_leaves_the_script_as_it_was() {
    let entries = ":b 5\n:c\ndoubled = 9; total = 9; def fresh = 1; add(1) / (n - 1)\nnope\n(1 + * 2)\n\
                   def f() { f() }; f()\nfresh\n:delete\n:c\n";
    assert_eq!(answers(SCRIPT, entries), "12");
    debug(SCRIPT, entries).complains_of(&[
        "division by zero",
        "calls nest",
        "unknown name `fresh`",
    ]);
}

#[test]
fn a_match_in_the_debugger_sees_and_keeps_the_scripts_captures() {
    assert_eq!(answers("'ab' =~ /(.)/\nprintln $1", ":n\n$1\n'z' =~ /(.)/\n:c\n"), "a|true|a");
}

#[test]
fn in_a_method_members_and_classes_can_be_named() {
    let script = "class P {\n  int x\n  def twice() { 2 * x }\n  def f() {\n    x\n  }\n}\ndef x = 9\nprintln new P(1).f()";
    assert_eq!(
        answers(script, ":b 5\n:c\n[x, twice(), this.x, new P(5).x]\nx = 7\n:c\n"),
        "[1, 2, 1, 5]|7|7"
    );
}

#[test]
fn vars_lists_the_selected_calls_variables() {
    assert_eq!(
        answers(SCRIPT, ":b 5\n:c\n:vars\n:up\n:vars\n"),
        "n = 1|doubled = 2|LIMIT = 3|args = []|total = 0|i = 0"
    );
    debug("int later = 1", "later\n").complains_of(&["unknown name `later`"]);
}

#[test]
fn where_and_list_mark_the_selected_call() {
    let shown = debug(SCRIPT, ":b 5\n:c\n:up\n:where\n:list\n").stdout;
    assert!(shown.contains("  #0 a.jactl:5 in `add`\n> #1 a.jactl:9\n"), "{shown}");
    assert!(
        shown.contains("*   5 |   total += doubled\n") && shown.contains(">   9 |   add(i + 1)\n"),
        "{shown}"
    );
    assert!(shown.ends_with("   11 | println total\n"), "{shown}");
}

#[test]
fn a_failed_script_leaves_the_prompt_in_the_failing_call() {
    let folder =
        Folder::with(&[("a.jactl", "def k = 6\ndef f(n) { [n, n - 1].map{ k / it } }\nf(1)")]);
    let run = folder.run(&["-i", "a.jactl"], "it\n:up\nn + k\n:next\n:continue\nn\nk\n");
    assert!(
        run.stdout.starts_with("0\na.jactl:2 in `f`\n") && run.stdout.ends_with("7\n6\n"),
        "{run:?}"
    );
    run.complains_of(&["cannot go on", "unknown name `n`"]);
}

#[test]
fn a_failed_entry_can_be_opened_until_the_next_one_runs() {
    let run = jactl(&["-i"], "def f(n) { 1 / n }\nf(0)\n:debug\nn\n:c\nf(0)\n1\n:where\n");
    assert!(run.stdout.ends_with("= n = 0\n0\n1\n"), "{run:?}");
    run.complains_of(&["no script is stopped"]);
}

#[test]
fn a_deep_stack_is_listed_in_part() {
    let run = jactl(&["-ie", "def f(n) { f(n + 1) }; f(0)"], ":up 100\n:where\n");
    assert!(run.stdout.contains("  ... 85 more\n") && run.stdout.lines().count() < 40, "{run:?}");
}

#[test]
fn breakpoint_does_nothing_without_a_terminal_and_is_denied_in_a_sandbox() {
    jactl(&["-e", "breakpoint(); 2"], "").prints("2\n");
    jactl(&["--sandbox", "-e", "breakpoint(); 2"], "").complains(1, "", &["sandbox"]);
    assert!(jactl::Engine::new().eval("breakpoint()").unwrap_err().message().contains("sandbox"));
}

/// Stop points and the debugger's frames must not change what a script does.
#[test]
fn the_example_scripts_print_the_same_when_debugged() {
    for name in ["rope", "route"] {
        let path = |extension| format!("{}/scripts/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
        let run = jactl(&["-i", "--debug", &path("jactl"), &path("txt")], ":continue\n");
        assert!(run.stdout.ends_with(&std::fs::read_to_string(path("out")).unwrap()), "{run:?}");
    }
}

#[test]
fn a_vast_result_is_cut_short_even_on_a_pipe() {
    let shown = answers("0", "60.reduce(0){ inner, i -> [inner, inner] }\n");
    assert!(shown.starts_with("[[[[") && shown.ends_with(" ...") && shown.len() < 2000, "{shown}");
}
