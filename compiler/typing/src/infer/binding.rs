//! `let` and `let rec`: the patterns are checked first, then the values one level further in, and what remains at
//! that level is generalised.

use std::ops::Range;

use pannier_base::{Diagnostic, Name, Span};
use pannier_syntax::Warning;
use pannier_syntax::ast::{self, BindingConstraint};

use super::approximate::approximate;
use super::closing::{close_rows, settle_tags};
use super::expected::{Expected, meet_pattern};
use super::pattern::{Bound, Existentials, Patterns, Role, Survey};
use super::{
    Context, Result, annotation, cases, exhaustive, expression, function, is_value, recursion, statement, unused,
};
use crate::declaration::{About, ValueDeclaration};
use crate::declare;
use crate::env::Scoped;
use crate::tree::{Binding, Bindings, Expr, ExprKind, Pattern, PatternKind, VarId};
use crate::types::{Kind, Type};

/// A value that a structure's `let` defines.
pub(crate) struct BoundValue {
    pub name: Name,
    pub variable: VarId,
    pub declaration: ValueDeclaration,
    /// Which of the group's bindings defines it.
    pub binding: usize,
}

pub(super) fn declaration(ty: Type, span: Span) -> ValueDeclaration {
    ValueDeclaration { ty, primitive: None, about: About { span, alerts: Vec::new() } }
}

/// Checks a `let` of a structure. The caller brings its values into scope.
pub(crate) fn structure_bindings(cx: &mut Context, source: &ast::Bindings) -> Result<(Bindings, Vec<BoundValue>)> {
    let group = Group::check(cx, source, "toplevel bindings")?;
    reject_modules(&group.bound)?;
    let mut values = Vec::with_capacity(group.bound.len());
    for (binding, range) in group.ranges.into_iter().enumerate() {
        for &Bound { name, variable, ty, span, .. } in &group.bound[range] {
            let mut declaration = declaration(ty, span);
            declaration.about.alerts.extend(cx.inference.alerts.remove(&variable).into_iter().flatten());
            values.push(BoundValue { name, variable, declaration, binding });
        }
    }
    Ok((group.bindings, values))
}

pub(crate) fn reject_modules(bound: &[Bound]) -> Result<()> {
    match bound.iter().find(|it| matches!(it.role, Role::Module(_))) {
        Some(it) => Err(Diagnostic::error(it.span, "A pattern in this place cannot unpack a module")
            .note(format!("Write module {} = (val ...).", it.name))),
        None => Ok(()),
    }
}

/// Checks the `let` of a class, and brings its names into the current scope.
pub(crate) fn class_bindings(cx: &mut Context, source: &ast::Bindings) -> Result<Bindings> {
    let group = Group::check(cx, source, "the let of a class")?;
    reject_modules(&group.bound)?;
    group.enter(cx)
}

/// Checks a local `let`, and brings its names into the current scope.
fn local_bindings(cx: &mut Context, source: &ast::Bindings) -> Result<Bindings> {
    let place = match source.bindings[..] {
        _ if source.recursive => "recursive bindings",
        [_] => "bindings that have attributes",
        _ => "a let with several bindings",
    };
    Group::check(cx, source, place)?.enter(cx)
}

/// The one binding of a `let` that is checked as a match, so that its constructors may be those of a GADT.
fn as_match(source: &ast::Bindings) -> Option<&ast::Binding> {
    let [binding] = &source.bindings[..] else { return None };
    (!source.recursive && binding.attributes.is_empty() && Survey::of([&binding.pattern]).has_constructors)
        .then_some(binding)
}

/// Checks a `let` expression, and the `let`s that follow it, in a loop.
pub(super) fn chain(cx: &mut Context, whole: &ast::Expr, expected: Expected) -> Result<Expr> {
    let types = cx.types;
    let ty = types.instance(expected.ty);
    let mut links = Vec::new();
    // Unpacked modules raise the level.
    let last = types.at_level(types.level(), || {
        cx.scoped(|cx| {
            let mut current = whole;
            while let ast::ExprKind::Let(source, body) = &current.kind
                && (links.is_empty() || current.attributes.is_empty())
            {
                if let Some(binding) = as_match(source) {
                    let case = cases::Source { pattern: &binding.pattern, guard: None, body };
                    let subject = |cx: &mut Context| match binding.constraint.as_deref() {
                        Some(BindingConstraint::Type(written)) => {
                            let ty = annotation::written(cx, written)?;
                            annotation::annotated(cx, &binding.value, ty, written.span)
                        }
                        _ => expression::infer(cx, &binding.value),
                    };
                    let kind =
                        ExprKind::Match(Box::new(cases::match_on(cx, subject, &[case], current.span, expected)?));
                    return Ok(Expr { kind, ty, span: current.span });
                }
                links.push((local_bindings(cx, source)?, current.span));
                current = body;
            }
            expression::check(cx, current, expected)
        })
    })?;
    let link = |body, (bindings, span)| Expr { kind: ExprKind::Let(bindings, Box::new(body)), ty, span };
    Ok(links.into_iter().rev().fold(last, link))
}

