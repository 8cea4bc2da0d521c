//! Which variables are live where the collector may run, where control flow meets, and in handlers.
//!
//! One backward pass is enough. What a loop needs is not known while its body is being visited, so a jump to it makes
//! the loop itself live, as a stand-in that [`Liveness::expand`] later replaces with the loop's own live set.

use std::ops::Range;
use std::ptr;

use pannier_base::deep;
use pannier_middle::ir::closed::Function;
use pannier_middle::ir::{ArrayKind, Atom, Block, End, Label, Loop, Op, Primitive, Statement};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::polls::Polls;

/// The numbers of variables, in increasing order.
pub type LiveSet = SmallVec<[u32; 12]>;

/// What may happen to variables from outside a loop on the way to one of its heads.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Disturbance {
    #[default]
    Nothing,
    /// The collector may move what they point at.
    Collection,
    /// A call or a handler may leave nothing in registers.
    Call,
}

#[derive(Clone, Default)]
enum LabelInfo {
    #[default]
    NotALabel,
    Join(Range<u32>),
    /// A head of the loop for which this number, that of its first head, stands.
    LaterHead(u32),
    Loop {
        live: Range<u32>,
        disturbance: Disturbance,
    },
}

#[derive(Default)]
pub struct Liveness {
    sets: Vec<u32>,
    at_statements: FxHashMap<*const Statement, Range<u32>>,
    /// At the start of the bodies of `Try`s and the entries of loops.
    at_blocks: FxHashMap<*const Block, Range<u32>>,
    labels: Vec<LabelInfo>,
    pub polls: Polls,
}

/// Whether the operation takes memory from the nursery. Its operands are still needed once it has that.
pub fn allocates(op: &Op) -> bool {
    match op {
        Op::Primitive(Primitive::Alloc(..) | Primitive::AllocFloats(_), fields) => !fields.is_empty(),
        Op::Primitive(Primitive::Box(_), _) | Op::Closures(_) => true,
        _ => false,
    }
}

/// Whether the collector may run after the operation has read its operands.
pub fn may_collect(op: &Op) -> bool {
    match op {
        Op::Call(_) | Op::Primitive(Primitive::ArrayGet(ArrayKind::Generic), _) => true,
        Op::Foreign(foreign, _) => !foreign.no_alloc,
        _ => false,
    }
}

fn insert(set: &mut LiveSet, id: u32) {
    if let Err(position) = set.binary_search(&id) {
        set.insert(position, id);
    }
}

fn insert_operand(set: &mut LiveSet, operand: &Atom) {
    if let Atom::Var(var) = operand {
        insert(set, var.id);
    }
}

/// Adds the variables that the end of a block uses.
pub fn with_operands(mut set: LiveSet, end: &End) -> LiveSet {
    end.operands(&mut |operand| insert_operand(&mut set, operand));
    set
}

fn remove(set: &mut LiveSet, id: u32) {
    if let Ok(position) = set.binary_search(&id) {
        set.remove(position);
    }
}

fn union(mut set: LiveSet, mut other: LiveSet) -> LiveSet {
    if set.len() < other.len() {
        std::mem::swap(&mut set, &mut other);
    }
    other.into_iter().for_each(|id| insert(&mut set, id));
    set
}

impl Liveness {
    pub fn of(function: &Function, polls: Polls) -> Self {
        let labels = vec![LabelInfo::NotALabel; function.bound as usize];
        let mut liveness = Self { labels, polls, ..Self::default() };
        liveness.block(&function.body);
        liveness
    }

    /// What must survive an allocation, a call, or the body of a `Try` for the sake of its handler. At the
    /// name of a variable, all that is live.
    pub fn across(&self, statement: &Statement) -> LiveSet {
        self.expand(&self.at_statements[&ptr::from_ref(statement)])
    }

    /// What is live at the start of the body of a `Try` or the entry of a loop.
    pub fn before(&self, block: &Block) -> LiveSet {
        self.expand(&self.at_blocks[&ptr::from_ref(block)])
    }

    /// What is live at a join point or at the first head of a loop, besides its parameters.
    pub fn at(&self, label: Label) -> LiveSet {
        match &self.labels[label.0 as usize] {
            LabelInfo::Join(live) | LabelInfo::Loop { live, .. } => self.expand(live),
            LabelInfo::LaterHead(_) | LabelInfo::NotALabel => LiveSet::new(),
        }
    }

    pub fn disturbance(&self, first_head: Label) -> Disturbance {
        match self.labels[first_head.0 as usize] {
            LabelInfo::Loop { disturbance, .. } => disturbance,
            _ => Disturbance::Nothing,
        }
    }

    fn stored(&self, range: &Range<u32>) -> &[u32] {
        &self.sets[range.start as usize..range.end as usize]
    }

    fn store(&mut self, set: &LiveSet) -> Range<u32> {
        let start = self.sets.len() as u32;
        self.sets.extend_from_slice(set);
        start..self.sets.len() as u32
    }

