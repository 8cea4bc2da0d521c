//! The graph of types and the algorithms on it: instances, generalisation, expansion, unification, comparison,
//! subtyping and printing.

mod compatible;
mod copy;
mod equations;
mod erroneous;
mod expand;
mod graph;
mod levels;
mod limits;
mod mismatch;
mod node;
mod path;
mod poly;
mod predefined;
mod principal;
mod print;
mod representation;
mod rows;
mod subtype;
mod unify;
mod unify_rows;
mod variance;
mod walk;
mod well_founded;

use std::cell::{Cell, RefCell};
use std::ops::Deref;

pub use copy::Copier;
pub use equations::Equation;
pub use expand::Expansions;
pub use graph::Graph;
pub use limits::MAX_EXPANSIONS;
pub use mismatch::{Mismatch, Reason, Side};
pub use node::{ArgumentLabel, Arrow, Fields, Kind, Level, Possible, Row, Type};
pub use path::{Ident, Path, PathKind, Paths};
pub use predefined::{Predefined, PredefinedException};
pub use print::Printer;
pub use rows::{field, tag_hash};
pub use variance::Variance;
pub use well_founded::{check_abbreviations, check_application};

use crate::Imports;
use crate::definitions::Definitions;

/// All that the algorithms on types work on, for one unit. It changes through shared references.
pub struct Types<'a> {
    graph: Graph,
    pub paths: Paths,
    pub definitions: Definitions<'a>,
    /// `-nolabels`: arrows that differ only in labels that are not optional are equal.
    pub ignore_labels: Cell<bool>,
    /// `-rectypes`: a cycle may pass through any type constructor.
    pub any_cycle: Cell<bool>,
    /// `-principal`: what is certain of a type is told from the rest.
    pub principal: Cell<bool>,
    /// The types of self in the classes that are being checked, each with its level. A subclass may extend them, so
    /// none may be closed or leave its class.
    pub open_selves: RefCell<Vec<(Type, Level)>>,
    /// The module types of the packages that have been compared with others, which uses their items.
    pub compared_packages: RefCell<Vec<Path>>,
    limits: limits::Limits,
    /// How often something has been met that an earlier error left unknown.
    doubts: Cell<u32>,
    /// The abbreviations whose constrained parameters are being matched with arguments.
    projecting: RefCell<Vec<Path>>,
    equations: RefCell<Vec<Equation>>,
    wanted: RefCell<representation::Wanted>,
}

impl<'a> Types<'a> {
    pub fn new(imports: &'a dyn Imports) -> Self {
        Self {
            graph: Graph::default(),
            paths: Paths::default(),
            definitions: Definitions::new(imports),
            ignore_labels: Cell::new(false),
            any_cycle: Cell::new(false),
            principal: Cell::new(false),
            open_selves: RefCell::default(),
            compared_packages: RefCell::default(),
            limits: limits::Limits::default(),
            doubts: Cell::new(0),
            projecting: RefCell::default(),
            equations: RefCell::default(),
            wanted: RefCell::default(),
        }
    }
}

impl Deref for Types<'_> {
    type Target = Graph;

    fn deref(&self) -> &Graph {
        &self.graph
    }
}
