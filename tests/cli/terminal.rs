//! The REPL and the debugger's prompt, on a pseudo-terminal.

#![cfg(unix)]

use std::fs;
use std::process::Command;

use rexpect::session::{PtySession, spawn_command};
use tempfile::TempDir;

const TIMEOUT_MS: u64 = 120_000;
/// The editor turns on bracketed paste when it is ready for an entry, and off when it has one.
const READY: &str = "\x1b[?2004h";
const ACCEPTED: &str = "\x1b[?2004l";
const UP: &str = "\x1b[A";
const CTRL_C: &str = "\x03";
const CTRL_D: &str = "\x04";
const CTRL_R: &str = "\x12";

struct Prompt(PtySession);

impl Prompt {
    fn start(home: &TempDir) -> Self {
        Self::start_with(home, |command| command.env("NO_COLOR", "1"))
    }

    fn start_with(home: &TempDir, adjust: fn(&mut Command) -> &mut Command) -> Self {
        crate::common::allow_interrupts();
        let mut command = Command::new(env!("CARGO_BIN_EXE_jactl"));
        command.env_clear().env("HOME", home.path()).env("TERM", "xterm").current_dir(home);
        adjust(&mut command);
        let mut prompt = Self(spawn_command(command, Some(TIMEOUT_MS)).unwrap());
        assert!(prompt.wait_for(READY).contains(":help"));
        prompt.wait_for("> ");
        prompt
    }

    /// Runs a shell command, in which `$0` is the executable and `a.jactl` is the script.
    fn shell(home: &TempDir, script: &str, line: &str) -> Self {
        crate::common::allow_interrupts();
        fs::write(home.path().join("a.jactl"), script).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", &format!("{line}; echo status $?"), env!("CARGO_BIN_EXE_jactl")]);
        command.env("HOME", home.path()).env_remove("XDG_STATE_HOME").current_dir(home);
        command.env("TERM", "xterm").env("NO_COLOR", "1");
        Self(spawn_command(command, Some(TIMEOUT_MS)).unwrap())
    }

    fn press(&mut self, keys: &str) {
        self.0.send(keys).unwrap();
        self.0.flush().unwrap();
    }

    /// Waits until the text appears, and gives the output that came before it.
    fn wait_for(&mut self, text: &str) -> String {
        self.0.exp_string(text).unwrap().replace('\r', "")
    }

    /// Types the keys and Enter, and gives what is shown before the next prompt.
    fn enter(&mut self, keys: &str) -> String {
        self.press(&format!("{keys}\r"));
        self.wait_for(ACCEPTED);
        self.wait_for(READY).trim_start().to_owned()
    }

    fn leave(mut self) {
        self.press(CTRL_D);
        self.0.exp_eof().unwrap();
    }
}

fn home() -> TempDir {
    TempDir::new().unwrap()
}

#[test]
fn an_entry_continues_over_lines_and_is_recalled_as_one() {
    let home = home();
    let mut prompt = Prompt::start(&home);
    assert_eq!(prompt.enter("[1,\r2 *\r3]"), "[1, 6]\n");
    assert_eq!(prompt.enter(&format!("{UP}.sum()")), "7\n");
    assert_eq!(prompt.enter("'''a\rb'''.size()"), "3\n");
    prompt.leave();
}

#[test]
fn tab_completes_variables_methods_commands_and_files() {
    let home = home();
    fs::write(home.path().join("two words.txt"), "line").unwrap();
    let mut prompt = Prompt::start(&home);
    prompt.enter("def greeting = 'hi'");
    assert_eq!(prompt.enter("gree\t.toUp\t()"), "HI\n");
    assert_eq!(prompt.enter(":inp\t tw\t"), "");
    assert_eq!(prompt.enter("nextL\t()"), "line\n");
}

#[test]
fn a_pasted_script_runs_as_one_entry() {
    let home = home();
    let script =
        "def all = [1, 2]\r\t.map{ twice(it) }\rdef twice(n) { 2 * n }\r\rif (!all) 0\relse all\r";
    assert_eq!(Prompt::start(&home).enter(&format!("\x1b[200~{script}\x1b[201~")), "[2, 4]\n");
}

#[test]
fn entries_typed_ahead_are_not_lost() {
    let home = home();
    let mut prompt = Prompt::start(&home);
    prompt.press("def n = 111\rn *= 2\rn * 3\r");
    prompt.wait_for("666");
}

#[test]
fn ctrl_c_stops_a_loop_or_clears_the_line_and_keeps_the_state() {
    let home = home();
    let mut prompt = Prompt::start(&home);
    prompt.press("def n = 7; println 'go' * 2; while (true) {}\r");
    prompt.wait_for("gogo");
    prompt.press(CTRL_C);
    assert!(prompt.wait_for(READY).contains("interrupted"));

    prompt.press(&format!("n = 0{CTRL_C}"));
    prompt.wait_for(READY);
    assert_eq!(prompt.enter("n.map{ 1 }.sum()"), "7\n");
}

#[test]
fn history_is_kept_between_runs_and_can_be_searched() {
    let home = home();
    let mut first = Prompt::start(&home);
    first.enter("(600 +\r66)");
    first.enter("'latest'");
    first.leave();

    let mut second = Prompt::start(&home);
    assert_eq!(second.enter(UP), "latest\n");
    assert_eq!(second.enter(&format!("{CTRL_R}600")), "666\n");
}

#[test]
fn a_long_result_is_cut_short_but_println_shows_all() {
    let home = home();
    let mut prompt = Prompt::start(&home);
    assert!(prompt.enter("1000.map{ it }").ends_with(" more\n]\n"));
    assert!(prompt.enter("println _").ends_with("998, 999]\n"));
}

