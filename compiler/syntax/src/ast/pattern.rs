//! Patterns.

use pannier_base::Span;

use super::{Attributes, Extension, Ident, InnerSpans, Literal, LongName, ModuleName, ModulePath, Type};

#[derive(Clone, Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
    pub inner_spans: InnerSpans,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum PatternKind {
    Any,
    Variable(Ident),
    /// `p as x`
    Alias(Box<Pattern>, Ident),
    Constant(Box<Literal>),
    /// `'a' .. 'z'`. Any constants parse; only characters are valid, in either order.
    Range(Box<[Literal; 2]>),
    /// Two or more components.
    Tuple(Vec<Pattern>),
    /// `C (type a b) p`. Several arguments are one tuple: `a :: b` is the constructor `::` applied to `(a, b)`.
    Construct {
        constructor: LongName,
        existentials: Box<[Ident]>,
        argument: Option<Box<Pattern>>,
    },
    /// `[a; b]`, with one element or more. It stands for the constructors `::` and `[]` in scope, and the span is that
    /// of the `[]`: the closing bracket.
    List(Vec<Pattern>, Span),
    /// `` `Tag p``
    Variant(Ident, Option<Box<Pattern>>),
    Record {
        fields: Vec<FieldPattern>,
        /// Whether it ends with `; _`.
        open: bool,
    },
    Array(Vec<Pattern>),
    /// `a | b | c`, with two alternatives or more.
    Or(Vec<Pattern>),
    Constraint(Box<Pattern>, Box<Type>),
    /// `#t`
    Tags(LongName),
    Lazy(Box<Pattern>),
    /// `(module M)`. `(module M : S)` is this under a constraint.
    Unpack(ModuleName),
    Exception(Box<Pattern>),
    /// `effect p, k`
    Effect(Box<Pattern>, Box<Pattern>),
    /// `M.(p)`
    Open(ModulePath, Box<Pattern>),
    Extension(Box<Extension>),
}

/// `label = pattern`. The pun `{ x }` has a ghost label and the pattern `x`, and `{ x : t = p }` the pattern `(p : t)`.
#[derive(Clone, Debug)]
pub struct FieldPattern {
    pub label: LongName,
    pub pattern: Pattern,
}

impl Pattern {
    /// The value that this pattern binds itself, apart from those that its parts do.
    pub fn variable(&self) -> Option<pannier_base::Name> {
        match &self.kind {
            PatternKind::Variable(name) | PatternKind::Alias(_, name) => Some(name.name),
            _ => None,
        }
    }

    /// This pattern and every one that is written inside it.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        use PatternKind::*;
        let (mut first, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let pattern = first.take().or_else(|| pending.pop())?;
            match &pattern.kind {
                Alias(inner, _) | Constraint(inner, _) | Open(_, inner) | Lazy(inner) | Exception(inner) => {
                    first = Some(inner)
                }
                Construct { argument, .. } | Variant(_, argument) => first = argument.as_deref(),
                Tuple(parts) | List(parts, _) | Array(parts) | Or(parts) => pending.extend(parts),
                Record { fields, .. } => pending.extend(fields.iter().map(|field| &field.pattern)),
                Effect(effect, continuation) => pending.extend([&**effect, continuation]),
                Any | Variable(_) | Constant(_) | Range(..) | Tags(_) | Unpack(..) | Extension(_) => {}
            }
            Some(pattern)
        })
    }

    pub fn new(kind: PatternKind, span: Span) -> Self {
        Self { kind, span, inner_spans: InnerSpans::default(), attributes: Attributes::default() }
    }
}
