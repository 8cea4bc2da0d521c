//! Tests the base case of a branching recursion in the caller.
//!
//! About half the calls of such a function hit the base case, and Cranelift sets up a whole frame before it tests
//! anything. The function becomes that test, which is always inlined, around a worker for the other case. Both bind
//! the same variables, so the simplifier must run next.

use std::mem::take;

use crate::ir::{Atom, Block, Call, Effect, End, Function, FunctionKind, Inline, Op, atoms};
use crate::program::Program;

const LONGEST_TEST: usize = 3;

pub(super) fn run(program: &mut Program) -> bool {
    let Program { body, symbols, .. } = program;
    body.split_statics(&mut |function| {
        let End::If(_, arms) = &function.body.end else { return None };
        let base = arms.iter().position(|arm| is_cheap(arm) && matches!(arm.end, End::Return(_)))?;
        if function.inline != Inline::Default
            || function.is_checked()
            || !is_cheap(&function.body)
            || self_calls(function) < 2
        {
            return None;
        }
        let code = symbols.fresh(function.code.child("step"));
        let call = Call::new(Atom::Closure(code), &atoms(&function.parameters));
        let End::If(_, arms) = &mut function.body.end else { return None };
        let mut step = std::mem::replace(&mut arms[1 - base], End::TailCall(call, function.span).into());
        step.statements.splice(..0, function.body.statements.clone());
        let body = take(&mut function.body);
        let test = Function { body, inline: Inline::Always, ..function.clone() };
        (function.code, function.body, function.kind, function.tupled) = (code, step, FunctionKind::Worker, false);
        Some(test)
    })
}

fn is_cheap(block: &Block) -> bool {
    let is_pure = |op: &Op| matches!(op, Op::Primitive(primitive, _) if primitive.effect() == Effect::Pure);
    block.statements.len() <= LONGEST_TEST && block.statements.iter().all(|statement| is_pure(&statement.op))
}

fn self_calls(function: &Function) -> u32 {
    let mut count = 0;
    function.body.each_local_block(&mut |block| {
        block.calls(&mut |call| count += u32::from(call.callee.function() == Atom::Closure(function.code)));
    });
    count
}
