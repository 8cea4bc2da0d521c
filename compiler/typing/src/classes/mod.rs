//! Classes, class types and objects.
//!
//! The type of self has the public methods only, and stays open. Private methods and instance variables are in the
//! tables of a [`ClassBody`](crate::declaration::ClassBody), and are reached only through a name that is known to be
//! self or an ancestor.

mod class_expr;
mod class_type;
mod group;

mod members;
mod object;

mod uses;

pub use group::{class_types, declarations, descriptions};

pub use object::object;
use pannier_base::{Name, Span};

pub use uses::{copy, is_self_coercion, member, new, send, set_variable};

use crate::declaration::ClassBody;
use crate::tree::VarId;
use crate::types::{ArgumentLabel, Path, Type};

/// What the expressions inside classes need to know of them.
#[derive(Default)]
pub struct State {
    /// The bodies that enclose the current place, outermost first.
    objects: Vec<OpenObject>,
    /// What each `Place::Member` stands for.
    members: Vec<Member>,
    /// The classes whose definitions enclose the current place.
    defining: Vec<Defining>,
    /// The object types of the classes of a recursive group that have not been checked yet.
    pending: Vec<Path>,
}

struct Defining {
    object: Path,
    self_coercions: Vec<Span>,
}

struct OpenObject {
    body: ClassBody,
    /// An immediate object's methods are all known before any is checked.
    immediate: bool,
    slots: Vec<(Name, VarId)>,
    entries: Vec<(Name, VarId)>,
    /// For each `inherit`, the parent's methods and those of them that are called through its alias.
    ancestors: Vec<(ClassBody, Vec<(Name, VarId)>)>,
    /// The object in the method that is being checked. Elsewhere it does not exist yet.
    current: Option<VarId>,
}

#[derive(Clone, Copy)]
struct Member {
    /// An index into [`State::objects`].
    object: usize,
    name: Name,
    role: Role,
}

#[derive(Clone, Copy)]
enum Role {
    Myself,
    Variable,
    Ancestor(usize),
}

/// The type of a class expression.
struct ClassType {
    arguments: Vec<(ArgumentLabel, Type)>,
    body: ClassBody,
}
