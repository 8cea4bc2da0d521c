//! Type annotations and coercions on expressions, and locally abstract types.

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::ast;

use super::expected::Expected;
use super::{Context, Reliance, Result, application, expression};
use crate::env::Scoped;
use crate::tree::Expr;
use crate::types::{Kind, Path, PathKind, Printer, Type, Types};
use crate::uses::Subject;
use crate::{classes, declare};

/// The type that an annotation writes, with generic structure.
pub(crate) fn written(cx: &mut Context, annotation: &ast::Type) -> Result<Type> {
    let types = cx.types;
    let ty = types.deeper(|| declare::annotation(cx, annotation))?;
    types.generalize_structure(ty);
    // A part that is named with `as` belongs to the whole item, and is certain all the same.
    Ok(types.as_declared(ty))
}

/// `(inner : t)`, `(inner :> t)` or `(inner : s :> t)`
pub(super) fn constrained(
    cx: &mut Context,
    inner: &ast::Expr,
    constraint: &ast::Constraint,
    span: Span,
) -> Result<Expr> {
    match constraint {
        ast::Constraint::Type(annotation) => {
            let ty = written(cx, annotation)?;
            annotated(cx, inner, ty, annotation.span)
        }
        ast::Constraint::Coerce { from, to } => coerced(cx, inner, from.as_ref(), to, span),
    }
}

/// Checks an expression against the type `ty` that is written at `place`.
pub(super) fn annotated(cx: &mut Context, inner: &ast::Expr, ty: Type, place: Span) -> Result<Expr> {
    let mut typed = application::argument(cx, inner, Expected::by_annotation(ty, place))?;
    typed.ty = cx.types.instance(ty);
    Ok(typed)
}

pub(super) fn coerced(
    cx: &mut Context,
    inner: &ast::Expr,
    from: Option<&ast::Type>,
    to: &ast::Type,
    span: Span,
) -> Result<Expr> {
    let types = cx.types;
    let source = from.map(|from| written(cx, from).map(|ty| (ty, from.span))).transpose()?;
    let target = written(cx, to)?;
    let mut typed = match source {
        Some((source, place)) => {
            subtype(cx, types.instance(source), types.instance(target), span)?;
            annotated(cx, inner, source, place)?
        }
        None => {
            let mut typed = types.apart(|| expression::infer(cx, inner))?;
            if relies_on_doubt(types, typed.ty, target) {
                Reliance::Coercion.warn(cx, span);
            }
            typed.ty = types.bring_down(typed.ty);
            if !classes::is_self_coercion(cx, &typed, target, span) {
                coerce(cx, (typed.ty, inner.span), types.instance(target), span)?;
            }
            typed
        }
    };
    typed.ty = types.instance(target);
    Ok(typed)
}

/// Like [`constrained`], for the cases that end a function: `check` checks them. Also gives the resulting type.
pub(super) fn constrained_by<T>(
    cx: &mut Context,
    constraint: &ast::Constraint,
    span: Span,
    check: impl FnOnce(&mut Context, Expected) -> Result<T>,
) -> Result<(T, Type)> {
    let types = cx.types;
    let (from, to) = match constraint {
        ast::Constraint::Type(annotation) => (Some(annotation), None),
        ast::Constraint::Coerce { from, to } => (from.as_ref(), Some(to)),
    };
    let source = match from {
        Some(from) => Expected::by_annotation(written(cx, from)?, from.span),
        None => types.variable().into(),
    };
    let checked = check(cx, source)?;
    let source = types.instance(source.ty);
    let Some(to) = to else { return Ok((checked, source)) };
    let target = written(cx, to)?;
    match from {
        Some(_) => subtype(cx, source, types.instance(target), span)?,
        None => coerce(cx, (source, span), types.instance(target), span)?,
    }
    Ok((checked, types.instance(target)))
}

