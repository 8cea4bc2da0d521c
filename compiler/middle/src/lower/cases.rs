//! `match`, `try` and `let`: what is evaluated before patterns are matched, and what happens when none applies.

use pannier_typing::tree::{Binding, Bindings, Case, Expr, ExprKind, Match, Pattern, PatternKind, Type, VarId};

use super::context::Scope;
use super::expression::{effect, finish, right_to_left, value};
use super::flow::Next;
use super::{Context, function, naming, recursion};
use crate::ir::{Atom, End, Label, Role, Var};
use crate::matching::{self, Clause, Failure, Meeting, Subject};

/// Runs the first of the cases whose pattern applies.
pub fn select<'t>(cx: &mut Context<'t>, subject: Subject<'_>, cases: &'t [Case], failure: Failure, next: Next) -> End {
    let (clauses, indices) = clauses(cases, |case| case.pattern.as_ref());
    matching::select(cx, subject, &clauses, failure, &mut |cx, clause| finish(cx, &cases[indices[clause]].body, next))
}

/// The cases that have a pattern on this side, with their indices.
fn clauses<'t>(cases: &'t [Case], side: fn(&'t Case) -> Option<&'t Pattern>) -> (Vec<Clause<'t>>, Vec<usize>) {
    let clause =
        |(index, case): (usize, &'t Case)| Some((Clause { pattern: side(case)?, guard: case.guard.as_ref() }, index));
    cases.iter().enumerate().filter_map(clause).unzip()
}

pub fn handle<'t>(cx: &mut Context<'t>, body: &'t Expr, handlers: &'t [Case], next: Next) -> End {
    let guarded = cx.block(|cx| match next {
        Next::Jump(_) | Next::Skip(_) | Next::Test { .. } => finish(cx, body, next),
        // The handler must still be there during a last call.
        Next::Return | Next::Build | Next::Fill(_) => {
            let result = value(cx, body);
            next.deliver(cx, result)
        }
    });
    let exception = cx.ir.catch(guarded);
    cx.caught.extend(handlers.iter().filter_map(|case| match case.pattern.as_ref()?.kind {
        PatternKind::Variable(whole) | PatternKind::Alias(_, whole) => Some(whole),
        _ => None,
    }));
    select(cx, Subject::Whole(exception), handlers, Failure::Reraise(exception), next)
}

pub fn matching<'t>(cx: &mut Context<'t>, matching: &'t Match, next: Next) -> End {
    if matching.cases.iter().any(|case| case.exception.is_some()) {
        let parts = components(&matching.subject);
        let types: Vec<Type> = parts.iter().map(|part| part.ty).collect();
        return with_exceptions(cx, matching, &types, next, |cx, returned, raised| {
            let guarded = cx.block(|cx| End::jump(returned, &right_to_left(cx, parts.iter())));
            let exception = cx.ir.catch(guarded);
            raised(cx, exception)
        });
    }
    let failure = Failure::unless(matching.exhaustive, cx.ir.span);
    // Unlike any other tuple, one that is matched at once is evaluated from left to right.
    let values: Vec<Atom> = components(&matching.subject).iter().map(|part| value(cx, part)).collect();
    select(cx, subject(&values), &matching.cases, failure, next)
}

/// The parts of a tuple that is written out, or else the expression alone.
fn components(expr: &Expr) -> &[Expr] {
    if let ExprKind::Tuple(parts) = &expr.kind { parts } else { std::slice::from_ref(expr) }
}

/// One value, or the parts of a tuple.
pub fn subject(values: &[Atom]) -> Subject<'_> {
    if let [whole] = values { Subject::Whole(*whole) } else { Subject::Parts(values) }
}

