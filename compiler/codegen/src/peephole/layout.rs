//! The order in which blocks are written.

use super::{Block, Exit, Label, predecessors, reachable};

/// Gathering a loop takes time in proportion to its blocks, and gains little in a long one.
const LONGEST_LOOP: usize = 64;

/// Cranelift's order, but with each loop in one piece, and a jump to a handler just after the test that leads to it.
pub fn order(blocks: &[Block]) -> Vec<Label> {
    let (mut is_left, mut order) = (reachable(blocks), Vec::with_capacity(blocks.len()));
    for label in gather_loops(blocks) {
        if !std::mem::take(&mut is_left[label]) {
            continue;
        }
        order.push(label);
        if let Exit::Branch(_, [yes, no]) = blocks[label].exit
            && no != label + 1
            && blocks[yes].steps.is_empty()
            && matches!(blocks[yes].exit, Exit::TailCall { .. })
            && std::mem::take(&mut is_left[yes])
        {
            order.push(yes);
        }
    }
    order
}

/// Moves the ways out of a loop behind it, so that the only jump that a turn takes is the one back.
fn gather_loops(blocks: &[Block]) -> Vec<Label> {
    let (predecessors, mut order) = (predecessors(blocks), Vec::from_iter(0..blocks.len()));
    // Inner loops start later, and are gathered first. Nothing before a head has moved when its turn comes.
    for head in (0..blocks.len()).rev() {
        let near = head..(head + LONGEST_LOOP).min(blocks.len());
        let goes_back = |label: &Label| near.contains(label) && !blocks[*label].is_detour();
        let (mut pending, mut inside) = (Vec::from_iter(predecessors[head].iter().copied().filter(goes_back)), 0u64);
        while let Some(label) = pending.pop() {
            if inside >> (label - head) & 1 == 0 {
                inside |= 1 << (label - head);
                pending.extend(predecessors[label].iter().copied().filter(|it| label != head && goes_back(it)));
            }
        }
        // A rare block jumps back too, but not from a path that starts at its target.
        if inside & 1 == 1 {
            let is_inside = |label: &Label| near.contains(label) && inside >> (label - head) & 1 == 1;
            order[near.clone()].sort_by_key(|label| !is_inside(label));
        }
    }
    order
}
