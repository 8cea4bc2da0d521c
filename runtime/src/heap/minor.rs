//! Minor collections: every live young block is copied to the major heap.
//!
//! Each thread of the stop starts from its own domain's roots, and then takes on any that are left. Young blocks may be
//! shared between domains, so two threads may copy the same one; the first to replace its header wins.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicUsize};

use super::allocator::Allocator;
use super::nursery::Area;
use super::{finalisers, local, profiler, remembered};
use crate::domain::{self, Domain};
use crate::fail;
use crate::layout::{Header, WORD, tag};
use crate::roots::{self, Scope};
use crate::state::state;
use crate::value::Value;
use crate::world::Stopped;

static GLOBALS_ARE_CLAIMED: AtomicBool = AtomicBool::new(false);
static PROMOTED_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The header of a block that has been copied. No other young or small block is marked in its header.
pub fn forwarding_to(copy: Value) -> Header {
    Header::new(copy.0, 0).marked()
}

fn copy_of(header: Header) -> Option<Value> {
    header.is_marked().then_some(Value(header.size()))
}

/// The copy of a young or small block, if there is one. Once promotion is over, a young block without one is dead.
pub unsafe fn survivor(block: Value) -> Option<Value> {
    copy_of(block.header())
}

/// One thread's share of the copying.
pub unsafe fn promote(stopped: Stopped) {
    if stopped.party == 1 { promote_share::<false>(stopped) } else { promote_share::<true>(stopped) }
}

/// Ends the copying, and gives the bytes that it promoted.
pub fn finish(_: Stopped) -> usize {
    GLOBALS_ARE_CLAIMED.store(false, Relaxed);
    domain::all().for_each(|domain| domain.heap.is_claimed.store(false, Relaxed));
    PROMOTED_BYTES.swap(0, Relaxed)
}

unsafe fn promote_share<const SHARED: bool>(stopped: Stopped) {
    let allocator = &mut *local().allocator.lock();
    let mut promoter = Promoter::<SHARED> { allocator, area: Area::get(), stack: Vec::new(), promoted_words: 0 };
    promoter.promote_domain(state().domain, stopped);
    if !GLOBALS_ARE_CLAIMED.swap(true, Relaxed) {
        roots::for_each_global(Scope::Young, &mut |root| promoter.promote_root(root));
    }
    for idle in domain::all().filter(|domain| !domain.heap.is_claimed.swap(true, Relaxed)) {
        promoter.promote_domain(idle, stopped);
    }
    let bytes = promoter.promoted_words * WORD;
    PROMOTED_BYTES.fetch_add(bytes, Relaxed);
    let totals = &mut *local().totals.lock();
    totals.promoted += bytes;
    totals.major += bytes;
}

/// `SHARED` says whether other threads are copying too.
struct Promoter<'a, const SHARED: bool> {
    allocator: &'a mut Allocator,
    area: Area,
    /// The fields of copies that still hold young blocks.
    stack: Vec<*mut Value>,
    promoted_words: usize,
}

impl<const SHARED: bool> Promoter<'_, SHARED> {
    unsafe fn promote_domain(&mut self, domain: &Domain, stopped: Stopped) {
        let nursery = &mut *domain.heap.nursery.lock();
        nursery.stack = domain.for_each_root(stopped, &mut |root| self.promote_root(root));
        finalisers::for_each_young_root(domain, &mut |root| self.promote_root(root));
        profiler::for_each_root_of(domain, &mut |root| self.promote_root(root));
        remembered::visit(&nursery.remembered, |field| self.promote_root(field));
    }

    #[inline(always)]
    unsafe fn promote_root(&mut self, root: *mut Value) {
        // SAFETY: a root is valid, and nothing is freed between the remembering of a field and the next stop. A thread
        // that has the same field in its set stores the same copy.
        unsafe {
            let value = root.read_volatile();
            if self.area.holds(value) {
                root.write_volatile(self.promote_reachable(value));
            }
        }
    }

    /// Goes depth first, so that the copies lie in the order in which programs tend to read them. That gains more than
    /// overlapping the cache misses of several branches would.
    #[inline(never)]
    unsafe fn promote_reachable(&mut self, block: Value) -> Value {
        let copy = self.promote(block);
        while let Some(slot) = self.stack.pop() {
            // SAFETY: the slot lies in one of this thread's copies.
            let slot = unsafe { &mut *slot };
            *slot = self.promote(*slot);
        }
        copy
    }

    #[inline(always)]
    unsafe fn promote(&mut self, block: Value) -> Value {
        let header = if SHARED { Header(block.shared_header().load(Acquire)) } else { block.header() };
        match copy_of(header) {
            Some(copy) => copy,
            None if header.tag() < tag::CLOSURE => self.copy(block, header, 0).unwrap_or_else(|theirs| theirs),
            None => self.promote_special(block, header),
        }
    }

    #[inline(never)]
    unsafe fn promote_special(&mut self, block: Value, header: Header) -> Value {
        if header.tag() == tag::FORWARD && self.can_skip_to(block.field(0)) {
            let result = self.promote(block.field(0));
            return self.forward(block, header, result).map_or_else(|theirs| theirs, |()| result);
        }
        let scanned = match header.tag() {
            tag::NO_SCAN.. | tag::FRAMES => header.size(),
            tag::CLOSURE => block.closure_environment(),
            _ => 0,
        };
        let outcome = self.copy(block, header, scanned);
        if let (Ok(copy), tag::FRAMES) = (outcome, header.tag()) {
            let (area, stack) = (self.area, &mut self.stack);
            copy.for_each_slot(|slot| stack.extend(area.holds(Value(slot as usize).field(0)).then_some(slot)));
        }
        outcome.unwrap_or_else(|theirs| theirs)
    }

    /// Whether a lazy value may give way to this result, which a stream then holds directly. It must stay a block, since
    /// compiled code remembers which values are. An old result might not be marked yet.
    unsafe fn can_skip_to(&self, result: Value) -> bool {
        self.area.holds(result) && {
            let header = Header(result.shared_header().load(Acquire));
            tag::can_stand_for_lazy(copy_of(header).map_or(header, |copy| copy.header()).tag())
        }
    }

    /// Leads from a block that had this header to its copy. The error is another thread's copy.
    #[inline(always)]
    unsafe fn forward(&self, original: Value, header: Header, copy: Value) -> Result<(), Value> {
        if !SHARED {
            original.set_header(forwarding_to(copy));
            return Ok(());
        }
        let exchanged = original.shared_header().compare_exchange(header.0, forwarding_to(copy).0, AcqRel, Acquire);
        exchanged.map(drop).map_err(|theirs| Value(Header(theirs).size()))
    }

    /// Copies a block whose fields are values from index `scanned` on. The error is another thread's copy.
    #[inline(always)]
    unsafe fn copy(&mut self, original: Value, header: Header, scanned: usize) -> Result<Value, Value> {
        let copy = self.allocator.allocate(header).unwrap_or_else(|| fail::fatal("out of memory"));
        let earlier = self.stack.len();
        for index in (0..header.size()).rev() {
            let field = original.field(index);
            copy.set_field_unrecorded(index, field);
            if self.area.holds(field) && index >= scanned {
                field.prefetch();
                self.stack.push(copy.slot(index));
            }
        }
        if let Err(theirs) = self.forward(original, header, copy) {
            self.stack.truncate(earlier);
            self.allocator.undo(header);
            return Err(theirs);
        }
        self.promoted_words += header.size() + 1;
        Ok(copy)
    }
}
