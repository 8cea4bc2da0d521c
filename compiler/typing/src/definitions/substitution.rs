//! Copies of types and module types with some paths replaced. A copy binds fresh identifiers, which it declares.

use std::rc::Rc;

use pannier_base::{Namespace, deep};
use rustc_hash::FxHashMap;

use crate::declaration::Mapper;
use crate::signature::{Item, ItemKind, ModuleMapper, ModuleType, Parameter, ROW_SUFFIX, map_items};
use crate::types::{Ident, Kind, Level, Path, PathKind, Type, Types};

/// Maps the path that a node names.
pub fn map_kind(kind: Kind, map: impl FnOnce(Namespace, Path) -> Path) -> Kind {
    match kind {
        Kind::Named(path, arguments) => Kind::Named(map(Namespace::Type, path), arguments),
        Kind::Package(path, constraints) => Kind::Package(map(Namespace::ModuleType, path), constraints),
        other => other,
    }
}

/// Maps the paths from which a path is built.
pub fn map_path_kind(kind: PathKind, mut map: impl FnMut(Namespace, Path) -> Path) -> PathKind {
    match kind {
        PathKind::Predefined(_) | PathKind::Local(_) | PathKind::Unit(_) => kind,
        PathKind::Dot(module, name) => PathKind::Dot(map(Namespace::Module, module), name),
        PathKind::Apply(functor, argument) => {
            PathKind::Apply(map(Namespace::Module, functor), map(Namespace::Module, argument))
        }
        PathKind::InlineRecord(owner, name) => PathKind::InlineRecord(map(Namespace::Type, owner), name),
        PathKind::ExtensionRecord(owner) => PathKind::ExtensionRecord(map(Namespace::Constructor, owner)),
    }
}

/// What `:=` puts in place of an item.
#[derive(Clone)]
pub enum Replacement {
    Path(Path),
    /// Parameters and body.
    Type(Vec<Type>, Type),
    ModuleType(ModuleType),
}

#[derive(Clone, Default)]
pub struct Substitution {
    /// For identifiers and units.
    roots: FxHashMap<Path, Path>,
    replacements: FxHashMap<(Namespace, Path), Replacement>,
    /// The scope of the fresh identifiers, if they are not to keep that of the old.
    scope: Option<Level>,
}

impl Substitution {
    pub fn single(from: Path, to: Path) -> Self {
        Self::from_iter([(from, to)])
    }

    pub fn into_scope(scope: Level) -> Self {
        Self { scope: Some(scope), ..Self::default() }
    }

    pub fn add(&mut self, from: Path, to: Path) {
        self.roots.insert(from, to);
    }

    pub fn replace(&mut self, namespace: Namespace, path: Path, replacement: Replacement) {
        self.replacements.insert((namespace, path), replacement);
    }

    fn copier<'a>(&'a self, types: &'a Types<'a>) -> Copier<'a> {
        let (renamed, copies, twins) = Default::default();
        Copier { types, substitution: self, renamed, copies, twins }
    }

    pub fn module_type(&self, types: &Types, ty: &ModuleType) -> ModuleType {
        ty.map(&mut self.copier(types))
    }

    /// Like [`Substitution::module_type`], where the new paths may be built from identifiers that `ty` binds.
    pub fn capturing_module_type(self, types: &Types, ty: &ModuleType) -> ModuleType {
        let replacement = |(from, to)| ((Namespace::Module, from), Replacement::Path(to));
        Self { replacements: self.roots.into_iter().map(replacement).collect(), ..Self::default() }
            .module_type(types, ty)
    }

    pub fn items(&self, types: &Types, items: &[Item]) -> Vec<Item> {
        map_items(items, &mut self.copier(types))
    }

    pub fn item_kind(&self, types: &Types, kind: &ItemKind) -> ItemKind {
        kind.map(&mut self.copier(types))
    }
}

impl FromIterator<(Path, Path)> for Substitution {
    fn from_iter<I: IntoIterator<Item = (Path, Path)>>(roots: I) -> Self {
        Self { roots: roots.into_iter().collect(), ..Self::default() }
    }
}

struct Copier<'a> {
    types: &'a Types<'a>,
    substitution: &'a Substitution,
    renamed: FxHashMap<Path, Path>,
    copies: FxHashMap<Type, Type>,
    /// Unlike `copies`, these are shared between items.
    twins: FxHashMap<Type, Type>,
}

