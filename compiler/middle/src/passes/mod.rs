//! The passes, and the order in which each profile runs them.

mod arity;
mod arrays;
mod bases;
mod bounds;
mod by_value;
mod cells;
mod choices;
mod cycles;
mod defaults;
mod entries;
mod hoist;
mod immediates;
mod layout;
mod lengths;
mod lift;
mod loops;
mod prune;
mod select;
mod simplify;
mod sink;
mod thread;
mod unbox;
mod workers;

pub(crate) use self::simplify::Settled;
use crate::Profile;
use crate::ir::{Block, End, Op, Repr, Statement, Supply, Vars, atoms};
use crate::program::Program;

/// A pass tells whether it has left work for the simplifier.
#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: fn(&mut Program) -> bool,
}

const LOOPS: Pass = Pass { name: "loops", run: loops::run };
const CELLS: Pass = Pass { name: "cells", run: cells::run };
const SIMPLIFY: Pass = Pass { name: "simplify", run: simplify::run };
const SIMPLIFY_AGAIN: Pass = Pass { run: simplify::run_where_needed, ..SIMPLIFY };
const PRUNE: Pass = Pass { name: "prune", run: prune::run };
const UNBOX: Pass = Pass { name: "unbox", run: unbox::run };
const SINK: Pass = Pass { name: "sink", run: sink::run };
const ARITY: Pass = Pass { name: "arity", run: arity::run };
const DEFAULTS: Pass = Pass { name: "defaults", run: defaults::run };
const THREAD: Pass = Pass { name: "thread", run: thread::run };
const ARRAYS: Pass = Pass { name: "arrays", run: arrays::run };
const LIFT: Pass = Pass { name: "lift", run: lift::run };
const BY_VALUE: Pass = Pass { name: "by-value", run: by_value::run };
const BASES: Pass = Pass { name: "bases", run: bases::run };
const WORKERS: Pass = Pass { name: "workers", run: workers::run };
const CYCLES: Pass = Pass { name: "cycles", run: cycles::run };
const CHOICES: Pass = Pass { name: "choices", run: choices::run };
const ENTRIES: Pass = Pass { name: "entries", run: entries::run };
const HOIST: Pass = Pass { name: "hoist", run: hoist::run };
const BOUNDS: Pass = Pass { name: "bounds", run: bounds::run };
const LENGTHS: Pass = Pass { name: "lengths", run: lengths::run };
const IMMEDIATES: Pass = Pass { name: "immediates", run: immediates::run };
const SELECT: Pass = Pass { name: "select", run: select::run };

#[derive(Clone, Copy)]
enum Step {
    Run(Pass),
    /// Notes what the functions are like, just after a simplification and a pruning.
    Settle,
    /// If a pass since the last time has left work, simplifies what has changed, prunes and settles.
    Tidy,
}
use Step::{Run, Settle, Tidy};

const DEV: &[Step] = &[
    // Loops come first, so that a reference which only a local loop captures can leave the heap.
    Run(LOOPS),
    Run(CELLS),
    Run(SIMPLIFY),
    Run(PRUNE),
    Settle,
    Run(UNBOX),
    Tidy,
    Run(SINK),
    Run(PRUNE),
];

const RELEASE: &[Step] = &[
    Run(LOOPS),
    Run(CELLS),
    Run(SIMPLIFY),
    Run(PRUNE),
    // Inlining leaves closures that are called once, and references that no closure captures any more.
    Run(ARITY),
    Run(DEFAULTS),
    Run(LOOPS),
    Run(CELLS),
    Run(THREAD),
    // Sizes are right now that dead code is gone, so this round inlines what the first thought too large.
    Run(SIMPLIFY),
    Run(PRUNE),
    Settle,
    Run(LOOPS),
    Run(CELLS),
    Run(ARRAYS),
    Run(THREAD),
    Tidy,
    Run(CYCLES),
    Tidy,
    Run(UNBOX),
    // Lifting makes local functions static, which the passes after it ask for.
    Run(LIFT),
    Tidy,
    Run(CHOICES),
    Run(BY_VALUE),
    Run(CELLS),
    Run(UNBOX),
    Tidy,
    Run(BASES),
    Tidy,
    Run(WORKERS),
    Tidy,
    // Inlined wrappers bring new boxes to arrays and loops, and a loop without boxes may free its function of them.
    Run(ARRAYS),
    Run(ENTRIES),
    Run(UNBOX),
    Tidy,
    Run(WORKERS),
    Tidy,
    Run(HOIST),
    Tidy,
    // These two go late: a removed check or a copied box would hide facts from the others.
    Run(BOUNDS),
    Run(SINK),
    Run(PRUNE),
];

/// These hide facts from the other passes, so the bodies that other units may copy are taken before them.
const RELEASE_UNSEEN: &[Step] = &[Run(LENGTHS), Run(SELECT), Run(IMMEDIATES)];

/// Whether the unit's summary is still to be taken.
#[derive(Clone, Copy)]
pub(crate) enum Phase {
    Exported,
    Unseen,
}

fn steps(profile: Profile, phase: Phase) -> &'static [Step] {
    match (profile, phase) {
        (Profile::Dev, Phase::Exported) => DEV,
        (Profile::Dev, Phase::Unseen) => &[],
        (Profile::Release, Phase::Exported) => RELEASE,
        (Profile::Release, Phase::Unseen) => RELEASE_UNSEEN,
    }
}

/// The names of a profile's passes, in the order in which they first run.
pub fn pass_names(profile: Profile) -> Vec<&'static str> {
    let mut names = Vec::new();
    for step in [Phase::Exported, Phase::Unseen].into_iter().flat_map(|phase| steps(profile, phase)) {
        match step {
            Run(pass) if !names.contains(&pass.name) => names.push(pass.name),
            _ => {}
        }
    }
    names
}

/// Runs one phase of the pipeline, and shows the program to `observe` after each pass.
pub(crate) fn run(program: &mut Program, phase: Phase, observe: &mut dyn FnMut(&'static str, &Program)) {
    let (steps, mut untidy) = (steps(program.options.profile, phase), false);
    let last_tidy = steps.iter().rposition(|step| matches!(step, Tidy));
    for (position, step) in steps.iter().enumerate() {
        let passes = match step {
            Run(pass) => std::slice::from_ref(pass),
            Settle => &[],
            Tidy if untidy => &[SIMPLIFY_AGAIN, PRUNE],
            Tidy => continue,
        };
        for pass in passes {
            untidy = (pass.run)(program) || (untidy && pass.name != SIMPLIFY.name);
            observe(pass.name, program);
        }
        if matches!(step, Settle | Tidy) && Some(position) < last_tidy {
            simplify::settle(program);
        }
    }
}

/// Makes an ordinary call of a block's tail call, so that code can follow it. The stack stays bounded only if the
/// callee makes no tail call, or if none leads to the caller.
fn wait_for_tail_call(block: &mut Block, results: impl Iterator<Item = Repr>, supply: &mut Supply) {
    if let End::TailCall(call, span) = &block.end {
        let results: Vars = results.map(|repr| supply.var(repr)).collect();
        block.statements.push(Statement::new(&results, Op::Call(call.clone()), *span));
        block.end = End::Return(atoms(&results));
    }
}
