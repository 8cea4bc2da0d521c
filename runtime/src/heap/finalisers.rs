//! The functions of `Gc.finalise` and `Gc.finalise_last`. Each runs in the domain that registered it, or in the main
//! domain if that has ended.

use std::collections::VecDeque;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::mark::Marker;
use super::{local, minor};
use crate::domain::{self, Domain, Request};
use crate::state::state;
use crate::value::Value;
use crate::{callback, hooks};

/// Each call of [`hasten`] brings the next cycle closer by this much growth,
/// as far as a part of the allocation in the nurseries pays for that.
const BYTES_FOR_A_WATCH: usize = 16 << 10;
const ALLOCATION_FOR_A_BYTE: usize = 4;

/// Both count from the end of the last cycle.
static NEW_WATCHES: AtomicUsize = AtomicUsize::new(0);
static ALLOCATED: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// When the value is first unreachable. The function gets it, which revives it.
    First,
    /// When it is gone for good.
    Last,
    /// At the next minor collection. The function gets the value if it survived, and otherwise `()`.
    Minor,
}

struct Watch {
    function: Value,
    value: Value,
    moment: Moment,
}

#[derive(Default)]
pub(super) struct Watches {
    /// In the order of registration. Those from `old` on may hold young blocks.
    waiting: Vec<Watch>,
    old: usize,
    /// Functions to call, with their arguments.
    due: VecDeque<[Value; 2]>,
    /// Whether a finaliser is running, and has not called `Gc.finalise_release`.
    is_running: bool,
}

pub unsafe fn watch(function: Value, value: Value, moment: Moment) {
    local().watches.lock().waiting.push(Watch { function, value, moment });
}

/// Says that a new watch may stand for something scarce.
pub fn hasten() {
    NEW_WATCHES.fetch_add(1, Relaxed);
}

/// The growth that new watches stand for, once a stop has found this much more allocation.
pub(super) fn urgency(allocated: usize) -> usize {
    let allocated = ALLOCATED.fetch_add(allocated, Relaxed) + allocated;
    (NEW_WATCHES.load(Relaxed) * BYTES_FOR_A_WATCH).min(allocated / ALLOCATION_FOR_A_BYTE)
}

/// Calls the finalisers that are due, one at a time. The error is the exception that one raised.
pub unsafe fn run_due() -> Result<(), Value> {
    let domain = state().domain;
    if state().samples.is_suspended() || !domain.take(Request::Finalise) {
        return Ok(());
    }
    let next = || {
        let watches = &mut *local().watches.lock();
        let call = if watches.is_running { None } else { watches.due.pop_front() };
        call.inspect(|_| watches.is_running = true)
    };
    hooks::BEFORE_FINALISERS.call();
    while let Some([function, argument]) = next() {
        let outcome = callback::try_call(function, &[argument]);
        local().watches.lock().is_running = false;
        outcome.inspect_err(|_| domain.request(Request::Finalise))?;
    }
    hooks::AFTER_FINALISERS.call();
    Ok(())
}

/// Lets other finalisers run before the current one ends.
pub unsafe fn release() {
    local().watches.lock().is_running = false;
    state().domain.request(Request::Finalise);
}

/// Hands the finalisers of the calling thread's domain to the main one.
pub(super) unsafe fn bequeath() {
    let Watches { waiting, due, .. } = std::mem::take(&mut *local().watches.lock());
    let heir = &mut *domain::main().heap.watches.lock();
    heir.waiting.extend(waiting);
    if !due.is_empty() {
        heir.due.extend(due);
        domain::main().request(Request::Finalise);
    }
}

/// A value that its finaliser will get survives until a major cycle has judged it.
pub(super) fn for_each_young_root(domain: &Domain, visit: &mut impl FnMut(&mut Value)) {
    let watches = &mut *domain.heap.watches.lock();
    for watch in &mut watches.waiting[watches.old..] {
        visit(&mut watch.function);
        if watch.moment == Moment::First {
            visit(&mut watch.value);
        }
    }
}

/// After promotion, follows the other watched values, or makes their finalisers due.
pub(super) unsafe fn update_young(domain: &Domain) {
    let first = domain.heap.watches.lock().old;
    make_due(domain, first, |watch| {
        if watch.value.is_young() {
            watch.value = minor::survivor(watch.value).unwrap_or(Value::UNIT);
        }
        watch.value == Value::UNIT || watch.moment == Moment::Minor
    });
}

pub(super) fn for_each_root(visit: &mut impl FnMut(&mut Value)) {
    for domain in domain::all() {
        let Watches { waiting, due, .. } = &mut *domain.heap.watches.lock();
        waiting.iter_mut().map(|watch| &mut watch.function).chain(due.iter_mut().flatten()).for_each(&mut *visit);
    }
}

/// Replaces every watched value with what `moved` gives.
pub(super) fn relocate(moved: impl Fn(Value) -> Value) {
    for domain in domain::all() {
        domain.heap.watches.lock().waiting.iter_mut().for_each(|watch| watch.value = moved(watch.value));
    }
}

/// Makes the finalisers of dead values due, the latest first, among the watches from `first` on. Returns those values.
fn make_due(domain: &Domain, first: usize, is_dead: impl FnMut(&mut Watch) -> bool) -> Vec<Value> {
    let watches = &mut *domain.heap.watches.lock();
    let found: Vec<_> = watches.waiting.extract_if(first.., is_dead).collect();
    watches.old = watches.waiting.len();
    let call = |watch: &Watch| [watch.function, if watch.moment == Moment::Last { Value::UNIT } else { watch.value }];
    watches.due.extend(found.iter().rev().map(call));
    if !found.is_empty() {
        domain.request(Request::Finalise);
    }
    found.iter().map(|watch| watch.value).collect()
}

unsafe fn make_unmarked_due(moment: Moment, marker: &Marker) -> Vec<Value> {
    let is_dead = |watch: &mut Watch| watch.moment == moment && !marker.is_marked(watch.value);
    domain::all().flat_map(|domain| make_due(domain, 0, is_dead)).collect()
}

/// Marks the values whose finalisers will get them, and tells whether there are any.
pub(super) unsafe fn revive_unreachable(marker: &mut Marker) -> bool {
    let revived = make_unmarked_due(Moment::First, marker);
    revived.iter().for_each(|&value| marker.add(value));
    marker.finish();
    !revived.is_empty()
}

/// Runs once marking is over.
pub(super) unsafe fn finalise_dead(marker: &Marker) {
    make_unmarked_due(Moment::Last, marker);
    NEW_WATCHES.store(0, Relaxed);
    ALLOCATED.store(0, Relaxed);
}
