//! Reads one piece of a text at a time, for the `Lexer` of compiled programs, which shows comments and line ends too.

use std::ops::Range;

use pannier_base::SourcePath;

use super::{Kind, Lexed, Lexer, Result};
use crate::Warnings;

pub(crate) enum Piece {
    Newline,
    Comment,
    Directive,
    Token(Kind),
}

/// The first piece after any blanks, where it is, and all that the lexer noted of it.
pub(crate) fn first_piece(
    file: SourcePath,
    source: &[u8],
    starts_line: bool,
    warnings: Warnings,
) -> (Result<Piece>, Range<usize>, Lexed) {
    let mut lexer = Lexer { file, source, at: 0, warnings, out: Lexed::default() };
    let start = lexer.skip(0, |byte| matches!(byte, b' ' | b'\t' | b'\x0c'));
    let line_end = lexer.skip(start, |byte| byte == b'\r');
    lexer.at = start;
    let piece = if lexer.byte(line_end) == b'\n' {
        lexer.at = line_end + 1;
        Ok(Piece::Newline)
    } else if source[start..].starts_with(b"(*") {
        lexer.comment().map(|()| Piece::Comment)
    } else if starts_line && lexer.byte(start) == b'#' && lexer.line_directive() {
        Ok(Piece::Directive)
    } else {
        lexer.token().map(Piece::Token)
    };
    (piece, start..lexer.at, lexer.out)
}
