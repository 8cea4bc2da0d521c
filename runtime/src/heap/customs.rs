//! The finalisation of custom blocks, and the memory that they hold outside the heap, which counts as its growth.

use std::sync::atomic::{AtomicIsize, Ordering};

use super::mark::Marker;
use super::nursery::Nursery;
use super::profiler::{self, Source};
use super::{local, minor, pace};
use crate::layout::WORD;
use crate::lock::Lock;
use crate::value::Value;

/// A domain's young custom blocks may hold this much other memory before they cause a minor collection.
const MOST_YOUNG_OUTSIDE_BYTES: usize = 4 << 20;

/// A young custom block that has a finaliser.
pub(super) struct Custom {
    block: Value,
    outside_bytes: usize,
}

/// The old custom blocks that have a finaliser.
static OLD: Lock<Vec<Value>> = Lock::new(Vec::new());
static SURVIVORS_BYTES: AtomicIsize = AtomicIsize::new(0);

unsafe fn finalise(block: Value) {
    if let Some(finalise) = block.custom_operations().finalize {
        finalise(block);
    }
}

/// It never collects.
pub unsafe fn watch(block: Value, outside_bytes: usize) {
    profiler::sample_whole(block, outside_bytes / WORD, Source::Custom);
    if !block.is_young() {
        OLD.lock().push(block);
        return super::charge(outside_bytes);
    }
    local().nursery.lock().customs.push(Custom { block, outside_bytes });
    charge_young(outside_bytes);
}

/// Accounts for other memory that young blocks hold.
pub unsafe fn charge_young(outside_bytes: usize) {
    let nursery = &mut *local().nursery.lock();
    nursery.outside_bytes = nursery.outside_bytes.saturating_add(outside_bytes);
    if nursery.outside_bytes > MOST_YOUNG_OUTSIDE_BYTES {
        super::request_collection();
    }
}

/// For a finaliser whose block's memory lives on in other blocks, which were not charged with it. The
/// finaliser that frees it takes that back.
pub fn note_surviving_memory(bytes: isize) {
    SURVIVORS_BYTES.fetch_add(bytes, Ordering::Relaxed);
}

pub(super) fn take_survivors_bytes() -> usize {
    SURVIVORS_BYTES.swap(0, Ordering::Relaxed).max(0) as usize
}

/// Runs once promotion is over. Gives the other memory of the blocks that survived.
pub(super) unsafe fn finalise_young(nursery: &mut Nursery) -> usize {
    nursery.outside_bytes = 0;
    let mut kept = 0;
    for custom in nursery.customs.drain(..) {
        match minor::survivor(custom.block) {
            Some(block) => {
                kept += custom.outside_bytes;
                pace::note_block(custom.outside_bytes);
                OLD.lock().push(block);
            }
            None => finalise(custom.block),
        }
    }
    kept
}

/// Runs once marking is over.
pub(super) unsafe fn finalise_old(marker: &Marker) {
    OLD.lock().extract_if(.., |block| !marker.is_marked(*block)).for_each(|block| finalise(block));
}

/// Replaces every old block with what `moved` gives.
pub(super) fn relocate(moved: impl Fn(Value) -> Value) {
    OLD.lock().iter_mut().for_each(|block| *block = moved(*block));
}
