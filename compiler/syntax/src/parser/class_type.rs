//! Class types.

use super::attribute::{attributes, extension, floating_attribute, item_attributes};
use super::cursor::{Cursor, Mark};
use super::docs::Items;
use super::name::{self, Applications};
use super::types;
use crate::ast::{
    Attributes, ClassType, ClassTypeField, ClassTypeFieldKind, ClassTypeKind, ModulePath, Open, Type, TypeKind,
};
use crate::lexer::{Kind, Result};

/// `[a, b]`, or nothing.
pub(super) fn bracketed<T>(p: &mut Cursor, item: fn(&mut Cursor) -> Result<T>) -> Result<Vec<T>> {
    if !p.at(Kind::OpenBracket) {
        return Ok(Vec::new());
    }
    let opening = p.bump();
    let items = p.separated(Kind::Comma, item)?;
    p.close(opening, Kind::CloseBracket)?;
    Ok(items)
}

/// Whether `modifier` and whether `virtual` are next, in either order.
pub(super) fn modifiers(p: &mut Cursor, modifier: Kind) -> (bool, bool) {
    let first = p.eat(modifier);
    let is_virtual = p.eat(Kind::Virtual);
    (first || p.eat(modifier), is_virtual)
}

/// `let open M in`, and the attributes that it gives to all of which it is the start.
pub(super) fn let_open(p: &mut Cursor) -> Result<(Box<Open<ModulePath>>, Attributes)> {
    let start = p.bump();
    let keyword = p.expect(Kind::Open)?;
    let (overriding, attributes) = (p.eat(Kind::Bang), attributes(p)?);
    let module = name::module_path(p, Applications::Forbidden)?;
    let span = p.since(keyword);
    p.close(start, Kind::In)?;
    Ok((Box::new(Open { module, overriding, span, attributes: Attributes::default() }), attributes))
}

/// What follows the name in `class type c = ...`.
pub(super) fn definition(p: &mut Cursor) -> Result<ClassType> {
    p.expect(Kind::Equal)?;
    body_type(p)
}

/// What follows the name in `class c : ...`.
pub(super) fn specification(p: &mut Cursor) -> Result<ClassType> {
    p.expect(Kind::Colon)?;
    class_type(p)
}

pub(super) fn class_type(p: &mut Cursor) -> Result<ClassType> {
    // A parameter's type and the name of a class type look alike until the arrow, so a copy of the cursor goes ahead.
    let mut ahead = p.clone();
    let parameter = types::parameter_label(&mut ahead).and_then(|label| Ok((label, types::tuple(&mut ahead)?)));
    let (Ok((label, parameter)), true) = (parameter, ahead.eat(Kind::Arrow)) else { return body_type(p) };
    let start = std::mem::replace(p, ahead).mark();
    let kind = ClassTypeKind::Arrow(label, parameter, Box::new(p.nested(class_type)?));
    Ok(ClassType { kind, span: p.since(start), attributes: Attributes::default() })
}

/// A class type without parameters.
fn body_type(p: &mut Cursor) -> Result<ClassType> {
    let start = p.mark();
    let mut own = Attributes::default();
    let kind = match p.peek() {
        Kind::Object => {
            p.bump();
            own = attributes(p)?;
            p.nested(|p| object(p, start))?
        }
        Kind::Let => {
            let open;
            (open, own) = let_open(p)?;
            ClassTypeKind::Open(open, Box::new(p.nested(body_type)?))
        }
        Kind::OpenExtension | Kind::QuotedExtension => ClassTypeKind::Extension(Box::new(extension(p)?)),
        _ => {
            let arguments = bracketed(p, types::type_expr)?;
            ClassTypeKind::Named(name::lowercase_path(p, Applications::Allowed)?, arguments)
        }
    };
    let span = p.since(start);
    own.append(attributes(p)?);
    Ok(ClassType { kind, span, attributes: own })
}

fn object(p: &mut Cursor, opening: Mark) -> Result<ClassTypeKind> {
    let parenthesis = p.mark();
    let self_type = p.after(Kind::OpenParen, types::type_expr)?;
    if self_type.is_some() {
        p.close(parenthesis, Kind::CloseParen)?;
    }
    let self_type = self_type.unwrap_or_else(|| Type::new(TypeKind::Any, p.omission()));
    let mut fields = Items::new(p, |text| ClassTypeField {
        span: text.span,
        kind: ClassTypeFieldKind::Attribute(text),
        attributes: Attributes::default(),
    });
    while let (start, Some(field)) = (p.mark(), field(p)?) {
        fields.push(p, start, field);
    }
    let fields = fields.finish(p);
    p.close_phrase(opening, Kind::End)?;
    Ok(ClassTypeKind::Object { self_type, fields })
}

fn field(p: &mut Cursor) -> Result<Option<ClassTypeField>> {
    let (start, keyword) = (p.mark(), p.peek());
    let mut leading = Attributes::default();
    if matches!(keyword, Kind::Inherit | Kind::Val | Kind::Method | Kind::Constraint) {
        p.bump();
        leading = attributes(p)?;
    }
    let kind = match keyword {
        Kind::OpenFloatingAttribute => ClassTypeFieldKind::Attribute(floating_attribute(p)?),
        Kind::OpenItemExtension | Kind::QuotedItemExtension => ClassTypeFieldKind::Extension(extension(p)?),
        Kind::Inherit => ClassTypeFieldKind::Inherit(body_type(p)?),
        Kind::Constraint => ClassTypeFieldKind::Constraint(types::equation(p)?),
        Kind::Val => {
            let ((mutable, is_virtual), name) = (modifiers(p, Kind::Mutable), p.ident(Kind::Lower)?);
            p.expect(Kind::Colon)?;
            ClassTypeFieldKind::Variable { name, mutable, is_virtual, ty: types::type_expr(p)? }
        }
        Kind::Method => {
            let ((private, is_virtual), name) = (modifiers(p, Kind::Private), p.ident(Kind::Lower)?);
            p.expect(Kind::Colon)?;
            ClassTypeFieldKind::Method { name, private, is_virtual, ty: types::polymorphic(p, types::type_expr)? }
        }
        _ => return Ok(None),
    };
    let attributes = if keyword == Kind::OpenFloatingAttribute { leading } else { item_attributes(p, start, leading)? };
    Ok(Some(ClassTypeField { kind, span: p.since(start), attributes }))
}
