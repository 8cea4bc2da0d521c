//! One stage of one unit, as work that leaves a trace: what it read of other units, item by item.

use std::sync::{Arc, OnceLock};

use pannier_base::{Diagnostic, Fingerprint, Name, Platform, UnitPath};
use pannier_middle::{Stamp, Summary, SummaryKey};
use pannier_typing::{Interface, Query};
use serde::{Deserialize, Serialize};

use super::reads::{self, Recorder, Side};
use super::{Stage, Task, run};
use crate::actions::Build;
use crate::engine::trace::{Blob, Body, Run, Trace, Traced, decode, encode};
use crate::engine::{Failure, abandon};
use crate::store::Reach;

/// It settles a stage with no read of the store, unless a unit that the stage read has changed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    /// The hash of everything but the reads.
    pub key: Fingerprint,
    /// The hash of the sources alone, to tell an edit from a change of flags.
    pub sources: Fingerprint,
    /// The hash of the reads and their answers, which tells this trace from the others of its key.
    pub reads: Fingerprint,
    /// The module names looked up, and what they stood for.
    pub names: Vec<(Name, Option<UnitPath>)>,
    /// The units read, in the order of their first reads, each with the fingerprint of its whole interface or summary.
    pub units: Vec<(UnitPath, Fingerprint)>,
    /// The fingerprint of each interface or summary made.
    pub outputs: Vec<Fingerprint>,
    pub code: Option<Code>,
    pub warnings: Vec<Diagnostic>,
}

/// What lowering leaves for code generation and linking.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Code {
    /// The hash of all that decides the object file, but for the platform.
    pub object: Fingerprint,
    pub uses: Vec<UnitPath>,
    pub pack_use: pannier_middle::PackUse,
}

impl Code {
    pub fn object_key(&self, platform: Platform) -> Fingerprint {
        Fingerprint::of(&(self.object, platform))
    }
}

/// One read of a unit, with its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Read {
    Interface(Query, Fingerprint),
    Summary(SummaryKey, Stamp),
}

/// For each of an outline's units, what was read of it.
pub type Reads = Vec<Vec<Read>>;

/// What a stage makes for other units to read.
pub enum Artefact {
    /// None for an `.ml` that has an `.mli`, and one for each member of a recursive pack.
    Interfaces(Vec<Arc<Interface>>),
    Summary(Arc<Summary>),
}

pub struct Product {
    pub artefact: Artefact,
    pub code: Option<Code>,
}

/// A stage that is known to succeed.
pub struct Settled {
    pub outline: Outline,
    /// A stage that did not run leaves this to be fetched on first use.
    artefact: OnceLock<Artefact>,
}

impl Artefact {
    /// The outputs' bytes, and their fingerprints, which hold no positions.
    fn encode(&self) -> (Vec<Blob>, Vec<Fingerprint>) {
        match self {
            Self::Interfaces(interfaces) => {
                let whole =
                    |one: &Interface| Fingerprint::of(&[Query::Form, Query::Whole].map(|query| one.fingerprint(query)));
                interfaces.iter().map(|one| (Blob(one.to_bytes().to_vec()), whole(one))).unzip()
            }
            Self::Summary(summary) => {
                let bytes = summary.to_bytes();
                let whole = Fingerprint::of_bytes(&bytes);
                (vec![Blob(bytes)], vec![whole])
            }
        }
    }

    fn decode(stage: Stage, outputs: Vec<Blob>) -> Option<Self> {
        if stage == Stage::Lower {
            return Some(Self::Summary(Arc::new(Summary::from_bytes(&outputs.first()?.0)?)));
        }
        outputs
            .into_iter()
            .map(|blob| Interface::from_bytes(blob.0).map(Arc::new))
            .collect::<Option<_>>()
            .map(Self::Interfaces)
    }
}

struct Work<'a> {
    build: &'a Build,
    task: Task,
    key: Fingerprint,
    sources: Fingerprint,
}

pub fn slot(build: &Build, Task { unit, stage }: Task) -> Fingerprint {
    Fingerprint::of(&(build.plan()[unit].path, build.plan().target_of(unit).variant, stage))
}

