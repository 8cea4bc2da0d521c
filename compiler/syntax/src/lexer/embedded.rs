//! OCaml's comments and literals for other languages that embed them, as `.mll` and `.mly` files do.

use pannier_base::{Diagnostic, SourcePath};

use super::{Lexed, Lexer};
use crate::Warnings;
use crate::ast::{Constant, Literal};

pub struct Embedded {
    /// Nothing for a comment.
    pub value: Option<Constant>,
    pub end: usize,
}

/// The comment, character, string or quoted string that starts at `start`, if one does.
pub fn comment_or_literal(file: SourcePath, source: &[u8], start: usize) -> Result<Option<Embedded>, Diagnostic> {
    let rest = source.get(start..).unwrap_or_default();
    if !matches!(rest, [b'(', b'*', ..] | [b'\'' | b'"' | b'{', ..]) {
        return Ok(None);
    }
    let mut lexer = Lexer { file, source, at: start, warnings: Warnings::silent(), out: Lexed::default() };
    let is_comment = rest[0] == b'(';
    if is_comment { lexer.comment() } else { lexer.token().map(drop) }.map_err(|error| *error)?;
    let value =
        lexer.out.literals.pop().map(|kind| Literal { kind, span: lexer.span(start, lexer.at) }.value()).transpose()?;
    Ok((is_comment || value.is_some()).then_some(Embedded { value, end: lexer.at }))
}
