//! Copies of types: instances of schemes and of declarations.

use pannier_base::deep;
use rustc_hash::FxHashMap;

use super::{Kind, Level, Path, Type, Types};
use crate::declaration::{Constructor, Label, Mapper};

#[derive(Clone, Copy)]
enum Job {
    /// Generic nodes are copied to this level, and the others shared.
    Instance(Level),
    /// Structure is copied as generic, and all that unification could change is shared. So is each node up to the level,
    /// if there is one.
    Structure(Option<Level>),
}

/// Copies several types so that what they share stays shared.
pub struct Copier<'t> {
    types: &'t Types<'t>,
    job: Job,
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

    /// Puts `replacement` wherever a later copy meets `original`.
    pub fn bind(&mut self, original: Type, replacement: Type) {
        self.copies.insert(self.types.find(original), replacement);
    }

    pub fn copy(&mut self, ty: Type) -> Type {
        let types = self.types;
        let ty = types.find(ty);
        let level = match self.job {
            Job::Instance(_) if !types.is_generic(ty) => return ty,
            Job::Instance(level) => level,
            Job::Structure(Some(floor)) if types.level_of(ty) <= floor => return ty,
            Job::Structure(_) => Level::GENERIC,
        };
        let kind = types.kind(ty);
        if let Some(&copy) = self.copies.get(&ty) {
            return copy;
        }
        match (&kind, self.job) {
            (Kind::Variable(_) | Kind::Universal(_), Job::Structure(_)) => return ty,
            (Kind::Possible(_), Job::Structure(_)) if !self.names_copied_universal(ty) => return ty,
            (Kind::Poly(bound, _), Job::Structure(_)) => {
                for &it in bound.iter() {
                    self.copies.entry(types.find(it)).or_insert_with(|| types.make_at(level, types.kind(it)));
                }
            }
            (Kind::Named(_, arguments), _) if arguments.is_empty() => {
                return types.make_like(ty, level, kind);
            }
            _ => {}
        }
        let copy = types.make_like(ty, level, Kind::Variable(None));
        self.copies.insert(ty, copy);
        if !matches!((&kind, self.job), (Kind::Variable(_), Job::Instance(_))) {
            let kind = deep(|| kind.map_children(|child| self.copy(child)));
            types.set_kind(copy, kind);
        }
        copy
    }

    /// A tag that depends on a binder has to follow the binder's copy.
    fn names_copied_universal(&self, tag: Type) -> bool {
        self.types.any(tag, &mut |node, kind| matches!(kind, Kind::Universal(_)) && self.copies.contains_key(&node))
    }
}

impl Mapper for Copier<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        self.copy(ty)
    }

    fn type_path(&mut self, path: Path) -> Path {
        path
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
        self.duplicate_above(ty, None)
    }

    pub(super) fn duplicate_above(&self, ty: Type, floor: Option<Level>) -> Type {
        Copier { types: self, job: Job::Structure(floor), copies: FxHashMap::default() }.copy(ty)
    }

    /// The generic `body` in the declaration of `owner`, with `arguments` for its `parameters`.
    pub fn apply(&self, owner: Path, parameters: &[Type], body: Type, arguments: &[Type], level: Level) -> Type {
        let mut copier = Copier::instances_at(self, level);
        if parameters.iter().any(|&it| !self.is_variable(it)) && self.projects(parameters, body) {
            self.projecting.borrow_mut().push(owner);
            for (&parameter, &argument) in parameters.iter().zip(arguments).filter(|it| !self.is_variable(*it.0)) {
                // The argument gives the variables of a constrained parameter. It was checked against the constraint
                // where it was written.
                let pattern = copier.copy(parameter);
                self.nested(|| self.attempt(|| self.unify(pattern, argument)).ok());
            }
            self.projecting.borrow_mut().pop();
        }
        for (&parameter, &argument) in parameters.iter().zip(arguments) {
            copier.bind(parameter, argument);
        }
        copier.copy(body)
    }

    /// Whether `body` has a variable outside its occurrences of whole `parameters`.
    fn projects(&self, parameters: &[Type], body: Type) -> bool {
        let mut found = false;
        self.walk(&[body], |node, kind| {
            let is_parameter = parameters.iter().any(|&it| self.same(it, node));
            found |= !is_parameter && matches!(kind, Kind::Variable(_));
            !is_parameter && !found
        });
        found
    }
}
