//! The whole stage: a typed unit in, its summary and closed code out.

use pannier_typing::tree::Implementation;

use crate::ir::Block;
use crate::pipeline::optimise_observed;
use crate::summary::Entry;
use crate::{Compiled, Options, Origin, Summaries, SummaryKey, lower};

/// Lowers and optimises a unit. The result must not be used if one of its diagnostics is fatal.
pub fn compile(typed: &Implementation, origin: &Origin<'_>, options: &Options, summaries: &dyn Summaries) -> Compiled {
    compile_observed(typed, origin, options, summaries, &mut |_, _| {})
}

/// As [`compile`], and shows the program to `observe` after lowering and after each run of a pass.
pub fn compile_observed(
    typed: &Implementation,
    origin: &Origin<'_>,
    options: &Options,
    summaries: &dyn Summaries,
    observe: &mut dyn FnMut(&'static str, &Block),
) -> Compiled {
    let lowered = lower::unit(typed, origin, options, summaries);
    let mut compiled = optimise_observed(typed.unit, lowered.initialiser, options, summaries, observe);
    compiled.diagnostics.splice(..0, lowered.diagnostics);
    compiled.pack_use = lowered.pack_use;
    if let Some(conversion) = lowered.conversion {
        compiled.summary.push(SummaryKey::Conversion, Entry::Conversion(conversion));
    }
    compiled
}
