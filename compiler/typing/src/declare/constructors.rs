//! The constructors and fields of a type declaration, and how each is represented.

use std::sync::Arc;

use pannier_base::{Diagnostic, Span};
use pannier_syntax::ast::{self, Attributes, ConstructorArguments, ConstructorSignature, FieldDeclaration};
use rustc_hash::FxHashSet;

use super::expression::{Variables, name_variable, translate};
use crate::Result;
use crate::declaration::{About, Constructor, Definition, Label, RecordLayout, Tag, TypeDeclaration};
use crate::env::{Env, Scoped, Site, with_type_variables};
use crate::types::{Kind, Path, PathKind, Predefined, Type, Types};

/// Tags above this many are the runtime's own.
const MAX_BLOCK_CONSTRUCTORS: usize = 246;

/// The type whose constructors or fields are being declared.
#[derive(Clone, Copy)]
pub(super) struct Owner<'o> {
    pub path: Path,
    pub parameters: &'o [Type],
    pub private: bool,
}

/// Whether the declaration asks for `[@@unboxed]`, which it must then qualify for.
pub(super) fn is_unboxed(written: &ast::TypeDeclaration) -> Result<bool> {
    if !written.attributes.has("unboxed") {
        return Ok(false);
    }
    obstacle_to_unboxing(written).map_or(Ok(true), |fault| {
        Err(Diagnostic::error(written.span, format!("[@@unboxed] does not suit this type: {fault}"))
            .note("It needs one constructor with one argument, or one field that is not mutable."))
    })
}

pub(super) fn obstacle_to_unboxing(written: &ast::TypeDeclaration) -> Option<&'static str> {
    let of_fields = |fields: &[FieldDeclaration]| match fields {
        [only] => only.mutable.then_some("it is mutable"),
        _ => Some("it has more than one field"),
    };
    match &written.representation {
        _ if written.attributes.has("boxed") => Some("it is also marked as boxed"),
        ast::Representation::Abstract => Some("it is abstract"),
        ast::Representation::Extensible => Some("it is extensible"),
        ast::Representation::Record(fields) => of_fields(fields),
        ast::Representation::Variant(constructors) => match constructors.as_slice() {
            [only] => match &only.signature.arguments {
                ConstructorArguments::Tuple(all) => {
                    (all.len() != 1).then_some("its constructor does not have exactly one argument")
                }
                ConstructorArguments::Record(fields) => of_fields(fields),
            },
            _ => Some("it does not have exactly one constructor"),
        },
    }
}

pub(super) fn variant(
    cx: &mut Env,
    owner: Owner,
    written: &[ast::ConstructorDeclaration],
    unboxed: bool,
    span: Span,
) -> Result<Definition> {
    let is_constant = |it: &ast::ConstructorDeclaration| matches!(&it.signature.arguments, ConstructorArguments::Tuple(all) if all.is_empty());
    let constants = written.iter().filter(|it| is_constant(it)).count();
    let blocks = written.len() - constants;
    if blocks > MAX_BLOCK_CONSTRUCTORS {
        let message =
            format!("This type has too many constructors with arguments: the maximum is {MAX_BLOCK_CONSTRUCTORS}.");
        return Err(Diagnostic::error(span, message));
    }
    let mut names = FxHashSet::default();
    if let Some(again) = written.iter().find(|it| !names.insert(it.name.name)) {
        return Err(Diagnostic::error(span, format!("Two constructors are named {}.", again.name.name)));
    }
    let (mut next_constant, mut next_block) = (0.., 0..=u8::MAX);
    let declare = |it: &ast::ConstructorDeclaration| {
        let tag = match is_constant(it) {
            true => next_constant.next().map(Tag::Constant),
            false => next_block.next().map(Tag::Block).filter(|_| !unboxed),
        };
        let record = cx.types.paths.intern(PathKind::InlineRecord(owner.path, it.name.name));
        let head =
            Head { name: it.name, attributes: &it.attributes, span: it.span, tag: tag.unwrap_or(Tag::Unboxed), record };
        let constructor = constructor(cx, owner, head, &it.signature)?;
        Ok(Arc::new(Constructor { constants: constants as u32, blocks: blocks as u32, ..constructor }))
    };
    Ok(Definition::Variant(written.iter().map(declare).collect::<Result<_>>()?))
}

/// All of a constructor but its types.
#[derive(Clone, Copy)]
pub(super) struct Head<'h> {
    pub name: ast::Ident,
    pub attributes: &'h Attributes,
    pub span: Span,
    pub tag: Tag,
    /// The path of its inline record, if it has one.
    pub record: Path,
}

