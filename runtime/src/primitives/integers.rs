//! Integers as text, and the boxed integers.

use std::ffi::{c_char, c_int, c_void};
use std::ptr;

use super::marshal::foreign::{put, take};
use crate::custom::{self, FixedLength, Operations};
use crate::value::Value;
use crate::{alloc, fail};

unsafe extern "C" {
    pub fn snprintf(buffer: *mut c_char, size: usize, format: *const c_char, ...) -> c_int;
}

/// The string that `print` writes, given a buffer and its size as `snprintf` is.
pub unsafe fn printed(print: impl Fn(*mut c_char, usize) -> c_int) -> Value {
    let mut short = [0u8; 64];
    let length = usize::try_from(print(short.as_mut_ptr().cast(), short.len())).unwrap_or(0);
    if length < short.len() {
        return alloc::string(&short[..length]);
    }
    let mut long = vec![0u8; length + 1];
    print(long.as_mut_ptr().cast(), long.len());
    alloc::string(&long[..length])
}

/// The commonest directives are several times faster without `snprintf`.
unsafe fn digits<const RADIX: u64>(is_negative: bool, mut magnitude: u64) -> Value {
    let sign = usize::from(is_negative);
    let logarithm = if RADIX == 10 { magnitude.checked_ilog10() } else { magnitude.checked_ilog(RADIX) };
    let text = alloc::bytes(sign + 1 + logarithm.unwrap_or(0) as usize);
    // SAFETY: the string is new, and nothing allocates while it is filled.
    let bytes = unsafe { std::slice::from_raw_parts_mut(text.slot(0).cast::<u8>(), text.string_length()) };
    bytes[0] = b'-';
    for digit in bytes[sign..].iter_mut().rev() {
        *digit = b"0123456789abcdef"[(magnitude % RADIX) as usize];
        magnitude /= RADIX;
    }
    text
}

/// Formats an integer of `bits` bits by one of C's directives.
unsafe fn format(directive: Value, n: i64, bits: u32) -> Value {
    let unsigned = n as u64 & u64::MAX >> (64 - bits);
    let (prefix, letter) = match directive.bytes() {
        b"%d" => return digits::<10>(n < 0, n.unsigned_abs()),
        b"%x" => return digits::<16>(false, unsigned),
        [prefix @ .., b'l' | b'L' | b'n', letter] | [prefix @ .., letter] => (prefix, *letter),
        [] => return alloc::string(""),
    };
    let n = if matches!(letter, b'd' | b'i') { n } else { unsigned as i64 };
    let directive = [prefix, &[b'l', letter, 0]].concat();
    // SAFETY: the directive takes one `long`, by the crate's contract.
    printed(|buffer, size| unsafe { snprintf(buffer, size, directive.as_ptr().cast(), n) })
}

