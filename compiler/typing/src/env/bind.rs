//! How names get into the scope.

use std::sync::Arc;

use pannier_base::{ItemKey, Name, Namespace, Span};
use pannier_syntax::ast::ModulePath;

use super::scope::Binding;
use super::{Candidate, Env, FoundValue, Place};
use crate::Result;
use crate::declaration::{Definition, ValueDeclaration};
use crate::index::Sort;
use crate::signature::{Item, ItemKind};
use crate::tree::{Access, VarId};
use crate::types::Ident;

impl Env<'_> {
    /// Opens a module. `overriding` is for `open!`.
    pub fn open(&mut self, written: &ModulePath, overriding: bool, span: Span) -> Result<()> {
        let module = self.structure(written, written.span)?;
        let watch = self.uses.watch_open(written.to_string(), span, overriding, self.warnings);
        self.scope.open(module, Some(watch));
        Ok(())
    }

    /// Binds a name whose definition has an error.
    pub fn bind_failed(&mut self, key: ItemKey) {
        self.scope.bind(key.namespace, key.name, Binding::Failed);
    }

    pub fn bind_value(&mut self, name: Name, variable: VarId, declaration: ValueDeclaration) {
        self.bind_value_as(name, Place::Access(Access::Local(variable)), declaration);
    }

    pub fn bind_value_as(&mut self, name: Name, place: Place, declaration: ValueDeclaration) {
        self.index.declaration(Sort::Value, name, declaration.about.span);
        self.scope.bind(Namespace::Value, name, Binding::Value(FoundValue { declaration, place }));
    }

    /// Binds a type that has been declared, with its constructors or fields.
    pub fn bind_type(&mut self, name: Name, ident: Ident) {
        self.index.type_declaration(self.types, name, ident.path());
        self.scope.bind(Namespace::Type, name, Binding::Ident(ident));
        match self.types.declaration(ident.path()).as_ref().map(|it| &it.definition) {
            Some(Definition::Variant(all)) => all.iter().for_each(|it| {
                self.scope.bind(Namespace::Constructor, it.name, Binding::Constructor(Candidate::from(it.clone())));
            }),
            Some(Definition::Record(all)) => {
                all.iter().for_each(|it| self.scope.bind(Namespace::Label, it.name, Binding::Label(Arc::clone(it))));
            }
            _ => {}
        }
    }

    /// Binds a module that has been declared.
    pub fn bind_module(&mut self, name: Name, ident: Ident, variable: Option<VarId>) {
        variable.into_iter().for_each(|variable| self.types.place_module(ident, variable));
        self.index.module_declaration(self.types, name, ident.path());
        self.scope.bind(Namespace::Module, name, Binding::Ident(ident));
    }

    /// Declares an item and binds its name. In a signature, no item has a variable.
    pub fn bind_item(&mut self, item: &Item, variable: Option<VarId>) {
        self.types.declare_item(item);
        let access = variable.map(Access::Local);
        let binding = match &item.kind {
            ItemKind::Type(_) => return self.bind_type(item.name, item.ident),
            ItemKind::Module(_) => return self.bind_module(item.name, item.ident, variable),
            ItemKind::Value(declaration) => Binding::Value(FoundValue::new(declaration, access)),
            ItemKind::Extension(constructor) => Binding::Constructor(Candidate::extension(constructor.clone(), access)),
            ItemKind::Class(_) => Binding::Class(item.ident, variable),
            ItemKind::ModuleType(_) | ItemKind::ClassType(_) => Binding::Ident(item.ident),
        };
        self.index.item(item);
        self.scope.bind(item.key().namespace, item.name, binding);
    }
}
