//! The intermediate representation: A-normal form with join points.
//!
//! Every variable is bound once and is in scope for the rest of its block, nested blocks included. A join point is a
//! statement whose continuation is the rest of the block, so a sequence stays flat however many branches it holds.
//! Lowering makes an [`Initialiser`], in which functions nest. Closure conversion makes a [`closed::Unit`].

mod builder;
pub mod closed;
mod inlining;
mod naming;
mod primitive;
mod print;
mod short_loop;
mod symbol;
mod types;
mod unboxing;
mod verify;
mod walk;

use pannier_base::{ItemKey, Name, Span, UnitPath};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use builder::{Builder, Passing};
pub use inlining::{Inlined, Inlinings, Sites};
pub use naming::{Link, Naming, Role};
pub use primitive::{
    Access, ArrayKind, AtomicOp, BlockKind, Comparison, Effect, FloatOp, IntOp, Mutability, Primitive, Scalar,
    ShadowOp, Signature, Width,
};
pub use symbol::Symbol;
pub use types::{Holding, TypeNote, TypeVar};
pub use unboxing::Unboxing;
pub(crate) use verify::verify;

/// The numbers that live in a box when they are values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Number {
    Float,
    Int32,
    Int64,
    Nativeint,
}

impl Number {
    pub fn unboxed(self) -> Repr {
        if self == Self::Float { Repr::Float } else { Repr::Word }
    }
}

/// How a variable is held. The first four are all OCaml values and may be passed for one another; `Int` and `Boxed`
/// are promises, which must hold on every path that binds the variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Repr {
    Value,
    /// A tagged integer, which the collector need not see.
    Int,
    /// A pointer to a box of this number.
    Boxed(Number),
    /// Any value, until a copy of the enclosing functor learns the type.
    Of(TypeVar),
    /// An untagged 64-bit integer. An `int32` is kept sign-extended.
    Word,
    Float,
}

impl Repr {
    pub fn is_value(self) -> bool {
        !matches!(self, Self::Word | Self::Float)
    }

    /// That of the number in the box, if it is one.
    pub fn unboxed(self) -> Self {
        if let Self::Boxed(number) = self { number.unboxed() } else { self }
    }

    /// Whether the collector must see it.
    pub fn is_root(self) -> bool {
        matches!(self, Self::Value | Self::Boxed(_) | Self::Of(_))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Var {
    pub id: u32,
    pub repr: Repr,
}

impl Var {
    pub fn index(self) -> usize {
        self.id as usize
    }
}

/// A join point or the head of a loop. Labels and variables share one numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Label(pub u32);

/// The source of fresh variables and labels.
#[derive(Clone, Debug, Default)]
pub struct Supply {
    next: u32,
}

impl Supply {
    pub fn var(&mut self, repr: Repr) -> Var {
        Var { id: self.label().0, repr }
    }

    pub fn label(&mut self) -> Label {
        self.next += 1;
        Label(self.next - 1)
    }

    /// Every number handed out so far is below this.
    pub fn bound(&self) -> u32 {
        self.next
    }
}

/// An operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Atom {
    Var(Var),
    /// The OCaml integer `n`, held as `2n + 1`.
    Int(i64),
    Word(i64),
    /// The bits of an unboxed float.
    Float(u64),
    /// A pointer to a static block.
    Data(Symbol),
    /// A pointer to the static closure of the function whose code has this symbol.
    Closure(Symbol),
    /// The value in a slot, loaded where it is used. A slot is filled once, before any use.
    Slot(Symbol),
}

impl Atom {
    pub const UNIT: Self = Self::Int(0);

    pub fn bool(value: bool) -> Self {
        Self::Int(value.into())
    }

    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    pub fn repr(self) -> Repr {
        match self {
            Self::Var(var) => var.repr,
            Self::Int(_) => Repr::Int,
            Self::Word(_) => Repr::Word,
            Self::Float(_) => Repr::Float,
            Self::Data(_) | Self::Closure(_) | Self::Slot(_) => Repr::Value,
        }
    }

    pub fn as_var(self) -> Option<Var> {
        if let Self::Var(var) = self { Some(var) } else { None }
    }

    pub fn symbol(self) -> Option<Symbol> {
        if let Self::Data(symbol) | Self::Closure(symbol) | Self::Slot(symbol) = self { Some(symbol) } else { None }
    }

    /// Whether it is known at link time, so that static data may hold it.
    pub fn is_constant(self) -> bool {
        !matches!(self, Self::Var(_) | Self::Slot(_))
    }
}

impl From<Var> for Atom {
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

pub type Atoms = SmallVec<[Atom; 2]>;
pub type Vars = SmallVec<[Var; 2]>;

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Block {
    pub statements: Vec<Statement>,
    pub end: End,
}

impl Statement {
    pub fn new(results: &[Var], op: Op, span: Span) -> Self {
        Self { results: results.into(), op, span }
    }

