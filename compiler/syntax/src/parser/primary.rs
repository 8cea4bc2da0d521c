//! The expressions that bind tightest: names, literals and everything in brackets.

use pannier_base::{Name, Span};

use super::attribute::{decorations, extension};
use super::cursor::Cursor;
use super::expression::{call, constraint, decorated, expression, sequence, starts_expr};
use super::name::{self, Applications};
use super::postfix::{Assignment, simple_expr};
use super::{class, module, types};
use crate::ast::{Attributes, Constraint, Expr, ExprKind, Ident, ModuleExpr, ModuleExprKind, Open, RecordField};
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
        Kind::Number | Kind::Char | Kind::String => ExprKind::Constant(p.take_constant()),
        _ if name::special_constructor(p).is_some() => ExprKind::Construct(name::constructor_name(p)?.into(), None),
        Kind::Backquote => ExprKind::Variant(name::after_sigil(p, Kind::Backquote)?, None),
        Kind::Bang | Kind::Prefix => call(variable(p.take_ident()), [p.nested(primary)?]),
        Kind::OpenParen => return parenthesised(p),
        Kind::Begin => return block(p),
        Kind::OpenBracket => ExprKind::List(elements(p, Kind::CloseBracket)?),
        Kind::OpenArray => ExprKind::Array(elements(p, Kind::CloseArray)?),
        Kind::OpenBrace => record(p)?,
        Kind::OpenOverride => overriding_copy(p)?,
        Kind::New => return decorated(p, |p, _| name::lowercase_path(p, Applications::Forbidden).map(ExprKind::New)),
        Kind::Object => return decorated(p, |p, start| Ok(ExprKind::Object(Box::new(class::body(p, start)?)))),
        Kind::OpenExtension | Kind::QuotedExtension => ExprKind::Extension(Box::new(extension(p)?)),
        _ => return Err(p.unexpected("an expression")),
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
        (Kind::OpenParen, Kind::CloseParen | Kind::Module)
        | (Kind::OpenBracket | Kind::OpenArray | Kind::OpenBrace | Kind::OpenOverride, _) => primary(p)?,
        (Kind::OpenParen, _) => {
            let opening = p.bump();
            let body = sequence(p)?;
            p.close(opening, Kind::CloseParen)?;
            body
        }
        _ => return Err(p.unexpected("a name or an expression in brackets")),
    };
    let span = path.span;
    let module = ModuleExpr::new(ModuleExprKind::Path(path), span);
    let open = Open { module, overriding: false, span, attributes: Attributes::default() };
    Ok(ExprKind::LetOpen(Box::new(open), Box::new(body)))
}

fn parenthesised(p: &mut Cursor) -> Result<Expr> {
    let start = p.bump();
    let mut inner = if p.at(Kind::Module) {
        decorated(p, |p, _| {
            let module = Box::new(module::module_expr(p)?);
            Ok(ExprKind::Pack(module, p.after(Kind::Colon, types::package)?.map(Box::new)))
        })?
    } else {
        constrain(sequence(p)?, constraint(p)?, Span::default())
    };
    p.close(start, Kind::CloseParen)?;
    enclose(&mut inner, p.since(start));
    Ok(inner)
}

/// Widens an expression to its brackets. An assertion keeps its own place, which its failure reports.
fn enclose(inner: &mut Expr, span: Span) {
    if !matches!(inner.kind, ExprKind::Assert(_)) {
        inner.span = span;
    }
}

/// `begin e end`
fn block(p: &mut Cursor) -> Result<Expr> {
    let start = p.bump();
    let decorations = decorations(p)?;
    let mut inner = if p.at(Kind::End) {
        let unit = Ident { name: Name::from("()"), span: p.span_of(start) };
        Expr::new(ExprKind::Construct(unit.into(), None), unit.span)
    } else {
        sequence(p)?
    };
    p.close(start, Kind::End)?;
    enclose(&mut inner, p.since(start));
    Ok(decorations.apply(inner))
}

pub(super) fn elements(p: &mut Cursor, closing: Kind) -> Result<Vec<Expr>> {
    let opening = p.bump();
    let elements = p.semicolon_list(starts_expr, expression)?;
    p.close(opening, closing)?;
    Ok(elements)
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
    let fields = p.semicolon_list(|kind| matches!(kind, Kind::Lower | Kind::Upper), record_field)?;
    if fields.is_empty() {
        return Err(p.unexpected("a field"));
    }
    p.close(opening, Kind::CloseBrace)?;
    Ok(ExprKind::Record { fields, base })
}

fn record_field(p: &mut Cursor) -> Result<RecordField> {
    let mut start = p.mark();
    let label = name::lowercase_path(p, Applications::Forbidden)?;
    let annotation = p.mark();
    let constraint = constraint(p)?;
    let value = match p.after(Kind::Equal, expression)? {
        Some(value) => {
            start = annotation;
            value
        }
        None => variable(Ident { name: label.name, span: label.span }),
    };
    Ok(RecordField { label, value: constrain(value, constraint, p.since(start)) })
}

/// `{< x = e; y >}`
fn overriding_copy(p: &mut Cursor) -> Result<ExprKind> {
    let opening = p.bump();
    let field = |p: &mut Cursor| {
        let name = p.take_ident();
        Ok((name, p.after(Kind::Equal, expression)?.unwrap_or_else(|| variable(name))))
    };
    let fields = p.semicolon_list(|kind| kind == Kind::Lower, field)?;
    p.close(opening, Kind::CloseOverride)?;
    Ok(ExprKind::Override(fields))
}
