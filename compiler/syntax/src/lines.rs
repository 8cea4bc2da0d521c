//! From byte offsets to the files, lines and columns that users see.

use pannier_base::{SourcePath, Span};

use crate::Warnings;
use crate::lexer::lex;

/// A line such as `# 12 "lexer.mll"`, which renumbers the lines after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LineDirective {
    /// An offset within the directive's own line.
    pub offset: u32,
    pub file: SourcePath,
    pub line: u32,
}

/// A place as OCaml reports it: lines count from 1, and columns are bytes from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub file: SourcePath,
    pub line: u32,
    pub column: u32,
}

/// The lines of one source file.
#[derive(Clone, Debug)]
pub struct LineTable {
    file: SourcePath,
    starts: Vec<u32>,
    directives: Vec<LineDirective>,
}

impl LineTable {
    /// The table for any source, even one that does not parse.
    pub fn new(file: SourcePath, source: &[u8]) -> Self {
        let may_renumber = source.split(|byte| *byte == b'\n').any(|line| line.starts_with(b"#"));
        let directives = if may_renumber { lex(file, source, Warnings::silent()).directives } else { Vec::new() };
        Self::with_directives(file, source, directives)
    }

    pub(crate) fn with_directives(file: SourcePath, source: &[u8], directives: Vec<LineDirective>) -> Self {
        let after_newlines = source.iter().zip(1..).filter(|(byte, _)| **byte == b'\n').map(|(_, next)| next);
        Self { file, starts: std::iter::once(0).chain(after_newlines).collect(), directives }
    }

    /// The index, from 0, of the physical line that holds `offset`.
    fn line_index(&self, offset: u32) -> usize {
        self.starts.partition_point(|start| *start <= offset) - 1
    }

    pub fn position(&self, offset: u32) -> Position {
        let index = self.line_index(offset);
        let start = self.starts[index];
        let earlier = &self.directives[..self.directives.partition_point(|directive| directive.offset < start)];
        let (file, line) = match earlier.last() {
            Some(last) => (last.file, last.line.saturating_add((index - self.line_index(last.offset) - 1) as u32)),
            None => (self.file, index as u32 + 1),
        };
        Position { file, line, column: offset - start }
    }

    /// The offset at which the physical line `line`, counted from 1, starts.
    pub fn line_start(&self, line: u32) -> Option<u32> {
        self.starts.get(line.checked_sub(1)? as usize).copied()
    }

    /// The part of a span that is on its first line.
    pub fn first_line(&self, span: Span) -> Span {
        let next = self.starts.get(self.starts.partition_point(|&start| start <= span.start));
        Span { end: next.map_or(span.end, |&next| span.end.min(next - 1)), ..span }
    }

    /// `File "a.ml", line 3, characters 14-19`, or `lines 3-5` for a span over several.
    pub fn describe(&self, span: Span) -> String {
        let (start, end) = (self.position(span.start), self.position(span.end));
        let lines = if start.line == end.line {
            format!("line {}", start.line)
        } else {
            format!("lines {}-{}", start.line, end.line)
        };
        format!("File \"{}\", {lines}, characters {}-{}", start.file, start.column, end.column)
    }
}
