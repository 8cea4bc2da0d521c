//! Functions, their parameters, and the bindings of `let` and of binding operators.

use pannier_base::Span;

use super::attribute::{and_group, attributes, final_attributes};
use super::cursor::{Cursor, Mark, error};
use super::expression::{cases, constraint, let_body, sequence};
use super::pattern::{self, simple_pattern, starts_simple_pattern};
use super::{name, primary, types};
use crate::ast::{
    ArgLabel, Attributes, Binding, BindingConstraint, Bindings, Constraint, Expr, ExprKind, Function, FunctionBody,
    OperatorBinding, Parameter, Pattern, PatternKind, TypeKind, ValueParameter,
};
use crate::lexer::{Kind, Result};

pub(super) fn starts_parameter(kind: Kind) -> bool {
    starts_simple_pattern(kind) || matches!(kind, Kind::Tilde | Kind::Question | Kind::Label | Kind::OptionalLabel)
}

/// One parameter or more.
fn parameters(p: &mut Cursor) -> Result<Vec<Parameter>> {
    let mut parameters = Vec::new();
    while parameters.is_empty() || starts_parameter(p.peek()) {
        if p.at_all(&[Kind::OpenParen, Kind::Type]) {
            let opening = p.bump();
            let names = types::locally_abstract(p)?;
            p.close(opening, Kind::CloseParen)?;
            let span = Span { ghost: names.len() > 1, ..p.since(opening) };
            parameters.extend(names.into_iter().map(|name| Parameter::Type(name, span)));
        } else {
            parameters.push(Parameter::Value(value_parameter(p)?));
        }
    }
    Ok(parameters)
}

pub(super) fn value_parameter(p: &mut Cursor) -> Result<ValueParameter> {
    let start = p.mark();
    let (label, (pattern, default)) = match p.peek() {
        Kind::Tilde | Kind::Question => return punned_parameter(p),
        Kind::Label => (ArgLabel::Named(p.take_label()), (simple_pattern(p)?, None)),
        Kind::OptionalLabel => (ArgLabel::Optional(p.take_label()), optional_pattern(p)?),
        _ => (ArgLabel::None, (simple_pattern(p)?, None)),
    };
    Ok(ValueParameter { label, pattern, default, span: p.since(start) })
}

/// What follows `?label:`: a variable, `_`, or `(p : t = default)`.
fn optional_pattern(p: &mut Cursor) -> Result<(Pattern, Option<Box<Expr>>)> {
    if matches!(p.peek(), Kind::Lower | Kind::Underscore) {
        return Ok((simple_pattern(p)?, None));
    }
    let opening = p.expect(Kind::OpenParen)?;
    let pattern = pattern::constrained(p)?;
    let default = p.after(Kind::Equal, sequence)?.map(Box::new);
    p.close(opening, Kind::CloseParen)?;
    Ok((pattern, default))
}

/// `~x`, `?x`, `~(x : t)` or `?(x : t = default)`
fn punned_parameter(p: &mut Cursor) -> Result<ValueParameter> {
    let optional = p.at(Kind::Question);
    let start = p.bump();
    let opening = p.mark();
    let parenthesised = p.eat(Kind::OpenParen);
    let inside = p.mark();
    let name = p.ident(Kind::Lower)?;
    let mut pattern = pattern::variable(name);
    let mut default = None;
    if parenthesised {
        pattern = pattern::with_constraint(p, inside, pattern)?;
        if optional {
            default = p.after(Kind::Equal, sequence)?.map(Box::new);
        }
        p.close(opening, Kind::CloseParen)?;
    }
    let label = if optional { ArgLabel::Optional(name.name) } else { ArgLabel::Named(name.name) };
    Ok(ValueParameter { label, pattern, default, span: p.since(start) })
}

fn function(p: &mut Cursor, parameters: Vec<Parameter>, result: Option<Constraint>) -> Result<ExprKind> {
    let body = if p.at(Kind::Function) && p.ahead(1) != Kind::Percent {
        let start = p.bump();
        let attributes = attributes(p)?;
        FunctionBody::Cases { cases: cases(p)?, span: p.since(start), attributes }
    } else {
        FunctionBody::Expr(sequence(p)?)
    };
    let as_type = |it: &Parameter| if let Parameter::Type(name, span) = *it { Some((name, span)) } else { None };
    Ok(match (parameters.iter().map(as_type).collect::<Option<Vec<_>>>().as_deref(), body) {
        (Some([first, rest @ ..]), FunctionBody::Expr(body)) => {
            let whole = body.span.as_ghost();
            let inner = rest.iter().rfold(primary::constrain(body, result, whole), |body, &(name, span)| {
                Expr::new(ExprKind::over_type(name, body), span.to(whole).as_ghost())
            });
            ExprKind::over_type(first.0, inner)
        }
        (_, body) => ExprKind::Function(Box::new(Function { parameters, result, body })),
    })
}

/// What follows `fun`.
pub(super) fn anonymous_function(p: &mut Cursor, _keyword: Mark) -> Result<ExprKind> {
    let parameters = parameters(p)?;
    let result = p.after(Kind::Colon, types::atomic)?.map(Constraint::Type);
    p.expect(Kind::Arrow)?;
    function(p, parameters, result)
}

