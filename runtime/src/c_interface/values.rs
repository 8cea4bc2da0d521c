//! Making and inspecting values: `alloc.h`, `mlvalues.h` and `custom.h`.

use std::ffi::{c_char, c_int, c_uint};

use super::{Array, Text, Texts, export};
use crate::custom::{self, Finaliser, Operations};
use crate::layout::{WORD, tag};
use crate::machine::Variadic;
use crate::primitives::integers::printed;
use crate::value::Value;
use crate::{alloc, heap};

/// The memory that a resource is taken to hold when all of its kind's allowance is used.
const FULL_ALLOWANCE: usize = 8 << 20;

unsafe extern "C" {
    fn vsnprintf(buffer: *mut c_char, size: usize, format: *const c_char, arguments: &mut Variadic) -> c_int;
}

pub(super) fn bytes_for_share(used: usize, allowance: usize) -> usize {
    ((used as f64 / allowance.max(1) as f64).min(1.0) * FULL_ALLOWANCE as f64) as usize
}

/// `caml_alloc_sprintf`.
///
/// # Safety
/// The arguments are those of a call of `printf`.
pub unsafe extern "C" fn formatted(arguments: &mut Variadic) -> Value {
    // SAFETY: the caller's promise. Nothing moves until printing is over.
    unsafe {
        let format = arguments.next::<*const c_char>();
        printed(|buffer, size| vsnprintf(buffer, size, format, &mut arguments.clone()))
    }
}

macro_rules! blocks_of {
    ($($name:ident($($field:ident)*))*) => {
        export! { $(fn $name(tag: c_uint, $($field: Value),*) -> Value { alloc::block_of(tag as u8, [$($field),*]) })* }
    };
}

blocks_of! {
    caml_alloc_1(a)
    caml_alloc_2(a b)
    caml_alloc_3(a b c)
    caml_alloc_4(a b c d)
    caml_alloc_5(a b c d e)
    caml_alloc_6(a b c d e f)
    caml_alloc_7(a b c d e f g)
    caml_alloc_8(a b c d e f g h)
    caml_alloc_9(a b c d e f g h i)
}

export! {
    fn caml_alloc(size: usize, tag: c_uint) -> Value { alloc::block(size, tag as u8) }
    fn caml_alloc_small(size: usize, tag: c_uint) -> Value { alloc::uninitialised(size, tag as u8) }
    fn caml_alloc_shr_check_gc(size: usize, tag: c_uint) -> Value {
        heap::collect_if_due();
        alloc::cleared(alloc::old_uninitialised(size, tag as u8))
    }
    fn caml_alloc_tuple(size: usize) -> Value { alloc::block(size, 0) }
    fn caml_alloc_some(value: Value) -> Value { alloc::some(value) }
    fn caml_alloc_float_array(length: usize) -> Value { alloc::float_array(length) }
    fn caml_alloc_string(length: usize) -> Value { alloc::bytes(length) }
    fn caml_alloc_initialized_string(length: usize, bytes: Array<u8>) -> Value { alloc::string(bytes.first(length)) }
    fn caml_copy_string(string: Text) -> Value { alloc::string(string) }
    fn caml_copy_double(x: f64) -> Value { alloc::float(x) }
    fn caml_alloc_array(element: unsafe extern "C" fn(Text) -> Value, items: Texts) -> Value {
        alloc::array(items.to_vec(), |item| element(item))
    }
    fn caml_copy_string_array(strings: Texts) -> Value { caml_alloc_array(caml_copy_string, strings) }
    fn caml_convert_flag_list(list: Value, flags: Array<c_int>) -> c_int {
        list.list().map(Value::as_usize).fold(0, |all, flag| all | flags.first(flag + 1)[flag])
    }

    fn caml_atom(tag: c_uint) -> Value { alloc::atom(tag as u8) }
    fn caml_string_length(string: Value) -> usize { string.string_length() }
    fn caml_string_is_c_safe(string: Value) -> c_int { (!string.bytes().contains(&0)).into() }
    fn caml_array_length(array: Value) -> usize { array.size() }
    fn caml_is_double_array(array: Value) -> c_int { (array.tag() == tag::DOUBLE_ARRAY).into() }
    fn caml_hash_variant(name: Text) -> Value {
        let hash = name.as_ref().iter().fold(0i32, |hash, &byte| hash.wrapping_mul(223).wrapping_add(byte.into()));
        Value::int((hash << 1 >> 1) as isize)
    }

    fn caml_alloc_custom(operations: &'static Operations, bytes: usize, used: usize, allowance: usize) -> Value {
        custom::uninitialised(operations, bytes, bytes_for_share(used, allowance))
    }
    fn caml_alloc_custom_mem(operations: &'static Operations, bytes: usize, outside_bytes: usize) -> Value {
        custom::uninitialised(operations, bytes, outside_bytes)
    }
    fn caml_alloc_final(words: usize, finalize: Option<Finaliser>, used: usize, allowance: usize) -> Value {
        caml_alloc_custom(custom::finalising_only(finalize), words * WORD, used, allowance)
    }
    fn caml_custom_get_max_major() -> usize { FULL_ALLOWANCE }
    fn caml_find_custom_operations(identifier: Text) -> Option<&'static Operations> {
        custom::named(identifier.as_ref())
    }
    fn caml_final_custom_operations(finalize: Option<Finaliser>) -> &'static Operations {
        custom::finalising_only(finalize)
    }
}
