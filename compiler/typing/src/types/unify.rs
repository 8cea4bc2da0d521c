//! Unification, and the relations that are unification with some variables held rigid: "is more general than" and
//! "is equal to". One walk serves them all, and the typing of GADT patterns too.

use pannier_base::deep;

use super::expand::Expansions;
use super::walk::Seen;
use super::{ArgumentLabel, Arrow, Copier, Fields, Kind, Level, Mismatch, Path, Reason, Type, Types};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Unify,
    /// Abstract types that meet other types get equations of this scope.
    Refine(Level),
    /// Generic variables are rigid.
    Match,
    /// Every variable is rigid. With `rename`, those of one side stand for those of the other, one to one.
    Equal {
        rename: bool,
    },
}

pub(super) type Outcome = Result<(), Mismatch>;

impl Types<'_> {
    /// Makes two types equal. After a failure some variables may be bound: see [`Graph::attempt`](super::Graph::attempt).
    pub fn unify(&self, found: Type, expected: Type) -> Result<(), Mismatch> {
        Unifier::new(self, Mode::Unify).run(found, expected)?;
        let has_left =
            |&(ty, level): &(Type, Level)| self.open_rest(ty).is_some_and(|rest| self.level_of(rest) < level);
        match self.projecting.borrow().is_empty() && self.open_selves.borrow().iter().any(has_left) {
            true => Err(Mismatch::new(found, expected, Reason::SelfEscapes)),
            false => Ok(()),
        }
    }

    /// Unifies the type of a GADT's constructor with that of the matched value, adding equations of this scope.
    pub fn unify_refining(&self, found: Type, expected: Type, scope: Level) -> Result<(), Mismatch> {
        Unifier::new(self, Mode::Refine(scope)).run(found, expected)
    }

    /// Like [`Types::unify_refining`], but it fails only if no program could make the types equal. One with recursive
    /// modules can solve a cyclic equation.
    pub fn could_refine(&self, found: Type, expected: Type, scope: Level) -> bool {
        Unifier { is_hypothetical: true, ..Unifier::new(self, Mode::Refine(scope)) }.run(found, expected).is_ok()
    }

    /// Whether the scheme `specific` is an instance of `general`, whose weak variables this may bind.
    pub fn more_general(&self, general: Type, specific: Type) -> Result<(), Mismatch> {
        self.all_more_general(&[(general, specific)])
    }

    /// [`Types::more_general`] for several types whose variables are shared.
    pub fn all_more_general(&self, pairs: &[(Type, Type)]) -> Result<(), Mismatch> {
        let mut copier = Copier::instances_at(self, Level::INNERMOST);
        let mut unifier = Unifier::new(self, Mode::Match);
        pairs.iter().try_for_each(|&(general, specific)| {
            unifier.run(copier.copy(general), specific).map_err(|mismatch| mismatch.within(general, specific))
        })
    }

    /// Whether two types are the same, variables included.
    pub fn equal(&self, a: Type, b: Type) -> bool {
        Unifier::new(self, Mode::Equal { rename: false }).run(a, b).is_ok()
    }

    /// Whether one renaming of variables makes each type on the left equal to its partner on the right.
    pub fn equal_renaming(&self, left: &[Type], right: &[Type]) -> Result<(), Mismatch> {
        let mut unifier = Unifier::new(self, Mode::Equal { rename: true });
        left.iter().zip(right).try_for_each(|(&a, &b)| unifier.run(a, b))
    }
}

pub(super) struct Unifier<'t> {
    pub types: &'t Types<'t>,
    pub mode: Mode,
    /// No program is being typed, so only a contradiction is a failure.
    pub is_hypothetical: bool,
    seen: Seen<(Type, Type)>,
    expansions: Expansions,
    /// The variables of the binders that enclose the two sides.
    binders: Vec<Binders>,
    renaming: Vec<(Type, Type)>,
}

/// How a variable occurs in a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Occurrence {
    None,
    /// If at all, then under what a cycle may pass through: an object, a polymorphic variant, or with `-rectypes` any
    /// type that is not abstract.
    Guarded,
    Exposed,
}

/// Bound variables are paired where they first meet, since their order means nothing.
struct Binders {
    left: Vec<Type>,
    right: Vec<Type>,
    pairs: Vec<(Type, Type)>,
}

/// Adds a pair to a one-to-one relation, if it fits.
fn pair_up(pairs: &mut Vec<(Type, Type)>, a: Type, b: Type) -> bool {
    match pairs.iter().find(|pair| pair.0 == a || pair.1 == b) {
        Some(&pair) => pair == (a, b),
        None => {
            pairs.push((a, b));
            true
        }
    }
}

