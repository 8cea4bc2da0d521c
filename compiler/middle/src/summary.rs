//! What a unit tells the units that import it: its items' symbols and arities and, in release, bodies to inline.
//!
//! A summary is a table of entries, each with its own stamp and decoded on first use. Entries hold no positions.

use std::sync::{Arc, OnceLock};

use pannier_base::{Fingerprint, ItemKey, Name, UnitPath};
use serde::{Deserialize, Serialize};

use crate::ir::closed::Contents;
use crate::ir::{Arity, Atom, Function, FunctionKind, Symbol};

/// The only way from one unit to the summaries of others. The driver implements it and records each read.
pub trait Summaries {
    /// The summary of `unit`, of which the caller will look at the entry `key` and no other. The read to record is
    /// `(unit, key, summary.stamp(key))`. The unit may be any that an import depends on, however indirectly.
    fn read(&self, unit: UnitPath, key: SummaryKey) -> Option<Arc<Summary>>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SummaryKey {
    /// An item of a static unit.
    Item(ItemKey),
    /// The function of an instance unit.
    Instantiator,
    /// A field of an instance unit's block.
    Field(u32),
    /// Code, data or a slot that another entry names, which need not be an item.
    Symbol(Symbol),
    /// What an instance unit captures, and what a pack applies.
    Conversion,
}

/// Stands for an entry in a trace: a read still holds if the stamps are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Stamp {
    fingerprint: Fingerprint,
    arity: Option<Arity>,
}

impl Stamp {
    pub const ABSENT: Self = Self { fingerprint: Fingerprint::ABSENT, arity: None };
}

/// What is known of a value without running the code that makes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Shape {
    #[default]
    Unknown,
    /// Exactly this atom, which is not a variable.
    Global(Atom),
    /// Some closure of this code.
    Closure(Symbol),
    /// An immutable block with tag 0.
    Block(Arc<[Shape]>),
    /// What this unit's instantiator returned.
    Instance(UnitPath),
}

/// What callers know of a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Code {
    pub arity: Arity,
    pub kind: FunctionKind,
    pub result: Shape,
    pub template: Option<Arc<Template>>,
}

/// A body that callers may copy, with what they need to decide whether to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Template {
    pub function: Function,
    /// The size of a copy, with the instantiators that must be copied along with it.
    pub size: u32,
    pub recursive: bool,
    /// Bit `i` is set if parameter `i` is called, here or in a function that it is passed to.
    pub called: u64,
    /// Bit `i` is set if every recursive call passes parameter `i` on unchanged.
    pub invariant: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// An item, a field or what a slot holds.
    Value(Shape),
    Conversion(crate::pack::Conversion),
    Code(Arc<Code>),
    Data(Arc<Contents>),
}

#[derive(Debug, Serialize, Deserialize)]
struct Row {
    key: SummaryKey,
    stamp: Stamp,
    /// Where the entry ends in `Summary::encoded`.
    end: u32,
    #[serde(skip)]
    decoded: OnceLock<Option<Entry>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// Sorted by key.
    rows: Vec<Row>,
    /// The names of an instance's fields, for explanations.
    fields: Vec<Name>,
    #[serde(skip)]
    encoded: Vec<u8>,
}

impl Summary {
    pub(crate) fn new(mut entries: Vec<(SummaryKey, Entry)>, fields: Vec<Name>) -> Self {
        entries.sort_by_key(|&(key, _)| key);
        let mut summary = Self { rows: Vec::with_capacity(entries.len()), fields, encoded: Vec::new() };
        entries.into_iter().for_each(|(key, entry)| summary.push(key, entry));
        summary
    }

    /// Adds an entry whose key is greater than all the others.
    pub(crate) fn push(&mut self, key: SummaryKey, entry: Entry) {
        let bytes = postcard::to_stdvec(&entry).expect("compiler data has a known length");
        let arity = if let Entry::Code(code) = &entry { Some(code.arity) } else { None };
        let stamp = Stamp { fingerprint: Fingerprint::of_bytes(&bytes), arity };
        self.encoded.extend(bytes);
        self.rows.push(Row { key, stamp, end: self.encoded.len() as u32, decoded: Some(entry).into() });
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(self).expect("compiler data has a known length");
        bytes.extend(&self.encoded);
        bytes
    }

    /// Decodes the table and none of the entries. Gives `None` if the bytes are not a summary.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (table, encoded) = postcard::take_from_bytes::<Self>(bytes).ok()?;
        Some(Self { encoded: encoded.to_vec(), ..table })
    }

    fn position(&self, key: SummaryKey) -> Option<usize> {
        self.rows.binary_search_by(|row| row.key.cmp(&key)).ok()
    }

    pub fn stamp(&self, key: SummaryKey) -> Stamp {
        self.position(key).map_or(Stamp::ABSENT, |index| self.rows[index].stamp)
    }

    pub(crate) fn entry(&self, key: SummaryKey) -> Option<&Entry> {
        let index = self.position(key)?;
        let start = index.checked_sub(1).map_or(0, |previous| self.rows[previous].end);
        let row = &self.rows[index];
        let decode = || postcard::from_bytes(self.encoded.get(start as usize..row.end as usize)?).ok();
        row.decoded.get_or_init(decode).as_ref()
    }

    /// Says how an entry of this summary, which is that of `unit`, differs from the one that was stamped `before`:
    /// `Lib.A.f changed its arity`.
    pub fn explain(&self, unit: UnitPath, key: SummaryKey, before: Stamp) -> String {
        let subject = match key {
            SummaryKey::Item(item) => format!("{unit}.{}", item.name),
            SummaryKey::Symbol(symbol) => symbol.to_string(),
            SummaryKey::Field(index) if (index as usize) < self.fields.len() => {
                format!("{unit}.{}", self.fields[index as usize])
            }
            SummaryKey::Field(_) | SummaryKey::Instantiator => unit.to_string(),
            SummaryKey::Conversion => return format!("{unit} changed which parameters and members it uses"),
        };
        let now = self.stamp(key);
        let change = match () {
            () if now == Stamp::ABSENT => "was removed",
            () if before == Stamp::ABSENT => "was added",
            () if now.arity != before.arity => "changed its arity",
            () if now.arity.is_some() => "changed its body",
            () => "changed its value",
        };
        format!("{subject} {change}")
    }
}
