//! The object files that are part of the binary, and which programs need each.

use pannier_base::UnitPath;

use crate::{BUNDLE_IDENTITY, COMPILER_IDENTITY};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum EmbeddedObject {
    Runtime,
    /// Our lexer and parser, for `compiler-libs`.
    Parser,
}

impl EmbeddedObject {
    pub fn needed_by(units: &[UnitPath]) -> impl Iterator<Item = Self> + use<> {
        let parses = units.contains(&UnitPath::new(pannier_parser_object::USER));
        std::iter::once(Self::Runtime).chain(parses.then_some(Self::Parser))
    }

    pub fn bytes(self) -> &'static [u8] {
        match self {
            Self::Runtime => pannier_runtime::OBJECT,
            Self::Parser => pannier_parser_object::OBJECT,
        }
    }

    pub fn file_name(self) -> &'static str {
        match self {
            Self::Runtime => "pannier-runtime.o",
            Self::Parser => "pannier-parser.o",
        }
    }

    /// Changes whenever its bytes do.
    pub fn identity(self) -> &'static str {
        match self {
            Self::Runtime => BUNDLE_IDENTITY,
            Self::Parser => COMPILER_IDENTITY,
        }
    }
}