    pub fn primitive(result: Var, primitive: Primitive, operands: &[Atom], span: Span) -> Self {
        Self::new(&[result], Op::Primitive(primitive, operands.into()), span)
    }
}

/// The variables as operands.
pub fn atoms(vars: &[Var]) -> Atoms {
    vars.iter().map(|&var| Atom::Var(var)).collect()
}

impl From<End> for Block {
    fn from(end: End) -> Self {
        Self { statements: Vec::new(), end }
    }
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Statement {
    pub results: Vars,
    pub op: Op,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Op {
    Primitive(Primitive, Atoms),
    Call(Call),
    /// A call of a C function. Operands and the result, if any, travel as their representations say.
    Foreign(Foreign, Atoms),
    /// Runs the block. A jump to the label binds the results and goes on with the next statement.
    Join(Label, Box<Block>),
    /// Runs the block under a handler, which is the rest of this block; the one result is the exception. The inner
    /// block leaves by `Jump` or `Return`, which removes the handler, and holds no tail call.
    Try(Box<Block>),
    /// Fills a slot and makes it a root. Lowering does not emit this.
    Store(Symbol, Atom),
    /// Closed form only. Allocates one closure for each result. Captures may name these results.
    Closures(Vec<closed::Closure>),
    /// Shows the operand to a debugger as a variable of the source, in the code that follows in this block and lies
    /// within the statement's span. It has no result.
    Name(Naming, Atom),

    // The rest is gone after closure conversion.
    /// A string literal.
    String(Box<[u8]>),
    /// Mutually recursive functions, one for each result. The results are in scope in the bodies. With no results
    /// the functions are static: they capture nothing, and [`Atom::Closure`] names them.
    Functions(Vec<Function>),
    /// An item of another static unit.
    Item(UnitPath, ItemKey),
    /// The function that makes an instance of that unit from its captures.
    Instantiator(UnitPath),
    /// The operand itself, with the promise that it is exactly what that unit's instantiator returned: not a
    /// parameter, a coerced copy or a recursive module's placeholder. The result is optional, as it is for `Define`.
    Instance(UnitPath, Atom),
    /// The operand itself, as a binding of a structure: at the top of a unit, in a submodule or in a functor's body.
    /// Where the binding runs once, its value gets a symbol, and functions that use it need not capture it.
    Define(Name, Atom),
    Type(TypeNote),
    /// Marks the start of a [`Section`]. Lowering does not emit this.
    Section(Name),
}

#[derive(Clone, Debug, Default, PartialEq, Hash, Serialize, Deserialize)]
pub enum End {
    Return(Atoms),
    TailCall(Call, Span),
    /// Goes to an enclosing `Join` or `Loop` of the same function.
    Jump(Label, Atoms),
    /// Takes the first block unless the value is the integer 0.
    If(Atom, Box<[Block; 2]>),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Raise(Atom, Trace, Span),
    #[default]
    Unreachable,
}

/// What a raise does to the last backtrace.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Trace {
    Start,
    /// Adds to it, if it is of the same exception.
    Continue,
    /// Leaves it as it is.
    Keep,
}

impl Op {
    pub fn is_name(&self) -> bool {
        matches!(self, Self::Name(..))
    }

    /// Whether this is the call by which a function goes on in a part that a pass has split off it. Such a call has
    /// the span of the whole function, and backtraces leave it out where it is inlined.
    pub(crate) fn is_forwarding(&self, span: Span, function: Span) -> bool {
        matches!(self, Self::Call(_)) && span == function
    }
}

impl End {
    pub fn branch(test: Atom, yes: Block, no: Block) -> Self {
        Self::If(test, Box::new([yes, no]))
    }

    pub fn jump(label: Label, arguments: &[Atom]) -> Self {
        Self::Jump(label, arguments.into())
    }

