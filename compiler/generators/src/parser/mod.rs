//! Turns a grammar into OCaml: LALR(1) tables for the standard library's `Parsing`, which gives the actions their
//! positions and does error recovery.

mod actions;
mod automaton;
mod definition;
mod emit;
mod grammar;
mod lookahead;
mod tables;

use pannier_base::{Diagnostic, SourcePath};

use crate::Result;

pub struct GeneratedParser {
    pub implementation: Vec<u8>,
    pub interface: Vec<u8>,
    /// Conflicts, and productions that are never reduced.
    pub warnings: Vec<Diagnostic>,
}

/// The implementation and interface that the `.mly` file stands for.
pub fn parser_source(file: SourcePath, source: &[u8]) -> Result<GeneratedParser> {
    let definition = definition::parse(file, source)?;
    let grammar = grammar::resolve(&definition)?;
    let too_large = || {
        let message = format!("This grammar needs more than the {} entries of a parser's table", tables::CAPACITY);
        Diagnostic::error(definition.separator, message)
    };
    let states = automaton::states(&grammar, tables::CAPACITY).ok_or_else(too_large)?;
    let lookaheads = lookahead::lookaheads(&grammar, &states);
    let (actions, warnings) = actions::decide(&grammar, &states, &lookaheads);
    let tables = tables::pack(&grammar, &states, &actions).ok_or_else(too_large)?;
    Ok(GeneratedParser {
        implementation: emit::implementation(file, source, &definition, &grammar, &tables),
        interface: emit::interface(file, source, &grammar),
        warnings,
    })
}
