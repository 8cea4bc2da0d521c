//! Typed expressions. Annotations and coercions are gone; binding operators are calls; labelled arguments are in the
//! order of the function's parameters.

use std::sync::Arc;

use pannier_base::{Name, Span};

use super::{
    Access, Constant, ConstructorUse, Datum, Item, Label, ModuleExpr, ObjectExpr, Pattern, Primitive, Type, VarId,
};

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    pub span: Span,
}

/// Safe at any depth of nesting.
impl Drop for Expr {
    fn drop(&mut self) {
        let kind = std::mem::replace(&mut self.kind, ExprKind::Unreachable);
        pannier_base::deep(|| drop(kind));
    }
}

#[derive(Debug)]
pub enum ExprKind {
    /// A value, or the identity of an extension for `[%extension_constructor]`.
    Value(Access),
    /// An `external`, applied or not. See [`Kinds::of_primitive`](super::Kinds::of_primitive).
    Primitive(Arc<Primitive>),
    Constant(Constant),
    /// A literal format.
    Format(Datum),
    Let(Bindings, Box<Expr>),
    /// `let module`, `let exception`, or `let open` of a module that is not a path.
    LetItem(Box<Item>, Box<Expr>),
    Function(Box<Function>),
    Apply(Box<Apply>),
    Match(Box<Match>),
    Try(Box<Expr>, Vec<Case>),
    Handle(Box<Handler>),
    Tuple(Vec<Expr>),
    Construct(ConstructorUse, Vec<Expr>),
    /// `[a; b; c]`, with at least one element.
    List(Vec<Expr>),
    Variant(Name, Option<Box<Expr>>),
    /// Every field in the record's order. Those with no expression are copied from `base`.
    Record {
        fields: Vec<(Arc<Label>, Option<Expr>)>,
        base: Option<Box<Expr>>,
    },
    Field(Box<Expr>, Arc<Label>),
    SetField(Box<Expr>, Arc<Label>, Box<Expr>),
    Array(Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// Two or more expressions.
    Sequence(Vec<Expr>),
    While(Box<Expr>, Box<Expr>),
    For(Box<For>),
    Assert(Box<Expr>),
    Lazy(Box<Expr>),
    /// `(module M)`
    Pack(Box<ModuleExpr>),
    Object(Box<ObjectExpr>),
    /// The body of a refutation case.
    Unreachable,
}

#[derive(Debug)]
pub struct Bindings {
    /// The patterns of a recursive group are variables.
    pub recursive: bool,
    pub bindings: Vec<Binding>,
}

#[derive(Debug)]
pub struct Binding {
    pub pattern: Pattern,
    pub value: Expr,
    pub exhaustive: bool,
    pub span: Span,
}

/// A function whose arity is its number of parameters, plus one if it ends in `function`.
#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Parameter>,
    pub body: FunctionBody,
    /// From the function or from the binding that names it.
    pub attributes: FunctionAttributes,
}

#[derive(Debug)]
pub struct Parameter {
    /// With a default, it matches the content of the option.
    pub pattern: Pattern,
    pub default: Option<Expr>,
    pub exhaustive: bool,
    pub span: Span,
}

#[derive(Debug)]
pub enum FunctionBody {
    Expr(Expr),
    Cases { cases: Vec<Case>, exhaustive: bool, span: Span },
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionAttributes {
    pub inline: Inline,
    pub tail_mod_cons: bool,
    pub zero_alloc: bool,
    /// `[@poll error]`
    pub poll_error: bool,
    /// No `fun` is written for it, so its code counts as part of the function around it.
    pub implicit: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inline {
    #[default]
    Default,
    Always,
    Never,
}

#[derive(Debug)]
pub struct Apply {
    pub function: Expr,
    pub arguments: Vec<Argument>,
    /// `[@inlined]`
    pub inline: Inline,
    /// `[@tailcall]` or `[@tailcall false]`
    pub tail_call: Option<bool>,
}

#[derive(Debug)]
pub struct Argument {
    /// Nothing if the call skips this parameter, and so makes a function that takes it. An optional argument is
    /// already wrapped in `Some`, or is `None`.
    pub value: Option<Expr>,
    pub optional: bool,
}

#[derive(Debug)]
pub struct Match {
    pub subject: Expr,
    pub cases: Vec<Case>,
    pub exhaustive: bool,
}

/// A `match` or a `try` that has cases for effects.
#[derive(Debug)]
pub struct Handler {
    pub matching: Match,
    pub effects: Vec<Case>,
    /// The continuation, in the bodies of all of `effects`.
    pub continuation: VarId,
}

/// At least one pattern is there. Both are for `A | exception E`, and then they bind the same variables.
#[derive(Debug)]
pub struct Case {
    /// For the subject's value, a function's argument, an effect, or the exception in a `try`.
    pub pattern: Option<Pattern>,
    /// For an exception that the subject of a `match` raises.
    pub exception: Option<Pattern>,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct For {
    pub index: VarId,
    pub first: Expr,
    pub last: Expr,
    pub upwards: bool,
    pub body: Expr,
}
