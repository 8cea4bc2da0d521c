//! The state of checking expressions, classes and modules, each of which may contain the others.

use std::ops::{Deref, DerefMut};

use cranelift_entity::PrimaryMap;
use pannier_base::{Name, Span};

use crate::env::{Env, Scoped};
use crate::tree::{Deferred, VarId, Variable};
use crate::{classes, infer};

/// It is an [`Env`] too. Only `infer` and `classes` can look into their own state.
pub struct Context<'a> {
    env: Env<'a>,
    pub variables: PrimaryMap<VarId, Variable>,
    pub deferred: Deferred,
    pub inference: infer::State,
    pub classes: classes::State,
}

impl<'a> Context<'a> {
    pub fn new(env: Env<'a>) -> Self {
        let (variables, deferred, inference, classes) = Default::default();
        Self { env, variables, deferred, inference, classes }
    }

    pub fn variable(&mut self, name: Name, span: Span) -> VarId {
        self.variables.push(Variable { name, span })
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
