//! The C primitives that the standard library binds, apart from those that need the collector's insides.
//!
//! They have OCaml's names and signatures, since published libraries bind some of them directly.

mod arithmetic;
pub(crate) mod bigarray;
pub(crate) mod channels;
pub(crate) mod compare;
mod digest;
pub(crate) mod errors;
mod floats;
mod hash;
pub(crate) mod integers;
mod lexing;
mod locks;
mod marshal;
mod random;
mod strings;
mod sys;
mod unavailable;
mod unix;
