//! Asks the remote cache, in three rounds, for what the stages would otherwise ask for one entry at a time.

use pannier_base::Fingerprint;

use super::stage::{self, Outline};
use super::{Stage, Task, run};
use crate::actions::Build;
use crate::engine::trace::{Trace, decode};
use crate::plan::{TargetId, UnitId};
use crate::store::Reach;
use crate::workspace::Origin;

/// The keys of checking follow from the sources, those of lowering from checking's traces, and those of objects from
/// lowering's.
pub fn prefetch(build: &Build, targets: &[TargetId], units: &[UnitId], needs_code: bool) {
    let (plan, store) = (build.plan(), &build.store);
    let keyed = |task: Task| Some((task, run::key(build, task).ok()?.0));
    // Which bundled units are needed is not known yet. They are asked for only on a machine that has none.
    let face = targets.first().and_then(|&it| keyed(build.interface_task(plan.standard_library(it)?).0));
    let is_new_machine = face.is_some_and(|(_, key)| !store.local.contains(key));
    let bundled = targets.iter().filter(|&&target| is_new_machine && plan[target].target.origin == Origin::Bundled);
    let mut tasks = Vec::new();
    for unit in units.iter().copied().chain(bundled.flat_map(|&it| plan.units(it))) {
        tasks.push(build.interface_task(unit).0);
        tasks.extend(plan[unit].has_code().then_some(Task { unit, stage: Stage::Check }));
    }
    tasks.sort_unstable();
    tasks.dedup();

    let round = |mut wanted: Vec<(Task, Fingerprint)>| {
        wanted.retain(|&(task, key)| !build.traces.remembers(stage::slot(build, task), key));
        store.fetch(wanted.iter().map(|&(_, key)| key));
        let outlines = |(task, key)| {
            Trace::all(store, key, Reach::AtHand).filter_map(move |it| Some((task, decode::<Outline>(&it.outline.0)?)))
        };
        wanted.into_iter().flat_map(outlines)
    };
    let checks = round(tasks.into_iter().filter_map(keyed).collect());
    if needs_code {
        let lowering = |(Task { unit, stage }, outline): (Task, Outline)| {
            (stage == Stage::Check)
                .then(|| (Task { unit, stage: Stage::Lower }, run::lowering_key(build, unit, &outline)))
        };
        store.fetch(
            round(checks.filter_map(lowering).collect())
                .filter_map(|(_, outline)| Some(outline.code?.object_key(build.platform()))),
        );
    }
}
