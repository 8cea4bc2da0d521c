//! Writes the OCaml for a lexer.
//!
//! The engine and the tables come before the user's header, so that nothing there can change their meaning.

use pannier_base::{Diagnostic, SourcePath};

use super::bindings::{Offset, Variable, variables};
use super::definition::{Definition, Rule};
use super::dfa::{CAPACITY, Dfa, Source, Transition, determinise};
use super::nfa::Nfa;
use crate::Result;
use crate::output::{Output, table};

const ENGINE: &str = "Pannier_lexer__";

struct Compiled<'d> {
    rule: &'d Rule,
    /// By clause.
    variables: Vec<Vec<Variable>>,
    nfa: Nfa,
    dfa: Dfa,
}

fn compile<'d>(definition: &Definition, rule: &'d Rule) -> Result<Compiled<'d>> {
    let variables: Vec<_> = rule.clauses.iter().map(|clause| variables(&definition.regexes, clause.regex)).collect();
    let mut nfa = Nfa::default();
    for (clause, variables) in rule.clauses.iter().zip(&variables) {
        nfa.add_clause(&definition.regexes, clause.regex, variables);
    }
    let dfa = determinise(&nfa, rule.shortest).ok_or_else(|| {
        Diagnostic::error(
            rule.name.span,
            format!("The automaton of {} has more than {CAPACITY} states", rule.name.name),
        )
        .note("Split the rule, or look keywords up in a table.")
    })?;
    Ok(Compiled { rule, variables, nfa, dfa })
}

pub fn emit(file: SourcePath, source: &[u8], definition: &Definition) -> Result<Vec<u8>> {
    let rules = definition.rules.iter().map(|rule| compile(definition, rule)).collect::<Result<Vec<_>>>()?;
    let mut out = Output::new(file, source, "ml");
    out.line(format!("open struct [@@@warning \"-a\"] module {ENGINE} = struct\n{}", include_str!("engine.ml")));
    for (index, rule) in rules.iter().enumerate() {
        automaton(&mut out, index, &rule.dfa);
    }
    out.line("end end;;");
    definition.header.iter().for_each(|header| out.definitions(*header));
    if let Some(handler) = definition.refill {
        out.line("let __pannier_refill : (Stdlib.Lexing.lexbuf -> 'a) -> Stdlib.Lexing.lexbuf -> 'a =");
        out.parenthesised(handler, out.slice(handler));
    }
    for (index, rule) in rules.iter().enumerate() {
        functions(&mut out, index, rule, definition.refill.is_some());
    }
    out.line(";;");
    definition.trailer.iter().for_each(|trailer| out.definitions(*trailer));
    Ok(out.finish())
}

fn automaton(out: &mut Output, index: usize, dfa: &Dfa) {
    let transitions = |number: fn(Transition) -> usize| {
        table(dfa.states.iter().flat_map(|state| &state.transitions).map(|it| it.map_or(0, number) as u16))
    };
    let outcomes = dfa.states.iter().map(|state| {
        let is_final = state.transitions.iter().all(Option::is_none);
        2 * state.accepts.map_or(0, |clause| clause + 1) as u16 + u16::from(is_final)
    });
    let encode = |&(register, source): &(usize, Source)| match source {
        Source::Unset => [register as u16, 0],
        Source::CurrentPosition => [register as u16, 1],
        Source::Register(other) => [register as u16, other as u16 + 2],
    };
    let programs: Vec<String> = dfa.programs.iter().map(|program| table(program.iter().flat_map(encode))).collect();
    let registers = dfa.registers.values().max().map_or(0, |last| last + 1);

    out.line(format!("let rule{index} = {{"));
    out.line(format!("  classes = {};", table(dfa.classes.iter().map(|class| *class as u16))));
    out.line(format!("  outcomes = {};", table(outcomes)));
    out.line(format!("  targets = {};", transitions(|it| it.target + 1)));
    out.line(format!("  effects = {};", if registers == 0 { table([]) } else { transitions(|it| it.program) }));
    out.line(format!("  programs = [| {} |];", programs.join("; ")));
    out.line(format!(
        "  width = {}; entry = {}; registers = {registers} }}",
        dfa.states[0].transitions.len(),
        dfa.entry
    ));
}

/// The rule's function, and the one that goes on from a state of its automaton.
fn functions(out: &mut Output, index: usize, compiled: &Compiled, has_refill_handler: bool) {
    let rule = compiled.rule;
    let parameters: String = rule.parameters.iter().map(|parameter| format!("{} ", parameter.name)).collect();
    let from_state = format!("__pannier_{} {parameters}lexbuf", rule.name.name);
    out.line(if index == 0 { "let rec" } else { "and" });
    out.copy(rule.name.span);
    out.line(format!("  {parameters}lexbuf = {from_state} ({ENGINE}.start {ENGINE}.rule{index} lexbuf)"));
    out.line(format!("and {from_state} __state = match {ENGINE}.run {ENGINE}.rule{index} __state lexbuf with"));
    for (number, clause) in rule.clauses.iter().enumerate() {
        out.line(format!("  | {number} ->"));
        bindings(out, compiled, number);
        out.parenthesised(clause.action, out.slice(clause.action));
    }
    let resume = format!("{from_state} ({ENGINE}.resume __state lexbuf)");
    let refill = if has_refill_handler { format!("__pannier_refill (fun lexbuf -> {resume}) lexbuf") } else { resume };
    out.line(format!("  | __state -> {refill}"));
}

fn bindings(out: &mut Output, compiled: &Compiled, clause: usize) {
    let offset = |offset| match offset {
        Offset::AfterStart(count) => format!(" ({ENGINE}.after_start lexbuf {count})"),
        Offset::BeforeEnd(count) => format!(" ({ENGINE}.before_end lexbuf {count})"),
        Offset::Tagged(tag) => {
            // A clause that never matches has no registers.
            let register = compiled.dfa.registers.get(&(compiled.nfa.accepts[clause], tag)).unwrap_or(&0);
            format!(" ({ENGINE}.register lexbuf {register})")
        }
    };
    for (index, variable) in compiled.variables[clause].iter().enumerate() {
        let ty = if variable.is_char { "char" } else { "string" };
        let option = if variable.is_optional { "_opt" } else { "" };
        let ends: String = [variable.start].into_iter().chain(variable.end).map(offset).collect();
        out.line(if index == 0 { "  let" } else { "  and" });
        out.copy(variable.name.span);
        out.line(format!("  = {ENGINE}.{ty}{option} lexbuf{ends}"));
    }
    if !compiled.variables[clause].is_empty() {
        out.line("  in");
    }
}
