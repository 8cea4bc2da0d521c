//! The module language: structures, signatures, functors, inclusion, recursive and first-class modules, and packs.

mod alias;
mod avoid;
mod compare;
mod constraint;
mod expression;
mod inclusion;
mod items;
mod open;
mod pack;
mod package;
mod recursive;
mod signature;
mod strengthen;
mod structure;
mod weak;

pub use compare::compare_definitions;
pub use expression::{Module, Setting, apply_paths, not_a_structure};
pub use items::DeclaredClass;
pub use open::{local_open, open_path};
pub use pack::{PackShape, generate_folder, generate_pack};
pub use package::{bind_unpacked, check_package, pack};
pub use recursive::{recursive_signatures, seal_recursive_member};
pub use signature::signature;
pub use structure::{local_exception, local_module, structure};
pub use weak::{check_generalised, follow_twin_tags, name_weak_variables};
