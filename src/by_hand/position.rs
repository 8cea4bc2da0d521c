//! Where a unit stands among packs, as `-for-pack "A(P)(Q).B(R)"` says.

use std::fmt;

use pannier_base::{Diagnostic, Name, UnitPath};
use pannier_middle::EnclosingPack;
use serde::{Deserialize, Serialize};

use crate::workspace::module_name;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The innermost pack.
    pub pack: Option<UnitPath>,
    /// Those around the unit that have parameters or are recursive, the outermost first.
    pub packs: Vec<EnclosingPack>,
}

impl Position {
    /// The path of the unit that has this name here.
    pub fn unit(&self, name: Name) -> UnitPath {
        self.pack.map_or_else(|| UnitPath::new(&name), |pack| pack.child(&name))
    }

    pub fn is_recursive(&self) -> bool {
        self.packs.last().is_some_and(|last| last.recursive && Some(last.unit) == self.pack)
    }

    /// Whether this is `pack` or a pack within it. Everything is within nothing.
    pub fn is_within(&self, pack: Option<UnitPath>) -> bool {
        pack.is_none_or(|outer| self.pack.is_some_and(|inner| inner == outer || inner.is_inside(outer)))
    }

    /// Whether this position gives the packs around `outer` the parameters and the recursion that `outer` gives them.
    pub fn agrees_with(&self, outer: &Self) -> bool {
        self.packs.iter().filter(|pack| outer.is_within(Some(pack.unit))).eq(&outer.packs)
    }

    /// The parameters in scope, the outermost first.
    pub fn parameters(&self) -> impl Iterator<Item = UnitPath> {
        self.packs.iter().flat_map(|pack| &pack.parameters).flatten().copied()
    }

    /// The flag that selects this position.
    pub fn flag(&self) -> String {
        format!("-for-{}pack \"{self}\"", if self.is_recursive() { "recursive-" } else { "" })
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut path: Vec<UnitPath> = std::iter::successors(self.pack, |inner| inner.parent()).collect();
        while let Some(unit) = path.pop() {
            write!(f, "{}", unit.name())?;
            for parameter in self.packs.iter().filter(|pack| pack.unit == unit).flat_map(|pack| &pack.parameters) {
                write!(f, "({})", parameter.map(UnitPath::name).unwrap_or_default())?;
            }
            f.write_str(if path.is_empty() { "" } else { "." })?;
        }
        Ok(())
    }
}

/// Reads the argument of `-for-pack`. If it is `recursive`, so is the innermost pack.
pub fn parse(text: &str, recursive: bool) -> Result<Position, Diagnostic> {
    let wrong = || {
        crate::error(format!("{text:?} is not the path of a pack."))
            .note("Write module names with dots between them, each with its parameters: \"A(P)(Q).B(R)\".")
    };
    let name = |word: &str| module_name(word.trim()).ok_or_else(wrong);
    let (mut position, mut levels) = (Position::default(), text.split('.').peekable());
    while let Some(level) = levels.next() {
        let mut words = level.split('(');
        let unit = position.unit(name(words.next().unwrap_or_default())?);
        let parameter = |word: &str| match word.trim_end().strip_suffix(')').ok_or_else(wrong)?.trim() {
            "" => Ok(None),
            word => Ok(Some(unit.child(&name(word)?))),
        };
        let parameters: Vec<_> = words.map(parameter).collect::<Result<_, Diagnostic>>()?;
        let recursive = recursive && levels.peek().is_none();
        position.pack = Some(unit);
        position
            .packs
            .extend((recursive || !parameters.is_empty()).then_some(EnclosingPack::new(unit, parameters, recursive)));
    }
    Ok(position)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_path_prints_as_it_was_written() {
        for text in ["A", "A.B", "A(P)(Q).B(R)", "A(P)().B"] {
            assert_eq!(parse(text, false).unwrap().to_string(), text);
        }
    }

    #[test]
    fn a_malformed_path_is_refused() {
        for text in ["", "A.", "A(P", "A(P)x", "(P)", "A((P))", "A(1)"] {
            assert!(parse(text, false).is_err(), "{text}");
        }
    }
}
