//! Scripts and input files, as people really save them.

use crate::common::{Folder, Run, jactl, utf16};

const SUM: &str = "stream(nextLine).map{ it as int }.sum()";

#[test]
fn inputs_are_read_in_order_and_a_dash_is_standard_input() {
    let folder = Folder::with(&[("a", "first"), ("b", "last")]);
    folder.run(&["-pe", "", "a", "-", "b"], "middle").prints("first\nmiddle\nlast\n");
    folder.run(&["-pe", "", "a"], "unread").prints("first\n");
}

#[test]
fn a_file_that_cannot_be_read_is_named_before_anything_runs() {
    let folder = Folder::with(&[("folder/a", "")]);
    folder.run(&["-e", "print 1", "folder/a", "absent"], "").complains(1, "", &["read absent"]);
    folder.run(&["-e", "print 1", "folder"], "").complains(1, "", &["folder: is a directory"]);
    folder.run(&["absent"], "").complains(1, "", &["cannot read absent"]);
    folder.run(&["folder"], "").complains(1, "", &["cannot read folder"]);
}

#[test]
fn input_may_have_any_line_ends_and_a_byte_order_mark() {
    for text in ["40\n2", "40\r\n2\r\n", "40\r2\r", "\u{feff}40\n2\n"] {
        jactl(&["-e", SUM], text).prints("42\n");
    }
    jactl(&["-e", SUM], utf16("40\r\n2\r\n", u16::to_le_bytes)).prints("42\n");
    jactl(&["-e", SUM], utf16("40\r\n2\r\n", u16::to_be_bytes)).prints("42\n");
}

#[test]
fn a_script_may_have_any_line_ends_and_a_byte_order_mark() {
    jactl(&[], "\u{feff}#!/usr/bin/env jactl\r\n[1,\r\n2].sum()\r\n").prints("3\n");
    jactl(&[], utf16("'é'", u16::to_le_bytes)).prints("é\n");
}

#[test]
fn invalid_utf8_in_a_script_or_a_class_file_is_an_error_except_in_a_comment() {
    jactl(&[], b"1 // caf\xe9").prints("1\n");
    jactl(&[], b"1\n'caf\xe9'").complains(1, "", &["line 2 is not valid UTF-8"]);
    let folder = Folder::with(&[]);
    folder.write("Menu.jactl", b"class Menu { const ITEM = 'caf\xe9' }");
    folder.run(&["-P.", "-e", "Menu.ITEM"], "").complains(1, "", &["Menu.jactl", "not valid"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_name_need_not_be_utf8() {
    let name: &std::ffi::OsStr = std::os::unix::ffi::OsStrExt::from_bytes(b"caf\xe9");
    let folder = Folder::with(&[]);
    std::fs::write(folder.0.path().join(name), "nextLine()").unwrap();
    Run::of(folder.jactl(&[]).args([name, name])).prints("nextLine()\n");
}

#[cfg(unix)]
#[test]
fn there_may_be_more_input_files_than_descriptors() {
    let folder = Folder::with(&[("one", "1")]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -n 32 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_jactl")]);
    Run::of(shell.args(["-e", SUM]).args(["one"; 2000]).current_dir(&folder.0)).prints("2000\n");
}
