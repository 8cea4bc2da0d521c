//! The OCaml lexer, parser and syntax tree, with line tables and warning settings.
//!
//! `pannier-parser-object` compiles this crate again with `in_programs` set, and with no dependency but a small
//! stand-in for `pannier-base`.

pub mod ast;
pub mod binary;
#[cfg(not(in_programs))]
mod comments;
#[cfg(not(in_programs))]
mod extents;
mod lexer;
mod lines;
#[cfg(not(in_programs))]
mod mentions;
mod parser;
pub mod programs;
mod warnings;

#[cfg(not(in_programs))]
pub use comments::Comments;
pub use lexer::{Embedded, comment_or_literal};
#[cfg(not(in_programs))]
pub use lexer::{Lexeme, LexemeClass, lexemes};
pub use lines::{LineTable, Position};
#[cfg(not(in_programs))]
pub use mentions::{Mention, MentionRole, mentions_of_implementation, mentions_of_interface};
pub use parser::{MAX_SOURCE_SIZE, MISSING, ParseOptions, Parsed, parse_implementation, parse_interface};
#[cfg(not(in_programs))]
pub use parser::{Recovered, recover_implementation, recover_interface};
pub use warnings::{BadSpecification, Warning, Warnings};
