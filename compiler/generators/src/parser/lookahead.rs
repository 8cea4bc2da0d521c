//! LALR(1) lookaheads, by the relations of DeRemer and Pennello's "Efficient computation of LALR(1) look-ahead sets".

use rustc_hash::FxHashMap;

use super::automaton::State;
use super::grammar::{Grammar, SymbolId};

#[derive(Clone, Default)]
pub struct Terminals(Vec<u64>);

impl Terminals {
    fn insert(&mut self, symbol: SymbolId) {
        self.0.resize(self.0.len().max(symbol / 64 + 1), 0);
        self.0[symbol / 64] |= 1 << (symbol % 64);
    }

    /// Adds `other`, and tells whether that added anything.
    fn absorb(&mut self, other: &Self) -> bool {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0
            .iter_mut()
            .zip(&other.0)
            .fold(false, |grew, (own, more)| grew | (std::mem::replace(own, *own | more) != *own))
    }

    pub fn iter(&self) -> impl Iterator<Item = SymbolId> {
        (0..self.0.len() * 64).filter(|symbol| self.0[symbol / 64] >> (symbol % 64) & 1 == 1)
    }
}

/// For each state and production that it can reduce, the terminals that may come next.
pub type Lookaheads = FxHashMap<(usize, usize), Terminals>;

pub fn lookaheads(grammar: &Grammar, states: &[State]) -> Lookaheads {
    let nullable = nullable(grammar);
    let leaving = |state: usize| states[state].transitions.keys().map(move |symbol| (state, *symbol));
    let gotos: Vec<_> = (0..states.len()).flat_map(leaving).filter(|goto| !grammar.is_terminal(goto.1)).collect();
    let number: FxHashMap<(usize, SymbolId), usize> = gotos.iter().copied().zip(0..).collect();

    let mut follow = vec![Terminals::default(); gotos.len()];
    let (mut read_by, mut included_in) = (vec![Vec::new(); gotos.len()], vec![Vec::new(); gotos.len()]);
    let mut lookbacks = Vec::new();
    for (goto, &(state, symbol)) in gotos.iter().enumerate() {
        for next in leaving(states[state].transitions[&symbol]) {
            if grammar.is_terminal(next.1) {
                follow[goto].insert(next.1);
            } else if nullable[next.1] {
                read_by[number[&next]].push(goto);
            }
        }
        for &production in &grammar.symbols[symbol].productions {
            let right = &grammar.productions[production].right;
            let last_solid = right.iter().rposition(|symbol| !nullable[*symbol]).unwrap_or(0);
            let mut at = state;
            for (index, &part) in right.iter().enumerate() {
                if index >= last_solid && !grammar.is_terminal(part) {
                    included_in[goto].push(number[&(at, part)]);
                }
                at = states[at].transitions[&part];
            }
            lookbacks.push(((at, production), goto));
        }
    }
    propagate(&mut follow, &read_by);
    propagate(&mut follow, &included_in);

    let mut lookaheads = Lookaheads::default();
    for (reduction, goto) in lookbacks {
        lookaheads.entry(reduction).or_default().absorb(&follow[goto]);
    }
    lookaheads
}

/// Whether each symbol can derive nothing.
fn nullable(grammar: &Grammar) -> Vec<bool> {
    let mut nullable = vec![false; grammar.symbols.len()];
    while let Some(found) =
        grammar.productions.iter().find(|it| !nullable[it.left] && it.right.iter().all(|symbol| nullable[*symbol]))
    {
        nullable[found.left] = true;
    }
    nullable
}

/// Grows the sets until each is within those of its heirs.
fn propagate(sets: &mut [Terminals], heirs: &[Vec<usize>]) {
    let mut pending: Vec<usize> = (0..sets.len()).collect();
    while let Some(index) = pending.pop() {
        let set = sets[index].clone();
        pending.extend(heirs[index].iter().filter(|heir| sets[**heir].absorb(&set)));
    }
}
