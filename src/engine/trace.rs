//! What is kept of a run, so that a later build can tell whether running again would give the same.
//!
//! A piece of work has a *key*, the hash of all that is known before it runs, and leaves a *trace*: what it read, with
//! the answers, and what it made. A trace whose reads still give the same answers stands for a run. The workspace's
//! [`Memory`] has the outline of each last trace, and the store has whole traces of the work that is shared.

use std::collections::BTreeSet;
use std::sync::{LazyLock, Mutex};

use bytes::Bytes;
use pannier_base::Fingerprint;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Failure;
use crate::locked;
use crate::store::{Reach, Store};

/// How many traces a key keeps: enough to go back and forth between a few branches.
const TRACES_A_KEY: usize = 4;

/// Work that an earlier run may stand for.
pub trait Traced {
    /// The small part of a trace. It settles the work with no read of the store, unless something has changed.
    type Outline: Serialize + DeserializeOwned;
    /// What a run, or a trace from the store, leaves in memory.
    type Product;

    /// What identifies the work from one build to the next, whatever its inputs.
    fn slot(&self) -> Fingerprint;
    fn key(&self) -> Fingerprint;
    /// How far to look for others' traces. With nothing, the work stays in its workspace.
    fn reach(&self) -> Option<Reach>;
    /// Says why the key is not that of the last run.
    fn explain_key(&self, last: &Self::Outline) -> String;
    /// Says which read has another answer now. Otherwise it brings the outline up to date, and says whether it had to.
    fn revalidate(&self, outline: &mut Self::Outline, details: impl FnOnce() -> Option<Blob>) -> Result<bool, String>;
    /// Whether what the last run made is still in place.
    fn is_intact(&self, _outline: &Self::Outline) -> bool {
        true
    }
    /// Puts the outputs of a trace from the store in place.
    fn restore(&self, outline: &mut Self::Outline, outputs: Vec<Blob>) -> Option<Self::Product>;
    fn run(&self, reason: String) -> Result<Run<Self>, Failure>;
}

pub struct Run<Work: Traced + ?Sized> {
    pub outline: Work::Outline,
    pub product: Work::Product,
    /// Absent if the run may not stand for another.
    pub body: Option<Body>,
}

/// The large part of a trace.
#[derive(Serialize, Deserialize)]
pub struct Body {
    /// The hash of the reads and their answers, which tells this trace from the others of its key.
    pub reads: Fingerprint,
    /// Those of the reads that most hits have no need to decode.
    pub details: Blob,
    pub outputs: Vec<Blob>,
}

#[derive(Serialize, Deserialize)]
pub struct Trace {
    pub outline: Blob,
    pub body: Body,
}

impl Trace {
    /// The traces that the store has under a key, nearest and latest first.
    pub fn all(store: &Store, key: Fingerprint, reach: Reach) -> impl Iterator<Item = Self> {
        store.get(key, reach).flat_map(|bytes| decode::<Vec<Self>>(&bytes).unwrap_or_default())
    }

    pub fn find(store: &Store, key: Fingerprint, reads: Fingerprint) -> Option<Self> {
        Self::all(store, key, Reach::AtHand).find(|trace| trace.body.reads == reads)
    }

    /// Stores this trace in front of the others of its key.
    pub fn save(&self, store: &Store, key: Fingerprint, others: &[Self]) {
        let mut seen = BTreeSet::new();
        let distinct = std::iter::once(self).chain(others).filter(|trace| seen.insert(trace.body.reads));
        store.put(key, &encode(&distinct.take(TRACES_A_KEY).collect::<Vec<_>>()));
    }
}

struct Remembered {
    key: Fingerprint,
    reads: Fingerprint,
    outline: Bytes,
}

/// A slot, and what it holds from now on.
type Amendment<'a> = (Fingerprint, Option<(Fingerprint, Fingerprint, &'a serde_bytes::Bytes)>);

/// The last outline of each slot. It is stored as a series of amendments, so that a small build writes little.
#[derive(Default)]
pub struct Memory {
    slots: FxHashMap<Fingerprint, Remembered>,
    /// The slots that have changed since it was read.
    changed: FxHashSet<Fingerprint>,
    /// How many more bytes of amendments are worth storing, before it is better to store the whole.
    pub room: usize,
}

impl Memory {
    /// Takes in what [`Self::changes`] or [`Self::whole`] gave.
    pub fn amend(&mut self, bytes: &Bytes) {
        let amendments: Vec<Amendment> = postcard::from_bytes(bytes).unwrap_or_default();
        self.slots.reserve(amendments.len());
        for (slot, held) in amendments {
            self.set(slot, held.map(|(key, reads, it)| Remembered { key, reads, outline: bytes.slice_ref(it) }));
        }
    }

