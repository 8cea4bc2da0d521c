//! Calling OCaml closures from the runtime, and the values that OCaml code registers by name.

use std::collections::BTreeMap;
use std::ptr;

use crate::layout::closure::MAX_ARITY;
use crate::lock::Lock;
use crate::roots::{self, Checkpoint, StaticRoot};
use crate::state::state;
use crate::value::Value;
use crate::{fail, machine};

/// One entry from the runtime into OCaml code that has not yet returned.
pub(crate) struct Entry {
    pub previous: *const Entry,
    /// Where the OCaml frames beneath this entry end, or 0 if there are none.
    pub exit_frame: usize,
    roots: Checkpoint,
}

/// Forgets the local roots of every primitive that a raise is about to leave.
pub(crate) unsafe fn discard_local_roots() {
    // SAFETY: an entry is unlinked before its frame ends.
    if let Some(entry) = unsafe { state().entry.get().as_ref() } {
        entry.roots.restore();
    }
}

/// Applies a closure to at least one argument. The error is the exception that it raised.
pub unsafe fn try_call(closure: Value, arguments: &[Value]) -> Result<Value, Value> {
    if arguments.len() > MAX_ARITY {
        let mut rest = arguments[MAX_ARITY..].to_vec();
        let closure = roots::protect(&mut rest, || try_call(closure, &arguments[..MAX_ARITY]))?;
        return try_call(closure, &rest);
    }
    let state = state();
    let entry = Entry { previous: state.entry.get(), exit_frame: state.exit_frame.get(), roots: Checkpoint::now() };
    state.entry.set(&entry);
    // An effect cannot suspend the frames of C, so a callback starts with no handler of effects.
    let fiber = state.fiber.replace(ptr::null());
    let stack = if entry.previous.is_null() { state.stack.top() } else { 0 };
    // SAFETY: the closure takes these arguments, by the crate's contract, and they number at most `MAX_ARITY`. The
    // thread's stack for OCaml code is empty while there is no entry.
    let outcome = unsafe { machine::enter(closure, arguments.as_ptr(), arguments.len(), stack) };
    state.fiber.set(fiber);
    state.entry.set(entry.previous);
    state.exit_frame.set(entry.exit_frame);
    if outcome.raised == 0 { Ok(outcome.value) } else { Err(outcome.value) }
}

/// Applies a closure, and lets its exception pass through the caller.
pub unsafe fn call(closure: Value, arguments: &[Value]) -> Value {
    try_call(closure, arguments).unwrap_or_else(|exception| fail::raise(exception))
}

/// C code keeps the addresses of these roots, so they are never freed.
static NAMED: Lock<BTreeMap<Vec<u8>, &'static StaticRoot>> = Lock::new(BTreeMap::new());

pub(crate) fn named_root(name: &[u8]) -> Option<&'static StaticRoot> {
    NAMED.lock().get(name).copied()
}

pub(crate) fn all_named() -> Vec<(Vec<u8>, &'static StaticRoot)> {
    NAMED.lock().clone().into_iter().collect()
}

/// What `Callback.register` last gave this name.
pub fn named(name: &str) -> Option<Value> {
    named_root(name.as_bytes()).map(StaticRoot::get)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_register_named_value(name: Value, value: Value) -> Value {
    NAMED.lock().entry(name.bytes().to_vec()).or_insert_with(|| Box::leak(Box::new(StaticRoot::new()))).replace(value);
    Value::UNIT
}
