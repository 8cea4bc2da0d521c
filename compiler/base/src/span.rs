//! Places in source files.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::SourcePath;

/// A range of bytes in one file. The default is no place at all, for generated code and predefined names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: SourcePath,
    pub start: u32,
    pub end: u32,
    /// The parser or a rewriter made up what stands here, so nobody is warned that it is unused.
    pub ghost: bool,
    /// Zero in a parsed text. A rewriter gives one place to many nodes, and the checker knows a node by its span, so
    /// the places of a rewritten tree are numbered.
    pub serial: u32,
    /// Zero, except in inlined code, where it numbers the optimiser's record of the call that was replaced.
    pub copy: u16,
}

impl Span {
    pub fn new(file: SourcePath, start: u32, end: u32) -> Self {
        Self { file, start, end, ghost: false, serial: 0, copy: 0 }
    }

    /// The start of a file, for a diagnostic about the whole of it.
    pub fn start_of(file: SourcePath) -> Self {
        Self::new(file, 0, 0)
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end.max(self.start), ..self }
    }

    pub fn as_ghost(self) -> Span {
        Span { ghost: true, ..self }
    }

    /// The range alone, which is equal for all nodes that stand there.
    pub fn plain(self) -> Span {
        Self::new(self.file, self.start, self.end)
    }

    /// The same place, in whichever inlined copy.
    pub fn uncopied(self) -> Span {
        Span { copy: 0, ..self }
    }

    pub fn encloses(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    pub fn is_none(self) -> bool {
        self.file.is_empty()
    }
}

/// A span as OCaml reports it: lines count from 1, and columns are bytes from 0. A rewriter may state any numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extent {
    pub file: SourcePath,
    pub line: i32,
    pub column: i32,
    pub end_line: i32,
    pub end_column: i32,
    /// The end, counted from the start of the first line.
    pub end_offset: i32,
}

/// `File "a.ml", line 3, characters 14-19`, or `lines 3-5` for a span over several.
impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { file, column, end_column, .. } = *self;
        let line = self.line.max(1);
        let end_line = if self.end_line > 0 { self.end_line } else { line };
        match line == end_line {
            true => write!(f, "File \"{file}\", line {line}")?,
            false => write!(f, "File \"{file}\", lines {line}-{end_line}")?,
        }
        if column >= 0 && end_column >= 0 { write!(f, ", characters {column}-{end_column}") } else { Ok(()) }
    }
}
