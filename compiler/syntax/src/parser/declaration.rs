//! Declarations of types, constructors, exceptions and values, which structures and signatures share.

use pannier_base::Name;

use super::attribute::{and_group, attributes, field_attributes, final_attributes, item_attributes, member_attributes};
use super::cursor::{Cursor, Mark, error};
use super::name::{self, Applications};
use super::{docs, types};
use crate::ast::{
    Attributes, ConstructorArguments, ConstructorDeclaration, ConstructorSignature, ExceptionDeclaration,
    ExtensionConstructor, ExtensionDefinition, FieldDeclaration, Representation, TypeDeclaration, TypeDeclarations,
    TypeEquation, TypeExtension, TypeParameter, ValueDeclaration, Variance,
};
use crate::lexer::{Kind, Result};

/// What the keyword `type` can introduce.
pub(super) enum TypeItem {
    Declarations(TypeDeclarations),
    Substitutions(Vec<TypeDeclaration>),
    Extension(Box<TypeExtension>),
}

/// What follows the `type` at `start`.
pub(super) fn type_item(p: &mut Cursor, start: Mark, leading: Attributes) -> Result<TypeItem> {
    let nonrec = p.here();
    let recursive = !p.eat(Kind::Nonrec);
    let parameters = type_parameters(p)?;
    let extends = p.at(Kind::Upper) || p.ahead(1) == Kind::PlusEqual;
    let substitutes = p.ahead(1) == Kind::ColonEqual;
    if !recursive && (extends || substitutes) {
        return Err(error(nonrec, "'nonrec' is only for type definitions"));
    }
    if extends {
        return Ok(TypeItem::Extension(Box::new(type_extension(p, start, leading, parameters)?)));
    }
    let binder = if substitutes { Kind::ColonEqual } else { Kind::Equal };
    let first = type_declaration(p, start, leading, parameters, binder)?;
    let declarations = and_group(p, first, |p, start, leading| {
        let parameters = type_parameters(p)?;
        type_declaration(p, start, leading, parameters, binder)
    })?;
    Ok(if substitutes {
        TypeItem::Substitutions(declarations)
    } else {
        TypeItem::Declarations(TypeDeclarations { recursive, declarations })
    })
}

pub(super) fn type_parameters(p: &mut Cursor) -> Result<Vec<TypeParameter>> {
    match p.peek() {
        Kind::OpenParen => {
            let opening = p.bump();
            let parameters = p.separated(Kind::Comma, type_parameter)?;
            p.close(opening, Kind::CloseParen)?;
            Ok(parameters)
        }
        Kind::Quote | Kind::Underscore | Kind::Plus | Kind::Minus | Kind::Bang | Kind::Sum | Kind::Prefix => {
            Ok(vec![type_parameter(p)?])
        }
        _ => Ok(Vec::new()),
    }
}

pub(super) fn type_parameter(p: &mut Cursor) -> Result<TypeParameter> {
    let mut marks = Vec::new();
    while matches!(
        [&marks[..], p.text()].concat()[..],
        [b'+' | b'-' | b'!'] | [b'+' | b'-', b'!'] | [b'!', b'+' | b'-']
    ) && !p.text().is_empty()
        && !p.at(Kind::Invalid)
    {
        marks.extend_from_slice(p.text());
        p.bump();
    }
    let variance = match marks.iter().find(|mark| **mark != b'!') {
        Some(b'+') => Variance::Covariant,
        Some(_) => Variance::Contravariant,
        None => Variance::Unspecified,
    };
    let start = p.mark();
    let name = if p.eat(Kind::Underscore) { None } else { Some(name::after_sigil(p, Kind::Quote)?.name) };
    Ok(TypeParameter { name, variance, injective: marks.contains(&b'!'), span: p.since(start) })
}

