//! The stages of a session, malformed messages, URIs and file watching.

use serde_json::{Value, json};

use super::editor::Editor;
use super::project::Project;
use crate::common::jactl;

const PARSE_ERROR: i32 = -32700;
const INVALID_REQUEST: i32 = -32600;
const METHOD_NOT_FOUND: i32 = -32601;
const INVALID_PARAMS: i32 = -32602;
const NOT_INITIALIZED: i32 = -32002;
const CANCELLED: i32 = -32800;

fn error_of(editor: &mut Editor, method: &str) -> Value {
    editor.request(method, json!({}))["error"]["code"].clone()
}

#[test]
fn a_session_goes_from_initialize_to_shutdown_to_exit() {
    let mut editor = Editor::connect(&std::env::temp_dir(), &[]);
    editor.open("untitled:early", "oops");
    assert_eq!(error_of(&mut editor, "shutdown"), NOT_INITIALIZED);
    let server = editor.request("initialize", json!({ "capabilities": {} }));
    assert_eq!(server["result"]["capabilities"]["renameProvider"], true);
    assert_eq!(error_of(&mut editor, "initialize"), INVALID_REQUEST);
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(error_of(&mut editor, "textDocument/hover"), INVALID_REQUEST);
    assert!(editor.diagnostics.is_empty());
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));
}

#[test]
fn ending_without_shutdown_is_a_failure() {
    let mut project = Project::of("");
    project.editor.notify("exit", Value::Null);
    assert_eq!(project.editor.server.wait().unwrap().code(), Some(1));
    assert_eq!(Project::of("").editor.hang_up(), Some(1));
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let mut project = Project::of("int ‸n");
    let editor = &mut project.editor;
    assert_eq!(error_of(editor, "textDocument/unheardOf"), METHOD_NOT_FOUND);
    assert_eq!(error_of(editor, "textDocument/hover"), INVALID_PARAMS);
    editor.notify("textDocument/didOpen", json!([1]));
    editor.notify("$/unheardOf", Value::Null);
    for (body, code) in
        [("{", PARSE_ERROR), ("[1]", INVALID_REQUEST), (r#"{"id":7}"#, INVALID_REQUEST)]
    {
        editor.send_all(&[body.into()]);
        assert_eq!(editor.next_response()["error"]["code"], code, "{body}");
    }
    editor.send_bytes(b"Content-Length: lots\r\n\r\n{\"\xff\":1}");
    assert_eq!(editor.next_response()["error"]["code"], PARSE_ERROR);
    assert!(project.ask("hover").is_object());
}

#[test]
fn a_huge_content_length_is_not_allocated() {
    let run = jactl(&["--lsp"], "Content-Length: 9000000000000000000\r\n\r\n{");
    assert!(run.stdout.contains(&PARSE_ERROR.to_string()) && run.status == Some(1), "{run:?}");
}

#[test]
fn a_request_that_is_still_waiting_can_be_cancelled() {
    // The server is busy with this text while the rest arrives.
    let mut project = Project::of(&"println([1, 2].map{ it + 1 })\n".repeat(5000));
    let params = json!({ "textDocument": { "uri": project.uri("main.jactl") } });
    let request = json!({ "id": "a", "method": "textDocument/documentSymbol", "params": params });
    let cancellation = json!({ "method": "$/cancelRequest", "params": { "id": "a" } });
    project.editor.send_all(&[request.to_string(), cancellation.to_string()]);
    assert_eq!(project.editor.next_response()["error"]["code"], CANCELLED);
}

#[test]
fn an_untitled_document_is_served() {
    let mut editor = Project::of("").editor;
    editor.open("untitled:Untitled-1", "def n = 1; n");
    let far_beyond = json!({ "line": 9, "character": 99 });
    let place = json!({ "textDocument": { "uri": "untitled:Untitled-1" }, "position": far_beyond });
    assert_eq!(
        editor.request("textDocument/definition", place)["result"][0]["uri"],
        "untitled:Untitled-1"
    );
}

#[test]
fn a_uri_may_name_localhost_or_be_badly_escaped_and_comes_back_as_it_was_sent() {
    let mut project = Project::with(&[("[2024] 100%/Order.jactl", "class Order {}")], &[]);
    let unescaped = project.uri("[2024] 100%/main.jactl");
    for uri in [unescaped.replace("file://", "file://localhost"), unescaped] {
        project.editor.open(&uri, "def total = new Order()\ntotl");
        let start = json!({ "line": 1, "character": 0 });
        let (range, context) =
            (json!({ "start": start, "end": start }), json!({ "diagnostics": [] }));
        let params = json!({ "textDocument": { "uri": uri }, "range": range, "context": context });
        let actions = project.editor.request("textDocument/codeAction", params);
        assert_eq!(actions["result"][0]["edit"]["changes"][&uri][0]["newText"], "total");
        assert_eq!(project.editor.diagnostics[&uri].as_array().unwrap().len(), 1);
    }
}

#[test]
fn the_server_asks_to_hear_of_changed_files_and_then_checks_again() {
    let watching =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut project = Project::in_editor_with(watching, &[], &[]);
    let request = project.editor.next_message();
    assert_eq!(request["method"], "client/registerCapability");
    let options = &request["params"]["registrations"][0]["registerOptions"];
    assert_eq!(options["watchers"][0]["globPattern"], "**/*.jactl");

    assert_eq!(project.edit("main.jactl", "new Order()").diagnostics("main.jactl").len(), 1);
    std::fs::write(project.folder.0.path().join("Order.jactl"), "class Order {}").unwrap();
    project.editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert_eq!(project.diagnostics("main.jactl"), [""; 0]);
}

#[test]
fn any_request_refreshes_diagnostics_that_a_changed_file_has_made_stale() {
    let mut project = Project::of("new Order()");
    assert_eq!(project.diagnostics("main.jactl").len(), 1);
    std::fs::write(project.folder.0.path().join("Order.jactl"), "class Order {}").unwrap();
    project.ask("hover");
    assert_eq!(project.diagnostics("main.jactl"), [""; 0]);
}

#[test]
fn a_script_of_globals_is_refused_since_it_would_have_to_run() {
    jactl(&["--lsp", "-g", "globals.jactl"], "").complains(1, "", &["cannot be used with"]);
}
