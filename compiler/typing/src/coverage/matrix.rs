//! Matrices of patterns, and the one step that every check repeats: sorting the rows by their first column.
//!
//! Rows are linked lists that share their tails, so a step costs nothing for the columns that it leaves alone.

use std::mem::discriminant;

use pannier_base::{Name, deep};
use rustc_hash::FxHashMap;

use super::shape::{Form, Head, ShapeId, Shapes, Test, WILDCARD};
use crate::tree::{Constructor, PatternKind, Tag};
use crate::types::{Kind, Path, Types};

/// A list of shapes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Columns(u32);

pub(super) const NO_COLUMNS: Columns = Columns(0);

struct Cell {
    first: ShapeId,
    rest: Columns,
    only_wildcards: bool,
}

/// What is left to match of one arm, after choosing a side of each or-pattern that has been passed.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub columns: Columns,
    pub arm: usize,
    /// The latest of those choices.
    choice: Option<u32>,
    /// Whether the current search still has something to find out about this row.
    pub relevant: bool,
}

/// The rows whose first column has one head.
pub(super) struct Group {
    pub example: ShapeId,
    /// Each with its test, and the number of wildcard rows above it.
    rows: Vec<(Row, ShapeId, usize)>,
}

/// Rows without their first column, sorted by what it was.
#[derive(Default)]
pub(super) struct Split<'p> {
    pub groups: Vec<Group>,
    pub by_head: FxHashMap<Head<'p>, usize>,
    pub wildcards: Vec<Row>,
    /// The column mixes types, as it can below GADT constructors that no value has together.
    pub incoherent: bool,
}

/// What becomes of the rows with a wildcard when they join a group.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wildcards {
    Keep,
    /// They only matter where they hide a row of the group.
    Irrelevant,
}

pub(super) struct Matrix<'a, 'p> {
    pub types: &'a Types<'a>,
    pub shapes: &'a Shapes<'p>,
    /// A type to treat as if it had one more constructor.
    pub extended: Option<Path>,
    cells: Vec<Cell>,
    /// An alternative, and the choice before it.
    choices: Vec<(usize, Option<u32>)>,
}

impl<'a, 'p> Matrix<'a, 'p> {
    pub fn new(types: &'a Types<'a>, shapes: &'a Shapes<'p>) -> Self {
        let cells = vec![Cell { first: WILDCARD, rest: NO_COLUMNS, only_wildcards: true }];
        Self { types, shapes, extended: None, cells, choices: Vec::new() }
    }

    /// The row of an arm, with its pattern as the one column.
    pub fn row(&mut self, arm: usize, shape: ShapeId) -> Row {
        Row { columns: self.prepend(&[shape], NO_COLUMNS), arm, choice: None, relevant: true }
    }

    pub fn prepend(&mut self, shapes: &[ShapeId], rest: Columns) -> Columns {
        shapes.iter().rfold(rest, |rest, &first| {
            self.cells.push(Cell { first, rest, only_wildcards: first == WILDCARD && self.only_wildcards(rest) });
            Columns(self.cells.len() as u32 - 1)
        })
    }

    pub fn only_wildcards(&self, columns: Columns) -> bool {
        self.cells[columns.0 as usize].only_wildcards
    }

    pub fn split_first(&self, columns: Columns) -> Option<(ShapeId, Columns)> {
        let cell = &self.cells[columns.0 as usize];
        (columns != NO_COLUMNS).then_some((cell.first, cell.rest))
    }

    pub fn shapes_in(&self, columns: Columns) -> impl Iterator<Item = ShapeId> {
        std::iter::successors(self.split_first(columns), |cell| self.split_first(cell.1)).map(|cell| cell.0)
    }

    /// The alternatives that were chosen on the way to `row`.
    pub fn choices(&self, row: Row) -> impl Iterator<Item = usize> {
        let choice = |index: Option<u32>| index.map(|index| self.choices[index as usize]);
        std::iter::successors(choice(row.choice), move |latest| choice(latest.1)).map(|choice| choice.0)
    }

