//! The write barrier, the major heap and memory outside it: `memory.h` and `gc_ctrl.h`.

use std::ffi::{c_int, c_uint};

use super::values::bytes_for_share;
use super::{Text, export};
use crate::heap::{Goal, customs, statistics};
use crate::layout::WORD;
use crate::value::Value;
use crate::{alloc, fail, heap, os, roots};

/// `struct pannier_words`.
#[repr(C)]
struct Words {
    minor: usize,
    promoted: usize,
    major: usize,
    heap: usize,
    top_heap: usize,
}

export! {
    fn caml_alloc_shr(size: usize, tag: c_uint) -> Value { alloc::cleared(alloc::old_uninitialised(size, tag as u8)) }
    fn caml_alloc_shr_reserved(size: usize, tag: c_uint, _reserved: usize) -> Value { caml_alloc_shr(size, tag) }
    fn caml_alloc_shr_noexc(size: usize, tag: c_uint) -> Value {
        let block = if size == 0 { Some(alloc::atom(tag as u8)) } else { heap::allocate_old(size, tag as u8) };
        block.map_or(Value(0), |value| alloc::cleared(value))
    }
    fn caml_modify(field: *mut Value, value: Value) { Value(field as usize).set_field(0, value) }
    fn caml_initialize(field: *mut Value, value: Value) {
        caml_modify(field, Value::UNIT);
        caml_modify(field, value);
    }
    fn caml_check_urgent_gc(value: Value) -> Value {
        let mut value = [value];
        roots::protect(&mut value, || heap::collect_if_due());
        value[0]
    }
    fn caml_minor_collection() { heap::collect(Goal::Minor) }
    fn caml_atomic_cas_field(block: Value, index: usize, expected: Value, value: Value) -> c_int {
        block.compare_and_set_field(index, expected, value).into()
    }

    fn caml_adjust_gc_speed(used: usize, allowance: usize) { heap::charge(bytes_for_share(used, allowance)) }
    fn caml_adjust_minor_gc_speed(used: usize, allowance: usize) {
        customs::charge_young(bytes_for_share(used, allowance))
    }
    fn caml_alloc_dependent_memory(bytes: usize) { heap::charge(bytes) }
    fn caml_free_dependent_memory(bytes: usize) { heap::refund(bytes) }

    fn caml_count_words(words: &mut Words) {
        let (totals, heap) = (statistics::of_this_domain(), statistics::heap_bytes());
        let top_heap = statistics::cycles().top_heap.max(heap);
        let [minor, promoted, major, heap, top_heap] =
            [totals.minor, totals.promoted, totals.major, heap, top_heap].map(|bytes| bytes / WORD);
        *words = Words { minor, promoted, major, heap, top_heap };
    }
}

unsafe fn or_raise(memory: *mut u8, bytes: usize) -> *mut u8 {
    if memory.is_null() && bytes > 0 { fail::out_of_memory() } else { memory }
}

export! {
    fn caml_stat_alloc_noexc(bytes: usize) -> *mut u8 { os::malloc(bytes) }
    fn caml_stat_alloc(bytes: usize) -> *mut u8 { or_raise(os::malloc(bytes), bytes) }
    fn caml_stat_calloc_noexc(count: usize, bytes: usize) -> *mut u8 { os::calloc(count, bytes) }
    fn caml_stat_resize_noexc(memory: *mut u8, bytes: usize) -> *mut u8 {
        // SAFETY: the caller owns this memory, which came from `malloc`.
        unsafe { os::realloc(memory, bytes) }
    }
    fn caml_stat_resize(memory: *mut u8, bytes: usize) -> *mut u8 {
        or_raise(caml_stat_resize_noexc(memory, bytes), bytes)
    }
    pub(super) fn caml_stat_free(memory: *mut u8) {
        // SAFETY: the caller gives up this memory, which came from `malloc`.
        unsafe { os::free(memory) }
    }
    fn caml_stat_strdup_noexc(string: Text) -> *mut u8 { os::c_copy(string.as_ref()) }
    fn caml_stat_strdup(string: Text) -> *mut u8 { or_raise(caml_stat_strdup_noexc(string), 1) }
    fn caml_stat_alloc_aligned_noexc(bytes: usize, offset: c_int, whole: &mut *mut u8) -> *mut u8 {
        *whole = os::malloc(bytes.saturating_add(os::page()));
        let padding = (*whole as usize).wrapping_add_signed(offset as isize).wrapping_neg() % os::page();
        if whole.is_null() { *whole } else { whole.wrapping_add(padding) }
    }
    fn caml_stat_alloc_aligned(bytes: usize, offset: c_int, whole: &mut *mut u8) -> *mut u8 {
        or_raise(caml_stat_alloc_aligned_noexc(bytes, offset, whole), 1)
    }
}
