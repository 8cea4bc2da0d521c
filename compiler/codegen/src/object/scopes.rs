//! Finds the definition in which a call stands, for its name in a backtrace.

use std::cmp::Reverse;

use pannier_base::{Name, Span};
use pannier_middle::ir::closed::Scope;

/// A unit's scopes, each after those that enclose it.
pub(super) struct Scopes(Vec<Node>);

struct Node {
    span: Span,
    /// Nothing if a rewriter gave this place to several definitions.
    name: Option<Name>,
    parent: Option<usize>,
}

impl Scopes {
    pub fn new(scopes: &[Scope]) -> Self {
        let mut sorted = scopes.to_vec();
        sorted.sort_by_key(|Scope { span, .. }| (span.file, span.start, Reverse(span.end)));
        let mut tree = Self(Vec::with_capacity(sorted.len()));
        for same in sorted.chunk_by(|a, b| a.span.plain() == b.span.plain()) {
            let Scope { span, name } = same[same.len() - 1];
            let is_clear = span.serial == 0 || same.iter().all(|it| it.name == name);
            let parent = tree.around(tree.0.len(), span);
            tree.0.push(Node { span, name: is_clear.then_some(name), parent });
        }
        tree
    }

    /// The innermost scope that encloses `span`, given how many start no later than it.
    fn around(&self, count: usize, span: Span) -> Option<usize> {
        std::iter::successors(count.checked_sub(1), |&index| self.0[index].parent)
            .find(|&index| self.0[index].span.encloses(span))
    }

    pub fn name_at(&self, span: Span) -> Option<Name> {
        let count = self.0.partition_point(|node| (node.span.file, node.span.start) <= (span.file, span.start));
        self.0[self.around(count, span)?].name
    }
}
