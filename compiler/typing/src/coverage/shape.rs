//! Patterns reduced to what coverage depends on: wildcards, alternatives, and heads with arguments.

use std::ops::{Index, Range};
use std::sync::Arc;

use pannier_base::{Name, deep};
use rustc_hash::FxHashMap;

use crate::tree::{Access, Constant, Label, Pattern, PatternKind, Tag, VarId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ShapeId(u32);

pub(super) const WILDCARD: ShapeId = ShapeId(0);

/// What a pattern tests of the outermost part of a value. Two heads in one column match the same values or none in
/// common, except that an extension may be another name for a different one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Head<'p> {
    /// A tuple, a record or a lazy value.
    Product,
    Constructor(Tag),
    Extension(Option<&'p Access>),
    Variant(Name),
    Length(usize),
    Char(u8),
    Integer(i64),
    Float(u64),
    String(&'p [u8]),
}

pub(super) struct Shape<'p> {
    pub form: Form<'p>,
    /// The numbers of the written alternatives within.
    pub alternatives: Range<usize>,
    /// The field that it matches, if it is directly in a record.
    pub label: Option<&'p Arc<Label>>,
}

pub(super) enum Form<'p> {
    Wildcard,
    Test(Test<'p>),
    /// Each side, with its number if the user wrote it as an alternative.
    Or(Vec<(ShapeId, Option<usize>)>),
}

pub(super) struct Test<'p> {
    pub head: Head<'p>,
    pub arguments: Vec<ShapeId>,
    pub source: &'p Pattern,
}

/// One side of an or-pattern.
pub(super) struct Alternative<'p> {
    pub source: &'p Pattern,
    pub enclosing: Option<usize>,
    /// The first side of the same or-pattern, and how many sides come before this one.
    pub rank: (usize, usize),
}

/// A variable bound within an alternative. Equal positions are the same part of the matched value.
pub(super) struct Binding {
    pub variable: VarId,
    pub position: usize,
    pub alternative: usize,
}

pub(super) struct Shapes<'p> {
    shapes: Vec<Shape<'p>>,
    /// In the order of the source, an alternative before those inside it.
    pub alternatives: Vec<Alternative<'p>>,
    pub bindings: Vec<Binding>,
    positions: FxHashMap<(usize, usize), usize>,
}

/// Where a subpattern stands.
#[derive(Clone, Copy, Default)]
struct Place<'p> {
    label: Option<&'p Arc<Label>>,
    /// The innermost alternative around it. Positions are counted from the outermost one.
    alternative: Option<usize>,
    position: usize,
}

impl<'p> Shapes<'p> {
    pub fn new() -> Self {
        let shapes = vec![Shape { form: Form::Wildcard, alternatives: 0..0, label: None }];
        Self { shapes, alternatives: Vec::new(), bindings: Vec::new(), positions: FxHashMap::default() }
    }

    pub fn add(&mut self, pattern: &'p Pattern) -> ShapeId {
        self.add_at(pattern, Place::default())
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test<'p>> {
        self.shapes.iter().filter_map(|shape| if let Form::Test(test) = &shape.form { Some(test) } else { None })
    }

