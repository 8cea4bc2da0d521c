//! Raises the arity of a static function that does nothing but return a function.
//!
//! `fun a -> fun b -> body` becomes `fun a -> fun b -> worker a b`, which is small enough to inline, so a caller that
//! has both arguments calls the worker. Closures keep the arities that the source gives them.

use std::mem::replace;

use crate::ir::{Atom, Call, End, Function, FunctionKind, Inline, Op, Statement, atoms};
use crate::program::Program;
use crate::template::is_inlined;

const MOST_PARAMETERS: usize = 12;

pub(super) fn run(program: &mut Program) -> bool {
    let Program { body, supply, symbols, knowledge, .. } = program;
    body.split_statics(&mut |outer| {
        if outer.kind != FunctionKind::Plain || is_inlined(outer, knowledge) {
            return None;
        }
        let Function { parameters, body, inline, .. } = outer;
        let ([Statement { results, op: Op::Functions(group), .. }], End::Return(returned)) =
            (&mut body.statements[..], &body.end)
        else {
            return None;
        };
        let ([inner], [name]) = (&mut group[..], &results[..]) else { return None };
        let mut is_recursive = false;
        inner.body.each_operand(&mut |&operand| is_recursive |= operand == (*name).into());
        if is_recursive
            || returned[..] != [(*name).into()]
            || parameters.len() + inner.parameters.len() > MOST_PARAMETERS
        {
            return None;
        }
        let code = symbols.fresh(outer.code.child("raised"));
        let all = [&parameters[..], &inner.parameters].concat();
        parameters
            .iter_mut()
            .chain(&mut inner.parameters)
            .for_each(|parameter| *parameter = supply.var(parameter.repr));
        let call = Call::new(Atom::Closure(code), &atoms(&[&parameters[..], &inner.parameters].concat()));
        let body = replace(&mut inner.body, End::TailCall(call, inner.span).into());
        let (inline, results) = (replace(inline, Inline::Default), inner.results.clone());
        Some(Function {
            code,
            kind: FunctionKind::Worker,
            inline,
            results,
            zero_alloc: inner.zero_alloc,
            poll_error: inner.poll_error,
            ..Function::new(outer.name, all, body, outer.span)
        })
    })
}
