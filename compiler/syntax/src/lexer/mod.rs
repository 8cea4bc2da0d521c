//! Cuts a source file into tokens, all at once. A lexical error ends the list with an invalid token, so that a syntax
//! error earlier in the file is still the one reported.

mod doc;
mod embedded;
mod letters;
#[cfg(not(in_programs))]
mod lexeme;
mod number;
mod piece;
mod text;
mod token;

pub(crate) use doc::{Claim, DocComment, DocComments};
pub use embedded::{Embedded, comment_or_literal};
pub(crate) use letters::identifier_name;
#[cfg(not(in_programs))]
pub(crate) use lexeme::lex_past_errors;
#[cfg(not(in_programs))]
pub use lexeme::{Lexeme, LexemeClass, lexemes};
pub(crate) use piece::{Piece, first_piece};
pub(crate) use text::{extension_name, without_carriage_returns};
pub(crate) use token::{Kind, Token};

use std::cell::Cell;

use pannier_base::{Diagnostic, SourcePath, Span};

use crate::ast::LiteralKind;
use crate::lines::LineDirective;
use crate::{Warning, Warnings};

pub(crate) type Result<T> = std::result::Result<T, Box<Diagnostic>>;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Default)]
pub(crate) struct Lexed {
    /// Ends with [`Kind::EndOfFile`] or [`Kind::Invalid`].
    pub tokens: Vec<Token>,
    pub literals: Vec<LiteralKind>,
    pub docs: DocComments,
    pub directives: Vec<LineDirective>,
    pub warnings: Vec<Diagnostic>,
    /// Why the last token is invalid.
    pub error: Option<Box<Diagnostic>>,
    pub fault: Cell<Fault>,
}

/// The kinds of lexical error, in the order of `Parser__engine.fault`.
#[derive(Clone, Copy, Default)]
pub(crate) enum Fault {
    #[default]
    Character,
    Escape,
    OpenComment,
    OpenString,
    OpenStringInComment,
    EmptyCharacter,
    KeywordLabel,
    CapitalLabel,
    Literal,
    Encoding,
    Letter,
    CapitalRawIdentifier,
}

struct Lexer<'s> {
    file: SourcePath,
    source: &'s [u8],
    at: usize,
    warnings: Warnings,
    out: Lexed,
}

pub(crate) fn lex(file: SourcePath, source: &[u8], warnings: Warnings) -> Lexed {
    let at = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let out = Lexed { tokens: Vec::with_capacity(source.len() / 4), ..Lexed::default() };
    let mut lexer = Lexer { file, source, at, warnings, out };
    if let Err(error) = lexer.run() {
        let Span { start, end, .. } = error.span;
        lexer.out.tokens.push(Token { kind: Kind::Invalid, start, end, literal: 0 });
        lexer.out.error = Some(error);
    }
    lexer.out
}

fn is_identifier_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'\'')
}

fn is_operator_byte(byte: u8) -> bool {
    may_follow_dot(byte) || matches!(byte, b'.' | b'<' | b'~')
}

