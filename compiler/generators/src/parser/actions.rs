//! Decides what each state does on each terminal, settling conflicts as yacc does and reporting those that precedences
//! leave open.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use pannier_base::{Diagnostic, Name, Severity, Span};

use super::automaton::State;
use super::definition::Associativity;
use super::grammar::{ERROR, Grammar, Production, SymbolId};
use super::lookahead::{Lookaheads, Terminals};

#[derive(Default)]
pub struct Actions {
    /// Terminals, and the state that each leads to.
    pub shifts: Vec<(SymbolId, usize)>,
    /// Terminals, and the production that each completes.
    pub reductions: Vec<(SymbolId, usize)>,
    /// The production to reduce without reading a token, if the state can do nothing else.
    pub default: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Action {
    Shift,
    Reduce(usize),
}

/// For a production and the action that wins over it for want of a precedence, the terminals on which it does.
type Conflicts = BTreeMap<(usize, Action), BTreeSet<SymbolId>>;

pub fn decide(grammar: &Grammar, states: &[State], lookaheads: &Lookaheads) -> (Vec<Actions>, Vec<Diagnostic>) {
    let mut conflicts = Conflicts::new();
    let mut all = Vec::new();
    for (number, state) in states.iter().enumerate() {
        let shifted = state.transitions.keys().filter(|symbol| grammar.is_terminal(**symbol));
        let mut candidates: BTreeMap<SymbolId, Vec<Action>> = shifted.map(|it| (*it, vec![Action::Shift])).collect();
        for &production in &state.reductions {
            for terminal in lookaheads.get(&(number, production)).into_iter().flat_map(Terminals::iter) {
                candidates.entry(terminal).or_default().push(Action::Reduce(production));
            }
        }
        let mut actions = Actions::default();
        for (terminal, candidates) in candidates {
            match choose(grammar, terminal, &candidates, &mut conflicts) {
                Some(Action::Shift) => actions.shifts.push((terminal, state.transitions[&terminal])),
                Some(Action::Reduce(production)) => actions.reductions.push((terminal, production)),
                None => {}
            }
        }
        let sole = actions.reductions.iter().find(|it| it.0 != ERROR).map(|it| it.1);
        actions.default =
            sole.filter(|sole| actions.shifts.is_empty() && actions.reductions.iter().all(|it| it.1 == *sole));
        all.push(actions);
    }
    let warnings = report(grammar, &conflicts, &all);
    (all, warnings)
}

/// The winner among `candidates`, in which a shift comes first. There is none if the terminal is not associative.
fn choose(grammar: &Grammar, terminal: SymbolId, candidates: &[Action], conflicts: &mut Conflicts) -> Option<Action> {
    let mut winner = candidates[0];
    let mut forbidden = false;
    for &candidate in &candidates[1..] {
        let Action::Reduce(production) = candidate else { continue };
        match (winner, grammar.productions[production].precedence, grammar.symbols[terminal].precedence) {
            (Action::Shift, Some(own), Some(next)) => match (own.level.cmp(&next.level), next.associativity) {
                (Ordering::Greater, _) | (Ordering::Equal, Associativity::Left) => winner = candidate,
                (Ordering::Less, _) | (Ordering::Equal, Associativity::Right) => {}
                (Ordering::Equal, Associativity::None) => forbidden = true,
            },
            _ => drop(conflicts.entry((production, winner)).or_default().insert(terminal)),
        }
    }
    (winner != Action::Shift || !forbidden).then_some(winner)
}

fn report(grammar: &Grammar, conflicts: &Conflicts, actions: &[Actions]) -> Vec<Diagnostic> {
    // The production of an entry point has no place of its own, so it borrows that of its `%start`.
    let place = |production: usize| match &grammar.productions[production] {
        Production { written: Some(written), .. } => written.span,
        Production { right, .. } => {
            grammar.entries.iter().find(|it| right.contains(&it.1)).map_or_else(Span::default, |it| it.0.span)
        }
    };
    let warning = |production, message: String| {
        Diagnostic::new(Severity::Alert { kind: Name::from("conflict"), fatal: false }, place(production), message)
    };
    let mut warnings = Vec::new();
    for (&(production, winner), terminals) in conflicts {
        let names = terminals.iter().map(|it| grammar.symbols[*it].name.as_str()).collect::<Vec<_>>().join(", ");
        warnings.push(match winner {
            Action::Shift => warning(production, format!("shift/reduce conflict on {names}, resolved by shifting."))
                .note("To choose, give both the token and this production a precedence."),
            Action::Reduce(earlier) => warning(production, format!("reduce/reduce conflict on {names}."))
                .label(place(earlier), "This production comes first, so it is the one reduced"),
        });
    }
    let reduced: BTreeSet<usize> = actions.iter().flat_map(|it| &it.reductions).map(|it| it.1).collect();
    let unused =
        (0..grammar.productions.len()).filter(|it| grammar.productions[*it].written.is_some() && !reduced.contains(it));
    warnings.extend(unused.map(|production| warning(production, "this production is never reduced.".to_owned())));
    warnings.sort_by_key(|warning| warning.span);
    warnings
}
