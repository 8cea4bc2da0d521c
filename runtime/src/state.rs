//! The record that each thread shares with generated code, the runtime's assembly and C stubs.
//!
//! It is thread-local, so generated code needs no register for it, and a fiber finds the right one wherever it resumes.

use std::cell::{Cell, RefCell, UnsafeCell};
use std::ffi::c_int;
use std::mem::offset_of;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::backtrace::Backtrace;
use crate::callback::Entry;
use crate::domain::Domain;
use crate::fibers::{Base, ChunkSize};
use crate::heap::profiler::Samples;
use crate::heap::remembered::Remembered;
use crate::layout::closure::MAX_ARITY;
use crate::layout::{self, Handler};
use crate::machine;
use crate::roots::RootBlock;
use crate::stack::Stack;
use crate::value::Value;

/// The limit of a thread that must enter the runtime at its next allocation or poll.
pub const INTERRUPTED: usize = usize::MAX;

/// `caml/domain_state.h` knows the fields up to `backtrace`, and generated code those of [`layout::state`].
///
/// Other threads touch `limit` at any time, and the rest only as the collector, while the world is stopped.
#[repr(C)]
pub struct State {
    pub handler: Cell<*const Handler>,
    pub root_blocks: Cell<*const RootBlock>,
    /// A custom block's comparison sets this when it meets a NaN.
    pub met_nan: Cell<isize>,
    /// `floor`, or [`INTERRUPTED`].
    pub limit: AtomicUsize,
    pub barrier: Cell<isize>,
    address: *const State,

    /// The allocation pointer while the runtime runs. OCaml code keeps it in a register.
    pub young: Cell<usize>,
    /// How far `young` may fall before the runtime has work to do: the highest of the nursery's start and two floors.
    pub floor: Cell<usize>,
    pub nursery_start: Cell<usize>,
    pub nursery_end: Cell<usize>,
    domain_index: c_int,
    domain_id: c_int,
    pub holds_domain: Cell<bool>,
    pub backtrace: Backtrace,

    pub slice_floor: Cell<usize>,
    pub sample_floor: Cell<usize>,
    pub remembered: Remembered,

    /// The frame of the stub through which OCaml code last entered the runtime.
    pub exit_frame: Cell<usize>,
    /// The innermost call of OCaml code from the runtime, and the innermost fiber within that call.
    pub entry: Cell<*const Entry>,
    pub fiber: Cell<*const Base>,
    pub chunk_size: ChunkSize,
    pub locals: RefCell<Vec<Value>>,

    pub domain: &'static Domain,
    /// The `Thread.t`, which is a root.
    pub descriptor: Cell<Value>,
    pub signals_being_handled: Cell<u64>,
    /// Counts the calls of `Domain.cpu_relax`.
    pub spins: Cell<u32>,
    pub samples: Samples,
    pub stack: Stack,

    /// Where applications regroup their arguments. These start in the middle, so that those of a partial application
    /// can go before them.
    pub arguments_middle: *mut Value,
    arguments: UnsafeCell<[Value; 2 * MAX_ARITY + 1]>,
}

const _: () = {
    assert!(offset_of!(State, handler) == layout::state::HANDLER);
    assert!(offset_of!(State, limit) == layout::state::LIMIT);
    assert!(offset_of!(State, barrier) == layout::state::BARRIER);
    assert!(offset_of!(State, address) == layout::state::ADDRESS);
};

/// This thread's record. The reference cannot leave the thread, since the record is not `Sync`.
#[inline(always)]
pub unsafe fn state() -> &'static State {
    // SAFETY: a thread that holds a domain has a record, and by the crate's contract no other thread asks.
    unsafe { &*machine::thread_state() }
}

/// The same, on a thread that may be unknown to the runtime.
pub fn try_state() -> Option<&'static State> {
    // SAFETY: the record's memory is there for every thread, and its address field is null unless it is in use.
    unsafe { (*machine::thread_state()).address.as_ref() }
}

impl State {
    /// Gives this thread its record.
    pub unsafe fn create(domain: &'static Domain, stack: Stack) {
        let address = machine::thread_state();
        let arguments = address.wrapping_byte_add(offset_of!(State, arguments)).cast::<Value>();
        let state = Self {
            handler: Cell::default(),
            root_blocks: Cell::default(),
            met_nan: Cell::default(),
            limit: AtomicUsize::default(),
            barrier: Cell::default(),
            address,
            young: Cell::default(),
            floor: Cell::default(),
            nursery_start: Cell::default(),
            nursery_end: Cell::default(),
            domain_index: domain.index as c_int,
            domain_id: domain.id.load(Ordering::Relaxed) as c_int,
            slice_floor: Cell::default(),
            sample_floor: Cell::default(),
            spins: Cell::default(),
            samples: Samples::default(),
            remembered: Remembered::default(),
            exit_frame: Cell::default(),
            entry: Cell::default(),
            fiber: Cell::default(),
            chunk_size: ChunkSize::default(),
            locals: RefCell::default(),
            domain,
            holds_domain: Cell::default(),
            descriptor: Cell::new(Value::UNIT),
            signals_being_handled: Cell::default(),
            backtrace: Backtrace::default(),
            stack,
            arguments_middle: arguments.wrapping_add(MAX_ARITY),
            arguments: UnsafeCell::new([Value::UNIT; _]),
        };
        // SAFETY: the memory is this thread's, and is sized for a record.
        unsafe { address.write(state) }
    }

    /// Ends this thread's record.
    ///
    /// # Safety
    /// There is one, and nothing refers to it any more.
    pub unsafe fn destroy() {
        let address = machine::thread_state();
        // SAFETY: the caller's promise.
        unsafe {
            (*address).address = ptr::null();
            address.drop_in_place();
        }
    }

    /// Makes this thread's OCaml code enter the runtime at its next allocation or poll.
    pub fn interrupt(&self) {
        self.limit.store(INTERRUPTED, Ordering::SeqCst);
    }

    /// Moves the floor, and the limit with it unless the thread is interrupted.
    pub fn set_floor(&self, floor: usize) {
        self.floor.set(floor);
        let moved = |limit| (limit != INTERRUPTED).then_some(floor);
        let _ = self.limit.fetch_update(Ordering::SeqCst, Ordering::SeqCst, moved);
    }
}
