//! Checks that a match covers every value, and that each of its arms can be selected.
//!
//! The checks work on patterns alone and suppose that every constructor has values. Where that may be false, as with
//! GADTs, they ask the type checker whether an example of what is left can be typed.

mod ambiguity;
mod example;
mod matrix;
mod missing;
mod shape;
mod show;
mod usefulness;

use matrix::{Matrix, Row};
use pannier_base::{Diagnostic, Span, deep};
use pannier_syntax::{Warning, Warnings};
use shape::{Alternative, Binding, ShapeId, Shapes, WILDCARD};

use crate::declaration::{Definition, TypeDeclaration};
use crate::tree::{Expr, Pattern, PatternKind, Tag};
use crate::types::{Kind, Path, Types};

#[derive(Clone, Copy)]
pub struct Arm<'p> {
    pub pattern: &'p Pattern,
    pub guard: Option<&'p Expr>,
    /// Its body is `.`.
    pub refutation: bool,
}

/// How hard the type checker should try to show that an example has no values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effort {
    AsWritten,
    /// Also try the constructors that each wildcard could stand for.
    SplitWildcards,
}

pub struct Coverage<'a> {
    pub types: &'a Types<'a>,
    pub warnings: Warnings,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// The part of an example that values of the subject's type can match, if there is any.
    pub inhabit: &'a mut dyn FnMut(&Pattern, Effort) -> Option<Pattern>,
}

/// A value that gets past some arms, in words.
struct Escape {
    pattern: Pattern,
    remark: Option<&'static str>,
}

/// Whether the pattern plainly matches everything, as nearly all those of `let` and `fun` do.
fn is_trivial(pattern: &Pattern) -> bool {
    match &pattern.kind {
        PatternKind::Any | PatternKind::Variable(_) => true,
        PatternKind::Tuple(parts) => parts.iter().all(|part| deep(|| is_trivial(part))),
        _ => false,
    }
}

/// The rows of the arms that take every value that they match.
fn unguarded_rows(matrix: &mut Matrix, arms: &[Arm], roots: &[ShapeId], keep: impl Fn(ShapeId) -> bool) -> Vec<Row> {
    let unguarded = (0..arms.len()).filter(|arm| arms[*arm].guard.is_none() && keep(roots[*arm]));
    unguarded.map(|arm| matrix.row(arm, roots[arm])).collect()
}