    pub fn value(result: Atom) -> Self {
        Self::Return([result][..].into())
    }
}

/// A choice on a tagged integer. To choose on a block's tag, apply [`Primitive::Tag`] first.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Switch {
    pub scrutinee: Atom,
    /// In increasing order.
    pub cases: Vec<(i64, Block)>,
    /// Absent when the cases cover every value that can occur.
    pub default: Option<Block>,
}

/// Runs `entry`. It and the heads may jump to any head.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Loop {
    pub entry: Block,
    pub heads: Vec<Head>,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Head {
    pub label: Label,
    pub parameters: Vars,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub callee: Callee,
    pub arguments: Atoms,
    /// From `[@inlined]`.
    pub inline: Inline,
    /// The function's arity, if the simplifier knows it and the arguments are too few.
    pub short_of: Option<Arity>,
}

impl Call {
    pub fn new(function: Atom, arguments: &[Atom]) -> Self {
        Self { callee: Callee::Value(function), arguments: arguments.into(), inline: Inline::Default, short_of: None }
    }
}

impl Callee {
    /// The closure that is applied.
    pub fn function(self) -> Atom {
        match self {
            Self::Value(closure) | Self::Unboxed(closure) | Self::Direct { closure: Some(closure), .. } => closure,
            Self::Direct { code, closure: None, .. } => Atom::Closure(code),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Callee {
    /// Any closure, applied to one or more values: fewer than its arity, as many, or more. Lowering emits only this.
    Value(Atom),
    /// Known code with one argument for each parameter, a tuple's being spread. There is a closure exactly when the
    /// function takes one.
    Direct { code: Symbol, arity: Arity, closure: Option<Atom> },
    /// The second entry of a closure, after [`Primitive::HasEntry`] has found it.
    Unboxed(Atom),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Foreign {
    pub name: Name,
    /// From `[@@noalloc]`: it neither allocates, raises nor calls back.
    pub no_alloc: bool,
}

impl Foreign {
    /// If it is a polymorphic comparison, the test that it makes. `compare` has none.
    pub(crate) fn comparison(self) -> Option<Option<Comparison>> {
        Some(match self.name.as_str() {
            "caml_compare" => None,
            "caml_equal" => Some(Comparison::Equal),
            "caml_notequal" => Some(Comparison::NotEqual),
            "caml_lessthan" => Some(Comparison::Less),
            "caml_lessequal" => Some(Comparison::LessEqual),
            "caml_greaterthan" => Some(Comparison::Greater),
            "caml_greaterequal" => Some(Comparison::GreaterEqual),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Arity {
    Curried(u32),
    /// One argument, a tuple with this many components, each of which is a parameter.
    Tupled(u32),
}

impl Arity {
    /// The number of arguments that saturate an application.
    pub fn arguments(self) -> usize {
        if let Self::Curried(count) = self { count as usize } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Inline {
    #[default]
    Default,
    Always,
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum FunctionKind {
    #[default]
    Plain,
    /// A functor, or the function of a functor pack.
    Functor,
    /// The function from an instance unit's captures to its block.
    Instantiator,
    /// Made by the optimiser and only ever called directly, so it has no closure and may take and return anything.
    Worker,
}

#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Function {
    /// The name that it is bound to, or `fun`.
    pub name: Name,
    /// Given by the simplifier.
    pub code: Symbol,
    pub kind: FunctionKind,
    pub tupled: bool,
    /// At least one.
    pub parameters: Vec<Var>,
    pub results: SmallVec<[Repr; 2]>,
    pub body: Block,
    pub inline: Inline,
    /// Whether the source's type for its result is a tuple.
    pub returns_tuple: bool,
    pub zero_alloc: bool,
    /// From `[@poll error]`. Such a function is never inlined, so that no allocation of its caller can move into it.
    pub poll_error: bool,
    pub span: Span,
}

impl Function {
    /// The names of an anonymous function, and of the one that a partial application becomes.
    pub const ANONYMOUS: &str = "fun";
    pub const PARTIAL: &str = "partial";

    /// A plain, curried function that returns one value.
    pub fn new(name: Name, parameters: Vec<Var>, body: Block, span: Span) -> Self {
        Self {
            name,
            code: Symbol::default(),
            kind: FunctionKind::Plain,
            tupled: false,
            parameters,
            results: [Repr::Value][..].into(),
            body,
            inline: Inline::Default,
            returns_tuple: false,
            zero_alloc: false,
            poll_error: false,
            span,
        }
    }

    /// Whether an attribute asks for a check of its optimised code, for which it must stay in one piece.
    pub fn is_checked(&self) -> bool {
        self.zero_alloc || self.poll_error
    }

    pub fn arity(&self) -> Arity {
        let count = self.parameters.len() as u32;
        if self.tupled { Arity::Tupled(count) } else { Arity::Curried(count) }
    }
}

/// What lowering makes of a unit: the code that runs once, when the program starts.
#[derive(Debug)]
pub struct Initialiser {
    /// In order. A section's variables are in scope in the later ones.
    pub sections: Vec<Section>,
    pub exports: Exports,
    pub supply: Supply,
}

/// The statements of one top-level item. No `Return` or `TailCall` occurs in them outside a function.
#[derive(Debug)]
pub struct Section {
    /// The item's name, or `_`. Its functions and constants are numbered under this name.
    pub name: Name,
    pub statements: Vec<Statement>,
}

#[derive(Clone, Debug)]
pub enum Exports {
    /// A static unit's items.
    Items(Vec<(ItemKey, Atom)>),
    /// An instance unit's function, of kind [`FunctionKind::Instantiator`], and the names of its block's fields.
    Instance { instantiator: Atom, fields: Vec<Name> },
}
