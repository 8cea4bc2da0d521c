//! The syntax tree: owned data with a span on every node. A node's span includes the parentheses around it where
//! OCaml's messages do: for expressions and patterns, but not for types, modules or classes.

mod attribute;
mod class;
mod declaration;
mod expression;
mod module;
mod name;
mod pattern;
mod types;

pub use attribute::*;
pub use class::*;
pub use declaration::*;
pub use expression::*;
pub use module::*;
pub use name::*;
pub use pattern::*;
pub use types::*;

/// Makes dropping a node safe at any depth of nesting. `$leaf` is a kind without children.
macro_rules! drop_deeply {
    ($($node:ty => $leaf:expr),* $(,)?) => {$(
        impl Drop for $node {
            fn drop(&mut self) {
                let kind = std::mem::replace(&mut self.kind, $leaf);
                pannier_base::deep(|| drop(kind));
            }
        }
    )*};
}

drop_deeply! {
    Expr => ExprKind::Unreachable,
    Pattern => PatternKind::Any,
    Type => TypeKind::Any,
    ModuleExpr => ModuleExprKind::Structure(Vec::new()),
    ModuleType => ModuleTypeKind::Signature(Vec::new()),
}
