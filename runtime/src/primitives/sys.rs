//! Files, the environment and the process, for `Sys`.

use std::ffi::{CString, OsStr, c_char, c_int};
use std::fs::{self, DirBuilder};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, io};

use super::errors;
use crate::c_interface::export;
use crate::layout::Header;
use crate::roots::{Root, StaticRoot};
use crate::settings::Settings;
use crate::value::Value;
use crate::{alloc, fail, os, signals, start, world};

/// The flags of `open` for the constructors of `open_flag`, in their order.
const OPEN_FLAGS: [c_int; 9] = [0, 0o1, 0o2001, 0o100, 0o1000, 0o200, 0, 0, 0o4000];
const CLOSE_ON_EXEC: c_int = 0o200_0000;
const OF_CHILDREN: c_int = -1;

/// `Sys.argv`, once it has been asked for.
static ARGUMENTS: StaticRoot = StaticRoot::new();
static WARNS: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    fn open(path: *const c_char, flags: c_int, ...) -> c_int;
    fn system(command: *const c_char) -> c_int;
    safe fn getrusage(who: c_int, times_and_counts: &mut [u64; 18]) -> c_int;
}

/// A copy, which stays valid while other threads run.
unsafe fn path_of(text: Value) -> PathBuf {
    OsStr::from_bytes(text.bytes()).into()
}

/// Runs an operation on a path, which an error names. Other threads run meanwhile.
unsafe fn on_path<T>(path: Value, operation: impl FnOnce(PathBuf) -> io::Result<T>) -> T {
    let path = path_of(path);
    signals::run_handlers();
    let outcome = world::blocking(|| operation(path.clone()));
    outcome
        .unwrap_or_else(|error| errors::raise_about(path.into_os_string().into_encoded_bytes(), errors::code(&error)))
}

/// The same for a function of C on a string, which fails by giving -1.
unsafe fn on_c_string(text: Value, operation: impl FnOnce(*const c_char) -> c_int) -> c_int {
    on_path(text, |text| match operation(CString::new(text.into_os_string().into_encoded_bytes())?.as_ptr()) {
        -1 => Err(io::Error::last_os_error()),
        result => Ok(result),
    })
}

/// Raises if C would see only the start of a string.
unsafe fn refuse_zeros(text: Value, code: c_int) {
    if text.bytes().contains(&0) {
        errors::raise_about(text.bytes(), code)
    }
}

