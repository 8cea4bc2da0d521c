//! The object files that are part of the binary, and which programs need each.

use pannier_base::{Diagnostic, Fingerprint, Platform, UnitPath};

use super::{Input, Source};
use crate::{BUNDLE_IDENTITY, COMPILER_IDENTITY};

#[derive(Clone, Copy)]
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

    pub fn bytes(self, platform: Platform) -> Result<&'static [u8], Diagnostic> {
        let objects = match self {
            Self::Runtime => pannier_runtime::OBJECTS,
            Self::Parser => pannier_parser_object::OBJECTS,
        };
        objects.iter().find(|object| object.0 == platform.triple()).map(|object| object.1).ok_or_else(|| {
            crate::error(format!("This pannier was built without the runtime for {platform}.")).note(format!(
                "Run `rustup target add {platform}`, install {}, and install pannier again with \
                PANNIER_CROSS_TARGETS={platform}.",
                super::cc::package_for(platform)
            ))
        })
    }

    pub fn input(self, platform: Platform) -> Result<Input<'static>, Diagnostic> {
        let (name, identity) = match self {
            Self::Runtime => ("the runtime", BUNDLE_IDENTITY),
            Self::Parser => ("the parser", COMPILER_IDENTITY),
        };
        let source = Source::Bytes(self.bytes(platform)?);
        Ok(Input { name, identity: Fingerprint::of(&identity), source, is_generated: false })
    }
}
