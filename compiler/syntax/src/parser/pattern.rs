//! Patterns.

use pannier_base::Span;

use super::attribute::{attributes, decorations, extension};
use super::cursor::{Cursor, Mark};
use super::name::{self, Applications};
use super::{expression, types};
use crate::ast::{FieldPattern, Ident, Literal, LongName, Pattern, PatternKind};
use crate::lexer::{Kind, Result};

/// The loosest operator that a pattern may have outside brackets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Alias,
    Tuple,
    Attribute,
    Cons,
    Operand,
}

pub(super) fn starts_simple_pattern(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Lower
            | Upper
            | Underscore
            | Number
            | Char
            | String
            | True
            | False
            | Minus
            | Plus
            | Backquote
            | Hash
            | OpenParen
            | OpenBracket
            | OpenArray
            | OpenBrace
            | OpenExtension
            | QuotedExtension
    )
}

fn starts_pattern(kind: Kind) -> bool {
    starts_simple_pattern(kind) || matches!(kind, Kind::Lazy | Kind::Exception | Kind::Effect)
}

/// Whether this token makes a larger pattern of the one before it.
pub(super) fn continues(kind: Kind) -> bool {
    matches!(kind, Kind::As | Kind::Bar | Kind::Comma | Kind::ColonColon | Kind::OpenAttribute)
}

pub(super) fn pattern(p: &mut Cursor) -> Result<Pattern> {
    at_level(p, Level::Alias)
}

fn at_level(p: &mut Cursor, level: Level) -> Result<Pattern> {
    p.nested(|p| {
        let start = p.mark();
        let first = operand(p)?;
        operators(p, start, first, level)
    })
}

/// The pattern that starts with `first`, a simple pattern that began at `start`.
pub(super) fn continue_pattern(p: &mut Cursor, start: Mark, first: Pattern) -> Result<Pattern> {
    operators(p, start, first, Level::Alias)
}

fn operators(p: &mut Cursor, start: Mark, mut left: Pattern, level: Level) -> Result<Pattern> {
    loop {
        let kind = match p.peek() {
            Kind::As if level == Level::Alias => {
                p.bump();
                PatternKind::Alias(Box::new(left), name::value_name(p)?)
            }
            Kind::Bar if level == Level::Alias => {
                PatternKind::Or(p.separated_after(left, Kind::Bar, |p| at_level(p, Level::Tuple))?)
            }
            Kind::Comma if level <= Level::Tuple => {
                PatternKind::Tuple(p.separated_after(left, Kind::Comma, |p| at_level(p, Level::Attribute))?)
            }
            Kind::ColonColon if level <= Level::Cons => {
                let constructor = p.take_ident().into();
                let tail = at_level(p, Level::Cons)?;
                let pair = Pattern::new(PatternKind::Tuple(vec![left, tail]), p.since(start).as_ghost());
                PatternKind::Construct { constructor, existentials: Box::default(), argument: Some(Box::new(pair)) }
            }
            Kind::OpenAttribute if level <= Level::Attribute => {
                left.attributes.append(attributes(p)?);
                continue;
            }
            _ => return Ok(left),
        };
        left = Pattern::new(kind, p.since(start));
    }
}

/// A simple pattern, or a constructor or keyword with its argument.
fn operand(p: &mut Cursor) -> Result<Pattern> {
    let start = p.mark();
    let keyword = p.peek();
    if !matches!(keyword, Kind::Lazy | Kind::Exception | Kind::Effect) {
        let head = simple_pattern(p)?;
        return with_argument(p, start, head);
    }
    p.bump();
    let decorations = decorations(p)?;
    let kind = match keyword {
        Kind::Lazy => PatternKind::Lazy(Box::new(simple_pattern(p)?)),
        Kind::Exception => PatternKind::Exception(Box::new(at_level(p, Level::Operand)?)),
        _ => {
            let effect = at_level(p, Level::Operand)?;
            p.expect(Kind::Comma)?;
            PatternKind::Effect(Box::new(effect), Box::new(simple_pattern(p)?))
        }
    };
    Ok(decorations.apply_to_pattern(kind, p.since(start)))
}

