//! What a written name stands for here. A look-up reports alerts, and marks the declaration and the open that it uses.

use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

use pannier_base::{Diagnostic, ItemKey, Name, Namespace, Span, UnitPath, deep};
use pannier_syntax::Warning;
use pannier_syntax::ast::{LongName, ModulePath, ModulePathKind};

use super::scope::{Binding, Layer, Source};
use super::{Env, Place, Scoped};
use crate::Result;
use crate::declaration::{
    About, ClassDeclaration, Constructor, DEPRECATED_MUTABLE, Definition, Label, TypeDeclaration, ValueDeclaration,
};
use crate::definitions::{Component, predefined};
use crate::index::Sort;
use crate::module_types::application::{apply_paths, not_a_structure};
use crate::signature::{ItemKind, ModuleType, is_hidden, key, noun};
use crate::tree::Access;
use crate::types::{Path, PathKind, Predefined, Type};
use crate::uses::Usage;

const UNBOUND_MODULE: &str = "Unbound module ";

/// The module that this error says is unbound, for a driver that knows why.
pub fn unbound_module(error: &Diagnostic) -> Option<Name> {
    error.message.strip_prefix(UNBOUND_MODULE).map(Name::from)
}

#[derive(Clone, Debug)]
pub struct FoundValue {
    pub declaration: ValueDeclaration,
    pub place: Place,
}

impl FoundValue {
    pub(super) fn new(declaration: &ValueDeclaration, access: Option<Access>) -> Self {
        let place = match declaration.primitive {
            Some(_) => Place::Primitive,
            None => access.map_or(Place::Forbidden, Place::Access),
        };
        Self { declaration: declaration.clone(), place }
    }
}

/// A constructor or field that a name may stand for.
#[derive(Debug)]
pub struct Candidate<T> {
    pub item: Arc<T>,
    /// Where the identity of an exception or extension is.
    pub identity: Option<Access>,
    open: Option<u32>,
}

impl<T> Clone for Candidate<T> {
    fn clone(&self) -> Self {
        Self { item: self.item.clone(), identity: self.identity.clone(), open: self.open }
    }
}

impl<T> From<Arc<T>> for Candidate<T> {
    fn from(item: Arc<T>) -> Self {
        Self { item, identity: None, open: None }
    }
}

impl Candidate<Constructor> {
    pub(super) fn extension(item: Arc<Constructor>, identity: Option<Access>) -> Self {
        Self { item, identity, open: None }
    }
}

pub(super) enum Found {
    Bound(Binding),
    /// In this module, as it was written.
    In(Path, Rc<Component>),
}

