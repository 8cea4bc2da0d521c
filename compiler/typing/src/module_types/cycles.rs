//! The check that the types of recursive modules unfold finitely, where they are declared and wherever they are
//! instantiated.

use pannier_base::{Name, Span, deep};

use crate::Result;
use crate::declaration::About;
use crate::signature::{Grouping, Item, ItemKind, ModuleDeclaration, ModuleType};
use crate::types::{Path, Types, check_abbreviations};

/// Checks that the abbreviations of some recursive modules unfold finitely, and gives all their types.
pub fn check_cycles(types: &Types, roots: &[(Path, Span)]) -> Result<Vec<(Path, Span)>> {
    let mut declared = Vec::new();
    roots.iter().for_each(|&(root, span)| collect_types(types, root, Some(span), &mut declared));
    let in_group = |path| types.paths.any_part(path, &mut |part| roots.iter().any(|it| it.0 == part));
    check_abbreviations(types, &declared, &in_group).map(|()| declared)
}

/// A type is blamed at `span` or, under a functor, where it is declared.
fn collect_types(types: &Types, module: Path, span: Option<Span>, found: &mut Vec<(Path, Span)>) {
    let Some(ty) = types.module(module).map(|it| it.ty).filter(|it| !matches!(it, ModuleType::Alias(_))) else {
        return;
    };
    let signature = match types.expand_module_type(&ty) {
        ModuleType::Signature(signature) => signature,
        ModuleType::Functor(ref functor) if let Some(parameter) = &functor.parameter => {
            return deep(|| collect_types(types, types.paths.apply(module, parameter.ident.path()), None, found));
        }
        _ => return,
    };
    for item in &signature.items {
        match item.kind {
            ItemKind::Type(_) => found.push((types.paths.dot(module, item.name), span.unwrap_or(item.about().span))),
            ItemKind::Module(_) => deep(|| collect_types(types, types.paths.dot(module, item.name), span, found)),
            _ => {}
        }
    }
}

fn is_recursive(item: &Item) -> bool {
    matches!(item.kind, ItemKind::Module(_)) && item.grouping != Grouping::Alone
}

fn has_recursive_module(types: &Types, ty: &ModuleType) -> bool {
    !matches!(ty, ModuleType::Alias(_)) && types.expand_module_type(ty).any_item(&mut is_recursive)
}

/// Checks the recursive modules inside `module`, whose type is an instance of `model`. A functor's argument, or the
/// module of a `with`, may have closed a cycle in them.
pub fn recheck(types: &Types, module: Path, model: &ModuleType, span: Span) -> Result<()> {
    let (mut roots, mut pending) = (Vec::new(), vec![(module, model.clone())]);
    while let Some((module, model)) = pending.pop() {
        if has_recursive_module(types, &model)
            && let ModuleType::Signature(signature) = types.expand_module_type(&model)
        {
            for item in &signature.items {
                let ItemKind::Module(inner) = &item.kind else { continue };
                let path = types.paths.dot(module, item.name);
                if is_recursive(item) { roots.push((path, span)) } else { pending.push((path, inner.ty.clone())) }
            }
        }
    }
    if roots.is_empty() { Ok(()) } else { check_cycles(types, &roots).map(drop) }
}

/// [`recheck`] for a module that has no path.
pub fn recheck_type(types: &Types, ty: ModuleType, span: Span) -> Result<ModuleType> {
    if has_recursive_module(types, &ty) {
        let module = types.paths.ident(Name::from("_"), types.level()).path();
        types.declare_module(module, ModuleDeclaration::new(ty.clone(), About::default()));
        recheck(types, module, &ty, span)?;
    }
    Ok(ty)
}
