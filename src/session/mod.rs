//! Builds from end to end: lock, compare, perform, remember. One session serves any number of them.

mod outcome;
mod state;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use pannier_base::{Diagnostic, Fingerprint, Name, SourcePath};
use pannier_middle::Profile;

pub use self::outcome::Outcome;
use self::state::{Head, Journal, State};
use crate::actions::{Build, C_WARNING, Described, Finish, Folder, Goal, Lacking, Observer, Options, Start};
use crate::engine::trace::{Arriving, Memory};
use crate::engine::{Failure, STACK_SIZE};
use crate::files::{self, Bytes, Files, Observations, Stamp};
use crate::packages::{self, Extent, Policy, Supply, Tests};
use crate::report::Report;
use crate::store::remote::{self, Remote};
use crate::store::{Local, Store};
use crate::workspace::dune::Settings;
use crate::workspace::{MANIFEST, Subject, toolchain};
use crate::{BUNDLE_IDENTITY, error};

/// How often a build starts again because a source was saved while it ran, or for lack of packages.
const ATTEMPTS: usize = 7;

#[derive(Clone, Debug)]
pub struct Request {
    pub root: PathBuf,
    /// The folder that the subject's paths start at.
    pub here: SourcePath,
    pub subject: Subject,
    pub options: Options,
    /// If there are any, a dune workspace is built as for their release.
    pub packages: Vec<Name>,
    /// Where `pannier install` copies to.
    pub prefix: Option<PathBuf>,
    pub deny_warnings: bool,
    pub policy: Policy,
    /// One a core, if absent.
    pub jobs: Option<NonZeroUsize>,
}

impl Request {
    pub fn new(root: PathBuf, subject: Subject, goal: Goal, profile: Profile) -> Self {
        let options = Options { goal, profile, test_timeout: None, promotes: false, target: None };
        let (here, packages, prefix, deny_warnings, jobs) = Default::default();
        Self { root, here, subject, options, packages, prefix, deny_warnings, policy: Policy::FROZEN, jobs }
    }

    /// The least of the workspace's packages that it may need. dune's alias `default` builds the tests too.
    fn extent(&self) -> Extent {
        let tests = match self.subject {
            Subject::Tests(_) | Subject::Everything => Tests::With,
            Subject::Named(_) => Tests::IfLacking,
            Subject::Default if self.packages.is_empty() && !self.root.join(MANIFEST).exists() => Tests::IfLacking,
            _ => Tests::Without,
        };
        Extent { tests, because: None }
    }

    /// Where the executables are.
    pub fn output_folder(&self) -> PathBuf {
        self.root.join(&*Folder::new(&self.root, self.options.profile, self.options.target, false, Arc::new(())).path)
    }
}

pub struct Session {
    pub request: Request,
    cache: Arc<Local>,
    described: Option<Arc<Described>>,
    /// What the last build observed and remembered, where there is no state file to say.
    observations: Observations,
    memory: Memory,
    /// How much of the packages the next description gets, if not the least.
    extent: Option<Extent>,
}

/// What a build starts from.
enum Basis<'a> {
    /// What the last build left in the workspace.
    Stored { journal: &'a Journal, is_remote_new: bool },
    /// What the session's last look left, and the editor's text.
    Look { unsaved: BTreeMap<SourcePath, Bytes> },
}

impl Session {
    pub fn new(request: Request, cache: Arc<Local>) -> Self {
        Self { request, cache, described: None, observations: Vec::new(), memory: Memory::default(), extent: None }
    }

    /// Does what the request asks.
    pub fn build(&mut self, observer: Arc<dyn Observer>) -> Outcome {
        for number in 0..ATTEMPTS {
            if let Some(outcome) = self.attempt(&observer, number == 0) {
                return outcome;
            }
        }
        let unsteady = Report::unplaced(&error("The sources kept changing during the build. Build again."));
        Outcome { reports: vec![unsteady], observations: self.observations.clone(), ..Outcome::default() }
    }

