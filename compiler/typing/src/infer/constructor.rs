//! Expressions that apply a constructor or a tag, and list literals.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::ast::{self, LongName};

use super::closing::row_of;
use super::expected::Expected;
use super::{Context, Result, application, disambiguate, expression, record};
use crate::declaration::{Constructor, Definition};
use crate::index::Sort;
use crate::tree::{Access, ConstructorUse, Expr, ExprKind};
use crate::types::{Kind, Predefined, Type, Types, field};
use crate::uses::Usage;

pub(super) fn build(
    cx: &mut Context,
    name: &LongName,
    argument: Option<&ast::Expr>,
    span: Span,
    expected: Expected,
) -> Result<Expr> {
    let types = cx.types;
    let chosen = disambiguate::constructor(cx, name, expected.ty, Usage::Build).map_err(|it| expected.explain(it))?;
    let constructor = chosen.item;
    let given = match argument {
        Some(ast::Expr { kind: ast::ExprKind::Tuple(parts), .. }) if constructor.arguments.len() > 1 => &parts[..],
        Some(argument) => std::slice::from_ref(argument),
        None => &[],
    };
    check_arity(&constructor, name, given.len(), span)?;
    let (parameters, ty) = types.apart(|| {
        let (parameters, ty) = types.instance_of_constructor(&constructor);
        expected.meet(types, ty, span).map(|()| (parameters, ty))
    })?;
    parameters.iter().for_each(|&parameter| types.generalize_structure(parameter));
    types.generalize_structure(ty);
    let ty = types.instance(ty);
    let mut arguments = Vec::with_capacity(given.len());
    for ((given, parameter), &declared) in given.iter().zip(parameters).zip(&constructor.arguments) {
        let is_parameter = |ty| types.is_variable(ty) || types.kind(ty).path() == Some(constructor.owner);
        let expected = match is_parameter(declared) {
            true => expected.part(parameter),
            false => Expected::by_source(parameter, name.span, "expected because it is an argument of this"),
        };
        arguments.push(match constructor.inline_record {
            Some(_) => record::inline(cx, given, span, expected)?,
            None => application::argument(cx, given, expected)?,
        });
    }
    if constructor.private {
        let message =
            format!("The constructor {name} of {} is private: it can be matched, but not applied", types.show(ty));
        return Err(Diagnostic::error(span, message).label(constructor.about.span, "declared here"));
    }
    Ok(Expr {
        kind: ExprKind::Construct(ConstructorUse { constructor, identity: chosen.identity }, arguments),
        ty,
        span,
    })
}

pub(super) fn check_arity(constructor: &Constructor, name: &LongName, given: usize, span: Span) -> Result<()> {
    let arity = constructor.arguments.len();
    if given == arity {
        return Ok(());
    }
    let message =
        format!("The constructor {name} takes {arity} argument{}, not {given}", if arity == 1 { "" } else { "s" });
    Err(Diagnostic::error(span, message).label(constructor.about.span, "declared here"))
}

/// The name of `::` or `[]`, for the part of a list literal that starts at `from`.
pub(super) fn list_constructor(name: &str, from: Span, list: Span) -> LongName {
    LongName { prefix: None, name: Name::from(name), span: from.to(list) }
}

pub(super) fn list(
    cx: &mut Context,
    elements: &[ast::Expr],
    end: Span,
    span: Span,
    expected: Expected,
) -> Result<Expr> {
    let types = cx.types;
    let name = list_constructor("::", elements[0].span, span);
    let cons = disambiguate::constructor(cx, &name, expected.ty, Usage::Build).map_err(|it| expected.explain(it))?;
    if cons.item.owner == Predefined::List.path() {
        let element = expression::content(types, Predefined::List, span, expected)?;
        let element = element.like(types, elements[0].span, "expected because of this first element");
        let elements = elements.iter().map(|it| application::argument(cx, it, element)).collect::<Result<_>>()?;
        return Ok(Expr { kind: ExprKind::List(elements), ty: types.instance(expected.ty), span });
    }
    let construct = |name, from: Span, argument| {
        ast::Expr::new(ast::ExprKind::Construct(list_constructor(name, from, span), argument), from.to(span))
    };
    let mut whole = construct("[]", end, None);
    for element in elements.iter().rev() {
        let pair = ast::Expr::new(ast::ExprKind::Tuple(vec![element.clone(), whole]), element.span.to(span));
        whole = construct("::", element.span, Some(Box::new(pair)));
    }
    whole.span = span;
    expression::check(cx, &whole, expected)
}

pub(super) fn tag(
    cx: &mut Context,
    name: Name,
    argument: Option<&ast::Expr>,
    span: Span,
    expected: Expected,
) -> Result<ExprKind> {
    let types = cx.types;
    if cx.index.offer_members(Sort::Tag, name, expected.ty) {
        return Err(cx.follow_on());
    }
    let known = row_of(types, expected.ty).and_then(|row| field(&row.tags, name)).map(|tag| types.kind(tag));
    let argument = match (argument, known) {
        (None, Some(Kind::Present(None))) => None,
        (Some(argument), Some(Kind::Present(Some(ty)))) => {
            Some(application::argument(cx, argument, expected.part(ty))?)
        }
        (argument, _) => {
            let argument = argument.map(|argument| expression::infer(cx, argument)).transpose()?;
            let tag = types.make(Kind::Present(argument.as_ref().map(|argument| argument.ty)));
            expected.meet(types, types.variant(vec![(name, tag)], types.variable(), false), span)?;
            argument
        }
    };
    Ok(ExprKind::Variant(name, argument.map(Box::new)))
}

/// The constructors of a variant type that is built in.
pub(super) fn predefined(types: &Types, ty: Predefined, name: &str) -> Arc<Constructor> {
    let declaration = types.declaration(ty.path());
    let constructors = match declaration.as_ref().map(|it| &it.definition) {
        Some(Definition::Variant(constructors)) => &constructors[..],
        _ => &[],
    };
    constructors.iter().find(|it| it.name == name).expect("predefined types are declared from the start").clone()
}

/// `Some content` or `None`, of type `ty`.
pub(super) fn option(types: &Types, span: Span, ty: Type, content: Option<Expr>) -> Expr {
    let constructor = predefined(types, Predefined::Option, if content.is_some() { "Some" } else { "None" });
    let kind = ExprKind::Construct(ConstructorUse { constructor, identity: None }, content.into_iter().collect());
    Expr { kind, ty, span }
}

/// What tells an exception or an extension from the others of its type.
pub(super) fn identity(cx: &mut Context, name: &LongName) -> Result<Access> {
    let chosen = disambiguate::constructor(cx, name, cx.types.variable(), Usage::Build)?;
    chosen.identity.ok_or_else(|| {
        Diagnostic::error(name.span, format!("{name} belongs to an ordinary variant, so it has no identity to take"))
    })
}