pub(super) fn constructor(
    cx: &mut Env,
    owner: Owner,
    head: Head,
    written: &ConstructorSignature,
) -> Result<Constructor> {
    let types = cx.types;
    cx.with_attributes(head.attributes, |cx| {
        cx.check_attributes(head.attributes, &[Site::Constructor]);
        let Some(result) = &written.result else {
            let result = types.named(owner.path, owner.parameters);
            return with_arguments(cx, owner, head, &written.arguments, Variables::Declared, |_| Ok(result));
        };
        let variables = if written.variables.is_empty() { Variables::Free } else { Variables::Declared };
        let constructor = with_type_variables(cx, |cx| {
            written.variables.iter().for_each(|it| _ = name_variable(cx, it.name));
            with_arguments(cx, owner, head, &written.arguments, variables, |cx| translate(cx, result, variables))
        })?;
        if types.kind(constructor.result).path().map(|it| types.canonical(it)) != Some(types.canonical(owner.path)) {
            let (found, owner) = (types.show(constructor.result), types.paths.show(owner.path));
            let message =
                format!("The result type of this constructor is {found}, but it must be an instance of {owner}.");
            return Err(Diagnostic::error(result.span, message));
        }
        let universal = types.variables(&[constructor.result]);
        let mut existentials = types.variables(&constructor.arguments);
        existentials.retain(|it| !universal.contains(it));
        Ok(Constructor { existentials, generalized: true, ..constructor })
    })
}

fn with_arguments(
    cx: &mut Env,
    owner: Owner,
    head: Head,
    written: &ConstructorArguments,
    variables: Variables,
    result: impl FnOnce(&mut Env) -> Result<Type>,
) -> Result<Constructor> {
    let types = cx.types;
    let (arguments, inline_record) = match written {
        ConstructorArguments::Tuple(all) => {
            (all.iter().map(|it| translate(cx, it, variables)).collect::<Result<_>>()?, None)
        }
        ConstructorArguments::Record(fields) => {
            let field_types = field_types(cx, fields, variables)?;
            let parameters = types.variables(&field_types);
            let layout = match head.tag {
                Tag::Block(tag) => RecordLayout::Block(tag),
                Tag::Extension => RecordLayout::Extension,
                Tag::Unboxed | Tag::Constant(_) => RecordLayout::Unboxed,
            };
            let record = Owner { path: head.record, parameters: &parameters, private: owner.private };
            let definition = labels(types, record, fields, &field_types, layout);
            let argument = types.named(head.record, &parameters);
            let declaration = TypeDeclaration::opaque(parameters, definition, head.span);
            (vec![argument], Some(Arc::new(TypeDeclaration { private: owner.private, ..declaration })))
        }
    };
    Ok(Constructor {
        name: head.name.name,
        owner: owner.path,
        arguments,
        result: result(cx)?,
        existentials: Vec::new(),
        generalized: false,
        inline_record,
        tag: head.tag,
        constants: 0,
        blocks: 0,
        informative: head.attributes.has("warn_on_literal_pattern"),
        private: owner.private,
        about: About::of(head.span, head.attributes),
    })
}

pub(super) fn record(cx: &mut Env, owner: Owner, written: &[FieldDeclaration], unboxed: bool) -> Result<Definition> {
    let types = cx.types;
    let field_types = field_types(cx, written, Variables::Declared)?;
    let is_float = |&ty: &Type| types.kind(types.unwrapped(ty)).path() == Some(Predefined::Float.path());
    let layout = match unboxed {
        true => RecordLayout::Unboxed,
        false if field_types.iter().all(is_float) => RecordLayout::Floats,
        false => RecordLayout::Block(0),
    };
    Ok(labels(types, owner, written, &field_types, layout))
}

fn field_types(cx: &mut Env, written: &[FieldDeclaration], variables: Variables) -> Result<Vec<Type>> {
    let mut names = FxHashSet::default();
    if let Some(again) = written.iter().find(|it| !names.insert(it.name.name)) {
        return Err(Diagnostic::error(again.name.span, format!("Two fields are named {}.", again.name.name)));
    }
    let field_type = |field: &FieldDeclaration| {
        let ty = cx.with_attributes(&field.attributes, |cx| {
            cx.check_attributes(
                &field.attributes,
                &[if field.mutable { Site::MutableField } else { Site::Declaration }],
            );
            translate(cx, &field.ty, variables)
        })?;
        Ok(match cx.types.kind(ty) {
            Kind::Poly(variables, body) if variables.is_empty() => body,
            _ => ty,
        })
    };
    written.iter().map(field_type).collect()
}

fn labels(
    types: &Types,
    owner: Owner,
    written: &[FieldDeclaration],
    field_types: &[Type],
    layout: RecordLayout,
) -> Definition {
    let record = types.named(owner.path, owner.parameters);
    let label = |((field, &ty), index): ((&FieldDeclaration, &Type), u32)| {
        Arc::new(Label {
            name: field.name.name,
            owner: owner.path,
            record,
            ty,
            mutable: field.mutable,
            index,
            count: written.len() as u32,
            layout,
            private: owner.private,
            about: About::of(field.span, &field.attributes),
        })
    };
    Definition::Record(written.iter().zip(field_types).zip(0..).map(label).collect())
}
