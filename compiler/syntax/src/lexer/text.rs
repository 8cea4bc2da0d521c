//! Characters, strings, quoted strings and comments.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span};

use super::{Fault, Kind, Lexer, Result, is_blank, is_identifier_byte, letters};
use crate::Warning;
use crate::ast::{Ident, LiteralKind, Text};

/// The opening of `{%extension delimiter|`.
struct QuotedOpening<'s> {
    kind: Kind,
    delimiter: &'s [u8],
    end: usize,
}

/// The code and length of the escape sequence that starts `text`, after its backslash. The code may exceed a byte.
fn escape_sequence(text: &[u8]) -> Option<(u32, usize)> {
    let number = |digits: &[u8], radix| {
        digits.iter().try_fold(0, |value, digit| Some(value * radix + char::from(*digit).to_digit(radix)?))
    };
    match *text {
        [byte @ (b'\\' | b'\'' | b'"' | b' '), ..] => Some((byte.into(), 1)),
        [b'n', ..] => Some((10, 1)),
        [b't', ..] => Some((9, 1)),
        [b'b', ..] => Some((8, 1)),
        [b'r', ..] => Some((13, 1)),
        [b'x', a, b, ..] => Some((number(&[a, b], 16)?, 3)),
        [b'o', a, b, c, ..] => Some((number(&[a, b, c], 8)?, 4)),
        [a, b, c, ..] => Some((number(&[a, b, c], 10)?, 3)),
        _ => None,
    }
}

/// The text of a quoted string or a comment, whose lines end alike on every system.
pub(crate) fn without_carriage_returns(text: &[u8]) -> Arc<[u8]> {
    if !text.contains(&b'\r') {
        return text.into();
    }
    (0..text.len()).filter(|index| !text[*index..].starts_with(b"\r\n")).map(|index| text[index]).collect()
}

/// The name in `{%name|...|}`, which is the `text` at `span`.
pub(crate) fn extension_name(text: &[u8], span: Span) -> Ident {
    let start = text.iter().take_while(|byte| matches!(byte, b'{' | b'%')).count();
    let end = start + text[start..].iter().take_while(|byte| !is_blank(**byte) && **byte != b'|').count();
    let span = Span { start: span.start + start as u32, end: span.start + end as u32, ..span };
    Ident { name: Name::from(&String::from_utf8_lossy(&text[start..end])), span }
}

impl<'s> Lexer<'s> {
    /// The code and end of the character literal whose opening quote is at `start`, if there is one.
    fn character_at(&self, start: usize) -> Option<(u32, usize)> {
        let (code, length) = match self.source[start + 1..] {
            [b'\r', b'\n', ..] => (10, 2),
            [b'\\', ref rest @ ..] => escape_sequence(rest).map(|(code, length)| (code, length + 1))?,
            [] | [b'\'' | b'\r', ..] => return None,
            [byte, ..] => (byte.into(), 1),
        };
        (self.byte(start + 1 + length) == b'\'').then_some((code, start + length + 2))
    }

    /// A character literal, or the quote of a type variable.
    pub(super) fn character(&mut self) -> Result<Kind> {
        let start = self.at;
        let Some((code, end)) = self.character_at(start) else {
            return match self.source[start + 1..] {
                [b'\'', ..] => self.error(
                    Fault::EmptyCharacter,
                    start,
                    start + 2,
                    "There is no character between these quotes. A space is written ' '.",
                ),
                [b'\\', next, ..] if next != b'#' => self.illegal_escape(start, start + 3, "no such character"),
                _ => Ok(self.take(1, Kind::Quote)),
            };
        };
        let code = self.escaped_byte(code, start, end)?;
        self.out.literals.push(LiteralKind::Char(code));
        self.at = end;
        Ok(Kind::Char)
    }

    fn illegal_escape<T>(&self, start: usize, end: usize, reason: &str) -> Result<T> {
        let text = String::from_utf8_lossy(&self.source[start..end]);
        self.error(Fault::Escape, start, end, format!("The escape {text} stands for nothing: {reason}"))
    }

    fn escaped_byte(&self, code: u32, start: usize, end: usize) -> Result<u8> {
        u8::try_from(code).or_else(|_| self.illegal_escape(start, end, &format!("a byte is at most 255, not {code}")))
    }

    pub(super) fn string(&mut self) -> Result<Kind> {
        let start = self.at;
        let mut bytes = Vec::new();
        self.at += 1;
        loop {
            let stop = self.skip(self.at, |byte| !matches!(byte, b'"' | b'\\' | b'\r' | b'\n'));
            bytes.extend_from_slice(&self.source[self.at..stop]);
            self.at = stop;
            match self.source[stop..] {
                [] => return self.error(Fault::OpenString, start, start + 1, "This string is never closed"),
                [b'"', ..] => break,
                [b'\\', ..] => self.string_escape(&mut bytes)?,
                [b'\r', b'\n', ..] => self.at += 1,
                [byte, ..] => {
                    bytes.push(byte);
                    self.at += 1;
                }
            }
        }
        let text = Text { bytes: bytes.into(), span: self.span(start + 1, self.at), delimiter: None };
        self.out.literals.push(LiteralKind::String(text));
        Ok(self.take(1, Kind::String))
    }

