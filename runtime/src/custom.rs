//! Custom blocks: foreign data with its own finalisation, comparison, hashing and serialisation.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use crate::layout::{WORD, tag};
use crate::lock::Lock;
use crate::primitives::bigarray;
use crate::primitives::integers::{int32, int64, nativeint};
use crate::value::Value;
use crate::{alloc, heap};

pub type Finaliser = unsafe extern "C" fn(Value);

/// C's `struct custom_operations`.
#[repr(C)]
pub struct Operations {
    pub identifier: *const c_char,
    /// Runs inside the collector, so it must not allocate, raise or call back.
    pub finalize: Option<Finaliser>,
    pub compare: Option<unsafe extern "C" fn(Value, Value) -> c_int>,
    pub hash: Option<unsafe extern "C" fn(Value) -> isize>,
    /// Writes the block, and gives the size of its data on 32-bit and on 64-bit machines.
    pub serialize: Option<unsafe extern "C" fn(Value, &mut usize, &mut usize)>,
    /// Reads a block's data into the given place, and returns its size.
    pub deserialize: Option<unsafe extern "C" fn(*mut c_void) -> usize>,
    /// Compares with an immediate integer.
    pub compare_ext: Option<unsafe extern "C" fn(Value, Value) -> c_int>,
    pub fixed_length: Option<&'static FixedLength>,
}

/// The size of the data of a kind of block whose size never varies.
#[repr(C)]
pub struct FixedLength {
    pub bytes_32: usize,
    pub bytes_64: usize,
}

// SAFETY: the identifier points at constant text.
unsafe impl Sync for Operations {}

impl Operations {
    /// No operations at all, to be completed with `..`.
    pub const fn named(identifier: &'static CStr) -> Self {
        Self {
            identifier: identifier.as_ptr(),
            finalize: None,
            compare: None,
            hash: None,
            serialize: None,
            deserialize: None,
            compare_ext: None,
            fixed_length: None,
        }
    }

    pub unsafe fn identifier(&self) -> &CStr {
        // SAFETY: the identifier is a C string that outlives its table.
        unsafe { CStr::from_ptr(self.identifier) }
    }
}

impl Value {
    pub unsafe fn custom_operations(self) -> &'static Operations {
        // SAFETY: a custom block's first field points at its static table.
        unsafe { &*(self.field(0).0 as *const Operations) }
    }

    /// The data of a custom block.
    pub unsafe fn custom_data<T: Copy>(self) -> T {
        // SAFETY: the block was made with a `T`, by the crate's contract.
        unsafe { self.slot(1).cast::<T>().read() }
    }
}

/// A custom block that holds `data`, and keeps `outside_bytes` of other memory in use until it is finalised.
#[inline]
pub unsafe fn new<T>(operations: &'static Operations, data: T, outside_bytes: usize) -> Value {
    const { assert!(align_of::<T>() <= WORD) };
    let block = uninitialised(operations, size_of::<T>(), outside_bytes);
    // SAFETY: the block has room for a `T`, at a word boundary.
    unsafe { ptr::write(block.slot(1).cast(), data) };
    block
}

/// A custom block with room for `bytes` of data.
#[inline]
pub unsafe fn uninitialised(operations: &'static Operations, bytes: usize, outside_bytes: usize) -> Value {
    adopt(alloc::uninitialised(1 + bytes.div_ceil(WORD), tag::CUSTOM), operations, outside_bytes)
}

/// Gives a fresh block of the custom tag its operations, and arranges its finalisation. It never collects.
#[inline]
pub unsafe fn adopt(block: Value, operations: &'static Operations, outside_bytes: usize) -> Value {
    block.set_field_unrecorded(0, Value(ptr::from_ref(operations) as usize));
    if operations.finalize.is_some() {
        heap::customs::watch(block, outside_bytes);
    }
    block
}

static REGISTERED: Lock<Vec<&'static Operations>> = Lock::new(Vec::new());

#[unsafe(no_mangle)]
pub extern "C" fn caml_register_custom_operations(operations: &'static Operations) {
    REGISTERED.lock().push(operations);
}

/// The runtime's own operations of this identifier, or those that foreign code last registered.
pub unsafe fn named(identifier: &[u8]) -> Option<&'static Operations> {
    let is_wanted = |operations: &&Operations| operations.identifier().to_bytes() == identifier;
    let own = [&int32::OPERATIONS, &int64::OPERATIONS, &nativeint::OPERATIONS, &bigarray::OPERATIONS];
    own.into_iter().find(is_wanted).or_else(|| REGISTERED.lock().iter().rev().copied().find(is_wanted))
}

/// Operations with nothing but this finaliser.
pub(crate) unsafe fn finalising_only(finalize: Option<Finaliser>) -> &'static Operations {
    const IDENTIFIER: &CStr = c"_final";
    let address = |finalize: Option<Finaliser>| finalize.map(|function| function as usize);
    let matches =
        |known: &&Operations| known.identifier() == IDENTIFIER && address(known.finalize) == address(finalize);
    let known = REGISTERED.lock().iter().copied().find(matches);
    known.unwrap_or_else(|| {
        let operations = Box::leak(Box::new(Operations { finalize, ..Operations::named(IDENTIFIER) }));
        caml_register_custom_operations(operations);
        operations
    })
}
