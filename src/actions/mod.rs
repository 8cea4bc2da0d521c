//! What can be done, each kind in a file of its own, and the [`Build`] that all the actions of one run share.

mod c;
mod cargo;
mod compile;
mod confine;
mod cram;
mod cross;
mod describe;
mod difference;
mod expand;
mod file;
mod folder;
mod foreign;
mod headers;
mod link;
mod planning;
mod prepare;
mod recipe;
mod rule;
mod scan;
mod step;
mod test;
mod unit;
mod want;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pannier_base::{Diagnostic, Name, Platform, SourcePath};
use pannier_middle::Profile;
use rustc_hash::FxHashSet;
use serde::Serialize;

pub use self::c::C_WARNING;
pub use self::describe::Described;
pub use self::folder::{Folder, clean};
pub use self::test::{TestResult, Verdict};
pub use self::unit::{Shelf, Viewpoint};
pub use self::want::Lacking;
use crate::engine::trace::{Arriving, Memory, Traces};
use crate::engine::{self, Action, Engine, Failure};
use crate::files::{Bytes, Files, Stamp};
use crate::locked;
use crate::plan::Plan;
use crate::store::Store;
use crate::workspace::Word;

/// How far the targets that a command names are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum Goal {
    Types,
    /// Lowered, with no object written.
    Code,
    Programs,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Options {
    pub goal: Goal,
    pub profile: Profile,
    /// If this is `pannier test`, the time that a test is allowed.
    pub test_timeout: Option<Duration>,
    /// Expected outputs that differ are replaced.
    pub promotes: bool,
    /// The platform to build for, if one is named.
    pub target: Option<Platform>,
}

impl Options {
    pub fn platform(&self) -> Platform {
        self.target.unwrap_or(Platform::HOST)
    }
}

/// Hears how a build is going, on any thread.
pub trait Observer: Send + Sync {
    /// Another build holds the workspace's lock.
    fn waiting(&self) {}

    /// An action is about to do real work. The total grows as the build finds more.
    fn running(&self, _name: &str, _done: usize, _total: usize) {}

    /// A rule has succeeded, and had this to say.
    fn printed(&self, _text: &[u8]) {}
    /// Whether the outcome is no longer wanted. Once that is so it must stay so, and no more units are started.
    fn is_cancelled(&self) -> bool {
        false
    }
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

/// Why some work was done.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Explanation {
    pub subject: String,
    pub reason: String,
}

/// What the actions have to say, beside their outputs and errors.
#[derive(Default)]
pub struct Log {
    /// Errors and warnings, in an order that does not depend on timing once the build has finished.
    pub diagnostics: Vec<Vec<Diagnostic>>,
    /// The source files that were compiled.
    pub compiled: Vec<Explanation>,
    /// The other actions that ran.
    pub ran: Vec<Explanation>,
    pub timings: Vec<Timing>,
    pub tests: Vec<TestResult>,
    /// The executables that were asked for.
    pub programs: Vec<Name>,
    pub not_built: Vec<Word>,
    /// What the build leaves for the user, as it left it.
    pub products: Vec<(SourcePath, Option<Stamp>)>,
    /// New contents for expected files, which are written once no action can be reading them.
    pub corrections: Vec<(SourcePath, Bytes)>,
    /// Some action has to run in every build.
    pub is_volatile: bool,
}

pub struct Build {
    engine: Engine<Self>,
    pub options: Options,
    pub files: Files,
    pub described: Arc<Described>,
    pub store: Store,
    pub folder: Folder,
    traces: Traces,
    observer: Arc<dyn Observer>,
    log: Mutex<Log>,
    units: unit::Units,
    trees: scan::Trees,
    scheduled: compile::Scheduled,
    locks: rule::Locks,
    /// Held while cargo works in its folder, which all sets of crates share.
    cargo: Mutex<()>,
}

/// What a build starts from.
pub struct Start {
    pub options: Options,
    pub jobs: usize,
    pub files: Files,
    pub described: Arc<Described>,
    pub store: Store,
    pub folder: Folder,
    pub memory: Arriving,
    pub observer: Arc<dyn Observer>,
}

