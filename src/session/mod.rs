//! One build from end to end: lock, compare, load, plan, compile, link, remember.

mod state;
mod toolchain;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use pannier_base::{Diagnostic, Fingerprint, Name};
use pannier_middle::Profile;
use rayon::prelude::*;

pub use self::state::Memory;
use self::state::{Head, State};
use crate::engine::{Engine, Explanation, Goal, Inputs, Objects, Observer, Timing};
use crate::files::{Files, Observations, Stamp};
use crate::link;
use crate::plan::{Order, Plan, Scanner};
use crate::report::{Report, ReportLevel};
use crate::store::remote::{self, Remote};
use crate::store::{Local, Store};
use crate::workspace::{Subject, Target, Workspace, bundled};
use crate::{BUNDLE_IDENTITY, OUTPUT_FOLDER, error};

/// Stages recurse over trees as deep as the user's code, and run one another's dependencies on the spot.
const STACK_SIZE: usize = 256 << 20;

/// How often a build starts again because a source was saved while it ran.
const ATTEMPTS: usize = 5;

#[derive(Clone, Debug)]
pub struct Request {
    pub root: PathBuf,
    pub subject: Subject,
    pub goal: Goal,
    pub profile: Profile,
    pub deny_warnings: bool,
    /// One a core, if absent.
    pub jobs: Option<NonZeroUsize>,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub reports: Vec<Report>,
    /// Warnings about this run and not about the code, which are neither replayed nor denied.
    pub notices: Vec<String>,
    pub explanations: Vec<Explanation>,
    /// The names of the executables, which are in [`Request::output_folder`].
    pub programs: Vec<Name>,
    pub timings: Vec<Timing>,
    /// Every file and folder on which the outcome depends.
    pub observations: Observations,
}

impl Outcome {
    pub fn is_success(&self) -> bool {
        self.reports.iter().all(|report| report.level != ReportLevel::Error)
    }

    pub fn report(&mut self, files: &Files, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.reports.extend(diagnostics.into_iter().map(|diagnostic| Report::new(&diagnostic, files)));
    }

    fn time<T>(&mut self, name: &str, work: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = work();
        self.timings.push(Timing::since(start, name.to_owned()));
        result
    }
}

impl Request {
    pub fn output_folder(&self) -> PathBuf {
        self.root.join(OUTPUT_FOLDER).join(if self.profile == Profile::Dev { "dev" } else { "release" })
    }

    /// Builds, and links the programs if the goal is objects.
    pub fn build(&self, cache: &Local, observer: &dyn Observer) -> Outcome {
        let folder = self.output_folder().join(".build");
        let is_lone_check = self.goal == Goal::Types && matches!(self.subject, Subject::File(_));
        let mut outcome = Outcome::default();
        for _ in 0..ATTEMPTS {
            let is_disturbed;
            (outcome, is_disturbed) = match (!is_lone_check).then(|| State::open(&folder, observer)).transpose() {
                Err(found) if self.goal == Goal::Objects => {
                    let reports =
                        vec![Report::unplaced(&error(format!("Cannot write in {}: {found}.", folder.display())))];
                    return Outcome { reports, ..outcome };
                }
                state => self.attempt(state.ok().flatten(), &folder, cache, observer),
            };
            if !is_disturbed {
                return outcome;
            }
        }
        outcome.reports = vec![Report::unplaced(&error("The sources kept changing during the build. Build again."))];
        outcome
    }

    /// Also says whether a source changed under it, in which case it has kept nothing.
    fn attempt(
        &self,
        mut state: Option<State>,
        folder: &Path,
        cache: &Local,
        observer: &dyn Observer,
    ) -> (Outcome, bool) {
        let stdlib = std::env::var_os(bundled::OVERRIDE);
        let request = Some(Fingerprint::of(&(&self.subject, self.goal, self.deny_warnings, BUNDLE_IDENTITY, stdlib)));
        let head: Head = state.as_mut().map(State::read).unwrap_or_default();
        if let Some(state) = state.as_mut().filter(|_| head.request == request)
            && let Some(observations) = self.still_current(&head)
        {
            let is_fresher = observations != head.observations;
            let head = Head { observations, ..head };
            if is_fresher {
                state.write_head(&head);
            }
            let Head { reports, observations, programs, .. } = head;
            let programs = programs.into_iter().map(|(name, _)| name).collect();
            return (Outcome { reports, observations, programs, ..Outcome::default() }, false);
        }

        let files = Files::new(&self.root, &head.observations);
        let mut outcome = Outcome::default();
        let start = Instant::now();
        let mut memory = state.as_mut().map(State::read::<Memory>).unwrap_or_default();
        let workspace = self.load(&files, cache, observer, &mut outcome);
        outcome.timings.push(Timing::since(start, "Load".to_owned()));
        let objects = Objects::new(folder, std::mem::take(&mut memory.made));
        let session = Session { request: self, files: &files, cache, objects: &objects, observer };
        for part in workspace.iter().flat_map(Workspace::parts) {
            let programs = session.compile(part, &mut memory, &mut outcome, link_programs);
            outcome.programs.extend(programs.unwrap_or_default());
        }
        outcome.observations = files.observations();
        if let Some(state) = state.filter(|_| !files.is_disturbed()) {
            memory.made = objects.into_made();
            let head = Head {
                request: request.filter(|_| outcome.is_success()),
                observations: outcome.observations.clone(),
                programs: outcome.programs.iter().map(|&name| (name, self.stamp_of(name))).collect(),
                reports: outcome.reports.clone(),
            };
            outcome.time("Save", || state.write(&head, &memory));
        }
        (outcome, files.is_disturbed())
    }

