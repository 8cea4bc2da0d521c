//! `lsp`: the language server, on standard input and output. It answers one message at a time, and checks the
//! workspaces that have changed whenever no message is waiting.

mod protocol;
mod requests;

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, mpsc};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use pannier::editor::Project;
use pannier::store::Local;
use pannier::workspace::Subject;
use pannier::{Diagnostic, SourcePath, workspace};
use serde_json::{Value, json};

use self::protocol::{Documents, Edit};
use crate::{Exit, build};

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
    let cache = build::cache()?;
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = Message::read(&mut input).transpose() {
            let is_closed = message.as_ref().is_err_and(|error| error.kind() != io::ErrorKind::InvalidData);
            if is_closed || sender.send(message).is_err() {
                break;
            }
        }
    });
    let mut server = Server { cache, workspaces: BTreeMap::new(), is_shut_down: false };
    server.serve(&messages).map_err(|error| pannier::error(format!("Cannot write to the editor: {error}.")))?;
    Ok(if server.is_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

struct Server {
    cache: Arc<Local>,
    /// By root.
    workspaces: BTreeMap<PathBuf, Workspace>,
    is_shut_down: bool,
}

struct Workspace {
    project: Project,
    needs_check: bool,
    /// The files whose diagnostics the editor is waiting for.
    edited: BTreeSet<SourcePath>,
    /// The files whose diagnostics it is showing.
    faulty: BTreeSet<SourcePath>,
}

fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

impl Server {
    fn serve(&mut self, messages: &mpsc::Receiver<io::Result<Message>>) -> io::Result<()> {
        loop {
            let mut next = messages.try_recv().ok();
            if next.is_none() {
                self.workspaces.values_mut().try_for_each(Workspace::publish)?;
                next = messages.recv().ok();
            }
            match next {
                None => return Ok(()),
                Some(Ok(Message::Notification(it))) if it.method == "exit" => return Ok(()),
                Some(Ok(Message::Notification(it))) => {
                    if let Err(Refusal(_, message)) = self.notice(it) {
                        send(Notification::new("window/logMessage".into(), json!({ "type": 2, "message": message })))?;
                    }
                }
                Some(Ok(Message::Request(Request { id, method, params }))) => {
                    send(match self.answer(&method, params) {
                        Ok(result) => Response::new_ok(id, result),
                        Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
                    })?
                }
                Some(Ok(Message::Response(_))) => {}
                Some(Err(error)) => refuse_unreadable(&error)?,
            }
        }
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match method {
            _ if self.is_shut_down => Err(Refusal(ErrorCode::InvalidRequest, "The server has shut down.".into())),
            "initialize" => Ok(requests::capabilities()),
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            _ => {
                let unknown = || Refusal(ErrorCode::MethodNotFound, format!("There is no method {method}."));
                let handle = requests::handler(method).ok_or_else(unknown)?;
                let query: protocol::Query = serde_json::from_value(params)?;
                let (workspace, file) = self.locate(&query.text_document.uri)?;
                handle(&mut workspace.project, file, &query)
            }
        }
    }

    fn notice(&mut self, Notification { method, params }: Notification) -> Result<(), Refusal> {
        if matches!(&*method, "textDocument/didSave" | "workspace/didChangeWatchedFiles") {
            for workspace in self.workspaces.values_mut() {
                workspace.project.refresh();
                workspace.needs_check = true;
            }
        } else if matches!(&*method, "textDocument/didOpen" | "textDocument/didChange" | "textDocument/didClose") {
            let mut edit: Edit = serde_json::from_value(params)?;
            let (workspace, file) = self.locate(&edit.text_document.uri)?;
            let text = edit.content_changes.pop().map(|change| change.text).or(edit.text_document.text);
            workspace.edited.insert(file);
            workspace.project.edit(file, text.map(|text| text.into_bytes().into()));
            workspace.needs_check = true;
        }
        Ok(())
    }

    /// The workspace that holds a document, and the document's path from its root.
    fn locate(&mut self, uri: &str) -> Result<(&mut Workspace, SourcePath), Refusal> {
        let path =
            protocol::path_of(uri).ok_or_else(|| Refusal(ErrorCode::InvalidParams, format!("{uri} is no file.")))?;
        let outside = |_| Refusal(ErrorCode::RequestFailed, format!("{} is outside any workspace.", path.display()));
        let root = workspace::find_root(path.parent().unwrap_or(Path::new("/"))).map_err(outside)?;
        let file = SourcePath::from(&*path.strip_prefix(&root).unwrap_or(&path).to_string_lossy());
        let workspace = self.workspaces.entry(root).or_insert_with_key(|root| Workspace {
            project: Project::new(root.clone(), Subject::Everything, self.cache.clone()),
            needs_check: false,
            edited: BTreeSet::new(),
            faulty: BTreeSet::new(),
        });
        Ok((workspace, file))
    }
}

impl Workspace {
    fn publish(&mut self) -> io::Result<()> {
        if !std::mem::take(&mut self.needs_check) {
            return Ok(());
        }
        let reports = self.project.check();
        let mut documents = Documents::new(&self.project);
        let mut by_file: BTreeMap<SourcePath, Vec<Value>> =
            self.edited.union(&self.faulty).map(|&it| (it, Vec::new())).collect();
        for report in &reports {
            let file = report.place.as_ref().map_or(workspace::MANIFEST, |place| &place.file);
            by_file.entry(file.into()).or_default().push(documents.diagnostic(report));
        }
        self.faulty = by_file.iter().filter(|entry| !entry.1.is_empty()).map(|entry| *entry.0).collect();
        by_file.into_iter().try_for_each(|(file, diagnostics)| {
            let params = json!({ "uri": documents.uri(file), "diagnostics": diagnostics });
            send(Notification::new("textDocument/publishDiagnostics".into(), params))
        })?;
        std::mem::take(&mut self.edited).into_iter().for_each(|file| self.project.remember(file));
        Ok(())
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
