//! Local equations: what matching a GADT's constructor reveals about abstract types, for the length of one case.

use pannier_base::{Name, Span, deep};

use super::expand::Expansions;
use super::rows::Methods;
use super::walk::Seen;
use super::{Kind, Level, Path, PathKind, Reason, Type, Types};
use crate::declaration::{Definition, TypeDeclaration};

#[derive(Clone, Copy, Debug)]
pub struct Equation {
    pub path: Path,
    /// Generic, with no variable.
    pub ty: Type,
    pub scope: Level,
}

impl Types<'_> {
    /// How many equations hold here.
    pub fn equation_count(&self) -> usize {
        self.equations.borrow().len()
    }

    /// Withdraws all but the first `count` equations.
    pub fn take_equations(&self, count: usize) -> Vec<Equation> {
        self.equations.borrow_mut().split_off(count)
    }

    /// Makes withdrawn equations hold again.
    pub fn assume(&self, equations: &[Equation]) {
        self.equations.borrow_mut().extend(equations);
    }

    pub(super) fn equation(&self, path: Path) -> Option<Equation> {
        self.equations.borrow().iter().rev().find(|equation| equation.path == path).copied()
    }

    /// Declares a type for `(type a)`, an existential, or a variable that an equation mentions.
    pub fn locally_abstract(&self, name: Name, scope: Level, span: Span) -> Path {
        let path = self.paths.ident(name, scope).path();
        self.declare_type(path, TypeDeclaration::opaque(Vec::new(), Definition::LocallyAbstract, span).into());
        path
    }

    /// Whether an expanded type could turn out to be any other. One that is declared abstract in an enclosing
    /// structure could not: nothing hides its definition.
    pub(super) fn may_hide_anything(&self, path: Path) -> bool {
        self.declaration(path).is_some_and(|declaration| match declaration.definition {
            Definition::LocallyAbstract => true,
            Definition::Abstract => !matches!(self.paths.kind(path), PathKind::Local(_) | PathKind::Predefined(_)),
            Definition::Variant(_) | Definition::Record(_) | Definition::Extensible => false,
        })
    }

    /// Whether the type is declared abstract in an enclosing structure, and so is nothing but its name and arguments.
    pub(super) fn is_own_abstract(&self, path: Path) -> bool {
        let is_opaque = |it: &TypeDeclaration| matches!(it.definition, Definition::Abstract) && it.manifest.is_none();
        !self.may_hide_anything(path) && self.declaration(path).is_some_and(|it| is_opaque(&it))
    }

    /// The path of an expanded type that can be given an equation.
    pub(super) fn refinable(&self, kind: &Kind) -> Option<Path> {
        let Kind::Named(path, arguments) = kind else { return None };
        let is_public = || self.declaration(*path).is_some_and(|it| it.manifest.is_none() && !it.private);
        (arguments.is_empty() && self.may_hide_anything(*path) && is_public()).then_some(*path)
    }

    /// Replaces the variables of a type by new abstract types, since nothing may be learnt about them from a case.
    pub(super) fn freeze(&self, ty: Type, scope: Level) -> Result<(), Reason> {
        for (index, variable) in self.variables(&[ty]).into_iter().enumerate() {
            let name = match self.kind(variable) {
                Kind::Variable(Some(name)) => format!("$'{name}"),
                _ => format!("${}", self.equation_count() + index),
            };
            let path = self.locally_abstract(Name::from(&name), scope, Span::default());
            let level = self.level_of(variable);
            if level < scope {
                return Err(Reason::Escapes(path));
            }
            self.link(variable, self.make_at(level, Kind::Named(path, self.list(&[]))));
        }
        Ok(())
    }

    /// Assumes that `path` is `ty`. An equation that would be cyclic is left out, which loses knowledge only.
    pub(super) fn refine(&self, path: Path, ty: Type, scope: Level) -> Result<(), Reason> {
        if let Some(universal) = self.free_universal(ty) {
            return Err(Reason::UniversalEscapes(universal));
        }
        self.freeze(ty, scope)?;
        if !self.unfolds_to(ty, path, true, &mut Seen::default(), &mut Expansions::revealing()) {
            self.assume(&[Equation { path, ty: self.duplicate(ty), scope }]);
        }
        Ok(())
    }

    /// Whether `ty` may contain `path` outside every object and polymorphic variant. Under an abstract type, which may
    /// take its argument apart, those are no `guards`.
    fn unfolds_to(
        &self,
        ty: Type,
        path: Path,
        guards: bool,
        seen: &mut Seen<(Type, bool)>,
        expansions: &mut Expansions,
    ) -> bool {
        let ty = expansions.head(self, ty);
        let kind = self.kind(ty);
        if guards && matches!(kind, Kind::Object(..) | Kind::Variant(_)) || !seen.enter((ty, guards)) {
            return false;
        }
        let guards = guards && !matches!(kind, Kind::Named(it, _) if !self.is_contractive(it));
        let mut found = kind.path() == Some(path);
        deep(|| kind.for_each_child(|child| found = found || self.unfolds_to(child, path, guards, seen, expansions)));
        found
    }

    /// All the methods of a node that is an object type, with those that equations give to its abstract rest.
    pub fn methods(&self, ty: Type) -> Option<Methods> {
        let mut whole = self.linked_methods(ty)?;
        for _ in 0..self.equation_count() {
            let is_refined = self.kind(whole.rest).path().is_some_and(|path| self.equation(path).is_some());
            let Some(more) = is_refined.then(|| self.expand_once(whole.rest)).flatten() else { break };
            whole = self.linked_methods(self.make_at(self.level_of(ty), Kind::Object(whole.methods, more)))?;
        }
        Some(whole)
    }
}
