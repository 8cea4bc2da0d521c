//! The memory, signal and process calls of Linux that the runtime itself needs.

use std::ffi::c_int;
use std::io;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

pub use crate::machine::{HUGE_PAGE, LARGEST_PAGE};

const NO_ACCESS: c_int = 0;
const READ_WRITE: c_int = 3;
const PRIVATE_ANONYMOUS_UNRESERVED: c_int = 0x4022;
const FIXED: c_int = 0x10;
const FIXED_WITHOUT_REPLACING: c_int = 0x10_0000;
const DO_NOT_NEED: c_int = 4;
const USE_HUGE_PAGES: c_int = 14;
const SET_MASK: c_int = 2;
const ADDRESS_SPACE_LIMIT: c_int = 9;
const MOST_MALLOC_ARENAS: c_int = -8;
const DISABLE_SIGNAL_STACK: c_int = 2;
const GET_WINDOW_SIZE: usize = 0x5413;
const KEEP_ON_EXEC: usize = 0x5450;
const CLOSE_ON_EXEC: usize = 0x5451;

pub const DEFAULT_ACTION: usize = 0;
pub const IGNORE: usize = 1;
pub const SEGMENTATION_FAULT: c_int = 11;
/// The flag `SA_SIGINFO`: the handler also takes a [`Fault`] and the thread's registers.
pub const WITH_CONTEXT: c_int = 4;
pub const ON_SIGNAL_STACK: c_int = 0x0800_0000;

/// `sigset_t`.
type SignalSet = [u64; 16];

/// `struct sigaction`.
#[repr(C)]
#[derive(Default)]
struct SignalAction {
    handler: usize,
    mask: SignalSet,
    flags: c_int,
    restorer: usize,
}

/// `stack_t`.
#[repr(C)]
#[derive(Default)]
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

unsafe extern "C" {
    fn mmap(address: usize, length: usize, protection: c_int, flags: c_int, file: c_int, offset: i64) -> isize;
    pub fn munmap(address: usize, length: usize) -> c_int;
    fn mprotect(address: usize, length: usize, protection: c_int) -> c_int;
    fn madvise(address: usize, length: usize, advice: c_int) -> c_int;
    safe fn getrlimit(resource: c_int, soft_and_hard: &mut [u64; 2]) -> c_int;
    fn sigaction(signal: c_int, action: &SignalAction, previous: &mut SignalAction) -> c_int;
    fn sigaltstack(stack: Option<&SignalStack>, previous: Option<&mut SignalStack>) -> c_int;
    safe fn pthread_sigmask(how: c_int, set: Option<&SignalSet>, previous: &mut SignalSet) -> c_int;
    safe fn __errno_location() -> *mut c_int;
    safe fn getpagesize() -> c_int;
    safe fn fork() -> c_int;
    safe fn mallopt(option: c_int, setting: c_int) -> c_int;
    safe fn malloc_trim(padding: usize) -> c_int;
    pub safe fn malloc(bytes: usize) -> *mut u8;
    pub safe fn calloc(count: usize, bytes: usize) -> *mut u8;
    pub fn realloc(memory: *mut u8, bytes: usize) -> *mut u8;
    pub fn free(memory: *mut u8);
    pub fn read(descriptor: c_int, buffer: *mut u8, length: usize) -> isize;
    pub fn write(descriptor: c_int, buffer: *const u8, length: usize) -> isize;
    pub safe fn close(descriptor: c_int) -> c_int;
    pub safe fn isatty(descriptor: c_int) -> c_int;
    fn ioctl(descriptor: c_int, request: usize, ...) -> c_int;
    safe fn clock_gettime(clock: Clock, seconds_and_nanoseconds: &mut [u64; 2]) -> c_int;
}

/// A C string from `malloc`, or a null if memory has run out.
pub fn c_copy(text: &[u8]) -> *mut u8 {
    let copy = calloc(text.len() + 1, 1);
    if !copy.is_null() {
        // SAFETY: the memory is new, and has room.
        unsafe { copy.copy_from_nonoverlapping(text.as_ptr(), text.len()) };
    }
    copy
}

pub fn read_into(descriptor: c_int, room: &mut [u8]) -> isize {
    // SAFETY: the slice is valid.
    unsafe { read(descriptor, room.as_mut_ptr(), room.len()) }
}

pub fn write_from(descriptor: c_int, bytes: &[u8]) -> isize {
    // SAFETY: the slice is valid.
    unsafe { write(descriptor, bytes.as_ptr(), bytes.len()) }
}

