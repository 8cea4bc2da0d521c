//! The lexer and the parser as compiled programs call them, through `Lexer` and `Parser` of `compiler-libs`. Requests
//! and replies are marshalled values, whose types `stdlib/compiler-libs/parser__engine.mli` declares.
//!
//! The two are apart because a program may change the tokens on their way, or make its own.

mod lexeme;
mod parse;
mod scan;

pub use parse::parse;
pub use scan::scan;

/// The file of every span here. The program knows the real ones.
const INPUT: &str = "input";
