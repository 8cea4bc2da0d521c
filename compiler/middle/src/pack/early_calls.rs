//! Finds the members of a recursive pack whose functions another member is sure to call while it is initialised.

use std::collections::BTreeSet;

use pannier_base::{UnitPath, deep};
use rustc_hash::FxHashMap;

use crate::ir::{Atom, Block, Call, Callee, End, Op, Primitive, Var};

#[derive(Clone)]
enum Known {
    /// An instance, or something that was read from it.
    Of(UnitPath),
    /// A local function, with what a call of it is sure to call.
    Function { arity: usize, calls: BTreeSet<UnitPath> },
}

/// Only code that runs whatever happens counts: none under a branch, a loop or a handler.
pub fn find(body: &Block, captures: &[(UnitPath, Var)]) -> Vec<UnitPath> {
    let mut known = captures.iter().map(|&(unit, var)| (var, Known::Of(unit))).collect();
    sure_calls(body, &mut known).into_iter().collect()
}

fn sure_calls(block: &Block, known: &mut FxHashMap<Var, Known>) -> BTreeSet<UnitPath> {
    let mut calls = BTreeSet::new();
    for statement in &block.statements {
        let source = match &statement.op {
            Op::Primitive(Primitive::Field(..), operands) => operands[0],
            Op::Define(_, value) => *value,
            Op::Call(call) => {
                note(call, known, &mut calls);
                continue;
            }
            Op::Functions(functions) => {
                for (function, &var) in functions.iter().zip(&statement.results) {
                    let calls = deep(|| sure_calls(&function.body, known));
                    known.insert(var, Known::Function { arity: function.arity().arguments(), calls });
                }
                continue;
            }
            _ => continue,
        };
        if let Some(origin) = source.as_var().and_then(|var| known.get(&var)).cloned() {
            known.insert(statement.results[0], origin);
        }
    }
    if let End::TailCall(call, _) = &block.end {
        note(call, known, &mut calls);
    }
    calls
}

fn note(call: &Call, known: &FxHashMap<Var, Known>, found: &mut BTreeSet<UnitPath>) {
    let Callee::Value(Atom::Var(callee)) = call.callee else { return };
    match known.get(&callee) {
        Some(Known::Of(unit)) => found.extend([unit]),
        Some(Known::Function { arity, calls }) if call.arguments.len() >= *arity => found.extend(calls),
        _ => {}
    }
}
