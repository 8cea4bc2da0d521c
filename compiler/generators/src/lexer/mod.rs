//! Turns a lexer definition into OCaml: a deterministic automaton for each rule, and a small engine that runs them.

mod bindings;
mod definition;
mod dfa;
mod emit;
mod nfa;
mod regex;

use pannier_base::SourcePath;

use crate::Result;

/// The implementation that the `.mll` file stands for.
pub fn lexer_source(file: SourcePath, source: &[u8]) -> Result<Vec<u8>> {
    emit::emit(file, source, &definition::parse(file, source)?)
}
