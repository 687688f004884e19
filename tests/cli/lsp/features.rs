//! What the server answers to each kind of request, except for renaming and imports.

use serde_json::{Value, json};

use super::project::{Project, items};

pub const ORDER: &str = "\
package shop
// What a customer asked for.
class Order {
  int total
  static def empty() { new Order(total: 0) }
  def doubled() { total * 2 }
}
";

fn offered(text: &str) -> Vec<String> {
    let completions = Project::of(text).ask("completion");
    items(&completions).map(|it| it["label"].as_str().unwrap().to_owned()).collect()
}

#[track_caller]
pub fn assert_offers(text: &str, wanted: &[&str], unwanted: &[&str]) {
    let names = offered(text);
    let has = |name: &&str| names.iter().any(|it| it == name);
    assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{names:?}");
}

pub fn hover(text: &str) -> Value {
    Project::of(text).ask("hover")["contents"]["value"].clone()
}

#[test]
fn a_half_typed_file_still_has_diagnostics_completion_and_definitions() {
    let text = |cursor: usize| {
        let mut parts = ["def words = 'a b'\nprintln wrods\nwor", "ds.", ""].map(str::to_owned);
        parts[cursor].push('‸');
        parts.concat()
    };
    let mut project = Project::of(&text(0));
    let diagnostics = project.diagnostics("main.jactl");
    assert_eq!(diagnostics[0], "1:8 unknown name `wrods`\nhelp: did you mean `words`?");
    assert!(diagnostics.len() == 2 && diagnostics[1].starts_with("2:"), "{diagnostics:?}");
    assert_eq!(project.places("definition"), ["main.jactl:0:4"]);
    assert_offers(&text(1), &["toUpperCase", "split"], &["sqrt", "nextLine", "while"]);
}

#[test]
fn diagnostics_follow_edits_and_end_with_the_file() {
    let mut project = Project::of("println([1, 2, 1].unique())\n");
    let uri = project.uri("main.jactl");
    assert_eq!(project.diagnostics("main.jactl").len(), 1);
    assert_eq!(project.editor.diagnostics[&uri][0]["severity"], 2);

    let after_the_one = json!({ "line": 0, "character": 10 });
    let range = json!({ "start": after_the_one, "end": after_the_one });
    project.editor.change(&uri, json!({ "range": range, "text": "0" }));
    assert!(project.diagnostics("main.jactl").is_empty());
    project.editor.change(&uri, json!({ "text": "nothing" }));
    assert_eq!(project.diagnostics("main.jactl").len(), 1);
    project.editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": uri } }));
    assert!(project.diagnostics("main.jactl").is_empty());
}

#[test]
fn columns_are_utf16_units_whatever_the_line_ends_and_byte_order_mark() {
    let mut project = Project::of("\u{feff}def n = 1\r\nprintln '😀é' + n‸ + oops\r\n");
    assert!(project.diagnostics("main.jactl")[0].starts_with("1:20 unknown name `oops`"));
    assert_eq!(project.places("references"), ["main.jactl:0:5", "main.jactl:1:16"]);
}

#[test]
fn nothing_is_run() {
    let mut project = Project::of("def x = writeFile('proof', '')\nwhile (true) {}\nx.‸");
    project.ask("completion");
    assert!(!project.folder.0.path().join("proof").exists());
}

#[test]
fn options_and_the_first_line_say_how_a_script_will_be_run() {
    let mut project =
        Project::with(&[("lib/shop/Order.jactl", ORDER)], &["-P", "lib", "-V", "rate"]);
    project.edit("a.jactl", "println([new shop.Order(1), rate, args])");
    project.edit("b.jactl", "#!/usr/bin/env -S jactl -n\nseen[it]++");
    project.edit("c.jactl", "count++\nEND { println count }");
    for name in ["a.jactl", "b.jactl", "c.jactl"] {
        assert_eq!(project.diagnostics(name), [""; 0]);
    }
}