impl Env<'_> {
    /// `hides` says whether the binding that the open gives hides a different one.
    fn use_open(&mut self, open: Option<u32>, key: ItemKey, hides: impl FnOnce(&mut Self) -> bool) {
        let Some(open) = open else { return };
        self.uses.mark_open(open);
        if self.uses.minds_shadowing(open, key) && hides(self) {
            let warning = self.uses.shadowing(open, key);
            self.diagnostics.extend(warning);
        }
    }

    fn is_bound_twice(&self, key: ItemKey) -> bool {
        let binds = |source: &Source| match source {
            Source::Bound(Binding::Value(FoundValue { place: Place::Member(_), .. })) => !self.in_initial_value,
            Source::Bound(_) => true,
            Source::Open(layer) => self.types.component(layer.module, key).is_some(),
        };
        let is_global = || match key.namespace {
            Namespace::Type => predefined::type_named(key.name).is_some(),
            Namespace::Module => self.types.definitions.imports.resolve(key.name).is_some(),
            _ => false,
        };
        self.scope.sources(key).filter(binds).count() > 1 || is_global()
    }

    /// Whether a constructor or field that an open gives hides one of another type from before the open.
    fn hides_another_owner(&mut self, key: ItemKey, open: Option<u32>) -> bool {
        let name = LongName { prefix: None, name: key.name, span: Span::default() };
        let owners: Vec<(Option<u32>, Type)> = match key.namespace {
            Namespace::Label => self.labels(&name).iter().flatten().map(|it| (it.open, it.item.record)).collect(),
            _ => self.constructors(&name).iter().flatten().map(|it| (it.open, it.item.result)).collect(),
        };
        let mut owners = owners.into_iter().skip_while(|it| it.0 != open);
        let head = |it: (_, Type)| self.types.head(it.1).path();
        owners.next().zip(owners.find(|it| it.0 != open)).is_some_and(|(own, earlier)| head(own) != head(earlier))
    }

    fn find_simple(&mut self, key: ItemKey) -> Option<Found> {
        let (found, open) = self.scope.sources(key).find_map(|source| match source {
            Source::Bound(binding) => Some((Found::Bound(binding.clone()), None)),
            Source::Open(Layer { module, watch, .. }) => {
                Some((Found::In(module, self.types.component(module, key)?), watch))
            }
        })?;
        if let Found::Bound(Binding::Failed) = found {
            self.types.doubt();
        }
        self.use_open(open, key, |cx| cx.is_bound_twice(key));
        Some(found)
    }

    pub(super) fn find(&mut self, namespace: Namespace, name: &LongName) -> Result<Option<Found>> {
        let key = key(namespace, name.name);
        let Some(prefix) = &name.prefix else {
            return match self.find_simple(key) {
                Some(Found::Bound(Binding::Failed)) => Err(self.follow_on()),
                found => Ok(found),
            };
        };
        let module = self.structure(prefix, name.span)?;
        Ok(self.types.component(module, key).map(|component| Found::In(module, component)))
    }

    fn find_path(&mut self, namespace: Namespace, name: &LongName) -> Result<Option<Path>> {
        Ok(match self.find(namespace, name)? {
            Some(Found::Bound(Binding::Ident(ident))) => Some(ident.path()),
            Some(Found::In(module, _)) => Some(self.types.paths.dot(self.types.canonical_module(module), name.name)),
            _ => None,
        })
    }

    fn used(&mut self, about: &About, usage: Usage, span: Span, subject: &dyn Display) {
        if about.span.file == span.file {
            self.uses.mark(about.span, usage);
        }
        self.alert(&about.alerts, span, subject);
    }

    fn read(&mut self, sort: Sort, about: &About, name: &LongName) {
        self.index.name(name.span, sort, name.name, about.span);
        self.used(about, Usage::Read, name.span, name);
    }

    pub fn value(&mut self, name: &LongName) -> Result<FoundValue> {
        let found = match self.find(Namespace::Value, name)? {
            Some(Found::Bound(Binding::Value(value))) => value,
            Some(Found::In(module, ref component)) if let ItemKind::Value(declaration) = &component.kind => {
                let item = key(Namespace::Value, name.name);
                declaration.primitive.iter().for_each(|external| self.types.name_external(module, external));
                FoundValue::new(
                    declaration,
                    component.slot.and_then(|slot| Some(self.types.location(module)?.item(item, slot))),
                )
            }
            _ => return Err(self.unbound(Namespace::Value, name)),
        };
        self.read(Sort::Value, &found.declaration.about, name);
        Ok(found)
    }

    pub fn type_named(&mut self, name: &LongName) -> Result<(Path, Arc<TypeDeclaration>)> {
        let path = self.find_path(Namespace::Type, name)?;
        let path = path.or_else(|| predefined::type_named(name.simple()?).map(Predefined::path));
        let found = path.and_then(|path| Some((path, self.types.declaration(path)?)));
        let (path, declaration) = found.ok_or_else(|| self.unbound(Namespace::Type, name))?;
        self.read(Sort::Type, &declaration.about, name);
        Ok((path, declaration))
    }

    pub fn module_type_named(&mut self, name: &LongName) -> Result<Path> {
        let path = self.find_path(Namespace::ModuleType, name)?;
        let found = path.and_then(|path| Some((path, self.types.module_type(path)?)));
        let (path, declaration) = found.ok_or_else(|| self.unbound(Namespace::ModuleType, name))?;
        self.read(Sort::ModuleType, &declaration.about, name);
        Ok(path)
    }

    pub fn class_type(&mut self, name: &LongName) -> Result<(Path, Arc<ClassDeclaration>)> {
        let path = self.find_path(Namespace::ClassType, name)?;
        let found = path.and_then(|path| Some((path, self.types.class_type(path)?)));
        let (path, declaration) = found.ok_or_else(|| self.unbound(Namespace::ClassType, name))?;
        self.read(Sort::ClassType, &declaration.about, name);
        Ok((path, declaration))
    }

    pub fn class(&mut self, name: &LongName) -> Result<(Path, Arc<ClassDeclaration>, Access)> {
        let types = self.types;
        let (path, access) = match self.find(Namespace::Class, name)? {
            Some(Found::Bound(Binding::Class(ident, variable))) => (ident.path(), variable.map(Access::Local)),
            Some(Found::In(module, _)) => (
                types.paths.dot(types.canonical_module(module), name.name),
                types.access(module, key(Namespace::Class, name.name)),
            ),
            _ => return Err(self.unbound(Namespace::Class, name)),
        };
        let (Some(declaration), Some(access)) = (types.class(path), access) else {
            return Err(Diagnostic::error(
                name.span,
                format!("The class {name} is only declared here, so it cannot be used."),
            ));
        };
        self.read(Sort::Class, &declaration.about, name);
        Ok((path, declaration, access))
    }

    /// Every constructor of this name, innermost first. None is marked as used.
    pub fn constructors(&mut self, name: &LongName) -> Result<Vec<Candidate<Constructor>>> {
        let types = self.types;
        let key = key(Namespace::Constructor, name.name);
        let bound = |binding: &Binding| match binding {
            Binding::Constructor(candidate) => Some(candidate.clone()),
            _ => None,
        };
        let mut all = self.candidates(key, name, bound, |module, owner| match &owner.kind {
            ItemKind::Extension(it) => Some(Candidate::extension(it.clone(), types.access(module, key))),
            ItemKind::Type(it) if let Definition::Variant(all) = &it.definition => {
                Some(all[owner.position(key.name)?].clone().into())
            }
            _ => None,
        })?;
        all.extend(
            name.simple()
                .and_then(|name| predefined::constructor(types, name))
                .map(|it| Candidate::extension(it.0, it.1)),
        );
        Ok(all)
    }

    /// Every field of this name, innermost first. None is marked as used.
    pub fn labels(&mut self, name: &LongName) -> Result<Vec<Candidate<Label>>> {
        let bound = |binding: &Binding| match binding {
            Binding::Label(label) => Some(Candidate::from(label.clone())),
            _ => None,
        };
        self.candidates(key(Namespace::Label, name.name), name, bound, |_, owner| match &owner.kind {
            ItemKind::Type(it) if let Definition::Record(all) = &it.definition => {
                Some(all[owner.position(name.name)?].clone().into())
            }
            _ => None,
        })
    }

    fn candidates<T>(
        &mut self,
        key: ItemKey,
        name: &LongName,
        bound: impl Fn(&Binding) -> Option<Candidate<T>>,
        select: impl Fn(Path, &Component) -> Option<Candidate<T>>,
    ) -> Result<Vec<Candidate<T>>> {
        let types = self.types;
        let select = &select;
        let within = |module: Path, open: Option<u32>| {
            let owners = types.owners(module, key).into_iter().rev();
            owners
                .filter_map(move |owner| Some(Candidate { open, ..select(module, &*types.component(module, owner)?)? }))
        };
        if let Some(prefix) = &name.prefix {
            return Ok(within(self.structure(prefix, name.span)?, None).collect());
        }
        let mut all = Vec::new();
        for source in self.scope.sources(key) {
            match source {
                Source::Bound(Binding::Failed) => return Err(self.follow_on()),
                Source::Bound(binding) => all.extend(bound(binding)),
                Source::Open(layer) => all.extend(within(layer.module, layer.watch)),
            }
        }
        Ok(all)
    }

    pub fn chosen_constructor(&mut self, chosen: &Candidate<Constructor>, span: Span, usage: Usage) {
        let it = &chosen.item;
        self.chosen(chosen.open, key(Namespace::Constructor, it.name), it.owner, &it.about, span, usage);
    }

    pub fn chosen_label(&mut self, chosen: &Candidate<Label>, span: Span, usage: Usage) {
        let it = &chosen.item;
        self.chosen(chosen.open, key(Namespace::Label, it.name), it.owner, &it.about, span, usage);
        for (_, message) in it.about.alerts.iter().filter(|it| usage == Usage::Mutate && it.0 == DEPRECATED_MUTABLE) {
            self.alert(
                &[("deprecated".into(), message.clone())],
                span,
                &format_args!("assigning the field {}", it.name),
            );
        }
    }

    fn chosen(&mut self, open: Option<u32>, key: ItemKey, owner: Path, about: &About, span: Span, usage: Usage) {
        self.use_open(open, key, |cx| cx.hides_another_owner(key, open));
        self.index.name(span, key.namespace.into(), key.name, about.span);
        self.used(about, usage, span, &key.name);
        if about.span.file == span.file
            && let Some(declaration) = self.types.declaration(owner)
        {
            self.uses.mark(declaration.about.span, Usage::Read);
        }
    }

    /// The module at a path. A unit at its end is not read, so that an alias does not depend on its target.
    pub fn module(&mut self, written: &ModulePath) -> Result<Path> {
        self.module_within(written, written.span)
    }

    /// A module whose items are asked for by the name at `span`.
    pub fn structure(&mut self, written: &ModulePath, span: Span) -> Result<Path> {
        let module = self.module_within(written, span)?;
        self.enter(module, written, span)?;
        Ok(module)
    }

    /// Checks that a module has items, and reports its alerts if it is a unit. An alias has its own.
    fn enter(&mut self, module: Path, written: &ModulePath, span: Span) -> Result<()> {
        let types = self.types;
        if !types.is_structure(module) {
            return Err(not_a_structure(types, module, written, span));
        }

        if let PathKind::Unit(unit) = types.paths.kind(module)
            && let Some(alerts) = types.unit_alerts(module)
            && unit != self.unit.path
        {
            self.alert(&alerts, span, &format_args!("module {written}"));
        }
        Ok(())
    }

    fn module_within(&mut self, written: &ModulePath, span: Span) -> Result<Path> {
        let types = self.types;
        let (parent, name, path) = match &written.kind {
            ModulePathKind::Root(name) => (None, *name, self.root_module(*name)),
            ModulePathKind::Dot(parent, name) => {
                let parent = deep(|| self.structure(parent, span))?;
                let found = types.component(parent, key(Namespace::Module, *name));
                (Some(parent), *name, found.map(|_| types.paths.dot(parent, *name)))
            }
            ModulePathKind::Apply(functor, argument) => {
                let (functor_path, argument) = deep(|| {
                    Ok::<_, Diagnostic>((self.module_within(functor, span)?, self.module_within(argument, span)?))
                })?;
                return apply_paths(types, &self.uses, functor, (functor_path, argument), span);
            }
        };
        let Some(path) = path else {
            let before = if let ModulePathKind::Dot(before, _) = &written.kind { Some(&**before) } else { None };
            self.offer(Namespace::Module, name, before.zip(parent));
            let names = self.names(Namespace::Module, parent);
            return Err(Diagnostic::error(span, format!("{UNBOUND_MODULE}{written}")).suggest(&name, names));
        };
        self.index.module(types, written.span, name, path);
        if let PathKind::Unit(unit) = types.paths.kind(path) {
            if types.definitions.imports.is_awaited(unit) {
                self.warn(
                    Warning::NoCmiFile,
                    span,
                    format!("{name} has no .cmi file yet, so this alias is unchecked."),
                );
            }
        } else if let Some(module) = types.module(path) {
            self.used(&module.about, Usage::Read, span, &format_args!("module {written}"));
            if matches!(module.ty, ModuleType::Named(ty) if ty == path && types.module_type(ty).is_none()) {
                let message = format!("The recursive module {written} is used before its signature is known.");
                return Err(Diagnostic::error(span, message));
            }
        }
        Ok(path)
    }

    fn root_module(&mut self, name: Name) -> Option<Path> {
        let types = self.types;
        let unit = || types.definitions.imports.resolve(name).map(|unit| types.paths.unit(unit));
        match self.find_simple(key(Namespace::Module, name)) {
            Some(Found::Bound(Binding::Ident(ident))) => Some(ident.path()),
            Some(Found::Bound(Binding::Failed)) => None,
            // The workspace's units hide the standard library's modules, unless the source opens it again.
            Some(Found::In(module, _))
                if self.scope.open_modules().filter(|&it| it == module).count() == 1 && self.is_stdlib(module) =>
            {
                unit().or(Some(types.paths.dot(module, name)))
            }
            Some(Found::In(module, _)) => Some(types.paths.dot(module, name)),
            // OCaml's own name for a unit of its standard library.
            _ => unit().or_else(|| {
                let (stdlib, name) = (types.paths.unit(UnitPath::new("Stdlib")), name.strip_prefix("Stdlib__")?.into());
                types.component(stdlib, key(Namespace::Module, name)).map(|_| types.paths.dot(stdlib, name))
            }),
        }
    }

    fn is_stdlib(&self, module: Path) -> bool {
        matches!(self.types.paths.kind(module), PathKind::Unit(unit) if unit.as_str() == "Stdlib")
    }

    /// The names of a module, or those in scope from the nearest.
    pub(super) fn names(&self, namespace: Namespace, module: Option<Path>) -> Vec<&'static str> {
        let types = self.types;
        if let Some(module) = module {
            return types.names(module, namespace).iter().map(Name::as_str).collect();
        }
        let opened = self.scope.open_modules().rev().flat_map(|module| types.names(module, namespace));
        let bound = self.scope.names(namespace).rev().filter(|&name| !is_hidden(name));
        let units = if namespace == Namespace::Module { types.definitions.imports.visible() } else { Vec::new() };
        let mut names: Vec<_> = bound.chain(units).chain(opened).map(|name| name.as_str()).collect();
        match namespace {
            Namespace::Type => names.extend(Predefined::ALL.iter().map(|it| it.name())),
            Namespace::Constructor => names.extend(predefined::constructor_names()),
            _ => {}
        }
        names
    }

    /// The error for a name that stands for nothing.
    pub fn unbound(&mut self, namespace: Namespace, name: &LongName) -> Diagnostic {
        let module =
            match name.prefix.as_ref().map(|prefix| self.quietly(|cx| cx.structure(prefix, name.span))).transpose() {
                Ok(module) => module,
                Err(error) => return error,
            };
        self.offer(namespace, name.name, name.prefix.as_deref().zip(module));
        let noun = if namespace == Namespace::Type { "type constructor" } else { noun(namespace) };
        Diagnostic::error(name.span, format!("Unbound {noun} {name}"))
            .suggest(&name.name, self.names(namespace, module))
    }
}
