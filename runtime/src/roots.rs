//! The values that Rust code, C code and top-level slots keep alive across collections.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ptr;

use crate::state::{Global, STATE};
use crate::value::Value;

/// A value that stays alive, and follows its block, until this is dropped or an exception passes.
pub struct Root(usize);

/// The slots of [`Root`]s. One that is dropped out of order is `VACANT` until those above it go.
static LOCALS: Global<RefCell<Vec<Value>>> = Global::new(RefCell::new(Vec::new()));
const VACANT: Value = Value(0);

impl Root {
    pub fn new(value: Value) -> Self {
        let mut locals = LOCALS.borrow_mut();
        locals.push(value);
        Self(locals.len() - 1)
    }

    pub fn get(&self) -> Value {
        LOCALS.borrow()[self.0]
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        let mut locals = LOCALS.borrow_mut();
        locals[self.0] = VACANT;
        while locals.pop_if(|last| *last == VACANT).is_some() {}
    }
}

/// A link in the chain of arrays of roots on the stack. `CAMLparam` and `CAMLlocal` make these too.
#[repr(C)]
pub struct RootBlock {
    next: *const RootBlock,
    table_count: usize,
    table_length: usize,
    tables: [*mut Value; 5],
}

/// Runs `work`, which may collect, and updates `values` in place.
#[inline]
pub fn protect<R>(values: &mut [Value], work: impl FnOnce() -> R) -> R {
    let mut tables = [ptr::null_mut(); 5];
    tables[0] = values.as_mut_ptr();
    let block = RootBlock { next: STATE.root_blocks.get(), table_count: 1, table_length: values.len(), tables };
    STATE.root_blocks.set(&block);
    let result = work();
    STATE.root_blocks.set(block.next);
    result
}

/// The local roots at some moment, to go back to when an exception discards the frames that made later ones.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    locals: usize,
    blocks: *const RootBlock,
}

impl Checkpoint {
    pub fn now() -> Self {
        Self { locals: LOCALS.borrow().len(), blocks: STATE.root_blocks.get() }
    }

    pub fn restore(self) {
        LOCALS.borrow_mut().truncate(self.locals);
        STATE.root_blocks.set(self.blocks);
    }
}

struct Globals {
    /// Top-level slots, which are filled once. Those from `old_slots` on may hold young blocks.
    slots: Vec<*mut Value>,
    old_slots: usize,
    /// Roots that may change at any time without notice.
    plain: BTreeSet<*mut Value>,
    /// Roots whose changes are announced, and those among them that changed since the last minor collection.
    generational: BTreeSet<*mut Value>,
    changed: BTreeSet<*mut Value>,
}

static GLOBALS: Global<RefCell<Globals>> = Global::new(RefCell::new(Globals {
    slots: Vec::new(),
    old_slots: 0,
    plain: BTreeSet::new(),
    generational: BTreeSet::new(),
    changed: BTreeSet::new(),
}));

#[unsafe(no_mangle)]
extern "C" fn caml_register_slot(slot: *mut Value) {
    GLOBALS.borrow_mut().slots.push(slot);
}

/// Makes `root`, which must stay valid until it is removed, a root. For a static `Cell<Value>`, pass `as_ptr()`.
#[unsafe(no_mangle)]
pub(crate) extern "C" fn caml_register_global_root(root: *mut Value) {
    GLOBALS.borrow_mut().plain.insert(root);
}

#[unsafe(no_mangle)]
pub(crate) extern "C" fn caml_remove_global_root(root: *mut Value) {
    GLOBALS.borrow_mut().plain.remove(&root);
}

#[unsafe(no_mangle)]
pub(crate) extern "C" fn caml_register_generational_global_root(root: *mut Value) {
    let mut globals = GLOBALS.borrow_mut();
    globals.generational.insert(root);
    globals.changed.insert(root);
}

#[unsafe(no_mangle)]
extern "C" fn caml_remove_generational_global_root(root: *mut Value) {
    let mut globals = GLOBALS.borrow_mut();
    globals.generational.remove(&root);
    globals.changed.remove(&root);
}

#[unsafe(no_mangle)]
pub(crate) extern "C" fn caml_modify_generational_global_root(root: &mut Value, value: Value) {
    *root = value;
    if value.is_young() {
        GLOBALS.borrow_mut().changed.insert(root);
    }
}

/// Which roots a collection needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Those that may hold young blocks. Visiting them counts as promoting those.
    Young,
    All,
}

/// Visits the roots that this module keeps.
pub(crate) fn for_each(scope: Scope, visit: &mut impl FnMut(&mut Value)) {
    let mut visit_slot = |slot: *mut Value| {
        // SAFETY: a root stays valid while it is registered.
        let root = unsafe { &mut *slot };
        // C code commonly registers a zeroed variable before it sets it.
        if *root != VACANT {
            visit(root);
        }
    };
    LOCALS.borrow_mut().iter_mut().for_each(|root| visit_slot(root));

    let mut next = STATE.root_blocks.get();
    // SAFETY: a block is unlinked before its frame ends.
    while let Some(block) = unsafe { next.as_ref() } {
        for table in &block.tables[..block.table_count] {
            (0..block.table_length).for_each(|index| visit_slot(table.wrapping_add(index)));
        }
        next = block.next;
    }

    let globals = &mut *GLOBALS.borrow_mut();
    let (slots, generational) = match scope {
        Scope::Young => (&globals.slots[globals.old_slots..], &globals.changed),
        Scope::All => (&globals.slots[..], &globals.generational),
    };
    slots.iter().chain(&globals.plain).chain(generational).copied().for_each(visit_slot);
    if scope == Scope::Young {
        globals.old_slots = globals.slots.len();
        globals.changed.clear();
    }
}
