//! The sampling behind `Gc.Memprof`: each allocated word is a sample with the same small probability.
//!
//! The distance to the next sample is drawn at random, and the nursery's floor is set there, so other allocations cost
//! nothing. That distance has no memory, and may be drawn afresh at any time. `Gc` follows the sampled blocks.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::local;
use crate::domain::Domain;
use crate::layout::{Header, WORD};
use crate::roots::{self, Root};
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
    /// A `Gc.Memprof.t`, whose first field takes the samples.
    profile: Option<Value>,
    rate: f64,
    callstack_size: usize,
    random: u64,
}

/// A thread's samples. Each waits for the callback in the thread that allocated it.
#[derive(Default)]
pub struct Samples {
    /// What to say of the thread's allocations.
    pub source: Cell<Source>,
    /// Whether the thread is running a callback.
    is_suspended: Cell<bool>,
    /// Young memory whose blocks were still to be written, with the address of each sample in it.
    unresolved: RefCell<Vec<(usize, Vec<usize>, Sample)>>,
    waiting: RefCell<VecDeque<Sample>>,
}

#[derive(Clone)]
struct Sample {
    profile: Value,
    block: Value,
    was_young: bool,
    count: usize,
    words: usize,
    source: Source,
    callstack: Vec<usize>,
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

    fn sample(&self, block: Value, count: usize, words: usize, source: Source) -> Option<Sample> {
        let callstack = backtrace::call_stack(self.callstack_size);
        state().interrupt();
        Some(Sample { profile: self.profile?, block, was_young: block.is_young(), count, words, source, callstack })
    }
}

impl Samples {
    pub fn is_suspended(&self) -> bool {
        self.is_suspended.get()
    }

    /// Finds the blocks in which young samples fell, which have been written by the time that the thread polls or lets
    /// the nursery be emptied. Memory that an exception left unused is still zero.
    pub(super) fn resolve(&self) {
        let mut waiting = self.waiting.borrow_mut();
        for (mut header, mut addresses, sample) in self.unresolved.take() {
            let first = waiting.len();
            while !addresses.is_empty() {
                let block = Value(header + WORD);
                header += (block.size() + 1) * WORD;
                let count = std::iter::from_fn(|| addresses.pop_if(|address| *address < header)).count();
                if count > 0 && block.header() != Header(0) {
                    waiting.insert(first, Sample { block, count, words: block.size(), ..sample.clone() });
                }
            }
        }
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
fn if_sampling<R>(work: impl FnOnce(&mut Sampler) -> R) -> Option<R> {
    if !WAS_EVER_STARTED.load(Relaxed) || state().samples.is_suspended() {
        return None;
    }
    Some(&mut *local().sampler.lock()).filter(|sampler| sampler.profile.is_some() && sampler.rate > 0.0).map(work)
}

/// Draws the next sample below `young`, and gives the floor that stops an allocation there, or 0.
pub(super) fn plan(young: usize) -> usize {
    let floor = if_sampling(|sampler| (young + WORD).saturating_sub(sampler.distance())).unwrap_or(0);
    state().sample_floor.set(floor);
    floor
}

/// Wraps the slow path of a young allocation of `bytes`, which `allocate` makes unless it gives nothing.
#[inline]
pub fn sampling<T>(bytes: usize, allocate: impl FnOnce() -> Option<T>) -> Option<T> {
    let (young, floor) = (state().young.get(), state().sample_floor.get());
    if floor == 0 {
        return allocate();
    }
    let first = (young + WORD).saturating_sub(floor).max(WORD);
    let distances: Vec<_> = if_sampling(|sampler| sampler.distances(first, bytes).collect()).unwrap_or_default();
    let allocated = allocate()?;
    let start = state().young.get();
    if_sampling(|sampler| {
        let sample =
            (!distances.is_empty()).then(|| sampler.sample(Value(start), 0, 0, state().samples.source.get())).flatten();
        let addresses = distances.iter().map(|distance| start + bytes - distance).collect();
        state().samples.unresolved.borrow_mut().extend(sample.map(|sample| (start, addresses, sample)));
    });
    super::plan_floor(0);
    Some(allocated)
}

/// Samples a block of the major heap, or the memory that a custom block holds, which has this many words.
pub(super) fn sample_whole(block: Value, words: usize, source: Source) {
    if_sampling(|sampler| {
        let (first, header) = (sampler.distance(), usize::from(!matches!(source, Source::Custom)));
        let count = sampler.distances(first, (words + header) * WORD).count();
        let sample = (count > 0).then(|| sampler.sample(block, count, words, source)).flatten();
        state().samples.waiting.borrow_mut().extend(sample);
    });
}

pub(super) fn for_each_root_of(domain: &Domain, visit: &mut impl FnMut(&mut Value)) {
    domain.heap.sampler.lock().profile.iter_mut().for_each(visit);
}

/// Hands the waiting samples to their profiles. The error is the exception of a callback.
pub fn run_callbacks() -> Result<(), Value> {
    if !WAS_EVER_STARTED.load(Relaxed) || state().samples.is_suspended() {
        return Ok(());
    }
    state().samples.resolve();
    let next = || state().samples.waiting.borrow_mut().pop_front();
    while let Some(sample) = next() {
        suspend(true);
        let mut held = [sample.profile, sample.block];
        let allocation = roots::protect(&mut held, || {
            let callstack = Root::new(alloc::array(sample.callstack, Value::usize));
            let [count, words, source] = [sample.count, sample.words, sample.source as usize].map(Value::usize);
            alloc::tuple([count, words, source, callstack.get()])
        });
        let outcome = callback::try_call(held[0].field(0), &[allocation, Value::bool(sample.was_young), held[1]]);
        suspend(false);
        outcome.inspect_err(|_| state().interrupt())?;
    }
    Ok(())
}

/// Stops or resumes this thread's sampling and finalisers, so that callbacks do not nest. Tells whether it was stopped.
pub fn suspend(suspends: bool) -> bool {
    let earlier = state().samples.is_suspended.replace(suspends);
    if !suspends && state().domain.has_requests() {
        state().interrupt();
    }
    super::plan_floor(0);
    earlier
}

/// Gives a new domain the calling one's profile.
pub fn pass_on(heir: &Domain) {
    let sampler = *local().sampler.lock();
    *heir.heap.sampler.lock() = Sampler { random: sampler.random ^ (heir.id.load(Relaxed) as u64) << 32, ..sampler };
}

pub fn profile() -> Option<Value> {
    local().sampler.lock().profile
}

/// With no profile, sampling stops in this domain.
pub fn set_profile(profile: Option<Value>, rate: f64, callstack_size: usize) {
    WAS_EVER_STARTED.store(true, Relaxed);
    {
        let sampler = &mut *local().sampler.lock();
        (sampler.profile, sampler.rate, sampler.callstack_size) = (profile, rate, callstack_size);
    }
    super::plan_floor(0);
}
