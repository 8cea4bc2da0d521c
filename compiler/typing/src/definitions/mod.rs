//! The declaration behind each path. Every identifier has one current declaration, so no scope is needed to find it.

mod access;
mod components;
pub mod predefined;
mod substitution;

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use pannier_base::{Namespace, deep};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::access::Location;
pub use self::components::Component;
use self::components::Members;
pub use self::substitution::{Replacement, Substitution, map_kind, map_path_kind};
use crate::declaration::{About, ClassDeclaration, Constructor, Definition, TypeDeclaration};
use crate::signature::{Item, ItemKind, ModuleDeclaration, ModuleType, ModuleTypeDeclaration, Parameter, key};
use crate::tree::VarId;
use crate::types::{Path, PathKind, Type, Types};
use crate::{Imports, Query};

pub struct Definitions<'a> {
    pub imports: &'a dyn Imports,
    /// Local types, and every other that has been asked for.
    types: RefCell<FxHashMap<Path, Arc<TypeDeclaration>>>,
    /// Local items that are neither types nor values, and the units and applications that have been asked for.
    items: RefCell<FxHashMap<(Namespace, Path), ItemKind>>,
    /// Modules whose identity is not known yet: functor parameters, and recursive modules within their definition.
    unaliasable: RefCell<FxHashSet<Path>>,
    parameters: RefCell<FxHashSet<Path>>,
    /// Each undecided tag in a functor's result that was copied for another argument, with its copy.
    pub(crate) twin_tags: RefCell<Vec<(Type, Type)>>,
    canonical_modules: RefCell<FxHashMap<Path, Path>>,
    /// For an identifier or a unit, the paths built from it for which something is cached.
    derived: RefCell<FxHashMap<Path, Vec<Path>>>,
    members: RefCell<FxHashMap<Path, Option<Rc<Members>>>>,
    variables: RefCell<FxHashMap<Path, VarId>>,
    /// The declarations of the aliases that a path applies a functor to.
    pub applied_aliases: RefCell<FxHashSet<pannier_base::Span>>,

    /// The static units that the code takes as modules, or of which it names a C `external`.
    pub required_units: RefCell<Vec<pannier_base::UnitPath>>,
}

impl<'a> Definitions<'a> {
    pub fn new(imports: &'a dyn Imports) -> Self {
        Self {
            imports,
            applied_aliases: RefCell::default(),

            required_units: RefCell::default(),
            types: RefCell::default(),
            items: RefCell::default(),
            unaliasable: RefCell::default(),
            parameters: RefCell::default(),
            twin_tags: RefCell::default(),
            canonical_modules: RefCell::default(),
            derived: RefCell::default(),
            members: RefCell::default(),
            variables: RefCell::default(),
        }
    }
}

