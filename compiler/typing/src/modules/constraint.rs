//! `with` constraints.

use pannier_base::Span;
use pannier_syntax::ast::{self, WithConstraint, WithDefinition};

use super::signature::module_type;
use crate::context::Context;
use crate::declaration::TypeDeclaration;
use crate::definitions::Replacement;
use crate::module_types::compare;
use crate::module_types::edit::{Target, remove, replacement};
use crate::module_types::inclusion::{Inclusion, Source, mismatch};
use crate::module_types::strengthen::type_of_path;
use crate::signature::{Grouping, Item, ItemKind, ModuleType, is_hidden};
use crate::uses::Usage;
use crate::{Result, declare};

pub(super) fn apply(cx: &mut Context, items: &mut Vec<Item>, constraint: &WithConstraint, span: Span) -> Result<()> {
    let (types, target) = (cx.types, Target::new(constraint, span));
    target.edit(types, items, |items, mut position| {
        let (key, original_place) = (items[position].key(), items[position].about().span);
        cx.index.name(constraint.target.span, key.namespace.into(), key.name, original_place);
        let inclusion = |cx| Inclusion::new(types, cx, span);
        let replacement = match (&constraint.definition, items[position].kind.clone()) {
            (WithDefinition::Type(written), ItemKind::Type(original)) => {
                if position > 0
                    && items[position - 1].grouping == Grouping::Implied
                    && is_hidden(items[position - 1].name)
                {
                    position -= 1;
                    items.remove(position);
                }
                cx.uses.mark(original.about.span, Usage::Read);
                let (refined, replacement) =
                    refine_type(cx, &target, written, &items[position], &original, constraint.destructive)?;
                let added = refined.len() - 1;
                items.splice(position..=position, refined);
                position += added;
                replacement
            }
            (WithDefinition::Module(written), ItemKind::Module(mut module)) => {
                let path = cx.module(written)?;
                inclusion(Some(&cx.uses)).module(&Source::Path(path), &module.ty).map_err(|it| target.refuse(it))?;
                if !constraint.destructive && !matches!(module.ty, ModuleType::Alias(_)) {
                    module.ty = type_of_path(types, path, false);
                    items[position].kind = ItemKind::Module(module);
                }
                Replacement::Path(types.canonical_module(path))
            }
            (WithDefinition::ModuleType(written), ItemKind::ModuleType(mut declaration)) => {
                let ty = module_type(cx, written)?;
                if let Some(original) = declaration.definition.replace(ty.clone()) {
                    inclusion(Some(&cx.uses)).equivalent(&ty, &original).map_err(|it| target.refuse(it))?;
                }
                items[position].kind = ItemKind::ModuleType(declaration);
                Replacement::ModuleType(ty)
            }
            _ => unreachable!("an item is found by its namespace"),
        };
        types.declare_item(&items[position]);
        cx.index.declaration(key.namespace.into(), key.name, items[position].about().span);
        types.link_names(key.namespace.into(), key.name, items[position].about().span, original_place);
        if constraint.destructive {
            remove(items, position);
        }
        Ok(constraint.destructive.then_some(replacement))
    })
}

/// The items that take the place of a type, and what `:=` would put for its name.
fn refine_type(
    cx: &mut Context,
    target: &Target,
    written: &ast::TypeDeclaration,
    item: &Item,
    original: &TypeDeclaration,
    destructive: bool,
) -> Result<(Vec<Item>, Replacement)> {
    let (types, path) = (cx.types, item.ident.path());
    let refined = declare::constrained_type(cx, written, item, original)?;
    let declaration = types.declaration(path).expect("the constraint has just declared it");
    compare::declarations(types, path, &declaration, original).map_err(|reason| {
        let misfit = mismatch(types, item, &ItemKind::Type(declaration.clone()), &item.kind, &reason);
        target.refuse(misfit).label(original.about.span, "the original definition")
    })?;
    Ok((refined, replacement(types, &declaration, destructive, target.span)?))
}
