//! What all the stages of one target came to. It stands for them while the target's sources, and the units that they read
//! in other targets, stay the same. So an edit that no other unit can see visits the units of one target only.

use pannier_base::{Diagnostic, Fingerprint, UnitPath};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::reads::{self, Side};
use super::stage::{Code, Outline};
use super::{Stage, Task};
use crate::actions::compile::{Compiled, Ordered};
use crate::actions::file::Make;
use crate::actions::{Build, EARLY, Goal};
use crate::engine::{Action, Failure};
use crate::plan::{TargetId, UnitId};
use crate::stages::Part;
use crate::workspace::{Content, Origin, Source};

#[derive(Clone, Serialize, Deserialize)]
pub struct Synopsis {
    /// The numbers of the units in their order.
    sequence: Vec<usize>,
    /// The units that were read in other targets, each as a whole.
    reads: Vec<(UnitPath, Side, Fingerprint)>,
    /// For each unit. Of a dependency, only those that something reached have made anything.
    units: Vec<Made>,
    /// Whether the target was compiled as a whole, and then the warnings of that.
    pub is_whole: bool,
    pub warnings: Vec<Vec<Diagnostic>>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Made {
    pub interface: Option<Fingerprint>,
    /// The summary, and the rest.
    pub lowered: Option<(Fingerprint, Code)>,
}

/// Gives the synopsis that a target has for its present sources.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Recall(TargetId);

impl Action<Build> for Recall {
    type Output = Option<Synopsis>;

    fn perform(&self, build: &Build) -> Result<Self::Output, Failure> {
        // Only its stages can offer their results to a remote cache that has not seen them.
        let is_owed = build.store.is_remote_new && build.store.remote.is_some();
        let slot = slot(build, self.0).filter(|_| !is_owed);
        Ok(slot.and_then(|slot| build.traces.recall(slot, || key(build, self.0))))
    }
}

/// Tells whether that synopsis would read the same in other targets now.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Holds(TargetId);

impl Action<Build> for Holds {
    type Output = bool;

    fn perform(&self, build: &Build) -> Result<bool, Failure> {
        let is_same = |&(unit, side, before): &_| reads::whole(build, self.0, side, unit) == before;
        Ok(build.recalled(self.0).is_some_and(|synopsis| synopsis.reads.iter().all(is_same)))
    }
}

/// Absent where there is no synopsis. The commands that only look at units go through every stage's own trace.
fn slot(build: &Build, target: TargetId) -> Option<Fingerprint> {
    let target = &build.plan()[target].target;
    let is_kept = build.options.goal == Goal::Programs && !build.folder.is_aside && target.origin != Origin::Bundled;
    is_kept.then(|| Fingerprint::of(&("synopsis", target.name.text, target.folder, target.variant)))
}

fn key(build: &Build, target: TargetId) -> Option<Fingerprint> {
    let (plan, structure) = (build.plan(), build.plan()[target].structure?);
    let parts = |unit: UnitId| [Part::Interface, Part::Implementation].map(|part| plan[unit].source(part));
    let sources: Vec<&Source> = plan.units(target).flat_map(parts).flatten().collect();
    let made = |source: &&Source| {
        if let Content::Made(file) = source.content.last() { Some(Make(file.clone())) } else { None }
    };
    build.need_all(sources.iter().filter_map(made)).ok()?;
    let texts: Vec<_> = sources.into_iter().map(|source| build.fingerprint(source).ok()).collect::<Option<_>>()?;
    Some(Fingerprint::of(&(structure, build.options.profile, texts)))
}

impl Synopsis {
    /// Whether it has all that a unit's stages make.
    pub fn covers(&self, build: &Build, unit: UnitId) -> bool {
        let Made { interface, lowered } = &self.units[unit.index];
        interface.is_some() && lowered.is_some() == build.plan()[unit].has_code()
    }
}

impl Build {
    /// Looks at the sources of these targets, in parallel.
    pub(in crate::actions) fn recall_all(&self, targets: &[TargetId]) {
        let recalls: Vec<_> = targets.iter().map(|&target| self.engine.handle(&Recall(target))).collect();
        self.engine.start_all(self, &recalls, EARLY);
    }

