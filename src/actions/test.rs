//! Runs a manifest's test. One that lists its data runs on a copy of that, and its pass is shared.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::time::Instant;

use pannier_base::{Fingerprint, Name, SourcePath, Span};
use serde::Serialize;

use super::file::Item;
use super::step::Step;
use super::{Build, difference, link};
use crate::engine::{Action, Failure};
use crate::exec::{Ended, Environment, Input, Job, Libraries, Spawn};
use crate::files::{self, Contents, Filter, Sort};
use crate::workspace::{Comparison, Deferred, File, Target, Trial, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Passed,
    /// It passed before, with all the same inputs.
    Cached,
    Promoted,
    Failed,
    TimedOut,
    /// Only another tool can run it.
    NotRun,
}

impl Verdict {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Passed | Self::Cached | Self::Promoted)
    }
}

#[derive(Debug)]
pub struct TestResult {
    pub name: Name,
    /// Where it is defined, which orders the results.
    pub(super) span: Span,
    pub verdict: Verdict,
    pub seconds: f64,
    /// What went wrong, with what the test printed.
    pub details: String,
}

impl TestResult {
    pub(super) fn new(name: Word, verdict: Verdict, details: String) -> Self {
        Self { name: name.text, span: name.span, verdict, seconds: 0.0, details }
    }

    pub(super) fn not_run(name: Word, why: String) -> Self {
        Self::new(name, Verdict::NotRun, why)
    }
}

impl Build {
    /// Counts a test as failed because of an error that comes before it.
    pub(super) fn could_not_build(&self, test: Word, failure: Failure) -> Failure {
        self.log().tests.push(TestResult::new(test, Verdict::Failed, "What it needs could not be built.".to_owned()));
        failure
    }

    /// The hashes of the shared libraries that a job loads.
    pub(super) fn library_states(&self, loaded: &Libraries) -> Result<Vec<(SourcePath, Fingerprint)>, Failure> {
        let state = |path| Ok((path, self.files.contents(path).map_err(|it| files::unreadable(path, &it))?.bytes));
        loaded.iter().map(|(_, path)| state(self.files.name(path))).collect()
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Test(pub Deferred<Target>);

impl Action<Build> for Test {
    type Output = ();

    fn perform(&self, build: &Build) -> Result<(), Failure> {
        let target = self.0.get(build)?;
        let trial = target.trial().ok_or_else(|| crate::error(format!("{} is not a test.", target.name.text)))?;
        let mut result = TestResult::new(target.name, Verdict::Cached, String::new());
        let linked = build.planned(&self.0).and_then(|program| build.need(&link::Link(program, build.platform())));
        match linked
            .and_then(|linked| Runner { build, target: &target, trial, program: linked.path }.settle(&mut result))
        {
            Err(failure) if result.verdict.is_success() => return Err(build.could_not_build(target.name, failure)),
            _ => build.log().tests.push(result),
        }
        Ok(())
    }
}

struct Runner<'a> {
    build: &'a Build,
    target: &'a Target,
    trial: &'a Trial,
    program: SourcePath,
}

impl Runner<'_> {
    fn settle(&self, result: &mut TestResult) -> Result<(), Failure> {
        let Self { build, target, trial, .. } = *self;
        let (name, files) = (target.name.text, &build.files);
        let unstarted = |cause: io::Error| crate::error(format!("Cannot run {name}: {cause}."));
        let expected = match files.read(trial.expected) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => None,
            read => Some(read.map_err(|cause| files::unreadable(trial.expected, &cause))?),
        };
        let (program, runner) = (files.absolute(self.program), build.runner()?);
        let mut spawn = runner.wrap(Spawn::new(&program, files.absolute(target.folder)));
        let declared = trial.variables.iter().map(|(name, _)| name.as_str());
        spawn.timeout = build.options.test_timeout;
        spawn.environment =
            if trial.data.is_some() { Environment::shared(files, declared) } else { Environment::inherited() };
        trial
            .variables
            .iter()
            .for_each(|(name, value)| value.iter().for_each(|it| spawn.environment.set(name.as_str(), it)));
        let Some(data) = &trial.data else {
            let start = Instant::now();
            let ended = build.timed(format!("Test {name}"), || spawn.capture()).map_err(unstarted)?;
            self.judge(&ended, expected.as_deref(), start, result);
            return Ok(());
        };

        let mut inputs = BTreeMap::from([(target.folder, Input::Folder)]);
        data.iter().try_for_each(|file| self.gather(file, &mut inputs))?;
        let libraries = if build.is_cross() { Vec::new() } else { Job::libraries_of(&spawn).map_err(unstarted)? };
        let mut states = build.library_states(&libraries)?;
        let job = Job { spawn, folder: target.folder, inputs, libraries, outputs: Vec::new() };
        states.push((self.program.file_name().into(), Contents::of(&program).map_err(unstarted)?.bytes));
        states.push((trial.expected, Fingerprint::of(&expected.as_deref().map(Fingerprint::of_bytes))));
        states.extend(job.inputs.iter().map(|(&path, input)| (path, input.fingerprint())));

