//! From the typed tree to the IR, with ocamlopt's order of evaluation.
//!
//! Lowering is naive on purpose: numbers are boxed, calls are to unknown closures and constants are allocations. The
//! optimiser removes all that, with more to go on.

pub(crate) mod call;
mod cases;
mod class;
mod context;
mod data;
mod effects;
mod expression;
pub(crate) mod flow;
pub(crate) mod function;
pub(crate) mod module;
pub mod naming;
mod object;
mod primitive;
mod recursion;
pub(crate) mod recursive_module;
pub(crate) mod representation;
pub(crate) mod suspension;
mod tail_cons;
pub(crate) mod type_notes;
mod unit;

pub(crate) use context::Context;
pub(crate) use primitive::check_declaration;
pub(crate) use unit::unit;
