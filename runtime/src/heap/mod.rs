//! The collector: a copying nursery for each domain, in front of one major heap that is marked in slices.
//!
//! A minor collection stops the world, and the domains empty their nurseries in parallel (`minor`). The same stop
//! starts and ends the marking of the major heap (`cycle`). Between stops one domain at a time marks a slice while the
//! others run (`mark`, `pace`), and allocation sweeps (`pages`, `large`).
//!
//! This file is how the rest of the runtime asks for all that.

mod allocator;
mod compact;
pub mod customs;
mod cycle;
pub mod ephemerons;
pub mod finalisers;
mod large;
mod mark;
mod minor;
pub mod nursery;
mod pace;
mod pages;
pub mod profiler;
pub mod remembered;
pub mod statistics;
mod supply;
mod verify;

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use allocator::Allocator;
pub use cycle::{Goal, Tuning, set_tuning, tuning};
use nursery::Nursery;

use crate::domain::{self, Request};
use crate::layout::{Header, WORD};
use crate::lock::Lock;
use crate::roots::{self, Scope};
use crate::settings::Settings;
use crate::state::{INTERRUPTED, state};
use crate::value::Value;
use crate::world::{self, Stopped};
use crate::{fail, hooks};

/// A domain's part of the heap. Its locks are taken by its own threads and by the collector, and so never contended.
pub struct Local {
    nursery: Lock<Nursery>,
    allocator: Lock<Allocator>,
    watches: Lock<finalisers::Watches>,
    totals: Lock<statistics::Totals>,
    /// The bytes allocated in the major heap that the totals do not have yet.
    unsettled: AtomicUsize,
    sampler: Lock<profiler::Sampler>,
    /// Whether a thread of the present stop has taken on its roots.
    is_claimed: AtomicBool,
}

impl Local {
    pub fn new(domain: usize) -> Option<Self> {
        Some(Self {
            nursery: Lock::new(Nursery::new(domain, tuning().fixed_nursery)?),
            allocator: Lock::default(),
            watches: Lock::default(),
            totals: Lock::default(),
            unsettled: AtomicUsize::new(0),
            sampler: Lock::default(),
            is_claimed: AtomicBool::new(false),
        })
    }
}

unsafe fn local() -> &'static Local {
    &state().domain.heap
}

pub fn create(settings: &Settings) {
    // The nurseries come first, so that they lie above the major heap: see `remembered`.
    nursery::Area::create();
    pages::create(settings.verifies_heap);
    large::prepare();
    cycle::create(settings);
}

/// Moves the domain's allocation pointer and remembered set to the thread that now holds it.
pub unsafe fn adopt_nursery() {
    local().nursery.lock().lend(state());
    state().slice_floor.set(usize::MAX);
    plan_floor(0);
}

/// Moves them back.
pub unsafe fn surrender_nursery() {
    local().nursery.lock().take_back(state());
}

/// Sets the floor where the next slice of the collector's work or the next sample is due, which is at least `bytes` away.
unsafe fn plan_floor(bytes: usize) {
    let state = state();
    let young = state.young.get() - bytes;
    if state.slice_floor.get() > young {
        let has_work = pace::is_behind() || pages::is_sweeping();
        state.slice_floor.set(if has_work { young.saturating_sub(pace::slice_interval()) } else { 0 });
    }
    let slice = state.slice_floor.get();
    let floor = slice.max(profiler::plan(young)).max(state.nursery_start.get());
    state.set_floor(if state.domain.is_asked_to(Request::Collect) { INTERRUPTED } else { floor });
}

/// Gives the collector the turn that it is owed, on the way to room for `bytes` above the floor, which may take a
/// second call. It runs no OCaml code.
#[cold]
pub unsafe fn make_room(bytes: usize) {
    let state = state();
    let fits_above = |floor| state.young.get() - bytes >= floor;
    if world::is_stopping() || state.domain.is_asked_to(Request::Collect) || !fits_above(state.nursery_start.get()) {
        collect(Goal::Minor);
    } else if !fits_above(state.floor.get()) {
        if !fits_above(state.slice_floor.get()) {
            let room = state.young.get() - state.nursery_start.get();
            cycle::sweep_slice();
            // While another domain marks, this one may run on, until the end of its nursery is near.
            cycle::mark_slice(pace::slice_before(room), room <= pace::slice_interval());
        }
        plan_floor(bytes);
    }
}

/// Empties the nurseries, and takes the major heap as far as `goal` and its pace ask. It runs no OCaml code.
#[cold]
pub unsafe fn collect(goal: Goal) {
    hooks::BEFORE_MINOR.call();
    cycle::aim_for(goal);
    local().is_claimed.store(true, Ordering::Relaxed);
    surrender_nursery();
    world::stop(|stopped| minor::promote(stopped), |stopped| cycle::end_stop(stopped));
    adopt_nursery();
    hooks::AFTER_MINOR.call();
}

/// Called before allocating outside the nursery, which a program could otherwise do for ever.
pub unsafe fn collect_if_due() {
    if world::is_stopping() || state().domain.is_asked_to(Request::Collect) {
        collect(Goal::Minor);
    }
}

/// Makes the next allocation or poll collect.
unsafe fn request_collection() {
    state().floor.set(INTERRUPTED);
    state().domain.request(Request::Collect);
}

/// Accounts for memory that was taken other than by promotion. It may mark, which moves and frees nothing.
pub unsafe fn charge(bytes: usize) {
    if let Some(work) = pace::charge_directly(bytes) {
        cycle::mark_slice(work, true);
    }
    if pace::cycle_is_due() && !state().domain.is_asked_to(Request::Collect) {
        request_collection();
    }
}

/// Takes back a charge for memory that was freed without the collector.
pub fn refund(bytes: usize) {
    pace::shrink(bytes);
}

/// A block of the major heap with its fields unset, unless memory has run out. It never collects.
pub unsafe fn allocate_old(size: usize, tag: u8) -> Option<Value> {
    let block = if size <= allocator::MAX_SMALL {
        local().allocator.lock().allocate(Header::new(size, tag))?
    } else {
        large::allocate(size, tag)?
    };
    statistics::count_direct((size + 1) * WORD);
    profiler::sample_whole(block, size, state().samples.source.get());
    charge((size + 1) * WORD);
    Some(block)
}

/// For generated code, which gives the collector its turn before each such allocation.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_allocate_large(header: Header) -> Value {
    allocate_old(header.size(), header.tag()).unwrap_or_else(|| fail::fatal("out of memory"))
}

/// Hands on what the calling thread's domain leaves behind when it ends.
pub unsafe fn end_domain() {
    finalisers::bequeath();
    statistics::end_domain();
    hooks::AFTER_DOMAIN.call();
}

/// Visits every root. Returns the depth of all stacks in bytes.
unsafe fn for_each_root(stopped: Stopped, visit: &mut impl FnMut(&mut Value)) -> usize {
    roots::for_each_global(Scope::All, visit);
    finalisers::for_each_root(visit);
    domain::all().for_each(|domain| profiler::for_each_root_of(domain, visit));
    domain::all().map(|domain| domain.for_each_root(stopped, visit)).sum()
}
