//! `-a`, `-F`, `--paragraphs`, `-0`, `--skip` and `--encoding`.

use crate::common::{Folder, jactl};

#[test]
fn fields_are_words() {
    jactl(&["-ae", "println fields"], "  a \t b\u{2003}é\n\n").prints("['a', 'b', 'é']\n[]\n");
    jactl(&["-ae", "println fields == it.words()"], "a\u{b}b\u{c}c\u{1f}d \n").prints("true\n");
}

#[test]
fn a_fixed_position_does_not_keep_the_field_of_an_earlier_line() {
    let script = "println \"${fields[0]} ${fields[2]}\"";
    jactl(&["-ae", script], "a b c d\ne\n").prints("a c\ne null\n");
}

#[test]
fn fields_are_split_in_full_for_any_other_use() {
    for (script, printed) in [
        ("println fields[-1]", "c\n"),
        ("def i = 2; println fields[i]", "c\n"),
        ("println fields[100]", "null\n"),
        ("def f(x = fields) { x.size() }; println fields[0] + f()", "a3\n"),
        ("fields[0] = 'x'; println fields", "['x', 'b', 'c']\n"),
        ("fields += ['d']; println fields[3]", "d\n"),
    ] {
        jactl(&["-ae", script], "a b c\n").prints(printed);
    }
}

#[test]
fn each_line_has_a_list_of_its_own() {
    let script = "BEGIN { all = [] }; all <<= fields; END { println all }";
    jactl(&["-ae", script], "a b\nc\n").prints("[['a', 'b'], ['c']]\n");
}

#[test]
fn fields_is_an_ordinary_name_without_the_option() {
    jactl(&["-ne", "def fields = it.size(); println fields"], "a b\n").prints("3\n");
}

#[test]
fn one_character_separates_as_itself() {
    for separator in [".", "|", "=", "-", "\\", " ", "§"] {
        let line = format!("a{separator}{separator}b{separator}\n");
        let option = format!("-F{separator}");
        jactl(&[&option, "-e", "println fields"], line).prints("['a', '', 'b', '']\n");
    }
}

#[test]
fn a_longer_separator_is_a_regex() {
    jactl(&["-F", r"\s*;\s*", "-e", "println fields"], "a ; b\n").prints("['a', 'b']\n");
    jactl(&["-F", "", "-e", "println fields"], "ab\n").prints("['a', 'b']\n");
    jactl(&["-F", "((", "-e", ""], "").complains(1, "", &["-F"]);
}

#[test]
fn a_paragraph_ends_at_a_blank_line_or_with_its_file() {
    let script = "it = \"${lineNumber()}:$it\"";
    jactl(&["--paragraphs", "-pe", script], "\na\r\nb\r\n \r\n\r\nc").prints("2:a\nb\n\n6:c\n\n");
}

#[test]
fn a_nul_ends_a_record_and_line_ends_are_text() {
    jactl(&["-0", "-pe", "it = it.size()"], "a\r\nb\0\0c").prints("4\u{0}0\u{0}1\u{0}");
}

#[test]
fn skip_applies_to_each_file() {
    let folder = Folder::with(&[("a", "head\n1\n"), ("b", "head\n2\n")]);
    folder.run(&["--skip", "1", "-pe", "", "a", "b"], "").prints("1\n2\n");
}

#[test]
fn it_is_null_at_the_end_unless_the_loop_was_left() {
    jactl(&["-ne", "END { println it }"], "a\nb\n").prints("null\n");
    jactl(&["-ne", "break; END { println it }"], "a\nb\n").prints("a\n");
}

#[test]
fn an_option_that_would_do_nothing_is_refused() {
    jactl(&["--no-header", "-ne", ""], "").complains(1, "", &["needs --csv"]);
    jactl(&["--skip", "1", "-e", ""], "").complains(1, "", &["needs -n or -p"]);
    jactl(&["--csv", "--json", "-e", ""], "").complains(1, "", &["--csv", "--json"]);
}

#[test]
fn latin1_passes_every_byte_through() {
    let folder = Folder::with(&[]);
    let bytes: Vec<u8> = [0xEF, 0xBB, 0xBF].into_iter().chain(14..=255).chain([b'\n']).collect();
    folder.write("in", &bytes);
    let script = "writeFile('copy', readFile('in')); appendFile('copy', 'é')";
    let output = folder.jactl(&["--encoding", "latin1", "-pe", script, "in"]).output().unwrap();
    assert_eq!((&output.stdout, &*output.stderr), (&bytes, &b""[..]));
    assert_eq!(folder.bytes("copy"), [&bytes, &b"\xE9"[..]].concat());
}

#[test]
fn a_character_that_the_encoding_lacks_is_an_error() {
    let run = jactl(&["--encoding", "latin1", "-e", "println 'a'; println 'Ω'"], "");
    run.complains(1, "a\n", &["windows-1252", "U+03A9"]);
}

#[test]
fn invalid_bytes_get_one_warning() {
    let run = jactl(&["-pe", ""], b"a\nb\xff\n\xff\n");
    run.complains(0, "a\nb\u{fffd}\n\u{fffd}\n", &["line 2 of standard input", "--encoding"]);
    assert_eq!(run.stderr.matches("warning").count(), 1);
}

#[test]
fn a_plain_script_in_a_pipe_reads_invalid_bytes_without_a_word() {
    jactl(&["-e", "nextLine()"], b"caf\xE9\n").prints("caf\u{FFFD}\n");
}

#[test]
fn a_plain_script_is_warned_of_a_file_even_if_its_name_is_a_dash() {
    let folder = Folder::with(&[]);
    folder.write("-", b"\xE9");
    for args in [&["-e", "readFile('-')"][..], &["-e", "nextLine()", "./-"]] {
        folder.run(args, "").complains(0, "\u{FFFD}\n", &["not valid text"]);
    }
}
