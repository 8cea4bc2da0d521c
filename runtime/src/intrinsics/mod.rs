//! The primitives that depend on how the heap works: arrays, `Obj`, `Gc`, `Weak` and domains.

mod arrays;
mod domains;
mod gc;
pub(crate) mod obj;
mod weak;
