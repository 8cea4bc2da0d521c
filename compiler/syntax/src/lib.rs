//! The OCaml lexer, parser and syntax tree, with line tables and warning settings.

pub mod ast;
pub mod binary;
mod lexer;
mod lines;
mod mentions;
mod parser;
mod warnings;

pub use lexer::{Embedded, comment_or_literal};
pub use lines::{LineTable, Position};
pub use mentions::{Mention, MentionRole, mentions_of_implementation, mentions_of_interface};
pub use parser::{MAX_SOURCE_SIZE, ParseOptions, Parsed, parse_implementation, parse_interface};
pub use warnings::{BadSpecification, Warning, Warnings};
