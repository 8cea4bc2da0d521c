//! Parsing for an editor, which needs a tree for text that is half written.
//!
//! An item that parses is read exactly as a build reads it. One that does not is *mended*: it is cut off where the
//! layout says that the next item starts, and read again by a cursor that makes up whatever is missing. A token that
//! is still in the way gets a `;` before it or is dropped, and the item is read once more.

use pannier_base::{Diagnostic, SourcePath, Span};

use super::cursor::{Cursor, Mode};
use super::{MAX_SOURCE_SIZE, ParseOptions, Parsed, docs, expression, item};
use crate::LineTable;
use crate::ast::{Signature, Structure};
use crate::lexer::{Kind, Result, Token, lex_past_errors};

/// An item that takes more changes than this is left out.
const REPAIRS: usize = 16;

/// Items within items that are mended, beyond which the inner ones are left out. Each level multiplies the work.
const NESTED_REPAIRS: usize = 3;

pub struct Recovered<Tree> {
    pub parsed: Parsed<Tree>,
    /// In the order of the text. Each item has at most one syntax error.
    pub errors: Vec<Diagnostic>,
    /// The outermost items that have an error.
    pub mended: Vec<Span>,
}

/// What a recovering cursor has met.
#[derive(Clone, Default)]
pub(super) struct Repairs {
    errors: Vec<Diagnostic>,
    mended: Vec<Span>,
    /// How many items around this place are being mended.
    depth: usize,
}

type Item<T> = fn(&mut Cursor, bool) -> Result<Option<T>>;

/// Parses an `.ml` file, whatever it holds.
pub fn recover_implementation(file: SourcePath, source: &[u8], options: ParseOptions) -> Recovered<Structure> {
    recover(file, source, options, item::structure)
}

/// Parses an `.mli` file, whatever it holds.
pub fn recover_interface(file: SourcePath, source: &[u8], options: ParseOptions) -> Recovered<Signature> {
    recover(file, source, options, item::signature)
}

fn recover<T>(
    file: SourcePath,
    source: &[u8],
    options: ParseOptions,
    items: fn(&mut Cursor) -> Result<Vec<T>>,
) -> Recovered<Vec<T>> {
    let source = &source[..source.len().min(MAX_SOURCE_SIZE)];
    let (lexed, lexical) = lex_past_errors(file, source, options.warnings);
    let mut cursor = Cursor::new(file, source, &lexed, options.unchecked_indexing);
    cursor.mode = Mode::Recovering;
    let tree = items(&mut cursor).unwrap_or_default();
    let Repairs { errors, mut mended, .. } = cursor.repairs;

    // What the lexer has skipped is the likely cause of the error in the same item.
    let has_lexical = |item: &Span| lexical.iter().any(|it| (item.start..=item.end).contains(&it.span.start));
    let mut errors: Vec<_> = errors.into_iter().zip(&mended).filter(|it| !has_lexical(it.1)).map(|it| it.0).collect();
    mended.extend(lexical.iter().map(|error| error.span));
    errors.extend(lexical);
    errors.sort_by_key(|error| error.span.start);

    let mut warnings = lexed.warnings;
    if errors.is_empty() {
        warnings.extend(docs::misplaced(&lexed.docs.all, options.warnings));
    }
    let lines = LineTable::with_directives(file, source, lexed.directives);
    Recovered { parsed: Parsed { tree, lines, warnings }, errors, mended }
}

fn starts_item(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Let | Val
            | External
            | Type
            | Exception
            | Module
            | Open
            | Include
            | Class
            | SemiSemi
            | OpenFloatingAttribute
            | OpenItemExtension
            | QuotedItemExtension
    )
}

/// Whether a list of items ends at this token.
fn ends_items(p: &Cursor, kind: Kind) -> bool {
    kind == Kind::EndOfFile || p.repairs.depth > 0 && matches!(kind, Kind::End | Kind::CloseBracket)
}

/// Where a token is on its line.
struct Layout {
    /// That of the line's first token.
    indentation: usize,
    starts_line: bool,
}

