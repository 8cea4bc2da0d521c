//! A program's life: its first thread, its units' initialisers, and its end.

use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::sync::OnceLock;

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

#[unsafe(no_mangle)]
extern "C" fn caml_run_program(count: c_int, arguments: *const *const c_char, program: *const Program) -> ! {
    // SAFETY: the start-up object passes on the arguments of `main`, and its own static description.
    let initialisers = unsafe {
        let argument = |index| CStr::from_ptr(*arguments.add(index)).to_bytes().to_vec();
        ARGUMENTS.get_or_init(|| (0..count as usize).map(argument).collect());
        frames::set_tables((*program).frames_start as usize..(*program).frames_end as usize);
        (&raw const (*program).initialisers).cast::<usize>()
    };
    let settings = Settings::from_environment();
    heap::create(&settings);
    settings.max_domains.inspect(|&limit| domain::set_limit(limit));
    stack::catch_overflows(settings.stack_words);
    let (Some(domain), Some(stack)) = (domain::occupy(), Stack::new()) else {
        fail::fatal("there is no memory for the program to start in")
    };
    domain.expect_thread();
    threads::attach(domain, stack);
    backtrace::set_recording(settings.records_backtraces);
    // SAFETY: the list ends with a null, where this stops.
    run_units((0..).map(|index| unsafe { *initialisers.add(index) }).take_while(|&code| code != 0))
}

fn run_units(initialisers: impl Iterator<Item = usize>) -> ! {
    for code in initialisers {
        // An initialiser ignores the registers in which a closure of arity 1 gets its argument and itself.
        let block = [Header::new(2, tag::CLOSURE).marked().0, code, closure::info(1, 2)];
        if let Err(exception) = callback::try_call(Value(block[1..].as_ptr() as usize), &[Value::UNIT]) {
            exit_with_exception(exception);
        }
    }
    match run_at_exit() {
        Ok(_) => std::process::exit(0),
        Err(exception) => exit_with_exception(exception),
    }
}

fn run_at_exit() -> Result<Value, Value> {
    let outcome = callback::named("Pervasives.do_at_exit")
        .map_or(Ok(Value::UNIT), |at_exit| callback::try_call(at_exit, &[Value::UNIT]));
    crate::primitives::channels::flush_all();
    outcome
}

pub(crate) fn exit_with_exception(exception: Value) -> ! {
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
pub(crate) fn describe(exception: Value) -> Vec<u8> {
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
