//! What a type is made of. Types form a mutable graph, which may have cycles through objects and polymorphic variants.

use std::rc::Rc;

use pannier_base::Name;
use pannier_syntax::ast::ArgLabel;
use serde::{Deserialize, Serialize};

use super::Path;

/// A node of the graph. Compare two only after [`Types::find`](super::Types::find).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Type(pub(super) u32);

/// How many `let`s and type definitions enclose the place that a node belongs to. No child is above its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub u32);

impl Level {
    pub const OUTERMOST: Self = Self(0);
    /// A node of a scheme or a declaration, which each instance copies.
    pub const GENERIC: Self = Self(u32::MAX);
    /// Above every place in the program: for working copies, which may mention any path.
    pub const INNERMOST: Self = Self(u32::MAX - 1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ArgumentLabel {
    None,
    Named(Name),
    Optional(Name),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Arrow {
    pub label: ArgumentLabel,
    /// For an optional argument, an `option`.
    pub parameter: Type,
    pub result: Type,
    /// Guessed from a call of an unknown function, so that the order of its labels is fixed.
    pub guessed: bool,
}

/// Names with their types, sorted by the text of the name.
pub type Fields = Rc<[(Name, Type)]>;

/// A polymorphic variant type.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// Each tag with a [`Kind::Present`], [`Kind::Possible`] or [`Kind::Absent`].
    pub tags: Fields,
    /// The row's identity: a variable, [`Kind::End`] where nothing can change, or a universal variable or abstract
    /// type where the row is rigid. Unification links it to a further [`Kind::Variant`] with the tags that it adds.
    pub rest: Type,
    /// No other tag can be added.
    pub closed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Kind {
    /// A unification variable, with the name that an annotation gave it.
    Variable(Option<Name>),
    /// A variable that an enclosing [`Kind::Poly`] binds.
    Universal(Option<Name>),
    Arrow(Arrow),
    Tuple(Rc<[Type]>),
    Named(Path, Rc<[Type]>),
    /// Public methods, each a [`Kind::Poly`] or still a variable, and the rest: as for [`Row::rest`], with a further
    /// [`Kind::Object`] for added methods.
    Object(Fields, Type),
    Variant(Row),
    /// `'a 'b. body`
    Poly(Rc<[Type]>, Type),
    /// `(module S with type M.t = ...)`, with dotted names.
    Package(Path, Fields),
    /// The rest of a row that has no more to it.
    End,
    /// A tag that the variant has, with its argument.
    Present(Option<Type>),
    /// A tag that the variant may turn out to have.
    Possible(Possible),
    Absent,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Possible {
    /// It is used without an argument.
    pub constant: bool,
    /// The types that its argument must have at once.
    pub arguments: Rc<[Type]>,
    /// It comes from a pattern of a match that is being typed: its arguments are unified rather than conjoined.
    pub matched: bool,
}

impl ArgumentLabel {
    pub fn name(self) -> Option<Name> {
        match self {
            Self::None => None,
            Self::Named(name) | Self::Optional(name) => Some(name),
        }
    }

    pub fn is_optional(self) -> bool {
        matches!(self, Self::Optional(_))
    }
}

impl From<ArgLabel> for ArgumentLabel {
    fn from(written: ArgLabel) -> Self {
        match written {
            ArgLabel::None => Self::None,
            ArgLabel::Named(name) => Self::Named(name),
            ArgLabel::Optional(name) => Self::Optional(name),
        }
    }
}

impl Kind {
    pub fn for_each_child(&self, mut visit: impl FnMut(Type)) {
        match self {
            Kind::Variable(_) | Kind::Universal(_) | Kind::End | Kind::Absent => {}
            Kind::Arrow(arrow) => {
                visit(arrow.parameter);
                visit(arrow.result);
            }
            Kind::Tuple(types) | Kind::Named(_, types) | Kind::Possible(Possible { arguments: types, .. }) => {
                types.iter().copied().for_each(visit);
            }
            Kind::Object(fields, rest) | Kind::Variant(Row { tags: fields, rest, .. }) => {
                fields.iter().for_each(|field| visit(field.1));
                visit(*rest);
            }
            Kind::Poly(variables, body) => {
                variables.iter().copied().for_each(&mut visit);
                visit(*body);
            }
            Kind::Package(_, fields) => fields.iter().for_each(|field| visit(field.1)),
            Kind::Present(argument) => argument.iter().copied().for_each(visit),
        }
    }

    pub fn map_children(&self, mut map: impl FnMut(Type) -> Type) -> Kind {
        fn list(types: &Rc<[Type]>, map: impl FnMut(Type) -> Type) -> Rc<[Type]> {
            if types.is_empty() { types.clone() } else { types.iter().copied().map(map).collect() }
        }
        fn fields(fields: &Fields, mut map: impl FnMut(Type) -> Type) -> Fields {
            fields.iter().map(|&(name, ty)| (name, map(ty))).collect()
        }
        match self {
            Kind::Variable(_) | Kind::Universal(_) | Kind::End | Kind::Absent => self.clone(),
            Kind::Arrow(it) => Kind::Arrow(Arrow { parameter: map(it.parameter), result: map(it.result), ..*it }),
            Kind::Tuple(types) => Kind::Tuple(list(types, map)),
            Kind::Named(path, arguments) => Kind::Named(*path, list(arguments, map)),
            Kind::Object(methods, rest) => Kind::Object(fields(methods, &mut map), map(*rest)),
            Kind::Variant(row) => Kind::Variant(Row { tags: fields(&row.tags, &mut map), rest: map(row.rest), ..*row }),
            Kind::Poly(variables, body) => Kind::Poly(list(variables, &mut map), map(*body)),
            Kind::Package(path, constraints) => Kind::Package(*path, fields(constraints, map)),
            Kind::Present(argument) => Kind::Present(argument.map(map)),
            Kind::Possible(it) => Kind::Possible(Possible { arguments: list(&it.arguments, map), ..*it }),
        }
    }

    /// The path that the node itself names.
    pub fn path(&self) -> Option<Path> {
        match self {
            Kind::Named(path, _) | Kind::Package(path, _) => Some(*path),
            _ => None,
        }
    }
}

impl Type {
    /// A position in the table of a stored item, rather than in the graph.
    pub(crate) fn stored(index: usize) -> Self {
        Self(index as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}
