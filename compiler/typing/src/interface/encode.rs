//! From a unit's signature to its stored interface.

use std::ops::Range;

use pannier_base::{Fingerprint, ItemKey, Name, Span, UnitPath, deep};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Entry, Form, Header, Interface, Stored, StoredPath};
use crate::declaration::{About, Mapper};
use crate::definitions::{map_kind, map_path_kind};
use crate::signature::{Grouping, Item, ModuleMapper, ModuleType, Parameter};
use crate::tree::Linkage;
use crate::types::{Ident, Kind, Path, PathKind, Type, Types};

/// Stores items that have no weak type variable.
pub fn encode(types: &Types, unit: UnitPath, form: Form, items: &[Item], alerts: Vec<(Name, String)>) -> Interface {
    let siblings = items.iter().rev().map(|item| (item.ident.path(), item.key())).collect();
    let mut encoder = Encoder {
        types,
        siblings,
        paths: Vec::new(),
        nodes: Vec::new(),
        places: Vec::new(),
        stored_paths: FxHashMap::default(),
        stored_nodes: FxHashMap::default(),
    };
    let mut writer = Writer::new(unit, form);
    for item in items {
        let kind = item.kind.map(&mut encoder);
        let stored =
            Stored { paths: std::mem::take(&mut encoder.paths), nodes: std::mem::take(&mut encoder.nodes), kind };
        let places = std::mem::take(&mut encoder.places);
        writer.add(item.key(), item.grouping, item.has_field(), item.kind.introduced(), &stored, &places);
        encoder.stored_paths = FxHashMap::default();
        encoder.stored_nodes = FxHashMap::default();
    }
    writer.finish(alerts)
}

pub(super) struct Writer {
    unit: UnitPath,
    form: Form,
    entries: Vec<Entry>,
    fields: u32,
    payload: Vec<u8>,
}

impl Writer {
    pub fn new(unit: UnitPath, form: Form) -> Self {
        Self { unit, form, entries: Vec::new(), fields: 0, payload: Vec::new() }
    }

    fn write(&mut self, value: &impl Serialize) -> Range<u32> {
        let start = self.payload.len() as u32;
        self.payload = postcard::to_extend(value, std::mem::take(&mut self.payload)).expect("items have known lengths");
        start..self.payload.len() as u32
    }

    pub fn add(
        &mut self,
        key: ItemKey,
        grouping: Grouping,
        has_field: bool,
        introduced: Vec<ItemKey>,
        stored: &Stored,
        places: &[Span],
    ) {
        let slot = has_field.then_some(self.fields);
        self.fields += u32::from(has_field);
        let body = self.write(stored);
        // Importers reach a static unit's items by name, so they do not depend on its slots.
        let observed = slot.filter(|_| self.form.linkage == Linkage::Instance);
        self.write(&(key, observed));
        let fingerprint = Fingerprint::of_bytes(&self.payload[body.start as usize..]);
        self.payload.truncate(body.end as usize);
        let places = self.write(&places);
        self.entries.push(Entry { key, grouping, slot, introduced, fingerprint, body, places });
    }

    pub fn finish(self, alerts: Vec<(Name, String)>) -> Interface {
        let items: Vec<_> = self.entries.iter().map(|entry| (entry.fingerprint, entry.grouping)).collect();
        let whole = Fingerprint::of(&(self.unit, self.form, &alerts, items));
        let header = Header { unit: self.unit, form: self.form, alerts, whole, entries: self.entries };
        let mut bytes = postcard::to_stdvec(&header).expect("a header has a known length");
        let payload = bytes.len();
        bytes.extend(self.payload);
        Interface { bytes, header, payload, positions: Default::default() }
    }
}

struct Encoder<'a> {
    types: &'a Types<'a>,
    siblings: FxHashMap<Path, ItemKey>,
    paths: Vec<StoredPath>,
    nodes: Vec<Kind>,
    places: Vec<Span>,
    stored_paths: FxHashMap<Path, Path>,
    stored_nodes: FxHashMap<Type, Type>,
}

impl Encoder<'_> {
    fn push(&mut self, path: Path, stored: StoredPath) -> Ident {
        let position = Ident::stored(self.paths.len());
        self.paths.push(stored);
        self.stored_paths.insert(path, position.path());
        position
    }

    fn path(&mut self, path: Path) -> Path {
        if let Some(&stored) = self.stored_paths.get(&path) {
            return stored;
        }
        let stored = match (self.types.paths.kind(path), self.siblings.get(&path)) {
            (_, Some(&key)) => StoredPath::Sibling(key),
            (PathKind::Local(_), None) => StoredPath::Bound(self.types.paths.name(path)),
            (kind, None) => StoredPath::Built(map_path_kind(kind, |_, part| self.path(part))),
        };
        self.push(path, stored).path()
    }
}

impl Mapper for Encoder<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        let ty = self.types.find(ty);
        if let Some(&stored) = self.stored_nodes.get(&ty) {
            return stored;
        }
        let stored = Type::stored(self.nodes.len());
        self.nodes.push(Kind::End);
        self.stored_nodes.insert(ty, stored);
        let kind = deep(|| self.types.kind(ty).map_children(|child| self.ty(child)));
        self.nodes[stored.index()] = map_kind(kind, |_, path| self.path(path));
        stored
    }

    fn type_path(&mut self, path: Path) -> Path {
        self.path(path)
    }

    fn about(&mut self, about: &About) -> About {
        self.places.push(about.span);
        about.clone()
    }
}

impl ModuleMapper for Encoder<'_> {
    fn module_path(&mut self, path: Path) -> Path {
        self.path(path)
    }

    fn named_module_type(&mut self, path: Path) -> ModuleType {
        ModuleType::Named(self.path(path))
    }

    fn bind(&mut self, ident: Ident) -> Ident {
        // One signature may occur twice in an item, and each occurrence must bind identifiers of its own. Its types
        // are then stored again too.
        if self.stored_paths.contains_key(&ident.path()) {
            let paths = &self.types.paths;
            self.stored_paths.retain(|&path, _| !paths.any_part(path, &mut |part| part == ident.path()));
            self.stored_nodes.clear();
        }
        self.push(ident.path(), StoredPath::Bound(self.types.paths.name(ident.path())))
    }

    fn made_item(&mut self, _: &Item) {}

    fn made_parameter(&mut self, _: &Parameter) {}
}
