//! The parameters and arguments of classes, which follow the rules of functions and calls.

use pannier_base::Span;
use pannier_syntax::ast;

use super::application::{self, Callee};
use super::closing::{close_rows, settle_tags};
use super::pattern::{Existentials, Patterns};
use super::{Context, Result, binding, exhaustive, function, unused};
use crate::tree::{Argument, Parameter};
use crate::types::{ArgumentLabel, Type};

/// Checks a parameter, brings its variables into the current scope, and gives its label and type.
pub(crate) fn class_parameter(
    cx: &mut Context,
    source: &ast::ValueParameter,
) -> Result<(Parameter, ArgumentLabel, Type)> {
    let (types, label) = (cx.types, ArgumentLabel::from(source.label));
    let ty = function::unknown_parameter(types, label);
    let (matched, default) = function::default(cx, source, ty)?;
    let mut patterns = Patterns::new(Existentials::Forbidden("the parameters of a class"));
    let pattern = types.apart(|| patterns.check(cx, &source.pattern, matched))?;
    for bound in &mut patterns.bound {
        let scheme = types.keep_certain(bound.ty);
        types.bring_down(std::mem::replace(&mut bound.ty, scheme));
    }
    close_rows(types, [&pattern].into_iter());
    settle_tags(cx, &pattern)?;
    binding::reject_modules(&patterns.bound)?;
    unused::watch_case(cx, &patterns.bound);
    patterns.bound.iter().try_for_each(|bound| bound.enter(cx))?;
    let exhaustive = exhaustive::check_one(cx, &pattern, matched, pattern.span)?;
    Ok((Parameter { pattern, default, exhaustive, span: source.span }, label, ty))
}

/// Checks the arguments of the class at `span`, as those of a function of type `ty`, and gives the type of the call.
pub(crate) fn class_arguments(
    cx: &mut Context,
    ty: Type,
    span: Span,
    source: &[ast::Argument],
) -> Result<(Vec<Argument>, Type)> {
    application::arguments(
        cx,
        Callee { ty: cx.types.as_declared(ty), span, is_cast: false },
        application::given(source),
    )
}
