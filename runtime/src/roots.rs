//! The values that Rust code, C code and top-level slots keep alive across collections.

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::frames;
use crate::lock::Lock;
use crate::state::{State, state};
use crate::value::Value;

/// A value that stays alive, and follows its block, until this is dropped or an exception passes. It is an index in
/// its thread's locals, where one that is dropped out of order is `VACANT` until those above it go.
pub struct Root(usize, PhantomData<*const State>);

const VACANT: Value = Value(0);

impl Root {
    pub unsafe fn new(value: Value) -> Self {
        let mut locals = state().locals.borrow_mut();
        locals.push(value);
        Self(locals.len() - 1, PhantomData)
    }

    pub unsafe fn get(&self) -> Value {
        state().locals.borrow()[self.0]
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        // SAFETY: a root is dropped by the thread that made it, which has a record.
        let mut locals = unsafe { state() }.locals.borrow_mut();
        locals[self.0] = VACANT;
        while locals.pop_if(|last| *last == VACANT).is_some() {}
    }
}

/// A root that all domains share, and that lasts for good. It starts as `()`.
#[repr(transparent)]
pub struct StaticRoot(AtomicUsize);

impl StaticRoot {
    pub const fn new() -> Self {
        Self(AtomicUsize::new(Value::UNIT.0))
    }

    pub fn get(&self) -> Value {
        Value(self.0.load(Ordering::Acquire))
    }

    pub unsafe fn replace(&'static self, value: Value) -> Value {
        caml_register_generational_global_root(self.0.as_ptr().cast());
        Value(self.0.swap(value.0, Ordering::AcqRel))
    }
}

/// A root that one thread may hand to another.
pub struct SentRoot(Box<AtomicUsize>);

impl SentRoot {
    pub unsafe fn new(value: Value) -> Self {
        let root = Box::new(AtomicUsize::new(value.0));
        caml_register_generational_global_root(root.as_ptr().cast());
        Self(root)
    }

    pub fn into_value(self) -> Value {
        Value(self.0.load(Ordering::Relaxed))
    }
}

impl Drop for SentRoot {
    fn drop(&mut self) {
        caml_remove_generational_global_root(self.0.as_ptr().cast());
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
pub unsafe fn protect<R>(values: &mut [Value], work: impl FnOnce() -> R) -> R {
    let mut tables = [ptr::null_mut(); 5];
    tables[0] = values.as_mut_ptr();
    let block = RootBlock { next: state().root_blocks.get(), table_count: 1, table_length: values.len(), tables };
    state().root_blocks.set(&block);
    let result = work();
    state().root_blocks.set(block.next);
    result
}

/// The local roots at some moment, to go back to when an exception discards the frames that made later ones.
#[derive(Clone, Copy)]
pub(crate) struct Checkpoint {
    locals: usize,
    blocks: *const RootBlock,
}

impl Checkpoint {
    pub unsafe fn now() -> Self {
        Self { locals: state().locals.borrow().len(), blocks: state().root_blocks.get() }
    }

    pub unsafe fn restore(self) {
        state().locals.borrow_mut().truncate(self.locals);
        state().root_blocks.set(self.blocks);
    }
}

/// The addresses of the roots that belong to no thread.
struct Globals {
    /// Top-level slots, which are filled once. Those from `old_slots` on may hold young blocks.
    slots: Vec<usize>,
    old_slots: usize,
    /// Roots that may change at any time without notice.
    plain: BTreeSet<usize>,
    /// Roots whose changes are announced, and those among them that changed since the last minor collection.
    generational: BTreeSet<usize>,
    changed: BTreeSet<usize>,
}

static GLOBALS: Lock<Globals> = Lock::new(Globals {
    slots: Vec::new(),
    old_slots: 0,
    plain: BTreeSet::new(),
    generational: BTreeSet::new(),
    changed: BTreeSet::new(),
});

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_register_slot(slot: *mut Value) {
    GLOBALS.lock().slots.push(slot as usize);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_register_global_root(root: *mut Value) {
    GLOBALS.lock().plain.insert(root as usize);
}

#[unsafe(no_mangle)]
extern "C" fn caml_remove_global_root(root: *mut Value) {
    GLOBALS.lock().plain.remove(&(root as usize));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_register_generational_global_root(root: *mut Value) {
    let mut globals = GLOBALS.lock();
    globals.generational.insert(root as usize);
    globals.changed.insert(root as usize);
}

#[unsafe(no_mangle)]
extern "C" fn caml_remove_generational_global_root(root: *mut Value) {
    let mut globals = GLOBALS.lock();
    globals.generational.remove(&(root as usize));
    globals.changed.remove(&(root as usize));
}

#[unsafe(no_mangle)]
extern "C" fn caml_modify_generational_global_root(root: &mut Value, value: Value) {
    *root = value;
    if value.is_young() {
        GLOBALS.lock().changed.insert(ptr::from_mut(root) as usize);
    }
}

/// Which roots a collection needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Those that may hold young blocks. Visiting them counts as promoting those.
    Young,
    All,
}

unsafe fn visit_slot(slot: *mut Value, visit: &mut impl FnMut(&mut Value)) {
    // SAFETY: a root stays valid while it is registered, and only the collector runs.
    let root = unsafe { &mut *slot };
    // C code commonly registers a zeroed variable before it sets it.
    if *root != VACANT {
        visit(root);
    }
}

/// Visits the roots that belong to no thread, while the world is stopped.
pub(crate) unsafe fn for_each_global(scope: Scope, visit: &mut impl FnMut(&mut Value)) {
    let globals = &mut *GLOBALS.lock();
    let (slots, generational) = match scope {
        Scope::Young => (&globals.slots[globals.old_slots..], &globals.changed),
        Scope::All => (&globals.slots[..], &globals.generational),
    };
    slots.iter().chain(&globals.plain).chain(generational).for_each(|&slot| visit_slot(slot as *mut Value, visit));
    if scope == Scope::Young {
        globals.old_slots = globals.slots.len();
        globals.changed.clear();
    }
}

/// Visits a thread's roots, while the world is stopped. Returns the depth of its stack in bytes.
pub(crate) unsafe fn for_each_of(thread: &State, visit: &mut impl FnMut(&mut Value)) -> usize {
    let mut visit = |slot: *mut Value| visit_slot(slot, visit);
    thread.locals.borrow_mut().iter_mut().for_each(|root| visit(root));
    visit(thread.backtrace.exception.as_ptr());
    visit(thread.descriptor.as_ptr());
    thread.samples.for_each_slot(&mut visit);

    let mut next = thread.root_blocks.get();
    // SAFETY: a block is unlinked before its frame ends.
    while let Some(block) = unsafe { next.as_ref() } {
        for table in &block.tables[..block.table_count] {
            (0..block.table_length).for_each(|index| visit(table.wrapping_add(index)));
        }
        next = block.next;
    }

    let mut outermost = thread.exit_frame.get();
    for frame in frames::stack(thread) {
        frame.for_each_slot(&mut visit);
        outermost = frame.pointer;
    }
    outermost - thread.exit_frame.get()
}
