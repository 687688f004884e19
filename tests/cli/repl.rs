//! The REPL, driven through a pipe. The tests that need a terminal are in `terminal.rs`.

use crate::common::{Folder, Run};

const TALLY: &str =
    "def total = 0\ndef add(n) { total += n }\nstream(nextLine).each{ add(it as int) }\ntotal";

fn folder() -> Folder {
    Folder::with(&[("tally.jactl", TALLY), ("numbers.txt", "1\n2\n3\n"), ("a b.txt", "spaced")])
}

fn enter(entries: &str) -> Run {
    folder().run(&["-i"], entries)
}

#[test]
fn results_print_as_println_would() {
    enter("1 + 2\n'abc'\n['a', [k:'v'], 1.50]\nnull\n").prints("3\nabc\n['a', [k:'v'], 1.50]\n");
}

#[test]
fn variables_persist() {
    enter("def x = 3\nx * 2\n").prints("3\n6\n");
}

#[test]
fn assignment_creates_a_variable() {
    enter("y = 4\ny + 1\n").prints("4\n5\n");
}

#[test]
fn declare_again_with_another_type() {
    enter("int z = 5\nz = 2.7\ndef z = 'five'\nz\n").prints("5\n2\nfive\nfive\n");
}

#[test]
fn callers_see_a_redefined_function() {
    enter("def f(x) { x + 1 }\ndef g(x) { f(x) * 10 }\ng(1)\ndef f(x) { x + 2 }\ng(1)\n")
        .prints("20\n30\n");
}

#[test]
fn closures_share_earlier_variables() {
    enter("def n = 0\ndef bump() { ++n }\nbump()\nn += 10\nbump()\n").prints("0\n1\n11\n12\n");
}

#[test]
fn classes_persist_and_can_be_redefined() {
    enter("class P { int x; def f() { x } }\ndef p = new P(2); 0\nclass P { int x; def f() { -x } }\n[p.f(), new P(2).f()]\n").prints("0\n[2, -2]\n");
}

#[test]
fn open_input_continues() {
    enter("[1,\n2].size()\n(1 +\n2)\n'''a\nb'''.size()\n4 *\n5\nif (true) {\n  6\n}\n")
        .prints("2\n3\n3\n20\n6\n");
}

#[test]
fn errors_keep_the_state() {
    enter("def n = 1\nn = 2; 1 / (n - 2)\nnope\n1 + * 2\nn\n").complains(
        0,
        "1\n2\n",
        &["division by zero", "`nope`"],
    );
}

#[test]
fn endless_recursion_keeps_the_state() {
    enter("def n = 7\ndef f(k) { 1 + f(k) }\nf(1)\nn\n").complains(0, "7\n7\n", &["calls nest"]);
}

#[test]
fn printing_is_not_echoed() {
    enter("println 'hi'\n").prints("hi\n");
}

#[test]
fn underscore_is_the_last_result() {
    enter("6 * 7\n_ + 1\n").prints("42\n43\n");
}

#[test]
fn captures_persist() {
    enter("'R 4' =~ /(.) (\\d)/n\n$2 + 1\n").prints("true\n5\n");
}

#[test]
fn purge_forgets() {
    enter("def x = 1\n:purge\nx\n2\n").complains(0, "1\n2\n", &["`x`"]);
}

#[test]
fn quit_stops_reading() {
    enter("1\n:q\n2\n").prints("1\n");
}

#[test]
fn a_value_is_shown_after_what_was_printed() {
    enter("println 'hi'; 7\n").prints("hi\n7\n");
}

#[test]
fn a_declaration_that_was_never_reached_changes_nothing() {
    enter("def x = 1\ndie 'stop'; String x = 'a'; def y = 2\nx\ny\n").complains(
        0,
        "1\n1\n",
        &["stop", "unknown name `y`"],
    );
}

#[test]
fn an_error_names_the_entry_of_each_caller() {
    enter("def f(n) { 1 / n }\nf(0)\n").complains(0, "", &["entry-1:1:14", "called at entry-2:1"]);
}

#[test]
fn a_line_that_cannot_start_an_entry_continues_the_last() {
    enter("if (false) { 1 }\nelse { 2 }\n[1, 2]\n  // doubled\n  .map{ it * 2 }\n")
        .prints("2\n[2, 4]\n");
}

#[test]
fn a_method_without_a_receiver_is_called_on_the_last_result() {
    enter("[1, 2]\n:vars\n.sum()\n").prints("[1, 2]\n3\n");
}

#[test]
fn an_unfinished_entry_is_dropped_by_clear_and_reported_at_the_end() {
    enter("[1,\n:clear\n2\n(3").complains(0, "2\n", &["closing `)`"]);
}

#[test]
fn input_feeds_a_loaded_script() {
    enter(":input numbers.txt\n:load tally.jactl\nadd(10)\n:read tally.jactl\n")
        .prints("6\n16\n6\n");
}

#[test]
fn input_starts_again_when_asked_or_used_up() {
    enter(":input numbers.txt\nnextLine()\nnextLine()\n:input numbers.txt\nnextLine()\n")
        .prints("1\n2\n1\n");
    enter(":input numbers.txt\nstream(nextLine).size()\nstream(nextLine).size()\n")
        .prints("3\n3\n");
}

