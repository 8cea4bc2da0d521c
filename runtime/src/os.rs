//! The memory and signal calls of x86-64 Linux that the runtime itself needs.

use std::ffi::c_int;
use std::ops::Range;

pub const PAGE: usize = 4 << 10;
pub const HUGE_PAGE: usize = 2 << 20;

const READ_WRITE: c_int = 3;
const PRIVATE_ANONYMOUS_UNRESERVED: c_int = 0x4022;
const FIXED_WITHOUT_REPLACING: c_int = 0x10_0000;
const DO_NOT_NEED: c_int = 4;
const USE_HUGE_PAGES: c_int = 14;

pub const DEFAULT_ACTION: usize = 0;
pub const IGNORE: usize = 1;
pub const SEGMENTATION_FAULT: c_int = 11;
/// The flags `SA_SIGINFO | SA_ONSTACK`.
pub const WITH_CONTEXT_ON_SIGNAL_STACK: c_int = 0x0800_0004;

/// `struct sigaction`.
#[repr(C)]
#[derive(Default)]
struct SignalAction {
    handler: usize,
    mask: [u64; 16],
    flags: c_int,
    restorer: usize,
}

/// `stack_t`.
#[repr(C)]
struct SignalStack {
    start: usize,
    flags: c_int,
    size: usize,
}

/// The start of `siginfo_t`, for a fault.
#[repr(C)]
pub struct Fault {
    number_and_codes: [c_int; 4],
    pub address: usize,
}

/// The start of `ucontext_t`.
#[repr(C)]
pub struct Context {
    flags_link_and_stack: [usize; 5],
    r8_to_r14: [usize; 7],
    pub r15: usize,
    rdi_and_rsi: [usize; 2],
    pub rbp: usize,
    rbx_and_rdx: [usize; 2],
    pub rax: usize,
    rcx: usize,
    pub rsp: usize,
    pub rip: usize,
}

unsafe extern "C" {
    fn mmap(address: usize, length: usize, protection: c_int, flags: c_int, file: c_int, offset: i64) -> isize;
    fn mprotect(address: usize, length: usize, protection: c_int) -> c_int;
    fn madvise(address: usize, length: usize, advice: c_int) -> c_int;
    fn sigaction(signal: c_int, action: &SignalAction, previous: &mut SignalAction) -> c_int;
    fn sigaltstack(stack: &SignalStack, previous: usize) -> c_int;
}

/// Zeroed address space, for good. Only the pages that are touched take memory.
pub fn reserve(length: usize) -> Option<Range<usize>> {
    // SAFETY: a new mapping disturbs nothing.
    let start = unsafe { mmap(0, length, READ_WRITE, PRIVATE_ANONYMOUS_UNRESERVED, -1, 0) };
    (start != -1).then(|| start as usize..start as usize + length)
}

/// Like [`reserve`], settling for less where the process's address space is limited.
pub fn reserve_up_to(length: usize) -> Option<Range<usize>> {
    (0..12).find_map(|halvings| reserve(length >> halvings))
}

pub fn reserve_at(range: Range<usize>) -> bool {
    let flags = PRIVATE_ANONYMOUS_UNRESERVED | FIXED_WITHOUT_REPLACING;
    // SAFETY: the call fails rather than replace a mapping.
    unsafe { mmap(range.start, range.len(), READ_WRITE, flags, -1, 0) as usize == range.start }
}

/// Makes every access to `range` a fault.
///
/// # Safety
/// Nothing may be using the range.
pub unsafe fn forbid(range: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { mprotect(range.start, range.len(), 0) };
}

/// Gives the memory of `range` back to the system. It reads as zeros afterwards.
///
/// # Safety
/// Nothing may need the range's contents.
pub unsafe fn release(range: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { madvise(range.start, range.len(), DO_NOT_NEED) };
}

/// Asks for huge pages within `range`, which save most of the cost of first touching memory.
pub fn prefer_huge_pages(range: Range<usize>) {
    let start = range.start.next_multiple_of(PAGE);
    // SAFETY: this advice changes no contents.
    unsafe { madvise(start, range.end.saturating_sub(start) / PAGE * PAGE, USE_HUGE_PAGES) };
}

/// Sets what a signal does, and returns what it did.
///
/// # Safety
/// `handler` is [`DEFAULT_ACTION`], [`IGNORE`], or a function that suits `flags` and is safe to run at any moment.
pub unsafe fn set_signal_action(signal: c_int, handler: usize, flags: c_int) -> std::io::Result<usize> {
    let mut previous = SignalAction::default();
    // SAFETY: the caller's promise.
    match unsafe { sigaction(signal, &SignalAction { handler, flags, ..SignalAction::default() }, &mut previous) } {
        0 => Ok(previous.handler),
        _ => Err(std::io::Error::last_os_error()),
    }
}

/// Gives signal handlers a stack of their own.
pub fn create_signal_stack() {
    if let Some(stack) = reserve(256 << 10) {
        // SAFETY: the mapping is new and is never unmapped.
        unsafe { sigaltstack(&SignalStack { start: stack.start, flags: 0, size: stack.len() }, 0) };
    }
}
