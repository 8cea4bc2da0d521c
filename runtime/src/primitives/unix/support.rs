//! `caml/unixsupport.h`: errors of the type `Unix.error`, and checks of arguments.

use std::ffi::c_int;
use std::ptr;
use std::sync::atomic::{AtomicI32, Ordering};

use crate::c_interface::{Array, Text, export};
use crate::primitives::errors;
use crate::roots::Root;
use crate::value::Value;
use crate::{alloc, callback, fail, os};

/// The system's codes for the constant constructors of `Unix.error`, in their order.
const CODES: [c_int; 68] = [
    7, 13, 11, 9, 16, 10, 35, 33, 17, 14, 27, 4, 22, 5, 21, 24, 31, 36, 23, 19, 2, 8, 37, 12, 28, 38, 20, 39, 25, 6, 1,
    32, 34, 30, 29, 3, 18, 11, 115, 114, 88, 89, 90, 91, 92, 93, 94, 95, 96, 97, 98, 99, 100, 101, 102, 103, 104, 105,
    106, 107, 108, 109, 110, 111, 112, 113, 40, 75,
];

/// The name under which the library registers its exception.
const EXCEPTION: &str = "Unix.Unix_error";
/// Stands for no argument.
pub const NOTHING: Value = Value(0);

#[unsafe(export_name = "caml_unix_cloexec_default")]
static CLOSES_ON_EXEC: AtomicI32 = AtomicI32::new(0);

/// Raises `Unix.Unix_error`. The name of the call may lie in the heap.
pub unsafe fn raise(code: c_int, call: impl AsRef<[u8]>, argument: Value) -> ! {
    if callback::named(EXCEPTION).is_none() {
        fail::invalid_argument("Unix.Unix_error cannot be raised in a program without the library unix")
    }
    let argument = (argument != NOTHING).then(|| Root::new(argument));
    let call = call.as_ref().to_vec();
    let call = Root::new(alloc::string(call));
    let argument = argument.unwrap_or_else(|| Root::new(alloc::string("")));
    let error = caml_unix_error_of_code(code);
    fail::raise(alloc::tuple([callback::named(EXCEPTION).unwrap_or(Value::UNIT), error, call.get(), argument.get()]))
}

/// Raises for the latest system call if it gave -1.
pub unsafe fn check(result: c_int, call: impl AsRef<[u8]>, argument: Value) {
    if result == -1 {
        raise(errors::latest(), call, argument)
    }
}

export! {
    fn caml_unix_error(code: c_int, call: Text, argument: Value) -> ! { raise(code, call, argument) }
    fn caml_uerror(call: Text, argument: Value) -> ! { raise(errors::latest(), call, argument) }
    pub fn caml_unix_error_of_code(code: c_int) -> Value {
        let constructor = CODES.iter().position(|&known| known == code);
        constructor.map_or_else(|| alloc::tuple([Value::int(code as isize)]), Value::usize)
    }
    fn caml_unix_code_of_unix_error(error: Value) -> c_int {
        if error.is_int() { CODES[error.as_usize()] } else { error.field(0).as_int() as c_int }
    }
    fn caml_unix_check_path(path: Value, call: Text) {
        if path.bytes().contains(&0) {
            raise(errors::NO_SUCH_FILE, call, path)
        }
    }

    fn caml_unix_cstringvect(strings: Value, call: Text) -> *mut *mut u8 {
        if let Some(&string) = strings.fields().iter().find(|string| string.bytes().contains(&0)) {
            raise(errors::INVALID, call, string)
        }
        let copies = strings.fields().iter().map(|string| os::c_copy(string.bytes()));
        copies.chain([ptr::null_mut()]).collect::<Vec<_>>().leak().as_mut_ptr()
    }
    fn caml_unix_cstringvect_free(strings: *mut *mut u8) {
        // SAFETY: the array ends with a null, and it and its strings came from `malloc`, as all of Rust's memory does.
        unsafe {
            let copies = (0..).map(|index| *strings.add(index)).take_while(|string| !string.is_null());
            copies.for_each(|string| os::free(string));
            os::free(strings.cast());
        }
    }

    fn caml_unix_cloexec_p(cloexec: Value) -> c_int {
        cloexec.as_option().map_or(CLOSES_ON_EXEC.load(Ordering::Relaxed), |closes| closes.as_bool().into())
    }
    fn caml_unix_set_cloexec(descriptor: c_int, call: Text, argument: Value) {
        check(os::set_close_on_exec(descriptor, true), call, argument)
    }
    fn caml_unix_clear_cloexec(descriptor: c_int, call: Text, argument: Value) {
        check(os::set_close_on_exec(descriptor, false), call, argument)
    }
    /// The constant constructor whose entry in a table is `n`.
    fn caml_unix_cst_to_constr(n: c_int, table: Array<c_int>, count: c_int, default: c_int) -> Value {
        Value::usize(table.first(count as usize).iter().position(|&known| known == n).unwrap_or(default as usize))
    }
}
