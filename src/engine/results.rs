//! What an engine has to show once it has run, in orders that do not depend on timing.

use pannier_base::{Diagnostic, Fingerprint, Name};
use pannier_middle::Summaries;
use pannier_middle::{ProgramUnit, duplicated_state};
use pannier_syntax::Warnings;
use pannier_typing::{Imports, Query};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::reads::Recorder;
use super::trace::{self, Read, Reads, Trace};
use super::{Engine, Outlines, Stage, Task, Timing};
use super::{run, settle};
use crate::locked;
use crate::plan::UnitId;
use crate::stages::{Lowered, Observe};
use crate::store::{Entries, Reach};
use crate::workspace::Origin;

const TRACED: [Stage; 3] = [Stage::Interface, Stage::Check, Stage::Lower];

/// Why a unit was compiled.
#[derive(Clone, Debug, Serialize)]
pub struct Explanation {
    pub file: Name,
    pub reason: String,
}

impl Engine<'_> {
    /// Every error, and the warnings of the workspace's own units, whether they ran now or earlier.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        for task in self.plan.ids().flat_map(|unit| TRACED.map(|stage| Task { unit, stage })) {
            let is_own = self.plan.origin(task.unit) == Origin::Own;
            match self.cell(task.unit).results[task.stage as usize].get() {
                Some(Err(diagnostics)) => {
                    all.extend(diagnostics.iter().filter(|found| is_own || found.is_fatal()).cloned())
                }
                _ if is_own => {
                    all.extend(self.outline(task).iter().flat_map(|outline| outline.warnings.iter().cloned()))
                }
                _ => {}
            }
        }
        let mut others = locked(&self.errors).clone();
        others.sort_by(|one, other| (one.span, &one.message).cmp(&(other.span, &other.message)));
        all.extend(others);
        all.extend(self.program_warnings());
        // Programs that share a file each check it.
        let mut seen = FxHashSet::default();
        all.retain(|diagnostic| seen.insert((diagnostic.span, diagnostic.message.clone())));
        all
    }

    /// The warnings that only a whole program shows.
    fn program_warnings(&self) -> Vec<Diagnostic> {
        let plan = self.plan;
        let describe = |unit: UnitId| {
            let pack_use = &self.outline(Task { unit, stage: Stage::Lower })?.code.as_ref()?.pack_use;
            let is_own = plan.origin(unit) == Origin::Own;
            let warnings = if is_own { plan.target_of(unit).flags.warnings } else { Warnings::silent() };
            Some(ProgramUnit { pack_use, packs: &plan[unit].packs, warnings })
        };
        let has_packs = plan.ids().any(|unit| plan[unit].pack().is_some());
        let programs = (0..plan.targets.len()).filter(|&target| has_packs && !plan.targets[target].target.is_library());
        let units = programs.map(|target| self.order.program(plan, target, |unit| self.uses(unit)));
        units.flat_map(|units| duplicated_state(&units.into_iter().filter_map(describe).collect::<Vec<_>>())).collect()
    }

    /// One for each file of the workspace for which a stage ran.
    pub fn explanations(&self) -> Vec<Explanation> {
        let explain = |unit: UnitId| {
            let file = self.plan[unit].file().filter(|_| self.plan[unit].pack().is_none())?.path;
            Some(Explanation { file, reason: self.cell(unit).reason.get()?.clone() })
        };
        let mut all: Vec<_> =
            self.plan.ids().filter(|&unit| self.plan.origin(unit) != Origin::Bundled).filter_map(explain).collect();
        all.sort_by_key(|explanation| explanation.file);
        all.dedup_by_key(|explanation| explanation.file);
        all
    }

    pub fn take_timings(&self) -> Vec<Timing> {
        std::mem::take(&mut locked(&self.timings))
    }

    /// The units with code that a lowered unit names.
    pub fn uses(&self, unit: UnitId) -> Vec<UnitId> {
        let code = self.outline(Task { unit, stage: Stage::Lower }).and_then(|outline| outline.code.as_ref());
        let used = code.iter().flat_map(|code| &code.uses).filter_map(|&path| self.plan.find(path));
        used.filter(|&used| used != unit && self.plan[used].has_code()).collect()
    }

    pub fn object_key(&self, unit: UnitId) -> Option<Fingerprint> {
        Some(self.outline(Task { unit, stage: Stage::Lower })?.code.as_ref()?.object)
    }

    /// The bytes of a lowered unit's object file.
    pub fn object(&self, unit: UnitId) -> Result<Vec<u8>, Diagnostic> {
        super::run::object(self, unit, self.object_key(unit).unwrap_or_else(|| crate::stages::abandon()))
    }

    /// What checking a unit read of another's interface. Call it within [`crate::stages::guarded`].
    pub fn queries(&self, reader: UnitId, read: UnitId) -> Vec<Query> {
        let path = self.plan[read].path;
        let mut queries = Vec::new();
        for task in [Stage::Interface, Stage::Check].map(|stage| Task { unit: reader, stage }) {
            let Some(outline) = self.outline(task) else { continue };
            let Some(position) = outline.units.iter().position(|&(unit, _)| unit == path) else { continue };
            let stored = Trace::of(self.store, outline).unwrap_or_else(|| settle::repeat(self, task).1);
            let reads = trace::decode::<Reads>(&stored.reads.0).and_then(|reads| reads.into_iter().nth(position));
            let query = |read| if let Read::Interface(query, _) = read { Some(query) } else { None };
            queries.extend(reads.into_iter().flatten().filter_map(query));
        }
        queries
    }

    /// A way to interfaces as `viewer` sees them, for work that is not cached.
    pub fn imports(&self, viewer: UnitId) -> impl Imports {
        Recorder::new(self, Task { unit: viewer, stage: Stage::Check })
    }

    /// A way to summaries, for work that is not cached.
    pub fn summaries(&self, viewer: UnitId) -> impl Summaries {
        Recorder::new(self, Task { unit: viewer, stage: Stage::Lower })
    }

    /// Checks and lowers a unit whatever the cache holds. Call it within [`crate::stages::guarded`].
    pub fn lower_again(&self, unit: UnitId, observe: Observe) -> Result<Lowered, Vec<Diagnostic>> {
        let ((_, typed), _) = run::check(self, unit, &self.imports(unit))?;
        let (setting, audience) = (run::setting(self, unit), run::audience(self, unit));
        Ok(setting.lower_observed(&typed, self.profile, audience, &self.summaries(unit), observe)?.0)
    }

    /// The entries of the store that settle a unit, each with only the trace that held.
    pub fn entries(&self, unit: UnitId) -> Entries {
        let outlines = TRACED.into_iter().filter_map(|stage| self.outline(Task { unit, stage }));
        let traces = outlines.filter_map(|outline| {
            let trace = Trace { outline: outline.clone(), ..Trace::of(self.store, outline)? };
            Some((outline.key, trace::encode(&vec![trace])))
        });
        traces
            .chain(self.object_key(unit).and_then(|key| Some((key, self.store.get(key, Reach::AtHand).next()?))))
            .collect()
    }

    /// The outlines that differ from the last build's.
    pub fn into_outlines(self) -> Outlines {
        let plan = self.inputs.plan;
        let mut outlines = Outlines::default();
        for (unit, cell) in plan.ids().zip(self.cells) {
            for (stage, result) in TRACED.into_iter().zip(cell.results) {
                let outline = result.into_inner().and_then(|result| result.ok()?.outline);
                outlines.extend(outline.map(|outline| ((plan[unit].path, stage), outline)));
            }
        }
        outlines
    }
}
