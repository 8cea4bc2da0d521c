//! The collector: a copying nursery in front of a major heap that is marked in one go and never moves.
//!
//! This file decides when to collect, and how large the nursery is. A major collection always follows a minor one, so
//! it meets no young block.

pub mod ephemerons;
pub mod finalisers;
mod major;
mod mark;
mod minor;
pub mod remembered;
mod verify;

use std::cell::{OnceCell, RefCell, RefMut};

pub use finalisers::watch_custom;
use major::MajorHeap;
pub use remembered::remember;

use crate::layout::{Header, WORD, nursery};
use crate::settings::Settings;
use crate::state::{Global, STATE};
use crate::value::Value;
use crate::{fail, os, signals};

/// A nursery that adapts starts at a size that stays in the processor's cache, and grows while much of it survives.
const SMALL_NURSERY: usize = 512 << 10;
const LARGE_NURSERY: usize = 8 << 20;
/// The limit for a nursery that grows with the major heap.
const LARGEST_NURSERY: usize = 64 << 20;
/// The least growth of the major heap between its collections, unless the nursery is fixed at a smaller size.
const MIN_BUDGET: usize = 8 << 20;
const DEFAULT_SPACE_OVERHEAD: usize = 120;

/// Running totals. Sizes are in bytes.
#[derive(Clone, Copy, Default)]
pub struct Counters {
    pub minor: usize,
    pub promoted: usize,
    /// Allocated in the major heap, by promotion or directly.
    pub major: usize,
    pub minor_collections: usize,
    pub major_collections: usize,
    pub forced_major_collections: usize,
    pub heap: usize,
    pub top_heap: usize,
    /// As the last major collection found them.
    pub live: usize,
    pub live_blocks: usize,
}

/// What `Gc.get` and `Gc.set` reach.
#[derive(Clone, Copy)]
pub struct Tuning {
    /// In bytes. Without it, the nursery adapts.
    pub fixed_nursery: Option<usize>,
    pub space_overhead: usize,
}

struct Heap {
    major: MajorHeap,
    promotion_stack: Vec<minor::Slot>,
    tuning: Tuning,
    /// The nursery's size before a deep stack enlarges it, and after.
    preferred_nursery: usize,
    nursery: usize,
    /// The free bytes at the nursery's bottom that were given up, to bring the next collection forward.
    forgone: usize,
    /// The bytes that the major heap and custom blocks may take before the next major collection.
    budget: usize,
    counters: Counters,
    verifier: Option<verify::Verifier>,
}

static HEAP: Global<OnceCell<RefCell<Heap>>> = Global::new(OnceCell::new());

fn heap() -> RefMut<'static, Heap> {
    HEAP.get().expect("the heap exists before OCaml code runs").borrow_mut()
}

pub fn create(settings: &Settings) {
    let range = nursery::START..nursery::START + nursery::CAPACITY;
    // A call of an unknown closure reads its third field, which for the topmost block lies past the end.
    let major = os::reserve_at(range.start..range.end + os::PAGE).then(MajorHeap::new).flatten();
    let Some(major) = major else { fail::fatal("there is no address space for the heap") };
    os::prefer_huge_pages(range.start + os::HUGE_PAGE..range.end);
    let mut heap = Heap {
        major,
        promotion_stack: Vec::new(),
        tuning: Tuning {
            fixed_nursery: settings.nursery_words.map(nursery_bytes),
            space_overhead: settings.space_overhead.unwrap_or(DEFAULT_SPACE_OVERHEAD),
        },
        preferred_nursery: SMALL_NURSERY,
        nursery: 0,
        forgone: 0,
        budget: 0,
        counters: Counters::default(),
        verifier: settings.verifies_heap.then(verify::Verifier::default),
    };
    heap.reset_nursery(0);
    heap.reset_budget(0);
    HEAP.get_or_init(|| RefCell::new(heap));
}

/// The nearest usable nursery size.
pub fn nursery_bytes(words: usize) -> usize {
    words.clamp(nursery::MAX_RESERVATION, nursery::CAPACITY / WORD) * WORD
}

impl Heap {
    fn nursery_used(&self) -> usize {
        reveal_nursery();
        nursery::START + self.nursery - self.forgone - STATE.young.get()
    }

    /// Returns the depth of the stack.
    fn collect_minor(&mut self) -> usize {
        let used = self.nursery_used();
        let (promoted, stack) = minor::collect(&mut self.major, &mut self.promotion_stack);
        self.counters.minor += used;
        self.counters.promoted += promoted;
        self.counters.major += promoted;
        self.counters.minor_collections += 1;
        if let Some(verifier) = &mut self.verifier {
            verifier.after_minor(&self.major, nursery::START + self.nursery, used);
        }
        if promoted > self.nursery / 64 {
            let limit = (self.counters.live / 4).clamp(LARGE_NURSERY, LARGEST_NURSERY);
            self.preferred_nursery = (self.preferred_nursery * 2).min(limit);
        } else if promoted < used / 1024 {
            self.preferred_nursery = (self.preferred_nursery / 2).max(SMALL_NURSERY);
        }
        self.reset_nursery(stack);
        stack
    }

