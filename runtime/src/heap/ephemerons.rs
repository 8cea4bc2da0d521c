//! Ephemerons, and weak arrays, which are ephemerons without data.
//!
//! One is an abstract block of the major heap: an unused word, the data, and the keys. The data lives while the
//! ephemeron and all its keys do. Minor collections keep young data regardless.

use super::mark::Marker;
use super::{local, minor};
use crate::layout::tag;
use crate::lock::Lock;
use crate::value::Value;
use crate::{alloc, heap};

const DATA: usize = 1;
pub const FIRST_KEY: usize = 2;
const EMPTY: Value = Value(0);

#[unsafe(export_name = "caml_ephe_none")]
static EMPTY_FOR_C: Value = EMPTY;

static ALL: Lock<Vec<Ephemeron>> = Lock::new(Vec::new());

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ephemeron(Value);

impl Ephemeron {
    pub unsafe fn new(keys: usize) -> Self {
        heap::collect_if_due();
        let block = alloc::old_uninitialised(FIRST_KEY + keys, tag::ABSTRACT);
        block.fill(0..block.size(), EMPTY);
        ALL.lock().push(Self(block));
        Self(block)
    }

    pub unsafe fn key_count(self) -> usize {
        self.0.size() - FIRST_KEY
    }

    unsafe fn get(self, field: usize) -> Option<Value> {
        Some(self.0.field(field)).filter(|&value| value != EMPTY)
    }

    pub unsafe fn key(self, index: usize) -> Option<Value> {
        self.get(FIRST_KEY + index)
    }

    pub unsafe fn set_key(self, index: usize, key: Option<Value>) {
        if key.is_some_and(Value::is_young) && !self.key(index).is_some_and(Value::is_young) {
            local().nursery.lock().weak_keys.push((self, index));
        }
        self.0.shared_field(FIRST_KEY + index).store(key.unwrap_or(EMPTY).0, std::sync::atomic::Ordering::Release);
    }

    pub unsafe fn data(self) -> Option<Value> {
        self.get(DATA)
    }

    pub unsafe fn set_data(self, data: Option<Value>) {
        match data {
            Some(data) => self.0.set_field(DATA, data),
            None => self.0.set_field_unrecorded(DATA, EMPTY),
        }
    }

    /// Removes a key that has died, and the data with it.
    unsafe fn clear(self, index: usize) {
        self.0.set_field_unrecorded(FIRST_KEY + index, EMPTY);
        self.0.set_field_unrecorded(DATA, EMPTY);
    }

    unsafe fn has_dead_key(self, index: usize, marker: &Marker) -> bool {
        self.key(index).is_some_and(|key| !marker.is_marked(key))
    }
}

/// After promotion, follows or clears each of these keys that is young.
pub(super) unsafe fn update_young_keys(keys: Vec<(Ephemeron, usize)>) {
    for (ephemeron, index) in keys {
        if let Some(key) = ephemeron.key(index).filter(|key| key.is_young()) {
            match minor::survivor(key) {
                Some(copy) => ephemeron.0.set_field_unrecorded(FIRST_KEY + index, copy),
                None => ephemeron.clear(index),
            }
        }
    }
}

/// Marks the data of ephemerons whose keys are marked, until that marks no more. Tells whether `budget` was enough.
pub(super) unsafe fn mark_data(marker: &mut Marker, budget: &mut usize) -> bool {
    let unmarked =
        |&ephemeron: &Ephemeron| Some((ephemeron, ephemeron.data().filter(|&data| !marker.is_marked(data))?));
    let mut waiting: Vec<_> = ALL.lock().iter().filter_map(unmarked).collect();
    loop {
        let (before, mut is_idle) = (waiting.len(), true);
        waiting.retain(|&(ephemeron, data)| {
            let lives = marker.is_marked(ephemeron.0)
                && !(0..ephemeron.key_count()).any(|key| ephemeron.has_dead_key(key, marker));
            if lives {
                marker.add(data);
                is_idle = is_idle && marker.run(budget);
            }
            !lives
        });
        if !is_idle || waiting.len() == before {
            return is_idle;
        }
        // A chain from data to keys then takes two passes, whichever way it runs.
        waiting.reverse();
    }
}

pub(super) unsafe fn clear_dead_keys(marker: &Marker) {
    let mut all = ALL.lock();
    all.retain(|ephemeron| marker.is_marked(ephemeron.0));
    for &ephemeron in all.iter() {
        let dead = (0..ephemeron.key_count()).filter(|&index| ephemeron.has_dead_key(index, marker));
        dead.for_each(|index| ephemeron.clear(index));
    }
}

/// Replaces every ephemeron, and then its keys and data, with what `moved` gives.
pub(super) unsafe fn relocate(moved: impl Fn(Value) -> Value) {
    for Ephemeron(block) in ALL.lock().iter_mut() {
        *block = moved(*block);
        (DATA..block.size()).for_each(|field| block.set_field_unrecorded(field, moved(block.field(field))));
    }
}
