//! Object files from the IR, through Cranelift.
//!
//! Cranelift selects instructions and allocates registers, with its optimiser off: `middle` has done that work, and
//! handlers rely on no value being moved or shared behind our back. [`function`] compiles one function to machine code
//! and its call sites, and [`object`] lays out a unit's code, data, frame tables and debugging information.

mod function;
mod large_blocks;
mod liveness;
mod machine;
mod object;
mod peephole;
mod polls;
mod referent;
mod routine;

use std::borrow::Cow;

use cranelift_codegen::isa::{self, OwnedTargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_codegen::{CodegenError, Context};
use pannier_middle::ir::Symbol;
use pannier_middle::ir::closed::Unit;
use pannier_syntax::LineTable;
use rayon::prelude::*;

pub use object::startup;
pub use pannier_base::Platform;
pub use routine::Routines;

#[derive(Clone, Copy, Debug, Default, Hash)]
pub struct Options {
    pub platform: Platform,
    /// Gives each function and static block a section, so that the linker drops those that nothing reaches.
    pub split_sections: bool,
    /// Compares an unknown function's arity at each call. Leaving that to the runtime costs a jump, and takes a fifth
    /// off the time to compile a functor's body.
    pub inline_arity_tests: bool,
    /// Goes over the finished code of each function again, where the processor has a pass for that.
    pub peephole: bool,
    /// Runs Cranelift's verifier.
    pub verify: bool,
}

/// A limit that a unit exceeds, or a fault in the compiler.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot generate code for {function}: {cause:?}")]
    Function { function: Symbol, cause: CodegenError },
    #[error("cannot write an object file: {0}")]
    Object(String),
}

impl Error {
    fn object(cause: impl ToString) -> Self {
        Self::Object(cause.to_string())
    }
}

/// Fewer functions than this are not worth a fresh Cranelift context on another thread.
const FUNCTIONS_PER_TASK: usize = 32;

/// The ELF object of a unit. `lines` is the line table of its source.
pub fn emit(unit: &Unit, lines: &LineTable, options: Options, routines: &Routines) -> Result<Vec<u8>, Error> {
    let isa = baseline_isa(options)?;
    let adapters = unit.functions.iter().filter_map(function::closure_adapter).map(Cow::Owned);
    let functions: Vec<_> = unit.functions.iter().map(large_blocks::fill_early).chain(adapters).collect();
    let order = polls::TailCallOrder::of(&unit.functions);
    let code = functions
        .par_iter()
        .with_min_len(FUNCTIONS_PER_TASK)
        .map_init(Context::new, |context, function| {
            function::compile(function, &order, options, (&*isa, routines), context)
        })
        .collect::<Result<Vec<_>, _>>()?;
    object::write(unit, &code, lines, isa, options)
}

/// The instructions that every processor of the platform has, whatever this machine's is.
fn baseline_isa(options: Options) -> Result<OwnedTargetIsa, Error> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "none"),
        ("enable_verifier", if options.verify { "true" } else { "false" }),
        ("enable_pinned_reg", "true"),
        ("preserve_frame_pointers", "true"),
        ("unwind_info", "false"),
        ("log2_min_function_alignment", "4"),
    ] {
        flags.set(name, value).map_err(Error::object)?;
    }
    let isa = isa::lookup_by_name(options.platform.triple()).map_err(Error::object)?;
    isa.finish(settings::Flags::new(flags)).map_err(Error::object)
}
