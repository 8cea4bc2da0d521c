//! Coercions. `(e : a :> b)` checks that `a` is a subtype of `b`; `(e :> b)` unifies the type of `e` with a guess at the
//! most general subtype of `b`.

use pannier_base::deep;

use super::expand::Expansions;
use super::rows::align;
use super::walk::Seen;
use super::{Arrow, Kind, Mismatch, Path, Possible, Reason, Row, Side, Type, Types, Variance};

impl Types<'_> {
    /// Checks as much as the shapes of the types decide, and unifies the pairs that are left.
    pub fn subtype(&self, sub: Type, sup: Type) -> Result<(), Mismatch> {
        let (seen, expansions, constraints, binders) = Default::default();
        let mut subtyping = Subtyping { types: self, seen, expansions, constraints, binders };
        subtyping.check(sub, sup).and_then(|()| subtyping.finish()).map_err(|it| it.within(sub, sup))
    }

    /// A type whose instances are all subtypes of `ty`.
    pub fn widen(&self, ty: Type) -> Type {
        let mut widener = Widener { types: self, enclosing: Vec::new(), expansions: Expansions::default() };
        widener.widen(ty, true, Budget(4)).unwrap_or(ty)
    }
}

struct Subtyping<'t> {
    types: &'t Types<'t>,
    seen: Seen<(Type, Type)>,
    expansions: Expansions,
    constraints: Vec<(Type, Type)>,
    binders: Vec<Binder>,
}

/// Two polymorphic types, whose bound variables must end up paired one to one.
struct Binder {
    types: (Type, Type),
    /// The subtype's, as unification variables.
    flexible: Vec<Type>,
    /// The supertype's, as abstract types.
    rigid: Vec<Path>,
}

