//! How a type constructor depends on a parameter.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variance {
    /// The parameter may occur covariantly.
    pub positive: bool,
    /// The parameter may occur contravariantly, or under something mutable.
    pub negative: bool,
    /// It may occur to the left of an arrow or under something mutable, at any depth. The relaxed value restriction
    /// does not generalise such a variable, even where two negations cancel.
    pub weak: bool,
    /// Equal applications of the constructor have equal arguments here.
    pub injective: bool,
    /// It certainly occurs in an invariant place.
    pub invariant: bool,
}

impl Variance {
    pub const UNUSED: Self = Self { positive: false, negative: false, weak: false, injective: false, invariant: false };
    pub const COVARIANT: Self = Self { positive: true, injective: true, ..Self::UNUSED };
    pub const CONTRAVARIANT: Self = Self { negative: true, weak: true, injective: true, ..Self::UNUSED };
    pub const INVARIANT: Self = Self { injective: true, invariant: true, ..Self::UNKNOWN };
    /// That of an abstract type with no annotation.
    pub const UNKNOWN: Self = Self { positive: true, negative: true, weak: true, ..Self::UNUSED };

    /// The variance of a parameter that occurs in both ways.
    #[must_use]
    pub fn union(self, other: Self) -> Self {
        Self {
            positive: self.positive || other.positive,
            negative: self.negative || other.negative,
            weak: self.weak || other.weak,
            injective: self.injective || other.injective,
            invariant: self.invariant || other.invariant,
        }
    }

    /// The variance of a place that has variance `inner` within a place of this variance.
    #[must_use]
    pub fn compose(self, inner: Self) -> Self {
        let occurs = |it: Self| it.positive || it.negative;
        let invariant = self.invariant && inner.injective || self.injective && inner.invariant;
        Self {
            positive: invariant || self.positive && inner.positive || self.negative && inner.negative,
            negative: invariant || self.positive && inner.negative || self.negative && inner.positive,
            weak: invariant || self.weak && occurs(inner) || occurs(self) && inner.weak,
            injective: self.injective && inner.injective,
            invariant,
        }
    }
}

impl super::Types<'_> {
    /// The variance of each of the `arity` parameters of a type constructor.
    pub fn variances(&self, path: super::Path, arity: usize) -> Vec<Variance> {
        let mut variances = self.declaration(path).map(|it| it.variance.clone()).unwrap_or_default();
        variances.resize(arity, Variance::UNKNOWN);
        variances
    }
}
