//! What is kept of a stage's run, so that a later build can tell whether running it again would give the same.

use std::collections::BTreeSet;

use pannier_base::{Diagnostic, Fingerprint, Name, UnitPath};
use pannier_middle::{Stamp, SummaryKey};
use pannier_typing::Query;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::store::{Reach, Store};

/// How many traces a key keeps: enough to go back and forth between a few branches.
const TRACES_A_KEY: usize = 4;

/// The part of a trace that the workspace's state file holds too. It settles a stage with no read of the store, unless
/// a unit that the stage read has changed.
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
    /// The key of the object file.
    pub object: Fingerprint,
    pub uses: Vec<UnitPath>,
    pub pack_use: pannier_middle::PackUse,
}

/// One read of a unit, with its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Read {
    Interface(Query, Fingerprint),
    Summary(SummaryKey, Stamp),
}

/// For each of an outline's units, what was read of it.
pub type Reads = Vec<Vec<Read>>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Trace {
    pub outline: Outline,
    /// Encoded `Reads`, which most hits have no need to decode.
    pub reads: Blob,
    pub outputs: Vec<Blob>,
}

impl Trace {
    /// The traces that the store has under a key, nearest and latest first.
    pub fn all(store: &Store, key: Fingerprint, reach: Reach) -> impl Iterator<Item = Self> {
        store.get(key, reach).flat_map(|bytes| decode::<Vec<Self>>(&bytes).unwrap_or_default())
    }

    pub fn of(store: &Store, outline: &Outline) -> Option<Self> {
        Self::all(store, outline.key, Reach::AtHand).find(|trace| trace.outline.reads == outline.reads)
    }

    /// Stores this trace in front of the others of its key.
    pub fn save(&self, store: &Store, others: &[Self]) {
        let mut seen = BTreeSet::new();
        let distinct = std::iter::once(self).chain(others).filter(|trace| seen.insert(trace.outline.reads));
        let kept: Vec<_> = distinct.take(TRACES_A_KEY).collect();
        store.put(self.outline.key, &encode(&kept));
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the driver's data has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// Bytes that are copied as one piece, where serde would take a vector's one at a time.
#[derive(Debug)]
pub struct Blob(pub Vec<u8>);

impl Serialize for Blob {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Blob {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&[u8]>::deserialize(deserializer).map(|bytes| Self(bytes.to_vec()))
    }
}
