//! The tokens of a text that may have lexical errors, for an editor.

use pannier_base::{Diagnostic, SourcePath};

use super::{BYTE_ORDER_MARK, Fault, Kind, Lexed, Lexer};
use crate::Warnings;

/// A token, by its place in the text.
#[derive(Clone, Copy, Debug)]
pub struct Lexeme {
    pub class: LexemeClass,
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LexemeClass {
    Lowercase,
    Capitalised,
    /// `~name:` or `?name:`
    Label,
    Keyword,
    Literal,
    /// One that a program can define.
    Operator,
    Punctuation,
}

/// Every token of a text, leaving out comments and what has an error.
pub fn lexemes(source: &[u8]) -> Vec<Lexeme> {
    use Kind::*;
    let class = |kind| match kind {
        Lower => LexemeClass::Lowercase,
        Upper => LexemeClass::Capitalised,
        Label | OptionalLabel => LexemeClass::Label,
        Number | Char | String | QuotedExtension | QuotedItemExtension => LexemeClass::Literal,
        Prefix | Comparison | Concatenation | Sum | Product | Power | HashOperator | DotOperator | LetOperator
        | AndOperator | Bang | Plus | PlusDot | PlusEqual | Minus | MinusDot | Star | Percent | Equal | Less
        | Greater | BarBar | Ampersand | AmpersandAmpersand | ColonEqual => LexemeClass::Operator,
        _ if kind.is_keyword() => LexemeClass::Keyword,
        _ => LexemeClass::Punctuation,
    };
    let tokens = lex_past_errors(SourcePath::default(), source, Warnings::silent()).0.tokens;
    let tokens = tokens.into_iter().filter(|token| token.kind != EndOfFile);
    tokens.map(|token| Lexeme { class: class(token.kind), start: token.start, end: token.end }).collect()
}

/// Skips each error. A string or a comment that is never closed is taken to end with its line.
pub(crate) fn lex_past_errors(file: SourcePath, source: &[u8], warnings: Warnings) -> (Lexed, Vec<Diagnostic>) {
    let at = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let (mut lexer, mut errors) = (Lexer { file, source, at, warnings, out: Lexed::default() }, Vec::new());
    let mut resumed = 0;
    while let Err(error) = lexer.run() {
        let (start, end) = (error.span.start as usize, error.span.end as usize);
        let next = match lexer.out.fault.get() {
            Fault::OpenComment | Fault::OpenString | Fault::OpenStringInComment | Fault::Escape => {
                lexer.skip(start, |byte| byte != b'\n')
            }
            _ => end,
        };
        resumed = next.max(resumed + 1).min(source.len());
        lexer.at = resumed;
        errors.push(*error);
    }
    (lexer.out, errors)
}
