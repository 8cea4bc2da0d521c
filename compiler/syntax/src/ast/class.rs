//! Classes, class types and the bodies of objects.

use pannier_base::Span;

use super::{
    ArgLabel, Argument, Attribute, Attributes, Bindings, Expr, Extension, Ident, LongName, ModulePath, Open, Pattern,
    Type, TypeEquation, TypeParameter, ValueParameter,
};

/// `class virtual ['a] name = body`, `class name : body` or `class type name = body`. The value parameters and the
/// constraint of a definition are moved into its body.
#[derive(Clone, Debug)]
pub struct ClassDeclaration<Body> {
    pub name: Ident,
    pub is_virtual: bool,
    pub parameters: Vec<TypeParameter>,
    pub body: Body,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct ClassExpr {
    pub kind: ClassExprKind,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ClassExprKind {
    /// `[a, b] name`
    Named(LongName, Vec<Type>),
    Object(ClassBody),
    Function(Box<ValueParameter>, Box<ClassExpr>),
    Apply(Box<ClassExpr>, Vec<Argument>),
    Let(Bindings, Box<ClassExpr>),
    Constraint(Box<ClassExpr>, Box<ClassType>),
    Open(Box<Open<ModulePath>>, Box<ClassExpr>),
    Extension(Box<Extension>),
}

/// `object (self) fields end`
#[derive(Clone, Debug)]
pub struct ClassBody {
    /// `_` if none is written.
    pub self_pattern: Pattern,
    pub fields: Vec<ClassField>,
}

#[derive(Clone, Debug)]
pub struct ClassField {
    pub kind: ClassFieldKind,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ClassFieldKind {
    /// `inherit! parent as alias`
    Inherit {
        overriding: bool,
        parent: ClassExpr,
        alias: Option<Ident>,
    },
    /// `val x : t = e` has the body `(e : t)`.
    Variable {
        name: Ident,
        mutable: bool,
        definition: MemberDefinition,
    },
    /// `method m x : t = e` has a function as its body.
    Method {
        name: Ident,
        private: bool,
        definition: MemberDefinition,
    },
    Constraint(TypeEquation),
    Initializer(Expr),
    Attribute(Attribute),
    Extension(Extension),
}

#[derive(Clone, Debug)]
pub enum MemberDefinition {
    Virtual(Type),
    Concrete {
        /// `val!` or `method!`
        overriding: bool,
        /// The type in `method m : 'a. t = e` or `method m : t = e`; never present for a variable. As in OCaml,
        /// `method m : type a. t = e` is `method m : 'a. t = fun (type a) -> (e : t)`.
        annotation: Option<Type>,
        body: Expr,
        /// Covers the annotation and the body.
        span: Span,
    },
}

#[derive(Clone, Debug)]
pub struct ClassType {
    pub kind: ClassTypeKind,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ClassTypeKind {
    /// `[a, b] name`
    Named(LongName, Vec<Type>),
    /// `object (self) fields end`
    Object {
        /// `_` if none is written.
        self_type: Type,
        fields: Vec<ClassTypeField>,
    },
    Arrow(ArgLabel, Type, Box<ClassType>),
    Open(Box<Open<ModulePath>>, Box<ClassType>),
    Extension(Box<Extension>),
}

#[derive(Clone, Debug)]
pub struct ClassTypeField {
    pub kind: ClassTypeFieldKind,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ClassTypeFieldKind {
    Inherit(ClassType),
    Variable { name: Ident, mutable: bool, is_virtual: bool, ty: Type },
    Method { name: Ident, private: bool, is_virtual: bool, ty: Type },
    Constraint(TypeEquation),
    Attribute(Attribute),
    Extension(Extension),
}
