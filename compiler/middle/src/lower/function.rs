//! Functions. Their arity is the one that is written: patterns and defaults wait until every argument is there.

use pannier_base::Name;
use pannier_typing::tree::{self, Binding, ExprKind, FunctionBody, Parameter, Pattern, PatternKind, ValueKind, VarId};

use super::context::Scope;
use super::expression::{finish, value};
use super::flow::Next;
use super::representation::common;
use super::{Context, cases, naming};
use crate::ir::{Atom, Block, End, Function, FunctionKind, Inline, Op, Primitive, Repr, Role, Var};
use crate::matching::{self, Failure, Subject};

/// A closure holds its arity in a signed byte.
pub const MOST_ARGUMENTS: usize = 126;

pub fn inline(attribute: tree::Inline) -> Inline {
    match attribute {
        tree::Inline::Default => Inline::Default,
        tree::Inline::Always => Inline::Always,
        tree::Inline::Never => Inline::Never,
    }
}

/// The variable and the function of `let f = fun ...`.
pub fn named(binding: &Binding) -> Option<(VarId, &tree::Function)> {
    let ExprKind::Function(function) = &binding.value.kind else { return None };
    match &binding.pattern.kind {
        PatternKind::Variable(variable) => Some((*variable, function)),
        PatternKind::Alias(inner, variable) if matches!(inner.kind, PatternKind::Any) => Some((*variable, function)),
        _ => None,
    }
}

pub fn arity(function: &tree::Function) -> usize {
    function.parameters.len() + usize::from(matches!(function.body, FunctionBody::Cases { .. }))
}

pub fn anonymous<'t>(cx: &mut Context<'t>, function: &'t tree::Function) -> Function {
    let scope = (!function.attributes.implicit).then_some(Scope::Anonymous);
    cx.within(scope, |cx| lower(cx, Function::ANONYMOUS.into(), function, &[], Next::Return))
}

/// A function that takes `leading` before its own parameters, and sends its result to `next`.
pub fn lower<'t>(
    cx: &mut Context<'t>,
    name: Name,
    function: &'t tree::Function,
    leading: &[Var],
    next: Next,
) -> Function {
    let components = tuple_reprs(cx, function).filter(|_| leading.is_empty());
    let tupled = components.is_some();
    let reprs = components.unwrap_or_else(|| parameter_reprs(cx, function));
    let own: Vec<Var> = reprs.into_iter().map(|repr| cx.ir.var(repr)).collect();
    let arguments: Vec<Atom> = own.iter().map(|&parameter| parameter.into()).collect();
    let subject = |index: usize| if tupled { Subject::Parts(&arguments) } else { Subject::Whole(arguments[index]) };
    let body = naming::function_body(cx, |cx| {
        function.parameters.iter().enumerate().for_each(|(index, it)| parameter(cx, it, subject(index)));
        function.parameters.iter().for_each(|it| naming::pattern(cx, &it.pattern, Role::Parameter));
        match &function.body {
            FunctionBody::Expr(body) => finish(cx, body, next),
            FunctionBody::Cases { cases, exhaustive, span } => {
                let failure = Failure::unless(*exhaustive, *span);
                cases::select(cx, subject(function.parameters.len()), cases, failure, next)
            }
        }
    });
    let mut lowered = curried(cx, name, [leading, &own].concat(), body);
    if lowered.parameters.len() == leading.len() + own.len() && !matches!(next, Next::Fill(_)) {
        lowered.results[0] = match &function.body {
            FunctionBody::Expr(body) => cx.repr(body.ty),
            FunctionBody::Cases { cases, .. } => common(cases.iter().map(|case| cx.repr(case.body.ty))),
        };
        let result = match &function.body {
            FunctionBody::Expr(body) => Some(body.ty),
            FunctionBody::Cases { cases, .. } => cases.first().map(|case| case.body.ty),
        };
        lowered.returns_tuple = result.is_some_and(|ty| cx.typed.kinds.of(ty) == ValueKind::Tuple);
    }
    Function {
        tupled,
        inline: if function.attributes.poll_error { Inline::Never } else { inline(function.attributes.inline) },
        zero_alloc: function.attributes.zero_alloc,
        poll_error: function.attributes.poll_error,
        ..lowered
    }
}