    /// The test that `id` is known to be.
    pub fn test(&self, id: ShapeId) -> &Test<'p> {
        match &self[id].form {
            Form::Test(test) => test,
            _ => unreachable!("only tests head the groups of a matrix"),
        }
    }

    /// Whether some value could match both, if every type has values.
    pub fn overlap(&self, a: ShapeId, b: ShapeId) -> bool {
        match (&self[a].form, &self[b].form) {
            (Form::Wildcard, _) | (_, Form::Wildcard) => true,
            (Form::Or(sides), _) => sides.iter().any(|side| deep(|| self.overlap(side.0, b))),
            (_, Form::Or(_)) => self.overlap(b, a),
            (Form::Test(a), Form::Test(b)) => {
                a.head == b.head && a.arguments.iter().zip(&b.arguments).all(|(a, b)| deep(|| self.overlap(*a, *b)))
            }
        }
    }

    fn push(&mut self, form: Form<'p>, first_alternative: usize, place: Place<'p>) -> ShapeId {
        self.shapes.push(Shape { form, alternatives: first_alternative..self.alternatives.len(), label: place.label });
        ShapeId(self.shapes.len() as u32 - 1)
    }

    fn bind(&mut self, variable: VarId, Place { alternative, position, .. }: Place) {
        self.bindings.extend(alternative.map(|alternative| Binding { variable, position, alternative }));
    }

    fn add_at(&mut self, source: &'p Pattern, place: Place<'p>) -> ShapeId {
        let first = self.alternatives.len();
        let form = match &source.kind {
            PatternKind::Any => return WILDCARD,
            PatternKind::Variable(variable) => {
                self.bind(*variable, place);
                return WILDCARD;
            }
            PatternKind::Alias(inner, variable) => {
                self.bind(*variable, place);
                return deep(|| self.add_at(inner, place));
            }
            PatternKind::Or(sides) => {
                let first = self.alternatives.len();
                let add = |(index, side)| self.add_side(source, side, (first, index), place);
                Form::Or(sides.iter().enumerate().map(add).collect())
            }
            &PatternKind::Range(low, high) => {
                let test = |byte| Form::Test(Test { head: Head::Char(byte), arguments: Vec::new(), source });
                Form::Or((low..=high).map(|byte| (self.push(test(byte), first, place), None)).collect())
            }
            _ => Form::Test(Test { head: head_of(source), arguments: self.add_arguments(source, place), source }),
        };
        self.push(form, first, place)
    }

    fn add_side(
        &mut self,
        whole: &Pattern,
        side: &'p Pattern,
        rank: (usize, usize),
        place: Place<'p>,
    ) -> (ShapeId, Option<usize>) {
        // The sides that `#t` stands for have no place of their own, and nobody wrote a ghost.
        let number = (side.span != whole.span && !side.span.ghost).then(|| {
            self.alternatives.push(Alternative { source: side, enclosing: place.alternative, rank });
            self.alternatives.len() - 1
        });
        (deep(|| self.add_at(side, Place { alternative: number.or(place.alternative), ..place })), number)
    }

    fn add_arguments(&mut self, source: &'p Pattern, place: Place<'p>) -> Vec<ShapeId> {
        let mut argument = |index: usize, pattern, label| {
            let mut position = 0;
            if place.alternative.is_some() {
                let fresh = self.positions.len() + 1;
                position = *self.positions.entry((place.position, index)).or_insert(fresh);
            }
            deep(|| self.add_at(pattern, Place { label, position, ..place }))
        };
        let mut arguments = Vec::new();
        if let PatternKind::Record(fields) = &source.kind {
            for (label, field) in fields {
                arguments.resize(label.count as usize, WILDCARD);
                arguments[label.index as usize] = argument(label.index as usize, field, Some(label));
            }
        } else {
            source.for_each_child(|child| arguments.push(argument(arguments.len(), child, None)));
        }
        arguments
    }
}

fn head_of(pattern: &Pattern) -> Head<'_> {
    match &pattern.kind {
        PatternKind::Construct(used, _) if used.constructor.tag == Tag::Extension => {
            Head::Extension(used.identity.as_ref())
        }
        PatternKind::Construct(used, _) => Head::Constructor(used.constructor.tag),
        PatternKind::Variant(name, _) => Head::Variant(*name),
        PatternKind::Array(elements) => Head::Length(elements.len()),
        PatternKind::Constant(constant) => match *constant {
            Constant::Int(value) | Constant::Int64(value) | Constant::Nativeint(value) => Head::Integer(value),
            Constant::Int32(value) => Head::Integer(value.into()),
            Constant::Char(byte) => Head::Char(byte),
            // Adding zero makes the two zeros one.
            Constant::Float(value) => Head::Float((value + 0.0).to_bits()),
            Constant::String(ref text) => Head::String(text),
        },
        _ => Head::Product,
    }
}

impl<'p> Index<ShapeId> for Shapes<'p> {
    type Output = Shape<'p>;

    fn index(&self, id: ShapeId) -> &Shape<'p> {
        &self.shapes[id.0 as usize]
    }
}
