//! The remembered set: the fields outside the nursery that may hold young blocks.
//!
//! Every such field that does hold one is in the set, so a store over a young block adds nothing.

use std::cell::{Cell, RefCell};
use std::ptr;

use crate::state::Global;
use crate::value::Value;

type Field = *mut Value;

/// The write barrier's assembly appends at `next`, within `storage`.
#[repr(C)]
pub struct Remembered {
    pub next: Cell<*mut Field>,
    pub end: Cell<*mut Field>,
    storage: RefCell<Vec<Field>>,
}

pub static TABLE: Global<Remembered> = Global::new(Remembered {
    next: Cell::new(ptr::null_mut()),
    end: Cell::new(ptr::null_mut()),
    storage: RefCell::new(Vec::new()),
});

const MIN_CAPACITY: usize = 32 << 10;

impl Remembered {
    fn len(&self, storage: &[Field]) -> usize {
        storage.len() - (self.end.get() as usize - self.next.get() as usize) / size_of::<Field>()
    }

    fn set_len(&self, storage: &mut [Field], len: usize) {
        let free = storage[len..].as_mut_ptr_range();
        self.next.set(free.start);
        self.end.set(free.end);
    }

    /// The barrier cannot collect, and a loop that does not allocate can add the same fields for ever. So a full table
    /// first sheds what is stale or repeated.
    #[cold]
    fn make_room(&self) {
        let mut storage = self.storage.borrow_mut();
        let mut capacity = storage.len().max(MIN_CAPACITY);
        // SAFETY: no major collection has freed anything since these fields were added.
        storage.retain(|&field| unsafe { *field }.is_young());
        storage.sort_unstable();
        storage.dedup();
        let len = storage.len();
        if len > capacity / 4 {
            capacity *= 2;
        }
        storage.resize(capacity, ptr::null_mut());
        self.set_len(&mut storage, len);
    }
}

/// Adds a field that holds a young block, or is about to.
#[inline]
pub extern "C" fn remember(field: Field) {
    if TABLE.next == TABLE.end {
        TABLE.make_room();
    }
    // SAFETY: `next` is below `end`, within the storage.
    unsafe { TABLE.next.get().write(field) };
    TABLE.next.set(TABLE.next.get().wrapping_add(1));
}

/// Visits the fields, and empties the set.
pub fn drain(mut visit: impl FnMut(&mut Value)) {
    let mut storage = TABLE.storage.borrow_mut();
    for &field in &storage[..TABLE.len(&storage)] {
        // SAFETY: no major collection has freed anything since the field was added.
        visit(unsafe { &mut *field });
    }
    TABLE.set_len(&mut storage, 0);
}
