//! The names of compilation units and of the items that they export.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Name;

/// The identity of a compilation unit: its full module path, such as `Mylib.A` or `Stdlib.List`.
///
/// A module that users name without a prefix (in an executable or a flat library) may carry a qualifier, which
/// tells it from others of that name and is never shown.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct UnitPath(Name);

impl UnitPath {
    /// The unit with this dotted path.
    pub fn new(path: &str) -> Self {
        Self(Name::from(path))
    }

    /// The module `name` of the executable or flat library `qualifier`, which holds no `.` or `:`.
    pub fn qualified(qualifier: &str, name: &str) -> Self {
        Self::new(&format!("{qualifier}:{name}"))
    }

    /// The instance that a manifest makes of a pack. `spelling` is the application, with whole paths. It lies in the pack
    /// whose parameters it names, if it names any.
    pub fn application(within: Option<Self>, spelling: &str) -> Self {
        let name = spelling.replace('.', "/").replace(':', ";");
        within.map_or_else(|| Self::new(&name), |pack| pack.child(&name))
    }

    pub fn is_application(self) -> bool {
        self.0.ends_with(')')
    }

    pub fn child(self, name: &str) -> Self {
        Self::new(&format!("{}.{name}", self.0))
    }

    pub fn parent(self) -> Option<Self> {
        self.0.rsplit_once('.').map(|(parent, _)| Self::new(parent))
    }

    /// Whether this unit is a member of `pack`, at any depth.
    pub fn is_inside(self, pack: Self) -> bool {
        self.0.strip_prefix(pack.0.as_str()).is_some_and(|rest| rest.starts_with('.'))
    }

    /// Whether both are of one library or program.
    pub fn is_akin(self, other: Self) -> bool {
        self.0.split(['.', ':']).next() == other.0.split(['.', ':']).next()
    }

    /// The last component: `A` in `Mylib.A`.
    pub fn name(self) -> Name {
        Name::from(self.0.rsplit(['.', ':']).next().unwrap_or_default())
    }

    /// The whole identity, qualifier included, for symbols and keys.
    pub fn as_str(self) -> &'static str {
        self.0.as_str()
    }
}

impl fmt::Display for UnitPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.0.split_once(':').map_or(self.0.as_str(), |(_, path)| path);
        path.split_inclusive(['(', '.']).try_for_each(|part| {
            let part = part.rsplit(';').next().unwrap_or(part);
            f.write_str(&part.strip_prefix("Stdlib/").unwrap_or(part).replace('/', "."))
        })
    }
}

impl fmt::Debug for UnitPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The kinds of name that a module can hold without their clashing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Namespace {
    Value,
    Type,
    /// Constructors of variants, exceptions and extensions.
    Constructor,
    /// Record fields.
    Label,
    Module,
    ModuleType,
    Class,
    ClassType,
}

/// A top-level item of a unit: the grain at which interfaces and summaries are read and rebuilds are decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemKey {
    pub namespace: Namespace,
    pub name: Name,
}
