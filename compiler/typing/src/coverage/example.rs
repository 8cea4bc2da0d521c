//! Builds the pattern that shows what a match misses.

use std::sync::Arc;

use pannier_base::deep;
use rustc_hash::FxHashSet;

use super::matrix::{Matrix, Split};
use super::shape::{Form, Head, ShapeId, Shapes, Test};
use crate::declaration::Definition;
use crate::tree::{Constant, Constructor, ConstructorUse, Label, Pattern, PatternKind};

pub(super) struct Example {
    /// Its types and spans mean nothing.
    pub pattern: Option<Pattern>,
    /// Why a wildcard in it stands for values that no pattern can name.
    pub remark: Option<&'static str>,
}

/// One node of an example.
pub(super) enum Step {
    /// The head of this test. The steps for its arguments follow.
    Head(ShapeId),
    Whole(ShapeId),
    /// Whatever has none of the heads in the column of this test.
    Other(ShapeId, Example),
}

pub(super) fn build(shapes: &Shapes, steps: &mut dyn Iterator<Item = &Step>) -> Example {
    let mut builder = Builder { shapes, remark: None };
    let pattern = builder.next(steps).map(|part| part.1);
    Example { pattern, remark: builder.remark }
}

/// A pattern with the field that it is for. Nothing is a wildcard.
type Part<'p> = Option<(Option<&'p Arc<Label>>, Pattern)>;

struct Builder<'b, 'p> {
    shapes: &'b Shapes<'p>,
    remark: Option<&'static str>,
}

impl<'p> Builder<'_, 'p> {
    fn next<'s>(&mut self, steps: &mut dyn Iterator<Item = &'s Step>) -> Part<'p> {
        match *steps.next()? {
            Step::Whole(shape) => self.whole(shape),
            Step::Head(shape) => {
                let test = self.shapes.test(shape);
                let arguments = test.arguments.iter().map(|_| deep(|| self.next(steps))).collect();
                Some((self.shapes[shape].label, with_arguments(test, arguments)))
            }
            Step::Other(shape, ref other) => {
                self.remark = self.remark.or(other.remark);
                Some((self.shapes[shape].label, other.pattern.clone()?))
            }
        }
    }

    fn whole(&self, id: ShapeId) -> Part<'p> {
        let shape = &self.shapes[id];
        let pattern = match &shape.form {
            Form::Wildcard => return None,
            Form::Test(test) => {
                with_arguments(test, test.arguments.iter().map(|it| deep(|| self.whole(*it))).collect())
            }
            Form::Or(sides) => {
                let sides = sides.iter().map(|side| Some(deep(|| self.whole(side.0))?.1));
                either(sides.collect::<Option<_>>()?)?
            }
        };
        Some((shape.label, pattern))
    }
}

/// Whether an example has a constant or a length of an array, which is one choice among endlessly many.
pub(super) fn has_constant(pattern: &Pattern) -> bool {
    let mut found = matches!(pattern.kind, PatternKind::Constant(_) | PatternKind::Array(_));
    deep(|| pattern.for_each_child(|child| found = found || has_constant(child)));
    found
}

fn like(model: &Pattern, kind: PatternKind) -> Pattern {
    Pattern { kind, ty: model.ty, span: model.span }
}

fn either(mut sides: Vec<Pattern>) -> Option<Pattern> {
    match sides[..] {
        [Pattern { ty, span, .. }, _, ..] => Some(Pattern { kind: PatternKind::Or(sides), ty, span }),
        _ => sides.pop(),
    }
}

fn with_arguments(test: &Test, arguments: Vec<Part>) -> Pattern {
    let source = test.source;
    let any = || like(source, PatternKind::Any);
    if let PatternKind::Record(written) = &source.kind {
        let field = |part: Part| part.and_then(|(label, pattern)| Some((label?.clone(), pattern)));
        let mut fields: Vec<_> = arguments.into_iter().filter_map(field).collect();
        if fields.is_empty() {
            fields.extend(written.first().map(|field| (field.0.clone(), any())));
        }
        return like(source, PatternKind::Record(fields));
    }
    let mut arguments: Vec<Pattern> = arguments.into_iter().map(|part| part.map_or_else(any, |part| part.1)).collect();
    let kind = match (&source.kind, test.head) {
        (_, Head::Char(byte)) => PatternKind::Constant(Constant::Char(byte)),
        (PatternKind::Tuple(_), _) => PatternKind::Tuple(arguments),
        (PatternKind::Array(_), _) => PatternKind::Array(arguments),
        (PatternKind::Construct(used, _), _) => PatternKind::Construct(used.clone(), arguments),
        (PatternKind::Variant(name, _), _) => PatternKind::Variant(*name, arguments.pop().map(Box::new)),
        (PatternKind::Lazy(_), _) => PatternKind::Lazy(Box::new(arguments.remove(0))),
        (constant, _) => constant.clone(),
    };
    like(source, kind)
}

