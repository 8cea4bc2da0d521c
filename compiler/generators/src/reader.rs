//! What the two input languages have in common: names, punctuation, comments and OCaml code in braces.

use pannier_base::{Diagnostic, Name, SourcePath, Span};
use pannier_syntax::ast::{Constant, Ident};
use pannier_syntax::{Embedded, MAX_SOURCE_SIZE, comment_or_literal};

use crate::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Comments {
    OCaml,
    /// Also `/* */` and `//`.
    OCamlAndC,
}

/// Always rests on the start of a token, or at the end.
pub struct Reader<'s> {
    file: SourcePath,
    source: &'s [u8],
    comments: Comments,
    at: usize,
    previous_end: usize,
}

/// A piece of the user's OCaml.
pub struct Code {
    /// Without its delimiters.
    pub span: Span,
    /// Each `$n` outside comments and literals.
    pub references: Vec<(usize, Span)>,
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\'' | 0x80..)
}

impl<'s> Reader<'s> {
    pub fn new(file: SourcePath, source: &'s [u8], comments: Comments) -> Result<Self> {
        let mut reader = Self { file, source, comments, at: 0, previous_end: 0 };
        if source.len() > MAX_SOURCE_SIZE {
            return Err(Diagnostic::error(reader.span(0, 0), "This file is too large. Split it."));
        }
        reader.advance(if source.starts_with(b"\xEF\xBB\xBF") { 3 } else { 0 })?;
        Ok(reader)
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start as u32, end.min(self.source.len()) as u32)
    }

    /// Everything that has not been read.
    pub fn rest(&self) -> &'s [u8] {
        &self.source[self.at..]
    }

    /// The next name, or else the next byte.
    pub fn here(&self) -> Span {
        self.span(self.at, self.at + self.word().len().max(1))
    }

    /// From `start` to the end of the last token.
    pub fn since(&self, start: Span) -> Span {
        self.span(start.start as usize, self.previous_end)
    }

    /// The rest of the file after a token of this length.
    pub fn rest_after(&self, length: usize) -> Span {
        self.span(self.at + length, self.source.len())
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        Diagnostic::error(self.here(), format!("Syntax error: expected {what}"))
    }

    /// Passes a token of this length, and the blanks and comments after it.
    pub fn advance(&mut self, length: usize) -> Result<()> {
        self.at += length;
        self.previous_end = self.at;
        loop {
            let rest = self.rest();
            let line = || rest.iter().position(|byte| *byte == b'\n').unwrap_or(rest.len());
            self.at += match rest {
                [b' ' | b'\t' | b'\r' | b'\n' | b'\x0c', ..] => 1,
                [b'(', b'*', ..] => self.embedded(self.at)?.map_or(1, |comment| comment.end - self.at),
                [b'#', b' ', b'0'..=b'9', ..] if self.at == 0 || self.source[self.at - 1] == b'\n' => line(),
                [b'/', b'/', ..] if self.comments == Comments::OCamlAndC => line(),
                [b'/', b'*', inside @ ..] if self.comments == Comments::OCamlAndC => {
                    let unterminated =
                        || Diagnostic::error(self.span(self.at, self.at + 2), "This comment is never closed");
                    inside.windows(2).position(|pair| pair == b"*/").ok_or_else(unterminated)? + 4
                }
                _ => return Ok(()),
            };
        }
    }

    fn embedded(&self, at: usize) -> Result<Option<Embedded>> {
        comment_or_literal(self.file, self.source, at)
    }

    /// The name or keyword that is next, which is empty if none is.
    pub fn word(&self) -> &'s [u8] {
        let rest = self.rest();
        let starts = rest.first().is_some_and(|first| !matches!(first, b'\'' | b'0'..=b'9'));
        &rest[..rest.iter().take_while(|byte| starts && is_name_byte(**byte)).count()]
    }

    pub fn at(&self, token: &str) -> bool {
        let word = self.word();
        if word.is_empty() { self.rest().starts_with(token.as_bytes()) } else { word == token.as_bytes() }
    }

    pub fn eat(&mut self, token: &str) -> Result<bool> {
        let found = self.at(token);
        if found {
            self.advance(token.len())?;
        }
        Ok(found)
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token)? { Ok(()) } else { Err(self.expected(&format!("'{token}'"))) }
    }

    pub fn name(&mut self) -> Result<Ident> {
        let (word, span) = (self.word(), self.here());
        if word.is_empty() {
            return Err(self.expected("a name"));
        }
        self.advance(word.len())?;
        Ok(Ident { name: Name::from(&String::from_utf8_lossy(word)), span })
    }

    /// The character or string that is next, if one is.
    pub fn literal(&mut self) -> Result<Option<Constant>> {
        // Unlike OCaml, a lexer's pattern may have these two between quotes with no backslash.
        if let [b'\'', byte @ (b'\'' | b'\r'), b'\'', ..] = *self.rest() {
            self.advance(3)?;
            return Ok(Some(Constant::Char(byte)));
        }
        let Some(Embedded { value, end }) = self.embedded(self.at)? else { return Ok(None) };
        self.advance(end - self.at)?;
        Ok(value)
    }

    /// The code between `opening`, which is next, and its `closing`. Braces nest.
    pub fn code(&mut self, opening: &str, closing: &str) -> Result<Code> {
        if !self.at(opening) {
            return Err(self.expected(&format!("OCaml code between '{opening}' and '{closing}'")));
        }
        let start = self.at + opening.len();
        let (mut at, mut depth, mut references) = (start, 0_usize, Vec::new());
        loop {
            let rest = &self.source[at..];
            if let Some(skipped) = self.embedded(at)? {
                at = skipped.end;
                continue;
            }
            if rest.starts_with(closing.as_bytes()) && (depth == 0 || closing != "}") {
                self.advance(at + closing.len() - self.at)?;
                return Ok(Code { span: self.span(start, at), references });
            }
            let mut length = 1;
            match rest {
                [] => {
                    return Err(Diagnostic::error(
                        self.span(self.at, start),
                        format!("This '{opening}' is never closed"),
                    ));
                }
                [b'{', ..] => depth += 1,
                [b'}', ..] => depth = depth.saturating_sub(1),
                [b'$', b'0'..=b'9', ..] => {
                    length += rest[1..].iter().take_while(|byte| byte.is_ascii_digit()).count();
                    let number = String::from_utf8_lossy(&rest[1..length]).parse().unwrap_or(usize::MAX);
                    references.push((number, self.span(at, at + length)));
                }
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                    length = rest.iter().take_while(|it| is_name_byte(**it)).count()
                }
                _ => {}
            }
            at += length;
        }
    }

    /// The type between `<`, which is next, and its `>`.
    pub fn angled(&mut self) -> Result<Span> {
        let rest = self.rest();
        let (mut angles, mut brackets) = (0, 0);
        for (index, pair) in rest.windows(2).enumerate() {
            match pair {
                [_, b'[' | b'('] => brackets += 1,
                [_, b']' | b')'] => brackets -= 1,
                [_, b'<'] if brackets == 0 => angles += 1,
                [before, b'>'] if brackets == 0 && *before != b'-' => angles -= 1,
                _ => {}
            }
            if angles < 0 {
                let span = self.span(self.at + 1, self.at + index + 1);
                self.advance(index + 2)?;
                return Ok(span);
            }
        }
        Err(Diagnostic::error(self.here(), "This '<' is never closed"))
    }
}