fn type_declaration(
    p: &mut Cursor,
    start: Mark,
    leading: Attributes,
    parameters: Vec<TypeParameter>,
    binder: Kind,
) -> Result<TypeDeclaration> {
    let name = p.ident(Kind::Lower)?;
    let (mut manifest, mut private, mut representation) = (None, false, Representation::Abstract);
    if binder == Kind::ColonEqual || p.at(binder) {
        p.expect(binder)?;
        private = p.eat(Kind::Private);
        if at_representation(p) {
            representation = self::representation(p)?;
        } else {
            manifest = Some(types::type_expr(p)?);
            if !private && p.eat(Kind::Equal) {
                private = p.eat(Kind::Private);
                representation = self::representation(p)?;
            }
        }
    }
    let constraints = constraints(p)?;
    let attributes = item_attributes(p, start, leading)?;
    let span = p.since(start);
    Ok(TypeDeclaration { name, parameters, manifest, private, representation, constraints, span, attributes })
}

pub(super) fn constraints(p: &mut Cursor) -> Result<Vec<TypeEquation>> {
    std::iter::from_fn(|| p.after(Kind::Constraint, types::equation).transpose()).collect()
}

fn at_constructor(p: &Cursor) -> bool {
    (p.at(Kind::Upper) && !matches!(p.ahead(1), Kind::Dot | Kind::OpenParen)) || name::special_constructor(p).is_some()
}

fn at_representation(p: &Cursor) -> bool {
    matches!(p.peek(), Kind::Bar | Kind::OpenBrace | Kind::DotDot) || at_constructor(p)
}

fn representation(p: &mut Cursor) -> Result<Representation> {
    if p.eat(Kind::DotDot) {
        Ok(Representation::Extensible)
    } else if p.at(Kind::OpenBrace) {
        fields(p).map(Representation::Record)
    } else {
        let start = p.mark();
        if p.eat(Kind::Bar) && !at_constructor(p) {
            return Ok(Representation::Variant(Vec::new()));
        }
        let constructors = bar_separated(p, start, |p, start| {
            let (name, signature) = (name::constructor_name(p)?, constructor_signature(p)?);
            let attributes = member_attributes(p)?;
            Ok(ConstructorDeclaration { name, signature, span: p.since(start), attributes })
        });
        constructors.map(Representation::Variant)
    }
}

/// Constructors, each of whose spans starts at the bar before it.
fn bar_separated<T>(p: &mut Cursor, first: Mark, item: fn(&mut Cursor, Mark) -> Result<T>) -> Result<Vec<T>> {
    let mut items = vec![item(p, first)?];
    while p.at(Kind::Bar) {
        let start = p.bump();
        items.push(item(p, start)?);
    }
    Ok(items)
}

fn constructor_signature(p: &mut Cursor) -> Result<ConstructorSignature> {
    let none = || ConstructorArguments::Tuple(Vec::new());
    if !p.eat(Kind::Colon) {
        let arguments = p.after(Kind::Of, constructor_arguments)?.unwrap_or_else(none);
        return Ok(ConstructorSignature { variables: Vec::new(), arguments, result: None });
    }
    let variables = types::quantifiers(p)?;
    let (arguments, result) = match constructor_arguments(p)? {
        ConstructorArguments::Tuple(mut only) if only.len() == 1 && !p.at(Kind::Arrow) => (none(), only.remove(0)),
        arguments => {
            p.expect(Kind::Arrow)?;
            (arguments, types::atomic(p)?)
        }
    };
    Ok(ConstructorSignature { variables, arguments, result: Some(result) })
}

fn constructor_arguments(p: &mut Cursor) -> Result<ConstructorArguments> {
    if p.at(Kind::OpenBrace) {
        fields(p).map(ConstructorArguments::Record)
    } else {
        p.separated(Kind::Star, types::atomic).map(ConstructorArguments::Tuple)
    }
}

