//! A program's life: its stack, its units' initialisers, and its end.

use std::cell::{Cell, OnceCell};
use std::ffi::{CStr, c_char, c_int};
use std::io::Write;
use std::ops::Range;
use std::ptr;

use crate::layout::{Header, Program, WORD, closure, nursery, tag};
use crate::roots::Root;
use crate::settings::Settings;
use crate::state::{Global, STATE};
use crate::value::Value;
use crate::{backtrace, callback, fail, frames, heap, machine, os};

pub(crate) const DEFAULT_STACK_BYTES: usize = 1 << 30;
const MIN_STACK_BYTES: usize = 1 << 20;
/// Larger than any frame, so that none can step over it.
const GUARD_BYTES: usize = 16 << 20;

static ARGUMENTS: Global<OnceCell<Vec<Vec<u8>>>> = Global::new(OnceCell::new());
static INITIALISERS: Global<Cell<*const usize>> = Global::new(Cell::new(ptr::null()));
static GUARD: Global<OnceCell<Range<usize>>> = Global::new(OnceCell::new());

/// The command line, starting with the program's name.
pub fn arguments() -> &'static [Vec<u8>] {
    ARGUMENTS.get().map_or(&[], Vec::as_slice)
}

#[unsafe(no_mangle)]
extern "C" fn caml_run_program(count: c_int, arguments: *const *const c_char, program: *const Program) -> ! {
    // SAFETY: the start-up object passes on the arguments of `main`, and its own static description.
    unsafe {
        let argument = |index| CStr::from_ptr(*arguments.add(index)).to_bytes().to_vec();
        ARGUMENTS.get_or_init(|| (0..count as usize).map(argument).collect());
        frames::set_tables((*program).frames_start, (*program).frames_end);
        INITIALISERS.set((&raw const (*program).initialisers).cast());
    }
    let settings = Settings::from_environment();
    heap::create(&settings);
    backtrace::set_recording(settings.records_backtraces);
    let top = create_stack(settings.stack_words.map_or(DEFAULT_STACK_BYTES, |words| words.saturating_mul(WORD)));
    // SAFETY: the stack is new, and aligned to a page.
    unsafe { machine::switch_stack(top, run_units) }
}

fn create_stack(bytes: usize) -> usize {
    let bytes = bytes.clamp(MIN_STACK_BYTES, 1 << 36).next_multiple_of(os::PAGE);
    let Some(stack) = (0..8).find_map(|halvings| os::reserve((bytes >> halvings) / os::PAGE * os::PAGE + GUARD_BYTES))
    else {
        fail::fatal("there is no address space for the stack")
    };
    let guard = GUARD.get_or_init(|| stack.start..stack.start + GUARD_BYTES);
    os::prefer_huge_pages(guard.end..stack.end - MIN_STACK_BYTES);
    os::create_signal_stack();
    let handler = on_fault as extern "C" fn(c_int, &os::Fault, &mut os::Context) as usize;
    // SAFETY: the mapping is new, and the handler has the signature that these flags ask for.
    unsafe {
        os::forbid(guard.clone());
        let _ = os::set_signal_action(os::SEGMENTATION_FAULT, handler, os::WITH_CONTEXT_ON_SIGNAL_STACK);
    }
    stack.end
}

/// Turns a fault in the guard into `Stack_overflow`. Any other fault happens again, with its default effect.
extern "C" fn on_fault(signal: c_int, fault: &os::Fault, context: &mut os::Context) {
    // SAFETY: a handler record is unlinked before its frame ends.
    let handler = unsafe { STATE.handler.get().as_ref() };
    match handler.filter(|_| GUARD.get().is_some_and(|guard| guard.contains(&fault.address))) {
        Some(handler) => {
            callback::discard_local_roots();
            STATE.handler.set(handler.previous);
            (context.rip, context.rbp, context.rsp) = (handler.code, handler.frame, handler.stack);
            context.rax = fail::predefined::stack_overflow().0;
            // C code may have been using `r15`. Calling the nursery full is right whatever it held.
            context.r15 = nursery::START;
        }
        // SAFETY: the default action needs nothing of us.
        None => drop(unsafe { os::set_signal_action(signal, os::DEFAULT_ACTION, 0) }),
    }
}

extern "C" fn run_units() -> ! {
    // SAFETY: the list ends with a null, where this stops.
    let initialisers = (0..).map(|index| unsafe { *INITIALISERS.get().add(index) }).take_while(|&code| code != 0);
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

fn exit_with_exception(exception: Value) -> ! {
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
    let arguments = if takes_a_place { exception.field(1).fields() } else { &exception.fields()[1..] };
    let describe_argument = |argument: &Value| match argument {
        argument if argument.is_int() => argument.as_int().to_string().into_bytes(),
        argument if argument.tag() == tag::STRING => [b"\"", argument.bytes(), b"\""].concat(),
        _ => b"_".to_vec(),
    };
    let arguments: Vec<_> = arguments.iter().map(describe_argument).collect();
    [constructor.field(0).bytes(), b"(", &arguments.join(&b", "[..]), b")"].concat()
}
