//! The cases of `match`, `try` and `function`, and the parameters of functions. All patterns are checked first, and
//! settle the matched type between them; then each body is checked under what its own pattern reveals.

use pannier_base::{Diagnostic, Name, Span, deep};
use pannier_syntax::ast;
use rustc_hash::FxHashMap;

use super::closing::{close_rows, is_rigid, leave_excluded_tags_to_coverage, settle_tags};
use super::exhaustive::{self, Arm};
use super::expected::{Expected, meet_pattern};
use super::pattern::{Bound, Existentials, Patterns, Survey};
use super::{Context, Result, annotation, application, binding, expression, is_value, statement, unused};
use crate::env::Scoped;
use crate::tree::{Case, Expr, ExprKind, Handler, Match, Pattern, PatternKind, VarId};
use crate::types::{Equation, Kind, Level, Path, Predefined, Row, Type, Types};
use crate::uses::Subject;

/// A case as it is written.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub pattern: &'a ast::Pattern,
    pub guard: Option<&'a ast::Expr>,
    pub body: &'a ast::Expr,
}

/// The cases for values and exceptions, and those for effects.
fn sources(cases: &[ast::Case]) -> (Vec<Source<'_>>, Vec<Source<'_>>) {
    let all =
        cases.iter().map(|case| Source { pattern: &case.pattern, guard: case.guard.as_deref(), body: &case.body });
    all.partition(|case| !matches!(case.pattern.kind, ast::PatternKind::Effect(..)))
}

pub(super) fn matching(
    cx: &mut Context,
    subject: &ast::Expr,
    cases: &[ast::Case],
    span: Span,
    expected: Expected,
) -> Result<ExprKind> {
    let (written, (cases, effects)) = (cases, sources(cases));
    let matching = match_on(cx, |cx| expression::infer(cx, subject), &cases, span, expected)?;
    note_cases(cx, written, &matching.cases, matching.exhaustive, span);
    let mut of_values = matching.cases.iter().filter_map(|case| case.pattern.as_ref());
    if of_values.all(|it| matches!(it.kind, PatternKind::Any))
        && !cases.iter().any(|it| matches!(it.pattern.kind, ast::PatternKind::Constraint(..)))
    {
        statement::ignored(cx, subject, matching.subject.ty);
    }
    if effects.is_empty() { Ok(ExprKind::Match(Box::new(matching))) } else { handler(cx, matching, &effects, expected) }
}

/// A match with cases for effects. Each effect has a result type of its own, which its continuation takes.
fn handler(cx: &mut Context, matching: Match, sources: &[Source], expected: Expected) -> Result<ExprKind> {
    let (types, span) = (cx.types, sources[0].pattern.span);
    let (variable, result) = (cx.variable("continuation".into(), span), types.instance(expected.ty));
    let effects = types.deeper(|| {
        let answer = types.named(types.locally_abstract("$answer".into(), types.level(), span), &[]);
        let effect = types.predefined(Predefined::Effect, &[answer]);
        let continuation = Sort::Effects(variable, types.predefined(Predefined::Continuation, &[answer, result]));
        let (cases, matched) = check_cases(cx, sources, types.as_declared(effect), continuation, expected)?;
        exhaustive::check(cx, &arms(&cases, |case| &case.pattern), matched, None).map(|_| cases)
    })?;
    Ok(ExprKind::Handle(Box::new(Handler { matching, effects, continuation: variable })))
}

/// What a list of cases is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Sort {
    Values,
    ValuesAndExceptions,
    /// With the variable of the continuation, and its type.
    Effects(VarId, Type),
}

impl Sort {
    /// The pattern that is matched, and the name that is given to the continuation.
    fn split(self, whole: &ast::Pattern) -> Result<(&ast::Pattern, Option<ast::Ident>)> {
        let (Self::Effects(..), ast::PatternKind::Effect(effect, continuation)) = (self, &whole.kind) else {
            return Ok((whole, None));
        };
        match continuation.kind {
            ast::PatternKind::Variable(name) if effect.parts().any(|it| it.variable() == Some(name.name)) => {
                Err(Diagnostic::error(name.span, format!("The name {} is bound twice", name.name)))
            }
            ast::PatternKind::Variable(name) => Ok((effect, Some(name.bound_at(continuation.span)))),
            ast::PatternKind::Any => Ok((effect, None)),
            _ => Err(Diagnostic::error(continuation.span, "A continuation can only be matched by a variable or _")),
        }
    }
}

