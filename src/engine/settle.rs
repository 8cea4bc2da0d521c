//! Settles a stage: from the last build's outline, from a trace in the store, or by running it.

use std::sync::{Arc, OnceLock};

use pannier_base::{Diagnostic, Fingerprint};
use pannier_middle::Summary;
use pannier_typing::{Interface, Query};

use super::reads::{self, Recorder};
use super::trace::{self, Blob, Code, Outline, Trace};
use super::{Engine, Stage, Task};
use crate::stages;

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
    /// Absent if it is the last build's, unchanged.
    pub outline: Option<Outline>,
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

pub fn settle(engine: &Engine, task: Task) -> Result<Settled, Vec<Diagnostic>> {
    let (key, sources) = super::run::key(engine, task).map_err(|error| vec![error])?;
    let reason = match engine.remembered(task) {
        None => "it was not built before".to_owned(),
        Some(last) if last.sources != sources => "its source changed".to_owned(),
        Some(last) if last.key != key => "its settings changed".to_owned(),
        Some(last) => {
            match reads::revalidate(engine, task, last, || trace::decode(&Trace::of(engine.store, last)?.reads.0)) {
                Ok(outline) => return Ok(Settled { outline, artefact: OnceLock::new() }),
                Err(reason) => reason,
            }
        }
    };

    let mut others = Vec::new();
    for trace in Trace::all(engine.store, key, engine.reach(task.unit)) {
        match reads::revalidate(engine, task, &trace.outline, || trace::decode(&trace.reads.0)) {
            Ok(refreshed) => {
                if let Some(artefact) = Artefact::decode(task.stage, trace.outputs) {
                    return Ok(Settled {
                        outline: Some(refreshed.unwrap_or(trace.outline)),
                        artefact: artefact.into(),
                    });
                }
            }
            Err(_) if engine.store.is_packed(key) => {}
            Err(_) => others.push(trace),
        }
    }

    let (artefact, trace) = record(engine, task, (key, sources), reason)?;
    if !engine.files.is_disturbed() {
        trace.save(engine.store, &others);
    }
    Ok(Settled { outline: Some(trace.outline), artefact: artefact.into() })
}

/// Runs a stage, and makes its trace.
fn record(
    engine: &Engine,
    task: Task,
    (key, sources): (Fingerprint, Fingerprint),
    reason: String,
) -> Result<(Artefact, Trace), Vec<Diagnostic>> {
    engine.explain(task.unit, reason);
    let recorder = Recorder::new(engine, task);
    let result = engine.timed(task, || super::run::run(engine, task, &recorder));
    let recorded = recorder.finish();
    let (Product { artefact, code }, mut warnings) = result.map_err(|mut errors| {
        let unbound = recorded.names.iter().filter(|(_, found)| found.is_none()).map(|&(name, _)| name);
        super::run::explain_unbound(engine, task, unbound, &mut errors);
        errors
    })?;
    // A place in another file may move without this stage running again.
    for warning in &mut warnings {
        let file = warning.span.file;
        warning.labels.retain(|label| label.span.file == file);
    }
    let (blobs, outputs) = artefact.encode();
    let reads = Blob(trace::encode(&recorded.reads));
    let outline = Outline {
        key,
        sources,
        reads: Fingerprint::of(&(&recorded.names, &recorded.units, &reads)),
        names: recorded.names,
        units: recorded.units.into_iter().map(|unit| (unit, reads::whole(engine, task.stage, unit))).collect(),
        outputs,
        code,
        warnings,
    };
    Ok((artefact, Trace { outline, reads, outputs: blobs }))
}

/// Runs a settled stage again, for something that the store has lost or never holds.
pub fn repeat(engine: &Engine, task: Task) -> (Artefact, Trace) {
    let outline = engine.settled(task);
    match record(engine, task, (outline.key, outline.sources), "its output was not in the cache".to_owned()) {
        Ok((artefact, trace)) => {
            if !engine.files.is_disturbed() && Trace::of(engine.store, outline).is_none() {
                trace.save(engine.store, &[]);
            }
            (artefact, trace)
        }
        Err(errors) => {
            engine.report(errors);
            stages::abandon()
        }
    }
}

impl Settled {
    /// Never waits: two threads that both find it missing both fetch it.
    pub fn artefact(&self, engine: &Engine, task: Task) -> &Artefact {
        self.artefact.get().unwrap_or_else(|| {
            let stored = Trace::of(engine.store, engine.settled(task))
                .and_then(|trace| Artefact::decode(task.stage, trace.outputs));
            let artefact = stored.unwrap_or_else(|| repeat(engine, task).0);
            self.artefact.get_or_init(|| artefact)
        })
    }
}
