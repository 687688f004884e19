//! `--lsp`: a language server on standard input and output.
//!
//! All that it knows of Jactl comes from `tools`. This file has the life of a session, `requests`
//! has one function for each question, and `workspace` has the files.

mod capabilities;
mod convert;
mod requests;
mod transport;
mod workspace;

use std::io;
use std::process::ExitCode;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, LogMessage, Notification as Kind, PublishDiagnostics,
};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use lsp_types::{LogMessageParams, MessageType, PublishDiagnosticsParams};
use serde_json::{Value, from_value};

use self::capabilities::Client;
use self::requests::{Answerer, Refusal};
use self::transport::{Inbox, send};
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
}

/// Serves until the editor says `exit` or hangs up. It sees scripts as `engine` would compile them.
pub fn serve(engine: &Engine, options: &ScriptOptions) -> Result<ExitCode, Error> {
    let (stage, workspace) = (Stage::AwaitingInitialize, Workspace::new(engine, options));
    let mut server = Server { stage, client: Client::default(), workspace };
    server.run(&mut Inbox::open()).map_err(output_error)?;
    Ok(if server.stage == Stage::AwaitingExit { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Server<'_> {
    fn run(&mut self, inbox: &mut Inbox) -> io::Result<()> {
        while let Some(message) = inbox.next()? {
            match message {
                Message::Request(Request { id, .. }) if inbox.has_cancellation_of(&id) => {
                    reply(id, Err((ErrorCode::RequestCanceled, "cancelled".into())))?;
                }
                Message::Request(Request { id, method, params }) => {
                    reply(id, self.answer(&method, params))?;
                }
                Message::Notification(note) if note.method == Exit::METHOD => break,
                Message::Notification(Notification { method, params })
                    if self.stage == Stage::Serving =>
                {
                    // A notification has no answer, so its fault can only go to the editor's log.
                    if let Err(error) = self.take_note(&method, params) {
                        let (typ, message) = (MessageType::ERROR, format!("{method}: {error}"));
                        notify::<LogMessage>(LogMessageParams { typ, message })?;
                    }
                }
                Message::Notification(_) | Message::Response(_) => {}
            }
            // Someone who types faster than this analyses needs only the last text checked.
            if !inbox.continues_with(DidChangeTextDocument::METHOD) {
                self.publish_diagnostics()?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let out_of_order = |code, message: &str| Err((code, message.to_owned()));
        match (self.stage, method) {
            (Stage::AwaitingInitialize, Initialize::METHOD) => {
                (self.stage, self.client) = (Stage::Serving, Client::described_by(&params));
                self.workspace.folders =
                    capabilities::folders(&params).filter_map(convert::path).collect();
                Ok(capabilities::of_server(&self.client))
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
                Answerer { workspace: &self.workspace, client: &self.client }.answer(method, params)
            }
            (Stage::AwaitingExit, _) => {
                out_of_order(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`")
            }
        }
    }

    fn take_note(&mut self, method: &str, params: Value) -> serde_json::Result<()> {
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
            // A file that has been closed gets an empty list, which clears what it had.
            let mut diagnostics = Vec::new();
            if let Some(document) = self.workspace.opened(&uri) {
                let shown = document.problems().into_iter();
                let convert = |it| convert::diagnostic(&uri, document.source(), &it, &self.client);
                diagnostics.extend(shown.map(convert));
            }
            let version = self.workspace.version(&uri);
            notify::<PublishDiagnostics>(PublishDiagnosticsParams { uri, diagnostics, version })?;
        }
        Ok(())
    }
}

fn reply(id: RequestId, answer: Result<Value, Refusal>) -> io::Result<()> {
    send(match answer {
        Ok(result) => Response::new_ok(id, result),
        Err((code, message)) => Response::new_err(id, code as i32, message),
    })
}

fn notify<K: Kind>(params: K::Params) -> io::Result<()> {
    send(Notification::new(K::METHOD.into(), params))
}
