//! `--lsp`: a language server on standard input and output.
//!
//! Everything that the server knows about Jactl comes from `tools`. Start here, with the message
//! loop and the stages of a session. `requests` has a handler for each request, and `workspace`
//! holds the open files and their cached analyses. The other files deal with the protocol itself.

mod capabilities;
mod convert;
mod requests;
mod transport;
mod uris;
mod workspace;

use std::io;
use std::process::ExitCode;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Initialized, LogMessage, Notification as Kind, PublishDiagnostics,
};
use lsp_types::request::{Initialize, RegisterCapability, Request as _, Shutdown};
use lsp_types::{LogMessageParams, MessageType, PublishDiagnosticsParams};
use serde_json::{Value, from_value, json};

use self::capabilities::Client;
use self::requests::{Handlers, RequestError};
use self::transport::Inbox;
use self::uris::Repairs;
use self::workspace::Workspace;
use crate::runtime::output::output_error;
use crate::{Engine, Error, ScriptOptions};

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    AwaitingInitialize,
    Serving,
    AwaitingExit,
}

struct Server<'a> {
    stage: Stage,
    client: Client,
    workspace: Workspace<'a>,
    uri_repairs: Repairs,
}

/// Serves until the editor says `exit` or closes the pipe. Scripts are analysed as `engine` would
/// compile them.
pub fn serve(engine: &Engine, options: &ScriptOptions) -> Result<ExitCode, Error> {
    let (stage, workspace) = (Stage::AwaitingInitialize, Workspace::new(engine, options));
    let mut server =
        Server { stage, client: Client::default(), workspace, uri_repairs: Repairs::default() };
    server.run(&mut Inbox::open()).map_err(output_error)?;
    Ok(if server.stage == Stage::AwaitingExit { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Server<'_> {
    fn run(&mut self, inbox: &mut Inbox) -> io::Result<()> {
        while let Some(message) = inbox.next()? {
            match message {
                Message::Request(Request { id, .. }) if inbox.has_cancellation_of(&id) => {
                    self.reply(id, Err((ErrorCode::RequestCanceled, "cancelled".into())))?;
                }
                Message::Request(Request { id, method, mut params }) => {
                    self.uri_repairs.apply(&mut params);
                    let answer = self.answer(&method, params);
                    self.reply(id, answer)?;
                }
                Message::Notification(note) if note.method == Exit::METHOD => break,
                Message::Notification(Notification { method, mut params })
                    if self.stage == Stage::Serving =>
                {
                    if method == Initialized::METHOD && self.client.watches_files {
                        self.ask_to_watch_files()?;
                    }
                    self.uri_repairs.apply(&mut params);
                    // A notification has no response, so an error can only go to the editor's log.
                    if let Err(error) = self.handle_notification(&method, params) {
                        let (typ, message) = (MessageType::ERROR, format!("{method}: {error}"));
                        self.notify::<LogMessage>(LogMessageParams { typ, message })?;
                    }
                }
                Message::Notification(_) | Message::Response(_) => {}
            }
            // When edits arrive faster than they can be analysed, only the last text is checked.
            if !inbox.continues_with(DidChangeTextDocument::METHOD) {
                self.publish_diagnostics()?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, RequestError> {
        let out_of_order = |code, message: &str| Err((code, message.to_owned()));
        match (self.stage, method) {
            (Stage::AwaitingInitialize, Initialize::METHOD) => {
                (self.stage, self.client) = (Stage::Serving, Client::new(&params));
                let directories = capabilities::project_directories(&params);
                self.workspace.project = directories.filter_map(|it| uris::to_path(&it)).collect();
                Ok(json!(capabilities::of_server(&self.client)))
            }
            (Stage::AwaitingInitialize, _) => {
                out_of_order(ErrorCode::ServerNotInitialized, "`initialize` must come first")
            }
            (Stage::Serving, Initialize::METHOD) => {
                out_of_order(ErrorCode::InvalidRequest, "`initialize` may come only once")
            }
            (Stage::Serving, Shutdown::METHOD) => {
                self.stage = Stage::AwaitingExit;
                Ok(Value::Null)
            }
            (Stage::Serving, _) => {
                self.workspace.forget_outdated_documents();
                Handlers { workspace: &self.workspace, client: &self.client }.answer(method, params)
            }
            (Stage::AwaitingExit, _) => {
                out_of_order(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`")
            }
        }
    }

    fn handle_notification(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
        match method {
            DidOpenTextDocument::METHOD => self.workspace.open(from_value(params)?),
            DidChangeTextDocument::METHOD => self.workspace.change(from_value(params)?),
            DidCloseTextDocument::METHOD => self.workspace.close(from_value(params)?),
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.workspace.recheck_all()
            }
            _ => {}
        }
        Ok(())
    }

    fn publish_diagnostics(&mut self) -> io::Result<()> {
        for uri in self.workspace.take_unchecked() {
            // A file that has been closed gets an empty list, which clears its diagnostics.
            let mut diagnostics = Vec::new();
            if let Some(document) = self.workspace.opened(&uri) {
                let shown = document.problems().into_iter();
                let convert = |it| convert::diagnostic(&uri, document.source(), &it, &self.client);
                diagnostics.extend(shown.map(convert));
            }
            let version = self.workspace.version(&uri);
            let params = PublishDiagnosticsParams { uri, diagnostics, version };
            self.notify::<PublishDiagnostics>(params)?;
        }
        Ok(())
    }

    /// This is the server's only request, and its response is ignored.
    fn ask_to_watch_files(&self) -> io::Result<()> {
        let (id, method) = (RequestId::from(1), RegisterCapability::METHOD.into());
        self.send(Request::new(id, method, capabilities::file_watching()))
    }

    fn reply(&self, id: RequestId, answer: Result<Value, RequestError>) -> io::Result<()> {
        self.send(match answer {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        })
    }

    fn notify<K: Kind>(&self, params: K::Params) -> io::Result<()> {
        self.send(Notification::new(K::METHOD.into(), params))
    }

    fn send(&self, message: impl Into<Message>) -> io::Result<()> {
        let mut message = message.into();
        match &mut message {
            Message::Notification(Notification { params: body, .. })
            | Message::Response(Response { response_result: Ok(body), .. }) => {
                self.uri_repairs.undo(body)
            }
            Message::Request(_) | Message::Response(_) => {}
        }
        transport::send(message)
    }
}
