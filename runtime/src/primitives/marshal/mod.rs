//! OCaml's external format for values: a header, and then the value's blocks in depth-first order.
//!
//! Each item starts with one of the [`code`]s. Numbers are big-endian. A block that has already been written is named
//! by how many blocks ago that was.

pub mod foreign;
mod numbering;
mod read;
mod write;

use std::sync::OnceLock;

use super::{channels, digest};
use crate::c_interface::{Array, export};
use crate::layout::closure;
use crate::value::Value;
use crate::{alloc, fail, heap, machine, os, roots};

mod code {
    pub const INT_8: u8 = 0x00;
    pub const INT_16: u8 = 0x01;
    pub const INT_32: u8 = 0x02;
    pub const INT_64: u8 = 0x03;
    pub const SHARED_8: u8 = 0x04;
    pub const SHARED_16: u8 = 0x05;
    pub const SHARED_32: u8 = 0x06;
    pub const SHARED_64: u8 = 0x14;
    pub const BLOCK_32: u8 = 0x08;
    pub const BLOCK_64: u8 = 0x13;
    pub const STRING_8: u8 = 0x09;
    pub const STRING_32: u8 = 0x0a;
    pub const STRING_64: u8 = 0x15;
    pub const FLOAT: u8 = 0x0c;
    pub const FLOATS_8: u8 = 0x0e;
    pub const FLOATS_32: u8 = 0x07;
    pub const FLOATS_64: u8 = 0x17;
    pub const BIG_ENDIAN_FLOAT: u8 = 0x0b;
    pub const BIG_ENDIAN_FLOATS_8: u8 = 0x0d;
    pub const BIG_ENDIAN_FLOATS_32: u8 = 0x0f;
    pub const BIG_ENDIAN_FLOATS_64: u8 = 0x16;
    /// Follows a closure's header: the program's identity, a count, and that many raw words.
    pub const CODE: u8 = 0x10;
    pub const CUSTOM_WITH_LENGTH: u8 = 0x18;
    pub const CUSTOM_FIXED: u8 = 0x19;
    /// Plus a length below 32.
    pub const SMALL_STRING: u8 = 0x20;
    /// Plus a number below 64.
    pub const SMALL_INT: u8 = 0x40;
    /// Plus a tag below 16, plus 16 times a size below 8.
    pub const SMALL_BLOCK: u8 = 0x80;
}

/// Starts a header of 32-bit numbers: the data's length, its blocks, and its words on 32-bit and 64-bit machines.
const SMALL_MAGIC: [u8; 4] = [0x84, 0x95, 0xa6, 0xbe];
const SMALL_HEADER: usize = 20;
/// Starts a header of four zero bytes and 64-bit numbers: the data's length, its blocks and its words.
const LARGE_MAGIC: [u8; 4] = [0x84, 0x95, 0xa6, 0xbf];
/// This much of either header tells the length of the whole. It is `Marshal.header_size`.
const PREFIX: usize = 16;

/// Tables start with room for this many, so that a small value does not make them grow.
const FEW_BLOCKS: usize = 28;

struct Extent {
    header: usize,
    data: usize,
}

impl Extent {
    fn read(message: &[u8]) -> Option<Self> {
        let number = |range: std::ops::Range<usize>| read::big_endian(&message[range]);
        match *message.first_chunk::<PREFIX>()?.first_chunk()? {
            SMALL_MAGIC => Some(Self { header: SMALL_HEADER, data: number(4..8) }),
            LARGE_MAGIC => Some(Self { header: 32, data: number(8..16).min(1 << 60) }),
            _ => None,
        }
    }

    unsafe fn of(message: &[u8], complaint: &str) -> Self {
        Self::read(message).unwrap_or_else(|| fail::failure(complaint))
    }
}

/// What a message subtracts from the field of a closure at this index. The program may be loaded anywhere, so the
/// addresses of its code are written as distances from one of them.
fn code_base(info: usize, index: usize) -> usize {
    let is_code = index != closure::INFO && index < closure::code_words(closure::arity(info));
    if is_code { machine::curried_entry() } else { 0 }
}

