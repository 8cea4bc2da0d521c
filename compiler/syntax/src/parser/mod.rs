//! A recursive-descent parser, with precedence climbing for operators. It stops at the first token that cannot
//! continue a valid program, which is where OCaml reports a syntax error. Only `recovery` goes on from there.
//!
//! Each file holds one part of the grammar, as functions that read from a [`Cursor`].

mod attribute;
mod binding;
mod class;
mod class_type;
mod cursor;
mod declaration;
mod docs;
mod expression;
mod fragment;
mod item;
mod module;
mod name;
mod pattern;
mod postfix;
mod primary;
#[cfg(not(in_programs))]
mod recovery;
mod types;

use cursor::Cursor;
pub(crate) use cursor::Mistake;
pub(crate) use docs::is_misplaced;
pub(crate) use fragment::{DirectiveArgument, Entry, Fragment, Phrase, parse_fragment};
use pannier_base::{Diagnostic, SourcePath, Span};
#[cfg(not(in_programs))]
pub use recovery::{Recovered, recover_implementation, recover_interface};

use crate::ast::{Signature, Structure};
use crate::lexer::{Kind, Result, lex};
use crate::{LineTable, Warnings};

/// The largest source file, in bytes.
pub const MAX_SOURCE_SIZE: usize = 256 << 20;

/// The name that a recovered tree has where one is missing.
pub const MISSING: &str = "_'missing";

/// The most constructs that may enclose one another. A chain of `let ... in` or of `::` counts one a link.
const MAX_NESTING: usize = 250_000;

/// The most components of a module path.
pub(crate) const MAX_PATH_LENGTH: usize = 1000;

#[derive(Clone, Copy, Debug, Default)]
pub struct ParseOptions {
    pub warnings: Warnings,
    /// `-unsafe`: `a.(i)` means `Array.unsafe_get a i`, and likewise for strings and bigarrays.
    pub unchecked_indexing: bool,
}

#[derive(Clone, Debug)]
pub struct Parsed<Tree> {
    pub tree: Tree,
    pub lines: LineTable,
    pub warnings: Vec<Diagnostic>,
}

type Outcome<Tree> = std::result::Result<Parsed<Tree>, Diagnostic>;

/// Parses an `.ml` file, stopping at the first error.
pub fn parse_implementation(file: SourcePath, source: &[u8], options: ParseOptions) -> Outcome<Structure> {
    parse(file, source, options, item::structure, "a definition")
}

/// Parses an `.mli` file, stopping at the first error.
pub fn parse_interface(file: SourcePath, source: &[u8], options: ParseOptions) -> Outcome<Signature> {
    parse(file, source, options, item::signature, "a declaration such as 'val' or 'type'")
}

fn parse<Tree>(
    file: SourcePath,
    source: &[u8],
    options: ParseOptions,
    items: fn(&mut Cursor) -> Result<Tree>,
    item_description: &str,
) -> Outcome<Tree> {
    if source.len() > MAX_SOURCE_SIZE {
        let message = format!("This file is larger than {} MiB, which is the limit. Split it.", MAX_SOURCE_SIZE >> 20);
        return Err(Diagnostic::error(Span::start_of(file), message));
    }
    let lexed = lex(file, source, options.warnings);
    let mut cursor = Cursor::new(file, source, &lexed, options.unchecked_indexing);
    let tree = items(&mut cursor).map_err(|error| *error)?;
    if !cursor.at(Kind::EndOfFile) {
        return Err(*cursor.unexpected(item_description));
    }
    let mut warnings = lexed.warnings;
    warnings.extend(docs::misplaced(&lexed.docs.all, options.warnings));
    Ok(Parsed { tree, lines: LineTable::with_directives(file, source, lexed.directives), warnings })
}
