//! Finds the loops that must look for signals on each turn, since they may never allocate.
//!
//! A loop *waits* if it has no way out, or one that depends on none of its own variables: only a signal handler may
//! ever end it. Any other loop is working towards its end, and is not slowed down for a signal's sake.

use pannier_base::deep;
use pannier_middle::ir::{Atom, Block, End, Label, Loop, Op, Var};
use rustc_hash::FxHashSet;

pub fn waits(cycle: &Loop) -> bool {
    let mut search = Search::default();
    search.open(cycle);
    cycle.heads.iter().for_each(|head| _ = search.spread(&head.body));
    cycle.heads.iter().for_each(|head| _ = search.goes_round(&head.body));
    search.has_constant_exit || !search.has_varying_exit
}

#[derive(Default)]
struct Search {
    /// The variables that are computed from the loop's parameters.
    varying: FxHashSet<Var>,
    /// The labels from which the loop may go round again.
    inside: FxHashSet<Label>,
    has_varying_exit: bool,
    has_constant_exit: bool,
}

impl Search {
    /// A nested loop counts as part of this one.
    fn open(&mut self, cycle: &Loop) {
        for head in &cycle.heads {
            self.inside.insert(head.label);
            self.varying.extend(&head.parameters);
        }
    }

    fn varies(&self, operand: &Atom) -> bool {
        operand.as_var().is_some_and(|var| self.varying.contains(&var))
    }

    /// Marks the variables of a block that vary, and tells whether it uses any.
    fn spread(&mut self, block: &Block) -> bool {
        let mut any = false;
        for statement in &block.statements {
            let mut varies = false;
            statement.op.operands(&mut |operand| varies |= self.varies(operand));
            statement.op.blocks(&mut |inner| varies |= deep(|| self.spread(inner)));
            self.varying.extend(statement.results.iter().filter(|_| varies));
            any |= varies;
        }
        if let End::Loop(inner) = &block.end {
            self.open(inner);
        }
        block.end.operands(&mut |operand| any |= self.varies(operand));
        block.end.blocks(&mut |inner| any |= deep(|| self.spread(inner)));
        any
    }

    /// Tells whether a block may lead to another turn, and notes the branches at which that is decided.
    fn goes_round(&mut self, block: &Block) -> bool {
        let (mut stays, mut leaves) = (false, false);
        block.end.blocks(&mut |arm| *(if deep(|| self.goes_round(arm)) { &mut stays } else { &mut leaves }) = true);
        match &block.end {
            End::Jump(label, _) => stays = self.inside.contains(label),
            End::If(..) | End::Switch(_) if stays && leaves => {
                let mut varies = false;
                block.end.operands(&mut |test| varies |= self.varies(test));
                *(if varies { &mut self.has_varying_exit } else { &mut self.has_constant_exit }) = true;
            }
            _ => {}
        }
        for statement in block.statements.iter().rev() {
            match &statement.op {
                Op::Join(label, body) => {
                    self.inside.extend(stays.then_some(*label));
                    stays = deep(|| self.goes_round(body));
                }
                Op::Try(body) => stays |= deep(|| self.goes_round(body)),
                _ => {}
            }
        }
        stays
    }
}
