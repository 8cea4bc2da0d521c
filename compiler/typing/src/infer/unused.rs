//! Which variables are used, and the warnings for local ones that are not.

use std::ops::RangeInclusive;

use cranelift_entity::EntitySet;
use pannier_base::Span;
use pannier_syntax::{Warning, Warnings};
use rustc_hash::FxHashMap;

use super::Context;
use super::pattern::{Bound, Role};
use crate::tree::VarId;

#[derive(Default)]
pub(crate) struct Variables {
    used: EntitySet<VarId>,
    /// The variables in the order of their first uses.
    history: Vec<VarId>,
    /// A use inside a recursive definition counts only once the variable that it defines is used.
    needs: FxHashMap<VarId, Vec<VarId>>,
    watched: Vec<Watch>,
}

struct Watch {
    variable: VarId,
    binder: Binder,
    warnings: Warnings,
}

enum Binder {
    /// A `let`, whose pattern binds these variables.
    Let(RangeInclusive<u32>),
    Case,
    Alias,
    Loop(Span),
}

/// A point in the history of uses.
#[derive(Clone, Copy)]
pub(super) struct Moment(usize);

impl Variables {
    pub fn is_used(&self, variable: VarId) -> bool {
        self.used.contains(variable)
    }

    pub fn mark_used(&mut self, variable: VarId) {
        if self.used.insert(variable) {
            self.history.push(variable);
            for needed in self.needs.remove(&variable).into_iter().flatten() {
                pannier_base::deep(|| self.mark_used(needed));
            }
        }
    }

    pub(super) fn now(&self) -> Moment {
        Moment(self.history.len())
    }

    /// Takes back the uses of a recursive group's variables since `start`, and gives those variables.
    pub(super) fn take_uses(&mut self, start: Moment, group: &[Bound]) -> Vec<VarId> {
        let range = range_of(group);
        let taken: Vec<VarId> = self.history.extract_if(start.0.., |it| range.contains(&it.as_u32())).collect();
        for &variable in &taken {
            self.used.remove(variable);
        }
        taken
    }

    pub(super) fn set_needs(&mut self, variable: VarId, needed: Vec<VarId>) {
        self.needs.insert(variable, needed);
    }
}

/// The variables of patterns that are checked together are consecutive.
fn range_of(bound: &[Bound]) -> RangeInclusive<u32> {
    let number = |it: Option<&Bound>, otherwise| it.map_or(otherwise, |it| it.variable.as_u32());
    number(bound.first(), 1)..=number(bound.last(), 0)
}

fn watch(cx: &mut Context, variable: VarId, binder: Binder, warnings: Warnings) {
    let crate::tree::Variable { name, span, .. } = cx.variables[variable];
    let is_exempt = match binder {
        // As in OCaml, a ghost is no excuse here.
        Binder::Let(_) => false,
        Binder::Case | Binder::Alias => span.ghost,
        Binder::Loop(whole) => whole.ghost,
    };
    if !name.starts_with('_') && !is_exempt {
        cx.inference.variables.watched.push(Watch { variable, binder, warnings });
    }
}

pub(super) fn watch_index(cx: &mut Context, index: VarId, whole: Span) {
    watch(cx, index, Binder::Loop(whole), cx.warnings);
}

pub(super) fn watch_parameter(cx: &mut Context, variable: VarId) {
    if cx.warnings.is_enabled(Warning::UnusedVarStrict) {
        watch(cx, variable, Binder::Case, cx.warnings);
    }
}

pub(super) fn watch_case(cx: &mut Context, bound: &[Bound]) {
    for it in bound {
        match it.role {
            Role::Variable if it.warnings.is_enabled(Warning::UnusedVarStrict) => {
                watch(cx, it.variable, Binder::Case, it.warnings)
            }
            Role::Alias => watch(cx, it.variable, Binder::Alias, it.warnings),
            Role::Variable | Role::Module(_) => {}
        }
    }
}

/// Takes the variables of one binding's pattern.
pub(super) fn watch_binding(cx: &mut Context, bound: &[Bound]) {
    for it in bound.iter().filter(|it| !matches!(it.role, Role::Module(_))) {
        watch(cx, it.variable, Binder::Let(range_of(bound)), it.warnings);
    }
}

pub(super) fn report(cx: &mut Context) {
    let watched = std::mem::take(&mut cx.inference.variables.watched);
    let variables = std::mem::take(&mut cx.inference.variables);
    for Watch { variable, binder, warnings } in watched.into_iter().filter(|it| !variables.is_used(it.variable)) {
        let crate::tree::Variable { name, span, .. } = cx.variables[variable];
        // A binding that is of no use at all is more suspect than a part of a pattern.
        let (warning, span, noun) = match binder {
            Binder::Let(all) if !all.clone().any(|it| variables.is_used(VarId::from_u32(it))) => {
                (Warning::UnusedVar, span, "variable")
            }
            Binder::Alias => (Warning::UnusedVar, span, "variable"),
            Binder::Let(_) | Binder::Case => (Warning::UnusedVarStrict, span, "variable"),
            Binder::Loop(whole) => (Warning::UnusedForIndex, whole, "index"),
        };
        cx.diagnostics.extend(warnings.report(warning, span, format!("the {noun} {name} is never used.")));
    }
}
