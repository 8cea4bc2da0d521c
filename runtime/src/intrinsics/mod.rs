//! The primitives that depend on how the heap works: arrays, `Obj`, `Gc`, `Weak`, domains and the interface for C stubs.

mod arrays;
mod c_interface;
mod domains;
mod gc;
pub(crate) mod obj;
mod weak;