unsafe fn or_raise<T>(result: io::Result<T>) -> T {
    result.unwrap_or_else(|error| errors::raise(errors::code(&error)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_open(path: Value, flags: Value, permissions: Value) -> Value {
    let flags = flags.list().fold(CLOSE_ON_EXEC, |flags, flag| flags | OPEN_FLAGS[flag.as_usize()]);
    // SAFETY: the path is a C string.
    Value::int(on_c_string(path, |path| unsafe { open(path, flags, permissions.as_int() as c_int) }) as isize)
}

#[unsafe(no_mangle)]
extern "C" fn caml_sys_close(descriptor: Value) -> Value {
    os::close(descriptor.as_int() as c_int);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_file_exists(path: Value) -> Value {
    Value::bool(on_path(path, |path| Ok(fs::metadata(path).is_ok())))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_is_directory(path: Value) -> Value {
    Value::bool(on_path(path, fs::metadata).is_dir())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_is_regular_file(path: Value) -> Value {
    Value::bool(on_path(path, fs::metadata).is_file())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_remove(path: Value) -> Value {
    on_path(path, fs::remove_file);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_rename(from: Value, to: Value) -> Value {
    [from, to].into_iter().for_each(|path| refuse_zeros(path, errors::NO_SUCH_FILE));
    let (from, to) = (path_of(from), path_of(to));
    or_raise(world::blocking(|| fs::rename(from, to)));
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_chdir(path: Value) -> Value {
    on_path(path, env::set_current_dir);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_mkdir(path: Value, permissions: Value) -> Value {
    on_path(path, |path| DirBuilder::new().mode(permissions.as_int() as u32).create(path));
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_rmdir(path: Value) -> Value {
    on_path(path, fs::remove_dir);
    Value::UNIT
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_getcwd(_: Value) -> Value {
    alloc::string(or_raise(env::current_dir()).as_os_str().as_bytes())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_read_directory(path: Value) -> Value {
    let names: Vec<_> = on_path(path, |path| fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect());
    alloc::array(names, |name| alloc::string(name.as_bytes()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_getenv(name: Value) -> Value {
    alloc::string(env::var_os(OsStr::from_bytes(name.bytes())).unwrap_or_else(|| fail::not_found()).as_bytes())
}

/// A command that a signal ended gives 255.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_system_command(command: Value) -> Value {
    refuse_zeros(command, errors::INVALID);
    // SAFETY: the command is a C string.
    let status = on_c_string(command, |command| unsafe { system(command) }) as usize;
    Value::usize(if status & 0x7f == 0 { status >> 8 & 0xff } else { 255 })
}

#[unsafe(no_mangle)]
extern "C" fn caml_sys_time_unboxed(_: Value) -> f64 {
    os::seconds(os::time(os::Clock::Process))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_time(unit: Value) -> Value {
    alloc::float(caml_sys_time_unboxed(unit))
}

#[unsafe(no_mangle)]
extern "C" fn caml_sys_exit(code: Value) -> ! {
    std::process::exit(code.as_int() as c_int)
}

/// Every use gives the same array, which a program may change.
#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_argv(_: Value) -> Value {
    if ARGUMENTS.get().is_int() {
        ARGUMENTS.replace(alloc::array(start::arguments(), |argument| alloc::string(argument)));
    }
    ARGUMENTS.get()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_sys_executable_name(_: Value) -> Value {
    match env::current_exe() {
        Ok(path) => alloc::string(path.as_os_str().as_bytes()),
        Err(_) => alloc::string(start::arguments().first().map_or(&[][..], Vec::as_slice)),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_runtime_parameters(_: Value) -> Value {
    alloc::string(env::var_os("OCAMLRUNPARAM").unwrap_or_default().into_encoded_bytes())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn caml_runtime_variant(_: Value) -> Value {
    alloc::string("")
}

/// Whether `OCAMLRUNPARAM` has the option `R`.
#[unsafe(no_mangle)]
extern "C" fn caml_sys_randomizes_tables(_: Value) -> Value {
    Value::bool(Settings::from_environment().randomizes_tables)
}

export! {
    fn caml_sys_modify_argv(arguments: Value) -> Value {
        ARGUMENTS.replace(arguments);
        Value::UNIT
    }
    fn caml_sys_get_argv(unit: Value) -> Value {
        let name = Root::new(caml_sys_executable_name(unit));
        let arguments = caml_sys_argv(unit);
        alloc::tuple([name.get(), arguments])
    }
    fn caml_sys_unsafe_getenv(name: Value) -> Value { caml_sys_getenv(name) }
    fn caml_sys_time_include_children_unboxed(includes: Value) -> f64 {
        let mut usage = [0; 18];
        if includes.as_bool() {
            getrusage(OF_CHILDREN, &mut usage);
        }
        let of_children = Duration::from_secs(usage[0] + usage[2]) + Duration::from_micros(usage[1] + usage[3]);
        os::seconds(os::time(os::Clock::Process) + of_children)
    }
    fn caml_sys_time_include_children(includes: Value) -> Value {
        alloc::float(caml_sys_time_include_children_unboxed(includes))
    }
    fn caml_ml_enable_runtime_warnings(warns: Value) -> Value {
        WARNS.store(warns.as_bool(), Ordering::Relaxed);
        Value::UNIT
    }
    fn caml_ml_runtime_warnings_enabled(_: Value) -> Value { Value::bool(WARNS.load(Ordering::Relaxed)) }

    fn caml_sys_get_config(unit: Value) -> Value {
        alloc::tuple([alloc::string("Unix"), caml_sys_const_word_size(unit), caml_sys_const_big_endian(unit)])
    }
    fn caml_sys_const_backend_type(_: Value) -> Value { Value::int(0) }
    fn caml_sys_const_big_endian(_: Value) -> Value { Value::bool(cfg!(target_endian = "big")) }
    fn caml_sys_const_word_size(_: Value) -> Value { Value::usize(usize::BITS as usize) }
    fn caml_sys_const_int_size(_: Value) -> Value { Value::usize(usize::BITS as usize - 1) }
    fn caml_sys_const_max_wosize(_: Value) -> Value { Value::usize(Header::MAX_SIZE) }
    fn caml_sys_const_ostype_unix(_: Value) -> Value { Value::bool(true) }
    fn caml_sys_const_ostype_win32(_: Value) -> Value { Value::FALSE }
    fn caml_sys_const_ostype_cygwin(_: Value) -> Value { Value::FALSE }
    /// The list is empty on every system but Windows.
    fn caml_xdg_defaults(_: Value) -> Value { Value::int(0) }
}

// What these do in a program that is neither traced nor instrumented, as no program is here.
export! {
    fn caml_runtime_events_are_active() -> c_int { 0 }
    fn caml_runtime_events_pause() {}
    fn caml_runtime_events_resume() {}
    fn caml_ml_runtime_events_are_active(_: Value) -> Value { Value::FALSE }
    fn caml_ml_runtime_events_path(_: Value) -> Value { Value::NONE }
    fn caml_ml_runtime_events_pause(unit: Value) -> Value { unit }
    fn caml_ml_runtime_events_resume(unit: Value) -> Value { unit }
    fn caml_reset_afl_instrumentation(_: Value) -> Value { Value::UNIT }
}
