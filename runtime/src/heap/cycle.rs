//! The cycle of the major heap, and the end of each stop, which drives it.
//!
//! New blocks start unmarked, and the write barrier reports every store of a block. So marking is complete when, with
//! the nurseries empty, the marker has seen those stores and the roots, and runs out of work. Each stop that finds the
//! marker idle tries that within a budget, and leaves the rest to further slices if it fails.

use std::sync::atomic::{AtomicU8, Ordering};

use super::allocator::Allocator;
use super::mark::{Marker, WORK_FOR_A_BLOCK};
use super::nursery::{self, Outcome};
use super::statistics::{self, Cycles};
use super::verify::Verifier;
use super::{compact, customs, ephemerons, finalisers, large, minor, pace, pages, remembered};
use crate::domain::{self, Request};
use crate::lock::Lock;
use crate::settings::Settings;
use crate::value::Value;
use crate::world::Stopped;
use crate::{hooks, os};

const DEFAULT_SPACE_OVERHEAD: usize = 120;
/// The slices that a stop may spend on marking. A small heap is marked in one go.
const SLICES_IN_A_STOP: usize = 8;
/// After this many failures to end a marking, each try may take four times as long. Otherwise a large structure that is
/// new at every stop would keep it going for ever.
const PATIENCE: u32 = 4;
/// The pages that each stop sweeps, and the bytes of large blocks, so that a sweep ends even if nothing is promoted.
const SWEEP_IN_A_STOP: usize = 256;
const LARGE_SWEEP_IN_A_STOP: usize = 16 << 10;

/// What a stop is to achieve. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Goal {
    Minor,
    /// Free all that is unreachable now.
    Major,
    Compact,
}

/// What `Gc.get` and `Gc.set` reach.
#[derive(Clone, Copy)]
pub struct Tuning {
    /// In bytes. Without it, the nursery adapts.
    pub fixed_nursery: Option<usize>,
    pub space_overhead: usize,
}

struct Collector {
    marker: Option<Marker>,
    /// What the last marking traced, in bytes.
    traced: usize,
    /// The growth that the next minor collection is expected to bring, and whether the marker has asked for it early.
    expected_growth: usize,
    has_run_dry: bool,
    /// How often this marking has failed to end in a stop.
    failures: u32,
    verifier: Option<Verifier>,
}

static COLLECTOR: Lock<Collector> = Lock::new(Collector {
    marker: None,
    traced: 0,
    expected_growth: 0,
    has_run_dry: false,
    failures: 0,
    verifier: None,
});
static TUNING: Lock<Tuning> = Lock::new(Tuning { fixed_nursery: None, space_overhead: DEFAULT_SPACE_OVERHEAD });
/// The greatest goal of those that the threads of the coming stop have.
static GOAL: AtomicU8 = AtomicU8::new(Goal::Minor as u8);

pub fn create(settings: &Settings) {
    COLLECTOR.lock().verifier = settings.verifies_heap.then(Verifier::default);
    set_tuning(Tuning {
        fixed_nursery: settings.nursery_words.map(nursery::size_for),
        space_overhead: settings.space_overhead.unwrap_or(DEFAULT_SPACE_OVERHEAD),
    });
}

pub fn tuning() -> Tuning {
    *TUNING.lock()
}

/// The nurseries change size at the next collection.
pub fn set_tuning(tuning: Tuning) {
    *TUNING.lock() = tuning;
    COLLECTOR.lock().set_budget();
}

pub fn aim_for(goal: Goal) {
    GOAL.fetch_max(goal as u8, Ordering::Relaxed);
}

/// Sweeps between stops, so that the first ones after a marking need not search the heap for free slots.
pub unsafe fn sweep_slice() {
    if pages::is_sweeping() {
        pages::lock().sweep(4 * SWEEP_IN_A_STOP);
    }
}

/// Does this much marking, while the other domains run. Unless it `waits`, it does none if one of them is marking.
pub unsafe fn mark_slice(work: usize, waits: bool) {
    let collector = if waits { Some(COLLECTOR.lock()) } else { COLLECTOR.try_lock() };
    if let Some(mut collector) = collector
        && let Some(marker) = collector.marker.as_mut().filter(|_| work > 0)
    {
        let is_idle = hooks::around_marking(|| marker.run(&mut { work }));
        pace::repay(if is_idle { usize::MAX } else { work });
        if is_idle {
            collector.has_run_dry = true;
            super::request_collection();
        }
    }
}

/// What one thread does for all, once the live young blocks have been copied.
pub unsafe fn end_stop(stopped: Stopped) {
    let collector = &mut *COLLECTOR.lock();
    let goal = [Goal::Minor, Goal::Major, Goal::Compact][usize::from(GOAL.swap(0, Ordering::Relaxed))];
    let (growth, allocated) = collector.end_minor(stopped);
    pace::grow(growth);
    // Marking must end even if nothing survives, since it slows stores down.
    let has_run_dry = std::mem::take(&mut collector.has_run_dry);
    collector.expected_growth = growth.max(if has_run_dry { collector.expected_growth } else { allocated / 32 });
    pages::lock().sweep(SWEEP_IN_A_STOP);
    pages::lock().supply();

    if goal >= Goal::Major {
        hooks::around_marking(|| collector.collect_all(stopped));
    } else if collector.marker.is_some() || pace::is_due_after(finalisers::urgency(allocated)) {
        hooks::around_marking(|| collector.advance(stopped, has_run_dry));
        pace::borrow(collector.expected_growth);
    }
    pace::end_stop();
    large::sweep(growth + LARGE_SWEEP_IN_A_STOP);
    if goal == Goal::Compact {
        compact::run(stopped);
        domain::all().for_each(|domain| domain.heap.nursery.lock().shrink(tuning().fixed_nursery));
        os::release_free_c_memory();
    }
    domain::all().for_each(|domain| _ = domain.take(Request::Collect));
    statistics::update(|cycles| {
        cycles.minor += 1;
        cycles.compactions += usize::from(goal == Goal::Compact);
    });
}

