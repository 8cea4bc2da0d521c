//! x86-64: its assembly, and the structures in which its C library keeps registers.

use std::arch::asm;
use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

use crate::layout::{Handler, WORD};
use crate::state::State;
use crate::value::Value;

pub const LARGEST_PAGE: usize = 4 << 10;
/// Whether a float that does not fit in an integer becomes the nearest one, and a NaN 0, rather than the least.
pub const CONVERSIONS_SATURATE: bool = false;
/// Whether `struct stat` is the one that Linux gives its newer processors.
pub const HAS_GENERIC_STAT: bool = false;

/// Where this thread's record is, or would be.
#[inline(always)]
pub fn thread_state() -> *mut State {
    let state;
    // SAFETY: this only reads the thread pointer, which never changes.
    unsafe {
        asm!("mov {0}, fs:[0]", "lea {0}, [{0} + caml_state@tpoff]", out(reg) state, options(pure, nomem, nostack, preserves_flags))
    };
    state
}

/// Starts loading an address into the cache.
#[inline(always)]
pub fn prefetch(address: usize) {
    // SAFETY: prefetching never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address as *const i8) }
}

/// C's `va_list`: the arguments of a call that have not been read yet.
#[derive(Clone)]
#[repr(C)]
pub struct Variadic {
    /// Offsets in `registers`.
    next_word: u32,
    next_float: u32,
    stack: *const usize,
    registers: *const usize,
}

impl Variadic {
    const WORD_REGISTERS: usize = 6;

    /// # Safety
    /// The next argument is an integer or a pointer of this type.
    pub unsafe fn next<T>(&mut self) -> T {
        let mut place = self.registers.wrapping_byte_add(self.next_word as usize);
        if (self.next_word as usize) < Self::WORD_REGISTERS * WORD {
            self.next_word += WORD as u32;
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
    r8_to_r14: [usize; 7],
    r15: usize,
    rdi_and_rsi: [usize; 2],
    rbp: usize,
    rbx_and_rdx: [usize; 2],
    rax: usize,
    rcx: usize,
    rsp: usize,
    rip: usize,
}

impl Context {
    /// Makes the thread go on in `handler`, with this exception and this allocation pointer.
    pub fn raise(&mut self, handler: &Handler, exception: Value, young: usize) {
        (self.rip, self.rbp, self.rsp) = (handler.code, handler.frame, handler.stack);
        (self.rax, self.r15) = (exception.0, young);
    }
}
