//! The system's errors, as `Sys_error`.

use std::ffi::{CStr, c_char, c_int};
use std::io;

use crate::fail;

pub const NO_SUCH_FILE: c_int = 2;
pub const INTERRUPTED: c_int = 4;
pub const BAD_DESCRIPTOR: c_int = 9;
pub const WOULD_BLOCK: c_int = 11;
pub const NO_MEMORY: c_int = 12;
pub const INVALID: c_int = 22;
pub const BROKEN_PIPE: c_int = 32;

unsafe extern "C" {
    safe fn strerror(code: c_int) -> *const c_char;
}

/// The code of the latest system call that failed.
pub fn latest() -> c_int {
    code(&io::Error::last_os_error())
}

/// `std` itself refuses only a path with a zero byte in it, which names no file.
pub fn code(error: &io::Error) -> c_int {
    error.raw_os_error().unwrap_or(NO_SUCH_FILE)
}

pub fn message(code: c_int) -> Vec<u8> {
    // SAFETY: `strerror` gives a C string, which lasts until its next call in this thread.
    unsafe { CStr::from_ptr(strerror(code)) }.to_bytes().to_vec()
}

pub unsafe fn raise(code: c_int) -> ! {
    if code == WOULD_BLOCK {
        fail::raise(fail::predefined::sys_blocked_io())
    }
    fail::sys_error(message(code))
}

/// Raises an error that concerns a path, a command or a function.
pub unsafe fn raise_about(subject: impl AsRef<[u8]>, code: c_int) -> ! {
    let text = [subject.as_ref(), b": ", &message(code)].concat();
    drop(subject);
    fail::sys_error(text)
}
