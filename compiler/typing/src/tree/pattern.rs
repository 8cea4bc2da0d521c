//! Typed patterns.

use std::sync::Arc;

use pannier_base::{Name, Span};

use super::{Access, Constant, Constructor, Label, Type, VarId};

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub ty: Type,
    pub span: Span,
}

/// Safe at any depth of nesting.
impl Drop for Pattern {
    fn drop(&mut self) {
        let kind = std::mem::replace(&mut self.kind, PatternKind::Any);
        pannier_base::deep(|| drop(kind));
    }
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Any,
    /// Also `(module M)`, since a package is its module's block.
    Variable(VarId),
    Alias(Box<Pattern>, VarId),
    Constant(Constant),
    /// Characters, both ends included, the lesser first.
    Range(u8, u8),
    Tuple(Vec<Pattern>),
    /// One pattern for each of the constructor's arguments.
    Construct(ConstructorUse, Vec<Pattern>),
    /// A polymorphic variant. The pattern's type is its row.
    Variant(Name, Option<Box<Pattern>>),
    /// The fields that are mentioned, in the record's order.
    Record(Vec<(Arc<Label>, Pattern)>),
    Array(Vec<Pattern>),
    /// Two or more alternatives.
    Or(Vec<Pattern>),
    Lazy(Box<Pattern>),
}

#[derive(Clone, Debug)]
pub struct ConstructorUse {
    pub constructor: Arc<Constructor>,
    /// Where the identity of an exception or extension is.
    pub identity: Option<Access>,
}

impl Pattern {
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Pattern)) {
        match &self.kind {
            PatternKind::Any | PatternKind::Variable(_) | PatternKind::Constant(_) | PatternKind::Range(..) => {}
            PatternKind::Alias(inner, _) | PatternKind::Lazy(inner) => visit(inner),
            PatternKind::Variant(_, argument) => argument.iter().for_each(|it| visit(it)),
            PatternKind::Record(fields) => fields.iter().for_each(|field| visit(&field.1)),
            PatternKind::Tuple(parts)
            | PatternKind::Construct(_, parts)
            | PatternKind::Array(parts)
            | PatternKind::Or(parts) => parts.iter().for_each(visit),
        }
    }

    /// Visits each variable that the pattern binds once, from left to right.
    pub fn for_each_variable(&self, visit: &mut impl FnMut(VarId)) {
        pannier_base::deep(|| match &self.kind {
            PatternKind::Variable(variable) => visit(*variable),
            PatternKind::Alias(inner, variable) => {
                inner.for_each_variable(visit);
                visit(*variable);
            }
            PatternKind::Or(alternatives) => alternatives[0].for_each_variable(visit),
            _ => self.for_each_child(|child| child.for_each_variable(visit)),
        });
    }
}