/// Gives `head`, a simple pattern that began at `start`, the argument that follows, if it is a bare constructor or tag.
pub(super) fn with_argument(p: &mut Cursor, start: Mark, mut head: Pattern) -> Result<Pattern> {
    if !starts_pattern(p.peek()) {
        return Ok(head);
    }
    match &mut head.kind {
        PatternKind::Construct { constructor, existentials, argument } if constructor.span == head.span => {
            *argument = Some(Box::new(if p.at_all(&[Kind::OpenParen, Kind::Type]) {
                let opening = p.bump();
                *existentials = types::locally_abstract(p)?.into();
                p.close_phrase(opening, Kind::CloseParen)?;
                simple_pattern(p)?
            } else {
                at_level(p, Level::Operand)?
            }));
        }
        PatternKind::Variant(tag, argument) if tag.span == head.span => {
            *argument = Some(Box::new(at_level(p, Level::Operand)?));
        }
        _ => {}
    }
    head.span = p.since(start);
    Ok(head)
}

pub(super) fn variable(name: Ident) -> Pattern {
    Pattern::new(PatternKind::Variable(name), name.span)
}

fn constant_constructor(constructor: LongName) -> PatternKind {
    PatternKind::Construct { constructor, existentials: Box::default(), argument: None }
}

pub(super) fn simple_pattern(p: &mut Cursor) -> Result<Pattern> {
    let start = p.mark();
    let kind = match p.peek() {
        _ if name::at_value_name(p) => PatternKind::Variable(name::value_name(p)?),
        _ if name::special_constructor(p).is_some() => constant_constructor(name::constructor_name(p)?.into()),
        Kind::Underscore => {
            p.bump();
            PatternKind::Any
        }
        Kind::Upper => qualified(p)?,
        Kind::Number | Kind::Char | Kind::String | Kind::Minus | Kind::Plus => {
            let first = signed_constant(p)?;
            match p.after(Kind::DotDot, signed_constant)? {
                Some(last) => PatternKind::Range(Box::new([first, last])),
                None => PatternKind::Constant(Box::new(first)),
            }
        }
        Kind::Backquote => PatternKind::Variant(name::after_sigil(p, Kind::Backquote)?, None),
        Kind::Hash => {
            p.bump();
            PatternKind::Tags(name::lowercase_path(p, Applications::Allowed)?)
        }
        Kind::OpenParen => return parenthesised(p),
        Kind::OpenBracket => match elements(p, Kind::CloseBracket)? {
            (all, _) if all.is_empty() => p.missing("a pattern").map(|_| PatternKind::Any)?,
            (all, end) => PatternKind::List(all, end.as_ghost()),
        },
        Kind::OpenArray => PatternKind::Array(elements(p, Kind::CloseArray)?.0),
        Kind::OpenBrace => record(p)?,
        Kind::OpenExtension | Kind::QuotedExtension => PatternKind::Extension(Box::new(extension(p)?)),
        _ => return p.missing("a pattern").map(|name| Pattern::new(PatternKind::Any, name.span)),
    };
    Ok(Pattern::new(kind, p.since(start)))
}

fn signed_constant(p: &mut Cursor) -> Result<Literal> {
    let (start, sign) = (p.mark(), p.peek());
    let signed = p.eat(Kind::Minus) || p.eat(Kind::Plus);
    if !(p.at(Kind::Number) || !signed && matches!(p.peek(), Kind::Char | Kind::String)) {
        return Err(p.unexpected(if signed { "a number" } else { "a constant" }));
    }
    let literal = p.take_literal();
    Ok(expression::with_sign(sign, &literal.kind, p.since(start)).unwrap_or(literal))
}

