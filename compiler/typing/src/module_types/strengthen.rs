//! The type of a module that has a path: its declared type, and that each abstract thing in it is that module's.

use std::sync::Arc;

use pannier_base::deep;

use crate::declaration::{Definition, TypeDeclaration};
use crate::definitions::Substitution;
use crate::signature::{Grouping, ItemKind, ModuleType, is_hidden};
use crate::types::{Kind, Level, Path, Types};

/// The type of the module at `path`. With `aliases`, its submodules are aliases of the originals.
pub fn type_of_path(types: &Types, path: Path, aliases: bool) -> ModuleType {
    let path = types.canonical_module(path);
    match types.module(path) {
        Some(module) => strengthen(types, &module.ty, path, aliases),
        None => ModuleType::signature(Vec::new()),
    }
}

pub fn strengthen(types: &Types, ty: &ModuleType, path: Path, aliases: bool) -> ModuleType {
    match ty {
        ModuleType::Alias(_) => ty.clone(),
        _ => match types.expand_module_type(ty) {
            expanded @ (ModuleType::Signature(_) | ModuleType::Functor(_)) => {
                owned(types, &Substitution::default().module_type(types, &expanded), path, aliases)
            }
            _ => ty.clone(),
        },
    }
}

/// Strengthens a module type whose identifiers nothing else uses.
fn owned(types: &Types, ty: &ModuleType, path: Path, aliases: bool) -> ModuleType {
    deep(|| match ty {
        ModuleType::Signature(signature) => {
            let mut items = signature.items.clone();
            items.retain(|item| !(item.grouping == Grouping::Implied && is_hidden(item.name)));
            for item in &mut items {
                match &mut item.kind {
                    ItemKind::Type(declaration) => equate(types, declaration, types.paths.dot(path, item.name)),
                    ItemKind::Module(module) if !matches!(module.ty, ModuleType::Alias(_)) => {
                        let original = types.paths.dot(path, item.name);
                        module.ty = if aliases {
                            ModuleType::Alias(original)
                        } else {
                            owned(types, &module.ty, original, false)
                        };
                    }
                    ItemKind::ModuleType(declaration) if declaration.definition.is_none() => {
                        declaration.definition = Some(ModuleType::Named(types.paths.dot(path, item.name)));
                    }
                    _ => continue,
                }
                types.declare_item(item);
            }
            ModuleType::signature(items)
        }
        ModuleType::Functor(functor) => match &functor.parameter {
            Some(parameter) => {
                let application = types.paths.apply(path, parameter.ident.path());
                ModuleType::functor(Some(parameter.clone()), owned(types, &functor.result, application, false))
            }
            None => ty.clone(),
        },
        ModuleType::Named(_) | ModuleType::Alias(_) => strengthen(types, ty, path, aliases),
    })
}

/// Makes a type equal to the one at `path`, unless it already equals another.
pub fn equate(types: &Types, declaration: &mut Arc<TypeDeclaration>, path: Path) {
    let is_abstract = matches!(declaration.definition, Definition::Abstract);
    if declaration.manifest.is_none() || is_abstract && declaration.private {
        let declaration = Arc::make_mut(declaration);
        declaration.manifest =
            Some(types.make_at(Level::GENERIC, Kind::Named(path, types.list(&declaration.parameters))));
        declaration.private &= !is_abstract;
    }
}

/// The module type with each alias in it replaced by the type of its target. One to which a functor is applied stays,
/// since the types that the application gives depend on which module it is.
pub fn without_aliases(types: &Types, ty: &ModuleType) -> ModuleType {
    let signature = match ty {
        ModuleType::Alias(target) => return without_aliases(types, &type_of_path(types, *target, false)),
        ModuleType::Signature(signature) => signature,
        ModuleType::Named(_) | ModuleType::Functor(_) => return ty.clone(),
    };
    let mut items = Substitution::default().items(types, &signature.items);
    for item in &mut items {
        if let ItemKind::Module(module) = &mut item.kind
            && !types.definitions.applied_aliases.borrow().contains(&module.about.span)
        {
            module.ty = deep(|| without_aliases(types, &module.ty));
            module.present = true;
            types.declare_item(item);
        }
    }
    ModuleType::signature(items)
}
