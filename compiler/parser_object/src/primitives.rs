//! The primitives of `Parser__engine`. Each is done with its arguments before it allocates its result.

use std::slice;

use pannier_syntax::programs;

/// An OCaml value.
type Value = isize;

unsafe extern "C" {
    fn caml_string_length(string: Value) -> usize;
    fn caml_alloc_initialized_string(length: usize, bytes: *const u8) -> Value;
}

/// # Safety
///
/// The value must be a string, and nothing may be allocated while the result is in use.
unsafe fn bytes<'a>(string: Value) -> &'a [u8] {
    // SAFETY: a string is the address of its bytes.
    unsafe { slice::from_raw_parts(string as *const u8, caml_string_length(string)) }
}

fn string(bytes: &[u8]) -> Value {
    // SAFETY: a primitive may allocate, and these bytes are outside the heap.
    unsafe { caml_alloc_initialized_string(bytes.len(), bytes.as_ptr()) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_syntax_scan(buffer: Value, start: Value, stop: Value, starts_line: Value) -> Value {
    // SAFETY: the `external` declares bytes.
    let text = unsafe { bytes(buffer) }.get((start >> 1) as usize..(stop >> 1) as usize);
    string(&programs::scan(text.unwrap_or_default(), starts_line >> 1 != 0))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_syntax_parse(request: Value) -> Value {
    // SAFETY: the `external` declares a string.
    let request = unsafe { bytes(request) };
    string(&pannier_base::deep(|| programs::parse(request)).unwrap_or_default())
}
