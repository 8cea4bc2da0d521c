//! The functions that `include/caml/*.h` declares for C stubs, apart from those that lie beside what they work on.
//! Callers keep the promises of OCaml's manual, which is what makes each raw pointer here valid.

mod control;
mod memory;
pub mod system;
pub mod values;

use std::ffi::{CStr, c_char, c_int};
use std::slice;

use crate::value::Value;

/// A C string. Only a caller in C can make one.
#[repr(transparent)]
#[derive(Clone, Copy)]
pub struct Text(*const c_char);

impl AsRef<[u8]> for Text {
    fn as_ref(&self) -> &[u8] {
        // SAFETY: the caller passes a C string.
        unsafe { CStr::from_ptr(self.0) }.to_bytes()
    }
}

/// The start of an array whose length is passed beside it, likewise.
#[repr(transparent)]
pub struct Array<T>(*mut T);

impl<T> Array<T> {
    pub unsafe fn first(&self, count: usize) -> &[T] {
        // SAFETY: the caller passes an array of this length.
        if count == 0 { &[] } else { unsafe { slice::from_raw_parts(self.0, count) } }
    }

    pub unsafe fn first_mut(&mut self, count: usize) -> &mut [T] {
        // SAFETY: the caller passes an array of this length, to be written.
        if count == 0 { &mut [] } else { unsafe { slice::from_raw_parts_mut(self.0, count) } }
    }

    /// For an array from `malloc` that the caller gives up.
    pub unsafe fn free(self) {
        memory::caml_stat_free(self.0.cast());
    }
}

/// An array of C strings that ends with a null, likewise.
#[repr(transparent)]
pub struct Texts(*const Text);

impl Texts {
    pub fn to_vec(&self) -> Vec<Text> {
        // SAFETY: reading stops at the null.
        (0..).map(|index| unsafe { *self.0.add(index) }).take_while(|text| !text.0.is_null()).collect()
    }
}

/// What the functions whose names end in `_exn` return: an exception has bit 1 set, which no value has alone.
pub fn encode(outcome: Result<Value, Value>) -> Value {
    outcome.unwrap_or_else(|exception| Value(exception.0 | 2))
}

/// `caml_result`, which those whose names end in `_res` return.
#[repr(C)]
struct Outcome {
    is_exception: c_int,
    data: Value,
}

impl From<Result<Value, Value>> for Outcome {
    fn from(outcome: Result<Value, Value>) -> Self {
        let (Ok(data) | Err(data)) = outcome;
        Self { is_exception: outcome.is_err().into(), data }
    }
}

/// Exports each function under its own name, with C's convention.
macro_rules! export {
    ($($(#[$attribute:meta])* $visibility:vis fn $name:ident($($parameters:tt)*) $(-> $result:ty)? $body:block)*) => {$(
        $(#[$attribute])*
        #[unsafe(no_mangle)]
        $visibility unsafe extern "C" fn $name($($parameters)*) $(-> $result)? $body
    )*};
}
pub(crate) use export;

/// Gives primitives the other names that libraries bind them by.
macro_rules! aliases {
    ($($alias:ident = $original:ident($($argument:ident),*);)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $alias($($argument: Value),*) -> Value {
            $original($($argument),*)
        }
    )*};
}
pub(crate) use aliases;
