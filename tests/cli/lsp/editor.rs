//! A minimal LSP client, which starts `jactl --lsp` and exchanges messages with it.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

pub struct Editor {
    pub server: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    last_id: u64,
    /// The diagnostics that the server last published for each URI.
    pub diagnostics: HashMap<String, Value>,
}

impl Editor {
    /// Starts the server, and sends it nothing.
    pub fn connect(folder: &Path, options: &[&str]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_jactl"));
        command.arg("--lsp").args(options).current_dir(folder);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (server.stdin.take().unwrap(), server.stdout.take().unwrap());
        Self {
            server,
            input,
            output: BufReader::new(output),
            last_id: 0,
            diagnostics: HashMap::new(),
        }
    }

    /// Sends these message bodies in a single write, so that they arrive together.
    pub fn send_all(&mut self, bodies: &[String]) {
        let framed =
            bodies.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()));
        self.send_bytes(framed.collect::<String>().as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send_all(&[
            json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()
        ]);
    }

    /// Sends a request, and gives the whole response with its `result` or `error`.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params });
        self.send_all(&[request.to_string()]);
        let response = self.next_response();
        assert_eq!(response["id"], self.last_id);
        response
    }

    /// Waits for a response, and keeps any diagnostics that come before it.
    pub fn next_response(&mut self) -> Value {
        loop {
            let message = self.next_message();
            if message["method"] == "textDocument/publishDiagnostics" {
                let uri = message["params"]["uri"].as_str().unwrap().to_owned();
                self.diagnostics.insert(uri, message["params"]["diagnostics"].clone());
            } else if message["method"].is_null() {
                return message;
            }
        }
    }

    pub fn next_message(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert_ne!(self.output.read_line(&mut header).unwrap(), 0, "the server has ended");
        }
        let mut body =
            vec![0; header.trim().trim_start_matches("Content-Length: ").parse().unwrap()];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    pub fn open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "jactl", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn change(&mut self, uri: &str, change: Value) {
        let document = json!({ "uri": uri, "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    /// Closes the server's input, and gives its exit status.
    pub fn hang_up(mut self) -> Option<i32> {
        drop(self.input);
        self.server.wait().unwrap().code()
    }
}
