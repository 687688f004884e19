//! The options that say what to run, and with which variables.

use crate::common::{Folder, jactl};

#[test]
fn the_final_value_is_printed_unless_the_script_printed() {
    jactl(&["-e", "[a: ['b']]"], "").prints("{a=[b]}\n");
    jactl(&["-e", "print 'only'; 42"], "").prints("only");
    jactl(&["-e", "null"], "").prints("");
}

#[test]
fn code_may_start_with_a_dash() {
    jactl(&["-e", "-1 + 3"], "").prints("2\n");
}

#[test]
fn standard_input_is_the_script_when_none_is_named() {
    jactl(&[], "def x = 3\nx * 2\n").prints("6\n");
    Folder::with(&[("a.txt", "read")]).run(&["-", "a.txt"], "nextLine()").prints("read\n");
}

#[test]
fn flags_join_and_may_follow_the_files() {
    jactl(&["-cIpe", "it += '!'"], "a\nb").prints("a!\nb!\n");
    let folder = Folder::with(&[("main.jactl", "println it * 2"), ("a.txt", "x\n")]);
    folder.run(&["main.jactl", "a.txt", "-n", "-n"], "").prints("xx\n");
}

#[test]
fn what_follows_two_dashes_is_args() {
    jactl(&["-e", "println args", "--", "-n", "", "--"], "").prints("['-n', '', '--']\n");
    jactl(&["-e", "println args"], "").prints("[]\n");
}

#[test]
fn every_argument_after_the_script_is_the_scripts_own() {
    let folder = Folder::with(&[("s", "println args + nextLine()")]);
    let run = folder.run(&["--script", "s", "-v", "--", "--help", "s"], "in\n");
    run.prints("['-v', '--', '--help', 's', 'in']\n");
}

#[test]
fn a_script_that_is_joined_to_its_option_leaves_the_later_arguments_to_jactl() {
    let folder = Folder::with(&[("s", "println([args, it])"), ("a.txt", "read\n")]);
    folder.run(&["--script=s", "-n", "a.txt"], "unread\n").prints("[[], 'read']\n");
    folder.run(&["--script=s", "-n", "a.txt", "--", "x"], "").prints("[['x'], 'read']\n");
}

#[test]
fn variables_are_strings_or_true() {
    jactl(&["-V", "a=1=2", "-Vb", "-e", "println([a, b])"], "").prints("['1=2', true]\n");
    jactl(&["-V", "2x=1", "-e", "1"], "").complains(1, "", &["`2x`"]);
}

#[test]
fn a_script_of_globals_sees_and_overrides_variables() {
    let folder = Folder::with(&[("site.jactl", "[env: env + '!']"), ("list.jactl", "[1]")]);
    folder.run(&["-g", "site.jactl", "-V", "env=test", "-e", "env"], "").prints("test!\n");
    folder.run(&["-g", "list.jactl", "-e", "1"], "").complains(1, "", &["must give a Map"]);
}

#[test]
fn classes_come_from_the_package_roots() {
    let item = "package shop\nclass Item { int n = 7 }";
    let folder = Folder::with(&[("one/unused", ""), ("two/shop/Item.jactl", item)]);
    folder.run(&["-P", "one,two", "-k", "shop", "-e", "new Item().n"], "").prints("7\n");
    folder.run(&["-P", "three", "-e", "1"], "").complains(1, "", &["from three"]);
    folder.run(&["-k", "a..b", "-e", "1"], "").complains(1, "", &["`a..b`"]);
}

#[test]
fn the_compiled_form_comes_before_the_output() {
    let expected = "\
script#0()
  (block:int
    (declare n@0:int 2)
    (*:int n@0 3))
6
";
    jactl(&["-de", "int n = 2; n * 3"], "").prints(expected);
}
