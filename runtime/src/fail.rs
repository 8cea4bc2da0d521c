//! The predefined exceptions, and raising from primitives.
//!
//! Raising runs no destructor: release locks and `RefCell` borrows first. Local roots are released for you.

use std::arch::global_asm;

use crate::layout::{Header, tag};
use crate::primitives::channels;
use crate::state::state;
use crate::value::Value;
use crate::{alloc, backtrace, callback, machine, start};

pub const OUT_OF_BOUNDS: &str = "index out of bounds";

/// Defines each exception's static constructor, a block of its name and number, and a function that returns it.
macro_rules! predefined_exceptions {
    ($($function:ident = $name:ident $number:literal,)*) => {$(
        global_asm!(
            ".pushsection .data.caml_exceptions, \"aw\"",
            ".balign 8",
            ".quad {name_header}",
            concat!("2: .ascii \"", stringify!($name), "\""),
            ".fill {padding}, 1, 0",
            ".byte {padding}",
            ".quad {header}",
            concat!(".globl caml_exn_", stringify!($name)),
            concat!("caml_exn_", stringify!($name), ": .quad 2b, {number}"),
            ".popsection",
            name_header = const Header::new(stringify!($name).len() / 8 + 1, tag::STRING).marked().0,
            padding = const 7 - stringify!($name).len() % 8,
            header = const Header::new(2, tag::OBJECT).marked().0,
            number = const Value::int($number).0 as isize,
        );

        pub fn $function() -> Value {
            unsafe extern "C" {
                #[link_name = concat!("caml_exn_", stringify!($name))]
                static CONSTRUCTOR: Value;
            }
            Value(&raw const CONSTRUCTOR as usize)
        }
    )*};
}

/// The constructors of the predefined exceptions.
pub mod predefined {
    use super::{Header, Value, global_asm, tag};

    predefined_exceptions! {
        out_of_memory = Out_of_memory -1,
        sys_error = Sys_error -2,
        failure = Failure -3,
        invalid_argument = Invalid_argument -4,
        end_of_file = End_of_file -5,
        division_by_zero = Division_by_zero -6,
        not_found = Not_found -7,
        match_failure = Match_failure -8,
        stack_overflow = Stack_overflow -9,
        sys_blocked_io = Sys_blocked_io -10,
        assert_failure = Assert_failure -11,
        undefined_recursive_module = Undefined_recursive_module -12,
    }
}

/// Raises to the innermost OCaml handler. The primitive must not be `[@@noalloc]`.
pub unsafe fn raise(exception: Value) -> ! {
    if state().handler.get().is_null() {
        // The thread is one that C made, or the program's `main` is in C.
        start::exit_with_exception(exception)
    }
    backtrace::record_from_runtime(exception);
    channels::unlock_for_c();
    callback::discard_local_roots();
    // SAFETY: there is a handler.
    unsafe { machine::raise_from_runtime(exception) }
}

/// Raises a constructor of one argument.
pub unsafe fn raise_with(constructor: Value, argument: Value) -> ! {
    raise(alloc::tuple([constructor, argument]))
}

/// The message is copied before anything is allocated, so it may lie in the heap.
pub unsafe fn with_message(constructor: Value, message: impl AsRef<[u8]>) -> Value {
    let copy = alloc::bytes_without_collecting(message.as_ref().len());
    copy.write_bytes(0, message.as_ref());
    alloc::tuple([constructor, copy])
}

pub unsafe fn failure(message: impl AsRef<[u8]>) -> ! {
    raise(with_message(predefined::failure(), message))
}

pub unsafe fn invalid_argument(message: impl AsRef<[u8]>) -> ! {
    raise(with_message(predefined::invalid_argument(), message))
}

pub unsafe fn sys_error(message: impl AsRef<[u8]>) -> ! {
    raise(with_message(predefined::sys_error(), message))
}

pub unsafe extern "C" fn index_out_of_bounds() -> ! {
    invalid_argument(OUT_OF_BOUNDS)
}

pub unsafe fn not_found() -> ! {
    raise(predefined::not_found())
}

pub unsafe fn end_of_file() -> ! {
    raise(predefined::end_of_file())
}

pub unsafe fn division_by_zero() -> ! {
    raise(predefined::division_by_zero())
}

pub unsafe fn out_of_memory() -> ! {
    raise(predefined::out_of_memory())
}

/// Ends the program over something that no handler could mend.
pub fn fatal(message: &str) -> ! {
    eprintln!("Fatal error: {message}");
    std::process::abort()
}
