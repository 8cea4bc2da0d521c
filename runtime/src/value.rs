//! OCaml values: tagged integers, and pointers to the first field of a block.

use std::ffi::c_char;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{ptr, slice};

use crate::heap::{nursery, remembered};
use crate::layout::{Header, WORD, closure, tag};
use crate::{fibers, machine};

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

    pub fn is_young(self) -> bool {
        nursery::Area::get().holds(self)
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

    pub unsafe fn as_option(self) -> Option<Value> {
        self.is_block().then(|| self.field(0))
    }

    /// The address of a field.
    pub fn slot(self, index: usize) -> *mut Value {
        (self.0 as *mut Value).wrapping_add(index)
    }

    pub unsafe fn header(self) -> Header {
        // SAFETY: a header precedes every block.
        unsafe { *(self.0 as *const Header).sub(1) }
    }

    pub unsafe fn set_header(self, header: Header) {
        // SAFETY: a header precedes every block.
        unsafe { *(self.0 as *mut Header).sub(1) = header }
    }

    /// The header, for a change that other domains may be making too.
    pub unsafe fn shared_header(&self) -> &AtomicUsize {
        // SAFETY: a header precedes every block, and is aligned.
        unsafe { AtomicUsize::from_ptr((self.0 as *mut usize).sub(1)) }
    }

    /// Changes part of the header of an old block: another domain may be changing its tag or its colour.
    pub unsafe fn change_header(self, change: impl Fn(Header) -> Header) {
        let _ =
            self.shared_header().fetch_update(Ordering::SeqCst, Ordering::SeqCst, |word| Some(change(Header(word)).0));
    }

    /// Starts loading a block's header into the cache.
    pub fn prefetch(self) {
        machine::prefetch(self.0.wrapping_sub(WORD));
    }

    pub unsafe fn tag(self) -> u8 {
        self.header().tag()
    }

    /// The tag of a block that may be lazy. Fields that are read afterwards are at least as new.
    pub unsafe fn changing_tag(self) -> u8 {
        Header(self.shared_header().load(Ordering::Acquire)).tag()
    }

    /// The number of fields, which is also the length of an array of any kind.
    pub unsafe fn size(self) -> usize {
        self.header().size()
    }

    pub unsafe fn field(self, index: usize) -> Value {
        // SAFETY: the block has this field, by the crate's contract.
        unsafe { *self.slot(index) }
    }

    /// Stores through the write barrier. It never collects. A domain that reads the value finds it initialised.
    pub unsafe fn set_field(self, index: usize, value: Value) {
        remembered::before_store(self.slot(index), value);
        self.shared_field(index).store(value.0, Ordering::Release);
    }

    /// A field, for a change that other domains may be making too. A block that is stored needs the barrier first.
    pub unsafe fn shared_field(&self, index: usize) -> &AtomicUsize {
        // SAFETY: the block has this field, by the crate's contract, and it is aligned.
        unsafe { AtomicUsize::from_ptr(self.slot(index).cast()) }
    }

    /// Stores through the write barrier if the field holds `expected`, in one step.
    pub unsafe fn compare_and_set_field(self, index: usize, expected: Value, value: Value) -> bool {
        remembered::before_store(self.slot(index), value);
        self.shared_field(index).compare_exchange(expected.0, value.0, Ordering::SeqCst, Ordering::SeqCst).is_ok()
    }

    /// Stores without the barrier: into a young or unscanned block, or of an integer.
    pub unsafe fn set_field_unrecorded(self, index: usize, value: Value) {
        // SAFETY: the block has this field, by the crate's contract.
        unsafe { *self.slot(index) = value }
    }

    /// The fields, until the next allocation.
    pub unsafe fn fields(&self) -> &[Value] {
        // SAFETY: the header gives the block's extent.
        unsafe { slice::from_raw_parts(self.slot(0), self.size()) }
    }

    /// Copies words into a new block from `start` on, without the barrier.
    #[inline]
    pub unsafe fn initialise(self, start: usize, words: &[Value]) {
        assert!(start + words.len() <= self.size());
        // SAFETY: the range lies within the block.
        unsafe { ptr::copy(words.as_ptr(), self.slot(start), words.len()) }
    }

    /// Sets a range of fields to one word, without the barrier.
    #[inline]
    pub unsafe fn fill(self, range: Range<usize>, word: Value) {
        assert!(range.end <= self.size());
        range.for_each(|index| self.set_field_unrecorded(index, word));
    }

    /// The elements of a list, until the next allocation.
    pub unsafe fn list(self) -> impl Iterator<Item = Value> {
        let cell = |list: Value| list.is_block().then_some(list);
        std::iter::successors(cell(self), move |list| cell(list.field(1))).map(|list| list.field(0))
    }

    pub unsafe fn as_float(self) -> f64 {
        self.float_field(0)
    }

    pub unsafe fn float_field(self, index: usize) -> f64 {
        f64::from_bits(self.field(index).0 as u64)
    }

    pub unsafe fn set_float_field(self, index: usize, x: f64) {
        self.set_field_unrecorded(index, Value(x.to_bits() as usize));
    }

    pub unsafe fn string_length(self) -> usize {
        let size = self.size();
        size * WORD - 1 - (self.field(size - 1).0 >> 56)
    }

    /// The contents of a string, until the next allocation.
    pub unsafe fn bytes(&self) -> &[u8] {
        // SAFETY: the length lies within the block.
        unsafe { slice::from_raw_parts(self.0 as *const u8, self.string_length()) }
    }

    /// Copies `source` into a byte sequence from `start` on.
    #[inline]
    pub unsafe fn write_bytes(self, start: usize, source: &[u8]) {
        assert!(start + source.len() <= self.string_length());
        // SAFETY: the range lies within the block.
        unsafe { ptr::copy(source.as_ptr(), (self.0 as *mut u8).add(start), source.len()) }
    }

    /// A string as C sees it, until the next allocation. Padding always ends it with a zero.
    pub fn as_c_string(self) -> *const c_char {
        self.0 as *const c_char
    }

    /// The index of the first field that holds a value, in a block that is scanned and holds no frames.
    pub unsafe fn first_scanned(self) -> usize {
        if self.tag() == tag::CLOSURE { self.closure_environment() } else { 0 }
    }

    /// Visits the address of each value that a block holds.
    pub unsafe fn for_each_slot(self, mut visit: impl FnMut(*mut Value)) {
        match self.tag() {
            tag::NO_SCAN.. => {}
            tag::FRAMES => fibers::Chunk(self).for_each_slot(&mut visit),
            _ => (self.first_scanned()..self.size()).for_each(|index| visit(self.slot(index))),
        }
    }

    /// The index at which a closure's environment starts.
    pub unsafe fn closure_environment(self) -> usize {
        closure::environment(self.field(closure::INFO).0)
    }
}
