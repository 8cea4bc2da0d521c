//! Searches through a type that change nothing.

use std::hash::Hash;

use pannier_base::deep;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Graph, Kind, Path, Row, Type};

/// Stops a walk from going round a cycle, or through a shared part many times. Most types are tiny, so it remembers
/// nothing at first: a walk that uses it must not mind a few repeated visits.
pub(super) struct Seen<T> {
    steps: u32,
    visited: FxHashSet<T>,
}

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self { steps: 0, visited: FxHashSet::default() }
    }
}

impl<T: Hash + Eq> Seen<T> {
    const FORGOTTEN_STEPS: u32 = 12;

    /// Whether the walk should go into `key`.
    pub fn enter(&mut self, key: T) -> bool {
        self.steps = self.steps.saturating_add(1);
        self.steps <= Self::FORGOTTEN_STEPS || self.visited.insert(key)
    }
}

impl Graph {
    /// Visits each node of the types once, parents first, going into those for which `visit` says so.
    pub fn walk(&self, roots: &[Type], mut visit: impl FnMut(Type, &Kind) -> bool) {
        let mut visited = FxHashSet::default();
        let mut pending: Vec<Type> = roots.iter().rev().copied().collect();
        while let Some(ty) = pending.pop() {
            let ty = self.find(ty);
            if visited.insert(ty) {
                let kind = self.kind(ty);
                if visit(ty, &kind) {
                    let first = pending.len();
                    kind.for_each_child(|child| pending.push(child));
                    pending[first..].reverse();
                }
            }
        }
    }

    /// Whether `test` holds for some node of the type.
    pub fn any(&self, ty: Type, test: &mut dyn FnMut(Type, &Kind) -> bool) -> bool {
        self.any_unseen(ty, test, &mut Seen::default())
    }

    fn any_unseen(&self, ty: Type, test: &mut dyn FnMut(Type, &Kind) -> bool, seen: &mut Seen<Type>) -> bool {
        let ty = self.find(ty);
        if !seen.enter(ty) {
            return false;
        }
        let kind = self.kind(ty);
        let mut found = test(ty, &kind);
        deep(|| kind.for_each_child(|child| found = found || self.any_unseen(child, test, seen)));
        found
    }

    pub fn contains(&self, ty: Type, part: Type) -> bool {
        let part = self.find(part);
        self.any(ty, &mut |node, _| node == part)
    }

    /// Whether `test` holds for a path that the type names.
    pub fn mentions(&self, ty: Type, mut test: impl FnMut(Path) -> bool) -> bool {
        self.any(ty, &mut |_, kind| kind.path().is_some_and(&mut test))
    }

    /// The unification variables of the types, row variables included, from left to right.
    pub fn variables(&self, roots: &[Type]) -> Vec<Type> {
        let mut variables = Vec::new();
        // A row comes before its extensions, which alone would seem settled.
        let mut is_idle = FxHashMap::default();
        self.walk(roots, |ty, kind| {
            match kind {
                Kind::Variable(_) if is_idle.get(&ty) != Some(&true) => variables.push(ty),
                Kind::Variant(row) => {
                    let row = self.whole_row(row);
                    is_idle.entry(row.rest).or_insert_with(|| self.is_settled(&row));
                }
                _ => {}
            }
            true
        });
        variables
    }

    /// Whether a scheme has a variable or an undecided tag that was not generalised.
    pub fn has_weak_variable(&self, ty: Type) -> bool {
        let is_weak = |ty| self.is_variable(ty) && !self.is_generic(ty);
        // A row shares its rest with its twins, and so may have lost it before all its own tags were decided.
        let is_left_open = |row: Row| matches!(self.kind(row.rest), Kind::End) && !self.is_settled(&row);
        self.any(ty, &mut |node, _| is_weak(node)) && self.variables(&[ty]).into_iter().any(is_weak)
            || self.any(ty, &mut |_, kind| matches!(kind, Kind::Variant(row) if is_left_open(self.whole_row(row))))
    }
}
