//! The parser's entry points.

use crate::ast::{Signature, Structure};
use crate::{Diagnostic, LineTable, Name, Span, Warnings};

#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    pub warnings: Warnings,
    /// `-unsafe`: `a.(i)` means `Array.unsafe_get a i`, and likewise for strings and bigarrays.
    pub unchecked_indexing: bool,
}

#[derive(Clone, Debug)]
pub struct Parsed<Tree> {
    pub tree: Tree,
    pub lines: LineTable,
    pub warnings: Vec<Diagnostic>,
}

/// Parses an `.ml` file, stopping at the first error.
pub fn parse_implementation(file: Name, _: &[u8], _: ParseOptions) -> Result<Parsed<Structure>, Diagnostic> {
    Err(Diagnostic::error(Span { file, start: 0, end: 0 }, "Parsing is unsupported"))
}

/// Parses an `.mli` file, stopping at the first error.
pub fn parse_interface(file: Name, _: &[u8], _: ParseOptions) -> Result<Parsed<Signature>, Diagnostic> {
    Err(Diagnostic::error(Span { file, start: 0, end: 0 }, "Parsing is unsupported"))
}
