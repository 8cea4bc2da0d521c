//! What a functor's code says of its parameters' types, so that a copy can use what its arguments make of them.
//!
//! A variable or an array access may name a [`TypeVar`], and is then compiled as for any value. A copy of the code
//! replaces that by a [`Holding`]. The notes that tell it which have no effect, and closure conversion drops them.

use pannier_base::{Name, UnitPath};
use serde::{Deserialize, Serialize};

use super::{ArrayKind, Atom, Number, Repr};

/// A type of a parameter. Its number is unique in the unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeVar(pub u16);

/// What the values of a type are.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Holding {
    Unknown,
    Immediate,
    Number(Number),
    /// Strings or bytes.
    Text,
    /// Anything but floats.
    Other,
    Same(TypeVar),
}

impl Holding {
    pub fn repr(self) -> Repr {
        match self {
            Self::Immediate => Repr::Int,
            Self::Number(number) => Repr::Boxed(number),
            Self::Same(variable) => Repr::Of(variable),
            Self::Unknown | Self::Text | Self::Other => Repr::Value,
        }
    }

    pub fn array_kind(self) -> ArrayKind {
        match self {
            Self::Unknown => ArrayKind::Generic,
            Self::Immediate => ArrayKind::Int,
            Self::Number(Number::Float) => ArrayKind::Float,
            Self::Number(_) | Self::Text | Self::Other => ArrayKind::Value,
            Self::Same(variable) => ArrayKind::Of(variable),
        }
    }
}

/// A note speaks of a module only while a variable holds it: modules with different types may be one constant.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum TypeNote {
    /// The module, which is about to be a functor's argument, has a type of this name.
    Given(Atom, Name, Holding),
    /// The variable stands for that type of the module.
    Taken(Atom, Name, TypeVar),
    /// The module is this parameter of the pack whose members are about to be applied.
    Parameter(Atom, UnitPath),
    /// The variable stands for that type of a parameter of an enclosing pack, whose block the member may not be given.
    TakenByMember(UnitPath, Name, TypeVar),
}
