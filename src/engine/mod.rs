//! Takes units through their stages, running only those whose inputs have changed.
//!
//! A stage has a *key*, the hash of its sources and settings, and leaves a *trace*: what it read of other units, item by
//! item, with the answers and its outputs. A trace whose reads still give the same answers stands for a run.

mod index;
mod objects;
mod prefetch;
mod reads;
mod results;
mod run;
mod schedule;
mod settle;
mod trace;

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use pannier_base::{Diagnostic, Name, UnitPath};
use pannier_middle::{Profile, Summary};
use pannier_typing::Interface;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub use self::objects::{Made, Objects};
pub use self::results::Explanation;
use self::schedule::{Cycle, Scheduler};
use self::settle::{Artefact, Settled};
pub use self::trace::Outline;
pub(crate) use self::trace::{decode, encode};
use crate::files::Files;
use crate::locked;
use crate::plan::{Order, Plan, Scanner, UnitId};
use crate::stages::{self, Emittable, Part, Stop, Typed};
use crate::store::{Reach, Store};
use crate::workspace::Origin;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Stage {
    /// Checks an `.mli`, or all those of a recursive pack, or makes a namespace's aliases.
    Interface,
    /// Checks an `.ml` or a generated pack, which gives the interface too if there is no `.mli`.
    Check,
    Lower,
    Emit,
}

impl Stage {
    fn activity(self) -> &'static str {
        match self {
            Self::Interface => "checking the interface of",
            Self::Check => "checking",
            Self::Lower => "lowering",
            Self::Emit => "generating code for",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Task {
    pub unit: UnitId,
    pub stage: Stage,
}

/// How far units are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Goal {
    /// No stage runs.
    Plan,
    Types,
    Objects,
}

/// The outline of each stage as the last build left it.
pub type Outlines = FxHashMap<(UnitPath, Stage), Outline>;

/// Hears how a build is going, on any thread.
pub trait Observer: Sync {
    /// Another build holds the workspace's lock.
    fn waiting(&self) {}

    /// A stage is about to run. The total grows as the build finds which bundled units it needs.
    fn running(&self, _unit: UnitPath, _done: usize, _total: usize) {}

    fn linking(&self, _program: Name) {}
}

/// Hears nothing.
impl Observer for () {}

/// One piece of work, for `--timings`.
#[derive(Clone, Debug)]
pub struct Timing {
    pub name: String,
    pub thread: usize,
    pub start: Instant,
    pub duration: Duration,
}

/// What an engine works with.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub plan: &'a Plan<'a>,
    pub order: &'a Order,
    pub scanner: &'a Scanner<'a>,
    pub files: &'a Files,
    pub store: &'a Store<'a>,
    pub earlier: &'a Outlines,
    pub objects: &'a Objects,
    pub observer: &'a dyn Observer,
    pub profile: Profile,
    pub goal: Goal,
}

pub struct Engine<'a> {
    inputs: Inputs<'a>,
    scheduler: Scheduler<Task>,
    cells: Vec<Cell>,
    /// Errors that belong to no one stage.
    errors: Mutex<Vec<Diagnostic>>,
    timings: Mutex<Vec<Timing>>,
}

impl<'a> std::ops::Deref for Engine<'a> {
    type Target = Inputs<'a>;

    fn deref(&self) -> &Inputs<'a> {
        &self.inputs
    }
}

/// One unit's progress.
#[derive(Default)]
struct Cell {
    /// By stage. A failure has no diagnostics if its cause is another's.
    results: [OnceLock<Result<Settled, Vec<Diagnostic>>>; 3],
    /// Each of these waits for the next stage.
    typed: Mutex<Option<Typed>>,
    code: Mutex<Option<Emittable>>,
    /// Why the first of its stages that ran did.
    reason: OnceLock<String>,
}

impl<'a> Engine<'a> {
    /// Takes every unit of the plan to the goal, on the current pool. Bundled units go only as far as others need.
    pub fn run(inputs: Inputs<'a>) -> Self {
        let cells = inputs.plan.ids().map(|_| Cell::default()).collect();
        let engine =
            Self { inputs, scheduler: Scheduler::new(), cells, errors: Mutex::default(), timings: Mutex::default() };
        if inputs.goal != Goal::Plan {
            if inputs.store.remote.is_some() {
                prefetch::prefetch(&engine);
            }
            engine.add_tasks();
        }
        engine.scheduler.run(&|task| engine.perform(task));
        engine
    }

