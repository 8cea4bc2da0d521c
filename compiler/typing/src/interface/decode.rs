//! From stored items to declarations in the importing unit's graph.

use pannier_base::{ItemKey, Span};
use rustc_hash::FxHashMap;

use super::{Entry, Interface, Stored, StoredPath};
use crate::declaration::{About, Mapper};
use crate::definitions::{map_kind, map_path_kind};
use crate::signature::{Grouping, Item, ItemKind, ModuleMapper, ModuleType, Parameter, Signature};
use crate::types::{Ident, Kind, Level, Path, PathKind, Predefined, Type, Types};

impl Interface {
    /// One item and its field. It names its siblings as components of the unit.
    pub(crate) fn item(&self, types: &Types, key: ItemKey) -> Option<(ItemKind, Option<u32>)> {
        let entry = self.positions(key).iter().map(|&it| self.entry(it)).find(|entry| entry.key == key)?;
        let unit = types.paths.unit(self.unit());
        Some((self.decode(types, entry, |sibling| types.paths.dot(unit, sibling.name))?, entry.slot))
    }

    /// Every item, with fresh identifiers.
    pub(crate) fn signature(&self, types: &Types) -> Signature {
        let entries = &self.header.entries;
        let mut idents: FxHashMap<ItemKey, Ident> = FxHashMap::default();
        let mut previous: Option<ItemKey> = None;
        for entry in entries {
            let class = previous.filter(|it| entry.grouping == Grouping::Implied && it.name == entry.key.name);
            let ident = class.map_or_else(|| types.paths.ident(entry.key.name, Level::OUTERMOST), |it| idents[&it]);
            idents.insert(entry.key, ident);
            previous = Some(entry.key);
        }
        let item = |entry: &Entry| {
            let kind = self.decode(types, entry, |sibling| idents[&sibling].path())?;
            let item = Item { name: entry.key.name, ident: idents[&entry.key], grouping: entry.grouping, kind };
            types.declare_item(&item);
            Some(item)
        };
        Signature::new(entries.iter().filter_map(item).collect())
    }

    /// The type of the unit as a module.
    pub(crate) fn module_type(&self, types: &Types) -> ModuleType {
        let signature = self.signature(types);
        match signature.items.first().map(|item| &item.kind) {
            Some(ItemKind::Module(module)) if self.form().single => module.ty.clone(),
            _ => ModuleType::Signature(signature.into()),
        }
    }

    fn decode(&self, types: &Types, entry: &Entry, sibling: impl Fn(ItemKey) -> Path) -> Option<ItemKind> {
        let stored: Stored = postcard::from_bytes(self.slice(&entry.body)).ok()?;
        let places: Vec<Span> = postcard::from_bytes(self.slice(&entry.places)).ok()?;
        let mut paths: Vec<Path> = Vec::with_capacity(stored.paths.len());
        for path in stored.paths {
            paths.push(match path {
                StoredPath::Bound(name) => types.paths.ident(name, Level::OUTERMOST).path(),
                StoredPath::Sibling(key) => sibling(key),
                StoredPath::Built(kind) => types.paths.intern(map_path_kind(kind, |_, part| paths[part.index()])),
            });
        }
        // Only an index makes such an interface.
        if paths.contains(&Predefined::Erroneous.path()) {
            types.doubt();
        }
        let nodes: Vec<Type> = stored.nodes.iter().map(|_| types.make_at(Level::GENERIC, Kind::End)).collect();
        for (kind, &node) in stored.nodes.iter().zip(&nodes) {
            let kind = kind.map_children(|child| nodes[child.index()]);
            types.fill(node, map_kind(kind, |_, path| paths[path.index()]));
        }
        Some(stored.kind.map(&mut Decoder { types, paths, nodes, places: places.into_iter() }))
    }
}

struct Decoder<'a> {
    types: &'a Types<'a>,
    paths: Vec<Path>,
    nodes: Vec<Type>,
    places: std::vec::IntoIter<Span>,
}

impl Mapper for Decoder<'_> {
    fn ty(&mut self, ty: Type) -> Type {
        self.nodes[ty.index()]
    }

    fn type_path(&mut self, path: Path) -> Path {
        self.paths[path.index()]
    }

    fn about(&mut self, about: &About) -> About {
        About { span: self.places.next().unwrap_or_default(), alerts: about.alerts.clone() }
    }
}

impl ModuleMapper for Decoder<'_> {
    fn module_path(&mut self, path: Path) -> Path {
        self.paths[path.index()]
    }

    fn named_module_type(&mut self, path: Path) -> ModuleType {
        ModuleType::Named(self.paths[path.index()])
    }

    fn bind(&mut self, ident: Ident) -> Ident {
        match self.types.paths.kind(self.paths[ident.path().index()]) {
            PathKind::Local(ident) => ident,
            _ => unreachable!("a binder is stored as a bound path"),
        }
    }

    fn made_item(&mut self, item: &Item) {
        self.types.declare_item(item);
    }

    fn made_parameter(&mut self, parameter: &Parameter) {
        self.types.declare_parameter(parameter);
    }
}