    /// A target's synopsis, if its own sources are the same. Only the order of its units is certain to be right.
    pub(in crate::actions) fn recalled(&self, target: TargetId) -> Option<&Synopsis> {
        self.need(&Recall(target)).ok()?.as_ref()
    }

    /// The same, if it holds in every way. That may take compiling what the target reads.
    pub(in crate::actions) fn synopsis(&self, target: TargetId) -> Option<&Synopsis> {
        matches!(self.need(&Holds(target)), Ok(true)).then(|| self.recalled(target))?
    }

    pub(super) fn made(&self, unit: UnitId) -> Option<&Made> {
        Some(&self.synopsis(unit.target)?.units[unit.index])
    }

    /// A target's units in their order.
    pub(in crate::actions) fn sequence(&self, target: TargetId) -> Vec<UnitId> {
        match self.recalled(target) {
            Some(synopsis) => synopsis.sequence.iter().map(|&index| UnitId { target, index }).collect(),
            None => self.order(target).sequence.clone(),
        }
    }

    /// Call it when every action has ended, and none has failed.
    pub(in crate::actions) fn keep_synopses(&self) {
        for target in self.plan().targets() {
            if let Some(slot) = slot(self, target)
                && let Some(synopsis) = self.sum_up(target)
                && let Some(key) = key(self, target)
            {
                self.traces.keep(slot, key, &synopsis);
            }
        }
    }

    /// Gives nothing if this build has nothing to add.
    fn sum_up(&self, target: TargetId) -> Option<Synopsis> {
        let (plan, is_whole) = (self.plan(), self.engine.finished(&Compiled { target, needs_code: true }).is_some());
        let outline = |task: Task| Some(&self.engine.finished(&task)?.outline);
        let stages = |unit| [Stage::Interface, Stage::Check, Stage::Lower].map(|stage| Task { unit, stage });
        let held = self.engine.finished(&Holds(target)).filter(|holds| **holds).and_then(|_| self.recalled(target));
        let mut synopsis = match held {
            Some(held) => {
                let is_new =
                    |unit| !held.covers(self, unit) && stages(unit).into_iter().any(|it| outline(it).is_some());
                (!held.is_whole && (is_whole || plan.units(target).any(is_new))).then(|| held.clone())?
            }
            None => Synopsis {
                sequence: self.engine.finished(&Ordered(target))?.sequence.iter().map(|unit| unit.index).collect(),
                reads: Vec::new(),
                units: plan.units(target).map(|_| Made::default()).collect(),
                is_whole,
                warnings: Vec::new(),
            },
        };
        (synopsis.is_whole, synopsis.warnings) = (is_whole, Vec::new());
        let mut seen: FxHashSet<_> = synopsis.reads.iter().map(|&(unit, side, _)| (unit, side)).collect();
        for (unit, made) in plan.units(target).zip(&mut synopsis.units) {
            let (task, index) = self.interface_task(unit);
            made.interface = made.interface.or_else(|| Some(outline(task)?.outputs[index]));
            for task in stages(unit) {
                let Some(Outline { units, outputs, code, warnings, .. }) = outline(task) else { continue };
                let side = Side::read_by(task.stage);
                let is_outside = |path| plan.find(target, path).is_none_or(|read| read.target != target);
                let reads = units.iter().filter(|&&(path, _)| seen.insert((path, side)) && is_outside(path));
                synopsis.reads.extend(reads.map(|&(path, whole)| (path, side, whole)));
                if plan.origin(unit) == Origin::Own && !warnings.is_empty() {
                    synopsis.warnings.push(warnings.clone());
                }
                if let Some(code) = code {
                    made.lowered = Some((outputs[0], code.clone()));
                }
            }
        }
        Some(synopsis)
    }
}
