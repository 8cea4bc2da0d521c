//! Type expressions.

use super::attribute::{attributes, decorations, extension, field_attributes, member_attributes};
use super::cursor::{Cursor, Mark};
use super::docs;
use super::name::{self, Applications, after_sigil, lowercase_path};
use crate::ast::{ArgLabel, Ident, ObjectField, PackageType, RowBound, RowField, RowTag, Type, TypeEquation, TypeKind};
use crate::lexer::{Kind, Result};

pub(super) fn starts_type(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        Lower
            | Upper
            | Quote
            | Underscore
            | OpenParen
            | OpenBracket
            | OpenAtLeast
            | OpenAtMost
            | Less
            | Hash
            | Question
            | OptionalLabel
            | OpenExtension
            | QuotedExtension
    )
}

pub(super) fn type_expr(p: &mut Cursor) -> Result<Type> {
    let mut ty = without_attributes(p)?;
    ty.attributes.append(attributes(p)?);
    Ok(ty)
}

/// A type, leaving the attributes after it to the construct around it.
pub(super) fn without_attributes(p: &mut Cursor) -> Result<Type> {
    let start = p.mark();
    let mut ty = arrow(p)?;
    while p.eat(Kind::As) {
        let variable = after_sigil(p, Kind::Quote)?;
        ty = Type::new(TypeKind::Alias(Box::new(ty), variable), p.since(start));
    }
    Ok(ty)
}

/// The variables of `'a 'b.`, if that is next.
pub(super) fn quantifiers(p: &mut Cursor) -> Result<Vec<Ident>> {
    let mut variables = Vec::new();
    if p.at(Kind::Quote) && matches!(p.ahead(2), Kind::Quote | Kind::Dot) {
        while p.at(Kind::Quote) {
            variables.push(after_sigil(p, Kind::Quote)?);
        }
        p.expect(Kind::Dot)?;
    }
    Ok(variables)
}

/// What `body` reads, perhaps under quantifiers.
pub(super) fn polymorphic(p: &mut Cursor, body: fn(&mut Cursor) -> Result<Type>) -> Result<Type> {
    let start = p.mark();
    let variables = quantifiers(p)?;
    let ty = body(p)?;
    Ok(if variables.is_empty() { ty } else { Type::new(TypeKind::Poly(variables, Box::new(ty)), p.since(start)) })
}

/// `type a b`
pub(super) fn locally_abstract(p: &mut Cursor) -> Result<Vec<Ident>> {
    p.expect(Kind::Type)?;
    let mut names = vec![p.ident(Kind::Lower)?];
    while p.at(Kind::Lower) {
        names.push(p.take_ident());
    }
    Ok(names)
}

/// `a = b`, after the keyword `constraint`.
pub(super) fn equation(p: &mut Cursor) -> Result<TypeEquation> {
    let start = p.mark();
    let left = type_expr(p)?;
    p.expect(Kind::Equal)?;
    Ok(TypeEquation { left, right: type_expr(p)?, span: p.since(start) })
}

pub(super) fn parameter_label(p: &mut Cursor) -> Result<ArgLabel> {
    let label = match p.peek() {
        Kind::OptionalLabel => return Ok(ArgLabel::Optional(p.take_label())),
        Kind::Lower if p.ahead(1) == Kind::Colon => ArgLabel::Named(p.take_ident().name),
        Kind::Question => {
            p.bump();
            ArgLabel::Optional(p.ident(Kind::Lower)?.name)
        }
        _ => return Ok(ArgLabel::None),
    };
    p.expect(Kind::Colon)?;
    Ok(label)
}

fn arrow(p: &mut Cursor) -> Result<Type> {
    p.nested(|p| {
        let start = p.mark();
        let label = parameter_label(p)?;
        let mut parameter = tuple(p)?;
        if label == ArgLabel::None && !p.at(Kind::Arrow) {
            return Ok(parameter);
        }
        docs::document_member(p, &[p.previous_end()], &mut parameter.attributes);
        p.expect(Kind::Arrow)?;
        let result = arrow(p)?;
        Ok(Type::new(TypeKind::Arrow(label, Box::new(parameter), Box::new(result)), p.since(start)))
    })
}

pub(super) fn tuple(p: &mut Cursor) -> Result<Type> {
    let start = p.mark();
    let first = atomic(p)?;
    if !p.at(Kind::Star) {
        return Ok(first);
    }
    let components = p.separated_after(first, Kind::Star, atomic)?;
    Ok(Type::new(TypeKind::Tuple(components), p.since(start)))
}

/// A type with no arrow, star or alias outside brackets.
pub(super) fn atomic(p: &mut Cursor) -> Result<Type> {
    let start = p.mark();
    let mut ty = match p.peek() {
        Kind::Upper => qualified(p)?,
        Kind::Lower | Kind::Hash => applied(p, start, Vec::new())?,
        Kind::Quote => Type::new(TypeKind::Variable(after_sigil(p, Kind::Quote)?.name), p.since(start)),
        Kind::Underscore => {
            p.bump();
            Type::new(TypeKind::Any, p.since(start))
        }
        _ => delimited(p)?,
    };
    while matches!(p.peek(), Kind::Lower | Kind::Upper | Kind::Hash) {
        ty = applied(p, start, vec![ty])?;
    }
    Ok(ty)
}

/// The name or `#name` that follows its arguments.
fn applied(p: &mut Cursor, start: Mark, arguments: Vec<Type>) -> Result<Type> {
    let make = if p.eat(Kind::Hash) { TypeKind::Class } else { TypeKind::Named };
    Ok(Type::new(make(lowercase_path(p, Applications::Allowed)?, arguments), p.since(start)))
}