#[test]
fn an_unfinished_line_of_output_is_not_drawn_over() {
    assert_eq!(Prompt::start(&home()).enter("print 'open'"), "open\n");
}

#[test]
fn entries_and_errors_have_colour_unless_it_is_refused() {
    let home = home();
    assert!(!Prompt::start(&home).enter("nope").contains('\x1b'));

    let mut coloured = Prompt::start_with(&home, |command| command);
    assert!(coloured.enter("nope").contains('\x1b'));
    coloured.press("'text'");
    coloured.wait_for("\x1b[32mtext");
}

#[test]
fn grids_and_records_are_shown_as_pictures_and_tables() {
    let home = home();
    let mut prompt = Prompt::start(&home);
    assert_eq!(prompt.enter("['#..', '.#.'].map{ it as List }"), "#..\n.#.\n(2 rows of 3)\n");
    assert_eq!(prompt.enter("['cat', 'dog']"), "['cat', 'dog']\n");
    assert!(prompt.enter("99.map{ '.' * 99 }").ends_with("..\n(99 rows of 99, shown in part)\n"));
    let table = "name  age\nAnn    31\nBo      4\n(2 records)\n";
    assert_eq!(prompt.enter("[[name: 'Ann', age: 31], [name: 'Bo', age: 4]]"), table);
    assert_eq!(prompt.enter("[[a: 1], [b: 2]]"), "[[a:1], [b:2]]\n");
    assert!(
        prompt
            .enter("def m = [:]; m.a = 60.reduce(m){ x, i -> [x, x] }; [m, m]")
            .starts_with("[\n")
    );
}

const SUMS: &str = "\
def total = 0
stream(nextLine).each{ line ->
  breakpoint() if line == '2'
  total += line as int
}
println \"total $total\"";

#[test]
fn breakpoint_reads_the_terminal_and_leaves_the_pipes_to_the_script() {
    for term in ["xterm", "dumb"] {
        let home = home();
        let mut prompt =
            Prompt::shell(&home, SUMS, &format!("seq 3 | TERM={term} \"$0\" a.jactl > out"));
        assert!(prompt.wait_for("debug> ").contains("a.jactl:3 in a closure\n"));
        prompt.press("total += 100 * line.size()\r:next\r\r:continue\r");
        let shown = prompt.wait_for("status 0");
        assert!(shown.contains("101\n") && shown.contains("= line = '3'"), "{shown}");
        assert_eq!(fs::read_to_string(home.path().join("out")).unwrap(), "total 106\n");
    }
}

#[test]
fn ctrl_c_pauses_a_debugged_script_and_interrupts_only_an_expression() {
    let home = home();
    let script = "def n = 0\nprintln 'go' * 2\nwhile (n >= 0) {\n  n = 7\n}\nprintln 'ended' * 2";
    let mut prompt = Prompt::shell(&home, script, "exec \"$0\" --debug a.jactl");
    prompt.wait_for(READY);
    prompt.press(":continue\r");
    prompt.wait_for("gogo");
    prompt.press(CTRL_C);
    assert!(prompt.wait_for(READY).contains("Paused."));
    prompt.enter(":break 4");
    prompt.enter(":continue");
    prompt.enter(":next");

    prompt.press("n = -1; println 'in' * 2; while (true) {}\r");
    prompt.wait_for("inin");
    prompt.press(CTRL_C);
    assert!(prompt.wait_for(READY).contains("interrupted"));
    assert_eq!(prompt.enter("n"), "7\n");
    prompt.press("n = -1\r:c\r");
    prompt.wait_for("endedended");
}

#[test]
fn an_error_under_debug_opens_the_failing_call_and_the_status_is_1() {
    let home = home();
    let script = "def f(divisor) {\n  6 / divisor\n}\nf(0L)";
    let mut prompt = Prompt::shell(&home, script, "\"$0\" --debug a.jactl");
    prompt.wait_for(READY);
    let shown = prompt.enter(":c");
    assert!(shown.contains("where: divisor = 0L") && shown.contains("failing call"), "{shown}");
    assert_eq!(prompt.enter("divi\t + 1"), "1\n");
    prompt.press(CTRL_D);
    prompt.wait_for("status 1");
}

#[test]
fn ctrl_c_under_i_opens_the_running_call() {
    let home = home();
    let script = "def f(size) {\n  for (turn in [5]) for (i in size) while (true) println 'go' * 2 if size == 9 && size--\n}\nf(9)";
    let mut prompt = Prompt::shell(&home, script, "exec \"$0\" -i a.jactl");
    prompt.wait_for("gogo");
    prompt.press(CTRL_C);
    assert!(prompt.wait_for(READY).contains("a.jactl:2 in `f`"));
    assert_eq!(prompt.enter("[size, turn, i]"), "[8, 5, 0]\n");
}

#[test]
fn an_entry_can_stop_at_a_breakpoint_and_be_abandoned() {
    let home = home();
    let mut prompt = Prompt::start(&home);
    prompt.enter("def apply(f, n) { f(n) + 1 }; def twice(n) { breakpoint(); 2 * n }");
    assert!(prompt.enter("apply(twice, 4)").contains("in `twice`"));
    prompt.enter("n = 10");
    assert_eq!(prompt.enter(":c"), "21\n");
    prompt.enter("twice(1)");
    assert!(prompt.enter(":q").contains("abandoned"));
    assert!(prompt.enter("apply({ 1 / it }, 0)").contains("`:debug` opens"));
    assert!(prompt.enter(":debug").contains("= it = 0"));
}
