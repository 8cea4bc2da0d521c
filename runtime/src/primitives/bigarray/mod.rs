//! Bigarrays: numbers outside the heap, described by a custom block that is C's `struct caml_ba_array`.
//!
//! This file makes arrays and views of them.

mod elements;
mod operations;

use std::ffi::c_int;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicUsize};
use std::{ptr, slice};

use elements::Kind;
pub use operations::OPERATIONS;

use super::channels;
use crate::c_interface::Array;
use crate::heap::customs;
use crate::layout::{WORD, bigarray};
use crate::machine::Variadic;
use crate::roots::Root;
use crate::value::Value;
use crate::{custom, fail, os};

const MAX_RANK: usize = 16;
const KIND_BITS: usize = 0xff;
const FORTRAN_LAYOUT: usize = 0x100;
/// The data came from `malloc`, and goes with the last array that shares it.
const MANAGED: usize = 0x200;
/// The same for data that is a mapping of a file.
const MAPPED: usize = 0x400;
/// Asks `caml_ba_alloc` not to count data that the collector knows of already.
const COUNTED: usize = 0x800;
/// A process may have only so many mappings, so even a short one counts as this many bytes.
const LEAST_MAPPING: usize = 64 << 10;

/// Counts the arrays that share managed or mapped data. It is C's `struct caml_ba_proxy`.
#[repr(C)]
struct Owner {
    arrays: AtomicUsize,
    data: *mut u8,
    size: usize,
    /// Whether the collector has been told that the data outlived one of them. Only the first was charged with it.
    has_outlived: AtomicBool,
}

impl Owner {
    fn new(data: *mut u8, size: usize) -> *mut Self {
        Box::into_raw(Box::new(Self { arrays: AtomicUsize::new(1), data, size, has_outlived: AtomicBool::new(false) }))
    }
}

/// The dimensions follow it in its block.
#[repr(C)]
struct Bigarray {
    data: *mut u8,
    rank: usize,
    flags: usize,
    /// Null until there is a second array.
    owner: AtomicPtr<Owner>,
}

// A custom block's data starts at its field 1.
const _: () = assert!(WORD + std::mem::offset_of!(Bigarray, data) == bigarray::DATA * WORD);
const _: () = assert!(WORD + size_of::<Bigarray>() == bigarray::DIMENSIONS * WORD);

impl Bigarray {
    /// Valid until the next allocation.
    unsafe fn of(array: &Value) -> &Self {
        // SAFETY: the block is a bigarray, by the crate's contract.
        unsafe { &*array.slot(1).cast() }
    }

    /// Writes a description at `place`, which must have room for it and its dimensions.
    unsafe fn write(place: *mut Self, data: *mut u8, flags: usize, dimensions: &[usize]) {
        // SAFETY: the caller's promise.
        unsafe {
            place.write(Self { data, rank: dimensions.len(), flags, owner: AtomicPtr::default() });
            ptr::copy_nonoverlapping(dimensions.as_ptr(), place.add(1).cast(), dimensions.len());
        }
    }

    unsafe fn dimensions(&self) -> &[usize] {
        // SAFETY: `write` put them there.
        unsafe { slice::from_raw_parts(ptr::from_ref(self).add(1).cast(), self.rank) }
    }

    fn kind(&self) -> Kind {
        Kind::numbered(self.flags & KIND_BITS)
    }

    fn is_fortran(&self) -> bool {
        self.flags & FORTRAN_LAYOUT != 0
    }

    unsafe fn count(&self) -> usize {
        self.dimensions().iter().product()
    }

    unsafe fn bytes(&self) -> &[u8] {
        // SAFETY: the data has this size, and does not move.
        unsafe { slice::from_raw_parts(self.data, self.count() * self.kind().size()) }
    }

    /// Copies `source` into the data from `start` on.
    unsafe fn write_bytes(&self, start: usize, source: &[u8]) {
        assert!(start + source.len() <= self.bytes().len());
        // SAFETY: the range lies within the data.
        unsafe { ptr::copy(source.as_ptr(), self.data.add(start), source.len()) }
    }

    /// The number of the element at these indices, which go with the dimensions from `first` on.
    #[inline]
    unsafe fn offset(&self, first: usize, indices: &[Value]) -> usize {
        let origin = usize::from(self.is_fortran());
        let step = |offset: usize, (index, &dimension): (&Value, &usize)| match index.as_usize().wrapping_sub(origin) {
            index if index < dimension => offset * dimension + index,
            _ => fail::index_out_of_bounds(),
        };
        let pairs = indices.iter().zip(&self.dimensions()[first..]);
        if self.is_fortran() { pairs.rev().fold(0, step) } else { pairs.fold(0, step) }
    }
}

/// Memory for the elements of a new array, and its size.
unsafe fn allocate(flags: usize, dimensions: &[usize]) -> (*mut u8, usize) {
    let element = Kind::numbered(flags & KIND_BITS).size();
    let size = dimensions.iter().try_fold(element, |size, &dimension| size.checked_mul(dimension));
    size.map(|size| (os::malloc(size.max(1)), size))
        .filter(|(data, _)| !data.is_null())
        .unwrap_or_else(|| fail::out_of_memory())
}