#[test]
fn the_options_line_applies_to_its_own_script() {
    let mut project = Project::with(&[("lib/shop/Order.jactl", ORDER)], &[]);
    project.edit("a.jactl", "// options: -a -P lib -V rate\n[new shop.Order(1), rate, fields]");
    project.edit("b.jactl", "// options: --warp\nrate");
    assert_eq!(project.diagnostics("a.jactl"), [""; 0]);
    assert_eq!(project.diagnostics("b.jactl").len(), 2);
}

#[test]
fn the_first_line_may_ask_for_any_kind_of_record() {
    let diagnostics = |options| {
        Project::of(&format!("#!/usr/bin/env -S jactl {options}\nit")).diagnostics("main.jactl")
    };
    for options in ["--csv", "-F:", "-an", "-n --script"] {
        assert_eq!(diagnostics(options), [""; 0], "{options}");
    }
    assert_eq!(diagnostics("--script").len(), 1);
}

#[test]
fn a_class_file_may_appear_and_change_without_a_notification() {
    let mut project = Project::of("new Order().to‸tal");
    assert_eq!(project.places("definition"), [""; 0]);
    for (text, place) in [
        ("class Order { int total = 0 }", "Order.jactl:0:18"),
        ("class Order {\nint total = 0 }", "Order.jactl:1:4"),
    ] {
        std::fs::write(project.folder.0.path().join("Order.jactl"), text).unwrap();
        assert_eq!(project.places("definition"), [place]);
    }
}

#[test]
fn a_script_sees_the_unsaved_text_of_a_class_in_a_path_with_spaces() {
    let mut project = Project::with(&[("my work/shop/Order.jactl", ORDER)], &[]);
    project.edit("my work/main.jactl", "import shop.Order\nnew Order(1).to‸tal");
    assert_eq!(project.places("definition"), ["my%20work/shop/Order.jactl:3:6"]);

    project.edit("my work/shop/Order.jactl", "package shop\nclass Order { int sum = oops }");
    let diagnostics = project.diagnostics("my work/main.jactl");
    assert!(
        diagnostics.iter().any(|it| it.contains("takes at most 0") || it.contains("no arguments"))
    );
    assert!(
        diagnostics
            .iter()
            .any(|it| it.starts_with("0:12 in ") && it.contains("Order.jactl:2: unknown"))
    );
}

#[test]
fn a_class_file_that_is_imported_back_is_one_class() {
    let line = "package shop\nclass Line { Order order }";
    let mut project = Project::with(&[("shop/Line.jactl", line)], &[]);
    project.edit("shop/Order.jactl", "package shop\nclass Order { def line() { new Line(this) } }");
    assert_eq!(project.diagnostics("shop/Order.jactl"), [""; 0]);
}

#[test]
fn completion_offers_the_names_in_scope() {
    let text = "def top = 1\ndef f(width) { def inner = 1\n  ‸\n}\ndef g(other) {}\ndef later = 1";
    assert_offers(
        text,
        &["top", "width", "inner", "g", "nextLine", "while"],
        &["other", "later", "X"],
    );
    assert_offers("def top = 1\nclass P { int x; def f() { ‸ } }", &["x", "f", "P"], &["top"]);
    assert_offers("class P {}\ndef p = new ‸", &["P"], &["while", "nextLine"]);
    assert_offers("def name = 1\nprintln \"${[1].map{ na‸ }}\"", &["name", "it"], &[]);
    assert_offers("def name = 1\nif (na‸", &["name"], &[]);
}

#[test]
fn completion_after_a_dot_follows_the_receiver() {
    let class = "class P { int x; static def make() {} }\nclass Q extends P { int y }\n";
    assert_offers(&format!("{class}def q = new Q(1, 2)\nq.‸\nprintln 1"), &["x", "y"], &["make"]);
    assert_offers(&format!("{class}P.‸"), &["make"], &["x"]);
    assert_offers(
        "def config = [server: [port: 80]]\nconfig.server.‸",
        &["port", "size"],
        &["server"],
    );
    assert_offers("[1].map{ it.split(',').‸ }", &["join"], &["toUpperCase"]);
}

