//! The kinds of element in a bigarray, and reading and writing them.

use super::Bigarray;
use crate::primitives::integers::{int32, int64, nativeint};
use crate::value::Value;
use crate::{alloc, fail};

/// In the order of the constructors of `Bigarray.kind`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Float32,
    Float64,
    Signed8,
    Unsigned8,
    Signed16,
    Unsigned16,
    Int32,
    Int64,
    Int,
    Nativeint,
    Complex32,
    Complex64,
    Char,
    Float16,
}

use Kind::*;

pub const KINDS: [Kind; 14] = [
    Float32, Float64, Signed8, Unsigned8, Signed16, Unsigned16, Int32, Int64, Int, Nativeint, Complex32, Complex64,
    Char, Float16,
];

#[unsafe(export_name = "caml_ba_element_size")]
static SIZES: [std::ffi::c_int; KINDS.len()] = {
    let (mut sizes, mut kind) = ([0; KINDS.len()], 0);
    while kind < KINDS.len() {
        sizes[kind] = KINDS[kind].size() as _;
        kind += 1;
    }
    sizes
};

impl Kind {
    pub fn numbered(number: usize) -> Self {
        KINDS[number]
    }

    /// The size in bytes of each number. A complex element is two numbers.
    pub const fn number_size(self) -> usize {
        match self {
            Signed8 | Unsigned8 | Char => 1,
            Signed16 | Unsigned16 | Float16 => 2,
            Float32 | Int32 | Complex32 => 4,
            Float64 | Int64 | Int | Nativeint | Complex64 => 8,
        }
    }

    pub const fn size(self) -> usize {
        self.number_size() * if matches!(self, Complex32 | Complex64) { 2 } else { 1 }
    }

    pub fn holds_floats(self) -> bool {
        matches!(self, Float16 | Float32 | Float64 | Complex32 | Complex64)
    }
}

const LEAST_HALF: f64 = 1.0 / (1 << 24) as f64;
const HALF_INFINITY: u16 = 0x7c00;

fn from_half(bits: u16) -> f64 {
    let (exponent, fraction) = (bits >> 10 & 31, f64::from(bits & 0x3ff));
    let magnitude = match exponent {
        0 => fraction * LEAST_HALF,
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => (1024.0 + fraction) * f64::from(1 << (exponent - 1)) * LEAST_HALF,
    };
    if bits >> 15 == 1 { -magnitude } else { magnitude }
}

/// Rounds to single precision first, as ocamlopt's programs do.
fn to_half(x: f64) -> u16 {
    let sign = u16::from(x.is_sign_negative()) << 15;
    let units = f64::from(x as f32).abs() / LEAST_HALF;
    if units.is_nan() {
        return sign | HALF_INFINITY | 0x200;
    }
    // Each binade above the first two doubles the spacing, and a fraction that rounds up carries into the exponent.
    let doublings = (units as u64 >> 10).checked_ilog2().unwrap_or(0).min(30);
    let rounded = (units / f64::from(1 << doublings)).round_ties_even();
    sign | (rounded + f64::from(doublings << 10)).min(HALF_INFINITY.into()) as u16
}

/// The same bits for all the halves that `compare` finds equal.
pub fn canonical_half(x: f64) -> u16 {
    if x.is_nan() { HALF_INFINITY | 1 } else { to_half(x + 0.0) }
}

impl Bigarray {
    #[inline]
    unsafe fn load<T>(&self, index: usize) -> T {
        // SAFETY: callers pass the index of a number of this type within the data.
        unsafe { self.data.cast::<T>().add(index).read_unaligned() }
    }

    #[inline]
    unsafe fn store<T>(&self, index: usize, x: T) {
        // SAFETY: callers pass the index of a number of this type within the data.
        unsafe { self.data.cast::<T>().add(index).write_unaligned(x) }
    }

    /// Copies the first element, which is of this size, to all the others.
    unsafe fn repeat_first<T: Copy>(&self) {
        let (first, data) = (self.load::<T>(0), self.data.cast::<T>());
        // SAFETY: the data has this many elements.
        (1..self.count()).for_each(|index| unsafe { data.add(index).write_unaligned(first) });
    }

    /// A number of an array that holds floats.
    #[inline]
    pub(super) unsafe fn float(&self, index: usize) -> f64 {
        match self.kind().number_size() {
            2 => from_half(self.load(index)),
            4 => self.load::<f32>(index).into(),
            _ => self.load(index),
        }
    }

    #[inline]
    unsafe fn set_float(&self, index: usize, x: f64) {
        match self.kind().number_size() {
            2 => self.store(index, to_half(x)),
            4 => self.store(index, x as f32),
            _ => self.store(index, x),
        }
    }

    /// A number of an array that holds integers.
    #[inline]
    pub(super) unsafe fn integer(&self, index: usize) -> i64 {
        match self.kind() {
            Signed8 => self.load::<i8>(index).into(),
            Unsigned8 | Char => self.load::<u8>(index).into(),
            Signed16 => self.load::<i16>(index).into(),
            Unsigned16 => self.load::<u16>(index).into(),
            Int32 => self.load::<i32>(index).into(),
            _ => self.load(index),
        }
    }