/// The step for values with none of the heads of `split`, which has some and not all.
pub(super) fn other_heads(matrix: &Matrix, split: &Split) -> Step {
    let example = split.groups[0].example;
    let test = matrix.shapes.test(example);
    let any = || like(test.source, PatternKind::Any);
    let lacks = |head| !split.by_head.contains_key(&head);
    let (mut kinds, mut remark) = (Vec::new(), None);
    match (test.head, &test.source.kind) {
        (Head::Extension(_), _) => remark = Some("An extensible type can gain constructors, so it needs a case for _."),
        (Head::Constructor(_), PatternKind::Construct(used, _)) => {
            let declaration = matrix.types.declaration(used.constructor.owner);
            if let Some(Definition::Variant(all)) = declaration.as_ref().map(|it| &it.definition) {
                let applied = |constructor: &Arc<Constructor>| {
                    let used = ConstructorUse { constructor: constructor.clone(), identity: None };
                    PatternKind::Construct(used, vec![any(); constructor.arguments.len()])
                };
                let mut missing: Vec<_> = all.iter().filter(|it| lacks(Head::Constructor(it.tag))).collect();
                missing.sort_by_key(|it| it.tag);
                kinds.extend(missing.into_iter().map(applied));
            }
        }
        (Head::Variant(_), _) => {
            let tags = matrix.tags(test).unwrap_or_default().0.into_iter().filter(|tag| lacks(Head::Variant(tag.0)));
            kinds.extend(tags.map(|(name, argument)| PatternKind::Variant(name, argument.then(|| Box::new(any())))));
            remark = kinds.is_empty().then_some("The variant type is open, so it needs a case for _.");
        }
        (Head::Length(_), _) => {
            kinds.extend((0..).find(|n| lacks(Head::Length(*n))).map(|n| PatternKind::Array(vec![any(); n])));
        }
        _ => kinds.extend(other_constant(test, split).map(PatternKind::Constant)),
    }
    let pattern = either(kinds.into_iter().map(|kind| like(test.source, kind)).collect());
    Step::Other(example, Example { pattern, remark })
}

/// The plainest constant that is not among the heads.
fn other_constant(test: &Test, split: &Split) -> Option<Constant> {
    let lacks = |head| !split.by_head.contains_key(&head);
    let integer = || (0..).find(|value| lacks(Head::Integer(*value)));
    match test.source.kind {
        PatternKind::Constant(Constant::Int(_)) => integer().map(Constant::Int),
        PatternKind::Constant(Constant::Int32(_)) => integer().map(|value| Constant::Int32(value as i32)),
        PatternKind::Constant(Constant::Int64(_)) => integer().map(Constant::Int64),
        PatternKind::Constant(Constant::Nativeint(_)) => integer().map(Constant::Nativeint),
        PatternKind::Constant(Constant::Float(_)) => {
            (0..u32::MAX).map(f64::from).find(|value| lacks(Head::Float(value.to_bits()))).map(Constant::Float)
        }
        PatternKind::Constant(Constant::String(_)) => {
            let length = |head: &Head| if let Head::String(text) = head { text.len() } else { 0 };
            let taken: FxHashSet<usize> = split.by_head.keys().map(length).collect();
            (0..).find(|length| !taken.contains(length)).map(|length| Constant::String(vec![b'*'; length].into()))
        }
        _ => {
            let ranges = [b'a'..=b'z', b'A'..=b'Z', b'0'..=b'9', b' '..=b'~', 0..=u8::MAX];
            ranges.into_iter().flatten().find(|byte| lacks(Head::Char(*byte))).map(Constant::Char)
        }
    }
}
