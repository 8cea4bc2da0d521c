//! What is known about symbols: this unit's from the last simplification, and others' from their summaries.

use std::sync::Arc;

use pannier_base::UnitPath;
use rustc_hash::FxHashMap;

use crate::ir::closed::Contents;
use crate::ir::{Atom, Repr, Symbol};
use crate::summary::{Code, Entry, Shape};
use crate::{Summaries, SummaryKey};

pub(crate) struct Knowledge<'a> {
    pub unit: UnitPath,
    summaries: &'a dyn Summaries,
    /// Holds `None` for an imported symbol that has no entry.
    symbols: FxHashMap<Symbol, Option<Entry>>,
    values: FxHashMap<(UnitPath, SummaryKey), Shape>,
}

impl<'a> Knowledge<'a> {
    pub fn new(unit: UnitPath, summaries: &'a dyn Summaries) -> Self {
        Self { unit, summaries, symbols: FxHashMap::default(), values: FxHashMap::default() }
    }

    pub fn owns(&self, symbol: Symbol) -> bool {
        symbol.as_str().strip_prefix(self.unit.as_str()).is_some_and(|rest| rest.starts_with('$'))
    }

    pub fn learn(&mut self, symbol: Symbol, entry: Entry) {
        self.symbols.insert(symbol, Some(entry));
    }

    /// What is known of this unit's functions and slots.
    pub fn own_entries(&self) -> FxHashMap<Symbol, Entry> {
        let own = self.symbols.iter().filter(|&(&symbol, it)| !matches!(it, Some(Entry::Data(_))) && self.owns(symbol));
        own.filter_map(|(&symbol, entry)| Some((symbol, entry.clone()?))).collect()
    }

    /// An item, an instantiator or a field of an instance.
    pub fn imported(&mut self, unit: UnitPath, key: SummaryKey) -> Shape {
        let read = || match self.summaries.read(unit, key).as_ref().and_then(|summary| summary.entry(key)) {
            Some(Entry::Value(shape)) => shape.clone(),
            _ => Shape::Unknown,
        };
        self.values.entry((unit, key)).or_insert_with(read).clone()
    }

    pub fn entry(&mut self, symbol: Symbol) -> Option<&Entry> {
        let read = || {
            let key = SummaryKey::Symbol(symbol);
            self.summaries.read(symbol.unit().filter(|&unit| unit != self.unit)?, key)?.entry(key).cloned()
        };
        self.symbols.entry(symbol).or_insert_with(read).as_ref()
    }

    pub fn code(&mut self, symbol: Symbol) -> Option<Arc<Code>> {
        if let Entry::Code(code) = self.entry(symbol)? { Some(code.clone()) } else { None }
    }

    pub fn data(&mut self, symbol: Symbol) -> Option<&Contents> {
        if let Entry::Data(contents) = self.entry(symbol)? { Some(contents) } else { None }
    }

    /// An operand's representation, which for static data is read from its contents.
    pub fn repr(&mut self, operand: Atom) -> Repr {
        let Atom::Data(symbol) = operand else { return operand.repr() };
        if let Some(Contents::Boxed(number, _)) = self.data(symbol) { Repr::Boxed(*number) } else { Repr::Value }
    }

    pub fn slot(&mut self, symbol: Symbol) -> Shape {
        if let Some(Entry::Value(shape)) = self.entry(symbol) { shape.clone() } else { Shape::Unknown }
    }
}
