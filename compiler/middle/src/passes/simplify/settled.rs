//! Tells which static functions another simplification would leave as they are: those that no pass has changed since
//! the last one, and whose callees and slots offer nothing new. Most passes change few functions, so most are kept.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Simplifier;
use crate::ir::{Atom, Statement, Symbol};
use crate::program::Program;
use crate::summary::{Code, Entry, Template};
use crate::template::size_class;

/// The groups of static functions as they were simplified and pruned, each under its first function.
#[derive(Default)]
pub(crate) struct Settled {
    groups: FxHashMap<Symbol, Group>,
}

struct Group {
    digest: u64,
    /// The unit's own functions and slots that it names.
    names: Vec<Symbol>,
    /// Whether its templates were made after it was pruned.
    has_templates: bool,
}

impl Settled {
    pub(super) fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }
}

/// Takes note of the groups that the simplifier has just copied, once they are pruned.
pub(in crate::passes) fn settle(Program { body, settled, knowledge, .. }: &mut Program) {
    for group in body.statements.iter().filter_map(Statement::statics) {
        settled.groups.entry(group[0].code).or_insert_with(|| {
            let mut names = Vec::new();
            let mut note = |symbol| {
                if knowledge.owns(symbol) && knowledge.data(symbol).is_none() {
                    names.push(symbol);
                }
            };
            group.iter().for_each(|function| function.body.each_symbol(&mut note));
            Group { digest: FxBuildHasher.hash_one(group), names, has_templates: false }
        });
    }
}

/// Whether users would make the same choices with either entry.
fn offers_the_same(before: &Entry, now: &Entry) -> bool {
    let terms = |it: &Template| (size_class(it.size), it.recursive, it.called, it.invariant, it.function.inline);
    match (before, now) {
        (Entry::Code(before), Entry::Code(now)) => {
            (before.arity, &before.result) == (now.arity, &now.result)
                && before.template.as_deref().map(terms) == now.template.as_deref().map(terms)
        }
        _ => before == now,
    }
}

impl Simplifier<'_, '_> {
    /// Moves a statement of the initialiser to the output if it defines a settled group, and otherwise gives it back.
    /// `before` is what the last simplification knew.
    pub(super) fn keep(
        &mut self,
        statement: Statement,
        settled: &mut Settled,
        before: &FxHashMap<Symbol, Entry>,
    ) -> Option<Statement> {
        let noted = statement.statics().and_then(|group| Some((group, settled.groups.remove(&group[0].code)?)));
        let Some((group, noted)) = noted else { return Some(statement) };
        let is_as_before = |symbol: &Symbol| {
            let entries = before.get(symbol).zip(self.knowledge.entry(*symbol));
            self.ahead.contains(symbol) || entries.is_some_and(|(before, now)| offers_the_same(before, now))
        };
        if !noted.names.iter().all(is_as_before) || noted.digest != FxBuildHasher.hash_one(group) {
            return Some(statement);
        }
        let closures: Vec<_> = group.iter().map(|function| Atom::Closure(function.code)).collect();
        group.iter().for_each(|function| _ = self.ahead.remove(&function.code));
        for (function, &itself) in group.iter().zip(&closures) {
            let Entry::Code(code) = &before[&function.code] else { unreachable!("it was simplified as a function") };
            let code = match noted.has_templates {
                true => code.clone(),
                false => Arc::new(Code { template: self.template(function, itself, &closures), ..Code::clone(code) }),
            };
            self.knowledge.learn(function.code, Entry::Code(code));
        }
        settled.groups.insert(group[0].code, Group { has_templates: true, ..noted });
        self.out.push(statement);
        None
    }
}