fn fields(p: &mut Cursor) -> Result<Vec<FieldDeclaration>> {
    let opening = p.bump();
    let mut fields = Vec::new();
    loop {
        let start = p.mark();
        let mutable = p.eat(Kind::Mutable);
        let name = p.ident(Kind::Lower)?;
        p.expect(Kind::Colon)?;
        let ty = types::polymorphic(p, types::without_attributes)?;
        let (attributes, separated) = field_attributes(p)?;
        fields.push(FieldDeclaration { name, mutable, ty, span: p.since(start), attributes });
        if !separated || p.at(Kind::CloseBrace) {
            p.close(opening, Kind::CloseBrace)?;
            return Ok(fields);
        }
    }
}

fn type_extension(
    p: &mut Cursor,
    start: Mark,
    leading: Attributes,
    parameters: Vec<TypeParameter>,
) -> Result<TypeExtension> {
    let name = name::lowercase_path(p, Applications::Allowed)?;
    p.expect(Kind::PlusEqual)?;
    let private = p.eat(Kind::Private);
    let first = p.mark();
    p.eat(Kind::Bar);
    let constructors = bar_separated(p, first, extension_constructor)?;
    let attributes = item_attributes(p, start, leading)?;
    Ok(TypeExtension { name, parameters, private, constructors, span: p.since(start), attributes })
}

fn extension_constructor(p: &mut Cursor, start: Mark) -> Result<ExtensionConstructor> {
    let mut constructor = undocumented_constructor(p, start)?;
    docs::document_member(p, &[p.previous_end()], &mut constructor.attributes);
    Ok(constructor)
}

/// A constructor whose span begins at `start`.
pub(super) fn undocumented_constructor(p: &mut Cursor, start: Mark) -> Result<ExtensionConstructor> {
    let name = name::constructor_name(p)?;
    let definition = match p.after(Kind::Equal, name::constructor_path)? {
        Some(other) => ExtensionDefinition::Rebind(other),
        None => ExtensionDefinition::New(constructor_signature(p)?),
    };
    let attributes = attributes(p)?;
    Ok(ExtensionConstructor { name, definition, span: p.since(start), attributes })
}

/// Refuses `C = D`, which only a structure may hold.
pub(super) fn forbid_rebinding(constructor: &ExtensionConstructor) -> Result<()> {
    match &constructor.definition {
        ExtensionDefinition::New(_) => Ok(()),
        ExtensionDefinition::Rebind(other) => Err(error(other.span, "only a structure can rebind a constructor")),
    }
}

/// What follows the `exception` at `start`.
pub(super) fn exception(p: &mut Cursor, start: Mark, leading: Attributes) -> Result<Box<ExceptionDeclaration>> {
    let mut constructor = undocumented_constructor(p, start)?;
    constructor.attributes.prepend(leading);
    let attributes = final_attributes(p, Attributes::default())?;
    docs::document_item(p, p.since(start), &mut constructor.attributes);
    if let ExtensionDefinition::Rebind(_) = constructor.definition {
        constructor.span = p.since(start);
    }
    Ok(Box::new(ExceptionDeclaration { constructor, attributes }))
}

/// What follows the `val` or `external` at `start`.
pub(super) fn value(p: &mut Cursor, start: Mark, leading: Attributes, external: bool) -> Result<Box<ValueDeclaration>> {
    let name = name::value_name(p)?;
    p.expect(Kind::Colon)?;
    let ty = types::polymorphic(p, types::type_expr)?;
    let mut primitive = Vec::new();
    if external {
        p.expect(Kind::Equal)?;
        while p.at(Kind::String)
            && let Some(text) = p.take_literal().string()
        {
            primitive.push(Name::from(&String::from_utf8_lossy(text)));
        }
        if primitive.is_empty() {
            return Err(p.unexpected("the name of a primitive, as a string"));
        }
    }
    let attributes = item_attributes(p, start, leading)?;
    Ok(Box::new(ValueDeclaration { name, ty, primitive, span: p.since(start), attributes }))
}
