//! Finds the values that no row of a matrix matches, after Maranget's "Warnings for pattern matching".

use std::ops::ControlFlow;

use pannier_base::deep;
use rustc_hash::FxHashSet;

use super::example::{self, Example, Step};
use super::matrix::{Columns, Matrix, Row, Split, Wildcards, same_type};
use super::shape::{Form, ShapeId, WILDCARD};

/// Whether every value matches a row, supposing that every constructor has values.
pub(super) fn covers(matrix: &mut Matrix, rows: &[Row]) -> bool {
    if rows.is_empty() || rows.iter().any(|row| matrix.only_wildcards(row.columns)) {
        return !rows.is_empty();
    }
    matrix.step(|matrix| {
        let split = matrix.split(rows);
        if split.incoherent || !matrix.is_complete(&split) {
            return split.incoherent || covers(matrix, &split.wildcards);
        }
        // The sides of an or-pattern lead to the same rows, which would otherwise double the work at each column.
        let mut seen = FxHashSet::default();
        split.groups.iter().all(|group| {
            group.tails(matrix.shapes).is_some_and(|tails| !seen.insert(tails))
                || matrix.step(|matrix| {
                    let rows = matrix.specialise(&split, group, Wildcards::Keep);
                    covers(matrix, &rows)
                })
        })
    })
}

/// Offers `accept` examples of what `wanted` matches and no row does, until it takes one. Together they describe all
/// such values, and more: types may rule some out.
pub(super) fn find<T>(
    matrix: &mut Matrix,
    rows: &[Row],
    wanted: ShapeId,
    accept: &mut dyn FnMut(Example) -> Option<T>,
) -> Option<T> {
    let wanted = matrix.row(0, wanted).columns;
    Search { steps: Vec::new(), accept }.explore(matrix, rows, wanted).break_value()
}

struct Search<'s, T> {
    /// The example so far, in prefix order.
    steps: Vec<Step>,
    accept: &'s mut dyn FnMut(Example) -> Option<T>,
}

impl<T> Search<'_, T> {
    fn explore(&mut self, matrix: &mut Matrix, rows: &[Row], wanted: Columns) -> ControlFlow<T> {
        if rows.is_empty() {
            let rest: Vec<Step> = matrix.shapes_in(wanted).map(Step::Whole).collect();
            let example = example::build(matrix.shapes, &mut self.steps.iter().chain(&rest));
            return (self.accept)(example).map_or(ControlFlow::Continue(()), ControlFlow::Break);
        }
        let hidden = rows.iter().any(|row| matrix.only_wildcards(row.columns));
        let Some((first, rest)) = matrix.split_first(wanted).filter(|_| !hidden) else {
            return ControlFlow::Continue(());
        };
        matrix.step(|matrix| {
            let split = matrix.split(rows);
            if split.incoherent { ControlFlow::Continue(()) } else { self.column(matrix, &split, first, rest) }
        })
    }

    fn after(&mut self, step: Step, matrix: &mut Matrix, rows: &[Row], wanted: Columns) -> ControlFlow<T> {
        self.steps.push(step);
        self.explore(matrix, rows, wanted)?;
        self.steps.pop();
        ControlFlow::Continue(())
    }

    fn column(&mut self, matrix: &mut Matrix, split: &Split, first: ShapeId, rest: Columns) -> ControlFlow<T> {
        let shapes = matrix.shapes;
        let test = match &shapes[first].form {
            Form::Wildcard => return self.any_head(matrix, split, rest),
            Form::Or(sides) => {
                return sides.iter().try_for_each(|side| deep(|| self.column(matrix, split, side.0, rest)));
            }
            Form::Test(test) => test,
        };
        let group = split.by_head.get(&test.head).map(|index| &split.groups[*index]).filter(|group| {
            let example = shapes.test(group.example);
            same_type(test, example) && test.arguments.len() == example.arguments.len()
        });
        let mut rows = Vec::new();
        match group {
            Some(group) => rows = matrix.specialise(split, group, Wildcards::Keep),
            None => matrix.widen(&split.wildcards, test.arguments.len(), Wildcards::Keep, &mut rows),
        }
        let wanted = matrix.prepend(&test.arguments, rest);
        self.after(Step::Head(first), matrix, &rows, wanted)
    }

    fn any_head(&mut self, matrix: &mut Matrix, split: &Split, rest: Columns) -> ControlFlow<T> {
        if split.groups.is_empty() {
            return self.after(Step::Whole(WILDCARD), matrix, &split.wildcards, rest);
        }
        if covers(matrix, &split.wildcards) {
            return ControlFlow::Continue(());
        }
        let mut covered = FxHashSet::default();
        for group in &split.groups {
            let tails = group.tails(matrix.shapes);
            if tails.as_ref().is_some_and(|tails| covered.contains(tails)) {
                continue;
            }
            matrix.step(|matrix| {
                let rows = matrix.specialise(split, group, Wildcards::Keep);
                if tails.is_some() && covers(matrix, &rows) {
                    covered.extend(tails);
                    return ControlFlow::Continue(());
                }
                let wanted = matrix.prepend(&vec![WILDCARD; matrix.shapes.test(group.example).arguments.len()], rest);
                self.after(Step::Head(group.example), matrix, &rows, wanted)
            })?;
        }
        if matrix.is_complete(split) {
            return ControlFlow::Continue(());
        }
        self.after(example::other_heads(matrix, split), matrix, &split.wildcards, rest)
    }
}
