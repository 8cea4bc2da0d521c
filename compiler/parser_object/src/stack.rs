//! Room for deep recursion, whatever stack the program calls from: a thread's may be small, and its size is unknown.

use std::alloc::{self, Layout};
use std::arch::asm;
use std::cell::Cell;

/// The system gives memory only to the pages that are touched.
const SEGMENT: Layout = Layout::new::<[u128; 1 << 20]>();

/// What the code between two calls of [`deep`] may use.
const RESERVE: usize = 256 << 10;

thread_local! {
    /// The lowest address of the segment in use, if this thread is on one.
    static BOTTOM: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Runs `work` on one of our segments that has room.
#[inline]
pub fn deep<R>(work: impl FnOnce() -> R) -> R {
    let (mut work, mut result) = (Some(work), None);
    let here = (&raw const result).addr();
    if BOTTOM.get().is_some_and(|bottom| here > bottom + RESERVE) {
        return work.take().unwrap()();
    }
    on_new_segment(&mut || result = work.take().map(|work| work()));
    result.unwrap()
}

fn on_new_segment(mut work: &mut dyn FnMut()) {
    extern "C" fn call(work: &mut &mut dyn FnMut()) {
        work();
    }
    // SAFETY: the layout is not empty.
    let segment = unsafe { alloc::alloc(SEGMENT) };
    if segment.is_null() {
        alloc::handle_alloc_error(SEGMENT);
    }
    let outer = BOTTOM.replace(Some(segment.addr()));
    // SAFETY: the top of the segment is aligned as a call needs, the callee keeps the register that holds the old
    // stack pointer, and a panic aborts, so nothing unwinds past the switch. Nothing refers to the segment once the call
    // has returned.
    unsafe {
        #[cfg(target_arch = "aarch64")]
        asm!(
            "mov x20, sp",
            "mov sp, {top}",
            "bl {call}",
            "mov sp, x20",
            top = in(reg) segment.add(SEGMENT.size()),
            call = sym call,
            in("x0") &raw mut work,
            out("x20") _,
            clobber_abi("C"),
        );
        #[cfg(target_arch = "x86_64")]
        asm!(
            "mov r12, rsp",
            "mov rsp, {top}",
            "call {call}",
            "mov rsp, r12",
            top = in(reg) segment.add(SEGMENT.size()),
            call = sym call,
            in("rdi") &raw mut work,
            out("r12") _,
            clobber_abi("C"),
        );
        alloc::dealloc(segment, SEGMENT);
    }
    BOTTOM.set(outer);
}
