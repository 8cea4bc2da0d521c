//! `val` and `external`.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, Attributes, TypeKind};

use super::scheme;
use crate::Result;
use crate::declaration::{About, Passing, Primitive, ValueDeclaration};
use crate::env::{Env, Scoped, Site};
use crate::signature::{Item, ItemKind};
use crate::tree::ValueKind;
use crate::types::{Kind, Predefined, Type, Types};

/// The most arguments that a C function with one name takes.
const MAX_ARGUMENTS: usize = 5;

pub fn value(cx: &mut Env, written: &ast::ValueDeclaration) -> Result<Item> {
    let (types, name) = (cx.types, written.name.name);
    cx.index.labels_of_type(written.span, &written.ty);
    let ty = cx.with_attributes(&written.attributes, |cx| scheme(cx, &written.ty))?;
    let primitive = (!written.primitive.is_empty()).then(|| primitive(types, written, ty)).transpose()?.map(Arc::new);

    cx.with_attributes(&written.attributes, |cx| {
        cx.check_attributes(
            &written.attributes,
            &[if primitive.is_some() { Site::External } else { Site::Declaration }],
        );
        primitive.iter().for_each(|it| warn_of_external(cx, written, it, ty));
    });
    let declaration = ValueDeclaration { ty, primitive, about: About::of(written.span, &written.attributes) };
    Ok(Item::new(name, types.paths.ident(name, types.level()), ItemKind::Value(declaration)))
}

fn warn_of_external(cx: &mut Env, written: &ast::ValueDeclaration, primitive: &Primitive, ty: Type) {
    let types = cx.types;
    let is_flag = |word: &&Name| **word != primitive.native_name && matches!(word.as_str(), "noalloc" | "float");
    if let Some(word) = written.primitive[1..].iter().find(is_flag) {
        let advice = ("deprecated".into(), "Use [@@noalloc] and [@@unboxed].".to_owned());
        cx.alert(&[advice], written.span, &format_args!("\"{word}\" among the names of an external"));
    }
    if !cx.warnings.is_enabled(Warning::UnboxableTypeInPrimDecl) {
        return;
    }
    let mut unboxable = Vec::new();
    types.walk(&[ty], |node, kind| {
        if let Kind::Named(..) = kind {
            let path = types.head(node).path().filter(|it| !unboxable.contains(it));
            unboxable.extend(path.filter(|&it| types.declaration(it).is_some_and(|it| it.unboxable)));
        }
        true
    });
    for name in unboxable.into_iter().map(|path| types.paths.show(path)) {
        let message =
            format!("this external relies on the layout of {name}, so declare that type [@@boxed] or [@@unboxed].");
        cx.warn(Warning::UnboxableTypeInPrimDecl, written.span, message);
    }
}

fn primitive(types: &Types, written: &ast::ValueDeclaration, mut ty: Type) -> Result<Primitive> {
    // Before the attributes existed, these two words were written among the names.
    let words: Vec<&str> = written.primitive.iter().map(|it| it.as_str()).collect();
    let (noalloc, names) = match &words[1..] {
        ["noalloc", rest @ ..] => (true, rest),
        rest => (false, rest),
    };
    let floats = names.get(1) == Some(&"float");
    let (name, native) = (written.primitive[0], names.first().filter(|it| !it.is_empty()).map(|&it| it.into()));
    let twice = |word, attribute| {
        Diagnostic::error(written.span, format!("This external has both \"{word}\" and {attribute}"))
            .note(format!("Remove \"{word}\"."))
    };
    if noalloc && written.attributes.has("noalloc") {
        return Err(twice("noalloc", "[@@noalloc]"));
    }
    let pass = |part: &ast::Type, ty| {
        reject_inner_attributes(part)?;
        match passing(types, ty, [&part.attributes, &written.attributes], part.span)? {
            Passing::Value if floats => Ok(Passing::Float),
            _ if floats => Err(twice("float", "[@unboxed] or [@untagged]")),
            passing => Ok(passing),
        }
    };
    let mut rest = if let TypeKind::Poly(_, body) = &written.ty.kind { body } else { &written.ty };
    let mut parameters = Vec::new();
    while let (TypeKind::Arrow(_, parameter, result), Kind::Arrow(arrow)) = (&rest.kind, types.kind(ty)) {
        passing(types, ty, [&rest.attributes, &Attributes::default()], rest.span)?;
        parameters.push(pass(parameter, arrow.parameter)?);
        (rest, ty) = (result, arrow.result);
    }
    let result = pass(rest, ty)?;
    let unboxes = parameters.iter().chain([&result]).any(|it| *it != Passing::Value);
    if !name.starts_with('%') {
        let needs_native = |span, what| {
            Diagnostic::error(span, format!("An external with {what} needs a second name, for native code."))
        };
        match native {
            _ if parameters.is_empty() => {
                return Err(Diagnostic::error(
                    written.ty.span,
                    "An external names a C function, so its type must show an arrow",
                ));
            }
            None if unboxes => return Err(needs_native(written.span, "unboxed or untagged types")),
            None if parameters.len() > MAX_ARGUMENTS => {
                return Err(needs_native(written.ty.span, "more than 5 arguments"));
            }
            _ => {}
        }
    }
    let noalloc = noalloc || floats || written.attributes.has("noalloc");
    Ok(Primitive { name, native_name: native.unwrap_or(name), parameters, result, noalloc })
}

fn reject_inner_attributes(part: &ast::Type) -> Result<()> {
    let is_marked = |it: &&ast::Type| it.attributes.has("unboxed") || it.attributes.has("untagged");
    part.parts().skip(1).find(is_marked).map_or(Ok(()), |inner| {
        Err(Diagnostic::error(inner.span, "Only a whole argument or result of an external can be unboxed or untagged"))
    })
}

fn passing(types: &Types, ty: Type, attributes: [&Attributes; 2], span: Span) -> Result<Passing> {
    let count = |name| attributes.iter().filter(|it| it.has(name)).count();
    let refuse = |message| Err(Diagnostic::error(span, message));
    match (count("unboxed"), count("untagged")) {
        (0, 0) => Ok(Passing::Value),
        (0, 1) if types.value_kind(ty) == ValueKind::Immediate => Ok(Passing::Untagged),
        (0, 1) => refuse("[@untagged] needs a type with no pointers among its values, such as int"),
        (1, 0) => match types.kind(types.reveal(ty)).path().and_then(|it| it.predefined()) {
            Some(Predefined::Float) => Ok(Passing::Float),
            Some(Predefined::Int32) => Ok(Passing::Int32),
            Some(Predefined::Int64) => Ok(Passing::Int64),
            Some(Predefined::Nativeint) => Ok(Passing::Nativeint),
            _ => refuse("[@unboxed] needs a boxed number: float, int32, int64 or nativeint"),
        },
        _ => refuse("This type has too many [@unboxed] and [@untagged] attributes."),
    }
}
