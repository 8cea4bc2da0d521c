//! Orders the units of a target, and takes them all through their stages.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};

use super::unit::{self, Stage, Task};
use super::{Build, all};
use crate::engine::{Action, Failure, Urgency, abandon};
use crate::locked;
use crate::plan::graph::depth_first;
use crate::plan::{Order, TargetId, UnitId};
use crate::stages::Part;
use crate::workspace::Origin;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Ordered(pub TargetId);

impl Action<Build> for Ordered {
    type Output = Order;

    fn perform(&self, build: &Build) -> Result<Order, Failure> {
        let plan = build.plan();
        let units = plan.units(self.0).filter(|_| plan[self.0].target.origin != Origin::Bundled);
        let scans =
            units.flat_map(|unit| [Part::Interface, Part::Implementation].map(|part| build.scan_of(unit, part)));
        build.need_all(scans.flatten())?;
        Ok(Order::new(plan, self.0, build)?)
    }
}

/// Checks every unit of a target and of its libraries, and with `needs_code` lowers them too. Of a dependency it takes
/// only the units that those reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Compiled {
    pub target: TargetId,
    pub needs_code: bool,
}

/// What has its tasks in the engine's queue, each with whether they include lowering.
#[derive(Default)]
pub struct Scheduled {
    whole: Mutex<FxHashSet<(TargetId, bool)>>,
    reached: Mutex<FxHashSet<(UnitId, bool)>>,
}

impl Action<Build> for Compiled {
    type Output = ();

    fn perform(&self, build: &Build) -> Result<(), Failure> {
        self.schedule(build);
        let library = |&target: &TargetId| {
            if self.takes_whole(build, target) {
                build.need(&Self { target, ..*self }).copied()
            } else {
                build.recalled(target).map_or_else(|| build.need(&Ordered(target)).map(drop), |_| Ok(()))
            }
        };
        let mut results: Vec<_> = build.plan()[self.target].libraries.iter().map(library).collect();
        if let Some(synopsis) = self.may_spare(build, self.target).then(|| build.synopsis(self.target)).flatten() {
            synopsis.warnings.iter().for_each(|warnings| build.warn(warnings));
            return all(results).map(drop);
        }
        // The last tends to finish last, so the thread is woken seldom.
        for &unit in build.need(&Ordered(self.target))?.sequence.iter().rev() {
            results.extend(self.tasks(build, unit).rev().map(|task| build.engine.wait_for(build, &task).map(drop)));
        }
        all(results).map(drop)
    }
}

impl Compiled {
    fn tasks(self, build: &Build, unit: UnitId) -> impl DoubleEndedIterator<Item = Task> {
        let (interface, has_code) = (build.interface_task(unit).0, build.plan()[unit].has_code());
        let own = |stage, is_needed: bool| is_needed.then_some(Task { unit, stage });
        let interface = (interface.stage == Stage::Interface).then_some(interface);
        [interface, own(Stage::Check, has_code), own(Stage::Lower, has_code && self.needs_code)].into_iter().flatten()
    }

    fn takes_whole(self, build: &Build, library: TargetId) -> bool {
        let links_all = |target: TargetId| build.plan()[target].target.group().start.links_all;
        // An instance is checked even if no code names it.
        let is_dependency =
            build.plan()[library].target.origin == Origin::Dependency && !build.plan().is_instance(library);
        library == self.target || !is_dependency || links_all(library) || links_all(self.target)
    }

    /// Whether a target's synopsis would be enough, if it held.
    fn may_spare(self, build: &Build, target: TargetId) -> bool {
        self.needs_code && build.recalled(target).is_some_and(|it| it.is_whole || !self.takes_whole(build, target))
    }

    /// The units of these targets that have no tasks yet and seem to be needed, each after those that it seems to need.
    fn wanted(self, build: &Build, targets: &[TargetId], spared: &FxHashSet<TargetId>) -> Vec<UnitId> {
        let units = |&target: &TargetId| build.sequence(target);
        let is_spared = |unit: UnitId| {
            spared.contains(&unit.target) && build.recalled(unit.target).is_some_and(|it| it.covers(build, unit))
        };
        let (whole, partial): (Vec<_>, Vec<_>) = targets.iter().partition(|&&target| self.takes_whole(build, target));
        let partial: FxHashSet<TargetId> = partial.into_iter().collect();
        let needs = |unit: UnitId| {
            let needs = build.order(unit.target).needs(unit, Part::Implementation);
            needs.iter().copied().filter(|&needed| partial.contains(&needed.target) && !is_spared(needed))
        };
        let reached: FxHashSet<_> =
            depth_first(whole.iter().flat_map(units).flat_map(needs), needs).order.into_iter().collect();
        let is_new = |&unit: &UnitId| locked(&build.scheduled.reached).insert((unit, self.needs_code));
        let is_wanted = |unit: &UnitId| !partial.contains(&unit.target) || (reached.contains(unit) && is_new(unit));
        targets.iter().flat_map(units).filter(is_wanted).collect()
    }

