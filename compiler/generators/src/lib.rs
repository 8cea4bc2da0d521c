//! OCaml source from lexer definitions (`.mll`) and grammars (`.mly`).
//!
//! The user's code keeps its file, line and column through line directives, so later stages report it where it was
//! written.

mod lexer;
mod output;
mod parser;
mod reader;

pub use lexer::lexer_source;
pub use parser::{GeneratedParser, parser_source};

type Result<T> = std::result::Result<T, pannier_base::Diagnostic>;
