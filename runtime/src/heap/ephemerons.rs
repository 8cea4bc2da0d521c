//! Ephemerons, and weak arrays, which are ephemerons without data.
//!
//! One is an abstract block of the major heap: an unused word, the data, and the keys. The data lives while the
//! ephemeron and all its keys do. Minor collections keep young data regardless.

use std::cell::RefCell;

use super::mark::Marker;
use super::minor;
use crate::layout::tag;
use crate::state::Global;
use crate::value::Value;
use crate::{alloc, heap};

const DATA: usize = 1;
pub const FIRST_KEY: usize = 2;
const EMPTY: Value = Value(0);

static ALL: Global<RefCell<Vec<Ephemeron>>> = Global::new(RefCell::new(Vec::new()));
/// The keys that may be young.
static YOUNG_KEYS: Global<RefCell<Vec<(Ephemeron, usize)>>> = Global::new(RefCell::new(Vec::new()));

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Ephemeron(Value);

impl Ephemeron {
    pub fn new(keys: usize) -> Self {
        heap::collect_if_due();
        let block = alloc::old_uninitialised(FIRST_KEY + keys, tag::ABSTRACT);
        block.fields_mut().fill(EMPTY);
        ALL.borrow_mut().push(Self(block));
        Self(block)
    }

    pub fn key_count(self) -> usize {
        self.0.size() - FIRST_KEY
    }

    fn get(self, field: usize) -> Option<Value> {
        Some(self.0.field(field)).filter(|&value| value != EMPTY)
    }

    pub fn key(self, index: usize) -> Option<Value> {
        self.get(FIRST_KEY + index)
    }

    pub fn set_key(self, index: usize, key: Option<Value>) {
        if key.is_some_and(Value::is_young) && !self.key(index).is_some_and(Value::is_young) {
            YOUNG_KEYS.borrow_mut().push((self, index));
        }
        self.0.set_field_unrecorded(FIRST_KEY + index, key.unwrap_or(EMPTY));
    }

    pub fn data(self) -> Option<Value> {
        self.get(DATA)
    }

    pub fn set_data(self, data: Option<Value>) {
        self.0.set_field(DATA, data.unwrap_or(EMPTY));
    }

    fn has_dead_key(self, index: usize, marker: &Marker) -> bool {
        self.key(index).is_some_and(|key| !marker.is_marked(key))
    }
}

/// After promotion, follows or clears each young key.
pub(super) fn update_young_keys() {
    for (ephemeron, index) in YOUNG_KEYS.take() {
        if let Some(key) = ephemeron.key(index).filter(|key| key.is_young()) {
            let survivor = minor::survivor(key);
            ephemeron.set_key(index, survivor);
            if survivor.is_none() {
                ephemeron.set_data(None);
            }
        }
    }
}

/// Marks the data of ephemerons whose keys are marked, until that marks no more.
pub(super) fn mark_data(marker: &mut Marker) {
    let mut waiting: Vec<_> =
        ALL.borrow().iter().filter_map(|&ephemeron| Some((ephemeron, ephemeron.data()?))).collect();
    loop {
        let before = waiting.len();
        waiting.retain(|&(ephemeron, data)| {
            let lives = marker.is_marked(ephemeron.0)
                && !(0..ephemeron.key_count()).any(|key| ephemeron.has_dead_key(key, marker));
            if lives {
                marker.add(data);
                marker.finish();
            }
            !lives
        });
        if waiting.len() == before {
            return;
        }
        // A chain from data to keys then takes two passes, whichever way it runs.
        waiting.reverse();
    }
}

pub(super) fn clear_dead_keys(marker: &Marker) {
    let mut all = ALL.borrow_mut();
    all.retain(|ephemeron| marker.is_marked(ephemeron.0));
    for &ephemeron in all.iter() {
        for index in (0..ephemeron.key_count()).filter(|&index| ephemeron.has_dead_key(index, marker)) {
            ephemeron.set_key(index, None);
            ephemeron.set_data(None);
        }
    }
}
