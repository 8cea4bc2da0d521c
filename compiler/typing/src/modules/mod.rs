//! The module language: structures, signatures, functors, inclusion, recursive and first-class modules, and packs.

mod alias;
mod constraint;
mod expression;
mod failed;
mod instance;
mod items;
mod open;
mod pack;
mod package;
mod recursive;
mod signature;
mod structure;
mod weak;

pub use alias::module_item;
pub use expression::{Module, Setting};
pub use instance::{InstanceShape, generate_instance, resolve_module};
pub use items::DeclaredClass;
pub use open::local_open;
pub use pack::{PackShape, generate_folder, generate_pack};
pub use package::{bind_unpacked, pack};
pub use recursive::{WrittenFunctor, WrittenParameter, recursive_signatures, seal_recursive_member};
pub use signature::{declared_parameter, signature};
pub use structure::{local_exception, local_module, structure};
pub use weak::{check_generalised, follow_twin_tags, name_weak_variables};
