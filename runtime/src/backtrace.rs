//! Exception backtraces. A raw backtrace is an array of return addresses, as integers.

use std::cell::{Cell, RefCell};
use std::fmt::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::c_interface::export;
use crate::frames::{self, Place};
use crate::state::state;
use crate::value::Value;
use crate::{alloc, fail, fibers, machine, roots};

const MAX_LENGTH: usize = 1024;

#[unsafe(export_name = "caml_records_backtraces")]
pub static IS_RECORDING: AtomicBool = AtomicBool::new(false);

/// A thread's last backtrace.
#[repr(C)]
pub struct Backtrace {
    /// How many of the addresses count. C code may lower it.
    length: Cell<usize>,
    /// The exception that it belongs to, which is a root.
    pub exception: Cell<Value>,
    addresses: RefCell<Vec<usize>>,
    /// Whether the next raise continues it: after `Printexc.raise_with_backtrace`, or an exception that left a fiber.
    pub continues: Cell<bool>,
}

impl Default for Backtrace {
    fn default() -> Self {
        let (length, addresses, continues) = Default::default();
        Self { length, exception: Cell::new(Value::UNIT), addresses, continues }
    }
}

impl Backtrace {
    fn addresses(&self) -> Vec<usize> {
        self.addresses.borrow().iter().copied().take(self.length.get()).collect()
    }

    fn extend(&self, more: impl Iterator<Item = usize>) {
        let mut addresses = self.addresses.borrow_mut();
        addresses.truncate(self.length.get());
        addresses.extend(more);
        self.length.set(addresses.len());
    }
}

pub unsafe fn set_recording(on: bool) {
    if IS_RECORDING.swap(on, Ordering::Relaxed) != on {
        state().backtrace.length.set(0);
        state().backtrace.exception.set(Value::UNIT);
    }
}

fn is_recording() -> bool {
    IS_RECORDING.load(Ordering::Relaxed)
}

fn is_in_source(return_address: &usize) -> bool {
    !machine::returns_to_counted_frame(*return_address)
}

/// Records the frames from the raise to the innermost handler.
pub unsafe extern "C" fn record(exception: Value, continues: bool) {
    let last = &state().backtrace;
    let continues = last.continues.take() || continues;
    if last.exception.replace(exception) != exception || !continues {
        last.length.set(0);
    }
    // SAFETY: a handler is installed whenever OCaml code is on the stack.
    let handler = unsafe { &*state().handler.get() };
    // The frame of the outermost handler is on the system's stack, which may lie below ours.
    let handler_frame = handler.frame.max(handler.stack);
    let room = MAX_LENGTH.saturating_sub(last.length.get());
    let unwound = frames::stack(state()).take_while(|frame| frame.pointer <= handler_frame);
    last.extend(unwound.map(|frame| frame.return_address).filter(is_in_source).take(room));
}

/// An exception with arguments may be passing through a callback; the same constant one is more likely a new raise.
pub unsafe fn record_from_runtime(exception: Value) {
    if is_recording() {
        record(exception, exception.tag() == 0);
    }
}

/// The return addresses of this thread's calls in progress, innermost first.
pub unsafe fn call_stack(limit: usize) -> Vec<usize> {
    let with_frozen = |frame: frames::Frame| std::iter::once(frame.return_address).chain(fibers::frozen_beneath(frame));
    frames::stack(state()).flat_map(with_frozen).filter(is_in_source).take(limit).collect()
}

/// A call or a raise in a backtrace: a return address, and how many inlined calls to go out from there.
#[derive(Clone, Copy)]
struct Slot(usize);

impl Slot {
    /// No address has these bits.
    const DEPTH_SHIFT: u32 = 52;

    /// Whether it is a raise, and its place unless the compiler added it.
    unsafe fn describe(self) -> (bool, Option<Place>) {
        let (address, depth) = (self.0 % (1 << Self::DEPTH_SHIFT), self.0 >> Self::DEPTH_SHIFT);
        let (is_raise, places) = frames::describe(address);
        (is_raise && depth == 0, places.into_iter().nth(depth))
    }

    /// The call that was replaced by the code in which this slot lies.
    unsafe fn inlined_at(self) -> Option<Self> {
        self.describe().1?.is_inlined.then_some(Self(self.0 + (1 << Self::DEPTH_SHIFT)))
    }

