//! Chooses the order of tests.
//!
//! Each step tests the leftmost place of the first row, and takes along as many of the following rows as it can. A row
//! that passes several outcomes is copied into each, which is paid for from an allowance that is proportional to the
//! patterns. The rows that are not taken become a shared fallback, to which a failure among the others jumps.

use std::collections::VecDeque;

use cranelift_entity::{PrimaryMap, entity_impl};
use pannier_base::deep;
use pannier_typing::tree::{Kinds, PatternKind, Type, VarId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Clause;
use super::rows::{self, Binding, Family, Head, Heads, Place, Places, Row};

/// What a guard adds to the weight of its row.
const GUARD_WEIGHT: usize = 8;
/// How many rows that do not test a place one step may take along.
const MOST_BYSTANDERS: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node(u32);
entity_impl!(Node);

/// Code that several decisions may lead to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Branch(u32);
entity_impl!(Branch);

pub enum Decision<'t> {
    Unreachable,
    Go(Branch, Vec<Binding>),
    /// Goes to the target if the guard of this clause holds.
    Guard {
        clause: usize,
        target: Branch,
        bindings: Vec<Binding>,
        otherwise: Node,
    },
    /// There is no default if the arms cover all that can occur.
    Test {
        place: Place,
        family: Family,
        arms: Vec<(Heads<'t>, Node)>,
        default: Option<Node>,
    },
    /// The scope of a target.
    Sharing(Branch, Node),
}

#[derive(Clone, Copy)]
pub enum Action {
    Body(usize),
    Fail,
    Continue(Node),
}

pub struct Destination {
    pub action: Action,
    /// The variables that it takes. Those of a clause's body are found from its pattern.
    pub variables: Vec<(VarId, Type)>,
    pub uses: u32,
}

pub struct Decisions<'t> {
    pub root: Node,
    pub nodes: PrimaryMap<Node, Decision<'t>>,
    pub targets: PrimaryMap<Branch, Destination>,
    pub places: Places<'t>,
    /// The weight of the copies that may still be made.
    allowance: usize,
}

type Rows<'t> = VecDeque<Row<'t>>;
type RowIndices = SmallVec<[u32; 4]>;

/// The first rows of a match, sorted by the outcomes of one test.
#[derive(Default)]
struct Partition<'t> {
    taken: usize,
    arms: Vec<(Heads<'t>, RowIndices)>,
    /// The rows that do not test the place. They are in every arm too.
    bystanders: RowIndices,
    is_complete: bool,
}

impl Partition<'_> {
    /// How many outcomes each row is in.
    fn copies(&self) -> Vec<usize> {
        let mut copies = vec![0; self.taken];
        let default = self.bystanders.iter().filter(|_| !self.is_complete);
        self.arms.iter().flat_map(|(_, rows)| rows).chain(default).for_each(|&row| copies[row as usize] += 1);
        copies
    }
}

