//! OCaml values: tagged integers, and pointers to the first field of a block.
//!
//! Accessors trust the crate's contract that a value has the shape that its OCaml type promises.

use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
use std::ffi::c_char;
use std::slice;

use crate::heap;
use crate::layout::{Header, WORD, closure, nursery, tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value(pub(crate) usize);

impl Value {
    pub const UNIT: Self = Self::int(0);
    pub const FALSE: Self = Self::int(0);
    pub const NONE: Self = Self::int(0);

    pub const fn int(n: isize) -> Self {
        Self((n as usize) << 1 | 1)
    }

    pub const fn usize(n: usize) -> Self {
        Self::int(n as isize)
    }

    pub const fn bool(b: bool) -> Self {
        Self::int(b as isize)
    }

    pub const fn is_int(self) -> bool {
        self.0 & 1 == 1
    }

    pub const fn is_block(self) -> bool {
        !self.is_int()
    }

    pub const fn is_young(self) -> bool {
        nursery::holds(self.0)
    }

    pub const fn as_int(self) -> isize {
        self.0 as isize >> 1
    }

    /// An integer that is known not to be negative, such as an index.
    pub const fn as_usize(self) -> usize {
        self.as_int() as usize
    }

    pub const fn as_bool(self) -> bool {
        self.0 != Self::FALSE.0
    }

    pub fn as_option(self) -> Option<Value> {
        self.is_block().then(|| self.field(0))
    }

    /// The address of a field.
    pub fn slot(self, index: usize) -> *mut Value {
        (self.0 as *mut Value).wrapping_add(index)
    }

    pub fn header(self) -> Header {
        // SAFETY: a header precedes every block.
        unsafe { *(self.0 as *const Header).sub(1) }
    }

    pub fn set_header(self, header: Header) {
        // SAFETY: a header precedes every block.
        unsafe { *(self.0 as *mut Header).sub(1) = header }
    }

    /// Starts loading a block's header into the cache.
    pub fn prefetch(self) {
        // SAFETY: prefetching never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(self.0.wrapping_sub(WORD) as *const i8) }
    }

    pub fn tag(self) -> u8 {
        self.header().tag()
    }

    /// The number of fields, which is also the length of an array of any kind.
    pub fn size(self) -> usize {
        self.header().size()
    }

    pub fn field(self, index: usize) -> Value {
        // SAFETY: the block has this field, by the crate's contract.
        unsafe { *self.slot(index) }
    }

    /// Stores through the write barrier. It never collects.
    pub fn set_field(self, index: usize, value: Value) {
        if value.is_young() && !self.is_young() && !self.field(index).is_young() {
            heap::remember(self.slot(index));
        }
        self.set_field_unrecorded(index, value);
    }

    /// Stores without the barrier: for a young or unscanned block, or a value that is not young.
    pub fn set_field_unrecorded(self, index: usize, value: Value) {
        // SAFETY: the block has this field, by the crate's contract.
        unsafe { *self.slot(index) = value }
    }

    /// The fields, until the next allocation.
    pub fn fields<'a>(self) -> &'a [Value] {
        // SAFETY: the header gives the block's extent.
        unsafe { slice::from_raw_parts(self.slot(0), self.size()) }
    }

    /// The fields, until the next allocation. Stores bypass the barrier.
    pub fn fields_mut<'a>(self) -> &'a mut [Value] {
        // SAFETY: the header gives the block's extent.
        unsafe { slice::from_raw_parts_mut(self.slot(0), self.size()) }
    }

    /// The elements of a list, until the next allocation.
    pub fn list(self) -> impl Iterator<Item = Value> {
        let cell = |list: Value| list.is_block().then_some(list);
        std::iter::successors(cell(self), move |list| cell(list.field(1))).map(|list| list.field(0))
    }

    pub fn as_float(self) -> f64 {
        self.float_field(0)
    }

    pub fn float_field(self, index: usize) -> f64 {
        f64::from_bits(self.field(index).0 as u64)
    }

    pub fn set_float_field(self, index: usize, x: f64) {
        self.set_field_unrecorded(index, Value(x.to_bits() as usize));
    }

    pub fn string_length(self) -> usize {
        let size = self.size();
        size * WORD - 1 - (self.field(size - 1).0 >> 56)
    }

    /// The contents of a string, until the next allocation.
    pub fn bytes<'a>(self) -> &'a [u8] {
        // SAFETY: the length lies within the block.
        unsafe { slice::from_raw_parts(self.0 as *const u8, self.string_length()) }
    }

    /// The contents of a byte sequence, until the next allocation.
    pub fn bytes_mut<'a>(self) -> &'a mut [u8] {
        // SAFETY: the length lies within the block.
        unsafe { slice::from_raw_parts_mut(self.0 as *mut u8, self.string_length()) }
    }

    /// A string as C sees it, until the next allocation. Padding always ends it with a zero.
    pub fn as_c_string(self) -> *const c_char {
        self.0 as *const c_char
    }

    /// The index of the first field that holds a value, in a block whose tag is below [`tag::NO_SCAN`].
    pub fn first_scanned(self) -> usize {
        if self.tag() == tag::CLOSURE { self.closure_environment() } else { 0 }
    }

    /// The index at which a closure's environment starts.
    pub fn closure_environment(self) -> usize {
        closure::environment(self.field(closure::INFO).0)
    }
}