impl Coverage<'_> {
    fn warn(&mut self, warning: Warning, span: Span, message: impl Into<String>) {
        self.diagnostics.extend(self.warnings.report(warning, span, message));
    }

    /// A value of the subject's type that `wanted` matches and `rows` do not. `model` is any pattern of that type.
    fn escape(
        &mut self,
        matrix: &mut Matrix,
        rows: &[Row],
        (wanted, model): (ShapeId, &Pattern),
        effort: Effort,
    ) -> Option<Escape> {
        missing::find(matrix, rows, wanted, &mut |example| {
            let pattern = example.pattern.unwrap_or(Pattern { kind: PatternKind::Any, ty: model.ty, span: model.span });
            (self.inhabit)(&pattern, effort).map(|pattern| Escape { pattern, remark: example.remark })
        })
    }

    /// Whether every value selects an arm. Warns if not, or if that would stay so when a type gains a constructor.
    pub fn is_exhaustive(&mut self, arms: &[Arm], span: Span) -> bool {
        let check_fragility = self.warnings.is_enabled(Warning::FragileMatch);
        let takes_all = |arm: &Arm| arm.guard.is_none() && is_trivial(arm.pattern);
        let Some(first) = arms.first().filter(|_| check_fragility || !arms.iter().any(takes_all)) else { return true };

        let mut shapes = Shapes::new();
        let roots: Vec<ShapeId> = arms.iter().map(|arm| shapes.add(arm.pattern)).collect();
        let matrix = &mut Matrix::new(self.types, &shapes);
        let rows = unguarded_rows(matrix, arms, &roots, |_| true);
        if missing::covers(matrix, &rows) {
            if check_fragility {
                self.check_fragility(matrix, &rows, span);
            }
            return true;
        }
        let effort = if arms.len() == 1 { Effort::SplitWildcards } else { Effort::AsWritten };
        let Some(escape) = self.escape(matrix, &rows, (WILDCARD, first.pattern), effort) else { return true };

        let mut lines = vec!["this match can fail.".to_owned()];
        if rows.is_empty() {
            lines.push("Every case has a guard. End with one that has none.".to_owned());
        } else {
            lines.push("Add a case for what it misses, such as:".to_owned());
            lines.push(show::show(&escape.pattern));
            lines.extend(escape.remark.map(str::to_owned));
            if guard_may_match(arms, &escape.pattern) {
                lines.push("A case with a guard does not count, since the guard may be false.".to_owned());
            }
        }
        self.warn(Warning::PartialMatch, span, lines.join("\n"));
        false
    }

    /// Patterns that together take what the arms do not, up to a number that a user would want written out.
    pub fn missing(&mut self, arms: &[Arm]) -> Vec<String> {
        const MOST: usize = 256;
        let mut shapes = Shapes::new();
        let roots: Vec<ShapeId> = arms.iter().map(|arm| shapes.add(arm.pattern)).collect();
        let (matrix, mut found) = (&mut Matrix::new(self.types, &shapes), Vec::new());
        let rows = unguarded_rows(matrix, arms, &roots, |_| true);
        missing::find(matrix, &rows, WILDCARD, &mut |example| {
            // No list of constants is ever complete.
            let pattern = example.pattern.filter(|pattern| !example::has_constant(pattern));
            let Some(pattern) = pattern else {
                found.push("_".to_owned());
                return Some(());
            };
            let sides = if let PatternKind::Or(sides) = &pattern.kind { sides } else { std::slice::from_ref(&pattern) };
            let possible = sides.iter().filter_map(|side| (self.inhabit)(side, Effort::AsWritten));
            found.extend(possible.map(|side| show::as_source(self.types, &side)));
            (found.len() >= MOST).then_some(())
        });
        found
    }

    fn check_fragility(&mut self, matrix: &mut Matrix, rows: &[Row], span: Span) {
        let mut owners: Vec<Path> = Vec::new();
        for test in matrix.shapes.tests() {
            if let PatternKind::Construct(used, _) = &test.source.kind
                && used.constructor.tag != Tag::Extension
                && let owner = matrix.owner(&used.constructor)
                && owner.predefined().is_none()
                && !owners.contains(&owner)
            {
                owners.push(owner);
            }
        }
        for owner in owners {
            matrix.extended = Some(owner);
            if missing::covers(matrix, rows) {
                let name = self.types.paths.show(owner);
                let reason = format!("Name each constructor of {name} in place of the _.");
                self.warn(
                    Warning::FragileMatch,
                    span,
                    format!("a new constructor would fall into a catch-all case here, with no warning.\n{reason}"),
                );
            }
        }
    }

    /// Warns of arms and alternatives that are never selected, and of guards that may see the wrong side of an
    /// or-pattern. Fails if a value reaches a refutation.
    pub fn check_usefulness(&mut self, arms: &[Arm]) -> Result<(), Diagnostic> {
        let warns =
            [Warning::RedundantCase, Warning::AmbiguousVarInPatternGuard].map(|it| self.warnings.is_enabled(it));
        let lone_and_trivial = matches!(arms, [arm] if is_trivial(arm.pattern));
        if (lone_and_trivial || warns == [false; 2]) && !arms.iter().any(|arm| arm.refutation) {
            return Ok(());
        }
        let mut shapes = Shapes::new();
        let (mut roots, mut bindings) = (Vec::new(), Vec::new());
        for arm in arms {
            roots.push(shapes.add(arm.pattern));
            bindings.push(std::mem::take(&mut shapes.bindings));
        }
        let matrix = &mut Matrix::new(self.types, &shapes);
        let useful = usefulness::usefulness(matrix, arms, &roots);
        let types_may_exclude = self.warnings.is_enabled(Warning::UnreachableCase) && may_exclude(self.types, arms);

        for (index, (arm, &root)) in arms.iter().zip(&roots).enumerate() {
            if !useful.arms[index] {
                if !arm.refutation {
                    self.warn(
                        Warning::RedundantCase,
                        arm.pattern.span,
                        "no value gets as far as this case. Remove it, or move it up.",
                    );
                }
                continue;
            }
            let earlier = |matrix: &mut Matrix| {
                unguarded_rows(matrix, &arms[..index], &roots, |other| shapes.overlap(other, root))
            };
            let reachable = |matrix: &mut Matrix| {
                let rows = earlier(matrix);
                self.check_reachability(matrix, &rows, arm, root)
            };
            let follows_another = || arms[..index].iter().any(|it| it.guard.is_none());
            if (arm.refutation || types_may_exclude && follows_another()) && !matrix.step(reachable)? {
                continue;
            }
            for span in useless_alternatives(&shapes, root, &useful.alternatives) {
                self.warn(Warning::RedundantSubpat, span, "no value gets as far as this alternative. Remove it.");
            }
            if arm.guard.is_some() && !bindings[index].is_empty() {
                let mut rows = earlier(matrix);
                rows.push(matrix.row(index, root));
                self.check_guard(matrix, &rows, arm, &bindings[index]);
            }
        }
        Ok(())
    }

    /// Asks the types whether anything that `earlier` rows let through can match `arm`.
    fn check_reachability(
        &mut self,
        matrix: &mut Matrix,
        earlier: &[Row],
        arm: &Arm,
        root: ShapeId,
    ) -> Result<bool, Diagnostic> {
        let span = arm.pattern.span;
        if arm.refutation {
            let Some(escape) = self.escape(matrix, earlier, (root, arm.pattern), Effort::SplitWildcards) else {
                return Ok(false);
            };
            let example = show::show(&escape.pattern);
            let reason = format!("Handle {example} in an earlier case, or give this one a body.");
            return Err(Diagnostic::error(
                span,
                format!("The dot says that no value gets here, but the types allow one\n{reason}"),
            ));
        }
        let reached = self.escape(matrix, earlier, (root, arm.pattern), Effort::SplitWildcards).is_some();
        if !reached {
            let advice = "Write a dot for its body, and the checker will keep that true.";
            self.warn(Warning::UnreachableCase, span, format!("the types let no value into this case.\n{advice}"));
        }
        Ok(reached)
    }

    /// `rows` ends with that of `arm`.
    fn check_guard(&mut self, matrix: &mut Matrix, rows: &[Row], arm: &Arm, bindings: &[Binding]) {
        let is_ambiguous = |&variable: &_| {
            arm.guard.is_some_and(|guard| ambiguity::reads(guard, variable))
                && ambiguity::is_ambiguous(matrix, rows, bindings, variable)
        };
        if ambiguity::movable_variables(bindings).iter().any(is_ambiguous) {
            let message = "the guard may not see the value that would satisfy it.\n\
                The sides of the or-pattern bind one of its variables to different parts of a value, and\n\
                once one side has matched no other is tried. Write the sides as separate cases.";
            self.warn(Warning::AmbiguousVarInPatternGuard, arm.pattern.span, message);
        }
    }
}

