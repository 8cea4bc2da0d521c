//! Classes, class types and objects.
//!
//! The type of self has the public methods only, and stays open. Private methods and instance variables are in the
//! tables of a [`ClassBody`](crate::declaration::ClassBody), and are reached only through a name that is known to be
//! self or an ancestor.

mod class_expr;
mod class_type;
mod group;
mod inclusion;
mod members;
mod object;
mod print;
mod uses;

pub use group::{class_types, declarations, descriptions};
pub use inclusion::{equal, includes};
pub use object::object;
use pannier_base::{Name, Span};
pub use print::print;
pub use uses::{copy, is_self_coercion, member, new, send, set_variable};

use crate::declaration::{ClassBody, ClassDeclaration};
use crate::tree::VarId;
use crate::types::{ArgumentLabel, Copier, Level, Path, Type, Types};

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
    /// The object types of all the classes of the groups that are being checked, with each group's level.
    groups: Vec<(Path, Level)>,
}

impl State {
    pub fn level_of_open_group(&self, object: Path) -> Option<Level> {
        self.groups.iter().find(|it| it.0 == object).map(|it| it.1)
    }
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

/// A copy of a class that has its own type of self, and shares all that does not depend on that.
fn with_own_self(types: &Types, class: &ClassDeclaration) -> ClassDeclaration {
    let rest = types.open_rest(types.expand(class.body.self_type));
    class.map(&mut types.detach(&class.all_types(), rest.as_slice()))
}

/// An instance of a class, which has its own type of self even within the class's recursive group.
pub fn instance(types: &Types, class: &ClassDeclaration) -> ClassDeclaration {
    match types.is_generic(class.body.self_type) {
        true => class.map(&mut Copier::instances(types)),
        false => with_own_self(types, class),
    }
}
