//! A script states its own options in a `// options:` line.

use crate::common::{Folder, jactl};

const MARKER: &str =
    "#!/usr/bin/env jactl\n// Marks lines.\n// options: -p -V mark='! '\nit += mark";

#[test]
fn the_line_applies_to_a_file_to_inline_code_and_to_a_piped_script() {
    let folder = Folder::with(&[("s", &format!("\u{feff}{MARKER}")), ("a.txt", "a\n")]);
    folder.run(&["s"], "a\n").prints("a! \n");
    folder.run(&["-e", MARKER], "a\n").prints("a! \n");
    folder.run(&["-", "a.txt"], MARKER).prints("a! \n");
}

#[test]
fn the_command_line_wins() {
    jactl(&["-V", "mark=?", "-e", MARKER], "a\n").prints("a?\n");
    jactl(&["-ne", MARKER], "a\n").prints("");
    let wrapping = "// options: --wrap\nint n = 2147483647\nn + 1";
    jactl(&["-e", wrapping], "").prints("-2147483648\n");
    jactl(&["--trap-overflow", "-e", wrapping], "").complains(1, "", &["overflow"]);
    jactl(&["--trap-overflow", "--wrap", "-e", wrapping], "").prints("-2147483648\n");
}

#[test]
fn check_reads_each_scripts_own_line() {
    let folder = Folder::with(&[("a", MARKER), ("b", "println mark")]);
    folder.run(&["--check", "a"], "").prints("");
    folder.run(&["--check", "a", "b"], "").complains(1, "", &["unknown name `mark`", "b:1"]);
}

#[test]
fn a_mistake_in_the_line_is_shown_at_the_line() {
    let script = "\n// options: --no-headers --csv\n1";
    jactl(&["-e", script], "").complains(1, "", &["`--no-header`?", "-e:2:13"]);
    jactl(&["--check", "-e", script], "").complains(1, "", &["`--no-header`?", "-e:2:13"]);
}

#[test]
fn the_line_grants_nothing() {
    let script = "// options: -p --in-place -g globals\ns/a/b/";
    let folder = Folder::with(&[("s", script), ("globals", "die 'ran'"), ("f", "a\n")]);
    folder.run(&["s", "f"], "").prints("b\n");
    assert_eq!(folder.text("f"), "a\n");
}

#[test]
fn roots_are_relative_to_the_script_and_a_sandbox_refuses_them() {
    let class = "class Key { const N = 7 }";
    let folder = Folder::with(&[("d/s", "// options: -P lib\nKey.N"), ("d/lib/Key.jactl", class)]);
    folder.run(&["d/s"], "").prints("7\n");
    folder.run(&["--sandbox", "d/s"], "").complains(1, "", &["--sandbox", "-P"]);
    folder.run(&["--sandbox", "--check", "d/s"], "").complains(1, "", &["--sandbox", "-P"]);
    folder.run(&["--sandbox", "-P", "d/lib", "d/s"], "").prints("7\n");
}

#[test]
fn load_in_the_repl_applies_the_line_to_that_script_only() {
    let folder = Folder::with(&[("s", "// options: --wrap -V unit=kg\nint n = 2147483647\nn + 1")]);
    folder.run(&["-i"], ":load s\nunit\nn + 1\n").complains(0, "-2147483648\nkg\n", &["overflow"]);
}
