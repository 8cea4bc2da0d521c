//! The primitives of `Domain` and `Thread`.

use std::sync::atomic::Ordering;

use crate::domain;
use crate::primitives::errors;
use crate::state::state;
use crate::value::Value;
use crate::{fail, heap, interrupts, threads, world};

/// Gives the new domain's id.
#[unsafe(no_mangle)]
extern "C" fn caml_domain_start(body: Value) -> Value {
    let Some(domain) = domain::occupy() else { fail::failure("failed to allocate domain") };
    let id = domain.id.load(Ordering::Relaxed);
    heap::profiler::pass_on(domain);
    if threads::spawn(domain, body).is_err() {
        domain.vacate();
        fail::failure("failed to create domain thread")
    }
    Value::usize(id)
}

/// Waits for the domain's other threads, and ends it. Its last thread may then do little more than say so.
#[unsafe(no_mangle)]
extern "C" fn caml_domain_end(_: Value) -> Value {
    let domain = state().domain;
    domain.wait_for_other_threads();
    heap::end_domain();
    domain.vacate();
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_domain_id(_: Value) -> Value {
    Value::usize(state().domain.id.load(Ordering::Relaxed))
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_domain_index(_: Value) -> Value {
    Value::usize(state().domain.index)
}

#[unsafe(no_mangle)]
extern "C" fn caml_ml_domain_cpu_relax(_: Value) -> Value {
    std::hint::spin_loop();
    caml_poll(Value::UNIT)
}

#[unsafe(no_mangle)]
extern "C" fn caml_poll(_: Value) -> Value {
    if state().young.get() < state().limit.load(Ordering::Relaxed) {
        interrupts::process();
    }
    Value::UNIT
}

#[unsafe(no_mangle)]
extern "C" fn caml_recommended_domain_count(_: Value) -> Value {
    Value::usize(std::thread::available_parallelism().map_or(1, usize::from).min(domain::limit()))
}

#[unsafe(no_mangle)]
extern "C" fn caml_domain_dls_get(_: Value) -> Value {
    state().domain.storage.get()
}

/// No other thread of the domain can come between the comparison and the store.
#[unsafe(no_mangle)]
extern "C" fn caml_domain_dls_compare_and_set(expected: Value, storage: Value) -> Value {
    let matches = state().domain.storage.get() == expected;
    if matches {
        state().domain.storage.replace(storage);
    }
    Value::bool(matches)
}

#[unsafe(no_mangle)]
extern "C" fn caml_thread_start(body: Value) -> Value {
    match threads::spawn(state().domain, body).map_err(|error| error.raw_os_error()) {
        Ok(()) => Value::UNIT,
        Err(Some(code)) => errors::raise_about("Thread.create", code),
        Err(None) => fail::out_of_memory(),
    }
}

#[unsafe(no_mangle)]
extern "C" fn caml_thread_yield(_: Value) -> Value {
    world::yield_domain();
    caml_poll(Value::UNIT)
}

/// `()` until it is set.
#[unsafe(no_mangle)]
extern "C" fn caml_thread_descriptor(_: Value) -> Value {
    state().descriptor.get()
}

#[unsafe(no_mangle)]
extern "C" fn caml_thread_set_descriptor(descriptor: Value) -> Value {
    state().descriptor.set(descriptor);
    Value::UNIT
}
