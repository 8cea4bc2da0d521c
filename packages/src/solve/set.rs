//! Sets of a package's versions, each of which is known by its place in a list.

use std::collections::BTreeSet;
use std::fmt;

use pubgrub::VersionSet;

/// The listed places or, if it is inverted, all the others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Set {
    listed: BTreeSet<usize>,
    is_inverted: bool,
}

impl FromIterator<usize> for Set {
    fn from_iter<Places: IntoIterator<Item = usize>>(places: Places) -> Self {
        Self { listed: places.into_iter().collect(), is_inverted: false }
    }
}

impl VersionSet for Set {
    type V = usize;

    fn empty() -> Self {
        Self::from_iter([])
    }

    fn singleton(place: usize) -> Self {
        Self::from_iter([place])
    }

    fn complement(&self) -> Self {
        Self { listed: self.listed.clone(), is_inverted: !self.is_inverted }
    }

    fn intersection(&self, other: &Self) -> Self {
        let listed = match (self.is_inverted, other.is_inverted) {
            (false, false) => &self.listed & &other.listed,
            (false, true) => &self.listed - &other.listed,
            (true, false) => &other.listed - &self.listed,
            (true, true) => &self.listed | &other.listed,
        };
        Self { listed, is_inverted: self.is_inverted && other.is_inverted }
    }

    fn contains(&self, place: &usize) -> bool {
        self.listed.contains(place) != self.is_inverted
    }
}

impl fmt::Display for Set {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", if self.is_inverted { "not " } else { "" }, self.listed)
    }
}
