//! Making and copying arrays. An array of floats is flat, except that every empty array is the same atom.

use std::ptr;
use std::sync::atomic::{Ordering, fence};

use crate::c_interface::{aliases, export};
use crate::heap::{Goal, remembered};
use crate::layout::{Header, nursery, tag};
use crate::roots::{self, Root};
use crate::value::Value;
use crate::{alloc, domain, fail, heap};

unsafe fn is_float(value: Value) -> bool {
    value.is_block() && value.tag() == tag::DOUBLE
}

unsafe fn checked_length(length: Value, function: &str) -> usize {
    if length.as_usize() > Header::MAX_SIZE {
        fail::invalid_argument(function);
    }
    length.as_usize()
}

unsafe fn filled_floats(length: usize, x: f64) -> Value {
    let array = alloc::float_array(length);
    array.fill(0..length, Value(x.to_bits() as usize));
    array
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_make(length: Value, element: Value) -> Value {
    if is_float(element) {
        return filled_floats(checked_length(length, "Array.make"), element.as_float());
    }
    caml_uniform_array_make(length, element)
}

/// An array that is not flat, even if it holds floats.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_uniform_array_make(length: Value, element: Value) -> Value {
    let length = checked_length(length, "Array.make");
    // Promoting the element costs less than remembering every field of a long array.
    let promotes = element.is_young() && length > 16 * nursery::MAX_SIZE;
    let mut element = [element];
    let array = roots::protect(&mut element, || {
        if promotes {
            heap::collect(Goal::Minor);
        }
        alloc::uninitialised(length, 0)
    });
    array.fill(0..length, element[0]);
    if element[0].is_young() {
        remembered::after_initialising(array);
    }
    array
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_create_float(length: Value) -> Value {
    alloc::float_array(checked_length(length, "Float.Array.create"))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_floatarray_create(length: Value) -> Value {
    caml_array_create_float(length)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_floatarray_make(length: Value, element: Value) -> Value {
    filled_floats(checked_length(length, "Float.Array.make"), element.as_float())
}

/// Completes an array literal whose type was not known: boxed floats become a flat array.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_make_array(boxed: Value) -> Value {
    if boxed.tag() != 0 || !boxed.fields().first().is_some_and(|&first| is_float(first)) {
        return boxed;
    }
    let boxed = Root::new(boxed);
    let flat = alloc::float_array(boxed.get().size());
    (0..flat.size()).for_each(|index| flat.set_field_unrecorded(index, boxed.get().field(index).field(0)));
    flat
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_sub(array: Value, start: Value, length: Value) -> Value {
    let (start, length) = (start.as_usize(), length.as_usize());
    let tag = if length == 0 { 0 } else { array.tag() };
    let mut array = [array];
    let copy = roots::protect(&mut array, || alloc::uninitialised(length, tag));
    copy.initialise(0, &array[0].fields()[start..start + length]);
    remembered::after_initialising(copy);
    copy
}

unsafe fn concatenate(arrays: &mut [Value]) -> Value {
    let length = arrays.iter().map(|array| array.size()).sum();
    let tag = arrays.iter().find(|array| array.size() > 0).map_or(0, |array| array.tag());
    let whole = roots::protect(arrays, || alloc::uninitialised(length, tag));
    let mut start = 0;
    for part in arrays.iter().map(|array| array.fields()) {
        whole.initialise(start, part);
        start += part.len();
    }
    remembered::after_initialising(whole);
    whole
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_append(first: Value, second: Value) -> Value {
    concatenate(&mut [first, second])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_concat(arrays: Value) -> Value {
    concatenate(&mut arrays.list().collect::<Vec<_>>())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_blit(source: Value, from: Value, target: Value, to: Value, length: Value) -> Value {
    let (from, to, length) = (from.as_usize(), to.as_usize(), length.as_usize());
    fence(Ordering::Release);
    // Another domain must never see half a pointer, and `ptr::copy` may work in bytes.
    if target.tag() == tag::DOUBLE_ARRAY || (target.is_young() && !domain::any_was_spawned()) {
        // SAFETY: the caller has checked both ranges.
        unsafe { ptr::copy(source.slot(from), target.slot(to), length) };
    } else {
        let copy = |index| target.set_field(to + index, source.field(from + index));
        if source == target && from < to { (0..length).rev().for_each(copy) } else { (0..length).for_each(copy) }
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_fill(array: Value, start: Value, length: Value, element: Value) -> Value {
    let range = start.as_usize()..start.as_usize() + length.as_usize();
    // One fence orders all the plain stores.
    fence(Ordering::Release);
    if array.tag() == tag::DOUBLE_ARRAY {
        array.fill(range, element.field(0));
    } else if remembered::ignores(element) {
        array.fill(range, element);
    } else {
        range.for_each(|index| array.set_field(index, element));
    }
    Value::UNIT
}

unsafe fn checked_index(array: Value, index: Value) -> Value {
    if index.as_usize() >= array.size() {
        fail::index_out_of_bounds();
    }
    index
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_unsafe_get(array: Value, index: Value) -> Value {
    match array.tag() {
        tag::DOUBLE_ARRAY => alloc::float(array.float_field(index.as_usize())),
        _ => array.field(index.as_usize()),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_unsafe_set(array: Value, index: Value, element: Value) -> Value {
    caml_array_fill(array, index, Value::int(1), element)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_get(array: Value, index: Value) -> Value {
    caml_array_unsafe_get(array, checked_index(array, index))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_array_set(array: Value, index: Value, element: Value) -> Value {
    caml_array_unsafe_set(array, checked_index(array, index), element)
}

export! {
    fn caml_floatarray_make_unboxed(length: isize, x: f64) -> Value {
        filled_floats(checked_length(Value::int(length), "Float.Array.make"), x)
    }
    fn caml_floatarray_fill_unboxed(array: Value, start: usize, length: usize, x: f64) -> Value {
        fence(Ordering::Release);
        array.fill(start..start + length, Value(x.to_bits() as usize));
        Value::UNIT
    }
}

aliases! {
    caml_make_vect = caml_array_make(length, element);
    caml_make_float_vect = caml_array_create_float(length);
    caml_array_of_uniform_array = caml_make_array(boxed);
    caml_array_get_addr = caml_array_get(array, index);
    caml_array_set_addr = caml_array_set(array, index, element);
    caml_uniform_array_sub = caml_array_sub(array, start, length);
    caml_uniform_array_append = caml_array_append(first, second);
    caml_uniform_array_blit = caml_array_blit(source, from, target, to, length);
    caml_uniform_array_fill = caml_array_fill(array, start, length, element);
    caml_floatarray_sub = caml_array_sub(array, start, length);
    caml_floatarray_append = caml_array_append(first, second);
    caml_floatarray_concat = caml_array_concat(arrays);
    caml_floatarray_blit = caml_array_blit(source, from, target, to, length);
    caml_floatarray_fill = caml_array_fill(array, start, length, element);
    caml_floatarray_get = caml_array_get(array, index);
    caml_floatarray_set = caml_array_set(array, index, element);
    caml_floatarray_unsafe_get = caml_array_unsafe_get(array, index);
    caml_floatarray_unsafe_set = caml_array_unsafe_set(array, index, element);
}
