//! What written names stand for at the place that is being checked, and what has been reported so far. Paths need no
//! place: [`Types`] answers them.

mod attributes;
mod bind;
mod lookup;
mod offers;
mod report;
mod scope;
mod scoped;
mod type_variables;

pub use attributes::Site;
pub use lookup::{Candidate, FoundValue, unbound_module};
use pannier_base::{Diagnostic, Span};
use pannier_syntax::Warnings;
pub use scope::{Place, Scope};
pub use scoped::Scoped;
pub use type_variables::{TypeVariables, with_inner_type_variables, with_type_variables};

use crate::index::Indexer;
use crate::tree::Linkage;
use crate::types::{Level, Path, Types};
use crate::uses::Uses;
use crate::{Options, Unit};

pub struct Env<'a> {
    pub types: &'a Types<'a>,
    pub unit: &'a Unit,
    pub options: &'a Options,
    /// It is inside a pack with parameters or recursion, where a unit may be an instance.
    pub sees_instances: bool,
    /// This is inside a signature or the definition of a module type, and not in a structure within that.
    pub in_signature: bool,
    /// This is inside the initial value of an instance variable, where self and its members do not exist yet.
    pub in_initial_value: bool,
    /// The floating attributes that may hold alerts of the whole unit, if that is checked.
    pub unit_attributes: Option<Vec<Span>>,
    pub scope: Scope,
    pub type_variables: TypeVariables,
    /// The object types of the groups of classes that are being checked, with each group's level.
    pub open_classes: Vec<(Path, Level)>,
    pub uses: Uses,
    pub index: Indexer,
    /// The settings at the place that is being checked.
    pub warnings: Warnings,
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Env<'a> {
    pub fn new(types: &'a Types<'a>, unit: &'a Unit) -> Self {
        Self {
            types,
            unit,
            options: &unit.options,
            sees_instances: unit.linkage == Linkage::Instance,
            in_signature: false,
            in_initial_value: false,
            unit_attributes: None,
            scope: Scope::default(),
            type_variables: TypeVariables::at(types.level()),
            open_classes: Vec::new(),
            uses: Uses::default(),
            index: Indexer::default(),
            warnings: unit.options.warnings,
            diagnostics: Vec::new(),
        }
    }
}
