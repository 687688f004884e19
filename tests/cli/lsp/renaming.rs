//! Renaming: what it reaches, and when it is refused.

use serde_json::json;

use super::features::ORDER;
use super::project::Project;

fn renamed(text: &str, new_name: &str) -> String {
    let mut project = Project::of(text);
    let (uri, response) = (project.uri("main.jactl"), project.respond("rename", new_name));
    assert!(response["error"].is_null(), "{response}");
    project.edited(&uri, &response["result"]["changes"][&uri])
}

#[track_caller]
fn assert_refused(text: &str, new_name: &str, reason: &str) {
    let response = Project::of(text).respond("rename", new_name);
    assert!(
        response["error"]["message"].as_str().is_some_and(|it| it.contains(reason)),
        "{response}"
    );
}

#[test]
fn a_rename_reaches_into_strings_and_regexes_but_not_other_names() {
    assert_eq!(
        renamed("def ‸n = 1; [n: \"😀 $n ${n + 1} n\", m: /$n/].each{ n -> n }", "count"),
        "def count = 1; [n: \"😀 $count ${count + 1} n\", m: /$count/].each{ n -> n }"
    );
}

#[test]
fn a_rename_reaches_named_arguments_and_patterns() {
    assert_eq!(renamed("def f(‸a) { a }; f(a: 1)", "b"), "def f(b) { b }; f(b: 1)");
    assert_eq!(
        renamed("class P { int ‸x }; switch (new P(x: 1)) { P(x: n) -> it['x'] }", "y"),
        "class P { int y }; switch (new P(y: 1)) { P(y: n) -> it['y'] }"
    );
    assert_eq!(
        renamed("switch ([]) { [‸a, a], [a] -> a }", "b"),
        "switch ([]) { [b, b], [b] -> b }"
    );
}

#[test]
fn a_method_is_renamed_with_its_overrides() {
    assert_eq!(
        renamed("class A { def f() {} }; class B extends A { def ‸f() { super.f() } }", "g"),
        "class A { def g() {} }; class B extends A { def g() { super.g() } }"
    );
}

#[test]
fn a_collision_is_refused() {
    assert_refused("def ‸a = 1, b = 2", "b", "already declared");
    assert_refused("def ‸a = 1; [1].map{ b -> a + b }", "b", "already means");
    assert_refused("def ‸a = 1; [1].map{ a }", "it", "already means");
    assert_refused("def ‸a = 1; nextLine()", "nextLine", "already means");
    assert_refused(
        "class A { def f() {} }; class B extends A { def ‸g() {} }",
        "f",
        "already means",
    );
}

#[test]
fn what_cannot_be_renamed_safely_is_refused() {
    assert_refused("def ‸a = 1", "while", "cannot be a name");
    assert_refused("class ‸A {}; new A()", "a", "cannot become");
    assert_refused("[1].si‸ze()", "count", "no name here");
    assert_refused("class P { int ‸x }\n[].map{ it.x }", "y", "main.jactl:2");
    // The items are likely to be instances of `P`, but `add` could put a map among them.
    assert_refused("class P { int ‸x }\ndef ps = [new P(1)]\nps.map{ it.x }", "y", "main.jactl:3");
}

#[test]
fn a_rename_reaches_an_imported_class_and_its_other_users() {
    let files = [("shop/Order.jactl", ORDER), ("other.jactl", "new shop.Order(total: 1)")];
    let mut project = Project::with(&files, &[]);
    project.edit("main.jactl", "import shop.Order\ndef order = new Order(1)\n\"${order.‸total}\"");
    let changes = &project.respond("rename", "sum")["result"]["changes"];
    let text_of = |name: &str| project.edited(&project.uri(name), &changes[project.uri(name)]);
    assert!(text_of("main.jactl").ends_with("${order.sum}\""));
    assert_eq!(text_of("shop/Order.jactl"), ORDER.replace("total", "sum"));
    assert_eq!(text_of("other.jactl"), "new shop.Order(sum: 1)");
}

#[test]
fn a_class_file_is_renamed_with_its_class_if_the_editor_can_move_files() {
    let (files, text) = ([("shop/Order.jactl", ORDER)], "import shop.Order\nOrd‸er.empty()");
    let mut project = Project::with(&files, &[]);
    let changes =
        &project.edit("main.jactl", text).respond("rename", "Sale")["result"]["documentChanges"];
    assert_eq!(
        project.edited(&project.uri("main.jactl"), &changes[0]["edits"]),
        "import shop.Sale\nSale.empty()"
    );
    assert_eq!(changes[2]["newUri"], project.uri("shop/Sale.jactl"));

    let mut basic = Project::in_editor_with(json!({}), &files, &[]);
    assert!(basic.edit("main.jactl", text).respond("rename", "Sale")["error"].is_object());
}
