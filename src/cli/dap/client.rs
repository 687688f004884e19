//! Messages to and from the editor. They use the same framing as the language server's.

use std::io::{self, Write};
use std::sync::Mutex;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{process, thread};

use serde_json::{Value as Json, json};

use crate::cli::framing::{read_body, write_body};
use crate::{Engine, Error};

/// The id of a script's only thread.
pub const THREAD: u32 = 1;

/// How long a script is given to end, first at its next statement and then by an interrupt.
const GRACE: Duration = Duration::from_secs(1);

/// The `seq` of the last message sent. The lock also keeps messages in that order.
static LAST_SEQ: Mutex<u64> = Mutex::new(0);

pub struct Request {
    seq: Json,
    pub command: String,
    pub arguments: Json,
}

impl Request {
    /// Returns `None`, after answering with an error, for a message that is not a request.
    fn parse(body: &[u8]) -> Option<Self> {
        let mut message: Json = serde_json::from_slice(body).unwrap_or_default();
        let seq = message["seq"].as_u64().unwrap_or(0).into();
        let command = message["command"].as_str().unwrap_or_default().to_owned();
        let arguments = message.get_mut("arguments").map(Json::take).unwrap_or_default();
        let request = Self { seq, command, arguments };
        if message["type"] == "request" && !request.command.is_empty() {
            return Some(request);
        }
        request.respond(Err(Error::new("this message is not a request of the protocol")));
        None
    }

    /// Sends the response. A null body is left out.
    pub fn respond(&self, outcome: Result<Json, Error>) {
        let mut response = json!({
            "type": "response", "request_seq": self.seq, "command": self.command, "success": outcome.is_ok(),
        });
        let body = outcome.unwrap_or_else(|error| {
            response["message"] = error.message().into();
            // An editor reads `{name}` in `format` as a variable, so the message is passed as one.
            let (variables, show_user) = (json!({ "_message": error.message() }), self.command == "launch");
            let format = if error.message().contains('{') { "{_message}" } else { error.message() };
            json!({ "error": { "id": 1, "format": format, "variables": variables, "showUser": show_user } })
        });
        if !body.is_null() {
            response["body"] = body;
        }
        send_numbered(response);
    }

    pub fn text(&self, name: &str) -> Result<Option<&str>, Error> {
        self.optional(name, "a string", Json::as_str)
    }

    pub fn number(&self, name: &str) -> Result<Option<usize>, Error> {
        self.optional(name, "a whole number", |it| it.as_u64()?.try_into().ok())
    }

    pub fn list(&self, name: &str) -> Result<&[Json], Error> {
        Ok(self.optional(name, "an array", Json::as_array)?.map_or(&[], |list| list))
    }

    fn optional<'a, T>(
        &'a self,
        name: &str,
        kind: &str,
        read: impl Fn(&'a Json) -> Option<T>,
    ) -> Result<Option<T>, Error> {
        let given = Some(&self.arguments[name]).filter(|it| !it.is_null());
        given
            .map(|it| read(it).ok_or_else(|| Error::new(format!("`{name}` must be {kind}"))))
            .transpose()
    }
}

/// The requests that have arrived and are not yet answered.
pub struct Inbox(Receiver<Request>);

impl Inbox {
    /// Starts the thread that reads requests, and that pauses the engine's script for each.
    pub fn open(engine: &Engine) -> Self {
        let (sender, receiver) = mpsc::channel();
        let (pause_request, canceller) = (engine.pause_request(), engine.canceller());
        // A script in a long operation, or one that is not debugged, reaches no stop point.
        let interrupt_soon = move || {
            thread::sleep(GRACE);
            canceller.cancel("the editor ended the script");
        };
        thread::spawn(move || {
            while let Some(body) = read_body(&mut io::stdin().lock()) {
                let Some(request) = Request::parse(&body) else { continue };
                let command = request.command.clone();
                match &*command {
                    // The editor needs this answer before it can offer to pause.
                    "threads" => request
                        .respond(Ok(json!({ "threads": [{ "id": THREAD, "name": "main" }] }))),
                    _ => _ = sender.send(request),
                }
                pause_request.store(true, SeqCst);
                match &*command {
                    "terminate" => _ = thread::spawn(interrupt_soon.clone()),
                    "disconnect" => break,
                    _ => {}
                }
            }
            drop(sender);
            interrupt_soon();
            // The process normally ends long before this.
            thread::sleep(5 * GRACE);
            process::exit(0);
        });
        Self(receiver)
    }

    /// Returns `None` when the editor has gone.
    pub fn wait(&self) -> Option<Request> {
        self.0.recv().ok()
    }

    pub fn poll(&self) -> Option<Request> {
        self.0.try_recv().ok()
    }
}

pub fn send_event(event: &str, body: Json) {
    send_numbered(json!({ "type": "event", "event": event, "body": body }));
}

pub fn send_output(category: &str, text: &str) {
    send_event("output", json!({ "category": category, "output": text }));
}

fn send_numbered(mut message: Json) {
    let Ok(mut last_seq) = LAST_SEQ.lock() else { return };
    *last_seq += 1;
    message["seq"] = (*last_seq).into();
    // If the editor has gone, the reading thread ends the session.
    let _ = write_body(&message);
}

/// The script's standard output, which becomes one event for each line.
#[derive(Default)]
pub struct Output(Vec<u8>);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes);
        if bytes.ends_with(b"\n") {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if !self.0.is_empty() {
            send_output("stdout", &String::from_utf8_lossy(&std::mem::take(&mut self.0)));
        }
        Ok(())
    }
}
