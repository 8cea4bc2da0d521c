//! Exception backtraces. A raw backtrace is an array of return addresses, as integers.

use std::cell::{Cell, RefCell};
use std::fmt::Write;

use crate::frames::{self, Place};
use crate::state::{Global, STATE};
use crate::value::Value;
use crate::{alloc, machine, roots};

const MAX_LENGTH: usize = 1024;

static ADDRESSES: Global<RefCell<Vec<usize>>> = Global::new(RefCell::new(Vec::new()));
/// The exception that `ADDRESSES` belongs to.
static EXCEPTION: Global<Cell<Value>> = Global::new(Cell::new(Value::UNIT));
/// Whether the next raise is that of `Printexc.raise_with_backtrace`.
static RESTORED: Global<Cell<bool>> = Global::new(Cell::new(false));

pub fn set_recording(on: bool) {
    if STATE.records_backtraces.replace(on) != on {
        ADDRESSES.borrow_mut().clear();
        EXCEPTION.set(Value::UNIT);
        roots::caml_register_global_root(EXCEPTION.as_ptr());
    }
}

fn source_frames() -> impl Iterator<Item = frames::Frame> {
    frames::stack().filter(|frame| !machine::returns_to_surplus(frame.return_address))
}

/// Records the frames from the raise to the innermost handler.
pub extern "C" fn record(exception: Value, continues: bool) {
    let mut addresses = ADDRESSES.borrow_mut();
    let continues = RESTORED.take() || continues;
    if EXCEPTION.replace(exception) != exception || !continues {
        addresses.clear();
    }
    // SAFETY: a handler is installed whenever OCaml code is on the stack.
    let handler_frame = unsafe { (*STATE.handler.get()).frame };
    let room = MAX_LENGTH.saturating_sub(addresses.len());
    let unwound = source_frames().take_while(|frame| frame.pointer <= handler_frame);
    addresses.extend(unwound.take(room).map(|frame| frame.return_address));
}

/// An exception with arguments may be passing through a callback; the same constant one is more likely a new raise.
pub fn record_from_runtime(exception: Value) {
    if STATE.records_backtraces.get() {
        record(exception, exception.tag() == 0);
    }
}

/// The last backtrace, as the lines that follow an uncaught exception.
pub fn describe() -> String {
    let mut text = String::new();
    for (position, &address) in ADDRESSES.borrow().iter().enumerate() {
        let (is_raise, Some(place)) = frames::describe(address) else { continue };
        let event = match (is_raise, position) {
            (true, 0) => "Raised at",
            (true, _) => "Re-raised at",
            (false, 0) => "Raised by primitive operation at",
            (false, _) => "Called from",
        };
        let Place { line, end_line, column, end_column, .. } = place;
        let lines = if line == end_line { format!("line {line}") } else { format!("lines {line}-{end_line}") };
        let (function, file) = (String::from_utf8_lossy(place.function), String::from_utf8_lossy(place.file));
        let _ = writeln!(text, "{event} {function} in file \"{file}\", {lines}, characters {column}-{end_column}");
    }
    text
}

#[unsafe(no_mangle)]
extern "C" fn caml_record_backtrace(on: Value) -> Value {
    set_recording(on.as_bool());
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_backtrace_status(_: Value) -> Value {
    Value::bool(STATE.records_backtraces.get())
}

#[unsafe(no_mangle)]
extern "C" fn caml_get_exception_raw_backtrace(_: Value) -> Value {
    let addresses = ADDRESSES.borrow().clone();
    alloc::array(addresses, Value::usize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_restore_raw_backtrace(exception: Value, backtrace: Value) -> Value {
    if STATE.records_backtraces.get() {
        EXCEPTION.set(exception);
        RESTORED.set(true);
        *ADDRESSES.borrow_mut() = backtrace.fields().iter().map(|address| address.as_usize()).collect();
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_get_current_callstack(limit: Value) -> Value {
    let addresses: Vec<_> =
        source_frames().take(limit.as_int().max(0) as usize).map(|frame| frame.return_address).collect();
    alloc::array(addresses, Value::usize)
}

/// Gives a `Printexc.Slot.t`: the nine fields of a known place, or the one of an unknown place.
#[unsafe(no_mangle)]
extern "C" fn caml_convert_raw_backtrace_slot(address: Value) -> Value {
    let (is_raise, place) = frames::describe(address.as_usize());
    let Some(place) = place else { return alloc::block_of(1, [Value::bool(is_raise)]) };
    let file = roots::Root::new(alloc::string(place.file));
    let function = alloc::string(place.function);
    let [line, column, end_offset, end_line, end_column] =
        [place.line, place.column, place.end_offset, place.end_line, place.end_column].map(Value::usize);
    let (is_raise, is_inline) = (Value::bool(is_raise), Value::FALSE);
    alloc::tuple([is_raise, file.get(), line, column, end_offset, end_line, end_column, is_inline, function])
}

#[unsafe(no_mangle)]
extern "C" fn caml_convert_raw_backtrace(backtrace: Value) -> Value {
    alloc::array(backtrace.fields().to_vec(), |address| caml_convert_raw_backtrace_slot(address))
}
