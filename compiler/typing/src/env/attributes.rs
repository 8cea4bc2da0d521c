//! The compiler's own attributes: where each has a meaning, and what it may carry.

use pannier_syntax::Warning;
use pannier_syntax::ast::Attribute;

use super::Env;

/// What an attribute is attached to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Site {
    /// Something on which only the settings of warnings have an effect.
    Plain,
    /// A declaration or a variable, which may have alerts. The binding of a `let` is neither.
    Declaration,
    TypeExpression,
    Type,
    Constructor,
    MutableField,
    External,
    /// A function or a functor, or its binding.
    Function,
    Callee,
}

impl Site {
    /// Whether the attribute has an effect here. One that the compiler does not know may stand anywhere.
    fn takes(self, name: &str) -> bool {
        match name {
            "alert" | "deprecated" => {
                matches!(self, Self::Declaration | Self::Type | Self::Constructor | Self::MutableField | Self::External)
            }
            "deprecated_mutable" => self == Self::MutableField,
            "warn_on_literal_pattern" => self == Self::Constructor,
            "immediate" | "immediate64" | "boxed" => self == Self::Type,
            "unboxed" => matches!(self, Self::Type | Self::TypeExpression | Self::External),
            "untagged" => matches!(self, Self::TypeExpression | Self::External),
            "explicit_arity" => self == Self::Plain,
            "noalloc" => self == Self::External,
            "inline" | "specialise" | "poll" | "tail_mod_cons" => self == Self::Function,
            "inlined" | "specialised" | "tailcall" | "unrolled" => self == Self::Callee,
            _ => true,
        }
    }
}

/// The words that a request to the optimiser may carry.
fn choices(name: &str) -> Option<&'static [&'static str]> {
    Some(match name {
        "inline" | "inlined" => &["always", "never", "hint"],
        "specialise" | "specialised" => &["always", "never"],
        "local" => &["always", "never", "maybe"],
        "tailcall" => &["true", "false"],
        "poll" => &["error"],
        _ => return None,
    })
}

impl Env<'_> {
    /// Applies `[@@@attribute]` to the rest of its structure or signature.
    pub fn floating_attribute(&mut self, attribute: &Attribute) {
        self.apply_attributes(std::slice::from_ref(attribute));
        let is_of_unit = self.unit_attributes.as_ref().is_none_or(|spans| spans.contains(&attribute.span));
        self.check_attributes(
            std::slice::from_ref(attribute),
            &[if is_of_unit { Site::Declaration } else { Site::Plain }],
        );
    }

    /// Warns of attributes that have no effect at any of the `sites`, that are repeated, or that carry the wrong thing.
    pub fn check_attributes(&mut self, attributes: &[Attribute], sites: &[Site]) {
        for (position, attribute) in attributes.iter().enumerate() {
            let (name, span) = (attribute.short_name(), attribute.name.span);
            // With a string, `alert` changes settings.
            if name == "alert" && attribute.alert().is_none() {
                continue;
            }
            if !sites.iter().any(|site| site.takes(name)) {
                self.warn(Warning::MisplacedAttribute, span, format!("[@{name}] has no effect here."));
            } else if let Some(words) = choices(name).filter(|_| name != "local" || sites.contains(&Site::Function)) {
                if attributes[..position].iter().filter(|it| it.short_name() == name).count() == 1 {
                    self.warn(Warning::DuplicatedAttribute, span, format!("only the first [@{name}] counts."));
                } else if !attribute.is_empty() && !attribute.word().is_some_and(|word| words.contains(&word.as_str()))
                {
                    let message = format!("[@{name}] takes one of these words, or nothing: {}.", words.join(", "));
                    self.warn(Warning::AttributePayload, span, message);
                }
            }
        }
    }
}
