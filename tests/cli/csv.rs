//! `--csv` and `--tsv`, on files as people and spreadsheets save them.

use crate::common::{Folder, Run, jactl, utf16};

fn rows(text: impl AsRef<[u8]>) -> Run {
    jactl(&["--csv", "-e", "println it.toJson(0)"], text)
}

fn edited(script: &str, text: &str) -> Run {
    jactl(&["--csv", "-pe", script], text)
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_rows() {
    let utf16 = utf16("a\tb\r\n1\té\r\n", u16::to_le_bytes);
    let texts = [
        "a,b\n1,é",
        "\u{feff}a;b\r\n1;é\r\n",
        "a,b\r1,é\r",
        "\"a\",\"b\"\n\"1\",\"é\"",
        "\n \n,\n a , b\n,\n\n1,é\n\"\",\n",
        "a,b,,\n1,é,, \n",
        "a|b\n1|é\n",
        "sep=|\na|b\n1|é\n",
    ];
    for text in texts.map(str::as_bytes).into_iter().chain([&utf16[..]]) {
        rows(text).prints("{\"a\":\"1\",\"b\":\"é\"}\n");
    }
}

#[test]
fn the_separator_is_counted_outside_quotes() {
    rows("\"a,\n,b\";c\n1;2\n").prints("{\"a,\\n,b\":\"1\",\"c\":\"2\"}\n");
    rows("a;b,c\n1,2\n").prints("{\"a;b\":\"1\",\"c\":\"2\"}\n");
    rows("5\" disk;b\n1;2\n").prints("{\"5\\\" disk\":\"1\",\"b\":\"2\"}\n");
}

#[test]
fn the_next_rows_decide_between_the_separators_of_the_first() {
    for (text, keys) in [
        ("a,b,c;d\n1;2\n", "['a,b,c', 'd']"),
        ("a|b|c,d\n1,2\n", "['a|b|c', 'd']"),
        ("a;b,c\n1;2,5\n\n3;4\n", "['a', 'b,c']"),
        ("a;b, c\n1;2,5\n", "['a', 'b, c']"),
        ("a;b,c\n1;2,5\n", "['a;b', 'c']"),
    ] {
        jactl(&["--csv", "-e", "println it.keys(); break"], text).prints(&format!("{keys}\n"));
    }
}

#[test]
fn comments_above_the_header_are_refused() {
    rows("# notes\na;b\n1;2\n").complains(1, "", &["--skip 1"]);
    rows("# notes, more\na,b\n1,2\n").complains(1, "", &["--skip 1"]);
    rows("# one\r\n\r\n# 2\r\na\r\n1\r\n").complains(1, "", &["--skip 3"]);
    rows("# of items,b\n1,2\n").prints("{\"# of items\":\"1\",\"b\":\"2\"}\n");
    jactl(&["--csv", "-F,", "-pe", ""], "# a,b\nx,y\n").prints("# a,b\nx,y\n");
}

#[test]
fn in_tsv_quotes_are_text_and_a_tab_in_a_cell_is_an_error() {
    let text = "a\tb\n1\t\"Hi\n2\t5\" disk\n";
    jactl(&["--tsv", "-pe", "it.b += '\"'"], text).prints("a\tb\n1\t\"Hi\"\n2\t5\" disk\"\n");
    jactl(&["--tsv", "-pe", "it.b = 'x\\ty'"], text).complains(1, "", &["tab", "line 2"]);
}

#[test]
fn csv_that_is_read_as_tsv_gets_a_warning() {
    for text in ["a,b\n1,2\n", "\"a\"\t\"b\"\n1\t2\n"] {
        jactl(&["--tsv", "-e", ""], text).complains(0, "", &["looks like CSV", "--csv"]);
    }
}

#[test]
fn a_quote_that_may_swallow_rows_of_tabs_is_refused() {
    let text = "a\tb\n1\t\"x\n2\ty\"\n";
    rows(text).complains(1, "", &["line 2", "--tsv", r"-F '\t'"]);
    jactl(&["--csv", "-F", r"\t", "-e", "println it.a"], text).prints("1\n");
    rows("a\tb\n1\t\"x\ny\"\n").prints("{\"a\":\"1\",\"b\":\"x\\ny\"}\n");
}

#[test]
fn repeated_and_empty_names_get_keys_and_are_written_as_they_were() {
    let text = "a,a,,a_2,a,\n1,2,3,4,5,\n1,2,3,4,5,6\n";
    let keys = "'a', 'a_3', 'column_3', 'a_2', 'a_4'";
    let expected = format!("[{keys}]\n[{keys}, 'column_6']\n");
    jactl(&["--csv", "-e", "println it.keys()"], text).prints(&expected);
    edited("", text).prints(text);
}

#[test]
fn a_row_of_two_quotes_is_one_empty_cell() {
    edited("", "v\n\"\"\n\n1\n").prints("v\n\"\"\n1\n");
    edited("it.remove('b')", "a,b\n,1\n").prints("a\n\"\"\n");
}

#[test]
fn an_unchanged_cell_keeps_its_quotes_wherever_its_column_moves() {
    edited("it = [b: it.b, a: it.a, c: it.a]", "\"a\",b\n\"007\",5\" disk\n")
        .prints("b,\"a\",c\n5\" disk,\"007\",007\n");
}

#[test]
fn the_header_is_written_even_if_no_row_is() {
    for script in ["continue", "break"] {
        edited(script, "a;b\n1;2\n").prints("a;b\n");
    }
    edited("END { println 'end' }", "a,b").prints("a,b\nend\n");
}

#[test]
fn the_separator_can_be_named() {
    jactl(&["--csv", "-F", r"\t", "-pe", "it.c = 3"], "a,b\n1,2\n").prints("a,b\tc\n1,2\t3\n");
    jactl(&["--csv", "-F", "::", "-e", ""], "").complains(1, "", &["one ASCII character"]);
}

#[test]
fn a_quoted_cell_keeps_its_line_ends_and_quotes() {
    let text = "a,b\n\"x\r\n\ny\",\"say \"\"hi\"\"\"\n";
    edited("", text).prints(text);
}

#[test]
fn quotes_around_part_of_a_cell_are_text() {
    rows("a\n\"Big\" Joe\n").prints("{\"a\":\"\\\"Big\\\" Joe\"}\n");
}

#[test]
fn a_space_after_each_separator_is_kept_with_a_warning() {
    rows("a, b\n1, 2\n").complains(0, "{\"a\":\"1\",\"b\":\" 2\"}\n", &["line 2", "trim()"]);
}

#[test]
fn a_short_row_has_nulls() {
    rows("a,b\n1\n").prints("{\"a\":\"1\",\"b\":null}\n");
}

#[test]
fn a_title_is_refused_with_the_number_of_lines_to_skip() {
    rows("Sales\nMarch\n\na,b\n1,2\n").complains(1, "{\"Sales\":\"March\"}\n", &["--skip 3"]);
    rows("Sales,\na,b\n1,2\n").complains(1, "", &["line 2 of standard input", "--skip 1"]);
    for title in ["Sales", "Sales, March", ";;Sales", "Sales;;"] {
        rows(format!("{title}\na;b;c\n1;2;3\n")).complains(1, "", &["--skip 1"]);
    }
    jactl(&["--csv", "-e", ""], "tags\na;b\nc\n").complains(0, "", &["one column", "--skip"]);
}

#[test]
fn headings_over_groups_of_columns_are_taken_for_a_title() {
    rows("Who,,What,\na,b,c,d\n").complains(1, "", &["4 cells", "--skip 1"]);
    rows(",a,b\n0,1,2,3\n").complains(1, "", &["4 cells", "needs quotes"]);
}

#[test]
fn a_long_row_is_refused() {
    rows("a,b\n1,2,3\n").complains(1, "", &["line 2", "3 cells"]);
}

#[test]
fn an_unclosed_quote_is_refused_even_if_a_later_cell_has_quotes() {
    rows("a,b\n\"1,2\n3,4\n").complains(1, "", &["line 2", "never closed"]);
    rows("a,b\n\"1,2\n3,\"4\"\n").complains(1, "", &["line 2", "never closed"]);
}

#[test]
fn a_row_over_the_limit_is_refused() {
    let text = format!("a\n\"{}", "x".repeat(65 << 20));
    rows(text).complains(1, "", &["line 2", "limit of 64 MiB", "quote"]);
}

#[test]
fn an_error_names_the_line_where_its_row_starts() {
    let run = jactl(&["--csv", "-e", "it.a as int"], "a,b\n1,\"x\ny\"\nz,\"x\ny\"\n");
    run.complains(1, "", &["line 4 of standard input"]);
}

#[test]
fn each_file_has_its_own_header_and_the_output_has_one() {
    let folder = Folder::with(&[("one", "a,b\n1,2\n"), ("two", "b;a\n4;3\n")]);
    folder.run(&["--csv", "-pe", "", "one", "two"], "").prints("a,b\n1,2\n3,4\n");
}

#[test]
fn every_file_must_have_the_columns_that_the_script_reads() {
    let folder = Folder::with(&[("f", "price\n1\n2\n"), ("g", "prize\n3\n")]);
    let run = folder.run(&["--csv", "-e", "println it['Price']", "f", "g"], "");
    run.complains(1, "1\n2\n", &["g has no column `Price`", "did you mean `prize`?"]);
    folder.run(&["--csv", "-e", "it.n++; it.n; [[x: 1]].each{ it.x }", "f"], "").prints("");
}

#[test]
fn a_later_row_may_lack_a_key_but_not_add_one() {
    edited("it.remove('a') if it.b == '4'", "a,b\n1,2\n3,4\n").prints("a,b\n1,2\n,4\n");
    edited("it.c = 1 if it.a == '2'", "a\n1\n2\n").complains(1, "a\n1\n", &["`c`", "line 3"]);
    edited("it = 'text'", "a\n1\n").complains(1, "", &["a Map or a List"]);
}

#[test]
fn only_a_formula_that_the_script_made_is_guarded() {
    let script = "it = [b: it.b, '@c': it.b + 'x', d: '-1.5e3', e: -2, f: '\\tx,']";
    edited(script, "a,b\n1,=A1\n").prints("b,'@c,d,e,f\n=A1,'=A1x,-1.5e3,-2,\"'\tx,\"\n");
    jactl(&["--csv", "--formulas", "-pe", "it.a = '=1'"], "a\n1\n").prints("a\n=1\n");
}

/// Equal cells share one string once the script has kept some thousands of rows.
#[test]
fn the_rows_of_a_long_file_that_is_kept_whole_stay_independent() {
    let text: String = (0..10_000).map(|id| format!("{id},\"x{}\"\n", id % 3)).collect();
    let script =
        "rows <<= it; END { rows[-1].b += '!'; rows.sortBy{ -it.a }.limit(4).each{ print it.b } }";
    jactl(&["--csv", "-e", script], format!("a,b\n{text}")).prints("x0!x2x1x0");
}

#[test]
fn without_a_header_rows_are_lists() {
    jactl(&["--csv", "--no-header", "-pe", "it <<= it.size()"], "a;b\nc\n").prints("a;b;2\nc;1\n");
}
