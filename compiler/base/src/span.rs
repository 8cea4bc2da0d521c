//! Places in source files.

use serde::{Deserialize, Serialize};

use crate::SourcePath;

/// A range of bytes in one file. The default is no place at all, for generated code and predefined names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Span {
    pub file: SourcePath,
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The start of a file, for a diagnostic about the whole of it.
    pub fn start_of(file: SourcePath) -> Self {
        Self { file, start: 0, end: 0 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn is_none(self) -> bool {
        self.file.is_empty()
    }
}
