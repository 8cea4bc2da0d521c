//! Names as they are written: identifiers, qualified names, module paths and argument labels.

use std::fmt;

use pannier_base::{Name, Span};

/// An unqualified name. Operators have no parentheses, and type variables, tags and labels no sigil.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ident {
    pub name: Name,
    pub span: Span,
}

/// The name that a module binding gives: `M`, or `None` for `_`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ModuleName {
    pub name: Option<Name>,
    pub span: Span,
}

/// `x`, `M.x` or `F(M).t`: a reference to anything but a module. `()`, `[]`, `::`, `true` and `false` are the names
/// of constructors.
#[derive(Clone, Debug, Default)]
pub struct LongName {
    pub prefix: Option<Box<ModulePath>>,
    pub name: Name,
    /// Covers the prefix too.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct ModulePath {
    pub kind: ModulePathKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ModulePathKind {
    /// `M`
    Root(Name),
    /// `P.M`
    Dot(Box<ModulePath>, Name),
    /// `F(M)`, which only the paths of types, module types and class types, and `open` in a signature, may hold.
    Apply(Box<ModulePath>, Box<ModulePath>),
}

/// The label of a parameter or an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(in_programs), derive(serde::Serialize, serde::Deserialize))]
pub enum ArgLabel {
    None,
    /// `~name`
    Named(Name),
    /// `?name`
    Optional(Name),
}

impl ArgLabel {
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

impl Ident {
    /// The variable that the pattern at `pattern` binds. That pattern's place says whether it is a ghost.
    #[must_use]
    pub fn bound_at(self, pattern: Span) -> Self {
        Self { span: Span { ghost: pattern.ghost, ..self.span }, ..self }
    }
}

impl From<Ident> for LongName {
    fn from(Ident { name, span }: Ident) -> Self {
        Self { prefix: None, name, span }
    }
}

impl LongName {
    /// The name, if it has no prefix.
    pub fn simple(&self) -> Option<Name> {
        self.prefix.is_none().then_some(self.name)
    }
}

impl fmt::Display for LongName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.prefix {
            Some(prefix) => write!(f, "{prefix}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

impl fmt::Display for ModulePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        pannier_base::deep(|| match &self.kind {
            ModulePathKind::Root(name) => f.write_str(name),
            ModulePathKind::Dot(parent, name) => write!(f, "{parent}.{name}"),
            ModulePathKind::Apply(functor, argument) => write!(f, "{functor}({argument})"),
        })
    }
}
