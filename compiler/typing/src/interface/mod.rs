//! Compiled interfaces: immutable, shared between threads, and stored item by item, so that an importer decodes only
//! the items that it names and depends only on those.

mod class;
mod decode;
mod encode;
mod outline;
mod print;

use std::ops::Range;
use std::sync::OnceLock;

use pannier_base::{Fingerprint, ItemKey, Name, Namespace, Span, UnitPath};
use serde::{Deserialize, Serialize};

use crate::Query;
use crate::declaration::About;
use crate::signature::{Grouping, ItemKind, ModuleDeclaration, ModuleType, Positions, key};
use crate::tree::Linkage;
use crate::types::{Ident, Kind, PathKind};

pub(crate) use encode::encode;
pub use outline::{Declaration, Expansion, outline};
pub use print::print_interface;
pub(crate) use print::{is_word, print_item, print_signature, value_name};

/// What stands behind an interface.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// An `.ml` file, or a generated pack.
    Implemented,
    /// The argument of a pack or a functor unit.
    Parameter,
    /// An instance of a pack that a manifest asks for.
    Application,
    /// Nothing: the interface declares only what needs no code.
    Alone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Form {
    pub linkage: Linkage,
    pub role: Role,
    /// The unit is the module that is its one item, as a functor pack or a recursive pack is.
    pub single: bool,
    /// It is a member of a recursive pack.
    pub recursive: bool,
}

impl Form {
    pub(crate) fn new(linkage: Linkage, role: Role) -> Self {
        Self { linkage, role, single: false, recursive: false }
    }

    /// Whether its module is the one field of its block at run time, and not the block itself.
    pub(crate) fn is_wrapped(self) -> bool {
        self.single && (self.linkage == Linkage::Static || self.role == Role::Implemented)
    }
}

#[derive(Debug)]
pub struct Interface {
    /// The header, then the entries' bodies and places.
    bytes: Vec<u8>,
    header: Header,
    payload: usize,
    positions: OnceLock<Positions>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Header {
    unit: UnitPath,
    form: Form,
    alerts: Vec<(Name, String)>,
    whole: Fingerprint,
    entries: Vec<Entry>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Entry {
    key: ItemKey,
    grouping: Grouping,
    /// The item's field, if it has one.
    slot: Option<u32>,
    introduced: Vec<ItemKey>,
    fingerprint: Fingerprint,
    /// A [`Stored`].
    body: Range<u32>,
    /// The span of each [`About`] in the body, in the order in which a mapper meets them.
    places: Range<u32>,
}

/// An item whose types and paths are positions in its own tables.
#[derive(Serialize, Deserialize)]
struct Stored {
    /// Each is built from earlier ones.
    paths: Vec<StoredPath>,
    nodes: Vec<Kind>,
    kind: ItemKind,
}

#[derive(Serialize, Deserialize)]
enum StoredPath {
    /// An identifier that the item binds.
    Bound(Name),
    /// An item of the same interface.
    Sibling(ItemKey),
    Built(PathKind),
}

impl Interface {
    /// The interface of a library's namespace: an alias for each member.
    pub fn namespace(unit: UnitPath, members: &[(Name, UnitPath)]) -> Self {
        let mut writer = encode::Writer::new(unit, Form::new(Linkage::Static, Role::Alone));
        for &(name, member) in members {
            let ty = ModuleType::Alias(Ident::stored(0).path());
            let kind = ItemKind::Module(ModuleDeclaration { ty, present: false, about: About::default() });
            let stored = Stored { paths: vec![StoredPath::Built(PathKind::Unit(member))], nodes: Vec::new(), kind };
            writer.add(key(Namespace::Module, name), Grouping::Alone, false, Vec::new(), &stored, &[]);
        }
        writer.finish(Vec::new())
    }

    pub fn to_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads the table of items, and none of the items. Gives nothing if the bytes are not an interface.
    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        let (header, rest) = postcard::take_from_bytes::<Header>(&bytes).ok()?;
        let payload = bytes.len() - rest.len();
        let whole = header.entries.last().map_or(0, |entry| entry.places.end as usize) == rest.len();
        whole.then(|| Self { bytes, header, payload, positions: OnceLock::new() })
    }

    pub fn unit(&self) -> UnitPath {
        self.header.unit
    }

    pub fn form(&self) -> Form {
        self.header.form
    }

    /// The items, in order.
    pub fn keys(&self) -> impl Iterator<Item = ItemKey> {
        self.header.entries.iter().map(|entry| entry.key)
    }

    /// The items that exist at run time, in order.
    pub fn fields(&self) -> impl Iterator<Item = ItemKey> {
        self.header.entries.iter().filter(|entry| entry.slot.is_some()).map(|entry| entry.key)
    }

    /// Where its items and their parts are declared.
    pub fn places(&self) -> impl Iterator<Item = Span> {
        let of_entry = |entry: &Entry| postcard::from_bytes::<Vec<Span>>(self.slice(&entry.places)).unwrap_or_default();
        self.header.entries.iter().flat_map(of_entry)
    }

    /// Stands for the answer to `query`. It holds no source position.
    pub fn fingerprint(&self, query: Query) -> Fingerprint {
        match query {
            Query::Form => Fingerprint::of(&(self.header.form, &self.header.alerts)),
            Query::Whole => self.header.whole,
            Query::Item(key) => match self.positions(key) {
                [] => Fingerprint::ABSENT,
                [only] => self.entry(*only).fingerprint,
                all => Fingerprint::of(&all.iter().map(|&it| self.entry(it).fingerprint).collect::<Vec<_>>()),
            },
        }
    }

    pub(crate) fn alerts(&self) -> &[(Name, String)] {
        &self.header.alerts
    }

    /// The items that have this key, or that declare such a constructor or field, in order.
    pub(crate) fn owners(&self, key: ItemKey) -> impl Iterator<Item = ItemKey> {
        self.positions(key).iter().map(|&position| self.entry(position).key)
    }

    /// Every item, constructor and field.
    pub(crate) fn names(&self) -> impl Iterator<Item = ItemKey> {
        self.header.entries.iter().flat_map(|entry| entry.introduced.iter().copied().chain([entry.key]))
    }

    fn entry(&self, position: u32) -> &Entry {
        &self.header.entries[position as usize]
    }

    fn positions(&self, key: ItemKey) -> &[u32] {
        let positions = self.positions.get_or_init(|| {
            let mut positions = Positions::default();
            for (entry, position) in self.header.entries.iter().zip(0..) {
                for key in entry.introduced.iter().chain([&entry.key]) {
                    positions.entry(*key).or_default().push(position);
                }
            }
            positions
        });
        positions.get(&key).map_or(&[], |all| all)
    }

    fn slice(&self, range: &Range<u32>) -> &[u8] {
        self.bytes.get(self.payload + range.start as usize..self.payload + range.end as usize).unwrap_or_default()
    }
}
