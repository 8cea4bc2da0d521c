//! Where the module at a path, and each of its items, is at run time.

use pannier_base::{ItemKey, Namespace, UnitPath, deep};

use crate::Role;
use crate::signature::key;
use crate::tree::{Access, Linkage, ParameterModule, Primitive, VarId};
use crate::types::{Ident, Path, PathKind, Types};

pub enum Location {
    /// A static unit, which has no block.
    Unit(UnitPath),
    Block(Access),
}

impl Location {
    pub fn item(self, key: ItemKey, slot: u32) -> Access {
        match self {
            Self::Unit(unit) => Access::Item(unit, key),
            Self::Block(block) => Access::Field(Box::new(block), slot),
        }
    }
}

impl Types<'_> {
    pub fn place_module(&self, ident: Ident, variable: VarId) {
        self.definitions.variables.borrow_mut().insert(ident.path(), variable);
    }

    /// The parameter that a path is, as far as that is known without reading another interface.
    pub fn parameter_module(&self, module: Path) -> Option<ParameterModule> {
        match self.paths.kind(module) {
            PathKind::Local(_) if self.is_parameter(module) => {
                self.definitions.variables.borrow().get(&module).map(|&it| ParameterModule::Local(it))
            }
            PathKind::Unit(unit) if self.loaded_form(unit)?.role == Role::Parameter => {
                Some(ParameterModule::Unit(unit))
            }
            _ => None,
        }
    }

    /// Nothing for a module that exists only in types: an application, or an item of a signature.
    pub fn location(&self, module: Path) -> Option<Location> {
        if let Some(target) = self.alias_target(module)
            && self.alias_target(self.canonical_module(module)).is_none()
            && let Some(location) = deep(|| self.location(target))
        {
            return Some(location);
        }
        match self.paths.kind(module) {
            PathKind::Local(_) => {
                self.definitions.variables.borrow().get(&module).map(|&it| Location::Block(Access::Local(it)))
            }
            PathKind::Dot(parent, name) => self.access(parent, key(Namespace::Module, name)).map(Location::Block),
            PathKind::Unit(_) if self.is_being_checked(module) => None,
            PathKind::Unit(unit) => {
                let form = self.form(unit)?;
                let location = match form.linkage {
                    Linkage::Instance if form.role != Role::Alone => Location::Block(Access::Instance(unit)),
                    _ => Location::Unit(unit),
                };
                let only = key(Namespace::Module, unit.name());
                Some(if form.is_wrapped() { Location::Block(location.item(only, 0)) } else { location })
            }
            _ => None,
        }
    }

    /// Notes that the code names this `external` of `module`. A C function may rely on its unit being initialised.
    pub fn name_external(&self, module: Path, external: &Primitive) {
        fn home(access: &Access) -> Option<UnitPath> {
            match access {
                Access::Item(unit, _) => Some(*unit),
                Access::Field(parent, _) => home(parent),
                _ => None,
            }
        }
        if !external.name.starts_with('%') {
            let unit = self.location(module).and_then(|location| match location {
                Location::Unit(unit) => Some(unit),
                Location::Block(access) => home(&access),
            });
            unit.into_iter().for_each(|unit| self.require_unit(unit));
        }
    }

    /// Notes that a static unit must be initialised first, even if the code reads none of its items.
    pub fn require_unit(&self, unit: UnitPath) {
        if self.form(unit).is_none_or(|form| form.role != Role::Alone) {
            self.definitions.required_units.borrow_mut().push(unit);
        }
    }

    pub fn access(&self, module: Path, key: ItemKey) -> Option<Access> {
        let slot = self.component(module, key)?.slot?;
        Some(self.location(module)?.item(key, slot))
    }
}