impl Layout {
    fn of(p: &Cursor, token: Token) -> Self {
        let before = &p.source()[..token.start as usize];
        let line = &before[before.iter().rposition(|&byte| byte == b'\n').map_or(0, |newline| newline + 1)..];
        let indentation = line.iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        Self { indentation, starts_line: indentation == line.len() }
    }
}

fn continues(p: &Cursor, token: Token, indentation: usize) -> bool {
    token.kind == Kind::Let && Layout::of(p, token).indentation > indentation
}

/// The next item, mended if need be. Nothing but the end of the list gives nothing.
pub(super) fn next_item<T>(p: &mut Cursor, item: Item<T>, mut may_evaluate: bool) -> Result<Option<T>> {
    while !ends_items(p, p.peek()) {
        let mut strict = p.over(p.tokens(), p.position(), Mode::Strict);
        let error = match item(&mut strict, may_evaluate) {
            Ok(Some(found)) if starts_item(strict.peek()) || ends_items(p, strict.peek()) => {
                let next = strict.here().start;
                // A `let ... in` that is indented further belongs to this item, which lacks a `;`.
                let [first, after] = [p.position(), strict.position()].map(|at| p.tokens()[at]);
                let goes_on = continues(p, after, Layout::of(p, first).indentation);
                match goes_on.then(|| item(&mut strict, false)) {
                    Some(Err(error)) => error,
                    _ => {
                        p.skip_to(next);
                        return Ok(Some(found));
                    }
                }
            }
            Ok(_) => strict.unexpected("a definition"),
            Err(error) => error,
        };
        let start = p.here();
        let found = mend(p, item);
        p.repairs.errors.push(*error);
        p.repairs.mended.push(Span { end: p.here().start, ..start });
        if found.is_some() {
            return Ok(found);
        }
        may_evaluate = p.eat(Kind::SemiSemi);
        while p.eat(Kind::SemiSemi) {}
    }
    Ok(None)
}

/// The tokens from here to the next item that is indented no further, and then an end of file.
fn cut_off(p: &Cursor) -> Vec<Token> {
    let rest = &p.tokens()[p.position()..];
    let indentation = Layout::of(p, rest[0]).indentation;
    let is_beyond = |token: &Token| match token.kind {
        Kind::EndOfFile | Kind::SemiSemi => true,
        kind if starts_item(kind) || kind == Kind::End => {
            let layout = Layout::of(p, *token);
            layout.starts_line && layout.indentation + usize::from(kind == Kind::End) <= indentation
        }
        _ => false,
    };
    let length = 1 + rest[1..].iter().position(is_beyond).expect("the tokens end with the end of the file");
    let end = Token { kind: Kind::EndOfFile, end: rest[length].start, ..rest[length] };
    rest[..length].iter().copied().chain([end]).collect()
}

/// Reads a broken item, and moves past at least one token.
fn mend<T>(p: &mut Cursor, item: Item<T>) -> Option<T> {
    let mut tokens = cut_off(p);
    let (end, indentation) = (tokens[tokens.len() - 1].start, Layout::of(p, tokens[0]).indentation);
    let attempts = if p.repairs.depth < NESTED_REPAIRS { REPAIRS } else { 1 };
    for attempt in 1..=attempts {
        let mut lenient = p.over(&tokens, 0, Mode::Mending);
        lenient.repairs.depth = p.repairs.depth + 1;
        let (found, stop) = (item(&mut lenient, true).ok().flatten(), lenient.position());
        let token = tokens[stop];
        let is_inserted = |at: usize| tokens[at].kind == Kind::Semi && tokens[at].start == tokens[at].end;
        let is_whole = ends_items(p, token.kind) || starts_item(token.kind) && !continues(p, token, indentation);
        if found.is_some() && (is_whole || attempt == attempts) {
            p.bump();
            p.skip_to(if is_whole { token.start } else { end });
            return found;
        }
        if is_inserted(stop) {
            tokens.drain(stop..(stop + 2).min(tokens.len() - 1));
        } else if stop > 0 && expression::starts_expr(token.kind) && !is_inserted(stop - 1) {
            tokens.insert(stop, Token { kind: Kind::Semi, end: token.start, ..token });
        } else if tokens.len() > 1 {
            tokens.remove(stop.min(tokens.len() - 2));
        }
    }
    p.bump();
    p.skip_to(end);
    None
}
