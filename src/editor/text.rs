//! A source as a row of tokens, for the questions that a typed index is too coarse for.

use std::ops::Range;

use pannier_base::{SourcePath, Span};
use pannier_syntax::{Lexeme, LexemeClass};

use crate::files::Bytes;

pub struct Text {
    pub file: SourcePath,
    pub bytes: Bytes,
    pub lexemes: Vec<Lexeme>,
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'' | 0x80..)
}

impl Text {
    pub fn new(file: SourcePath, bytes: Bytes) -> Self {
        Self { file, lexemes: pannier_syntax::lexemes(&bytes), bytes }
    }

    /// Nothing, where the span is not in the text or not UTF-8.
    pub fn slice(&self, span: Span) -> &str {
        self.bytes
            .get(span.start as usize..span.end as usize)
            .and_then(|it| str::from_utf8(it).ok())
            .unwrap_or_default()
    }

    pub fn span(&self, token: usize) -> Span {
        let (start, end) = self.lexemes.get(token).map_or((0, 0), |it| (it.start, it.end));
        Span::new(self.file, start, end)
    }

    /// The spelling of a token, which is empty beyond either end.
    pub fn token(&self, token: usize) -> &str {
        self.slice(self.span(token))
    }

    pub fn before(&self, token: usize, distance: usize) -> &str {
        self.token(token.wrapping_sub(distance))
    }

    /// The name that a token holds, which for a label is without its sigil and its colon.
    pub fn name_span(&self, token: usize) -> Span {
        let span = self.span(token);
        match self.lexemes.get(token).map(|it| it.class) {
            Some(LexemeClass::Label) => Span { start: span.start + 1, end: span.end - 1, ..span },
            _ => span,
        }
    }

    /// The tokens that lie within a span.
    pub fn within(&self, span: Span) -> Range<usize> {
        let first = self.lexemes.partition_point(|it| it.start < span.start);
        first..self.lexemes.partition_point(|it| it.end <= span.end).max(first)
    }

    /// The token with which a declaration names what it declares. A type variable may be spelled alike.
    pub fn declaring(&self, span: Span, name: &str) -> Option<usize> {
        self.within(span).find(|&token| self.slice(self.name_span(token)) == name && self.before(token, 1) != "'")
    }

    /// The token with which a use ends, if that is its name.
    pub fn using(&self, span: Span, name: &str) -> Option<usize> {
        self.within(span).rfind(|&token| self.token(token) != ")").filter(|&token| self.token(token) == name)
    }

    /// How much deeper in brackets the text is after a token.
    pub fn nesting(&self, token: usize) -> i32 {
        match self.token(token) {
            "begin" | "struct" | "sig" | "object" | "do" => 1,
            ")" | "]" | "}" | "|]" | ">}" | "end" | "done" => -1,
            other => {
                i32::from(self.lexemes[token].class == LexemeClass::Punctuation && other.starts_with(['(', '[', '{']))
            }
        }
    }

    /// The token that closes a bracket.
    pub fn closing(&self, opening: usize) -> Option<usize> {
        let mut depth = 0;
        (opening..self.lexemes.len()).find(|&token| {
            depth += self.nesting(token);
            depth == 0
        })
    }

    /// The brackets that are open at a token, innermost first.
    fn open_brackets(&self, token: usize) -> impl Iterator<Item = &str> {
        let mut closed = 0;
        let is_open = move |&earlier: &usize| {
            let is_open = closed == 0 && self.nesting(earlier) > 0;
            closed = (closed - self.nesting(earlier)).max(0);
            is_open
        };
        (0..token.min(self.lexemes.len())).rev().filter(is_open).map(|earlier| self.token(earlier))
    }

    pub fn is_in_braces(&self, token: usize) -> bool {
        self.open_brackets(token).next() == Some("{")
    }

    /// Where the line that has an offset starts.
    pub fn line_start(&self, offset: u32) -> u32 {
        let before = &self.bytes[..(offset as usize).min(self.bytes.len())];
        before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline as u32 + 1)
    }

    /// The blanks at the start of the line that has an offset.
    pub fn indentation(&self, offset: u32) -> &str {
        let start = self.line_start(offset);
        let blanks = self.bytes[start as usize..].iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
        self.slice(Span::new(self.file, start, start + blanks as u32))
    }

    /// Whether only blanks stand before an offset on its line.
    pub fn starts_line(&self, offset: u32) -> bool {
        self.line_start(offset) + self.indentation(offset).len() as u32 >= offset
    }
}
