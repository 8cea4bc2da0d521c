//! `open`, and taking over a module's items as `include` does.

use pannier_base::Span;
use pannier_syntax::ast::{self, ModuleExprKind as Written, Open};

use super::expression::{Setting, kept_module};
use super::items::{Items, Origin};
use crate::context::Context;
use crate::env::{Scoped, Site};
use crate::module_types::edit::own_items;
use crate::{Result, tree};

pub fn local_open(cx: &mut Context, written: &Open<ast::ModuleExpr>) -> Result<Option<tree::Item>> {
    open(cx, written, &mut Items::default(), Setting::default())
}

pub(super) fn open(
    cx: &mut Context,
    written: &Open<ast::ModuleExpr>,
    items: &mut Items,
    setting: Setting,
) -> Result<Option<tree::Item>> {
    cx.with_attributes(&written.attributes, |cx| cx.check_attributes(&written.attributes, &[Site::Plain]));
    cx.with_attributes(&written.attributes, |cx| match &written.module.kind {
        Written::Path(path) => cx.open(path, written.overriding, written.span).map(|()| None),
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