impl Subtyping<'_> {
    fn finish(self) -> Result<(), Mismatch> {
        let types = self.types;
        self.constraints.into_iter().try_for_each(|(a, b)| types.unify(a, b))?;
        for Binder { types: (a, b), flexible, mut rigid } in self.binders {
            for variable in flexible.into_iter().filter(|&it| !types.is_variable(it)) {
                let partner = rigid.iter().position(|&it| types.kind(variable).path() == Some(it));
                rigid.swap_remove(partner.ok_or(Mismatch::new(a, b, Reason::Different))?);
            }
        }
        Ok(())
    }
    fn check(&mut self, sub: Type, sup: Type) -> Result<(), Mismatch> {
        let types = self.types;
        let same_constant = matches!((types.kind(sub), types.kind(sup)),
            (Kind::Named(p, arguments), Kind::Named(q, _)) if p == q && arguments.is_empty());
        if types.same(sub, sup) || same_constant {
            return Ok(());
        }
        let (a, b) = (self.expansions.head(types, sub), self.expansions.head(types, sup));
        if a != b && self.seen.enter((a, b)) && !deep(|| self.heads(a, b))? {
            self.constraints.push((sub, sup));
        }
        Ok(())
    }

    /// Whether the shapes of the two types say how they are related. If not, they have to be equal.
    fn heads(&mut self, a: Type, b: Type) -> Result<bool, Mismatch> {
        let types = self.types;
        match (types.kind(a), types.kind(b)) {
            (Kind::Variable(_), _) | (_, Kind::Variable(_)) => return Ok(false),
            (Kind::Arrow(a), Kind::Arrow(b)) if a.label == b.label => {
                self.check(b.parameter, a.parameter)?;
                self.check(a.result, b.result)?;
            }
            (Kind::Tuple(a), Kind::Tuple(b)) if a.len() == b.len() => {
                a.iter().zip(b.iter()).try_for_each(|(&a, &b)| self.check(a, b))?;
            }
            (Kind::Named(p, left), Kind::Named(q, right)) if p == q => {
                for ((&a, &b), variance) in left.iter().zip(right.iter()).zip(types.variances(p, left.len())) {
                    match (variance.positive, variance.negative) {
                        (true, true) => self.constraints.push((a, b)),
                        (true, false) => self.check(a, b)?,
                        (false, true) => self.check(b, a)?,
                        (false, false) => {}
                    }
                }
            }
            (Kind::Named(..), _) => match types.reveal_once(a) {
                Some(revealed) => self.check(revealed, b)?,
                None => return Ok(false),
            },
            (Kind::Object(..), Kind::Object(..)) => return self.objects(a, b),
            (Kind::Variant(left), Kind::Variant(right)) => {
                return self.variants((a, &types.whole_row(&left)), (b, &types.whole_row(&right)));
            }
            (Kind::Poly(..), Kind::Poly(variables, body)) if variables.is_empty() => {
                self.check(types.open_poly(a).1, body)?
            }
            (Kind::Poly(left, _), Kind::Poly(right, _)) if left.len() == right.len() && !types.equal(a, b) => {
                types.deeper(|| self.polymorphic(a, b))?
            }
            (Kind::Package(p, left), Kind::Package(q, right)) => {
                let pairs = types.paired_constraints((p, &left), (q, &right), false);
                let Some(pairs) = pairs else { return Ok(false) };
                pairs.into_iter().try_for_each(|(a, b)| types.unify(a, b))?;
                return Ok(p == q || types.package_fits((p, &left), (q, &right)));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Makes the supertype's bound variables rigid types of this level, for the subtype's to be unified with.
    fn polymorphic(&mut self, a: Type, b: Type) -> Result<(), Mismatch> {
        let types = self.types;
        let ((flexible, sub), (bound, sup)) = (types.open_poly(a), types.open_poly(b));
        let fix = |variable| {
            let rigid = types.locally_abstract("$poly".into(), types.level(), Default::default());
            types.link(variable, types.named(rigid, &[]));
            rigid
        };
        self.binders.push(Binder { types: (a, b), flexible, rigid: bound.into_iter().map(fix).collect() });
        self.check(sub, sup)
    }

    fn objects(&mut self, a: Type, b: Type) -> Result<bool, Mismatch> {
        let types = self.types;
        let (Some(sub), Some(sup)) = (types.methods(a), types.methods(b)) else { return Ok(false) };
        if types.is_variable(sub.rest) && types.is_variable(sup.rest) {
            return Ok(false);
        }
        let methods = align(&sub.methods, &sup.methods);
        if let Some(&(name, _)) = methods.right.first() {
            if !types.is_variable(sub.rest) {
                return Err(Mismatch::new(a, b, Reason::NoMethod(Side::Found, name)));
            }
            self.constraints.push((a, types.object(methods.right, types.variable())));
        }
        if !matches!(types.kind(sup.rest), Kind::End) {
            self.constraints.push((types.object(methods.left, sub.rest), types.object(Vec::new(), sup.rest)));
        }
        methods.both.iter().try_for_each(|&(_, a, b)| self.check(a, b))?;
        Ok(true)
    }

    fn variants(&mut self, (a, sub): (Type, &Row), (b, sup): (Type, &Row)) -> Result<bool, Mismatch> {
        let types = self.types;
        let tags = align(&sub.tags, &sup.tags);
        if self.binders.iter().any(|it| it.flexible.contains(&sub.rest)) && types.is_private_row(b) {
            return self.bound_variants(sub, sup);
        }
        if !sub.closed || tags.left.iter().any(|tag| !matches!(types.kind(tag.1), Kind::Absent)) {
            return Ok(false);
        }
        let mut arguments = Vec::new();
        for &(name, left, right) in &tags.both {
            match (types.kind(left), types.kind(right)) {
                (Kind::Absent, _) | (Kind::Present(None), Kind::Present(None)) => {}
                (Kind::Possible(it), Kind::Present(None)) if it.constant => {}
                (Kind::Present(Some(a)), Kind::Present(Some(b))) => arguments.push((a, b)),
                (Kind::Possible(it), Kind::Present(Some(b))) if !it.constant => arguments.push((it.arguments[0], b)),
                (Kind::Present(_), Kind::Present(_)) => return Err(Mismatch::new(a, b, Reason::TagArguments(name))),
                _ => return Ok(false),
            }
        }
        arguments.into_iter().try_for_each(|(a, b)| self.check(a, b))?;
        Ok(true)
    }

    /// Rows that end in bound variables have the same tags, but the arguments of those may vary.
    fn bound_variants(&mut self, sub: &Row, sup: &Row) -> Result<bool, Mismatch> {
        let types = self.types;
        let tags = align(&sub.tags, &sup.tags);
        let arguments = |&(_, a, b): &(_, Type, Type)| match (types.kind(a), types.kind(b)) {
            (Kind::Present(a), Kind::Present(b)) if a.is_some() == b.is_some() => Some(a.zip(b)),
            (Kind::Possible(a), Kind::Possible(b)) if a.constant == b.constant => {
                match (&*a.arguments, &*b.arguments) {
                    ([], []) => Some(None),
                    (&[a], &[b]) => Some(Some((a, b))),
                    _ => None,
                }
            }
            _ => None,
        };
        let same_tags = sub.closed == sup.closed && tags.left.is_empty() && tags.right.is_empty();
        let Some(pairs) = tags.both.iter().map(arguments).collect::<Option<Vec<_>>>().filter(|_| same_tags) else {
            return Ok(false);
        };
        self.constraints.push((sub.rest, sup.rest));
        pairs.into_iter().flatten().try_for_each(|(a, b)| self.check(a, b))?;
        Ok(true)
    }
}

/// How much further widening goes. It counts down, by turns, at an abbreviation and at an object or variant, so that
/// two layers of named types are opened and a recursive type does not unfold for ever.
#[derive(Clone, Copy)]
struct Budget(u8);

impl Budget {
    fn after_abbreviation(self) -> Self {
        Self(if self.0.is_multiple_of(2) { self.0.saturating_sub(1) } else { self.0 })
    }

    fn after_row(self) -> Self {
        Self(self.0 & !1)
    }
}

struct Widener<'t> {
    types: &'t Types<'t>,
    /// The nodes that are being widened, each with the node that will hold the result if it is an object.
    enclosing: Vec<(Type, Option<Type>)>,
    expansions: Expansions,
}

impl Widener<'_> {
    /// The most general subtype, or supertype if not `down`. Nothing if that is the type itself.
    fn widen(&mut self, ty: Type, down: bool, budget: Budget) -> Option<Type> {
        let types = self.types;
        let ty = types.find(ty);
        if let Some(&(_, result)) = self.enclosing.iter().find(|entry| entry.0 == ty) {
            return result.filter(|_| down);
        }
        let result = (down && matches!(types.kind(ty), Kind::Object(..))).then(|| types.variable());
        self.enclosing.push((ty, result));
        let widened = deep(|| self.structure(ty, down, budget));
        self.enclosing.pop();
        if let Some(result) = result {
            types.link(result, widened.unwrap_or(ty));
        }
        widened
    }

    /// Rebuilds a node from its children, each widened in the direction that `direction` gives for its index.
    fn children(&mut self, kind: &Kind, budget: Budget, direction: impl Fn(usize) -> Option<bool>) -> Option<Kind> {
        let (mut index, mut changed) = (0, false);
        let kind = kind.map_children(|child| {
            let widened = direction(index).and_then(|down| self.widen(child, down, budget));
            index += 1;
            changed |= widened.is_some();
            widened.unwrap_or(child)
        });
        changed.then_some(kind)
    }

    fn structure(&mut self, ty: Type, down: bool, budget: Budget) -> Option<Type> {
        let types = self.types;
        let kind = types.kind(ty);
        let widened = match &kind {
            Kind::Arrow(Arrow { .. }) => self.children(&kind, budget, |index| Some(down == (index == 1)))?,
            Kind::Tuple(_) | Kind::Poly(..) => self.children(&kind, budget, |_| Some(down))?,
            Kind::Named(path, arguments) => {
                if let Some(object) = (down && budget.0 > 0).then(|| self.object_of_class(*path, arguments)).flatten() {
                    return self.widen(object, down, budget.after_abbreviation());
                }
                let expansion = self.expansions.once(types, ty).filter(|&it| budget.0 > 0 && !types.is_private_row(it));
                if let Some(expansion) = expansion {
                    let is_recursive = self.enclosing.iter().any(|entry| types.same(entry.0, expansion));
                    return self.widen(expansion, down, budget.after_abbreviation()).filter(|_| !is_recursive);
                }
                let variances = types.variances(*path, arguments.len());
                let widened = |(&argument, variance): (&Type, &Variance)| match (variance.positive, variance.negative) {
                    (true, true) => None,
                    // A parameter that the type does not use may be anything.
                    (false, false) => Some(types.variable()),
                    (positive, _) => self.widen(argument, down == positive, budget),
                };
                let widened: Vec<_> = arguments.iter().zip(&variances).map(widened).collect();
                let all: Vec<_> = widened.iter().zip(arguments.iter()).map(|(new, &old)| new.unwrap_or(old)).collect();
                return widened.iter().any(Option::is_some).then(|| types.named(*path, &all));
            }
            Kind::Object(..) if types.open_rest(ty).is_none() => {
                let object = types.methods(ty)?;
                self.children(&Kind::Object(object.methods, object.rest), budget.after_row(), |_| Some(down))?
            }
            Kind::End if down => Kind::Variable(None),
            Kind::Variant(_) if budget.0 > 0 && types.open_rest(ty).is_none() => {
                return Some(self.variant(&types.row(ty)?, down, budget.after_row()));
            }
            _ => return None,
        };
        Some(types.make(widened))
    }

    /// The type of a class's objects, which is recursive only where the class mentions the type of self. Other
    /// occurrences of the same type stay as they are in a subclass, and so must not widen with it.
    fn object_of_class(&self, path: Path, arguments: &[Type]) -> Option<Type> {
        let types = self.types;
        let class = types.class_type(path).filter(|class| types.is_generic(class.body.self_type))?;
        let object = types.expand(types.apply(path, &class.parameters, class.body.self_type, arguments, types.level()));
        types.set_kind(types.open_rest(object)?, Kind::End);
        Some(object)
    }

    fn variant(&mut self, row: &Row, down: bool, budget: Budget) -> Type {
        let types = self.types;
        let tags = row.tags.iter().filter_map(|&(name, tag)| {
            let Kind::Present(argument) = types.kind(tag) else { return None };
            let argument = argument.map(|ty| self.widen(ty, down, budget).unwrap_or(ty));
            let arguments = types.list(argument.as_slice());
            let possible = Kind::Possible(Possible { constant: argument.is_none(), arguments, matched: false });
            Some((name, types.make(if down { possible } else { Kind::Present(argument) })))
        });
        types.variant(tags.collect(), types.variable(), down)
    }
}
