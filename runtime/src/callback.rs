//! Calling OCaml closures from the runtime, and the values that OCaml code registers by name.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ptr;

use crate::layout::closure::MAX_ARITY;
use crate::roots::{self, Checkpoint};
use crate::state::{Global, STATE};
use crate::value::Value;
use crate::{fail, machine};

/// One entry from the runtime into OCaml code that has not yet returned.
pub(crate) struct Entry {
    pub previous: *const Entry,
    /// Where the OCaml frames beneath this entry end, or 0 if there are none.
    pub exit_frame: usize,
    roots: Checkpoint,
}

pub(crate) static INNERMOST_ENTRY: Global<Cell<*const Entry>> = Global::new(Cell::new(ptr::null()));

/// Forgets the local roots of every primitive that a raise is about to leave.
pub(crate) fn discard_local_roots() {
    // SAFETY: an entry is unlinked before its frame ends.
    if let Some(entry) = unsafe { INNERMOST_ENTRY.get().as_ref() } {
        entry.roots.restore();
    }
}

/// Applies a closure to at least one argument. The error is the exception that it raised.
pub fn try_call(closure: Value, arguments: &[Value]) -> Result<Value, Value> {
    if arguments.len() > MAX_ARITY {
        let mut rest = arguments[MAX_ARITY..].to_vec();
        let closure = roots::protect(&mut rest, || try_call(closure, &arguments[..MAX_ARITY]))?;
        return try_call(closure, &rest);
    }
    let entry = Entry { previous: INNERMOST_ENTRY.get(), exit_frame: STATE.exit_frame.get(), roots: Checkpoint::now() };
    INNERMOST_ENTRY.set(&entry);
    // SAFETY: the closure takes these arguments, by the crate's contract, and they number at most `MAX_ARITY`.
    let outcome = unsafe { machine::enter(closure, arguments.as_ptr(), arguments.len()) };
    INNERMOST_ENTRY.set(entry.previous);
    STATE.exit_frame.set(entry.exit_frame);
    if outcome.raised == 0 { Ok(outcome.value) } else { Err(outcome.value) }
}

/// Applies a closure, and lets its exception pass through the caller.
pub fn call(closure: Value, arguments: &[Value]) -> Value {
    try_call(closure, arguments).unwrap_or_else(|exception| fail::raise(exception))
}

/// C code keeps the addresses of these cells, so they are never freed.
type NamedValues = BTreeMap<Vec<u8>, &'static Cell<Value>>;
static NAMED: Global<RefCell<NamedValues>> = Global::new(RefCell::new(BTreeMap::new()));

pub(crate) fn named_cell(name: &[u8]) -> Option<&'static Cell<Value>> {
    NAMED.borrow().get(name).copied()
}

/// What `Callback.register` last gave this name.
pub fn named(name: &str) -> Option<Value> {
    named_cell(name.as_bytes()).map(Cell::get)
}

#[unsafe(no_mangle)]
extern "C" fn caml_register_named_value(name: Value, value: Value) -> Value {
    let mut named = NAMED.borrow_mut();
    let cell = named.entry(name.bytes().to_vec()).or_insert_with(|| Box::leak(Box::new(Cell::new(value))));
    cell.set(value);
    roots::caml_register_generational_global_root(cell.as_ptr());
    Value::UNIT
}
