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
