//! Where code must poll, so that no loop or cycle of tail calls can hold up a signal, a thread or a collection.
//!
//! An allocation is a poll already. So only a jump back to a loop's head needs one, or a tail call that may be part of a
//! cycle, and only if some path leads there from that head, or from the function's entry, without allocating.

use std::ptr;

use pannier_base::deep;
use pannier_middle::ir::closed::Function;
use pannier_middle::ir::{Block, Callee, End, Label, Loop, Op, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::liveness;

/// A unit's functions, in an order in which every cycle of direct tail calls has one that does not lead to an earlier
/// function. Other units cannot call back directly.
pub struct TailCallOrder(FxHashMap<Symbol, usize>);

impl TailCallOrder {
    pub fn of(functions: &[Function]) -> Self {
        let mut unvisited: FxHashMap<_, _> = functions.iter().map(|function| (function.code, function)).collect();
        let mut order = Self(FxHashMap::default());
        functions.iter().for_each(|function| order.visit(function.code, &mut unvisited));
        order
    }

    fn visit(&mut self, code: Symbol, unvisited: &mut FxHashMap<Symbol, &Function>) {
        let Some(function) = unvisited.remove(&code) else { return };
        function.body.each_block(&mut |block| {
            if let End::TailCall(call, _) = &block.end
                && let Callee::Direct { code: callee, .. } = call.callee
            {
                deep(|| self.visit(callee, unvisited));
            }
        });
        self.0.insert(code, self.0.len());
    }

    fn may_close_cycle(&self, caller: Symbol, callee: Callee) -> bool {
        let Callee::Direct { code, .. } = callee else { return true };
        self.0.get(&code).zip(self.0.get(&caller)).is_some_and(|(callee, caller)| callee >= caller)
    }
}

#[derive(Default)]
pub struct Polls {
    /// The jumps and tail calls that poll first.
    ends: FxHashSet<*const End>,
    /// The first heads of the loops that such jumps go to.
    loops: FxHashSet<Label>,
}

impl Polls {
    pub fn of(function: &Function, order: &TailCallOrder) -> Self {
        let mut search =
            Search { polls: Self::default(), function: function.code, order, labels: FxHashMap::default(), depth: 0 };
        search.block(&function.body, 0);
        search.polls
    }

    pub fn precede(&self, end: &End) -> bool {
        self.ends.contains(&ptr::from_ref(end))
    }

    pub fn are_in(&self, first_head: Label) -> bool {
        self.loops.contains(&first_head)
    }
}

/// The depth of the outermost loop whose present turn may not have polled yet. The function itself has depth 0.
type Unpolled = usize;
const ALL_POLLED: Unpolled = usize::MAX;

enum Destination {
    Join(Unpolled),
    Head { first: Label, depth: usize },
}

struct Search<'a> {
    polls: Polls,
    function: Symbol,
    order: &'a TailCallOrder,
    /// The heads of a short loop are not here, nor those of a loop whose entry is being searched.
    labels: FxHashMap<Label, Destination>,
    depth: usize,
}

impl Search<'_> {
    fn block(&mut self, block: &Block, mut unpolled: Unpolled) {
        for statement in &block.statements {
            match &statement.op {
                Op::Join(label, body) => {
                    self.labels.insert(*label, Destination::Join(ALL_POLLED));
                    deep(|| self.block(body, unpolled));
                    if let Some(Destination::Join(on_any_path)) = self.labels.remove(label) {
                        unpolled = on_any_path;
                    }
                }
                Op::Try(body) => deep(|| self.block(body, unpolled)),
                op if liveness::allocates(op) => unpolled = ALL_POLLED,
                _ => {}
            }
        }
        match &block.end {
            End::Jump(label, _) => match self.labels.get_mut(label) {
                Some(Destination::Join(on_any_path)) => *on_any_path = unpolled.min(*on_any_path),
                Some(&mut Destination::Head { first, depth }) if unpolled <= depth => {
                    self.polls.ends.insert(&block.end);
                    self.polls.loops.insert(first);
                }
                _ => {}
            },
            End::TailCall(call, _) if unpolled == 0 && self.order.may_close_cycle(self.function, call.callee) => {
                self.polls.ends.insert(&block.end);
            }
            End::Loop(cycle) => deep(|| self.whole_loop(cycle, unpolled)),
            end => end.blocks(&mut |arm| deep(|| self.block(arm, unpolled))),
        }
    }

    fn whole_loop(&mut self, cycle: &Loop, unpolled: Unpolled) {
        self.block(&cycle.entry, unpolled);
        self.depth += 1;
        if !cycle.is_short() {
            let head = |label| (label, Destination::Head { first: cycle.heads[0].label, depth: self.depth });
            self.labels.extend(cycle.heads.iter().map(|it| head(it.label)));
        }
        cycle.heads.iter().for_each(|head| self.block(&head.body, unpolled.min(self.depth)));
        self.depth -= 1;
    }
}
