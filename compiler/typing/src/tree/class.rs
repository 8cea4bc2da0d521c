//! Typed classes and objects.

use super::VarId;

#[derive(Debug)]
pub struct ClassBinding {
    pub variable: VarId,
}

#[derive(Debug)]
pub enum ObjectExpr {}
