//! Signatures and module types.

use pannier_base::{Diagnostic, deep};
use pannier_syntax::ast::{self, ModuleTypeKind, SignatureItem, SignatureItemKind as Written};

use super::alias::{alias, folder_copy, is_aliasable};
use super::expression::{Setting, module_expr, parameter};
use super::items::{Items, Origin};
use super::{constraint, failed, recursive};
use crate::context::Context;
use crate::declaration::About;
use crate::env::{Scoped, Site};
use crate::module_types::cycles::recheck_type;
use crate::module_types::edit::{own_items, replacement};
use crate::module_types::strengthen::{type_of_path, without_aliases};
use crate::signature::{Item, ItemKind, ModuleDeclaration, ModuleType, ModuleTypeDeclaration};
use crate::types::PathKind;
use crate::uses::Subject;
use crate::{Result, classes, declare};

/// Translates a module type, exactly or approximately.
pub type Translate = fn(&mut Context, &ast::ModuleType) -> Result<ModuleType>;

pub(super) fn module_type(cx: &mut Context, written: &ast::ModuleType) -> Result<ModuleType> {
    let translate = |cx: &mut Context| match &written.kind {
        ModuleTypeKind::Named(name) => Ok(ModuleType::Named(cx.module_type_named(name)?)),
        ModuleTypeKind::Signature(items) => Ok(ModuleType::signature(signature(cx, items)?)),
        ModuleTypeKind::Functor(written, result) => cx.scoped(|cx| {
            let parameter = parameter(cx, written, module_type)?;
            if let Some(it) = &parameter {
                let (subject, name) =
                    (Subject::Parameter { of_type: cx.in_signature }, cx.types.paths.name(it.ident.path()));
                cx.watch(subject, name, it.module.about.span);
            }
            Ok(ModuleType::functor(parameter, module_type(cx, result)?))
        }),
        ModuleTypeKind::With(body, constraints) => {
            let mut items = own_items(cx.types, &module_type(cx, body)?, body.span)?;
            for constraint in constraints {
                constraint::apply(cx, &mut items, constraint, written.span)?;
            }
            recheck_type(cx.types, ModuleType::signature(items), written.span)
        }
        ModuleTypeKind::TypeOf(module) => {
            let expands = module.attributes.has("remove_aliases") || written.attributes.has("remove_aliases");
            type_of(cx, module).map(|ty| if expands { without_aliases(cx.types, &ty) } else { ty })
        }
        ModuleTypeKind::Alias(path) => Ok(ModuleType::Alias(cx.module(path)?)),
        ModuleTypeKind::Extension(extension) => Err(extension.error()),
    };
    cx.with_attributes(&written.attributes, |cx| {
        cx.check_attributes(&written.attributes, &[Site::Plain]);
        deep(|| translate(cx))
    })
}

/// The module type in `module Name : TYPE`, which is how a manifest declares a parameter.
pub fn declared_parameter(
    cx: &mut Context,
    written: &[SignatureItem],
    translate: Option<Translate>,
) -> Result<ModuleType> {
    match written {
        [SignatureItem { kind: Written::Module(it), .. }] => translate.unwrap_or(module_type)(cx, &it.ty),
        _ => {
            let span = written.last().map(|it| it.span).unwrap_or_default();
            Err(Diagnostic::error(span, "A parameter has one module type, and nothing after it."))
        }
    }
}

/// Asks for a warning if nothing uses what an item declares.
fn watch(cx: &mut Context, written: &SignatureItem) {
    match &written.kind {
        Written::Value(it) => cx.watch_under(&it.attributes, Subject::Value, it.name.name, it.span),
        Written::Types(ast::TypeDeclarations { declarations: group, .. }) | Written::TypeSubstitutions(group) => {
            group.iter().for_each(|it| cx.watch_under(&it.attributes, Subject::Type, it.name.name, it.span));
        }
        Written::Classes(group) | Written::ClassTypes(group) => {
            group.iter().for_each(|it| cx.watch_under(&it.attributes, Subject::Type, it.name.name, it.span));
        }
        Written::Module(it) if let Some(name) = it.name.name => {
            cx.watch_under(&it.attributes, Subject::Module, name, it.span)
        }
        _ => {}
    }
}

/// `module type of M`. Its types equal those of `M` only if the name leads through an alias.
fn type_of(cx: &mut Context, written: &ast::ModuleExpr) -> Result<ModuleType> {
    let types = cx.types;
    let module = module_expr(cx, written, Setting::default())?;
    let ty = match module.path() {
        Some(path) => {
            let is_sibling = matches!(types.paths.kind(path), PathKind::Unit(unit) if unit.is_akin(cx.unit.path));
            let is_wrapped = cx.options.wrapped && is_sibling;
            match types.module(path).map(|it| it.ty) {
                Some(declared) if !is_wrapped && types.canonical_module(path) == path => declared,
                _ => type_of_path(types, path, false),
            }
        }
        None => module.ty(cx),
    };
    if ty.any_item(&mut |item| item.has_weak_variable(types)) {
        return Err(Diagnostic::error(
            written.span,
            "A value of this module has a weak type variable, which no module type can hold. Annotate that value.",
        ));
    }
    Ok(ty)
}

pub fn signature(cx: &mut Context, written: &[SignatureItem]) -> Result<Vec<Item>> {
    let (mut items, outer) = (Items::default(), (cx.warnings, std::mem::replace(&mut cx.in_signature, true)));
    let checked = cx.scoped(|cx| failed::check_all(cx, written, |cx, it| item(cx, it, &mut items)));
    (cx.warnings, cx.in_signature) = outer;
    checked?;
    items.check_packages(cx.types)?;
    Ok(items.finish(cx.types)?.0)
}

