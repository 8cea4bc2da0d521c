//! The nearest supertype of a module type that does not name some identifiers, which are going out of scope.

use std::sync::Arc;

use pannier_base::deep;

use crate::declaration::{Definition, Mapper, TypeDeclaration};
use crate::definitions::Substitution;
use crate::signature::{Item, ItemKind, ModuleDeclaration, ModuleType, ModuleTypeDeclaration, Parameter};
use crate::types::{Path, Type, Types};

/// The path that cannot be done without.
type Outcome<T> = Result<T, Path>;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Polarity {
    /// Knowledge may be dropped.
    Positive,
    Negative,
    Exact,
}

#[derive(Clone, Copy)]
pub struct Avoider<'t> {
    types: &'t Types<'t>,
    is_leaving: &'t dyn Fn(Path) -> bool,
    polarity: Polarity,
}

impl<'t> Avoider<'t> {
    pub fn new(types: &'t Types<'t>, is_leaving: &'t dyn Fn(Path) -> bool) -> Self {
        Self { types, is_leaving, polarity: Polarity::Positive }
    }

    fn banned(&self, path: Path) -> bool {
        self.types.paths.any_part(path, &mut |part| (self.is_leaving)(part))
    }

    pub fn module_type(&self, ty: &ModuleType) -> Outcome<ModuleType> {
        if !ty.mentions(self.types, &mut |path| self.banned(path)) {
            return Ok(ty.clone());
        }
        self.owned(&Substitution::default().module_type(self.types, ty))
    }

    /// Rewrites a module type whose identifiers nothing else uses.
    fn owned(&self, ty: &ModuleType) -> Outcome<ModuleType> {
        let types = self.types;
        deep(|| match *ty {
            ModuleType::Named(path) | ModuleType::Alias(path) if !self.banned(path) => Ok(ty.clone()),
            ModuleType::Named(path) => match types.canonical(path) {
                canonical if canonical != path => self.owned(&ModuleType::Named(canonical)),
                _ => self.module_type(&types.module_type(path).and_then(|it| it.definition).ok_or(path)?),
            },
            ModuleType::Alias(path) => match types.canonical_module(path) {
                canonical if canonical != path => self.owned(&ModuleType::Alias(canonical)),
                _ => {
                    self.module_type(&types.module(path).filter(|_| types.alias_target(path).is_none()).ok_or(path)?.ty)
                }
            },
            ModuleType::Signature(ref signature) => {
                let items = signature.items.iter().map(|item| self.item(item)).collect::<Outcome<Vec<_>>>()?;
                items.iter().for_each(|item| types.declare_item(item));
                Ok(ModuleType::signature(items))
            }
            ModuleType::Functor(ref functor) => {
                let polarity = match self.polarity {
                    Polarity::Positive => Polarity::Negative,
                    Polarity::Negative => Polarity::Positive,
                    Polarity::Exact => Polarity::Exact,
                };
                let parameter = functor.parameter.as_ref().map(|it| {
                    Ok::<_, Path>(Parameter { ident: it.ident, module: Self { polarity, ..*self }.module(&it.module)? })
                });
                let (parameter, result) = (parameter.transpose()?, self.owned(&functor.result)?);
                parameter.iter().for_each(|it| types.declare_parameter(it));
                Ok(ModuleType::functor(parameter, result))
            }
        })
    }

    fn module(&self, module: &ModuleDeclaration) -> Outcome<ModuleDeclaration> {
        Ok(ModuleDeclaration { ty: self.module_type(&module.ty)?, ..module.clone() })
    }

    /// The item under its own identifier, which the caller declares again.
    pub fn item(&self, item: &Item) -> Outcome<Item> {
        let kind = match &item.kind {
            ItemKind::Value(it) => ItemKind::Value(self.mapped(false, |mapper| it.map(mapper))?),
            ItemKind::Type(it) => ItemKind::Type(Arc::new(self.declaration(it)?)),
            ItemKind::Extension(it) => {
                let mut constructor = self.mapped(false, |mapper| it.map(mapper))?;
                constructor.owner = self.types.kind(constructor.result).path().unwrap_or(constructor.owner);
                ItemKind::Extension(Arc::new(constructor))
            }
            ItemKind::Module(it) => ItemKind::Module(self.module(it)?),
            ItemKind::ModuleType(it) => {
                let exact = Self { polarity: Polarity::Exact, ..*self };
                let definition =
                    self.or_drop(it.definition.as_ref().map(|ty| exact.module_type(ty)).transpose(), None)?;
                ItemKind::ModuleType(ModuleTypeDeclaration { definition, about: it.about.clone() })
            }
            ItemKind::Class(it) => ItemKind::Class(Arc::new(self.mapped(false, |mapper| it.map(mapper))?)),
            ItemKind::ClassType(it) => ItemKind::ClassType(Arc::new(self.mapped(false, |mapper| it.map(mapper))?)),
        };
        Ok(Item { kind, ..*item })
    }

    fn or_drop<T>(&self, outcome: Outcome<T>, vaguer: T) -> Outcome<T> {
        if self.polarity == Polarity::Positive { Ok(outcome.unwrap_or(vaguer)) } else { outcome }
    }

    fn declaration(&self, original: &TypeDeclaration) -> Outcome<TypeDeclaration> {
        let without_manifest = TypeDeclaration { manifest: None, ..original.clone() };
        let mut result = match self.mapped(false, |mapper| without_manifest.map(mapper)) {
            Err(_) if self.polarity == Polarity::Positive => {
                let opaque = TypeDeclaration { definition: Definition::Abstract, private: false, ..without_manifest };
                self.mapped(false, |mapper| opaque.map(mapper))?
            }
            outcome => outcome?,
        };
        let Some(manifest) = original.manifest else { return Ok(result) };
        let is_abstract = matches!(result.definition, Definition::Abstract);
        match self.or_drop(self.mapped(false, |mapper| Some(mapper.ty(manifest))), None)? {
            Some(manifest) => result.manifest = Some(manifest),
            None if is_abstract => {
                result.manifest = self.mapped(true, |mapper| mapper.ty(manifest)).ok();
                result.private = result.manifest.is_some();
            }
            None => {}
        }
        Ok(result)
    }

    fn mapped<T>(&self, reveal: bool, map: impl FnOnce(&mut TypeAvoider) -> T) -> Outcome<T> {
        let mut mapper = TypeAvoider { avoider: *self, reveal, failure: None };
        let result = map(&mut mapper);
        mapper.failure.map_or(Ok(result), Err)
    }
}

struct TypeAvoider<'t> {
    avoider: Avoider<'t>,
    reveal: bool,
    failure: Option<Path>,
}

impl Mapper for TypeAvoider<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        let avoided = self.avoider.types.avoid(ty, &|path| self.avoider.banned(path), self.reveal);
        avoided.inspect_err(|&path| self.failure = self.failure.or(Some(path))).unwrap_or(ty)
    }

    fn type_path(&mut self, path: Path) -> Path {
        path
    }
}
