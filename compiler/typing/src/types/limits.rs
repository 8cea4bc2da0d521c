//! Why every operation on types ends. Declarations are checked so that expansion is finite, but those checks expand
//! types themselves, and matching signatures is undecidable. So an operation that goes too far gives up: from then on
//! nothing expands, and the item that is being checked is an error.

use std::cell::Cell;

use pannier_base::{Diagnostic, Span, deep};

use super::Types;

/// The most steps of expansion in one operation. A step that makes many nodes counts as several.
pub const MAX_EXPANSIONS: usize = 100_000;
/// How many operations may wait for one another, as a comparison of packages waits for one of signatures.
const MAX_NESTING: u32 = 2_000;

#[derive(Default)]
pub(super) struct Limits {
    nesting: Cell<u32>,
    gave_up: Cell<bool>,
}

impl Types<'_> {
    pub(super) fn give_up(&self) {
        self.limits.gave_up.set(true);
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.limits.gave_up.get()
    }

    /// Runs an operation that may lead back to the one that asks for it, unless too many are waiting.
    pub fn nested<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        let outer = self.limits.nesting.get();
        if outer == MAX_NESTING {
            self.give_up();
        }
        if self.has_given_up() {
            return None;
        }
        self.limits.nesting.set(outer + 1);
        let result = deep(work);
        self.limits.nesting.set(outer);
        Some(result)
    }

    /// The outcome of checking the item at `span`, which means nothing if an operation gave up on the way.
    pub fn within_limits<T>(&self, outcome: Result<T, Diagnostic>, span: Span) -> Result<T, Diagnostic> {
        if !self.limits.gave_up.take() {
            return outcome;
        }
        Err(Diagnostic::error(span, "The types here keep unfolding, so they cannot be checked")
            .note("Look for an abbreviation or a module type that is defined through itself."))
    }
}
