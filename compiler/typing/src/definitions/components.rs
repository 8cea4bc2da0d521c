//! The items of a module as seen from outside it. Each is decoded or copied when it is first asked for.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use pannier_base::{ItemKey, Name, Namespace, UnitPath};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Substitution;
use crate::signature::{ItemKind, ModuleType, Signature, is_hidden};
use crate::types::{Path, PathKind, Types};
use crate::{Form, Interface, Query};

pub struct Component {
    /// It names its siblings through the module's path.
    pub kind: ItemKind,
    /// Its field in the module's block, if it has one.
    pub slot: Option<u32>,
    positions: OnceCell<FxHashMap<Name, usize>>,
}

impl Component {
    /// Where a constructor or field is in the type's definition.
    pub fn position(&self, name: Name) -> Option<usize> {
        let index = || self.kind.introduced().iter().map(|key| key.name).zip(0..).collect();
        self.positions.get_or_init(index).get(&name).copied()
    }
}

pub(super) struct Members {
    source: Source,
    components: RefCell<FxHashMap<ItemKey, Option<Rc<Component>>>>,
    owners: RefCell<FxHashMap<ItemKey, SmallVec<[ItemKey; 1]>>>,
}

enum Source {
    /// With the interface, of which only the form may be used without asking again.
    Unit(UnitPath, Arc<Interface>),
    /// With the substitution of paths for its identifiers.
    Signature(Rc<Signature>, Substitution),
}

impl Types<'_> {
    pub fn form(&self, unit: UnitPath) -> Option<Form> {
        self.loaded_form(unit).or_else(|| Some(self.definitions.imports.read(unit, Query::Form)?.form()))
    }

    pub(super) fn loaded_form(&self, unit: UnitPath) -> Option<Form> {
        let known = self.definitions.members.borrow().get(&self.paths.unit(unit)).cloned().flatten()?;
        if let Source::Unit(_, interface) = &known.source { Some(interface.form()) } else { None }
    }

    /// The alerts of a whole unit, if it has any.
    pub fn unit_alerts(&self, unit: Path) -> Option<Vec<(Name, String)>> {
        let Source::Unit(_, interface) = &self.members(unit)?.source else { return None };
        (!interface.alerts().is_empty()).then(|| interface.alerts().to_vec())
    }

    fn members(&self, module: Path) -> Option<Rc<Members>> {
        let module = self.canonical_module(module);
        if let Some(known) = self.definitions.members.borrow().get(&module) {
            return known.clone();
        }
        // A module type that is defined through the module itself finds no members.
        self.definitions.members.borrow_mut().insert(module, None);
        let members = self
            .source(module)
            .map(|source| Rc::new(Members { source, components: RefCell::default(), owners: RefCell::default() }));
        self.definitions.members.borrow_mut().insert(module, members.clone());
        self.note_cached(module);
        members
    }

    fn source(&self, module: Path) -> Option<Source> {
        if let PathKind::Unit(unit) = self.paths.kind(module)
            && !self.is_being_checked(module)
        {
            let interface = self.definitions.imports.read(unit, Query::Form)?;
            if !interface.form().single {
                return Some(Source::Unit(unit, interface));
            }
        }
        let ModuleType::Signature(signature) = self.expand_module_type(&self.module(module)?.ty) else { return None };
        let named = signature.items.iter().filter(|item| !matches!(item.kind, ItemKind::Value(_)));
        let prefix = named.map(|item| (item.ident.path(), self.paths.dot(module, item.name))).collect();
        Some(Source::Signature(signature, prefix))
    }

    /// Whether a unit is a member of the recursive pack whose interfaces are being checked.
    pub fn is_being_checked(&self, unit: Path) -> bool {
        !self.is_aliasable(unit) && self.declared(Namespace::Module, unit).is_some()
    }

    /// Whether the module has items, as a functor and a module of an abstract type do not.
    pub fn is_structure(&self, module: Path) -> bool {
        self.members(module).is_some()
    }

    pub fn component(&self, module: Path, key: ItemKey) -> Option<Rc<Component>> {
        let members = self.members(module)?;
        if let Some(known) = members.components.borrow().get(&key) {
            return known.clone();
        }
        let found = match &members.source {
            Source::Unit(unit, _) => {
                self.definitions.imports.read(*unit, Query::Item(key)).and_then(|interface| interface.item(self, key))
            }
            Source::Signature(signature, prefix) => signature.position(key).map(|position| {
                let item = &signature.items[position];
                (prefix.item_kind(self, &item.kind), item.has_field().then(|| signature.slot(position)))
            }),
        };
        let component = found.map(|(kind, slot)| Rc::new(Component { kind, slot, positions: OnceCell::new() }));
        members.components.borrow_mut().insert(key, component.clone());
        component
    }

    /// The types and extensions of a module that declare this constructor or field, in order.
    pub fn owners(&self, module: Path, key: ItemKey) -> SmallVec<[ItemKey; 1]> {
        let Some(members) = self.members(module) else { return SmallVec::new() };
        if let Some(known) = members.owners.borrow().get(&key) {
            return known.clone();
        }
        let owners: SmallVec<_> = match &members.source {
            Source::Unit(unit, _) => {
                let interface = self.definitions.imports.read(*unit, Query::Item(key));
                interface.map(|interface| interface.owners(key).collect()).unwrap_or_default()
            }
            Source::Signature(signature, _) => {
                signature.positions(key).iter().map(|&position| signature.items[position as usize].key()).collect()
            }
        };
        members.owners.borrow_mut().insert(key, owners.clone());
        owners
    }

    /// How many fields the block of a module has.
    pub fn field_count(&self, module: Path) -> usize {
        match self.members(module).as_deref().map(|members| &members.source) {
            Some(Source::Unit(unit, _)) => self.unit_fields(*unit).len(),
            Some(Source::Signature(signature, _)) => signature.fields().count(),
            None => 0,
        }
    }

    pub fn unit_fields(&self, unit: UnitPath) -> Vec<ItemKey> {
        let interface = self.definitions.imports.read(unit, Query::Whole);
        interface.map(|interface| interface.fields().collect()).unwrap_or_default()
    }

    /// What a module has in one namespace, for spelling suggestions.
    pub fn names(&self, module: Path, namespace: Namespace) -> Vec<Name> {
        let keys: Vec<ItemKey> = match self.members(module).as_deref().map(|members| &members.source) {
            Some(Source::Unit(unit, _)) => {
                let interface = self.definitions.imports.read(*unit, Query::Whole);
                interface.map(|interface| interface.names().collect()).unwrap_or_default()
            }
            Some(Source::Signature(signature, _)) => {
                signature.items.iter().flat_map(|item| item.kind.introduced().into_iter().chain([item.key()])).collect()
            }
            None => Vec::new(),
        };
        keys.iter().filter(|key| key.namespace == namespace && !is_hidden(key.name)).map(|key| key.name).collect()
    }
}
