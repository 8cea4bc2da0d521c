//! The functions that `include/caml/*.h` declares for C stubs. Callers keep the promises of OCaml's manual, which is
//! what makes each raw pointer here valid.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::slice;

use crate::custom::{self, Operations};
use crate::fail::predefined;
use crate::heap::Goal;
use crate::layout::{WORD, tag};
use crate::roots::StaticRoot;
use crate::value::Value;
use crate::{alloc, callback, fail, heap, interrupts, roots, signals, start, world};

/// The memory that a custom block is taken to hold when it uses all of its kind's allowance.
const FULL_ALLOWANCE: f64 = (8 << 20) as f64;

/// A C string. Only a caller in C can make one.
#[repr(transparent)]
#[derive(Clone, Copy)]
struct Text(*const c_char);

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the caller passes a C string.
        unsafe { CStr::from_ptr(self.0) }.to_bytes()
    }
}

/// An array of values, likewise.
#[repr(transparent)]
struct Values(*const Value);

impl Values {
    fn first(&self, count: c_int) -> &[Value] {
        // SAFETY: the caller passes an array of this length.
        unsafe { slice::from_raw_parts(self.0, count as usize) }
    }
}

/// The elements of an array that ends with a null.
fn until_null(array: *const Text) -> Vec<Text> {
    // SAFETY: reading stops at the null.
    (0..).map(|index| unsafe { *array.add(index) }).take_while(|element| !element.0.is_null()).collect()
}

/// The `_exn` callbacks return an exception with bit 1 set, which no value has alone.
fn encode(outcome: Result<Value, Value>) -> Value {
    outcome.unwrap_or_else(|exception| Value(exception.0 | 2))
}

/// Exports each function under its own name, with C's convention.
macro_rules! export {
    ($(fn $name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name($($parameter: $type),*) $(-> $result)? $body
    )*};
}

// alloc.h
export! {
    fn caml_alloc(size: usize, tag: c_uint) -> Value { alloc::block(size, tag as u8) }
    fn caml_alloc_small(size: usize, tag: c_uint) -> Value { alloc::uninitialised(size, tag as u8) }
    fn caml_alloc_tuple(size: usize) -> Value { alloc::block(size, 0) }
    fn caml_alloc_some(value: Value) -> Value { alloc::some(value) }
    fn caml_alloc_float_array(length: usize) -> Value { alloc::float_array(length) }
    fn caml_alloc_string(length: usize) -> Value { alloc::bytes(length) }
    fn caml_copy_string(string: Text) -> Value { alloc::string(string) }
    fn caml_copy_double(x: f64) -> Value { alloc::float(x) }
    fn caml_alloc_initialized_string(length: usize, bytes: *const u8) -> Value {
        // SAFETY: the caller passes this many bytes.
        alloc::string(if length == 0 { &[] } else { unsafe { slice::from_raw_parts(bytes, length) } })
    }
    fn caml_alloc_array(element: extern "C" fn(Text) -> Value, items: *const Text) -> Value {
        alloc::array(until_null(items), |item| element(item))
    }
    fn caml_copy_string_array(strings: *const Text) -> Value { caml_alloc_array(caml_copy_string, strings) }
    fn caml_convert_flag_list(list: Value, flags: *const c_int) -> c_int {
        // SAFETY: the caller passes a flag for each constructor.
        list.list().fold(0, |all, flag| all | unsafe { *flags.add(flag.as_usize()) })
    }
}

// mlvalues.h
export! {
    fn caml_string_length(string: Value) -> usize { string.string_length() }
    fn caml_string_is_c_safe(string: Value) -> c_int { (!string.bytes().contains(&0)).into() }
    fn caml_array_length(array: Value) -> usize { array.size() }
    fn caml_is_double_array(array: Value) -> c_int { (array.tag() == tag::DOUBLE_ARRAY).into() }
    fn caml_hash_variant(name: Text) -> Value {
        let hash = name.as_ref().iter().fold(0i32, |hash, &byte| hash.wrapping_mul(223).wrapping_add(byte.into()));
        Value::int((hash << 1 >> 1) as isize)
    }
}

// memory.h
export! {
    fn caml_alloc_shr(size: usize, tag: c_uint) -> Value { alloc::cleared(alloc::old_uninitialised(size, tag as u8)) }
    fn caml_modify(field: *mut Value, value: Value) { Value(field as usize).set_field(0, value) }
    fn caml_initialize(field: *mut Value, value: Value) {
        caml_modify(field, Value::UNIT);
        caml_modify(field, value);
    }
    fn caml_check_urgent_gc(value: Value) -> Value {
        let mut value = [value];
        roots::protect(&mut value, heap::collect_if_due);
        value[0]
    }
    fn caml_minor_collection() { heap::collect(Goal::Minor) }
}

