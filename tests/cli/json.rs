//! `--json`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::common::{Folder, Run, jactl};

fn copied(text: &str) -> Run {
    jactl(&["--json", "-pe", ""], text)
}

#[test]
fn values_may_share_a_line_or_take_several() {
    copied("{\"a\":1}[2] null\r\n\r\n{\n \"b\": false\n}\"c\" 3")
        .prints("{\"a\":1}\n[2]\nnull\n{\"b\":false}\n\"c\"\n3\n");
}

#[test]
fn only_rfc_8259_is_accepted() {
    let numbers = ["01234", "-01", "2.", "2.e1", "-.5", "1e", "1e+-2", "1-2", "-", "+1", "1.2.3"];
    let others = [r#""C:\dir""#, "\"a\tb\"", "\u{c}1", "nulltrue", "[1,]", "NaN", "'a'"];
    for text in numbers.into_iter().chain(others) {
        copied(text).complains(1, "", &["invalid JSON at line 1"]);
        let unread = format!("{{\"x\": {text}}}");
        jactl(&["--json", "-e", "it.a"], unread).complains(1, "", &["invalid JSON"]);
    }
    jactl(&["-e", r#"'[007, "\\d\t"]'.fromJson().size()"#], "").prints("2\n");
}

#[test]
fn the_items_of_each_array_are_records() {
    let items = |text| jactl(&["--json", "--items", "-pe", "it = [lineNumber(), it]"], text);
    items("[\n 1,\n [2]\n] [] [ ]\n[{}]").prints("[2,1]\n[3,[2]]\n[5,{}]\n");
    for broken in ["[1,]", "[1", "[1 2]", "[1,,2]"] {
        items(broken).complains(1, "[1,1]\n", &["invalid JSON"]);
    }
    items("{}").complains(1, "", &["--items"]);
}

#[test]
fn dates_and_number_keys_are_written_as_text() {
    let value = "[(1): LocalDate.parse('2024-02-29')]";
    let expected = "{\"1\":\"2024-02-29\"}\n";
    jactl(&["--json", "-pe", &format!("it = {value}")], "0").prints(expected);
    jactl(&["-e", &format!("{value}.toJson(0)")], "").prints(expected);
    jactl(&["-e", &format!("{value}.toJson()")], "").complains(1, "", &["must be a String"]);
}

#[test]
fn a_number_that_passes_through_keeps_its_spelling() {
    let numbers = "[1.10,12345678901234567890123,1e400,1.5E-10,-0,-0.0]\n";
    copied(numbers).prints(numbers);
    jactl(&["--json", "-pe", "it[0] += 1"], "[1e2,1e2]").prints("[101,1e2]\n");
}

#[test]
fn whole_numbers_are_longs_and_the_last_of_a_repeated_key_stands() {
    jactl(&["--json", "-e", "println it.a.className()"], "{\"a\":1}").prints("long\n");
    copied("{\"a\":1,\"b\":2,\"a\":3}").prints("{\"a\":3,\"b\":2}\n");
}

#[test]
fn text_is_written_in_utf8_and_half_a_pair_as_an_escape() {
    copied(r#""\u00e9\ud83d\ude00\u001f\ud83d""#).prints("\"é😀\\u001f\\ud83d\"\n");
}

#[test]
fn an_error_names_its_own_place_and_that_of_its_record() {
    let run = copied("1\r\n{\r\n  \"é\": }\r\n");
    run.complains(1, "1\n", &["line 3, column 8", "line 2 of standard input"]);
    copied("{\"a\": \"b}\n{\"a\": \"c\"}\n").complains(1, "", &["line 1,", "no closing quote"]);
    copied("[1,\n").complains(1, "", &["the text ends"]);
}

#[test]
fn keys_that_the_script_does_not_read_are_still_checked() {
    let picked = |script, text| jactl(&["--json", "-e", script], text);
    let record = r#"{"x": [{"a": "\"}"}, [], {}, 1.5, null], "\u0061": {"x": 2}}"#;
    picked("println it.a", record).prints("[x:2]\n");
    picked("println it.size()", record).prints("2\n");
    for broken in [r#"{"x": [1 2]}"#, r#"{"x": {"y" 1}}"#, r#"{"x": "\u1"}"#, r#"{"x": {1: 2}}"#] {
        picked("println it.a", broken).complains(1, "", &["invalid JSON"]);
    }
}

#[test]
fn a_value_is_handled_as_soon_as_it_has_arrived() {
    let folder = Folder::with(&[]);
    let mut command = folder.jactl(&["--json", "-e", "println it.a"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    stdin.write_all(b"{\"a\":7}").unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
    drop(stdin);
    assert_eq!((&*line, child.wait().unwrap().code()), ("7\n", Some(0)));
}