impl Collector {
    /// Settles what referred weakly to young blocks, and empties the nurseries. Gives the growth of the major heap and
    /// of the memory that it holds, and the bytes that were allocated.
    unsafe fn end_minor(&mut self, stopped: Stopped) -> (usize, usize) {
        let promoted = minor::finish(stopped);
        let (mut growth, mut allocated) = (promoted, 0);
        for domain in domain::all() {
            let nursery = &mut *domain.heap.nursery.lock();
            ephemerons::update_young_keys(std::mem::take(&mut nursery.weak_keys));
            finalisers::update_young(domain);
            growth += customs::finalise_young(nursery);
            if let Some(marker) = &mut self.marker {
                remembered::visit(&nursery.remembered, |field| marker.add(Value(field as usize).field(0)));
            }
            nursery.remembered.clear();
            let bytes = nursery.count_to(nursery.used().start);
            statistics::settle(&domain.heap, bytes);
            allocated += bytes;
        }
        let (is_parallel, fixed_size) = (stopped.party > 1, tuning().fixed_nursery);
        let outcome = Outcome { promoted: promoted / stopped.party, is_parallel, fixed_size };
        for domain in domain::all() {
            let nursery = &mut *domain.heap.nursery.lock();
            self.verifier.iter().for_each(|verifier| verifier.poison(nursery.used()));
            if domain.is_occupied() {
                nursery.empty(outcome);
            } else {
                nursery.rest(fixed_size);
            }
        }
        if let Some(verifier) = &mut self.verifier {
            verifier.after_minor(stopped, allocated);
        }
        (growth + customs::take_survivors_bytes(), allocated)
    }

    unsafe fn start_marking(&self) -> Marker {
        sweep_all();
        pace::start_marking(self.traced);
        Marker::new(pages::lock().marks())
    }

    /// Starts the marking or goes on with it, and ends it if that takes little more.
    unsafe fn advance(&mut self, stopped: Stopped, has_run_dry: bool) {
        let is_incremental = self.marker.is_some();
        let mut marker = self.marker.take().unwrap_or_else(|| self.start_marking());
        let most = SLICES_IN_A_STOP * pace::least_slice();
        // A debt is left when the stop came early, as all may.
        let work = pace::least_slice() + (pace::debt() / 2).min(most).max(pace::debt() / 32);
        pace::repay(work);
        // A heap that is known to be large gets only its roots at first.
        let to_finish = if is_incremental || self.traced <= most { most } else { 0 };
        let to_finish = to_finish.saturating_mul(4usize.saturating_pow(self.failures.saturating_sub(PATIENCE)));
        let to_finish = to_finish.saturating_add(pace::credit());
        if has_run_dry || marker.run(&mut { work }) {
            if let Some(stack) = try_to_finish(&mut marker, stopped, to_finish) {
                self.verifier
                    .iter()
                    .filter(|_| is_incremental)
                    .for_each(|verifier| verifier.after_marking(stopped, &marker));
                return self.end_marking(marker, stack);
            }
            self.failures += 1;
        }
        self.marker = Some(marker);
    }

    /// A marking that is under way keeps what has died since it began, so it starts again.
    unsafe fn collect_all(&mut self, stopped: Stopped) {
        if self.marker.take().is_some() {
            pages::lock().clear_marks();
            large::clear_marks();
        }
        let mut marker = self.start_marking();
        let stack = try_to_finish(&mut marker, stopped, usize::MAX).unwrap_or_default();
        self.end_marking(marker, stack);
        sweep_all();
    }

    unsafe fn end_marking(&mut self, mut marker: Marker, stack: usize) {
        if finalisers::revive_unreachable(&mut marker) {
            ephemerons::mark_data(&mut marker, &mut { usize::MAX });
        }
        ephemerons::clear_dead_keys(&marker);
        finalisers::finalise_dead(&marker);
        customs::finalise_old(&marker);
        self.traced = marker.live_bytes + stack;
        let heap = statistics::heap_bytes();
        statistics::update(|cycles| {
            let (live, live_blocks, top_heap) = (marker.live_bytes, marker.live_blocks, cycles.top_heap.max(heap));
            *cycles = Cycles { major: cycles.major + 1, live, live_blocks, top_heap, ..*cycles };
        });

        pace::end_marking();
        self.failures = 0;
        let budget = self.set_budget();
        pages::lock().end_marking(budget.saturating_add(nursery::LARGE));
        large::end_marking();
        domain::all().for_each(|domain| *domain.heap.allocator.lock() = Allocator::default());
    }

    fn set_budget(&self) -> usize {
        let Tuning { fixed_nursery, space_overhead } = tuning();
        let budget = pace::budget(self.traced, space_overhead, fixed_nursery);
        pace::set_budget(budget, fixed_nursery);
        budget
    }
}

unsafe fn sweep_all() {
    pages::lock().sweep(usize::MAX);
    large::sweep(usize::MAX);
}

/// Marks from the roots and through ephemerons. If `budget` is enough for that, gives the depth of the stacks.
unsafe fn try_to_finish(marker: &mut Marker, stopped: Stopped, budget: usize) -> Option<usize> {
    let stack = super::for_each_root(stopped, &mut |root| marker.add(*root));
    let mut budget = budget.saturating_add(marker.backlog() * WORK_FOR_A_BLOCK);
    (marker.run(&mut budget) && ephemerons::mark_data(marker, &mut budget)).then_some(stack)
}
