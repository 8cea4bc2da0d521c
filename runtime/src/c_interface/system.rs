//! Errors, tables and calls of the system: `misc.h`, `sys.h` and `osdeps.h`.

use std::ffi::{OsStr, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::{env, fs, io, ptr};

use super::memory::caml_stat_free;
use super::{Array, Text, export};
use crate::machine::Variadic;
use crate::primitives::errors;
use crate::value::Value;
use crate::{fail, hooks, os, signals, world};

unsafe extern "C" {
    fn vdprintf(descriptor: c_int, format: *const c_char, arguments: &mut Variadic) -> c_int;
    fn secure_getenv(name: Text) -> *mut c_char;
}

/// `caml_fatal_error`.
///
/// # Safety
/// The arguments are those of a call of `printf`.
pub unsafe extern "C" fn fatal_error(arguments: &mut Variadic) -> ! {
    // SAFETY: the caller's promise.
    unsafe {
        let format = arguments.next();
        if !hooks::report_fatal_error(format, arguments) {
            eprint!("Fatal error: ");
            vdprintf(2, format, arguments);
            eprintln!();
        }
    }
    std::process::abort()
}

/// `caml_stat_strconcat`.
///
/// # Safety
/// The arguments are a count, and that many C strings.
pub unsafe extern "C" fn concatenated(arguments: &mut Variadic) -> *mut u8 {
    // SAFETY: the caller's promise.
    let parts: Vec<Text> = unsafe { (0..arguments.next::<c_int>()).map(|_| arguments.next()).collect() };
    let whole = os::c_copy(&parts.iter().map(Text::as_ref).collect::<Vec<_>>().concat());
    if whole.is_null() { fail::out_of_memory() } else { whole }
}

/// `struct ext_table`.
#[repr(C)]
struct Table {
    size: c_int,
    capacity: c_int,
    contents: Array<*mut u8>,
}

impl Table {
    unsafe fn entries(&mut self) -> &mut [*mut u8] {
        self.contents.first_mut(self.size as usize)
    }

    unsafe fn reserve(&mut self, capacity: c_int) -> Option<()> {
        // SAFETY: the contents are null or came from `malloc`.
        let larger = unsafe { os::realloc(self.contents.0.cast(), capacity as usize * size_of::<*mut u8>()) };
        (!larger.is_null()).then(|| (self.contents, self.capacity) = (Array(larger.cast()), capacity))
    }

    unsafe fn add(&mut self, entry: *mut u8) -> Option<c_int> {
        let index = self.size;
        if index == self.capacity {
            self.reserve(index.checked_mul(2)?)?;
        }
        self.size += 1;
        self.entries()[index as usize] = entry;
        Some(index)
    }
}

export! {
    fn caml_ext_table_init(table: &mut Table, capacity: c_int) {
        *table = Table { size: 0, capacity: 0, contents: Array(ptr::null_mut()) };
        table.reserve(capacity.max(1)).unwrap_or_else(|| fail::out_of_memory())
    }
    fn caml_ext_table_add(table: &mut Table, entry: *mut u8) -> c_int {
        table.add(entry).unwrap_or_else(|| fail::out_of_memory())
    }
    fn caml_ext_table_add_noexc(table: &mut Table, entry: *mut u8) -> c_int { table.add(entry).unwrap_or(-1) }
    fn caml_ext_table_remove(table: &mut Table, entry: *mut u8) {
        if let Some(index) = table.entries().iter().position(|&known| known == entry) {
            table.entries()[index..].rotate_left(1);
            table.size -= 1;
            caml_stat_free(entry);
        }
    }
    fn caml_ext_table_clear(table: &mut Table, frees_entries: c_int) {
        if frees_entries != 0 {
            table.entries().iter().for_each(|&entry| caml_stat_free(entry));
        }
        table.size = 0;
    }
    fn caml_ext_table_free(table: &mut Table, frees_entries: c_int) {
        caml_ext_table_clear(table, frees_entries);
        caml_stat_free(table.contents.0.cast());
    }
    fn caml_read_directory(folder: Text, names: &mut Table) -> c_int {
        let outcome = fs::read_dir(OsStr::from_bytes(folder.as_ref())).and_then(|mut entries| {
            entries.try_for_each(|entry| {
                let name = Some(os::c_copy(entry?.file_name().as_bytes())).filter(|name| !name.is_null());
                name.and_then(|name| names.add(name)).map(drop).ok_or(io::Error::from_raw_os_error(errors::NO_MEMORY))
            })
        });
        outcome.inspect_err(|error| os::set_errno(errors::code(error))).map_or(-1, |()| 0)
    }
}

/// Makes a call that gives a count or -1, while other threads run.
unsafe fn transfer(call: impl FnOnce() -> isize) -> c_int {
    signals::run_handlers();
    world::blocking(call) as c_int
}

export! {
    fn caml_bad_caml_state() -> ! { fail::fatal("a C stub used the runtime without holding it") }

    fn caml_sys_error(subject: Value) -> ! {
        let code = errors::latest();
        if subject.is_block() {
            errors::raise_about(subject.bytes(), code)
        }
        fail::sys_error(errors::message(code))
    }
    fn caml_sys_io_error(subject: Value) -> ! {
        match errors::latest() {
            code @ errors::WOULD_BLOCK => errors::raise(code),
            _ => caml_sys_error(subject),
        }
    }
    fn caml_strerror(code: c_int, mut buffer: Array<u8>, size: usize) -> Array<u8> {
        if let Some(room) = size.checked_sub(1) {
            let text = errors::message(code).into_iter().take(room).chain([0]);
            buffer.first_mut(size).iter_mut().zip(text).for_each(|(place, byte)| *place = byte);
        }
        buffer
    }
    fn caml_do_exit(code: c_int) -> ! { std::process::exit(code) }

    fn caml_read_fd(descriptor: c_int, _flags: c_int, mut buffer: Array<u8>, length: c_int) -> c_int {
        transfer(|| os::read_into(descriptor, buffer.first_mut(length as usize)))
    }
    fn caml_write_fd(descriptor: c_int, _flags: c_int, buffer: Array<u8>, length: c_int) -> c_int {
        transfer(|| os::write_from(descriptor, buffer.first(length as usize)))
    }
    fn caml_executable_name() -> *mut u8 {
        env::current_exe().map_or(ptr::null_mut(), |path| os::c_copy(path.as_os_str().as_bytes()))
    }
    fn caml_secure_getenv(name: Text) -> *mut c_char {
        // SAFETY: the name is a C string.
        unsafe { secure_getenv(name) }
    }
    fn caml_num_rows_fd(descriptor: c_int) -> c_int { os::terminal_rows(descriptor).map_or(-1, c_int::from) }
    fn caml_time_counter() -> u64 { os::time(os::Clock::Monotonic).as_nanos() as u64 }
}
