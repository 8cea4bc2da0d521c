//! The graph of types and the algorithms on it: instances, generalisation, expansion, unification, comparison,
//! subtyping and printing.

mod graph;
mod node;
mod path;
mod predefined;
mod variance;

use std::ops::Deref;

pub use graph::{Graph, Snapshot};
pub use node::{ArgumentLabel, Arrow, Fields, Kind, Level, Possible, Row, Type};
pub use path::{Ident, Path, PathKind, Paths};
pub use predefined::{Predefined, PredefinedException};
pub use variance::Variance;

use crate::Imports;
use crate::env::Definitions;

/// All that the algorithms on types work on, for one unit. It changes through shared references.
pub struct Types<'a> {
    graph: Graph,
    pub paths: Paths,
    pub definitions: Definitions<'a>,
}

impl<'a> Types<'a> {
    pub fn new(imports: &'a dyn Imports) -> Self {
        Self { graph: Graph::default(), paths: Paths::default(), definitions: Definitions::new(imports) }
    }
}

impl Deref for Types<'_> {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}