impl<'a> Copier<'a> {
    fn replacement(&self, namespace: Namespace, path: Path) -> Option<&'a Replacement> {
        self.substitution.replacements.get(&(namespace, path))
    }

    fn path(&self, namespace: Namespace, path: Path) -> Path {
        if let Some(Replacement::Path(other) | Replacement::ModuleType(ModuleType::Named(other))) =
            self.replacement(namespace, path)
        {
            // The replacement may name earlier items of the signature that is being copied.
            return self.path(namespace, *other);
        }
        match self.types.paths.kind(path) {
            PathKind::Predefined(_) => path,
            PathKind::Local(_) | PathKind::Unit(_) => {
                self.renamed.get(&path).or_else(|| self.substitution.roots.get(&path)).copied().unwrap_or(path)
            }
            kind => match map_path_kind(kind, |namespace, part| self.path(namespace, part)) {
                same if same == kind => path,
                other => self.types.paths.intern(other),
            },
        }
    }

    /// An undecided tag that is not generic. If its argument depends on a functor's parameter that is being replaced, it
    /// gets a twin that is decided separately, which is sound because each application makes its own values.
    fn weak_tag(&mut self, tag: Type, kind: &Kind) -> Type {
        let types = self.types;
        if let Some(&twin) = self.twins.get(&tag) {
            return twin;
        }
        let mut is_replaced = |part| types.is_parameter(part) && self.path(Namespace::Module, part) != part;
        if !types.mentions(tag, |path| types.paths.any_part(path, &mut is_replaced)) {
            return tag;
        }
        let twin = types.make_at(Level::GENERIC, Kind::End);
        self.twins.insert(tag, twin);
        types.fill(twin, kind.map_children(|argument| self.ty(argument)));
        // The twin may be cached with the application's type, so its level must not depend on where it is asked for.
        let mut level = types.level_of(tag);
        types.walk(&[twin], |_, kind| {
            level = kind.path().map_or(level, |path| level.max(types.paths.scope(path)));
            true
        });
        types.force_level(twin, level);
        types.definitions.twin_tags.borrow_mut().push((tag, twin));
        twin
    }

    /// The type `M.t`, if this is its private row written out. The module that replaces `M` may define `t` in full.
    fn owner_of_row(&self, kind: &Kind) -> Option<Kind> {
        let types = self.types;
        let rest = match kind {
            Kind::Object(_, rest) => *rest,
            Kind::Variant(row) => row.rest,
            _ => return None,
        };
        match types.kind(rest) {
            Kind::Named(row, arguments) if let PathKind::Dot(module, name) = types.paths.kind(row) => {
                let owner = types.paths.dot(module, name.strip_suffix(ROW_SUFFIX)?.into());
                (self.path(Namespace::Module, module) != module).then_some(Kind::Named(owner, arguments))
            }
            extension => self.owner_of_row(&extension),
        }
    }

    /// The body of a type function, with `arguments` for its parameters.
    fn apply(&mut self, parameters: &[Type], body: Type, arguments: &Rc<[Type]>) -> Type {
        let arguments = self.types(arguments);
        let inner = parameters.iter().map(|&it| self.types.find(it)).zip(arguments).collect();
        let outer = std::mem::replace(&mut self.copies, inner);
        let result = self.ty(body);
        self.copies = outer;
        result
    }
}

impl Mapper for Copier<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        let types = self.types;
        let ty = types.find(ty);
        if let Some(&copy) = self.copies.get(&ty) {
            return copy;
        }
        let kind = types.kind(ty);
        // What unification may still decide stays shared with the original.
        match kind {
            Kind::Variable(_) if !types.is_generic(ty) => return ty,
            Kind::Possible(_) if !types.is_generic(ty) => return self.weak_tag(ty, &kind),
            _ => {}
        }
        let copy = types.make_like(ty, Level::GENERIC, Kind::End);
        self.copies.insert(ty, copy);
        if let Some(owner) = self.owner_of_row(&kind) {
            types.fill(
                copy,
                map_kind(owner.map_children(|child| self.ty(child)), |namespace, path| self.path(namespace, path)),
            );
            return copy;
        }
        deep(|| {
            if let Kind::Named(path, arguments) = &kind
                && let Some(Replacement::Type(parameters, body)) = self.replacement(Namespace::Type, *path)
            {
                return types.link(copy, self.apply(parameters, *body, arguments));
            }
            let kind = kind.map_children(|child| self.ty(child));
            types.fill(copy, map_kind(kind, |namespace, path| self.path(namespace, path)));
        });
        copy
    }

    fn type_path(&mut self, path: Path) -> Path {
        self.path(Namespace::Type, path)
    }
}

impl ModuleMapper for Copier<'_> {
    fn module_path(&mut self, path: Path) -> Path {
        self.path(Namespace::Module, path)
    }

    fn named_module_type(&mut self, path: Path) -> ModuleType {
        match self.replacement(Namespace::ModuleType, path) {
            Some(Replacement::ModuleType(ty)) => ty.map(self),
            _ => ModuleType::Named(self.path(Namespace::ModuleType, path)),
        }
    }

    fn bind(&mut self, ident: Ident) -> Ident {
        let (paths, old) = (&self.types.paths, ident.path());
        let fresh = paths.ident(paths.name(old), self.substitution.scope.unwrap_or_else(|| paths.scope(old)));
        self.renamed.insert(old, fresh.path());
        fresh
    }

    fn made_item(&mut self, item: &Item) {
        self.types.declare_item(item);
        // Items share no variable, and one signature may be met again under other identifiers.
        if self.copies.capacity() > 256 { self.copies = FxHashMap::default() } else { self.copies.clear() }
    }

    fn made_parameter(&mut self, parameter: &Parameter) {
        self.types.declare_parameter(parameter);
    }
}
