//! The runtime's assembly, and the Rust view of it.

use std::arch::global_asm;
use std::cell::UnsafeCell;
use std::mem::offset_of;

use crate::heap::remembered::{self, Remembered};
use crate::layout::closure::{self, MAX_ARITY};
use crate::layout::{Handler, Header, WORD, nursery, tag};
use crate::state::{Global, STATE, State};
use crate::value::Value;
use crate::{apply, backtrace, fail, heap};

/// The stack that the runtime and C stubs can count on.
const STACK_RESERVE: usize = 64 << 10;

/// The distance between the entries of partial applications.
const PARTIAL_ENTRY_SIZE: usize = 16;
/// The most arguments that leave a register for the closure, and the distance between the entries for so few.
const FEW: usize = 5;
const FEW_ENTRY_SIZE: usize = 64;

/// Arguments start in the middle, so that those of a partial application can go before them.
static ARGUMENTS: Global<UnsafeCell<[usize; 2 * MAX_ARITY + 1]>> = Global::new(UnsafeCell::new([0; 2 * MAX_ARITY + 1]));

global_asm!(
    include_str!("macros.s"),
    include_str!("crossings.s"),
    include_str!("apply_few.s"),
    include_str!("apply.s"),
    state = sym STATE,
    young = const offset_of!(State, young),
    hidden_young = const offset_of!(State, hidden_young),
    has_pending = const offset_of!(State, has_pending),
    exit_frame = const offset_of!(State, exit_frame),
    handler = const offset_of!(State, handler),
    records_backtraces = const offset_of!(State, records_backtraces),
    handler_size = const size_of::<Handler>(),
    handler_previous = const offset_of!(Handler, previous),
    handler_frame = const offset_of!(Handler, frame),
    handler_stack = const offset_of!(Handler, stack),
    handler_code = const offset_of!(Handler, code),
    stack_reserve = const STACK_RESERVE,
    nursery_start = const nursery::START,
    nursery_capacity = const nursery::CAPACITY,
    nursery_mask = const nursery::MASK as isize,
    remembered = sym remembered::TABLE,
    remembered_next = const offset_of!(Remembered, next),
    remembered_end = const offset_of!(Remembered, end),
    remember = sym remembered::remember,
    collect_and_reserve = sym heap::collect_and_reserve,
    record_backtrace = sym backtrace::record,
    index_out_of_bounds = sym fail::index_out_of_bounds,
    arguments = sym ARGUMENTS,
    arguments_middle = const MAX_ARITY * WORD,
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
);

/// How a call of OCaml code ended.
#[repr(C)]
pub struct Outcome {
    pub value: Value,
    pub raised: usize,
}

unsafe extern "C" {
    #[link_name = "caml_switch_stack"]
    pub fn switch_stack(top: usize, run: extern "C" fn() -> !) -> !;
    #[link_name = "caml_enter_ocaml"]
    pub fn enter(closure: Value, arguments: *const Value, count: usize) -> Outcome;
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
}

fn address(label: &'static u8) -> usize {
    std::ptr::from_ref(label) as usize
}

/// Whether this is the return from OCaml code to [`enter`].
pub fn returns_to_runtime(return_address: usize) -> bool {
    return_address == address(&caml_return_to_runtime)
}

/// Whether this returns to a frame that holds the surplus arguments of an application.
pub fn returns_to_surplus(return_address: usize) -> bool {
    (address(&caml_apply)..address(&caml_apply_end)).contains(&return_address)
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
