//! The expressions that bind tightest: names, literals and everything in brackets.

use pannier_base::{Name, Span};

use super::attribute::{decorations, extension};
use super::cursor::{Cursor, Mark};
use super::expression::{call, constraint, decorated, expression, sequence, starts_expr};
use super::name::{self, Applications};
use super::postfix::{Assignment, simple_expr};
use super::{class, module, types};
use crate::ast::{
    Attributes, Constraint, Expr, ExprKind, Ident, InnerSpans, ModuleExpr, ModuleExprKind, Open, RecordField,
};
use crate::lexer::{Kind, Result};

pub(super) fn starts_simple_expr(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Lower
            | Upper
            | Number
            | Char
            | String
            | True
            | False
            | Backquote
            | Bang
            | Prefix
            | OpenParen
            | OpenBracket
            | OpenArray
            | OpenBrace
            | OpenOverride
            | Begin
            | New
            | Object
            | OpenExtension
            | QuotedExtension
    )
}

pub(super) fn variable(name: Ident) -> Expr {
    Expr::new(ExprKind::Name(name.into()), name.span)
}

/// `expr` under `constraint`, if there is one, in a node that covers `span`.
pub(super) fn constrain(expr: Expr, constraint: Option<Constraint>, span: Span) -> Expr {
    match constraint {
        Some(constraint) => Expr::new(ExprKind::Constraint(Box::new(expr), Box::new(constraint)), span),
        None => expr,
    }
}

pub(super) fn primary(p: &mut Cursor) -> Result<Expr> {
    let start = p.mark();
    let kind = match p.peek() {
        _ if name::at_value_name(p) => ExprKind::Name(name::value_name(p)?.into()),
        Kind::Upper => qualified(p)?,
        Kind::Number | Kind::Char | Kind::String => ExprKind::Constant(Box::new(p.take_literal())),
        _ if name::special_constructor(p).is_some() => ExprKind::Construct(name::constructor_name(p)?.into(), None),
        Kind::Backquote => ExprKind::Variant(name::after_sigil(p, Kind::Backquote)?, None),
        Kind::Bang | Kind::Prefix => call(variable(p.take_ident()), [p.nested(primary)?]),
        Kind::OpenParen => return parenthesised(p),
        Kind::Begin => return block(p),
        Kind::OpenBracket => match elements(p, Kind::CloseBracket)? {
            (all, _) if all.is_empty() => return p.missing("an expression").map(variable),
            (all, end) => ExprKind::List(all, end.as_ghost()),
        },
        Kind::OpenArray => ExprKind::Array(elements(p, Kind::CloseArray)?.0),
        Kind::OpenBrace => record(p)?,
        Kind::OpenOverride => overriding_copy(p)?,
        Kind::New => return decorated(p, |p, _| name::lowercase_path(p, Applications::Forbidden).map(ExprKind::New)),
        Kind::Object => return decorated(p, |p, start| Ok(ExprKind::Object(Box::new(class::body(p, start)?)))),
        Kind::OpenExtension | Kind::QuotedExtension => ExprKind::Extension(Box::new(extension(p)?)),
        _ => return p.missing("an expression").map(variable),
    };
    Ok(Expr::new(kind, p.since(start)))
}

/// `M.C`, `M.x` or `M.(e)`
fn qualified(p: &mut Cursor) -> Result<ExprKind> {
    let start = p.mark();
    let path = name::module_path(p, Applications::Forbidden)?;
    if !p.eat(Kind::Dot) {
        return Ok(ExprKind::Construct(name::split_last(path)?, None));
    }
    let body = match (p.peek(), p.ahead(1)) {
        _ if name::at_value_name(p) => {
            let last = name::value_name(p)?;
            return Ok(ExprKind::Name(name::qualify(p, start, path, last)));
        }
        (Kind::OpenParen, Kind::ColonColon) => {
            let last = name::constructor_name(p)?;
            return Ok(ExprKind::Construct(name::qualify(p, start, path, last), None));
        }
        (Kind::OpenParen, Kind::Module) => packed(p, start)?,
        (Kind::OpenOverride, _) => Expr::new(overriding_copy(p)?, p.since(start)),
        (Kind::OpenParen, Kind::CloseParen) | (Kind::OpenBracket | Kind::OpenArray | Kind::OpenBrace, _) => primary(p)?,
        (Kind::OpenParen, _) => {
            let opening = p.bump();
            let body = sequence(p)?;
            p.close_phrase(opening, Kind::CloseParen)?;
            body
        }
        _ => {
            let last = p.missing("a name or an expression in brackets")?;
            return Ok(ExprKind::Name(name::qualify(p, start, path, last)));
        }
    };
    let span = path.span;
    let module = ModuleExpr::new(ModuleExprKind::Path(path), span);
    let open = Open { module, overriding: false, span, attributes: Attributes::default() };
    Ok(ExprKind::LetOpen(Box::new(open), Box::new(body)))
}