#[test]
fn completion_works_in_a_line_that_is_far_from_finished() {
    for line in
        ["if (s.‸", "for (int i = 0; i < s.‸)", "switch (s.‸)", "println \"${s.‸", "s ? s.‸"]
    {
        assert_offers(&format!("def s = 'a'\n{line}\nprintln 1"), &["toUpperCase"], &["sqrt"]);
    }
}

#[test]
fn there_is_no_completion_in_text_or_comments() {
    for text in ["'a.‸'", "// pri‸", "\"a ‸\"", "/a‸/"] {
        assert_eq!(offered(text), [""; 0], "{text}");
    }
}

#[test]
pub fn hover_gives_the_type_and_the_comment_as_text() {
    let text = "// The <b>area</b>.\nint area(int w, h = 1) { w * h }\nar‸ea(1)";
    assert_eq!(hover(text), "```jactl\nint area(int w, h?)\n```\n\nThe \\<b\\>area\\</b\\>.");
    assert_eq!(hover("def s = 'a'\n\"$‸s\""), "```jactl\nString s\n```");
    assert_eq!(
        hover("/**\n * Most.\n */\nconst N = 2 * 3\nN‸"),
        "```jactl\nconst int N = 6\n```\n\nMost."
    );
    assert_eq!(hover("1 ‸+ 2"), Value::Null);
}

#[test]
pub fn hover_gives_the_sentence_and_example_of_a_builtin() {
    let words = hover("[1].grou‸ped(2)");
    let words = words.as_str().unwrap();
    assert!(words.contains("grouped(int size)") && words.contains(".grouped(2)  // [["), "{words}");
}

#[test]
fn signature_help_follows_the_argument() {
    let help = |text: &str| {
        let help = Project::of(text).ask("signatureHelp");
        (help["signatures"][0]["label"].clone(), help["activeParameter"].clone())
    };
    let declarations = "def f(a, int b) {}\nclass P { int x; int y = 0 }\n";
    let expected = |label: &str, active: u32| (json!(label), json!(active));
    assert_eq!(help(&format!("{declarations}f([1, 2], (‸")), expected("def f(a, int b)", 1));
    assert_eq!(help(&format!("{declarations}f(b: 1, a: ‸)")), expected("def f(a, int b)", 0));
    assert_eq!(help(&format!("{declarations}new P(‸")), expected("new P(int x)", 0));
    assert_eq!(help("'a'.substring(1, ‸)").1, 1);
    assert_eq!(help(&format!("{declarations}f(1, 2)‸")).0, Value::Null);
}

#[test]
fn definition_respects_scopes_and_overrides() {
    let definition = |text: &str| Project::of(text).places("definition");
    assert_eq!(definition("def x = 1\n[1].map{ x -> \"${x‸}\" }"), ["main.jactl:1:9"]);
    assert_eq!(definition("f‸()\ndef f() {}"), ["main.jactl:1:4"]);
    let classes = "class A { def f() {} }\nclass B extends A { def f() {} }\n";
    assert_eq!(definition(&format!("{classes}new B().f‸()")), ["main.jactl:1:24"]);
    assert_eq!(definition(&format!("{classes}[].map{{ it.f‸() }}")).len(), 2);
}

#[test]
fn references_reach_files_that_are_not_open() {
    let user = "import shop.Order\nprintln Order.empty().total\nprintln new Order(2).total";
    let mut project = Project::with(&[("shop/Order.jactl", ORDER), ("user.jactl", user)], &[]);
    project.edit("shop/Order.jactl", &ORDER.replace("int total", "int ‸total"));
    let in_class = ["shop/Order.jactl:3:6", "shop/Order.jactl:4:33", "shop/Order.jactl:5:18"];
    assert_eq!(
        project.places("references"),
        [&in_class[..], &["user.jactl:1:22", "user.jactl:2:21"]].concat()
    );
}