/// The cases of a match for values and for exceptions. `attempt` either jumps to the label with the `parts` of a value,
/// or ends with what the function that it is given writes for an exception.
pub fn with_exceptions<'t>(
    cx: &mut Context<'t>,
    matching: &'t Match,
    parts: &[Type],
    next: Next,
    attempt: impl FnOnce(&mut Context<'t>, Label, &dyn Fn(&mut Context<'t>, Atom) -> End) -> End,
) -> End {
    let (cases, failure) = (&matching.cases, Failure::unless(matching.exhaustive, cx.ir.span));
    cx.caught
        .extend(cases.iter().filter_map(|case| case.exception.as_ref()).flat_map(matching::variables).map(|it| it.0));
    // The body of `A | exception E` is reached from both matches.
    let two_sided =
        |case: &Case| Some([case.pattern.as_ref()?, case.exception.as_ref()?].map(matching::variables).concat());
    let shared: Vec<Option<Meeting>> = cases.iter().map(|case| Some(Meeting::new(cx, two_sided(case)?))).collect();
    shared.iter().flatten().for_each(|_| cx.ir.open());
    let side = |cx: &mut Context<'t>, subject: Subject<'_>, failure, side| {
        let (clauses, indices) = clauses(cases, side);
        matching::select(cx, subject, &clauses, failure, &mut |cx, clause| match &shared[indices[clause]] {
            Some(meeting) => meeting.jump(cx),
            None => finish(cx, &cases[indices[clause]].body, next),
        })
    };

    let returned = cx.ir.label();
    let raised = |cx: &mut Context<'t>, exception| {
        side(cx, Subject::Whole(exception), Failure::Reraise(exception), |case| case.exception.as_ref())
    };
    let attempt = cx.block(|cx| attempt(cx, returned, &raised));
    let results: Vec<Var> = parts.iter().map(|&part| cx.var_of(part)).collect();
    cx.ir.join(returned, &results, attempt);
    let values: Vec<Atom> = results.into_iter().map(Atom::from).collect();
    let mut end = side(cx, subject(&values), failure, |case| case.pattern.as_ref());

    for (meeting, case) in shared.iter().zip(cases).filter_map(|(meeting, case)| Some((meeting.as_ref()?, case))) {
        let before = cx.ir.close(end);
        meeting.arrive(cx, before);
        case.pattern.iter().for_each(|pattern| naming::pattern(cx, pattern, Role::Local));
        end = finish(cx, &case.body, next);
    }
    end
}

/// The variable that a pattern is, or that it starts with.
pub fn name_of(pattern: &Pattern) -> Option<VarId> {
    let mut first = None;
    pattern.for_each_variable(&mut |variable| first = first.or(Some(variable)));
    first
}

/// The bindings of a `let ... in`, whose place is the current one.
pub fn local<'t>(cx: &mut Context<'t>, bindings: &'t Bindings) {
    let constructs = |pattern| matching::contains(pattern, &|kind| matches!(kind, PatternKind::Construct(..)));
    match &bindings.bindings[..] {
        all if bindings.recursive => recursion::group(cx, all, |_, _| None),
        // OCaml reads this as a `match`, which shows in the order of a tuple's parts and in the place of a failure.
        [Binding { pattern, value: given, exhaustive, .. }] if constructs(pattern) => {
            let values: Vec<Atom> = components(given).iter().map(|part| value(cx, part)).collect();
            matching::bind(cx, subject(&values), pattern, Failure::unless(*exhaustive, cx.ir.span));
        }
        all => all.iter().for_each(|binding| bind(cx, binding)),
    }
    name_values(cx, bindings, Role::Local);
}

fn name_values(cx: &mut Context<'_>, bindings: &Bindings, role: Role) {
    let values = bindings.bindings.iter().filter(|binding| function::named(binding).is_none());
    values.for_each(|binding| naming::pattern(cx, &binding.pattern, role));
}

/// The scope that a structure's binding opens. A function opens its own.
fn item_scope(cx: &Context<'_>, binding: &Binding) -> Option<Scope> {
    let variable = name_of(&binding.pattern).filter(|_| function::named(binding).is_none())?;
    Some(Scope::Named(cx.name(variable)))
}

/// The bindings of a structure's `let`.
pub fn top_level<'t>(cx: &mut Context<'t>, bindings: &'t Bindings) {
    if bindings.recursive {
        recursion::group(cx, &bindings.bindings, item_scope);
    }
    for binding in &bindings.bindings {
        cx.at(binding.span, |cx| {
            if !bindings.recursive {
                cx.within(item_scope(cx, binding), |cx| bind(cx, binding));
            }
            binding.pattern.for_each_variable(&mut |variable| cx.define(variable, cx.variable(variable)));
        });
    }
    if cx.is_static_top_level() {
        name_values(cx, bindings, Role::Global);
    }
}

fn bind<'t>(cx: &mut Context<'t>, binding: &'t Binding) {
    let Binding { pattern, value: given, exhaustive, .. } = binding;
    if function::named(binding).is_some() {
        return recursion::functions(cx, &[binding]);
    }
    let values = match pattern.kind {
        PatternKind::Any => return effect(cx, given),
        PatternKind::Tuple(_) => right_to_left(cx, components(given).iter()),
        _ => vec![value(cx, given)],
    };
    matching::bind(cx, subject(&values), pattern, Failure::unless(*exhaustive, pattern.span));
}
