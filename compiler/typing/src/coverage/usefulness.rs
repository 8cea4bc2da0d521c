//! Finds, in one pass over a whole match, the arms and the alternatives that some value selects.

use super::Arm;
use super::matrix::{Matrix, Row, Wildcards};
use super::shape::{Head, ShapeId};

pub(super) struct Usefulness {
    pub arms: Vec<bool>,
    pub alternatives: Vec<bool>,
}

pub(super) fn usefulness(matrix: &mut Matrix, arms: &[Arm], shapes: &[ShapeId]) -> Usefulness {
    let rows = shapes.iter().enumerate().map(|(arm, shape)| matrix.row(arm, *shape)).collect();
    let mut found =
        Usefulness { arms: vec![false; arms.len()], alternatives: vec![false; matrix.shapes.alternatives.len()] };
    found.explore(matrix, arms, rows);
    found
}

impl Usefulness {
    /// Whether everything that reaching the end of `row` would show is known already.
    fn knows(&self, matrix: &Matrix, row: Row) -> bool {
        let ahead = matrix.shapes_in(row.columns).flat_map(|shape| matrix.shapes[shape].alternatives.clone());
        self.arms[row.arm]
            && (self.alternatives.is_empty() || matrix.choices(row).chain(ahead).all(|it| self.alternatives[it]))
    }

    fn explore(&mut self, matrix: &mut Matrix, arms: &[Arm], mut rows: Vec<Row>) {
        let takes_all = |row: &Row| matrix.only_wildcards(row.columns) && arms[row.arm].guard.is_none();
        rows.truncate(rows.iter().position(takes_all).map_or(rows.len(), |last| last + 1));
        while rows.pop_if(|last| !last.relevant || self.knows(matrix, *last)).is_some() {}
        if rows.iter().all(|row| matrix.only_wildcards(row.columns)) {
            // A failed guard passes to the next arm, and not to another side of the same arm's or-patterns.
            for row in rows.chunk_by(|a, b| a.arm == b.arm).map(|same_arm| same_arm[0]) {
                self.arms[row.arm] = true;
                matrix.choices(row).for_each(|alternative| self.alternatives[alternative] = true);
            }
            return;
        }
        matrix.step(|matrix| {
            let split = matrix.split(&rows);
            // A polymorphic field can be matched at several types. Nothing is claimed of such rows.
            if split.incoherent {
                for row in &rows {
                    let ahead =
                        matrix.shapes_in(row.columns).flat_map(|shape| matrix.shapes[shape].alternatives.clone());
                    matrix.choices(*row).chain(ahead).for_each(|alternative| self.alternatives[alternative] = true);
                    self.arms[row.arm] = true;
                }
                return;
            }
            // If a head is missing, a row with a wildcard is useful for that head or for none.
            let wildcards = if matrix.is_complete(&split) { Wildcards::Keep } else { Wildcards::Irrelevant };
            let tags = split.groups.first().map(|group| matrix.shapes.test(group.example));
            let tags = tags.filter(|test| matches!(test.head, Head::Variant(_))).and_then(|test| matrix.tags(test));
            for group in &split.groups {
                if let (Head::Variant(name), Some((tags, true))) = (matrix.shapes.test(group.example).head, &tags)
                    && tags.binary_search_by_key(&name, |tag| tag.0).is_err()
                {
                    continue;
                }
                matrix.step(|matrix| {
                    let rows = matrix.specialise(&split, group, wildcards);
                    self.explore(matrix, arms, rows);
                });
            }
            if wildcards == Wildcards::Irrelevant {
                self.explore(matrix, arms, split.wildcards);
            }
        });
    }
}
