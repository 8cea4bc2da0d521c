//! Decides the polymorphic variant types of a match. While its patterns are typed, each tag is only possible, in an
//! open row. Here a row is closed if the match would miss values otherwise, and the tags of the rows that stay open
//! become present.

use std::rc::Rc;

use pannier_base::{Diagnostic, Name, Span, deep};
use pannier_syntax::{Warning, Warnings};
use rustc_hash::FxHashMap;

use super::expected::meet_pattern;
use super::{Context, Result};
use crate::tree::{Constant, Pattern, PatternKind, Tag};
use crate::types::{Kind, Possible, Row, Type, Types, field};

/// Closes the rows that `patterns`, the cases of one match, do not cover when open.
pub(super) fn close_rows<'p>(types: &Types, patterns: impl Iterator<Item = &'p Pattern>) {
    close(types, patterns.map(|pattern| Line { columns: vec![Some(pattern)], certain: true }).collect());
}

/// Gives the tags that `pattern` names their final state.
pub(super) fn settle_tags(cx: &mut Context, pattern: &Pattern) -> Result<()> {
    let types = cx.types;
    let mut pending = vec![(pattern, Some((Warning::RedundantCase, pattern.span)))];
    while let Some((pattern, useless)) = pending.pop() {
        let is_or = matches!(pattern.kind, PatternKind::Or(_));
        // The sides that `#t` stands for have no place of their own, and nobody wrote a ghost.
        let as_side = |side: &Pattern| {
            (side.span != pattern.span && !side.span.ghost).then_some((Warning::RedundantSubpat, side.span))
        };
        pattern.for_each_child(|child| pending.push((child, if is_or { as_side(child) } else { useless })));
        let PatternKind::Variant(name, argument) = &pattern.kind else { continue };
        let Some(row) = row_of(types, pattern.ty) else { continue };
        let Some(tag) = field(&row.tags, *name) else { continue };
        let Kind::Possible(possible) = types.kind(tag) else { continue };
        if row.closed {
            let warning = useless.map(|it| (it, cx.warnings));
            cx.inference.named_tags.push(NamedTag { name: *name, row: pattern.ty, span: pattern.span, warning });
        }
        if !row.closed && possible.constant == possible.arguments.is_empty() {
            types.set_kind(tag, Kind::Present(possible.arguments.first().copied()));
            for (argument, &ty) in argument.iter().flat_map(|it| possible.arguments.iter().map(move |ty| (it, ty))) {
                meet_pattern(cx, argument.ty, ty, argument.span)?;
            }
        } else if possible.matched && !is_rigid(types, &row) {
            types.set_kind(tag, Kind::Possible(Possible { matched: false, ..possible }));
        }
    }
    Ok(())
}

/// A tag that was only possible when a pattern named it.
pub(super) struct NamedTag {
    name: Name,
    row: Type,
    span: Span,
    /// What becomes useless without the tag, and the settings there.
    warning: Option<((Warning, Span), Warnings)>,
}

fn is_excluded(types: &Types, row: &Row, name: Name) -> bool {
    field(&row.tags, name).is_none_or(|tag| matches!(types.kind(tag), Kind::Absent))
}

/// Of the tags from `first` on, those that are ruled out already get their warning with the rest of their match.
pub(super) fn leave_excluded_tags_to_coverage(cx: &mut Context, first: usize) {
    let types = cx.types;
    for tag in &mut cx.inference.named_tags[first..] {
        tag.warning.take_if(|_| row_of(types, tag.row).is_some_and(|row| is_excluded(types, &row, tag.name)));
    }
}

/// A pattern with a tag that its type has lost since is useless. If that type is exact, the pattern does not have it.
pub(super) fn report_excluded_tags(cx: &mut Context) {
    let types = cx.types;
    for NamedTag { name, row: ty, span, warning } in std::mem::take(&mut cx.inference.named_tags) {
        let Some(row) = row_of(types, ty).filter(|row| is_excluded(types, row, name)) else { continue };
        if types.is_settled(&row) || is_rigid(types, &row) {
            let message =
                format!("The matched value turns out to have type {}, which has no tag `{name}", types.show(ty));
            cx.report(Diagnostic::error(span, message).note("Remove this pattern, or widen the later use."));
        } else if let Some(((warning, span), settings)) = warning {
            let message = format!("this never matches, since another use of the value rules out `{name}.");
            cx.diagnostics.extend(settings.report(warning, span, message));
        }
    }
}