    /// Gives nothing if a source changed under it, in which case it has kept nothing, or if it lacked packages.
    fn attempt(&mut self, observer: &Arc<dyn Observer>, is_first: bool) -> Option<Outcome> {
        let request = self.request.clone();
        let Request { root, here, subject, options, packages, prefix, deny_warnings, policy, .. } = &request;
        let root_work = |build: &Build| {
            let made = build.satisfy(&build.wants(subject, *here)?, Lacking::IsListed)?;
            prefix.as_ref().map_or(Ok(()), |prefix| build.install(&made, prefix))
        };
        let folder = Folder::new(root, options.profile, options.target, false, observer.clone());
        let is_lone_check = options.goal == Goal::Types && matches!(subject, Subject::File(_));
        match (!is_lone_check).then(|| folder.lock()) {
            Some(Ok(())) => {}
            Some(Err(error)) if options.goal > Goal::Types => {
                return Some(Outcome { reports: vec![Report::unplaced(&error)], ..Outcome::default() });
            }
            _ => return Some(self.look(observer.clone(), BTreeMap::new(), root_work).1),
        }

        let asked = Some(Fingerprint::of(&(
            here,
            subject,
            options,
            packages,
            deny_warnings,
            policy,
            BUNDLE_IDENTITY,
            remote::Settings::identity(),
        )));
        let mut state = State::open(root.join(&*folder.internal("state")));
        let mut head: Head = state.read();
        if head.request == asked
            && head.is_final
            && let Some(observations) = head.still_current(root)
        {
            if observations != head.observations {
                head.observations = observations;
                state.write_head(&head);
            }
            return Some(head.into());
        }

        let (others, journal): (Observations, _) = (state.read(), Journal(root.join(&*folder.internal("traces"))));
        // Only a damaged cache changes a package's file, and then it is the likely cause of a second attempt.
        self.observations = [head.observations, if is_first { others } else { Vec::new() }].concat();
        if head.request == asked && head.had_test_packages && self.extent.is_none() {
            self.extent = Some(Extent { tests: Tests::With, because: None });
        }
        // Nobody asks for the files in these, so their loss matters only to a build that has work.
        let only_inputs = [packages::FOLDER.into(), toolchain::folder(), folder.internal("foreign")];
        let basis = Basis::Stored { journal: &journal, is_remote_new: head.request != asked };
        let (_, mut finish, notices) = self.run(folder, observer.clone(), basis, root_work);
        if finish.files.is_disturbed() || self.described.as_ref().is_some_and(|it| it.files.is_disturbed()) {
            return None;
        }
        let is_final =
            !finish.log.is_volatile && options.test_timeout.is_none() && prefix.is_none() && !options.promotes;
        let corrections = finish
            .log
            .corrections
            .iter()
            .filter_map(|(path, bytes)| files::replace(&root.join(&**path), bytes, None).err());
        finish.log.diagnostics.push(corrections.collect());
        let mut products = std::mem::take(&mut finish.log.products);
        products.retain(|(path, _)| !only_inputs.iter().any(|folder| path.contains(folder.as_str())));
        let (outcome, described) = (self.conclude(&mut finish, notices), self.described.clone()?);
        let mut head = Head::new(asked, is_final && outcome.is_success(), &outcome, products);
        head.had_test_packages = described.supply.extent.tests == Tests::With;
        head.observations = finish.files.condensed(&head.observations);
        let is_in_head = |probe| head.observations.binary_search_by_key(&probe, |it| it.0).is_ok();
        let others = self.observations.iter().filter(|&&(probe, _)| !is_in_head(probe)).copied().collect();
        journal.write(&finish.memory);
        state.write(&head, &others);
        self.extent = described.supply.wider().filter(|_| !outcome.is_success());
        // A description that failed to load is not kept, since what cures a failed download is not observed.
        self.described.take_if(|described| self.extent.is_some() || !described.is_loaded());
        self.extent.is_none().then_some(outcome)
    }

    /// Whether a rule of the workspace makes a file.
    pub fn makes(&mut self, path: SourcePath) -> bool {
        let subject = self.request.subject.clone();
        let ask = |build: &Build| build.load(&subject)?.unmade(path.parent(), vec![path.file_name().to_owned()], build);
        self.look(Arc::new(()), BTreeMap::new(), ask).0.is_some_and(|unmade| unmade.is_empty())
    }

