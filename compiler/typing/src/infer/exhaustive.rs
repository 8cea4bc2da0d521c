//! Asks `coverage` about a match, and answers its question in return: whether a value of the matched type can have
//! the form of a pattern. For a GADT, or a type with no values, that takes type checking.

use std::sync::Arc;

use pannier_base::{Span, deep};

use super::cases::fresh_copy;
use super::closing::row_of;
use super::expression::constant_type;
use super::pattern::constructor::open;
use super::{Context, Result};
pub(super) use crate::coverage::Arm;
use crate::coverage::{Coverage, Effort};
use crate::declaration::Definition;
use crate::tree::{ConstructorUse, Pattern, PatternKind};
use crate::types::{Kind, Level, Predefined, Type, Types, field};

/// Reports the useless arms and, if there is a `whole` match to report it on, a value that none matches. Tells whether
/// the arms are known to match every value.
pub(super) fn check(cx: &mut Context, arms: &[Arm], matched: Type, whole: Option<Span>) -> Result<bool> {
    let types = cx.types;
    if arms.is_empty() {
        return Ok(false);
    }
    let inhabit = &mut |candidate: &Pattern, effort| inhabit(types, candidate, matched, effort);
    let mut coverage = Coverage { types, warnings: cx.warnings, diagnostics: &mut cx.diagnostics, inhabit };
    let exhaustive = whole.is_some_and(|span| coverage.is_exhaustive(arms, span));
    coverage.check_usefulness(arms)?;
    Ok(exhaustive)
}

/// Patterns for the values that no arm takes, as the unit's source would write them.
pub(super) fn missing(cx: &mut Context, arms: &[Arm]) -> Vec<String> {
    let (types, Some(first)) = (cx.types, arms.first()) else { return Vec::new() };
    let inhabit = &mut |candidate: &Pattern, effort| inhabit(types, candidate, first.pattern.ty, effort);
    let outer = types.paths.viewer.replace(Some(cx.unit.path));
    let missing = Coverage { types, warnings: cx.warnings, diagnostics: &mut cx.diagnostics, inhabit }.missing(arms);
    types.paths.viewer.set(outer);
    missing
}

/// The pattern of a parameter or a binding.
pub(crate) fn check_one(cx: &mut Context, pattern: &Pattern, matched: Type, span: Span) -> Result<bool> {
    check(cx, &[Arm { pattern, guard: None, refutation: false }], matched, Some(span))
}

/// How many types with one shape a wildcard is split through. A split into several constructors spends it all.
const SPLITS: u32 = 5;

/// An instance of `candidate` that a value of type `matched` may have.
fn inhabit(types: &Types, candidate: &Pattern, matched: Type, effort: Effort) -> Option<Pattern> {
    let splits = match effort {
        Effort::AsWritten if !names_gadt(candidate) => return Some(candidate.clone()),
        Effort::AsWritten => 0,
        Effort::SplitWildcards => SPLITS,
    };
    types.deeper(|| {
        let search = Search { types, scope: types.level() };
        search.branch(|| search.pattern(candidate, fresh_copy(types, matched, false), splits, &mut Some))
    })
}

fn names_gadt(pattern: &Pattern) -> bool {
    let mut found = matches!(&pattern.kind, PatternKind::Construct(it, _) if it.constructor.generalized);
    deep(|| pattern.for_each_child(|child| found = found || names_gadt(child)));
    found
}

/// Goes on with the rest of the whole pattern, given the instance that was found for one part.
type Then<'a, T> = &'a mut dyn FnMut(T) -> Option<Pattern>;

/// A search with backtracking, since the choice of a side of an or-pattern can rule out a part to its right.
struct Search<'t> {
    types: &'t Types<'t>,
    scope: Level,
}