fn parenthesised(p: &mut Cursor) -> Result<Expr> {
    if p.ahead(1) == Kind::Module {
        return packed(p, p.mark());
    }
    let start = p.bump();
    let (mut inner, constraint) = (sequence(p)?, constraint(p)?);
    if constraint.is_some() {
        p.close(start, Kind::CloseParen)?;
    } else {
        p.close_phrase(start, Kind::CloseParen)?;
        inner.inner_spans.widen(&mut inner.span, p.since(start));
    }
    Ok(constrain(inner, constraint, p.since(start)))
}

/// `(module M)` or `(module M : S)`, as the end of an expression that began at `start`.
fn packed(p: &mut Cursor, start: Mark) -> Result<Expr> {
    let opening = p.bump();
    p.bump();
    let decorations = decorations(p)?;
    let pack = ExprKind::Pack(Box::new(module::module_expr(p)?));
    let constraint = p.after(Kind::Colon, types::package)?.map(Constraint::Type);
    p.close(opening, Kind::CloseParen)?;
    let pack = Expr::new(pack, Span { ghost: constraint.is_some(), ..p.since(start) });
    Ok(decorations.apply(constrain(pack, constraint, p.since(opening))))
}

/// `begin e end`
fn block(p: &mut Cursor) -> Result<Expr> {
    let start = p.bump();
    let decorations = decorations(p)?;
    let inner = if p.at(Kind::End) { None } else { Some(sequence(p)?) };
    p.close_phrase(start, Kind::End)?;
    let span = p.since(start);
    let unit = || Expr::new(ExprKind::Construct(Ident { name: Name::from("()"), span }.into(), None), span);
    let mut inner = inner.unwrap_or_else(unit);
    (inner.span, inner.inner_spans) = (span, InnerSpans::default());
    Ok(decorations.apply(inner))
}

/// The expressions between brackets, and the span of the closing one.
pub(super) fn elements(p: &mut Cursor, closing: Kind) -> Result<(Vec<Expr>, Span)> {
    let opening = p.bump();
    let (elements, end) = (p.semicolon_list(starts_expr, expression)?, p.here());
    p.close_phrase(opening, closing)?;
    Ok((elements, end))
}

fn at_record_field(p: &Cursor) -> bool {
    let mut distance = 0;
    while p.ahead(distance) == Kind::Upper && p.ahead(distance + 1) == Kind::Dot {
        distance += 2;
    }
    p.ahead(distance) == Kind::Lower
        && !matches!(
            p.ahead(distance + 1),
            Kind::With | Kind::Dot | Kind::DotOperator | Kind::Hash | Kind::HashOperator
        )
}

fn record(p: &mut Cursor) -> Result<ExprKind> {
    let opening = p.bump();
    let mut base = None;
    if !at_record_field(p) {
        base = Some(Box::new(p.nested(|p| simple_expr(p, Assignment::Forbidden))?));
        p.expect(Kind::With)?;
    }
    let mut fields = p.semicolon_list(|kind| matches!(kind, Kind::Lower | Kind::Upper), record_field)?;
    if fields.is_empty() {
        fields.push(p.missing("a field").map(|name| RecordField { label: name.into(), value: variable(name) })?);
    }
    p.close_phrase(opening, Kind::CloseBrace)?;
    Ok(ExprKind::Record { fields, base })
}

fn record_field(p: &mut Cursor) -> Result<RecordField> {
    let mut start = p.mark();
    let mut label = name::lowercase_path(p, Applications::Forbidden)?;
    let annotation = p.mark();
    let constraint = constraint(p)?;
    let value = match p.after(Kind::Equal, expression)? {
        Some(value) => {
            start = annotation;
            value
        }
        None => variable(name::pun(label.name, &mut label.span)),
    };
    Ok(RecordField { label, value: constrain(value, constraint, p.since(start)) })
}

/// `{< x = e; y >}`
fn overriding_copy(p: &mut Cursor) -> Result<ExprKind> {
    let opening = p.bump();
    let field = |p: &mut Cursor| {
        let mut name = p.take_ident();
        let value = p.after(Kind::Equal, expression)?.unwrap_or_else(|| variable(name::pun(name.name, &mut name.span)));
        Ok((name, value))
    };
    let fields = p.semicolon_list(|kind| kind == Kind::Lower, field)?;
    p.close_phrase(opening, Kind::CloseOverride)?;
    Ok(ExprKind::Override(fields))
}
