//! Takes the memory of a large, growing heap from the system ahead of need, in a thread of its own.
//!
//! The first write to a huge page can take 20 ms in a virtual machine, and would otherwise fall in a pause.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use crate::os;

/// The size from which a heap can afford memory that it may never use, and how much of that it takes at a time.
const AMPLE: usize = 128 << 20;
const PORTION: usize = 8 << 20;

static IS_BUSY: AtomicBool = AtomicBool::new(false);

/// Its places are offsets in the arena.
#[derive(Default)]
pub struct Supply {
    used_before: usize,
    pub end: usize,
}

impl Supply {
    /// The part to take next, if the heap has grown to within a portion of the end of what was taken.
    pub fn wanted(&mut self, used: usize) -> Option<Range<usize>> {
        let has_grown = std::mem::replace(&mut self.used_before, used) < used;
        let start = self.end.max(used.next_multiple_of(os::HUGE_PAGE));
        (has_grown && used >= AMPLE && start < used + PORTION && !IS_BUSY.load(Relaxed)).then(|| start..start + PORTION)
    }
}

/// Starts writing to each page of these ranges what it holds already. Asking the system to fill them would hold up every
/// other thread that maps memory meanwhile.
///
/// # Safety
/// The ranges are aligned to words, and stay mapped.
pub unsafe fn take(ranges: [Range<usize>; 3]) {
    let touch = move || {
        for address in ranges.into_iter().flat_map(|range| range.step_by(os::page())) {
            // SAFETY: the caller's promise. The processor orders an exchange with any other store, so none is lost.
            _ = unsafe { AtomicUsize::from_ptr(address as *mut usize) }.compare_exchange(0, 0, Relaxed, Relaxed);
        }
        IS_BUSY.store(false, Relaxed);
    };
    // If no thread can be had, it stays busy, and the heap takes its memory as it goes.
    IS_BUSY.store(true, Relaxed);
    _ = os::keeping_errno(|| os::without_signals(|| std::thread::Builder::new().spawn(touch)));
}
