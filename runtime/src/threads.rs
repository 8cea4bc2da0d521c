//! Starting and ending the system's threads that run OCaml code, and forking.

use std::ffi::c_int;
use std::io;

use crate::domain::{self, Domain};
use crate::primitives::channels;
use crate::roots::SentRoot;
use crate::stack::{self, Stack};
use crate::state::{State, state, try_state};
use crate::value::Value;
use crate::{callback, os, signals, start, world};

/// OCaml code and the C code that it calls run on a stack of ours, so the system's has little to hold.
const SYSTEM_STACK_BYTES: usize = 256 << 10;

/// Makes the calling thread one of those that `domain` expects, and waits until it holds the domain.
pub fn attach(domain: &'static Domain, stack: Stack) {
    stack.receive_signals();
    State::create(domain, stack);
    world::acquire();
    domain.add_thread();
}

/// Releases the domain, and makes the calling thread unknown to the runtime again.
fn detach() {
    state().domain.remove_thread();
    // SAFETY: the domain has forgotten the record, and no OCaml code is left on this thread's stack.
    unsafe { State::destroy() }
}

/// Starts a thread in `domain` that applies `closure` to `()`. The closure is to catch its own exceptions.
pub fn spawn(domain: &'static Domain, closure: Value) -> io::Result<()> {
    let stack = Stack::new().ok_or(io::ErrorKind::OutOfMemory)?;
    let closure = SentRoot::new(closure);
    let run = move || {
        attach(domain, stack);
        if let Err(exception) = callback::try_call(closure.into_value(), &[Value::UNIT]) {
            start::exit_with_exception(exception);
        }
        detach();
    };
    domain.expect_thread();
    let thread = std::thread::Builder::new().stack_size(SYSTEM_STACK_BYTES).spawn(run);
    thread.map(drop).inspect_err(|_| domain.cancel_thread())
}

/// Copies the process, which must have one domain. Gives the child's id, or 0 in the child.
pub fn fork() -> io::Result<c_int> {
    let mut outcome = Ok(0);
    // The locks that a thread may take without holding the domain are held meanwhile, so the child finds them free.
    let fork = || {
        outcome = stack::across_fork(os::fork_process);
        matches!(outcome, Ok(0))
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
extern "C" fn caml_c_thread_register() -> c_int {
    let Some(stack) = try_state().is_none().then(Stack::new).flatten() else { return 0 };
    domain::main().expect_thread();
    attach(domain::main(), stack);
    world::release();
    1
}

#[unsafe(no_mangle)]
extern "C" fn caml_c_thread_unregister() -> c_int {
    if try_state().is_none() {
        return 0;
    }
    world::acquire();
    detach();
    1
}
