//! Type expressions.

use pannier_base::{Name, Span};

use super::{ArgLabel, Attributes, Extension, Ident, InnerSpans, LongName, ModulePath};

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
    /// Only `(module S)` has any.
    pub inner_spans: InnerSpans,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    /// `_`
    Any,
    /// `'a`, without the quote.
    Variable(Name),
    /// `label:parameter -> result`. For `?x:int`, the parameter is `int`.
    Arrow(ArgLabel, Box<Type>, Box<Type>),
    /// Two or more components.
    Tuple(Vec<Type>),
    /// `(a, b) name`
    Named(LongName, Vec<Type>),
    /// `< fields; .. >`
    Object {
        fields: Vec<ObjectField>,
        open: bool,
    },
    /// `(a, b) #name`
    Class(LongName, Vec<Type>),
    /// `t as 'a`
    Alias(Box<Type>, Ident),
    /// ``[ `A | `B of t | u ]``
    Variant(Vec<RowField>, RowBound),
    /// `'a 'b. t`, with one variable or more. Only fields, methods, `let` and `val` may have it.
    Poly(Vec<Ident>, Box<Type>),
    /// `(module S with type t = u)`
    Package(Box<PackageType>),
    /// `M.(t)`
    Open(ModulePath, Box<Type>),
    Extension(Box<Extension>),
}

#[derive(Clone, Debug)]
pub enum ObjectField {
    Method {
        name: Ident,
        ty: Type,
        span: Span,
        attributes: Attributes,
    },
    /// The span includes any parentheses.
    Inherit(Type, Span),
}

#[derive(Clone, Debug)]
pub enum RowField {
    Tag(RowTag),
    /// The span includes any parentheses.
    Inherit(Type, Span),
}

/// `` `Name of & a & b``
#[derive(Clone, Debug)]
pub struct RowTag {
    pub name: Ident,
    /// Whether the tag may be used without an argument: there is no `of`, or `of &`.
    pub constant: bool,
    pub arguments: Vec<Type>,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum RowBound {
    /// `[ ... ]`
    Exactly,
    /// `[> ... ]`
    AtLeast,
    /// ``[< ... > `A `B ]``, with the tags that are certainly present.
    AtMost(Vec<Ident>),
}

/// `S with type t = a and type M.u = b`
#[derive(Clone, Debug)]
pub struct PackageType {
    pub name: LongName,
    pub constraints: Vec<(LongName, Type)>,
    pub span: Span,
}

impl Type {
    pub fn new(kind: TypeKind, span: Span) -> Self {
        Self { kind, span, inner_spans: InnerSpans::default(), attributes: Attributes::default() }
    }

    /// This type expression and every one that is written inside it.
    pub fn parts(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let ty = pending.pop()?;
            match &ty.kind {
                TypeKind::Any | TypeKind::Variable(_) | TypeKind::Extension(_) => {}
                TypeKind::Arrow(_, parameter, result) => pending.extend([&**result, parameter]),
                TypeKind::Tuple(parts) | TypeKind::Named(_, parts) | TypeKind::Class(_, parts) => pending.extend(parts),
                TypeKind::Alias(inner, _) | TypeKind::Poly(_, inner) | TypeKind::Open(_, inner) => pending.push(inner),
                TypeKind::Package(package) => pending.extend(package.constraints.iter().map(|it| &it.1)),
                TypeKind::Object { fields, .. } => {
                    pending
                        .extend(fields.iter().map(|(ObjectField::Method { ty, .. } | ObjectField::Inherit(ty, _))| ty));
                }
                TypeKind::Variant(fields, _) => pending.extend(fields.iter().flat_map(|field| match field {
                    RowField::Tag(tag) => &tag.arguments[..],
                    RowField::Inherit(ty, _) => std::slice::from_ref(ty),
                })),
            }
            Some(ty)
        })
    }
}
