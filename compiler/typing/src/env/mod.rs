//! What names and paths stand for. Paths are answered by [`Types`](crate::types::Types), wherever they occur; written
//! names are answered by the [`Context`], from its scope.

mod access;
mod components;
mod context;
mod definitions;
mod lookup;
mod predefined;
mod scope;
mod substitution;
mod uses;

pub use access::Location;
pub use components::Component;
pub use context::Context;
pub use definitions::Definitions;
pub use lookup::{Candidate, FoundValue, unbound_module};
pub use scope::{Place, Scope};
pub use substitution::{Replacement, Substitution, map_kind, map_path_kind};
pub use uses::{Subject, Usage, Uses};
