//! Unification of objects and of polymorphic variants. Each side's rest takes what only the other side has, and then
//! what they both have is unified.

use pannier_base::Name;
use rustc_hash::FxHashMap;

use super::rows::{Alignment, align, tag_hash};
use super::unify::{Mode, Outcome, Unifier};
use super::{Kind, Mismatch, Possible, Reason, Row, Side, Type};

/// One side of a unification of variants.
struct Variant {
    side: Side,
    row: Row,
    /// Nothing about the row may change.
    rigid: bool,
    /// It has lost a possible tag, or one has become present.
    narrowed: bool,
}

impl Unifier<'_> {
    pub fn objects(&mut self, a: Type, b: Type) -> Outcome {
        let types = self.types;
        let (Some(left), Some(right)) = (types.methods(a), types.methods(b)) else { return Ok(()) };
        let methods = align(&left.methods, &right.methods);
        let fail = |reason| Mismatch::new(a, b, reason);
        self.check_hashes(&methods).map_err(fail)?;
        let refining = matches!(self.mode, Mode::Refine(_));
        for (side, rest, gained) in
            [(Side::Found, left.rest, &methods.right), (Side::Expected, right.rest, &methods.left)]
        {
            let can_grow = self.is_flexible(rest) && left.rest != right.rest;
            let may_have = refining && matches!(types.kind(rest), Kind::Named(..));
            if let Some(&(name, _)) = gained.first().filter(|_| !can_grow && !may_have) {
                return Err(fail(Reason::NoMethod(side, name)));
            }
        }
        self.share_level([(a, left.rest), (b, right.rest)]).map_err(fail)?;
        let level = types.level_of(left.rest).min(types.level_of(right.rest));
        let shared = match (methods.left.is_empty(), methods.right.is_empty()) {
            (true, _) => right.rest,
            (_, true) => left.rest,
            _ => types.make_at(level, Kind::Variable(None)),
        };
        let extended = |gained: Vec<(Name, Type)>, like: Type| match gained.is_empty() {
            true => shared,
            false => types.make_at(types.level_of(like), Kind::Object(gained.into(), shared)),
        };
        // A side that gains nothing and already ends in the shared rest has nothing to meet, not even under a renaming.
        let count = if methods.left.is_empty() { 1 } else { 2 };
        let rests = [(left.rest, extended(methods.right, b)), (extended(methods.left, a), right.rest)];
        for (found, expected) in rests.into_iter().take(count) {
            self.unify(found, expected).map_err(|mismatch| fail(mismatch.reason.of_rests()))?;
        }
        if types.open_selves.borrow().iter().any(|it| types.open_rest(it.0).is_none()) {
            return Err(fail(Reason::ClosesSelf));
        }
        methods.both.iter().try_for_each(|&(_, a, b)| self.unify(a, b))
    }

    /// An open row is one type wherever its variable occurs. So if that is outside a GADT's case, the row's fields
    /// cannot rely on the case's equations. Takes each row with its rest.
    fn share_level(&self, rows: [(Type, Type); 2]) -> Result<(), Reason> {
        let types = self.types;
        if self.mode != Mode::Unify || types.equation_count() == 0 {
            return Ok(());
        }
        let is_open = |&(ty, rest): &(Type, Type)| types.is_variable(rest) && types.open_rest(ty).is_some();
        rows.into_iter().filter(is_open).try_for_each(|(ty, rest)| types.lower(ty, types.level_of(rest)))
    }

    /// At run time a tag or a method is its hash, so two that share one cannot come together in a row.
    fn check_hashes(&self, fields: &Alignment) -> Result<(), Reason> {
        let mut sides = [&fields.left, &fields.right];
        sides.sort_by_key(|side| side.len());
        if sides[0].is_empty() || self.is_hypothetical {
            return Ok(());
        }
        let hashes: FxHashMap<_, _> = sides[0].iter().map(|&(name, _)| (tag_hash(&name), name)).collect();
        let clash = sides[1].iter().find_map(|&(name, _)| Some(Reason::SameHash(*hashes.get(&tag_hash(&name))?, name)));
        clash.map_or(Ok(()), Err)
    }

    fn variant(&self, side: Side, ty: Type) -> Option<Variant> {
        let types = self.types;
        let mut row = types.row(ty)?;
        if types.is_settled(&row) && types.is_variable(row.rest) && !self.is_flexible(row.rest) {
            row.rest = types.make_at(types.level_of(ty), Kind::End);
        }
        let rigid = !self.is_flexible(row.rest) && !matches!(types.kind(row.rest), Kind::End);
        Some(Variant { side, row, rigid, narrowed: false })
    }

    pub fn variants(&mut self, a: Type, b: Type) -> Outcome {
        let types = self.types;
        let (Some(mut left), Some(mut right)) = (self.variant(Side::Found, a), self.variant(Side::Expected, b)) else {
            return Ok(());
        };
        let fail = |reason| Mismatch::new(a, b, reason);
        if let Mode::Refine(scope) = self.mode
            && (left.rigid || right.rigid)
            && !types.equal(a, b)
        {
            // An abstract row may hide any tags, and its equation could tell the case nothing that it may use.
            let frozen = types.freeze(a, scope).and_then(|()| types.freeze(b, scope));
            return frozen.and(types.could_be_equal(a, b).then_some(()).ok_or(Reason::Different)).map_err(fail);
        }
        let tags = align(&left.row.tags, &right.row.tags);
        self.check_hashes(&tags).map_err(fail)?;
        self.share_level([(a, left.row.rest), (b, right.row.rest)]).map_err(fail)?;
        let is_live = |tag: Type| !matches!(types.kind(tag), Kind::Absent);
        let has_tags = |it: &Variant| it.row.tags.iter().any(|tag| is_live(tag.1));
        if left.row.closed && right.row.closed && has_tags(&left) && has_tags(&right) {
            tags.both.iter().find(|tag| is_live(tag.1) && is_live(tag.2)).ok_or(fail(Reason::NoCommonTag))?;
        }
        let for_right = self.offer(&mut left, &tags.left, &right).map_err(fail)?;
        let for_left = self.offer(&mut right, &tags.right, &left).map_err(fail)?;
        let mut arguments = Vec::new();
        for &(name, found, expected) in &tags.both {
            self.tags(name, (&mut left, found), (&mut right, expected), &mut arguments).map_err(fail)?;
        }
        self.join_rests((&left, for_left), (&right, for_right)).map_err(|mismatch| fail(mismatch.reason.of_rests()))?;
        arguments.into_iter().try_for_each(|(a, b)| self.unify(a, b))
    }

    /// Of the tags that only `owner` has, gives those that `other` gains, and removes those that it forbids.
    fn offer(&self, owner: &mut Variant, tags: &[(Name, Type)], other: &Variant) -> Result<Vec<(Name, Type)>, Reason> {
        let types = self.types;
        let mut gained = Vec::new();
        for &(name, tag) in tags {
            match types.kind(tag) {
                Kind::Absent => {}
                Kind::Possible(it) if other.row.closed && !owner.rigid && !it.matched => {
                    types.set_kind(tag, Kind::Absent);
                    owner.narrowed = true;
                }
                _ if other.row.closed || other.rigid => return Err(Reason::NoTag(other.side, name)),
                _ => gained.push((name, tag)),
            }
        }
        Ok(gained)
    }

    /// Reconciles two states of one tag, and adds to `pairs` the arguments that must then be unified.
    fn tags(
        &mut self,
        name: Name,
        (left, a): (&mut Variant, Type),
        (right, b): (&mut Variant, Type),
        pairs: &mut Vec<(Type, Type)>,
    ) -> Result<(), Reason> {
        let types = self.types;
        match (types.kind(a), types.kind(b)) {
            (Kind::Absent, Kind::Absent) | (Kind::Present(None), Kind::Present(None)) => {}
            (Kind::Present(Some(a)), Kind::Present(Some(b))) => pairs.push((a, b)),
            (Kind::Present(_), Kind::Present(_)) => return Err(Reason::TagArguments(name)),
            (Kind::Possible(p), Kind::Possible(q)) => self.possibilities(name, (left, a, &p), (right, b, &q), pairs)?,
            (Kind::Possible(it), _) => self.decide(name, (left, a, &it), (right.side, b), |a, b| pairs.push((a, b)))?,
            (_, Kind::Possible(it)) => self.decide(name, (right, b, &it), (left.side, a), |b, a| pairs.push((a, b)))?,
            (Kind::Absent, _) => return Err(Reason::NoTag(left.side, name)),
            _ => return Err(Reason::NoTag(right.side, name)),
        }
        Ok(())
    }

    /// Makes a possible tag present or absent, as it is on the other side.
    fn decide(
        &mut self,
        name: Name,
        (owner, tag, possible): (&mut Variant, Type, &Possible),
        (other_side, decided): (Side, Type),
        mut pair: impl FnMut(Type, Type),
    ) -> Result<(), Reason> {
        match self.types.kind(decided) {
            Kind::Absent if owner.rigid || possible.matched => return Err(Reason::NoTag(other_side, name)),
            _ if owner.rigid => return Err(Reason::TagNotCertain(owner.side, name)),
            Kind::Present(None) if !possible.arguments.is_empty() => return Err(Reason::TagArguments(name)),
            Kind::Present(Some(_)) if possible.constant => return Err(Reason::TagArguments(name)),
            Kind::Present(Some(argument)) => possible.arguments.iter().for_each(|&own| pair(own, argument)),
            _ => {}
        }
        owner.narrowed = true;
        self.bind(self.types.find(tag), decided)
    }

    fn possibilities(
        &mut self,
        name: Name,
        (left, a, p): (&Variant, Type, &Possible),
        (right, b, q): (&Variant, Type, &Possible),
        pairs: &mut Vec<(Type, Type)>,
    ) -> Result<(), Reason> {
        let types = self.types;
        let (a, b) = (types.find(a), types.find(b));
        let rigid = left.rigid || right.rigid;
        if rigid || p.matched || q.matched {
            match (&p.arguments[..], &q.arguments[..]) {
                ([], []) => {}
                ([], _) | (_, []) => return Err(Reason::TagArguments(name)),
                _ if p.constant != q.constant => return Err(Reason::TagArguments(name)),
                (ps, qs) if rigid && ps.len() == qs.len() => pairs.extend(ps.iter().copied().zip(qs.iter().copied())),
                // An instance may ask more of an argument than its scheme does.
                (ps, qs) if self.mode == Mode::Match && !left.rigid => pairs.extend(ps.iter().map(|&p| (p, qs[0]))),
                (ps, qs) => pairs.extend(ps.iter().map(|&p| (p, qs[0])).chain(qs[1..].iter().map(|&q| (ps[0], q)))),
            }
        }
        if a == b || left.rigid && right.rigid {
            return Ok(());
        }
        if rigid {
            return if left.rigid { self.bind(b, a) } else { self.bind(a, b) };
        }
        let matched = p.matched || q.matched;
        let mut arguments = p.arguments.to_vec();
        if matched {
            arguments.truncate(1);
        } else {
            // A signature lists a conjunction in OCaml's order: the latest demand first, and repeats too.
            arguments.retain(|&p| !q.arguments.iter().any(|&q| types.find(p) == types.find(q)));
            arguments.splice(..0, q.arguments.iter().copied());
        }
        let merged = Possible { constant: p.constant || q.constant, arguments: types.list(&arguments), matched };
        let merged = types.make_at(types.level_of(a).max(types.level_of(b)), Kind::Possible(merged));
        types.lower(merged, types.level_of(a).min(types.level_of(b)))?;
        types.link(a, merged);
        types.link(b, merged);
        Ok(())
    }

    /// Gives two rows one rest, each through an extension with the tags that it gains.
    fn join_rests(&mut self, left: (&Variant, Vec<(Name, Type)>), right: (&Variant, Vec<(Name, Type)>)) -> Outcome {
        let types = self.types;
        let (a, b) = (left.0.row.rest, right.0.row.rest);
        let closed = left.0.row.closed || right.0.row.closed;
        if let Some(rigid) = [left.0, right.0].into_iter().find(|it| it.rigid && it.row.closed != closed) {
            return Err(Mismatch::new(a, b, Reason::Unbounded(rigid.side)));
        }
        if a == b {
            return Ok(());
        }
        // A row that has changed in any way stops being a plain variable, which tells a check of polymorphism that it
        // was constrained.
        let changed = |it: &Variant, gained: &[_]| !gained.is_empty() || it.narrowed || it.row.closed != closed;
        let shared = match (self.is_flexible(a), self.is_flexible(b)) {
            (false, false) => return self.unify(a, b),
            (false, true) => a,
            (true, false) => b,
            // Expanding a type with a constrained parameter must leave its argument as it is.
            (true, true) if !changed(right.0, &right.1) => b,
            (true, true) => types.make_at(types.level_of(a).min(types.level_of(b)), Kind::Variable(None)),
        };
        let level = types.level_of(a).max(types.level_of(b));
        for (variant, gained) in [left, right] {
            if variant.row.rest != shared {
                let changed = changed(variant, &gained);
                let highest = gained.iter().map(|tag| types.level_of(tag.1)).fold(level, Ord::max);
                let extension =
                    || types.make_at(highest, Kind::Variant(Row { tags: gained.into(), rest: shared, closed }));
                let extension = if changed { extension() } else { shared };
                self.bind(variant.row.rest, extension).map_err(|reason| Mismatch::new(a, b, reason))?;
            }
        }
        Ok(())
    }
}
