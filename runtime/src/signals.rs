//! Signals. The system's handler only takes a note and interrupts every domain. The OCaml handler runs at the next poll
//! of any thread that does not block the signal.

use std::ffi::c_int;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::roots::{Root, StaticRoot};
use crate::state::state;
use crate::value::Value;
use crate::{alloc, callback, domain, fail, interrupts, os};

const COUNT: usize = 64;

/// The system's numbers for OCaml's -1, -2 and so on, which are `Sys.sigabrt` to `Sys.sigxfsz`.
const SYSTEM_NUMBERS: [c_int; 28] =
    [6, 14, 8, 1, 4, 2, 9, 13, 3, 11, 15, 10, 12, 17, 18, 19, 20, 21, 22, 26, 27, 7, 29, 31, 5, 23, 24, 25];

/// Bit `n` stands for signal `n + 1`.
static PENDING: AtomicU64 = AtomicU64::new(0);
static HANDLERS: [StaticRoot; COUNT] = [const { StaticRoot::new() }; COUNT];

pub fn to_system(signal: c_int) -> c_int {
    usize::try_from(!signal).ok().and_then(|index| SYSTEM_NUMBERS.get(index).copied()).unwrap_or(signal)
}

pub fn from_system(signal: c_int) -> c_int {
    SYSTEM_NUMBERS.iter().position(|&number| number == signal).map_or(signal, |index| !(index as c_int))
}

#[unsafe(export_name = "caml_record_signal")]
extern "C" fn take_note(signal: c_int) {
    PENDING.fetch_or(1 << (signal - 1), Ordering::SeqCst);
    domain::all().for_each(|domain| domain.interrupt());
}

/// The signals that have arrived and await their handlers.
pub fn pending() -> u64 {
    PENDING.load(Ordering::SeqCst)
}

/// The child of a fork has received no signal.
pub fn forget_pending() {
    PENDING.store(0, Ordering::SeqCst);
}

/// Those of the pending signals that this thread may handle now.
unsafe fn due() -> u64 {
    match pending() & !state().signals_being_handled.get() {
        0 => 0,
        waiting => waiting & !os::blocked_signals(),
    }
}

/// Whether a handler is due. A call that may block runs it first, or it would wait as long as the call.
pub unsafe fn any_is_due() -> bool {
    due() != 0
}

/// Runs the handlers that are due. It may collect and raise.
pub unsafe fn run_handlers() {
    if let Err(exception) = try_run_handlers() {
        fail::raise(exception)
    }
}

pub unsafe fn try_run_handlers() -> Result<(), Value> {
    let being_handled = &state().signals_being_handled;
    while let ready @ 1.. = due() {
        let index = ready.trailing_zeros();
        let is_ours = PENDING.fetch_and(!(1 << index), Ordering::SeqCst) & 1 << index != 0;
        let handler = HANDLERS[index as usize].get();
        if is_ours && handler.is_block() {
            let outer = being_handled.replace(being_handled.get() | 1 << index);
            let outcome = callback::try_call(handler, &[Value::int(from_system(index as c_int + 1) as isize)]);
            being_handled.set(outer);
            outcome.inspect_err(|_| state().interrupt())?;
        }
    }
    Ok(())
}

/// `Sys.signal`. A behaviour is `Signal_default`, `Signal_ignore` or `Signal_handle` of a closure.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_install_signal_handler(signal: Value, behaviour: Value) -> Value {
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
    let Ok(previous_action) = (unsafe { os::set_signal_action(signal, action, os::ON_SIGNAL_STACK) }) else {
        fail::sys_error("Invalid argument")
    };
    let previous_handler = handler.replace(behaviour.as_option().unwrap_or(Value::UNIT));
    let previous = Root::new(match previous_action {
        action if action == noting => alloc::some(previous_handler),
        action => Value::bool(action == os::IGNORE),
    });
    interrupts::process();
    previous.get()
}