    fn expand(&self, range: &Range<u32>) -> LiveSet {
        let mut set = LiveSet::new();
        let mut unexpanded: SmallVec<[&Range<u32>; 4]> = SmallVec::from_slice(&[range]);
        let mut seen_loops = LiveSet::new();
        while let Some(range) = unexpanded.pop() {
            for &id in self.stored(range) {
                match &self.labels[id as usize] {
                    LabelInfo::Loop { .. } if seen_loops.contains(&id) => {}
                    LabelInfo::Loop { live, .. } => {
                        seen_loops.push(id);
                        unexpanded.push(live);
                    }
                    _ => insert(&mut set, id),
                }
            }
        }
        set
    }

    /// Notes that `event` may happen on the way to each loop in `live`.
    fn disturb(&mut self, live: &LiveSet, event: Disturbance) {
        for &id in live {
            if let LabelInfo::Loop { disturbance, .. } = &mut self.labels[id as usize] {
                *disturbance = event.max(*disturbance);
            }
        }
    }

    fn record(&mut self, statement: &Statement, live: &LiveSet, event: Disturbance) {
        let range = self.store(live);
        self.at_statements.insert(statement, range);
        self.disturb(live, event);
    }

    fn recorded_block(&mut self, block: &Block) -> LiveSet {
        let live = self.block(block);
        let range = self.store(&live);
        self.at_blocks.insert(block, range);
        live
    }

    /// What is live at the start of a block.
    fn block(&mut self, block: &Block) -> LiveSet {
        let mut live = self.end(&block.end);
        for statement in block.statements.iter().rev() {
            statement.results.iter().for_each(|result| remove(&mut live, result.id));
            match &statement.op {
                Op::Join(label, body) => {
                    self.labels[label.0 as usize] = LabelInfo::Join(self.store(&live));
                    live = union(deep(|| self.block(body)), live);
                }
                Op::Try(body) => {
                    self.record(statement, &live, Disturbance::Call);
                    live = union(deep(|| self.recorded_block(body)), live);
                }
                Op::Name(_, value) => {
                    if value.as_var().is_some() {
                        insert_operand(&mut live, value);
                        self.record(statement, &live, Disturbance::Nothing);
                    }
                }
                op if allocates(op) => {
                    op.operands(&mut |operand| insert_operand(&mut live, operand));
                    statement.results.iter().for_each(|result| remove(&mut live, result.id));
                    self.record(statement, &live, Disturbance::Collection);
                }
                op => {
                    if may_collect(op) {
                        let is_inline = matches!(op, Op::Primitive(..));
                        self.record(
                            statement,
                            &live,
                            if is_inline { Disturbance::Collection } else { Disturbance::Call },
                        );
                    }
                    op.operands(&mut |operand| insert_operand(&mut live, operand));
                }
            }
        }
        live
    }

    fn end(&mut self, end: &End) -> LiveSet {
        let mut live = LiveSet::new();
        match end {
            End::Jump(Label(label), _) => match &self.labels[*label as usize] {
                LabelInfo::Join(range) => live.extend_from_slice(self.stored(range)),
                LabelInfo::LaterHead(first) => live.push(*first),
                LabelInfo::Loop { .. } | LabelInfo::NotALabel => live.push(*label),
            },
            End::Loop(body) => live = deep(|| self.whole_loop(body)),
            _ => end.blocks(&mut |block| live = union(self.block(block), std::mem::take(&mut live))),
        }
        with_operands(live, end)
    }

    fn whole_loop(&mut self, body: &Loop) -> LiveSet {
        let Some(first) = body.heads.first().map(|head| head.label) else { return self.block(&body.entry) };
        body.heads.iter().for_each(|head| self.labels[head.label.0 as usize] = LabelInfo::LaterHead(first.0));
        // After a poll has collected, a loop of one head starts afresh, so it need not count that against itself.
        let of_polls = if self.polls.are_in(first) { Disturbance::Collection } else { Disturbance::Nothing };
        let disturbance = if body.heads.len() > 1 { of_polls } else { Disturbance::Nothing };
        self.labels[first.0 as usize] = LabelInfo::Loop { live: 0..0, disturbance };

        let mut live = LiveSet::new();
        for head in &body.heads {
            let mut at_head = self.block(&head.body);
            head.parameters.iter().for_each(|parameter| remove(&mut at_head, parameter.id));
            live = union(live, at_head);
        }
        remove(&mut live, first.0);
        let mut at_entry = self.recorded_block(&body.entry);
        remove(&mut at_entry, first.0);

        let disturbance = self.disturbance(first);
        self.disturb(&live, disturbance.max(of_polls));
        self.labels[first.0 as usize] = LabelInfo::Loop { live: self.store(&live), disturbance };
        union(live, at_entry)
    }
}