impl Search<'_> {
    fn branch(&self, work: impl FnOnce() -> Option<Pattern>) -> Option<Pattern> {
        let equations = self.types.equation_count();
        let found = self.types.probe(work);
        self.types.take_equations(equations);
        found
    }

    fn unify(&self, found: Type, expected: Type) -> Option<()> {
        self.types.could_refine(found, expected, self.scope).then_some(())
    }

    fn pattern(&self, pattern: &Pattern, ty: Type, splits: u32, then: Then<Pattern>) -> Option<Pattern> {
        deep(|| match &pattern.kind {
            PatternKind::Any | PatternKind::Variable(_) => {
                match (splits > 0).then(|| self.shapes(pattern, ty)).flatten() {
                    None => then(pattern.clone()),
                    Some(shapes) if shapes.len() == 1 => self.pattern(&shapes[0], ty, splits - 1, then),
                    Some(shapes) => self.any_of(&shapes, ty, 0, then),
                }
            }
            PatternKind::Alias(inner, _) => self.pattern(inner, ty, splits, then),
            PatternKind::Or(sides) if names_gadt(pattern) => self.any_of(sides, ty, splits, then),
            PatternKind::Or(sides) => self.any_of(sides, ty, splits, &mut |_| then(pattern.clone())),
            _ => {
                let mut parts = Vec::new();
                pattern.for_each_child(|part| parts.push(part));
                // A suspension exists even if its type has no values.
                let splits = if matches!(pattern.kind, PatternKind::Lazy(_)) { 0 } else { splits };
                let goals: Vec<_> = parts.into_iter().zip(self.part_types(pattern, ty)?).collect();
                self.all_of(&goals, &mut Vec::new(), splits, &mut |parts| then(with_parts(pattern, parts)))
            }
        })
    }

    fn any_of(&self, sides: &[Pattern], ty: Type, splits: u32, then: Then<Pattern>) -> Option<Pattern> {
        sides.iter().find_map(|side| self.branch(|| self.pattern(side, ty, splits, then)))
    }

    fn all_of(
        &self,
        goals: &[(&Pattern, Type)],
        done: &mut Vec<Pattern>,
        splits: u32,
        then: Then<Vec<Pattern>>,
    ) -> Option<Pattern> {
        let Some(&(pattern, ty)) = goals.get(done.len()) else { return then(done.clone()) };
        self.pattern(pattern, ty, splits, &mut |found| {
            done.push(found);
            let whole = deep(|| self.all_of(goals, done, splits, then));
            done.pop();
            whole
        })
    }

    /// The types of a pattern's children, if its head can have the type `ty`.
    fn part_types(&self, pattern: &Pattern, ty: Type) -> Option<Vec<Type>> {
        let types = self.types;
        let container = |predefined, count| {
            let content = types.variable();
            (vec![content; count], types.predefined(predefined, &[content]))
        };
        let (parts, whole) = match &pattern.kind {
            PatternKind::Constant(constant) => (Vec::new(), constant_type(types, constant)),
            PatternKind::Range(..) => (Vec::new(), types.predefined(Predefined::Char, &[])),
            PatternKind::Tuple(parts) => {
                let parts: Vec<Type> = parts.iter().map(|_| types.variable()).collect();
                let whole = types.tuple(&parts);
                (parts, whole)
            }
            PatternKind::Construct(it, _) => open(types, &it.constructor, self.scope, pattern.span),
            PatternKind::Variant(name, _) => {
                let tag = row_of(types, ty).and_then(|row| field(&row.tags, *name)).map(|tag| types.kind(tag));
                return match tag {
                    Some(Kind::Absent) => None,
                    Some(Kind::Present(Some(argument))) => Some(vec![argument]),
                    Some(Kind::Possible(it)) if !it.arguments.is_empty() => Some(vec![it.arguments[0]]),
                    _ => Some(vec![types.variable()]),
                };
            }
            PatternKind::Record(fields) => {
                let content = |(label, _): &(Arc<_>, _)| {
                    let (content, record) = types.instance_of_label(label);
                    self.unify(record, ty).map(|()| types.open_poly(content).1)
                };
                return fields.iter().map(content).collect();
            }
            PatternKind::Array(elements) => container(Predefined::Array, elements.len()),
            PatternKind::Lazy(_) => container(Predefined::Lazy, 1),
            PatternKind::Any | PatternKind::Variable(_) | PatternKind::Alias(..) | PatternKind::Or(_) => {
                (Vec::new(), ty)
            }
        };
        self.unify(whole, ty).map(|()| parts)
    }

    /// The forms that the values of a type take, if telling them apart could show that there are none.
    fn shapes(&self, wildcard: &Pattern, ty: Type) -> Option<Vec<Pattern>> {
        let make = |kind| Pattern { kind, ty, span: wildcard.span };
        let wildcards = |count| vec![make(PatternKind::Any); count];
        let path = match self.types.head(ty) {
            Kind::Tuple(parts) => return Some(vec![make(PatternKind::Tuple(wildcards(parts.len())))]),
            Kind::Named(path, _) => path,
            _ => return None,
        };
        match &self.types.declaration(path)?.definition {
            Definition::Variant(all) if all.len() <= 1 || all.iter().all(|it| it.generalized) => {
                let uses = all
                    .iter()
                    .map(|it| (ConstructorUse { constructor: it.clone(), identity: None }, it.arguments.len()));
                Some(uses.map(|(it, arity)| make(PatternKind::Construct(it, wildcards(arity)))).collect())
            }
            Definition::Record(labels) => {
                Some(vec![make(PatternKind::Record(labels.iter().cloned().zip(wildcards(labels.len())).collect()))])
            }
            _ => None,
        }
    }
}

/// A pattern with the same head and other children.
fn with_parts(pattern: &Pattern, mut parts: Vec<Pattern>) -> Pattern {
    let kind = match &pattern.kind {
        PatternKind::Tuple(_) => PatternKind::Tuple(parts),
        PatternKind::Construct(it, _) => PatternKind::Construct(it.clone(), parts),
        PatternKind::Variant(name, _) => PatternKind::Variant(*name, parts.pop().map(Box::new)),
        PatternKind::Record(fields) => {
            PatternKind::Record(fields.iter().map(|field| field.0.clone()).zip(parts).collect())
        }
        PatternKind::Array(_) => PatternKind::Array(parts),
        PatternKind::Lazy(_) => PatternKind::Lazy(Box::new(parts.swap_remove(0))),
        other => other.clone(),
    };
    Pattern { kind, ty: pattern.ty, span: pattern.span }
}
