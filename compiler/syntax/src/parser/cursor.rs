//! The parser's place in the tokens: looking ahead, consuming, and saying what was expected.

use pannier_base::{Diagnostic, Name, SourcePath, Span};

#[cfg(not(in_programs))]
use super::recovery::Repairs;
use super::{MAX_NESTING, MISSING};
use crate::ast::{Ident, Literal};
use crate::lexer::{DocComment, Kind, Lexed, Result, Token, identifier_name};

#[derive(Clone)]
pub(super) struct Cursor<'s> {
    file: SourcePath,
    source: &'s [u8],
    lexed: &'s Lexed,
    tokens: &'s [Token],
    /// Never moves past the last token.
    next: usize,
    depth: usize,
    pub unchecked_indexing: bool,
    /// The error is one that `Syntaxerr` has a constructor for.
    pub mistake: Option<Mistake>,
    #[cfg(not(in_programs))]
    pub mode: Mode,
    #[cfg(not(in_programs))]
    pub repairs: Repairs,
}

/// What happens at a syntax error.
#[cfg(not(in_programs))]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Strict,
    /// The item around it is mended.
    Recovering,
    /// What is missing is made up.
    Mending,
}

/// In the order of `Parser__engine.mistake`.
#[derive(Clone, Copy)]
pub(crate) enum Mistake {
    /// With the token that opens, and the one that should close.
    Unclosed(Span, Kind, Kind),
    StringSet,
}

/// The index of a token that has been passed, such as the first of a construct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Mark(usize);

impl<'s> Cursor<'s> {
    pub fn new(file: SourcePath, source: &'s [u8], lexed: &'s Lexed, unchecked_indexing: bool) -> Self {
        Self {
            file,
            source,
            lexed,
            tokens: &lexed.tokens,
            next: 0,
            depth: 0,
            unchecked_indexing,
            mistake: None,
            #[cfg(not(in_programs))]
            mode: Mode::Strict,
            #[cfg(not(in_programs))]
            repairs: Repairs::default(),
        }
    }

    #[inline]
    fn token(&self) -> Token {
        self.tokens[self.next]
    }

    #[inline]
    pub fn peek(&self) -> Kind {
        self.token().kind
    }

    #[inline]
    pub fn ahead(&self, distance: usize) -> Kind {
        self.tokens.get(self.next + distance).map_or(Kind::EndOfFile, |token| token.kind)
    }

    #[inline]
    pub fn at(&self, kind: Kind) -> bool {
        self.peek() == kind
    }

    /// Whether the next tokens are of these kinds.
    pub fn at_all(&self, kinds: &[Kind]) -> bool {
        kinds.iter().enumerate().all(|(distance, kind)| self.ahead(distance) == *kind)
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark(self.next)
    }

    /// The span of the next token.
    #[inline]
    pub fn here(&self) -> Span {
        self.span_of(self.mark())
    }

    #[inline]
    pub fn span_of(&self, mark: Mark) -> Span {
        let Token { start, end, .. } = self.tokens[mark.0];
        Span::new(self.file, start, end)
    }

    /// The span of everything consumed since `start`.
    #[inline]
    pub fn since(&self, start: Mark) -> Span {
        self.span_of(start).to(self.span_of(Mark(self.next.saturating_sub(1).max(start.0))))
    }

    /// Where the last token that was consumed ends.
    pub fn previous_end(&self) -> u32 {
        self.next.checked_sub(1).map_or(0, |previous| self.tokens[previous].end)
    }

    /// The empty span of something that was left out here.
    pub fn omission(&self) -> Span {
        Span::new(self.file, self.previous_end(), self.previous_end())
    }

    pub fn kind_of(&self, mark: Mark) -> Kind {
        self.tokens[mark.0].kind
    }

