//! Structures, signatures, module expressions and module types.

use pannier_base::Span;

use super::{
    Attribute, Attributes, Bindings, ClassDeclaration, ClassExpr, ClassType, ExceptionDeclaration, Expr, Extension,
    Ident, LongName, ModuleName, ModulePath, TypeDeclaration, TypeDeclarations, TypeExtension, ValueDeclaration,
};

/// An `.ml` file, or the inside of `struct ... end`.
pub type Structure = Vec<StructureItem>;

/// An `.mli` file, or the inside of `sig ... end`.
pub type Signature = Vec<SignatureItem>;

#[derive(Clone, Debug)]
pub struct StructureItem {
    pub kind: StructureItemKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum StructureItemKind {
    Eval(Box<Expr>, Attributes),
    Let(Bindings),
    /// `external`. A `val` parses too, with no primitive, and is not valid.
    External(Box<ValueDeclaration>),
    Types(TypeDeclarations),
    TypeExtension(Box<TypeExtension>),
    Exception(Box<ExceptionDeclaration>),
    Module(Box<ModuleBinding>),
    /// Each body should be a [`ModuleExprKind::Constraint`]; the parser does not insist.
    RecursiveModules(Vec<ModuleBinding>),
    ModuleType(Box<ModuleTypeDeclaration>),
    Open(Box<Open<ModuleExpr>>),
    Include(Box<ModuleExpr>, Attributes),
    Classes(Vec<ClassDeclaration<ClassExpr>>),
    ClassTypes(Vec<ClassDeclaration<ClassType>>),
    /// `[@@@attribute]`
    Attribute(Box<Attribute>),
    Extension(Box<Extension>, Attributes),
}

#[derive(Clone, Debug)]
pub struct SignatureItem {
    pub kind: SignatureItemKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum SignatureItemKind {
    /// `val` or `external`
    Value(Box<ValueDeclaration>),
    Types(TypeDeclarations),
    /// `type t := u`
    TypeSubstitutions(Vec<TypeDeclaration>),
    TypeExtension(Box<TypeExtension>),
    Exception(Box<ExceptionDeclaration>),
    /// `module M : S`, or `module M = P` with a [`ModuleTypeKind::Alias`].
    Module(Box<ModuleDeclaration>),
    /// `module M := P`
    ModuleSubstitution(Ident, Box<ModulePath>, Attributes),
    RecursiveModules(Vec<ModuleDeclaration>),
    ModuleType(Box<ModuleTypeDeclaration>),
    /// `module type S := T`
    ModuleTypeSubstitution(Box<ModuleTypeDeclaration>),
    Open(Box<Open<ModulePath>>),
    Include(Box<ModuleType>, Attributes),
    Classes(Vec<ClassDeclaration<ClassType>>),
    ClassTypes(Vec<ClassDeclaration<ClassType>>),
    /// `[@@@attribute]`
    Attribute(Box<Attribute>),
    Extension(Box<Extension>, Attributes),
}

/// `module M (X : S) : T = body`, with the parameters and `T` moved into the body.
#[derive(Clone, Debug)]
pub struct ModuleBinding {
    pub name: ModuleName,
    pub body: ModuleExpr,
    pub span: Span,
    pub attributes: Attributes,
}

/// `module M (X : S) : ty`, with the parameters moved into the type.
#[derive(Clone, Debug)]
pub struct ModuleDeclaration {
    pub name: ModuleName,
    pub ty: ModuleType,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct ModuleTypeDeclaration {
    pub name: Ident,
    /// `None` if it is abstract.
    pub definition: Option<ModuleType>,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct Open<M> {
    pub module: M,
    /// `open!`
    pub overriding: bool,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub struct ModuleExpr {
    pub kind: ModuleExprKind,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ModuleExprKind {
    Path(ModulePath),
    Structure(Structure),
    Functor(FunctorParameter, Box<ModuleExpr>),
    /// `F (M)`, or `F ()` with no argument.
    Apply(Box<ModuleExpr>, Option<Box<ModuleExpr>>),
    Constraint(Box<ModuleExpr>, Box<ModuleType>),
    /// `(val e)`. `(val e : S)` holds the expression `(e : (module S))`.
    Unpack(Box<Expr>),
    Extension(Box<Extension>),
}

#[derive(Clone, Debug)]
pub enum FunctorParameter {
    /// `()`
    Unit,
    /// `(X : S)`, `(_ : S)`, or the `S` of `S -> T`.
    Named(ModuleName, Box<ModuleType>),
}

#[derive(Clone, Debug)]
pub struct ModuleType {
    pub kind: ModuleTypeKind,
    pub span: Span,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ModuleTypeKind {
    Named(LongName),
    Signature(Signature),
    Functor(FunctorParameter, Box<ModuleType>),
    With(Box<ModuleType>, Vec<WithConstraint>),
    /// `module type of M`
    TypeOf(Box<ModuleExpr>),
    /// The type of `module M = P` in a signature.
    Alias(ModulePath),
    Extension(Box<Extension>),
}

#[derive(Clone, Debug)]
pub struct WithConstraint {
    /// The item that is constrained, from the root of the signature.
    pub target: LongName,
    /// `:=` and not `=`.
    pub destructive: bool,
    pub definition: WithDefinition,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum WithDefinition {
    /// A declaration with a manifest, named as the last component of the target.
    Type(Box<TypeDeclaration>),
    Module(ModulePath),
    ModuleType(ModuleType),
}

impl ModuleExpr {
    pub fn new(kind: ModuleExprKind, span: Span) -> Self {
        Self { kind, span, attributes: Attributes::default() }
    }
}

impl ModuleType {
    pub fn new(kind: ModuleTypeKind, span: Span) -> Self {
        Self { kind, span, attributes: Attributes::default() }
    }
}