impl<'t> Unifier<'t> {
    fn new(types: &'t Types<'t>, mode: Mode) -> Self {
        let (seen, expansions) = Default::default();
        Self { types, mode, is_hypothetical: false, seen, expansions, binders: Vec::new(), renaming: Vec::new() }
    }

    fn run(&mut self, a: Type, b: Type) -> Outcome {
        self.unify(a, b).map_err(|mismatch| mismatch.within(a, b))
    }

    pub fn is_flexible(&self, ty: Type) -> bool {
        self.types.is_variable(ty)
            && match self.mode {
                Mode::Unify | Mode::Refine(_) => true,
                Mode::Match => !self.types.is_generic(ty),
                Mode::Equal { .. } => false,
            }
    }

    pub fn unify(&mut self, a: Type, b: Type) -> Outcome {
        let types = self.types;
        let (a, b) = (types.find(a), types.find(b));
        let fail = |reason| Mismatch::new(a, b, reason);
        let (mut left, mut right) = (a, b);
        let mut scope = types.scope_of(a).max(types.scope_of(b));
        loop {
            if left == right && self.mode != (Mode::Equal { rename: true }) {
                break;
            }
            if types.is_erroneous(left) || types.is_erroneous(right) {
                [left, right].into_iter().for_each(|ty| types.poison(ty));
                break;
            }
            if let Some(bound) = self.try_binding(left, right) {
                bound.map_err(fail)?;
                break;
            }
            let Some(expanded) = self.expand_either(left, right) else {
                deep(|| self.heads(left, right)).map_err(|mismatch| mismatch.renamed((left, right), (a, b)))?;
                self.merge(left, right);
                break;
            };
            (left, right) = (types.find(expanded.0), types.find(expanded.1));
            scope = scope.max(types.scope_of(left)).max(types.scope_of(right));
        }
        if self.mode == Mode::Unify && scope > Level::OUTERMOST {
            types.confine(a, scope).and_then(|()| types.confine(b, scope)).map_err(fail)?;
        }
        Ok(())
    }

    pub fn unify_all(&mut self, left: &[Type], right: &[Type]) -> Outcome {
        left.iter().zip(right).try_for_each(|(&a, &b)| self.unify(a, b))
    }

    /// Binds one side to the other if it is a variable, unless an abbreviation has to be expanded first.
    fn try_binding(&mut self, a: Type, b: Type) -> Option<Result<(), Reason>> {
        let types = self.types;
        let is_named = |ty| matches!(types.kind(ty), Kind::Variable(Some(_)));
        let (variable, ty) = match (self.is_flexible(a), self.is_flexible(b)) {
            (false, false) => return None,
            (true, true) if is_named(a) && self.mode != Mode::Match => (b, a),
            (true, _) => (a, b),
            (false, true) => (b, a),
        };
        let result = self.bind(variable, ty);
        // `'a` is `'a id`, and is not in `'a phantom`.
        let may_vanish = matches!(result, Err(Reason::Occurs(..) | Reason::UniversalEscapes(_)));
        let result = if self.is_hypothetical && may_vanish { Ok(()) } else { result };
        (!may_vanish || self.expansions.once(types, ty).is_none()).then_some(result)
    }

    pub fn bind(&mut self, variable: Type, mut ty: Type) -> Result<(), Reason> {
        let types = self.types;
        let level = types.level_of(variable);
        if self.occurs(variable, ty) {
            return Err(Reason::Occurs(variable, ty));
        }
        if self.mode == Mode::Match && level == Level::INNERMOST && self.binders.is_empty() {
            types.link(variable, ty);
            return Ok(());
        }
        if let Some(universal) = self.binders.first().and_then(|_| types.free_universal(ty)) {
            return Err(Reason::UniversalEscapes(universal));
        }
        if self.mode == Mode::Match && level != Level::INNERMOST {
            let undecided = matches!(types.kind(ty), Kind::Possible(_)).then_some(ty);
            if types.variables(&[ty]).into_iter().chain(undecided).any(|variable| types.is_generic(variable)) {
                return Err(Reason::Weak);
            }
            ty = Copier::instances_at(types, Level::INNERMOST).copy(types.duplicate(ty));
        }
        if self.mode != Mode::Match || level != Level::INNERMOST {
            types.lower(ty, level)?;
        }
        types.link(variable, ty);
        Ok(())
    }

    /// Whether `variable` cannot be bound to `ty` as it stands: that would make a cycle which nothing guards, or one
    /// through the argument of an outermost abbreviation.
    fn occurs(&mut self, variable: Type, ty: Type) -> bool {
        match self.occurrence(variable, ty, &mut Seen::default()) {
            Occurrence::None => false,
            Occurrence::Guarded => self.types.contains(ty, variable) && self.expansions.once(self.types, ty).is_some(),
            Occurrence::Exposed => true,
        }
    }