/// The bindings of one `let`.
struct Group {
    bindings: Bindings,
    bound: Vec<Bound>,
    /// The part of `bound` that each pattern binds.
    ranges: Vec<Range<usize>>,
}

/// A binding whose pattern has been checked.
struct Left<'a> {
    source: &'a ast::Binding,
    pattern: Pattern,
    /// The annotation, or else the type of the pattern.
    wanted: Type,
    /// If the annotation is polymorphic, what stands for its variables in the pattern's type.
    universals: Vec<Type>,
}

impl Group {
    fn enter(self, cx: &mut Context) -> Result<Bindings> {
        self.ranges.into_iter().for_each(|range| unused::watch_binding(cx, &self.bound[range]));
        self.bound.iter().try_for_each(|bound| bound.enter(cx))?;
        Ok(self.bindings)
    }
    fn check(cx: &mut Context, source: &ast::Bindings, place: &'static str) -> Result<Self> {
        let types = cx.types;
        let mut patterns = Patterns::new(Existentials::Forbidden(place));
        let mut ranges = Vec::with_capacity(source.bindings.len());
        let (lefts, values) = types.deeper(|| {
            let mut lefts = Vec::with_capacity(source.bindings.len());
            for binding in &source.bindings {
                let start = patterns.bound.len();
                lefts.push(cx.with_attributes(&binding.attributes, |cx| Left::check(cx, &mut patterns, binding))?);
                ranges.push(start..patterns.bound.len());
            }
            for left in lefts.iter().filter(|_| patterns.has_tags) {
                close_rows(types, [&left.pattern].into_iter());
                settle_tags(cx, &left.pattern)?;
            }
            let values = match source.recursive {
                true => cx.scoped(|cx| recursive_values(cx, &lefts, &patterns.bound)),
                false => lefts.iter().map(|left| left.plain_value(cx)).collect(),
            };
            values.map(|values: Vec<Expr>| (lefts, values))
        })?;
        lefts.iter().for_each(|left| types.release(&left.universals));
        for (left, _) in lefts.iter().zip(&values).filter(|(_, value)| !is_value(cx, value)) {
            types.weaken(left.pattern.ty);
        }
        lefts.iter().for_each(|left| types.generalize(left.pattern.ty));
        patterns.bound.iter().for_each(|bound| types.generalize(bound.ty));
        let bindings = lefts.into_iter().zip(values).map(|(left, value)| left.finish(cx, value));
        let bindings = Bindings { recursive: source.recursive, bindings: bindings.collect::<Result<_>>()? };
        if source.recursive {
            let variables: Vec<VarId> = patterns.bound.iter().map(|bound| bound.variable).collect();
            bindings.bindings.iter().try_for_each(|binding| recursion::check(types, &variables, &binding.value))?;
        }
        Ok(Self { bindings, bound: patterns.bound, ranges })
    }
}

fn recursive_values(cx: &mut Context, lefts: &[Left], bound: &[Bound]) -> Result<Vec<Expr>> {
    for left in lefts {
        if !matches!(left.pattern.kind, PatternKind::Variable(_)) {
            return Err(Diagnostic::error(left.pattern.span, "A let rec can define only variables, not patterns"));
        }
        let (types, guess) = (cx.types, approximate(cx, &left.source.value));
        match left.source.constraint.as_deref() {
            None => meet_pattern(cx, left.pattern.ty, guess, left.pattern.span)?,
            // A mismatch is reported when the value is checked.
            Some(BindingConstraint::Type(_)) => _ = types.attempt(|| types.unify(left.pattern.ty, guess)),
            Some(_) => {}
        }
    }
    bound.iter().try_for_each(|&bound| Bound { ty: cx.types.as_declared(bound.ty), ..bound }.enter(cx))?;
    let (mut values, mut needs) = (Vec::with_capacity(lefts.len()), Vec::with_capacity(lefts.len()));
    for left in lefts {
        let start = cx.inference.variables.now();
        values.push(left.value(cx)?);
        needs.push(cx.inference.variables.take_uses(start, bound));
    }
    if needs.iter().all(Vec::is_empty) {
        let first = lefts[0].source;
        cx.with_attributes(&first.attributes, |cx| {
            cx.warn(
                Warning::UnusedRecFlag,
                first.pattern.span,
                "this definition does not refer to itself, so it needs no rec.",
            )
        });
    }
    bound.iter().zip(needs).for_each(|(bound, needed)| cx.inference.variables.set_needs(bound.variable, needed));
    Ok(values)
}