// fail.h and printexc.h
export! {
    fn caml_raise(exception: Value) -> ! { fail::raise(exception) }
    fn caml_raise_constant(constructor: Value) -> ! { fail::raise(constructor) }
    fn caml_raise_with_arg(constructor: Value, argument: Value) -> ! { fail::raise_with(constructor, argument) }
    fn caml_raise_with_args(constructor: Value, count: c_int, arguments: Values) -> ! {
        let exception = alloc::block_without_collecting(1 + count as usize, 0);
        for (index, &field) in [constructor].iter().chain(arguments.first(count)).enumerate() {
            exception.set_field(index, field);
        }
        fail::raise(exception)
    }
    fn caml_raise_with_string(constructor: Value, message: Text) -> ! {
        fail::raise_with_message(constructor, message)
    }
    fn caml_failwith(message: Text) -> ! { fail::failure(message) }
    fn caml_failwith_value(message: Value) -> ! { fail::raise_with(predefined::failure(), message) }
    fn caml_invalid_argument(message: Text) -> ! { fail::invalid_argument(message) }
    fn caml_invalid_argument_value(message: Value) -> ! { fail::raise_with(predefined::invalid_argument(), message) }
    fn caml_raise_sys_error(message: Value) -> ! { fail::raise_with(predefined::sys_error(), message) }
    fn caml_raise_out_of_memory() -> ! { fail::out_of_memory() }
    fn caml_raise_stack_overflow() -> ! { fail::raise(predefined::stack_overflow()) }
    fn caml_raise_end_of_file() -> ! { fail::end_of_file() }
    fn caml_raise_zero_divide() -> ! { fail::division_by_zero() }
    fn caml_raise_not_found() -> ! { fail::not_found() }
    fn caml_raise_sys_blocked_io() -> ! { fail::raise(predefined::sys_blocked_io()) }
    fn caml_array_bound_error() -> ! { fail::index_out_of_bounds() }
    fn caml_format_exception(exception: Value) -> *mut c_char {
        // The system allocator makes this a string that C can free.
        [start::describe(exception), vec![0]].concat().leak().as_mut_ptr().cast()
    }
}

// callback.h
export! {
    fn caml_callback(closure: Value, a: Value) -> Value { callback::call(closure, &[a]) }
    fn caml_callback2(closure: Value, a: Value, b: Value) -> Value { callback::call(closure, &[a, b]) }
    fn caml_callback3(closure: Value, a: Value, b: Value, c: Value) -> Value { callback::call(closure, &[a, b, c]) }
    fn caml_callbackN(closure: Value, count: c_int, arguments: Values) -> Value {
        callback::call(closure, arguments.first(count))
    }
    fn caml_callback_exn(closure: Value, a: Value) -> Value { encode(callback::try_call(closure, &[a])) }
    fn caml_callback2_exn(closure: Value, a: Value, b: Value) -> Value { encode(callback::try_call(closure, &[a, b])) }
    fn caml_callback3_exn(closure: Value, a: Value, b: Value, c: Value) -> Value {
        encode(callback::try_call(closure, &[a, b, c]))
    }
    fn caml_callbackN_exn(closure: Value, count: c_int, arguments: Values) -> Value {
        encode(callback::try_call(closure, arguments.first(count)))
    }
    fn caml_named_value(name: Text) -> Option<&'static StaticRoot> { callback::named_root(name.as_ref()) }
}

// custom.h
export! {
    fn caml_alloc_custom(operations: &'static Operations, bytes: usize, used: usize, allowance: usize) -> Value {
        let share = (used as f64 / allowance.max(1) as f64).min(1.0);
        custom::uninitialised(operations, bytes, (share * FULL_ALLOWANCE) as usize)
    }
    fn caml_alloc_custom_mem(operations: &'static Operations, bytes: usize, outside_bytes: usize) -> Value {
        custom::uninitialised(operations, bytes, outside_bytes)
    }
    fn caml_alloc_final(words: usize, finalize: Option<extern "C" fn(Value)>, used: usize, allowance: usize) -> Value {
        caml_alloc_custom(custom::finalising_only(finalize), words * WORD, used, allowance)
    }
    fn caml_find_custom_operations(identifier: Text) -> *const c_void {
        custom::registered(identifier.as_ref()).map_or(std::ptr::null(), |operations| std::ptr::from_ref(operations).cast())
    }
}

// signals.h
export! {
    fn caml_enter_blocking_section() {
        signals::run_handlers();
        world::release();
    }
    fn caml_enter_blocking_section_no_pending() { world::release() }
    fn caml_leave_blocking_section() { world::acquire() }
    fn caml_process_pending_actions() { interrupts::process() }
    fn caml_process_pending_actions_exn() -> Value { encode(interrupts::try_process().map(|()| Value::UNIT)) }
    fn caml_convert_signal_number(signal: c_int) -> c_int { signals::to_system(signal) }
    fn caml_rev_convert_signal_number(signal: c_int) -> c_int { signals::from_system(signal) }
}
