//! The LR(0) automaton of a grammar.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::grammar::{Grammar, SymbolId};

/// A production, and how many of its symbols have been read.
type Item = (usize, usize);

pub struct State {
    pub transitions: BTreeMap<SymbolId, usize>,
    /// The productions that are complete here, in the grammar's order.
    pub reductions: Vec<usize>,
}

/// The states, the initial one first, unless there are more than `limit`.
pub fn states(grammar: &Grammar, limit: usize) -> Option<Vec<State>> {
    let mut kernels: Vec<Vec<Item>> = vec![vec![(0, 0)]];
    let mut numbers: FxHashMap<Vec<Item>, usize> = FxHashMap::default();
    let mut states = Vec::new();
    while let Some(kernel) = kernels.get_mut(states.len()) {
        let mut reductions = Vec::new();
        let mut successors: BTreeMap<SymbolId, Vec<Item>> = BTreeMap::new();
        for (production, read) in closure(grammar, std::mem::take(kernel)) {
            match grammar.productions[production].right.get(read) {
                Some(next) => successors.entry(*next).or_default().push((production, read + 1)),
                None => reductions.push(production),
            }
        }
        let mut number = |kernel| {
            *numbers.entry(kernel).or_insert_with_key(|kernel| {
                kernels.push(kernel.clone());
                kernels.len() - 1
            })
        };
        let transitions = successors.into_iter().map(|(symbol, kernel)| (symbol, number(kernel))).collect();
        states.push(State { transitions, reductions });
        if kernels.len() > limit {
            return None;
        }
    }
    Some(states)
}

fn closure(grammar: &Grammar, mut items: Vec<Item>) -> Vec<Item> {
    let mut expanded = FxHashSet::default();
    let mut index = 0;
    while let Some(&(production, read)) = items.get(index) {
        if let Some(&next) = grammar.productions[production].right.get(read)
            && expanded.insert(next)
        {
            items.extend(grammar.symbols[next].productions.iter().map(|production| (*production, 0)));
        }
        index += 1;
    }
    items.sort_unstable();
    items
}