    /// The slots of these return addresses, without the raises by which handlers pass on what they do not match.
    unsafe fn all(addresses: impl Iterator<Item = usize>) -> Vec<Self> {
        let slots = addresses.flat_map(|address| std::iter::successors(Some(Self(address)), |slot| slot.inlined_at()));
        slots.filter(|slot| !matches!(slot.describe(), (true, None))).collect()
    }
}

/// The last backtrace, as the lines that follow an uncaught exception.
pub unsafe fn describe() -> String {
    let mut text = String::new();
    for (position, slot) in Slot::all(state().backtrace.addresses().into_iter()).into_iter().enumerate() {
        let (is_raise, Some(place)) = slot.describe() else { continue };
        let event = match (is_raise, position) {
            (true, 0) => "Raised at",
            (true, _) => "Re-raised at",
            (false, 0) => "Raised by primitive operation at",
            (false, _) => "Called from",
        };
        let Place { line, end_line, column, end_column, .. } = place;
        let lines = if line == end_line { format!("line {line}") } else { format!("lines {line}-{end_line}") };
        let (function, file) = (String::from_utf8_lossy(place.function), String::from_utf8_lossy(place.file));
        let inlined = if place.is_inlined { " (inlined)" } else { "" };
        let _ =
            writeln!(text, "{event} {function} in file \"{file}\"{inlined}, {lines}, characters {column}-{end_column}");
    }
    text
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_record_backtrace(on: Value) -> Value {
    set_recording(on.as_bool());
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_backtrace_status(_: Value) -> Value {
    Value::bool(is_recording())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_get_exception_raw_backtrace(_: Value) -> Value {
    alloc::array(state().backtrace.addresses(), Value::usize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_restore_raw_backtrace(exception: Value, backtrace: Value) -> Value {
    if is_recording() {
        let last = &state().backtrace;
        last.exception.set(exception);
        last.continues.set(true);
        last.length.set(0);
        last.extend(backtrace.fields().iter().map(|address| address.as_usize()));
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_get_current_callstack(limit: Value) -> Value {
    alloc::array(call_stack(limit.as_int().max(0) as usize), Value::usize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_get_continuation_callstack(continuation: Value, limit: Value) -> Value {
    let addresses = fibers::suspended_calls(continuation).filter(is_in_source).take(limit.as_int().max(0) as usize);
    alloc::array(addresses.collect::<Vec<_>>(), Value::usize)
}

/// Gives a `Printexc.Slot.t`: the nine fields of a known place, or the one of an unknown place.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_convert_raw_backtrace_slot(slot: Value) -> Value {
    let (is_raise, place) = Slot(slot.as_usize()).describe();
    let Some(place) = place else { return alloc::block_of(1, [Value::bool(is_raise)]) };
    let file = roots::Root::new(alloc::string(place.file));
    let function = alloc::string(place.function);
    let [line, column, end_offset, end_line, end_column] =
        [place.line, place.column, place.end_offset, place.end_line, place.end_column].map(Value::usize);
    let (is_raise, is_inline) = (Value::bool(is_raise), Value::bool(place.is_inlined));
    alloc::tuple([is_raise, file.get(), line, column, end_offset, end_line, end_column, is_inline, function])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_convert_raw_backtrace(backtrace: Value) -> Value {
    let slots = Slot::all(backtrace.fields().iter().map(|address| address.as_usize()));
    alloc::array(slots, |slot| caml_convert_raw_backtrace_slot(Value::usize(slot.0)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_raw_backtrace_next_slot(slot: Value) -> Value {
    Slot(slot.as_usize()).inlined_at().map_or(Value::NONE, |next| alloc::some(Value::usize(next.0)))
}

export! {
    fn caml_get_exception_backtrace(unit: Value) -> Value {
        alloc::some(caml_convert_raw_backtrace(caml_get_exception_raw_backtrace(unit)))
    }
    fn caml_raw_backtrace_length(backtrace: Value) -> Value { Value::usize(backtrace.size()) }
    fn caml_raw_backtrace_slot(backtrace: Value, index: Value) -> Value {
        let slot = backtrace.fields().get(index.as_usize()).copied();
        slot.unwrap_or_else(|| fail::invalid_argument("Printexc.get_raw_backtrace_slot: index out of bounds"))
    }
    /// Every program has its places, which is what 1 says.
    fn caml_ml_debug_info_status(_: Value) -> Value { Value::int(1) }
}
