//! Type inference, interfaces and the typed tree.
//!
//! The modules form layers, and each uses only those above it:
//!
//! | Layer | Holds |
//! |---|---|
//! | `types`, `definitions` | The graph of types, and the declaration behind each path. Neither needs a scope |
//! | `module_types` | Inclusion and the other operations on signatures. Comparing two package types calls back here |
//! | `env` | What written names stand for at one place, and what has been reported |
//! | `declare` | Type expressions and declarations |
//! | `infer`, `classes`, `modules` | The parts of the language that contain one another, which share a `context` |

mod classes;
mod context;
mod coverage;
mod declaration;
mod declare;
mod definitions;
mod env;
mod imports;
pub mod index;
mod infer;
mod interface;
mod module_types;
mod modules;
mod outline;
mod signature;
pub mod tree;
mod types;
mod unit;
mod uses;

pub use env::unbound_module;
pub use imports::{Imports, Query};
pub use interface::{Declaration, Expansion, Form, Interface, Role, outline, print_interface};
pub use module_types::release::{Break, breaks};
pub use modules::{InstanceShape, PackShape, WrittenFunctor, WrittenParameter, resolve_module};
pub use unit::{
    Checked, Implemented, Options, Unit, check_implementation, check_instance, check_interface, check_pack,
    check_parameter, check_recursive_folder, check_recursive_interfaces, describe_implementation, describe_interface,
    index_implementation, index_interface,
};

/// An error ends the check of the innermost expression, case or item. See `env::Scoped::recover`.
type Result<T> = std::result::Result<T, pannier_base::Diagnostic>;