/// A match on the value that `subject` checks. Its type is generalised as that of a `let` is.
pub(super) fn match_on(
    cx: &mut Context,
    subject: impl FnOnce(&mut Context) -> Result<Expr>,
    cases: &[Source],
    span: Span,
    expected: Expected,
) -> Result<Match> {
    let types = cx.types;
    let subject = types.deeper(|| subject(cx))?;
    if !is_value(cx, &subject) {
        types.weaken(subject.ty);
    }
    types.generalize(subject.ty);
    let (cases, matched) = check_cases(cx, cases, subject.ty, Sort::ValuesAndExceptions, expected)?;
    // A rewriter may write a match without any case.
    if !cases.is_empty() && cases.iter().all(|case| case.pattern.is_none()) {
        return Err(Diagnostic::error(span, "This match has no case for a value")
            .note("To handle only exceptions or effects, use try."));
    }
    let exhaustive = exhaustive::check(cx, &arms(&cases, |case| &case.pattern), matched, Some(span))?;
    exhaustive::check(cx, &arms(&cases, |case| &case.exception), types.predefined(Predefined::Exn, &[]), None)?;
    Ok(Match { subject, cases, exhaustive })
}

pub(super) fn handling(
    cx: &mut Context,
    body: &ast::Expr,
    handlers: &[ast::Case],
    expected: Expected,
) -> Result<ExprKind> {
    let like_body = expected.like(cx.types, body.span, "expected because of the body of the try");
    let body = expression::check(cx, body, expected)?;
    let exn = cx.types.predefined(Predefined::Exn, &[]);
    let (handlers, effects) = sources(handlers);
    let (cases, _) = check_cases(cx, &handlers, cx.types.as_declared(exn), Sort::Values, like_body)?;
    exhaustive::check(cx, &arms(&cases, |case| &case.pattern), exn, None)?;
    if effects.is_empty() {
        return Ok(ExprKind::Try(Box::new(body), cases));
    }
    // It is a match whose one case for a value gives that value.
    let (variable, ty, span) = (cx.variable("result".into(), body.span), body.ty, body.span);
    let pattern = Some(Pattern { kind: PatternKind::Variable(variable), ty, span });
    let returning = Case { pattern, exception: None, guard: None, body: application::local(variable, ty, span) };
    let raising = cases.into_iter().map(|case| Case { pattern: None, exception: case.pattern, ..case });
    let matching = Match { subject: body, cases: [returning].into_iter().chain(raising).collect(), exhaustive: true };
    handler(cx, matching, &effects, like_body)
}

/// The cases that end a function, and whether they are exhaustive.
pub(super) fn function(
    cx: &mut Context,
    cases: &[ast::Case],
    subject: Type,
    span: Span,
    expected: Expected,
) -> Result<(Vec<Case>, bool)> {
    let (written, (cases, effects)) = (cases, sources(cases));
    let (cases, matched) = check_cases(cx, &[cases, effects].concat(), subject, Sort::Values, expected)?;
    let exhaustive = exhaustive::check(cx, &arms(&cases, |case| &case.pattern), matched, Some(span))?;
    note_cases(cx, written, &cases, exhaustive, span);
    Ok((cases, exhaustive))
}

/// Tells the index of a match, and of the cases that it lacks.
fn note_cases(cx: &mut Context, written: &[ast::Case], cases: &[Case], is_exhaustive: bool, span: Span) {
    if cx.index.wants_types() {
        let missing = if is_exhaustive { Vec::new() } else { exhaustive::missing(cx, &arms(cases, |it| &it.pattern)) };
        cx.index.cases(span, written, missing);
    }
}

/// Checks a parameter, and in its scope `rest`, which is also told whether the parameter matches a GADT. Gives the
/// pattern and whether it is exhaustive.
pub(super) fn parameter<T>(
    cx: &mut Context,
    source: &ast::Pattern,
    ty: Type,
    expected: Expected,
    span: Span,
    rest: impl FnOnce(&mut Context, Expected, bool) -> Result<T>,
) -> Result<(Pattern, bool, T)> {
    let types = cx.types;
    if let (ast::PatternKind::Variable(name), []) = (&source.kind, &source.attributes[..]) {
        let name = name.bound_at(source.span);
        let variable = cx.written_variable(name.name, name.span, ty);
        unused::watch_parameter(cx, variable);
        cx.index.parameter(name.span, ty);
        let rest = cx.scoped(|cx| {
            cx.bind_value(name.name, variable, binding::declaration(ty, name.span));
            rest(cx, expected, false)
        })?;
        return Ok((
            Pattern { kind: PatternKind::Variable(variable), ty: types.instance(ty), span: source.span },
            true,
            rest,
        ));
    }
    let (pattern, matched, rest) = types.deeper(|| {
        let (mut heads, matched) = heads(cx, &[source], ty, false)?;
        let head = heads.swap_remove(0).ok_or_else(|| cx.follow_on())?;
        let rest = head.enter(cx, expected, |cx, expected| rest(cx, expected, head.refines))?;
        Result::Ok((head.patterns.into_iter().flatten().next(), matched, rest))
    })?;
    let pattern = pattern.expect("only a match has patterns for exceptions");
    let exhaustive = exhaustive::check_one(cx, &pattern, matched, span)?;
    Ok((pattern, exhaustive, rest))
}

