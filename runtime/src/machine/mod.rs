//! All that the runtime knows of the processor. Each one has a folder of assembly with the same routines, of which this
//! is the Rust view.

#[cfg_attr(target_arch = "x86_64", path = "x86_64/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64/mod.rs")]
mod processor;

use std::arch::global_asm;
use std::mem::offset_of;

pub use self::processor::{
    CONVERSIONS_SATURATE, Context, HAS_GENERIC_STAT, LARGEST_PAGE, Variadic, prefetch, thread_state,
};
use crate::fibers::{self, Base, Description};
use crate::heap::{nursery, remembered};
use crate::layout::closure::{self, MAX_ARITY};
use crate::layout::{Handler, Header, WORD, tag};
use crate::primitives::bigarray;
use crate::state::State;
use crate::value::Value;
use crate::{apply, backtrace, c_interface, domain, fail, interrupts};

pub const HUGE_PAGE: usize = 2 << 20;
/// The stack that the runtime and C stubs can count on.
pub const STACK_RESERVE: usize = 64 << 10;

/// The distance between the entries of partial applications.
const PARTIAL_ENTRY_SIZE: usize = 16;
/// The most arguments that leave a register for the closure, and the distance between the entries for so few.
const FEW: usize = 5;
const FEW_ENTRY_SIZE: usize = 64;

#[cfg(target_arch = "x86_64")]
macro_rules! assembly {
    ($file:literal) => {
        include_str!(concat!("x86_64/", $file))
    };
}

#[cfg(target_arch = "aarch64")]
macro_rules! assembly {
    ($file:literal) => {
        include_str!(concat!("aarch64/", $file))
    };
}

global_asm!(
    include_str!("common.s"),
    assembly!("macros.s"),
    assembly!("crossings.s"),
    assembly!("apply_few.s"),
    assembly!("apply.s"),
    assembly!("fibers.s"),
    assembly!("variadic.s"),
    state_size = const size_of::<State>(),
    young = const offset_of!(State, young),
    floor = const offset_of!(State, floor),
    barrier = const offset_of!(State, barrier),
    exit_frame = const offset_of!(State, exit_frame),
    handler = const offset_of!(State, handler),
    fiber = const offset_of!(State, fiber),
    continues_backtrace = const offset_of!(State, backtrace.continues),
    records_backtraces = sym backtrace::IS_RECORDING,
    base_size = const size_of::<Base>(),
    base_parent = const offset_of!(Base, parent),
    base_frozen = const offset_of!(Base, frozen),
    base_cases = const offset_of!(Base, cases),
    chunk_next = const offset_of!(Description, next),
    chunk_description_size = const size_of::<Description>(),
    copy_step = const fibers::COPY_STEP,
    continuation_frozen = const fibers::continuation::FROZEN * WORD,
    any_domain_was_spawned = sym domain::ANY_WAS_SPAWNED,
    already_resumed = sym fibers::already_resumed,
    capture = sym fibers::capture,
    thaw = sym fibers::thaw,
    thaw_next = sym fibers::thaw_next,
    size_shift = const Header::SIZE_SHIFT,
    handler_size = const size_of::<Handler>(),
    handler_previous = const offset_of!(Handler, previous),
    handler_frame = const offset_of!(Handler, frame),
    handler_stack = const offset_of!(Handler, stack),
    handler_code = const offset_of!(Handler, code),
    stack_reserve = const STACK_RESERVE,
    nursery_area = sym nursery::AREA_START,
    nursery_area_bits = const nursery::AREA_BYTES.ilog2(),
    remembered_next = const offset_of!(State, remembered.next),
    remembered_end = const offset_of!(State, remembered.end),
    remember = sym remembered::remember,
    collect_and_reserve = sym interrupts::collect_and_reserve,
    record_backtrace = sym backtrace::record,
    index_out_of_bounds = sym fail::index_out_of_bounds,
    arguments_middle = const offset_of!(State, arguments_middle),
    max_arity = const MAX_ARITY,
    arity_byte = const closure::ARITY_BYTE,
    full_entry = const closure::FULL_ENTRY * WORD,
    partial_entry_size = const PARTIAL_ENTRY_SIZE,
    few = const FEW,
    few_entry_size = const FEW_ENTRY_SIZE,
    closure_header = const Header::new(0, tag::CLOSURE).0,
    size_unit = const Header::new(1, 0).0,
    unary_info = const closure::info(1, 2),
    info_without_arity = const closure::info(0, 3),
    apply_partially = sym apply::partially,
    formatted = sym c_interface::values::formatted,
    bigarray_with_dimensions = sym bigarray::with_dimensions,
    fatal_error = sym c_interface::system::fatal_error,
    concatenated = sym c_interface::system::concatenated,
);

/// How a call of OCaml code ended.
#[repr(C)]
pub struct Outcome {
    pub value: Value,
    pub raised: usize,
}

unsafe extern "C" {
    #[link_name = "caml_enter_ocaml"]
    pub fn enter(closure: Value, arguments: *const Value, count: usize, stack_top: usize) -> Outcome;
    #[link_name = "caml_raise_from_runtime"]
    pub fn raise_from_runtime(exception: Value) -> !;

    // Only the addresses of these matter.
    safe static caml_return_to_runtime: u8;
    safe static caml_apply: u8;
    safe static caml_apply_1: u8;
    safe static caml_apply_end: u8;
    safe static caml_partial_entries: u8;
    safe static caml_partial_few_entries: u8;
    safe static caml_partial_entries_end: u8;
    safe static caml_fiber_start: u8;
    safe static caml_fiber_return: u8;
    safe static caml_fiber_case_return: u8;
    safe static caml_fiber_perform: u8;
    safe static caml_fiber_resume: u8;
    safe static caml_fiber_resume_raising: u8;
}

fn address(label: &'static u8) -> usize {
    std::ptr::from_ref(label) as usize
}

/// Whether this is the return from OCaml code to [`enter`].
pub fn returns_to_runtime(return_address: usize) -> bool {
    return_address == address(&caml_return_to_runtime)
}

/// Whether this returns to a frame that starts with a count, and holds that many values: the surplus arguments of an
/// application, or those of a fiber's base.
pub fn returns_to_counted_frame(return_address: usize) -> bool {
    (address(&caml_apply)..address(&caml_apply_end)).contains(&return_address)
        || returns_to_base(return_address)
        || return_address == address(&caml_fiber_case_return)
}

/// Where the outermost thawed frame of a fiber returns to.
pub fn base_return() -> usize {
    address(&caml_fiber_return)
}

pub fn returns_to_base(return_address: usize) -> bool {
    return_address == base_return()
}

/// The code and the arity of each switch between fibers.
pub fn fiber_switches() -> [(usize, i8); 4] {
    [(&caml_fiber_start, 3), (&caml_fiber_perform, 2), (&caml_fiber_resume, 3), (&caml_fiber_resume_raising, 3)]
        .map(|(code, arity)| (address(code), arity))
}

/// The unary entry of every closure of arity 2 or more.
pub fn curried_entry() -> usize {
    address(&caml_apply_1)
}

/// The full entry of a partial application.
pub fn partial_entry(held: usize, lacking: usize) -> usize {
    if held + lacking <= FEW {
        address(&caml_partial_few_entries) + ((held - 1) * (FEW - 1) + lacking - 1) * FEW_ENTRY_SIZE
    } else {
        address(&caml_partial_entries) + (lacking - 1) * PARTIAL_ENTRY_SIZE
    }
}

pub fn is_partial_entry(code: usize) -> bool {
    (address(&caml_partial_entries)..address(&caml_partial_entries_end)).contains(&code)
}
