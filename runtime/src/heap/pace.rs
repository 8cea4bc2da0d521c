//! When the marking of the major heap starts, and how fast it goes.
//!
//! The heap has a *budget* of growth for each cycle, in proportion to what the last cycle traced. Marking starts
//! when most of that is spent. From then on each byte of growth adds to a *debt* of marking, at a rate that ends the
//! cycle before the rest is, and the domains pay the debt in slices as they go through their nurseries.
//!
//! Memory that blocks hold outside the heap spends the budget, but does not enlarge it, since it takes no time to mark.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

/// The least budget, and the least work worth a slice, unless the nursery is fixed at a small size.
const LEAST_BUDGET: usize = 4 << 20;
const LEAST_SLICE: usize = 256 << 10;
const SLICES_IN_A_NURSERY: usize = 32;

/// Sizes and work are in bytes.
static GROWTH: AtomicUsize = AtomicUsize::new(0);
static GROWTH_TO_START: AtomicUsize = AtomicUsize::new(0);
/// The work that a byte of growth costs, or 0 between markings.
static RATE: AtomicUsize = AtomicUsize::new(0);
static DEBT: AtomicUsize = AtomicUsize::new(0);
/// The debt of allocation outside the nursery, which pays as it goes.
static DIRECT_DEBT: AtomicUsize = AtomicUsize::new(0);
/// The largest block since the last stop, or the most outside memory that one holds.
static LARGEST: AtomicUsize = AtomicUsize::new(0);
static SLICE: AtomicUsize = AtomicUsize::new(LEAST_SLICE);
static SLICE_INTERVAL: AtomicUsize = AtomicUsize::new(0);

pub fn budget(traced: usize, space_overhead: usize, fixed_nursery: Option<usize>) -> usize {
    let least = fixed_nursery.map_or(LEAST_BUDGET, |nursery| LEAST_BUDGET.min(16 * nursery));
    (traced / 100).saturating_mul(space_overhead).max(least)
}

pub fn set_budget(budget: usize, fixed_nursery: Option<usize>) {
    GROWTH_TO_START.store(budget / 8 * 7, Relaxed);
    SLICE.store(fixed_nursery.map_or(LEAST_SLICE, |nursery| LEAST_SLICE.min(nursery / 4)), Relaxed);
}

/// `traced` is what the last cycle had to trace. At worst, all the growth since then is alive too.
pub fn start_marking(traced: usize) {
    let allowance = (GROWTH_TO_START.load(Relaxed) / 4).max(1);
    RATE.store((traced / allowance).saturating_add(4).min(1000), Relaxed);
}

pub fn end_marking() {
    [&GROWTH, &RATE, &DEBT, &DIRECT_DEBT].iter().for_each(|counter| counter.store(0, Relaxed));
}

pub fn is_marking() -> bool {
    RATE.load(Relaxed) != 0
}

/// Whether marking would start after this much more growth.
pub fn is_due_after(growth: usize) -> bool {
    !is_marking() && GROWTH.load(Relaxed).saturating_add(growth) > GROWTH_TO_START.load(Relaxed)
}

pub fn cycle_is_due() -> bool {
    is_due_after(0)
}

pub fn grow(bytes: usize) {
    GROWTH.fetch_add(bytes, Relaxed);
}

pub fn shrink(bytes: usize) {
    let _ = GROWTH.fetch_update(Relaxed, Relaxed, |growth| Some(growth.saturating_sub(bytes)));
}

/// Adds the debt of this much growth.
pub fn borrow(bytes: usize) {
    DEBT.fetch_add(bytes.saturating_mul(RATE.load(Relaxed)), Relaxed);
}

/// Counts growth outside the nursery, and gives the marking to do for it now.
pub fn charge_directly(bytes: usize) -> Option<usize> {
    grow(bytes);
    note_block(bytes);
    let work = is_marking().then(|| bytes.saturating_mul(RATE.load(Relaxed)))?;
    (DIRECT_DEBT.fetch_add(work, Relaxed).saturating_add(work) >= least_slice()).then(|| DIRECT_DEBT.swap(0, Relaxed))
}

pub fn note_block(bytes: usize) {
    if bytes > LARGEST.load(Relaxed) {
        LARGEST.store(bytes, Relaxed);
    }
}

/// The marking that this stop may do at once, on account of the largest block since the last one. A program that keeps
/// replacing a huge block would otherwise make several more before each marking could end, and all would outlive it.
pub fn credit() -> usize {
    LARGEST.load(Relaxed).saturating_mul(RATE.load(Relaxed))
}

pub fn end_stop() {
    LARGEST.store(0, Relaxed);
}

pub fn debt() -> usize {
    DEBT.load(Relaxed)
}

pub fn is_behind() -> bool {
    debt() > 0
}

pub fn repay(work: usize) {
    let _ = DEBT.fetch_update(Relaxed, Relaxed, |debt| Some(debt.saturating_sub(work)));
}

pub fn least_slice() -> usize {
    SLICE.load(Relaxed)
}

/// Called for each nursery in turn. The last decides, and they all have much the same size.
pub fn note_nursery(size: usize) {
    SLICE_INTERVAL.store(size / SLICES_IN_A_NURSERY, Relaxed);
}

/// The allocation between two slices.
pub fn slice_interval() -> usize {
    SLICE_INTERVAL.load(Relaxed)
}

/// The slice that spreads the debt evenly over the `room` that is left in a nursery.
pub fn slice_before(room: usize) -> usize {
    let slices = room / slice_interval().max(1) + 1;
    if is_behind() { (debt() / slices).max(least_slice()) } else { 0 }
}