/// `M.C` or `M.(p)`
fn qualified(p: &mut Cursor) -> Result<PatternKind> {
    let start = p.mark();
    let path = name::module_path(p, Applications::Forbidden)?;
    if !p.eat(Kind::Dot) {
        return name::split_last(path).map(constant_constructor);
    }
    let inner = match (p.peek(), p.ahead(1)) {
        (Kind::OpenParen, Kind::ColonColon) => {
            let last = name::constructor_name(p)?;
            return Ok(constant_constructor(name::qualify(p, start, path, last)));
        }
        (Kind::OpenParen, Kind::CloseParen) | (Kind::OpenBracket, Kind::CloseBracket) => {
            Pattern::new(constant_constructor(name::constructor_name(p)?.into()), p.since(start))
        }
        (Kind::OpenBracket | Kind::OpenArray | Kind::OpenBrace, _) => simple_pattern(p)?,
        (Kind::OpenParen, _) => {
            let opening = p.bump();
            let inner = pattern(p)?;
            p.close_phrase(opening, Kind::CloseParen)?;
            inner
        }
        _ => {
            let last = p.missing("a constructor or a pattern in brackets")?;
            return Ok(constant_constructor(name::qualify(p, start, path, last)));
        }
    };
    Ok(PatternKind::Open(path, Box::new(inner)))
}

/// `p` or `p : t`
pub(super) fn constrained(p: &mut Cursor) -> Result<Pattern> {
    let start = p.mark();
    let inner = pattern(p)?;
    with_constraint(p, start, inner)
}

pub(super) fn with_constraint(p: &mut Cursor, start: Mark, inner: Pattern) -> Result<Pattern> {
    Ok(match p.after(Kind::Colon, types::type_expr)? {
        Some(ty) => Pattern::new(PatternKind::Constraint(Box::new(inner), Box::new(ty)), p.since(start)),
        None => inner,
    })
}

pub(super) fn parenthesised(p: &mut Cursor) -> Result<Pattern> {
    let start = p.bump();
    if p.eat(Kind::Module) {
        let (decorations, name) = (decorations(p)?, name::module_name(p)?);
        let mut kind = PatternKind::Unpack(name);
        if let Some(ty) = p.after(Kind::Colon, types::package)? {
            kind = PatternKind::Constraint(Box::new(Pattern::new(kind, name.span)), Box::new(ty));
        }
        p.close(start, Kind::CloseParen)?;
        return Ok(decorations.apply_to_pattern(kind, p.since(start)));
    }
    let (mut inner, ty) = (pattern(p)?, p.after(Kind::Colon, types::type_expr)?);
    p.close_phrase(start, Kind::CloseParen)?;
    match ty {
        Some(ty) => inner = Pattern::new(PatternKind::Constraint(Box::new(inner), Box::new(ty)), p.since(start)),
        None => inner.inner_spans.widen(&mut inner.span, p.since(start)),
    }
    Ok(inner)
}

/// The patterns between brackets, and the span of the closing one.
fn elements(p: &mut Cursor, closing: Kind) -> Result<(Vec<Pattern>, Span)> {
    let opening = p.bump();
    let (elements, end) = (p.semicolon_list(starts_pattern, pattern)?, p.here());
    p.close_phrase(opening, closing)?;
    Ok((elements, end))
}

fn record(p: &mut Cursor) -> Result<PatternKind> {
    let opening = p.bump();
    let mut fields = vec![field(p)?];
    let mut open = false;
    while p.eat(Kind::Semi) && !open && !p.at(Kind::CloseBrace) {
        open = p.eat(Kind::Underscore);
        if !open {
            fields.push(field(p)?);
        }
    }
    p.close_phrase(opening, Kind::CloseBrace)?;
    Ok(PatternKind::Record { fields, open })
}

fn field(p: &mut Cursor) -> Result<FieldPattern> {
    let start = p.mark();
    let mut label = name::lowercase_path(p, Applications::Forbidden)?;
    let annotation = p.mark();
    let ty = p.after(Kind::Colon, types::type_expr)?;
    let written = p.after(Kind::Equal, pattern)?;
    let punned = written.is_none();
    let mut pattern = written.unwrap_or_else(|| variable(name::pun(label.name, &mut label.span)));
    if let Some(ty) = ty {
        let span = p.since(if punned { start } else { annotation });
        pattern = Pattern::new(PatternKind::Constraint(Box::new(pattern), Box::new(ty)), span);
    }
    Ok(FieldPattern { label, pattern })
}
