//! The typed index of a source: what an editor wants to know of it. It is made on request.
//!
//! A check that makes an index is *tolerant*. An expression, a pattern or a type that has an error takes whatever type
//! its place calls for, what it holds is still looked at, and a structure goes without the items that fail.

mod calls;
mod facts;
mod matchings;
mod offers;
mod recording;
mod stubs;

use pannier_base::{Name, Namespace, Span, UnitPath};
use serde::{Deserialize, Serialize};

pub use self::calls::Call;
pub use self::facts::TypeFacts;
pub use self::matchings::{Home, Lack, Link, Listening, Matchings};
pub use self::offers::{CAPITALISED_CURSOR, LOWERCASE_CURSOR, Offer};
pub(crate) use self::offers::{Candidate, is_cursor};
pub(crate) use self::recording::Indexer;
pub use self::stubs::UNWRITTEN;
pub(crate) use self::stubs::qualifier;

/// What an index is made for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub enum Question {
    /// The names, and the unit's interface so far as it can be made.
    Names,
    /// The names and the types.
    Types,
    /// What could stand in place of the cursor's name, and starts with this.
    Completion(String),
    /// The innermost call that has its arguments around this offset.
    Call(u32),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Index {
    /// Each term with the position of its type in `types`.
    terms: Vec<(Span, u32)>,
    types: Vec<TypeFacts>,
    pub occurrences: Vec<Occurrence>,
    /// The declarations of the values that are items of a structure or a signature. Any other is local.
    pub items: Vec<Span>,
    /// The variables that are whole parameters of functions.
    pub parameters: Vec<Span>,
    /// Each is one name for two things, as in `{ x }` or `let* x in`, with any annotation after it.
    pub puns: Vec<Span>,
    pub matchings: Matchings,
    /// The applications of functors that are units.
    pub applications: Vec<(UnitPath, Span)>,
    pub matches: Vec<Match>,
    /// The bytes of an [`crate::Interface`].
    pub interface: Option<Vec<u8>>,
    /// Best first. It is absent if the cursor's name was never looked up.
    pub offers: Option<Vec<Offer>>,
    pub call: Option<Call>,
}

/// What sort of thing a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Sort {
    Value,
    Constructor,
    Field,
    Type,
    Module,
    ModuleType,
    Class,
    ClassType,
    /// Of a function's parameter.
    Label,
    Method,
    Tag,
}

impl From<Namespace> for Sort {
    fn from(namespace: Namespace) -> Self {
        match namespace {
            Namespace::Value => Self::Value,
            Namespace::Constructor => Self::Constructor,
            Namespace::Label => Self::Field,
            Namespace::Type => Self::Type,
            Namespace::Module => Self::Module,
            Namespace::ModuleType => Self::ModuleType,
            Namespace::Class => Self::Class,
            Namespace::ClassType => Self::ClassType,
        }
    }
}

/// A declaration, as every file knows it. A label is known by the declaration of its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Declared {
    /// It covers at least the name. What is predefined has none.
    pub span: Span,
    pub name: Name,
    pub sort: Sort,
}

impl Declared {
    /// A class, its class type and the type of its objects are one declaration.
    pub fn new(sort: Sort, name: Name, span: Span) -> Self {
        let sort = if matches!(sort, Sort::Class | Sort::ClassType) { Sort::Type } else { sort };
        Self { span: span.plain(), name, sort }
    }
}

/// A name in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Occurrence {
    /// A use ends with the name. In a declaration or an argument, the name is the first word that is spelled so.
    pub span: Span,
    pub is_declaration: bool,
    pub sort: Sort,
    pub declared: Declared,
    /// The unit that a module is, or is an alias of.
    pub unit: Option<UnitPath>,
}

/// The cases of a `match` or a `function`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Match {
    pub span: Span,
    /// The pattern and the body of each.
    pub cases: Vec<(Span, Span)>,
    /// Patterns for the values that no case takes.
    pub missing: Vec<String>,
}

impl Index {
    /// The smallest term that covers a byte of the source, and its type. What the user wrote goes before a ghost.
    pub fn type_at(&self, offset: u32) -> Option<(Span, &TypeFacts)> {
        let covering = self.terms().filter(|term| (term.0.start..term.0.end).contains(&offset));
        covering.min_by_key(|term| (term.0.end - term.0.start, term.0.ghost))
    }

    pub fn terms(&self) -> impl Iterator<Item = (Span, &TypeFacts)> {
        self.terms.iter().map(|&(span, ty)| (span, &self.types[ty as usize]))
    }
}
