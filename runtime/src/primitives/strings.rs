//! Strings and bytes. The standard library checks ranges before it calls these.

use std::ptr;

use super::integers::{int32, int64};
use crate::c_interface::{aliases, export};
use crate::layout::{Header, WORD, string_words, tag};
use crate::value::Value;
use crate::{alloc, fail, roots};

const MAX_LENGTH: usize = Header::MAX_SIZE * WORD - 1;

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_create_bytes(length: Value) -> Value {
    if length.as_usize() > MAX_LENGTH {
        fail::invalid_argument("Bytes.create")
    }
    alloc::bytes(length.as_usize())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_string_append(first: Value, second: Value) -> Value {
    let split = first.string_length();
    let length = split + second.string_length();
    let mut parts = [first, second];
    let joined = roots::protect(&mut parts, || alloc::bytes(length));
    joined.write_bytes(0, parts[0].bytes());
    joined.write_bytes(split, parts[1].bytes());
    joined
}

fn byte_at(text: Value, index: Value) -> *mut u8 {
    (text.0 as *mut u8).wrapping_add(index.as_usize())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_blit_bytes(source: Value, from: Value, target: Value, to: Value, length: Value) -> Value {
    // SAFETY: both ranges lie within their blocks, by the crate's contract.
    unsafe { ptr::copy(byte_at(source, from), byte_at(target, to), length.as_usize()) };
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_blit_string(source: Value, from: Value, target: Value, to: Value, length: Value) -> Value {
    caml_blit_bytes(source, from, target, to, length)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_fill_bytes(target: Value, from: Value, length: Value, byte: Value) -> Value {
    // SAFETY: the range lies within the block, by the crate's contract.
    unsafe { ptr::write_bytes(byte_at(target, from), byte.as_int() as u8, length.as_usize()) };
    Value::UNIT
}

/// Padding encodes the length, so equal strings have equal words. Short ones are not worth a call of `memcmp`.
#[inline]
pub unsafe fn equal(a: Value, b: Value) -> bool {
    debug_assert!(a.tag() == tag::STRING && b.tag() == tag::STRING);
    let size = a.size();
    size == b.size()
        && if size <= string_words(32) { (0..size).all(|i| a.field(i) == b.field(i)) } else { a.bytes() == b.bytes() }
}

/// Padding is zeros but for its last byte, so short strings are ordered by their words, and then by their lengths.
#[inline]
pub unsafe fn order(a: Value, b: Value) -> std::cmp::Ordering {
    let word = |text: Value, index| text.field(index).0.swap_bytes();
    let last = a.size().min(b.size()) - 1;
    for index in 0..last {
        if index == string_words(32) {
            return a.bytes().cmp(b.bytes());
        }
        if a.field(index) != b.field(index) {
            return word(a, index).cmp(&word(b, index));
        }
    }
    (word(a, last) >> 8).cmp(&(word(b, last) >> 8)).then_with(|| a.string_length().cmp(&b.string_length()))
}

macro_rules! comparisons {
    ($($string:ident, $bytes:ident = |$a:ident, $b:ident| $result:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $string($a: Value, $b: Value) -> Value {
            $result
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $bytes($a: Value, $b: Value) -> Value {
            $result
        }
    )*};
}

comparisons! {
    caml_string_compare, caml_bytes_compare = |a, b| Value::int(order(a, b) as isize);
    caml_string_equal, caml_bytes_equal = |a, b| Value::bool(equal(a, b));
    caml_string_notequal, caml_bytes_notequal = |a, b| Value::bool(!equal(a, b));
    caml_string_lessthan, caml_bytes_lessthan = |a, b| Value::bool(order(a, b).is_lt());
    caml_string_lessequal, caml_bytes_lessequal = |a, b| Value::bool(order(a, b).is_le());
    caml_string_greaterthan, caml_bytes_greaterthan = |a, b| Value::bool(order(a, b).is_gt());
    caml_string_greaterequal, caml_bytes_greaterequal = |a, b| Value::bool(order(a, b).is_ge());
}

/// The `N` bytes from an index on, which it checks.
unsafe fn read<const N: usize>(text: Value, index: Value) -> [u8; N] {
    *text.bytes().get(index.as_usize()..).and_then(<[u8]>::first_chunk).unwrap_or_else(|| fail::index_out_of_bounds())
}

unsafe fn write<const N: usize>(text: Value, index: Value, bytes: [u8; N]) -> Value {
    read::<N>(text, index);
    text.write_bytes(index.as_usize(), &bytes);
    Value::UNIT
}

// Generated code does these in line. They are for `external`s that name their C functions.
export! {
    fn caml_ml_bytes_length(text: Value) -> Value { Value::usize(text.string_length()) }
    fn caml_bytes_of_string(text: Value) -> Value { text }
    fn caml_bytes_get(text: Value, at: Value) -> Value { Value::usize(u8::from_le_bytes(read(text, at)).into()) }
    fn caml_bytes_get16(text: Value, at: Value) -> Value { Value::usize(u16::from_le_bytes(read(text, at)).into()) }
    fn caml_bytes_get32(text: Value, at: Value) -> Value { int32::new(i32::from_le_bytes(read(text, at))) }
    fn caml_bytes_get64(text: Value, at: Value) -> Value { int64::new(i64::from_le_bytes(read(text, at))) }
    fn caml_bytes_set(text: Value, at: Value, n: Value) -> Value { write(text, at, [n.as_int() as u8]) }
    fn caml_bytes_set16(text: Value, at: Value, n: Value) -> Value {
        write(text, at, (n.as_int() as u16).to_le_bytes())
    }
    fn caml_bytes_set32(text: Value, at: Value, n: Value) -> Value { write(text, at, int32::get(n).to_le_bytes()) }
    fn caml_bytes_set64(text: Value, at: Value, n: Value) -> Value { write(text, at, int64::get(n).to_le_bytes()) }
}

aliases! {
    caml_create_string = caml_create_bytes(length);
    caml_fill_string = caml_fill_bytes(text, from, length, byte);
    caml_ml_string_length = caml_ml_bytes_length(text);
    caml_string_of_bytes = caml_bytes_of_string(text);
    caml_string_get = caml_bytes_get(text, at);
    caml_string_get16 = caml_bytes_get16(text, at);
    caml_string_get32 = caml_bytes_get32(text, at);
    caml_string_get64 = caml_bytes_get64(text, at);
    caml_string_set = caml_bytes_set(text, at, byte);
}
