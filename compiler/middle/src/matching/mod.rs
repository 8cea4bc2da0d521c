//! Pattern matching, compiled to tests and jumps.
//!
//! `rows` turns patterns into tests on places, `decide` orders those tests, `dispatch` chooses the instructions for
//! each of them, and `emit` writes the IR. The result is a decision tree for as long as that stays within a constant
//! multiple of the patterns' size, and a backtracking automaton beyond, so it is never exponential.

mod decide;
mod dispatch;
mod emit;
mod rows;

use pannier_base::Span;
use pannier_typing::tree::{Expr, Pattern, PatternKind, Type, VarId};

use rustc_hash::FxHashMap;

use crate::ir::{Atom, End, Label, Repr, Role, Var};
use crate::lower::representation::common;
use crate::lower::{Context, naming};
use decide::Decisions;
use emit::Emitter;

/// What is matched.
#[derive(Clone, Copy)]
pub enum Subject<'a> {
    Whole(Atom),
    /// The components of a tuple, which is built only if a variable names it.
    Parts(&'a [Atom]),
}

/// What happens when no clause applies.
#[derive(Clone, Copy)]
pub enum Failure {
    Impossible,
    /// `Match_failure`, for this place.
    At(Span),
    /// The subject is an exception, which goes on to the next handler.
    Reraise(Atom),
    /// The subject is an effect, which this function of `()` passes to the next handler.
    Forward(Atom),
}

impl Failure {
    pub fn unless(exhaustive: bool, span: Span) -> Self {
        if exhaustive { Self::Impossible } else { Self::At(span) }
    }
}

#[derive(Clone, Copy)]
pub struct Clause<'t> {
    pub pattern: &'t Pattern,
    pub guard: Option<&'t Expr>,
}

/// Writes the body of the clause with this index. Its variables are bound.
pub type Body<'a, 't> = &'a mut dyn FnMut(&mut Context<'t>, usize) -> End;

/// Runs the body of the first clause that applies. Each body is written at most once.
pub fn select<'t>(
    cx: &mut Context<'t>,
    subject: Subject<'_>,
    clauses: &[Clause<'t>],
    failure: Failure,
    body: Body<'_, 't>,
) -> End {
    // A guard or a suspension may change a part of the subject that was already examined.
    let unstable = || {
        clauses
            .iter()
            .any(|it| it.guard.is_some() || contains(it.pattern, &|kind| matches!(kind, PatternKind::Lazy(_))))
            && clauses.iter().any(|it| contains(it.pattern, &is_mutable))
    };
    let failure = match failure {
        Failure::Impossible if unstable() => Failure::At(cx.ir.span),
        other => other,
    };
    let decisions = Decisions::new(&cx.typed.kinds, clauses, !matches!(failure, Failure::Impossible));
    Emitter::new(&decisions, subject, clauses, failure).all(cx, &mut |cx, clause| {
        naming::pattern(cx, clauses[clause].pattern, Role::Local);
        body(cx, clause)
    })
}

/// Binds the variables of one pattern for the rest of the open block.
pub fn bind<'t>(cx: &mut Context<'t>, subject: Subject<'_>, pattern: &'t Pattern, failure: Failure) {
    match (&pattern.kind, subject) {
        (PatternKind::Any, _) => return,
        (PatternKind::Variable(variable), Subject::Whole(value)) => return cx.bind(*variable, value),
        _ => {}
    }
    let clauses = [Clause { pattern, guard: None }];
    let decisions = Decisions::new(&cx.typed.kinds, &clauses, !matches!(failure, Failure::Impossible));
    let emitter = Emitter::new(&decisions, subject, &clauses, failure);
    if decisions.needs_no_test() {
        emitter.all(cx, &mut |_, _| End::Unreachable);
    } else {
        let after = Meeting::new(cx, variables(pattern));
        let tests = cx.block(|cx| emitter.all(cx, &mut |cx, _| after.jump(cx)));
        after.arrive(cx, tests);
    }
}

/// A join point that takes the variables of a pattern.
pub struct Meeting {
    label: Label,
    variables: Vec<(VarId, Repr)>,
}

impl Meeting {
    /// A variable may come with several types, since each side of an or-pattern has its own GADT equations.
    pub fn new(cx: &mut Context<'_>, occurrences: Vec<(VarId, Type)>) -> Self {
        let (mut variables, mut positions) = (Vec::new(), FxHashMap::default());
        for (variable, ty) in occurrences {
            let position = *positions.entry(variable).or_insert_with(|| {
                variables.push((variable, cx.repr(ty)));
                variables.len() - 1
            });
            variables[position].1 = common([variables[position].1, cx.repr(ty)]);
        }
        Self { label: cx.ir.label(), variables }
    }

    /// Goes there with what the variables stand for at this point.
    pub fn jump(&self, cx: &Context<'_>) -> End {
        End::Jump(self.label, self.variables.iter().map(|&(variable, _)| cx.variable(variable)).collect())
    }

    /// Runs `body`; what is written next runs when it jumps here.
    pub fn arrive(&self, cx: &mut Context<'_>, body: crate::ir::Block) {
        let parameters: Vec<Var> = self.variables.iter().map(|&(_, repr)| cx.ir.var(repr)).collect();
        cx.ir.join(self.label, &parameters, body);
        self.variables.iter().zip(parameters).for_each(|(&(variable, _), value)| cx.bind(variable, value.into()));
    }
}

/// Each place where a pattern binds a variable, with the type there.
pub fn variables(pattern: &Pattern) -> Vec<(VarId, Type)> {
    fn collect(pattern: &Pattern, found: &mut Vec<(VarId, Type)>) {
        pattern.for_each_child(|child| pannier_base::deep(|| collect(child, found)));
        if let PatternKind::Variable(variable) | PatternKind::Alias(_, variable) = pattern.kind {
            found.push((variable, pattern.ty));
        }
    }
    let mut found = Vec::new();
    collect(pattern, &mut found);
    found
}

/// Whether some part of the pattern is of a kind that is `wanted`.
pub fn contains(pattern: &Pattern, wanted: &impl Fn(&PatternKind) -> bool) -> bool {
    let mut found = wanted(&pattern.kind);
    pattern.for_each_child(|child| found = found || pannier_base::deep(|| contains(child, wanted)));
    found
}

fn is_mutable(kind: &PatternKind) -> bool {
    match kind {
        PatternKind::Record(fields) => fields.iter().any(|(label, _)| label.mutable),
        PatternKind::Array(_) => true,
        _ => false,
    }
}
