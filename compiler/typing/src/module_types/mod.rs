//! Operations on module types. They work on paths, and need no scope.

pub mod application;
pub mod avoid;
pub mod classes;
pub mod compare;
pub mod cycles;
pub mod edit;
pub mod inclusion;
pub mod package;
pub mod release;
pub mod strengthen;