/// `M.t` or `M.(t)`
fn qualified(p: &mut Cursor) -> Result<Type> {
    let start = p.mark();
    let path = name::module_path(p, Applications::Allowed)?;
    p.expect(Kind::Dot)?;
    let kind = if p.at(Kind::Lower) {
        let last = p.take_ident();
        TypeKind::Named(name::qualify(p, start, path, last), Vec::new())
    } else {
        TypeKind::Open(path, Box::new(delimited(p)?))
    };
    Ok(Type::new(kind, p.since(start)))
}

fn delimited(p: &mut Cursor) -> Result<Type> {
    let start = p.mark();
    let kind = match p.peek() {
        Kind::OpenParen if p.ahead(1) == Kind::Module => {
            p.bump();
            p.bump();
            let decorations = decorations(p)?;
            let mut package = package(p)?;
            p.close(start, Kind::CloseParen)?;
            package.inner_spans.widen(&mut package.span, p.since(start));
            return Ok(decorations.apply_to_type(package));
        }
        Kind::OpenParen => {
            p.bump();
            let mut types = p.separated(Kind::Comma, type_expr)?;
            p.close(start, Kind::CloseParen)?;
            return if types.len() == 1 { Ok(types.remove(0)) } else { applied(p, start, types) };
        }
        Kind::Less => object(p)?,
        Kind::OpenBracket | Kind::OpenAtLeast | Kind::OpenAtMost => variant(p)?,
        Kind::OpenExtension | Kind::QuotedExtension => TypeKind::Extension(Box::new(extension(p)?)),
        _ => return p.missing("a type").map(|name| Type::new(TypeKind::Named(name.into(), Vec::new()), name.span)),
    };
    Ok(Type::new(kind, p.since(start)))
}

/// `S with type t = a and type u = b`
pub(super) fn package(p: &mut Cursor) -> Result<Type> {
    let start = p.mark();
    let mut ty = if p.eat(Kind::OpenParen) {
        let inner = p.nested(package)?;
        p.close(start, Kind::CloseParen)?;
        inner
    } else {
        Type::new(TypeKind::Package(Box::new(bare_package(p)?)), p.since(start))
    };
    ty.attributes.append(attributes(p)?);
    ty.span = p.since(start);
    Ok(ty)
}

fn bare_package(p: &mut Cursor) -> Result<PackageType> {
    let start = p.mark();
    let name = name::module_type_path(p)?;
    let constraint = |p: &mut Cursor| {
        p.expect(Kind::Type)?;
        let target = lowercase_path(p, Applications::Forbidden)?;
        p.expect(Kind::Equal)?;
        Ok((target, without_attributes(p)?))
    };
    let constraints = p.after(Kind::With, |p| p.separated(Kind::And, constraint))?.unwrap_or_default();
    Ok(PackageType { name, constraints, span: p.since(start) })
}

fn object(p: &mut Cursor) -> Result<TypeKind> {
    let start = p.bump();
    let mut fields = Vec::new();
    let mut separated = true;
    while separated && !matches!(p.peek(), Kind::Greater | Kind::DotDot) {
        let field = p.mark();
        if p.at_all(&[Kind::Lower, Kind::Colon]) {
            let name = p.take_ident();
            p.bump();
            let ty = polymorphic(p, without_attributes)?;
            let attributes;
            (attributes, separated) = field_attributes(p)?;
            fields.push(ObjectField::Method { name, ty, span: p.since(field), attributes });
        } else {
            fields.push(ObjectField::Inherit(p.nested(atomic)?, p.since(field)));
            separated = p.eat(Kind::Semi);
        }
    }
    let open = separated && p.eat(Kind::DotDot);
    p.close(start, Kind::Greater)?;
    Ok(TypeKind::Object { fields, open })
}

fn variant(p: &mut Cursor) -> Result<TypeKind> {
    let opening = p.peek();
    let start = p.bump();
    if opening == Kind::OpenAtLeast && p.eat(Kind::CloseBracket) {
        return Ok(TypeKind::Variant(Vec::new(), RowBound::AtLeast));
    }
    let leading_bar = p.eat(Kind::Bar);
    let fields = p.separated(Kind::Bar, row_field)?;
    let bound = match opening {
        Kind::OpenAtLeast => RowBound::AtLeast,
        Kind::OpenAtMost => {
            let mut present = Vec::new();
            if p.eat(Kind::Greater) {
                while present.is_empty() || p.at(Kind::Backquote) {
                    present.push(after_sigil(p, Kind::Backquote)?);
                }
            }
            RowBound::AtMost(present)
        }
        _ if !leading_bar && matches!(fields[..], [RowField::Inherit(..)]) => return Err(p.unexpected("'|'")),
        _ => RowBound::Exactly,
    };
    p.close(start, Kind::CloseBracket)?;
    Ok(TypeKind::Variant(fields, bound))
}

fn row_field(p: &mut Cursor) -> Result<RowField> {
    let start = p.mark();
    if !p.at(Kind::Backquote) {
        return Ok(RowField::Inherit(type_expr(p)?, p.since(start)));
    }
    let name = after_sigil(p, Kind::Backquote)?;
    let (constant, arguments) = if p.eat(Kind::Of) {
        (p.eat(Kind::Ampersand), p.separated(Kind::Ampersand, without_attributes)?)
    } else {
        (true, Vec::new())
    };
    let attributes = member_attributes(p)?;
    Ok(RowField::Tag(RowTag { name, constant, arguments, span: p.since(start), attributes }))
}
