//! The debug adapter, driven over the protocol as an editor drives it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::common::Folder;
use crate::debugger::SCRIPT;

struct Editor {
    adapter: Child,
    messages: BufReader<ChildStdout>,
    /// The events that have arrived and that no test has waited for yet.
    events: Vec<Value>,
    last_sent: u64,
    last_received: u64,
}

impl Editor {
    fn start(folder: &Folder, initialize: Value) -> Self {
        let mut command = folder.jactl(&["--dap"]);
        let mut adapter = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let messages = BufReader::new(adapter.stdout.take().unwrap());
        let mut editor =
            Self { adapter, messages, events: Vec::new(), last_sent: 0, last_received: 0 };
        editor.ask("initialize", initialize);
        editor.event("initialized");
        editor
    }

    /// Runs `a.jactl` with breakpoints on these lines.
    fn launch(folder: &Folder, mut arguments: Value, lines: &[u32]) -> Self {
        let mut editor = Self::start(folder, json!({ "adapterID": "jactl" }));
        arguments["program"] = "a.jactl".into();
        editor.ask("launch", arguments);
        editor.set_breakpoints(folder, lines.iter().map(|line| json!({ "line": line })).collect());
        editor.ask("configurationDone", Value::Null);
        editor
    }

    fn write(&mut self, body: &str) {
        write!(
            self.adapter.stdin.as_ref().unwrap(),
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    }

    fn read(&mut self) -> Value {
        let mut header = String::new();
        (0..2).for_each(|_| _ = self.messages.read_line(&mut header).unwrap());
        let mut body =
            vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.messages.read_exact(&mut body).unwrap();
        let message: Value = serde_json::from_slice(&body).unwrap();
        self.last_received += 1;
        assert_eq!(message["seq"], self.last_received);
        message
    }

    fn response(&mut self) -> Value {
        loop {
            match self.read() {
                event if event["type"] == "event" => self.events.push(event),
                response => return response,
            }
        }
    }

    fn request(&mut self, command: &str, arguments: Value) -> Value {
        self.last_sent += 1;
        let seq = self.last_sent;
        self.write(
            &json!({ "seq": seq, "type": "request", "command": command, "arguments": arguments })
                .to_string(),
        );
        let response = self.response();
        assert_eq!(
            (&response["request_seq"], &response["command"]),
            (&json!(seq), &json!(command))
        );
        response
    }

    /// Gives the body of the response, which must be a success.
    #[track_caller]
    fn ask(&mut self, command: &str, arguments: Value) -> Value {
        let mut response = self.request(command, arguments);
        assert_eq!(response["success"], true, "{response}");
        response["body"].take()
    }

    /// Gives the message of the response, which must be a failure.
    #[track_caller]
    fn refusal(&mut self, command: &str, arguments: Value) -> String {
        let response = self.request(command, arguments);
        assert_eq!(response["success"], false, "{response}");
        response["message"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    fn event(&mut self, name: &str) -> Value {
        loop {
            if let Some(position) = self.events.iter().position(|event| event["event"] == name) {
                return self.events.remove(position)["body"].take();
            }
            assert!(
                self.events.iter().all(|it| it["event"] != "terminated"),
                "no `{name}` in {:?}",
                self.events
            );
            let event = self.read();
            self.events.push(event);
        }
    }

    /// Waits for a stop, and gives its reason and line.
    #[track_caller]
    fn stopped(&mut self) -> (String, u64) {
        let reason = self.event("stopped")["reason"].as_str().unwrap().to_owned();
        let trace = self.ask("stackTrace", json!({ "threadId": 1 }));
        (reason, trace["stackFrames"][0]["line"].as_u64().unwrap())
    }

    fn resume(&mut self, command: &str) -> &mut Self {
        self.ask(command, json!({ "threadId": 1 }));
        self
    }

    fn set_breakpoints(&mut self, folder: &Folder, breakpoints: Value) -> Value {
        let arguments =
            json!({ "source": { "path": folder.path("a.jactl") }, "breakpoints": breakpoints });
        self.ask("setBreakpoints", arguments)["breakpoints"].take()
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        self.ask("evaluate", json!({ "expression": expression }))["result"].take()
    }

    /// `name=value` for each child.
    fn children(&mut self, parent: &Value, mut page: Value) -> Vec<String> {
        page["variablesReference"] = parent["variablesReference"].clone();
        let describe = |it: &Value| {
            format!("{}={}", it["name"].as_str().unwrap(), it["value"].as_str().unwrap())
        };
        self.ask("variables", page)["variables"].as_array().unwrap().iter().map(describe).collect()
    }

    /// Waits for the script to end, and gives its exit status and the output of one category.
    fn finish(mut self, category: &str) -> (Value, String) {
        let status = self.event("exited")["exitCode"].take();
        self.event("terminated");
        self.ask("disconnect", json!({}));
        assert!(self.adapter.wait().unwrap().success());
        let output = self.events.iter().filter(|it| it["body"]["category"] == category);
        (status, output.map(|it| it["body"]["output"].as_str().unwrap()).collect())
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.adapter.kill();
        let _ = self.adapter.wait();
    }
}

fn folder(script: &str) -> Folder {
    Folder::with(&[("a.jactl", script), ("in.txt", "4\n5\n")])
}

fn at(reason: &str, line: u64) -> (String, u64) {
    (reason.to_owned(), line)
}

#[test]
fn a_script_gets_its_input_and_arguments_and_its_output_becomes_events() {
    let script = "println([stream(nextLine), args]); eprintln('é'); print 'end'; exit(3)";
    let folder = folder(script);
    let launch = || Editor::launch(&folder, json!({ "input": "in.txt", "args": ["x"] }), &[]);
    assert_eq!(launch().finish("stdout"), (json!(3), "[['4', '5'], ['x']]\nend".into()));
    assert_eq!(launch().finish("stderr").1, "é\n");
    folder.write("a.jactl", "nextLine() ?: 'none'");
    let without_input = Editor::launch(&folder, json!({ "noDebug": true }), &[1]);
    assert_eq!(without_input.finish("stdout"), (json!(0), "none\n".into()));
}

#[test]
fn a_session_stops_steps_and_shows_every_frame() {
    let folder = folder(SCRIPT);
    let mut editor = Editor::launch(&folder, json!({ "stopOnEntry": true }), &[9]);
    assert_eq!(editor.stopped(), at("entry", 2));
    assert_eq!(editor.resume("continue").stopped(), at("breakpoint", 9));
    assert_eq!(editor.resume("stepIn").stopped(), at("step", 4));
    assert_eq!(editor.resume("next").stopped(), at("step", 5));

    let frames = editor.ask("stackTrace", json!({ "threadId": 1 }))["stackFrames"].take();
    assert_eq!(
        (&frames[0]["name"], &frames[0]["column"], &frames[1]["line"]),
        (&json!("add"), &json!(3), &json!(9))
    );
    assert_eq!(frames[0]["source"]["path"], json!(folder.path("a.jactl").canonicalize().unwrap()));
    let scopes = editor.ask("scopes", json!({ "frameId": frames[0]["id"] }))["scopes"].take();
    assert_eq!(editor.children(&scopes[0], json!({})), ["n=1", "doubled=2"]);
    assert_eq!(editor.children(&scopes[1], json!({})), ["LIMIT=3", "args=[]", "total=0"]);
    assert_eq!(
        editor.ask("evaluate", json!({ "expression": "i + 10L", "frameId": frames[1]["id"] }))["result"],
        "10L"
    );

    editor.ask(
        "setExpression",
        json!({ "expression": "doubled", "value": "100", "frameId": frames[0]["id"] }),
    );
    assert_eq!(editor.resume("stepOut").stopped(), at("step", 9));
    editor.set_breakpoints(&folder, json!([]));
    editor.resume("continue");
    assert_eq!(editor.finish("stdout"), (json!(0), "110\n".into()));
}

#[test]
fn breakpoints_can_be_set_before_the_launch_with_lines_counted_from_zero() {
    let folder = folder(SCRIPT);
    let mut editor = Editor::start(&folder, json!({ "linesStartAt1": false }));
    let wanted = json!([{ "line": 2, "condition": "n == 2" }, { "line": 4, "condition": "nope" }, { "line": 50 }]);
    let set = editor.set_breakpoints(&folder, wanted);
    assert_eq!((&set[0]["verified"], &set[0]["line"]), (&json!(true), &json!(3)));
    assert_eq!(
        (&set[1]["message"], &set[2]["verified"]),
        (&json!("unknown name `nope`"), &json!(false))
    );
    editor.ask("configurationDone", Value::Null);
    editor.ask("launch", json!({ "program": "a.jactl" }));
    assert_eq!(editor.event("stopped")["hitBreakpointIds"], json!([set[0]["id"]]));
    assert_eq!(editor.evaluate("n"), "2");
}

#[test]
fn a_running_script_takes_breakpoints_and_can_be_paused_and_ended() {
    let folder = folder("def n = 0\nprintln 'go'\nwhile (true) {\n  n = n % 9 + 1\n}");
    let mut editor = Editor::launch(&folder, json!({}), &[]);
    editor.event("output");
    assert_eq!(
        editor.refusal("evaluate", json!({ "expression": "n" })),
        "the script is not stopped"
    );
    editor.set_breakpoints(&folder, json!([{ "line": 4, "condition": "n == 5" }]));
    assert_eq!(editor.stopped(), at("breakpoint", 4));
    editor.set_breakpoints(&folder, json!([]));
    assert_eq!(editor.resume("continue").resume("pause").stopped().0, "pause");
    editor.resume("continue").ask("terminate", json!({}));
    assert_eq!(editor.finish("stderr"), (json!(1), String::new()));
}

#[test]
fn the_adapter_ends_when_the_editor_goes_away() {
    let mut editor = Editor::launch(&folder("println 'go'; sleep(1000000)"), json!({}), &[]);
    editor.event("output");
    drop(editor.adapter.stdin.take());
    assert!(editor.adapter.wait().unwrap().success());
}

#[test]
fn large_and_cyclic_values_come_in_pages() {
    let script = "def list = 50000.map{ it }, map = [a: 1, (2L): 3]\nmap.self = map\nbreakpoint()";
    let mut editor = Editor::launch(&folder(script), json!({}), &[]);
    assert_eq!(editor.stopped(), at("breakpoint", 3));
    let [list, map] =
        ["list", "map"].map(|name| editor.ask("evaluate", json!({ "expression": name })));
    assert!(list["indexedVariables"] == 50000 && list["result"].as_str().unwrap().len() < 300);
    assert_eq!(
        editor.children(&list, json!({ "filter": "indexed", "start": 49998, "count": 5 })),
        ["49998=49998", "49999=49999"]
    );
    assert!(editor.children(&list, json!({ "filter": "named" })).is_empty());
    assert_eq!(editor.children(&list, json!({})).last().unwrap(), "...=40000 more");
    assert_eq!(
        editor.children(&map, json!({ "start": 1 })),
        ["2L=3", "'self'=[a:1, (2L):3, self:<CIRCULAR_REF>]"]
    );
}

#[test]
fn an_error_stops_in_the_failing_call_but_a_caught_one_does_not() {
    let script = "def f(m) {\n  m.a.b\n}\nf([:]) ?: 0\nf([z: 1])";
    let mut editor = Editor::launch(&folder(script), json!({}), &[]);
    assert_eq!(editor.stopped(), at("exception", 2));
    assert_eq!(editor.evaluate("m"), "[z:1]");
    assert!(
        editor.ask("exceptionInfo", json!({ "threadId": 1 }))["description"]
            .as_str()
            .unwrap()
            .contains("null")
    );
    editor.resume("continue");
    let (status, errors) = editor.finish("stderr");
    assert!(status == 1 && errors.contains("m = [z:1]"), "{errors}");
}

#[test]
fn a_bad_request_gets_an_error_and_the_adapter_goes_on() {
    let folder = Folder::with(&[("a.jactl", SCRIPT), ("bad.jactl", "nope")]);
    let mut editor = Editor::start(&folder, json!(7));
    for body in ["{", "[]", "3", r#"{"seq": 1, "type": "request"}"#] {
        editor.write(body);
        assert_eq!(editor.response()["success"], false);
    }
    for (command, arguments, message) in [
        ("attach", json!({}), "not supported"),
        ("next", json!({}), "not stopped"),
        ("launch", json!([]), "`program`"),
        ("launch", json!({ "program": "absent" }), "cannot read absent"),
        ("launch", json!({ "program": "bad.jactl" }), "unknown name"),
        ("launch", json!({ "program": "a.jactl", "args": "x" }), "`args` must be an array"),
        ("launch", json!({ "program": "a.jactl", "input": "-" }), "cannot read"),
        ("setBreakpoints", json!({}), "`path`"),
        (
            "setBreakpoints",
            json!({ "source": { "path": "a.jactl" }, "breakpoints": [{ "line": -1 }] }),
            "`line`",
        ),
    ] {
        assert!(editor.refusal(command, arguments).contains(message), "{message}");
    }
    editor.ask("launch", json!({ "program": "a.jactl", "stopOnEntry": true }));
    editor.ask("configurationDone", Value::Null);
    editor.stopped();
    for (command, arguments, message) in [
        ("launch", json!({ "program": "a.jactl" }), "already"),
        ("scopes", json!({ "frameId": 9 }), "`frameId`"),
        ("variables", json!({ "variablesReference": 9 }), "`variablesReference`"),
        ("evaluate", json!({ "expression": 1 }), "must be a string"),
        ("evaluate", json!({ "expression": "die 'no'" }), "no"),
    ] {
        assert!(editor.refusal(command, arguments).contains(message), "{message}");
    }
    editor.resume("continue");
    assert_eq!(editor.finish("stdout"), (json!(0), "12\n".into()));
}

#[test]
fn a_filter_shows_its_whole_record() {
    let script = "// options: --csv -n\nprintln it.a";
    let folder = Folder::with(&[("a.jactl", script), ("in.csv", "a,b\n1,2\n")]);
    let mut editor = Editor::launch(&folder, json!({ "input": "in.csv" }), &[2]);
    editor.stopped();
    assert_eq!(editor.evaluate("it"), "[a:'1', b:'2']");
}

#[test]
fn helix_gets_its_first_stop_twice_and_a_step_response_without_a_body() {
    let folder = folder(SCRIPT);
    let mut editor = Editor::start(&folder, json!({ "clientID": "hx" }));
    editor.ask("launch", json!({ "program": "a.jactl", "stopOnEntry": true }));
    editor.ask("configurationDone", Value::Null);
    assert_eq!([editor.stopped(), editor.stopped()], [at("entry", 2), at("entry", 2)]);
    assert_eq!(editor.request("next", json!({ "threadId": 1 })).get("body"), None);
    assert_eq!(editor.stopped(), at("step", 8));
}
