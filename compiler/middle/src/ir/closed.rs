//! A unit after closure conversion, as code generation takes it.
//!
//! Functions do not nest. Their bodies hold only `Primitive`, `Call`, `Foreign`, `Join`, `Try`, `Store`,
//! `Closures` and `Name`. The same source gives the same unit, so its serialised form may key a cache.

use pannier_base::{Name, Span, UnitPath};
use serde::{Deserialize, Serialize};

use super::{Arity, Atom, Block, Inlinings, Number, Repr, Sites, Symbol, Unboxing, Var};

/// The integer arguments of an OCaml function that travel in registers on every platform, counting its closure.
pub const REGISTER_ARGUMENTS: usize = 6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    pub path: UnitPath,
    /// One of them is [`Symbol::initialiser`], which takes nothing and returns one value. It calls its own chunks.
    pub functions: Vec<Function>,
    pub data: Vec<Data>,
    pub slots: Vec<Slot>,
    /// Each comes before those inside it.
    pub scopes: Vec<Scope>,
    pub inlinings: Inlinings,
    pub sites: Vec<Sites>,
    /// For a debugger, the names and definitions of types.
    pub type_outlines: Vec<(Name, String)>,
}

impl Unit {
    pub fn empty(path: UnitPath) -> Self {
        let (functions, data, slots, scopes, inlinings, sites, type_outlines) = Default::default();
        Self { path, functions, data, slots, scopes, inlinings, sites, type_outlines }
    }
}

/// A definition in the source, and the name that `__FUNCTION__` and backtraces give the code in it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    pub span: Span,
    pub name: Name,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Function {
    pub code: Symbol,
    /// Whether other units may name the code and the static closure.
    pub exported: bool,
    /// The arity of its static closure, [`Atom::Closure`], if it needs one. Such a function takes no closure,
    /// unless it has many parameters and is only ever called through that.
    pub static_closure: Option<Arity>,
    /// The function that its closures offer to callers with unboxed numbers.
    pub second_entry: Option<(Symbol, Unboxing)>,
    /// The extra parameter through which it receives its own closure. Every function that `Op::Closures` names has one.
    pub closure: Option<Var>,
    pub parameters: Vec<Var>,
    pub results: Vec<Repr>,
    pub body: Block,
    /// Variables and labels are numbered from 0 in each function, and are below this.
    pub bound: u32,
    pub span: Span,
}

/// A closure on the heap. Functions that call one another capture one another, so there are no infix headers.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Closure {
    pub code: Symbol,
    pub arity: Arity,
    /// That of the code's second entry.
    pub unboxing: Option<Unboxing>,
    /// Words and floats come first, and lie before the start of the environment that the collector scans.
    pub captures: Vec<Atom>,
}

/// A static block, which is immutable.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Data {
    pub symbol: Symbol,
    pub exported: bool,
    pub contents: Contents,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Contents {
    /// A tag and zero or more fields: `Int`, `Data` or `Closure`.
    Block(u8, Vec<Atom>),
    /// The bits of each float of a flat record.
    Floats(Vec<u64>),
    String(Box<[u8]>),
    /// The bits of a boxed number.
    Boxed(Number, u64),
}

/// A word that holds a top-level value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub symbol: Symbol,
    pub exported: bool,
    /// A constant. A slot that `Op::Store` fills starts as the integer 0.
    pub initial: Atom,
}
