//! Type variables that were not generalised, at the end of a unit that has no interface.
//!
//! They are an error, except in a pack that has a result signature. There each is stored as an abstract type, which
//! the other members cannot instantiate, and which the check against the result signature turns back into a variable.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, Namespace, Span, UnitPath};

use crate::declaration::TypeDeclaration;
use crate::interface::print_item;
use crate::signature::{Item, ItemKind, ModuleType};
use crate::types::{Kind, Level, Type, Types};
use crate::{Query, Result, declare};

const PREFIX: &str = "_weak#";

/// Decides each tag in a functor's result as an application of the functor has decided its twin.
pub fn follow_twin_tags(types: &Types) {
    for (tag, twin) in types.definitions.twin_tags.take().into_iter().rev() {
        let Kind::Possible(possible) = types.kind(tag) else { continue };
        match (types.kind(twin), &possible.arguments[..]) {
            (Kind::Absent, _) => types.set_kind(tag, Kind::Absent),
            (Kind::Present(_), &[only]) if !possible.constant => types.set_kind(tag, Kind::Present(Some(only))),
            _ => {}
        }
    }
}

pub fn check_generalised(types: &Types, item: &Item) -> Result<()> {
    let mut weak = item.has_weak_variable(types).then(|| item.clone());
    if let ItemKind::Module(module) = &item.kind {
        module.ty.any_item(&mut |inner| {
            weak = inner.has_weak_variable(types).then(|| inner.clone());
            weak.is_some()
        });
    }
    let Some(weak) = weak else { return Ok(()) };
    let message = format!(
        "The {} stands for one type only, and nothing says which:\n  {}",
        item.describe(),
        print_item(types, &weak)
    );
    Err(Diagnostic::error(item.about().span, message)
        .note("Give it a type annotation, make it a function, or hide it with an .mli."))
}

/// Replaces each weak variable that does not end a row with a new abstract type.
pub fn name_weak_variables(types: &Types, items: &mut Vec<Item>) {
    let mut roots: Vec<Type> = Vec::new();
    ModuleType::signature(items.clone()).any_item(&mut |item| {
        if item.has_weak_variable(types) {
            roots.extend(item.kind.types());
        }
        false
    });
    let mut rests = Vec::new();
    types.walk(&roots, |ty, _| {
        rests.extend(types.open_rest(ty));
        true
    });
    let weak = types.variables(&roots).into_iter().filter(|ty| !types.is_generic(*ty) && !rests.contains(ty));
    let name = |(variable, number): (Type, u32)| {
        let name = Name::from(&format!("{PREFIX}{number}"));
        let ident = types.paths.ident(name, Level::OUTERMOST);
        let item = Item::new(name, ident, ItemKind::Type(Arc::new(declare::abstract_type(types, 0, Span::default()))));
        types.declare_item(&item);
        types.set_kind(variable, Kind::Named(ident.path(), types.list(&[])));
        item
    };
    items.splice(0..0, weak.zip(1..).map(name));
}

/// Lets unification decide what the weak variables of a member stand for.
pub(super) fn reopen_weak_variables(types: &Types, member: UnitPath) {
    let Some(interface) = types.definitions.imports.read(member, Query::Whole) else { return };
    for key in interface.keys().take_while(|key| key.namespace == Namespace::Type && key.name.starts_with(PREFIX)) {
        // It is older than the parameters of functors, and than the types that generative ones make.
        let variable = types.make_at(Level::OUTERMOST, Kind::Variable(None));
        let declaration =
            TypeDeclaration { manifest: Some(variable), ..declare::abstract_type(types, 0, Span::default()) };
        types.declare_type(types.paths.dot(types.paths.unit(member), key.name), Arc::new(declaration));
    }
}
