//! A program's life: its first thread, its units' initialisers, and its end.

use std::arch::global_asm;
use std::ffi::c_int;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::c_interface::{Texts, encode, export};
use crate::layout::{Header, Program, closure, tag};
use crate::roots::Root;
use crate::settings::Settings;
use crate::stack::{self, Stack};
use crate::value::Value;
use crate::{backtrace, callback, domain, fail, frames, heap, threads};

static ARGUMENTS: OnceLock<Vec<Vec<u8>>> = OnceLock::new();

/// The command line, starting with the program's name.
pub fn arguments() -> &'static [Vec<u8>] {
    ARGUMENTS.get().map_or(&[], Vec::as_slice)
}

/// How many starts from C have not been matched by `caml_shutdown`.
static STARTS: AtomicUsize = AtomicUsize::new(0);

unsafe extern "C" {
    #[link_name = "caml_program"]
    static PROGRAM: Program;
}

// The start-up object overrides this, which only lets the crate link without one.
global_asm!(
    ".pushsection .bss.caml_program, \"aw\", @nobits",
    ".balign 8",
    ".weak caml_program",
    "caml_program: .zero 24",
    ".popsection"
);

export! {
    fn caml_run_program(_count: c_int, arguments: Texts) -> ! {
        caml_startup(arguments);
        std::process::exit(0)
    }
    fn caml_startup(arguments: Texts) { start(arguments).unwrap_or_else(|exception| exit_with_exception(exception)); }
    fn caml_startup_exn(arguments: Texts) -> Value { encode(start(arguments)) }
    fn caml_main(arguments: Texts) { caml_startup(arguments) }
    fn caml_startup_pooled(arguments: Texts) { caml_startup(arguments) }
    fn caml_startup_pooled_exn(arguments: Texts) -> Value { caml_startup_exn(arguments) }
    fn caml_shutdown() {
        match STARTS.fetch_sub(1, Ordering::SeqCst) {
            0 => fail::fatal("caml_shutdown was called more often than caml_startup"),
            1 => _ = run_at_exit(),
            _ => {}
        }
    }
}

/// Makes the calling thread the program's first, and runs the program there, unless that has been done.
unsafe fn start(arguments: Texts) -> Result<Value, Value> {
    STARTS.fetch_add(1, Ordering::SeqCst);
    if ARGUMENTS.set(arguments.to_vec().iter().map(|argument| argument.as_ref().to_vec()).collect()).is_err() {
        return Ok(Value::UNIT);
    }
    // SAFETY: nothing writes the description.
    frames::set_tables(unsafe { PROGRAM.frames_start as usize..PROGRAM.frames_end as usize });
    let settings = Settings::from_environment();
    heap::create(&settings);
    settings.max_domains.inspect(|&limit| domain::set_limit(limit));
    stack::catch_overflows(settings.stack_words);
    let (Some(domain), Some(stack)) = (domain::occupy(), Stack::new()) else {
        fail::fatal("there is no memory for the program to start in")
    };
    domain.expect_thread();
    threads::attach(domain, stack, None);
    backtrace::set_recording(settings.records_backtraces);

    // SAFETY: the list ends with a null, where this stops.
    let initialiser = |index| unsafe { *(&raw const PROGRAM.initialisers).cast::<usize>().add(index) };
    for code in (0..).map(initialiser).take_while(|&code| code != 0) {
        // An initialiser ignores the registers in which a closure of arity 1 gets its argument and itself.
        let block = [Header::new(2, tag::CLOSURE).marked().0, code, closure::info(1, 2)];
        callback::try_call(Value(block[1..].as_ptr() as usize), &[Value::UNIT])?;
    }
    run_at_exit()
}

unsafe fn run_at_exit() -> Result<Value, Value> {
    let outcome = callback::named("Pervasives.do_at_exit")
        .map_or(Ok(Value::UNIT), |at_exit| callback::try_call(at_exit, &[Value::UNIT]));
    crate::primitives::channels::flush_all();
    outcome
}

pub(crate) unsafe fn exit_with_exception(exception: Value) -> ! {
    let exception = Root::new(exception);
    let handler = callback::named("Printexc.handle_uncaught_exception");
    if handler.is_none_or(|handler| callback::try_call(handler, &[exception.get(), Value::FALSE]).is_err()) {
        let report =
            [b"Fatal error: exception ", &*describe(exception.get()), b"\n", backtrace::describe().as_bytes()].concat();
        // The first exception is the one to report, and a failure to report it has nowhere to go.
        let _ = run_at_exit();
        let _ = std::io::stderr().write_all(&report);
    }
    std::process::exit(2)
}

/// An exception's name, with those of its arguments that are integers or strings.
pub(crate) unsafe fn describe(exception: Value) -> Vec<u8> {
    use fail::predefined::{assert_failure, match_failure, undefined_recursive_module};
    if exception.tag() != 0 {
        return exception.field(0).bytes().to_vec();
    }
    let constructor = exception.field(0);
    let takes_a_place = [assert_failure(), match_failure(), undefined_recursive_module()].contains(&constructor);
    let (holder, first) = if takes_a_place { (exception.field(1), 0) } else { (exception, 1) };
    let describe_argument = |argument: &Value| match argument {
        argument if argument.is_int() => argument.as_int().to_string().into_bytes(),
        argument if argument.tag() == tag::STRING => [b"\"", argument.bytes(), b"\""].concat(),
        _ => b"_".to_vec(),
    };
    let arguments: Vec<_> = holder.fields()[first..].iter().map(describe_argument).collect();
    [constructor.field(0).bytes(), b"(", &arguments.join(&b", "[..]), b")"].concat()
}