    fn occurrence(&mut self, variable: Type, ty: Type, seen: &mut Seen<Type>) -> Occurrence {
        let types = self.types;
        let ty = types.find(ty);
        if ty == variable {
            return Occurrence::Exposed;
        }
        if types.level_of(ty) < types.level_of(variable) || !seen.enter(ty) {
            return Occurrence::None;
        }
        let kind = types.kind(ty);
        let is_guard = match &kind {
            Kind::Object(..) | Kind::Variant(_) => true,
            Kind::Arrow(_) | Kind::Tuple(_) | Kind::Package(..) => types.any_cycle.get(),
            Kind::Named(path, _) => types.any_cycle.get() && types.is_contractive(*path),
            _ => false,
        };
        if is_guard {
            return Occurrence::Guarded;
        }
        let mut found = Occurrence::None;
        deep(|| kind.for_each_child(|child| found = found.max(self.occurrence(variable, child, seen))));
        // An abbreviation may guard or drop its argument, and one with a constraint may take the guard off.
        let projects = || kind.path().and_then(|it| types.declaration(it)).is_some_and(|it| it.is_constrained(types));
        if (found == Occurrence::Exposed || found == Occurrence::Guarded && projects())
            && let Some(expansion) = self.expansions.once(types, ty)
        {
            return deep(|| self.occurrence(variable, expansion, &mut Seen::default())).max(Occurrence::Guarded);
        }
        found
    }

    /// Expands one side by a step, unless the two can be compared as they are. Equations come last, the newest first,
    /// so that no type relies on one without need.
    fn expand_either(&mut self, a: Type, b: Type) -> Option<(Type, Type)> {
        let types = self.types;
        let named = |ty| match types.kind(ty) {
            Kind::Named(path, arguments) => Some((path, arguments.len())),
            _ => None,
        };
        let (left, right) = (named(a), named(b));
        if let Some((path, arity)) = left
            && left == right
        {
            // A constraint may name its own type, whose arguments are then compared as they stand.
            let by_arguments = arity == 0
                || path.predefined().is_some()
                || types.variances(path, arity).iter().all(|it| it.injective)
                || types.projecting.borrow().contains(&path);
            let mut expand = |ty| self.expansions.once(types, ty);
            return if by_arguments { None } else { expand(a).zip(expand(b)) };
        }
        let urgency = |side: Option<(Path, usize)>| {
            side.map(|(path, _)| (types.equation(path).is_none(), types.paths.scope(path)))
        };
        let expansions = &mut self.expansions;
        if urgency(left) >= urgency(right) {
            expansions.once(types, a).map(|a| (a, b)).or_else(|| expansions.once(types, b).map(|b| (a, b)))
        } else {
            expansions.once(types, b).map(|b| (a, b)).or_else(|| expansions.once(types, a).map(|a| (a, b)))
        }
    }

    /// Merges two nodes that have become equal, so that they are never compared again. The outer one stays, as its
    /// parts are no further in than itself.
    fn merge(&self, a: Type, b: Type) {
        let types = self.types;
        let (outer, inner) = if types.level_of(a) < types.level_of(b) { (a, b) } else { (b, a) };
        if self.mode != Mode::Unify || !self.binders.is_empty() || types.is_generic(inner) || types.same(a, b) {
            return;
        }
        match (types.kind(outer), types.kind(inner)) {
            (Kind::Arrow(kept), Kind::Arrow(other)) if kept.guessed && !other.guessed => {
                types.set_kind(outer, Kind::Arrow(Arrow { guessed: false, ..kept }));
            }
            (Kind::Poly(..), _) | (_, Kind::Poly(..)) => return,
            _ => {}
        }
        if types.scope_of(inner) <= types.level_of(outer) {
            types.set_scope(outer, types.scope_of(inner).max(types.scope_of(outer)));
            types.link(inner, outer);
        }
    }