    fn stamp_of(&self, program: Name) -> Option<Stamp> {
        Stamp::of(&self.output_folder().join(program.as_str()))
    }

    /// If neither the inputs nor the outputs of the last build have changed, the inputs' present metadata.
    fn still_current(&self, head: &Head) -> Option<Observations> {
        let files = Files::new(&self.root, &head.observations);
        let are_linked = head.programs.iter().all(|&(name, stamp)| stamp.is_some() && self.stamp_of(name) == stamp);
        (are_linked && files.are_unchanged()).then(|| files.observations())
    }
}

fn link_programs(engine: &Engine) -> Result<Vec<Name>, Vec<Diagnostic>> {
    let targets = &engine.plan.targets;
    let programs: Vec<usize> = (0..targets.len()).filter(|&index| !targets[index].target.is_library()).collect();
    if engine.goal == Goal::Types || programs.is_empty() || engine.files.is_disturbed() {
        return Ok(Vec::new());
    }
    link::provide_runtime(engine.objects).map_err(|error| vec![error])?;
    let mut errors: Vec<_> = programs.par_iter().filter_map(|&program| link::program(engine, program).err()).collect();
    errors.dedup();
    if errors.is_empty() {
        Ok(programs.iter().map(|&index| targets[index].target.name.text).collect())
    } else {
        Err(errors)
    }
}

/// What compiling a loaded workspace needs. Commands other than `build` start here.
pub struct Session<'a> {
    pub request: &'a Request,
    pub files: &'a Files,
    pub cache: &'a Local,
    pub objects: &'a Objects,
    pub observer: &'a dyn Observer,
}

impl Session<'_> {
    /// Takes the request's targets to its goal and, if nothing failed, calls `then`. Diagnostics go to `outcome`.
    pub fn compile<T: Send>(
        &self,
        workspace: &Workspace,
        memory: &mut Memory,
        outcome: &mut Outcome,
        then: impl FnOnce(&Engine) -> Result<T, Vec<Diagnostic>> + Send,
    ) -> Option<T> {
        let threads = self.request.jobs.map_or(0, NonZeroUsize::get);
        let result = match rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_SIZE).build() {
            Ok(pool) => pool.install(|| {
                let selected = self.request.subject.select(workspace).map_err(|error| vec![error])?;
                self.on_pool(workspace, &selected, memory, outcome, then)
            }),
            Err(found) => {
                Err(vec![error(format!("Cannot start the build's threads: {found}.")).note("Try a smaller -j.")])
            }
        };
        self.cache.trim_if_due();
        result.map_err(|errors| outcome.report(self.files, errors)).ok()
    }

    fn on_pool<T>(
        &self,
        workspace: &Workspace,
        selected: &[&Target],
        memory: &mut Memory,
        outcome: &mut Outcome,
        then: impl FnOnce(&Engine) -> Result<T, Vec<Diagnostic>>,
    ) -> Result<T, Vec<Diagnostic>> {
        let Self { request, files, cache, objects, observer } = *self;
        let plan = &outcome.time("Plan", || Plan::new(workspace, selected)).map_err(|error| vec![error])?;
        let scanner = &outcome.time("Scan", || Scanner::new(plan, files, &mut memory.scans));
        let order = &outcome.time("Order", || Order::new(plan, scanner))?;
        let settings =
            remote::Settings::from_environment().map_err(|fault| format!("{fault}, so the build went on without it"));
        let remote = settings.map_err(|warning| outcome.notices.push(warning)).ok().flatten().map(Remote::new);
        let store = &Store { local: cache, packs: &workspace.compiled, remote: remote.as_ref() };
        let (earlier, profile, goal) = (&memory.outlines, request.profile, request.goal);
        let inputs = Inputs { plan, order, scanner, files, store, earlier, objects, observer, profile, goal };
        let engine = outcome.time("Compile", || Engine::run(inputs));

        let mut diagnostics = engine.diagnostics();
        if request.deny_warnings && !diagnostics.is_empty() && !diagnostics.iter().any(Diagnostic::is_fatal) {
            diagnostics.push(error("There are warnings, and --deny-warnings is on."));
        }
        outcome.report(files, diagnostics);
        let result = if outcome.is_success() { outcome.time("Link", || then(&engine)) } else { Err(Vec::new()) };
        outcome.explanations.extend(engine.explanations());
        outcome.timings.extend(engine.take_timings());
        let outlines = engine.into_outlines();
        memory.outlines.extend(outlines);
        let warning = remote.and_then(|remote| outcome.time("Upload", || remote.finish()));
        outcome.notices.extend(warning);
        result
    }
}