impl<'t> Decisions<'t> {
    pub fn new(kinds: &'t Kinds, clauses: &[Clause<'t>], may_fail: bool) -> Self {
        let (nodes, targets) = (PrimaryMap::new(), PrimaryMap::new());
        let mut decisions = Self { root: Node(0), nodes, targets, places: Places::new(kinds), allowance: 200 };
        let mut all = Rows::with_capacity(clauses.len());
        for (index, clause) in clauses.iter().enumerate() {
            let weight = rows::size(clause.pattern) + clause.guard.map_or(0, |_| GUARD_WEIGHT);
            let mut row =
                Row::new(decisions.target(Action::Body(index), Vec::new()), clause.guard.map(|_| index), weight);
            decisions.places.insert(&mut row, 0, Place::SUBJECT, clause.pattern);
            decisions.allowance += 3 * weight;
            all.push_back(row);
        }
        let fallback = may_fail.then(|| decisions.target(Action::Fail, Vec::new()));
        decisions.root = decisions.decide(all, fallback);
        decisions
    }

    pub fn needs_no_test(&self) -> bool {
        matches!(self.nodes[self.root], Decision::Go(..))
    }

    fn target(&mut self, action: Action, variables: Vec<(VarId, Type)>) -> Branch {
        self.targets.push(Destination { action, variables, uses: 0 })
    }

    fn go(&mut self, target: Branch, bindings: Vec<Binding>) -> Node {
        self.targets[target].uses += 1;
        self.nodes.push(Decision::Go(target, bindings))
    }

    fn afford(&mut self, cost: usize) -> bool {
        let enough = cost <= self.allowance;
        self.allowance = self.allowance.saturating_sub(cost);
        enough
    }

    /// Matches `rows`, and goes to `fallback` if none applies. Without a fallback, one is known to apply.
    fn decide(&mut self, mut rows: Rows<'t>, fallback: Option<Branch>) -> Node {
        deep(|| {
            while self.expand(&mut rows, None) {}
            let Some(test) = rows.front().and_then(|first| first.tests.last().copied()) else {
                return self.conclude(rows, fallback);
            };
            let Some((family, _)) = rows::heads(test.pattern) else {
                let first = rows.drain(..1).collect();
                return self.or_else(rows, fallback, |this, fallback| this.alternatives(first, fallback));
            };
            let partition = self.affordable_partition(&mut rows, test.place, family);
            let taken = rows.drain(..partition.taken).collect();
            self.or_else(rows, fallback, |this, fallback| this.test(test.place, family, partition, taken, fallback))
        })
    }

    /// Decides rows of which the first, if there is one, has passed all its tests.
    fn conclude(&mut self, mut rows: Rows<'t>, fallback: Option<Branch>) -> Node {
        match (rows.pop_front(), fallback) {
            (None, None) => self.nodes.push(Decision::Unreachable),
            (None, Some(fallback)) => self.go(fallback, Vec::new()),
            (Some(Row { guard: None, target, bindings, .. }), _) => self.go(target, bindings),
            (Some(Row { guard: Some(clause), target, bindings, .. }), _) => {
                self.targets[target].uses += 1;
                let otherwise = self.decide(rows, fallback);
                self.nodes.push(Decision::Guard { clause, target, bindings, otherwise })
            }
        }
    }

    /// Makes the decisions of `first`, with `rest` as their fallback.
    fn or_else(
        &mut self,
        rest: Rows<'t>,
        fallback: Option<Branch>,
        first: impl FnOnce(&mut Self, Option<Branch>) -> Node,
    ) -> Node {
        if rest.is_empty() {
            return first(self, fallback);
        }
        let shared = self.target(Action::Fail, Vec::new());
        let body = first(self, Some(shared));
        self.share(shared, body, rest, fallback)
    }

    /// Lets `body` go to `target`, where `rows` are matched.
    fn share(&mut self, target: Branch, body: Node, rows: Rows<'t>, fallback: Option<Branch>) -> Node {
        if self.targets[target].uses == 0 {
            return body;
        }
        self.targets[target].action = Action::Continue(self.decide(rows, fallback));
        self.nodes.push(Decision::Sharing(target, body))
    }

    /// Replaces a first row whose test of `place`, or else whose next test, is an or-pattern with a row for each
    /// alternative. A guarded row stays whole, since its guard must run only once.
    fn expand(&mut self, rows: &mut Rows<'t>, place: Option<Place>) -> bool {
        let Some(row) = rows.front().filter(|row| row.guard.is_none()) else { return false };
        let position = place.and_then(|place| row.position(place)).or(row.tests.len().checked_sub(1));
        let Some((position, test)) = position.map(|position| (position, row.tests[position])) else { return false };
        let PatternKind::Or(alternatives) = &test.pattern.kind else { return false };
        if rows::heads(test.pattern).is_some() {
            return false;
        }
        let others = row.weight.saturating_sub(rows::size(test.pattern));
        if !self.afford(others * (alternatives.len() - 1)) {
            return false;
        }
        let Some(mut row) = rows.pop_front() else { return false };
        row.tests.remove(position);
        for alternative in alternatives.iter().rev() {
            let mut copy = Row { weight: others + rows::size(alternative), ..row.clone() };
            self.places.insert(&mut copy, position, test.place, alternative);
            rows.push_front(copy);
        }
        true
    }

    /// Matches the or-pattern that a lone row tests next, and then the rest of the row in one shared place.
    fn alternatives(&mut self, mut lone: Rows<'t>, fallback: Option<Branch>) -> Node {
        let Some(test) = lone[0].tests.pop() else { return self.decide(lone, fallback) };
        let rest = self.target(Action::Fail, super::variables(test.pattern));
        let mut choices = Rows::new();
        test.pattern.for_each_child(|alternative| {
            let mut row = Row::new(rest, None, rows::size(alternative));
            self.places.insert(&mut row, 0, test.place, alternative);
            choices.push_back(row);
        });
        let body = self.decide(choices, fallback);
        self.share(rest, body, lone, fallback)
    }

    fn affordable_partition(&mut self, rows: &mut Rows<'t>, place: Place, family: Family) -> Partition<'t> {
        if self.allowance > 0 {
            let generous = self.partition(rows, place, family, true);
            let copies = generous.copies().into_iter().zip(rows.iter());
            if self.afford(copies.map(|(copies, row)| copies.saturating_sub(1) * (row.weight + 1)).sum()) {
                return generous;
            }
        }
        self.partition(rows, place, family, false)
    }

    /// Sorts as many rows as it can by their heads at `place`. Unless it `may_copy`, each ends up in one arm.
    fn partition(&mut self, rows: &mut Rows<'t>, place: Place, family: Family, may_copy: bool) -> Partition<'t> {
        let mut partition = Partition::default();
        // For each head: its rows, and whether one of them has other heads too.
        let mut outcomes: Vec<(Head<'t>, RowIndices, bool)> = Vec::new();
        let mut known = FxHashMap::<Head<'t>, usize>::default();
        let mut seen = Vec::new();
        for index in 0.. {
            while self.expand(rows, Some(place)) {}
            seen.extend(rows.pop_front());
            let Some(row) = seen.get(index) else { break };
            let Some(position) = row.position(place) else {
                let skipped = partition.bystanders.len() + index - partition.taken;
                if may_copy && skipped < MOST_BYSTANDERS && (row.guard.is_some() || !row.tests.is_empty()) {
                    continue;
                }
                break;
            };
            // Under the equations of a GADT, a later row may see the place at another type.
            let Some((_, heads)) = rows::heads(row.tests[position].pattern).filter(|it| it.0 == family) else { break };
            let several = heads.len() > 1;
            let overlaps =
                heads.iter().filter_map(|head| known.get(head)).any(|&outcome| several || outcomes[outcome].2);
            // Two names of extensions may be one constructor, so they are not told apart by one test.
            let may_be_equal = family == Family::Extensions && index > 0 && !known.contains_key(&heads[0]);
            if may_be_equal || overlaps && !may_copy {
                break;
            }
            for bystander in partition.taken as u32..index as u32 {
                partition.bystanders.push(bystander);
                outcomes.iter_mut().for_each(|(_, rows, _)| rows.push(bystander));
            }
            for head in heads {
                let outcome = *known.entry(head).or_insert_with(|| {
                    outcomes.push((head, partition.bystanders.clone(), several));
                    outcomes.len() - 1
                });
                if outcomes[outcome].1.last() != Some(&(index as u32)) {
                    outcomes[outcome].1.push(index as u32);
                }
            }
            partition.taken = index + 1;
        }
        seen.into_iter().rev().for_each(|row| rows.push_front(row));
        partition.is_complete = family.size() == Some(outcomes.len());
        // Heads with the same rows have only rows that ignore their arguments, and share an arm.
        let mut arms = FxHashMap::<RowIndices, usize>::default();
        for (head, rows, _) in outcomes {
            let arm = *arms.entry(rows).or_insert_with_key(|rows| {
                partition.arms.push((Heads::new(), rows.clone()));
                partition.arms.len() - 1
            });
            partition.arms[arm].0.push(head);
        }
        partition
    }

    fn test(
        &mut self,
        place: Place,
        family: Family,
        partition: Partition<'t>,
        mut rows: Vec<Row<'t>>,
        fallback: Option<Branch>,
    ) -> Node {
        for row in &mut rows {
            if let Some(position) = row.position(place) {
                self.places.descend(row, position);
            }
        }
        let mut copies = partition.copies();
        let mut outcome = |indices: &RowIndices| {
            let take = |&index: &u32| {
                let (row, left) = (&mut rows[index as usize], &mut copies[index as usize]);
                *left -= 1;
                if *left > 0 { row.clone() } else { std::mem::replace(row, Row::new(row.target, None, 0)) }
            };
            self.decide(indices.iter().map(take).collect(), fallback)
        };
        let arms = partition.arms.into_iter().map(|(heads, indices)| (heads, outcome(&indices))).collect();
        let needs_default = !partition.is_complete && (fallback.is_some() || !partition.bystanders.is_empty());
        let default = needs_default.then(|| outcome(&partition.bystanders));
        self.nodes.push(Decision::Test { place, family, arms, default })
    }
}
