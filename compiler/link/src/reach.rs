//! Which sections the program keeps, and which symbols it needs from outside.

use std::mem::replace;

use rayon::iter::Either;
use rayon::prelude::*;

use crate::module::{Module, Relocation};
use crate::output::Kind;
use crate::scope::{Binding, Key, Scope};
use crate::x86_64;

pub struct Reached {
    /// For each section of each module, whether it is kept.
    pub sections: Vec<Vec<bool>>,
    pub undefined: Vec<Key>,
}

pub fn everything(modules: &[Module], scope: &Scope) -> Reached {
    let undefined = modules.par_iter().flat_map_iter(|module| &module.keys).filter(|&&key| scope.get(key).is_none());
    Reached { sections: modules.iter().map(all_of).collect(), undefined: undefined.copied().collect() }
}

pub fn all_of(module: &Module) -> Vec<bool> {
    vec![true; module.sections.len()]
}

/// A module's number, and that of one of its sections.
type Place = (usize, usize);

/// What the entry point and the constructors name, directly or not. Debugging information is kept, and keeps nothing.
///
/// In each round, the modules follow their own references in parallel, and then hand over those that lead to others.
pub fn from_roots(modules: &[Module], scope: &Scope) -> Reached {
    let definition = |binding: Binding| {
        let owner = binding.owner? as usize;
        Some((owner, modules[owner].section_of(binding.symbol as usize)?))
    };
    let mut searches: Vec<_> = modules.par_iter().map(Search::new).collect();
    let mut named = Vec::from_iter(scope.get(Key::of(x86_64::ENTRY.as_bytes())).and_then(definition));
    let mut undefined = Vec::new();
    loop {
        for (module, section) in named {
            searches[module].reach(section);
        }
        let busy: Vec<_> = searches.iter_mut().filter(|search| !search.pending.is_empty()).collect();
        if busy.is_empty() {
            return Reached { sections: searches.into_iter().map(|search| search.is_kept).collect(), undefined };
        }
        let resolve = |key| match scope.get(key) {
            Some(binding @ Binding { owner: Some(_), .. }) => definition(binding).map(Either::Left),
            _ => Some(Either::Right(key)),
        };
        let keys = busy.into_par_iter().flat_map_iter(Search::run);
        let (places, outside): (Vec<Place>, Vec<Key>) = keys.filter_map(resolve).partition_map(|either| either);
        named = places;
        undefined.extend(outside);
    }
}

/// The part of the search that lies in one module.
struct Search<'a> {
    module: &'a Module<'a>,
    is_kept: Vec<bool>,
    /// The kept sections whose references are still to be followed.
    pending: Vec<usize>,
    /// For each symbol, whether a kept section has named it.
    is_named: Vec<bool>,
}

impl<'a> Search<'a> {
    fn new(module: &'a Module) -> Self {
        let is_kept = module.sections.iter().map(|it| module.kind(it) == Some(Kind::Debug)).collect();
        let mut search = Self { module, is_kept, pending: Vec::new(), is_named: vec![false; module.symbols().len()] };
        (0..module.sections.len()).filter(|&it| module.sections[it].is_root).for_each(|root| search.reach(root));
        search
    }

    fn reach(&mut self, section: usize) {
        if !replace(&mut self.is_kept[section], true) {
            self.pending.push(section);
        }
    }

    /// Gives the global symbols that are newly named.
    fn run(&mut self) -> Vec<Key> {
        let (module, mut globals) = (self.module, Vec::new());
        while let Some(section) = self.pending.pop().map(|number| &module.sections[number]) {
            [section.follower, section.common].into_iter().flatten().for_each(|it| self.reach(it as usize));
            for Relocation { symbol, .. } in section.relocations() {
                if replace(&mut self.is_named[symbol], true) {
                    continue;
                }
                match symbol.checked_sub(module.first_global) {
                    Some(global) => globals.push(module.keys[global]),
                    None => module.section_of(symbol).into_iter().for_each(|local| self.reach(local)),
                }
            }
        }
        globals
    }
}