    fn string_escape(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        let start = self.at;
        let line_end = self.skip(start + 1, |byte| byte == b'\r');
        let hex_end = self.skip(start + 3, |byte| byte.is_ascii_hexdigit());
        if let Some((code, length)) = escape_sequence(&self.source[start + 1..]) {
            self.at += 1 + length;
            bytes.push(self.escaped_byte(code, start, self.at)?);
        } else if self.byte(line_end) == b'\n' {
            self.at = self.skip(line_end + 1, is_blank);
        } else if self.source[start..].starts_with(b"\\u{") && hex_end > start + 3 && self.byte(hex_end) == b'}' {
            self.at = hex_end + 1;
            let digits = String::from_utf8_lossy(&self.source[start + 3..hex_end]);
            let scalar = u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32).filter(|_| digits.len() <= 6);
            let Some(scalar) = scalar else {
                return self.illegal_escape(start, self.at, "Unicode has no such character");
            };
            bytes.extend_from_slice(scalar.encode_utf8(&mut [0; 4]).as_bytes());
        } else {
            let message = "this backslash starts no escape, so it is kept as it is.\nWrite \\\\ for a backslash, or use a quoted string.";
            self.warn(Warning::IllegalBackslash, start, start + 2, message);
            bytes.push(b'\\');
            self.at += 1;
        }
        Ok(())
    }

    fn quoted_opening(&self, brace: usize) -> Option<QuotedOpening<'s>> {
        let name = self.skip(brace + 1, |byte| byte == b'%');
        let kind = [Kind::String, Kind::QuotedExtension, Kind::QuotedItemExtension].get(name - brace - 1).copied()?;
        let mut start = name;
        if kind != Kind::String {
            start = self.skip(name, |byte| byte == b'.' || is_identifier_byte(byte));
            start = self.skip((start > name).then_some(start)?, is_blank);
        }
        let bar = self.skip(start, |byte| matches!(byte, b'a'..=b'z' | b'_' | 0x80..));
        (self.byte(bar) == b'|' && letters::is_lowercase(&self.source[start..bar])).then(|| QuotedOpening {
            kind,
            delimiter: &self.source[start..bar],
            end: bar + 1,
        })
    }

    /// The contents and the end of a quoted string.
    fn quoted_contents(&self, opening: &QuotedOpening<'_>) -> Option<(&'s [u8], usize)> {
        let closing = [b"|", opening.delimiter, b"}"].concat();
        let rest = &self.source[opening.end..];
        let length = rest.windows(closing.len()).position(|window| window[0] == b'|' && window == closing)?;
        Some((&rest[..length], opening.end + length + closing.len()))
    }

    pub(super) fn brace_or_quoted_string(&mut self) -> Result<Kind> {
        let Some(opening) = self.quoted_opening(self.at) else { return Ok(self.take(1, Kind::OpenBrace)) };
        let Some((text, end)) = self.quoted_contents(&opening) else {
            return self.error(Fault::OpenString, self.at, opening.end, "This string is never closed");
        };
        self.out.literals.push(LiteralKind::String(Text {
            bytes: without_carriage_returns(text),
            span: self.span(opening.end, opening.end + text.len()),
            delimiter: Some(letters::identifier_name(opening.delimiter)),
        }));
        self.at = end;
        Ok(opening.kind)
    }

    /// Skips a comment, within which comments nest and literals hide a closing `*)`.
    pub(super) fn comment(&mut self) -> Result<()> {
        let start = self.at;
        if self.byte(start + 2) == b')' {
            self.warn(Warning::CommentStart, start, start + 3, "(*) opens a comment. For the operator, write ( * ).");
        }
        let is_doc = self.byte(start + 2) == b'*' && self.byte(start + 3) != b'*';
        let mut innermost = (start, start + 2 + usize::from(is_doc));
        let mut enclosing = Vec::new();
        self.at += 2;
        loop {
            let at = self.skip(self.at, |byte| !matches!(byte, b'(' | b'*' | b'"' | b'{' | b'\''));
            self.at = match self.source[at..] {
                [] => return self.error(Fault::OpenComment, innermost.0, innermost.1, "This comment is never closed"),
                [b'(', b'*', ..] => {
                    enclosing.push(std::mem::replace(&mut innermost, (at, at + 2)));
                    at + 2
                }
                [b'*', b')', ..] => {
                    self.at = at + 2;
                    let Some(outer) = enclosing.pop() else { break };
                    innermost = outer;
                    at + 2
                }
                _ => self.skip_literal_in_comment(at).ok_or_else(|| {
                    self.out.fault.set(Fault::OpenStringInComment);
                    let message = "A string in this comment is never closed, so the comment is not either";
                    Diagnostic::error(self.span(innermost.0, innermost.1), message)
                        .label(self.span(at, at + 1), "the string opens here")
                })?,
            };
        }
        if is_doc {
            self.out.docs.doc_comment(self.span(start, self.at))
        } else {
            self.out.docs.comment()
        }
        Ok(())
    }

    /// The end of the literal at `at`, or the next byte if none starts there. `None` if a string never ends.
    fn skip_literal_in_comment(&self, at: usize) -> Option<usize> {
        match self.source[at] {
            b'"' => {
                let mut next = at + 1;
                loop {
                    next = self.skip(next, |byte| byte != b'"' && byte != b'\\');
                    match self.source.get(next)? {
                        b'"' => return Some(next + 1),
                        _ => next += 2,
                    }
                }
            }
            b'{' => self.quoted_opening(at).map_or(Some(at + 1), |opening| Some(self.quoted_contents(&opening)?.1)),
            b'\'' if self.continues_word(at) => Some(self.skip(at, is_identifier_byte)),
            b'\'' if self.byte(at + 1) == b'\'' => Some(at + 2),
            b'\'' => Some(self.character_at(at).map_or(at + 1, |(_, end)| end)),
            _ => Some(at + 1),
        }
    }

    /// Whether the quote at `at` belongs to a word that started since the last thing skipped, as in `don't`.
    fn continues_word(&self, at: usize) -> bool {
        let mut word = self.source[self.at..at].iter().rev().take_while(|byte| is_identifier_byte(**byte));
        word.any(|byte| !byte.is_ascii_digit())
    }
}
