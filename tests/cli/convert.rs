//! `--to`, and the tabular writers `toCsv`, `toTable` and `chart`.

use crate::common::{Folder, Run, jactl};

fn convert(from: &str, to: &str, text: &str) -> Run {
    jactl(&[from, "--to", to, "-e", ""], text)
}

fn shown(expression: &str) -> Run {
    jactl(&["-e", &format!("print({expression})")], "")
}

#[test]
fn csv_is_converted_to_each_format() {
    let text = "a;a\n\"x,y\";10\n";
    convert("--csv", "csv", text).prints("a,a\n\"x,y\",10\n");
    convert("--csv", "tsv", text).prints("a\ta\nx,y\t10\n");
    convert("--csv", "json", text).prints("{\"a\":\"x,y\",\"a_2\":\"10\"}\n");
    convert("--csv", "table", text).prints("a    a_2\nx,y   10\n");
}

#[test]
fn a_table_with_no_rows_keeps_its_header() {
    convert("--csv", "tsv", "a,b\n").prints("a\tb\n");
    convert("--csv", "table", "a,b\n").prints("a  b\n");
    convert("--csv", "json", "a,b\n").prints("");
}

#[test]
fn lines_and_fields_can_be_converted() {
    jactl(&["--to", "json", "-e", ""], "a \"b\"\n").prints("\"a \\\"b\\\"\"\n");
    jactl(&["-a", "--to", "csv", "-e", "it = fields"], "a,b =1\n").prints("\"a,b\",'=1\n");
}

#[test]
fn a_nested_map_becomes_dotted_columns_and_a_list_becomes_json() {
    let text =
        r#"{"u": {"n": "A", "at": {"x": 1}}, "t": [1, "é"], "e": {}} {"u": null, "e": {"k": 1}}"#;
    convert("--json", "tsv", text)
        .prints("u.n\tu.at.x\tt\te\nA\t1\t[1,\"é\"]\t{}\n\t\t\t{\"k\":1}\n");
    convert("--json", "csv", r#"{"a.b": 1, "a": {"b": 2}}"#).complains(1, "", &["two values"]);
}

#[test]
fn a_stream_refuses_a_new_key_and_a_whole_table_takes_it() {
    let text = r#"{"a": 1, "u": null} {"b": "x", "u": {"n": 2}}"#;
    convert("--json", "csv", text).complains(1, "a,u\n1,\n", &["`b`", "toCsv()"]);
    convert("--json", "table", text).prints("a  b  u.n\n1\n   x    2\n");
    let script = "rows <<= it; END { print rows.toCsv() }";
    jactl(&["--json", "-e", script], text).prints("a,b,u.n\n1,,\n,x,2\n");
}

#[test]
fn pairs_made_from_a_row_are_a_row() {
    let (script, text) = ("it = it.filter{ k, v -> k != 'a' }", "a,b,c\n1,2,3\n");
    jactl(&["--csv", "-pe", script], text).prints("b,c\n2,3\n");
    jactl(&["--csv", "--to", "json", "-e", script], text).prints("{\"b\":\"2\",\"c\":\"3\"}\n");
}

#[test]
fn an_array_of_records_needs_items() {
    convert("--json", "csv", r#"[{"a": 1}]"#).complains(1, "", &["--items"]);
    jactl(&["--json", "--items", "--to", "csv", "-e", ""], r#"[{"a": 1}]"#).prints("a\n1\n");
}

#[test]
fn only_text_that_was_not_read_as_a_csv_cell_is_guarded() {
    let (script, text) = ("rows <<= it + [b: '=1']; END { print rows.toCsv() }", "+/-\n+44 20\n");
    jactl(&["--csv", "-e", script], text).prints("+/-,b\n+44 20,'=1\n");
    jactl(&["--csv", "--formulas", "-e", script], text).prints("+/-,b\n+44 20,=1\n");
    convert("--tsv", "csv", text).prints(text);
    convert("--json", "tsv", r#"{"@a": "=1"}"#).prints("'@a\n'=1\n");
}

#[test]
fn a_table_is_printed_before_end_and_despite_break_or_exit() {
    for (stop, end) in [("break", "end\n"), ("exit(0)", "")] {
        let script = format!("if (it.a == '2') {stop}; END {{ println 'end' }}");
        jactl(&["--csv", "--to", "table", "-e", &script], "a\n1\n2\n")
            .prints(&format!("a\n1\n{end}"));
    }
}

#[test]
fn a_table_is_aligned_by_display_width_and_escapes_control_characters() {
    shown(r"[[a: '日本', n: 5], [a: 'e\n', n: '1,200.5']].toTable()")
        .prints("a           n\n日本        5\ne\\n   1,200.5\n");
}

#[test]
fn a_map_of_maps_is_a_pivot_table() {
    shown("[tea: [may: 1], bread: [june: 20]].toTable()")
        .prints("       may  june\ntea      1\nbread         20\n");
}

#[test]
fn a_chart_has_a_label_a_bar_and_a_value_on_each_line() {
    shown("[tea: 10, a: 2.5, z: 0].chart(18)")
        .prints("tea ██████████  10\na   ██▌        2.5\nz                0");
    shown("[['a', -4], ['b', 6]].chart(15)").prints("a ████       -4\nb     ██████  6");
    shown("[:].chart()").prints("");
    shown("[a: 'x'].chart()").complains(1, "", &["the String 'x'"]);
}

#[test]
fn a_file_is_not_converted_in_place() {
    let folder = Folder::with(&[("f", "a\n1\n")]);
    folder.run(&["--csv", "--to", "json", "--in-place", "-e", "", "f"], "").complains(
        1,
        "",
        &["--to"],
    );
}

#[test]
fn data_that_is_piped_in_without_a_script_gets_a_hint() {
    jactl(&["--csv", "--to", "json"], "a,b\n1,2\n").complains(1, "", &["read as the script"]);
}
