//! What the `unix` library cannot do in OCaml: system calls by number, and calls that take arrays of pointers.
//!
//! That library vouches for each call, as any `external` does for its types.

use std::ffi::{c_char, c_int, c_long};
use std::{ptr, slice};

use super::errors;
use crate::layout::tag;
use crate::value::Value;
use crate::{alloc, roots, signals};

/// Room for a `posix_spawn_file_actions_t`.
type FileActions = [usize; 16];
type Strings = *const *const c_char;

unsafe extern "C" {
    static environ: Strings;
    fn syscall(number: c_long, ...) -> c_long;
    fn execve(program: *const c_char, arguments: Strings, environment: Strings) -> c_int;
    fn execvpe(program: *const c_char, arguments: Strings, environment: Strings) -> c_int;
    fn posix_spawn_file_actions_init(actions: *mut FileActions) -> c_int;
    fn posix_spawn_file_actions_adddup2(actions: *mut FileActions, from: c_int, to: c_int) -> c_int;
    fn posix_spawn_file_actions_destroy(actions: *mut FileActions) -> c_int;
    fn posix_spawnp(
        pid: *mut c_int,
        program: *const c_char,
        actions: *const FileActions,
        attributes: *const (),
        arguments: Strings,
        environment: Strings,
    ) -> c_int;
    fn getaddrinfo(node: *const c_char, service: *const c_char, hints: *const u8, first: *mut usize) -> c_int;
}

/// Runs the signal handlers that are due, and tells where `value` is then.
fn after_handlers(value: Value) -> Value {
    let mut value = [value];
    if signals::any_is_due() {
        roots::protect(&mut value, signals::process_pending);
    }
    value[0]
}

/// A call's result or its negated error code, once the handlers of any signals have run.
fn outcome(result: c_long) -> Value {
    let result = if result == -1 { -errors::latest() as isize } else { result as isize };
    signals::process_pending();
    Value::int(result)
}

/// The strings of an array, as C takes them, until the next allocation.
fn strings(array: Value) -> Vec<*const c_char> {
    array.fields().iter().map(|string| string.as_c_string()).chain([ptr::null()]).collect()
}

/// Each argument is an integer, or a string that is passed by its address.
#[unsafe(no_mangle)]
extern "C" fn caml_unix_syscall(number: Value, arguments: Value) -> Value {
    let mut words = [0; 6];
    for (word, argument) in words.iter_mut().zip(after_handlers(arguments).fields()) {
        *word = if argument.is_int() { argument.as_int() } else { argument.as_c_string() as isize };
    }
    let [a, b, c, d, e, f] = words;
    // SAFETY: the library vouches for the call, and nothing moves during it.
    outcome(unsafe { syscall(number.as_int() as c_long, a, b, c, d, e, f) })
}

/// `read` or `write`, on a range of a byte sequence or a bigarray.
#[unsafe(no_mangle)]
extern "C" fn caml_unix_transfer(number: Value, descriptor: Value, data: Value, at: Value, count: Value) -> Value {
    let data = after_handlers(data);
    let start = if data.tag() == tag::STRING { data.as_c_string() } else { data.field(1).as_c_string() };
    let start = start.wrapping_add(at.as_usize());
    // SAFETY: the library has checked the range.
    outcome(unsafe { syscall(number.as_int() as c_long, descriptor.as_int(), start, count.as_int()) })
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_errno(_: Value) -> Value {
    Value::int(errors::latest() as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_peek(address: Value, length: Value) -> Value {
    // SAFETY: the C library gave this address, for a structure or a string of this length.
    alloc::string(unsafe { slice::from_raw_parts(address.as_usize() as *const u8, length.as_usize()) })
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_environ(_: Value) -> Value {
    // SAFETY: no other thread changes it.
    Value::usize(unsafe { environ } as usize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_system_signal(signal: Value) -> Value {
    Value::int(signals::to_system(signal.as_int() as c_int) as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_ocaml_signal(signal: Value) -> Value {
    Value::int(signals::from_system(signal.as_int() as c_int) as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_exec(search: Value, program: Value, arguments: Value, environment: Value) -> Value {
    let exec = if search.as_bool() { execvpe } else { execve };
    // SAFETY: both arrays end with a null pointer.
    let result = unsafe { exec(program.as_c_string(), strings(arguments).as_ptr(), strings(environment).as_ptr()) };
    outcome(result.into())
}

/// Starts a program with `descriptors` as its first three. Gives its id or a negated error code.
#[unsafe(no_mangle)]
extern "C" fn caml_unix_spawn(program: Value, arguments: Value, environment: Value, descriptors: Value) -> Value {
    let (mut actions, mut pid) = (FileActions::default(), 0);
    let (arguments, environment) = (strings(arguments), strings(environment));
    // SAFETY: the actions are initialised before their use, and both arrays end with a null pointer.
    let error = unsafe {
        posix_spawn_file_actions_init(&mut actions);
        for (target, source) in (0..).zip(descriptors.fields()) {
            if source.as_int() != target as isize {
                posix_spawn_file_actions_adddup2(&mut actions, source.as_int() as c_int, target);
            }
        }
        let program = program.as_c_string();
        let error = posix_spawnp(&mut pid, program, &actions, ptr::null(), arguments.as_ptr(), environment.as_ptr());
        posix_spawn_file_actions_destroy(&mut actions);
        error
    };
    Value::int(if error == 0 { pid } else { -error } as isize)
}

/// The address of the first answer of `getaddrinfo`, or zero. An empty string is no node or no service.
#[unsafe(no_mangle)]
extern "C" fn caml_unix_address_list(node: Value, service: Value, hints: Value) -> Value {
    let optional = |text: Value| if text.bytes().is_empty() { ptr::null() } else { text.as_c_string() };
    let mut first = 0;
    // SAFETY: `hints` has the size of a `struct addrinfo`.
    let error = unsafe { getaddrinfo(optional(node), optional(service), hints.bytes().as_ptr(), &mut first) };
    Value::usize(if error == 0 { first } else { 0 })
}
