//! Copies of types: instances of schemes, and types seen through a substitution of paths.

use pannier_syntax::deep;
use rustc_hash::FxHashMap;

use super::{Kind, Level, Path, Type, Types};
use crate::declaration::{Constructor, Label, Mapper};

/// A mapping of the paths in a type.
pub trait Substitute {
    fn type_path(&self, path: Path) -> Replacement;
    fn module_type_path(&self, path: Path) -> Path;
}

pub enum Replacement {
    Path(Path),
    /// The constructor is replaced by a definition, as in `with type 'a t := 'a list`.
    Function {
        parameters: Vec<Type>,
        body: Type,
    },
}

#[derive(Clone, Copy)]
enum Job<'t> {
    /// Generic nodes are copied to this level, and the others shared.
    Instance(Level),
    /// Nodes keep their levels, and only variables that are not generic are shared.
    Substitute(&'t dyn Substitute),
    /// Structure is copied as generic, and all that unification could change is shared.
    Structure,
}

/// Copies several types so that what they share stays shared.
pub struct Copier<'t> {
    types: &'t Types<'t>,
    job: Job<'t>,
    copies: FxHashMap<Type, Type>,
}

impl<'t> Copier<'t> {
    /// Makes instances at the current level.
    pub fn instances(types: &'t Types<'t>) -> Self {
        Self::instances_at(types, types.level())
    }

    pub fn instances_at(types: &'t Types<'t>, level: Level) -> Self {
        Self { types, job: Job::Instance(level), copies: FxHashMap::default() }
    }

    pub fn substituting(types: &'t Types<'t>, substitution: &'t dyn Substitute) -> Self {
        Self { types, job: Job::Substitute(substitution), copies: FxHashMap::default() }
    }

    /// Puts `replacement` wherever a later copy meets `original`.
    pub fn bind(&mut self, original: Type, replacement: Type) {
        self.copies.insert(self.types.find(original), replacement);
    }

    pub fn copy(&mut self, ty: Type) -> Type {
        let types = self.types;
        let ty = types.find(ty);
        let generic = types.is_generic(ty);
        if !generic && matches!(self.job, Job::Instance(_)) {
            return ty;
        }
        let kind = types.kind(ty);
        let level = match self.job {
            Job::Instance(level) => level,
            Job::Substitute(_) => types.level_of(ty),
            Job::Structure => Level::GENERIC,
        };
        if let Some(&copy) = self.copies.get(&ty) {
            return copy;
        }
        match (&kind, self.job) {
            (Kind::Variable(_) | Kind::Universal(_) | Kind::Possible(_), Job::Structure) => return ty,
            (Kind::Poly(bound, _), Job::Structure) => {
                for &it in bound.iter() {
                    self.copies.entry(types.find(it)).or_insert_with(|| types.make_at(level, types.kind(it)));
                }
            }
            (Kind::Variable(_) | Kind::Possible(_), _) if !generic => return ty,
            (Kind::Named(_, arguments), Job::Instance(_) | Job::Structure) if arguments.is_empty() => {
                return types.make_like(ty, level, kind);
            }
            _ => {}
        }
        let copy = types.make_like(ty, level, Kind::Variable(None));
        self.copies.insert(ty, copy);
        if !matches!((&kind, self.job), (Kind::Variable(_), Job::Instance(_))) {
            let kind = deep(|| kind.map_children(|child| self.copy(child)));
            self.fill(copy, kind);
        }
        copy
    }

    fn fill(&self, copy: Type, kind: Kind) {
        let types = self.types;
        match (kind, self.job) {
            (Kind::Named(path, arguments), Job::Substitute(substitution)) => match substitution.type_path(path) {
                Replacement::Path(path) => types.set_kind(copy, Kind::Named(path, arguments)),
                Replacement::Function { parameters, body } => {
                    types.link(copy, types.apply(&parameters, body, &arguments, types.level_of(copy)));
                }
            },
            (Kind::Package(path, constraints), Job::Substitute(substitution)) => {
                types.set_kind(copy, Kind::Package(substitution.module_type_path(path), constraints));
            }
            (kind, _) => types.set_kind(copy, kind),
        }
    }
}

impl Mapper for Copier<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        self.copy(ty)
    }

    fn type_path(&mut self, path: Path) -> Path {
        match self.job {
            Job::Substitute(substitution) => match substitution.type_path(path) {
                Replacement::Path(path) => path,
                Replacement::Function { body, .. } => self.types.kind(body).path().unwrap_or(path),
            },
            Job::Instance(_) | Job::Structure => path,
        }
    }
}

impl Types<'_> {
    /// A scheme with fresh variables, at the current level.
    pub fn instance(&self, scheme: Type) -> Type {
        Copier::instances(self).copy(scheme)
    }

    /// The types of a constructor's arguments and result. Existentials are plain variables.
    pub fn instance_of_constructor(&self, constructor: &Constructor) -> (Vec<Type>, Type) {
        let mut copier = Copier::instances(self);
        (copier.types(&constructor.arguments), copier.copy(constructor.result))
    }

    /// The types of a field, which may be a [`Kind::Poly`], and of its record.
    pub fn instance_of_label(&self, label: &Label) -> (Type, Type) {
        let mut copier = Copier::instances(self);
        (copier.copy(label.ty), copier.copy(label.record))
    }

    /// A scheme with the same variables and generic structure. Its instances can each rely on a local equation
    /// without the original's doing so.
    pub fn duplicate(&self, ty: Type) -> Type {
        Copier { types: self, job: Job::Structure, copies: FxHashMap::default() }.copy(ty)
    }

    /// The generic `body` with `arguments` for its `parameters`.
    pub fn apply(&self, parameters: &[Type], body: Type, arguments: &[Type], level: Level) -> Type {
        let mut copier = Copier::instances_at(self, level);
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            if !self.is_variable(parameter) {
                // The argument gives the variables of a constrained parameter. It was checked against the constraint
                // where it was written.
                let pattern = copier.copy(parameter);
                let _ = self.attempt(|| self.unify(pattern, argument));
            }
        }
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            copier.bind(parameter, argument);
        }
        copier.copy(body)
    }
}