    #[inline]
    unsafe fn get(&self, index: usize) -> Value {
        match self.kind() {
            Float16 | Float32 | Float64 => alloc::float(self.float(index)),
            Int32 => int32::new(self.load(index)),
            Int64 => int64::new(self.load(index)),
            Nativeint => nativeint::new(self.load(index)),
            Complex32 | Complex64 => {
                let parts = [self.float(2 * index), self.float(2 * index + 1)];
                let complex = alloc::float_array(2);
                (0..2).for_each(|part| complex.set_float_field(part, parts[part]));
                complex
            }
            Signed8 | Unsigned8 | Char | Signed16 | Unsigned16 | Int => Value::int(self.integer(index) as isize),
        }
    }

    #[inline]
    unsafe fn set(&self, index: usize, x: Value) {
        match self.kind() {
            Float16 | Float32 | Float64 => self.set_float(index, x.as_float()),
            Signed8 | Unsigned8 | Char => self.store(index, x.as_int() as u8),
            Signed16 | Unsigned16 => self.store(index, x.as_int() as u16),
            Int => self.store(index, x.as_int()),
            Int32 => self.store(index, int32::get(x)),
            Int64 | Nativeint => self.store(index, int64::get(x)),
            Complex32 | Complex64 => (0..2).for_each(|part| self.set_float(2 * index + part, x.float_field(part))),
        }
    }
}

#[inline]
unsafe fn get(array: Value, indices: &[Value]) -> Value {
    let array = Bigarray::of(&array);
    if indices.len() != array.rank {
        fail::invalid_argument("Bigarray.get: wrong number of indices")
    }
    array.get(array.offset(0, indices))
}

#[inline]
unsafe fn set(array: Value, indices: &[Value], x: Value) -> Value {
    let array = Bigarray::of(&array);
    if indices.len() != array.rank {
        fail::invalid_argument("Bigarray.set: wrong number of indices")
    }
    array.set(array.offset(0, indices), x);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_get_generic(array: Value, indices: Value) -> Value {
    get(array, indices.fields())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_set_generic(array: Value, indices: Value, x: Value) -> Value {
    set(array, indices.fields(), x)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_fill(array: Value, x: Value) -> Value {
    let array = Bigarray::of(&array);
    if array.count() > 0 {
        array.set(0, x);
        match array.kind().size() {
            1 => array.repeat_first::<u8>(),
            2 => array.repeat_first::<u16>(),
            4 => array.repeat_first::<u32>(),
            8 => array.repeat_first::<u64>(),
            _ => array.repeat_first::<[u64; 2]>(),
        }
    }
    Value::UNIT
}

macro_rules! ranks {
    ($($rank:literal: $dimension:ident $get:ident $set:ident ($($index:ident),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $dimension(array: Value) -> Value {
            super::caml_ba_dim(array, Value::usize($rank - 1))
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $get(array: Value, $($index: Value),*) -> Value {
            get(array, &[$($index),*])
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $set(array: Value, $($index: Value,)* x: Value) -> Value {
            set(array, &[$($index),*], x)
        }
    )*};
}

ranks! {
    1: caml_ba_dim_1 caml_ba_get_1 caml_ba_set_1 (i);
    2: caml_ba_dim_2 caml_ba_get_2 caml_ba_set_2 (i, j);
    3: caml_ba_dim_3 caml_ba_get_3 caml_ba_set_3 (i, j, k);
}

/// The `N` bytes at an index of an array of bytes.
unsafe fn window<const N: usize>(array: Value, index: Value) -> [u8; N] {
    let rest = Bigarray::of(&array).bytes().get(index.as_usize()..);
    *rest.and_then(<[u8]>::first_chunk).unwrap_or_else(|| fail::index_out_of_bounds())
}

macro_rules! wide_accesses {
    ($($get:ident $set:ident: $integer:ty, $box:expr, $unbox:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $get(array: Value, index: Value) -> Value {
            $box(<$integer>::from_le_bytes(window(array, index)))
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $set(array: Value, index: Value, n: Value) -> Value {
            window::<{ size_of::<$integer>() }>(array, index);
            Bigarray::of(&array).write_bytes(index.as_usize(), &$unbox(n).to_le_bytes());
            Value::UNIT
        }
    )*};
}

wide_accesses! {
    caml_ba_uint8_get16 caml_ba_uint8_set16: u16, |n| Value::usize(usize::from(n)), |n: Value| n.as_int() as u16;
    caml_ba_uint8_get32 caml_ba_uint8_set32: i32, int32::new, int32::get;
    caml_ba_uint8_get64 caml_ba_uint8_set64: i64, int64::new, int64::get;
}

#[cfg(test)]
mod tests {
    use super::{from_half, to_half};

    #[test]
    fn every_half_survives_a_round_trip() {
        for bits in (0..=u16::MAX).filter(|&bits| !from_half(bits).is_nan()) {
            assert_eq!(to_half(from_half(bits)), bits);
        }
    }

    #[test]
    fn halves_round_to_even_and_overflow_to_infinity() {
        let rounded = [2049.0, 2051.0, 65519.0, 65520.0, 1e30].map(|x| from_half(to_half(x)));
        assert_eq!(rounded, [2048.0, 2052.0, 65504.0, f64::INFINITY, f64::INFINITY]);
    }
}
