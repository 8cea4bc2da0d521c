//! Expressions that build, copy, read and assign records.

use std::sync::Arc;

use pannier_base::{Diagnostic, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, LongName};

use super::disambiguate::{self, Known};
use super::expected::Expected;
use super::{Context, Result, annotation, application, expression, is_value};
use crate::declaration::{Definition, Label};
use crate::env::Scoped;
use crate::tree::{Expr, ExprKind};
use crate::types::{Kind, Predefined, Type, Types};
use crate::uses::Usage;

pub(super) fn escapes(span: Span) -> Diagnostic {
    Diagnostic::error(span, "An inline record cannot be used apart from its constructor")
        .note("Read or assign its fields, or give it back to the constructor.")
}

/// An expression in a place where an inline record may stand.
fn operand(cx: &mut Context, source: &ast::Expr) -> Result<Expr> {
    match &source.kind {
        ast::ExprKind::Name(name) => {
            cx.with_attributes(&source.attributes, |cx| expression::value(cx, name, source.span))
        }
        ast::ExprKind::Record { fields, base: Some(base) } => cx.with_attributes(&source.attributes, |cx| {
            let base = pannier_base::deep(|| cx.types.apart(|| operand(cx, base)))?;
            with_base(cx, fields, Some(base), source.span, cx.types.variable().into())
        }),
        _ => expression::infer(cx, source),
    }
}

/// The argument of a constructor that carries its record inline, which is applied at `call`.
pub(super) fn inline(cx: &mut Context, source: &ast::Expr, call: Span, expected: Expected) -> Result<Expr> {
    let is_name = |it: &ast::Expr| matches!(it.kind, ast::ExprKind::Name(_));
    match &source.kind {
        ast::ExprKind::Name(_) => {
            let record = operand(cx, source)?;
            if !expression::is_inline_record(cx.types, record.ty) {
                return Err(escapes(source.span));
            }
            expected.meet(cx.types, record.ty, source.span)?;
            Ok(record)
        }
        ast::ExprKind::Record { fields, base } if base.as_deref().is_none_or(is_name) => {
            let base = base.as_ref().map(|base| cx.types.apart(|| operand(cx, base))).transpose()?;
            cx.with_attributes(&source.attributes, |cx| with_base(cx, fields, base, source.span, expected))
        }
        _ => Err(Diagnostic::error(call, "This constructor has an inline record: write its fields in braces")),
    }
}

pub(super) fn build(
    cx: &mut Context,
    fields: &[ast::RecordField],
    base: Option<&ast::Expr>,
    span: Span,
    expected: Expected,
) -> Result<Expr> {
    let base = base.map(|base| cx.types.apart(|| expression::infer(cx, base))).transpose()?;
    with_base(cx, fields, base, span, expected)
}

fn with_base(
    cx: &mut Context,
    fields: &[ast::RecordField],
    mut base: Option<Expr>,
    span: Span,
    expected: Expected,
) -> Result<Expr> {
    let types = cx.types;
    let (known, ty) =
        match (Known::record(types, expected.ty), base.as_ref().and_then(|it| Known::record(types, it.ty))) {
            (Some(known), of_base) if known.is_certain || of_base.is_none() => (Some(known), expected.ty),
            (_, known) => {
                let ty = known.as_ref().map_or_else(|| types.variable(), |known| known.fresh(types));
                (known, ty)
            }
        };
    let (scheme, ty) = (ty, types.instance(ty));
    base.iter_mut().for_each(|base| base.ty = types.bring_down(base.ty));
    let names: Vec<&LongName> = fields.iter().map(|field| &field.label).collect();
    disambiguate::note_record(cx, &names, ty);
    fields.iter().for_each(|field| cx.index.pun(field.label.span, field.value.span));
    let labels = disambiguate::labels(cx, (&names, Some(span)), known, base.is_none(), Usage::Build)
        .map_err(|it| expected.explain(it))?;
    let mut written: Vec<(Arc<Label>, &ast::RecordField)> = labels.into_iter().zip(fields).collect();
    written.sort_by_key(|field| field.0.index);
    let mut values = Vec::with_capacity(written.len());
    for (label, field) in &written {
        let (wanted, record) =
            field_type(types, label, scheme, |owner, it| meet_owner(types, &field.label, owner, it))?;
        meet_owner(types, &field.label, record, ty)?;
        if label.private {
            let message = format!("The record type {} is private: it can be read, but not built", types.show(record));
            return Err(Diagnostic::error(span, message).label(label.about.span, "declared here"));
        }
        values.push(content(cx, &field.label, &field.value, wanted)?);
    }
    expected.meet(types, ty, span)?;
    reject_repeats(written.iter().map(|field| &field.0), span)?;
    let mut fields: Vec<(Arc<Label>, Option<Expr>)> =
        all_labels(types, &written[0].0).into_iter().map(|it| (it, None)).collect();
    for ((label, _), value) in written.iter().zip(values) {
        fields[label.index as usize].1 = Some(value);
    }
    let omitted: Vec<&Label> = fields.iter().filter(|field| field.1.is_none()).map(|field| &*field.0).collect();
    match &base {
        Some(base) => copy_from(cx, base, &written[0].0, &omitted, ty, span)?,
        None if omitted.is_empty() => {}
        None => return Err(Diagnostic::error(span, format!("This record has no value for {}", list(&omitted)))),
    }
    Ok(Expr { kind: ExprKind::Record { fields, base: base.map(Box::new) }, ty, span })
}

