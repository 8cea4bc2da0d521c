//! `lsp`: the language server, on standard input and output. It answers one message at a time. When none is waiting it
//! sends the diagnostics of the edited files, and after a pause it checks the whole workspace, until the next comes.

mod addresses;
mod capabilities;
mod convert;
mod inbox;
mod requests;
mod workspace;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use gen_lsp_types as lsp;
use lsp::{Notification as _, Request as _};
use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use pannier::editor::Offer;
use pannier::store::Local;
use pannier::{Diagnostic, SourcePath};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::capabilities::Client;
use self::inbox::{Inbox, Received};
use self::workspace::Workspace;
use crate::{Exit, build};

/// How often an idle server looks for changes on disk. It also looks before each answer.
const POLL: Duration = Duration::from_millis(500);

/// Why a request has no result.
struct Refusal(ErrorCode, String);

impl From<Diagnostic> for Refusal {
    fn from(error: Diagnostic) -> Self {
        Self(ErrorCode::RequestFailed, error.message)
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(ErrorCode::InvalidParams, error.to_string())
    }
}

pub fn run() -> Exit {
    let (client, roots, workspaces, offers, formatting) = Default::default();
    let mut server =
        Server { cache: build::cache()?, client, roots, workspaces, offers, formatting, is_shut_down: false };
    let served = server.serve(&mut Inbox::from_standard_input());
    served.map_err(|error| pannier::error(format!("Cannot write to the editor: {error}.")))?;
    Ok(if server.is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Server {
    cache: Arc<Local>,
    client: Client,
    /// The folders that the editor has open.
    roots: Vec<PathBuf>,
    /// By root, with no symbolic link in it.
    workspaces: BTreeMap<PathBuf, Workspace>,
    /// Those of the last completion, with its document, for the editor to ask more about.
    offers: Option<(lsp::Uri, Vec<Offer>)>,
    /// Formatting may first have to build ocamlformat, so it answers from threads of its own.
    formatting: Vec<JoinHandle<io::Result<()>>>,
    is_shut_down: bool,
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

fn notify<N: lsp::Notification>(params: N::Params) -> io::Result<()> {
    send(Notification::new(N::METHOD.as_str().to_owned(), params))
}

fn respond(id: RequestId, answer: Result<Value, Refusal>) -> io::Result<()> {
    send(match answer {
        Ok(result) => Response::new_ok(id, result),
        Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
    })
}

/// Reads a message's parameters. Small clients leave out some that the protocol requires and that have a plain default.
fn read<T: DeserializeOwned>(mut params: Value) -> Result<T, Refusal> {
    fn fill(value: &mut Value, defaults: Value) {
        let (Value::Object(given), Value::Object(defaults)) = (value, defaults) else { return };
        for (key, default) in defaults {
            match given.get_mut(&key) {
                Some(value) if !value.is_null() => fill(value, default),
                _ => drop(given.insert(key, default)),
            }
        }
    }
    let defaults = json!({
        "capabilities": {},
        "textDocument": { "languageId": "ocaml", "version": 0 },
        "context": { "includeDeclaration": false, "diagnostics": [], "triggerKind": 1, "isRetrigger": false },
        "options": { "tabSize": 2, "insertSpaces": true },
    });
    fill(&mut params, defaults);
    Ok(serde_json::from_value(params)?)
}

impl Server {
    fn serve(&mut self, inbox: &mut Inbox) -> io::Result<()> {
        loop {
            match self.next(inbox)? {
                Received::End => return Ok(()),
                Received::Unreadable(error) => refuse_unreadable(&error)?,
                Received::Message(Message::Notification(it)) if it.method == lsp::ExitNotification::METHOD.as_str() => {
                    return Ok(());
                }
                Received::Message(Message::Notification(it)) => {
                    if let Err(Refusal(_, message)) = self.notice(it) {
                        notify::<lsp::LogMessageNotification>(lsp::LogMessageParams {
                            kind: lsp::MessageType::Warning,
                            message,
                        })?;
                    }
                }
                Received::Message(Message::Request(request)) if inbox.has_cancelled(&request.id) => {
                    respond(request.id, Err(Refusal(ErrorCode::RequestCanceled, "The request was cancelled.".into())))?;
                }
                Received::Message(Message::Request(request)) => self.request(request)?,
                Received::Message(Message::Response(_)) => {}
            }
        }
    }

    /// Does what is due until a message comes.
    fn next(&mut self, inbox: &mut Inbox) -> io::Result<Received> {
        loop {
            let due = self.workspaces.values().filter_map(Workspace::due).min().filter(|_| !self.is_shut_down);
            if let Some(received) = inbox.next(due.map_or(POLL, |due| due.saturating_duration_since(Instant::now()))) {
                return Ok(received);
            }
            for workspace in self.workspaces.values_mut().filter(|_| !self.is_shut_down) {
                workspace.catch_up(inbox)?;
            }
        }
    }

    fn request(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        let answer = match &*method {
            _ if self.is_shut_down => Err(Refusal(ErrorCode::InvalidRequest, "The server has shut down.".into())),
            _ if method == lsp::ShutdownRequest::METHOD.as_str() => {
                self.is_shut_down = true;
                self.formatting.drain(..).try_for_each(|thread| thread.join().unwrap_or(Ok(())))?;
                Ok(Value::Null)
            }
            _ if method == lsp::DocumentFormattingRequest::METHOD.as_str() => {
                match requests::formatting(self, params) {
                    Ok(work) => {
                        self.formatting.retain(|thread| !thread.is_finished());
                        self.formatting.push(std::thread::spawn(move || respond(id, work())));
                        return Ok(());
                    }
                    Err(refusal) => Err(refusal),
                }
            }
            _ => {
                let answer = std::panic::AssertUnwindSafe(|| requests::answer(self, &method, params));
                let fault = |_| Err(Refusal(ErrorCode::InternalError, format!("Internal error in {method}.")));
                std::panic::catch_unwind(answer).unwrap_or_else(fault)
            }
        };
        respond(id, answer)
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> Result<(), Refusal> {
        let is = |other: lsp::LspNotificationMethod| method == other.as_str();
        if is(lsp::DidOpenTextDocumentNotification::METHOD) {
            let lsp::TextDocumentItem { uri, version, text, .. } =
                read::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
            let (workspace, file) = self.locate(&uri)?;
            workspace.open(file, uri, version, text.into_bytes());
        } else if is(lsp::DidChangeTextDocumentNotification::METHOD) {
            let lsp::DidChangeTextDocumentParams { text_document, content_changes } = read(params)?;
            let uri = text_document.text_document_identifier.uri;
            let (workspace, file) = self.locate(&uri)?;
            let text = content_changes.into_iter().fold(workspace.text(file), convert::changed);
            workspace.open(file, uri, text_document.version, text);
        } else if is(lsp::DidCloseTextDocumentNotification::METHOD) {
            let (workspace, file) = self.locate(&read::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri)?;
            workspace.close(file);
        } else if is(lsp::DidSaveTextDocumentNotification::METHOD) || is(lsp::DidChangeWatchedFilesNotification::METHOD)
        {
            self.enter_roots();
            self.workspaces.values_mut().for_each(Workspace::check_soon);
        }
        Ok(())
    }

    /// The workspace that holds a document, brought up to date with the disk, and the document's path from its root.
    fn document(&mut self, document: &lsp::TextDocumentIdentifier) -> Result<(&mut Workspace, SourcePath), Refusal> {
        let (workspace, file) = self.locate(&document.uri)?;
        workspace.refresh();
        Ok((workspace, file))
    }
}

/// A message that cannot be read has no identifier, which [`Response`] has no way to say.
fn refuse_unreadable(error: &io::Error) -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": error.to_string() });
    let body = json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string();
    let mut output = io::stdout().lock();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
