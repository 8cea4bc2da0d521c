//! Writes the OCaml for a parser.
//!
//! Values cross the parser's stack untyped. The actions are still checked against each other, since they are one
//! definition in which each nonterminal has its declared type, or else one type variable.

use std::collections::BTreeSet;

use pannier_base::{SourcePath, Span};

use super::definition::Definition;
use super::grammar::{ENTRY, Grammar, Production, SymbolId};
use super::tables::Tables;
use crate::output::{Output, table};

/// What generated code needs, under a name that the user's header does not hide.
const PRELUDE: &str = "open struct [@@@warning \"-a\"] module Pannier_parser__ = struct
  include Stdlib.Parsing
  type lexbuf = Stdlib.Lexing.lexbuf
  type lexer = lexbuf -> token
  external repr : 'a -> Stdlib.Obj.t = \"%identity\"
  external raise : Stdlib.Printexc.t -> 'a = \"%raise\"
end end;;";

pub fn interface(file: SourcePath, source: &[u8], grammar: &Grammar) -> Vec<u8> {
    let mut output = Output::new(file, source, "mli");
    let out = &mut output;
    token_type(out, grammar);
    for &(name, symbol) in &grammar.entries {
        out.line("val");
        out.copy(name.span);
        out.line("  : (Stdlib.Lexing.lexbuf -> token) -> Stdlib.Lexing.lexbuf ->");
        symbol_type(out, grammar, symbol);
    }
    output.finish()
}

pub fn implementation(
    file: SourcePath,
    source: &[u8],
    definition: &Definition,
    grammar: &Grammar,
    tables: &Tables,
) -> Vec<u8> {
    let mut output = Output::new(file, source, "ml");
    let out = &mut output;
    token_type(out, grammar);
    out.line(PRELUDE);
    out.line("open Stdlib.Parsing;;\nlet _ = parse_error;;");
    definition.headers.iter().for_each(|header| out.definitions(*header));
    out.line("let __pannier_actions = [|");
    grammar.productions.iter().for_each(|production| action(out, grammar, production));
    out.line("|]");
    parse_tables(out, grammar, tables);
    for (index, &(name, symbol)) in grammar.entries.iter().enumerate() {
        out.line("let");
        out.copy(name.span);
        out.line("  (lexer : Pannier_parser__.lexer) (lexbuf : Pannier_parser__.lexbuf) :");
        symbol_type(out, grammar, symbol);
        out.line(format!("  = Pannier_parser__.yyparse __pannier_tables {} lexer lexbuf", index + 1));
    }
    out.line(";;");
    definition.trailer.iter().for_each(|trailer| out.definitions(*trailer));
    output.finish()
}

fn written_type(out: &mut Output, ty: Span) {
    out.parenthesised(ty, out.slice(ty));
}

fn symbol_type(out: &mut Output, grammar: &Grammar, symbol: SymbolId) {
    match grammar.symbols[symbol].ty {
        Some(ty) => written_type(out, ty),
        None => out.line(format!("'rule_{}", grammar.symbols[symbol].name)),
    }
}

fn token_type(out: &mut Output, grammar: &Grammar) {
    out.line(if grammar.tokens.is_empty() { "type token = |" } else { "type token =" });
    for &(name, symbol) in &grammar.tokens {
        match grammar.symbols[symbol].ty {
            Some(ty) => {
                out.line(format!("  | {} of", name.name));
                written_type(out, ty);
            }
            None => out.line(format!("  | {}", name.name)),
        }
    }
}

fn action(out: &mut Output, grammar: &Grammar, production: &Production) {
    let Some(written) = production.written else {
        let result =
            if production.left == ENTRY { "Pannier_parser__.peek_val __parser 0" } else { "Pannier_parser__.repr 0" };
        return out.line(format!("(fun __parser -> Pannier_parser__.raise (Pannier_parser__.YYexit ({result})));"));
    };
    let code = &written.action;
    out.line("(fun __parser ->");
    for number in code.references.iter().map(|reference| reference.0).collect::<BTreeSet<_>>() {
        out.line(format!(
            "  let _{number} = (Pannier_parser__.peek_val __parser {} :",
            production.right.len() - number
        ));
        symbol_type(out, grammar, production.right[number - 1]);
        out.line("  ) in");
    }
    let mut text = out.slice(code.span).to_vec();
    for (_, reference) in &code.references {
        text[(reference.start - code.span.start) as usize] = b'_';
    }
    out.line("  Pannier_parser__.repr (");
    out.parenthesised(code.span, &text);
    out.line("  :");
    symbol_type(out, grammar, production.left);
    out.line("  ));");
}

fn parse_tables(out: &mut Output, grammar: &Grammar, tables: &Tables) {
    let counts = |numbers: &[usize]| table(numbers.iter().map(|number| *number as u16));
    let bases = |bases: &[i16]| table(bases.iter().map(|base| *base as u16));
    out.line(
        "let __pannier_tables = {\n  Pannier_parser__.actions = __pannier_actions;\n  error_function = parse_error;",
    );
    for (kind, has_argument) in [("const", false), ("block", true)] {
        let tokens =
            grammar.tokens.iter().map(|it| &grammar.symbols[it.1]).filter(|it| it.ty.is_some() == has_argument);
        let codes: String = tokens.clone().filter_map(|token| Some(format!("{}; ", token.code?))).collect();
        let names: String = tokens.map(|token| format!("{}\\000", token.name)).collect();
        out.line(format!("  transl_{kind} = [| {codes}0 |];\n  names_{kind} = \"{names}\";"));
    }
    let fields = [
        ("lhs", table(grammar.productions.iter().map(|production| production.left as u16))),
        ("len", table(grammar.productions.iter().map(|production| production.right.len() as u16))),
        ("defred", counts(&tables.default_reductions)),
        ("dgoto", counts(&tables.default_gotos)),
        ("sindex", bases(&tables.shifts)),
        ("rindex", bases(&tables.reductions)),
        ("gindex", bases(&tables.gotos)),
        ("tablesize", (tables.cells.len() - 1).to_string()),
        ("table", table(tables.cells.iter().map(|cell| cell.map_or(0, |(_, value)| value as u16)))),
        ("check", table(tables.cells.iter().map(|cell| cell.map_or(u16::MAX, |(key, _)| key as u16)))),
    ];
    for (name, value) in fields {
        out.line(format!("  {name} = {value};"));
    }
    out.line("}");
}