/// Reads a literal of `bits` bits. Only a plain decimal must fit as a signed number; the others wrap around.
fn parse(text: &[u8], bits: u32) -> Option<i64> {
    let (negative, text) = match text {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    };
    let unsigned = u64::MAX >> (64 - bits);
    let (radix, limit, digits) = match text {
        [b'0', b'x' | b'X', digits @ ..] => (16, unsigned, digits),
        [b'0', b'o' | b'O', digits @ ..] => (8, unsigned, digits),
        [b'0', b'b' | b'B', digits @ ..] => (2, unsigned, digits),
        [b'0', b'u' | b'U', digits @ ..] => (10, unsigned, digits),
        digits => (10, unsigned / 2 + u64::from(negative), digits),
    };
    digits.first().filter(|&&first| first != b'_')?;
    let magnitude = digits.iter().filter(|&&byte| byte != b'_').try_fold(0u64, |sum, &byte| {
        sum.checked_mul(radix.into())?.checked_add(char::from(byte).to_digit(radix)?.into())
    })?;
    (magnitude <= limit).then_some(if negative { magnitude.wrapping_neg() } else { magnitude } as i64)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_format_int(directive: Value, n: Value) -> Value {
    format(directive, n.as_int() as i64, 63)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_int_of_string(text: Value) -> Value {
    Value::int(parse(text.bytes(), 63).unwrap_or_else(|| fail::failure("int_of_string")) as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_int_compare(a: Value, b: Value) -> Value {
    Value::int(a.as_int().cmp(&b.as_int()) as isize)
}

macro_rules! boxed_integer {
    ($module:ident, $prefix:literal, $title:literal, $integer:ty, $identifier:literal, $bytes_32:literal) => {
        pub mod $module {
            use super::*;

            #[unsafe(export_name = concat!("caml_", $prefix, "_ops"))]
            pub static OPERATIONS: Operations = Operations {
                compare: Some(order),
                hash: Some(hash),
                serialize: Some(serialize),
                deserialize: Some(deserialize),
                fixed_length: Some(&FixedLength { bytes_32: $bytes_32, bytes_64: size_of::<$integer>() }),
                ..Operations::named($identifier)
            };

            pub unsafe fn get(boxed: Value) -> $integer {
                boxed.custom_data()
            }

            #[unsafe(export_name = concat!("caml_copy_", $prefix))]
            pub unsafe extern "C" fn new(n: $integer) -> Value {
                custom::new(&OPERATIONS, n, 0)
            }

            unsafe extern "C" fn order(a: Value, b: Value) -> c_int {
                get(a).cmp(&get(b)) as c_int
            }

            unsafe extern "C" fn hash(boxed: Value) -> isize {
                get(boxed).folded() as isize
            }

            unsafe extern "C" fn serialize(boxed: Value, bytes_32: &mut usize, bytes_64: &mut usize) {
                get(boxed).write();
                (*bytes_32, *bytes_64) = ($bytes_32, size_of::<$integer>());
            }

            unsafe extern "C" fn deserialize(place: *mut c_void) -> usize {
                // SAFETY: the block was made with this table's fixed length.
                unsafe { ptr::write(place.cast(), <$integer>::read()) };
                size_of::<$integer>()
            }

            #[unsafe(export_name = concat!("caml_", $prefix, "_compare"))]
            unsafe extern "C" fn compare(a: Value, b: Value) -> Value {
                Value::int(order(a, b) as isize)
            }

            #[unsafe(export_name = concat!("caml_", $prefix, "_format"))]
            unsafe extern "C" fn to_string(directive: Value, boxed: Value) -> Value {
                format(directive, get(boxed).widened(), <$integer>::BITS)
            }

            #[unsafe(export_name = concat!("caml_", $prefix, "_of_string"))]
            unsafe extern "C" fn of_string(text: Value) -> Value {
                let n = parse(text.bytes(), <$integer>::BITS);
                new(n.unwrap_or_else(|| fail::failure(concat!($title, ".of_string"))) as $integer)
            }

            /// A float that does not fit gives what the processor makes of it.
            #[unsafe(export_name = concat!("caml_", $prefix, "_of_float_unboxed"))]
            pub extern "C" fn of_float_unboxed(x: f64) -> $integer {
                let fits = x < -(<$integer>::MIN as f64);
                if fits || crate::machine::CONVERSIONS_SATURATE { x as $integer } else { <$integer>::MIN }
            }

            #[unsafe(export_name = concat!("caml_", $prefix, "_to_float_unboxed"))]
            extern "C" fn to_float_unboxed(n: $integer) -> f64 {
                n as f64
            }

            #[unsafe(export_name = concat!("caml_", $prefix, "_of_float"))]
            unsafe extern "C" fn of_float(x: Value) -> Value {
                new(of_float_unboxed(x.as_float()))
            }

            #[unsafe(export_name = concat!("caml_", $prefix, "_to_float"))]
            unsafe extern "C" fn to_float(boxed: Value) -> Value {
                alloc::float(to_float_unboxed(get(boxed)))
            }
        }
    };
}

boxed_integer!(int32, "int32", "Int32", i32, c"_i", 4);
boxed_integer!(int64, "int64", "Int64", i64, c"_j", 8);
boxed_integer!(nativeint, "nativeint", "Nativeint", isize, c"_n", 4);

/// What differs between the boxed integers.
pub trait Boxed {
    fn widened(self) -> i64;
    /// The 32 bits that stand for the number in a hash.
    fn folded(self) -> u32;
    /// Adds the number to the data that is being marshalled.
    fn write(self);
    /// Takes a number from the data that is being unmarshalled.
    unsafe fn read() -> Self;
}

impl Boxed for i32 {
    fn widened(self) -> i64 {
        self.into()
    }

    fn folded(self) -> u32 {
        self as u32
    }

    fn write(self) {
        put(&self.to_be_bytes());
    }

    unsafe fn read() -> Self {
        Self::from_be_bytes(take())
    }
}

impl Boxed for i64 {
    fn widened(self) -> i64 {
        self
    }

    fn folded(self) -> u32 {
        (self ^ self >> 32) as u32
    }

    fn write(self) {
        put(&self.to_be_bytes());
    }

    unsafe fn read() -> Self {
        Self::from_be_bytes(take())
    }
}

/// A number that fits in 32 bits hashes and marshals as it would on a 32-bit machine.
impl Boxed for isize {
    fn widened(self) -> i64 {
        self as i64
    }

    fn folded(self) -> u32 {
        (self ^ self >> 32 ^ self >> 63) as u32
    }

    fn write(self) {
        let narrow = i32::try_from(self);
        put(&[if narrow.is_ok() { 1 } else { 2 }]);
        narrow.map_or_else(|_| self.widened().write(), i32::write);
    }

    unsafe fn read() -> Self {
        match take() {
            [1] => i32::read() as isize,
            [2] => i64::read() as isize,
            _ => fail::failure("input_value: ill-formed native integer"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn only_plain_decimals_must_fit_as_signed() {
        assert_eq!(parse(b"2147483647", 32), Some(2147483647));
        assert_eq!(parse(b"2147483648", 32), None);
        assert_eq!(parse(b"-2147483648", 32), Some(-2147483648));
        assert_eq!(parse(b"0u4294967295", 32), Some(4294967295));
        assert_eq!(parse(b"0x1_0000_0000", 32), None);
    }

    #[test]
    fn a_literal_starts_with_a_digit() {
        for text in ["", "-", "_1", "0x", "0x_1", " 1", "--1"] {
            assert_eq!(parse(text.as_bytes(), 63), None, "{text}");
        }
    }
}
