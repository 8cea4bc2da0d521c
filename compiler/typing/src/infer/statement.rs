//! Expressions whose value is dropped, and the warnings for those that were probably meant to be used.

use pannier_base::Span;
use pannier_syntax::ast::{self, ExprKind as Source};
use pannier_syntax::{Warning, Warnings};

use super::expected::Expected;
use super::{Context, Result, expression};
use crate::tree::Expr;
use crate::types::{Kind, Predefined, Type};

/// A dropped value whose type is not evidently `unit`.
pub(super) struct Discarded {
    ty: Type,
    /// The calls that give the value.
    calls: Vec<Span>,
    /// For a statement, where its value comes from, and whether that can be other than a call.
    statement: Option<(Span, bool)>,
    warnings: Warnings,
}

/// Checks the left side of a `;`, or the body of a loop.
pub(crate) fn check(cx: &mut Context, source: &ast::Expr) -> Result<Expr> {
    let types = cx.types;
    let typed = types.deeper(|| expression::infer(cx, source))?;
    let ty = types.expand(typed.ty);
    // An endless loop has any type, but older code rightly follows one with `assert false`.
    let is_loop = matches!(first_result(source).kind, Source::While { .. });
    if types.is_variable(ty) && types.level_of(ty) > types.level() && !is_loop {
        let message = "this statement does not return, so what follows it never runs.";
        cx.warn(Warning::NonreturningStatement, first_result(source).span, message);
    }
    types.force_level(typed.ty, types.level());
    if cx.options.strict_sequence {
        Expected::by_rule(types, Predefined::Unit, "a statement").meet(types, typed.ty, source.span)?;
    } else {
        discard(cx, source, typed.ty, true);
    }
    Ok(typed)
}

/// Notes the argument of `ignore`, or the value of `let _`.
pub(super) fn ignored(cx: &mut Context, source: &ast::Expr, ty: Type) {
    discard(cx, source, ty, false);
}

fn discard(cx: &mut Context, source: &ast::Expr, ty: Type, is_statement: bool) {
    let head = cx.types.head(ty);
    let may_be_function = matches!(head, Kind::Variable(_) | Kind::Arrow(_));
    if !may_be_function && (!is_statement || head.path() == Some(Predefined::Unit.path())) {
        return;
    }
    let (mut calls, mut has_other, mut pending) = (Vec::new(), false, vec![source]);
    while let Some(result) = pending.pop().map(last_step) {
        match &result.kind {
            Source::Apply(..) | Source::Send(..) | Source::New(_) | Source::LetOperator(..) => calls.push(result.span),
            Source::If { then, otherwise: Some(otherwise), .. } => pending.extend([&**otherwise, then]),
            Source::Match(_, cases) => pending.extend(cases.iter().rev().map(|case| &case.body)),
            Source::Try(body, cases) => pending.extend(cases.iter().rev().map(|case| &case.body).chain([&**body])),
            _ => has_other = true,
        }
    }
    let statement = is_statement.then(|| (last_step(source).span, has_other));
    let discarded = Discarded { ty, calls, statement, warnings: cx.warnings };
    if matches!(head, Kind::Variable(_)) { cx.inference.discarded.push(discarded) } else { report(cx, &discarded) }
}

pub(super) fn report_discarded(cx: &mut Context) {
    for discarded in std::mem::take(&mut cx.inference.discarded) {
        report(cx, &discarded);
    }
}

fn report(cx: &mut Context, discarded: &Discarded) {
    let Discarded { ty, calls, statement, warnings } = discarded;
    let head = cx.types.head(*ty);
    let is_function = matches!(head, Kind::Arrow(_));
    if is_function {
        let message = "this call lacks arguments, and the function that it gives is dropped.";
        cx.diagnostics
            .extend(calls.iter().flat_map(|&call| warnings.report(Warning::IgnoredPartialApplication, call, message)));
    }
    let may_be_unit = matches!(head, Kind::Variable(_)) || head.path() == Some(Predefined::Unit.path());
    if let Some((span, has_other)) = *statement
        && !may_be_unit
        && (has_other || !is_function)
        && let Some(warning) =
            warnings.report(Warning::NonUnitStatement, span, "the value of this statement is dropped.")
    {
        let note = format!("It has type {}. To drop its value, pass it to ignore.", cx.types.show(*ty));
        cx.diagnostics.push(warning.note(note));
    }
}

/// The expression that gives the value, after any definitions and statements.
fn last_step(mut expression: &ast::Expr) -> &ast::Expr {
    loop {
        expression = match &expression.kind {
            Source::Let(_, body) | Source::LetModule(_, _, body) => body,
            Source::LetException(_, body) | Source::LetOpen(_, body) => body,
            Source::Sequence(steps, _) => &steps[steps.len() - 1],
            _ => return expression,
        }
    }
}

/// The first of the expressions that may give the value.
fn first_result(mut expression: &ast::Expr) -> &ast::Expr {
    loop {
        let last = last_step(expression);
        expression = match &last.kind {
            Source::If { then: first, .. } | Source::Try(first, _) => first,
            Source::Match(_, cases) if !cases.is_empty() => &cases[0].body,
            _ => return last,
        }
    }
}