fn subtype(cx: &Context, source: Type, target: Type, span: Span) -> Result<()> {
    let types = cx.types;
    types.subtype(source, target).map_err(|it| it.diagnostic(types, span, "A coercion cannot take", "to"))
}

/// Where both types are fully known, this is subtyping. Otherwise the source is guessed from the target.
fn coerce(cx: &Context, (source, place): (Type, Span), target: Type, span: Span) -> Result<()> {
    let types = cx.types;
    if types.variables(&[source, target]).is_empty() {
        return subtype(cx, source, target, span);
    }
    types.unify(source, types.widen(target)).map_err(|mismatch| {
        let has = format!("The coercion to {} fails: this has type", types.show(target));
        let error = mismatch.diagnostic(types, place, &has, "where the coercion needs");
        error.note("Its type is not fully known here. A coercion with both types may succeed: (e : from :> to).")
    })
}

/// Whether a coercion succeeds only because all of its source is known, though not for certain.
fn relies_on_doubt(types: &Types, source: Type, target: Type) -> bool {
    types.principal.get()
        && types.any(source, &mut |node, _| !types.is_certain(node))
        && types.variables(&[source, target]).is_empty()
        && types.probe(|| types.unify(source, types.widen(types.instance(target))).is_err())
}

pub(super) fn bind_type(cx: &mut Context, name: Name, path: Path) {
    if let PathKind::Local(ident) = cx.types.paths.kind(path) {
        cx.bind_type(name, ident);
    }
}

/// Runs `work` in the scope of new abstract types, then turns them into variables in the type that it gives.
pub(crate) fn with_abstract_types<T>(
    cx: &mut Context,
    names: &[ast::Ident],
    work: impl FnOnce(&mut Context) -> Result<(T, Type)>,
) -> Result<(T, Type, Vec<Type>)> {
    let types = cx.types;
    let variables: Vec<Type> = names.iter().map(|name| types.make(Kind::Variable(Some(name.name)))).collect();
    names.iter().for_each(|name| cx.watch(Subject::Type, name.name, name.span));
    let (result, ty) = types.deeper(|| {
        let paths: Vec<_> =
            names.iter().map(|name| types.locally_abstract(name.name, types.level(), name.span)).collect();
        let (result, ty) = cx.scoped(|cx| {
            names.iter().zip(&paths).for_each(|(name, &path)| bind_type(cx, name.name, path));
            work(cx)
        })?;
        // The typed tree keeps the abstract types: only this copy has them replaced.
        let ty = types.instance(types.duplicate(ty));
        paths.iter().zip(&variables).for_each(|(&path, &variable)| types.replace_constant(ty, path, variable));
        Result::Ok((result, ty))
    })?;
    Ok((result, ty, variables))
}

/// Requires that a value, checked further in against `poly` opened with `variables`, is as polymorphic as `poly`.
pub(crate) fn require_universal(types: &Types, variables: &[Type], value: &Expr, poly: Type, what: &str) -> Result<()> {
    if types.stayed_universal(variables) && !variables.iter().any(|&variable| types.contains(poly, variable)) {
        return Ok(());
    }
    let mut printer = Printer::new(types, &[poly]);
    let (wanted, found) = (printer.ty(poly), printer.ty(value.ty));
    Err(Diagnostic::error(value.span, format!("This {what} must have type {wanted}, but it only has type {found}")))
}

/// In `type a. written`, the abstract type becomes the variable `'a`, so the annotation may not have one of its own.
pub(super) fn reject_namesakes(names: &[ast::Ident], written: &ast::Type) -> Result<()> {
    use ast::TypeKind;
    for ty in written.parts() {
        if let TypeKind::Variable(name) | TypeKind::Alias(_, ast::Ident { name, .. }) = ty.kind
            && let Some(taken) = names.iter().find(|it| it.name == name)
        {
            let error = Diagnostic::error(ty.span, format!("The variable '{name} has the name of an abstract type"));
            return Err(error.label(taken.span, "declared here").note(format!("Write {name} without the quote.")));
        }
    }
    Ok(())
}
