//! Lowering, packs, optimisation and closure conversion.
//!
//! [`compile`] lowers a typed unit to an [`ir::Initialiser`], and optimises that into a summary for importers and a
//! closed unit for code generation.

mod close;
mod compile;
mod export;
pub mod ir;
mod knowledge;
mod lower;
mod matching;
mod origin;
mod pack;
mod passes;
mod pipeline;
mod poll_error;
mod program;
mod remarks;
mod summary;
mod template;
mod zero_alloc;

use pannier_base::{Diagnostic, UnitPath};
use serde::{Deserialize, Serialize};

pub use compile::{compile, compile_observed, deferred_errors};
pub use origin::{EnclosingPack, Origin, Spelling};
pub use pack::{PackUse, ProgramUnit, describe_conversion, duplicated_state};
pub use passes::pass_names;
pub use pipeline::unix_primitives;
pub use remarks::remarks;
pub use summary::{Stamp, Summaries, Summary, SummaryKey};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Profile {
    /// Compiles fast, and a change inside a body leaves the summary as it was.
    #[default]
    Dev,
    Release,
}

/// Everything but the source and the imports that decides what a unit compiles to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Options {
    pub profile: Profile,
    /// `-unsafe`: no bounds checks.
    pub unchecked: bool,
    /// `-noassert`.
    pub no_assert: bool,
    pub audience: Audience,
    /// Whether to keep the values of variables where a debugger finds them. Only the passes of dev know how.
    pub names_variables: bool,
}

/// Who imports a unit, and so how much its summary says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Audience {
    /// Other units, which see bodies in release only.
    #[default]
    Workspace,
    /// The users of a bundled library, which is never edited and so offers small bodies in dev too.
    Bundled,
    /// Nobody: it is the main module of a program, and what it does not use itself may be dropped.
    Nobody,
    /// Units compiled by hand, which may lack the summary and so reach an item through a symbol that its name decides.
    ByHand,
}

#[derive(Debug)]
pub struct Compiled {
    pub summary: Summary,
    pub code: ir::closed::Unit,
    /// The static units that the code names before optimisation, sorted. They are initialised before this one.
    pub uses: Vec<UnitPath>,
    pub pack_use: PackUse,
    pub diagnostics: Vec<Diagnostic>,
}