fn item(cx: &mut Context, written: &SignatureItem, items: &mut Items) -> Result<()> {
    watch(cx, written);
    let (declared, origin) = match &written.kind {
        Written::Value(value) => (vec![self::value(cx, value)?], Origin::Written),
        Written::Types(group) => (declare::type_group(cx, &group.declarations, group.recursive)?, Origin::Written),
        Written::TypeSubstitutions(group) => {
            let is_plain = |it: &&ast::TypeDeclaration| it.manifest.is_some() && !it.private;
            if let Some(other) = group.iter().find(|it| !is_plain(it)) {
                return Err(Diagnostic::error(other.span, "Only an abbreviation can be substituted with :=."));
            }
            let declared = declare::type_group(cx, group, false)?;
            for item in &declared {
                if let ItemKind::Type(declaration) = &item.kind {
                    replacement(cx.types, declaration, true, item.about().span)?;
                }
            }
            (declared, Origin::Local)
        }
        Written::TypeExtension(extension) => {
            let declared =
                cx.with_attributes(&extension.attributes, |cx| declare::type_extension(cx, extension, false))?;
            (declared.into_iter().map(|it| it.item).collect(), Origin::Written)
        }
        Written::Exception(exception) => {
            let declared = cx.with_attributes(&exception.attributes, |cx| {
                cx.check_attributes(&exception.attributes, &[Site::Plain]);
                declare::exception(cx, &exception.constructor)
            })?;
            (vec![declared.item], Origin::Written)
        }
        Written::RecursiveModules(group) => (recursive::declarations(cx, group)?, Origin::Written),
        Written::Classes(group) => {
            let classes = classes::descriptions(cx, group)?;
            return items.add_classes(cx, &classes, true);
        }
        Written::ClassTypes(group) => {
            let classes = classes::class_types(cx, group)?;
            return items.add_classes(cx, &classes, false);
        }
        Written::Attribute(attribute) => {
            cx.floating_attribute(attribute);
            return Ok(());
        }
        Written::Extension(extension, _) => return Err(extension.error()),
        _ => return module_item(cx, written, items, module_type),
    };
    declared.into_iter().try_for_each(|item| {
        let span = item.about().span;
        items.add(cx, item, None, origin, span)
    })
}

/// A `val` or an `external`.
pub(super) fn value(cx: &mut Context, written: &ast::ValueDeclaration) -> Result<Item> {
    let item = declare::value(cx, written)?;
    if let ItemKind::Value(value) = &item.kind {
        cx.deferred.externals.extend(value.primitive.clone().map(|primitive| (primitive, written.span)));
    }
    Ok(item)
}

/// Adds an item that is made of module types and paths, and ignores any other.
pub(super) fn module_item(
    cx: &mut Context,
    written: &SignatureItem,
    items: &mut Items,
    translate: Translate,
) -> Result<()> {
    let (types, span) = (cx.types, written.span);
    let module =
        |name, declaration| Item::new(name, types.paths.ident(name, types.open_scope()), ItemKind::Module(declaration));
    let (declared, origin) = match &written.kind {
        Written::Module(it) => {
            let about = About::of(it.span, &it.attributes);
            cx.with_attributes(&it.attributes, |cx| cx.check_attributes(&it.attributes, &[Site::Declaration]));
            let declaration = match cx.with_attributes(&it.attributes, |cx| translate(cx, &it.ty))? {
                ModuleType::Alias(target) if let Some(copy) = folder_copy(cx, target) => {
                    ModuleDeclaration::new(copy, about)
                }
                ModuleType::Alias(target) if is_aliasable(cx, target) => alias(cx, target, about),
                ModuleType::Alias(target) => {
                    let message = format!(
                        "{} is a parameter or a recursive module, so it cannot be aliased.",
                        types.paths.show(target)
                    );
                    return Err(Diagnostic::error(it.span, message));
                }
                ty => ModuleDeclaration::new(ty, about),
            };
            (it.name.name.map(|name| module(name, declaration)).into_iter().collect(), Origin::Written)
        }
        Written::ModuleSubstitution(name, target, _) => {
            let declaration = ModuleDeclaration::new(ModuleType::Alias(cx.module(target)?), About::at(span));
            (vec![module(name.name, declaration)], Origin::Local)
        }
        Written::ModuleType(it) => (vec![module_type_item(cx, it, translate)?], Origin::Written),
        Written::ModuleTypeSubstitution(it) => (vec![module_type_item(cx, it, translate)?], Origin::Local),
        Written::Open(open) => {
            return cx.with_attributes(&open.attributes, |cx| cx.open(&open.module, open.overriding, open.span));
        }
        Written::Include(ty, attributes) => {
            (own_items(types, &cx.with_attributes(attributes, |cx| translate(cx, ty))?, ty.span)?, Origin::Included)
        }
        _ => return Ok(()),
    };
    declared.into_iter().try_for_each(|item| items.add(cx, item, None, origin, span))
}

pub(super) fn module_type_item(
    cx: &mut Context,
    written: &ast::ModuleTypeDeclaration,
    translate: Translate,
) -> Result<Item> {
    let outer = std::mem::replace(&mut cx.in_signature, true);
    let definition = cx.with_attributes(&written.attributes, |cx| {
        cx.check_attributes(&written.attributes, &[Site::Declaration]);
        written.definition.as_ref().map(|it| translate(cx, it)).transpose()
    });
    cx.in_signature = outer;
    let declaration =
        ModuleTypeDeclaration { definition: definition?, about: About::of(written.span, &written.attributes) };
    let ident = cx.types.paths.ident(written.name.name, cx.types.open_scope());
    Ok(Item::new(written.name.name, ident, ItemKind::ModuleType(declaration)))
}
