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

/// OCaml's `Lexing.position`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LexingPosition {
    pub file: SourcePath,
    pub line: i32,
    pub line_start: i32,
    pub offset: i32,
}

impl LexingPosition {
    /// Both ends of `Location.none`.
    pub fn none() -> Self {
        Self { file: SourcePath::from("_none_"), line: 0, line_start: 0, offset: -1 }
    }
}

/// The lines of one source file.
#[derive(Clone, Debug)]
pub struct LineTable {
    file: SourcePath,
    starts: Vec<u32>,
    length: u32,
    directives: Vec<LineDirective>,
    /// The places of a rewritten tree that are not in this text, with their spans, in the order of serial numbers.
    stated: Vec<(Span, [LexingPosition; 2])>,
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
        let starts = std::iter::once(0).chain(after_newlines).collect();
        Self { file, starts, length: source.len() as u32, directives, stated: Vec::new() }
    }

    pub(crate) fn file(&self) -> SourcePath {
        self.file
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

    fn lexing_position(&self, offset: u32) -> LexingPosition {
        let Position { file, line, column } = self.position(offset);
        LexingPosition { file, line: line as i32, line_start: (offset - column) as i32, offset: offset as i32 }
    }

    /// Gives `span` the range of this text that a rewriter means by `ends`. A place that is not here is remembered, and
    /// its span is left as it is.
    pub(crate) fn admit(&mut self, span: Span, ends: [LexingPosition; 2]) -> Span {
        let [start, end] = ends.map(|end| end.offset as u32);
        if start <= end && end <= self.length && ends == [start, end].map(|offset| self.lexing_position(offset)) {
            return Span { start, end, ..span };
        }
        self.stated.push((span, ends));
        span
    }

    pub(crate) fn stated(&self, span: Span) -> Option<[LexingPosition; 2]> {
        let (known, ends) = self.stated[self.stated.binary_search_by_key(&span.serial, |it| it.0.serial).ok()?];
        (known.file == span.file).then_some(ends)
    }

    pub(crate) fn lexing_positions(&self, span: Span) -> [LexingPosition; 2] {
        self.stated(span).unwrap_or_else(|| [span.start, span.end].map(|offset| self.lexing_position(offset)))
    }
}