pub fn settle(build: &Build, task: Task) -> Result<Settled, Failure> {
    let (key, sources) = run::key(build, task)?;
    let (outline, artefact) = build.traces.settle(&build.store, &Work { build, task, key, sources })?;
    Ok(Settled { outline, artefact: artefact.map(OnceLock::from).unwrap_or_default() })
}

impl Traced for Work<'_> {
    type Outline = Outline;
    type Product = Artefact;

    fn slot(&self) -> Fingerprint {
        slot(self.build, self.task)
    }

    fn key(&self) -> Fingerprint {
        self.key
    }

    fn reach(&self) -> Option<Reach> {
        Some(self.build.reach(self.task.unit))
    }

    fn explain_key(&self, last: &Outline) -> String {
        if last.sources == self.sources { "its settings changed" } else { "its source changed" }.to_owned()
    }

    fn revalidate(&self, outline: &mut Outline, details: impl FnOnce() -> Option<Blob>) -> Result<bool, String> {
        reads::revalidate(self.build, self.task, outline, || decode(&details()?.0))
    }

    fn restore(&self, _: &mut Outline, outputs: Vec<Blob>) -> Option<Artefact> {
        Artefact::decode(self.task.stage, outputs)
    }

    fn run(&self, reason: String) -> Result<Run<Self>, Failure> {
        let (outline, product, body) = self.record(reason)?;
        Ok(Run { outline, product, body: (!self.build.files.is_disturbed()).then_some(body) })
    }
}

impl Work<'_> {
    fn record(&self, reason: String) -> Result<(Outline, Artefact, Body), Vec<Diagnostic>> {
        let Self { build, task, key, sources } = *self;
        build.explain(task.unit, reason);
        let recorder = Recorder::new(build, task);
        let name = format!("{:?} {}", task.stage, build.plan()[task.unit].path);
        let result = build.timed(name, || run::run(build, task, &recorder));
        let recorded = recorder.finish();
        let (Product { artefact, code }, mut warnings) = result.map_err(|mut errors| {
            let unbound = recorded.names.iter().filter(|(_, found)| found.is_none()).map(|&(name, _)| name);
            run::explain_unbound(build, task, unbound, &mut errors);
            errors
        })?;
        // A place in another file may move without this stage running again.
        for warning in &mut warnings {
            let file = warning.span.file;
            warning.labels.retain(|label| label.span.file == file);
        }
        let ((blobs, outputs), details) = (artefact.encode(), Blob(encode(&recorded.reads)));
        let reads = Fingerprint::of(&(&recorded.names, &recorded.units, &details));
        let whole = |unit| (unit, reads::whole(build, task.unit.target, Side::read_by(task.stage), unit));
        let units = recorded.units.into_iter().map(whole).collect();
        let outline = Outline { key, sources, reads, names: recorded.names, units, outputs, code, warnings };
        Ok((outline, artefact, Body { reads, details, outputs: blobs }))
    }
}

impl Outline {
    /// The whole trace, if the store has it at hand.
    pub fn trace(&self, build: &Build) -> Option<Trace> {
        Trace::find(&build.store, self.key, self.reads)
    }
}

/// Runs a settled stage again, for something that the store has lost or never holds.
pub fn repeat(build: &Build, task: Task) -> (Artefact, Trace) {
    let settled = build.settled(task);
    let work = Work { build, task, key: settled.key, sources: settled.sources };
    let (outline, artefact, body) =
        work.record("its output was not in the cache".to_owned()).unwrap_or_else(|errors| abandon(errors.into()));
    let trace = Trace { outline: Blob(encode(&outline)), body };
    if !build.files.is_disturbed() && settled.trace(build).is_none() {
        trace.save(&build.store, settled.key, &[]);
    }
    (artefact, trace)
}

impl Settled {
    /// Never waits: two threads that both find it missing both fetch it.
    pub fn artefact(&self, build: &Build, task: Task) -> &Artefact {
        self.artefact.get().unwrap_or_else(|| {
            let stored = self.outline.trace(build).and_then(|trace| Artefact::decode(task.stage, trace.body.outputs));
            let artefact = stored.unwrap_or_else(|| repeat(build, task).0);
            self.artefact.get_or_init(|| artefact)
        })
    }
}
