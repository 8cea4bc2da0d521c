//! Work whose reads are probes of the machine and whose outputs are files: all but the compiler's own stages.

use std::cell::RefCell;
use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use pannier_base::{Diagnostic, Fingerprint, SourcePath};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Build, Explanation};
use crate::engine::Failure;
use crate::engine::trace::{self, Blob, Body, Traced};
use crate::files::{self, Probe, Stamp};
use crate::store::Reach;

/// How often a tool runs again because one of its inputs was saved while it ran.
const ATTEMPTS: usize = 5;

/// What is known of some work before it runs.
pub struct Step {
    /// What `--explain`, `--timings` and the progress bar call it. Routine work has no name.
    name: Option<String>,
    slot: Fingerprint,
    command: Fingerprint,
    inputs: Vec<(SourcePath, Fingerprint)>,
    is_shared: bool,
    /// Whether a build with nothing else to do must notice the loss of its outputs.
    has_products: bool,
}

#[derive(Serialize, Deserialize)]
struct Outline<T> {
    command: Fingerprint,
    inputs: Vec<(SourcePath, Fingerprint)>,
    reads: Vec<(Probe, Fingerprint)>,
    /// That of the build which ran it. The editor and each profile have their own.
    folder: SourcePath,
    outputs: Vec<(SourcePath, Option<Stamp>)>,
    warnings: Vec<Diagnostic>,
    value: T,
}

/// One run of a step, which tells it what it reads and writes.
pub struct Run<'a> {
    build: &'a Build,
    key: Fingerprint,
    start: SystemTime,
    reads: Vec<(Probe, Fingerprint)>,
    outputs: Vec<SourcePath>,
    pub warnings: Vec<Diagnostic>,
    /// This run may not stand for a later one.
    pub is_volatile: bool,
    is_in_doubt: bool,
}

impl Run<'_> {
    pub fn read(&mut self, probe: Probe) {
        self.reads.push((probe, self.build.files.answer(probe)));
    }

    /// Records a file that a tool has read by itself. If it may have been saved meanwhile, the step runs again.
    pub fn saw(&mut self, path: SourcePath) {
        self.is_in_doubt |= !self.build.files.was_steady(path, self.start);
        self.read(Probe::File(path));
    }

    /// Changes whenever the step's command, its inputs or what it has read do.
    pub fn identity(&self) -> Fingerprint {
        Fingerprint::of(&(self.key, &self.reads))
    }

    /// Records an output, and gives its absolute path.
    pub fn output(&mut self, path: SourcePath) -> Result<PathBuf, Diagnostic> {
        self.outputs.push(path);
        self.build.folder.lock().map(|()| self.build.files.absolute(path))
    }
}

impl Step {
    /// `slot` tells it from all other steps, whatever their inputs. `command` is all else that decides its result, but
    /// for its inputs and its reads.
    pub fn new(name: String, slot: &impl Serialize, command: &impl Serialize) -> Self {
        let (slot, command) = (Fingerprint::of(slot), Fingerprint::of(command));
        Self { name: Some(name), slot, command, inputs: Vec::new(), is_shared: false, has_products: true }
    }

    /// Work that users need not hear of, and whose outputs are not for them.
    pub fn routine(slot: impl Serialize, command: &impl Serialize) -> Self {
        Self { name: None, has_products: false, ..Self::new(String::new(), &("routine", slot), command) }
    }

    #[must_use]
    pub fn inputs(mut self, inputs: impl IntoIterator<Item = (SourcePath, Fingerprint)>) -> Self {
        self.inputs.extend(inputs);
        self
    }

    #[must_use]
    pub fn with_products(self) -> Self {
        Self { has_products: true, ..self }
    }

    /// Lets other workspaces and machines have its result.
    #[must_use]
    pub fn shared(self) -> Self {
        Self { is_shared: true, ..self }
    }

    /// Gives what `work` gives, and calls it only if no earlier run stands for it.
    pub fn run<T: Serialize + DeserializeOwned>(
        self,
        build: &Build,
        work: impl FnMut(&mut Run) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let job = Job { step: &self, build, work: RefCell::new(work) };
        let (outline, _) = build.traces.settle(&build.store, &job)?;
        build.warn(&outline.warnings);
        if self.has_products {
            build.log().products.extend(outline.outputs);
        }
        Ok(outline.value)
    }
}

struct Job<'a, Work> {
    step: &'a Step,
    build: &'a Build,
    work: RefCell<Work>,
}

