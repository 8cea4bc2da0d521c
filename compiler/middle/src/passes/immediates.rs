//! Lets a polymorphic comparison of two integers do without its call of the runtime.

use std::mem::replace;

use crate::ir::{Atom, Block, End, Op, Primitive, Repr, Statement, Supply, Var};
use crate::program::Program;

pub(super) fn run(program: &mut Program) -> bool {
    let Program { body, supply, .. } = program;
    visit(body, supply);
    false
}

/// Inner blocks go first, so that a call is not met again in the block that is made for it.
fn visit(block: &mut Block, supply: &mut Supply) {
    block.blocks_mut(&mut |inner| visit(inner, supply));
    for Statement { results, op, span } in &mut block.statements {
        let Op::Foreign(function, operands) = op else { continue };
        let (Some(test), &[Atom::Var(a), Atom::Var(b)], &[result]) =
            (function.comparison(), &operands[..], &results[..])
        else {
            continue;
        };
        if ![a, b, result].iter().all(|var| matches!(var.repr, Repr::Value | Repr::Int | Repr::Of(_))) {
            continue;
        }
        let (done, other, operands) = (supply.label(), supply.label(), operands.clone());
        let mut finishing = |op| {
            let value = supply.var(result.repr);
            Block { statements: vec![Statement::new(&[value], op, *span)], end: End::jump(done, &[value.into()]) }
        };
        let quick = finishing(Op::Primitive(test.map_or(Primitive::IntOrder, Primitive::IntCompare), operands));
        let mut call = finishing(replace(op, Op::Join(done, Box::default())));
        let if_integer = |then: Block, value: Var| {
            let is_int = supply.var(Repr::Int);
            let statements = vec![Statement::primitive(is_int, Primitive::IsInt, &[value.into()], *span)];
            Block { statements, end: End::branch(is_int.into(), then, End::jump(other, &[]).into()) }
        };
        let tests = [b, a].into_iter().fold(quick, if_integer);
        call.statements.insert(0, Statement::new(&[], Op::Join(other, Box::new(tests)), *span));
        *op = Op::Join(done, Box::new(call));
    }
}
