//! The write barrier, and its remembered set: the fields outside the nurseries that the collector must look at again.
//!
//! Those are the fields that may hold young blocks and, while the major heap is being marked, all fields in which a
//! block was stored. Each field that does hold a young block is in some domain's set, so a store over one adds nothing.
//!
//! The test in line is one signed comparison of the value with [`barrier`]. The nurseries lie above the rest of the
//! heap, so few other values pass it.

use std::cell::{Cell, RefCell};

use super::nursery::Area;
use super::pace;
use crate::layout::WORD;
use crate::machine;
use crate::state::state;
use crate::value::Value;

/// The address of a field.
pub type Field = usize;

/// The barrier of a thread while the major heap is being marked.
pub const EVERY_VALUE: isize = isize::MIN;

/// The most entries between two looks at the size of the set.
const WINDOW: usize = 32 << 10;
/// The sizes at which the set asks for a collection, which a program that stores without allocating would never have.
const MOST_ENTRIES: usize = 1 << 20;
const MOST_ENTRIES_TO_MARK: usize = 64 << 10;

/// The set of the domain that a thread holds. The barrier's assembly appends at `next`, in the storage's spare room.
#[repr(C)]
#[derive(Default)]
pub struct Remembered {
    pub next: Cell<usize>,
    pub end: Cell<usize>,
    storage: RefCell<Vec<Field>>,
}

impl Remembered {
    pub(super) unsafe fn adopt(&self, mut fields: Vec<Field>) {
        let spare = fields.spare_capacity_mut();
        self.next.set(spare.as_mut_ptr() as usize);
        self.end.set(self.next.get() + spare.len().min(WINDOW) * WORD);
        self.storage.replace(fields);
    }

    pub(super) unsafe fn surrender(&self) -> Vec<Field> {
        let mut fields = self.storage.take();
        // SAFETY: the entries below `next` have been written.
        unsafe { fields.set_len((self.next.take() - fields.as_ptr() as usize) / WORD) };
        self.end.take();
        fields
    }

    #[cold]
    unsafe fn make_room(&self) {
        let mut fields = self.surrender();
        if fields.len() >= if pace::is_marking() { MOST_ENTRIES_TO_MARK } else { MOST_ENTRIES } {
            super::request_collection();
        }
        fields.reserve(WINDOW / 8);
        self.adopt(fields);
    }
}

/// Visits the fields of a set, which are scattered, so it asks for each some time before.
#[inline]
pub(super) fn visit(fields: &[Field], mut visit: impl FnMut(*mut Value)) {
    const AHEAD: usize = 8;
    for (position, &field) in fields.iter().enumerate() {
        fields.get(position + AHEAD).inspect(|&&later| machine::prefetch(later));
        visit(field as *mut Value);
    }
}

pub(super) fn barrier() -> isize {
    if pace::is_marking() { EVERY_VALUE } else { Area::get().0 as isize }
}

#[inline]
pub unsafe extern "C" fn remember(field: *mut Value) {
    let set = &state().remembered;
    if set.next == set.end {
        set.make_room();
    }
    // SAFETY: `next` is below `end`, within the storage.
    unsafe { *(set.next.get() as *mut Field) = field as Field };
    set.next.set(set.next.get() + WORD);
}

/// Whether storing this value needs no barrier.
#[inline]
pub unsafe fn ignores(value: Value) -> bool {
    value.is_int() || !(value.is_young() || state().barrier.get() == EVERY_VALUE)
}

/// The barrier, as `machine` has it in assembly for generated code.
#[inline]
pub unsafe fn before_store(field: *mut Value, value: Value) {
    let field = Value(field as usize);
    if !ignores(value) && !field.is_young() && !field.field(0).is_young() {
        remember(field.slot(0));
    }
}

/// The barrier for all the fields of a new block. Marking has not reached it yet, so only young values matter.
#[inline]
pub unsafe fn after_initialising(block: Value) {
    if !block.is_young() {
        remember_young_fields(block);
    }
}

#[unsafe(export_name = "caml_remember_young_fields")]
unsafe extern "C" fn remember_young_fields(block: Value) {
    block.for_each_slot(|slot| {
        if !block.is_young() && Value(slot as usize).field(0).is_young() {
            remember(slot);
        }
    });
}
