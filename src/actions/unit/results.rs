//! What commands other than `build` ask of compiled units.

use std::sync::Arc;

use pannier_base::{Diagnostic, Name, UnitPath};
use pannier_middle::{ProgramUnit, Summaries, duplicated_state};
use pannier_syntax::Warnings;
use pannier_typing::{Imports, Interface, Query};

use super::reads::Recorder;
use super::stage::{self, Read, Reads};
use super::{Stage, Task, run};
use crate::actions::{Build, Explanation};
use crate::engine::trace::{Blob, Trace, decode, encode};
use crate::locked;
use crate::plan::{TargetId, UnitId};
use crate::stages::{Lowered, Observe};
use crate::store::Entries;
use crate::workspace::Origin;

impl Build {
    /// The warnings that only a whole program shows.
    pub(in crate::actions) fn program_warnings(&self, units: &[UnitId]) -> Vec<Diagnostic> {
        let plan = self.plan();
        let describe = |&unit: &UnitId| {
            let warnings =
                if plan.origin(unit) == Origin::Own { plan[unit].flags.warnings } else { Warnings::silent() };
            ProgramUnit { pack_use: &self.code(unit).pack_use, packs: &plan[unit].packs, warnings }
        };
        let has_packs = units.iter().any(|&unit| plan[unit].pack().is_some());
        duplicated_state(&units.iter().filter(|_| has_packs).map(describe).collect::<Vec<_>>())
    }

    /// One for each file of the workspace for which a stage ran.
    pub(in crate::actions) fn compiled(&self) -> Vec<Explanation> {
        let plan = self.plan();
        let explain = |(&unit, reason): (&UnitId, &String)| {
            let is_shown = plan[unit].pack().is_none() && plan.origin(unit) != Origin::Bundled;
            Some(Explanation {
                subject: plan[unit].file().filter(|file| is_shown && file.declaration().is_none())?.path.to_string(),
                reason: reason.clone(),
            })
        };
        let mut all: Vec<_> = locked(&self.units.reasons).iter().filter_map(explain).collect();
        all.sort();
        all.dedup_by(|one, other| one.subject == other.subject);
        all
    }

    /// What checking a unit read of another's interface.
    pub fn queries(&self, reader: UnitId, read: UnitId) -> Vec<Query> {
        let (path, mut queries) = (self.plan()[read].path, Vec::new());
        for task in [Stage::Interface, Stage::Check].map(|stage| Task { unit: reader, stage }) {
            let Some(outline) = self.engine.finished(&task).map(|settled| &settled.outline) else { continue };
            let Some(position) = outline.units.iter().position(|&(unit, _)| unit == path) else { continue };
            let stored = outline.trace(self).unwrap_or_else(|| stage::repeat(self, task).1);
            let reads = decode::<Reads>(&stored.body.details.0).and_then(|reads| reads.into_iter().nth(position));
            let query = |read| if let Read::Interface(query, _) = read { Some(query) } else { None };
            queries.extend(reads.into_iter().flatten().filter_map(query));
        }
        queries
    }

    /// A way to interfaces as `viewer` sees them, for work that is not cached.
    pub fn imports(&self, viewer: UnitId) -> impl Imports {
        Recorder::new(self, Task { unit: viewer, stage: Stage::Check })
    }

    /// A way to the interfaces of a target and its libraries, by their paths alone.
    pub fn interfaces_in(&self, target: TargetId) -> impl Imports {
        struct Reach<'a>(&'a Build, TargetId);
        impl Imports for Reach<'_> {
            fn resolve(&self, _: Name) -> Option<UnitPath> {
                None
            }

            fn read(&self, unit: UnitPath, _: Query) -> Option<Arc<Interface>> {
                self.0.plan().find(self.1, unit).map(|unit| self.0.interface(unit))
            }

            fn visible(&self) -> Vec<Name> {
                Vec::new()
            }
        }
        Reach(self, target)
    }

    /// A way to summaries, for work that is not cached.
    pub fn summaries(&self, viewer: UnitId) -> impl Summaries {
        Recorder::new(self, Task { unit: viewer, stage: Stage::Lower })
    }

    /// Checks and lowers a unit whatever the cache holds.
    pub fn lower_again(&self, unit: UnitId, observe: Observe) -> Result<Lowered, Vec<Diagnostic>> {
        let ((_, typed), _) = run::check(self, unit, &self.imports(unit))?;
        let (setting, audience) = (run::setting(self, unit), run::audience(self, unit));
        Ok(setting.lower_observed(&typed, self.options.profile, audience, &self.summaries(unit), observe)?.0)
    }

    /// These units, and all that compiling or running them takes.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = UnitId>) -> Vec<UnitId> {
        let read = |unit: UnitId| {
            let tasks = [Stage::Interface, Stage::Check, Stage::Lower].map(|stage| Task { unit, stage });
            let outlines = tasks.into_iter().filter_map(|task| Some(&self.engine.finished(&task)?.outline));
            let paths = outlines
                .flat_map(|it| it.units.iter().map(|it| it.0).chain(it.code.iter().flat_map(|it| it.uses.clone())));
            paths.filter_map(move |path| self.plan().find(unit.target, path)).chain(self.plan()[unit].parent)
        };
        crate::plan::graph::depth_first(roots, read).order
    }

    /// The entries of the store that settle these units, each with only the trace that held.
    pub fn entries(&self, units: &[UnitId]) -> Entries {
        let mut entries = Entries::new();
        let tasks = units
            .iter()
            .flat_map(|&unit| [Stage::Interface, Stage::Check, Stage::Lower].map(|stage| Task { unit, stage }));
        for outline in tasks.filter_map(|task| Some(&self.engine.finished(&task)?.outline)) {
            let trace = outline.trace(self).map(|trace| Trace { outline: Blob(encode(outline)), ..trace });
            entries.extend(trace.map(|trace| (outline.key, encode(&vec![trace]))));
        }
        let lowered: Vec<_> = units
            .iter()
            .copied()
            .filter(|&unit| self.engine.finished(&Task { unit, stage: Stage::Lower }).is_some())
            .collect();
        entries.extend(
            lowered
                .iter()
                .map(|&unit| self.object_key(unit, self.platform()))
                .zip(self.objects_of(&lowered).into_iter().map(<[u8]>::to_vec)),
        );
        entries
    }
}
