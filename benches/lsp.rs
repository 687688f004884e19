//! Times the language server on a file of 2,000 lines, and watches its memory over 10,000 edits.
//!
//! `cargo bench --bench lsp` runs it. Each time is from sending an edit to having the answer.

#[path = "../tests/cli/lsp/editor.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod editor;

use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};

use self::editor::Editor;

const URI: &str = "untitled:large";
const LINES: usize = 2000;
const EDITS: usize = 10_000;
/// Twenty lines, in which each `#` becomes a number.
const SECTION: &str = r#"// A point with a weight.
class Point# {
  int x
  int y
  def weight = 1
  int distance(Point# other) { (x - other.x).abs() + (y - other.y).abs() }
}
def parse#(String line) {
  return null unless line =~ /(\d+),(\d+)/n
  new Point#($1 as int, $2 as int)
}
def points# = ['1,2', '3,4'].map{ parse#(it) }.filter{ it }
def totals# = [:]
for (point in points#) {
  totals#[point.x] += switch (point) {
    Point#(x: 0) -> 0
    default -> point.distance(points#[0]) * point.weight
  }
}
println "${totals#.size()} sums: ${totals#.map{ key, sum -> sum }.join(', ')}"
"#;

fn main() {
    // `cargo test --all-targets` runs this too, and should time nothing.
    if !env::args().any(|arg| arg == "--bench") {
        return;
    }
    let mut editor = Editor::connect(&env::temp_dir(), &[]);
    editor.request("initialize", json!({ "capabilities": {} }));
    let sections =
        (0..LINES / SECTION.lines().count()).map(|it| SECTION.replace('#', &it.to_string()));
    editor.open(URI, &sections.collect::<String>());
    assert_eq!(editor.next_message()["params"]["diagnostics"], json!([]));

    println!("{:<36}{:>10}{:>10}", "After an edit", "median", "worst");
    time(&mut editor, "diagnostics", "points0.size()", None);
    time(&mut editor, "diagnostics, with a syntax error", "points0.", None);
    for request in ["completion", "hover", "references", "semanticTokens/full"] {
        time(&mut editor, &format!("diagnostics and {request}"), "points0.", Some(request));
    }
    for edit in 1..=EDITS {
        type_last_line(&mut editor, &format!("def name{edit} = points0.size{edit}"));
        if edit == 100 || edit % 2500 == 0 {
            println!("Resident after {edit} edits: {}", resident_size(&editor));
        }
    }
}

fn time(editor: &mut Editor, title: &str, line: &str, request: Option<&str>) {
    let position = json!({ "line": LINES, "character": if request == Some("completion") { line.len() } else { 0 } });
    let context = json!({ "includeDeclaration": true });
    let params =
        json!({ "textDocument": { "uri": URI }, "position": position, "context": context });
    let turn = |_| {
        let start = Instant::now();
        type_last_line(editor, line);
        if let Some(request) = request {
            let response = editor.request(&format!("textDocument/{request}"), params.clone());
            assert_ne!(response["result"], Value::Null);
        }
        start.elapsed()
    };
    let mut times: Vec<Duration> = (0..100).map(turn).collect();
    times.sort();
    println!("{title:<36}{:>10.1?}{:>10.1?}", times[times.len() / 2], times[times.len() - 1]);
}

/// Replaces the last line, and waits for the diagnostics.
fn type_last_line(editor: &mut Editor, line: &str) {
    let [start, end] = [LINES, LINES + 1].map(|line| json!({ "line": line, "character": 0 }));
    editor.change(URI, json!({ "range": { "start": start, "end": end }, "text": line }));
    editor.next_message();
}

fn resident_size(editor: &Editor) -> String {
    let status =
        fs::read_to_string(format!("/proc/{}/status", editor.server.id())).unwrap_or_default();
    let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
    size.unwrap_or("known only on Linux").trim().to_owned()
}
