//! The collector and primitives that compiled programs link with.
//!
//! The compiler uses [`layout`] and the items of this file. The rest runs inside compiled programs. No type can say
//! that a word is a live block of the right shape, so every function that reaches into a value or into the thread's
//! record is `unsafe`. Unless it has a section on safety of its own, it asks for *the crate's contract*:
//!
//! - A thread touches values only while it holds a domain (see `world`).
//! - A value has the shape that its OCaml type promises, and a primitive's arguments have the types that its
//!   `external` or its C header declares.
//! - Allocating or calling back may move every block, and so may waiting. A [`value::Value`], or a slice borrowed
//!   from one, is stale afterwards unless it was kept in a [`roots::Root`].
//! - Raising discards the Rust frames above the handler without running destructors.
//!
//! Such functions call one another freely. Any other unsafe operation has a block that says why it is sound.

#![allow(unsafe_op_in_unsafe_fn, reason = "a block around each use of a value would say only that the contract holds")]

pub mod layout;

mod alloc;
mod apply;
mod backtrace;
mod c_interface;
mod callback;
mod custom;
mod domain;
mod fail;
mod fibers;
mod frames;
mod heap;
mod hooks;
mod interrupts;
mod intrinsics;
mod lock;
mod machine;
mod os;
mod primitives;
mod roots;
mod settings;
mod signals;
mod stack;
mod start;
mod state;
mod threads;
mod value;
mod world;

/// For each target that it was built for, the triple and the runtime as one ELF object file.
#[cfg(feature = "object")]
pub static OBJECTS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/objects.rs"));

/// What `cc` needs, after the object files, to link a program.
pub const LINK_ARGUMENTS: &[&str] = &["-pie", "-Wl,--gc-sections", "-Wl,-z,start-stop-gc", "-lm", "-ldl", "-lpthread"];

macro_rules! header_path {
    ($folder:literal, $name:ident) => {
        concat!($folder, "caml/", stringify!($name), ".h")
    };
}

macro_rules! headers {
    ($($name:ident)*; $($private:ident)*) => {&[
        $((header_path!("", $name), include_str!(header_path!("../include/", $name))),)*
        $((header_path!("", $private), EMPTY_HEADER),)*
    ]};
}

const EMPTY_HEADER: &str = "\
/* OCaml's header of this name describes the insides of its runtime, which differ here. */
#include \"memory.h\"
";

/// The headers that C stubs include: each one's path and text. Those of the second list have nothing public in OCaml.
pub static HEADERS: &[(&str, &str)] = headers!(
    address_class alloc backtrace bigarray blake2 callback camlatomic compatibility config custom domain_state fail gc
    gc_ctrl hash intext io m md5 memory minor_gc misc mlvalues osdeps printexc runtime_events s shared_heap signals
    socketaddr startup_aux sys threads tsan unixsupport version weak;
    atomic_refcount backtrace_prim codefrag compare debugger domain dynlink exec fiber finalise fix_code
    frame_descriptors gc_stats globroots hooks instrtrace instruct interp lf_skiplist major_gc memprof platform prims
    reverse roots skiplist stack startup sync winsupport
);
