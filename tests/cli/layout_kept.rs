//! `--in-place` on CSV, TSV and JSON keeps every byte of what the script did not change.

use fastrand::Rng;

use crate::common::{Folder, utf16};

#[track_caller]
fn edit(options: &[&str], script: &str, text: &str) -> String {
    let folder = Folder::with(&[("f", text)]);
    folder.run(&[options, &["--in-place", "-pe", script, "f"]].concat(), "").prints("");
    folder.text("f")
}

#[test]
fn blank_rows_and_unchanged_rows_stay_as_they_were() {
    let text = "\n a ,\"b\"\r\n\n1,x\n,\n\"2\"\n3,\"x\", \n\n";
    assert_eq!(edit(&["--csv"], "it.b = 'y' if it.a == '1'", text), text.replace("1,x", "1,y"));
    assert_eq!(edit(&["--csv"], "continue if it.a == '1'", text), text.replace("1,x\n", ""));
    assert_eq!(edit(&["--csv"], "continue", text), "\n a ,\"b\"\r\n\n,\n\n");
}

#[test]
fn a_new_column_reaches_the_rows_that_lack_it() {
    assert_eq!(edit(&["--csv"], "it.c = 1 if it.a == 'x'", "a\nx\n\"y\"\n"), "a,c\nx,1\n\"y\",\n");
}

#[test]
fn a_changed_json_value_keeps_its_indentation() {
    let text = "{ \"a\": 1 }\r\n\r\n{\r\n\t\"a\": 2,\r\n\t\"b\": [1e0]\r\n} \r\n";
    let expected = "{ \"a\": 1 }\r\n\r\n{\r\n\t\"a\": 3,\r\n\t\"b\": [\r\n\t\t1e0\r\n\t]\r\n} \r\n";
    assert_eq!(edit(&["--json"], "it.a = 3 if it.b", text), expected);
}

#[test]
fn items_are_dropped_and_changed_inside_their_array() {
    let (options, text) = (["--json", "--items"], "[\n  1,\n  {\n    \"a\": 2\n  },\n  3\n]\n");
    assert_eq!(edit(&options, "it.a = 4 if it instanceof Map", text), text.replace('2', "4"));
    assert_eq!(edit(&options, "continue unless it == 3", text), "[\n  3\n]\n");
    assert_eq!(edit(&options, "continue unless it == 1", text), "[\n  1\n]\n");
    assert_eq!(edit(&options, "continue", "[1, 2]"), "[]");
}

#[test]
fn json_values_that_come_to_touch_stay_apart() {
    assert_eq!(edit(&["--json"], "it = 1", "[][]"), "1 1");
    assert_eq!(edit(&["--json"], "continue if it == 2", "1 2\n3\n"), "1 3\n");
}

/// Makes the text of a random file or value.
type Generator = fn(&mut Rng) -> String;

fn pick(random: &mut Rng, choices: &[&'static str]) -> &'static str {
    choices[random.usize(..choices.len())]
}

/// A table with odd names, short and blank rows, every kind of quoting and mixed newlines.
fn table(random: &mut Rng, separator: &str, odd_cells: &[&'static str]) -> String {
    let mut lines = vec![pick(random, &["", " "]).to_owned(); random.usize(..2)];
    let names = ["id", pick(random, &[" b ", "id", "\"b\""]), pick(random, &["c", ""]), "d"];
    lines.push(names.join(separator) + &separator.repeat(random.usize(..2)));
    for _ in 0..random.usize(..8) {
        let cells = [&["", " ", "1", "007", "é😀", "=1+1", "5\" disk"], odd_cells].concat();
        let row: Vec<_> = (0..random.usize(..5)).map(|_| pick(random, &cells)).collect();
        let padding = if row.len() == 4 { random.usize(..3) } else { 0 };
        lines.push(row.join(separator) + &separator.repeat(padding));
    }
    let text: String =
        lines.iter().flat_map(|it| [it, pick(random, &["\n", "\r\n", "\r"])]).collect();
    if random.bool() { text } else { text.trim_end_matches(['\r', '\n']).to_owned() }
}

fn space(random: &mut Rng) -> &'static str {
    pick(random, &["", "", " ", "\n", "\r\n  ", "\t", "\n\n", " \r"])
}

fn json_list(random: &mut Rng, depth: u32, is_map: bool) -> String {
    let part = |_| {
        let key = if is_map { pick(random, &["\"a\":", "\"\\u0061\" : ", "\"b\":"]) } else { "" };
        [space(random), key, &json_value(random, depth), space(random)].concat()
    };
    let parts: Vec<String> = (0..depth.min(3)).map(part).collect();
    let [open, close] = if is_map { ["{", "}"] } else { ["[", "]"] };
    [open, &parts.join(","), space(random), close].concat()
}

fn json_value(random: &mut Rng, depth: u32) -> String {
    let scalars = ["1", "-0", "1.10", "1E+2", "null", "true", r#""é\u00e9\/""#, r#""\ud83d[""#];
    match (random.u32(..=depth), random.bool()) {
        (0, _) => pick(random, &scalars).into(),
        (depth, is_map) => json_list(random, depth - 1, is_map),
    }
}

fn json_stream(random: &mut Rng, value: Generator) -> String {
    let values: Vec<String> = (0..random.usize(..4))
        .map(|_| [space(random), &value(random), space(random)].concat())
        .collect();
    values.join(pick(random, &[" ", "\n"]))
}

#[test]
fn an_edit_that_changes_nothing_leaves_any_file_the_same() {
    const QUOTED: &[&str] = &["\"\"", "\"x\"", "\"a,;b\"", "\"\"\"\" ", "\"a\r\n\nb\"", "\"A\" b"];
    let csv: Generator = |random| {
        let separator = pick(random, &[",", ";", "|", "\t"]);
        table(random, separator, QUOTED)
    };
    let formats: [(&[&str], Generator); 5] = [
        (&["--csv"], csv),
        (&["--csv", "--no-header"], csv),
        (&["--tsv"], |random| table(random, "\t", &["\"x", "\"a,b\""])),
        (&["--json"], |random| json_stream(random, |it| json_value(it, 4))),
        (&["--json", "--items"], |random| json_stream(random, |it| json_list(it, 3, false))),
    ];
    for (options, generate) in formats {
        let (folder, mut random) = (Folder::with(&[]), Rng::with_seed(1));
        let mut file = |number: u32| {
            let text = generate(&mut random);
            let bytes = match number % 8 {
                0 => utf16(&text, u16::to_le_bytes),
                1 => format!("\u{feff}{text}").into_bytes(),
                _ => text.into_bytes(),
            };
            folder.write(&number.to_string(), &bytes);
            (number.to_string(), bytes)
        };
        let files: Vec<(String, Vec<u8>)> = (0..300).map(&mut file).collect();
        let names: Vec<&str> = files.iter().map(|(name, _)| name.as_str()).collect();
        let edit = ["--no-warnings", "--in-place", "-pe", ""];
        folder.run(&[options, &edit, &names].concat(), "").prints("");
        for (name, bytes) in &files {
            let [after, before] =
                [&folder.bytes(name), bytes].map(|it| it.escape_ascii().to_string());
            assert_eq!(after, before, "{options:?} on file {name}");
        }
    }
}