pub fn set_close_on_exec(descriptor: c_int, closes: bool) -> c_int {
    // SAFETY: neither request takes an argument.
    unsafe { ioctl(descriptor, if closes { CLOSE_ON_EXEC } else { KEEP_ON_EXEC }) }
}

pub fn terminal_rows(descriptor: c_int) -> Option<u16> {
    let mut size = [0u16; 4];
    // SAFETY: this request fills in four such numbers.
    (unsafe { ioctl(descriptor, GET_WINDOW_SIZE, &raw mut size) } == 0).then_some(size[0])
}

#[repr(C)]
pub enum Clock {
    Calendar = 0,
    Monotonic = 1,
    /// The processor time that the process has used.
    Process = 2,
}

pub fn time(clock: Clock) -> Duration {
    let mut time = [0; 2];
    clock_gettime(clock, &mut time);
    Duration::new(time[0], time[1] as u32)
}

/// In whole microseconds, as OCaml gives times.
pub fn seconds(time: Duration) -> f64 {
    time.as_secs() as f64 + f64::from(time.subsec_micros()) / 1e6
}

/// The system's own mappings start near its stack, and go down from there.
static SYSTEM_TOP: LazyLock<usize> = LazyLock::new(|| {
    let on_stack = 0;
    std::hint::black_box(&raw const on_stack) as usize
});

/// Valgrind and QEMU place all of a program's mappings far below this.
const ABOVE_EMULATORS: usize = 1 << 44;

/// Whether there are addresses far above the stack. A kernel puts it at the top, even of a small address space.
fn is_emulated() -> bool {
    // SAFETY: the mapping is new, and only it is removed.
    *SYSTEM_TOP < ABOVE_EMULATORS
        && unsafe {
            let probe = mmap(ABOVE_EMULATORS, LARGEST_PAGE, NO_ACCESS, PRIVATE_ANONYMOUS_UNRESERVED, -1, 0);
            probe != -1 && munmap(probe as usize, LARGEST_PAGE) == 0 && probe as usize == ABOVE_EMULATORS
        }
}

/// A range of addresses that is ours for good, and parts of which are mapped as they are needed.
///
/// Usually the range is reserved, by a mapping that allows no access. That would count against `ulimit -v`, and QEMU
/// takes seconds to note each page of it. In those cases the range is merely chosen, terabytes from the mappings that
/// the system places itself.
#[derive(Clone)]
pub struct Space {
    range: Range<usize>,
    pub is_reserved: bool,
}