#[test]
fn next_line_never_takes_an_entry() {
    enter("nextLine()\n1\n").prints("1\n");
}

#[test]
fn a_file_name_may_hold_a_space() {
    enter(":input a b.txt\nnextLine()\n:input 'a b.txt'\nnextLine()\n").prints("spaced\nspaced\n");
}

#[test]
fn a_script_runs_before_the_prompt() {
    folder().run(&["-i", "tally.jactl", "numbers.txt"], "add(1)\n").prints("6\n7\n");
}

#[test]
fn a_script_that_fails_leaves_its_variables() {
    folder().run(&["-ie", "def x = 1; die 'stop'"], "x\n").complains(0, "1\n", &["stop"]);
}

#[test]
fn variables_are_listed_by_name() {
    enter("def m = [a:1]; const K = 2; 'x' =~ /x/; null\n:vars\n:show\n")
        .prints("K=2\nm=[a:1]\nK=2\nm=[\n  a:1\n]\n");
}

#[test]
fn imports_persist_until_purged_and_classes_stay() {
    enter("import static LocalDate.of\nclass P {}\nof(2024, 1, 2)\n:imports\n:purge\n:imports\nof\nnew P()\n").complains(0, "2024-01-02\nimport static LocalDate.of\n[:]\n", &["unknown name `of`"]);
}

#[test]
fn history_is_listed_and_run_again() {
    enter("n = 1\n++n\n:!2\n:history 3\n:!9\n").complains(
        0,
        "1\n2\n3\n2: ++n\n3: ++n\n4: :history 3\n",
        &["no entry 9"],
    );
}

#[test]
fn type_and_time_run_their_code() {
    enter("def x = 3L\n:type x\n:type null\n:time x + 1\n").complains(
        0,
        "3\nlong\nnull\n4\n",
        &["took "],
    );
}

#[test]
fn doc_describes_a_built_in_or_says_what_to_use() {
    assert!(enter(":doc grouped").stdout.contains("grouped(int size)"));
    assert!(enter(":doc String").stdout.contains("toUpperCase"));
    enter(":doc groupde\n:doc strip\n").complains(0, "", &["did you mean `grouped`?", "`trim`"]);
}

#[test]
fn a_misused_command_is_explained() {
    enter(":lod\n:load\n:load absent\n:i\n1\n").complains(
        0,
        "1\n",
        &["did you mean", "`:load FILE`", "cannot read absent", "`:input` or"],
    );
}

#[test]
fn a_timeout_ends_only_the_entry() {
    folder().run(&["-i", "--timeout", "0.05"], "while (true) {}\n1\n").complains(
        0,
        "1\n",
        &["time limit"],
    );
}

#[test]
fn a_memory_limit_ends_only_the_entry() {
    let entries = "def all = []; 1000000.each{ all <<= 'x' * 1000 + it }\nall = null\n1\n";
    folder().run(&["-i", "--max-memory", "64M"], entries).complains(0, "1\n", &["memory limit"]);
}

#[test]
fn a_long_pasted_entry_ends_where_it_should() {
    let (items, terms) = ("1,\r\n".repeat(2000), "1 +\n".repeat(2000));
    enter(&format!("[\n{items}2].size()\n{terms}2\n[\n{items}:clear\n3\n"))
        .prints("2001\n2002\n3\n");
}

#[test]
fn wrap_turns_the_overflow_error_off_and_on() {
    let entries = "int most = 2147483647\n:wrap\nmost + 1\n:wrap off\nmost + 2\n";
    enter(entries).complains(0, "2147483647\n-2147483648\n", &["overflow: 2147483647 + 2"]);
}

#[test]
fn a_bare_load_runs_the_last_script_again() {
    let run = folder().run(&["-i", "tally.jactl", "numbers.txt"], "add(1)\n:load\n:l\n");
    run.prints("6\n7\n6\n6\n");
}

#[test]
fn time_takes_a_command_or_times_every_entry() {
    let run = enter(":time :load tally.jactl\n:time\n1\n2\n:time\n3\n");
    assert_eq!(run.stderr.matches("took ").count(), 3, "{run:?}");
}

#[cfg(unix)]
#[test]
fn edit_runs_the_script_or_the_entry_that_the_editor_saved() {
    let folder = folder();
    folder.write("entries", "1 + 1\n:edit\n:edit 'a b.txt'\n:edit\n");
    folder.write("a b.txt", "40\n");
    let edit = |options: &[&str], editor: &str| {
        let entries = std::fs::File::open(folder.path("entries")).unwrap();
        Run::of(folder.jactl(options).env("VISUAL", editor).stdin(entries))
    };
    edit(&["-i"], "false").complains(0, "2\n", &["`false` failed"]);
    edit(&["-i", "--sandbox"], "touch ran").complains(0, "2\n", &["--sandbox"]);
    let append = "f() { echo '  .abs() * 2' >> \"$1\"; }; f";
    edit(&["-i"], append).prints("2\n3\n80\n160\n");
}

#[test]
fn doc_describes_keywords_and_operators() {
    assert!(enter(":doc ?=").stdout.contains("Assigns only if"));
    let both = enter(":doc Decimal").stdout;
    assert!(both.contains("numeric types") && both.contains("sqrt"), "{both}");
    enter(":doc swich").complains(0, "", &["`switch`"]);
}