impl<'a> Left<'a> {
    fn check(cx: &mut Context, patterns: &mut Patterns, source: &'a ast::Binding) -> Result<Self> {
        let types = cx.types;
        cx.index.pun(source.pattern.span, source.value.span);
        cx.index.labels_of_binding(source);
        let wanted = match source.constraint.as_deref() {
            None => types.variable(),
            Some(BindingConstraint::Type(written)) if matches!(written.kind, ast::TypeKind::Poly(..)) => {
                declare::annotation(cx, written)?
            }
            Some(BindingConstraint::Type(written) | BindingConstraint::Coerce { to: written, .. }) => {
                annotation::written(cx, written)?
            }
            Some(BindingConstraint::LocallyAbstract(names, written)) => {
                annotation::reject_namesakes(names, written)?;
                let read = |cx: &mut Context| Ok(((), declare::annotation(cx, written)?));
                let ((), body, variables) = annotation::with_abstract_types(cx, names, read)?;

                types.quantify(&variables, body)
            }
        };
        let (universals, ty) = types.open_poly_to_check(wanted);
        let start = patterns.bound.len();
        let mut pattern = patterns.check(cx, &source.pattern, ty)?;
        if let PatternKind::Alias(inner, variable) = &pattern.kind
            && matches!(inner.kind, PatternKind::Any)
        {
            pattern.kind = PatternKind::Variable(*variable);
        }
        if matches!(types.kind(wanted), Kind::Poly(..)) {
            // The variable is polymorphic already in its own definition.
            let scheme = types.deeper(|| types.open_poly(wanted).1);
            types.generalize(scheme);
            patterns.bound[start..].iter_mut().for_each(|bound| bound.ty = scheme);
        }
        Ok(Self { source, pattern, wanted, universals })
    }

    fn plain_value(&self, cx: &mut Context) -> Result<Expr> {
        let (ast::PatternKind::Variable(name), ast::ExprKind::Function(_)) =
            (&self.source.pattern.kind, &self.source.value.kind)
        else {
            return self.value(cx);
        };
        cx.inference.defining.push((name.name, name.span));
        let value = self.value(cx);
        cx.inference.defining.pop();
        value
    }

    fn value(&self, cx: &mut Context) -> Result<Expr> {
        let (types, ty) = (cx.types, self.pattern.ty);
        let ast::Binding { value, constraint, attributes, .. } = self.source;
        let by_pattern = match self.pattern.kind {
            PatternKind::Variable(_) => Expected::from(ty),
            _ => Expected::by_source(ty, self.pattern.span, "expected because of this pattern"),
        };
        cx.with_attributes(attributes, |cx| {
            let mut typed = match constraint.as_deref() {
                None => return expression::check(cx, value, by_pattern),
                Some(BindingConstraint::Type(written)) if matches!(written.kind, ast::TypeKind::Poly(..)) => {
                    return expression::check(cx, value, Expected::by_annotation(types.as_declared(ty), written.span));
                }
                Some(BindingConstraint::Type(written)) => annotation::annotated(cx, value, self.wanted, written.span)?,
                Some(BindingConstraint::Coerce { from, to }) => {
                    annotation::coerced(cx, value, from.as_ref(), to, value.span)?
                }
                Some(BindingConstraint::LocallyAbstract(names, written)) => {
                    let (mut typed, general, _) = annotation::with_abstract_types(cx, names, |cx| {
                        let ty = annotation::written(cx, written)?;
                        Ok((annotation::annotated(cx, value, ty, written.span)?, ty))
                    })?;
                    typed.ty = general;
                    typed
                }
            };
            by_pattern.meet(types, typed.ty, value.span)?;
            typed.ty = ty;
            Ok(typed)
        })
    }

    fn finish(self, cx: &mut Context, mut value: Expr) -> Result<Binding> {
        let Self { source, pattern, wanted, universals } = self;
        annotation::require_universal(cx.types, &universals, &value, wanted, "definition")?;
        function::add_attributes(cx, &mut value, &source.attributes);
        let site = function::site(&value);
        cx.with_attributes(&source.attributes, |cx| cx.check_attributes(&source.attributes, &[site]));
        let exhaustive = matches!(pattern.kind, PatternKind::Variable(_))
            || cx.with_attributes(&source.attributes, |cx| {
                if matches!((&source.pattern.kind, &source.constraint), (ast::PatternKind::Any, None)) {
                    statement::ignored(cx, &source.value, value.ty);
                }
                exhaustive::check_one(cx, &pattern, pattern.ty, pattern.span)
            })?;
        Ok(Binding { pattern, value, exhaustive, span: source.span })
    }
}
