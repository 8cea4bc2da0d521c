//! Whether two types could be equal once the abstract types in them are known. A GADT's case is impossible only
//! where they could not.

use pannier_base::deep;

use super::expand::Expansions;
use super::rows::align;
use super::walk::Seen;
use super::{Kind, Path, PathKind, Row, Type, Types};
use crate::declaration::Definition;

impl Types<'_> {
    pub fn could_be_equal(&self, a: Type, b: Type) -> bool {
        Compatibility { types: self, seen: Seen::default(), expansions: Expansions::revealing() }.check(a, b)
    }
}

struct Compatibility<'t> {
    types: &'t Types<'t>,
    seen: Seen<(Type, Type)>,
    expansions: Expansions,
}

impl Compatibility<'_> {
    fn check(&mut self, a: Type, b: Type) -> bool {
        let types = self.types;
        let (a, b) = (self.expansions.head(types, a), self.expansions.head(types, b));
        a == b || !self.seen.enter((a, b)) || deep(|| self.heads(a, b))
    }

    fn all(&mut self, a: &[Type], b: &[Type]) -> bool {
        a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.check(a, b))
    }

    fn heads(&mut self, a: Type, b: Type) -> bool {
        let types = self.types;
        match (types.kind(a), types.kind(b)) {
            (Kind::Variable(_), _) | (_, Kind::Variable(_)) => true,
            (Kind::Named(p, left), Kind::Named(q, right)) if p == q => {
                let pairs = left.iter().zip(right.iter()).zip(types.variances(p, left.len()));
                pairs.into_iter().all(|((&a, &b), variance)| !variance.injective || self.check(a, b))
            }
            (Kind::Named(path, _), _) if types.may_hide_anything(path) => self.may_stand_for(a, b),
            (_, Kind::Named(path, _)) if types.may_hide_anything(path) => self.may_stand_for(b, a),
            (Kind::Named(p, left), Kind::Named(q, right)) => self.definitions(p, q) && self.all(&left, &right),
            (Kind::Arrow(a), Kind::Arrow(b)) => {
                (a.label == b.label || !a.label.is_optional() && !b.label.is_optional())
                    && self.all(&[a.parameter, a.result], &[b.parameter, b.result])
            }
            (Kind::Tuple(a), Kind::Tuple(b)) => self.all(&a, &b),
            (Kind::Poly(_, a), Kind::Poly(_, b)) => self.check(a, b),
            (Kind::Variant(a), Kind::Variant(b)) => self.rows(&types.whole_row(&a), &types.whole_row(&b)),
            (Kind::Object(..), Kind::Object(..)) => self.objects(a, b),
            (Kind::Package(..), Kind::Package(..)) | (Kind::Universal(_), Kind::Universal(_)) => true,
            (Kind::End, Kind::End) => true,
            _ => false,
        }
    }

    /// An abstract type can have the variable of an enclosing binder only by way of an argument.
    fn may_stand_for(&self, hidden: Type, other: Type) -> bool {
        let types = self.types;
        let has_universal = |ty| types.free_universal(ty).is_some();
        let is_abstract = |path| types.may_hide_anything(path);
        has_universal(hidden) || !has_universal(other) || types.mentions(other, is_abstract)
    }

    /// Two datatypes with different paths may be one type, re-exported behind a signature, if they look alike.
    fn definitions(&mut self, p: Path, q: Path) -> bool {
        let types = self.types;
        let (Some(a), Some(b)) = (types.declaration(p), types.declaration(q)) else { return true };
        let is_plain = |path| matches!(types.paths.kind(path), PathKind::Local(_) | PathKind::Predefined(_));
        if is_plain(p) && is_plain(q) {
            return false;
        }
        match (&a.definition, &b.definition) {
            (Definition::Variant(a), Definition::Variant(b)) => {
                a.len() == b.len()
                    && a.iter().zip(b).all(|(a, b)| {
                        (a.name, a.generalized) == (b.name, b.generalized)
                            && self.all(&a.arguments, &b.arguments)
                            && (!a.generalized || self.check(a.result, b.result))
                    })
            }
            (Definition::Record(a), Definition::Record(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| (a.name, a.mutable) == (b.name, b.mutable) && self.check(a.ty, b.ty))
            }
            (Definition::Extensible, Definition::Extensible) => true,
            _ => false,
        }
    }

    fn objects(&mut self, a: Type, b: Type) -> bool {
        let types = self.types;
        let (Some(a), Some(b)) = (types.methods(a), types.methods(b)) else { return false };
        let methods = align(&a.methods, &b.methods);
        let is_closed = |rest| matches!(types.kind(rest), Kind::End);
        (methods.left.is_empty() || !is_closed(b.rest))
            && (methods.right.is_empty() || !is_closed(a.rest))
            && methods.both.iter().all(|&(_, a, b)| self.check(a, b))
    }

    fn rows(&mut self, a: &Row, b: &Row) -> bool {
        let types = self.types;
        let tags = align(&a.tags, &b.tags);
        let has_present = |tags: &[(_, Type)]| tags.iter().any(|tag| matches!(types.kind(tag.1), Kind::Present(_)));
        let lacks_a_tag = b.closed && has_present(&tags.left) || a.closed && has_present(&tags.right);
        !lacks_a_tag
            && tags.both.iter().all(|&(_, a, b)| match (types.kind(a), types.kind(b)) {
                (Kind::Present(a), Kind::Present(b)) => self.all(a.as_slice(), b.as_slice()),
                (Kind::Present(argument), Kind::Possible(it)) | (Kind::Possible(it), Kind::Present(argument)) => {
                    match argument {
                        Some(argument) => !it.constant && it.arguments.iter().all(|&it| self.check(it, argument)),
                        None => it.arguments.is_empty(),
                    }
                }
                (Kind::Present(_), _) | (_, Kind::Present(_)) => false,
                _ => true,
            })
    }
}