    fn add_tasks(&self) {
        let (plan, order) = (self.plan, self.order);
        let sequence = order.sequences.concat();
        // The weight of the longest chain of units that starts at each.
        let mut chain = vec![0; self.cells.len()];
        for &unit in sequence.iter().rev() {
            chain[unit.index()] += self.weight(unit);
            for needed in order.needs(unit, Part::Implementation) {
                chain[needed.index()] = chain[needed.index()].max(chain[unit.index()]);
            }
        }
        for &unit in &sequence {
            let (priority, (interface, _)) = (chain[unit.index()], self.interface_task(unit));
            let interfaces = |part| order.needs(unit, part).iter().map(|&needed| self.interface_task(needed).0);
            if interface.stage == Stage::Interface {
                self.scheduler.add(interface, priority, interfaces(Part::Interface));
            }
            if plan[unit].has_code() {
                let check = Task { unit, stage: Stage::Check };
                self.scheduler.add(check, priority, interfaces(Part::Implementation).chain([interface]));
                if self.goal == Goal::Objects {
                    let lower = |&unit: &UnitId| Task { unit, stage: Stage::Lower };
                    let after = order.needs(unit, Part::Implementation).iter().map(lower).chain([check]);
                    self.scheduler.add(lower(&unit), priority + 1, after);
                }
            }
        }
        if let (Goal::Objects, Some(unit)) = (self.goal, plan.standard_library()) {
            self.scheduler.add(Task { unit, stage: Stage::Lower }, u64::MAX, []);
        }
    }

    fn weight(&self, unit: UnitId) -> u64 {
        self.scanner.scan(unit, Part::Implementation).map_or(0, |scan| u64::from(scan.size)) + 2
    }

    fn perform(&self, task: Task) {
        let Task { unit, stage } = task;
        let failure = |stop| match stop {
            Stop::Abandoned => Vec::new(),
            Stop::Panicked(detail) => vec![stages::internal_error(stage.activity(), self.plan[unit].path, &detail)],
        };
        if stage == Stage::Emit {
            return self
                .report(stages::guarded(|| self.emit(unit).err().into_iter().collect()).unwrap_or_else(failure));
        }
        let result = stages::guarded(|| pannier_base::deep(|| settle::settle(self, task)));
        self.cell(unit).results[stage as usize].get_or_init(|| result.map_err(failure).flatten());
        if stage == Stage::Lower {
            locked(&self.cell(unit).typed).take();
            if self.outline(task).is_some() {
                for unit in self.uses(unit).into_iter().filter(|&used| self.plan.origin(used) == Origin::Bundled) {
                    self.scheduler.add(Task { unit, stage: Stage::Lower }, u64::MAX, []);
                }
                self.scheduler.add_leaf(Task { unit, stage: Stage::Emit }, self.weight(unit));
            }
        }
    }

    fn emit(&self, unit: UnitId) -> Result<(), Diagnostic> {
        let Some(key) = self.object_key(unit) else { return Ok(()) };
        let result = self.objects.provide(Objects::name(self.plan[unit].path), key, || run::object(self, unit, key));
        locked(&self.cell(unit).code).take();
        result
    }

    fn cell(&self, unit: UnitId) -> &Cell {
        &self.cells[unit.index()]
    }

    /// The task that makes a unit's interface, and which of its outputs that is.
    fn interface_task(&self, unit: UnitId) -> (Task, usize) {
        let planned = &self.plan[unit];
        let is_inferred = planned.pack().is_some() || (planned.has_code() && planned.interface().is_none());
        match self.plan.recursive_group(unit) {
            Some((pack, index)) => (Task { unit: pack, stage: Stage::Interface }, index),
            None => (Task { unit, stage: if is_inferred { Stage::Check } else { Stage::Interface } }, 0),
        }
    }

    /// The unit in whose scope a task looks up names.
    fn viewer(&self, task: Task) -> UnitId {
        let planned = &self.plan[task.unit];
        let is_group = task.stage == Stage::Interface && planned.pack().is_some();
        planned.members.first().copied().filter(|_| is_group).unwrap_or(task.unit)
    }

