//! The stack on which a thread runs OCaml code and the C code that it calls, and what happens when that overflows.
//!
//! No function checks for room. The memory beyond the limit is not mapped, and a fault there becomes an exception.

use std::cell::Cell;
use std::ffi::c_int;
use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::layout::WORD;
use crate::lock::Lock;
use crate::machine::{self, Context};
use crate::os::{self, Space};
use crate::state::try_state;
use crate::{callback, fail};

const DEFAULT_LIMIT: usize = 1 << 30;
const LARGEST_LIMIT: usize = 1 << 36;
/// What a stack has beyond its limit, for the runtime and C stubs.
const MARGIN: usize = 2 * machine::STACK_RESERVE;
/// Larger than any frame, so that none can step over it.
const GUARD: usize = 16 << 20;
/// How much of a stack is mapped at a time, where address space is scarce.
const STEP: usize = 1 << 20;
const SIGNAL_STACK: usize = 64 << 10;

/// In bytes, for the threads that start from now on.
static LIMIT: AtomicUsize = AtomicUsize::new(DEFAULT_LIMIT);
/// The addresses that ended threads have left.
static SPARE: Lock<Vec<Space>> = Lock::new(Vec::new());

/// From the top of its space: the stack for signal handlers, the stack itself, and the guard.
pub struct Stack {
    space: ManuallyDrop<Space>,
    /// The lowest address that it may reach, and the lowest that is mapped.
    bottom: Cell<usize>,
    mapped: Cell<usize>,
}

pub fn limit() -> usize {
    LIMIT.load(Ordering::Relaxed)
}

fn store_limit(words: usize) {
    LIMIT.store(words.saturating_mul(WORD).min(LARGEST_LIMIT), Ordering::Relaxed);
}

/// Runs `fork` while no thread is taking or leaving a stack.
pub fn across_fork<R>(fork: impl FnOnce() -> R) -> R {
    let _spare = SPARE.lock();
    fork()
}

impl Stack {
    pub fn new() -> Option<Self> {
        let length = limit().max(DEFAULT_LIMIT).next_multiple_of(STEP) + MARGIN + GUARD + SIGNAL_STACK;
        let spare = SPARE.lock().pop_if(|space| space.range().len() >= length);
        let space = spare.unwrap_or_else(|| Space::claim(length, os::LARGEST_PAGE));
        let end = Cell::new(space.range().end);
        let stack = Self { space: ManuallyDrop::new(space), bottom: end.clone(), mapped: end };
        stack.apply_limit(stack.top()).then_some(stack)
    }

    pub fn top(&self) -> usize {
        self.space.range().end - SIGNAL_STACK
    }

    /// The bytes that it may hold.
    pub fn capacity(&self) -> usize {
        self.top() - self.bottom.get()
    }

    /// Makes the calling thread's signal handlers run above this stack.
    pub fn receive_signals(&self) {
        // SAFETY: that memory is mapped and has no other use, until `drop` withdraws it.
        unsafe { os::set_signal_stack(self.top()..self.space.range().end) }
    }

    /// Sets the limit of the calling thread, whose stack this is, and of later threads.
    pub fn set_limit(&self, words: usize) {
        store_limit(words);
        let here = std::hint::black_box(&raw const words) as usize;
        self.apply_limit(if self.space.range().contains(&here) { here } else { self.top() });
    }

    /// Moves the bottom, but not so far as to cut off what lies above `in_use`.
    fn apply_limit(&self, in_use: usize) -> bool {
        let wanted = (self.top() - MARGIN).saturating_sub(limit()).min(in_use - MARGIN);
        let bottom = wanted.max(self.space.range().start + GUARD) / os::LARGEST_PAGE * os::LARGEST_PAGE;
        self.bottom.set(bottom);
        // SAFETY: no frame lies that low.
        unsafe { self.shrink_to(bottom) };
        (self.space.is_reserved() && self.grow_to(bottom)) || self.grow_to(in_use - MARGIN)
    }

    /// Unmaps the stack below a page boundary.
    ///
    /// # Safety
    /// No frame that will run again lies there.
    unsafe fn shrink_to(&self, address: usize) {
        if self.mapped.get() < address {
            // SAFETY: the caller's promise.
            unsafe { self.space.decommit(self.mapped.replace(address)..address) };
        }
    }

    /// Maps the stack down to `address`, unless that passes the limit or memory has run out.
    fn grow_to(&self, address: usize) -> bool {
        let fresh = (address / STEP * STEP).max(self.bottom.get())..self.mapped.get();
        if !fresh.is_empty() && self.space.commit(fresh.clone()) {
            os::prefer_huge_pages(fresh.start..fresh.end.min(self.top() - STEP));
            self.mapped.set(fresh.start);
        }
        self.mapped.get() <= address
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: no code runs on the stack any more, nor will a signal handler. The space is not used again here.
        unsafe {
            os::forget_signal_stack(self.top());
            self.space.decommit(self.mapped.get()..self.space.range().end);
            SPARE.lock().push(ManuallyDrop::take(&mut self.space));
        }
    }
}

pub fn catch_overflows(limit_in_words: Option<usize>) {
    limit_in_words.inspect(|&words| store_limit(words));
    let handler = on_fault as unsafe extern "C" fn(c_int, &os::Fault, &mut Context) as usize;
    // SAFETY: the handler has the signature that these flags ask for.
    let _ = unsafe { os::set_signal_action(os::SEGMENTATION_FAULT, handler, os::WITH_CONTEXT | os::ON_SIGNAL_STACK) };
}

/// Grows the stack, or raises `Stack_overflow`. Any other fault happens again, with its default effect.
unsafe extern "C" fn on_fault(signal: c_int, fault: &os::Fault, context: &mut Context) {
    let state = try_state()
        .filter(|state| (state.stack.space.range().start..state.stack.mapped.get()).contains(&fault.address));
    if let Some(state) = state {
        if os::keeping_errno(|| state.stack.grow_to(fault.address)) {
            return;
        }
        // SAFETY: a handler record is unlinked before its frame ends.
        if let Some(handler) = unsafe { state.handler.get().as_ref() }.filter(|_| state.holds_domain.get()) {
            callback::discard_local_roots();
            state.handler.set(handler.previous);
            if !state.stack.space.is_reserved() {
                // The stack may have taken all the addresses that the heap could have.
                // SAFETY: the exception discards the frames below the handler's.
                os::keeping_errno(|| unsafe { state.stack.shrink_to((handler.stack - MARGIN) / STEP * STEP) });
            }
            // C code may have been using the allocation register. Calling the nursery full is right whatever it held.
            return context.raise(handler, fail::predefined::stack_overflow(), state.nursery_start.get());
        }
    }
    // SAFETY: the default action needs nothing of us.
    let _ = unsafe { os::set_signal_action(signal, os::DEFAULT_ACTION, 0) };
}
