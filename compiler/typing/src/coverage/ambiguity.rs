//! Finds the variables of a guard that one value could bind in two ways, through different sides of an or-pattern. The
//! guard is tried only for the first.

use std::collections::BTreeSet;

use super::matrix::{Matrix, Row, Wildcards};
use super::shape::Binding;
use crate::tree::{Access, Case, Expr, ExprKind, FunctionBody, VarId};

/// The variables among `bindings` that do not always stand for the same part of the value.
pub(super) fn movable_variables(bindings: &[Binding]) -> Vec<VarId> {
    let places: BTreeSet<(VarId, usize)> = bindings.iter().map(|it| (it.variable, it.position)).collect();
    let variables: Vec<VarId> = places.into_iter().map(|place| place.0).collect();
    variables.chunk_by(|a, b| a == b).filter(|run| run.len() > 1).map(|run| run[0]).collect()
}

/// Whether the last of `rows` binds `variable` in two ways for a value that the rows before it let through.
pub(super) fn is_ambiguous(matrix: &mut Matrix, rows: &[Row], bindings: &[Binding], variable: VarId) -> bool {
    let Some(arm) = rows.last().map(|row| row.arm) else { return false };
    Search { arm, bindings: bindings.iter().filter(|it| it.variable == variable).collect() }.explore(matrix, rows)
}

struct Search<'b> {
    arm: usize,
    bindings: Vec<&'b Binding>,
}

impl Search<'_> {
    fn position(&self, matrix: &Matrix, row: Row) -> Option<usize> {
        let bound = |choice| self.bindings.iter().find(|binding| binding.alternative == choice);
        matrix.choices(row).find_map(bound).map(|binding| binding.position)
    }

    fn explore(&self, matrix: &mut Matrix, rows: &[Row]) -> bool {
        let (earlier, own) = rows.split_at(rows.partition_point(|row| row.arm < self.arm));
        let positions: BTreeSet<_> = own.iter().map(|row| self.position(matrix, *row)).collect();
        let agree = positions.len() < 2 && !positions.contains(&None);
        if agree || earlier.iter().any(|row| matrix.only_wildcards(row.columns)) {
            return false;
        }
        if rows.iter().all(|row| matrix.only_wildcards(row.columns)) {
            return positions.len() > 1;
        }
        matrix.step(|matrix| {
            let split = matrix.split(rows);
            (!matrix.is_complete(&split) && self.explore(matrix, &split.wildcards))
                || split.groups.iter().any(|group| {
                    let rows = matrix.specialise(&split, group, Wildcards::Keep);
                    self.explore(matrix, &rows)
                })
        })
    }
}

/// Whether `guard` reads `variable`, not counting the modules and objects in it.
pub(super) fn reads(guard: &Expr, variable: VarId) -> bool {
    fn parts(cases: &[Case]) -> impl Iterator<Item = &Expr> {
        cases.iter().flat_map(|case| case.guard.iter().chain([&case.body]))
    }
    fn root(access: &Access) -> Option<VarId> {
        match access {
            Access::Local(variable) => Some(*variable),
            Access::Field(module, _) => root(module),
            _ => None,
        }
    }
    use ExprKind::*;
    let mut pending = vec![guard];
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            Value(access) if root(access) == Some(variable) => return true,
            Value(_) | Primitive(_) | Constant(_) | Format(_) | Pack(_) | Object(_) | Unreachable => {}
            LetItem(_, inner) | Field(inner, _) | Assert(inner) | Lazy(inner) => pending.push(inner),
            Variant(_, argument) => pending.extend(argument.as_deref()),
            Tuple(all) | Construct(_, all) | List(all) | Array(all) | Sequence(all) => pending.extend(all),
            SetField(first, _, second) | While(first, second) => pending.extend([&**first, second]),
            If(test, then, otherwise) => pending.extend([&**test, then].into_iter().chain(otherwise.as_deref())),
            For(range) => pending.extend([&range.first, &range.last, &range.body]),
            Let(group, body) => pending.extend(group.bindings.iter().map(|it| &it.value).chain([&**body])),
            Apply(call) => pending.extend(call.arguments.iter().flat_map(|it| &it.value).chain([&call.function])),
            Record { fields, base } => pending.extend(fields.iter().flat_map(|it| &it.1).chain(base.as_deref())),
            Match(matching) => pending.extend(parts(&matching.cases).chain([&matching.subject])),
            Handle(it) => {
                pending.extend(parts(&it.matching.cases).chain(parts(&it.effects)).chain([&it.matching.subject]))
            }
            Try(body, cases) => pending.extend(parts(cases).chain([&**body])),
            Function(function) => match &function.body {
                FunctionBody::Expr(body) => pending.push(body),
                FunctionBody::Cases { cases, .. } => pending.extend(parts(cases)),
            },
        }
    }
    false
}
