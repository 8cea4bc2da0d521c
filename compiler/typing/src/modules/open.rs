//! `open`, and taking over a module's items as `include` does.

use pannier_base::{Diagnostic, Span};
use pannier_syntax::ast::{self, ModuleExprKind as Written, ModulePath, Open};

use super::expression::{Setting, kept_module};
use super::items::{Items, Origin};
use crate::Result;
use crate::env::{Context, Substitution};
use crate::signature::{Item, ModuleType};
use crate::tree;
use crate::types::Types;

pub fn open_path(cx: &mut Context, written: &ModulePath, span: Span) -> Result<()> {
    open_named(cx, written, false, span)
}

pub(super) fn open_named(cx: &mut Context, written: &ModulePath, overriding: bool, span: Span) -> Result<()> {
    let module = cx.structure(written, written.span)?;
    let watch = cx.uses.watch_open(written.to_string(), span, overriding, cx.warnings);
    cx.scope.open(module, Some(watch));
    Ok(())
}

pub fn local_open(cx: &mut Context, written: &Open<ast::ModuleExpr>) -> Result<Option<tree::Item>> {
    open(cx, written, &mut Items::default(), Setting::default())
}

pub(super) fn open(
    cx: &mut Context,
    written: &Open<ast::ModuleExpr>,
    items: &mut Items,
    setting: Setting,
) -> Result<Option<tree::Item>> {
    cx.with_attributes(&written.attributes, |cx| match &written.module.kind {
        Written::Path(path) => open_named(cx, path, written.overriding, written.span).map(|()| None),
        _ => include(cx, &written.module, items, Origin::Local, setting, written.span).map(Some),
    })
}

pub(super) fn include(
    cx: &mut Context,
    written: &ast::ModuleExpr,
    items: &mut Items,
    origin: Origin,
    setting: Setting,
    span: Span,
) -> Result<tree::Item> {
    let module = kept_module(cx, written, Setting::new(setting.applicative))?;
    let mut variables = Vec::new();
    for item in own_items(cx.types, &module.ty(cx), written.span)? {
        let variable = item.has_field().then(|| cx.variable(item.name, span));
        variables.extend(variable);
        items.add(cx, item, variable, origin, span)?;
    }
    let item = if matches!(origin, Origin::Local) { tree::Item::Open } else { tree::Item::Include };
    Ok(item(module.into_code(cx.types), variables))
}

/// A copy of a signature's items, with identifiers that are defined here.
pub(super) fn own_items(types: &Types, ty: &ModuleType, span: Span) -> Result<Vec<Item>> {
    match types.expand_module_type(ty) {
        ModuleType::Signature(signature) => {
            Ok(Substitution::into_scope(types.open_scope()).items(types, &signature.items))
        }
        ModuleType::Functor(_) => {
            Err(Diagnostic::error(span, "This is a functor, but a structure or a signature is expected."))
        }
        _ => Err(Diagnostic::error(span, "This module type is abstract, but a signature is expected.")),
    }
}
