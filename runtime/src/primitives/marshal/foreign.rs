//! The functions with which a custom block writes and reads its data. C passes them no context, so the message in
//! progress is lent to them through thread-local variables.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char, c_int, c_uint};
use std::{mem, ptr, slice};

use crate::fail;

thread_local! {
    static OUTPUT: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static INPUT: Cell<*const [u8]> = const { Cell::new(&[]) };
}

pub(super) fn writing_to(bytes: &mut Vec<u8>, serialize: impl FnOnce()) {
    OUTPUT.replace(mem::take(bytes));
    serialize();
    *bytes = OUTPUT.take();
}

pub(super) fn reading_from<R>(bytes: &mut &[u8], deserialize: impl FnOnce() -> R) -> R {
    INPUT.set(ptr::slice_from_raw_parts(bytes.as_ptr(), bytes.len()));
    let result = deserialize();
    *bytes = &bytes[bytes.len() - INPUT.replace(&[]).len()..];
    result
}

pub fn put(bytes: &[u8]) {
    OUTPUT.with_borrow_mut(|output| output.extend_from_slice(bytes));
}

fn swap_bytes(numbers: &mut [u8], width: usize) {
    match width {
        2 => numbers.as_chunks_mut().0.iter_mut().for_each(|it| *it = u16::from_le_bytes(*it).to_be_bytes()),
        4 => numbers.as_chunks_mut().0.iter_mut().for_each(|it| *it = u32::from_le_bytes(*it).to_be_bytes()),
        8 => numbers.as_chunks_mut().0.iter_mut().for_each(|it| *it = u64::from_le_bytes(*it).to_be_bytes()),
        _ => {}
    }
}

/// Writes numbers of 1, 2, 4 or 8 bytes, as `width` says, from memory.
pub fn put_numbers(numbers: &[u8], width: usize) {
    OUTPUT.with_borrow_mut(|output| {
        let start = output.len();
        output.extend_from_slice(numbers);
        swap_bytes(&mut output[start..], width);
    });
}

/// Reads numbers of `width` bytes each, into memory.
pub unsafe fn take_numbers(numbers: &mut [u8], width: usize) {
    // SAFETY: a block is deserialised only within `reading_from`, whose slice this is a part of.
    let Some((taken, rest)) = unsafe { &*INPUT.get() }.split_at_checked(numbers.len()) else {
        fail::failure("input_value: ill-formed message")
    };
    INPUT.set(rest);
    numbers.copy_from_slice(taken);
    swap_bytes(numbers, width);
}

pub unsafe fn take<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    take_numbers(&mut bytes, 1);
    bytes
}

macro_rules! scalars {
    ($($($write:ident)? / $read:ident: $stored:ty as $passed:ty,)*) => {$(
        $(#[unsafe(no_mangle)]
        unsafe extern "C" fn $write(x: $passed) {
            put(&(x as $stored).to_be_bytes());
        })?

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $read() -> $passed {
            <$stored>::from_be_bytes(take()).into()
        }
    )*};
}

scalars! {
    caml_serialize_int_1 / caml_deserialize_sint_1: i8 as c_int,
    caml_serialize_int_2 / caml_deserialize_sint_2: i16 as c_int,
    caml_serialize_int_4 / caml_deserialize_sint_4: i32 as i32,
    caml_serialize_int_8 / caml_deserialize_sint_8: i64 as i64,
    caml_serialize_float_4 / caml_deserialize_float_4: f32 as f32,
    / caml_deserialize_uint_1: u8 as c_uint,
    / caml_deserialize_uint_2: u16 as c_uint,
    / caml_deserialize_uint_4: u32 as u32,
    / caml_deserialize_uint_8: u64 as u64,
    caml_serialize_float_8 / caml_deserialize_float_8: f64 as f64,
}

macro_rules! blocks {
    ($($write:ident / $read:ident: $width:literal,)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $write(numbers: *const u8, count: usize) {
            // SAFETY: the caller has this many numbers there.
            put_numbers(unsafe { slice::from_raw_parts(numbers, count * $width) }, $width);
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $read(numbers: *mut u8, count: usize) {
            // SAFETY: the caller has room for this many numbers there.
            take_numbers(unsafe { slice::from_raw_parts_mut(numbers, count * $width) }, $width);
        }
    )*};
}

blocks! {
    caml_serialize_block_1 / caml_deserialize_block_1: 1,
    caml_serialize_block_2 / caml_deserialize_block_2: 2,
    caml_serialize_block_4 / caml_deserialize_block_4: 4,
    caml_serialize_block_8 / caml_deserialize_block_8: 8,
    caml_serialize_block_float_8 / caml_deserialize_block_float_8: 8,
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_deserialize_error(message: *const c_char) -> ! {
    // SAFETY: the message is a C string.
    fail::failure(unsafe { CStr::from_ptr(message) }.to_bytes())
}
