//! The functions that C code may ask the runtime to call around its own work.

use std::ffi::c_char;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::machine::Variadic;

/// A variable that holds a null or a `void (*)(void)`.
#[repr(transparent)]
pub struct Hook(AtomicUsize);

impl Hook {
    #[inline]
    pub fn call(&self) {
        // SAFETY: only C code sets it, to a function of this type.
        if let Some(function) = unsafe { std::mem::transmute::<usize, Option<extern "C" fn()>>(self.address()) } {
            function();
        }
    }

    fn address(&self) -> usize {
        self.0.load(Ordering::Acquire)
    }
}

macro_rules! hooks {
    ($($visibility:vis $name:ident = $symbol:literal;)*) => {$(
        #[unsafe(export_name = $symbol)]
        $visibility static $name: Hook = Hook(AtomicUsize::new(0));
    )*};
}

hooks! {
    pub BEFORE_MINOR = "caml_minor_gc_begin_hook";
    pub AFTER_MINOR = "caml_minor_gc_end_hook";
    BEFORE_MARKING = "caml_major_slice_begin_hook";
    AFTER_MARKING = "caml_major_slice_end_hook";
    pub BEFORE_FINALISERS = "caml_finalise_begin_hook";
    pub AFTER_FINALISERS = "caml_finalise_end_hook";
    pub AFTER_DOMAIN = "caml_domain_terminated_hook";
    FATAL_ERROR = "caml_fatal_error_hook";
}

pub fn around_marking<R>(mark: impl FnOnce() -> R) -> R {
    BEFORE_MARKING.call();
    let result = mark();
    AFTER_MARKING.call();
    result
}

/// Passes a message to the hook for fatal errors, and tells whether there is one.
///
/// # Safety
/// The format and the arguments suit `vprintf`.
pub unsafe fn report_fatal_error(format: *const c_char, arguments: &mut Variadic) -> bool {
    type Report = unsafe extern "C" fn(*const c_char, &mut Variadic);
    // SAFETY: this one hook has that type, and the rest is the caller's promise.
    unsafe {
        let report = std::mem::transmute::<usize, Option<Report>>(FATAL_ERROR.address());
        report.map(|report| report(format, arguments)).is_some()
    }
}
