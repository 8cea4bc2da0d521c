//! The sampling behind `Gc.Memprof`: each allocated word is a sample with the same small probability.
//!
//! The distance to the next sample is drawn at random, and the nursery's floor is set there, so other allocations cost
//! nothing. That distance has no memory, and may be drawn afresh at any time. `Gc` follows the sampled blocks.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::finalisers::{self, Moment};
use super::local;
use crate::domain::Domain;
use crate::layout::nursery::Demand;
use crate::layout::{Header, WORD};
use crate::roots::Root;
use crate::state::state;
use crate::value::Value;
use crate::{alloc, backtrace, callback};

/// The constructors of `Gc.Memprof.allocation_source`.
#[derive(Clone, Copy, Default)]
pub enum Source {
    #[default]
    Normal,
    Marshal,
    Custom,
}

static WAS_EVER_STARTED: AtomicBool = AtomicBool::new(false);

/// A domain's profile.
#[derive(Clone, Copy, Default)]
pub(super) struct Sampler {
    /// A `Gc.Memprof.t`. Its first field takes a sample, and may give a *follower* to call when the block is promoted
    /// or dies.
    profile: Option<Value>,
    rate: f64,
    callstack_size: usize,
    random: u64,
}

/// The samples in the blocks that the runtime or C code made for a thread. Each waits for that thread's next poll.
#[derive(Default)]
pub struct Samples {
    /// What to say of the thread's allocations.
    pub source: Cell<Source>,
    /// Whether the thread is running a callback.
    is_suspended: Cell<bool>,
    waiting: RefCell<VecDeque<Sample>>,
}

struct Sample {
    profile: Value,
    block: Value,
    allocation: Allocation,
}

/// What a profile learns of a sampled block.
struct Allocation {
    is_young: bool,
    count: usize,
    words: usize,
    source: Source,
    callstack: Vec<usize>,
}

impl Allocation {
    /// Runs the profile's callback, which gives the follower or raises.
    unsafe fn announce(self, profile: Value) -> Result<Option<Value>, Value> {
        suspend(true);
        let profile = Root::new(profile);
        let callstack = alloc::array(self.callstack, Value::usize);
        let [count, words, source] = [self.count, self.words, self.source as usize].map(Value::usize);
        let description = alloc::tuple([count, words, source, callstack]);
        let outcome = callback::try_call(profile.get().field(0), &[description, Value::bool(self.is_young)]);
        suspend(false);
        outcome.map(|value| value.as_option())
    }
}

impl Sampler {
    /// The bytes up to and including the next sampled word, by a geometric distribution.
    fn distance(&mut self) -> usize {
        // SplitMix64.
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.random ^ self.random >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        let uniform = (((mixed ^ mixed >> 31) >> 11) + 1) as f64 / (1u64 << 53) as f64;
        ((uniform.ln() / (-self.rate).ln_1p()).min(1e15) as usize + 1) * WORD
    }

    /// The distances of the samples within `bytes`, of which the first is known.
    fn distances(&mut self, first: usize, bytes: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |last| Some(last + self.distance()))
            .take_while(move |&distance| distance <= bytes)
    }

    /// The same for the bytes below the allocation pointer, where the floor stands for the first.
    unsafe fn young_distances(&mut self, bytes: usize) -> impl Iterator<Item = usize> {
        self.distances((state().young.get() + WORD).saturating_sub(state().sample_floor.get()).max(WORD), bytes)
    }

    unsafe fn describe(&self, is_young: bool, count: usize, words: usize, source: Source) -> Allocation {
        Allocation { is_young, count, words, source, callstack: backtrace::call_stack(self.callstack_size) }
    }

    /// Leaves the callback for a block that exists already to the next poll.
    unsafe fn postpone(&self, block: Value, count: usize, words: usize, source: Source) {
        if let Some(profile) = self.profile.filter(|_| count > 0) {
            let allocation = self.describe(block.is_young(), count, words, source);
            state().samples.waiting.borrow_mut().push_back(Sample { profile, block, allocation });
            state().interrupt();
        }
    }
}

impl Samples {
    pub fn is_suspended(&self) -> bool {
        self.is_suspended.get()
    }

    pub fn for_each_slot(&self, visit: &mut impl FnMut(*mut Value)) {
        self.waiting
            .borrow_mut()
            .iter_mut()
            .flat_map(|sample| [&raw mut sample.profile, &raw mut sample.block])
            .for_each(visit);
    }
}

/// Runs `work` on this domain's sampler, if this thread is sampling.
unsafe fn if_sampling<R>(work: impl FnOnce(&mut Sampler) -> R) -> Option<R> {
    if !WAS_EVER_STARTED.load(Relaxed) || state().samples.is_suspended() {
        return None;
    }
    Some(&mut *local().sampler.lock()).filter(|sampler| sampler.profile.is_some() && sampler.rate > 0.0).map(work)
}

/// Draws the next sample below `young`, and gives the floor that stops an allocation there, or 0.
pub(super) unsafe fn plan(young: usize) -> usize {
    let floor = if_sampling(|sampler| (young + WORD).saturating_sub(sampler.distance())).unwrap_or(0);
    state().sample_floor.set(floor);
    floor
}

