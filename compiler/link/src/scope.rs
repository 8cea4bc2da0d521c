//! The global symbols: which object defines each, and where it ends up.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use object::elf;
use object::read::elf::Sym;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use crate::layout::{Layout, Placed};
use crate::module::Module;
use crate::{Error, declined, output, x86_64};

/// The hash of a name, which stands for it. Two definitions with one key are declined, as if they had one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Key(#[serde(with = "postcard::fixint::le")] u64);

impl Key {
    pub fn of(name: &[u8]) -> Self {
        Self(FxBuildHasher.hash_one(name))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value {
    /// It has no address yet, or its section is left out.
    Nowhere,
    /// Relative to where the program is loaded.
    Address(u64),
    Number(u64),
    /// The loader finds it. This is its place in the table of imports.
    Import {
        index: u32,
        is_function: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Binding {
    /// The input that defines it.
    pub owner: Option<u32>,
    /// Its number there.
    pub symbol: u32,
    pub value: Value,
}

pub type Definitions = Vec<(Key, Value)>;

#[derive(Default)]
pub struct Scope(FxHashMap<Key, Binding>);

impl Scope {
    pub fn with_capacity(capacity: usize) -> Self {
        Self(FxHashMap::with_capacity_and_hasher(capacity, FxBuildHasher))
    }

    /// A strong definition wins over weak ones, and otherwise the first does.
    pub fn of(modules: &[Module]) -> Result<Self, Error> {
        let mut scope = Self::with_capacity(modules.iter().map(|module| module.definitions().count()).sum());
        let is_strong = |module: &Module, symbol: usize| module.symbols()[symbol].st_bind() == elf::STB_GLOBAL;
        for (index, module) in modules.iter().enumerate() {
            for (symbol, key) in module.definitions() {
                let binding = Binding { owner: Some(index as u32), symbol: symbol as u32, value: Value::Nowhere };
                match scope.0.entry(key) {
                    Entry::Vacant(entry) => _ = entry.insert(binding),
                    Entry::Occupied(_) if !is_strong(module, symbol) => {}
                    Entry::Occupied(mut entry) => {
                        let Binding { owner, symbol: earlier, .. } = entry.insert(binding);
                        if owner.is_some_and(|owner| is_strong(&modules[owner as usize], earlier as usize)) {
                            return Err(declined(format!("{} is defined twice", module.name(symbol).escape_ascii())));
                        }
                    }
                }
            }
        }
        x86_64::UNNEEDED.iter().for_each(|name| scope.provide(Key::of(name.as_bytes()), Value::Number(0)));
        Ok(scope)
    }

    pub fn get(&self, key: Key) -> Option<Binding> {
        self.0.get(&key).copied()
    }

    pub fn address(&self, name: &str) -> u64 {
        match self.get(Key::of(name.as_bytes())).map(|binding| binding.value) {
            Some(Value::Address(address)) => address,
            _ => unreachable!("the linker's own object defines {name}"),
        }
    }

    /// Defines a symbol that no input does.
    pub fn provide(&mut self, key: Key, value: Value) {
        self.0.entry(key).or_insert(Binding { owner: None, symbol: 0, value });
    }

    /// The values of a module's definitions that no other module's displaced.
    pub fn won_by(&self, index: usize, placed: &Placed) -> Definitions {
        let is_own = |key| self.get(key).is_some_and(|binding| binding.owner == Some(index as u32));
        let won = placed.module.definitions().filter(|&(_, key)| is_own(key));
        won.map(|(symbol, key)| (key, placed.value(symbol))).collect()
    }

    /// Gives an input's symbols their values. Tells whether another input had defined one of them.
    pub fn settle(&mut self, index: usize, definitions: &Definitions) -> bool {
        let owner = Some(index as u32);
        let earlier =
            definitions.iter().filter_map(|&(key, value)| self.0.insert(key, Binding { owner, symbol: 0, value }));
        earlier.filter(|earlier| earlier.owner != owner).count() > 0
    }

    pub fn add_bounds(&mut self, layout: &Layout) {
        for region in layout.regions.iter().filter(|region| output::has_bounds(&region.output.name)) {
            for (bound, address) in [("start", region.address), ("stop", region.address + region.size)] {
                self.provide(Key::of(format!("__{bound}_{}", region.output.name).as_bytes()), Value::Address(address));
            }
        }
    }

    /// The symbols that no input defines.
    pub fn outside(&self) -> Definitions {
        let outside = self.0.iter().filter(|(_, binding)| binding.owner.is_none());
        outside.map(|(&key, binding)| (key, binding.value)).collect()
    }

    /// What each global symbol of a module stands for. A weak one that nothing defines is zero.
    pub fn bind(&self, module: &Module) -> Vec<Binding> {
        let missing = |symbol: usize| Binding {
            owner: None,
            symbol: 0,
            value: if module.symbols()[symbol].is_weak() { Value::Number(0) } else { Value::Nowhere },
        };
        module.globals().map(|(symbol, key)| self.get(key).unwrap_or_else(|| missing(symbol))).collect()
    }
}