    fn set(&mut self, slot: Fingerprint, remembered: Option<Remembered>) {
        match remembered {
            Some(remembered) => self.slots.insert(slot, remembered),
            None => self.slots.remove(&slot),
        };
    }

    pub fn changes(&self) -> Vec<u8> {
        self.amendments(self.changed.iter())
    }

    pub fn whole(&self) -> Vec<u8> {
        self.amendments(self.slots.keys())
    }

    fn amendments<'a>(&self, slots: impl Iterator<Item = &'a Fingerprint>) -> Vec<u8> {
        let held = |slot| self.slots.get(slot).map(|it| (it.key, it.reads, it.outline[..].into()));
        encode(&slots.map(|slot| (*slot, held(slot))).collect::<Vec<Amendment>>())
    }
}

/// A memory that another thread may still be reading.
pub type Arriving = LazyLock<Memory, Box<dyn FnOnce() -> Memory + Send>>;

/// A memory during one build.
pub struct Traces {
    earlier: Arriving,
    changes: Mutex<Vec<(Fingerprint, Option<Remembered>)>>,
}

/// The outline that stands for some work, and its product unless the workspace's memory was enough.
pub type Settled<Work> = (<Work as Traced>::Outline, Option<<Work as Traced>::Product>);

impl Traces {
    pub fn new(earlier: Arriving) -> Self {
        Self { earlier, changes: Mutex::default() }
    }

    pub fn into_memory(mut self) -> Memory {
        let mut memory = std::mem::take(&mut *self.earlier);
        for (slot, change) in std::mem::take(&mut *locked(&self.changes)) {
            memory.set(slot, change);
            memory.changed.insert(slot);
        }
        memory
    }

    pub fn remembers(&self, slot: Fingerprint, key: Fingerprint) -> bool {
        self.earlier.slots.get(&slot).is_some_and(|last| last.key == key)
    }

    /// What [`Self::keep`] left in a slot, if that was under this key. The key is asked for only if the slot is full.
    pub fn recall<T: DeserializeOwned>(
        &self,
        slot: Fingerprint,
        key: impl FnOnce() -> Option<Fingerprint>,
    ) -> Option<T> {
        decode(&self.earlier.slots.get(&slot).filter(|last| Some(last.key) == key())?.outline)
    }

    /// Remembers something that has no trace in the store.
    pub fn keep(&self, slot: Fingerprint, key: Fingerprint, outline: &impl Serialize) {
        self.remember(slot, key, Fingerprint::ABSENT, outline);
    }

    fn remember(&self, slot: Fingerprint, key: Fingerprint, reads: Fingerprint, outline: &impl Serialize) {
        let remembered = Remembered { key, reads, outline: encode(outline).into() };
        locked(&self.changes).push((slot, Some(remembered)));
    }

    /// Settles some work: from the last build's outline, from a trace in the store, or by running it.
    pub fn settle<Work: Traced>(&self, store: &Store, work: &Work) -> Result<Settled<Work>, Failure> {
        let (slot, key, reach) = (work.slot(), work.key(), work.reach());
        let remember = |reads, outline: &Work::Outline| self.remember(slot, key, reads, outline);
        let last = self.earlier.slots.get(&slot).and_then(|last| Some((last, decode(&last.outline)?)));
        let reason = match last {
            None => "it was not built before".to_owned(),
            Some((last, outline)) if last.key != key => work.explain_key(&outline),
            Some((last, mut outline)) => {
                match work.revalidate(&mut outline, || Some(Trace::find(store, key, last.reads)?.body.details)) {
                    Ok(_) if !work.is_intact(&outline) => "its output was changed or removed".to_owned(),
                    Ok(is_refreshed) => {
                        is_refreshed.then(|| remember(last.reads, &outline));
                        reach.inspect(|_| store.back_up(key));
                        return Ok((outline, None));
                    }
                    Err(reason) => reason,
                }
            }
        };

        let mut others = Vec::new();
        for trace in reach.into_iter().flat_map(|reach| Trace::all(store, key, reach)) {
            let Some(mut outline) = decode(&trace.outline.0) else { continue };
            if work.revalidate(&mut outline, || Some(trace.body.details.clone())).is_err() {
                others.extend((!store.is_packed(key)).then_some(trace));
            } else if let Some(product) = work.restore(&mut outline, trace.body.outputs) {
                remember(trace.body.reads, &outline);
                return Ok((outline, Some(product)));
            }
        }

        let Run { outline, product, body } = work.run(reason)?;
        match body {
            None => locked(&self.changes).push((slot, None)),
            Some(body) => {
                remember(body.reads, &outline);
                reach.inspect(|_| Trace { outline: Blob(encode(&outline)), body }.save(store, key, &others));
            }
        }
        Ok((outline, Some(product)))
    }
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the driver's data has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}

/// Bytes that are copied as one piece, where serde would take a vector's one at a time.
#[derive(Clone, Debug, Default)]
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