impl<T: Serialize + DeserializeOwned, Work: FnMut(&mut Run) -> Result<T, Failure>> Job<'_, Work> {
    fn stamped(&self, path: SourcePath) -> (SourcePath, Option<Stamp>) {
        (path, Stamp::of(&self.build.files.absolute(path)))
    }

    fn attempt(&self) -> Result<(Run<'_>, T), Failure> {
        for _ in 0..ATTEMPTS {
            let (reads, outputs, warnings, is_volatile, is_in_doubt) = Default::default();
            let mut run = Run {
                build: self.build,
                key: self.key(),
                start: SystemTime::now(),
                reads,
                outputs,
                warnings,
                is_volatile,
                is_in_doubt,
            };
            let result = (self.work.borrow_mut())(&mut run);
            if !run.is_in_doubt || self.build.files.is_disturbed() {
                return Ok((run, result?));
            }
        }
        Err(crate::error("The sources kept changing during the build. Build again.").into())
    }
}

impl<T: Serialize + DeserializeOwned, Work: FnMut(&mut Run) -> Result<T, Failure>> Traced for Job<'_, Work> {
    type Outline = Outline<T>;
    type Product = ();

    fn slot(&self) -> Fingerprint {
        self.step.slot
    }

    fn key(&self) -> Fingerprint {
        Fingerprint::of(&(crate::COMPILER_IDENTITY, self.step.slot, self.step.command, &self.step.inputs))
    }

    fn reach(&self) -> Option<Reach> {
        self.step.is_shared.then_some(Reach::Anywhere)
    }

    fn explain_key(&self, last: &Outline<T>) -> String {
        let differs = |one: &[_], other: &[(SourcePath, Fingerprint)]| {
            let other: rustc_hash::FxHashSet<_> = other.iter().collect();
            one.iter().find(|input| !other.contains(input)).map(|input| input.0)
        };
        match differs(&self.step.inputs, &last.inputs).or_else(|| differs(&last.inputs, &self.step.inputs)) {
            Some(input) if last.command == self.step.command => format!("{input} changed"),
            _ => "its command changed".to_owned(),
        }
    }

    fn revalidate(&self, outline: &mut Outline<T>, _: impl FnOnce() -> Option<Blob>) -> Result<bool, String> {
        let changed = outline.reads.iter().find(|&&(probe, answer)| self.build.files.answer(probe) != answer);
        changed.map_or(Ok(false), |(probe, _)| Err(format!("{probe} changed")))
    }

    fn is_intact(&self, outline: &Outline<T>) -> bool {
        outline.outputs.iter().all(|&output| self.stamped(output.0) == output)
    }

    fn restore(&self, outline: &mut Outline<T>, outputs: Vec<Blob>) -> Option<()> {
        for (output, bytes) in outline.outputs.iter_mut().zip(outputs) {
            // A trace may come from another machine, which has no say in where files go.
            let path = self.build.folder.path.join(output.0.within(outline.folder)?);
            path.within(self.build.folder.path).and(self.build.folder.lock().ok())?;
            files::write(&self.build.files.absolute(path), &bytes.0, false).ok()?;
            *output = self.stamped(path);
        }
        outline.folder = self.build.folder.path;
        Some(())
    }

    fn run(&self, reason: String) -> Result<trace::Run<Self>, Failure> {
        let Self { step, build, .. } = *self;
        let (mut run, value) = match &step.name {
            Some(name) => {
                build.log().ran.push(Explanation { subject: name.clone(), reason });
                build.timed(name.clone(), || self.attempt())?
            }
            None => self.attempt()?,
        };
        run.reads.sort_unstable();
        run.reads.dedup();
        let shared = run.outputs.iter().filter(|_| step.is_shared);
        let outputs = shared.map(|&path| fs::read(build.files.absolute(path)).ok().map(Blob)).collect::<Option<_>>();
        let body =
            outputs.map(|outputs| Body { reads: Fingerprint::of(&run.reads), details: Blob::default(), outputs });
        build.log().is_volatile |= run.is_volatile;
        let outline = Outline {
            command: step.command,
            inputs: step.inputs.clone(),
            reads: run.reads,
            folder: build.folder.path,
            outputs: run.outputs.into_iter().map(|path| self.stamped(path)).collect(),
            warnings: run.warnings,
            value,
        };
        Ok(trace::Run { outline, product: (), body: body.filter(|_| !run.is_volatile && !build.files.is_disturbed()) })
    }
}
