//! The limits on time and memory.

use std::io;

use crate::common::{Folder, Run, jactl};

#[test]
fn a_timeout_ends_an_endless_loop() {
    let run = jactl(&["--timeout", "0.05", "-e", "while (true) {}"], "");
    run.complains(1, "", &["time limit of 0.05 s"]);
}

#[test]
fn a_timeout_ends_a_wait_for_input() {
    let (silent, _writer) = io::pipe().unwrap();
    let folder = Folder::with(&[]);
    let run = Run::of(folder.jactl(&["--timeout", "0.05", "-e", "nextLine()"]).stdin(silent));
    run.complains(1, "", &["time limit of 0.05 s"]);
}

#[test]
fn a_memory_limit_ends_steady_growth_and_refuses_one_huge_value() {
    let grow = "def all = []; 1000000.each{ all <<= 'x' * 1000 + it }";
    jactl(&["--max-memory", "64M", "-e", grow], "").complains(1, "", &["memory limit of 64"]);
    let run = jactl(&["--max-memory", "64M", "-e", "new long[100000000]"], "");
    run.complains(1, "", &["64 MiB"]);
}

#[test]
fn a_script_within_its_limits_is_left_alone() {
    jactl(&["--timeout", "600", "--max-memory", "1G", "-e", "sleep(20, 1)"], "").prints("1\n");
}

#[test]
fn a_timeout_inside_one_long_operation_keeps_the_output_and_shows_the_place() {
    let script = "def tree() { 60.reduce(0){ a, i -> [a, a] } }; print 'kept'; tree() == tree()";
    jactl(&["--timeout", "0.5", "-e", script], "").complains(1, "kept", &["time limit", "-e:1:"]);
}

#[test]
fn the_prompt_works_again_once_the_memory_is_freed() {
    let entries = "all = []; while (true) all <<= 'x' * 1000 + 1\n\
        all.size() > 0\nall = null\n20000.map{ 'y' * 1000 + it }.size()\n";
    jactl(&["-i", "--max-memory", "80M"], entries).complains(0, "true\n20000\n", &["memory limit"]);
}

#[cfg(target_os = "linux")]
#[test]
fn little_address_space_lowers_the_limit_on_depth() {
    let script = "println 1; def f(n) { 1 + f(n + 1) }; f(0)";
    let shell = ["-c", r#"ulimit -v 250000; "$0" -e "$1""#, env!("CARGO_BIN_EXE_jactl"), script];
    Run::of(std::process::Command::new("sh").args(shell)).complains(1, "1\n", &["calls nest"]);
}
