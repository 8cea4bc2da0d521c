//! Type inference, interfaces and the typed tree.
//!
//! `types` holds the graph of types and the algorithms on it. A path there finds its declaration with no scope at
//! hand, so only the look-up of written names depends on the place in the program.

pub mod coverage;
pub mod declaration;
pub mod env;
mod imports;
pub mod tree;
pub mod types;

pub use imports::{Imports, Query};
