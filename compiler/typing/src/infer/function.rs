//! Functions. Each parameter takes one arrow off the expected type, and is in scope for those that follow.

use pannier_base::{Diagnostic, Span, deep};
use pannier_syntax::{Warning, ast};

use super::application::{describe, labels};
use super::expected::Expected;
use super::{Context, Result, annotation, cases, expression};
use crate::env::{Scoped, Site};
use crate::tree::{Expr, ExprKind, Function, FunctionAttributes, FunctionBody, Inline, Parameter};
use crate::types::{ArgumentLabel, Kind, Predefined, Type, Types};

pub(super) fn check(cx: &mut Context, source: &ast::Function, whole: &ast::Expr, expected: Expected) -> Result<Expr> {
    let (types, span) = (cx.types, whole.span);
    let mut checker = Checker { source, span, whole: expected, entered: 0, parameters: Vec::new(), refines: false };
    let body = checker.from(cx, &source.parameters, expected)?;
    let Checker { mut parameters, refines, .. } = checker;
    parameters.reverse();
    let ty = types.instance(expected.ty);
    if refines {
        let arity = parameters.len() + usize::from(matches!(body, FunctionBody::Cases { .. }));
        require_arity(types, ty, arity, span)?;
    }
    match body {
        FunctionBody::Expr(mut body) if parameters.is_empty() => {
            body.ty = ty;
            add_attributes(cx, &mut body, &whole.attributes);
            Ok(body)
        }
        body => {
            let function = Function { parameters, body, attributes: FunctionAttributes::default() };
            let mut typed = Expr { kind: ExprKind::Function(Box::new(function)), ty, span };
            add_attributes(cx, &mut typed, &whole.attributes);
            Ok(typed)
        }
    }
}

/// Gives a function the attributes of its expression or of its binding.
pub(super) fn add_attributes(cx: &mut Context, value: &mut Expr, attributes: &ast::Attributes) {
    let ExprKind::Function(function) = &mut value.kind else { return };
    for attribute in attributes.iter() {
        match attribute.short_name() {
            "inline" => function.attributes.inline = inline_request(attribute),
            "tail_mod_cons" => (function.attributes.tail_mod_cons, cx.deferred.needs_trial) = (true, true),
            "poll" if attribute.word().is_some_and(|word| word == "error") => {
                (function.attributes.poll_error, cx.deferred.needs_trial) = (true, true)
            }
            "zero_alloc" => function.attributes.zero_alloc = true,
            _ => {}
        }
    }
}

/// What the attributes of an expression, or of its binding, are attached to: a function if it may be lowered to one.
pub(super) fn site(value: &Expr) -> Site {
    match &value.kind {
        ExprKind::Function(_) | ExprKind::Primitive(_) | ExprKind::Let(..) | ExprKind::LetItem(..) => Site::Function,
        ExprKind::Apply(call) if call.arguments.iter().any(|it| it.value.is_none()) => Site::Function,
        _ => Site::Plain,
    }
}

pub(super) fn inline_request(attribute: &ast::Attribute) -> Inline {
    match attribute.word().map(|word| word.as_str()) {
        Some("never") => Inline::Never,
        Some("always" | "hint") => Inline::Always,
        None if attribute.is_empty() => Inline::Always,
        _ => Inline::Default,
    }
}

/// All that its label says about the type of a parameter.
pub(crate) fn unknown_parameter(types: &Types, label: ArgumentLabel) -> Type {
    if label.is_optional() { types.predefined(Predefined::Option, &[types.variable()]) } else { types.variable() }
}

/// No argument is matched before all have come, so the arrows cannot be ones that a parameter's pattern reveals.
fn require_arity(types: &Types, ty: Type, arity: usize, span: Span) -> Result<()> {
    let result = |ty| match types.head(ty) {
        Kind::Arrow(arrow) => Some(arrow.result),
        _ => {
            let result = types.variable();
            types.unify(ty, types.arrow(ArgumentLabel::None, types.variable(), result)).ok().map(|()| result)
        }
    };
    if (0..arity).try_fold(ty, |ty, _| result(ty)).is_some() {
        return Ok(());
    }
    let message = format!("This function has {arity} parameters, but its type {} shows fewer", types.show(ty));
    Err(Diagnostic::error(span, message).note("Start a new fun after the parameter that matches a GADT."))
}

struct Checker<'a> {
    source: &'a ast::Function,
    span: Span,
    whole: Expected,
    /// How many value parameters are in scope.
    entered: usize,
    /// Those whose scope has been checked, so the last first.
    parameters: Vec<Parameter>,
    /// A parameter matches a GADT.
    refines: bool,
}

