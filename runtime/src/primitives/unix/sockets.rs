//! The addresses and options of sockets, for both the library and C stubs.

use std::ffi::c_int;

use super::support::{NOTHING, caml_unix_error_of_code, check, raise};
use crate::c_interface::{Array, Text, export};
use crate::primitives::errors;
use crate::value::Value;
use crate::{alloc, os};

const LOCAL: u16 = 1;
const INTERNET: u16 = 2;
const INTERNET_6: u16 = 10;
/// The room for a path, after the family.
const PATH_BYTES: usize = 108;
const NAME_TOO_LONG: c_int = 36;
const UNKNOWN_FAMILY: c_int = 97;

/// By the constructors of `Unix.socket_domain`, and of `Unix.socket_type`.
#[unsafe(export_name = "caml_unix_socket_domain_table")]
static DOMAINS: [c_int; 3] = [LOCAL as c_int, INTERNET as c_int, INTERNET_6 as c_int];
#[unsafe(export_name = "caml_unix_socket_type_table")]
static KINDS: [c_int; 4] = [1, 2, 3, 5];

unsafe extern "C" {
    fn getsockopt(socket: c_int, level: c_int, option: c_int, setting: *mut Setting, size: &mut u32) -> c_int;
    fn setsockopt(socket: c_int, level: c_int, option: c_int, setting: *const Setting, size: u32) -> c_int;
}

/// The bytes of the `struct sockaddr` for a `Unix.sockaddr`.
unsafe fn encode(address: Value) -> Vec<u8> {
    let first = address.field(0);
    if address.tag() == 0 {
        return match first.bytes() {
            path if path.len() >= PATH_BYTES => raise(NAME_TOO_LONG, "", first),
            // A name that starts with a zero is not in the file system.
            path @ [1..=u8::MAX, ..] if path.contains(&0) => raise(errors::NO_SUCH_FILE, "", first),
            path => [&LOCAL.to_ne_bytes(), path].concat(),
        };
    }
    let port = (address.field(1).as_int() as u16).to_be_bytes();
    match first.bytes() {
        host @ [_, _, _, _] => [&INTERNET.to_ne_bytes()[..], &port, host, &[0; 8]].concat(),
        host => [&INTERNET_6.to_ne_bytes()[..], &port, &[0; 4], host, &[0; 4]].concat(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_get_sockaddr(address: Value, room: &mut [u8; 2 + PATH_BYTES], length: &mut u32) {
    let bytes = encode(address);
    room.fill(0);
    room[..bytes.len()].copy_from_slice(&bytes);
    *length = bytes.len() as u32;
}

/// The address may lie in the heap.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_alloc_sockaddr(address: Array<u8>, length: u32, descriptor: c_int) -> Value {
    let local = |path: &[u8]| alloc::block_of(0, [alloc::string(Vec::from(path))]);
    let internet = |host: std::ops::Range<usize>| {
        let bytes = address.first(host.end).to_vec();
        let port = Value::usize(u16::from_be_bytes([bytes[2], bytes[3]]).into());
        alloc::block_of(1, [alloc::string(&bytes[host]), port])
    };
    let Some((&family, rest)) = address.first((length as usize).min(2 + PATH_BYTES)).split_first_chunk() else {
        return local(&[]);
    };
    match u16::from_ne_bytes(family) {
        LOCAL if rest.starts_with(&[0]) => local(rest),
        LOCAL => local(rest.split(|&byte| byte == 0).next().unwrap_or_default()),
        INTERNET => internet(4..8),
        INTERNET_6 => internet(8..24),
        _ => {
            if descriptor != -1 {
                os::close(descriptor);
            }
            raise(UNKNOWN_FAMILY, "", NOTHING)
        }
    }
}

export! {
    fn caml_unix_alloc_inet_addr(address: &[u8; 4]) -> Value { alloc::string(*address) }
    fn caml_unix_alloc_inet6_addr(address: &[u8; 16]) -> Value { alloc::string(*address) }
}

/// The OCaml type of an option's setting. Stubs declare the same enumeration for themselves.
#[derive(Clone, Copy)]
#[repr(C)]
#[expect(dead_code, reason = "only callers in C and OCaml make one")]
enum OptionType {
    Bool,
    Int,
    Linger,
    Seconds,
    Error,
}

/// An integer, a `struct linger` or a `struct timeval`.
#[repr(C)]
union Setting {
    integers: [c_int; 2],
    time: [i64; 2],
}

impl OptionType {
    fn size(self) -> u32 {
        match self {
            Self::Bool | Self::Int | Self::Error => 4,
            Self::Linger => 8,
            Self::Seconds => 16,
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_getsockopt_aux(
    call: Text,
    kind: OptionType,
    level: c_int,
    option: c_int,
    socket: Value,
) -> Value {
    let mut setting = Setting { time: [0; 2] };
    // SAFETY: the setting has room for that size, and any bits are valid in both of its forms.
    let ([first, second], [seconds, microseconds]) = unsafe {
        check(getsockopt(socket.as_int() as c_int, level, option, &mut setting, &mut kind.size()), call, NOTHING);
        (setting.integers, setting.time)
    };
    match kind {
        OptionType::Bool => Value::bool(first != 0),
        OptionType::Int => Value::int(first as isize),
        OptionType::Linger => alloc::option((first != 0).then(|| Value::int(second as isize))),
        OptionType::Seconds => alloc::float(seconds as f64 + microseconds as f64 / 1e6),
        OptionType::Error => alloc::option((first != 0).then(|| caml_unix_error_of_code(first))),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_setsockopt_aux(
    call: Text,
    kind: OptionType,
    level: c_int,
    option: c_int,
    socket: Value,
    wanted: Value,
) -> Value {
    let integers = |first, second| Setting { integers: [first as c_int, second as c_int] };
    let setting = match kind {
        OptionType::Bool | OptionType::Int => integers(wanted.as_int(), 0),
        OptionType::Linger => wanted.as_option().map_or(integers(0, 0), |seconds| integers(1, seconds.as_int())),
        OptionType::Seconds => Setting { time: [wanted.as_float() as i64, (wanted.as_float().fract() * 1e6) as i64] },
        OptionType::Error => raise(errors::INVALID, call, NOTHING),
    };
    // SAFETY: the setting has that size.
    check(unsafe { setsockopt(socket.as_int() as c_int, level, option, &setting, kind.size()) }, call, NOTHING);
    Value::UNIT
}
