//! Expansion of abbreviations, of module aliases in paths, and of types that have a local equation.

use pannier_base::deep;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Copier, Kind, Level, MAX_EXPANSIONS, Path, Predefined, Type, Types};
use crate::declaration::{Definition, TypeDeclaration};

/// The expansions of one operation. A recursive abbreviation unfolds without end unless its occurrences in its own
/// expansion lead back to that expansion; they have the same arguments, since such definitions are regular.
#[derive(Default)]
pub struct Expansions {
    known: FxHashMap<(Path, SmallVec<[Type; 2]>), Type>,
    steps: usize,
    /// Private abbreviations are expanded too.
    reveals: bool,
}

impl Expansions {
    /// How many new nodes count as a step.
    const NODES_IN_A_STEP: usize = 16;

    pub fn revealing() -> Self {
        Self { reveals: true, ..Self::default() }
    }

    pub fn once(&mut self, types: &Types, ty: Type) -> Option<Type> {
        let Kind::Named(path, arguments) = types.kind(ty) else { return None };
        if path.predefined().is_some() || types.has_given_up() {
            return None;
        }
        let key = (path, arguments.iter().map(|&argument| types.find(argument)).collect());
        let (known, before) = (self.known.get(&key).copied(), types.node_count());
        let expansion = known.or_else(|| if self.reveals { types.reveal_once(ty) } else { types.expand_once(ty) })?;
        self.steps += 1 + (types.node_count() - before) / Self::NODES_IN_A_STEP;
        if self.steps > MAX_EXPANSIONS {
            types.give_up();
        }
        let is_atom = matches!(types.kind(expansion), Kind::Named(_, arguments) if arguments.is_empty());
        if known.is_none() && !is_atom {
            self.known.insert(key, expansion);
        }
        Some(expansion)
    }

    pub fn head(&mut self, types: &Types, ty: Type) -> Type {
        types.repeat(ty, |ty| self.once(types, ty))
    }
}

impl Types<'_> {
    /// The type with its outermost abbreviation replaced by the definition, if it is one.
    pub fn expand_once(&self, ty: Type) -> Option<Type> {
        let Kind::Named(path, arguments) = self.kind(ty) else { return None };
        if path == Predefined::Erroneous.path() {
            self.doubt();
        }
        if path.predefined().is_some() || self.has_given_up() {
            return None;
        }
        let level = self.level_of(ty);
        if let Some(equation) = self.equation(path) {
            let expansion = Copier::instances_at(self, level.max(equation.scope)).copy(equation.ty);
            if level != Level::GENERIC {
                self.set_scope(expansion, equation.scope);
            }
            return Some(expansion);
        }
        if let Some(declaration) = self.declaration(path)
            && let Some(body) = self.public_manifest(&declaration)
        {
            return Some(self.apply(path, &declaration.parameters, body, &arguments, level));
        }
        let canonical = self.canonical(path);
        (canonical != path).then(|| self.make_at(level, Kind::Named(canonical, arguments)))
    }

    /// The type that a declared one is interchangeable with.
    pub fn public_manifest(&self, declaration: &TypeDeclaration) -> Option<Type> {
        let hidden = declaration.private && matches!(declaration.definition, Definition::Abstract);
        declaration.manifest.filter(|&body| !hidden || self.is_private_row(body))
    }

    /// Whether an application of the type constructor is certain to differ from each of its arguments.
    pub fn is_contractive(&self, path: Path) -> bool {
        let is_data =
            |it: &TypeDeclaration| !matches!(it.definition, Definition::Abstract | Definition::LocallyAbstract);
        path.predefined().is_some() || self.declaration(path).is_some_and(|it| is_data(&it))
    }

    /// Whether this is an object or variant type whose rest is an abstract type.
    pub fn is_private_row(&self, ty: Type) -> bool {
        self.open_rest(ty).is_some_and(|rest| matches!(self.kind(rest), Kind::Named(..)))
    }

    /// Like [`Types::expand_once`], and through a private abbreviation too.
    pub fn reveal_once(&self, ty: Type) -> Option<Type> {
        self.expand_once(ty).or_else(|| {
            let Kind::Named(path, arguments) = self.kind(ty) else { return None };
            let declaration = self.declaration(path).filter(|_| !self.has_given_up())?;
            Some(self.apply(path, &declaration.parameters, declaration.manifest?, &arguments, self.level_of(ty)))
        })
    }

    fn repeat(&self, mut ty: Type, mut step: impl FnMut(Type) -> Option<Type>) -> Type {
        for _ in 0..MAX_EXPANSIONS {
            match step(ty) {
                Some(next) => ty = next,
                None => return self.find(ty),
            }
        }
        self.give_up();
        self.find(ty)
    }

    /// The same type, with an outermost node that is not an abbreviation.
    pub fn expand(&self, ty: Type) -> Type {
        self.repeat(ty, |ty| self.expand_once(ty))
    }

    /// What the type is, whatever it is called.
    pub fn head(&self, ty: Type) -> Kind {
        self.kind(self.expand(ty))
    }

    /// The type that has this one's representation: private abbreviations are expanded too.
    pub fn reveal(&self, ty: Type) -> Type {
        self.repeat(ty, |ty| self.reveal_once(ty))
    }

    /// A copy of the type that names no path for which `banned` holds, or the path that cannot be expanded away.
    /// Variables are shared with the original. With `reveal`, private abbreviations are expanded too.
    pub fn avoid(&self, ty: Type, banned: &dyn Fn(Path) -> bool, reveal: bool) -> Result<Type, Path> {
        let expansions = if reveal { Expansions::revealing() } else { Expansions::default() };
        Avoider { types: self, banned, copies: FxHashMap::default(), expansions }.copy(ty)
    }
}

struct Avoider<'t> {
    types: &'t Types<'t>,
    banned: &'t dyn Fn(Path) -> bool,
    copies: FxHashMap<Type, Result<Type, Path>>,
    expansions: Expansions,
}

impl Avoider<'_> {
    fn copy(&mut self, ty: Type) -> Result<Type, Path> {
        let types = self.types;
        let ty = types.find(ty);
        if let Some(&copy) = self.copies.get(&ty) {
            return copy;
        }
        if !types.mentions(ty, self.banned) {
            return Ok(ty);
        }
        let copy = types.make_at(types.level_of(ty), Kind::Variable(None));
        self.copies.insert(ty, Ok(copy));
        let result = deep(|| self.rebuild(ty)).map(|kind| types.set_kind(copy, kind)).or_else(|path| {
            let expansion = self.expansions.once(types, ty).ok_or(path)?;
            deep(|| self.copy(expansion)).map(|expansion| types.link(copy, expansion))
        });
        let result = result.map(|()| copy);
        self.copies.insert(ty, result);
        result
    }

    fn rebuild(&mut self, ty: Type) -> Result<Kind, Path> {
        let mut kind = self.types.kind(ty);
        if let Kind::Package(path, _) = &mut kind
            && (self.banned)(*path)
        {
            *path = self.types.canonical_module_type(*path);
        }
        let mut failure = kind.path().filter(|&path| (self.banned)(path));
        if failure.is_none() {
            kind =
                kind.map_children(|child| self.copy(child).inspect_err(|&path| failure = Some(path)).unwrap_or(child));
        }
        failure.map_or(Ok(kind), Err)
    }
}
