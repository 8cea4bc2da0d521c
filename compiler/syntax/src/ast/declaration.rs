//! Declarations of types, constructors, exceptions and values.

use pannier_base::{Name, Span};

use super::{Attributes, Ident, LongName, Type};

/// `type nonrec a = ... and b = ...`
#[derive(Clone, Debug)]
pub struct TypeDeclarations {
    /// False for `nonrec`.
    pub recursive: bool,
    pub declarations: Vec<TypeDeclaration>,
}

/// `('a, 'b) name = manifest = private representation constraint a = b`
#[derive(Clone, Debug)]
pub struct TypeDeclaration {
    pub name: Ident,
    pub parameters: Vec<TypeParameter>,
    pub manifest: Option<Type>,
    pub private: bool,
    pub representation: Representation,
    pub constraints: Vec<TypeEquation>,
    /// From the `type` or `and`.
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct TypeParameter {
    /// `None` for `_`.
    pub name: Option<Name>,
    pub variance: Variance,
    /// Marked with `!`.
    pub injective: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variance {
    Unspecified,
    Covariant,
    Contravariant,
}

#[derive(Clone, Debug)]
pub enum Representation {
    Abstract,
    Variant(Vec<ConstructorDeclaration>),
    Record(Vec<FieldDeclaration>),
    /// `..`
    Extensible,
}

/// `constraint left = right`
#[derive(Clone, Debug)]
pub struct TypeEquation {
    pub left: Type,
    pub right: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct ConstructorDeclaration {
    pub name: Ident,
    pub signature: ConstructorSignature,
    pub span: Span,
    pub attributes: Attributes,
}

/// `of arguments`, or `: 'a 'b. arguments -> result`.
#[derive(Clone, Debug)]
pub struct ConstructorSignature {
    pub variables: Vec<Ident>,
    pub arguments: ConstructorArguments,
    pub result: Option<Type>,
}

#[derive(Clone, Debug)]
pub enum ConstructorArguments {
    /// Empty for a constant constructor.
    Tuple(Vec<Type>),
    Record(Vec<FieldDeclaration>),
}

#[derive(Clone, Debug)]
pub struct FieldDeclaration {
    pub name: Ident,
    pub mutable: bool,
    pub ty: Type,
    pub span: Span,
    pub attributes: Attributes,
}

/// `type 'a name += private constructors`
#[derive(Clone, Debug)]
pub struct TypeExtension {
    pub name: LongName,
    pub parameters: Vec<TypeParameter>,
    pub private: bool,
    pub constructors: Vec<ExtensionConstructor>,
    pub span: Span,
    pub attributes: Attributes,
}

/// An exception, or a constructor that is added to an extensible type.
#[derive(Clone, Debug)]
pub struct ExtensionConstructor {
    pub name: Ident,
    pub definition: ExtensionDefinition,
    pub span: Span,
    pub attributes: Attributes,
}

/// `exception E [@a] [@@b]`. The constructor has `[@a]` and the documentation.
#[derive(Clone, Debug)]
pub struct ExceptionDeclaration {
    pub constructor: ExtensionConstructor,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ExtensionDefinition {
    New(ConstructorSignature),
    /// `= Other`
    Rebind(LongName),
}

/// `val name : ty`, or `external name : ty = "primitive" "native"`.
#[derive(Clone, Debug)]
pub struct ValueDeclaration {
    pub name: Ident,
    pub ty: Type,
    /// Empty for `val`.
    pub primitive: Vec<Name>,
    pub span: Span,
    pub attributes: Attributes,
}
