//! Reads patterns.

use pannier_base::{Span, deep};

use super::{NOTHING, Read, Reader, Result, Simple, Value, at_least};
use crate::ast::*;
use crate::binary::tags::Ppat;

impl Read for Pattern {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        let (kind, span, inner_spans, attributes) = r.fields(value)?;
        let kind = if kind == NOTHING { PatternKind::Any } else { deep(|| pattern_kind(r, kind, span))? };
        Ok(Self { kind, span, inner_spans, attributes })
    }
}

fn pattern_kind(r: &mut Reader, it: Value, span: Span) -> Result<PatternKind> {
    use PatternKind as P;
    match r.tag(it)? {
        Ppat::Var => r.only(it).map(P::Variable),
        Ppat::Alias => r.fields(it).map(|(inner, name)| P::Alias(inner, name)),
        Ppat::Constant => r.only(it).map(P::Constant),
        Ppat::Interval => r.fields(it).map(|(first, last)| P::Range(Box::new([first, last]))),
        Ppat::Tuple => at_least(2, r.only(it)?, span, "a tuple of fewer than two components").map(P::Tuple),
        Ppat::Construct => match r.list(it, Ppat::Construct, Ppat::Tuple, without_existentials)? {
            Some((elements, end)) => Ok(P::List(elements, end)),
            None => r.fields(it).map(|(Simple(constructor), argument): (_, Option<(Vec<_>, _)>)| {
                let (existentials, argument) = argument.unzip();
                P::Construct { constructor, existentials: existentials.unwrap_or_default().into(), argument }
            }),
        },
        Ppat::Variant => r.fields(it).map(|(name, argument)| P::Variant(Ident { name, span }, argument)),
        Ppat::Record => {
            let (fields, open) = r.fields(it)?;
            Ok(P::Record { fields: at_least(1, fields, span, "a record without fields")?, open })
        }
        Ppat::Array => r.only(it).map(P::Array),
        Ppat::Or => alternatives(r, it),
        Ppat::Constraint => r.fields(it).map(|(inner, ty)| P::Constraint(inner, ty)),
        Ppat::Type => r.only(it).map(P::Tags),
        Ppat::Lazy => r.only(it).map(P::Lazy),
        Ppat::Unpack => r.only(it).map(P::Unpack),
        Ppat::Exception => r.only(it).map(P::Exception),
        Ppat::Effect => r.fields(it).map(|(effect, continuation)| P::Effect(effect, continuation)),
        Ppat::Extension => r.only(it).map(P::Extension),
        Ppat::Open => r.fields(it).map(|(Simple(path), inner)| P::Open(path, inner)),
    }
}

fn without_existentials(r: &Reader, argument: Value) -> Option<Value> {
    let [NOTHING, pattern] = r.parts(argument)? else { return None };
    Some(pattern)
}

/// Flattens `(a | b) | c`.
fn alternatives(r: &mut Reader, it: Value) -> Result<PatternKind> {
    let (mut left, last) = r.fields(it)?;
    let mut sides = vec![last];
    while let Some([earlier, side]) = r.undecorated(left).and_then(|kind| r.arguments(kind, Ppat::Or)) {
        sides.push(side);
        left = earlier;
    }
    sides.push(left);
    sides.into_iter().rev().map(|side| r.get(side)).collect::<Result<_>>().map(PatternKind::Or)
}

impl Read for FieldPattern {
    fn read(r: &mut Reader, value: Value) -> Result<Self> {
        r.fields(value).map(|(Simple(label), pattern)| Self { label, pattern })
    }
}
