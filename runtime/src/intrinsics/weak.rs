//! The primitives of `Weak` and `Obj.Ephemeron`. Their callers check indices.

use super::obj::caml_obj_dup;
use crate::heap::ephemerons::{Ephemeron, FIRST_KEY};
use crate::layout::{Header, tag};
use crate::value::Value;
use crate::{alloc, fail};

/// A shallow copy, except of custom blocks and closures, which cannot be copied on their own.
unsafe fn copy(value: Value) -> Value {
    if value.is_block() && value.tag() == tag::CUSTOM { value } else { caml_obj_dup(value) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_create(keys: Value) -> Ephemeron {
    if keys.as_usize() > Header::MAX_SIZE - FIRST_KEY {
        fail::invalid_argument("Weak.create");
    }
    Ephemeron::new(keys.as_usize())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_get_key(ephemeron: Ephemeron, index: Value) -> Value {
    alloc::option(ephemeron.key(index.as_usize()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_get_key_copy(ephemeron: Ephemeron, index: Value) -> Value {
    alloc::option(ephemeron.key(index.as_usize()).map(|value| copy(value)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_check_key(ephemeron: Ephemeron, index: Value) -> Value {
    Value::bool(ephemeron.key(index.as_usize()).is_some())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_set_key(ephemeron: Ephemeron, index: Value, key: Value) -> Value {
    ephemeron.set_key(index.as_usize(), Some(key));
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_unset_key(ephemeron: Ephemeron, index: Value) -> Value {
    ephemeron.set_key(index.as_usize(), None);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_blit_key(
    source: Ephemeron,
    from: Value,
    target: Ephemeron,
    to: Value,
    length: Value,
) -> Value {
    let (from, to, indices) = (from.as_usize(), to.as_usize(), 0..length.as_usize());
    let copy_key = |index| target.set_key(to + index, source.key(from + index));
    if from < to {
        indices.rev().for_each(copy_key)
    } else {
        indices.for_each(copy_key)
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_get_data(ephemeron: Ephemeron) -> Value {
    alloc::option(ephemeron.data())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_get_data_copy(ephemeron: Ephemeron) -> Value {
    alloc::option(ephemeron.data().map(|value| copy(value)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_check_data(ephemeron: Ephemeron) -> Value {
    Value::bool(ephemeron.data().is_some())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_set_data(ephemeron: Ephemeron, data: Value) -> Value {
    ephemeron.set_data(Some(data));
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_unset_data(ephemeron: Ephemeron) -> Value {
    ephemeron.set_data(None);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ephe_blit_data(source: Ephemeron, target: Ephemeron) -> Value {
    target.set_data(source.data());
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_weak_create(length: Value) -> Ephemeron {
    caml_ephe_create(length)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_weak_get(array: Ephemeron, index: Value) -> Value {
    caml_ephe_get_key(array, index)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_weak_get_copy(array: Ephemeron, index: Value) -> Value {
    caml_ephe_get_key_copy(array, index)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_weak_check(array: Ephemeron, index: Value) -> Value {
    caml_ephe_check_key(array, index)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_weak_set(array: Ephemeron, index: Value, element: Value) -> Value {
    array.set_key(index.as_usize(), element.as_option());
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_weak_blit(
    source: Ephemeron,
    from: Value,
    target: Ephemeron,
    to: Value,
    length: Value,
) -> Value {
    caml_ephe_blit_key(source, from, target, to, length)
}
