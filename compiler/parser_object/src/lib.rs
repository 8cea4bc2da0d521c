//! The lexer and the parser as an object file, for compiled programs that use `Lexer` and `Parser` of `compiler-libs`.

// `build.rs` compiles these two as crates of their own. They are named here for rustfmt.
#[cfg(false)]
mod base;
#[cfg(false)]
mod primitives;

/// For each target that it was built for, the triple and one ELF object file, which needs the runtime.
pub static OBJECTS: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/objects.rs"));

/// The bundled module that declares its primitives. A program without that module does not need it.
pub const USER: &str = "compiler-libs:Parser__engine";
