//! A generated OCaml file, in which the user's code keeps its place.

use pannier_base::{SourcePath, Span};
use pannier_syntax::LineTable;

pub struct Output<'s> {
    source: &'s [u8],
    lines: LineTable,
    /// The name under which generated code is reported.
    own_name: String,
    text: Vec<u8>,
    newlines: usize,
}

/// Code further along a line than this is not indented to its column, which would make the output quadratic.
const MAX_COLUMN: usize = 1000;

impl<'s> Output<'s> {
    /// The file with this `extension` that is made from `source`.
    pub fn new(file: SourcePath, source: &'s [u8], extension: &str) -> Self {
        let own_name = format!("{}.{extension}", file.rsplit_once('.').map_or(file.as_str(), |parts| parts.0));
        Self { source, lines: LineTable::new(file, source), own_name, text: Vec::new(), newlines: 0 }
    }

    pub fn line(&mut self, line: impl AsRef<[u8]>) {
        let line = line.as_ref();
        self.newlines += line.iter().filter(|byte| **byte == b'\n').count() + 1;
        self.text.extend_from_slice(line);
        self.text.push(b'\n');
    }

    pub fn slice(&self, span: Span) -> &'s [u8] {
        &self.source[span.start as usize..span.end as usize]
    }

    /// Writes `text` as if it stood at `offset` in the source.
    pub fn placed(&mut self, offset: u32, text: &[u8]) {
        let position = self.lines.position(offset);
        self.directive(position.line as usize, &position.file);
        self.text.resize(self.text.len() + (position.column as usize).min(MAX_COLUMN), b' ');
        self.line(text);
        self.directive(self.newlines + 2, &self.own_name.clone());
    }

    pub fn copy(&mut self, span: Span) {
        self.placed(span.start, self.slice(span));
    }

    /// Copies definitions and ends them, so that an unfinished one is reported in the source too.
    pub fn definitions(&mut self, span: Span) {
        self.placed(span.start, &[self.slice(span), b";;"].concat());
    }

    /// Writes `text` in parentheses that take the places of the delimiters around `span`.
    pub fn parenthesised(&mut self, span: Span, text: &[u8]) {
        self.placed(span.start - 1, &[b"(", text, b")"].concat());
    }

    fn directive(&mut self, line: usize, file: &str) {
        self.line(format!("# {line} \"{}\"", file.replace(['"', '\n', '\r'], "_")));
    }

    pub fn finish(self) -> Vec<u8> {
        self.text
    }
}

/// An OCaml string that holds each number in two bytes, the lower first.
pub fn table(numbers: impl IntoIterator<Item = u16>) -> String {
    let mut text = String::from("\"");
    for byte in numbers.into_iter().flat_map(u16::to_le_bytes) {
        text.push('\\');
        text.extend([byte / 100, byte / 10 % 10, byte % 10].map(|digit| char::from(b'0' + digit)));
    }
    text + "\""
}