        // A pass says nothing of another place, so one that a server was meant to give is looked for again here.
        for server in
            build.store.remote.iter().filter(|it| it.platform().is_some() && !build.is_cross()).map(Some).chain([None])
        {
            let writes_expected = build.options.promotes && expected.is_none();
            let command = (
                &job.spawn.environment,
                &runner,
                target.folder,
                server.map(|server| server.platform()),
                writes_expected,
            );
            let mut is_unreachable = false;
            let step = Step::new(format!("Test {name}"), &("test", name), &command).inputs(states.clone()).shared();
            let settled = step.run(build, |run| {
                let start = Instant::now();
                let ended = match server {
                    Some(server) => build.engine.while_waiting(|| job.run_on(server)).map_err(unstarted)?,
                    None => Some(job.run_here().map_err(unstarted)?),
                };
                is_unreachable = ended.is_none();
                ended.inspect(|ended| self.judge(ended, expected.as_deref(), start, result));
                for (&path, input) in &job.inputs {
                    matches!(input, Input::File(from, _) if *from == files.absolute(path)).then(|| run.saw(path));
                }
                run.is_volatile = result.verdict != Verdict::Passed;
                Ok(())
            });
            if !is_unreachable {
                return settled;
            }
        }
        Ok(())
    }

    /// Adds a data file, or a folder with all that is in it.
    fn gather(&self, data: &std::sync::Arc<File>, inputs: &mut BTreeMap<SourcePath, Input>) -> Result<(), Failure> {
        let (build, files, top) = (self.build, &self.build.files, data.path);
        if !data.is_source() {
            for &item in build.make(data)? {
                match item {
                    Item::File(path, it) => {
                        inputs.insert(path, Input::File(files.absolute(build.folder.in_tree(path)), it))
                    }
                    _ => inputs.insert(item.state().0, Input::Folder),
                };
            }
            return Ok(());
        }
        let mut pending = vec![(top, Vec::new())];
        while let Some((path, mut above)) = pending.pop() {
            let (entry, real) = (files.entry(path), std::fs::canonicalize(files.absolute(path)).ok());
            // A link that stays inside the data, or leads nowhere or back up, stays a link.
            let is_kept = |text: &String| {
                let stays_inside = !Path::new(text).is_absolute() && path.parent().join(text).within(top).is_some();
                path != top && (stays_inside || entry.sort == Sort::Absent || above.contains(&real))
            };
            let unreadable = |cause| pannier_base::Diagnostic { span: data.span, ..files::unreadable(path, &cause) };
            let input = match entry.link.clone().filter(is_kept) {
                Some(text) => Input::Link(text),
                None if entry.sort == Sort::Folder => {
                    above.push(real);
                    let names = [files.files(path, Filter::all()), files.folders(path, Filter::all())];
                    for names in names {
                        pending.extend(names.map_err(unreadable)?.iter().map(|name| (path.join(name), above.clone())));
                    }
                    Input::Folder
                }
                None => Input::File(files.absolute(path), files.contents(path).map_err(unreadable)?),
            };
            inputs.insert(path, input);
        }
        Ok(())
    }

    fn judge(&self, ended: &Ended, expected: Option<&[u8]>, start: Instant, result: &mut TestResult) {
        let (options, path) = (self.build.options, self.trial.expected);
        let printed = || String::from_utf8_lossy(&[&*ended.output, &ended.errors].concat()).into_owned();
        result.seconds = start.elapsed().as_secs_f64();
        (result.verdict, result.details) = match (ended.status, expected) {
            (None, _) => (
                Verdict::TimedOut,
                format!("It was stopped after {:?}.\n{}", options.test_timeout.unwrap_or_default(), printed()),
            ),
            (Some(status), _) if !status.success() => {
                (Verdict::Failed, format!("It ended with {status}.\n{}", printed()))
            }
            _ if options.promotes && expected.unwrap_or_default() != ended.output => {
                self.build.log().corrections.push((path, ended.output[..].into()));
                (Verdict::Promoted, String::new())
            }
            (_, Some(expected)) if expected != ended.output => {
                let comparison =
                    Comparison { expected: path, actual: path, is_text: true, is_optional: false, is_promotable: true };
                (Verdict::Failed, difference::describe(&comparison, expected, &ended.output))
            }
            _ => (Verdict::Passed, String::new()),
        };
    }
}