/// The outermost alternatives of a pattern that are not `useful`. Those that start an or-pattern count as one, since
/// `a | b | c` is `(a | b) | c`.
fn useless_alternatives(shapes: &Shapes, root: ShapeId, useful: &[bool]) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    // The rank that would continue the last span.
    let mut next = None;
    for number in shapes[root].alternatives.clone().filter(|&number| !useful[number]) {
        let Alternative { source, enclosing, rank: (first, index) } = shapes.alternatives[number];
        if enclosing.is_some_and(|outer| !useful[outer]) {
            continue;
        }
        let continued = spans.pop_if(|_| next == Some((first, index)));
        spans.push(continued.map_or(source.span, |start| start.to(source.span)));
        next = (index == 0 || continued.is_some()).then_some((first, index + 1));
    }
    spans
}

/// Whether what the arms match involves a GADT or a type with no constructors. Only then can types rule an arm out.
fn may_exclude(types: &Types, arms: &[Arm]) -> bool {
    let mut pending: Vec<&Pattern> = arms.iter().map(|arm| arm.pattern).collect();
    let mut unexamined = Vec::new();
    while let Some(pattern) = pending.pop() {
        match &pattern.kind {
            PatternKind::Construct(it, _) if it.constructor.generalized => return true,
            PatternKind::Any | PatternKind::Variable(_) => unexamined.push(pattern.ty),
            _ => pattern.for_each_child(|child| pending.push(child)),
        }
    }
    let is_partial = |it: &TypeDeclaration| matches!(&it.definition, Definition::Variant(all) if all.iter().all(|it| it.generalized));
    let mut found = false;
    types.walk(&unexamined, |_, kind| {
        let declared = kind.path().filter(|path| path.predefined().is_none());
        found |= declared.and_then(|path| types.declaration(path)).is_some_and(|it| is_partial(&it));
        !found && matches!(kind, Kind::Named(..) | Kind::Tuple(_))
    });
    found
}

fn guard_may_match(arms: &[Arm], example: &Pattern) -> bool {
    let mut shapes = Shapes::new();
    let example = shapes.add(example);
    arms.iter().filter(|arm| arm.guard.is_some()).any(|arm| {
        let guarded = shapes.add(arm.pattern);
        shapes.overlap(guarded, example)
    })
}
