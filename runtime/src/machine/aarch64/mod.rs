//! aarch64: its assembly, and the structures in which its C library keeps registers.

use std::arch::asm;

use crate::layout::{Handler, WORD};
use crate::state::State;
use crate::value::Value;

/// A kernel may have pages of 4, 16 or 64 KiB.
pub const LARGEST_PAGE: usize = 64 << 10;
/// Whether a float that does not fit in an integer becomes the nearest one, and a NaN 0, rather than the least.
pub const CONVERSIONS_SATURATE: bool = true;
/// Whether `struct stat` is the one that Linux gives its newer processors.
pub const HAS_GENERIC_STAT: bool = true;

/// Where this thread's record is, or would be.
#[inline(always)]
pub fn thread_state() -> *mut State {
    let state;
    // SAFETY: this only reads the thread pointer, which never changes.
    unsafe {
        asm!(
            "mrs {0}, tpidr_el0",
            "add {0}, {0}, :tprel_hi12:caml_state",
            "add {0}, {0}, :tprel_lo12_nc:caml_state",
            out(reg) state,
            options(pure, nomem, nostack, preserves_flags),
        )
    };
    state
}

/// Starts loading an address into the cache.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: prefetching never faults.
    unsafe { asm!("prfm pldl1keep, [{0}]", in(reg) address, options(nomem, nostack, preserves_flags)) }
}

/// C's `va_list`: the arguments of a call that have not been read yet. C passes one as the address of a copy.
#[derive(Clone)]
#[repr(C)]
pub struct Variadic {
    stack: *const usize,
    /// The ends of the saved registers.
    words: *const usize,
    floats: *const u128,
    /// Offsets from those ends, which are negative while registers are left.
    next_word: i32,
    next_float: i32,
}

impl Variadic {
    /// # Safety
    /// The next argument is an integer or a pointer of this type.
    pub unsafe fn next<T>(&mut self) -> T {
        let mut place = self.words.wrapping_byte_offset(self.next_word as isize);
        if self.next_word < 0 {
            self.next_word += WORD as i32;
        } else {
            (place, self.stack) = (self.stack, self.stack.wrapping_add(1));
        }
        // SAFETY: the caller's promise.
        unsafe { place.cast::<T>().read() }
    }
}

/// The start of `ucontext_t`: the registers of a thread that a signal has interrupted.
#[repr(C)]
pub struct Context {
    flags_link_and_stack: [usize; 5],
    blocked_signals_and_padding: [usize; 17],
    fault_address: usize,
    x: [usize; 31],
    sp: usize,
    pc: usize,
}

impl Context {
    /// Makes the thread go on in `handler`, with this exception and this allocation pointer.
    pub fn raise(&mut self, handler: &Handler, exception: Value, young: usize) {
        (self.pc, self.x[29], self.sp) = (handler.code, handler.frame, handler.stack);
        (self.x[0], self.x[21]) = (exception.0, young);
    }
}