/// An array of `data`, or of new memory if that is null. `dimensions` must not lie in the heap.
unsafe fn new(flags: usize, data: *mut u8, dimensions: &[usize]) -> Value {
    if data.is_null() {
        let (data, size) = allocate(flags, dimensions);
        return described(flags | MANAGED, data, dimensions, size);
    }
    let size = dimensions.iter().product::<usize>() * Kind::numbered(flags & KIND_BITS).size();
    let outside_bytes = match flags & (MANAGED | MAPPED | COUNTED) {
        MANAGED => size,
        MAPPED => size.max(LEAST_MAPPING),
        _ => 0,
    };
    described(flags & !COUNTED, data, dimensions, outside_bytes)
}

unsafe fn described(flags: usize, data: *mut u8, dimensions: &[usize], outside_bytes: usize) -> Value {
    let array = custom::uninitialised(&OPERATIONS, size_of::<Bigarray>() + dimensions.len() * WORD, outside_bytes);
    // SAFETY: the block was made for this.
    unsafe { Bigarray::write(array.slot(1).cast(), data, flags, dimensions) };
    array
}

/// An array that shares the data of `parent`, from its element `offset` on.
unsafe fn view(parent: Value, flags: usize, offset: usize, dimensions: &[usize]) -> Value {
    let parent = Bigarray::of(&parent);
    if parent.flags & (MANAGED | MAPPED) != 0 && parent.owner.load(Acquire).is_null() {
        let owner = Owner::new(parent.data, parent.bytes().len());
        if parent.owner.compare_exchange(ptr::null_mut(), owner, AcqRel, Acquire).is_err() {
            // SAFETY: another domain was first, so nothing else has this box.
            drop(unsafe { Box::from_raw(owner) });
        }
    }
    let owner = parent.owner.load(Acquire);
    // SAFETY: an owner lives while it counts an array. It counts the new one before the parent can be collected.
    if let Some(owner) = unsafe { owner.as_ref() } {
        owner.arrays.fetch_add(1, AcqRel);
    }
    let array = described(flags, parent.data.wrapping_add(offset * parent.kind().size()), dimensions, 0);
    Bigarray::of(&array).owner.swap(owner, AcqRel);
    array
}

/// Frees the data of an array with these flags. A mapping starts at the page that holds its first element.
///
/// # Safety
/// Nothing uses the data any more.
unsafe fn release(flags: usize, data: *mut u8, size: usize) {
    let slack = data as usize % os::page();
    // SAFETY: the caller's promise, and the flags tell where the memory came from.
    unsafe {
        match flags & (MANAGED | MAPPED) {
            MANAGED => os::free(data),
            MAPPED => _ = os::munmap(data as usize - slack, size + slack),
            _ => {}
        }
    }
}

#[unsafe(export_name = "caml_ba_finalize")]
unsafe extern "C" fn finalise(array: Value) {
    let array = Bigarray::of(&array);
    let pointer = array.owner.load(Acquire);
    // SAFETY: the data is freed once, by the last array that shares it, and so is its owner.
    unsafe {
        match pointer.as_ref() {
            None => release(array.flags, array.data, array.count() * array.kind().size()),
            Some(owner) if owner.arrays.fetch_sub(1, AcqRel) > 1 => {
                let was_charged = owner.has_outlived.swap(true, AcqRel);
                customs::note_surviving_memory(if was_charged { 0 } else { owner.size as isize });
            }
            Some(_) => {
                let Owner { data, size, has_outlived, .. } = *Box::from_raw(pointer);
                customs::note_surviving_memory(if has_outlived.into_inner() { -(size as isize) } else { 0 });
                release(array.flags, data, size);
            }
        }
    }
}

/// An array that owns the mapping in which its data starts at `address`.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_of_mapping(flags: Value, dimensions: Value, address: Value) -> Value {
    new(flags.as_usize() | MAPPED, address.as_usize() as *mut u8, &checked_dimensions(dimensions, "Unix.map_file"))
}