/// Wraps the slow path by which the runtime makes a young block of `size` fields, unless `allocate` gives nothing.
#[inline]
pub unsafe fn sampling(size: usize, allocate: impl FnOnce() -> Option<Value>) -> Option<Value> {
    if state().sample_floor.get() == 0 {
        return allocate();
    }
    let count = if_sampling(|sampler| sampler.young_distances((size + 1) * WORD).count()).unwrap_or(0);
    let block = allocate()?;
    if_sampling(|sampler| sampler.postpone(block, count, size, state().samples.source.get()));
    super::plan_floor(0);
    Some(block)
}

/// The samples in blocks that generated code is about to make, each with its depth in the reservation.
pub struct Foreseen {
    profile: Root,
    blocks: Vec<(usize, Allocation)>,
}

/// The followers of those blocks, likewise.
pub struct Followers(Vec<(usize, Root)>);

impl Foreseen {
    pub unsafe fn draw(demand: Demand) -> Option<Self> {
        let draw = |sampler: &mut Sampler| {
            let distances: Vec<_> = sampler.young_distances(demand.words() * WORD).collect();
            let within = |depth: usize| distances.partition_point(|&distance| distance <= depth * WORD);
            let extents = std::iter::once(0).chain(demand.depths()).zip(demand.depths());
            let blocks = extents.filter_map(|(above, depth)| {
                let (count, size) = (within(depth) - within(above), depth - above - 1);
                (count > 0 && size > 0).then(|| (depth, sampler.describe(true, count, size, Source::Normal)))
            });
            Some(Self { blocks: blocks.collect(), profile: Root::new(sampler.profile?) })
        };
        (state().sample_floor.get() != 0).then(|| if_sampling(draw)).flatten().flatten()
    }

    /// Runs the callbacks. If one raises, no block is made, and those before it count as having died.
    pub unsafe fn announce(self) -> Result<Followers, Value> {
        let mut followers = Vec::new();
        for (depth, allocation) in self.blocks {
            let follower = allocation.announce(self.profile.get()).inspect_err(|_| {
                let abandon =
                    |(_, follower): &(usize, Root)| finalisers::watch(follower.get(), Value::UNIT, Moment::Minor);
                followers.iter().for_each(abandon);
            })?;
            followers.extend(follower.map(|follower| (depth, Root::new(follower))));
        }
        Ok(Followers(followers))
    }
}

impl Followers {
    /// Gives each its block, once the memory below `top` has been reserved.
    pub unsafe fn attach(self, top: usize) {
        for (depth, follower) in self.0 {
            let block = Value(top - (depth - 1) * WORD);
            // Until generated code writes the header, what lies there must not pass for the address of a copy.
            block.set_header(Header(0));
            finalisers::watch(follower.get(), block, Moment::Minor);
        }
        super::plan_floor(0);
    }
}

/// Samples a block of the major heap, or the memory that a custom block holds, which has this many words.
pub(super) unsafe fn sample_whole(block: Value, words: usize, source: Source) {
    if_sampling(|sampler| {
        let (first, header) = (sampler.distance(), usize::from(!matches!(source, Source::Custom)));
        let count = sampler.distances(first, (words + header) * WORD).count();
        sampler.postpone(block, count, words, source);
    });
}

pub(super) fn for_each_root_of(domain: &Domain, visit: &mut impl FnMut(&mut Value)) {
    domain.heap.sampler.lock().profile.iter_mut().for_each(visit);
}

/// Hands the waiting samples to their profiles. The error is the exception of a callback.
pub unsafe fn run_callbacks() -> Result<(), Value> {
    if !WAS_EVER_STARTED.load(Relaxed) || state().samples.is_suspended() {
        return Ok(());
    }
    let next = || state().samples.waiting.borrow_mut().pop_front();
    while let Some(Sample { profile, block, allocation }) = next() {
        let (block, moment) = (Root::new(block), if allocation.is_young { Moment::Minor } else { Moment::Last });
        if let Some(follower) = allocation.announce(profile).inspect_err(|_| state().interrupt())? {
            finalisers::watch(follower, block.get(), moment);
        }
    }
    Ok(())
}

/// Stops or resumes this thread's sampling and finalisers, so that callbacks do not nest. Tells whether it was stopped.
pub unsafe fn suspend(suspends: bool) -> bool {
    let earlier = state().samples.is_suspended.replace(suspends);
    if !suspends && state().domain.has_requests() {
        state().interrupt();
    }
    super::plan_floor(0);
    earlier
}

/// Gives a new domain the calling one's profile.
pub unsafe fn pass_on(heir: &Domain) {
    let sampler = *local().sampler.lock();
    *heir.heap.sampler.lock() = Sampler { random: sampler.random ^ (heir.id.load(Relaxed) as u64) << 32, ..sampler };
}

pub unsafe fn profile() -> Option<Value> {
    local().sampler.lock().profile
}

/// With no profile, sampling stops in this domain.
pub unsafe fn set_profile(profile: Option<Value>, rate: f64, callstack_size: usize) {
    WAS_EVER_STARTED.store(true, Relaxed);
    {
        let sampler = &mut *local().sampler.lock();
        (sampler.profile, sampler.rate, sampler.callstack_size) = (profile, rate, callstack_size);
    }
    super::plan_floor(0);
}
