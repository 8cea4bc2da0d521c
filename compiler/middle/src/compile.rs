//! The whole stage: a typed unit in, its summary and closed code out.

use std::sync::Arc;

use pannier_base::{Diagnostic, UnitPath};
use pannier_typing::tree::Implementation;

use crate::ir::Block;
use crate::pipeline::optimise;
use crate::summary::Entry;
use crate::{Compiled, Options, Origin, Profile, Summaries, Summary, SummaryKey, lower};

/// The errors that typing leaves to lowering, for a check that compiles nothing.
pub fn deferred_errors(typed: &Implementation, origin: &Origin<'_>) -> Vec<Diagnostic> {
    /// Only a generated pack reads summaries while it is lowered, and none needs a trial.
    struct Unread;
    impl Summaries for Unread {
        fn read(&self, _: UnitPath, _: SummaryKey) -> Option<Arc<Summary>> {
            None
        }
    }
    let declared = typed.deferred.externals.iter();
    let mut errors: Vec<_> =
        declared.filter_map(|(external, span)| lower::check_declaration(external, *span)).collect();
    if errors.is_empty() && typed.deferred.needs_trial {
        errors = compile(typed, origin, &Options::default(), &Unread).diagnostics;
        errors.retain(Diagnostic::is_fatal);
    }
    errors.dedup();
    errors
}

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
    let mut compiled = optimise(typed.unit, lowered.initialiser, options, summaries, observe);
    compiled.diagnostics.splice(..0, lowered.diagnostics);
    compiled.uses.extend(typed.required_units.iter().filter(|&&unit| unit != typed.unit));
    compiled.uses.sort_unstable();
    compiled.uses.dedup();
    compiled.pack_use = lowered.pack_use;
    compiled.code.scopes = lowered.scopes;
    if options.profile == Profile::Dev {
        compiled.code.type_outlines.clone_from(&typed.type_outlines);
    }
    if let Some(conversion) = lowered.conversion {
        compiled.summary.push(SummaryKey::Conversion, Entry::Conversion(conversion));
    }
    compiled
}