    /// Queues the tasks of this target and of its libraries, unless their synopses stand for them.
    ///
    /// An edit seldom reaches past its target, so at first only those whose sources changed are queued. If another turns
    /// out to be affected, all the rest are, and none waits for the verdict on those before it.
    fn schedule(self, build: &Build) {
        let (plan, Self { target, needs_code }) = (build.plan(), self);
        let is_new = |&target: &TargetId| !locked(&build.scheduled.whole).contains(&(target, needs_code));
        let targets =
            depth_first(Some(target).filter(is_new), |it| plan[it].libraries.iter().copied().filter(is_new)).order;
        // Every unit opens the standard library, and would hold a thread while it waited for that.
        let face = plan.standard_library(target).map(|unit| build.interface_task(unit).0);
        face.iter().for_each(|face| build.engine.schedule(face, unit::BUNDLED, []));

        build.recall_all(&targets);
        let unedited: Vec<_> = targets.iter().copied().filter(|&target| self.may_spare(build, target)).collect();
        self.queue(build, &targets, &unedited, face);
        let held = unedited.iter().take_while(|&&target| build.synopsis(target).is_some()).count();
        if held < unedited.len() {
            self.queue(build, &targets, &unedited[..held], face);
        }
        self.note_scheduled(build, &unedited[..held]);
    }

    fn note_scheduled(self, build: &Build, targets: &[TargetId]) {
        let whole = targets.iter().filter(|&&target| self.takes_whole(build, target));
        locked(&build.scheduled.whole).extend(whole.map(|&target| (target, self.needs_code)));
    }

    /// Queues the tasks of these targets, longest path first, but for what the synopses of the `spared` ones have.
    fn queue(self, build: &Build, targets: &[TargetId], spared: &[TargetId], face: Option<Task>) {
        let (plan, engine, Self { target, needs_code }) = (build.plan(), &build.engine, self);
        let spared: FxHashSet<_> = spared.iter().copied().collect();
        engine.need_each(build, targets.iter().filter(|it| !spared.contains(it)).map(|&it| Ordered(it)), super::EARLY);
        let has_work = |&target: &TargetId| match spared.contains(&target) {
            true => !self.takes_whole(build, target),
            false => build.need(&Ordered(target)).is_ok(),
        };
        let targets: Vec<_> = targets.iter().copied().filter(has_work).collect();
        let sequence = self.wanted(build, &targets, &spared);
        locked(&build.units.lowered).extend(targets.iter().filter(|_| needs_code));
        if build.store.remote.is_some() {
            unit::prefetch(build, &targets, &sequence, needs_code);
        }
        if let Some(unit) = plan.standard_library(target).filter(|_| needs_code) {
            engine.schedule(&Task { unit, stage: Stage::Lower }, unit::BUNDLED, []);
        }

        // The weight of the longest chain of units that starts at each.
        let mut chains = FxHashMap::<UnitId, u64>::default();
        for &unit in sequence.iter().rev() {
            let own = *chains
                .entry(unit)
                .and_modify(|chain| *chain += build.weight(unit))
                .or_insert_with(|| build.weight(unit));
            for &needed in build.order(unit.target).needs(unit, Part::Implementation) {
                chains.entry(needed).and_modify(|chain| *chain = own.max(*chain)).or_insert(own);
            }
        }
        for &unit in &sequence {
            let (order, mut last) = (build.order(unit.target), face);
            for task in self.tasks(build, unit) {
                let part = if task.stage == Stage::Interface { Part::Interface } else { Part::Implementation };
                let earlier = order.needs(unit, part).iter().map(|&unit| match task.stage {
                    Stage::Lower => Task { unit, stage: Stage::Lower },
                    _ => build.interface_task(unit).0,
                });
                let priority = chains[&unit] + u64::from(task.stage == Stage::Lower);
                engine.schedule(&task, Urgency::Prompt(priority), earlier.chain(last).map(|it| engine.handle(&it)));
                last = Some(task);
            }
        }
        self.note_scheduled(build, &targets);
    }
}

impl Build {
    /// Abandons the caller's action if the target's modules have no order.
    pub fn order(&self, target: TargetId) -> &Order {
        self.need(&Ordered(target)).unwrap_or_else(|failure| abandon(failure))
    }

    pub fn compile(&self, target: TargetId, needs_code: bool) -> Result<(), Failure> {
        self.need(&Compiled { target, needs_code: needs_code && !self.plan()[target].target.is_abstract }).copied()
    }
}