/// The types of a field and of its record, once `meet` has unified that with the type `known`.
fn field_type(
    types: &Types,
    label: &Label,
    known: Type,
    meet: impl FnOnce(Type, Type) -> Result<()>,
) -> Result<(Type, Type)> {
    let (ty, owner) = types.apart(|| {
        let (ty, owner) = types.instance_of_label(label);
        meet(owner, types.instance(known)).map(|()| (ty, owner))
    })?;
    let scheme = types.keep_certain(ty);
    types.bring_down(ty);
    Ok((scheme, types.bring_down(owner)))
}

/// The record that is copied may have other type arguments than its copy, as far as only new fields use them.
fn copy_from(cx: &mut Context, base: &Expr, any: &Label, kept: &[&Label], copy: Type, span: Span) -> Result<()> {
    let types = cx.types;
    Expected::from(types.instance(any.record)).meet(types, base.ty, base.span)?;
    for label in kept {
        let ((old, original), (new, record)) = (types.instance_of_label(label), types.instance_of_label(label));
        Expected::from(original).meet(types, base.ty, base.span)?;
        Expected::from(new).meet(types, old, span)?;
        Expected::from(copy).meet(types, record, span)?;
    }
    if kept.is_empty() {
        let message = "every field gets a new value, so `with` copies nothing.";
        cx.warn(Warning::UselessRecordWith, span, message);
    }
    Ok(())
}

pub(super) fn all_labels(types: &Types, any: &Label) -> Vec<Arc<Label>> {
    match types.declaration(any.owner).as_ref().map(|declaration| &declaration.definition) {
        Some(Definition::Record(labels)) => labels.clone(),
        _ => unreachable!("a field's owner is the record type that declares it"),
    }
}

pub(super) fn list(labels: &[&Label]) -> String {
    labels.iter().map(|label| label.name.as_str()).collect::<Vec<_>>().join(", ")
}

/// Takes the fields of one record in their order.
pub(super) fn reject_repeats<'a>(labels: impl Iterator<Item = &'a Arc<Label>> + Clone, span: Span) -> Result<()> {
    match labels.clone().zip(labels.skip(1)).find(|(a, b)| a.index == b.index) {
        Some((label, _)) => {
            Err(Diagnostic::error(span, format!("The record field {} is given several times", label.name)))
        }
        None => Ok(()),
    }
}

/// Unifies the record that the field `name` belongs to with the one at hand.
pub(super) fn meet_owner(types: &Types, name: &LongName, owner: Type, record: Type) -> Result<()> {
    types.unify(owner, record).map_err(|mismatch| {
        let belongs = format!("The field {name} is of the record type");
        mismatch.diagnostic(types, name.span, &belongs, "but this record has type")
    })
}

/// The value for a field of type `wanted`, which may be polymorphic.
fn content(cx: &mut Context, name: &LongName, source: &ast::Expr, wanted: Type) -> Result<Expr> {
    let types = cx.types;
    let expected = |ty| Expected::by_source(ty, name.span, "expected because of this field");
    if !matches!(types.kind(wanted), Kind::Poly(..)) {
        return application::argument(cx, source, expected(wanted));
    }
    let (variables, value) = types.deeper(|| {
        let (variables, body) = types.open_poly_to_check(wanted);
        (variables, application::argument(cx, source, expected(types.as_declared(body))))
    });
    let value = value?;
    types.release(&variables);
    if !is_value(cx, &value) {
        types.weaken(value.ty);
    }
    annotation::require_universal(types, &variables, &value, wanted, "field value")?;
    Ok(value)
}

fn field_of(cx: &mut Context, record: &ast::Expr, name: &LongName, usage: Usage) -> Result<(Expr, Arc<Label>, Type)> {
    let types = cx.types;
    let mut record = types.apart(|| operand(cx, record))?;
    let (known, scheme) = (Known::record(types, record.ty), types.keep_certain(record.ty));
    record.ty = types.bring_down(record.ty);
    disambiguate::note_record(cx, &[name], record.ty);
    let label = disambiguate::labels(cx, (&[name], None), known, false, usage)?.swap_remove(0);
    let (ty, _) = field_type(types, &label, scheme, |owner, found| {
        Expected::by_source(owner, name.span, "expected because of this field").meet(types, found, record.span)
    })?;
    Ok((record, label, ty))
}

pub(super) fn read(cx: &mut Context, record: &ast::Expr, name: &LongName, span: Span) -> Result<Expr> {
    let (record, label, ty) = field_of(cx, record, name, Usage::Read)?;
    Ok(Expr { kind: ExprKind::Field(Box::new(record), label), ty: cx.types.open_poly(cx.types.instance(ty)).1, span })
}

pub(super) fn assign(
    cx: &mut Context,
    record: &ast::Expr,
    name: &LongName,
    value: &ast::Expr,
    span: Span,
) -> Result<Expr> {
    let types = cx.types;
    let (record, label, ty) = field_of(cx, record, name, Usage::Mutate)?;
    if label.private {
        let message = format!("The field {name} cannot be assigned, since {} is private", types.show(record.ty));
        return Err(Diagnostic::error(name.span, message).label(label.about.span, "declared here"));
    }
    let value = content(cx, name, value, ty)?;
    if !label.mutable {
        let error = Diagnostic::error(span, format!("The field {name} cannot be assigned"));
        return Err(error.label(label.about.span, "it is declared here without `mutable`"));
    }
    types.want_kind(value.ty);
    let kind = ExprKind::SetField(Box::new(record), label, Box::new(value));
    Ok(Expr { kind, ty: types.predefined(Predefined::Unit, &[]), span })
}