/// The whole row of a type that expands to a polymorphic variant.
pub(super) fn row_of(types: &Types, ty: Type) -> Option<Row> {
    types.row(types.expand(ty))
}

pub(super) fn is_rigid(types: &Types, row: &Row) -> bool {
    !matches!(types.kind(row.rest), Kind::Variable(_) | Kind::End)
}

/// What is left of a case to match.
#[derive(Clone)]
struct Line<'p> {
    /// The next column is last. Nothing is a wildcard.
    columns: Vec<Option<&'p Pattern>>,
    /// It has not been chosen by a test that could fail whichever rows are closed.
    certain: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Head<'p> {
    /// Of a type with one shape: a tuple, a record or a lazy value.
    Product,
    Constructor(Name),
    Tag(Name),
    Characters(u8, u8),
    Number(u64),
    Text(&'p [u8]),
    Length(usize),
}

/// The lines whose first column has one head, with that column replaced by its arguments.
struct Group<'p> {
    example: &'p Pattern,
    arity: usize,
    lines: Vec<Line<'p>>,
}

/// Lines sorted by their first column.
#[derive(Default)]
struct Split<'p> {
    groups: Vec<Group<'p>>,
    positions: FxHashMap<Head<'p>, usize>,
    wildcards: Vec<Line<'p>>,
}

impl<'p> Split<'p> {
    fn new(lines: Vec<Line<'p>>) -> Self {
        let mut split = Self::default();
        for mut line in lines {
            if let Some(first) = line.columns.pop() {
                split.add(first, line);
            }
        }
        split
    }

    fn add(&mut self, pattern: Option<&'p Pattern>, mut line: Line<'p>) {
        let Some(pattern) = pattern else { return self.wildcards.push(line) };
        let head = match &pattern.kind {
            PatternKind::Any | PatternKind::Variable(_) => return self.wildcards.push(line),
            PatternKind::Alias(inner, _) => return deep(|| self.add(Some(inner), line)),
            PatternKind::Or(sides) => return sides.iter().for_each(|side| deep(|| self.add(Some(side), line.clone()))),
            PatternKind::Tuple(_) | PatternKind::Record(_) | PatternKind::Lazy(_) => Head::Product,
            PatternKind::Construct(it, _) => Head::Constructor(it.constructor.name),
            PatternKind::Variant(name, _) => Head::Tag(*name),
            PatternKind::Array(elements) => Head::Length(elements.len()),
            &PatternKind::Range(first, last) => Head::Characters(first, last),
            PatternKind::Constant(constant) => match *constant {
                Constant::Char(character) => Head::Characters(character, character),
                Constant::Int(number) | Constant::Int64(number) | Constant::Nativeint(number) => {
                    Head::Number(number as u64)
                }
                Constant::Int32(number) => Head::Number(number as u64),
                Constant::Float(number) => Head::Number(number.to_bits()),
                Constant::String(ref text) => Head::Text(text),
            },
        };
        let start = line.columns.len();
        if let PatternKind::Record(fields) = &pattern.kind {
            line.columns.resize(start + fields[0].0.count as usize, None);
            fields.iter().for_each(|(label, field)| line.columns[start + label.index as usize] = Some(field));
        } else {
            pattern.for_each_child(|child| line.columns.push(Some(child)));
        }
        line.columns[start..].reverse();
        let arity = line.columns.len() - start;
        let position = *self.positions.entry(head).or_insert_with(|| {
            self.groups.push(Group { example: pattern, arity, lines: Vec::new() });
            self.groups.len() - 1
        });
        // Under local equations, one column can hold patterns of several types.
        if self.groups[position].arity == arity {
            self.groups[position].lines.push(line);
        }
    }

