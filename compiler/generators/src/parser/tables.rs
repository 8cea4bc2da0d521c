//! Packs a parser into the tables that `Parsing` runs.
//!
//! Sparse rows overlap in one array. A row has a base, and holds `table[base + key]` where `check[base + key]` is the
//! key. Distinct rows have distinct bases, and the base 0 stands for an empty row.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::actions::Actions;
use super::automaton::State;
use super::grammar::{Grammar, SymbolId};

pub const CAPACITY: usize = i16::MAX as usize;

pub struct Tables {
    /// By state, with 0 for none.
    pub default_reductions: Vec<usize>,
    /// By symbol: the state that most of its transitions lead to.
    pub default_gotos: Vec<usize>,
    /// By state: the base of a row from terminal codes to states.
    pub shifts: Vec<i16>,
    /// By state: the base of a row from terminal codes to productions.
    pub reductions: Vec<i16>,
    /// By symbol: the base of a row from states to states.
    pub gotos: Vec<i16>,
    /// Keys and values.
    pub cells: Vec<Option<(usize, usize)>>,
}

type Row = BTreeMap<usize, usize>;

/// The tables, unless some number in them needs more than 15 bits.
pub fn pack(grammar: &Grammar, states: &[State], actions: &[Actions]) -> Option<Tables> {
    let largest_code = grammar.symbols.iter().filter_map(|symbol| symbol.code).max()?;
    let longest = grammar.productions.iter().map(|production| production.right.len()).max()?;
    if [grammar.productions.len(), grammar.symbols.len(), largest_code, longest].iter().any(|it| *it > CAPACITY) {
        return None;
    }
    let by_code = |entries: &[(SymbolId, usize)]| -> Row {
        entries.iter().filter_map(|&(terminal, value)| Some((grammar.symbols[terminal].code?, value))).collect()
    };
    let mut rows: Vec<Row> = actions.iter().map(|it| by_code(&it.shifts)).collect();
    rows.extend(actions.iter().map(|it| if it.default.is_some() { Row::new() } else { by_code(&it.reductions) }));

    let mut gotos = vec![Row::new(); grammar.symbols.len()];
    for (number, state) in states.iter().enumerate() {
        for (&symbol, &target) in state.transitions.iter().filter(|it| !grammar.is_terminal(*it.0)) {
            gotos[symbol].insert(number, target);
        }
    }
    let default_gotos = gotos.iter_mut().map(remove_commonest).collect();
    rows.extend(gotos);

    let mut packer = Packer::default();
    let mut bases = vec![0; rows.len()];
    let mut order: Vec<usize> = (0..rows.len()).collect();
    order.sort_by_key(|row| Reverse(rows[*row].len()));
    for row in order {
        bases[row] = packer.place(&rows[row])?;
    }
    let gotos = bases.split_off(2 * states.len());
    let reductions = bases.split_off(states.len());
    let default_reductions = actions.iter().map(|it| it.default.unwrap_or(0)).collect();
    Some(Tables { default_reductions, default_gotos, shifts: bases, reductions, gotos, cells: packer.cells })
}

fn remove_commonest(row: &mut Row) -> usize {
    let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
    row.values().for_each(|value| *counts.entry(*value).or_default() += 1);
    let commonest = counts.into_iter().max_by_key(|it| it.1).map_or(0, |it| it.0);
    row.retain(|_, value| *value != commonest);
    commonest
}

#[derive(Default)]
struct Packer<'r> {
    cells: Vec<Option<(usize, usize)>>,
    first_free: usize,
    placed: FxHashMap<&'r Row, i16>,
    bases: FxHashSet<i16>,
}

impl<'r> Packer<'r> {
    /// Puts the row at the first base where it fits.
    fn place(&mut self, row: &'r Row) -> Option<i16> {
        let keys: Vec<usize> = row.keys().copied().collect();
        let (Some(&first), Some(&last)) = (keys.first(), keys.last()) else { return Some(0) };
        if let Some(&base) = self.placed.get(row) {
            return Some(base);
        }
        let is_free = |cell: usize| self.cells.get(cell).is_none_or(Option::is_none);
        while !is_free(self.first_free) {
            self.first_free += 1;
        }
        let base_for = |start: usize| start as i16 - first as i16;
        let start = (self.first_free..CAPACITY - (last - first)).find(|&start| {
            keys.iter().all(|key| is_free(start + key - first))
                && base_for(start) != 0
                && !self.bases.contains(&base_for(start))
        })?;
        self.cells.resize(self.cells.len().max(start + last - first + 1), None);
        for (&key, &value) in row {
            self.cells[start + key - first] = Some((key, value));
        }
        self.bases.insert(base_for(start));
        self.placed.insert(row, base_for(start));
        Some(base_for(start))
    }
}
