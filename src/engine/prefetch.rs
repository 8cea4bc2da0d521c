//! Asks the remote cache, in three rounds, for what the stages would otherwise ask for one entry at a time.

use pannier_base::Fingerprint;
use rayon::prelude::*;

use super::trace::Trace;
use super::{Engine, Goal, Stage, Task, run};
use crate::store::Reach;
use crate::workspace::Origin;

/// The keys of checking follow from the sources, those of lowering from checking's traces, and those of objects from
/// lowering's.
pub fn prefetch(engine: &Engine) {
    let (plan, store) = (engine.plan, engine.store);
    let keyed = |task: Task| Some((task, run::key(engine, task).ok()?.0));
    // Which bundled units are needed is not known yet. They are asked for only on a machine that has none.
    let face = plan.standard_library().and_then(|unit| keyed(engine.interface_task(unit).0));
    let is_new_machine = face.is_some_and(|(_, key)| !store.local.contains(key));
    let bundled = plan.ids().filter(|&unit| is_new_machine && plan.origin(unit) == Origin::Bundled);
    let mut tasks = Vec::new();
    for unit in engine.order.sequences.concat().into_iter().chain(bundled) {
        tasks.push(engine.interface_task(unit).0);
        tasks.extend(plan[unit].has_code().then_some(Task { unit, stage: Stage::Check }));
    }
    tasks.sort_unstable();
    tasks.dedup();

    let round = |mut wanted: Vec<(Task, Fingerprint)>| {
        wanted.retain(|&(task, key)| engine.remembered(task).is_none_or(|last| last.key != key));
        store.fetch(wanted.iter().map(|&(_, key)| key));
        wanted
    };
    let follow = |fetched: Vec<(Task, Fingerprint)>,
                  next: &(dyn Fn(Task, Trace) -> Option<(Task, Fingerprint)> + Sync)| {
        let traces = |(task, key)| Trace::all(store, key, Reach::AtHand).filter_map(move |trace| next(task, trace));
        round(fetched.into_par_iter().flat_map_iter(traces).collect())
    };
    let checks = round(tasks.into_par_iter().filter_map(keyed).collect());
    if engine.goal == Goal::Objects {
        let lowerings = follow(checks, &|Task { unit, stage }, trace| {
            (stage == Stage::Check)
                .then(|| (Task { unit, stage: Stage::Lower }, run::lowering_key(engine, unit, &trace.outline)))
        });
        follow(lowerings, &|task, trace| Some((Task { stage: Stage::Emit, ..task }, trace.outline.code?.object)));
    }
}
