//! The way from lowered code to a summary and a closed unit.

use pannier_base::UnitPath;

use crate::ir::{Block, Initialiser, Op, verify};
use crate::passes::Phase;
use crate::program::Program;
use crate::{Compiled, Options, Profile, Summaries, close, export, passes, poll_error, zero_alloc};

/// The name under which an observer sees the program before any pass.
const LOWERED: &str = "lower";

/// Shows the program to `observe` as it arrives and after each run of a pass.
pub(crate) fn optimise(
    unit: UnitPath,
    initialiser: Initialiser,
    options: &Options,
    summaries: &dyn Summaries,
    observe: &mut dyn FnMut(&'static str, &Block),
) -> Compiled {
    let mut program = Program::new(unit, initialiser, *options, summaries);
    let uses = uses(unit, &program.body);
    let mut after = |pass: &'static str, program: &Program| {
        observe(pass, &program.body);
        if cfg!(debug_assertions)
            && let Err(fault) = verify(&program.body)
        {
            panic!("ill-formed IR in {unit} after `{pass}`: {fault}");
        }
    };
    after(LOWERED, &program);
    passes::run(&mut program, Phase::Exported, &mut after);
    let is_release = options.profile == Profile::Release;
    let mut diagnostics = if is_release { zero_alloc::check(&program.body) } else { Vec::new() };
    diagnostics.extend(poll_error::check(&program.body, options.profile));
    let exported = export::export(&mut program);
    passes::run(&mut program, Phase::Unseen, &mut after);
    let code = close::close(program, &exported);
    Compiled { summary: exported.summary, code, uses, pack_use: crate::PackUse::default(), diagnostics }
}

/// The unit of the library `unix` that implements the C primitives of OCaml's.
pub fn unix_primitives() -> UnitPath {
    UnitPath::qualified("unix", "Unix__primitives")
}

fn is_unix_primitive(name: &str) -> bool {
    name.starts_with("caml_unix_") || ["caml_thread_sigmask", "caml_wait_signal"].contains(&name)
}

fn uses(user: UnitPath, body: &Block) -> Vec<UnitPath> {
    let mut units = Vec::new();
    body.each_statement(&mut |statement| match statement.op {
        Op::Item(unit, _) | Op::Instantiator(unit) if !units.contains(&unit) => units.push(unit),
        Op::Foreign(function, _) if is_unix_primitive(&function.name) && !user.is_akin(unix_primitives()) => {
            units.push(unix_primitives())
        }
        _ => {}
    });
    units.sort();
    units.dedup();
    units
}
