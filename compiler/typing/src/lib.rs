//! Type inference, interfaces and the typed tree.
//!
//! `types` holds the graph of types and the algorithms on it. A path there finds its declaration with no scope at
//! hand, so only the look-up of written names depends on the place in the program.

mod classes;
mod coverage;
mod declaration;
mod declare;
mod env;
mod imports;
pub mod index;
mod infer;
mod interface;
mod modules;
mod signature;
pub mod tree;
mod types;
mod unit;

pub use env::unbound_module;
pub use imports::{Imports, Query};
pub use interface::{Form, Interface, Role, print_interface};
pub use modules::PackShape;
pub use unit::{
    Checked, Implemented, Options, Unit, check_implementation, check_interface, check_pack, check_recursive_folder,
    check_recursive_interfaces, describe_implementation, describe_interface, index_implementation, index_interface,
};

/// Checking stops at the first error.
type Result<T> = std::result::Result<T, pannier_base::Diagnostic>;
