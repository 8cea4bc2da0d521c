//! Type expressions, and the declarations of types, extensions and values.

mod constructors;
mod expression;
mod extension;
mod rows;
mod separability;
mod types;
mod value;
mod variance;

pub use expression::{annotation, implicitly_polymorphic, scheme, type_parameter};
pub use extension::{DeclaredExtension, exception, type_extension};
pub use types::{abstract_type, approximate_type, constrained_type, recheck_reexport, type_group};
pub use value::value;
pub use variance::{Varying, settle_variance};
