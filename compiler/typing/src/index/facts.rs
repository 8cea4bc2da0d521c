//! What an index keeps of a type.

use pannier_base::{Span, UnitPath};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{Declared, Sort, stubs};
use crate::types::{Kind, Type, Types};

/// How far into a type its first named part is sought.
const DEPTH: usize = 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TypeFacts {
    /// With whole paths.
    pub text: String,
    /// As the unit's own source would write it.
    pub written: String,
    pub is_function: bool,
    /// Of the type, or else of its result or its content.
    pub declaration: Option<Declared>,
    /// A pattern for each form that its values take.
    pub forms: Vec<String>,
}

/// Each term with the position of its type among the distinct ones.
pub(super) fn of_terms(
    types: &Types,
    viewer: UnitPath,
    terms: Vec<(Span, Type)>,
) -> (Vec<(Span, u32)>, Vec<TypeFacts>) {
    let (mut by_node, mut by_text, mut all) = (FxHashMap::default(), FxHashMap::default(), Vec::new());
    let mut position = |ty| {
        *by_node.entry(types.find(ty)).or_insert_with(|| {
            *by_text.entry((types.show(ty), declaration(types, ty, DEPTH))).or_insert_with_key(|(text, declaration)| {
                let outer = types.paths.viewer.replace(Some(viewer));
                let (written, forms) = (types.show(ty), stubs::forms(types, ty));
                types.paths.viewer.set(outer);
                let is_function = matches!(types.head(ty), Kind::Arrow(_));
                all.push(TypeFacts { text: text.clone(), written, is_function, declaration: *declaration, forms });
                all.len() as u32 - 1
            })
        })
    };
    (terms.into_iter().map(|(span, ty)| (span, position(ty))).collect(), all)
}

fn declaration(types: &Types, ty: Type, depth: usize) -> Option<Declared> {
    let depth = depth.checked_sub(1)?;
    let at = |sort, path, span: Span| (!span.is_none()).then(|| Declared::new(sort, types.paths.name(path), span));
    match types.kind(ty) {
        Kind::Named(path, arguments) => (types.declaration(path).and_then(|it| at(Sort::Type, path, it.about.span)))
            .or_else(|| declaration(types, *arguments.first()?, depth)),
        Kind::Package(path, _) => at(Sort::ModuleType, path, types.module_type(path)?.about.span),
        Kind::Arrow(arrow) => declaration(types, arrow.result, depth),
        Kind::Poly(_, body) => declaration(types, body, depth),
        _ => None,
    }
}
