//! What the form of a recursive definition says about its type, before any of it is checked. Calls inside the group
//! can then use its labels and its annotations.

use pannier_base::deep;
use pannier_syntax::ast::{self, ExprKind as Source, TypeKind};

use super::Context;
use super::function::unknown_parameter;
use crate::env::Scoped;
use crate::types::{ArgumentLabel, Predefined, Type};

pub(crate) fn approximate(cx: &mut Context, expression: &ast::Expr) -> Type {
    let types = cx.types;
    deep(|| match &expression.kind {
        Source::Let(_, result) | Source::Try(result, _) | Source::If { then: result, .. } => approximate(cx, result),
        Source::Match(_, cases) if !cases.is_empty() => approximate(cx, &cases[0].body),
        Source::Sequence(steps, _) => approximate(cx, &steps[steps.len() - 1]),
        Source::Tuple(parts) => types.tuple(&parts.iter().map(|part| approximate(cx, part)).collect::<Vec<_>>()),
        Source::Function(function) => of_function(cx, function, &function.parameters),
        Source::Constraint(inner, constraint) => {
            let inner = approximate(cx, inner);
            constrained(cx, inner, constraint)
        }
        _ => types.variable(),
    })
}

fn of_function(cx: &mut Context, function: &ast::Function, parameters: &[ast::Parameter]) -> Type {
    let types = cx.types;
    match parameters {
        [ast::Parameter::Type(..), ..] => types.variable(),
        [ast::Parameter::Value(parameter), rest @ ..] => {
            let label = ArgumentLabel::from(parameter.label);
            let ty = match &parameter.pattern.kind {
                ast::PatternKind::Constraint(_, written) if parameter.default.is_some() => {
                    types.predefined(Predefined::Option, &[of_annotation(cx, written)])
                }
                ast::PatternKind::Constraint(_, written) => {
                    let (unknown, written) = (unknown_parameter(types, label), of_annotation(cx, written));
                    let _ = types.attempt(|| types.unify(unknown, written));
                    unknown
                }
                _ => unknown_parameter(types, label),
            };
            types.arrow(label, ty, deep(|| of_function(cx, function, rest)))
        }
        [] => {
            let body = match &function.body {
                ast::FunctionBody::Expr(body) => approximate(cx, body),
                ast::FunctionBody::Cases { cases, .. } => {
                    let result = cases.first().map_or_else(|| types.variable(), |case| approximate(cx, &case.body));
                    types.arrow(ArgumentLabel::None, types.variable(), result)
                }
            };
            function.result.as_ref().map_or(body, |constraint| constrained(cx, body, constraint))
        }
    }
}

fn constrained(cx: &mut Context, inner: Type, constraint: &ast::Constraint) -> Type {
    let types = cx.types;
    match constraint {
        ast::Constraint::Type(written) => {
            let written = of_annotation(cx, written);
            // A mismatch is reported when the expression is checked.
            let _ = types.attempt(|| types.unify(inner, written));
            written
        }
        ast::Constraint::Coerce { to, .. } => of_annotation(cx, to),
    }
}

fn of_annotation(cx: &mut Context, written: &ast::Type) -> Type {
    let types = cx.types;
    let all = |cx: &mut Context, parts: &[ast::Type]| parts.iter().map(|it| of_annotation(cx, it)).collect::<Vec<_>>();
    deep(|| match &written.kind {
        TypeKind::Arrow(label, _, result) => types.arrow(
            ArgumentLabel::from(*label),
            unknown_parameter(types, ArgumentLabel::from(*label)),
            of_annotation(cx, result),
        ),
        TypeKind::Tuple(parts) => types.tuple(&all(cx, parts)),
        TypeKind::Named(name, arguments) => {
            // Alerts and errors are reported when the annotation is read in full.
            match cx.quietly(|cx| cx.type_named(name)) {
                Ok((path, it)) if it.parameters.len() == arguments.len() => types.named(path, &all(cx, arguments)),
                _ => types.variable(),
            }
        }
        _ => types.variable(),
    })
}
