//! Attributes and extension nodes.

use pannier_base::{Name, Span};

use super::cursor::{Cursor, Mark};
use super::{docs, expression, item, pattern, types};
use crate::ast::{
    Attribute, Attributes, Expr, ExprKind, Extension, Ident, LiteralKind, Pattern, PatternKind, Payload, Type, TypeKind,
};
use crate::lexer::{Kind, Result, extension_name};

/// What may follow a keyword, as in `let%name[@attribute]`.
#[derive(Default)]
pub(super) struct Decorations {
    pub extension: Option<Ident>,
    pub attributes: Attributes,
}

pub(super) fn decorations(p: &mut Cursor) -> Result<Decorations> {
    Ok(Decorations { extension: p.after(Kind::Percent, dotted_name)?, attributes: attributes(p)? })
}

impl Decorations {
    pub fn apply_to_pattern(self, kind: PatternKind, span: Span) -> Pattern {
        let mut pattern = Pattern::new(kind, span);
        pattern.attributes = self.attributes;
        let Some(name) = self.extension else { return pattern };
        let extension = Extension { name, payload: Payload::Pattern(Box::new(pattern), None) };
        Pattern::new(PatternKind::Extension(Box::new(extension)), span.as_ghost())
    }

    pub fn apply_to_type(self, mut ty: Type) -> Type {
        ty.attributes.prepend(self.attributes);
        let (Some(name), span) = (self.extension, ty.span) else { return ty };
        let extension = Extension { name, payload: Payload::Type(Box::new(ty)) };
        Type::new(TypeKind::Extension(Box::new(extension)), span.as_ghost())
    }

    pub fn apply(self, mut expr: Expr) -> Expr {
        expr.attributes.prepend(self.attributes);
        let (Some(name), span) = (self.extension, expr.span) else { return expr };
        let extension = Extension { name, payload: Payload::of_expression(expr) };
        Expr::new(ExprKind::Extension(Box::new(extension)), span.as_ghost())
    }
}

pub(super) fn dotted_name(p: &mut Cursor) -> Result<Ident> {
    let start = p.mark();
    let words = p.separated(Kind::Dot, |p| match p.peek() {
        kind if matches!(kind, Kind::Lower | Kind::Upper)
            || (kind.is_keyword() && !matches!(kind, Kind::Underscore | Kind::Effect)) =>
        {
            Ok(p.take_ident().name.as_str())
        }
        _ => Err(p.unexpected("the name of an attribute or extension")),
    })?;
    Ok(Ident { name: Name::from(&words.join(".")), span: p.since(start) })
}

fn payload(p: &mut Cursor) -> Result<Payload> {
    if p.eat(Kind::Question) {
        let pattern = pattern::pattern(p)?;
        Ok(Payload::Pattern(Box::new(pattern), p.after(Kind::When, expression::sequence)?.map(Box::new)))
    } else if !p.eat(Kind::Colon) {
        item::structure(p).map(Payload::Structure)
    } else if types::starts_type(p.peek()) {
        Ok(Payload::Type(Box::new(types::type_expr(p)?)))
    } else {
        item::signature(p).map(Payload::Signature)
    }
}

/// The attribute whose opening bracket, of any kind, is next.
fn attribute(p: &mut Cursor) -> Result<Attribute> {
    let start = p.bump();
    let name = dotted_name(p)?;
    let payload = p.nested(payload)?;
    p.close(start, Kind::CloseBracket)?;
    Ok(Attribute { name, payload, span: p.since(start) })
}

/// The extension node, bracketed or quoted, that is next.
pub(super) fn extension(p: &mut Cursor) -> Result<Extension> {
    if matches!(p.peek(), Kind::OpenExtension | Kind::OpenItemExtension) {
        return attribute(p).map(|Attribute { name, payload, .. }| Extension { name, payload });
    }
    let (span, name) = (p.here(), extension_name(p.text(), p.here()));
    let contents = p.take_literal().kind;
    let inside = if let LiteralKind::String(text) = &contents { text.span } else { span };
    Ok(Extension { name, payload: Payload::of_literal(contents, inside, span.as_ghost()) })
}

#[inline]
fn all_opened_by(p: &mut Cursor, opening: Kind) -> Result<Attributes> {
    let mut all = Vec::new();
    while p.at(opening) {
        all.push(attribute(p)?);
    }
    Ok(all.into())
}

/// Any number of `[@attribute]`.
pub(super) fn attributes(p: &mut Cursor) -> Result<Attributes> {
    all_opened_by(p, Kind::OpenAttribute)
}

/// `leading`, and any `[@@attribute]` that follow.
pub(super) fn final_attributes(p: &mut Cursor, mut leading: Attributes) -> Result<Attributes> {
    leading.append(all_opened_by(p, Kind::OpenItemAttribute)?);
    Ok(leading)
}

/// The attributes of the item that began at `start` and ends here: [`final_attributes`] and its documentation.
pub(super) fn item_attributes(p: &mut Cursor, start: Mark, leading: Attributes) -> Result<Attributes> {
    let mut all = final_attributes(p, leading)?;
    let document = if p.kind_of(start) == Kind::And { docs::document_joined } else { docs::document_item };
    document(p, p.since(start), &mut all);
    Ok(all)
}

/// `[@@@attribute]`, which takes no documentation.
pub(super) fn floating_attribute(p: &mut Cursor) -> Result<Attribute> {
    let attribute = attribute(p)?;
    docs::touching(p, attribute.span);
    Ok(attribute)
}

/// The attributes and the documentation after a constructor or a tag.
pub(super) fn member_attributes(p: &mut Cursor) -> Result<Attributes> {
    let mut all = attributes(p)?;
    docs::document_member(p, &[p.previous_end()], &mut all);
    Ok(all)
}

/// The same after a field, where they may stand on either side of a semicolon. Tells whether there is one.
pub(super) fn field_attributes(p: &mut Cursor) -> Result<(Attributes, bool)> {
    let mut all = attributes(p)?;
    let before_semicolon = p.previous_end();
    let separated = p.eat(Kind::Semi);
    all.append(attributes(p)?);
    docs::document_member(p, &[before_semicolon, p.previous_end()], &mut all);
    Ok((all, separated))
}

/// Parses `first` and the definitions that `and` joins to it. `definition` is given where each one starts and the
/// attributes after its keyword.
pub(super) fn and_group<T>(
    p: &mut Cursor,
    first: T,
    mut definition: impl FnMut(&mut Cursor, Mark, Attributes) -> Result<T>,
) -> Result<Vec<T>> {
    let mut all = vec![first];
    while p.at(Kind::And) {
        let start = p.bump();
        let leading = attributes(p)?;
        all.push(definition(p, start, leading)?);
    }
    Ok(all)
}