impl Space {
    pub fn claim(length: usize, alignment: usize) -> Self {
        static IS_COSTLY: LazyLock<bool> = LazyLock::new(|| {
            let mut limits = [u64::MAX; 2];
            getrlimit(ADDRESS_SPACE_LIMIT, &mut limits);
            let is_limited = limits[0] != u64::MAX;
            if is_limited {
                // `malloc` would reserve 64 MiB for each thread, until next to nothing was left.
                mallopt(MOST_MALLOC_ARENAS, 1);
            }
            is_limited || is_emulated()
        });
        static UNCLAIMED_END: LazyLock<AtomicUsize> =
            LazyLock::new(|| AtomicUsize::new((*SYSTEM_TOP / 2).max(ABOVE_EMULATORS)));

        let padded = length + alignment;
        // SAFETY: a new mapping disturbs nothing.
        let reserve = || unsafe { mmap(0, padded, NO_ACCESS, PRIVATE_ANONYMOUS_UNRESERVED, -1, 0) };
        let reserved = (!*IS_COSTLY).then(reserve).and_then(|start| usize::try_from(start).ok());
        let start = reserved.unwrap_or_else(|| UNCLAIMED_END.fetch_sub(padded, Ordering::Relaxed) - padded);
        let start = start.next_multiple_of(alignment);
        Self { range: start..start + length, is_reserved: reserved.is_some() }
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Whether mapping more of it costs nothing until the memory is touched.
    pub fn is_reserved(&self) -> bool {
        self.is_reserved
    }

    /// Maps whole pages that are not mapped yet, as zeros. It fails when memory has run out.
    pub fn commit(&self, part: Range<usize>) -> bool {
        assert!(self.range.start <= part.start && part.end <= self.range.end);
        // Valgrind maps above its own range only by force.
        let flags =
            PRIVATE_ANONYMOUS_UNRESERVED | if part.start > *SYSTEM_TOP { FIXED } else { FIXED_WITHOUT_REPLACING };
        // SAFETY: the first call changes only our own mapping. The second fails rather than replace one, unless it is
        // above them all.
        unsafe {
            if self.is_reserved {
                mprotect(part.start, part.len(), READ_WRITE) == 0
            } else {
                mmap(part.start, part.len(), READ_WRITE, flags, -1, 0) as usize == part.start
            }
        }
    }

    /// Undoes [`Self::commit`].
    ///
    /// # Safety
    /// The part is committed, and nothing uses it.
    pub unsafe fn decommit(&self, part: Range<usize>) {
        // SAFETY: the caller's promise.
        unsafe {
            if self.is_reserved {
                mmap(part.start, part.len(), NO_ACCESS, PRIVATE_ANONYMOUS_UNRESERVED | FIXED, -1, 0);
            } else {
                munmap(part.start, part.len());
            }
        }
    }
}

/// The bytes in a page of this system.
pub fn page() -> usize {
    getpagesize() as usize
}

/// Advises the system about the whole pages within `range`.
///
/// # Safety
/// The advice does no harm to them.
unsafe fn advise(range: Range<usize>, advice: c_int) {
    let page = page();
    let (start, end) = (range.start.next_multiple_of(page), range.end / page * page);
    if start < end {
        // SAFETY: the caller's promise.
        unsafe { madvise(start, end - start, advice) };
    }
}

/// Gives the memory of `range` back to the system.
///
/// # Safety
/// Nothing may need the range's contents.
pub unsafe fn release(range: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { advise(range, DO_NOT_NEED) }
}

/// Gives the system the free memory that `malloc` keeps.
pub fn release_free_c_memory() {
    malloc_trim(0);
}

/// Asks for huge pages within `range`, which save most of the cost of first touching memory.
pub fn prefer_huge_pages(range: Range<usize>) {
    // SAFETY: this advice changes no contents.
    unsafe { advise(range, USE_HUGE_PAGES) }
}

/// Sets what a signal does, and returns what it did.
///
/// # Safety
/// `handler` is [`DEFAULT_ACTION`], [`IGNORE`], or a function that suits `flags` and is safe to run at any moment.
pub unsafe fn set_signal_action(signal: c_int, handler: usize, flags: c_int) -> io::Result<usize> {
    let mut previous = SignalAction::default();
    // SAFETY: the caller's promise.
    match unsafe { sigaction(signal, &SignalAction { handler, flags, ..SignalAction::default() }, &mut previous) } {
        0 => Ok(previous.handler),
        _ => Err(io::Error::last_os_error()),
    }
}

/// Gives this thread's signal handlers a stack of their own.
///
/// # Safety
/// The memory is mapped and has no other use, until the thread ends or calls [`forget_signal_stack`].
pub unsafe fn set_signal_stack(stack: Range<usize>) {
    // SAFETY: the caller's promise.
    unsafe { sigaltstack(Some(&SignalStack { start: stack.start, flags: 0, size: stack.len() }), None) };
}

/// Withdraws this thread's stack for signal handlers, if it is the one that starts at `start`.
pub fn forget_signal_stack(start: usize) {
    let mut current = SignalStack::default();
    // SAFETY: neither call names any memory for handlers.
    unsafe {
        if sigaltstack(None, Some(&mut current)) == 0 && current.start == start {
            sigaltstack(Some(&SignalStack { flags: DISABLE_SIGNAL_STACK, ..current }), None);
        }
    }
}

/// The signals that this thread blocks. Bit `n` stands for signal `n + 1`.
pub fn blocked_signals() -> u64 {
    let mut blocked = SignalSet::default();
    pthread_sigmask(0, None, &mut blocked);
    blocked[0]
}

/// Blocks all signals for the length of `work`, and so in any thread that it starts.
pub fn without_signals<R>(work: impl FnOnce() -> R) -> R {
    let mut blocked = SignalSet::default();
    pthread_sigmask(SET_MASK, Some(&[u64::MAX; 16]), &mut blocked);
    let result = work();
    pthread_sigmask(SET_MASK, Some(&blocked), &mut SignalSet::default());
    result
}

pub fn set_errno(code: c_int) {
    // SAFETY: this is the calling thread's own variable.
    unsafe { *__errno_location() = code }
}

pub fn keeping_errno<R>(work: impl FnOnce() -> R) -> R {
    // SAFETY: this is the calling thread's own variable.
    let code = unsafe { *__errno_location() };
    let result = work();
    set_errno(code);
    result
}

pub fn fork_process() -> io::Result<c_int> {
    match fork() {
        -1 => Err(io::Error::last_os_error()),
        id => Ok(id),
    }
}
