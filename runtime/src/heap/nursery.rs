//! Each domain's nursery: where it lies, what it keeps track of, and how large it is.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::customs::Custom;
use super::ephemerons::Ephemeron;
use super::{pace, remembered};
use crate::domain::MAX_DOMAINS;
use crate::layout::WORD;
use crate::layout::nursery::{AREA_BITS, MAX_RESERVATION};
use crate::os::{self, Space};
use crate::state::State;
use crate::value::Value;

/// The addresses of one nursery, and of them all.
const CAPACITY: usize = AREA_BYTES / MAX_DOMAINS;
pub const AREA_BYTES: usize = 1 << AREA_BITS;

/// A nursery that adapts starts at a size that stays in the processor's cache, and grows while much of it survives.
const SMALL: usize = 512 << 10;
/// The least size while several domains run, since each collection makes them wait for one another.
const MEDIUM: usize = 4 << 20;
/// Copying more survivors than fit in this would make a long pause.
pub(super) const LARGE: usize = 6 << 20;
/// Beside a deeper stack, the memory of a nursery as large matters more than the time that it saves.
const DEEP: usize = 16 << 20;
/// If a quarter survives in this many collections running, size does little for the program.
const IN_VAIN: usize = 16;
/// The size after that, since the survivors of a larger nursery are out of the cache when they are copied.
const CROWDED: usize = 2 << 20;

/// No value is young until the area exists.
#[unsafe(export_name = "caml_minor_heaps_start")]
pub static AREA_START: AtomicUsize = AtomicUsize::new(2);
#[unsafe(export_name = "caml_minor_heaps_end")]
static AREA_END: AtomicUsize = AtomicUsize::new(2);
static SPACE: OnceLock<Space> = OnceLock::new();

/// All nurseries lie in one aligned area, so that one comparison tells a young block.
#[derive(Clone, Copy)]
pub struct Area(pub usize);

impl Area {
    pub(super) fn create() {
        let area = SPACE.get_or_init(|| Space::claim(AREA_BYTES, AREA_BYTES)).range();
        AREA_START.store(area.start, Ordering::Relaxed);
        AREA_END.store(area.end, Ordering::Relaxed);
    }

    #[inline(always)]
    pub fn get() -> Self {
        Self(AREA_START.load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub fn holds(self, value: Value) -> bool {
        value.0 & (!(AREA_BYTES - 1) | 1) == self.0
    }
}

/// The nearest usable size, in bytes.
pub fn size_for(words: usize) -> usize {
    // A call of an unknown closure reads its third field, which for the topmost block lies past the end.
    words.clamp(MAX_RESERVATION, (CAPACITY - os::LARGEST_PAGE) / WORD) * WORD
}

/// What a minor collection found, from which the nurseries take their next sizes.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    /// For each thread that took part.
    pub promoted: usize,
    pub is_parallel: bool,
    pub fixed_size: Option<usize>,
}

pub(super) struct Nursery {
    start: usize,
    mapped: usize,
    /// Its size before a deep stack enlarges it, and after.
    preferred: usize,
    size: usize,
    /// How many collections running have found a quarter of it alive.
    crowded: usize,
    /// The allocation pointer, unless a thread has it, and where it stood when allocation was last counted.
    young: usize,
    counted: usize,
    /// The depth of the domain's stacks at the last collection.
    pub stack: usize,
    /// The remembered set, unless a thread has it.
    pub remembered: Vec<remembered::Field>,
    /// The young custom blocks that have a finaliser, and the other memory that they hold.
    pub customs: Vec<Custom>,
    pub outside_bytes: usize,
    /// The keys of ephemerons that may be young.
    pub weak_keys: Vec<(Ephemeron, usize)>,
}

impl Nursery {
    pub fn new(domain: usize, fixed_size: Option<usize>) -> Option<Self> {
        let start = Area::get().0 + domain * CAPACITY;
        let mut nursery = Self {
            start,
            mapped: 0,
            preferred: SMALL,
            size: 0,
            crowded: 0,
            young: start,
            counted: start,
            stack: 0,
            remembered: Vec::new(),
            customs: Vec::new(),
            outside_bytes: 0,
            weak_keys: Vec::new(),
        };
        nursery.restart(fixed_size.unwrap_or(SMALL));
        (nursery.size > 0).then_some(nursery)
    }

    pub unsafe fn lend(&mut self, thread: &State) {
        thread.young.set(self.young);
        thread.nursery_start.set(self.start);
        thread.nursery_end.set(self.start + self.size);
        thread.barrier.set(remembered::barrier());
        thread.remembered.adopt(std::mem::take(&mut self.remembered));
    }

    pub unsafe fn take_back(&mut self, thread: &State) {
        self.young = thread.young.get();
        self.remembered = thread.remembered.surrender();
    }

    /// The part that holds blocks, while no thread has the allocation pointer.
    pub fn used(&self) -> Range<usize> {
        self.young..self.start + self.size
    }

    /// The bytes allocated since the last call, given where the allocation pointer is.
    pub fn count_to(&mut self, young: usize) -> usize {
        std::mem::replace(&mut self.counted, young) - young
    }

    /// Makes it empty, at the size that suits the program.
    pub fn empty(&mut self, outcome: Outcome) {
        let Outcome { promoted, .. } = outcome;
        self.crowded = if promoted > self.used().len() / 4 { self.crowded + 1 } else { 0 };
        let wanted = if promoted > self.size / 64 {
            (self.preferred * 2).min(if self.crowded < IN_VAIN { LARGE } else { CROWDED })
        } else if promoted < self.used().len() / 1024 {
            self.preferred / 2
        } else {
            self.preferred
        };
        self.preferred = wanted.max(if outcome.is_parallel { MEDIUM } else { SMALL });
        // Every minor collection scans the whole stack. A nursery in proportion pays for that, so that deep
        // recursion stays linear.
        let for_stack = self.stack.min(DEEP).max(self.stack / 4);
        self.restart(outcome.fixed_size.unwrap_or(self.preferred).max(for_stack));
        pace::note_nursery(self.size);
    }

    /// Gives the system the memory of an empty nursery.
    pub unsafe fn shrink(&mut self, fixed_size: Option<usize>) {
        self.preferred = SMALL;
        self.remembered = Vec::new();
        self.restart(fixed_size.unwrap_or(SMALL));
        // SAFETY: the nursery holds no block.
        unsafe { os::release(self.start..self.start + self.mapped) };
    }

    /// Makes it empty, when its domain has ended.
    pub unsafe fn rest(&mut self, fixed_size: Option<usize>) {
        if self.preferred > SMALL { self.shrink(fixed_size) } else { self.restart(fixed_size.unwrap_or(SMALL)) }
    }

    /// Where memory has run out, it keeps the size that it has.
    fn restart(&mut self, size: usize) {
        let size = size_for(size / WORD);
        let fresh = self.start + self.mapped..self.start + (size + WORD).next_multiple_of(os::LARGEST_PAGE);
        if !fresh.is_empty() && SPACE.get().is_some_and(|space| space.commit(fresh.clone())) {
            // A small program should not pay for zeroing a huge page.
            os::prefer_huge_pages(fresh.start.max(self.start + os::HUGE_PAGE)..fresh.end);
            self.mapped = fresh.end - self.start;
        }
        self.size = size.min(self.mapped.saturating_sub(WORD));
        self.young = self.start + self.size;
        self.counted = self.young;
    }
}
