//! `-principal`: telling what is known of a type in any order of checking from what is known only in this one.
//!
//! The method is Garrigue and Rémy's. A node that unification has tied to the surroundings is at their level or below,
//! so one that is generic, or still further in, owes nothing to them: it is *certain*. Without the flag every node is.

use super::{Type, Types};

impl Types<'_> {
    pub fn is_certain(&self, ty: Type) -> bool {
        !self.principal.get() || self.level_of(ty) > self.level()
    }

    /// Runs `work` so that the types which it makes are certain unless it ties them to older ones. The caller then
    /// generalises their structure, or brings them down to the current level.
    pub fn apart<R>(&self, work: impl FnOnce() -> R) -> R {
        if self.principal.get() { self.deeper(work) } else { work() }
    }

    /// The type with generic copies of its certain nodes, so that they stay certain whatever its instances meet.
    pub fn keep_certain(&self, ty: Type) -> Type {
        if self.principal.get() { self.duplicate_above(ty, Some(self.level())) } else { ty }
    }

    /// A type that a declaration gives, and so is certain at any level, with generic structure.
    pub fn as_declared(&self, ty: Type) -> Type {
        if self.principal.get() { self.duplicate(ty) } else { ty }
    }

    /// Whether an equation after the first `count` is about a part of `matched` that is not certain.
    pub fn has_doubtful_equation(&self, count: usize, matched: Type) -> bool {
        let is_refined = |path| self.equations.borrow()[count..].iter().any(|it| it.path == path);
        self.principal.get()
            && self.any(matched, &mut |node, kind| !self.is_certain(node) && kind.path().is_some_and(is_refined))
    }

    /// An instance at the current level of a type that may be from further in.
    pub fn bring_down(&self, ty: Type) -> Type {
        let instance = self.apart(|| self.instance(ty));
        self.force_level(instance, self.level());
        instance
    }
}