/// What a build leaves.
pub struct Finish {
    pub log: Log,
    pub files: Files,
    pub store: Store,
    pub folder: Folder,
    pub memory: Memory,
}

/// Work that may have to wait for a process or a generated file goes before compilation.
const EARLY: u64 = u64::MAX - 1;

impl Build {
    /// Calls `root`, which asks for what it wants, and performs every action that follows from that.
    pub fn run<T: Send>(start: Start, root: impl FnOnce(&Self) -> Result<T, Failure> + Send) -> (Option<T>, Finish) {
        let Start { options, jobs, files, described, store, folder, memory, observer } = start;
        let (engine, traces, (log, units, trees, scheduled, locks, cargo)) =
            (Engine::new(jobs), Traces::new(memory), Default::default());
        let build = Self {
            engine,
            options,
            files,
            described,
            store,
            folder,
            traces,
            observer,
            log,
            units,
            trees,
            scheduled,
            locks,
            cargo,
        };
        let result = build.engine.run(&build, || engine::guarded(|| "the build".to_owned(), || root(&build)));
        let unstarted = |cause| Err(crate::error(format!("Cannot start the build's threads: {cause}.")).into());
        let result = result.unwrap_or_else(unstarted).map_err(Failure::into_errors);
        if result.is_ok() && build.engine.errors().next().is_none() {
            build.keep_synopses();
        }

        let mut log = std::mem::take(&mut *locked(&build.log));
        log.diagnostics.extend(build.engine.errors().map(<[_]>::to_vec).chain(result.as_ref().err().cloned()));
        log.diagnostics.retain(|group| !group.is_empty());
        log.diagnostics.sort_by_cached_key(|group| (group[0].span.is_none(), group[0].span, group[0].message.clone()));
        // Programs that share a file each check it.
        let mut seen = FxHashSet::default();
        log.diagnostics.iter_mut().for_each(|group| group.retain(|it| seen.insert((it.span, it.message.clone()))));
        log.compiled = build.compiled();
        log.ran.sort();
        log.tests.sort_by_key(|test| (test.span, test.name));
        log.programs.sort_unstable();
        log.programs.dedup();
        let Self { engine, files, store, folder, traces, .. } = build;
        // Freeing the results of all actions takes a tenth as long as a build after a small edit.
        rayon::spawn(move || drop(engine));
        (result.ok(), Finish { log, files, store, folder, memory: traces.into_memory() })
    }

    pub fn plan(&self) -> &Plan {
        &self.described.plan
    }

    pub fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }

    fn need<A: Action<Self>>(&self, action: &A) -> Result<&A::Output, Failure> {
        self.engine.need(self, action)
    }

    /// Needs actions that other threads may help with. An error among them outweighs one that is skipped.
    fn need_all<A: Action<Self>>(&self, actions: impl IntoIterator<Item = A>) -> Result<Vec<&A::Output>, Failure> {
        all(self.engine.need_each(self, actions, EARLY))
    }

    fn log(&self) -> std::sync::MutexGuard<'_, Log> {
        locked(&self.log)
    }

    pub fn warn(&self, warnings: &[Diagnostic]) {
        if !warnings.is_empty() {
            self.log().diagnostics.push(warnings.to_vec());
        }
    }

    fn timed<T>(&self, name: String, work: impl FnOnce() -> T) -> T {
        let (done, total) = self.engine.progress();
        self.observer.running(&name, done, total);
        let (start, result) = (Instant::now(), work());
        self.log().timings.push(Timing { name, thread: engine::worker(), start, duration: start.elapsed() });
        result
    }
}

fn all<T>(results: Vec<Result<T, Failure>>) -> Result<Vec<T>, Failure> {
    let (mut outputs, mut errors, mut skipped) = (Vec::new(), None::<Vec<_>>, None);
    for result in results {
        match result {
            Ok(output) => outputs.push(output),
            Err(Failure::Errors(found)) => errors.get_or_insert_default().extend(found),
            Err(failure) => skipped = Some(failure),
        }
    }
    errors.map(Failure::Errors).or(skipped).map_or(Ok(outputs), Err)
}
