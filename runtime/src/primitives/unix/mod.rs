//! The runtime's part of the library `unix`, which is otherwise written in OCaml.

mod calls;
mod primitives;
mod sockets;
mod support;
