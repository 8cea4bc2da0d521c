//! The counts behind `Gc.stat`. Sizes are in bytes.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::{Local, large, local, pages};
use crate::domain;
use crate::lock::Lock;
use crate::state::state;

/// What a domain has allocated.
#[derive(Clone, Copy, Default)]
pub struct Totals {
    pub minor: usize,
    pub promoted: usize,
    /// In the major heap, by promotion or directly.
    pub major: usize,
}

#[derive(Clone, Copy)]
pub struct Cycles {
    pub minor: usize,
    pub major: usize,
    pub forced: usize,
    pub compactions: usize,
    /// As the last marking found them.
    pub live: usize,
    pub live_blocks: usize,
    pub top_heap: usize,
}

static CYCLES: Lock<Cycles> =
    Lock::new(Cycles { minor: 0, major: 0, forced: 0, compactions: 0, live: 0, live_blocks: 0, top_heap: 0 });
static OF_ENDED_DOMAINS: Lock<Totals> = Lock::new(Totals { minor: 0, promoted: 0, major: 0 });

/// Copies of three counts, for C stubs.
#[unsafe(export_name = "caml_minor_collections_count")]
static MINOR: AtomicUsize = AtomicUsize::new(0);
#[unsafe(export_name = "caml_major_cycles_completed")]
static MAJOR: AtomicUsize = AtomicUsize::new(0);
#[unsafe(export_name = "caml_compactions_count")]
static COMPACTIONS: AtomicUsize = AtomicUsize::new(0);

impl Totals {
    fn plus(self, other: Self) -> Self {
        Self {
            minor: self.minor + other.minor,
            promoted: self.promoted + other.promoted,
            major: self.major + other.major,
        }
    }
}

pub fn update(change: impl FnOnce(&mut Cycles)) {
    let cycles = &mut *CYCLES.lock();
    change(cycles);
    for (copy, count) in [(&MINOR, cycles.minor), (&MAJOR, cycles.major), (&COMPACTIONS, cycles.compactions)] {
        copy.store(count, Ordering::Relaxed);
    }
}

pub fn cycles() -> Cycles {
    *CYCLES.lock()
}

/// The size of the major heap, free slots included.
pub fn heap_bytes() -> usize {
    let small = pages::lock().bytes_in_use();
    small + large::bytes_in_use()
}

/// Counts an allocation in the major heap. Only the thread that runs a domain calls this, so it needs no lock.
pub(super) unsafe fn count_direct(bytes: usize) {
    local().unsettled.store(local().unsettled.load(Ordering::Relaxed) + bytes, Ordering::Relaxed);
}

/// Brings a domain's totals up to date, given what is not yet counted of its nursery.
pub(super) fn settle(heap: &Local, minor: usize) -> Totals {
    let mut totals = heap.totals.lock();
    totals.minor += minor;
    totals.major += heap.unsettled.swap(0, Ordering::Relaxed);
    *totals
}

pub unsafe fn of_this_domain() -> Totals {
    let uncounted = local().nursery.lock().count_to(state().young.get());
    settle(local(), uncounted)
}

/// The other running domains count as far as their last minor collection.
pub unsafe fn of_program() -> Totals {
    of_this_domain();
    let ended = *OF_ENDED_DOMAINS.lock();
    domain::all().fold(ended, |sum, domain| sum.plus(*domain.heap.totals.lock()))
}

pub(super) unsafe fn end_domain() {
    of_this_domain();
    let totals = std::mem::take(&mut *local().totals.lock());
    let mut ended = OF_ENDED_DOMAINS.lock();
    *ended = ended.plus(totals);
}
