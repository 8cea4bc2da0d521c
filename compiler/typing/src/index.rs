//! The typed index of a source: the type of every expression and pattern, and the declaration that every name stands
//! for. It is made on request, and leaves out only what an error keeps from being checked.

use pannier_base::{Name, Namespace, Span, UnitPath};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::signature::{ItemKind, is_hidden, key};
use crate::types::{Path, PathKind, Type, Types};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Index {
    /// Each term with the position of its type in `types`.
    terms: Vec<(Span, u32)>,
    types: Vec<String>,
    pub references: Vec<Reference>,
    /// What the first module that lacks a name does have.
    pub members: Vec<Member>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Reference {
    /// The name as it is written, with any modules before it.
    pub span: Span,
    pub name: Name,
    pub target: Referent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Referent {
    Declaration(Span),
    Unit(UnitPath),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: Name,
    pub namespace: Namespace,
    /// For a value, its type.
    pub ty: Option<String>,
}

fn holds(span: Span, offset: u32) -> bool {
    (span.start..span.end).contains(&offset)
}

impl Index {
    /// The smallest term that covers a byte of the source, and its type.
    pub fn type_at(&self, offset: u32) -> Option<(Span, &str)> {
        let covering = self.terms.iter().filter(|term| holds(term.0, offset));
        covering.min_by_key(|term| term.0.end - term.0.start).map(|&(span, ty)| (span, &*self.types[ty as usize]))
    }

    pub fn reference_at(&self, offset: u32) -> Option<&Reference> {
        self.references.iter().filter(|it| holds(it.span, offset)).min_by_key(|it| it.span.end - it.span.start)
    }
}

/// An index whose types may still change. Unless it has been asked for, it keeps nothing.
#[derive(Default)]
pub(crate) struct Indexer {
    is_wanted: bool,
    terms: Vec<(Span, Type)>,
    index: Index,
}

impl Indexer {
    pub fn recording() -> Self {
        Self { is_wanted: true, ..Self::default() }
    }

    pub fn term(&mut self, span: Span, ty: Type) {
        if self.is_wanted {
            self.terms.push((span, ty));
        }
    }

    /// Notes that the name at `span` stands for the declaration at `place`.
    pub fn name(&mut self, span: Span, name: Name, place: Span) {
        if self.is_wanted && !place.is_none() {
            self.index.references.push(Reference { span, name, target: Referent::Declaration(place) });
        }
    }

    /// Notes that the path at `span` stands for `module`. An alias of a unit stands for the unit.
    pub fn module(&mut self, types: &Types, span: Span, name: Name, module: Path) {
        if !self.is_wanted {
            return;
        }
        match types.paths.kind(types.canonical_module(module)) {
            PathKind::Unit(unit) => self.index.references.push(Reference { span, name, target: Referent::Unit(unit) }),
            _ => self.name(span, name, types.module(module).map_or_else(Span::default, |it| it.about.span)),
        }
    }

    /// Notes that a name was sought in `module` in vain.
    pub fn missed_in(&mut self, types: &Types, module: Path) {
        use Namespace::{Class, Constructor, Label, Module, ModuleType, Type, Value};
        if !self.is_wanted || !self.index.members.is_empty() {
            return;
        }
        for namespace in [Value, Constructor, Label, Type, Module, ModuleType, Class] {
            for name in types.names(module, namespace).into_iter().filter(|&name| !is_hidden(name)) {
                let component = (namespace == Value).then(|| types.component(module, key(namespace, name))).flatten();
                let ty = component.and_then(|component| match &component.kind {
                    ItemKind::Value(value) => Some(types.show_scheme(value.ty)),
                    _ => None,
                });
                self.index.members.push(Member { name, namespace, ty });
            }
        }
    }

    pub fn finish(self, types: &Types) -> Index {
        let Self { terms, mut index, .. } = self;
        let (mut by_node, mut by_text) = (FxHashMap::default(), FxHashMap::default());
        for (span, ty) in terms {
            let position = *by_node.entry(types.find(ty)).or_insert_with(|| {
                *by_text.entry(types.show(ty)).or_insert_with_key(|text| {
                    index.types.push(text.clone());
                    index.types.len() as u32 - 1
                })
            });
            index.terms.push((span, position));
        }
        index
    }
}
