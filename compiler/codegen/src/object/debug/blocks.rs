//! A function's code as a tree of blocks: the scopes of its variables, and the calls that were inlined in it.

use std::iter::successors;
use std::ops::Range;

use pannier_base::Span;
use pannier_middle::ir::{Inlined, Inlinings, Role, Symbol};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::function::{MachineCode, NameId, Named};

/// Debuggers recurse over the tree, so variables beyond this depth are left out.
const MOST_DEPTH: usize = 250;
const FUNCTION: usize = 0;

#[derive(Default)]
pub struct Block {
    /// An earlier block. The first is the function's own, and has none.
    pub parent: Option<usize>,
    pub call: Option<InlinedCall>,
    pub variables: SmallVec<[NameId; 4]>,
    /// Offsets in the function, in order, those of the blocks inside included.
    pub ranges: SmallVec<[Range<u32>; 2]>,
    depth: usize,
}

#[derive(Clone, Copy)]
pub struct InlinedCall {
    pub span: Span,
    pub function: Symbol,
    /// A place in that function.
    pub inside: Span,
}

struct Tree<'a> {
    names: &'a [Named],
    inlinings: &'a Inlinings,
    blocks: Vec<Block>,
    /// The block of each name that brought a variable into scope.
    homes: Vec<Option<usize>>,
    copies: FxHashMap<u16, usize>,
}

/// The blocks of a function, each after its parent.
pub fn of(function: &MachineCode, inlinings: &Inlinings) -> Vec<Block> {
    let (names, blocks) = (&function.variables.names[..], vec![Block::default()]);
    let mut tree = Tree { names, inlinings, blocks, homes: Vec::new(), copies: FxHashMap::default() };
    for (id, named) in (0..).zip(names) {
        let home = (named.first == id && named.naming.role != Role::Global).then(|| tree.home(named, function.span));
        home.flatten().into_iter().for_each(|block| tree.blocks[block].variables.push(id));
        tree.homes.push(home.flatten());
    }
    let ends = function.spans.iter().skip(1).map(|next| next.0).chain([function.routine.bytes.len() as u32]);
    for (&(start, span), end) in function.spans.iter().zip(ends).filter(|(from, end)| from.0 < *end) {
        let block = tree.around(function.variables.latest_at(start), span);
        tree.cover(block, start..end);
    }
    // Code from another unit has no lines of its own, so only an outer frame is ever in it: at the last byte of a call.
    for site in function.call_sites.iter().filter(|site| foreign_calls(inlinings, site.span).next().is_some()) {
        let last = site.return_offset - 1;
        let mut parent = tree.around(function.variables.latest_at(last), site.span);
        for Inlined { call, function, .. } in foreign_calls(inlinings, site.span).collect::<Vec<_>>().into_iter().rev()
        {
            parent = tree.add(parent, Some(InlinedCall { span: call, function, inside: call }));
            tree.blocks[parent].ranges.push(last..site.return_offset);
        }
    }
    tree.blocks
}

/// The calls of other units' functions within which a span lies, innermost first, up to one of this unit's.
fn foreign_calls(inlinings: &Inlinings, span: Span) -> impl Iterator<Item = Inlined> {
    successors(inlinings.of(span), |it| inlinings.of(it.call)).take_while(|it| it.site.is_some() && !it.call.is_none())
}

impl Tree<'_> {
    fn add(&mut self, parent: usize, call: Option<InlinedCall>) -> usize {
        let depth = self.blocks[parent].depth + 1;
        self.blocks.push(Block { parent: Some(parent), call, depth, ..Block::default() });
        self.blocks.len() - 1
    }

    /// The block of a variable. Those that are named together share one.
    fn home(&mut self, named: &Named, function: Span) -> Option<usize> {
        let is_companion = |&id: &NameId| {
            let other = &self.names[id as usize];
            (other.moment, other.scope) == (named.moment, named.scope)
        };
        if let Some(block) = named.previous.filter(is_companion).and_then(|id| self.homes[id as usize]) {
            return Some(block);
        }
        let parent = self.around(named.previous, named.scope);
        let is_whole = if parent == FUNCTION { named.scope == function } else { self.blocks[parent].call.is_some() };
        if is_whole && named.naming.role != Role::Local {
            return Some(parent);
        }
        (self.blocks[parent].depth < MOST_DEPTH).then(|| self.add(parent, None))
    }

    /// The innermost block around code that has this span and comes after the name `latest`.
    fn around(&mut self, latest: Option<NameId>, span: Span) -> usize {
        let inlined = self.inlinings.of(span);
        if let Some(Inlined { site: Some(_), call, .. }) = inlined {
            return self.around(latest, call);
        }
        let earlier = successors(latest, |&id| self.names[id as usize].previous);
        let mut in_scope = earlier.filter(|&id| {
            let scope = self.names[id as usize].scope;
            scope.copy == span.copy && (span.is_none() || scope.encloses(span))
        });
        match (in_scope.find_map(|id| self.homes[id as usize]), inlined) {
            (Some(block), _) => block,
            (None, None) => FUNCTION,
            (None, Some(_)) if let Some(&block) = self.copies.get(&span.copy) => block,
            (None, Some(Inlined { call, function, .. })) => {
                let parent = self.around(latest, call);
                let block = self.add(parent, Some(InlinedCall { span: call, function, inside: span }));
                self.copies.insert(span.copy, block);
                block
            }
        }
    }

    fn cover(&mut self, innermost: usize, range: Range<u32>) {
        let mut block = &mut self.blocks[innermost];
        while let Some(parent) = block.parent {
            match block.ranges.last_mut() {
                Some(last) if last.end == range.start => last.end = range.end,
                _ => block.ranges.push(range.clone()),
            }
            block = &mut self.blocks[parent];
        }
    }
}
