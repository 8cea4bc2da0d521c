//! Writes patterns.

use pannier_base::{Span, deep};

use super::{By, NOTHING, Write, Writer, each, implicit, list_constructor};
use crate::ast::*;
use crate::binary::tags::Ppat;

impl Write for Pattern {
    fn write(&self, w: &mut Writer) {
        deep(|| w.record(&[&self.kind, &self.span, &self.inner_spans, &self.attributes]));
    }
}

impl Write for PatternKind {
    fn write(&self, w: &mut Writer) {
        match self {
            Self::Any => w.out.int(0),
            Self::Variable(name) => w.block(Ppat::Var, &[name]),
            Self::Alias(inner, name) => w.block(Ppat::Alias, &[inner, name]),
            Self::Constant(literal) => w.block(Ppat::Constant, &[literal]),
            Self::Range(ends) => w.block(Ppat::Interval, &[&ends[0], &ends[1]]),
            Self::Tuple(parts) => w.block(Ppat::Tuple, &[parts]),
            Self::Construct { constructor, existentials, argument } => {
                let argument = argument.as_ref().map(|argument| (each(existentials, Ident::write), argument));
                w.block(Ppat::Construct, &[constructor, &argument]);
            }
            Self::List(elements, end) => list(w, elements, *end),
            Self::Variant(tag, argument) => w.block(Ppat::Variant, &[&tag.name, argument]),
            Self::Record { fields, open } => w.block(Ppat::Record, &[fields, open]),
            Self::Array(elements) => w.block(Ppat::Array, &[elements]),
            Self::Or(sides) => alternatives(w, sides),
            Self::Constraint(inner, ty) => w.block(Ppat::Constraint, &[inner, ty]),
            Self::Tags(name) => w.block(Ppat::Type, &[name]),
            Self::Lazy(inner) => w.block(Ppat::Lazy, &[inner]),
            Self::Unpack(name) => w.block(Ppat::Unpack, &[name]),
            Self::Exception(inner) => w.block(Ppat::Exception, &[inner]),
            Self::Effect(effect, continuation) => w.block(Ppat::Effect, &[effect, continuation]),
            Self::Open(path, inner) => w.block(Ppat::Open, &[path, inner]),
            Self::Extension(extension) => w.block(Ppat::Extension, &[extension]),
        }
    }
}

/// `[a; b]` is `a :: b :: []`, where each tail is a ghost that runs to the closing bracket.
fn list(w: &mut Writer, elements: &[Pattern], end: Span) {
    let span_of = |elements: &[Pattern]| elements.first().map_or(end, |first| first.span.to(end).as_ghost());
    let [first, rest @ ..] = elements else {
        return w.block(Ppat::Construct, &[&list_constructor("[]", end), NOTHING]);
    };
    let tail = implicit(span_of(rest), |w| deep(|| list(w, rest, end)));
    let pair = implicit(span_of(elements), |w| w.block(Ppat::Tuple, &[&vec![first as &dyn Write, &tail]]));
    w.block(Ppat::Construct, &[&list_constructor("::", span_of(elements)), &Some((NOTHING, pair))]);
}

/// `a | b | c` is `(a | b) | c`.
fn alternatives(w: &mut Writer, sides: &[Pattern]) {
    let (earlier, last) = sides.split_at(sides.len() - 1);
    let left = By(|w| match earlier {
        [first, .., previous] => {
            let end = previous.attributes.iter().fold(previous.span.end, |end, it| end.max(it.span.end));
            let span = Span { end, ghost: false, ..first.span };
            implicit(span, |w| deep(|| alternatives(w, earlier))).write(w);
        }
        _ => earlier[0].write(w),
    });
    w.block(Ppat::Or, &[&left, &last[0]]);
}

impl Write for FieldPattern {
    fn write(&self, w: &mut Writer) {
        w.record(&[&self.label, &self.pattern]);
    }
}
