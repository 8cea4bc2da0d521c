//! Signals. The system's handler only takes a note; the OCaml handler runs when an allocation in OCaml code next
//! enters the runtime, or when a waiting loop or a primitive asks.

use std::cell::Cell;
use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::roots::{self, Root};
use crate::state::{Global, STATE};
use crate::value::Value;
use crate::{alloc, callback, fail, heap, os};

const COUNT: usize = 64;

/// The system's numbers for OCaml's -1, -2 and so on, which are `Sys.sigabrt` to `Sys.sigxfsz`.
const SYSTEM_NUMBERS: [c_int; 28] =
    [6, 14, 8, 1, 4, 2, 9, 13, 3, 11, 15, 10, 12, 17, 18, 19, 20, 21, 22, 26, 27, 7, 29, 31, 5, 23, 24, 25];

/// Bit `n` stands for signal `n + 1`, in both sets.
static PENDING: AtomicU64 = AtomicU64::new(0);
static BEING_HANDLED: Global<Cell<u64>> = Global::new(Cell::new(0));
static HANDLERS: Global<[Cell<Value>; COUNT]> = Global::new([const { Cell::new(Value::UNIT) }; COUNT]);

pub fn to_system(signal: c_int) -> c_int {
    usize::try_from(!signal).ok().and_then(|index| SYSTEM_NUMBERS.get(index).copied()).unwrap_or(signal)
}

pub fn from_system(signal: c_int) -> c_int {
    SYSTEM_NUMBERS.iter().position(|&number| number == signal).map_or(signal, |index| !(index as c_int))
}

extern "C" fn take_note(signal: c_int) {
    PENDING.fetch_or(1 << (signal - 1), Ordering::Relaxed);
    request_processing();
}

pub(crate) fn request_processing() {
    STATE.has_pending.store(true, Ordering::Relaxed);
}

/// Runs the handlers of the signals that have arrived, and the finalisers that are due. It may collect and raise.
pub fn process_pending() {
    if let Err(exception) = try_process_pending() {
        fail::raise(exception)
    }
}

pub(crate) fn try_process_pending() -> Result<(), Value> {
    STATE.has_pending.store(false, Ordering::Relaxed);
    run_handlers().and_then(|()| heap::finalisers::run_due()).inspect_err(|_| request_processing())
}

/// Whether a handler is due. A call that may block runs it first, or it would wait as long as the call.
pub fn any_is_due() -> bool {
    due() != 0
}

fn due() -> u64 {
    PENDING.load(Ordering::Relaxed) & !BEING_HANDLED.get()
}

fn run_handlers() -> Result<(), Value> {
    loop {
        let ready = due();
        if ready == 0 {
            return Ok(());
        }
        let index = ready.trailing_zeros();
        PENDING.fetch_and(!(1 << index), Ordering::Relaxed);
        let handler = HANDLERS[index as usize].get();
        if handler.is_block() {
            let outer = BEING_HANDLED.replace(BEING_HANDLED.get() | 1 << index);
            let outcome = callback::try_call(handler, &[Value::int(from_system(index as c_int + 1) as isize)]);
            BEING_HANDLED.set(outer);
            outcome?;
        }
    }
}

/// `Sys.signal`. A behaviour is `Signal_default`, `Signal_ignore` or `Signal_handle` of a closure.
#[unsafe(no_mangle)]
extern "C" fn caml_install_signal_handler(signal: Value, behaviour: Value) -> Value {
    let signal = c_int::try_from(signal.as_int()).map_or(0, to_system);
    let Some(handler) = HANDLERS.get((signal as usize).wrapping_sub(1)) else {
        fail::invalid_argument("Sys.signal: unavailable signal")
    };
    let noting = take_note as extern "C" fn(c_int) as usize;
    let action = match behaviour.as_option() {
        Some(_) => noting,
        None if behaviour.as_bool() => os::IGNORE,
        None => os::DEFAULT_ACTION,
    };
    // SAFETY: `take_note` touches only atomics.
    let Ok(previous_action) = (unsafe { os::set_signal_action(signal, action, 0) }) else {
        fail::sys_error("Invalid argument")
    };
    let previous_handler = handler.replace(behaviour.as_option().unwrap_or(Value::UNIT));
    roots::caml_register_global_root(handler.as_ptr());
    let previous = Root::new(match previous_action {
        action if action == noting => alloc::some(previous_handler),
        action => Value::bool(action == os::IGNORE),
    });
    process_pending();
    previous.get()
}
