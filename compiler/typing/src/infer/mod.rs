//! Type inference for expressions and patterns.
//!
//! What is known of a term's type is pushed into the term before it is checked, from left to right. The order is
//! part of the language: it decides which constructor or field a name means, and where an error is reported.
//!
//! An expected type may have generic structure around variables that are not generic. Each use takes an instance of
//! it, so that one branch can rely on a local equation without the others' doing so.

mod annotation;
mod application;
mod approximate;
mod binding;
mod cases;
mod class;
mod closing;
mod constructor;
mod disambiguate;
mod exhaustive;
mod expected;
mod expression;
mod format;
mod function;
mod let_operator;
mod pattern;
mod principal;
mod record;
mod recursion;
mod salvage;
mod statement;
mod unused;
mod value;

use pannier_base::{Name, Span};
use pannier_syntax::ast;

pub(crate) use approximate::approximate;
pub(crate) use binding::{class_bindings, structure_bindings};
pub(crate) use class::{class_arguments, class_parameter};
pub(crate) use expression::infer as expression;
pub(crate) use principal::Reliance;
pub(crate) use recursion::class_reads_group;
pub(crate) use value::is_value;

use crate::Result;
use crate::context::Context;
use crate::tree::Expr;
use crate::types::Type;

/// What inference keeps from one expression to the next.
#[derive(Default)]
pub(crate) struct State {
    variables: unused::Variables,
    /// Dropped values whose types were still unknown.
    discarded: Vec<statement::Discarded>,
    /// The tags that patterns name, which may yet be ruled out.
    named_tags: Vec<closing::NamedTag>,
    /// The alerts of the variables that have any.
    alerts: rustc_hash::FxHashMap<crate::tree::VarId, Vec<(Name, String)>>,
    /// The function of the call that is being checked.
    callee: Span,
    /// The variables below this index are bound outside the innermost case that matches a GADT.
    outside_refinement: Option<usize>,
    /// The functions without `rec` whose bodies enclose this place.
    defining: Vec<(Name, Span)>,
}

/// Checks an expression against the type of a class's member.
pub(crate) fn check(cx: &mut Context, expression: &ast::Expr, declared: Type) -> Result<Expr> {
    expression::check(cx, expression, cx.types.as_declared(declared).into())
}

/// An expression that is an item of a structure.
pub(crate) fn toplevel_expression(cx: &mut Context, expression: &ast::Expr) -> Result<Expr> {
    let types = cx.types;
    types.deeper(|| expression::infer(cx, expression))
}

/// Reports what depends on the whole unit.
pub(crate) fn finish(cx: &mut Context) {
    closing::report_excluded_tags(cx);
    statement::report_discarded(cx);
    unused::report(cx);
}