/// What follows `function`.
pub(super) fn function_of_cases(p: &mut Cursor, keyword: Mark) -> Result<ExprKind> {
    let body = FunctionBody::Cases { cases: cases(p)?, span: p.since(keyword), attributes: Attributes::default() };
    Ok(ExprKind::Function(Box::new(Function { parameters: Vec::new(), result: None, body })))
}

/// What follows a name that is being defined: `parameters : t = body`, or `= value`.
pub(super) fn definition(p: &mut Cursor) -> Result<Expr> {
    if !starts_parameter(p.peek()) {
        p.expect(Kind::Equal)?;
        return sequence(p);
    }
    let start = p.mark();
    let parameters = parameters(p)?;
    let result = constraint(p)?;
    p.expect(Kind::Equal)?;
    Ok(Expr::new(function(p, parameters, result)?, p.since(start).as_ghost()))
}

/// What follows the `let` at `start` and its decorations. `let%extension` allows a binding to be a name alone.
/// Only those of a structure take documentation, which the caller gives them.
pub(super) fn bindings(p: &mut Cursor, start: Mark, leading: Attributes, extended: bool) -> Result<Bindings> {
    let recursive = p.eat(Kind::Rec);
    let binding = |p: &mut Cursor, start, leading| {
        let (pattern, constraint, value) = binding_body(p, extended)?;
        let attributes = final_attributes(p, leading)?;
        Ok(Binding { pattern, constraint: constraint.map(Box::new), value, span: p.since(start), attributes })
    };
    let first = binding(p, start, leading)?;
    Ok(Bindings { recursive, bindings: and_group(p, first, binding)? })
}

fn binding_body(p: &mut Cursor, may_pun: bool) -> Result<(Pattern, Option<BindingConstraint>, Expr)> {
    let start = p.mark();
    let is_name = name::at_value_name(p);
    let mut bound = if p.at(Kind::Lazy) { pattern::pattern(p)? } else { simple_pattern(p)? };
    let constraint = match (&bound.kind, p.peek()) {
        (_, next) if is_name && starts_parameter(next) => return Ok((bound, None, definition(p)?)),
        (_, Kind::Colon | Kind::ColonGreater) if is_name => name_constraint(p)?,
        (_, Kind::Colon) => p.after(Kind::Colon, types::type_expr)?.map(BindingConstraint::Type),
        (PatternKind::Variable(name), next)
            if may_pun && is_name && next != Kind::Equal && !pattern::continues(next) =>
        {
            let value = primary::variable(*name);
            return Ok((bound, None, value));
        }
        _ => {
            bound = pattern::with_argument(p, start, bound)?;
            bound = pattern::continue_pattern(p, start, bound)?;
            None
        }
    };
    p.expect(Kind::Equal)?;
    Ok((bound, constraint, sequence(p)?))
}

/// The constraint on a bound name, which may be polymorphic or a coercion.
fn name_constraint(p: &mut Cursor) -> Result<Option<BindingConstraint>> {
    if p.at_all(&[Kind::Colon, Kind::Type]) {
        p.bump();
        let names = types::locally_abstract(p)?;
        p.expect(Kind::Dot)?;
        return Ok(Some(BindingConstraint::LocallyAbstract(names, types::type_expr(p)?)));
    }
    let mut from = p.after(Kind::Colon, |p| types::polymorphic(p, types::type_expr))?;
    if let Some(ty) = &mut from {
        ty.span.ghost |= matches!(ty.kind, TypeKind::Poly(..));
    }
    Ok(match p.after(Kind::ColonGreater, types::type_expr)? {
        Some(to) => Some(BindingConstraint::Coerce { from, to }),
        None => from.map(BindingConstraint::Type),
    })
}

/// `let* p = a and* q = b in body`
pub(super) fn let_operator(p: &mut Cursor) -> Result<Expr> {
    let start = p.mark();
    let mut bindings = vec![operator_binding(p)?];
    // As in OCaml, the span of each `and` starts with the first pattern, and that of the `let` covers everything.
    let first_pattern = bindings[0].span;
    while p.at(Kind::AndOperator) {
        let next = operator_binding(p)?;
        bindings.push(OperatorBinding { span: first_pattern.to(next.span), ..next });
    }
    let body = let_body(p, start)?;
    bindings[0].span = p.since(start);
    Ok(Expr::new(ExprKind::LetOperator(bindings, body), p.since(start)))
}

fn operator_binding(p: &mut Cursor) -> Result<OperatorBinding> {
    let operator = p.take_ident();
    let start = p.mark();
    let (mut pattern, constraint, value) = binding_body(p, true)?;
    match constraint {
        None => {}
        Some(BindingConstraint::Type(ty)) if !matches!(ty.kind, TypeKind::Poly(..)) => {
            let span = pattern.span.to(ty.span).as_ghost();
            pattern = Pattern::new(PatternKind::Constraint(Box::new(pattern), Box::new(ty)), span);
        }
        Some(_) => return Err(error(pattern.span, "a binding operator allows only a plain type here")),
    }
    Ok(OperatorBinding { operator, pattern, value, span: p.since(start) })
}