    /// Compares two types of which neither is an abbreviation or a flexible variable.
    fn heads(&mut self, a: Type, b: Type) -> Outcome {
        let types = self.types;
        let require = |holds: bool| if holds { Ok(()) } else { Err(Mismatch::new(a, b, Reason::Different)) };
        match (types.kind(a), types.kind(b)) {
            (Kind::Named(p, left), Kind::Named(q, _)) if p == q && left.is_empty() => Ok(()),
            (Kind::Variable(_), Kind::Variable(_)) => {
                require(self.mode == Mode::Equal { rename: true } && pair_up(&mut self.renaming, a, b))
            }
            (Kind::Universal(_), Kind::Universal(_)) => require(self.pair_universals(a, b)),
            (Kind::End, Kind::End) => Ok(()),
            (left, right)
                if !self.seen.enter((a, b)) && std::mem::discriminant(&left) == std::mem::discriminant(&right) =>
            {
                Ok(())
            }
            (Kind::Named(p, left), Kind::Named(q, right)) if p == q => self.arguments(p, &left, &right),
            (Kind::Arrow(left), Kind::Arrow(right)) => {
                require(self.labels_agree(left.label, right.label))?;
                self.unify_all(&[left.parameter, left.result], &[right.parameter, right.result])
            }
            (Kind::Tuple(left), Kind::Tuple(right)) => {
                require(left.len() == right.len())?;
                self.unify_all(&left, &right)
            }
            (Kind::Object(..), Kind::Object(..)) => self.objects(a, b),
            (Kind::Variant(_), Kind::Variant(_)) => self.variants(a, b),
            (Kind::Poly(left, a), Kind::Poly(right, b)) => self.under_binders(&left, &right, |it| it.unify(a, b)),
            (Kind::Poly(variables, a), _) if variables.is_empty() => self.unify(a, b),
            (_, Kind::Poly(variables, b)) if variables.is_empty() => self.unify(a, b),
            (Kind::Package(p, left), Kind::Package(q, right)) => self.packages((a, p, &left), (b, q, &right)),
            (left, right) => match self.mode {
                Mode::Refine(scope) => {
                    self.refine((a, &left), (b, &right), scope).map_err(|it| Mismatch::new(a, b, it))
                }
                _ => require(false),
            },
        }
    }

    fn labels_agree(&self, a: ArgumentLabel, b: ArgumentLabel) -> bool {
        let lenient = self.types.ignore_labels.get() || matches!(self.mode, Mode::Refine(_));
        a == b || lenient && !a.is_optional() && !b.is_optional()
    }

    /// In a pattern, nothing follows about the arguments of a constructor that is not injective.
    fn arguments(&mut self, path: Path, left: &[Type], right: &[Type]) -> Outcome {
        let types = self.types;
        let Mode::Refine(scope) = self.mode else { return self.unify_all(left, right) };
        for ((&a, &b), variance) in left.iter().zip(right).zip(types.variances(path, left.len())) {
            if variance.injective || types.is_own_abstract(path) {
                self.unify(a, b)?;
            } else if !types.equal(a, b) {
                let frozen = types.freeze(a, scope).and_then(|()| types.freeze(b, scope));
                frozen.map_err(|reason| Mismatch::new(a, b, reason))?;
            }
        }
        Ok(())
    }

    fn refine(&mut self, (a, left): (Type, &Kind), (b, right): (Type, &Kind), scope: Level) -> Result<(), Reason> {
        let types = self.types;
        // Under a binder, a type may equal another for each instance although no equation can say so.
        let is_bound = self.is_hypothetical && [a, b].iter().any(|&ty| types.free_universal(ty).is_some());
        match (types.refinable(left).filter(|_| !is_bound), types.refinable(right).filter(|_| !is_bound)) {
            (Some(p), Some(q)) if types.paths.scope(p) <= types.paths.scope(q) => types.refine(q, a, scope),
            (Some(p), _) => types.refine(p, b, scope),
            (None, Some(q)) => types.refine(q, a, scope),
            (None, None) if types.could_be_equal(a, b) => types.freeze(a, scope).and_then(|()| types.freeze(b, scope)),
            (None, None) => Err(Reason::Different),
        }
    }

    fn under_binders(&mut self, left: &[Type], right: &[Type], work: impl FnOnce(&mut Self) -> Outcome) -> Outcome {
        if left.is_empty() && right.is_empty() {
            return work(self);
        }
        let find = |variables: &[Type]| variables.iter().map(|&variable| self.types.find(variable)).collect();
        self.binders.push(Binders { left: find(left), right: find(right), pairs: Vec::new() });
        let outcome = work(self);
        self.binders.pop();
        outcome
    }

    fn pair_universals(&mut self, a: Type, b: Type) -> bool {
        let binders = self.binders.iter_mut().rev().find(|it| it.left.contains(&a) || it.right.contains(&b));
        match binders {
            Some(it) => it.left.contains(&a) && it.right.contains(&b) && pair_up(&mut it.pairs, a, b),
            None => a == b,
        }
    }

    fn packages(&mut self, (a, p, left): (Type, Path, &Fields), (b, q, right): (Type, Path, &Fields)) -> Outcome {
        let types = self.types;
        if let Some(pairs) = types.paired_constraints((p, left), (q, right), true) {
            pairs.into_iter().try_for_each(|(a, b)| self.unify(a, b))?;
            let (first, second) = ((p, &left[..]), (q, &right[..]));
            if p == q || types.package_fits(first, second) && types.package_fits(second, first) {
                return Ok(());
            }
        }
        if let Mode::Refine(scope) = self.mode {
            types.freeze(a, scope).and_then(|()| types.freeze(b, scope)).map_err(|reason| Mismatch::new(a, b, reason))
        } else {
            Err(Mismatch::new(a, b, Reason::Different))
        }
    }
}
