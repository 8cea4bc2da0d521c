//! Typed modules. A module's block has a field for each value that is not an `external`, each extension constructor,
//! each class and each submodule that is not an alias of a static unit, in the order of its signature.

use std::sync::Arc;

use pannier_base::{ItemKey, Name, Span, UnitPath};

use super::{Access, Bindings, ClassBinding, Expr, Primitive, Type, VarId};

#[derive(Debug)]
pub struct ModuleExpr {
    pub kind: ModuleExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ModuleExprKind {
    Access(Access),
    /// A static unit, taken as a block of these items. Only those that a coercion keeps are named by the code.
    Unit(UnitPath, Vec<ItemKey>),
    /// The items, then the variable in each field of the block.
    Structure(Vec<Item>, Vec<VarId>),
    /// Every functor takes one argument, which is `()` for a generative one.
    Functor(Option<VarId>, Box<ModuleExpr>),
    /// With what the argument gives for each abstract type of the parameter, named as a [`super::ParameterType`] is.
    Apply(Box<ModuleExpr>, Option<Box<ModuleExpr>>, Vec<(Name, Type)>),
    Coerce(Box<ModuleExpr>, Coercion),
    /// `(val e)`
    Unpack(Box<Expr>),
    Pack(Box<Pack>),
    Instance(Box<Instance>),
}

#[derive(Debug)]
pub enum Item {
    Evaluate(Expr),
    Values(Bindings),
    /// An exception or extension constructor with a new identity. Its printed name is that of the enclosing modules
    /// and the variable.
    Extension(VarId),
    /// `exception E = F`
    Rebind(VarId, Access),
    Module(Option<VarId>, ModuleExpr),
    RecursiveModules(Vec<RecursiveModule>),
    /// With a variable for each field of the block.
    Include(ModuleExpr, Vec<VarId>),
    /// Likewise, for a module that is not a path. Its exceptions are named as the enclosing module's.
    Open(ModuleExpr, Vec<VarId>),
    /// A recursive group.
    Classes(Vec<ClassBinding>),
}

#[derive(Debug)]
pub struct RecursiveModule {
    pub variable: VarId,
    pub shape: Result<Shape, Obstacle>,
    pub module: ModuleExpr,
    pub span: Span,
}

/// What keeps a recursive module from being safe: nothing can stand in for it.
#[derive(Clone, Debug)]
pub struct Obstacle {
    /// As in `the value M.x`.
    pub description: String,
    pub span: Span,
}

/// What stands in for a safe module, or one of its fields, until it is initialised.
#[derive(Clone, Debug)]
pub enum Shape {
    Function,
    Lazy,
    Class,
    Module(Vec<Shape>),
}

/// How to make a module of one type from a module of another.
#[derive(Debug)]
pub enum Coercion {
    Identity,
    /// A new block with these fields.
    Block(Vec<Component>),
    Functor {
        argument: Box<Coercion>,
        result: Box<Coercion>,
    },
}

#[derive(Debug)]
pub enum Component {
    /// A field of the source.
    Field(u32, Coercion),
    /// An `external` of the source, as a function of this type.
    Primitive(Arc<Primitive>, Type),
    /// The target of an alias in the source, already coerced.
    Alias(ModuleExpr),
}

/// The body of a pack that has parameters or is recursive. It binds the instances that its members and `result` use.
#[derive(Debug)]
pub struct Pack {
    /// A curried functor's parameters, where nothing is `()`.
    pub parameters: Vec<Option<UnitPath>>,
    pub recursive: bool,
    /// The instances of other packs over its parameters, each after those that it is made from.
    pub family: Vec<UnitPath>,
    /// In dependency order, or by name in a recursive pack.
    pub members: Vec<PackMember>,
    pub result: ModuleExpr,
}

/// A library's pack, applied to its arguments and to instances that exist already.
#[derive(Debug)]
pub struct Instance {
    pub pack: UnitPath,
    /// Nothing is `()`.
    pub arguments: Vec<Option<ModuleExpr>>,
    /// One for each unit of the pack's [`Pack::family`].
    pub relatives: Vec<(UnitPath, ModuleExpr)>,
    /// The application as a user would write it.
    pub spelling: String,
}

#[derive(Debug)]
pub struct PackMember {
    pub unit: UnitPath,
    /// Only in a recursive pack.
    pub shape: Option<Result<Shape, Obstacle>>,
}
