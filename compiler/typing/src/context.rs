//! The state of checking expressions, classes and modules, each of which may contain the others.

use std::ops::{Deref, DerefMut};

use cranelift_entity::PrimaryMap;
use pannier_base::{Name, Span};

use crate::env::{Env, Scoped};
use crate::outline::ToOutline;
use crate::tree::{Deferred, VarId, Variable};
use crate::types::Type;
use crate::{classes, infer};

/// It is an [`Env`] too. Only `infer` and `classes` can look into their own state.
pub struct Context<'a> {
    env: Env<'a>,
    pub variables: PrimaryMap<VarId, Variable>,
    pub to_outline: ToOutline,
    pub deferred: Deferred,
    pub inference: infer::State,
    pub classes: classes::State,
}

impl<'a> Context<'a> {
    pub fn new(env: Env<'a>) -> Self {
        let (variables, to_outline, deferred, inference, classes) = Default::default();
        Self { env, variables, to_outline, deferred, inference, classes }
    }

    pub fn variable(&mut self, name: Name, span: Span) -> VarId {
        self.variables.push(Variable { name, span, outline: None })
    }

    /// A variable that the source names.
    pub fn written_variable(&mut self, name: Name, span: Span, ty: Type) -> VarId {
        let variable = self.variable(name, span);
        self.to_outline.variables.extend((name != "_").then_some((variable, ty)));
        variable
    }
}

impl<'a> Scoped<'a> for Context<'a> {
    fn env(&mut self) -> &mut Env<'a> {
        &mut self.env
    }
}

impl<'a> Deref for Context<'a> {
    type Target = Env<'a>;

    fn deref(&self) -> &Env<'a> {
        &self.env
    }
}

impl DerefMut for Context<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.env
    }
}
