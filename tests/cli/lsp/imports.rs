//! Completion of classes in nearby files, and the edits that import them.

use serde_json::Value;

use super::features::ORDER;
use super::project::{Project, items};

fn project(text: &str) -> Project {
    let files = [
        ("shop/Order.jactl", ORDER),
        ("shop/old/Order.jactl", "package shop.old\nclass Order {}"),
        ("shop/Line.jactl", "class Line {}"),
        ("Point.jactl", "class Point {}"),
        (".hidden/Secret.jactl", "class Secret {}"),
    ];
    let mut project = Project::with(&files, &[]);
    project.edit("main.jactl", text);
    project
}

fn offered(text: &str) -> Vec<String> {
    let completions = project(text).ask("completion");
    items(&completions).map(|it| it["label"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_import_is_completed_one_name_at_a_time() {
    assert_eq!(offered("import ‸"), ["Point", "shop"]);
    assert_eq!(offered("import shop.‸\nprintln 1"), ["Line", "Order", "old"]);
    assert_eq!(offered("import static shop.old.Or‸"), ["Order"]);
    assert_eq!(offered("import static shop.Order.‸"), ["empty", "fromJson"]);
    assert_eq!(offered("def line = new shop.old.‸"), ["Order"]);
    assert_eq!(offered("/*\nimport ‸\n*/"), [""; 0]);
}

#[test]
fn a_completed_class_brings_the_import_that_it_needs() {
    let imports = |text: &str, class: &str| -> Vec<Value> {
        let completions = project(text).ask("completion");
        let named = items(&completions).filter(|it| it["label"] == class);
        named.map(|it| it["additionalTextEdits"][0]["newText"].clone()).collect()
    };
    assert_eq!(imports("new ‸", "Order"), ["import shop.Order\n\n", "import shop.old.Order\n\n"]);
    assert_eq!(imports("def p = Po‸", "Point"), [Value::Null]);
    assert_eq!(imports("import shop.Order\nnew ‸", "Order"), [Value::Null]);
    assert_eq!(imports("import shop.*\nnew ‸", "Order"), [Value::Null]);
}

#[test]
fn a_quick_fix_adds_an_import_where_it_belongs() {
    for (text, fixed) in [
        ("new ‸Line()", "import shop.Line\n\nnew Line()"),
        ("package a\r\n‸Line x", "package a\r\n\r\nimport shop.Line\r\nLine x"),
        (
            "import shop.Order // why\nnew ‸Line()",
            "import shop.Order // why\nimport shop.Line\nnew Line()",
        ),
        (
            "#!/bin/jactl\n// options: -n\n// Draws.\ndef f(‸Line x) {}",
            "#!/bin/jactl\n// options: -n\nimport shop.Line\n\n// Draws.\ndef f(Line x) {}",
        ),
    ] {
        let mut project = project(text);
        let (uri, actions) = (project.uri("main.jactl"), project.ask("codeAction"));
        assert_eq!(actions[0]["title"], "Import `shop.Line`");
        assert_eq!(project.edited(&uri, &actions[0]["edit"]["changes"][&uri]), fixed);
    }
}
