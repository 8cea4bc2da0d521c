//! The deterministic automaton of a rule, by the subset construction.
//!
//! Each node of the nondeterministic automaton has a register for each tag that may precede it. A transition copies
//! registers along the preferred path to each node, so those of an accepting node describe the last match.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::nfa::{Nfa, Node, NodeId};
use super::regex::{END_OF_INPUT, Symbols};

/// What the engine's 16-bit tables can number, with room for their markers.
pub const CAPACITY: usize = 32_000;

/// Holds a value while registers that feed each other are exchanged.
const SCRATCH: usize = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    Unset,
    CurrentPosition,
    Register(usize),
}

/// Assignments to registers, in order.
pub type Program = Vec<(usize, Source)>;

#[derive(Clone, Copy)]
pub struct Transition {
    pub target: usize,
    pub program: usize,
}

pub struct State {
    pub accepts: Option<usize>,
    /// One for each class.
    pub transitions: Vec<Option<Transition>>,
}

pub struct Dfa {
    /// The class of each symbol. No expression tells two symbols of a class apart.
    pub classes: Vec<usize>,
    /// The first is where the rule starts, after the program `entry`.
    pub states: Vec<State>,
    pub entry: usize,
    /// The first is empty.
    pub programs: Vec<Program>,
    /// The register of each node and tag.
    pub registers: FxHashMap<(NodeId, usize), usize>,
}

/// Numbers distinct values in the order in which they are met.
struct Numbering<T> {
    values: Vec<T>,
    numbers: FxHashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    fn new() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }

    fn number(&mut self, value: T) -> usize {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() - 1
        })
    }
}

/// The automaton, unless it exceeds [`CAPACITY`].
pub fn determinise(nfa: &Nfa, shortest: bool) -> Option<Dfa> {
    let classes = classes(nfa);
    let first_of = |class| classes.iter().position(|it| *it == class);
    let representatives: Vec<usize> = (0..).map_while(first_of).collect();
    let mut builder = Builder { nfa, subsets: Numbering::new(), programs: Numbering::new(), registers: <_>::default() };
    builder.programs.number(Vec::new());
    let entry = builder.transition(nfa.starts.iter().map(|start| (None, *start)))?.program;

    let mut states = Vec::new();
    while let Some(subset) = builder.subsets.values.get(states.len()).cloned() {
        let accepts = subset.iter().find(|node| matches!(nfa.nodes[**node], Node::Accept)).map(|it| nfa.clauses[*it]);
        let on = |&symbol: &usize| {
            builder.transition(subset.iter().filter_map(|&node| match &nfa.nodes[node] {
                _ if shortest && accepts.is_some() => None,
                Node::Read(symbols, next) if symbols.contains(symbol) => Some((Some(node), *next)),
                _ => None,
            }))
        };
        states.push(State { accepts, transitions: representatives.iter().map(on).collect() });
        let sizes =
            [builder.subsets.values.len(), builder.programs.values.len(), builder.registers.len(), nfa.starts.len()];
        if sizes.iter().any(|size| *size > CAPACITY) {
            return None;
        }
    }
    Some(Dfa { classes, states, entry, programs: builder.programs.values, registers: builder.registers })
}

fn classes(nfa: &Nfa) -> Vec<usize> {
    let mut classes = vec![0; END_OF_INPUT + 1];
    let mut seen: FxHashSet<Symbols> = FxHashSet::default();
    for node in &nfa.nodes {
        if let Node::Read(symbols, _) = node
            && seen.insert(*symbols)
        {
            let mut refined = Numbering::new();
            for (symbol, class) in classes.iter_mut().enumerate() {
                *class = refined.number((*class, symbols.contains(symbol)));
            }
        }
    }
    classes
}

struct Builder<'n> {
    nfa: &'n Nfa,
    /// The nodes of each state, by clause and then by preference.
    subsets: Numbering<Vec<NodeId>>,
    programs: Numbering<Program>,
    registers: FxHashMap<(NodeId, usize), usize>,
}

impl Builder<'_> {
    fn register(&mut self, node: NodeId, tag: usize) -> usize {
        let fresh = SCRATCH + 1 + self.registers.len();
        *self.registers.entry((node, tag)).or_insert(fresh)
    }

    /// The transition that takes each of `steps`, from a node that has read a symbol to the one after it.
    fn transition(&mut self, steps: impl Iterator<Item = (Option<NodeId>, NodeId)>) -> Option<Transition> {
        let nfa = self.nfa;
        let (mut subset, mut moves, mut seen, mut accepted) = (Vec::new(), Vec::new(), FxHashSet::default(), false);
        for (origin, next) in steps {
            nfa.closure(next, &mut seen, |node, passed| {
                if matches!(nfa.nodes[node], Node::Accept) && std::mem::replace(&mut accepted, true) {
                    return;
                }
                subset.push(node);
                for &tag in &nfa.tags[node] {
                    let source = match origin {
                        _ if passed.contains(&tag) => Source::CurrentPosition,
                        Some(origin) if nfa.tags[origin].contains(&tag) => Source::Register(self.register(origin, tag)),
                        _ => Source::Unset,
                    };
                    moves.push((self.register(node, tag), source));
                }
            });
        }
        // Preference only matters to tags. Elsewhere a fixed order lets equal subsets be one state.
        subset.sort_by_key(|&node| (nfa.clauses[node], if nfa.tagged[nfa.clauses[node]] { 0 } else { node }));
        (!subset.is_empty())
            .then(|| Transition { target: self.subsets.number(subset), program: self.programs.number(in_order(moves)) })
    }
}

/// A program with the effect of doing all the moves at once.
fn in_order(mut moves: Program) -> Program {
    moves.retain(|&(target, source)| source != Source::Register(target));
    let mut program = Vec::new();
    while let Some(&(first, _)) = moves.first() {
        let is_unread = |&(target, _): &(usize, Source)| moves.iter().all(|it| it.1 != Source::Register(target));
        if let Some(index) = moves.iter().position(is_unread) {
            program.push(moves.remove(index));
        } else {
            program.push((SCRATCH, Source::Register(first)));
            moves
                .iter_mut()
                .filter(|it| it.1 == Source::Register(first))
                .for_each(|it| it.1 = Source::Register(SCRATCH));
        }
    }
    program
}
