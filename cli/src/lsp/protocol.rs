//! The protocol's messages and places. It names a file by a URI, and counts columns in UTF-16 units.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;

use pannier::editor::Project;
use pannier::files::Bytes;
use pannier::report::{Place, Report, ReportLevel};
use pannier::{SourcePath, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};

/// The parameters of a request about a document.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Query {
    pub text_document: Document,
    pub position: Option<Position>,
    #[serde(default)]
    pub context: QueryContext,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct QueryContext {
    pub include_declaration: bool,
}

/// The parameters of the notice that a document is opened, changed or closed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Edit {
    pub text_document: Document,
    #[serde(default)]
    pub content_changes: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Document {
    pub uri: String,
    pub text: Option<String>,
}

/// The whole new text.
#[derive(Deserialize)]
pub struct Change {
    pub text: String,
}

#[derive(Clone, Copy, Deserialize)]
pub struct Position {
    line: usize,
    character: usize,
}

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn path_of(uri: &str) -> Option<PathBuf> {
    let bytes: Vec<u8> = percent_decode_str(uri.strip_prefix("file://")?).collect();
    Some(PathBuf::from(OsStr::from_bytes(&bytes))).filter(|path| path.is_absolute())
}

struct Text {
    bytes: Bytes,
    line_starts: Vec<usize>,
}

impl Text {
    fn new(bytes: Bytes) -> Self {
        let after_newlines = bytes.iter().zip(1..).filter(|(byte, _)| **byte == b'\n').map(|(_, next)| next);
        Self { line_starts: std::iter::once(0).chain(after_newlines).collect(), bytes }
    }

    fn line_start(&self, line: usize) -> usize {
        self.line_starts.get(line).copied().unwrap_or(self.bytes.len())
    }

    fn position(&self, offset: usize) -> Value {
        let offset = offset.min(self.bytes.len());
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let before = String::from_utf8_lossy(&self.bytes[self.line_start(line)..offset]);
        json!({ "line": line, "character": before.encode_utf16().count() })
    }

    fn offset(&self, Position { line, character }: Position) -> usize {
        let start = self.line_start(line);
        let text = String::from_utf8_lossy(&self.bytes[start..self.line_start(line.saturating_add(1))]);
        let mut units = 0;
        let before = text.chars().take_while(|letter| {
            units += letter.len_utf16();
            units <= character && *letter != '\n'
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }
}

/// Converts the places of one project, reading each file once.
pub struct Documents<'a> {
    project: &'a Project,
    texts: HashMap<SourcePath, Text>,
}

impl<'a> Documents<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, texts: HashMap::new() }
    }

    fn text(&mut self, file: SourcePath) -> &Text {
        self.texts.entry(file).or_insert_with(|| Text::new(self.project.text(file).unwrap_or_default()))
    }

    pub fn uri(&self, file: SourcePath) -> String {
        format!("file://{}", percent_encode(self.project.path(file).as_os_str().as_bytes(), ESCAPED_IN_PATHS))
    }

    pub fn offset(&mut self, file: SourcePath, position: Position) -> u32 {
        self.text(file).offset(position) as u32
    }

    pub fn range(&mut self, span: Span) -> Value {
        let text = self.text(span.file);
        json!({ "start": text.position(span.start as usize), "end": text.position(span.end as usize) })
    }

    pub fn location(&mut self, span: Span) -> Value {
        json!({ "uri": self.uri(span.file), "range": self.range(span) })
    }

    fn span(&mut self, place: &Place) -> Span {
        let file = SourcePath::from(&*place.file);
        let text = self.text(file);
        let offset = |line: u32, column| text.line_start(line.saturating_sub(1) as usize) as u32 + column;
        Span::new(file, offset(place.line, place.column), offset(place.end_line, place.end_column))
    }

    pub fn diagnostic(&mut self, report: &Report) -> Value {
        let span = report.place.as_ref().map(|place| self.span(place)).unwrap_or_default();
        let related = report.related.iter().map(|related| {
            let span = self.span(&related.place);
            json!({ "location": self.location(span), "message": related.text })
        });
        let related: Vec<Value> = related.collect();
        let lines: Vec<&str> = std::iter::once(&report.message).chain(&report.hints).map(String::as_str).collect();
        let mut diagnostic = json!({
            "range": self.range(span),
            "severity": if report.level == ReportLevel::Error { 1 } else { 2 },
            "source": "pannier",
            "message": lines.join("\n"),
            "relatedInformation": related,
        });
        if let Some(number) = report.code {
            diagnostic["code"] = number.into();
        }
        diagnostic
    }
}