    /// Every minor collection scans the whole stack. A nursery at least as large pays for that, so that deep recursion
    /// stays linear.
    fn reset_nursery(&mut self, stack: usize) {
        let size = self.tuning.fixed_nursery.unwrap_or(self.preferred_nursery);
        self.nursery = size.max(stack).min(nursery::CAPACITY) / WORD * WORD;
        self.forgone = 0;
        STATE.young.set(nursery::START + self.nursery);
    }

    fn collect_major(&mut self, stack: usize) {
        self.counters.top_heap = self.counters.top_heap.max(self.major.size());
        mark::mark_live(&mut self.major);
        (self.counters.live, self.counters.live_blocks) = self.major.sweep();
        self.counters.major_collections += 1;
        self.reset_budget(stack);
        if let Some(verifier) = &mut self.verifier {
            verifier.after_major(&self.major);
        }
        self.major.release_beyond(self.budget + self.nursery);
    }

    fn reset_budget(&mut self, stack: usize) {
        let least = self.tuning.fixed_nursery.map_or(MIN_BUDGET, |nursery| MIN_BUDGET.min(16 * nursery));
        let traced = self.counters.live + stack + finalisers::old_outside_bytes();
        self.budget = (traced / 100).saturating_mul(self.tuning.space_overhead).max(least);
    }

    fn major_is_due(&self) -> bool {
        self.major.allocated() + finalisers::promoted_outside_bytes() > self.budget
    }
}

/// Undoes the pretence that the nursery is full, and tells whether there was one.
fn reveal_nursery() -> bool {
    let hidden = STATE.hidden_young.take();
    if hidden != 0 {
        STATE.young.set(hidden);
    }
    hidden != 0
}

/// What to do, perhaps twice, when a young block does not fit.
#[cold]
pub fn make_room() {
    if !reveal_nursery() {
        collect();
    }
}

/// Empties the nursery, and collects the major heap if that is due. It runs no OCaml code.
#[cold]
pub fn collect() {
    let mut heap = heap();
    let stack = heap.collect_minor();
    if heap.major_is_due() {
        heap.collect_major(stack);
    }
}

/// Collects everything. It runs no OCaml code.
pub fn collect_all() {
    let mut heap = heap();
    let stack = heap.collect_minor();
    heap.collect_major(stack);
    heap.counters.forced_major_collections += 1;
}

/// Called before allocating outside the nursery, which a program could otherwise do for ever.
pub fn collect_if_due() {
    if heap().major_is_due() {
        collect();
    }
}

/// Makes the next young allocation collect. It follows an allocation outside the nursery that may not do so itself.
pub fn collect_soon_if_due() {
    if heap().major_is_due() {
        request_collection();
    }
}

fn request_collection() {
    reveal_nursery();
    heap().forgone += STATE.young.replace(nursery::START) - nursery::START;
}

/// The slow path of generated code's allocations, and the place where finalisers and signal handlers interrupt it.
pub extern "C" fn collect_and_reserve(bytes: usize) {
    loop {
        make_room();
        signals::process_pending();
        if STATE.young.get() - bytes >= nursery::START {
            return STATE.young.set(STATE.young.get() - bytes);
        }
    }
}

/// A block of the major heap with its fields unset, unless memory has run out. It never collects.
pub fn allocate_old(size: usize, tag: u8) -> Option<Value> {
    let mut heap = heap();
    let block = heap.major.allocate(size, tag)?;
    heap.counters.major += (size + 1) * WORD;
    Some(block)
}

/// For generated code, which gives the collector its turn before each such allocation.
#[unsafe(no_mangle)]
extern "C" fn caml_allocate_large(header: Header) -> Value {
    let block = allocate_old(header.size(), header.tag()).unwrap_or_else(|| fail::fatal("out of memory"));
    collect_soon_if_due();
    block
}

pub fn counters() -> Counters {
    let heap = heap();
    let size = heap.major.size();
    Counters {
        minor: heap.counters.minor + heap.nursery_used(),
        heap: size,
        top_heap: heap.counters.top_heap.max(size),
        ..heap.counters
    }
}

pub fn tuning() -> Tuning {
    heap().tuning
}

pub fn set_tuning(tuning: Tuning) {
    heap().tuning = tuning;
    collect();
}
