//! The syntax tree: owned data with a span on every node. It holds all that OCaml's `Parsetree` does, with the same
//! places, so that each can be turned into the other. Lists, sequences and alternatives are flat here.
//!
//! A node's span includes the parentheses around it for expressions and patterns, but not for types, modules or
//! classes.

mod attribute;
mod class;
mod declaration;
mod expression;
mod literal;
mod module;
mod name;
mod pattern;
mod types;

pub use attribute::*;
pub use class::*;
pub use declaration::*;
pub use expression::*;
pub use literal::*;
pub use module::*;
pub use name::*;
pub use pattern::*;
pub use types::*;

use pannier_base::Span;

/// The spans that a node had before each pair of parentheses widened it, innermost first.
#[derive(Clone, Debug, Default)]
pub struct InnerSpans(pub Box<[Span]>);

impl InnerSpans {
    /// Replaces `span` by `wider`, and keeps the old one unless it is a ghost.
    pub(crate) fn widen(&mut self, span: &mut Span, wider: Span) {
        let old = std::mem::replace(span, wider);
        if !old.ghost {
            let mut all = std::mem::take(&mut self.0).into_vec();
            all.reserve_exact(1);
            all.push(old);
            self.0 = all.into();
        }
    }
}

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
    ClassExpr => ClassExprKind::Named(LongName::default(), Vec::new()),
    ClassType => ClassTypeKind::Named(LongName::default(), Vec::new()),
    ModuleType => ModuleTypeKind::Signature(Vec::new()),
}
