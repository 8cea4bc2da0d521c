//! The lexer and the parser as an object file, for compiled programs that use `Lexer` and `Parser` of `compiler-libs`.

// `build.rs` compiles these two as crates of their own. They are named here for rustfmt.
#[cfg(false)]
mod base;
#[cfg(false)]
mod primitives;

/// One ELF object file, which needs the runtime.
pub static OBJECT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/parser.o"));

/// The bundled module that declares its primitives. A program without that module does not need it.
pub const USER: &str = "compiler-libs:Parser__engine";
