//! Typed classes and objects. Where a method or an instance variable sits in an object is decided when the class is
//! initialised, so each `object ... end` binds a variable to the place of every member that it can name.

use pannier_base::{Name, Span};

use super::{Access, Argument, Bindings, Expr, Parameter, VarId};

/// A class of a recursive group. It may inherit from those before it, and use `new` on all.
#[derive(Debug)]
pub struct ClassBinding {
    pub variable: VarId,
    pub class: ClassExpr,
    /// The methods that an object of exactly this class answers from outside, by name.
    pub public_methods: Vec<Name>,
    pub span: Span,
}

#[derive(Debug)]
pub enum ClassExpr {
    Named(Access),
    Object(ObjectBody),
    /// Methods may use what this and [`ClassExpr::Let`] bind.
    Function(Box<Parameter>, Box<ClassExpr>),
    Apply(Box<ClassExpr>, Vec<Argument>),
    /// Outside every function and `inherit` of a class, it runs once. Elsewhere it runs for each object.
    Let(Bindings, Box<ClassExpr>),
    /// Members that are not listed are hidden: a later one of the same name is another member.
    Constraint {
        class: Box<ClassExpr>,
        variables: Vec<Name>,
        methods: Vec<Name>,
    },
}

#[derive(Debug, Default)]
pub struct ObjectBody {
    /// Every instance variable in the body's type, inherited and virtual ones too, with the variable for its slot.
    pub variables: Vec<(Name, VarId)>,
    /// Every method likewise, private ones too, with the variable for its entry in the table.
    pub methods: Vec<(Name, VarId)>,
    pub fields: Vec<ObjectField>,
    /// One of its instance variables is mutable.
    pub has_state: bool,
}

#[derive(Debug)]
pub enum ObjectField {
    /// With the variable for each of the parent's definitions that is called through an alias, as `super#m`.
    Inherit(ClassExpr, Vec<(Name, VarId)>),
    /// A slot and its first value, which cannot use the object.
    Variable(VarId, Expr),
    /// An entry and its definition.
    Method(VarId, Method),
    Initializer(Method),
}

/// Code that runs on an object. If the body is a function, its parameters follow the object's.
#[derive(Debug)]
pub struct Method {
    pub object: VarId,
    pub body: Expr,
}

/// In all of these, `object` is the [`Method::object`] of an enclosing method.
#[derive(Debug)]
pub enum ObjectExpr {
    /// `object ... end`, with its public methods by name.
    Immediate(ObjectBody, Vec<Name>),
    /// A class's constructor. With no parameter, this makes an object.
    New(Access),
    /// A call of a public method.
    Send(Expr, Name),
    SendSelf {
        object: VarId,
        entry: VarId,
    },
    SendAncestor {
        object: VarId,
        definition: VarId,
    },
    Variable {
        object: VarId,
        slot: VarId,
    },
    SetVariable {
        object: VarId,
        slot: VarId,
        value: Expr,
    },
    /// `{< x = e >}`: slots and their new values.
    Copy {
        object: VarId,
        changes: Vec<(VarId, Expr)>,
    },
}
