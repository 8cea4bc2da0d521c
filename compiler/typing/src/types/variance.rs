//! How a type constructor depends on a parameter.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Variance {
    /// The parameter may occur covariantly.
    pub positive: bool,
    /// The parameter may occur contravariantly, or under something mutable.
    pub negative: bool,
    /// The relaxed value restriction does not generalise a variable here. Left of an arrow is such a place, even where
    /// two negations cancel, unless a variant or a record hides the arrow.
    pub weak: bool,
    /// Equal applications of the constructor have equal arguments here.
    pub injective: bool,
    /// It occurs covariantly, whatever the abstract types on the way stand for.
    pub surely_positive: bool,
    pub surely_negative: bool,
}

impl Variance {
    pub const UNUSED: Self = Self {
        positive: false,
        negative: false,
        weak: false,
        injective: false,
        surely_positive: false,
        surely_negative: false,
    };
    pub const COVARIANT: Self = Self { positive: true, surely_positive: true, injective: true, ..Self::UNUSED };
    pub const CONTRAVARIANT: Self =
        Self { negative: true, surely_negative: true, weak: true, injective: true, ..Self::UNUSED };
    pub const INVARIANT: Self = Self { injective: true, surely_positive: true, surely_negative: true, ..Self::UNKNOWN };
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
            surely_positive: self.surely_positive || other.surely_positive,
            surely_negative: self.surely_negative || other.surely_negative,
        }
    }

    /// The variance of a place that has variance `inner` within a place of this variance.
    #[must_use]
    pub fn compose(self, inner: Self) -> Self {
        let occurs = |it: Self| it.positive || it.negative;
        let invariant = self.surely_positive && self.surely_negative && inner.injective;
        Self {
            positive: invariant || self.positive && inner.positive || self.negative && inner.negative,
            negative: invariant || self.positive && inner.negative || self.negative && inner.positive,
            weak: invariant || self.weak && occurs(inner) || occurs(self) && inner.weak,
            injective: self.injective && inner.injective,
            surely_positive: invariant
                || self.surely_positive && inner.surely_positive
                || self.surely_negative && inner.surely_negative,
            surely_negative: invariant
                || self.surely_positive && inner.surely_negative
                || self.surely_negative && inner.surely_positive,
        }
    }

    /// Whether a type that certainly has this variance may be used with the variance `used`.
    pub fn guarantees(self, used: Self) -> bool {
        used.positive <= self.surely_positive && used.negative <= self.surely_negative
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
