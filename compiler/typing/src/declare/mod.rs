//! Type expressions, and the declarations of types, extensions and values.

mod constructors;
mod expression;
mod extension;

mod rows;
mod separability;
mod types;
mod value;
mod variance;

pub use expression::{annotation, implicitly_polymorphic, package_type, scheme, type_parameter};
pub use extension::{DeclaredExtension, exception, type_extension};
use pannier_base::Diagnostic;
use pannier_syntax::ast::Extension;

pub use types::{abstract_type, approximate_type, constrained_type, recheck_reexport, type_group};
pub use value::value;
pub use variance::{Varying, settle_variance};

/// The error for `[%name ...]`, which only a ppx rewriter could give a meaning.
pub fn unsupported_extension(extension: &Extension) -> Diagnostic {
    let name = extension.name;
    Diagnostic::error(name.span, format!("The extension node %{} is unsupported.", name.name))
        .note("It needs a ppx rewriter, and pannier runs none. Write the code that it stands for.")
}
