//! When `module M = P` is an alias, and when an alias needs a field.
//!
//! An alias of a static unit has no field, since that unit can be reached from anywhere. Every other alias has one:
//! its target may be out of reach where the enclosing module is used.

use pannier_base::{Name, Namespace, UnitPath};

use crate::context::Context;
use crate::declaration::About;
use crate::module_types::strengthen::type_of_path;
use crate::signature::{Item, ItemKind, ModuleDeclaration, ModuleType, key};
use crate::tree::Linkage;
use crate::types::{Level, Path, PathKind, Types};
use crate::{Query, Role};

pub(super) fn is_aliasable(cx: &Context, path: Path) -> bool {
    let types = cx.types;
    let mut is_unknown = |part| match types.paths.kind(part) {
        PathKind::Unit(unit) => types.form(unit).is_some_and(|form| form.role == Role::Parameter || form.recursive),
        _ => false,
    };
    // Outside packs, a unit does not read what it merely aliases.
    types.is_aliasable(path)
        && (!cx.sees_instances
            || types.is_applied(path)
            || !types.paths.any_part(types.canonical_module(path), &mut is_unknown))
}

pub(super) fn alias(cx: &Context, target: Path, about: About) -> ModuleDeclaration {
    let types = cx.types;
    let present = match types.paths.kind(types.paths.root(types.canonical_module(target))) {
        PathKind::Unit(unit) if !types.is_applied(target) => {
            cx.sees_instances && types.form(unit).is_some_and(|form| form.linkage == Linkage::Instance)
        }
        _ => true,
    };
    ModuleDeclaration { ty: ModuleType::Alias(target), present, about }
}

pub fn module_item(types: &Types, name: Name, module: ModuleDeclaration) -> Item {
    let item = Item::new(name, types.paths.ident(name, Level::OUTERMOST), ItemKind::Module(module));
    types.declare_item(&item);
    item
}

/// The members of a unit that is a plain namespace.
pub(super) fn namespace_members(types: &Types, unit: UnitPath) -> Option<Vec<(Name, UnitPath)>> {
    types.form(unit).filter(|form| form.linkage == Linkage::Static && form.role == Role::Alone)?;
    let member = |name| {
        let component = types.component(types.paths.unit(unit), key(Namespace::Module, name))?;
        let ItemKind::Module(ModuleDeclaration { ty: ModuleType::Alias(path), .. }) = component.kind else {
            return None;
        };
        if let PathKind::Unit(member) = types.paths.kind(path) { Some((name, member)) } else { None }
    };
    types.definitions.imports.read(unit, Query::Whole)?.keys().map(|key| member(key.name)).collect()
}

/// For a plain folder inside a pack with instances, the type of a copy that has a field for each member. The folder
/// itself has no block, so it can be neither aliased nor included as it is.
pub(super) fn folder_copy(cx: &Context, path: Path) -> Option<ModuleType> {
    let types = cx.types;
    let PathKind::Unit(unit) = types.paths.kind(types.canonical_module(path)) else { return None };
    unit.parent().filter(|&parent| cx.sees_instances && has_common_root(parent, cx.unit.path))?;
    let item = |(name, member)| {
        let path = types.paths.unit(member);
        let module = match folder_copy(cx, path) {
            Some(ty) => ModuleDeclaration::new(ty, About::default()),
            None if is_aliasable(cx, path) => alias(cx, path, About::default()),
            None => ModuleDeclaration::new(type_of_path(types, path, false), About::default()),
        };
        module_item(types, name, module)
    };
    let items: Vec<Item> = namespace_members(types, unit)?.into_iter().map(item).collect();
    items.iter().any(Item::has_field).then(|| ModuleType::signature(items))
}

fn has_common_root(a: UnitPath, b: UnitPath) -> bool {
    a.as_str().split('.').next() == b.as_str().split('.').next()
}
