//! The words that the runtime shares with generated code, its own assembly and C stubs.

use std::cell::Cell;
use std::mem::offset_of;
use std::ops::Deref;
use std::ptr;
use std::sync::atomic::AtomicBool;

use crate::layout::{Handler, PENDING_OFFSET, nursery};
use crate::roots::RootBlock;

/// A static that only the thread running OCaml code touches. Put a `Cell` or a `RefCell` in it.
#[repr(transparent)]
pub struct Global<T>(T);

// SAFETY: one thread runs the runtime, by the crate's contract.
unsafe impl<T> Sync for Global<T> {}

impl<T> Global<T> {
    pub const fn new(contents: T) -> Self {
        Self(contents)
    }
}

impl<T> Deref for Global<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Generated code knows the first and third fields, and `caml/memory.h` the first two.
#[repr(C)]
pub(crate) struct State {
    pub handler: Cell<*const Handler>,
    pub root_blocks: Cell<*const RootBlock>,
    /// Whether a signal handler or a finaliser may be waiting to run.
    pub has_pending: AtomicBool,
    /// The allocation pointer while the runtime runs. OCaml code keeps it in `r15`.
    pub young: Cell<usize>,
    /// The frame of the stub through which OCaml code last entered the runtime.
    pub exit_frame: Cell<usize>,
    /// The true allocation pointer, or 0. While something is pending, a return to OCaml code keeps it here and calls
    /// the nursery full, so that the next allocation there enters the runtime.
    pub hidden_young: Cell<usize>,
    pub records_backtraces: Cell<bool>,
}

const _: () = assert!(offset_of!(State, has_pending) == PENDING_OFFSET);

#[unsafe(export_name = "caml_state")]
pub(crate) static STATE: Global<State> = Global::new(State {
    handler: Cell::new(ptr::null()),
    root_blocks: Cell::new(ptr::null()),
    young: Cell::new(nursery::START),
    exit_frame: Cell::new(0),
    hidden_young: Cell::new(0),
    has_pending: AtomicBool::new(false),
    records_backtraces: Cell::new(false),
});
