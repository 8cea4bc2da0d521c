//! How bigarrays compare, hash and marshal.

use std::ffi::{c_int, c_void};

use super::elements::{KINDS, Kind, canonical_half};
use super::{Bigarray, FORTRAN_LAYOUT, KIND_BITS, MANAGED, MAX_RANK, allocate, finalise};
use crate::custom::Operations;
use crate::fail;
use crate::primitives::integers::Boxed;
use crate::primitives::marshal::foreign::{put, put_numbers, take, take_numbers};
use crate::primitives::{floats, hash};
use crate::state::state;
use crate::value::Value;

/// In place of a dimension's 16 bits, it announces 64.
const LONG_DIMENSION: u16 = 0xffff;

#[unsafe(export_name = "caml_ba_ops")]
pub static OPERATIONS: Operations = Operations {
    finalize: Some(finalise),
    compare: Some(order),
    hash: Some(hash),
    serialize: Some(serialize),
    deserialize: Some(deserialize),
    ..Operations::named(c"_bigarr02")
};

impl Bigarray {
    fn kind_and_layout(&self) -> usize {
        self.flags & (KIND_BITS | FORTRAN_LAYOUT)
    }

    /// How many numbers lie in the first `bytes` of the data.
    unsafe fn numbers_within(&self, bytes: usize) -> usize {
        self.bytes().len().min(bytes) / self.kind().number_size()
    }
}

#[unsafe(export_name = "caml_ba_compare")]
unsafe extern "C" fn order(a: Value, b: Value) -> c_int {
    let (a, b) = (Bigarray::of(&a), Bigarray::of(&b));
    let order_numbers = |index| {
        if !a.kind().holds_floats() {
            return a.integer(index).cmp(&b.integer(index));
        }
        let (x, y) = (a.float(index), b.float(index));
        if x.is_nan() || y.is_nan() {
            state().met_nan.set(1);
        }
        floats::total_order(x, y)
    };
    // The greater kind, and then the greater rank, comes first.
    let shapes = (b.kind_and_layout(), b.rank, a.dimensions()).cmp(&(a.kind_and_layout(), a.rank, b.dimensions()));
    if shapes.is_ne() {
        return shapes as c_int;
    }
    let (x, y) = (a.bytes(), b.bytes());
    let equal = match a.kind() {
        Kind::Float16 => 0,
        Kind::Float32 | Kind::Complex32 => equal_chunks(x, y, f32::from_ne_bytes),
        Kind::Float64 | Kind::Complex64 => equal_chunks(x, y, f64::from_ne_bytes),
        kind => equal_chunks(x, y, u128::from_ne_bytes) * size_of::<u128>() / kind.number_size(),
    };
    let mut rest = (equal..a.numbers_within(usize::MAX)).map(order_numbers);
    rest.find(|order| order.is_ne()).map_or(0, |order| order as c_int)
}

/// How many of the first chunks of `N` bytes are equal when they are `read`.
fn equal_chunks<const N: usize, T: PartialEq>(a: &[u8], b: &[u8], read: impl Fn([u8; N]) -> T) -> usize {
    a.as_chunks().0.iter().zip(b.as_chunks().0).take_while(|&(&x, &y)| read(x) == read(y)).count()
}

/// Only the start of the data counts.
#[unsafe(export_name = "caml_ba_hash")]
unsafe extern "C" fn hash(array: Value) -> isize {
    let array = Bigarray::of(&array);
    let fold = |bytes, mix: &dyn Fn(u32, usize) -> u32| (0..array.numbers_within(bytes)).fold(0, mix);
    let hash = match array.kind() {
        Kind::Float16 => fold(256, &|sum, index| hash::mix(sum, canonical_half(array.float(index)).into())),
        Kind::Float32 | Kind::Complex32 => fold(256, &|sum, index| hash::mix_single(sum, array.float(index) as f32)),
        Kind::Float64 | Kind::Complex64 => fold(256, &|sum, index| hash::mix_double(sum, array.float(index))),
        Kind::Int | Kind::Nativeint => fold(512, &|sum, index| hash::mix_word(sum, array.integer(index) as isize)),
        _ => hash::mix_bytes(0, &array.bytes()[..array.bytes().len().min(256)]),
    };
    hash as isize
}

/// The range within which words are written in 32 bits each, for the kinds whose size depends on the machine.
fn narrow_limit(kind: Kind) -> Option<i64> {
    match kind {
        Kind::Int => Some(1 << 30),
        Kind::Nativeint => Some(1 << 31),
        _ => None,
    }
}

#[unsafe(export_name = "caml_ba_serialize")]
unsafe extern "C" fn serialize(array: Value, bytes_32: &mut usize, bytes_64: &mut usize) {
    let array = Bigarray::of(&array);
    (array.rank as i32).write();
    (array.kind_and_layout() as i32).write();
    for &dimension in array.dimensions() {
        put(&(dimension.min(LONG_DIMENSION.into()) as u16).to_be_bytes());
        if dimension >= LONG_DIMENSION.into() {
            put(&dimension.to_be_bytes());
        }
    }
    let words = || (0..array.count()).map(|index| array.integer(index));
    let is_narrow = narrow_limit(array.kind()).map(|limit| words().all(|word| (-limit..limit).contains(&word)));
    if let Some(is_narrow) = is_narrow {
        put(&[u8::from(!is_narrow)]);
    }
    match is_narrow {
        Some(true) => words().for_each(|word| (word as i32).write()),
        _ => put_numbers(array.bytes(), array.kind().number_size()),
    }
    (*bytes_32, *bytes_64) = (4 * (4 + array.rank), 8 * (4 + array.rank));
}

#[unsafe(export_name = "caml_ba_deserialize")]
unsafe extern "C" fn deserialize(place: *mut c_void) -> usize {
    let (rank, flags) = (i32::read() as usize, i32::read() as usize & (KIND_BITS | FORTRAN_LAYOUT));
    let room = Value(place as usize - size_of::<Value>()).size() - 1;
    if rank > MAX_RANK || room < 4 + rank || flags & KIND_BITS >= KINDS.len() {
        fail::failure("input_value: ill-formed bigarray")
    }
    let dimension = |_| match u16::from_be_bytes(take()) {
        LONG_DIMENSION => usize::from_be_bytes(take()),
        short => short.into(),
    };
    let dimensions: Vec<_> = (0..rank).map(dimension).collect();
    // SAFETY: the block has room for this rank.
    let array = unsafe {
        Bigarray::write(place.cast(), allocate(flags, &dimensions).0, flags | MANAGED, &dimensions);
        &*place.cast::<Bigarray>()
    };
    // SAFETY: the data is new, and nothing else refers to it yet.
    let bytes = unsafe { std::slice::from_raw_parts_mut(array.data, array.bytes().len()) };
    if narrow_limit(array.kind()).is_some() && take() == [0] {
        bytes.as_chunks_mut().0.iter_mut().for_each(|word| *word = i32::read().widened().to_le_bytes());
    } else {
        take_numbers(bytes, array.kind().number_size());
    }
    8 * (4 + rank)
}
