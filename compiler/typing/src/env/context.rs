//! The state of checking one unit, and how names get into its scope.

use std::sync::Arc;

use cranelift_entity::PrimaryMap;
use pannier_base::{Diagnostic, Name, Namespace, Span};
use pannier_syntax::ast::{Alert, Attribute};
use pannier_syntax::{Warning, Warnings};

use super::scope::Binding;
use super::{Candidate, FoundValue, Place, Scope, Subject, Uses};
use crate::declaration::{Definition, ValueDeclaration};
use crate::declare::TypeVariables;
use crate::index::Indexer;
use crate::signature::{Item, ItemKind};
use crate::tree::{Access, Linkage, VarId, Variable};
use crate::types::{Ident, Types};
use crate::{Options, Unit, classes, infer};

pub struct Context<'a> {
    pub types: &'a Types<'a>,
    pub unit: &'a Unit,
    pub options: &'a Options,
    /// It is inside a pack with parameters or recursion, where a unit may be an instance.
    pub sees_instances: bool,
    pub scope: Scope,
    pub type_variables: TypeVariables,
    pub variables: PrimaryMap<VarId, Variable>,
    pub inference: infer::State,
    pub classes: classes::State,
    pub uses: Uses,
    pub deferred: crate::tree::Deferred,
    pub index: Indexer,
    /// The settings at the place that is being checked.
    pub warnings: Warnings,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Context<'a> {
    pub fn new(types: &'a Types<'a>, unit: &'a Unit) -> Self {
        Self {
            types,
            unit,
            options: &unit.options,
            sees_instances: unit.linkage == Linkage::Instance,
            scope: Scope::default(),
            type_variables: TypeVariables::at(types.level()),
            variables: PrimaryMap::new(),
            inference: infer::State::default(),
            classes: classes::State::default(),
            uses: Uses::default(),
            deferred: crate::tree::Deferred::default(),
            index: Indexer::default(),
            warnings: unit.options.warnings,
            diagnostics: Vec::new(),
        }
    }

    pub fn variable(&mut self, name: Name, span: Span) -> VarId {
        self.variables.push(Variable { name, span })
    }

    pub fn warn(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        self.diagnostics.extend(self.warnings.report(warning, span, message));
    }

    /// Reports the alerts of a declaration that is used at `span`. The alert `unsupported` is always an error.
    pub fn alert(&mut self, alerts: &[(Name, String)], span: Span, subject: &dyn std::fmt::Display) {
        for (kind, message) in alerts {
            if kind == "unsupported" {
                let error = Diagnostic::error(span, format!("{subject} is unsupported."));
                self.diagnostics.push(if message.is_empty() { error } else { error.note(message) });
            } else {
                let alert = Alert { kind: *kind, message: message.clone() };
                self.diagnostics.extend(self.warnings.report_alert(&alert, span, &subject.to_string()));
            }
        }
    }

    pub fn watch(&mut self, subject: Subject, name: Name, span: Span) {
        self.uses.watch(subject, name, span, self.warnings);
    }

    /// Like [`Context::watch`], for a declaration whose attributes have already been checked.
    pub fn watch_under(&mut self, attributes: &[Attribute], subject: Subject, name: Name, span: Span) {
        let mut warnings = self.warnings;
        warnings.apply_attributes(attributes, &mut Vec::new());
        self.uses.watch(subject, name, span, warnings);
    }

    /// Runs `work` under the warning settings that the attributes ask for, and then restores the present ones.
    pub fn with_attributes<R>(&mut self, attributes: &[Attribute], work: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.warnings;
        self.warnings.apply_attributes(attributes, &mut self.diagnostics);
        let result = work(self);
        self.warnings = outer;
        result
    }

    /// Runs `work` and drops the warnings that it gives, for source that is checked twice.
    pub fn quietly<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (outer, count) = (std::mem::replace(&mut self.warnings, Warnings::silent()), self.diagnostics.len());
        let result = work(self);
        self.warnings = outer;
        self.diagnostics.truncate(count);
        result
    }

    /// Runs `work` and then forgets the names that it has bound.
    pub fn scoped<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let mark = self.scope.mark();
        let result = work(self);
        self.scope.restore(mark);
        result
    }

    pub fn bind_value(&mut self, name: Name, variable: VarId, declaration: ValueDeclaration) {
        self.bind_value_as(name, Place::Access(Access::Local(variable)), declaration);
    }

    pub fn bind_value_as(&mut self, name: Name, place: Place, declaration: ValueDeclaration) {
        self.scope.bind(Namespace::Value, name, Binding::Value(FoundValue { declaration, place }));
    }

    /// Binds a type that has been declared, with its constructors or fields.
    pub fn bind_type(&mut self, name: Name, ident: Ident) {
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
        self.scope.bind(item.key().namespace, item.name, binding);
    }
}