fn arms<'a>(cases: &'a [Case], part: impl Fn(&'a Case) -> &'a Option<Pattern>) -> Vec<Arm<'a>> {
    let arm = |case: &'a Case| {
        let refutation = matches!(case.body.kind, ExprKind::Unreachable);
        part(case).as_ref().map(|pattern| Arm { pattern, guard: case.guard.as_ref(), refutation })
    };
    cases.iter().filter_map(arm).collect()
}

/// Also gives the type that the patterns match.
fn check_cases(
    cx: &mut Context,
    sources: &[Source],
    subject: Type,
    sort: Sort,
    mut expected: Expected,
) -> Result<(Vec<Case>, Type)> {
    let types = cx.types;
    if sources.is_empty() {
        return Ok((Vec::new(), subject));
    }
    types.deeper(|| {
        let split = sources.iter().map(|case| sort.split(case.pattern));
        let (patterns, continuations): (Vec<_>, Vec<_>) = split.collect::<Result<_>>()?;
        let (heads, matched) = heads(cx, &patterns, subject, sort == Sort::ValuesAndExceptions)?;
        if heads.iter().flatten().any(|head| head.refines) {
            expected.ty = types.duplicate(expected.ty);
        }
        let mut cases = Vec::with_capacity(sources.len());
        for ((head, source), continuation) in heads.into_iter().zip(sources).zip(continuations) {
            let Some(head) = head else { continue };
            let later = expected.like(types, source.body.span, "expected because of this case");
            let (guard, body) = head.enter(cx, expected, |cx, expected| {
                let condition = Expected::by_rule(types, Predefined::Bool, "the guard of a case");
                let guard = source.guard.map(|guard| expression::check(cx, guard, condition)).transpose()?;
                // A guard that resumed the continuation and then failed would leave none for the next case.
                if let (Sort::Effects(variable, ty), Some(name)) = (sort, continuation) {
                    cx.watch(Subject::Variable, name.name, name.span);
                    cx.bind_value(name.name, variable, binding::declaration(types.as_declared(ty), name.span));
                }
                Ok((guard, expression::check(cx, source.body, expected)?))
            })?;
            let [pattern, exception] = head.patterns;
            if pattern.is_some() && exception.is_some() && guard.is_some() {
                let message = "A case with a guard cannot match both values and exceptions";
                return Err(Diagnostic::error(source.pattern.span, message));
            }
            cases.push(Case { pattern, exception, guard, body });
            expected = later;
        }
        if cases.len() == sources.len() { Ok((cases, matched)) } else { Err(cx.follow_on()) }
    })
}

/// A checked pattern, with what it brings into scope.
struct Head {
    /// For values and for exceptions.
    patterns: [Option<Pattern>; 2],
    bound: Vec<Bound>,
    type_names: Vec<(Name, Path)>,
    equations: Vec<Equation>,
    refines: bool,
}

impl Head {
    fn enter<T>(
        &self,
        cx: &mut Context,
        mut expected: Expected,
        body: impl FnOnce(&mut Context, Expected) -> Result<T>,
    ) -> Result<T> {
        let types = cx.types;
        let (equations, outside) = (types.equation_count(), cx.inference.outside_refinement);
        if self.refines {
            expected.ty = types.duplicate(expected.ty);
            cx.inference.outside_refinement = Some(cx.variables.len());
        }
        types.assume(&self.equations);
        unused::watch_case(cx, &self.bound);
        let result = types.at_level(types.level(), || {
            cx.scoped(|cx| {
                self.type_names.iter().for_each(|&(name, path)| annotation::bind_type(cx, name, path));
                self.bound.iter().try_for_each(|bound| bound.enter(cx))?;
                body(cx, expected)
            })
        });
        types.take_equations(equations);
        cx.inference.outside_refinement = outside;
        result
    }
}

