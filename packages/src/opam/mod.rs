//! opam's language: its files, its order of versions, its filters and its formulas over packages.

mod formula;
mod release;
mod syntax;
mod variables;
mod version;

pub use self::formula::{Constraint, Formula, Need};
pub use self::release::{Instructions, Release};
pub use self::syntax::{File, Relation, Value};
pub use self::variables::{Machine, Variables};
pub use self::version::Version;