fn may_follow_dot(byte: u8) -> bool {
    matches!(
        byte,
        b'!' | b'$' | b'%' | b'&' | b'*' | b'+' | b'-' | b'/' | b':' | b'=' | b'>' | b'?' | b'@' | b'^' | b'|'
    )
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl Lexer<'_> {
    fn run(&mut self) -> Result<()> {
        loop {
            self.skip_trivia()?;
            let (start, literal) = (self.at as u32, self.out.literals.len() as u32);
            let kind = self.token()?;
            self.out.tokens.push(Token { kind, start, end: self.at as u32, literal });
            self.out.docs.token(start, self.at as u32);
            if kind == Kind::EndOfFile {
                return Ok(());
            }
        }
    }

    /// The byte at `offset`, or zero past the end.
    #[inline]
    fn byte(&self, offset: usize) -> u8 {
        self.source.get(offset).copied().unwrap_or(0)
    }

    /// The first offset from `offset` on whose byte fails `test`.
    #[inline]
    fn skip(&self, mut offset: usize, test: impl Fn(u8) -> bool) -> usize {
        while offset < self.source.len() && test(self.source[offset]) {
            offset += 1;
        }
        offset
    }

    fn span(&self, start: usize, end: usize) -> Span {
        Span::new(self.file, start as u32, end.min(self.source.len()) as u32)
    }

    fn error<T>(&self, fault: Fault, start: usize, end: usize, message: impl Into<String>) -> Result<T> {
        self.out.fault.set(fault);
        Err(Box::new(Diagnostic::error(self.span(start, end), message)))
    }

    fn warn(&mut self, warning: Warning, start: usize, end: usize, message: &str) {
        self.out.warnings.extend(self.warnings.report(warning, self.span(start, end), message));
    }

    fn skip_trivia(&mut self) -> Result<()> {
        loop {
            match self.byte(self.at) {
                b' ' | b'\t' | b'\x0c' => self.at += 1,
                b'\n' => {
                    self.out.docs.newline();
                    self.at += 1;
                }
                b'\r' if matches!(self.byte(self.at + 1), b'\n' | b'\r') => self.at += 1,
                b'(' if self.byte(self.at + 1) == b'*' => self.comment()?,
                b'#' if self.line_directive() => {}
                _ => return Ok(()),
            }
        }
    }

    /// Consumes a line such as `# 12 "lexer.mll"`, if this is one.
    fn line_directive(&mut self) -> bool {
        let before = &self.source[..self.at];
        if !(before.is_empty() || before.ends_with(b"\n") || before == BYTE_ORDER_MARK) {
            return false;
        }
        let digits = self.skip(self.at + 1, is_blank);
        let after_digits = self.skip(digits, |byte| byte.is_ascii_digit());
        let quote = self.skip(after_digits, is_blank);
        let closing = self.skip(quote + 1, |byte| !matches!(byte, b'"' | b'\n' | b'\r'));
        let line = String::from_utf8_lossy(&self.source[digits..after_digits]).parse();
        let (Ok(line), b'"', b'"') = (line, self.byte(quote), self.byte(closing)) else { return false };
        let file = SourcePath::from(&*String::from_utf8_lossy(&self.source[quote + 1..closing]));
        self.out.directives.push(LineDirective { offset: self.at as u32, file, line });
        self.at = self.skip(closing, |byte| !matches!(byte, b'\n' | b'\r'));
        true
    }

    fn take(&mut self, length: usize, kind: Kind) -> Kind {
        self.at += length;
        kind
    }

    fn token(&mut self) -> Result<Kind> {
        let start = self.at;
        Ok(match self.source[start..] {
            [] => Kind::EndOfFile,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.., ..] => self.word()?,
            [b'\\', b'#', b'a'..=b'z' | b'_' | 0x80.., ..] => self.raw_identifier()?,
            [b'0'..=b'9', ..] => self.number()?,
            [b'"', ..] => self.string()?,
            [b'\'', ..] => self.character()?,
            [b'(', ..] => self.take(1, Kind::OpenParen),
            [b')', ..] => self.take(1, Kind::CloseParen),
            [b',', ..] => self.take(1, Kind::Comma),
            [b'`', ..] => self.take(1, Kind::Backquote),
            [b']', ..] => self.take(1, Kind::CloseBracket),
            [b'}', ..] => self.take(1, Kind::CloseBrace),
            [b';', b';', ..] => self.take(2, Kind::SemiSemi),
            [b';', ..] => self.take(1, Kind::Semi),
            [b':', b':', ..] => self.take(2, Kind::ColonColon),
            [b':', b'=', ..] => self.take(2, Kind::ColonEqual),
            [b':', b'>', ..] => self.take(2, Kind::ColonGreater),
            [b':', ..] => self.take(1, Kind::Colon),
            [b'[', b'@', b'@', b'@', ..] => self.take(4, Kind::OpenFloatingAttribute),
            [b'[', b'@', b'@', ..] => self.take(3, Kind::OpenItemAttribute),
            [b'[', b'@', ..] => self.take(2, Kind::OpenAttribute),
            [b'[', b'%', b'%', ..] => self.take(3, Kind::OpenItemExtension),
            [b'[', b'%', ..] => self.take(2, Kind::OpenExtension),
            [b'[', b'|', ..] => self.take(2, Kind::OpenArray),
            [b'[', b'<', ..] => self.take(2, Kind::OpenAtMost),
            [b'[', b'>', ..] => self.take(2, Kind::OpenAtLeast),
            [b'[', ..] => self.take(1, Kind::OpenBracket),
            [b'|', b']', ..] => self.take(2, Kind::CloseArray),
            [b'>', b'}', ..] => self.take(2, Kind::CloseOverride),
            [b'{', b'<', ..] => self.take(2, Kind::OpenOverride),
            [b'{', ..] => self.brace_or_quoted_string()?,
            [b'.', b'.', ..] => self.take(2, Kind::DotDot),
            [b'.', next, ..] if may_follow_dot(next) => self.operator(),
            [b'.', ..] => self.take(1, Kind::Dot),
            [b'~' | b'?', b'a'..=b'z' | b'_' | b'\\' | 0x80.., ..] => self.label()?,
            [b'*', b')', ..] => {
                self.warn(
                    Warning::CommentNotEnd,
                    start,
                    start + 2,
                    "this looks like the end of a comment, but none is open. For the operator, write ( * ).",
                );
                self.take(1, Kind::Star)
            }
            [first, ..] if first == b'#' || is_operator_byte(first) => self.operator(),
            [first, ..] => {
                return self.error(
                    Fault::Character,
                    start,
                    start + 1,
                    format!("The character {} has no meaning outside strings and comments", first.escape_ascii()),
                );
            }
        })
    }

    fn word(&mut self) -> Result<Kind> {
        let start = self.at;
        self.at = self.skip(start, is_identifier_byte);
        if self.byte(self.at) >= 0x80 {
            return self.accented_word(start);
        }
        let word = &self.source[start..self.at];
        if word[0].is_ascii_uppercase() {
            return Ok(Kind::Upper);
        }
        let kind = Kind::keyword(word).unwrap_or(Kind::Lower);
        if matches!(kind, Kind::Let | Kind::And) && b"$&*+-/<=>@^|".contains(&self.byte(self.at)) {
            self.at = self.skip(self.at + 1, may_follow_dot);
            return Ok(if kind == Kind::Let { Kind::LetOperator } else { Kind::AndOperator });
        }
        Ok(kind)
    }

    fn identifier_end(&self, start: usize) -> usize {
        self.skip(start, |byte| byte >= 0x80 || is_identifier_byte(byte))
    }

    fn accented_word(&mut self, start: usize) -> Result<Kind> {
        self.at = self.identifier_end(start);
        match letters::is_capitalised(&self.source[start..self.at]) {
            Ok(true) => Ok(Kind::Upper),
            Ok(false) => Ok(Kind::Lower),
            Err((fault, message)) => self.error(fault, start, self.at, message),
        }
    }

    /// `\#name`, which may be spelled like a keyword.
    fn raw_identifier(&mut self) -> Result<Kind> {
        let start = self.at;
        match self.accented_word(start + 2)? {
            Kind::Lower => Ok(Kind::Lower),
            _ => self.error(
                Fault::CapitalRawIdentifier,
                start,
                self.at,
                "A raw identifier must start with a lowercase letter",
            ),
        }
    }

    /// `~name:` or `?name:`, or else the sigil alone.
    fn label(&mut self) -> Result<Kind> {
        let start = self.at;
        let (sigil, label) =
            if self.byte(start) == b'~' { (Kind::Tilde, Kind::Label) } else { (Kind::Question, Kind::OptionalLabel) };
        let raw = self.source[start + 1..].starts_with(b"\\#");
        let name = start + if raw { 3 } else { 1 };
        let end = self.identifier_end(name);
        if end == name || self.byte(end) != b':' {
            return Ok(self.take(1, sigil));
        }
        let word = &self.source[name..end];
        let reserved = !raw && word != b"_" && Kind::keyword(word).is_some();
        if reserved || self.accented_word(name)? == Kind::Upper {
            let (fault, what) =
                if reserved { (Fault::KeywordLabel, "a keyword") } else { (Fault::CapitalLabel, "capitalised") };
            let message = format!("{} is {what}, so no label can have that name", String::from_utf8_lossy(word));
            return self.error(fault, start, end + 1, message);
        }
        self.at = end + 1;
        Ok(label)
    }

    fn operator(&mut self) -> Kind {
        let start = self.at;
        let takes_hash = matches!(self.source[start], b'!' | b'~' | b'?' | b'#');
        self.at = self.skip(start + 1, |byte| is_operator_byte(byte) || (takes_hash && byte == b'#'));
        let text = &self.source[start..self.at];
        Kind::symbol(text).unwrap_or(match text {
            b"!=" => Kind::Comparison,
            [b'!' | b'~' | b'?', ..] => Kind::Prefix,
            [b'@' | b'^', ..] => Kind::Concatenation,
            [b'+' | b'-', ..] => Kind::Sum,
            [b'*', b'*', ..] => Kind::Power,
            [b'*' | b'/' | b'%', ..] => Kind::Product,
            [b'#', ..] => Kind::HashOperator,
            [b'.', ..] => Kind::DotOperator,
            _ => Kind::Comparison,
        })
    }
}