    /// Gives `work` a build of its own, which reads `unsaved` text in place of the files'. It promotes nothing, and
    /// writes nothing unless it needs what a rule makes.
    pub fn look<T: Send>(
        &mut self,
        observer: Arc<dyn Observer>,
        unsaved: BTreeMap<SourcePath, Bytes>,
        work: impl FnOnce(&Build) -> Result<T, Failure> + Send,
    ) -> (Option<T>, Outcome) {
        let Options { profile, target, .. } = self.request.options;
        let folder = Folder::new(&self.request.root, profile, target, true, observer.clone());
        let earlier = self.observations.clone();
        let (result, mut finish, notices) = self.run(folder, observer, Basis::Look { unsaved }, work);
        let outcome = self.conclude(&mut finish, notices);
        // The next look may go elsewhere, and need not hash again what an earlier one has.
        let seen: rustc_hash::FxHashSet<_> = self.observations.iter().map(|&(probe, _)| probe).collect();
        self.observations.extend(earlier.into_iter().filter(|(probe, _)| !seen.contains(probe)));
        if !finish.files.is_disturbed() {
            self.memory = finish.memory;
        }
        (result, outcome)
    }

    fn run<T: Send>(
        &mut self,
        folder: Folder,
        observer: Arc<dyn Observer>,
        basis: Basis,
        work: impl FnOnce(&Build) -> Result<T, Failure> + Send,
    ) -> (Option<T>, Finish, Vec<String>) {
        let Request { root, options, packages, jobs, .. } = &self.request;
        let jobs = jobs.or(std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
        // Code generation shares out the functions of a large unit there. Only a process's first build sets it up.
        let _ = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_SIZE).build_global();
        let kept = std::mem::take(&mut self.memory);
        let (memory, unsaved, is_remote_new) = match basis {
            Basis::Stored { journal, is_remote_new } => (journal.start_reading(), BTreeMap::new(), is_remote_new),
            Basis::Look { unsaved } => (Arriving::new(Box::new(|| kept)), unsaved, false),
        };
        let (is_release, platform) = (options.profile == Profile::Release, options.platform());
        let settings = Settings { is_release, platform, packages: packages.clone() };
        let described = self.described.take().filter(|described| described.is_current());
        let supply = Supply::new(self.request.policy, self.extent.take().unwrap_or_else(|| self.request.extent()));
        let described =
            described.unwrap_or_else(|| Arc::new(Described::new(root, &self.observations, settings, supply)));
        self.described = Some(described.clone());

        let mut notices = Vec::new();
        let unusable = |fault| notices.push(format!("{fault}, so the build went on without the remote cache"));
        let remote = remote::Settings::from_environment().map_err(unusable).ok().flatten().map(Remote::new);
        let store = Store { local: self.cache.clone(), packs: Default::default(), remote, is_remote_new };
        let files = Files::new(root, &self.observations).with_overlay(unsaved);
        let (result, mut finish) = Build::run(
            Start { options: *options, jobs, files, described: described.clone(), store, folder, memory, observer },
            work,
        );

        self.observations = [finish.files.observations(), described.files.observations()].concat();
        self.observations.sort_by_key(|&(probe, _)| probe);
        self.observations.dedup_by_key(|&mut (probe, _)| probe);
        notices.extend(finish.store.remote.take().and_then(|remote| remote.finish(&self.cache)));
        if self.cache.trim_if_due() {
            packages::trim(self.cache.folder());
        }
        (result, finish, notices)
    }

    fn conclude(&self, finish: &mut Finish, notices: Vec<String>) -> Outcome {
        let mut log = std::mem::take(&mut finish.log);
        let is_denied =
            |it: &Diagnostic| !matches!(it.severity, pannier_base::Severity::Alert { kind, .. } if kind == C_WARNING);
        let mut diagnostics = log.diagnostics.iter().flatten();
        if self.request.deny_warnings && diagnostics.clone().any(is_denied) && !diagnostics.any(Diagnostic::is_fatal) {
            log.diagnostics.push(vec![error("There are warnings, and --deny-warnings is on.")]);
        }
        let observations = self.observations.iter().filter(|(probe, _)| !probe.is_sealed()).copied().collect();
        Outcome::new(log, &finish.files, notices, observations)
    }
}

impl Head {
    /// If neither the inputs nor the outputs of the last build have changed, the inputs' present metadata.
    fn still_current(&self, root: &std::path::Path) -> Option<Observations> {
        let files = Files::new(root, &self.observations);
        let are_intact =
            self.products.iter().all(|&(path, stamp)| stamp.is_some() && Stamp::of(&files.absolute(path)) == stamp);
        (are_intact && files.are_unchanged()).then(|| {
            let mut observations = files.observations();
            observations.sort_unstable_by_key(|&(probe, _)| probe);
            observations
        })
    }
}
