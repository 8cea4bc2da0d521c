//! Between the protocol's places and ours. It names a file by a URI, and counts columns in UTF-16 units.

use std::collections::HashMap;

use gen_lsp_types as lsp;
use line_index::{LineIndex, WideEncoding, WideLineCol};
use pannier::editor::{Edit, Problem};
use pannier::{SourcePath, Span};

use super::workspace::Workspace;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The lines of a text.
pub struct Lines {
    /// As long as the text, with `?` for a byte that is not UTF-8 and a line feed for a carriage return by itself.
    text: String,
    index: LineIndex,
    /// The length of a byte-order mark that the editor will not count.
    skipped: u32,
}

impl Lines {
    pub fn new(bytes: &[u8], is_open: bool) -> Self {
        let skipped = if !is_open && bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK.len() } else { 0 };
        let mut text = String::with_capacity(bytes.len());
        for chunk in bytes[skipped..].utf8_chunks() {
            text.push_str(chunk.valid());
            text.extend(chunk.invalid().iter().map(|_| '?'));
        }
        if text.contains('\r') {
            text = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n");
        }
        Self { index: LineIndex::new(&text), text, skipped: skipped as u32 }
    }

    pub fn position(&self, offset: u32) -> lsp::Position {
        let offset = self.text.floor_char_boundary(offset.saturating_sub(self.skipped) as usize) as u32;
        let wide = self.index.to_wide(WideEncoding::Utf16, self.index.line_col(offset.into()));
        wide.map_or_else(lsp::Position::default, |it| lsp::Position { line: it.line, character: it.col })
    }

    pub fn range(&self, span: Span) -> lsp::Range {
        lsp::Range { start: self.position(span.start), end: self.position(span.end.max(span.start)) }
    }

    /// A position beyond the end of its line, or of the text, is at that end.
    pub fn offset(&self, lsp::Position { line, character }: lsp::Position) -> u32 {
        let Some(range) = self.index.line(line) else { return self.text.len() as u32 + self.skipped };
        let content = self.text[range].trim_end_matches(['\r', '\n']);
        let narrow =
            self.index.to_utf8(WideEncoding::Utf16, WideLineCol { line, col: character.min(content.len() as u32) });
        let column = content.floor_char_boundary(narrow.map_or(0, |it| it.col as usize));
        u32::from(range.start()) + column as u32 + self.skipped
    }

    /// New lines end as the text's own do.
    pub fn edit(&self, edit: &Edit) -> lsp::TextEdit {
        let has_returns = self.text.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
        let new_text = if has_returns { edit.text.replace('\n', "\r\n") } else { edit.text.clone() };
        lsp::TextEdit { range: self.range(edit.span), new_text }
    }
}

/// A document's text after a change.
pub fn changed(mut text: Vec<u8>, change: lsp::TextDocumentContentChangeEvent) -> Vec<u8> {
    match change {
        lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole) => whole.text.into_bytes(),
        lsp::TextDocumentContentChangeEvent::TextDocumentContentChangePartial(part) => {
            let lines = Lines::new(&text, true);
            let [start, end] = [part.range.start, part.range.end].map(|position| lines.offset(position) as usize);
            text.splice(start..end.max(start), part.text.into_bytes());
            text
        }
    }
}

/// Converts the places of one workspace, reading each file once.
pub struct Documents<'a> {
    workspace: &'a Workspace,
    lines: HashMap<SourcePath, Lines>,
}

impl<'a> Documents<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, lines: HashMap::new() }
    }

    pub fn lines(&mut self, file: SourcePath) -> &Lines {
        let project = &self.workspace.project;
        self.lines
            .entry(file)
            .or_insert_with(|| Lines::new(&project.text(file).unwrap_or_default(), project.is_open(file)))
    }

    pub fn span(&mut self, file: SourcePath, range: lsp::Range) -> Span {
        let lines = self.lines(file);
        Span::new(file, lines.offset(range.start), lines.offset(range.end))
    }

    pub fn range(&mut self, span: Span) -> lsp::Range {
        self.lines(span.file).range(span)
    }

    pub fn location(&mut self, span: Span) -> lsp::Location {
        lsp::Location { uri: self.workspace.uri(span.file), range: self.range(span) }
    }

    pub fn diagnostic(&mut self, problem: &Problem) -> lsp::Diagnostic {
        let related = problem.related.iter().map(|(span, message)| lsp::DiagnosticRelatedInformation {
            location: self.location(*span),
            message: message.clone(),
        });
        let related_information = Some(related.collect());
        let lines: Vec<&str> = std::iter::once(&problem.message).chain(&problem.hints).map(String::as_str).collect();
        lsp::Diagnostic {
            range: self.range(problem.span),
            severity: Some(if problem.is_error {
                lsp::DiagnosticSeverity::Error
            } else {
                lsp::DiagnosticSeverity::Warning
            }),
            code: problem.code.map(|number| lsp::Code::Int(number.into())),
            source: Some("pannier".to_owned()),
            message: lsp::Message::String(lines.join("\n")),
            related_information,
            ..Default::default()
        }
    }

    /// `created` is a file that the editor is to make first. Without one, this is the form that every editor takes.
    pub fn workspace_edit(&mut self, edits: &[Edit], created: Option<SourcePath>) -> lsp::WorkspaceEdit {
        let workspace = self.workspace;
        let by_file = edits.chunk_by(|a, b| a.span.file == b.span.file).map(|edits| {
            let (file, lines) = (edits[0].span.file, self.lines(edits[0].span.file));
            (file, edits.iter().map(|edit| lines.edit(edit)).collect::<Vec<_>>())
        });
        let Some(created) = created else {
            let changes = by_file.map(|(file, edits)| (workspace.uri(file), edits)).collect();
            return lsp::WorkspaceEdit { changes: Some(changes), ..Default::default() };
        };
        let creation = lsp::CreateFile { uri: workspace.uri(created), options: None, annotation_id: None };
        let changes = by_file.map(|(file, edits)| {
            let text_document_identifier = lsp::TextDocumentIdentifier { uri: workspace.uri(file) };
            lsp::DocumentChange::TextDocumentEdit(lsp::TextDocumentEdit {
                text_document: lsp::OptionalVersionedTextDocumentIdentifier {
                    version: workspace.version(file),
                    text_document_identifier,
                },
                edits: edits.into_iter().map(lsp::Edit::TextEdit).collect(),
            })
        });
        let all = std::iter::once(lsp::DocumentChange::CreateFile(creation)).chain(changes);
        lsp::WorkspaceEdit { document_changes: Some(all.collect()), ..Default::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_are_utf16_and_lines_end_in_three_ways() {
        let lines = Lines::new("a\r\n\u{1F4B0}é x\ry".as_bytes(), true);
        for (offset, line, character) in [(1, 0, 1), (3, 1, 0), (7, 1, 2), (10, 1, 4), (12, 2, 0), (13, 2, 1)] {
            let position = lsp::Position { line, character };
            assert_eq!((lines.position(offset), lines.offset(position)), (position, offset));
        }
        assert_eq!([0, 7].map(|line| lines.offset(lsp::Position { line, character: 99 })), [1, 13]);
    }
}
