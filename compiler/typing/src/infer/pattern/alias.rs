//! The type of `x` in `p as x`. It is that of the value which `p` would build, and so may be more general than the
//! matched type: `None as x` is an option of anything, and `` `A as x`` has no other tag.

use pannier_base::{Span, deep};
use rustc_hash::FxHashMap;

use crate::Result;
use crate::infer::expected::pattern_refusal;
use crate::infer::record::all_labels;
use crate::tree::{Pattern, PatternKind};
use crate::types::{Kind, Type, Types};

/// `annotations` has the types that are written on parts of the pattern.
pub(super) fn rebuilt_type(types: &Types, annotations: &FxHashMap<Span, Type>, pattern: &Pattern) -> Result<Type> {
    let rebuild = |part: &Pattern| deep(|| rebuilt_type(types, annotations, part));
    let unify = |found, expected| types.unify(found, expected).map_err(|it| pattern_refusal(types, &it, pattern.span));
    let written = annotations.get(&pattern.span).map(|&written| types.instance(written));
    if let Some(written) = written.filter(|&written| types.variables(&[written]).is_empty()) {
        return Ok(written);
    }
    let ty = match &pattern.kind {
        PatternKind::Alias(inner, _) => rebuild(inner)?,
        PatternKind::Tuple(parts) => types.tuple(&parts.iter().map(rebuild).collect::<Result<Vec<_>>>()?),
        PatternKind::Construct(it, parts) if !it.constructor.private && it.constructor.existentials.is_empty() => {
            let (arguments, result) = types.instance_of_constructor(&it.constructor);
            parts.iter().zip(arguments).try_for_each(|(part, argument)| unify(rebuild(part)?, argument))?;
            result
        }
        PatternKind::Variant(name, argument) => {
            let tag = types.make(Kind::Present(argument.as_deref().map(rebuild).transpose()?));
            types.variant(vec![(*name, tag)], types.variable(), false)
        }
        PatternKind::Record(fields) if !fields[0].0.private => {
            let ty = types.variable();
            for label in all_labels(types, &fields[0].0) {
                let (content, record) = types.instance_of_label(&label);
                unify(record, ty)?;
                let is_rebuilt = !label.mutable && !matches!(types.kind(content), Kind::Poly(..));
                match fields.binary_search_by_key(&label.index, |field| field.0.index) {
                    Ok(position) if is_rebuilt => unify(rebuild(&fields[position].1)?, content)?,
                    _ => {
                        let (kept, matched) = types.instance_of_label(&label);
                        unify(matched, pattern.ty).and_then(|()| unify(kept, content))?;
                    }
                }
            }
            ty
        }
        PatternKind::Or(sides) => {
            let ty = types.variable();
            sides.iter().try_for_each(|side| {
                types.unify(rebuild(side)?, ty).map_err(|it| pattern_refusal(types, &it, side.span))
            })?;
            ty
        }
        _ => pattern.ty,
    };
    written.map_or(Ok(ty), |written| unify(ty, written).map(|()| written))
}