    pub fn text(&self) -> &'s [u8] {
        self.slice(self.here())
    }

    pub fn slice(&self, span: Span) -> &'s [u8] {
        &self.source[span.start as usize..span.end as usize]
    }

    #[inline]
    pub fn bump(&mut self) -> Mark {
        let passed = self.mark();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        passed
    }

    #[inline]
    pub fn eat(&mut self, kind: Kind) -> bool {
        let found = self.at(kind);
        if found {
            self.bump();
        }
        found
    }

    pub fn expect(&mut self, kind: Kind) -> Result<Mark> {
        if self.at(kind) { Ok(self.bump()) } else { self.missing(&kind.describe()).map(|_| self.mark()) }
    }

    /// Expects the token that closes the one at `opening`.
    pub fn close(&mut self, opening: Mark, kind: Kind) -> Result<()> {
        if self.eat(kind) || self.is_mending() {
            return Ok(());
        }
        let error = self.unexpected(&kind.describe());
        if self.at(Kind::Invalid) {
            return Err(error);
        }
        let text = format!("perhaps this {} is never closed", self.tokens[opening.0].kind.describe());
        Err(Box::new(error.label(self.span_of(opening), text)))
    }

    /// Like [`Self::close`], around an expression, a pattern, a module or a class.
    pub fn close_phrase(&mut self, opening: Mark, kind: Kind) -> Result<()> {
        if !self.at(kind) && (kind == Kind::End || self.next > opening.0 + 1) {
            self.mistake = Some(Mistake::Unclosed(self.span_of(opening), self.kind_of(opening), kind));
        }
        self.close(opening, kind)
    }

    /// Consumes the next token, whatever it is, as a name.
    pub fn take_ident(&mut self) -> Ident {
        let ident = Ident { name: identifier_name(self.text()), span: self.here() };
        self.bump();
        ident
    }

    pub fn ident(&mut self, kind: Kind) -> Result<Ident> {
        if self.at(kind) { Ok(self.take_ident()) } else { self.missing(&kind.describe()) }
    }

    /// Consumes the next token, which is `~name:` or `?name:`.
    pub fn take_label(&mut self) -> Name {
        let text = self.text();
        self.bump();
        identifier_name(&text[1..text.len() - 1])
    }

    /// Consumes the next token, which is a literal.
    pub fn take_literal(&mut self) -> Literal {
        let literal = Literal { kind: self.lexed.literals[self.token().literal as usize].clone(), span: self.here() };
        self.bump();
        literal
    }

    pub fn docs(&self) -> &'s [DocComment] {
        &self.lexed.docs.all
    }

    pub fn is_mending(&self) -> bool {
        #[cfg(not(in_programs))]
        return self.mode == Mode::Mending;
        #[cfg(in_programs)]
        false
    }

    /// Fails for lack of what is `expected`. While an item is mended, it makes up a name for that instead.
    #[cold]
    pub fn missing(&self, expected: &str) -> Result<Ident> {
        match self.is_mending() {
            true => Ok(Ident { name: Name::from(MISSING), span: self.omission() }),
            false => Err(self.unexpected(expected)),
        }
    }

    /// The error for finding the next token where `expected` should be.
    pub fn unexpected(&self, expected: &str) -> Box<Diagnostic> {
        let found = match (self.peek(), &self.lexed.error) {
            (Kind::Invalid, Some(error)) => return error.clone(),
            (kind @ (Kind::EndOfFile | Kind::String | Kind::Char | Kind::QuotedExtension), _) => kind.describe(),
            (kind, _) if kind.is_keyword() => format!("the keyword {}", kind.describe()),
            _ => format!("'{}'", String::from_utf8_lossy(self.text())),
        };
        error(self.here(), format!("expected {expected}, but found {found}"))
    }

    /// Parses a construct that may hold others of its kind.
    #[inline]
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            let message = format!("This is nested more than {MAX_NESTING} levels deep, which is the limit.");
            return Err(Box::new(Diagnostic::error(self.here(), message).note("Give its parts names of their own.")));
        }
        self.depth += 1;
        let result = pannier_base::deep(|| parse(self));
        self.depth -= 1;
        result
    }

    /// One item or more, with `separator` between them.
    pub fn separated<T>(&mut self, separator: Kind, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let first = item(self)?;
        self.separated_after(first, separator, item)
    }

    pub fn separated_after<T>(
        &mut self,
        first: T,
        separator: Kind,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::with_capacity(if self.at(separator) { 2 } else { 1 });
        items.push(first);
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Items for as long as `starts` holds, with semicolons between them and perhaps after the last.
    pub fn semicolon_list<T>(
        &mut self,
        starts: fn(Kind) -> bool,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while starts(self.peek()) {
            items.push(item(self)?);
            if !self.eat(Kind::Semi) {
                break;
            }
        }
        Ok(items)
    }

    /// What `parse` reads after `introducer`, if that is next.
    pub fn after<T>(&mut self, introducer: Kind, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        if self.eat(introducer) { parse(self).map(Some) } else { Ok(None) }
    }
}

/// What recovery needs.
#[cfg(not(in_programs))]
impl<'s> Cursor<'s> {
    /// Another cursor in the same text, at one of some tokens.
    pub fn over<'t>(&self, tokens: &'t [Token], next: usize, mode: Mode) -> Cursor<'t>
    where
        's: 't,
    {
        let fresh = Cursor::new(self.file, self.source, self.lexed, self.unchecked_indexing);
        Cursor { tokens, next, depth: self.depth, mode, ..fresh }
    }

    pub fn source(&self) -> &'s [u8] {
        self.source
    }

    pub fn tokens(&self) -> &'s [Token] {
        self.tokens
    }

    pub fn position(&self) -> usize {
        self.next
    }

    /// Moves on to the first token that starts at an offset or after it.
    pub fn skip_to(&mut self, offset: u32) {
        self.next = self.tokens.partition_point(|token| token.start < offset).clamp(self.next, self.tokens.len() - 1);
    }
}

pub(super) fn error(span: Span, explanation: impl AsRef<str>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(span, format!("Syntax error: {}", explanation.as_ref())))
}
