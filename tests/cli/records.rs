//! `-a`, `-F`, `--paragraphs`, `-0` and `--skip`.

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
        ("def f(x = fields) { x.size() }; println \"${fields[0]}${f()}\"", "a3\n"),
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
