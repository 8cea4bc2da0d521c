//! The primitives of `Domain` and `Thread`.

use std::sync::atomic::Ordering;

use crate::c_interface::export;
use crate::domain;
use crate::primitives::errors;
use crate::roots::Root;
use crate::state::state;
use crate::value::Value;
use crate::{backtrace, fail, heap, interrupts, start, threads, world};

/// Gives the new domain's id.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_domain_start(body: Value) -> Value {
    let Some(domain) = domain::occupy() else { fail::failure("failed to allocate domain") };
    let id = domain.id.load(Ordering::Relaxed);
    heap::profiler::pass_on(domain);
    if threads::spawn(domain, body, None).is_err() {
        domain.vacate();
        fail::failure("failed to create domain thread")
    }
    Value::usize(id)
}

/// Waits for the domain's other threads, and ends it. Its last thread may then do little more than say so.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_domain_end(_: Value) -> Value {
    let domain = state().domain;
    domain.wait_for_other_threads();
    heap::end_domain();
    domain.vacate();
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_domain_id(_: Value) -> Value {
    Value::usize(state().domain.id.load(Ordering::Relaxed))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_domain_index(_: Value) -> Value {
    Value::usize(state().domain.index)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_ml_domain_cpu_relax(_: Value) -> Value {
    const SPINS_IN_A_TURN: u32 = 1024;
    let spins = state().spins.get().wrapping_add(1);
    state().spins.set(spins);
    // The domain that is awaited may be waiting for this processor.
    if spins.is_multiple_of(SPINS_IN_A_TURN) {
        std::thread::yield_now()
    } else {
        std::hint::spin_loop()
    }
    caml_poll(Value::UNIT)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_poll(_: Value) -> Value {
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
unsafe extern "C" fn caml_domain_dls_get(_: Value) -> Value {
    state().domain.storage.get()
}

/// No other thread of the domain can come between the comparison and the store.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_domain_dls_compare_and_set(expected: Value, storage: Value) -> Value {
    let matches = state().domain.storage.get() == expected;
    if matches {
        state().domain.storage.replace(storage);
    }
    Value::bool(matches)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_domain_dls_set(storage: Value) -> Value {
    state().domain.storage.replace(storage);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_thread_new(body: Value) -> Value {
    let body = Root::new(body);
    let descriptor = threads::new_descriptor();
    match threads::spawn(state().domain, body.get(), Some(descriptor)).map_err(|error| error.raw_os_error()) {
        Ok(()) => descriptor,
        Err(Some(code)) => errors::raise_about("Thread.create", code),
        Err(None) => fail::out_of_memory(),
    }
}

export! {
    fn caml_thread_yield(unit: Value) -> Value {
        world::yield_domain();
        caml_poll(unit)
    }
    fn caml_thread_self(_: Value) -> Value { state().descriptor.get() }
    fn caml_thread_id(descriptor: Value) -> Value { Value::usize(threads::id(descriptor)) }
    fn caml_thread_join(descriptor: Value) -> Value {
        threads::join(threads::id(descriptor));
        Value::UNIT
    }
    fn caml_thread_uncaught_exception(exception: Value) -> Value {
        let (id, exception) = (threads::id(state().descriptor.get()), start::describe(exception));
        let (exception, backtrace) = (String::from_utf8_lossy(&exception), backtrace::describe());
        eprint!("Thread {id} killed on uncaught exception {exception}\n{backtrace}");
        Value::UNIT
    }
    /// Threads are always ready here, and leave nothing to clean up.
    fn caml_thread_initialize(unit: Value) -> Value { unit }
    fn caml_thread_cleanup(unit: Value) -> Value { unit }
}
