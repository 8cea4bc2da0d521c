//! What the `unix` library cannot do in OCaml: calls that let other threads run, and calls that take arrays of pointers.
//!
//! That library vouches for each call, as any `external` does for its types.

use std::ffi::{c_char, c_int};
use std::mem::MaybeUninit;
use std::{ptr, slice};

use crate::layout::{bigarray, tag};
use crate::primitives::errors;
use crate::roots::Root;
use crate::value::Value;
use crate::{alloc, domain, fail, machine, os, signals, threads, world};

/// The most bytes that one call moves to or from a byte sequence.
const LARGEST_TRANSFER: usize = 65536;

/// Room for a `posix_spawn_file_actions_t`.
type FileActions = [usize; 16];
type Strings = *const *const c_char;

unsafe extern "C" {
    static environ: Strings;
    fn execve(program: *const c_char, arguments: Strings, environment: Strings) -> c_int;
    fn execvpe(program: *const c_char, arguments: Strings, environment: Strings) -> c_int;
    fn posix_spawn_file_actions_init(actions: *mut FileActions) -> c_int;
    fn posix_spawn_file_actions_adddup2(actions: *mut FileActions, from: c_int, to: c_int) -> c_int;
    fn posix_spawn_file_actions_destroy(actions: *mut FileActions) -> c_int;
    fn posix_spawnp(
        pid: *mut c_int,
        program: *const c_char,
        actions: *const FileActions,
        attributes: *const (),
        arguments: Strings,
        environment: Strings,
    ) -> c_int;
}

/// Any function of C whose arguments are integers and pointers.
type Function = unsafe extern "C" fn(isize, ...) -> isize;

/// Lists the functions that [`caml_unix_call`] can call, by how their results widen to a word that is -1 on failure.
macro_rules! functions {
    ($($widen:expr => $($name:ident)*;)*) => {
        // Other modules declare some of the same functions with their true signatures.
        #[allow(clashing_extern_declarations)]
        unsafe fn function(wanted: &[u8]) -> (Function, fn(isize) -> isize) {
            $($(if wanted == stringify!($name).as_bytes() {
                unsafe extern "C" {
                    fn $name(first: isize, ...) -> isize;
                }
                return ($name, $widen);
            })*)*
            fail::invalid_argument("caml_unix_call")
        }
    };
}

functions! {
    |int| int as c_int as isize =>
        accept4 access alarm bind chdir chmod chown chroot close closedir connect dup3 fchmod fchown fcntl fstat fsync
        ftruncate getaddrinfo getgroups gethostname getitimer getnameinfo getpeername getrusage getsockname ioctl kill
        linkat listen lstat mkdir mkfifo nanosleep open pipe2 rename rmdir select setgid setgroups setitimer setsid
        setuid shutdown sigpending sigprocmask sigsuspend sigwaitinfo socket socketpair stat symlink truncate
        umask unlink utimes waitpid;
    |word| word => lseek mmap readlink recvfrom sendto;
    |pointer| if pointer == 0 { -1 } else { pointer } => getcwd gethostbyaddr gethostbyname opendir readdir realpath;
    |_| 0 => rewinddir;
}

/// Makes a call that gives -1 on failure, while other threads run. Gives its result or its negated error code.
unsafe fn blocking(call: impl FnOnce() -> isize) -> isize {
    signals::run_handlers();
    os::set_errno(0);
    match world::blocking(call) {
        -1 => -errors::latest().max(1) as isize,
        result => result,
    }
}

/// Gives a call's result, once the handlers of any signals have run.
unsafe fn outcome(result: isize) -> Value {
    signals::run_handlers();
    Value::int(result)
}

/// Each argument is an integer, or a byte sequence that is passed by its address. A block may move during the call, so
/// the function works on a copy, which ends in a zero as the block does.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_call(name: Value, arguments: Value) -> Value {
    let ((function, widen), arguments) = (function(name.bytes()), Root::new(arguments));
    let (mut words, mut copies) = ([0; 7], Vec::new());
    for (index, argument) in arguments.get().fields().iter().enumerate() {
        words[index] = argument.as_int();
        if argument.is_block() {
            let mut copy = argument.fields().to_vec();
            words[index] = copy.as_mut_ptr() as isize;
            copies.push((index, copy));
        }
    }
    let [a, b, c, d, e, f, g] = words;
    // SAFETY: the library vouches for the call.
    let result = blocking(|| widen(unsafe { function(a, b, c, d, e, f, g) }));
    copies.into_iter().for_each(|(index, copy)| arguments.get().field(index).initialise(0, &copy));
    outcome(result)
}

