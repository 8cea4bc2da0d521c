//! What names and paths stand for.

mod definitions;

pub use definitions::Definitions;
