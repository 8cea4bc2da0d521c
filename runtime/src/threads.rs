//! Starting and ending the system's threads that run OCaml code, and forking.

use std::collections::BTreeMap;
use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Condvar};

use crate::domain::{self, Domain};
use crate::lock::{self, Lock};
use crate::primitives::channels;
use crate::roots::SentRoot;
use crate::stack::{self, Stack};
use crate::state::{State, state, try_state};
use crate::value::Value;
use crate::{alloc, callback, os, signals, start, world};

/// OCaml code and the C code that it calls run on a stack of ours, so the system's has little to hold.
const SYSTEM_STACK_BYTES: usize = 256 << 10;

/// The threads that have not ended, by id, each with what its joiners wait on.
static RUNNING: Lock<BTreeMap<usize, Arc<Condvar>>> = Lock::new(BTreeMap::new());
static NEXT_ID: AtomicUsize = AtomicUsize::new(0);

/// A `Thread.t`: its id, and two fields in which libraries keep data of their own, as they do under OCaml.
pub unsafe fn new_descriptor() -> Value {
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    RUNNING.lock().insert(id, Arc::default());
    alloc::tuple([Value::usize(id), Value::UNIT, Value::UNIT])
}

pub unsafe fn id(descriptor: Value) -> usize {
    descriptor.field(0).as_usize()
}

fn announce_end(id: usize) {
    RUNNING.lock().remove(&id).inspect(|ended| ended.notify_all());
}

/// Waits until a thread has ended.
pub unsafe fn join(id: usize) {
    let Some(ended) = RUNNING.lock().get(&id).cloned() else { return };
    world::blocking(|| {
        let mut running = RUNNING.lock();
        while running.contains_key(&id) {
            running = lock::wait(&ended, running);
        }
    });
}

/// Makes the calling thread one of those that `domain` expects, and waits until it holds the domain.
pub unsafe fn attach(domain: &'static Domain, stack: Stack, descriptor: Option<SentRoot>) {
    stack.receive_signals();
    State::create(domain, stack);
    world::acquire();
    domain.add_thread();
    state().descriptor.set(descriptor.map_or_else(|| new_descriptor(), SentRoot::into_value));
}

/// Releases the domain, and makes the calling thread unknown to the runtime again.
unsafe fn detach() {
    announce_end(id(state().descriptor.get()));
    state().domain.remove_thread();
    // SAFETY: the domain has forgotten the record, and no OCaml code is left on this thread's stack.
    unsafe { State::destroy() }
}

/// Starts a thread in `domain` that applies `closure` to `()`. The closure is to catch its own exceptions.
pub unsafe fn spawn(domain: &'static Domain, closure: Value, descriptor: Option<Value>) -> io::Result<()> {
    let (closure, sent) = (SentRoot::new(closure), descriptor.map(|value| SentRoot::new(value)));
    let start = |stack| {
        let run = move || {
            attach(domain, stack, sent);
            if let Err(exception) = callback::try_call(closure.into_value(), &[Value::UNIT]) {
                start::exit_with_exception(exception);
            }
            detach();
        };
        std::thread::Builder::new().stack_size(SYSTEM_STACK_BYTES).spawn(run).map(drop)
    };
    domain.expect_thread();
    Stack::new().ok_or(io::ErrorKind::OutOfMemory.into()).and_then(start).inspect_err(|_| {
        domain.cancel_thread();
        descriptor.map(|value| id(value)).into_iter().for_each(announce_end);
    })
}

/// Copies the process, which must have one domain. Gives the child's id, or 0 in the child.
pub unsafe fn fork() -> io::Result<c_int> {
    let mut outcome = Ok(0);
    // The locks that a thread may take without holding the domain are held meanwhile, so the child finds them free.
    let fork = || {
        let mut running = RUNNING.lock();
        outcome = stack::across_fork(os::fork_process);
        let is_child = matches!(outcome, Ok(0));
        if is_child {
            *running = [(id(state().descriptor.get()), Arc::default())].into();
        }
        is_child
    };
    if state().domain.across_fork(|| world::across_fork(fork)) {
        signals::forget_pending();
        // SAFETY: this is the child's only thread, and it is in no operation on a channel.
        unsafe { channels::break_locks() };
    }
    outcome
}

/// Lets a thread that C code made call OCaml code in the main domain. Gives 1 on success, without holding the domain.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_c_thread_register() -> c_int {
    let Some(main) = domain::all().next().filter(|_| try_state().is_none()) else { return 0 };
    let Some(stack) = Stack::new() else { return 0 };
    main.expect_thread();
    attach(main, stack, None);
    world::release();
    1
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_c_thread_unregister() -> c_int {
    if try_state().is_none() {
        return 0;
    }
    world::acquire();
    detach();
    1
}