/// Checks the patterns of a match against `subject`, a scheme. The current level is the scope of their existential
/// types and equations. Also gives the type that they match. A pattern that has an error gives nothing.
fn heads(
    cx: &mut Context,
    sources: &[&ast::Pattern],
    subject: Type,
    has_exceptions: bool,
) -> Result<(Vec<Option<Head>>, Type)> {
    let (types, scope) = (cx.types, cx.types.level());
    let survey = Survey::of(sources.iter().copied());
    let is_loosened = survey.has_tags && has_possible_tags(types, subject);
    // The copy would make all of the type certain.
    let scheme = if survey.has_constructors && !types.principal.get() { types.duplicate(subject) } else { subject };
    let (heads, matched) = types.deeper(|| {
        let mut heads = Vec::with_capacity(sources.len());
        let (mut own_types, named_tags) = (Vec::with_capacity(sources.len()), cx.inference.named_tags.len());
        for source in sources {
            let own =
                types.deeper(|| if is_loosened { fresh_copy(types, subject, true) } else { types.instance(scheme) });
            types.generalize_structure(own);
            let (mut checker, equations) = (Patterns::new(Existentials::Scoped(scope)), types.equation_count());
            let head = cx.recover(source.span, |cx| {
                let patterns = cx.scoped(|cx| match has_exceptions {
                    true => checker.check_case(cx, source, own),
                    false => Ok([Some(checker.check(cx, source, own)?), None]),
                })?;
                let Patterns { bound, type_names, refines, .. } = checker;
                let equations = types.take_equations(equations);
                if refines {
                    require_outside(types, own, scope, source.span)?;
                }
                Ok(Head { patterns, bound, type_names, equations, refines })
            });
            own_types.extend(head.as_ref().map(|_| (types.instance(own), source.span)));
            heads.push(head);
        }
        let matched = own_types.first().ok_or_else(|| cx.follow_on())?.0;
        let meet_all = |cx: &Context, ty| own_types.iter().try_for_each(|&(own, span)| meet_pattern(cx, own, ty, span));
        meet_all(cx, matched)?;
        if survey.has_tags {
            let checked = || heads.iter().flatten();
            (0..2).for_each(|part| close_rows(types, checked().filter_map(|head| head.patterns[part].as_ref())));
            checked().flat_map(|head| head.patterns.iter().flatten()).try_for_each(|it| settle_tags(cx, it))?;
        }
        if is_loosened {
            meet_all(cx, types.instance(subject))?;
            leave_excluded_tags_to_coverage(cx, named_tags);
        }
        Result::Ok((heads, matched))
    })?;
    types.generalize(matched);
    heads.iter().flatten().flat_map(|head| &head.bound).for_each(|bound| types.generalize(bound.ty));
    Ok((heads, matched))
}

/// Checks that the type which a case matches does not depend on what holds only in its `scope`.
fn require_outside(types: &Types, matched: Type, scope: Level, span: Span) -> Result<()> {
    let message = match types.avoid(matched, &|path| types.paths.scope(path) >= scope, false) {
        Err(path) => format!(
            "The type {} exists only inside this case, but the matched type would name it",
            types.paths.show(path)
        ),
        Ok(_) if types.any(matched, &mut |node, _| types.scope_of(node) >= scope) => {
            format!("The matched type {} would rely on an equation that ends with this case", types.show(matched))
        }
        Ok(_) => return Ok(()),
    };
    Err(Diagnostic::error(span, message).note("Annotate the type of the matched value."))
}

fn is_undecided(types: &Types, row: &Row) -> bool {
    !is_rigid(types, row) && row.tags.iter().any(|tag| matches!(types.kind(tag.1), Kind::Possible(_)))
}

fn has_possible_tags(types: &Types, ty: Type) -> bool {
    types.any(ty, &mut |_, kind| matches!(kind, Kind::Variant(row) if is_undecided(types, &types.whole_row(row))))
}

/// A copy with fresh variables. With `loosen`, its rows forget their upper bounds, so that what a match
/// does to a row does not depend on what is known of it so far.
pub(super) fn fresh_copy(types: &Types, ty: Type, loosen: bool) -> Type {
    fn copy(types: &Types, ty: Type, loosen: bool, copies: &mut FxHashMap<Type, Type>) -> Type {
        let ty = types.find(ty);
        if let Some(&known) = copies.get(&ty) {
            return known;
        }
        if matches!(types.kind(ty), Kind::Universal(_)) {
            return ty;
        }
        let result = types.variable();
        copies.insert(ty, result);
        let kind = match types.row(ty) {
            Some(row) if loosen && row.closed && is_undecided(types, &row) => {
                let is_decided = |tag: &(Name, Type)| !matches!(types.kind(tag.1), Kind::Possible(_));
                Kind::Variant(Row { tags: row.tags.iter().copied().filter(is_decided).collect(), closed: false, ..row })
            }
            _ => types.kind(ty),
        };
        types.set_kind(result, deep(|| kind.map_children(|child| copy(types, child, loosen, copies))));
        result
    }
    copy(types, ty, loosen, &mut FxHashMap::default())
}
