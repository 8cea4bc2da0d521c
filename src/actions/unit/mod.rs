//! The actions that take one unit through the compiler's stages.

mod index;
mod inferred;
mod prefetch;
mod reads;
mod results;
mod run;
mod stage;
mod synopsis;
mod viewpoint;

use std::sync::{Arc, Mutex};

use pannier_base::{Fingerprint, Name, Platform, SourcePath, UnitPath};
use pannier_middle::Summary;
use pannier_typing::Interface;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

pub use self::index::Shelf;
pub use self::prefetch::prefetch;
use self::stage::{Artefact, Code, Outline, Settled};
pub use self::viewpoint::Viewpoint;
use super::step::Step;
use super::{Build, Goal};
use crate::engine::{Action, Failure, Label, Urgency, abandon};
use crate::plan::{TargetId, UnitId};
use crate::stages::{Emittable, Typed};
use crate::store::Reach;
use crate::workspace::{Origin, Source};
use crate::{files, locked};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Stage {
    /// Checks an `.mli`, or all those of a recursive pack, or makes a namespace's aliases.
    Interface,
    /// Checks an `.ml` or a generated pack, which gives the interface too if there is no `.mli`.
    Check,
    Lower,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Task {
    pub unit: UnitId,
    pub stage: Stage,
}

/// What one stage leaves for the next, which is never stored.
#[derive(Default)]
pub struct Units {
    typed: Mutex<FxHashMap<UnitId, Typed>>,
    code: Mutex<FxHashMap<UnitId, Arc<Emittable>>>,
    routines: pannier_codegen::Routines,
    /// The targets whose typed trees are worth keeping.
    pub lowered: Mutex<FxHashSet<TargetId>>,
    /// Why the first of a unit's stages that ran did.
    reasons: Mutex<FxHashMap<UnitId, String>>,
}

/// Bundled units are found to be needed late, and all else waits for them.
pub const BUNDLED: Urgency = Urgency::Prompt(u64::MAX);

impl Action<Build> for Task {
    type Output = Settled;

    fn perform(&self, build: &Build) -> Result<Settled, Failure> {
        let (Self { unit, stage }, plan) = (*self, build.plan());
        if build.is_cancelled() {
            return Err(Failure::REPORTED);
        }
        let is_own = plan.origin(unit) == Origin::Own;
        let result = stage::settle(build, *self);
        if stage == Stage::Lower {
            locked(&build.units.typed).remove(&unit);
        }
        let settled = result.map_err(|failure| {
            Failure::Errors(failure.into_errors().into_iter().filter(|found| is_own || found.is_fatal()).collect())
        })?;
        build.warn(if is_own { &settled.outline.warnings } else { &[] });
        if let Some(code) = &settled.outline.code {
            for unit in build.used_by(unit, code).filter(|&used| plan.origin(used) == Origin::Bundled) {
                build.engine.schedule(&Self { unit, stage }, BUNDLED, []);
            }
            // In a cross build, only a link knows which platforms a unit is needed for.
            if build.options.goal == Goal::Programs && !build.is_cross() {
                build.engine.schedule(
                    &Emit(unit, Platform::HOST),
                    Urgency::Leaf(build.weight(unit)),
                    [build.engine.handle(self)],
                );
            }
        }
        Ok(settled)
    }

    fn label(&self, build: &Build) -> Option<Label> {
        let unit = &build.plan()[self.unit];
        Some(Label { name: unit.path.to_string(), span: unit.file().map(Source::start).unwrap_or_default() })
    }
}

/// Writes a unit's object file. It is a copy, so that trimming the cache cannot disturb a link.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Emit(pub UnitId, pub Platform);

impl Emit {
    /// The file that it will write, and the key of that.
    pub fn output(&self, build: &Build) -> (SourcePath, Fingerprint) {
        let Self(unit, platform) = *self;
        let variant = build.plan().target_of(unit).variant.map(|variant| format!(".{variant}")).unwrap_or_default();
        let name = match build.plan()[unit].path {
            path if path.is_application() => crate::store::hex(Fingerprint::of(&path)),
            path => path.as_str().replace(':', "."),
        };
        (build.internal_for(platform, &format!("{name}{variant}.o")), build.object_key(unit, platform))
    }
}

impl Action<Build> for Emit {
    type Output = ();

    fn perform(&self, build: &Build) -> Result<(), Failure> {
        let (&Self(unit, platform), (path, key)) = (self, self.output(build));
        let result = Step::routine(path, &key)
            .run(build, |run| Ok(files::write(&run.output(path)?, &run::object(build, unit, platform)?, false)?));
        run::take_code(build, unit);
        build.store.back_up(key);
        result
    }
}

/// Gives the bytes of a unit's object file, and writes nothing in the workspace.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Object(UnitId);

impl Action<Build> for Object {
    type Output = Vec<u8>;

    fn perform(&self, build: &Build) -> Result<Vec<u8>, Failure> {
        Ok(run::object(build, self.0, build.platform())?)
    }
}

/// Each of these abandons the caller's action if a stage that it needs has failed.
impl Build {
    /// The task that makes a unit's interface, and which of its outputs that is.
    pub(super) fn interface_task(&self, unit: UnitId) -> (Task, usize) {
        let planned = &self.plan()[unit];
        let is_inferred = planned.pack().is_some() || (planned.has_code() && planned.interface().is_none());
        match self.plan().recursive_group(unit) {
            Some((pack, index)) => (Task { unit: pack, stage: Stage::Interface }, index),
            None => (Task { unit, stage: if is_inferred { Stage::Check } else { Stage::Interface } }, 0),
        }
    }

    /// The unit in whose scope a task looks up names.
    fn viewer(&self, task: Task) -> UnitId {
        let planned = &self.plan()[task.unit];
        let is_group = task.stage == Stage::Interface && planned.pack().is_some();
        // A functor's scope has its own parameters too.
        let is_functor = |&member: &UnitId| self.plan()[member].pack().is_some_and(|it| !it.parameters.is_empty());
        planned.members.iter().copied().filter(|_| is_group).min_by_key(is_functor).unwrap_or(task.unit)
    }

    fn resolve(&self, viewer: UnitId, name: Name) -> Option<UnitPath> {
        self.plan().resolve(viewer, name).map(|unit| self.plan()[unit].path)
    }

    /// The remote cache lacks the later stages of a unit if it lacked an earlier one.
    fn reach(&self, unit: UnitId) -> Reach {
        if locked(&self.units.reasons).contains_key(&unit) { Reach::AtHand } else { Reach::Anywhere }
    }

    fn will_lower(&self, unit: UnitId) -> bool {
        self.options.goal >= Goal::Code || locked(&self.units.lowered).contains(&unit.target)
    }

    fn stage(&self, task: Task) -> &Settled {
        self.need(&task).unwrap_or_else(|failure| abandon(failure))
    }

    fn settled(&self, task: Task) -> &Outline {
        &self.stage(task).outline
    }

    pub fn interface(&self, unit: UnitId) -> Arc<Interface> {
        let (task, index) = self.interface_task(unit);
        let Artefact::Interfaces(interfaces) = self.stage(task).artefact(self, task) else {
            unreachable!("only lowering makes a summary")
        };
        interfaces[index].clone()
    }

    /// A unit's summary, if it has code.
    pub fn summary(&self, unit: UnitId) -> Option<Arc<Summary>> {
        let task = self.plan()[unit].has_code().then_some(Task { unit, stage: Stage::Lower })?;
        if let Artefact::Summary(summary) = self.stage(task).artefact(self, task) {
            Some(summary.clone())
        } else {
            None
        }
    }

    fn used_by<'a>(&'a self, unit: UnitId, code: &'a Code) -> impl Iterator<Item = UnitId> {
        let plan = self.plan();
        // Foreign code may raise `Unix_error`, or call a primitive of `unix`, where no OCaml code names the library.
        let has_foreign_code = || plan.closure([unit.target]).iter().any(|&part| plan[part].target.foreign.has_code());
        let for_foreign_code =
            (plan.main(unit.target) == Some(unit) && has_foreign_code()).then(pannier_middle::unix_primitives);
        let used = code.uses.iter().copied().chain(for_foreign_code).filter_map(move |it| plan.find(unit.target, it));
        used.filter(move |&used| used != unit && self.plan()[used].has_code())
    }

    /// The units with code that a unit's code names.
    pub fn uses(&self, unit: UnitId) -> Vec<UnitId> {
        self.used_by(unit, self.code(unit)).collect()
    }

    /// The fingerprint of a unit's summary, and what else its lowering left.
    fn lowered(&self, unit: UnitId) -> (Fingerprint, &Code) {
        if let Some((summary, code)) = self.made(unit).and_then(|made| made.lowered.as_ref()) {
            return (*summary, code);
        }
        let Outline { outputs, code, .. } = self.settled(Task { unit, stage: Stage::Lower });
        (outputs[0], code.as_ref().expect("lowering leaves code"))
    }

    fn code(&self, unit: UnitId) -> &Code {
        self.lowered(unit).1
    }

    fn object_key(&self, unit: UnitId, platform: Platform) -> Fingerprint {
        self.code(unit).object_key(platform)
    }

    /// The bytes of these units' object files.
    pub fn objects_of(&self, units: &[UnitId]) -> Vec<&[u8]> {
        let objects = self.need_all(units.iter().map(|&unit| Object(unit))).unwrap_or_else(|failure| abandon(failure));
        objects.into_iter().map(Vec::as_slice).collect()
    }

    fn explain(&self, unit: UnitId, reason: String) {
        let planned = &self.plan()[unit];
        // The interfaces of a recursive pack are its members'.
        let is_group = planned.pack().is_some_and(|pack| pack.recursive)
            && self.engine.finished(&Task { unit, stage: Stage::Interface }).is_none();
        let mut reasons = locked(&self.units.reasons);
        for &member in planned.members.iter().filter(|_| is_group) {
            reasons.entry(member).or_insert_with(|| format!("the interfaces of {} are checked together", planned.path));
        }
        reasons.entry(unit).or_insert(reason);
    }
}
