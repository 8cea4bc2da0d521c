//! Expressions, functions and `let` bindings.

use pannier_base::Span;

use super::{
    ArgLabel, Attributes, ClassBody, Extension, ExtensionConstructor, Ident, InnerSpans, Literal, LongName, ModuleExpr,
    ModuleName, Open, Pattern, Type,
};

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub inner_spans: InnerSpans,
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A value, an operator or an instance variable.
    Name(LongName),
    Constant(Box<Literal>),
    Let(Box<Bindings>, Box<Expr>),
    Function(Box<Function>),
    /// Also operators (`~-` for a unary minus) and indexing: `a.(i) <- v` is `Array.set a i v`.
    Apply(Box<Expr>, Vec<Argument>),
    Match(Box<Expr>, Vec<Case>),
    Try(Box<Expr>, Vec<Case>),
    /// Two or more components.
    Tuple(Vec<Expr>),
    /// Several arguments are one tuple: `a :: b` is the constructor `::` applied to `(a, b)`.
    Construct(LongName, Option<Box<Expr>>),
    /// `[a; b]`, with one element or more. It stands for the constructors `::` and `[]` in scope, and the span is that
    /// of the `[]`: the closing bracket.
    List(Vec<Expr>, Span),
    /// `` `Tag argument``
    Variant(Ident, Option<Box<Expr>>),
    /// `{ base with fields }`
    Record {
        fields: Vec<RecordField>,
        base: Option<Box<Expr>>,
    },
    Field(Box<Expr>, LongName),
    SetField(Box<Expr>, LongName, Box<Expr>),
    Array(Vec<Expr>),
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    /// `a; b; c`, with two expressions or more. The span leaves out any brackets around it.
    Sequence(Vec<Expr>, Span),
    While {
        condition: Box<Expr>,
        body: Box<Expr>,
    },
    For(Box<ForLoop>),
    /// `(e : t)`, `(e :> t)` or `(e : s :> t)`
    Constraint(Box<Expr>, Box<Constraint>),
    /// `e#method`
    Send(Box<Expr>, Ident),
    New(LongName),
    /// `variable <- e`
    SetInstanceVariable(Ident, Box<Expr>),
    /// `{< variable = e; ... >}`
    Override(Vec<(Ident, Expr)>),
    LetModule(ModuleName, Box<ModuleExpr>, Box<Expr>),
    LetException(Box<ExtensionConstructor>, Box<Expr>),
    /// `let open M in e` and `M.(e)`
    LetOpen(Box<Open<ModuleExpr>>, Box<Expr>),
    /// `let* p = a and* q = b in e`: the `let` operator, then the `and` operators.
    LetOperator(Vec<OperatorBinding>, Box<Expr>),
    Assert(Box<Expr>),
    Lazy(Box<Expr>),
    Object(Box<ClassBody>),
    /// `(module M)`. `(module M : S)` is this under a constraint.
    Pack(Box<ModuleExpr>),
    Extension(Box<Extension>),
    /// The `.` of a refutation case.
    Unreachable,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub label: ArgLabel,
    /// For `~x`, the name `x`.
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct Case {
    pub pattern: Pattern,
    pub guard: Option<Box<Expr>>,
    pub body: Expr,
}

/// `label = value`. The pun `{ x }` has a ghost label and the value `x`, and `{ x : t = e }` the value `(e : t)`.
#[derive(Clone, Debug)]
pub struct RecordField {
    pub label: LongName,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub struct ForLoop {
    /// Any pattern parses; only a variable or `_` is valid.
    pub index: Pattern,
    pub from: Expr,
    pub direction: Direction,
    pub to: Expr,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
}

#[derive(Clone, Debug)]
pub enum Constraint {
    /// `: t`
    Type(Type),
    /// `: from :> to`
    Coerce { from: Option<Type>, to: Type },
}

/// `fun parameters : result -> body`, `function cases`, or the right side of `let f parameters : result = body`.
///
/// The syntactic arity counts the value parameters, and one more if the body is cases. It is zero for
/// `fun (type a) -> e`, which is no function at run time. Such a one has a single parameter and no `result`.
#[derive(Clone, Debug)]
pub struct Function {
    pub parameters: Vec<Parameter>,
    pub result: Option<Constraint>,
    pub body: FunctionBody,
}

#[derive(Clone, Debug)]
pub enum FunctionBody {
    Expr(Expr),
    /// `function cases`, alone or directly after the parameters. Alone, its attributes are the expression's.
    Cases {
        cases: Vec<Case>,
        span: Span,
        attributes: Attributes,
    },
}

#[derive(Clone, Debug)]
pub enum Parameter {
    Value(ValueParameter),
    /// `(type a)`. `(type a b)` is two parameters, each with the span of the parentheses.
    Type(Ident, Span),
}

#[derive(Clone, Debug)]
pub struct ValueParameter {
    pub label: ArgLabel,
    pub pattern: Pattern,
    /// The `e` of `?(x = e)`.
    pub default: Option<Box<Expr>>,
    pub span: Span,
}

/// `let rec a = ... and b = ...`
#[derive(Clone, Debug)]
pub struct Bindings {
    pub recursive: bool,
    pub bindings: Vec<Binding>,
}

/// `pattern : constraint = value`. In `let f x : t = e` the value is a function, which holds the `t`.
#[derive(Clone, Debug)]
pub struct Binding {
    pub pattern: Pattern,
    pub constraint: Option<Box<BindingConstraint>>,
    pub value: Expr,
    /// From the `let` or `and`.
    pub span: Span,
    /// Both `let[@a]` and `[@@a]`.
    pub attributes: Attributes,
}

#[derive(Clone, Debug)]
pub enum BindingConstraint {
    /// `: t`, or `: 'a. t` with a [`super::TypeKind::Poly`].
    Type(Type),
    /// `: type a b. t`
    LocallyAbstract(Vec<Ident>, Type),
    /// `: from :> to`
    Coerce { from: Option<Type>, to: Type },
}

#[derive(Clone, Debug)]
pub struct OperatorBinding {
    /// `let*` or `and*`.
    pub operator: Ident,
    pub pattern: Pattern,
    pub value: Expr,
    pub span: Span,
}

impl ExprKind {
    /// `fun (type name) -> body`
    pub(crate) fn over_type(name: Ident, body: Expr) -> Self {
        let parameters = vec![Parameter::Type(name, name.span)];
        Self::Function(Box::new(Function { parameters, result: None, body: FunctionBody::Expr(body) }))
    }
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind, span, inner_spans: InnerSpans::default(), attributes: Attributes::default() }
    }

    /// Its span without the parentheses around it.
    pub fn bare_span(&self) -> Span {
        self.inner_spans.0.first().copied().unwrap_or(self.span)
    }
}