#[test]
fn symbols_are_nested_only_if_the_editor_supports_it() {
    let text = "const N = 1\nclass P { int x; def f() {} }";
    let nested = Project::of(text).ask("documentSymbol");
    assert_eq!([&nested[0]["name"], &nested[0]["kind"]], [&json!("N"), &json!(14)]);
    assert_eq!(nested[1]["children"][1]["name"], "f");

    let mut basic = Project::in_editor_with(json!({}), &[], &[]);
    let flat = basic.edit("main.jactl", text).ask("documentSymbol");
    assert_eq!([&flat[3]["name"], &flat[3]["containerName"]], ["f", "P"]);
    let hover = basic.edit("main.jactl", "int ‸n").ask("hover");
    assert_eq!(hover["contents"], json!({ "kind": "plaintext", "value": "int n" }));
}

#[test]
fn workspace_symbols_come_from_open_and_unopened_files() {
    let mut project = Project::with(&[("shop/Order.jactl", ORDER)], &[]);
    project.edit("main.jactl", "def double2(n) { n * 2 }\ndef other = 1");
    let found = project.editor.request("workspace/symbol", json!({ "query": "DBL" }));
    let names: Vec<_> = items(&found["result"]).map(|it| &it["name"]).collect();
    assert_eq!(names, ["double2", "doubled"]);
    assert_eq!(found["result"][1]["containerName"], "Order");
    assert_eq!(found["result"][1]["location"]["uri"], project.uri("shop/Order.jactl"));
}

#[test]
fn brackets_comments_and_imports_fold() {
    let text = "import a.B\nimport a.C\n// One\n// two\nif (x) { // not this\n  f(1,\n 2)\n} else {\n  '{'\n}";
    let expected = json!([
        { "startLine": 0, "endLine": 1, "kind": "imports" },
        { "startLine": 2, "endLine": 3, "kind": "comment" },
        { "startLine": 4, "endLine": 6 },
        { "startLine": 7, "endLine": 8 },
    ]);
    assert_eq!(Project::of(text).ask("foldingRange"), expected);
}

#[test]
fn formatting_is_the_formatters_and_leaves_a_broken_file_alone() {
    let mut project = Project::of("def  x=[1,2]\r\n");
    let edits = project.ask("formatting");
    assert_eq!(project.edited(&project.uri("main.jactl"), &edits), "def x = [1, 2]\r\n");
    assert_eq!(Project::of("def x = 1\n").ask("formatting"), json!([]));
    assert_eq!(Project::of("def  x = )").ask("formatting"), Value::Null);
}

#[test]
fn semantic_tokens_tell_kinds_of_name_and_stay_on_one_line() {
    let tokens = Project::of("/* 😀\r\n*/ def f(n) { n }").ask("semanticTokens/full");
    let (parameter, function, built_in_type, comment) = (1, 2, 7, 11);
    let expected = [
        [0, 0, 5, comment, 0],
        [1, 0, 2, comment, 0],
        [0, 3, 3, built_in_type, 0],
        [0, 4, 1, function, 0],
        [0, 2, 1, parameter, 0],
        [0, 5, 1, parameter, 0],
    ];
    assert_eq!(tokens["data"], json!(expected.concat()));
}

#[test]
fn a_quick_fix_applies_a_did_you_mean() {
    for (text, mended) in
        [("def total = 1\n\"$to‸tl\"", "def total = 1\n\"$total\""), ("'a'.si‸se()", "'a'.size()")]
    {
        let mut project = Project::of(text);
        let (uri, actions) = (project.uri("main.jactl"), project.ask("codeAction"));
        assert_eq!(project.edited(&uri, &actions[0]["edit"]["changes"][&uri]), mended);
    }
    assert_eq!(Project::of("def f(width) {}\n‸f(widht: 1)").ask("codeAction"), json!([]));
}
