//! Generalisation, and the lowering of levels that keeps it sound and keeps local types in their scopes.

use pannier_base::deep;

use super::expand::Expansions;
use super::walk::Seen;
use super::{Kind, Level, Path, Reason, Type, Types, Variance};
use crate::declaration::TypeDeclaration;

impl Types<'_> {
    /// Makes generic every node that belongs further in than the current level.
    pub fn generalize(&self, ty: Type) {
        let level = self.level_of(ty);
        if level > self.level() && level != Level::GENERIC {
            self.set_level(ty, Level::GENERIC);
            deep(|| self.kind(ty).for_each_child(|child| self.generalize(child)));
        }
    }

    /// Like [`Types::generalize`], but all that unification could change comes down to the current level. Each use
    /// of an annotated name then gets its own copy of what the annotation says.
    pub fn generalize_structure(&self, ty: Type) {
        let level = self.level_of(ty);
        if level <= self.level() || level == Level::GENERIC {
            return;
        }
        let kind = self.kind(ty);
        let changeable = matches!(kind, Kind::Variable(_) | Kind::Possible(_));
        self.set_level(ty, if changeable { self.level() } else { Level::GENERIC });
        deep(|| {
            kind.for_each_child(|child| match changeable {
                true => self.force_level(child, self.level()),
                false => self.generalize_structure(child),
            });
        });
    }

    /// Lowers a type with no regard to scopes.
    pub fn force_level(&self, ty: Type, level: Level) {
        if self.level_of(ty) > level {
            self.set_level(ty, level);
            deep(|| self.kind(ty).for_each_child(|child| self.force_level(child, level)));
        }
    }

    /// The relaxed value restriction: brings down to the current level each variable that is not only covariant, so
    /// that [`Types::generalize`] leaves it alone.
    pub fn weaken(&self, ty: Type) {
        Weakener { types: self, seen: Seen::default(), expansions: Expansions::default() }.visit(ty, false);
    }

    /// Brings a type down to `level`, expanding abbreviations that are defined further in.
    pub fn lower(&self, ty: Type, level: Level) -> Result<(), Reason> {
        let own = self.level_of(ty);
        if own <= level {
            return Ok(());
        }
        if level < self.scope_of(ty) {
            return Err(Reason::Ambiguous(ty));
        }
        let kind = self.kind(ty);
        if let Some(path) = kind.path().filter(|&path| self.paths.scope(path) > level) {
            return self.lower_by_expansion(ty, path, level);
        }
        let by_expansion = |expansion| {
            self.link(ty, expansion);
            self.nested(|| self.lower(expansion, level)).unwrap_or(Err(Reason::Different))
        };
        if let Some(expansion) = self.ignores_inner_variable(&kind, level).then(|| self.expand_once(ty)).flatten() {
            return by_expansion(expansion);
        }
        self.set_level(ty, level);
        let mut result = Ok(());
        deep(|| kind.for_each_child(|child| result = result.and_then(|()| self.lower(child, level))));
        result.or_else(|reason| {
            // The argument that cannot come down may be one that the abbreviation ignores.
            self.set_level(ty, own);
            match (&kind, reason) {
                (Kind::Named(path, all), _) if self.variances(*path, all.len()).iter().all(|it| it.injective) => {
                    Err(reason)
                }
                (Kind::Named(..), Reason::Escapes(path)) if self.equation(path).is_none() => {
                    self.lower_by_avoiding(ty, level)
                }
                _ => by_expansion(self.expand_once(ty).ok_or(reason)?),
            }
        })
    }

    /// Whether this is an abbreviation that ignores a variable from further in than `level`, which may then stay there.
    fn ignores_inner_variable(&self, kind: &Kind, level: Level) -> bool {
        let Kind::Named(path, arguments) = kind else { return false };
        let is_inner = |&argument: &Type| self.is_variable(argument) && self.level_of(argument) > level;
        let ignores = |it: &TypeDeclaration| {
            let is_ignored = |at: usize| it.variance[at] == Variance::UNUSED && is_inner(&arguments[at]);
            // A recursive one would name the variable again.
            let is_finite = |body| !self.any(body, &mut |_, kind| matches!(kind, Kind::Object(..) | Kind::Variant(_)));
            (0..it.variance.len().min(arguments.len())).any(is_ignored) && it.manifest.is_some_and(is_finite)
        };
        path.predefined().is_none()
            && arguments.iter().any(is_inner)
            && self.declaration(*path).is_some_and(|it| ignores(&it))
    }

    fn lower_by_expansion(&self, ty: Type, path: Path, level: Level) -> Result<(), Reason> {
        if let Kind::Package(_, constraints) = self.kind(ty) {
            let canonical = self.canonical_module_type(path);
            if canonical == path {
                return Err(Reason::Escapes(path));
            }
            self.set_kind(ty, Kind::Package(canonical, constraints));
            return self.lower(ty, level);
        }
        if self.equation(path).is_some() {
            return Err(Reason::Escapes(path));
        }
        self.lower_by_avoiding(ty, level)
    }

    fn lower_by_avoiding(&self, ty: Type, level: Level) -> Result<(), Reason> {
        let is_local = |path| self.paths.scope(path) > level;
        let expansion = self.avoid(ty, &is_local, false).map_err(Reason::Escapes)?;
        self.link(ty, expansion);
        self.nested(|| self.lower(expansion, level)).unwrap_or(Err(Reason::Different))
    }

    /// Records that a node relies on a local equation of this scope.
    pub(super) fn confine(&self, ty: Type, scope: Level) -> Result<(), Reason> {
        if self.scope_of(ty) < scope && !self.is_generic(ty) {
            if self.level_of(ty) < scope {
                return Err(Reason::Ambiguous(ty));
            }
            self.set_scope(ty, scope);
        }
        Ok(())
    }

    /// Replaces in place each occurrence of the constant type `path`: a locally abstract type becomes a variable
    /// where its function ends.
    pub fn replace_constant(&self, ty: Type, path: Path, replacement: Type) {
        let scope = self.paths.scope(path);
        self.walk(&[ty], |node, kind| {
            if matches!(kind, Kind::Named(named, _) if *named == path) {
                self.link(node, replacement);
                return false;
            }
            self.level_of(node) >= scope
        });
    }
}

struct Weakener<'t> {
    types: &'t Types<'t>,
    seen: Seen<(Type, bool)>,
    expansions: Expansions,
}

impl Weakener<'_> {
    fn visit(&mut self, ty: Type, weak: bool) {
        let types = self.types;
        let ty = types.find(ty);
        if types.level_of(ty) <= types.level() || !self.seen.enter((ty, weak)) {
            return;
        }
        deep(|| match types.kind(ty) {
            Kind::Variable(_) if weak => types.set_level(ty, types.level()),
            Kind::Possible(_) if weak => types.force_level(ty, types.level()),
            Kind::Arrow(arrow) => {
                self.visit(arrow.parameter, true);
                self.visit(arrow.result, weak);
            }
            Kind::Named(_, arguments) if arguments.is_empty() => {}
            Kind::Named(path, arguments) => match self.expansions.once(types, ty) {
                Some(expansion) => self.visit(expansion, weak),
                None => {
                    for (&argument, variance) in arguments.iter().zip(types.variances(path, arguments.len())) {
                        if variance != Variance::UNUSED {
                            self.visit(argument, weak || variance.weak);
                        }
                    }
                }
            },
            Kind::Package(_, constraints) => constraints.iter().for_each(|constraint| self.visit(constraint.1, true)),
            kind => kind.for_each_child(|child| self.visit(child, weak)),
        });
    }
}
