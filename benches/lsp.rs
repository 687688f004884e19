//! Times the language server on a file of 2,000 lines, and watches its memory over 10,000 edits of
//! a short one.
//!
//! `cargo bench --bench lsp` runs it. Each time is from sending an edit to having the answer.

#[path = "../tests/cli/lsp/editor.rs"]
#[expect(dead_code, reason = "the tests use the rest")]
mod editor;

use std::time::{Duration, Instant};
use std::{array, env, fs};

use serde_json::{Value, json};

use self::editor::Editor;

const URI: &str = "untitled:sample";
const TIMED_EDITS: usize = 21;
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
    let mut long = Script::open(2000);
    println!("{:<36}{:>10}{:>10}", "After an edit", "median", "worst");
    long.time("diagnostics", "points0.size()", None);
    long.time("diagnostics, with a syntax error", "points0.", None);
    for request in ["completion", "hover", "references", "semanticTokens/full"] {
        long.time(&format!("diagnostics and {request}"), "points0.", Some(request));
    }

    let mut short = Script::open(40);
    for edit in 1..=10_000 {
        short.type_last_line(&format!("def name{edit} = points0.size{edit}"));
        if edit == 100 || edit % 2500 == 0 {
            println!("Resident after {edit} edits: {}", short.resident_size());
        }
    }
}

/// A script that is open in a server of its own.
struct Script {
    editor: Editor,
    lines: usize,
}

impl Script {
    fn open(lines: usize) -> Self {
        let mut editor = Editor::connect(&env::temp_dir(), &[]);
        editor.request("initialize", json!({ "capabilities": {} }));
        let sections =
            (0..lines / SECTION.lines().count()).map(|it| SECTION.replace('#', &it.to_string()));
        editor.open(URI, &sections.collect::<String>());
        assert_eq!(editor.next_message()["params"]["diagnostics"], json!([]));
        Self { editor, lines }
    }

    fn time(&mut self, title: &str, line: &str, request: Option<&str>) {
        let character = if request == Some("completion") { line.len() } else { 0 };
        let params = json!({
            "textDocument": { "uri": URI },
            "position": { "line": self.lines, "character": character },
            "context": { "includeDeclaration": true },
        });
        let turn = |_| {
            let start = Instant::now();
            self.type_last_line(line);
            if let Some(request) = request {
                let method = format!("textDocument/{request}");
                assert_ne!(self.editor.request(&method, params.clone())["result"], Value::Null);
            }
            start.elapsed()
        };
        let mut times: [Duration; TIMED_EDITS] = array::from_fn(turn);
        times.sort();
        println!("{title:<36}{:>10.1?}{:>10.1?}", times[TIMED_EDITS / 2], times[TIMED_EDITS - 1]);
    }

    /// Replaces the last line, and waits for the diagnostics.
    fn type_last_line(&mut self, line: &str) {
        let [start, end] = [0, 1].map(|it| json!({ "line": self.lines + it, "character": 0 }));
        self.editor.change(URI, json!({ "range": { "start": start, "end": end }, "text": line }));
        self.editor.next_message();
    }

    fn resident_size(&self) -> String {
        let path = format!("/proc/{}/status", self.editor.server.id());
        let status = fs::read_to_string(path).unwrap_or_default();
        let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        size.unwrap_or("known only on Linux").trim().to_owned()
    }
}
