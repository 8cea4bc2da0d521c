//! What [`Op::Name`](super::Op::Name) tells a debugger about a variable of the source.

use pannier_base::Name;
use serde::{Deserialize, Serialize};

use super::{Arity, Repr};

#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub struct Naming {
    /// Tells the variable from others in its unit. To name it again is to give it a new value.
    pub variable: u32,
    pub name: Name,
    /// Its type, as the checker outlines it.
    pub outline: Name,
    pub role: Role,
    pub link: Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    Parameter,
    /// It is bound outside the function, which uses it.
    Captured,
    Local,
    /// It is bound at the top of the unit.
    Global,
}

/// How the operand leads to the variable's value.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Link {
    /// It is that value, or the number that its box would hold.
    Value,
    /// The variable is a reference that is not on the heap, and this is its content.
    Content,
    /// Closed form only. It is a closure of this arity, and the value is its capture at this index.
    Capture(Arity, u32, Repr),
}
