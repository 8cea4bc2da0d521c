//! The form in which ppx rewriters take and give a tree: a magic number, then the name of the source and OCaml 5.3's
//! `Parsetree`, each as `Marshal` writes it.

#[cfg(not(in_programs))]
mod context;
#[cfg(not(in_programs))]
mod file;
pub(crate) mod graph;
pub(crate) mod output;
pub(crate) mod read;
pub(crate) mod tags;
pub(crate) mod write;

#[cfg(not(in_programs))]
pub use {context::PpxContext, file::*, output::Output};