    /// Whether every value has one of the heads, as the row is or, if `once_closed`, as it would be after closing.
    fn is_complete(&self, types: &Types, once_closed: bool) -> bool {
        let Some(Group { example, .. }) = self.groups.first() else { return false };
        match &example.kind {
            PatternKind::Tuple(_) | PatternKind::Record(_) | PatternKind::Lazy(_) => true,
            PatternKind::Construct(it, _) => {
                let constructor = &it.constructor;
                constructor.tag != Tag::Extension
                    && self.groups.len() == (constructor.constants + constructor.blocks) as usize
            }
            PatternKind::Variant(..) => row_of(types, example.ty).is_some_and(|row| {
                let closing = once_closed && !is_rigid(types, &row);
                let is_covered = |&(name, tag): &(Name, Type)| match types.kind(tag) {
                    Kind::Absent => true,
                    Kind::Possible(possible) if closing && !possible.matched => true,
                    _ => self.positions.contains_key(&Head::Tag(name)),
                };
                (closing || row.closed) && row.tags.iter().all(is_covered)
            }),
            PatternKind::Range(..) | PatternKind::Constant(Constant::Char(_)) => (0..=u8::MAX).all(|character| {
                let holds = |head: &Head| matches!(*head, Head::Characters(a, b) if (a..=b).contains(&character));
                self.positions.keys().any(holds)
            }),
            _ => false,
        }
    }

    /// For each head, the lines that a value with that head may match.
    fn specialised(&mut self) -> impl Iterator<Item = Vec<Line<'p>>> {
        std::mem::take(&mut self.groups).into_iter().map(|Group { arity, mut lines, .. }| {
            lines.extend(self.wildcards.iter().cloned().map(|mut line| {
                line.columns.resize(line.columns.len() + arity, None);
                line
            }));
            lines
        })
    }
}

fn close(types: &Types, lines: Vec<Line>) {
    if lines.iter().all(|line| line.columns.iter().all(Option::is_none)) {
        return;
    }
    let mut split = Split::new(lines);
    let Some(&Group { example, .. }) = split.groups.first() else { return deep(|| close(types, split.wildcards)) };
    let is_complete = split.is_complete(types, false);
    if !is_complete && !split.is_complete(types, true) {
        split.groups.iter_mut().flat_map(|group| &mut group.lines).for_each(|line| line.certain = false);
    }
    split.specialised().for_each(|lines| deep(|| close(types, lines)));
    if !is_complete
        && matches!(example.kind, PatternKind::Variant(..))
        && let Some(row) = row_of(types, example.ty)
        && !is_rigid(types, &row)
        && !covers_once_closed(types, split.wildcards)
    {
        close_row(types, &row);
    }
}

fn covers_once_closed(types: &Types, mut lines: Vec<Line>) -> bool {
    lines.retain(|line| line.certain);
    match lines.first() {
        None => false,
        Some(line) if line.columns.is_empty() => true,
        Some(_) => {
            let mut split = Split::new(lines);
            if split.is_complete(types, true) {
                split.specialised().all(|lines| deep(|| covers_once_closed(types, lines)))
            } else {
                deep(|| covers_once_closed(types, split.wildcards))
            }
        }
    }
}

/// Leaves the row only the tags that it certainly has and those that the match names.
fn close_row(types: &Types, row: &Row) {
    let mut may_change = false;
    for &(_, tag) in row.tags.iter() {
        match types.kind(tag) {
            Kind::Possible(possible) if possible.matched => may_change = true,
            Kind::Possible(_) => types.set_kind(tag, Kind::Absent),
            _ => {}
        }
    }
    if !row.closed && types.is_variable(row.rest) {
        let level = types.level_of(row.rest);
        let rest = types.make_at(level, if may_change { Kind::Variable(None) } else { Kind::End });
        types.link(row.rest, types.make_at(level, Kind::Variant(Row { tags: Rc::new([]), rest, closed: true })));
    }
}
