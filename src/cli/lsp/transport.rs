//! Reads and writes JSON-RPC messages. A thread reads ahead, so that the server can see that a
//! request has been cancelled before it starts on that request.

use std::collections::VecDeque;
use std::io;
use std::sync::mpsc::{self, Receiver};
use std::{iter, thread};

use lsp_server::{ErrorCode, Message, Notification, RequestId};
use lsp_types::notification::{Cancel, Notification as _};
use serde_json::{Value, json};

use crate::cli::framing::{read_body, write_body};

/// A valid message, or the error response for an invalid one. That response may have a null id,
/// which a [`Message`] cannot hold.
type Arrival = Result<Message, Value>;

/// The queue of messages from the editor.
pub struct Inbox {
    reader: Receiver<Arrival>,
    arrived: VecDeque<Arrival>,
}

impl Inbox {
    pub fn open() -> Self {
        let (sender, reader) = mpsc::channel();
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            iter::from_fn(|| read_body(&mut input))
                .try_for_each(|body| sender.send(decode(&body)).ok())
        });
        Self { reader, arrived: VecDeque::new() }
    }

    /// Waits for the next message, and gives `None` at the end of the input.
    pub fn next(&mut self) -> io::Result<Option<Message>> {
        while let Some(arrival) = self.arrived.pop_front().or_else(|| self.reader.recv().ok()) {
            match arrival {
                Ok(message) => return Ok(Some(message)),
                Err(error) => write_body(&error)?,
            }
        }
        Ok(None)
    }

    pub fn has_cancellation_of(&mut self, request: &RequestId) -> bool {
        let id = json!(request);
        self.waiting().flatten().any(|it| it.method == Cancel::METHOD && it.params["id"] == id)
    }

    /// Whether the next message has arrived, and is a notification of this kind.
    pub fn continues_with(&mut self, method: &str) -> bool {
        self.waiting().next().flatten().is_some_and(|it| it.method == method)
    }

    /// The messages that are queued, with `None` in place of each that is not a notification.
    fn waiting(&mut self) -> impl Iterator<Item = Option<&Notification>> {
        self.arrived.extend(self.reader.try_iter());
        self.arrived.iter().map(|arrival| match arrival {
            Ok(Message::Notification(notification)) => Some(notification),
            _ => None,
        })
    }
}

pub fn send(message: Message) -> io::Result<()> {
    message.write(&mut io::stdout().lock())
}

fn decode(body: &[u8]) -> Arrival {
    let error = |id: &Value, code: ErrorCode, message: String| {
        let error = json!({ "code": code as i32, "message": message });
        json!({ "jsonrpc": "2.0", "id": id, "error": error })
    };
    let json: Value = serde_json::from_slice(body)
        .map_err(|fault| error(&Value::Null, ErrorCode::ParseError, fault.to_string()))?;
    let id = json["id"].clone();
    match serde_json::from_value(json) {
        // A request whose id is of the wrong type would pass for a notification, and get no answer.
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => Ok(message),
        _ => Err(error(&id, ErrorCode::InvalidRequest, "this is not a JSON-RPC message".into())),
    }
}
