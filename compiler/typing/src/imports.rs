//! The one way from a unit to the interfaces of others.

use std::cell::RefCell;
use std::sync::Arc;

use pannier_base::{ItemKey, Name, UnitPath};
use serde::{Deserialize, Serialize};

use crate::Interface;
use crate::index::Matchings;

/// The part of an interface on which an answer depends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Query {
    /// What sort of unit it is: static or an instance, a structure or a functor.
    Form,
    /// Everything of this name, or that there is nothing.
    Item(ItemKey),
    /// Every item, in order.
    Whole,
}

/// What a unit can see. The driver records each call and its answer, and checks the unit again only when an answer
/// has changed.
pub trait Imports {
    /// The unit that a module name stands for, if no binding in the source hides it.
    fn resolve(&self, name: Name) -> Option<UnitPath>;

    /// A unit's interface, of which the caller uses only the part that `query` names.
    fn read(&self, unit: UnitPath, query: Query) -> Option<Arc<Interface>>;

    /// Whether the unit has no interface yet, and is resolved only so that it can be aliased.
    fn is_awaited(&self, _: UnitPath) -> bool {
        false
    }

    /// The names that `resolve` knows, for spelling suggestions.
    fn visible(&self) -> Vec<Name>;

    /// Where to note what matching modules with signatures shows, if anybody wants to know.
    fn matchings(&self) -> Option<&RefCell<Matchings>> {
        None
    }
}
