//! An editor of a few lines. In the texts that it is given, `§` marks the cursor.

use std::collections::VecDeque;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::{Value, json};

use crate::common::Sandbox;

/// A server that takes longer than this over one message has hung.
const PATIENCE: Duration = Duration::from_secs(300);

pub struct Editor {
    pub sandbox: Sandbox,
    server: Child,
    messages: mpsc::Receiver<Value>,
    /// Those that came while a reply was awaited.
    notices: VecDeque<Value>,
    /// Of the text that was shown last.
    version: u32,
    pub capabilities: Value,
}

pub fn sandbox(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    sandbox
}

fn position(before: &str) -> Value {
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, position: &Value) -> usize {
    let number = |key: &str| position[key].as_u64().unwrap() as usize;
    let start: usize = text.split_inclusive('\n').take(number("line")).map(str::len).sum();
    let units: Vec<u16> = text[start..].encode_utf16().take(number("character")).collect();
    start + String::from_utf16(&units).unwrap().len()
}

pub fn edited(text: &str, edits: &Value) -> String {
    let mut edits: Vec<_> = list(edits).iter().map(|it| (offset(text, &it["range"]["start"]), it)).collect();
    edits.sort_by_key(|edit| edit.0);
    edits.into_iter().rev().fold(text.to_owned(), |mut new, (start, edit)| {
        new.replace_range(start..offset(text, &edit["range"]["end"]), edit["newText"].as_str().unwrap());
        new
    })
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is no list"))
}

/// Locations as `file:line:character`, with blanks between them.
pub fn places(locations: &Value) -> String {
    let place = |location: &Value| {
        let (file, start) = (location["uri"].as_str()?.rsplit('/').next()?, &location["range"]["start"]);
        Some(format!("{file}:{}:{}", start["line"], start["character"]))
    };
    let all = locations.as_array().map_or(std::slice::from_ref(locations), Vec::as_slice);
    all.iter().filter_map(place).collect::<Vec<_>>().join(" ")
}

impl Editor {
    pub fn start(files: &[(&str, &str)]) -> Self {
        Self::start_in(sandbox(files), json!({}))
    }

    pub fn start_in(sandbox: Sandbox, capabilities: Value) -> Self {
        let mut command = sandbox.command("pannier");
        let mut server = command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (mut output, (sender, messages)) = (BufReader::new(server.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || -> Option<()> {
            loop {
                let mut headers = output.by_ref().lines().map(Result::unwrap);
                let mut body = vec![0; headers.next()?.strip_prefix("Content-Length: ")?.parse().ok()?];
                headers.next();
                output.read_exact(&mut body).ok()?;
                sender.send(serde_json::from_slice(&body).ok()?).ok()?;
            }
        });
        let mut editor =
            Self { sandbox, server, messages, notices: VecDeque::new(), version: 0, capabilities: Value::Null };
        let params = json!({ "rootUri": editor.uri(""), "capabilities": capabilities });
        editor.capabilities = editor.request("initialize", params)["result"]["capabilities"].take();
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        format!("file://{}", self.sandbox.path(file).display())
    }

    pub fn read(&self, file: &str) -> String {
        fs::read_to_string(self.sandbox.path(file)).unwrap_or_default()
    }

    pub fn send(&mut self, bodies: &[String]) {
        let frames: String =
            bodies.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).collect();
        self.server.stdin.as_mut().unwrap().write_all(frames.as_bytes()).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(&[json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string()]);
    }

    pub fn reply(&mut self) -> Value {
        loop {
            match self.messages.recv_timeout(PATIENCE).unwrap() {
                notice if notice.get("method").is_some() => self.notices.push_back(notice),
                reply => return reply,
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(&[json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string()]);
        self.reply()
    }

    /// Shows a text in place of a file's, and gives the parameters of any request about its cursor.
    pub fn show(&mut self, file: &str, text: &str) -> Value {
        self.version += 1;
        let document = json!({ "uri": self.uri(file), "version": self.version, "text": text.replace('§', "") });
        self.notices.clear();
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        let cursor = position(text.split('§').next().unwrap());
        json!({ "textDocument": { "uri": self.uri(file) }, "position": cursor, "range": { "start": cursor, "end": cursor } })
    }

    pub fn close(&mut self, file: &str) {
        self.tell("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(file) } }));
    }

    /// A file's text on disk, with the cursor where `marked`, which is a part of it, has it.
    pub fn marked(&self, file: &str, marked: &str) -> String {
        let (text, part) = (self.read(file), marked.replace('§', ""));
        assert!(text.contains(&part), "{file} has no {part}");
        text.replacen(&part, marked, 1)
    }

    pub fn ask_with(&mut self, method: &str, file: &str, text: &str) -> Value {
        let params = self.show(file, text);
        let mut reply = self.request(&format!("textDocument/{method}"), params);
        assert_eq!(reply.get("error"), None, "{method} in {text}");
        reply["result"].take()
    }

    pub fn ask(&mut self, method: &str, file: &str, marked: &str) -> Value {
        self.ask_with(method, file, &self.marked(file, marked))
    }

    /// The next diagnostics that come for a file, unless they are for a text that has been replaced.
    pub fn diagnostics(&mut self, file: &str) -> Value {
        loop {
            let mut notice = self.notices.pop_front().unwrap_or_else(|| self.messages.recv_timeout(PATIENCE).unwrap());
            let is_stale =
                notice["params"]["version"].as_u64().is_some_and(|it| (1..self.version.into()).contains(&it));
            if notice["params"]["uri"] == self.uri(file) && !is_stale {
                return notice["params"]["diagnostics"].take();
            }
        }
    }

    /// Makes the changes of a workspace edit on disk.
    pub fn apply(&self, edit: &Value) {
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let file = uri.strip_prefix(&self.uri("")).unwrap();
            self.sandbox.write(file, edited(&self.read(file), edits));
        }
    }

    #[track_caller]
    pub fn assert_builds(&self) {
        let ended = self.sandbox.pannier(&["check"]);
        assert_eq!(ended.code, Some(0), "{}", ended.stderr);
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _ = self.server.kill();
        } else {
            self.request("shutdown", Value::Null);
            self.tell("exit", Value::Null);
        }
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}
