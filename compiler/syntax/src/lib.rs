//! The OCaml lexer, parser and syntax tree, and the vocabulary that every later stage shares: names, spans,
//! fingerprints and diagnostics.

pub mod ast;
mod diagnostic;
mod fingerprint;
mod lexer;
mod lines;
mod mentions;
mod name;
mod parser;
mod span;
mod warnings;

pub use diagnostic::{Diagnostic, Label, Severity, nearest};
pub use fingerprint::Fingerprint;
pub use lexer::{Embedded, comment_or_literal};
pub use lines::{LineTable, Position};
pub use mentions::{Mention, MentionRole, mentions_of_implementation, mentions_of_interface};
pub use name::{ItemKey, Name, Namespace, UnitPath};
pub use parser::{MAX_SOURCE_SIZE, ParseOptions, Parsed, parse_implementation, parse_interface};
pub use span::Span;
pub use warnings::{BadSpecification, Warning, Warnings};

/// Runs `work`, first moving to a fresh stack segment if this one is nearly used up. Every recursion whose depth
/// follows the user's input goes through here.
#[inline]
pub fn deep<R>(work: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 16 << 20, work)
}