/// A function of any number of parameters. Past the most that a closure can take, it returns another.
pub fn curried(cx: &mut Context<'_>, name: Name, mut parameters: Vec<Var>, mut body: Block) -> Function {
    while parameters.len() > MOST_ARGUMENTS {
        let last = parameters.split_off((parameters.len() - 1) / MOST_ARGUMENTS * MOST_ARGUMENTS);
        let inner = Function::new(name, last, body, cx.ir.span);
        body = cx.block(|cx| End::value(cx.ir.function(inner)));
    }
    Function::new(name, parameters, body, cx.ir.span)
}

/// A closure that lowering makes up, whose body is written given its arguments.
pub fn made<'t>(
    cx: &mut Context<'t>,
    (name, kind): (Name, FunctionKind),
    arity: usize,
    body: impl FnOnce(&mut Context<'t>, &[Atom]) -> End,
) -> Atom {
    let parameters: Vec<Var> = (0..arity).map(|_| cx.ir.var(Repr::Value)).collect();
    let arguments: Vec<Atom> = parameters.iter().map(|&parameter| parameter.into()).collect();
    let body = naming::function_body(cx, |cx| body(cx, &arguments));
    let function = Function { kind, ..curried(cx, name, parameters, body) };
    cx.ir.function(function)
}

/// Binds what a parameter's pattern names.
pub fn parameter<'t>(cx: &mut Context<'t>, parameter: &'t Parameter, mut argument: Subject<'_>) {
    if let (Some(default), Subject::Whole(option)) = (&parameter.default, argument) {
        let repr = cx.repr(default.ty);
        argument = Subject::Whole(cx.joined(repr, |cx, label| {
            let absent = cx.ir.primitive(Primitive::IsInt, &[option]);
            let given = Op::Primitive(Primitive::Field(0, crate::ir::Mutability::Immutable), [option][..].into());
            let otherwise = cx.block(|cx| End::jump(label, &[value(cx, default)]));
            End::branch(absent, otherwise, cx.block(|cx| End::jump(label, &[cx.ir.bind(repr, given)])))
        }));
    }
    matching::bind(cx, argument, &parameter.pattern, Failure::unless(parameter.exhaustive, parameter.span));
}

fn forces(pattern: &Pattern) -> bool {
    matching::contains(pattern, &|kind| matches!(kind, PatternKind::Lazy(_)))
}

/// After a pattern that may fail or raise, a parameter's type may rest on an equation that does not hold of the arguments.
fn parameter_reprs(cx: &Context<'_>, function: &tree::Function) -> Vec<Repr> {
    let mut certain = true;
    let mut reprs = Vec::with_capacity(arity(function));
    for parameter in &function.parameters {
        reprs.push(if certain && parameter.default.is_none() { cx.repr(parameter.pattern.ty) } else { Repr::Value });
        let refines = || matching::contains(&parameter.pattern, &|kind| matches!(kind, PatternKind::Construct(..)));
        certain &= parameter.exhaustive && !forces(&parameter.pattern) && !(parameter.default.is_some() && refines());
    }
    if let FunctionBody::Cases { cases, .. } = &function.body {
        let patterns = cases.iter().filter_map(|case| case.pattern.as_ref()).filter(|_| certain);
        reprs.push(common(patterns.map(|pattern| cx.repr(pattern.ty))));
    }
    reprs
}

/// The components of the argument, if the function takes one tuple and never names it whole.
fn tuple_reprs(cx: &Context<'_>, function: &tree::Function) -> Option<Vec<Repr>> {
    let (patterns, exhaustive): (Vec<&Pattern>, bool) = match (&function.parameters[..], &function.body) {
        ([only], FunctionBody::Expr(_)) if only.default.is_none() => (vec![&only.pattern], only.exhaustive),
        ([], FunctionBody::Cases { cases, exhaustive, .. }) => {
            (cases.iter().filter_map(|case| case.pattern.as_ref()).collect(), *exhaustive)
        }
        _ => return None,
    };
    let PatternKind::Tuple(first) = &patterns.first()?.kind else { return None };
    if first.len() > MOST_ARGUMENTS || !patterns.iter().all(|pattern| takes_apart(pattern)) {
        return None;
    }
    let is_certain = exhaustive && !patterns.iter().copied().any(forces);
    let component = |pattern: &Pattern, index: usize| match &pattern.kind {
        PatternKind::Tuple(parts) if is_certain => cx.repr(parts[index].ty),
        _ => Repr::Value,
    };
    Some((0..first.len()).map(|index| common(patterns.iter().map(|pattern| component(pattern, index)))).collect())
}

fn takes_apart(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Tuple(_) | PatternKind::Any => true,
        PatternKind::Or(alternatives) => pannier_base::deep(|| alternatives.iter().all(takes_apart)),
        _ => false,
    }
}