/// A closure makes sense to exactly the executable that wrote it.
fn program_identity() -> &'static [u8] {
    static IDENTITY: OnceLock<Vec<u8>> = OnceLock::new();
    IDENTITY.get_or_init(|| digest::md5(&std::fs::read("/proc/self/exe").unwrap_or_default()))
}

unsafe fn message_within(room: usize, value: Value, flags: Value) -> Vec<u8> {
    let message = Some(write::message(value, flags)).filter(|message| message.len() <= room);
    message.unwrap_or_else(|| fail::failure("Marshal.to_buffer: buffer overflow"))
}

/// Reads the message at the start of `bytes`. It never collects.
unsafe fn first_value(bytes: &[u8], function: &str) -> Value {
    let complaint = |fault| [function, fault].concat();
    let Extent { header, data } = Extent::read(bytes).unwrap_or_else(|| fail::failure(complaint(": bad object")));
    read::value(bytes.get(header..header + data).unwrap_or_else(|| fail::failure(complaint(": bad length"))))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_output_value(channel: Value, value: Value, flags: Value) -> Value {
    channels::write(channel, &write::message(value, flags))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_output_value_to_bytes(value: Value, flags: Value) -> Value {
    alloc::string(write::message(value, flags))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_output_value_to_string(value: Value, flags: Value) -> Value {
    caml_output_value_to_bytes(value, flags)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_output_value_to_buffer(
    bytes: Value,
    start: Value,
    room: Value,
    value: Value,
    flags: Value,
) -> Value {
    let message = message_within(room.as_usize(), value, flags);
    bytes.write_bytes(start.as_usize(), &message);
    Value::usize(message.len())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_input_value(channel: Value) -> Value {
    let mut message = Vec::new();
    // The whole message is read under one lock, so that threads can share a channel of values.
    let is_whole = channels::with(channel, |buffer| {
        if !buffer.read_into(&mut message, PREFIX)? {
            return Ok(false);
        }
        Extent::read(&message).map_or(Ok(true), |extent| buffer.read_into(&mut message, extent.header + extent.data))
    });
    match message.len() {
        0 => fail::end_of_file(),
        _ if !is_whole => {
            drop(message);
            fail::failure("input_value: truncated object")
        }
        _ => {}
    }
    heap::collect_if_due();
    read::value(&message[Extent::of(&message, "input_value: bad object").header..])
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_input_value_from_bytes(bytes: Value, start: Value) -> Value {
    let mut bytes = [bytes];
    roots::protect(&mut bytes, || heap::collect_if_due());
    first_value(&bytes[0].bytes()[start.as_usize()..], "input_val_from_string")
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_marshal_data_size(bytes: Value, start: Value) -> Value {
    let Extent { header, data } = Extent::of(&bytes.bytes()[start.as_usize()..], "Marshal.data_size: bad object");
    Value::usize(header - PREFIX + data)
}

export! {
    fn caml_output_value_to_block(value: Value, flags: Value, mut room: Array<u8>, size: usize) -> usize {
        let message = message_within(size, value, flags);
        room.first_mut(message.len()).copy_from_slice(&message);
        message.len()
    }
    fn caml_output_value_to_malloc(value: Value, flags: Value, copy: &mut *mut u8, length: &mut usize) {
        let message = write::message(value, flags);
        (*copy, *length) = (os::c_copy(&message), message.len());
        drop(message);
        if copy.is_null() {
            fail::out_of_memory()
        }
    }
    fn caml_input_val_from_string(text: Value, start: usize) -> Value {
        caml_input_value_from_bytes(text, Value::usize(start))
    }
    fn caml_input_value_from_block(message: Array<u8>, length: usize) -> Value {
        heap::collect_if_due();
        first_value(message.first(length), "input_value_from_block")
    }
    fn caml_input_value_from_malloc(memory: Array<u8>, start: usize) -> Value {
        let prefix = &memory.first(start + PREFIX)[start..];
        let Extent { header, data } = Extent::of(prefix, "input_value_from_malloc: bad object");
        heap::collect_if_due();
        let value = read::value(&memory.first(start + header + data)[start + header..]);
        memory.free();
        value
    }
    /// As in OCaml 5, the value is in the heap all the same.
    fn caml_input_value_to_outside_heap(channel: Value) -> Value { caml_input_value(channel) }
}
