//! The type that a place calls for, why it does, and the error when a term has another.

use pannier_base::{Diagnostic, Span};

use super::{Context, Result};
use crate::types::{ArgumentLabel, Kind, Mismatch, Predefined, Type, Types};

#[derive(Clone, Copy)]
pub(crate) struct Expected {
    pub ty: Type,
    pub origin: Origin,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Unknown,
    /// A rule of the language, as the end of the sentence "That is because it is ...".
    Rule(&'static str),
    /// Another piece of source, and what to say about it.
    Source(Span, &'static str),
}

impl From<Type> for Expected {
    fn from(ty: Type) -> Self {
        Self { ty, origin: Origin::Unknown }
    }
}

impl Expected {
    pub fn by_rule(types: &Types, predefined: Predefined, rule: &'static str) -> Self {
        Self { ty: types.as_declared(types.predefined(predefined, &[])), origin: Origin::Rule(rule) }
    }

    pub fn by_source(ty: Type, span: Span, text: &'static str) -> Self {
        Self { ty, origin: Origin::Source(span, text) }
    }

    pub fn by_annotation(ty: Type, span: Span) -> Self {
        Self::by_source(ty, span, "expected because of this annotation")
    }

    /// What is expected of a part, for the same reason.
    pub fn part(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    /// What is expected of a later branch, whose type the one at `first` decides if nothing else has.
    pub fn like(self, types: &Types, first: Span, text: &'static str) -> Self {
        if types.is_variable(self.ty) { Self::by_source(self.ty, first, text) } else { self }
    }

    /// Unifies with the type of the expression at `span`.
    pub fn meet(self, types: &Types, found: Type, span: Span) -> Result<()> {
        types.unify(found, types.instance(self.ty)).map_err(|mismatch| self.refusal(types, &mismatch, span))
    }

    #[cold]
    fn refusal(self, types: &Types, mismatch: &Mismatch, span: Span) -> Diagnostic {
        let mut error = mismatch.diagnostic(types, span, "This has type", "but the expected type is");
        error.notes.extend(hint(types, mismatch).map(str::to_owned));
        self.explain(error)
    }

    /// Adds to an error where the expectation came from.
    pub fn explain(self, error: Diagnostic) -> Diagnostic {
        match self.origin {
            Origin::Unknown => error,
            Origin::Rule(rule) => error.note(format!("That is because it is {rule}.")),
            Origin::Source(span, text) => error.label(span, text),
        }
    }
}

/// The fix for a mismatch that has a usual cause.
fn hint(types: &Types, mismatch: &Mismatch) -> Option<&'static str> {
    let fits = |a, b| !types.is_variable(a) && types.probe(|| types.unify(a, b).is_ok());
    let is = |ty, predefined: Predefined| types.head(ty).path() == Some(predefined.path());
    let (found, expected) = (mismatch.found, mismatch.expected);
    match types.head(found) {
        Kind::Arrow(arrow) if !matches!(types.head(expected), Kind::Arrow(_) | Kind::Variable(_)) => {
            let takes_unit = arrow.label == ArgumentLabel::None && is(arrow.parameter, Predefined::Unit);
            Some(match takes_unit && fits(arrow.result, expected) {
                true => "It is a function: call it with ().",
                false => "It is a function: some of its arguments may be missing.",
            })
        }
        Kind::Named(path, content) if types.paths.show(path) == "ref" && content.len() == 1 => {
            fits(content[0], expected).then_some("It is a reference: read it with !.")
        }
        _ if is(found, Predefined::Int) && is(expected, Predefined::Float) => {
            Some("A float is written with a dot, as in 1. and +., and float_of_int converts an integer.")
        }
        _ if is(found, Predefined::Float) && is(expected, Predefined::Int) => {
            Some("Arithmetic on floats is written +. -. *. /., and int_of_float converts a float.")
        }
        _ => None,
    }
}

/// Unifies the type of the pattern at `span` with that of the values that it is to match.
pub(super) fn meet_pattern(cx: &Context, found: Type, expected: Type, span: Span) -> Result<()> {
    let types = cx.types;
    types.unify(found, types.instance(expected)).map_err(|mismatch| pattern_refusal(types, &mismatch, span))
}

#[cold]
pub(super) fn pattern_refusal(types: &Types, mismatch: &Mismatch, span: Span) -> Diagnostic {
    let but = "but the matched value has type";
    mismatch.diagnostic(types, span, "This pattern has type", but)
}
