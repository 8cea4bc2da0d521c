//! Partial applications. Each is one flat closure: applying one to too few arguments again copies it.

use crate::layout::{closure, tag};
use crate::value::Value;
use crate::{alloc, machine, roots};

/// What a closure of arity 2 or more holds if it is a partial application: the function, then its first arguments.
unsafe fn held(function: &Value) -> Option<&[Value]> {
    let is_partial = machine::is_partial_entry(function.field(closure::FULL_ENTRY).0);
    is_partial.then(|| &function.fields()[closure::FULL_ENTRY + 1..])
}

/// Applies the closure that follows the `count` arguments in `buffer`, and whose arity is greater.
pub(crate) unsafe extern "C" fn partially(buffer: *mut Value, count: usize) -> Value {
    // SAFETY: the assembly passes this thread's argument buffer, which nothing else touches until OCaml code runs again.
    let buffer = unsafe { std::slice::from_raw_parts_mut(buffer, count + 1) };
    let lacking = closure::arity(buffer[count].field(closure::INFO).0) - count as i8;
    let environment = closure::code_words(lacking);
    let size = environment + held(&buffer[count]).map_or(1, <[Value]>::len) + count;
    let block = alloc::try_young(size, tag::CLOSURE)
        .unwrap_or_else(|| roots::protect(buffer, || alloc::uninitialised(size, tag::CLOSURE)));

    let entry = Value(machine::partial_entry(size - environment - 1, lacking as usize));
    block.set_field_unrecorded(closure::INFO, Value(closure::info(lacking, environment)));
    if lacking == 1 {
        block.set_field_unrecorded(closure::UNARY_ENTRY, entry);
    } else {
        block.set_field_unrecorded(closure::UNARY_ENTRY, Value(machine::curried_entry()));
        block.set_field_unrecorded(closure::FULL_ENTRY, entry);
    }
    let earlier = held(&buffer[count]).unwrap_or(&buffer[count..]);
    copy_words(earlier, block, environment);
    copy_words(&buffer[..count], block, environment + earlier.len());
    block
}

/// A plain loop: the words are few and were just stored one by one, so wider loads would stall.
unsafe fn copy_words(source: &[Value], target: Value, start: usize) {
    for (index, word) in (start..).zip(source) {
        // SAFETY: a reference is valid to read.
        target.set_field_unrecorded(index, unsafe { std::ptr::read_volatile(word) });
    }
}
