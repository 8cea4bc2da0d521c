//! OCaml's external format for values: a header, and then the value's blocks in depth-first order.
//!
//! Each item starts with one of the [`code`]s. Numbers are big-endian. A block that has already been written is named
//! by how many blocks ago that was.

pub mod foreign;
mod read;
mod write;

use std::sync::OnceLock;

use super::channels::Channel;
use super::digest;
use crate::value::Value;
use crate::{alloc, fail, heap, roots};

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
/// Starts a header of four zero bytes and 64-bit numbers: the data's length, its blocks and its words.
const LARGE_MAGIC: [u8; 4] = [0x84, 0x95, 0xa6, 0xbf];
/// This much of either header tells the length of the whole. It is `Marshal.header_size`.
const PREFIX: usize = 16;

struct Extent {
    header: usize,
    data: usize,
}

impl Extent {
    fn of(message: &[u8], complaint: &str) -> Self {
        let number = |range: std::ops::Range<usize>| read::big_endian(&message[range]);
        match message.first_chunk::<PREFIX>().and_then(|prefix| prefix.first_chunk()) {
            Some(&SMALL_MAGIC) => Self { header: 20, data: number(4..8) },
            Some(&LARGE_MAGIC) => Self { header: 32, data: number(8..16).min(1 << 60) },
            _ => fail::failure(complaint),
        }
    }
}

/// Code has fixed addresses, so a closure makes sense to exactly the executable that wrote it.
fn program_identity() -> &'static [u8] {
    static IDENTITY: OnceLock<Vec<u8>> = OnceLock::new();
    IDENTITY.get_or_init(|| digest::md5(&std::fs::read("/proc/self/exe").unwrap_or_default()))
}

#[unsafe(no_mangle)]
extern "C" fn caml_output_value(channel: Value, value: Value, flags: Value) -> Value {
    let message = write::message(value, flags);
    Channel::of(channel).write_from(|| &message);
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_output_value_to_bytes(value: Value, flags: Value) -> Value {
    alloc::string(write::message(value, flags))
}

#[unsafe(no_mangle)]
extern "C" fn caml_output_value_to_string(value: Value, flags: Value) -> Value {
    caml_output_value_to_bytes(value, flags)
}

#[unsafe(no_mangle)]
extern "C" fn caml_output_value_to_buffer(
    bytes: Value,
    start: Value,
    room: Value,
    value: Value,
    flags: Value,
) -> Value {
    let message = write::message(value, flags);
    if message.len() > room.as_usize() {
        drop(message);
        fail::failure("Marshal.to_buffer: buffer overflow")
    }
    bytes.bytes_mut()[start.as_usize()..][..message.len()].copy_from_slice(&message);
    Value::usize(message.len())
}

#[unsafe(no_mangle)]
extern "C" fn caml_input_value(channel: Value) -> Value {
    let channel = Channel::of(channel);
    let read = |length| {
        let mut bytes = Vec::new();
        if channel.read_up_to(length, |part| bytes.extend_from_slice(part)) < length {
            drop(bytes);
            fail::failure("input_value: truncated object")
        }
        bytes
    };
    if channel.available().is_empty() {
        fail::end_of_file()
    }
    let Extent { header, data } = Extent::of(&read(PREFIX), "input_value: bad object");
    let message = read(header - PREFIX + data);
    heap::collect_if_due();
    read::value(&message[header - PREFIX..])
}

#[unsafe(no_mangle)]
extern "C" fn caml_input_value_from_bytes(bytes: Value, start: Value) -> Value {
    let mut bytes = [bytes];
    roots::protect(&mut bytes, heap::collect_if_due);
    let message = &bytes[0].bytes()[start.as_usize()..];
    let Extent { header, data } = Extent::of(message, "input_val_from_string: bad object");
    read::value(
        message.get(header..header + data).unwrap_or_else(|| fail::failure("input_val_from_string: bad length")),
    )
}

#[unsafe(no_mangle)]
extern "C" fn caml_marshal_data_size(bytes: Value, start: Value) -> Value {
    let Extent { header, data } = Extent::of(&bytes.bytes()[start.as_usize()..], "Marshal.data_size: bad object");
    Value::usize(header - PREFIX + data)
}