    fn resolve(&self, viewer: UnitId, name: Name) -> Option<UnitPath> {
        self.plan.resolve(viewer, name).map(|unit| self.plan[unit].path)
    }

    /// The remote cache lacks the later stages of a unit if it lacked an earlier one.
    fn reach(&self, unit: UnitId) -> Reach {
        if self.cell(unit).reason.get().is_some() { Reach::AtHand } else { Reach::Anywhere }
    }

    fn remembered(&self, task: Task) -> Option<&'a Outline> {
        self.inputs.earlier.get(&(self.plan[task.unit].path, task.stage))
    }

    /// The outline of a task that has succeeded.
    fn outline(&self, task: Task) -> Option<&Outline> {
        let settled = self.cell(task.unit).results[task.stage as usize].get()?.as_ref().ok()?;
        settled.outline.as_ref().or_else(|| self.remembered(task))
    }

    /// Has a task done, and abandons the caller's stage if it failed.
    fn need(&self, task: Task) -> &Settled {
        let result = &self.cell(task.unit).results[task.stage as usize];
        if result.get().is_none()
            && let Err(cycle) = self.scheduler.need(task, &|task| self.perform(task))
        {
            self.report(vec![self.show(&cycle)]);
        }
        result.get().and_then(|result| result.as_ref().ok()).unwrap_or_else(|| stages::abandon())
    }

    fn settled(&self, task: Task) -> &Outline {
        self.need(task);
        self.outline(task).unwrap_or_else(|| stages::abandon())
    }

    /// A unit's interface. Call it within [`stages::guarded`].
    pub fn interface(&self, unit: UnitId) -> Arc<Interface> {
        let (task, index) = self.interface_task(unit);
        let Artefact::Interfaces(interfaces) = self.need(task).artefact(self, task) else {
            unreachable!("only lowering makes a summary")
        };
        interfaces[index].clone()
    }

    /// A unit's summary, if it has code. Call it within [`stages::guarded`].
    pub fn summary(&self, unit: UnitId) -> Option<Arc<Summary>> {
        let task = self.plan[unit].has_code().then_some(Task { unit, stage: Stage::Lower })?;
        if let Artefact::Summary(summary) = self.need(task).artefact(self, task) { Some(summary.clone()) } else { None }
    }

    /// A cycle that scanning could not see, since it goes through an alias. It reads the same whichever thread met it.
    fn show(&self, Cycle(tasks): &Cycle<Task>) -> Diagnostic {
        let mut units: Vec<UnitId> = tasks.iter().map(|task| task.unit).collect();
        units.dedup();
        let first = (0..units.len()).min_by_key(|&index| units[index]).unwrap_or_default();
        units.rotate_left(first);
        let names: Vec<_> = units.iter().chain(&units[..1]).map(|&unit| self.plan[unit].path.to_string()).collect();
        let place = self.plan[units[0]].file().map(|file| file.start()).unwrap_or_default();
        Diagnostic::error(place, format!("These modules form a dependency cycle: {}.", names.join(" -> ")))
            .note("Move what they share into a module of its own.")
    }

    fn report(&self, errors: Vec<Diagnostic>) {
        locked(&self.errors).extend(errors);
    }

    fn explain(&self, unit: UnitId, reason: String) {
        // The interfaces of a recursive pack are its members'.
        let is_group = self.plan[unit].pack().is_some_and(|pack| pack.recursive)
            && self.outline(Task { unit, stage: Stage::Interface }).is_none();
        for &member in self.plan[unit].members.iter().filter(|_| is_group) {
            self.cell(member)
                .reason
                .get_or_init(|| format!("the interfaces of {} are checked together", self.plan[unit].path));
        }
        self.cell(unit).reason.get_or_init(|| reason);
    }

    fn timed<T>(&self, task: Task, work: impl FnOnce() -> T) -> T {
        let (path, (done, total)) = (self.plan[task.unit].path, self.scheduler.progress());
        self.observer.running(path, done, total);
        let start = Instant::now();
        let result = work();
        locked(&self.timings).push(Timing::since(start, format!("{:?} {path}", task.stage)));
        result
    }
}

impl Timing {
    pub fn since(start: Instant, name: String) -> Self {
        Self { name, thread: rayon::current_thread_index().unwrap_or_default(), start, duration: start.elapsed() }
    }
}
