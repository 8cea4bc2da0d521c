//! Attributes, extension nodes and documentation comments.

use pannier_base::{Name, Span};

use super::cursor::{Cursor, Mark};
use super::{expression, item, pattern, types};
use crate::ast::{
    Attribute, Attributes, Expr, ExprKind, Extension, Ident, Pattern, PatternKind, Payload, StructureItem,
    StructureItemKind, Type, TypeKind,
};
use crate::lexer::{Kind, Result};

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
        let pattern = Pattern { kind, span, attributes: self.attributes };
        let Some(name) = self.extension else { return pattern };
        let extension = Extension { name, payload: Payload::Pattern(Box::new(pattern), None), span };
        Pattern { kind: PatternKind::Extension(Box::new(extension)), span, attributes: Attributes::default() }
    }

    pub fn apply_to_type(self, kind: TypeKind, span: Span) -> TypeKind {
        let Some(name) = self.extension else { return kind };
        let payload = Payload::Type(Box::new(Type { kind, span, attributes: self.attributes }));
        TypeKind::Extension(Box::new(Extension { name, payload, span }))
    }

    pub fn apply(self, mut expr: Expr) -> Expr {
        expr.attributes.append(self.attributes);
        let Some(name) = self.extension else { return expr };
        let span = expr.span;
        let item = StructureItem { kind: StructureItemKind::Eval(Box::new(expr), Attributes::default()), span };
        Expr::new(
            ExprKind::Extension(Box::new(Extension { name, payload: Payload::Structure(vec![item]), span })),
            span,
        )
    }
}

pub(super) fn dotted_name(p: &mut Cursor) -> Result<Ident> {
    let start = p.mark();
    let words = p.separated(Kind::Dot, |p| match p.peek() {
        kind if matches!(kind, Kind::Lower | Kind::Upper) || (kind.is_keyword() && kind != Kind::Underscore) => {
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
pub(super) fn attribute(p: &mut Cursor) -> Result<Attribute> {
    let start = p.bump();
    let name = dotted_name(p)?;
    let payload = p.nested(payload)?;
    p.close(start, Kind::CloseBracket)?;
    Ok(Attribute { name, payload, span: p.since(start) })
}

/// The extension node, bracketed or quoted, that is next.
pub(super) fn extension(p: &mut Cursor) -> Result<Extension> {
    if matches!(p.peek(), Kind::OpenExtension | Kind::OpenItemExtension) {
        return attribute(p).map(|Attribute { name, payload, span }| Extension { name, payload, span });
    }
    let span = p.here();
    let text = String::from_utf8_lossy(p.text());
    let name = text.trim_start_matches(['{', '%']).split([' ', '\t', '|']).next().unwrap_or_default();
    let contents = Box::new(Expr::new(ExprKind::Constant(p.take_constant()), span));
    let item = StructureItem { kind: StructureItemKind::Eval(contents, Attributes::default()), span };
    Ok(Extension { name: Ident { name: Name::from(name), span }, payload: Payload::Structure(vec![item]), span })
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

/// The attributes of the item that began at `start` and ends here: `leading`, any `[@@attribute]` that follow, and
/// the documentation comments that touch it.
pub(super) fn item_attributes(p: &mut Cursor, start: Mark, mut leading: Attributes) -> Result<Attributes> {
    leading.append(all_opened_by(p, Kind::OpenItemAttribute)?);
    let item = p.since(start);
    let touch = |first: Span, second: Span| {
        let gap = p.slice(Span { start: first.end, end: second.start, ..first });
        gap.iter().filter(|byte| **byte == b'\n').nth(1).is_none()
    };
    let before = p.docs_before(start).last().filter(|doc| touch(doc.span, item));
    let after = p.docs_before(p.mark()).first().filter(|doc| touch(item, doc.span));
    let docs = before.into_iter().chain(after).map(|doc| {
        let text = p.slice(doc.span);
        let payload = Payload::Doc(String::from_utf8_lossy(&text[3..text.len() - 2]).into());
        Attribute { name: Ident { name: Name::from("ocaml.doc"), span: doc.span }, payload, span: doc.span }
    });
    leading.append(docs.collect::<Vec<_>>().into());
    Ok(leading)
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
