//! Clauses as rows of tests on places. A row lists only what it tests, so a wide record costs what is said of it.

use cranelift_entity::{PrimaryMap, entity_impl};
use pannier_base::deep;
use pannier_typing::tree::{Access, Constant, Kinds, Pattern, PatternKind, RecordLayout, Tag, Type, VarId, tag_hash};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::decide::Branch;
use crate::ir::{ArrayKind, Mutability, Number};
use crate::lower::representation::{array_kind, field_index, mutability};

/// A part of the subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place(u32);
entity_impl!(Place);

impl Place {
    pub const SUBJECT: Self = Self(0);
}

/// How to reach a place from its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    Field(u32, Mutability),
    FloatField(u32, Mutability),
    Element(u32, ArrayKind),
    Forced,
}

/// One outcome of a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Head<'t> {
    Immediate(i64),
    /// A constructor's tag, or the hash of a polymorphic variant with an argument.
    Block(i64),
    /// The bits of a float, or a boxed integer.
    Number(i64),
    String(&'t [u8]),
    Length(i64),
    Extension {
        identity: &'t Access,
        constant: bool,
    },
    Forced,
}

/// The kind of test that tells heads apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Integers,
    Characters,
    Constructors { constants: u32, blocks: u32 },
    Variants,
    Numbers(Number),
    Strings,
    Arrays,
    Extensions,
    Lazy,
}

impl Family {
    /// How many heads cover every value.
    pub fn size(self) -> Option<usize> {
        match self {
            Self::Characters => Some(256),
            Self::Constructors { constants, blocks } => Some((constants + blocks) as usize),
            Self::Lazy => Some(1),
            _ => None,
        }
    }
}

pub type Heads<'t> = SmallVec<[Head<'t>; 1]>;

/// A pattern that may fail at its root, or an or-pattern.
#[derive(Clone, Copy)]
pub struct Test<'t> {
    pub place: Place,
    pub pattern: &'t Pattern,
}

#[derive(Clone, Copy)]
pub struct Binding {
    pub variable: VarId,
    pub ty: Type,
    pub place: Place,
}

#[derive(Clone)]
pub struct Row<'t> {
    /// The leftmost is last. A row starts its own tests from left to right, so each may rely on the type equations
    /// that those before it established.
    pub tests: Vec<Test<'t>>,
    pub bindings: Vec<Binding>,
    pub target: Branch,
    /// The index of the clause, if it has a guard.
    pub guard: Option<usize>,
    /// A bound on the size of the code that a copy of the row adds.
    pub weight: usize,
}

impl Row<'_> {
    pub fn new(target: Branch, guard: Option<usize>, weight: usize) -> Self {
        Self { tests: Vec::new(), bindings: Vec::new(), target, guard, weight }
    }

    pub fn position(&self, place: Place) -> Option<usize> {
        self.tests.iter().rposition(|test| test.place == place)
    }
}

/// The places of one match.
pub struct Places<'t> {
    kinds: &'t Kinds,
    parents: PrimaryMap<Place, Option<(Place, Step)>>,
    children: FxHashMap<(Place, Step), Place>,
}

impl<'t> Places<'t> {
    pub fn new(kinds: &'t Kinds) -> Self {
        Self { kinds, parents: [None].into_iter().collect(), children: FxHashMap::default() }
    }

    pub fn count(&self) -> usize {
        self.parents.len()
    }

    pub fn parent(&self, place: Place) -> Option<(Place, Step)> {
        self.parents[place]
    }

    pub fn existing_child(&self, parent: Place, step: Step) -> Option<Place> {
        self.children.get(&(parent, step)).copied()
    }

    fn child(&mut self, parent: Place, step: Step) -> Place {
        *self.children.entry((parent, step)).or_insert_with(|| self.parents.push(Some((parent, step))))
    }

    /// Adds what `pattern` asks of `place` to a row, with its tests at `position`.
    pub fn insert(&mut self, row: &mut Row<'t>, position: usize, place: Place, pattern: &'t Pattern) {
        let mut tests = Vec::new();
        self.flatten(place, pattern, &mut tests, &mut row.bindings);
        row.tests.splice(position..position, tests.into_iter().rev());
    }

    /// Replaces the test at `position`, whose head has matched, with those of its arguments.
    pub fn descend(&mut self, row: &mut Row<'t>, position: usize) {
        let Test { place, pattern } = row.tests[position];
        let mut tests = Vec::new();
        self.flatten_arguments(place, pattern, &mut tests, &mut row.bindings);
        row.tests.splice(position..=position, tests.into_iter().rev());
        row.weight = row.weight.saturating_sub(1);
    }

    fn flatten(&mut self, place: Place, pattern: &'t Pattern, tests: &mut Vec<Test<'t>>, bound: &mut Vec<Binding>) {
        deep(|| match &pattern.kind {
            PatternKind::Any => {}
            &PatternKind::Variable(variable) => bound.push(Binding { variable, ty: pattern.ty, place }),
            PatternKind::Alias(inner, variable) => {
                bound.push(Binding { variable: *variable, ty: pattern.ty, place });
                self.flatten(place, inner, tests, bound);
            }
            PatternKind::Tuple(_) | PatternKind::Record(_) => self.flatten_arguments(place, pattern, tests, bound),
            PatternKind::Construct(used, _)
                if used.constructor.tag == Tag::Unboxed
                    || used.identity.is_none() && used.constructor.constants + used.constructor.blocks == 1 =>
            {
                self.flatten_arguments(place, pattern, tests, bound);
            }
            _ => tests.push(Test { place, pattern }),
        });
    }

