//! Exceptions, callbacks and signals: `fail.h`, `printexc.h`, `backtrace.h`, `callback.h` and `signals.h`.

use std::ffi::{c_char, c_int};
use std::sync::atomic::Ordering;

use super::{Array, Outcome, Text, encode, export};
use crate::fail::predefined;
use crate::roots::{Root, StaticRoot};
use crate::state::{INTERRUPTED, state};
use crate::value::Value;
use crate::{alloc, backtrace, callback, fail, interrupts, os, signals, start, world};

/// Exports each exception twice: a function that makes it, and one that raises it.
macro_rules! exceptions {
    ($($make:ident, $raise:ident($($parameter:ident: $type:ty),*) = $exception:expr;)*) => {
        export! {$(
            fn $make($($parameter: $type),*) -> Value { $exception }
            fn $raise($($parameter: $type),*) -> ! { fail::raise($make($($parameter),*)) }
        )*}
    };
}

exceptions! {
    caml_exception_constant, caml_raise_constant(constructor: Value) = constructor;
    caml_exception_with_arg, caml_raise_with_arg(constructor: Value, argument: Value) =
        alloc::tuple([constructor, argument]);
    caml_exception_with_args, caml_raise_with_args(constructor: Value, count: c_int, arguments: Array<Value>) =
        with_arguments(constructor, arguments.first(count as usize));
    caml_exception_with_string, caml_raise_with_string(constructor: Value, message: Text) =
        fail::with_message(constructor, message);
    caml_exception_failure, caml_failwith(message: Text) = fail::with_message(predefined::failure(), message);
    caml_exception_failure_value, caml_failwith_value(message: Value) = alloc::tuple([predefined::failure(), message]);
    caml_exception_invalid_argument, caml_invalid_argument(message: Text) =
        fail::with_message(predefined::invalid_argument(), message);
    caml_exception_invalid_argument_value, caml_invalid_argument_value(message: Value) =
        alloc::tuple([predefined::invalid_argument(), message]);
    caml_exception_sys_error, caml_raise_sys_error(message: Value) = alloc::tuple([predefined::sys_error(), message]);
    caml_exception_out_of_memory, caml_raise_out_of_memory() = predefined::out_of_memory();
    caml_exception_stack_overflow, caml_raise_stack_overflow() = predefined::stack_overflow();
    caml_exception_end_of_file, caml_raise_end_of_file() = predefined::end_of_file();
    caml_exception_zero_divide, caml_raise_zero_divide() = predefined::division_by_zero();
    caml_exception_not_found, caml_raise_not_found() = predefined::not_found();
    caml_exception_sys_blocked_io, caml_raise_sys_blocked_io() = predefined::sys_blocked_io();
    caml_exception_array_bound_error, caml_array_bound_error() =
        fail::with_message(predefined::invalid_argument(), fail::OUT_OF_BOUNDS);
}

unsafe fn with_arguments(constructor: Value, arguments: &[Value]) -> Value {
    let exception = alloc::block_without_collecting(1 + arguments.len(), 0);
    [constructor].iter().chain(arguments).enumerate().for_each(|(index, &field)| exception.set_field(index, field));
    exception
}

export! {
    fn caml_raise(exception: Value) -> ! { fail::raise(exception) }
    fn caml_format_exception(exception: Value) -> *mut u8 { os::c_copy(&start::describe(exception)) }
    fn caml_fatal_uncaught_exception(exception: Value) -> ! { start::exit_with_exception(exception) }
    fn caml_record_backtraces(records: c_int) { backtrace::set_recording(records != 0) }
    fn caml_print_exception_backtrace() { eprint!("{}", backtrace::describe()) }
}

/// Exports each call three times, for the ways in which its exception reaches the caller.
macro_rules! callbacks {
    ($($raises:ident, $encodes:ident, $tells:ident($($parameter:ident: $type:ty),*) = $arguments:expr;)*) => {
        export! {$(
            fn $raises(closure: Value, $($parameter: $type),*) -> Value { callback::call(closure, $arguments) }
            fn $encodes(closure: Value, $($parameter: $type),*) -> Value {
                encode(callback::try_call(closure, $arguments))
            }
            fn $tells(closure: Value, $($parameter: $type),*) -> Outcome {
                callback::try_call(closure, $arguments).into()
            }
        )*}
    };
}

callbacks! {
    caml_callback, caml_callback_exn, caml_callback_res(a: Value) = &[a];
    caml_callback2, caml_callback2_exn, caml_callback2_res(a: Value, b: Value) = &[a, b];
    caml_callback3, caml_callback3_exn, caml_callback3_res(a: Value, b: Value, c: Value) = &[a, b, c];
    caml_callbackN, caml_callbackN_exn, caml_callbackN_res(count: c_int, arguments: Array<Value>) =
        arguments.first(count as usize);
}

export! {
    fn caml_named_value(name: Text) -> Option<&'static StaticRoot> { callback::named_root(name.as_ref()) }
    fn caml_iterate_named_values(action: extern "C" fn(&StaticRoot, *mut c_char)) {
        for (name, root) in callback::all_named() {
            action(root, [name, vec![0]].concat().as_mut_ptr().cast());
        }
    }

    fn caml_enter_blocking_section() {
        signals::run_handlers();
        world::release();
    }
    fn caml_enter_blocking_section_no_pending() { world::release() }
    fn caml_leave_blocking_section() { world::acquire() }
    fn caml_process_pending_actions() { interrupts::process() }
    fn caml_process_pending_actions_exn() -> Value { encode(interrupts::try_process().map(|()| Value::UNIT)) }
    fn caml_process_pending_actions_res() -> Outcome { interrupts::try_process().map(|()| Value::UNIT).into() }
    fn caml_process_pending_actions_with_root(value: Value) -> Value {
        let root = Root::new(value);
        interrupts::process();
        root.get()
    }
    fn caml_check_pending_actions() -> c_int { (state().limit.load(Ordering::SeqCst) == INTERRUPTED).into() }
    fn caml_check_pending_signals() -> c_int { (signals::pending() != 0).into() }
    fn caml_convert_signal_number(signal: c_int) -> c_int { signals::to_system(signal) }
    fn caml_rev_convert_signal_number(signal: c_int) -> c_int { signals::from_system(signal) }
}