    /// Runs one step of a search, and then frees the rows that it made.
    pub fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (cells, choices) = (self.cells.len(), self.choices.len());
        let result = deep(|| work(self));
        self.cells.truncate(cells);
        self.choices.truncate(choices);
        result
    }

    pub fn split(&mut self, rows: &[Row]) -> Split<'p> {
        let mut split = Split::default();
        for row in rows {
            if let Some((first, columns)) = self.split_first(row.columns) {
                self.sort_into(&mut split, first, Row { columns, ..*row });
            }
        }
        split
    }

    fn sort_into(&mut self, split: &mut Split<'p>, first: ShapeId, row: Row) {
        match &self.shapes[first].form {
            Form::Wildcard => split.wildcards.push(row),
            Form::Or(sides) => {
                for &(side, number) in sides {
                    let choice = number.map_or(row.choice, |number| {
                        self.choices.push((number, row.choice));
                        Some(self.choices.len() as u32 - 1)
                    });
                    deep(|| self.sort_into(split, side, Row { choice, ..row }));
                }
            }
            Form::Test(test) => {
                let index = *split.by_head.entry(test.head).or_insert_with(|| {
                    split.groups.push(Group { example: first, rows: Vec::new() });
                    split.groups.len() - 1
                });
                let fits = same_type(test, self.shapes.test(split.groups[0].example))
                    && test.arguments.len() == self.shapes.test(split.groups[index].example).arguments.len();
                if fits {
                    split.groups[index].rows.push((row, first, split.wildcards.len()));
                }
                split.incoherent |= !fits;
            }
        }
    }

    /// The rows, in order, that a value with the head of `group` may match, with its arguments as new columns.
    pub fn specialise(&mut self, split: &Split, group: &Group, wildcards: Wildcards) -> Vec<Row> {
        let shapes = self.shapes;
        let arity = shapes.test(group.example).arguments.len();
        let mut rows = Vec::with_capacity(group.rows.len());
        let mut merged = 0;
        for &(row, test, above) in &group.rows {
            self.widen(&split.wildcards[merged..above], arity, wildcards, &mut rows);
            merged = above;
            rows.push(Row { columns: self.prepend(&shapes.test(test).arguments, row.columns), ..row });
        }
        if wildcards == Wildcards::Keep {
            self.widen(&split.wildcards[merged..], arity, wildcards, &mut rows);
        }
        rows
    }

    /// Adds `rows` to `into`, each with `arity` more wildcards.
    pub fn widen(&mut self, rows: &[Row], arity: usize, wildcards: Wildcards, into: &mut Vec<Row>) {
        for row in rows {
            let columns = (0..arity).fold(row.columns, |rest, _| self.prepend(&[WILDCARD], rest));
            into.push(Row { columns, relevant: row.relevant && wildcards == Wildcards::Keep, ..*row });
        }
    }

    /// Whether every value of the column's type has the head of some group.
    pub fn is_complete(&self, split: &Split) -> bool {
        let Some(group) = split.groups.first() else { return false };
        let test = self.shapes.test(group.example);
        match (test.head, &test.source.kind) {
            (Head::Product, _) => true,
            (Head::Char(_), _) => split.groups.len() == 256,
            (Head::Constructor(_), PatternKind::Construct(used, _)) => {
                let constructor = &used.constructor;
                split.groups.len() == (constructor.constants + constructor.blocks) as usize
                    && self.extended.is_none_or(|extended| extended != self.owner(constructor))
            }
            (Head::Variant(_), _) => self.tags(test).is_some_and(|(tags, closed)| {
                closed && tags.iter().all(|tag| split.by_head.contains_key(&Head::Variant(tag.0)))
            }),
            _ => false,
        }
    }

    /// The type that first defined a constructor, whichever type repeats it.
    pub fn owner(&self, constructor: &Constructor) -> Path {
        self.types.canonical(self.types.head(constructor.result).path().unwrap_or(constructor.owner))
    }

    /// The tags that the type of a polymorphic variant pattern may have, each with whether it takes an argument, and
    /// whether there can be no others.
    pub fn tags(&self, test: &Test) -> Option<(Vec<(Name, bool)>, bool)> {
        let row = self.types.row(self.types.expand(test.source.ty))?;
        let tags = row.tags.iter().filter_map(|&(name, tag)| match self.types.kind(tag) {
            Kind::Present(argument) => Some((name, argument.is_some())),
            Kind::Possible(possible) => Some((name, !possible.constant)),
            _ => None,
        });
        Some((tags.collect(), row.closed))
    }
}

impl Group {
    /// What follows the first column in each row, if that is all that tells this group from another.
    pub fn tails(&self, shapes: &Shapes) -> Option<Vec<Columns>> {
        let tail = |&(row, test, _): &(Row, ShapeId, usize)| {
            shapes.test(test).arguments.iter().all(|argument| *argument == WILDCARD).then_some(row.columns)
        };
        self.rows.iter().map(tail).collect()
    }
}

/// Whether two tests could be of one type.
pub(super) fn same_type(a: &Test, b: &Test) -> bool {
    discriminant(&a.head) == discriminant(&b.head)
        && match (&a.source.kind, &b.source.kind) {
            (PatternKind::Construct(a, _), PatternKind::Construct(b, _)) => {
                let (a, b) = (&a.constructor, &b.constructor);
                a.tag == Tag::Extension || (a.constants, a.blocks) == (b.constants, b.blocks)
            }
            _ => a.head != Head::Product || a.arguments.len() == b.arguments.len(),
        }
}