impl Checker<'_> {
    /// Checks the function that the parameters from here on, and the body, make.
    fn from(&mut self, cx: &mut Context, parameters: &[ast::Parameter], expected: Expected) -> Result<FunctionBody> {
        let types = cx.types;
        deep(|| match parameters {
            [] => self.result(cx, expected),
            [ast::Parameter::Value(parameter), rest @ ..] => self.value_parameter(cx, parameter, rest, expected),
            [ast::Parameter::Type(name, _), rest @ ..] => {
                let span = if self.entered == 0 { self.span } else { name.span.to(self.span) };
                let (body, ty, _) = annotation::with_abstract_types(cx, &[*name], |cx| {
                    let ty = types.variable();
                    Ok((self.from(cx, rest, ty.into())?, ty))
                })?;
                expected.meet(types, ty, span)?;
                Ok(body)
            }
        })
    }

    fn value_parameter(
        &mut self,
        cx: &mut Context,
        source: &ast::ValueParameter,
        rest: &[ast::Parameter],
        expected: Expected,
    ) -> Result<FunctionBody> {
        let (types, label) = (cx.types, ArgumentLabel::from(source.label));
        let (given, result) = self.split(types, label, expected)?;
        let (matched, default) = default(cx, source, given)?;
        let (pattern, exhaustive, body) =
            cases::parameter(cx, &source.pattern, matched, result, source.pattern.span, |cx, expected, refines| {
                self.refines |= refines;
                self.from(cx, rest, expected)
            })?;
        if label.is_optional()
            && matches!(labels(types, result.ty), (later, false) if !later.contains(&ArgumentLabel::None))
        {
            cx.warn(
                Warning::UnerasableOptionalArgument,
                source.pattern.span,
                "no unlabelled parameter follows this optional one, so a call cannot leave it out.",
            );
        }
        self.parameters.push(Parameter { pattern, default, exhaustive, span: source.span });
        Ok(body)
    }

    /// The type of the next parameter, and what is expected after it.
    fn split(&mut self, types: &Types, label: ArgumentLabel, expected: Expected) -> Result<(Type, Expected)> {
        let is_lenient = types.ignore_labels.get() && label == ArgumentLabel::None;
        let (parameter, result) = match types.head(expected.ty) {
            Kind::Variable(_) => (unknown_parameter(types, label), types.variable()),
            Kind::Arrow(arrow) if arrow.label == label || is_lenient && !arrow.label.is_optional() => {
                (arrow.parameter, arrow.result)
            }
            other => return Err(self.refusal(types, label, &other, expected)),
        };
        expected.meet(types, types.arrow(label, types.instance(parameter), types.instance(result)), self.span)?;
        self.entered += 1;
        Ok((parameter, expected.part(result)))
    }

    #[cold]
    fn refusal(&self, types: &Types, label: ArgumentLabel, head: &Kind, expected: Expected) -> Diagnostic {
        let message = match head {
            Kind::Arrow(arrow) => format!(
                "The expected type is {},\nbut this function takes its argument {}, and not {}",
                types.show(expected.ty),
                describe(label),
                describe(arrow.label)
            ),
            _ if self.entered > 0 && !types.is_variable(self.whole.ty) => {
                format!("This function has more parameters than its expected type {}", types.show(self.whole.ty))
            }
            _ => format!("This is a function, but the expected type is {}", types.show(expected.ty)),
        };
        expected.explain(Diagnostic::error(self.span, message))
    }

    /// The body, with the annotation before it.
    fn result(&mut self, cx: &mut Context, expected: Expected) -> Result<FunctionBody> {
        let types = cx.types;
        let (cases, span, attributes) = match (&self.source.body, &self.source.result) {
            (ast::FunctionBody::Expr(body), None) => {
                return expression::check(cx, body, expected).map(FunctionBody::Expr);
            }
            (ast::FunctionBody::Expr(body), Some(constraint)) => {
                let typed = annotation::constrained(cx, body, constraint, body.span)?;
                expected.meet(types, typed.ty, body.span)?;
                return Ok(FunctionBody::Expr(typed));
            }
            (ast::FunctionBody::Cases { cases, span, attributes }, _) => (cases, *span, attributes),
        };
        cx.with_attributes(attributes, |cx| {
            let Some(constraint) = &self.source.result else { return self.cases(cx, cases, span, expected) };
            (self.span, self.entered) = (span, 0);
            let (body, ty) =
                annotation::constrained_by(cx, constraint, span, |cx, expected| self.cases(cx, cases, span, expected))?;
            expected.meet(types, ty, span)?;
            Ok(body)
        })
    }

    fn cases(
        &mut self,
        cx: &mut Context,
        source: &[ast::Case],
        span: Span,
        expected: Expected,
    ) -> Result<FunctionBody> {
        let (subject, result) = self.split(cx.types, ArgumentLabel::None, expected)?;
        let (cases, exhaustive) = cases::function(cx, source, subject, span, result)?;
        Ok(FunctionBody::Cases { cases, exhaustive, span })
    }
}

/// The type that a parameter's pattern matches, and its default, where the function is given the type `given`.
pub(crate) fn default(cx: &mut Context, parameter: &ast::ValueParameter, given: Type) -> Result<(Type, Option<Expr>)> {
    let types = cx.types;
    let Some(default) = &parameter.default else { return Ok((given, None)) };
    let content = expression::content(types, Predefined::Option, parameter.span, given.into())?;
    let written = match &parameter.pattern.kind {
        ast::PatternKind::Constraint(_, written) => Some((annotation::written(cx, written)?, written.span)),
        _ => None,
    };
    let typed = match written {
        Some((ty, place)) => {
            let typed = annotation::annotated(cx, default, ty, place)?;
            content.meet(types, typed.ty, default.span)?;
            typed
        }
        None => expression::check(cx, default, content)?,
    };
    Ok((content.ty, Some(typed)))
}