    fn flatten_arguments(
        &mut self,
        place: Place,
        pattern: &'t Pattern,
        tests: &mut Vec<Test<'t>>,
        bound: &mut Vec<Binding>,
    ) {
        let kinds = self.kinds;
        let mut visit = |step: Option<Step>, part: &'t Pattern| {
            if !matches!(part.kind, PatternKind::Any) {
                let inner = step.map_or(place, |step| self.child(place, step));
                self.flatten(inner, part, tests, bound);
            }
        };
        let field = |index| Some(Step::Field(index, Mutability::Immutable));
        match &pattern.kind {
            PatternKind::Tuple(parts) => parts.iter().zip(0..).for_each(|(part, index)| visit(field(index), part)),
            PatternKind::Construct(used, parts) => {
                let in_place = used.constructor.tag == Tag::Unboxed || used.constructor.inline_record.is_some();
                for (part, index) in parts.iter().zip(u32::from(used.identity.is_some())..) {
                    visit(field(index).filter(|_| !in_place), part);
                }
            }
            PatternKind::Variant(_, Some(argument)) => visit(field(1), argument),
            PatternKind::Record(fields) => {
                for (label, part) in fields {
                    let step = match label.layout {
                        RecordLayout::Unboxed => None,
                        RecordLayout::Floats => Some(Step::FloatField(label.index, mutability(label))),
                        _ => Some(Step::Field(field_index(label), mutability(label))),
                    };
                    visit(step, part);
                }
            }
            PatternKind::Array(parts) => {
                let kind = array_kind(kinds.of(pattern.ty));
                parts.iter().zip(0..).for_each(|(part, index)| visit(Some(Step::Element(index, kind)), part));
            }
            PatternKind::Lazy(inner) => visit(Some(Step::Forced), inner),
            _ => {}
        }
    }
}

/// The heads that pass a test. An or-pattern has them only if its alternatives ask nothing of their arguments.
pub fn heads(pattern: &Pattern) -> Option<(Family, Heads<'_>)> {
    let (family, head) = match &pattern.kind {
        PatternKind::Constant(constant) => constant_head(constant),
        &PatternKind::Range(low, high) => {
            return Some((Family::Characters, (low..=high).map(|code| Head::Immediate(code.into())).collect()));
        }
        PatternKind::Construct(used, arguments) => {
            let family =
                Family::Constructors { constants: used.constructor.constants, blocks: used.constructor.blocks };
            match (&used.identity, used.constructor.tag) {
                (Some(identity), _) => {
                    (Family::Extensions, Head::Extension { identity, constant: arguments.is_empty() })
                }
                (None, Tag::Constant(index)) => (family, Head::Immediate(index.into())),
                (None, Tag::Block(tag)) => (family, Head::Block(tag.into())),
                (None, Tag::Unboxed | Tag::Extension) => return None,
            }
        }
        PatternKind::Variant(name, None) => (Family::Variants, Head::Immediate(tag_hash(name).into())),
        PatternKind::Variant(name, Some(_)) => (Family::Variants, Head::Block(tag_hash(name).into())),
        PatternKind::Array(elements) => (Family::Arrays, Head::Length(elements.len() as i64)),
        PatternKind::Lazy(_) => (Family::Lazy, Head::Forced),
        PatternKind::Or(alternatives) => return deep(|| heads_of_alternatives(alternatives)),
        _ => return None,
    };
    Some((family, smallvec![head]))
}

fn heads_of_alternatives(alternatives: &[Pattern]) -> Option<(Family, Heads<'_>)> {
    let (mut common, mut all) = (None, Heads::new());
    for alternative in alternatives {
        let mut bare = true;
        if !matches!(alternative.kind, PatternKind::Or(_)) {
            alternative.for_each_child(|argument| bare &= matches!(argument.kind, PatternKind::Any));
        }
        let (family, heads) = heads(alternative).filter(|_| bare)?;
        if family == Family::Extensions || *common.get_or_insert(family) != family {
            return None;
        }
        all.extend(heads);
    }
    Some((common?, all))
}

fn constant_head(constant: &Constant) -> (Family, Head<'_>) {
    let number = |number, bits| (Family::Numbers(number), Head::Number(bits));
    match *constant {
        Constant::Int(value) => (Family::Integers, Head::Immediate(value)),
        Constant::Char(code) => (Family::Characters, Head::Immediate(code.into())),
        // Adding zero makes one head of the two zeros.
        Constant::Float(value) => number(Number::Float, (value + 0.0).to_bits().cast_signed()),
        Constant::Int32(value) => number(Number::Int32, value.into()),
        Constant::Int64(value) => number(Number::Int64, value),
        Constant::Nativeint(value) => number(Number::Nativeint, value),
        Constant::String(ref bytes) => (Family::Strings, Head::String(bytes)),
    }
}

/// The number of parts of a pattern that are not wildcards.
pub fn size(pattern: &Pattern) -> usize {
    let mut total = usize::from(!matches!(pattern.kind, PatternKind::Any));
    pattern.for_each_child(|child| total += deep(|| size(child)));
    total
}