/// `read` or `write`, on a range of a byte sequence or a bigarray, which the library has checked.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_transfer(
    writes: Value,
    descriptor: Value,
    data: Value,
    at: Value,
    count: Value,
) -> Value {
    let (writes, descriptor, at, root) =
        (writes.as_bool(), descriptor.as_int() as c_int, at.as_usize(), Root::new(data));
    // SAFETY: each call below passes memory of this length that does not move.
    let transfer = |start: *mut u8, count| {
        blocking(|| unsafe {
            if writes { os::write(descriptor, start, count) } else { os::read(descriptor, start, count) }
        })
    };
    if data.tag() != tag::STRING {
        return outcome(transfer((data.field(bigarray::DATA).0 + at) as *mut u8, count.as_usize()));
    }
    let mut copy = [MaybeUninit::<u8>::uninit(); LARGEST_TRANSFER];
    let copy = &mut copy[..count.as_usize().min(LARGEST_TRANSFER)];
    if writes {
        copy.write_copy_of_slice(&data.bytes()[at..][..copy.len()]);
    }
    let result = transfer(copy.as_mut_ptr().cast(), copy.len());
    if !writes && result > 0 {
        // SAFETY: the call has written this many bytes.
        root.get().write_bytes(at, unsafe { copy[..result as usize].assume_init_ref() });
    }
    outcome(result)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_try_fork(_: Value) -> Value {
    if domain::any_was_spawned() {
        fail::failure("Unix.fork may not be called while other domains were created")
    }
    Value::int(threads::fork().unwrap_or_else(|error| -errors::code(&error)) as isize)
}

/// The strings of an array, as C takes them, until the next allocation.
unsafe fn strings(array: Value) -> Vec<*const c_char> {
    array.fields().iter().map(|string| string.as_c_string()).chain([ptr::null()]).collect()
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_errno(_: Value) -> Value {
    Value::int(errors::latest() as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_has_generic_stat(_: Value) -> Value {
    Value::bool(machine::HAS_GENERIC_STAT)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_page_size(_: Value) -> Value {
    Value::usize(os::page())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_peek(address: Value, length: Value) -> Value {
    // SAFETY: the C library gave this address, for a structure or a string of this length.
    alloc::string(unsafe { slice::from_raw_parts(address.as_usize() as *const u8, length.as_usize()) })
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_environ(_: Value) -> Value {
    // SAFETY: only `Unix.putenv` changes it, under the lock that the caller holds.
    Value::usize(unsafe { environ } as usize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_system_signal(signal: Value) -> Value {
    Value::int(signals::to_system(signal.as_int() as c_int) as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_unix_ocaml_signal(signal: Value) -> Value {
    Value::int(signals::from_system(signal.as_int() as c_int) as isize)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_exec(search: Value, program: Value, arguments: Value, environment: Value) -> Value {
    let exec = if search.as_bool() { execvpe } else { execve };
    // SAFETY: both arrays end with a null pointer.
    unsafe { exec(program.as_c_string(), strings(arguments).as_ptr(), strings(environment).as_ptr()) };
    outcome(-errors::latest() as isize)
}

/// Starts a program with `descriptors` as its first three. Gives its id or a negated error code.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_unix_try_spawn(
    program: Value,
    arguments: Value,
    environment: Value,
    descriptors: Value,
) -> Value {
    let (mut actions, mut pid) = (FileActions::default(), 0);
    let (arguments, environment) = (strings(arguments), strings(environment));
    // SAFETY: the actions are initialised before their use, and both arrays end with a null pointer.
    let error = unsafe {
        posix_spawn_file_actions_init(&mut actions);
        for (target, source) in (0..).zip(descriptors.fields()) {
            if source.as_int() != target as isize {
                posix_spawn_file_actions_adddup2(&mut actions, source.as_int() as c_int, target);
            }
        }
        let program = program.as_c_string();
        let error = posix_spawnp(&mut pid, program, &actions, ptr::null(), arguments.as_ptr(), environment.as_ptr());
        posix_spawn_file_actions_destroy(&mut actions);
        error
    };
    Value::int(if error == 0 { pid } else { -error } as isize)
}
