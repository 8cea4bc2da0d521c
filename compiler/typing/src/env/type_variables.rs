//! The scopes of the type variables that annotations name.

use pannier_base::{Name, Span};
use rustc_hash::FxHashMap;

use super::Scoped;
use crate::types::{Level, Type};

/// The named type variables of a structure item or a declaration.
pub struct TypeVariables {
    pub named: FxHashMap<Name, Type>,
    /// Where they belong, so that no inner `let` generalises them.
    pub level: Level,
    /// While a group of types is declared, the applications of type constructors in it.
    pub applications: Option<Vec<(Type, Span)>>,
}

impl TypeVariables {
    pub fn at(level: Level) -> Self {
        Self { named: FxHashMap::default(), level, applications: None }
    }
}

/// Runs `work` with no type variable named yet.
pub fn with_type_variables<'a, C: Scoped<'a>, R>(cx: &mut C, work: impl FnOnce(&mut C) -> R) -> R {
    let inner = TypeVariables {
        applications: cx.env().type_variables.applications.take(),
        ..TypeVariables::at(cx.env().types.level())
    };
    let mut outer = std::mem::replace(&mut cx.env().type_variables, inner);
    let result = work(cx);
    outer.applications = cx.env().type_variables.applications.take();
    cx.env().type_variables = outer;
    result
}

/// Runs `work`, and forgets the type variables that it is the first to name.
pub fn with_inner_type_variables<'a, C: Scoped<'a>, R>(cx: &mut C, work: impl FnOnce(&mut C) -> R) -> R {
    let outer = cx.env().type_variables.named.clone();
    let result = work(cx);
    cx.env().type_variables.named = outer;
    result
}
