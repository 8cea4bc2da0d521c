//! Partial applications. Each is one flat closure: applying one to too few arguments again copies it.

use crate::layout::closure::{self, MAX_ARITY};
use crate::layout::tag;
use crate::machine::{self, PARTIAL_ENTRY_SIZE};
use crate::value::Value;
use crate::{alloc, roots};

/// What a closure of arity 2 or more holds if it is a partial application: the function, then its first arguments.
fn held<'a>(function: Value) -> Option<&'a [Value]> {
    let offset = function.field(closure::FULL_ENTRY).0.wrapping_sub(machine::address(&machine::PARTIAL_ENTRIES));
    (offset < MAX_ARITY * PARTIAL_ENTRY_SIZE).then(|| &function.fields()[closure::FULL_ENTRY + 1..])
}

/// Applies the closure that follows the `count` arguments in `buffer`, and whose arity is greater.
pub(crate) extern "C" fn partially(buffer: *mut Value, count: usize) -> Value {
    // SAFETY: the assembly passes its argument buffer, which nothing else touches until OCaml code runs again.
    let buffer = unsafe { std::slice::from_raw_parts_mut(buffer, count + 1) };
    let lacking = closure::arity(buffer[count].field(closure::INFO).0) - count as i8;
    let environment = closure::code_words(lacking);
    let size = environment + held(buffer[count]).map_or(1, <[Value]>::len) + count;
    let block = alloc::try_young(size, tag::CLOSURE)
        .unwrap_or_else(|| roots::protect(buffer, || alloc::uninitialised(size, tag::CLOSURE)));

    let entry = Value(machine::address(&machine::PARTIAL_ENTRIES) + (lacking as usize - 1) * PARTIAL_ENTRY_SIZE);
    let fields = block.fields_mut();
    fields[closure::INFO] = Value(closure::info(lacking, environment));
    if lacking == 1 {
        fields[closure::UNARY_ENTRY] = entry;
    } else {
        fields[closure::UNARY_ENTRY] = Value(machine::address(&machine::APPLY_ONE));
        fields[closure::FULL_ENTRY] = entry;
    }
    let earlier = held(buffer[count]).unwrap_or(&buffer[count..]);
    for (field, value) in fields[environment..].iter_mut().zip(earlier.iter().chain(&buffer[..count])) {
        *field = *value;
    }
    block
}
