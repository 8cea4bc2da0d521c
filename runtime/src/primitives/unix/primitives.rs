//! The primitives of OCaml's `unix` library, for stubs and `external`s that name them.
//!
//! Most call the function that `Unix__primitives` registers under their name. Those that libraries declare
//! `[@@noalloc]`, or call in the child of a fork, are written here.

use std::ffi::c_int;

use crate::c_interface::export;
use crate::value::Value;
use crate::{alloc, callback, fail, os};

unsafe extern "C" {
    safe fn _exit(code: c_int) -> !;
    safe fn getpid() -> c_int;
    safe fn getppid() -> c_int;
    safe fn getuid() -> u32;
    safe fn geteuid() -> u32;
    safe fn getgid() -> u32;
    safe fn getegid() -> u32;
}

export! {
    fn caml_unix_exit(code: Value) -> ! { _exit(code.as_int() as c_int) }
    fn caml_unix_getpid(_: Value) -> Value { Value::int(getpid() as isize) }
    fn caml_unix_getppid(_: Value) -> Value { Value::int(getppid() as isize) }
    fn caml_unix_getuid(_: Value) -> Value { Value::usize(getuid() as usize) }
    fn caml_unix_geteuid(_: Value) -> Value { Value::usize(geteuid() as usize) }
    fn caml_unix_getgid(_: Value) -> Value { Value::usize(getgid() as usize) }
    fn caml_unix_getegid(_: Value) -> Value { Value::usize(getegid() as usize) }
    fn caml_unix_isatty(descriptor: Value) -> Value { Value::bool(os::isatty(descriptor.as_int() as c_int) == 1) }
    fn caml_unix_gettimeofday_unboxed(_: Value) -> f64 { os::seconds(os::time(os::Clock::Calendar)) }
    fn caml_unix_gettimeofday(unit: Value) -> Value { alloc::float(caml_unix_gettimeofday_unboxed(unit)) }
    fn caml_unix_time_unboxed(unit: Value) -> f64 { caml_unix_gettimeofday_unboxed(unit).floor() }
    fn caml_unix_time(unit: Value) -> Value { alloc::float(caml_unix_time_unboxed(unit)) }
}

unsafe fn forward(name: &str, arguments: &[Value]) -> Value {
    let complaint = || [name, " needs the library unix, which this code does not list"].concat();
    callback::call(callback::named(name).unwrap_or_else(|| fail::failure(complaint())), arguments)
}

macro_rules! forwarded {
    ($($prefix:literal $parameters:tt: $($name:ident)*;)*) => {$($(
        forwarded!(@one concat!($prefix, stringify!($name)), $parameters);
    )*)*};
    (@one $name:expr, ($($parameter:ident)*)) => {
        const _: () = {
            #[unsafe(export_name = $name)]
            unsafe extern "C" fn primitive($($parameter: Value),*) -> Value {
                forward($name, &[$($parameter),*])
            }
        };
    };
}

forwarded! {
    "caml_unix_" (a):
        alarm chdir chroot clear_close_on_exec clear_nonblock close closedir environment environment_unsafe
        error_message fork fstat fstat_64 fsync getcwd getgrgid getgrnam getgroups gethostbyaddr gethostbyname
        gethostname getitimer getlogin getpeername getprotobyname getprotobynumber getpwnam getpwuid getsockname gmtime
        has_symlink inchannel_of_filedescr inet_addr_of_string localtime lstat lstat_64 mktime nice opendir
        outchannel_of_filedescr readdir readlink realpath rewinddir rmdir set_close_on_exec set_nonblock setgid
        setgroups setsid setuid sigpending sigsuspend sleep stat stat_64 string_of_inet_addr tcdrain tcgetattr times
        umask unlink wait;
    "caml_unix_" (a b):
        accept access bind chmod connect dup execv execvp fchmod ftruncate ftruncate_64 getnameinfo getservbyname
        getservbyport initgroups kill listen mkdir mkfifo pipe putenv rename setitimer shutdown sigprocmask tcflow
        tcflush tcsendbreak truncate truncate_64 waitpid;
    "caml_unix_" (a b c):
        chown dup2 execve execvpe fchown getaddrinfo getsockopt link lockf lseek lseek_64 open symlink tcsetattr utimes;
    "caml_unix_" (a b c d):
        read read_bigarray select setsockopt single_write socket socketpair write;
    "caml_unix_" (a b c d e):
        recv recvfrom send spawn write_bigarray;
    "caml_unix_" (a b c d e f):
        map_file sendto_native;
    "caml_" (a): wait_signal;
    "caml_" (a b): thread_sigmask;
}
