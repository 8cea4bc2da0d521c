//! Paths: the resolved names of types, modules, module types and classes. They are interned, so equal paths are
//! equal numbers.

use std::cell::{Cell, RefCell};

use pannier_base::{Name, UnitPath};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Level, Predefined};

/// One binding of a name in this unit. Two bindings of the same name are different identifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Ident(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Path(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PathKind {
    Predefined(Predefined),
    Local(Ident),
    Unit(UnitPath),
    /// A component of a module.
    Dot(Path, Name),
    /// The result of an applicative functor.
    Apply(Path, Path),
    /// The record type that the named constructor of a variant type carries inline.
    InlineRecord(Path, Name),
    /// The record type that an exception or extension constructor carries inline.
    ExtensionRecord(Path),
}

impl Ident {
    /// A position in the table of a stored item, rather than among the unit's paths.
    pub(crate) fn stored(index: usize) -> Self {
        Self(index as u32)
    }

    pub fn path(self) -> Path {
        Path(self.0)
    }
}

impl Predefined {
    pub const fn path(self) -> Path {
        Path(self as u32)
    }
}

impl Path {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub fn predefined(self) -> Option<Predefined> {
        Predefined::ALL.get(self.0 as usize).copied()
    }
}

struct Entry {
    kind: PathKind,
    name: Name,
    scope: Level,
}

pub struct Paths {
    entries: RefCell<Vec<Entry>>,
    interned: RefCell<FxHashMap<PathKind, Path>>,
    /// The unit whose enclosing packs are left out of the paths that are shown.
    pub viewer: Cell<Option<UnitPath>>,
}

impl Default for Paths {
    fn default() -> Self {
        let entry = |&it: &Predefined| Entry {
            kind: PathKind::Predefined(it),
            name: Name::from(it.name()),
            scope: Level::OUTERMOST,
        };
        let entries = RefCell::new(Predefined::ALL.iter().map(entry).collect());
        Self { entries, interned: RefCell::default(), viewer: Cell::default() }
    }
}

impl Paths {
    /// A new identifier. No type whose level is below `scope` may mention it.
    pub fn ident(&self, name: Name, scope: Level) -> Ident {
        let mut entries = self.entries.borrow_mut();
        let ident = Ident(entries.len() as u32);
        entries.push(Entry { kind: PathKind::Local(ident), name, scope });
        ident
    }

    pub fn intern(&self, kind: PathKind) -> Path {
        if let Some(&path) = self.interned.borrow().get(&kind) {
            return path;
        }
        let (name, scope) = match kind {
            PathKind::Predefined(predefined) => return predefined.path(),
            PathKind::Local(ident) => return ident.path(),
            PathKind::Unit(unit) => (unit.name(), Level::OUTERMOST),
            PathKind::Dot(parent, name) | PathKind::InlineRecord(parent, name) => (name, self.scope(parent)),
            PathKind::Apply(functor, argument) => (self.name(functor), self.scope(functor).max(self.scope(argument))),
            PathKind::ExtensionRecord(constructor) => (self.name(constructor), self.scope(constructor)),
        };
        let mut entries = self.entries.borrow_mut();
        let path = Path(entries.len() as u32);
        entries.push(Entry { kind, name, scope });
        self.interned.borrow_mut().insert(kind, path);
        path
    }

    pub fn unit(&self, unit: UnitPath) -> Path {
        self.intern(PathKind::Unit(unit))
    }

    pub fn dot(&self, module: Path, name: Name) -> Path {
        self.intern(PathKind::Dot(module, name))
    }

    pub fn apply(&self, functor: Path, argument: Path) -> Path {
        self.intern(PathKind::Apply(functor, argument))
    }

    pub fn kind(&self, path: Path) -> PathKind {
        self.entries.borrow()[path.0 as usize].kind
    }

    /// The last component.
    pub fn name(&self, path: Path) -> Name {
        self.entries.borrow()[path.0 as usize].name
    }

    /// The scope of the innermost identifier in the path.
    pub fn scope(&self, path: Path) -> Level {
        self.entries.borrow()[path.0 as usize].scope
    }

    /// The identifier or unit from which a path starts.
    pub fn root(&self, path: Path) -> Path {
        match self.kind(path) {
            PathKind::Dot(parent, _) | PathKind::Apply(parent, _) => self.root(parent),
            _ => path,
        }
    }

    /// Whether `test` holds for the path or for one from which it is built.
    pub fn any_part(&self, path: Path, test: &mut impl FnMut(Path) -> bool) -> bool {
        test(path)
            || match self.kind(path) {
                PathKind::Predefined(_) | PathKind::Local(_) | PathKind::Unit(_) => false,
                PathKind::Dot(parent, _) | PathKind::InlineRecord(parent, _) | PathKind::ExtensionRecord(parent) => {
                    self.any_part(parent, test)
                }
                PathKind::Apply(functor, argument) => self.any_part(functor, test) || self.any_part(argument, test),
            }
    }

    /// The path as a user would write it where the standard library is open.
    pub fn show(&self, path: Path) -> String {
        match self.kind(path) {
            PathKind::Predefined(_) | PathKind::Local(_) => self.name(path).to_string(),
            PathKind::Unit(unit) => {
                let full = unit.to_string();
                let packs = std::iter::successors(self.viewer.get(), |inner| inner.parent());
                let mut prefixes = packs.map(|pack| format!("{pack}.")).chain(["Stdlib.".to_owned()]);
                prefixes.find_map(|prefix| full.strip_prefix(&prefix)).unwrap_or(&full).to_owned()
            }
            PathKind::Dot(parent, name) | PathKind::InlineRecord(parent, name) => match self.kind(parent) {
                PathKind::Unit(unit) if unit.as_str() == "Stdlib" => name.to_string(),
                _ => format!("{}.{name}", self.show(parent)),
            },
            PathKind::Apply(functor, argument) => format!("{}({})", self.show(functor), self.show(argument)),
            PathKind::ExtensionRecord(constructor) => self.show(constructor),
        }
    }
}