unsafe fn checked_dimensions(dimensions: Value, function: &str) -> Vec<usize> {
    if dimensions.size() > MAX_RANK {
        fail::invalid_argument([function, ": bad number of dimensions"].concat())
    }
    if dimensions.fields().iter().any(|dimension| dimension.as_int() < 0) {
        fail::invalid_argument([function, ": negative dimension"].concat())
    }
    dimensions.fields().iter().map(|dimension| dimension.as_usize()).collect()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_create(kind: Value, layout: Value, dimensions: Value) -> Value {
    let flags = kind.as_usize() | (layout.as_usize() * FORTRAN_LAYOUT);
    new(flags, ptr::null_mut(), &checked_dimensions(dimensions, "Bigarray.create"))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_alloc(flags: c_int, rank: c_int, data: *mut u8, dimensions: Array<usize>) -> Value {
    // Stubs pass the dimensions of another array, which may move.
    let dimensions = dimensions.first(rank as usize).to_vec();
    new(flags as usize, data, &dimensions)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_mapped_alloc(
    flags: c_int,
    rank: c_int,
    data: *mut u8,
    dimensions: Array<usize>,
) -> Value {
    caml_ba_alloc(flags | MAPPED as c_int, rank, data, dimensions)
}

/// `caml_ba_alloc_dims`.
///
/// # Safety
/// The arguments are those of `caml_ba_alloc`, with each dimension on its own.
pub unsafe extern "C" fn with_dimensions(arguments: &mut Variadic) -> Value {
    // SAFETY: the caller's promise.
    let (flags, rank, data) = unsafe { (arguments.next::<c_int>(), arguments.next::<c_int>(), arguments.next()) };
    // SAFETY: likewise.
    let dimensions: Vec<usize> = (0..rank).map(|_| unsafe { arguments.next() }).collect();
    new(flags as usize, data, &dimensions)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_byte_size(array: &Bigarray) -> usize {
    array.bytes().len()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_num_elts(array: &Bigarray) -> usize {
    array.count()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_num_dims(array: Value) -> Value {
    Value::usize(Bigarray::of(&array).rank)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_dim(array: Value, index: Value) -> Value {
    let dimension = Bigarray::of(&array).dimensions().get(index.as_usize());
    Value::usize(*dimension.unwrap_or_else(|| fail::invalid_argument("Bigarray.dim")))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_kind(array: Value) -> Value {
    Value::usize(Bigarray::of(&array).flags & KIND_BITS)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_layout(array: Value) -> Value {
    Value::bool(Bigarray::of(&array).is_fortran())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_change_layout(array: Value, layout: Value) -> Value {
    if layout == caml_ba_layout(array) {
        return array;
    }
    let reversed: Vec<_> = Bigarray::of(&array).dimensions().iter().rev().copied().collect();
    view(array, Bigarray::of(&array).flags ^ FORTRAN_LAYOUT, 0, &reversed)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_reshape(array: Value, dimensions: Value) -> Value {
    let dimensions = checked_dimensions(dimensions, "Bigarray.reshape");
    let count = dimensions.iter().fold(1usize, |count, &dimension| count.saturating_mul(dimension));
    if count != Bigarray::of(&array).count() {
        fail::invalid_argument("Bigarray.reshape: size mismatch")
    }
    view(array, Bigarray::of(&array).flags, 0, &dimensions)
}

/// Narrows the dimension that varies slowest.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_sub(array: Value, start: Value, length: Value) -> Value {
    let whole = Bigarray::of(&array);
    let (start, length) = (start.as_int() - isize::from(whole.is_fortran()), length.as_int());
    let mut dimensions = whole.dimensions().to_vec();
    let slowest = if whole.is_fortran() { dimensions.last_mut() } else { dimensions.first_mut() };
    let Some(slowest) = slowest.filter(|slowest| start >= 0 && length >= 0 && start + length <= **slowest as isize)
    else {
        fail::invalid_argument("Bigarray.sub: bad sub-array")
    };
    let stride = whole.count().checked_div(*slowest).unwrap_or(0);
    *slowest = length as usize;
    view(array, whole.flags, start as usize * stride, &dimensions)
}

/// Fixes the indices that vary slowest.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_slice(array: Value, indices: Value) -> Value {
    let (whole, indices) = (Bigarray::of(&array), indices.fields());
    let Some(free) = whole.rank.checked_sub(indices.len()) else {
        fail::invalid_argument("Bigarray.slice: too many indices")
    };
    let (first_fixed, first_free) = if whole.is_fortran() { (free, 0) } else { (0, indices.len()) };
    let slice = whole.offset(first_fixed, indices);
    let dimensions = whole.dimensions()[first_free..][..free].to_vec();
    view(array, whole.flags, slice * dimensions.iter().product::<usize>(), &dimensions)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ba_blit(source: Value, target: Value) -> Value {
    let (source, target) = (Bigarray::of(&source), Bigarray::of(&target));
    if source.dimensions() != target.dimensions() {
        fail::invalid_argument("Bigarray.blit: dimension mismatch")
    }
    // SAFETY: the arrays have one kind and one shape.
    unsafe { ptr::copy(source.data, target.data, source.bytes().len()) };
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_output_bigarray(channel: Value, array: Value, start: Value, length: Value) -> Value {
    let _alive = Root::new(array);
    let bytes = &Bigarray::of(&array).bytes()[start.as_usize()..][..length.as_usize()];
    channels::write(channel, bytes)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_input_bigarray(channel: Value, array: Value, start: Value, length: Value) -> Value {
    let array = Root::new(array);
    channels::read_some(channel, length, |ready| Bigarray::of(&array.get()).write_bytes(start.as_usize(), ready))
}
