//! Warnings 18 and 19, where the checker relies on a type that it knows only because of the order in which it works.

use pannier_base::Span;
use pannier_syntax::Warning;

use super::Context;
use crate::types::Type;

/// What the checker does only because it knows a type.
#[derive(Clone, Copy)]
pub(crate) enum Reliance {
    Constructor,
    Field,
    Fields,
    ArgumentOrder,
    SkippedParameter,
    DefaultedParameter,
    WrappedArgument,
    PolymorphicMethod,
    Format,
    Coercion,
    Pack,
    Unpack,
    Equation,
}

impl Reliance {
    pub fn report(self) -> (Warning, String) {
        let deed = match self {
            Self::Constructor => "choosing this constructor",
            Self::Field => "choosing this field",
            Self::Fields => "choosing these fields",
            Self::ArgumentOrder => "passing this argument out of order",
            Self::SkippedParameter => "skipping a parameter of this function",
            Self::DefaultedParameter => "leaving out an optional argument of this function",
            Self::WrappedArgument => "passing this to an optional parameter with ~",
            Self::PolymorphicMethod => "calling this polymorphic method",
            Self::Format => "reading this string as a format",
            Self::Coercion => "this coercion",
            Self::Pack => "packing this module",
            Self::Unpack => "unpacking this module",
            Self::Equation => "the equation that this pattern adds",
        };
        let warning = match self {
            Self::SkippedParameter | Self::DefaultedParameter => Warning::NonPrincipalLabels,
            _ => Warning::NotPrincipal,
        };
        (warning, format!("{deed} needs a type that is known only by the order of checking. Annotate it."))
    }

    pub fn warn(self, cx: &mut Context, span: Span) {
        let (warning, message) = self.report();
        cx.warn(warning, span, message);
    }

    /// Warns unless the head of `ty` is certain. Says whether it has warned.
    pub fn on(self, cx: &mut Context, ty: Type, span: Span) -> bool {
        let types = cx.types;
        let is_doubtful = !types.is_certain(ty) && !types.is_certain(types.expand(ty));
        if is_doubtful {
            self.warn(cx, span);
        }
        is_doubtful
    }
}
