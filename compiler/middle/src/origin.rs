//! Where a unit comes from, as far as its code can tell.

use pannier_base::{Name, UnitPath};
use pannier_syntax::{LineTable, Warnings};

/// What lowering needs to know beside the typed tree.
#[derive(Clone, Copy, Debug)]
pub struct Origin<'a> {
    /// For the places that `assert`, `Match_failure` and `__LOC__` report. A generated unit has an empty source.
    pub lines: &'a LineTable,
    /// The parameterised or recursive packs around the unit, the outermost first.
    pub packs: &'a [EnclosingPack],
    pub warnings: Warnings,
    pub spelling: Option<Spelling>,
}

/// The name that a unit would have under dune, such as `Mylib__A`.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Spelling {
    pub name: Name,
    /// Whether the names of its exceptions start with it too.
    pub names_exceptions: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct EnclosingPack {
    pub unit: UnitPath,
    /// Nothing stands for `()`.
    pub parameters: Vec<Option<UnitPath>>,
    pub recursive: bool,
    /// The instances of its family that run a copy of their pack's code, since they are made from static ones.
    pub copied: Vec<UnitPath>,
}

impl EnclosingPack {
    /// A pack with no family.
    pub fn new(unit: UnitPath, parameters: Vec<Option<UnitPath>>, recursive: bool) -> Self {
        Self { unit, parameters, recursive, copied: Vec::new() }
    }
}

impl Origin<'_> {
    /// Whether the block that stands for `unit` always has the closures that its instantiator makes.
    pub(crate) fn is_exact(&self, unit: UnitPath) -> bool {
        let owner = self.packs.iter().rev().find(|pack| unit.is_inside(pack.unit));
        owner.is_some_and(|pack| match unit.is_application() {
            true => !pack.copied.contains(&unit),
            false => !pack.recursive && !pack.parameters.contains(&Some(unit)),
        })
    }

    /// The prefix of the names of a unit's exceptions, such as `Mylib(P).A`. A generative functor leaves none.
    pub(crate) fn printed_path(&self, unit: UnitPath) -> Option<String> {
        if let Some(spelling) = self.spelling.filter(|spelling| spelling.names_exceptions) {
            return Some(spelling.name.to_string());
        }
        let mut path = match unit.parent() {
            // A pack's face has the pack's name, and its items are the pack's.
            Some(parent) if parent.name() == unit.name() => self.printed_path(parent)?,
            Some(parent) if !unit.as_str().starts_with("Stdlib.Camlinternal") => {
                format!("{}.{}", self.printed_path(parent)?, unit.name())
            }
            _ => unit.name().to_string(),
        };
        for parameter in self.packs.iter().filter(|pack| pack.unit == unit).flat_map(|pack| &pack.parameters) {
            path = format!("{path}({})", (*parameter)?.name());
        }
        Some(path)
    }
}
