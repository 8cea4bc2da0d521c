//! The typed tree: a checked implementation, with every name resolved to where its value lives at run time and every
//! choice that depends on types made. It needs no interface to be understood, and can move between threads.

mod class;
mod expression;
mod kinds;
mod module;
mod pattern;

pub use class::*;
use cranelift_entity::{PrimaryMap, entity_impl};
pub use expression::*;
pub use kinds::*;
pub use module::*;
use pannier_base::{ItemKey, Name, Span, UnitPath};
pub use pattern::*;

pub use crate::declaration::{Constructor, Label, Passing, Primitive, RecordLayout, Tag};
pub use crate::types::{PredefinedException, Type, tag_hash};

#[derive(Debug)]
pub struct Implementation {
    pub unit: UnitPath,
    pub linkage: Linkage,
    /// A structure, perhaps coerced to the unit's interface.
    pub module: ModuleExpr,
    /// The item that each field of `module` is.
    pub exports: Vec<ItemKey>,
    pub variables: PrimaryMap<VarId, Variable>,
    pub kinds: Kinds,
    /// For a debugger, the names and definitions of its own types and of those that its variables have.
    pub type_outlines: Vec<(Name, String)>,
    /// The static units that it takes as modules or whose C `external`s it names, with repetitions. They are initialised before it.
    pub required_units: Vec<UnitPath>,
    pub deferred: Deferred,
}

/// What may still be wrong with a well-typed unit, and takes lowering to find.
#[derive(Debug, Default)]
pub struct Deferred {
    /// Each `external` that it declares, whose name may start with `%` and yet mean nothing.
    pub externals: Vec<(std::sync::Arc<Primitive>, Span)>,
    /// Whether it has recursive modules, which may have no order, or `[@tail_mod_cons]`, which may be ambiguous.
    pub needs_trial: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Linkage {
    /// Initialised once. It has no block: each item has its own symbol.
    Static,
    /// A member of a parameterised or recursive pack: a function from the instances that it uses to its block.
    Instance,
}

/// A binding of a value, a module, an extension constructor or a class. Each is bound in one place, except that the
/// sides of an or-pattern bind the same ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(u32);
entity_impl!(VarId, "v");

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub name: Name,
    pub span: Span,
    /// Its type for a debugger, if a pattern or a loop of the source binds it.
    pub outline: Option<Name>,
}

/// Where something is at run time.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Local(VarId),
    /// An item of a static unit.
    Item(UnitPath, ItemKey),
    /// The block of a parameter or a member of an enclosing pack.
    Instance(UnitPath),
    /// A field of a module's block.
    Field(Box<Access>, u32),
    Exception(PredefinedException),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Int(i64),
    Char(u8),
    Float(f64),
    Int32(i32),
    Int64(i64),
    Nativeint(i64),
    String(Box<[u8]>),
}

/// Immutable data, as it is laid out.
#[derive(Clone, Debug)]
pub enum Datum {
    Int(i64),
    String(Box<[u8]>),
    /// A tag and fields.
    Block(u8, Vec<Datum>),
    /// Blocks that each have the next as one more field. The last has 0.
    Chain(Vec<(u8, Vec<Datum>)>),
}
