//! An interface as a tree of printed declarations, with named module types expanded, for documentation.

use pannier_base::{Name, Namespace, Span, UnitPath, deep};

use super::{Interface, print_item};
use crate::Imports;
use crate::declaration::{About, Definition};
use crate::signature::{Grouping, Item, ItemKind, ModuleType, is_hidden};
use crate::types::{PathKind, Types};

/// Module types that are defined through others can expand to a size that is exponential in their depth.
const DEPTH: usize = 6;

pub struct Declaration {
    pub name: Name,
    pub namespace: Namespace,
    pub span: Span,
    /// A signature in it is only `sig ... end`.
    pub text: String,
    pub alerts: Vec<(Name, String)>,
    /// A type's constructors or fields.
    pub parts: Vec<(Name, Span)>,
    /// What is in a module or a module type, unless it is abstract or an alias.
    pub expansion: Option<Expansion>,
    /// The unit that it is an alias of.
    pub alias: Option<UnitPath>,
}

#[derive(Default)]
pub struct Expansion {
    /// Those of a functor that have names.
    pub parameters: Vec<Declaration>,
    pub items: Vec<Declaration>,
}

/// Paths are written as the unit's own source would write them.
pub fn outline(interface: &Interface, imports: &dyn Imports) -> Expansion {
    let types = Types::new(imports);
    types.paths.viewer.set(Some(interface.unit()));
    expand(&types, &interface.module_type(&types), DEPTH).unwrap_or_default()
}

fn expand(types: &Types, ty: &ModuleType, depth: usize) -> Option<Expansion> {
    let depth = depth.checked_sub(1)?;
    let mut parameters = Vec::new();
    let mut ty = types.expand_module_type(ty);
    while let ModuleType::Functor(functor) = ty.clone() {
        parameters.extend(functor.parameter.iter().map(|it| {
            let item = Item::new(types.paths.name(it.ident.path()), it.ident, ItemKind::Module(it.module.clone()));
            declaration(types, &item, depth)
        }));
        ty = types.expand_module_type(&functor.result);
    }
    let ModuleType::Signature(signature) = ty else { return None };
    let written = signature.items.iter().filter(|item| item.grouping != Grouping::Implied && !is_hidden(item.name));
    Some(Expansion { parameters, items: written.map(|item| deep(|| declaration(types, item, depth))).collect() })
}

fn declaration(types: &Types, item: &Item, depth: usize) -> Declaration {
    let (name, About { span, alerts }) = (item.name, item.about());
    let (mut parts, mut expansion, mut alias) = (Vec::new(), None, None);
    let text = match &item.kind {
        ItemKind::Module(module) if let ModuleType::Alias(target) = module.ty => {
            alias = if let PathKind::Unit(unit) = types.paths.kind(target) { Some(unit) } else { None };
            print_item(types, item)
        }
        ItemKind::Module(module) => {
            expansion = expand(types, &module.ty, depth);
            format!("module {name} : {}", brief(types, &module.ty))
        }
        ItemKind::ModuleType(declared) if let Some(ty) = &declared.definition => {
            expansion = expand(types, ty, depth);
            format!("module type {name} = {}", brief(types, ty))
        }
        ItemKind::Type(declared) => {
            match &declared.definition {
                Definition::Variant(all) => parts.extend(all.iter().map(|it| (it.name, it.about.span))),
                Definition::Record(all) => parts.extend(all.iter().map(|it| (it.name, it.about.span))),
                _ => {}
            }
            print_item(types, item)
        }
        _ => print_item(types, item),
    };
    let (namespace, alerts) = (item.key().namespace, alerts.to_vec());
    Declaration { name, namespace, span: *span, text, alerts, parts, expansion, alias }
}

fn brief(types: &Types, ty: &ModuleType) -> String {
    match ty {
        ModuleType::Named(path) | ModuleType::Alias(path) => types.paths.show(*path),
        ModuleType::Signature(_) => "sig ... end".to_owned(),
        ModuleType::Functor(functor) => deep(|| {
            let parameter = functor.parameter.as_ref().map_or_else(String::new, |it| {
                format!("{} : {}", types.paths.name(it.ident.path()), brief(types, &it.module.ty))
            });
            format!("({parameter}) -> {}", brief(types, &functor.result))
        }),
    }
}
