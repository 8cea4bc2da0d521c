//! The names that are in scope: a table with a log to undo, and the open modules, which are asked rather than copied.

use std::sync::Arc;

use pannier_base::{ItemKey, Name, Namespace};
use rustc_hash::FxHashMap;

use super::{Candidate, FoundValue};
use crate::declaration::{Constructor, Label};
use crate::tree::{Access, VarId};
use crate::types::{Ident, Path};

/// Where a value is.
#[derive(Clone, Debug)]
pub enum Place {
    Access(Access),
    /// An `external`: see its declaration.
    Primitive,
    /// An instance variable, `self` or an ancestor, numbered by the class that is being checked.
    Member(u32),
    /// It is declared, but cannot be used here.
    Forbidden,
}

#[derive(Clone)]
pub(super) enum Binding {
    Value(FoundValue),
    Constructor(Candidate<Constructor>),
    Label(Arc<Label>),
    Class(Ident, Option<VarId>),
    /// A type, module, module type or class type.
    Ident(Ident),
    /// The unit of this name.
    Unit,
    /// Its definition has an error.
    Failed,
}

struct Entry {
    key: ItemKey,
    binding: Binding,
    /// The entry that this one hides.
    hidden: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Layer {
    pub module: Path,
    /// Its number among the opens whose use is watched.
    pub watch: Option<u32>,
    /// How many entries are older.
    position: u32,
}

/// A place to ask for a name.
pub(super) enum Source<'s> {
    Bound(&'s Binding),
    Open(Layer),
}

#[derive(Clone, Copy)]
pub struct Mark {
    entries: usize,
    layers: usize,
}

#[derive(Default)]
pub struct Scope {
    entries: Vec<Entry>,
    innermost: FxHashMap<ItemKey, u32>,
    layers: Vec<Layer>,
}

impl Scope {
    pub fn mark(&self) -> Mark {
        Mark { entries: self.entries.len(), layers: self.layers.len() }
    }

    /// Forgets what has been bound and opened since the mark.
    pub fn restore(&mut self, mark: Mark) {
        self.layers.truncate(mark.layers);
        for entry in self.entries.drain(mark.entries.min(self.entries.len())..).rev() {
            match entry.hidden {
                Some(hidden) => self.innermost.insert(entry.key, hidden),
                None => self.innermost.remove(&entry.key),
            };
        }
    }

    pub(super) fn bind(&mut self, namespace: Namespace, name: Name, binding: Binding) {
        let key = ItemKey { namespace, name };
        let hidden = self.innermost.insert(key, self.entries.len() as u32);
        self.entries.push(Entry { key, binding, hidden });
    }

    pub(crate) fn bind_unit(&mut self, name: Name) {
        self.bind(Namespace::Module, name, Binding::Unit);
    }

    pub(crate) fn open(&mut self, module: Path, watch: Option<u32>) {
        self.layers.push(Layer { module, watch, position: self.entries.len() as u32 });
    }

    /// The bindings of a name and the open modules, innermost first.
    pub(super) fn sources(&self, key: ItemKey) -> impl Iterator<Item = Source<'_>> {
        let mut entry = self.innermost.get(&key).copied();
        let mut layers = self.layers.iter().rev().peekable();
        std::iter::from_fn(move || {
            if let Some(layer) = layers.next_if(|layer| entry.is_none_or(|entry| entry < layer.position)) {
                return Some(Source::Open(*layer));
            }
            let found = &self.entries[entry? as usize];
            entry = found.hidden;
            Some(Source::Bound(&found.binding))
        })
    }

    pub(super) fn names(&self, namespace: Namespace) -> impl DoubleEndedIterator<Item = Name> {
        self.entries.iter().filter(move |entry| entry.key.namespace == namespace).map(|entry| entry.key.name)
    }

    pub(super) fn open_modules(&self) -> impl DoubleEndedIterator<Item = Path> {
        self.layers.iter().map(|layer| layer.module)
    }
}