impl Types<'_> {
    /// Gives a local type its declaration, or replaces a provisional one.
    pub fn declare_type(&self, path: Path, declaration: Arc<TypeDeclaration>) {
        self.definitions.types.borrow_mut().insert(path, declaration);
    }

    /// Makes the item the current declaration of its identifier.
    pub fn declare_item(&self, item: &Item) {
        let path = item.ident.path();
        match &item.kind {
            ItemKind::Value(_) => {}
            ItemKind::Type(declaration) => self.declare_type(path, declaration.clone()),
            ItemKind::Module(module) => self.declare_module(path, module.clone()),
            other => drop(self.definitions.items.borrow_mut().insert((item.key().namespace, path), other.clone())),
        }
    }

    pub fn declare_parameter(&self, parameter: &Parameter) {
        self.declare_module(parameter.ident.path(), parameter.module.clone());
        self.set_aliasable(parameter.ident.path(), false);
        self.definitions.parameters.borrow_mut().insert(parameter.ident.path());
    }

    pub fn is_parameter(&self, path: Path) -> bool {
        self.definitions.parameters.borrow().contains(&path)
    }

    /// Declares an identifier, or a member of the recursive pack that is being checked.
    pub fn declare_module(&self, root: Path, module: ModuleDeclaration) {
        let definitions = &self.definitions;
        definitions.items.borrow_mut().insert((Namespace::Module, root), ItemKind::Module(module));
        for path in definitions.derived.borrow_mut().remove(&root).unwrap_or_default() {
            definitions.members.borrow_mut().remove(&path);
            definitions.canonical_modules.borrow_mut().remove(&path);
            if path != root {
                definitions.types.borrow_mut().remove(&path);
                definitions.items.borrow_mut().remove(&(Namespace::Module, path));
            }
        }
    }

    /// Notes that something is cached for the path, which holds only until one of its roots is declared again.
    fn note_cached(&self, path: Path) {
        let mut derived = self.definitions.derived.borrow_mut();
        self.paths.any_part(path, &mut |part| {
            if matches!(self.paths.kind(part), PathKind::Local(_) | PathKind::Unit(_)) {
                derived.entry(part).or_default().push(path);
            }
            false
        });
    }

    pub fn set_aliasable(&self, root: Path, aliasable: bool) {
        let mut unaliasable = self.definitions.unaliasable.borrow_mut();
        if aliasable {
            unaliasable.remove(&root)
        } else {
            unaliasable.insert(root)
        };
    }

    /// Whether the path is built from no parameter and no application.
    pub fn is_aliasable(&self, path: Path) -> bool {
        let unaliasable = self.definitions.unaliasable.borrow();
        !self.paths.any_part(path, &mut |part| {
            unaliasable.contains(&part) || matches!(self.paths.kind(part), PathKind::Apply(..))
        })
    }

    fn declared(&self, namespace: Namespace, path: Path) -> Option<ItemKind> {
        self.definitions.items.borrow().get(&(namespace, path)).cloned()
    }

    fn item(&self, namespace: Namespace, path: Path) -> Option<ItemKind> {
        match self.paths.kind(path) {
            PathKind::Dot(module, name) => Some(self.component(module, key(namespace, name))?.kind.clone()),
            _ => self.declared(namespace, path),
        }
    }

    /// The declaration of a type constructor, with its paths as seen from outside its module.
    pub fn declaration(&self, path: Path) -> Option<Arc<TypeDeclaration>> {
        if let Some(known) = self.definitions.types.borrow().get(&path) {
            return Some(known.clone());
        }
        let declaration = match self.paths.kind(path) {
            PathKind::Predefined(it) => Arc::new(predefined::declaration(self, it)),
            // These follow their constructor's declaration, which may be provisional.
            PathKind::ExtensionRecord(constructor) => return self.extension(constructor)?.inline_record.clone(),
            PathKind::InlineRecord(owner, name) => {
                let Definition::Variant(all) = &self.declaration(owner)?.definition else { return None };
                return all.iter().find(|it| it.name == name)?.inline_record.clone();
            }
            _ => match self.item(Namespace::Type, path)? {
                ItemKind::Type(declaration) => declaration,
                _ => return None,
            },
        };
        self.declare_type(path, declaration.clone());
        self.note_cached(path);
        Some(declaration)
    }

    /// The same, if it takes no further read of another unit.
    pub fn declaration_if_read(&self, path: Path) -> Option<Arc<TypeDeclaration>> {
        self.definitions.types.borrow().get(&path).cloned()
    }

    pub fn extension(&self, path: Path) -> Option<Arc<Constructor>> {
        let ItemKind::Extension(constructor) = self.item(Namespace::Constructor, path)? else { return None };
        Some(constructor)
    }

    pub fn class(&self, path: Path) -> Option<Arc<ClassDeclaration>> {
        let ItemKind::Class(class) = self.item(Namespace::Class, path)? else { return None };
        Some(class)
    }

    pub fn class_type(&self, path: Path) -> Option<Arc<ClassDeclaration>> {
        let ItemKind::ClassType(class) = self.item(Namespace::ClassType, path)? else { return None };
        Some(class)
    }

    pub fn module_type(&self, path: Path) -> Option<ModuleTypeDeclaration> {
        let ItemKind::ModuleType(declaration) = self.item(Namespace::ModuleType, path)? else { return None };
        Some(declaration)
    }

    /// The declaration of a module. For a unit, this reads its whole interface.
    pub fn module(&self, path: Path) -> Option<ModuleDeclaration> {
        if let Some(ItemKind::Module(module)) = self.item(Namespace::Module, path) {
            return Some(module);
        }
        let ty = match self.paths.kind(path) {
            PathKind::Unit(unit) => self.definitions.imports.read(unit, Query::Whole)?.module_type(self),
            PathKind::Apply(functor, argument) => {
                let ModuleType::Functor(functor) = self.expand_module_type(&ModuleType::Alias(functor)) else {
                    return None;
                };
                let parameter = functor.parameter.as_ref()?.ident.path();
                Substitution::single(parameter, argument).module_type(self, &functor.result)
            }
            _ => return None,
        };
        let module = ModuleDeclaration::new(ty, About::default());
        self.definitions.items.borrow_mut().insert((Namespace::Module, path), ItemKind::Module(module.clone()));
        self.note_cached(path);
        Some(module)
    }

    /// A signature, a functor, an abstract module type, or an alias of a unit that is missing.
    pub fn expand_module_type(&self, ty: &ModuleType) -> ModuleType {
        let mut current = ty.clone();
        // Recursive modules can define module types in terms of each other.
        let mut seen = Vec::new();
        loop {
            let (path, next) = match current {
                ModuleType::Named(path) => (path, self.module_type(path).and_then(|it| it.definition)),
                ModuleType::Alias(path) => (path, self.module(self.canonical_module(path)).map(|it| it.ty)),
                _ => return current,
            };
            let step = (path, matches!(current, ModuleType::Alias(_)));
            match next {
                Some(next) if !seen.contains(&step) => current = next,
                _ => return current,
            }
            seen.push(step);
        }
    }

    /// The target of a module that is declared as an alias. An instance that a manifest makes stands for its
    /// application. No other unit is an alias, so none is read.
    pub fn alias_target(&self, path: Path) -> Option<Path> {
        let module = match self.paths.kind(path) {
            PathKind::Local(_) | PathKind::Dot(..) => self.module(path)?,
            PathKind::Unit(unit) if unit.is_application() => self.module(path)?,
            _ => return None,
        };
        let ModuleType::Alias(target) = module.ty else { return None };
        Some(target)
    }

    /// A module's path with every alias in it resolved.
    pub fn canonical_module(&self, path: Path) -> Path {
        let known = &self.definitions.canonical_modules;
        if let Some(&canonical) = known.borrow().get(&path) {
            return canonical;
        }
        // A cycle of aliases ends here.
        known.borrow_mut().insert(path, path);
        let canonical = deep(|| {
            let direct = self.canonical(path);
            self.alias_target(direct).map_or(direct, |target| self.canonical_module(target))
        });
        known.borrow_mut().insert(path, canonical);
        self.note_cached(path);
        canonical
    }

    /// Whether a module lies in the result of an application, once its aliases are resolved.
    pub fn is_applied(&self, module: Path) -> bool {
        let mut is_application = |part| matches!(self.paths.kind(part), PathKind::Apply(..));
        self.paths.any_part(self.canonical_module(module), &mut is_application)
    }

    /// A type's path with every module alias in it resolved.
    pub fn canonical(&self, path: Path) -> Path {
        let kind = self.paths.kind(path);
        let canonical = map_path_kind(kind, |namespace, part| match namespace {
            Namespace::Module => self.canonical_module(part),
            _ => self.canonical(part),
        });
        if canonical == kind { path } else { self.paths.intern(canonical) }
    }

    /// A module type's path with aliases, and definitions that are another path, resolved.
    pub fn canonical_module_type(&self, path: Path) -> Path {
        let mut seen = vec![self.canonical(path)];
        loop {
            let current = seen[seen.len() - 1];
            match self.module_type(current).and_then(|it| it.definition) {
                Some(ModuleType::Named(next)) if !seen.contains(&self.canonical(next)) => {
                    seen.push(self.canonical(next))
                }
                _ => return current,
            }
        }
    }
}
